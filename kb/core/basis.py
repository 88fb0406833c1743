"""The basis of an answer: how it is known."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Kind = Literal["stored", "computed", "theorem", "cited", "unknown"]
# A result that an answer rests on: the field of `Basis` that lists it, and its label.
Use = tuple[str, str]

_SOURCES = "assumes", "book", "solves"


@dataclass(frozen=True)
class Basis:
    """How an answer is known. `assumes` lists the cited results that it rests on.

    `book` lists the results that it takes from those that cgtkb has proved and ships, and
    `solves` those that it takes from the user's own.
    """

    kind: Kind
    detail: str
    assumes: tuple[str, ...] = ()
    book: tuple[str, ...] = ()
    solves: tuple[str, ...] = ()

    @property
    def uses(self) -> frozenset[Use]:
        """Every result that it rests on."""
        return frozenset((source, label) for source in _SOURCES for label in getattr(self, source))

    def using(self, uses: Iterable[Use]) -> "Basis":
        """This basis, resting on these results too.

        >>> Basis("computed", "").using([("book", "{4,6}")]).book
        ('{4,6}',)
        """
        every = sorted(self.uses.union(uses))
        lists = (tuple(label for kind, label in every if kind == source) for source in _SOURCES)
        return Basis(self.kind, self.detail, *lists)

    def covers(self, other: "Basis") -> bool:
        """Whether the other needs no citation beyond this one's, and the book only if this does."""
        return set(other.assumes) <= set(self.assumes) and bool(self.book or not other.book)
