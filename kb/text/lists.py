"""The reader of typed lists, such as `{4, 5, 11}`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from kb.core import limits
from kb.core.errors import BadInput, TooLarge, quoted
from kb.text.brackets import depth

_BRACKETS = {
    "{": "}",
    "[": "]",
    "(": ")",
    "<": ">",
    "⟨": "⟩",
    "〈": "〉",
    r"\{": r"\}",
    r"\langle": r"\rangle",
}
_EMPTY = {"∅", r"\emptyset", r"\varnothing"}
# Patterns for a bracket of any kind, and for the dots that stand for numbers left out.
OPENING = "|".join(map(re.escape, _BRACKETS))
CLOSING = "|".join(map(re.escape, _BRACKETS.values()))
DOTS = r"\.(?: ?\.)++|[…⋯]|\\[lc]?dots[bc]?"

_THOUSANDS = re.compile(rf"(?<![0-9,])[1-9][0-9]{{0,2}}(?:,[0-9]{{3}})+(?!,?[0-9]|, ?(?:{DOTS}))")
_NEXT_LIST = re.compile(rf"(?:{CLOSING})[\s,;$]*+(?:{OPENING})")
# A column of this many entries is still taken for one list.
_MOST_LINES = 5
_IF_ONE = "; if it is one, put it in braces"

# An entry of a list, with its place in the text.
Entry = re.Match[str]
Span = tuple[int, int]


class SeveralInputs(BadInput):
    """A text that should name one object holds many, as when a column is pasted into a box."""

    @classmethod
    def counting(cls, count: int, advice: str = "") -> "SeveralInputs":
        """The error for a text of this many inputs."""
        return cls(
            f"the text looks like a list of {count:,} inputs; give one at a time, "
            f"or answer them all with cgtkb batch{advice}"
        )


@dataclass(frozen=True)
class ListNotation:
    r"""One kind of list: entries between spaces or separators, perhaps in a pair of brackets.

    >>> heaps = ListNotation("the list of heaps", "heap", "no heaps are given")
    >>> heaps.numbers(r" $\{3, 0; 3\}$", lambda entry: heaps.integer(entry, entry[0]))
    [3, 0, 3]
    """

    # What messages call the list and one entry, and the message for a blank text.
    name: str
    noun: str
    if_blank: str
    separators: str = ",;"
    # The pattern of an entry that may hold a space. Others run to the next space or separator.
    entry: str | None = None

    @cached_property
    def _token(self) -> re.Pattern[str]:
        separators = re.escape(self.separators)
        entry = self.entry or rf"[^\s{separators}]+"
        return re.compile(f"[{separators}]|{entry}")

    def entries(self, text: str, span: Span | None = None) -> list[Entry]:
        """Return the entries, in order. The empty list is written with brackets, or as ∅."""
        if span is None:
            self.check_whole(text)
        if (inside := _inside_brackets(text, span or (0, len(text)), self.name)) is None:
            raise BadInput(self.if_blank)
        is_bare = span is None and not text[: inside[0]].replace("$", "").strip()
        if is_bare and (count := sum(map(bool, map(str.strip, text.splitlines())))) > _MOST_LINES:
            raise SeveralInputs.counting(count, _IF_ONE)
        entries, after_entry = [], False
        for token in self._token.finditer(text, *inside):
            is_entry = token[0] not in self.separators
            if is_entry:
                entries.append(token)
                self.check_count(len(entries))
            elif not after_entry:
                raise BadInput(f"{located(token)} has no {self.noun} before it")
            after_entry = is_entry
        if is_bare:
            self._check_rows(text, entries)
        return entries

    def check_whole(self, text: str) -> None:
        """Refuse a text that is too long, or that has one bracketed list after another."""
        limits.check_text(text, self.name)
        if more := len(_NEXT_LIST.findall(text)):
            raise SeveralInputs.counting(more + 1)

    def _check_rows(self, text: str, entries: list[Entry]) -> None:
        """Refuse entries without brackets that are laid out as the rows of a table.

        A box of one line turns line ends into spaces, which leaves `4,5 5,7 2,3`.
        """
        lines = separate_lines(text) if "\n" in text else []
        wide = sum(len(self._token.findall(line.rstrip(self.separators))) > 1 for line in lines)
        if wide > 1 or (wide and len(lines) > 2):
            raise SeveralInputs.counting(len(lines), _IF_ONE)
        runs = [1]
        for before, after in pairwise(entries):
            if "," in text[before.end() : after.start()]:
                runs[-1] += 1
            else:
                runs.append(1)
        if sum(run > 1 for run in runs) > 2 and not re.search(DOTS, text):
            raise SeveralInputs.counting(len(runs), _IF_ONE)

    def numbers(self, text: str, read: Callable[[Entry], int]) -> list[int]:
        """Return the entries as numbers."""
        return list(map(read, self.numerals(text)))

    def numerals(self, text: str, span: Span | None = None) -> list[Entry]:
        """Return the entries of a list of numbers, refusing a comma that may separate thousands.

        `49,337` alone is two numbers, as in a label. In `8 30 49,337` it may well be one.
        """
        entries = self.entries(text, span)
        grouped = _THOUSANDS.search(text, *(span or ()))
        if grouped and (",0" in grouped[0] or len(entries) > grouped[0].count(",") + 1):
            one, several = (quoted(grouped[0].replace(",", gap)) for gap in ("", " "))
            raise BadInput(
                f"{located(grouped)} has two readings: one {self.noun}, {one}, "
                f"or several, {several}; write one of those"
            )
        return entries

    def integer(self, entry: Entry, digits: str) -> int:
        """Return the value of an entry's decimal digits, unless there are too many."""
        if len(digits) > limits.DIGITS:
            raise TooLarge(
                f"the {self.noun} at character {entry.start() + 1} has {len(digits):,} digits; "
                f"the limit is {limits.DIGITS:,}"
            )
        return int(digits)

    def check_count(self, count: int) -> None:
        """Refuse a list that has too many entries."""
        if count > limits.NUMBERS:
            raise TooLarge(
                f"{self.name} has more than {limits.NUMBERS:,} {self.noun}s, which is the limit"
            )


