"""The key of a row of the census, and the greatest bounds. This module imports no numba."""

from collections.abc import Iterable

# t is at most 2·genus - 1, so a mask of this genus fits 64 bits.
MAX_GENUS = 32
# The rows of the tree are numbered in 32 bits, and their count grows by a fifth with each t.
MAX_ENDER_T = 90


def key(legal: int) -> int:
    """The census key: the mask reversed in 2·genus bits, so x is bit 2·genus - 1 - x.

    1 is always legal, so a greater genus has a greater key. The census ascends by it.

    >>> bin(key(0b11001110))  # {4,5,11}
    '0b111001100'
    """
    return int(bin(legal)[:1:-1], 2) << (2 * legal.bit_count() - legal.bit_length())


def option_keys(own: int, moves: Iterable[int]) -> list[int]:
    """Return the key after each of these moves above 1. It is `gaps.play` on reversed masks."""
    width = own.bit_length() + 1
    every = (1 << width) - 1
    keys = []
    for move in moves:
        members, shift = own ^ every, move
        while shift < width:
            members |= members >> shift
            shift += shift
        legal = members ^ every
        keys.append(legal >> width - 2 * legal.bit_count())
    return keys
