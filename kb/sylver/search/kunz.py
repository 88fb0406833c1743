"""The rules of the game in Kunz coordinates, and the stack of a depth-first search.

The Kunz coordinates of a numerical semigroup count its gaps in each residue class modulo a member
m. They are the quotients by m of its Apéry set.

Move x = row * m + r is legal when the count of class r exceeds the row.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import trailing_zeros
from kb.core.simd import (
    Vector,
    Vectors,
    above,
    greatest,
    inlined,
    load,
    minimum,
    saturating_difference,
    saturating_sum,
    shuffle,
    store,
)

# The columns of a frame: the row reached, its untried classes, the move being tried, and a number
# that no other frame has had.
ROW, UNTRIED, MOVE, SERIAL = range(4)
FINISHED = -1


class Rules(NamedTuple):
    """The tables by which a kernel plays any move x, for one modulus.

    Adding x to a member takes class `sources[x][r]` to class r, `steps[x][r]` rows further.

    Taking a number in class r from x leaves class `mirrors[x][r]`, and class r has `reaches[x][r]`
    numbers up to x.
    """

    modulus: int
    sources: Vectors
    steps: Vectors
    mirrors: Vectors
    reaches: Vectors


class Stack(NamedTuple):
    """The line of play from the root. A kernel that returns midway leaves its place here."""

    positions: Vectors
    frames: NDArray[np.int64]


def rules_below(span: int, modulus: int, vector: np.dtype[np.void]) -> Rules:
    """The rules for every move below `span`."""
    sources, steps, mirrors, reaches = np.zeros((4, span), vector)
    moves = np.arange(span)
    for residue in range(modulus):
        sources["counts"][:, residue] = (residue - moves) % modulus
        steps["counts"][:, residue] = moves // modulus + (residue < moves % modulus)
        mirrors["counts"][:, residue] = (moves - residue) % modulus
        reaches["counts"][:, residue] = moves // modulus + (residue <= moves % modulus)
    return Rules(modulus, sources, steps, mirrors, reaches)


@inlined
def bound(rules: Rules, counts: Vector) -> int:
    """A number above every legal move."""
    return int(greatest(counts) * rules.modulus)


@inlined
def play(rules: Rules, counts: Vector, move: int, beyond: int) -> Vector:
    """The position after a move.

    Each pass doubles the multiples of the move added. No move from `beyond` up is legal.
    """
    while True:
        moved = shuffle(counts, load(rules.sources, move))
        counts = minimum(counts, saturating_sum(moved, load(rules.steps, move)))
        move += move
        if move >= beyond:
            return counts


@inlined
def eliminators(rules: Rules, counts: Vector, move: int) -> Vector:
    """For each class, the rows from 0 up that hold a y for which move - y is a member."""
    mirrored = shuffle(counts, load(rules.mirrors, move))
    return saturating_difference(load(rules.reaches, move), mirrored)


@inlined
def classes(counts: Vector, row: int) -> int:
    """A mask of the classes that have a legal move above 1 in this row."""
    return int(above(counts, row) & (-1 if row else ~2))


@inlined
def move_in(rules: Rules, row: int, some_classes: int) -> int:
    """The move in this row and the least of these classes."""
    return int(row * rules.modulus + trailing_zeros(some_classes))


@inlined
def push(stack: Stack, depth: int, counts: Vector) -> None:
    """Start a frame for a position, with none of its moves tried."""
    store(stack.positions, depth, counts)
    stack.frames[depth, ROW], stack.frames[depth, UNTRIED] = -1, 0


@inlined
def next_move(rules: Rules, stack: Stack, depth: int, counts: Vector) -> int:
    """The least move not yet tried in this frame, or 0."""
    frames = stack.frames
    row, untried = frames[depth, ROW], frames[depth, UNTRIED]
    while not untried:
        row += 1
        if not above(counts, row):
            return 0
        untried = classes(counts, row)
    frames[depth, ROW], frames[depth, UNTRIED] = row, untried & (untried - 1)
    frames[depth, MOVE] = move = move_in(rules, row, untried)
    return move
