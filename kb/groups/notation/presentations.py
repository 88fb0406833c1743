"""Reading a presentation, such as `<a,b | a^4, b^2, (ab)^2>`."""

from __future__ import annotations

import re
from itertools import pairwise

from kb.core.errors import BadInput, TooLarge, quoted
from kb.groups.algebra.presented import Presented, Word
from kb.groups.notation.words import WordParser

MOST_GENERATORS, MOST_LETTERS = 100, 20_000

_NAME = r"[A-Za-z][A-Za-z0-9]*"
_PRESENTATION = re.compile(
    rf"(?:(?i:group) ?)?< ?((?:{_NAME} ?(?:, ?{_NAME} ?)*)?)[|:;]([^<>]*)>|< ?([a-z]) ?>"
)


def read(text: str) -> Presented | None:
    """The group of a presentation, or None if the text does not have that form.

    >>> read("<a,b | a^2 = b^3, [a,b]>").relators
    ((0, 0, 3, 3, 3), (1, 3, 0, 2))
    """
    if not (match := _PRESENTATION.fullmatch(text)):
        return None
    names = re.findall(_NAME, match[1] or match[3] or "")
    if len(names) > MOST_GENERATORS:
        raise TooLarge(f"there are {len(names):,} generators; the limit is {MOST_GENERATORS}")
    if len(set(names)) < len(names):
        raise BadInput(f"the presentation {quoted(text)} lists a generator twice")
    relations = (match[2] or "").strip()
    relators = _Relations(relations, names).relators()
    used = {letter // 2 for word in relators for letter in word}
    if len(relators) < len(names) or len(used) < len(names):
        raise BadInput(
            f"the group {quoted(text)} is infinite: a finite one has at least as many relations "
            "as generators, and each generator is in one of them"
        )
    return Presented(f"<{','.join(names)} | {relations}>", tuple(names), relators)


def _inverse(word: list[int]) -> list[int]:
    return [letter ^ 1 for letter in reversed(word)]


class _Relations(WordParser[list[int]]):
    """The parser of relations.

    A word is a list of letters: 2k for generator k, and 2k + 1 for its inverse.
    """

    def __init__(self, text: str, names: list[str]) -> None:
        super().__init__(text)
        self._names, self._letters = names, 0
        # In x12 the 2 is no factor of its own, and the longest name wins.
        choices = "|".join(sorted({*names, "e", "1"}, key=len, reverse=True))
        self._symbol = re.compile(f"({choices})(?![0-9])")

    def relators(self) -> tuple[Word, ...]:
        found: list[list[int]] = []
        while self.at < len(self.text):
            sides = [self.word()]
            while self.took("="):
                sides.append(self.word())
            found += [u + _inverse(v) for u, v in pairwise(sides)] or sides
            if not self.took(",;") and self.at < len(self.text):
                raise self.unreadable()
        return tuple(dict.fromkeys(tuple(word) for word in found if word))

    def symbol(self, depth: int) -> list[int] | None:
        if not (found := self._symbol.match(self.text, self.at)):
            return None
        self.at = found.end()
        self._count(1)
        return [2 * self._names.index(found[1])] if found[1] in self._names else []

    def multiply(self, x: list[int], y: list[int]) -> list[int]:
        x += y  # No word is used again after it is multiplied from the right.
        return x

    def power(self, x: list[int], exponent: int) -> list[int]:
        # The inverse in a conjugate or a commutator stands beside the word itself.
        self._count(len(x) * (1 if exponent == -1 else max(abs(exponent) - 1, 0)))
        return (x if exponent > 0 else _inverse(x)) * (abs(exponent) if x else 0)

    def _count(self, letters: int) -> None:
        self._letters += letters
        if self._letters > MOST_LETTERS:
            raise TooLarge(f"the relations have over {MOST_LETTERS:,} letters when written out")

    def unreadable(self) -> BadInput:
        rest = self.text[self.at :].strip()
        where = f"cannot be read from {quoted(rest)} on" if rest else "end too early"
        return BadInput(
            f"the relations {where}; write words in {quoted(', '.join(self._names))}, with commas "
            "between them, as in <a,b | a^4, b^2, bab = a^-1>"
        )
