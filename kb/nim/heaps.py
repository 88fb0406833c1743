"""A position of Nim, and its winning moves by Bouton's theorem.

C. L. Bouton, Nim, a game with a complete mathematical theory (1901).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from operator import index, xor

from kb.core.errors import BadInput
from kb.nim.notation import Play, parse_heaps
from kb.text.messages import short
from kb.text.report import Displayed


@dataclass(frozen=True)
class Heaps(Displayed):
    """A Nim position: heaps of stones, in which a move takes stones from one heap.

    The heaps keep the order given, empty ones included.

    >>> Heaps.of(1, 2, 3).play(heap=3, leave=2).label
    '1,2,2'
    """

    sizes: tuple[int, ...]

    @classmethod
    def of(cls, *sizes: int) -> Heaps:
        """Make a position from the sizes of its heaps."""
        for number, size in enumerate(sizes, 1):
            if not hasattr(size, "__index__") or size < 0:
                raise BadInput(f"heap {number} is not a whole number of stones, 0 or more")
        return cls(tuple(map(index, sizes)))

    @classmethod
    def parse(cls, text: str) -> Heaps:
        """Read a position as people type it, such as `1 2 3` or `*1 + *2`."""
        return cls(parse_heaps(text))

    @property
    def label(self) -> str:
        """The sizes, separated by commas, or `{}` if there are none."""
        from gmpy2 import mpz  # Slow to import, and Notakto does not need it.

        return ",".join([mpz(size).digits() for size in self.sizes]) or "{}"

    @property
    def canonical(self) -> Heaps:
        """The position as it is stored: ascending, without the empty heaps."""
        return Heaps(tuple(sorted(filter(None, self.sizes))))

    @property
    def nim_value(self) -> int:
        """The nim-sum of the sizes, which is their bitwise exclusive or."""
        return reduce(xor, self.sizes, 0)

    def legal_moves(self) -> Iterator[tuple[int, int]]:
        """Yield each move as a heap's number, from 1, and the size to leave. There may be many."""
        for heap, size in enumerate(self.sizes, 1):
            for leave in range(size):
                yield heap, leave

    def play(self, heap: int, leave: int) -> Heaps:
        """Return the position after a heap, counted from 1, is reduced to `leave` stones."""
        if not 1 <= heap <= len(self.sizes):
            raise BadInput(f"there is no such heap; they are numbered 1 to {len(self.sizes)}")
        if not 0 <= index(leave) < self.sizes[heap - 1]:
            raise BadInput(
                f"heap {heap} holds {short(self.sizes[heap - 1])}, and a move takes from it "
                "at least one stone, and at most all"
            )
        return Heaps((*self.sizes[: heap - 1], index(leave), *self.sizes[heap:]))

    def winning_sizes(self, play: Play) -> tuple[int | None, ...]:
        """Return, for each heap, the size to leave it at in order to win, or None.

        By Bouton's theorem a position is P when its nim-sum is 0, except that in misère play one
        with no heap above 1 is P when its nim-sum is 1. So at most one size of a heap wins.

        >>> Heaps.of(1, 1, 5).winning_sizes("normal"), Heaps.of(1, 1, 5).winning_sizes("misere")
        ((None, None, 0), (None, None, 1))
        """
        total, large = self.nim_value, sum(size > 1 for size in self.sizes)

        def winning(size: int) -> int | None:
            others_are_small = large == (size > 1)
            leave = total ^ size ^ (play == "misere" and others_are_small)
            return leave if leave < size else None

        return tuple(map(winning, self.sizes))