def located(entry: Entry) -> str:
    """Name an entry and its place, for a message: `'x' at character 3`."""
    return f"{quoted(entry[0])} at character {entry.start() + 1}"


def separate_lines(text: str) -> list[str]:
    r"""Split a text at its line ends, except inside brackets and beside a comma or a sign.

    >>> separate_lines("{0|\n*}\n\n1 +\n2")
    ['{0| *}', '1 + 2']
    """
    found: list[list[str]] = []
    unclosed = 0
    for line in filter(None, map(str.strip, text.splitlines())):
        if found and (unclosed > 0 or found[-1][-1][-1] in ",;+=" or line[0] in ",;+="):
            found[-1].append(line)
        else:
            found.append([line])
        unclosed += depth(line)
    return [" ".join(lines) for lines in found]


def _inside_brackets(text: str, span: Span, what: str) -> Span | None:
    """Return the span inside LaTeX's dollars and one pair of brackets, or None for a blank text."""
    body = text[span[0] : span[1]].strip()
    if len(body) > 1 and body[0] == body[-1] == "$":
        body = body.strip("$").strip()
    if not body:
        return None
    if body in _EMPTY:
        return 0, 0
    start = text.index(body, span[0])
    end = start + len(body)
    for opening, closing in _BRACKETS.items():
        if body.startswith(opening):
            if not body.endswith(closing):
                raise BadInput(f"{what} opens with {opening} but does not end with {closing}")
            return start + len(opening), end - len(closing)
    for opening, closing in reversed(_BRACKETS.items()):
        if body.endswith(closing):
            raise BadInput(f"{what} ends with {closing} but does not open with {opening}")
    return start, end
