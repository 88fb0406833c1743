"""Estimates of what each method costs. They only order the work: no verdict depends on them.

Work is counted from the sizes of things and never from a clock, so the same work limit always
proves the same results. A unit is roughly a microsecond.
"""

from math import isqrt, prod

from gmpy2 import iroot

from kb.sylver.frobenius import AperySet
from kb.sylver.position import Position

ENDLESS = 1 << 62
# Making a position, and looking at one again.
POSITION, VISIT = 60, 8
WIDEST_SEARCH = 1 << 16
# A search of less work is not worth replacing.
QUICK_SEARCH = 300_000
# A search of more work is not started for what the automaton can do without it.
SLOW_SEARCH = 30_000_000
# A solve keeps each result that took this much.
WORTH_KEEPING = 100_000

_HALF = 200
_SHAPE_BYTES = 11
_GREATEST_MULTIPLICITY = 128


def of_search(position: Position) -> int:
    """Estimate the work of searching a position with g = 1.

    What follows it has fewer legal moves in each residue class of its least number. The states that
    a search meets are close to the square root of the number of such choices.

    >>> of_search(Position.of(13, 16, 140)) < of_search(Position.of(16, 23, 36))
    True
    """
    m = position.generators[0]
    if m > _GREATEST_MULTIPLICITY or (position.frobenius or 0) >= WIDEST_SEARCH:
        return ENDLESS
    counts = [member // m for member in AperySet.of(position.generators).least]
    return min(max(isqrt(prod(count + 1 for count in counts)), sum(counts) ** 2 // 4), ENDLESS)


def of_state(legal: int) -> int:
    """Estimate the work for each state in the search of this position.

    A state of a search costs more as it has more moves, and far more with no number to 32.
    """
    in_kernel, moves = ~legal & (1 << 33) - 2, legal.bit_count()
    return (1 + moves // 128) * (50 if not in_kernel else 2 if moves < 64 else 5)


def of_half(ideals: int, memory: int) -> int:
    """Estimate the work of a half's first level range. `ideals` is 0 if they are too many.

    The half and those that follow it have about ideals^(5/3) shapes in all.
    """
    shapes = int(iroot(ideals**5, 3)[0])
    if not ideals or shapes * _SHAPE_BYTES > memory:
        return ENDLESS
    return of_level_range(ideals // 4, shapes, 4, listing=True)


def of_level_range(halves: int, shapes: int, words: int, listing: bool) -> int:
    """Estimate the work of 64·`words` levels, with `listing` the moves if they are not kept."""
    return _HALF * halves + shapes * (8 * listing + words) // 32
