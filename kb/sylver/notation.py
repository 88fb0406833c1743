"""The notation of a Sylver Coinage position: reading its numbers, and writing its label."""

import hashlib
import re
from collections.abc import Iterable
from itertools import pairwise

from gmpy2 import mpz

from kb.core import limits
from kb.core.errors import BadInput, TooLarge, quoted
from kb.text.lists import CLOSING, DOTS, OPENING, Entry, ListNotation, Span, located

_POSITION = ListNotation(
    "the position",
    "number",
    "the position is blank: give numbers, as in 4 5 11, or {} for the empty one",
    entry=rf"{DOTS}|(?:(?!{DOTS})[^\s,;])++",
)
# Numbers below 100 with the same gap between each two, which can be read in one way only.
SIMPLE = re.compile(
    r"(\{)?(?P<list>[1-9][0-9]?(?P<gap>, ?| )[1-9][0-9]?(?:(?P=gap)[1-9][0-9]?){0,98}+)(?(1)\})"
)
_SMALL = {str(number): number for number in range(1, 100)}
_PLAIN = re.compile(r"\{?[0-9, ]*+\}?")
_DOTS = re.compile(DOTS)
_TOO_LONG = 10**limits.DIGITS

# What a position is copied with: a name for it, LaTeX's dollars and spacing, the end of a sentence.
_DRESSING = re.compile(
    r"\A[\s$]*+(?:\\?[^\W\d][\w'′]*+(?:\{\w++\})?\s*+:?=(?=.*[\[({<⟨〈]|\s*\\))?"
    r"|\\(?:left|right|[bB]ig[lr]?)\b|\\[,;:! ]|~"
    r"|(?<![\s.$;])[\s$]*+(?:\.(?![\s.]*\.)|;++)?[\s$]*+\Z"
)
# TeX's ways to set thousands apart, as in 49\,337 and 49{,}337.
_GROUPED = re.compile(r"(?<![0-9])([0-9]{1,3})(?:\\[,;:! ]|~|\{,\})([0-9]{3})(?![0-9])")
_GAP_CALL = re.compile(
    r'\s*+(NumericalSemigroup(\w*+))\s*+\((?:\s*+"(\w++)"\s*+,)?(.*)\)\s*+', re.DOTALL
)
_LIST = re.compile(rf"(?:{OPENING})(?:(?!{OPENING}|{CLOSING}).)*+(?:{CLOSING})|∅", re.DOTALL)
_TIMES = r"\s*+(?:[·⋅*×x]|\\cdot|\\times)\s*+"
# A list with its factor, as in 2·{8,19} and {8,19}×2, or one more move.
_TERM = re.compile(
    rf"\s*+(?:(?:(?P<before>[0-9]++)(?:{_TIMES})?)?(?P<list>{_LIST.pattern})"
    rf"(?:{_TIMES}(?P<after>[0-9]++))?|(?P<move>[0-9]++))\s*+",
    re.DOTALL,
)
_PLUS = re.compile(r"[+∪]|\\cup")
_WORD = re.compile(r"\w+|\S")


def label(generators: Iterable[int]) -> str:
    """Write the generators of a position as a set, in the order given.

    >>> label((4, 5, 11))
    '{4,5,11}'
    """
    # Python refuses to print an int of more than 4,300 digits; gmpy2 does not.
    return "{" + ",".join([str(n) if n < 1 << 60 else mpz(n).digits() for n in generators]) + "}"


def parse_numbers(text: str) -> tuple[int, ...]:
    """Return the distinct positive integers that a text lists, in ascending order.

    >>> parse_numbers("⟨11, 9; 5 4⟩")
    (4, 5, 9, 11)
    >>> parse_numbers("U = 2·{8,10,...,14} + 5")
    (5, 16, 20, 24, 28)
    """
    if simple := SIMPLE.fullmatch(text):  # SQL and batches read labels by the million.
        return tuple(sorted(set(map(_SMALL.__getitem__, simple["list"].split(simple["gap"])))))
    if _PLAIN.fullmatch(text):
        return tuple(sorted(set(_POSITION.numbers(text, _move))))
    _POSITION.check_whole(text)
    if grouped := _GROUPED.search(text):
        raise BadInput(
            f"{located(grouped)} has two readings: one number, {grouped[1]}{grouped[2]}, "
            f"or two, {grouped[1]} and {grouped[2]}; write one of those"
        )
    text = _bare(text)
    return tuple(sorted(set(_terms(text) if _LIST.search(text) else _listed(text))))


def _bare(text: str) -> str:
    """Put spaces for all that surrounds the position, so that a message can count characters."""
    text = _DRESSING.sub(lambda found: " " * len(found[0]), text)
    if not (call := _GAP_CALL.fullmatch(text)):
        return text
    if not re.fullmatch("(?i)((by)?(minimal)?generators)?", call[2] + (call[3] or "")):
        raise BadInput(
            f"a position is given by its generators, not by {quoted(call[3] or call[1])}; "
            "in GAP, MinimalGenerators lists them"
        )
    inside = f" {call[4]}" if _LIST.search(call[4]) else f"({call[4]})"
    return " " * (call.start(4) - 1) + inside


