"""A numerical semigroup as the bit mask of its gaps: bit x is set when x is a legal move.

The functions take Python's integers or gmpy2's. The latter shift faster once a mask is a few
hundred bits wide, and `sieve` chooses between the two.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from gmpy2 import bit_mask, mpz

from kb.core.budget import tick

_WIDE = 512


def bits(mask: int) -> Iterator[int]:
    """The numbers in a mask, ascending.

    >>> list(bits(0b1001110))
    [1, 2, 3, 6]
    """
    wide = mpz(mask)
    x = wide.bit_scan1()
    while x is not None:
        yield x
        x = wide.bit_scan1(x + 1)


def from_numbers(numbers: Iterable[int]) -> int:
    """The mask that holds these distinct numbers."""
    return sum(1 << x for x in numbers)


def play(legal: int, move: int) -> int:
    """The legal moves that remain once `move` is named.

    Each pass doubles the number of multiples of the move that have been added to the members.

    >>> list(bits(play(from_numbers([1, 2, 3, 6, 7]), 3)))
    [1, 2]
    """
    width = legal.bit_length()
    members = ~legal
    while move < width:
        members |= members << move
        move += move
    return ~members


def sieve(numbers: Sequence[int], width: int) -> int | None:
    """The gaps of the semigroup that ascending numbers generate, or None unless t < width.

    m members in a row, where m is the least number, prove that no legal move lies beyond.
    """
    if not numbers or numbers[0] > width:
        return None
    span = width + numbers[0]
    legal = (cast(int, bit_mask(span)) if span > _WIDE else (1 << span) - 1) - 1
    for number in numbers:
        if number >= legal.bit_length():
            break
        if span > _WIDE:
            tick()
        legal = play(legal, number)
    if legal.bit_length() > width:
        return None
    return int(legal) if legal.bit_length() <= _WIDE else legal


def needed(numbers: Sequence[int]) -> tuple[int, ...]:
    """Return the minimal generators among some ascending numbers."""
    legal = bit_mask(numbers[-1] + 1) - 1
    kept = []
    for number in numbers:
        if legal.bit_test(number):
            tick()
            kept.append(number)
            legal = play(legal, number)
    return tuple(kept)


def generators(legal: int) -> tuple[int, ...]:
    """The canonical representation: the members that are no sum of two positive members.

    None exceeds t + m, which is at most 2t + 1.

    >>> generators(from_numbers([1, 2, 3, 6, 7]))
    (4, 5, 11)
    """
    span = 2 * legal.bit_length() + 2
    members = ~legal & ((1 << span) - 2)
    found = []
    unexplained = members
    while unexplained:
        if span > _WIDE:
            tick()
        least = (unexplained & -unexplained).bit_length() - 1
        found.append(least)
        unexplained &= ~((members | 1) << least)
    return tuple(found)


def is_quiet_ender(legal: int) -> bool:
    """Whether the semigroup is symmetric: each legal move below t, used once, makes t a sum."""
    t = legal.bit_length() - 1
    return not any(legal >> (t - move) & 1 for move in bits(legal))


def enclosure(legal: int) -> int:
    """The gaps of the enclosure, which names every legal y > t/2 with t - y legal too."""
    if not legal:
        return legal
    t = legal.bit_length() - 1
    mirrored = mpz(mpz(legal).digits(2)[::-1], 2)
    upper = t // 2 + 1
    return legal & ~int(mirrored >> upper << upper)
