"""The parser of words such as `r^2f` and `(ab)^2[a,b]`, for elements and for relations."""

import re
from abc import ABC, abstractmethod
from typing import Generic, TypeVar

from kb.core.budget import tick
from kb.core.errors import TooLarge
from kb.core.limits import NESTING
from kb.groups.notation.plain_text import integer

_Value = TypeVar("_Value")

_INTEGER = re.compile(r" ?(-?[0-9]+)")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class WordParser(ABC, Generic[_Value]):
    """A recursive descent parser. As in GAP, x^y is y⁻¹xy and [x,y] is x⁻¹y⁻¹xy.

    A subclass reads the symbols, and multiplies what they stand for. `at` is the place in `text`.
    """

    # The brackets that may enclose a word, and whether a comma inside makes a commutator.
    openers, has_commutators = "([{", True

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    @abstractmethod
    def symbol(self, depth: int) -> _Value | None:
        """Read the symbol that stands here, if one does."""

    @abstractmethod
    def multiply(self, x: _Value, y: _Value) -> _Value:
        """Return xy."""

    @abstractmethod
    def power(self, x: _Value, exponent: int) -> _Value:
        """Return a power of x, which may be negative."""

    @abstractmethod
    def unreadable(self) -> Exception:
        """Return the error for a text that cannot be read from here on."""

    def word(self, depth: int = 0) -> _Value:
        """Read a product of powers, up to the end or to a sign that no word holds."""
        value = self._power(depth)
        while self.took("*") or (self.at < len(self.text) and not self.sees(",;=)]}")):
            tick()
            value = self.multiply(value, self._power(depth))
        return value

    def _power(self, depth: int) -> _Value:
        value = self._atom(depth)
        if not self.took("^"):
            return value
        if digits := _INTEGER.match(self.text, self.at):
            self.at = digits.end()
            return self.power(value, integer(digits[1]))
        by = self._atom(depth)
        return self.multiply(self.multiply(self.power(by, -1), value), by)

    def _atom(self, depth: int) -> _Value:
        if depth > NESTING:
            raise TooLarge(f"the brackets of a word are nested more than {NESTING} deep")
        self.at += self.text.startswith(" ", self.at)
        if (value := self.symbol(depth)) is not None:
            return value
        if not (opener := self.took(self.openers)):
            raise self.unreadable()
        value = self.word(depth + 1)
        # Magma writes a commutator in round brackets. [x,y,z] is [[x,y],z].
        while self.has_commutators and self.took(","):
            other = self.word(depth + 1)
            undone = self.multiply(self.power(value, -1), self.power(other, -1))
            value = self.multiply(self.multiply(undone, value), other)
        if not self.took(_CLOSING[opener]):
            raise self.unreadable()
        return value

    def sees(self, characters: str) -> str:
        """Return the next character but for a space, if it is one of these."""
        found = self.text[self.at : self.at + 2].lstrip()[:1]
        return found if found in characters else ""

    def took(self, characters: str) -> str:
        """Return the next character as `sees` does, and move past it."""
        if found := self.sees(characters):
            self.at = self.text.index(found, self.at) + 1
        return found