def _terms(text: str) -> list[int]:
    """Return the numbers of all the terms of a text such as `2·{8,19} + 5`."""
    numbers: list[int] = []
    place = count = 0
    while term := _TERM.match(text, place):
        found = _listed(text, term.span("list")) if term["list"] else [1]
        for part in filter(term.group, ("before", "after", "move")):
            factor = _move(_word_at(text, term.start(part), re.compile("[0-9]+")))
            found = [factor * number for number in found]
        if max(found, default=0) >= _TOO_LONG:
            raise TooLarge(f"a product has more than {limits.DIGITS:,} digits, which is the limit")
        numbers += found
        count += len(found) or 1
        _POSITION.check_count(count)
        if (place := term.end()) == len(text):
            return numbers
        if not (plus := _PLUS.match(text, place)):
            break
        place = plus.end()
    if not text[place:].strip():
        raise BadInput("the position ends with a plus; write the move after it, as in {4,6}+9")
    raise BadInput(
        f"{located(_word_at(text, place, _WORD))} is out of place; a position is one list of "
        "numbers, as in {4,6}, or is made from lists, as in 2·{2,3}+9"
    )


def _word_at(text: str, place: int, word: re.Pattern[str]) -> Entry:
    return next(word.finditer(text, place))


def _listed(text: str, span: Span | None = None) -> list[int]:
    """Return the numbers of one list, with those that its dots stand for."""
    runs: list[list[int]] = [[]]
    dots = []
    for entry in _POSITION.numerals(text, span):
        if _DOTS.fullmatch(entry[0]):
            dots.append(entry)
            runs.append([])
        else:
            runs[-1].append(_move(entry))
    numbers = [number for run in runs for number in run]
    for index, entry in enumerate(dots):
        # A number that ends one range does not set the step of the next, unless it starts it too.
        before = runs[index][bool(index) :] or runs[index]
        following = runs[index + 1][: 2 if entry is dots[-1] else 1]
        between = _between(entry, before, following)
        if between[max(limits.NUMBERS - len(numbers), 0) :]:
            raise TooLarge(
                f"with the dots at character {entry.start() + 1}, the position has more than "
                f"{limits.NUMBERS:,} numbers, which is the limit"
            )
        numbers += between
    return numbers


def _between(dots: Entry, before: list[int], after: list[int]) -> range:
    """Return the numbers that dots leave out. Those before them set the step, or else it is 1."""
    where = f"the dots at character {dots.start() + 1}"
    if not before or not after:
        raise BadInput(f"{where} need a number on each side, as in 10,12,...,30")
    first, last = before[-1], after[0]
    steps = {b - a for a, b in pairwise(before)} or {1}
    if len(before) == 1 < len(after) and dots[0] != "..":
        # In 10,...,28,30 the step may be the one after the dots.
        later = after[1] - last
        steps |= {later} if later > 0 and (last - first) % later == 0 else set()
    if len(steps) > 1 or 0 in steps:
        raise BadInput(
            f"{where} have no plain step; put evenly spaced numbers before them, and add any "
            "others after a plus, as in {10,12,...,30}+7"
        )
    (step,) = steps
    if (last - first) % step or (last - first) * step < 0:
        start, end, size = (quoted(str(number)) for number in (first, last, step))
        raise BadInput(f"{where} go from {start} in steps of {size}, which never reach {end}")
    return range(first + step, last, step)


def _move(entry: Entry) -> int:
    word = entry[0]
    if word.isascii() and word.isdigit():
        if number := _POSITION.integer(entry, word):
            return number
        fault = "is not positive; a move is a positive integer"
    elif re.fullmatch(r"[-−][0-9.]+", word):
        fault = "is negative; a move is a positive integer"
    elif re.fullmatch(r"[0-9]*[./][0-9]+", word):
        fault = "is not written as a whole number; a move is a positive integer"
    elif re.fullmatch("[0-9]+[-–:][0-9]+", word):
        fault = "is not a number; a range is written with dots, as in 10..30"
    else:
        fault = "is not a number; a move is a positive integer, written in digits"
    raise BadInput(f"{located(entry)} {fault}")


_LONGEST_NAME = 100


def name_of(position: str) -> str:
    """Return the stem of the file names for the position with this label.

    >>> name_of("{16,23,36}"), name_of("{}")
    ('sylver-16-23-36', 'sylver-empty')
    """
    numbers = position[1:-1].replace(",", "-") or "empty"
    if len(numbers) > _LONGEST_NAME:
        numbers = f"{numbers[:40]}-x{hashlib.sha256(position.encode()).hexdigest()[:32]}"
    return f"sylver-{numbers}"
