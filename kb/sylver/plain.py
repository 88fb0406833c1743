"""The plain solver: nim-values by the mex rule, with a memo. The kernels must agree with it."""

from collections.abc import Iterator
from typing import NamedTuple

from kb.sylver import gaps


class Value(NamedTuple):
    """A nim-value, in the game where 1 may not be named, and the mask of the winning moves."""

    nim_value: int
    wins: int


def value(legal: int, memo: dict[int, Value]) -> Value:
    """Solve the position with this mask, and every position that can follow it.

    >>> value(gaps.from_numbers([1, 2, 3, 6]), {})  # {4,5,7}: 6 wins
    Value(nim_value=2, wins=64)
    """
    reached = wins = 0
    moves = legal & ~2
    while moves:
        move = moves & -moves
        moves ^= move
        option = gaps.play(legal, move.bit_length() - 1)
        nim_value = (memo.get(option) or value(option, memo)).nim_value
        reached |= 1 << nim_value
        if nim_value == 0:
            wins |= move
    memo[legal] = Value((~reached & (reached + 1)).bit_length() - 1, wins)
    return memo[legal]


def positions(max_genus: int) -> Iterator[int]:
    """The gaps of every numerical semigroup of genus 1 to the bound, by ascending genus."""
    level = [0]
    for _ in range(max_genus):
        level = [
            legal | 1 << generator
            for legal in level
            for generator in gaps.generators(legal)
            if generator >= legal.bit_length()
        ]
        yield from level


def census(max_genus: int) -> dict[int, Value]:
    """The value of every position with g = 1 up to a genus, by its mask."""
    memo: dict[int, Value] = {}
    for legal in positions(max_genus):
        value(legal, memo)
    return memo
