"""The lexer of forms, which classifies each token by its context before it is parsed.

Context decides what a name stands for, what TeX sets as one symbol, and whether two terms that
stand side by side have a second reading besides their sum.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kb.core.errors import BadInput, TooLarge, quoted
from kb.core.limits import NESTING

if TYPE_CHECKING:
    from lark import Token

MOST_BARS = 1_000
MOST_SYMBOLS = 2_000  # in one sum, not counting minus signs or what is inside brackets

_NUMBERS = {"INTEGER", "FRACTION"}
_ATOMS = _NUMBERS | {"NIMBER", "UPS", "WAITING", "POSITION", "NAME", "SHARPS"}
_OPENS = {"_OPEN", "_LPAR", "_OVERLINE", "TINY", "_IMPARTIAL", "_LSQB"}
_CLOSES = {"_CLOSE", "_RPAR", "_RSQB"}
_SEPARATORS = {"_COMMA", "_SEMICOLON", "BARS", "_WHERE"}
STARTS_A_TERM = _ATOMS | _OPENS | {"_MINUS", "_SWITCH", "_OVERLINE_ONE", "COPIES"}
_ENDS_A_TERM = _ATOMS | _CLOSES | {"_MACRON", "ADJOINT"}

# The meaning of a name that the text does not define.
_BUILT_IN = {"s": "TOMBSTONE", "v+|v[0-9]+": "UPS", "W_?[0-9]+": "WAITING", "and": "_COMMA"}

_BRACKET = re.compile(
    r"(?P<open>[{(\[]|\\lbrace)|(?P<close>[})\]]|\\rbrace)"
    r"|(?P<bar>[|∣‖∥]|\\(mid(?!dle)|[lr]?[vV]ert|parallel))"
)
_EQUALS = r"[\s$]*(?::?=|≔|\\coloneqq)"
_BEFORE_EQUALS = re.compile(_EQUALS)
_DEFINITION = re.compile(
    rf"(?<![a-z0-9])([a-z][a-z0-9]*+(?:_[a-z0-9]++|_\{{[ a-z0-9]++\}}|[₀-₉]++)?){_EQUALS}", re.I
)
_AFTER_FULL_STOP = re.compile(r"(?:[\s$]|\\[\])])*+(?:;|\Z)")
_BARE_STAR = re.compile(r"([*∗⋆]|\\ast|\\star)\Z")
_CONTROL_WORD = re.compile(r"\\[a-zA-Z]+\Z")
_ONLY_CGSUITE = re.compile(r"\|\||(?<![\w}])\^|[0-9]/[0-9]|(\A|[{|,(=])\s?\+-")

_CANONICAL = "a sum, or the normal-play canonical form of that sum; write it with + or in braces"
_OVERLINE = r"\\(?:overline|bar)"
_TWO_READINGS = {
    r"[0-9]{2}[\u0304\u0305]|[0-9][\u0304\u0305][0-9](?![\u0304\u0305])"
    rf"|{_OVERLINE}(\s*+\d\d|\{{\d++\}}(\d|{_OVERLINE}\{{?\d))": (
        "the conjugate of the whole number, or of one digit; write it out with + and -"
    ),
    rf"([0-9][\u0304\u0305]|{_OVERLINE}(\{{\d++\}}| ?\d))([*∗⋆]|\s*+\\(ast|star))": _CANONICAL,
}


@dataclass(frozen=True)
class Brackets:
    """The brackets of a text.

    `depths` has the number that are open after each character. `barless` has the place of the
    closing bracket of each pair with no bar of its own, by the place of the opening one.
    """

    depths: list[int]
    barless: dict[int, int]


def brackets(text: str, what: str) -> Brackets:
    """Match the brackets of a text. Raises TooLarge for too many of them, or of bars."""
    depths: list[int] = []
    barless: dict[int, int] = {}
    places, bars = [-1], [0]
    for found in _BRACKET.finditer(text):
        place = found.start()
        depths += [len(places) - 1] * (place - len(depths))
        if found.lastgroup == "open":
            places.append(place)
            bars.append(0)
            if len(places) > NESTING + 1:
                raise TooLarge(
                    f"{what} is nested more than {NESTING} deep at character {place + 1}"
                )
        elif found.lastgroup == "bar":
            bars[-1] += 1
            if bars[-1] > MOST_BARS:
                raise TooLarge(f"{what} has more than {MOST_BARS:,} bars in one pair of braces")
        elif len(places) > 1:
            start = places.pop()
            if not bars.pop():
                barless[start] = place
    return Brackets(depths + [len(places) - 1] * (len(text) - len(depths)), barless)


def spelling(name: str) -> str:
    """Return the one spelling of a name with a subscript.

    >>> spelling("W₁₂"), spelling("W_{12}")
    ('W_12', 'W_12')
    """
    name = re.sub(r"[{ }]", "", re.sub("[₀-₉]+", r"_\g<0>", name))
    return unicodedata.normalize("NFKC", name)


class Reader:
    """The context of one text. `what` names the text in an error."""

    def __init__(self, text: str, what: str) -> None:
        self._text, self._what = text, what
        barless = brackets(text, what).barless
        self._is_math = "$" in text or r"\(" in text or r"\[" in text
        # TeX does not set plain braces. Those with a bar are still taken for a form.
        self._groups = barless if self._is_math or "\\" in text else {}
        self._defined = {spelling(name) for name in _DEFINITION.findall(text)}
        downs = set(re.findall(r"\bv+[0-9]*\b", text)) - self._defined
        self._is_cgsuite = bool(downs or _ONLY_CGSUITE.search(text))
        for pattern, readings in _TWO_READINGS.items():
            if found := re.search(pattern, text):
                raise self._ambiguous(found.start(), found.end(), readings)

    def settled(self, lexed: Iterable[Token]) -> Iterator[Token]:
        """Yield the tokens for the parser. It lags one token behind the lexer, to join pairs."""
        held = None
        for token in self._counted(self._typed(lexed)):
            if held is not None and held.type in _ENDS_A_TERM and token.type in STARTS_A_TERM:
                if self._are_one_symbol(held, token):
                    held, end = held.update(value=held + token), token.end_pos
                    held.end_pos = end
                    continue
                if readings := self._readings(held, token):
                    raise self._ambiguous(held.start_pos, token.end_pos, readings)
            if held is not None:
                yield held
            held = token
        if held is not None:
            yield held

    def _typed(self, lexed: Iterable[Token]) -> Iterator[Token]:
        """Give names and +- their types, and drop TeX's groups and a closing full stop."""
        text = self._text
        unset: set[int | None] = set()
        recent: tuple[Token, ...] = ()
        for token in lexed:
            start, end = token.start_pos or 0, token.end_pos or 0
            previous = recent[-1].type if recent else ""
            if token == "{" and start in self._groups and previous != "_SWITCH":
                unset.add(self._groups[start])
                continue
            if token == "}" and start in unset:
                continue
            if token.type == "NAME":
                token.type = self._type_of_name(token)
                if token.type == "WAITING":
                    self._check_dead_end_sum(recent, token)
            elif previous in _ENDS_A_TERM:
                if token == "." and _AFTER_FULL_STOP.match(text, end):
                    continue
                if token == "+-":
                    if self._is_cgsuite or text[end : end + 1].isspace():
                        readings = "G + -H, or G + ±H as in CGSuite; write one of those"
                        raise self._ambiguous(start, end, readings)
                    yield token.update("_PLUS")
                    token.type = "_MINUS"
            recent = (*recent[-2:], token)
            yield token

    def _type_of_name(self, token: Token) -> str:
        if _BEFORE_EQUALS.match(self._text, token.end_pos or 0):
            return "DEFINED"
        if (name := spelling(token)) in self._defined:
            return "NAME"
        return next((kind for key, kind in _BUILT_IN.items() if re.fullmatch(key, name)), "NAME")

    def _check_dead_end_sum(self, recent: tuple[Token, ...], waiting: Token) -> None:
        """Refuse n + W, which gemau prints for a sum of Left dead ends: its n is our -n."""
        kinds = ["", "", "", *(token.type for token in recent)][-3:]
        is_signed = kinds[0] in ("_MINUS", "_OVERLINE_ONE", "_SWITCH")
        if kinds[1:] == ["INTEGER", "_PLUS"] and not is_signed and recent[-2].strip("0").isdigit():
            n, w = recent[-2][:9], waiting[:12]
            readings = f"{w} + {n}, or {w} + -{n} as in gemau; write one of those"
            raise self._ambiguous(recent[-2].start_pos, waiting.end_pos, readings)

    def _counted(self, tokens: Iterable[Token]) -> Iterator[Token]:
        """Refuse a sum that is too long without reading to its end."""
        counts = [0]
        for token in tokens:
            if token.type in _SEPARATORS:
                counts[-1] = 0
            elif token.type in _CLOSES:
                counts = counts[:-1] or [0]
            elif token.type != "_MINUS":
                counts[-1] += 1
                if counts[-1] > MOST_SYMBOLS:
                    raise TooLarge(f"{self._what} has a sum of more than {MOST_SYMBOLS:,} symbols")
                if token.type in _OPENS:
                    counts.append(0)
            yield token

    def _touch(self, first: Token, second: Token) -> bool:
        """Whether no space that could have been a + is between two tokens."""
        gap = self._text[first.end_pos : second.start_pos]
        return self._is_math or not gap[:1].isspace() or bool(_CONTROL_WORD.search(first))

    def _are_one_symbol(self, first: Token, second: Token) -> bool:
        """Whether these are a star and its number, or an arrow and its nimber."""
        gap = self._text[first.end_pos : second.start_pos]
        if "$" in gap or "quad" in gap or not self._touch(first, second):
            return False
        if second.type == "NIMBER":
            return first.type == "UPS" and not re.search(r"[*∗⋆]|\\ast|\\star", first)
        return second.type == "INTEGER" and second.isdigit() and bool(_BARE_STAR.search(first))

    def _readings(self, first: Token, second: Token) -> str | None:
        """Return the readings of two terms side by side, or None if they are plainly a sum."""
        kind, touch = second.type, self._touch(first, second)
        is_numeral = kind in _NUMBERS or kind == "COPIES"
        if kind == "_MINUS":
            return None
        if kind == "UPS" and second.startswith("^"):
            return "a power or a superscript, or a sum with up; write a sum with +"
        if first.type in _NUMBERS:
            return self._after_number(first, second)
        if first.type == "UPS" and (is_numeral or kind in ("NIMBER", "UPS", "_LPAR")):
            return "one multiple of up, such as ^2*3, or a sum; write a sum with +"
        if first.type != "NIMBER":
            return None
        if (is_numeral and (touch or first in ("∗", "⋆"))) or (
            touch and kind in ("_LPAR", "NAME") and _BARE_STAR.search(first)
        ):
            return "one nimber, such as *12, or a sum; write a sum with +"
        return None

    def _after_number(self, number: Token, second: Token) -> str | None:
        kind, touch = second.type, self._touch(number, second)
        if kind == "NIMBER" and (touch or second.startswith("\\")):
            rest = self._text[second.end_pos :][:20]
            if not _BARE_STAR.search(second) or re.match(r"\s*([0-9{(*]|\\\{)", rest):
                return f"copies of what follows, or {_CANONICAL}"
            n = "-" * self._text.endswith(("-", "−"), 0, number.start_pos) + number[:20]
            both = f"the sum {n} + *, or {{{n}|{n}}} as in normal play; write one of those"
            return None if number == "0" else both
        if kind == "_SWITCH" or (kind == "UPS" and touch):
            return _CANONICAL
        if kind == "FRACTION" or (kind in ("INTEGER", "COPIES") and (touch or second == "000")):
            return "one number, or a sum; write a number as in 1000 or 3/2, and a sum with +"
        return "copies of what follows, or a sum; put · or + after the number" if touch else None

    def _ambiguous(self, start: int | None, end: int | None, readings: str) -> BadInput:
        return BadInput(
            f"{quoted(self._text[start:end])} at character {(start or 0) + 1} of {self._what} "
            f"could mean {readings}"
        )
