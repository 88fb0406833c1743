"""The ideals of one half, and the greatest odd move of each residue class from each of them.

Ideals are numbered in one order, whatever the half and the modulus: of two, the first is the one
that holds the least number on which they differ. So an ideal comes after all that hold it, and the
half itself is last.
"""

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import ONE, kernel, trailing_zeros
from kb.core.simd import (
    Vector,
    Vectors,
    above,
    digest,
    equal,
    inlined,
    load,
    minimum,
    prefetch,
    saturating_sum,
    shuffle,
    store,
)
from kb.sylver.search.kunz import Rules

Words = NDArray[np.uint64]
Numbers = NDArray[np.uint32]

# A large half does not fit the processor's cache, so loops fetch this many items ahead.
AHEAD = 16


@inlined
def translated(rules: Rules, counts: Vector, x: int) -> Vector:
    """The Kunz coordinates of x + X, from those of X."""
    return saturating_sum(shuffle(counts, load(rules.sources, x)), load(rules.steps, x))


@kernel
def list_ideals(
    rules: Rules,
    stack: Vectors,
    places: NDArray[np.int64],
    ideals: Vectors,
    doubles: Vectors,
    most: int,
) -> int:
    """Count the ideals of the half `stack[0]` as far as `most`, and write those that fit.

    `doubles` gets I + I for each. Each gap in turn, ascending, first joins the ideal and then
    stays out.
    """
    half = ideal = double = load(stack, 0)
    count = depth = row = residue = 0
    while count < most:
        while True:
            later = above(ideal, row) & -2 << residue
            if not later:
                row += 1
                later = above(ideal, row)
                if not later:
                    break
            residue = trailing_zeros(later)
            store(stack, 2 * depth, ideal)
            store(stack, 2 * depth + 1, double)
            places[depth, 0], places[depth, 1] = row, residue
            depth += 1
            gap = row * rules.modulus + residue
            ideal = minimum(ideal, translated(rules, half, gap))
            double = minimum(double, translated(rules, ideal, gap))
        if count < len(ideals):
            store(ideals, count, ideal)
            store(doubles, count, double)
        count += 1
        if depth == 0:
            break
        depth -= 1
        ideal, double = load(stack, 2 * depth), load(stack, 2 * depth + 1)
        row, residue = places[depth, 0], places[depth, 1]
    return count


@inlined
def _first_slot(ideal: Vector, slots: Numbers) -> np.uint64:
    return np.uint64((digest(ideal) >> np.uint64(32)) * np.uint64(len(slots)) >> np.uint64(32))


@inlined
def _find(ideals: Vectors, slots: Numbers, wanted: Vectors, numbers: Numbers) -> None:
    """Write the number of each wanted ideal. All are sure to be in the hash table.

    Most are in their first slot. The others of each 64 are put off, which spares a branch.
    """
    for base in range(0, len(wanted), 64):
        missed = np.uint64(0)
        for i in range(min(len(wanted) - base, 64)):
            ideal = load(wanted, base + i)
            numbers[np.uint64(base + i)] = found = slots[_first_slot(ideal, slots)]
            missed |= np.uint64(not equal(load(ideals, np.int64(found)), ideal)) << np.uint64(i)
        while missed:
            i, missed = base + trailing_zeros(missed), missed & missed - ONE
            slot = _first_slot(load(wanted, i), slots) + ONE & np.uint64(len(slots) - 1)
            while not equal(load(ideals, np.int64(slots[slot])), load(wanted, i)):
                slot = slot + ONE & np.uint64(len(slots) - 1)
            numbers[np.uint64(i)] = slots[slot]


@kernel
def list_moves(
    rules: Rules,
    ideals: Vectors,
    counts: NDArray[np.uint8],
    slots: Numbers,
    up: Numbers,
    down: Numbers,
) -> None:
    """Write the ideal that each odd move at the head of a chain reaches.

    `up[r, i]` is reached from ideal i by its greatest gap in class r, and is i if it has none.
    `down[d - 1, i]` is reached d steps below the level, for d up to the modulus. `counts` is
    `ideals` as bytes, and `slots` is a power of two of zeros, for the hash table.
    """
    half, m, after = load(ideals, len(ideals) - 1), rules.modulus, np.empty_like(ideals)
    # Ideal 0 is placed last, so until then 0 marks a free slot.
    for i in range(len(ideals) - 1, -1, -1):
        prefetch(slots, np.int64(_first_slot(load(ideals, max(i - AHEAD, 0)), slots)))
        slot = _first_slot(load(ideals, i), slots)
        while slots[slot]:
            slot = slot + np.uint64(1) & np.uint64(len(slots) - 1)
        slots[slot] = i
    for d in range(1, len(down) + 1):
        for i in range(len(ideals)):
            store(after, i, minimum(half, translated(rules, load(ideals, i), d)))
        _find(ideals, slots, after, down[d - 1])
    for r in range(1, m):
        for i in range(len(ideals)):
            gap = max((int(np.int64(counts[i, r])) - 1) * m + r, 0)
            store(after, i, minimum(load(ideals, i), translated(rules, half, gap)))
        _find(ideals, slots, after, up[r])
