"""The syntax of a group that is made from others, as in `Z2 x (C3 : C4)` or `Dih(C3^2)`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from kb.core.errors import BadInput, TooLarge, quoted
from kb.core.limits import NESTING
from kb.groups.notation.plain_text import integer

MOST_FACTORS = 64

Leaf = TypeVar("Leaf")

_SIGNS = {"x": "x", "×": "x", "*": "x", ":": ":", "⋊": ":", "⋉": "⋉", ".": ".", "wr": "wr"}
_SIGNS["≀"] = "wr"
_TOKEN = re.compile(
    r"""[ ]?(?:
        (?P<call>dih|directproduct|wreathproduct)[ ]?\((?![ ]?[0-9]+[ ]?\))
      | \^[ ]?(?P<power>[0-9]+)
      | (?P<name>
            \([ ]?[0-9]+[ ]?,[ ]?[0-9]+[ ]?\)
          | (?: (?<=[0-9])[ ]?[.,][ ]?(?=[0-9]) | (?![ ]?wr)[ ]?[^ x×*:⋊⋉.=≀(),^\[] | \[[^]]*\] )+
            (?:[ ]?\([^()]*\))?
        )
      | (?P<sign>wr|.)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Operation(Generic[Leaf]):
    """A group made from its `parts`, each of which is a leaf or another operation.

    `sign` is `x` for a direct product, `:` for a semidirect one, `.` for any other extension, `wr`
    for a wreath product, `Dih` for a generalised dihedral group, and `=` between descriptions of
    one group.
    """

    sign: str
    parts: tuple[Leaf | Operation[Leaf], ...]


Expression = str | Operation[str]


def parse(text: str) -> Expression:
    """Read a plain text in one pass. Its leaves are the names in it, which are not yet looked up.

    >>> parse("C2^2 : C4")
    Operation(sign=':', parts=(Operation(sign='x', parts=('C2', 'C2')), 'C4'))
    """
    parser = _Parser(text)
    found = parser.equation(0)
    parser.expect("")
    return found


def _product(factors: Sequence[Expression]) -> Expression:
    flat = [
        part
        for each in factors
        for part in (each.parts if isinstance(each, Operation) and each.sign == "x" else [each])
    ]
    return flat[0] if len(flat) == 1 else Operation("x", tuple(flat))


class _Parser:
    """A recursive descent parser. Different signs do not mix without brackets."""

    def __init__(self, text: str) -> None:
        self._text, self._end, self._names = text, 0, 0
        self._advance()

    def equation(self, depth: int) -> Expression:
        if depth > NESTING:
            raise TooLarge(f"the group's brackets are nested more than {NESTING} deep")
        sides = [self._chain(depth)]
        while self._took("="):
            sides.append(self._chain(depth))
        return sides[0] if len(sides) == 1 else Operation("=", tuple(sides))

    def expect(self, sign: str) -> None:
        if not self._took(sign):
            if not self._token:
                raise BadInput(f"a bracket of {quoted(self._text)} is not closed")
            rest = self._text[self._start :].strip()
            raise BadInput(f"the group {quoted(self._text)} cannot be read from {quoted(rest)} on")

    def _chain(self, depth: int) -> Expression:
        parts, signs = [self._power(depth)], []
        while self._kind == "sign" and self._token.lower() in _SIGNS:
            signs.append(_SIGNS[self._token.lower()])
            self._advance()
            parts.append(self._power(depth))
        if set(signs) <= {"x"}:
            return _product(parts)
        if len(signs) > 1:
            a, b = signs[0], next((sign for sign in signs[1:] if sign != "x"), signs[1])
            raise BadInput(
                f"{quoted(self._text)} has two readings, (A {a} B) {b} C and A {a} (B {b} C); "
                "add brackets"
            )
        if signs == ["⋉"]:
            return Operation(":", tuple(parts[::-1]))
        return Operation(signs[0], tuple(parts))

    def _power(self, depth: int) -> Expression:
        kind, token, start, before = self._kind, self._token, self._start, self._names
        self._advance()
        found: Expression = token
        if kind == "name":
            self._count(1)
        elif kind == "call" or token == "(":
            parts = [self.equation(depth + 1)]
            while token.lower().endswith("product") and self._took(","):
                parts.append(self.equation(depth + 1))
            self.expect(")")
            sign = {"dih": "Dih", "wreathproduct": "wr"}.get(token.lower())
            if sign == "wr" and len(parts) != 2:
                raise BadInput(f"in {quoted(self._text)}, WreathProduct takes two groups")
            found = Operation(sign, tuple(parts)) if sign else _product(parts)
        else:
            raise BadInput(f"{quoted(self._text)} lacks a factor beside one of its signs")
        if self._kind != "power":
            return found
        if not (copies := integer(self._token)):
            base = self._text[start : self._start].strip()
            raise BadInput(f"the power of {quoted(base)} is 0; the trivial group is Z1")
        self._count((copies - 1) * (self._names - before))
        self._advance()
        return _product([found] * copies)

    def _count(self, more: int) -> None:
        self._names += more
        if self._names > MOST_FACTORS:
            raise TooLarge(f"the product has more than {MOST_FACTORS} factors, which is the limit")

    def _took(self, sign: str) -> bool:
        if found := (self._kind, self._token) == ("sign", sign):
            self._advance()
        return found

    def _advance(self) -> None:
        self._start, self._kind, self._token = self._end, "sign", ""
        if match := _TOKEN.match(self._text, self._end):
            self._kind, self._end = str(match.lastgroup), match.end()
            self._token = match[self._kind]
