"""The half of a position: the numerical semigroup of its even members, each divided by 2."""

from itertools import combinations_with_replacement
from typing import NamedTuple

from kb.sylver.gaps import sieve

# The steps at which two odd members sum to a gap must fit two words.
GREATEST_F = 254


class Cycle(NamedTuple):
    """A period: the automaton's state after `level` comes again `period` later, and so for ever."""

    level: int
    period: int


class Shape(NamedTuple):
    """The position 2H ∪ (level + 2I), by the gaps of the half H and of the ideal I."""

    half: int
    ideal: int
    level: int


class Half:
    """A numerical semigroup H with Frobenius number `f`, and what is known of the odd moves in 2H.

    Every odd move up to `searched_to` loses in 2H, except those in `wins`; with a `cycle`, all do.
    """

    __slots__ = ("chains", "cycle", "f", "gaps", "ideals", "searched_to", "wins")

    def __init__(self, gaps: int) -> None:
        self.gaps, self.f = gaps, max(gaps.bit_length() - 1, 0)
        self.chains: dict[int, dict[int, tuple[int, Half]]] = {}
        self.ideals = -1  # not yet counted
        self.searched_to = 1
        self.wins: tuple[int, ...] = ()
        self.cycle: Cycle | None = None

    @property
    def last_step(self) -> int | None:
        """The last step at which a shape may be P, once an odd winning move is known.

        Once m wins, it answers every odd number above m + 2f, whatever else has been named.
        """
        return self.wins[0] // 2 + self.f if self.wins else None

    def is_live(self, step: int) -> bool:
        """Whether a shape of this half may be P at this step or later."""
        return not self.wins or self.wins[0] // 2 + self.f >= step

    @property
    def finished(self) -> bool:
        """Whether `wins` holds every odd winning move."""
        return self.cycle is not None or not self.is_live(self.searched_to // 2 + 1)


def multiplicity(gaps: int) -> int:
    """The least member above 1 of the semigroup with these gaps."""
    return (~(gaps | 3) & (gaps | 3) + 1).bit_length() - 1


def half_gaps(generators: tuple[int, ...]) -> int | None:
    """The gaps of the half of a position with g = 2, unless it is too wide for the automaton.

    >>> bin(half_gaps((4, 10)))
    '0b1010'
    """
    gaps = sieve([number // 2 for number in generators], GREATEST_F + 1)
    return None if gaps is None else int(gaps)


def shape_of(generators: tuple[int, ...]) -> Shape | None:
    """The shape of a position with g = 1, unless its half is too wide for the automaton.

    >>> shape_of((4, 10, 1001, 1003))
    Shape(half=10, ideal=0, level=1001)
    """
    odd = [number for number in generators if number % 2]
    small = [number for number in odd if number <= 4 * GREATEST_F + 8]
    sums = {a + b for a, b in combinations_with_replacement(small, 2)}
    ideal = gaps = half_gaps(tuple(sorted(sums.union(generators).difference(odd))))
    if ideal is None or gaps is None:
        return None
    for number in odd[1:]:
        ideal &= ~(~gaps << min((number - odd[0]) // 2, GREATEST_F + 1))
    return Shape(gaps, ideal, odd[0])


# For each live half, the greatest u of each class for which 2u leaves a live half, and that half.
Options = dict[Half, list[tuple[int, Half]]]
