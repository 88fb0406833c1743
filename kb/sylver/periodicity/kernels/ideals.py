"""The ideals of one half, and the greatest odd move of each residue class from each of them.

Ideals are numbered in one order, whatever the half and the modulus: of two, the first is the one
that holds the least number on which they differ. So an ideal comes after all that hold it, and the
half itself is last.
"""

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import kernel, trailing_zeros
from kb.sylver.search.kunz import Rules
from kb.sylver.search.simd import (
    Vector,
    Vectors,
    above,
    digest,
    equal,
    inlined,
    load,
    minimum,
    saturating_sum,
    shuffle,
    store,
)

Words = NDArray[np.uint64]
Numbers = NDArray[np.uint32]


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
def _number(ideals: Vectors, slots: Numbers, ideal: Vector) -> np.uint32:
    """The number of an ideal, which is sure to be in the hash table."""
    slot = _first_slot(ideal, slots)
    while not equal(load(ideals, np.int64(slots[slot])), ideal):
        slot = slot + np.uint64(1) & np.uint64(len(slots) - 1)
    return slots[slot]  # type: ignore[no-any-return]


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
    half, m = load(ideals, len(ideals) - 1), rules.modulus
    # Ideal 0 is placed last, so until then 0 marks a free slot.
    for i in range(len(ideals) - 1, -1, -1):
        slot = _first_slot(load(ideals, i), slots)
        while slots[slot]:
            slot = slot + np.uint64(1) & np.uint64(len(slots) - 1)
        slots[slot] = i
    for d in range(1, len(down) + 1):
        reached = down[d - 1]
        for i in range(len(ideals)):
            after = minimum(half, translated(rules, load(ideals, i), d))
            reached[i] = _number(ideals, slots, after)
    for r in range(1, m):
        reached = up[r]
        for i in range(len(ideals)):
            gap = max((int(np.int64(counts[i, r])) - 1) * m + r, 0)
            after = minimum(load(ideals, i), translated(rules, half, gap))
            reached[i] = _number(ideals, slots, after)
