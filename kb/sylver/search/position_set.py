"""A hash set of positions, for kernels. Keys are compared whole, so no hash decides membership."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import ONE, kernel
from kb.core.simd import Vector, Vectors, digest, equal, inlined, load, store

# The cells of `Positions.tally`: the keys held, the options looked at, and the frames entered.
HELD, VISITED, ENTERED = range(3)


class Positions(NamedTuple):
    """An open-addressed hash set, with a Bloom filter in front of it.

    `keys` are in the order found, and each open-addressed slot is 0 or 1 + a key's index.

    Each key sets three bits in one word of the `sieve`, so most misses touch nothing else.
    """

    keys: Vectors
    slots: NDArray[np.uint32]
    sieve: NDArray[np.uint64]
    tally: NDArray[np.int64]


@inlined
def scaled(hashed: np.uint64, size: int) -> np.uint64:
    """An index below the size, from the upper half of the hash."""
    return (hashed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


@inlined
def find(positions: Positions, counts: Vector) -> int:
    """The index of the position, or -1."""
    hashed = digest(counts)
    if _marks(hashed) & ~positions.sieve[scaled(hashed, len(positions.sieve))]:
        return -1
    slot = scaled(hashed, len(positions.slots))
    while positions.slots[slot]:
        index = np.int64(positions.slots[slot]) - 1
        if equal(load(positions.keys, index), counts):
            return int(index)
        slot = _next(positions, slot)
    return -1


@inlined
def add(positions: Positions, counts: Vector) -> None:
    """Add a position that is not in the set. There must be room for it."""
    store(positions.keys, positions.tally[HELD], counts)
    _enter(positions, positions.tally[HELD])
    positions.tally[HELD] += 1


@kernel
def index(positions: Positions, start: int, stop: int) -> None:
    """Make these keys findable."""
    for each in range(start, stop):
        _enter(positions, each)


@inlined
def _enter(positions: Positions, each: int) -> None:
    hashed = digest(load(positions.keys, each))
    positions.sieve[scaled(hashed, len(positions.sieve))] |= _marks(hashed)
    slot = scaled(hashed, len(positions.slots))
    while positions.slots[slot]:
        slot = _next(positions, slot)
    positions.slots[slot] = each + 1


@inlined
def _next(positions: Positions, slot: np.uint64) -> np.uint64:
    return slot + ONE if slot + ONE < np.uint64(len(positions.slots)) else np.uint64(0)


@inlined
def _marks(hashed: np.uint64) -> np.uint64:
    low = np.uint64(63)
    first, second, third = hashed >> np.uint64(14), hashed >> np.uint64(20), hashed >> np.uint64(26)
    return ONE << (first & low) | ONE << (second & low) | ONE << (third & low)
