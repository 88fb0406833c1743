"""Retrograde analysis of one large Notakto board. It must agree with `forms.py` on small ones."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kb.core.budget import tick
from kb.core.jit import kernel, trailing_zeros
from kb.nim import grid

# An entry is twice the nim-value, plus 1 if the board is P in misère play. A dead board's is 0.
Entries = NDArray[np.uint8]

_AT_ONCE = 1 << 20


@lru_cache(1)
def entries(board: str) -> Entries:
    """Return a table, by `grid.marks`, of the board and all that play reaches from it."""
    table = np.zeros(1 << len(board), np.uint8)
    lines = np.array([grid.mask(line) for line in grid.lines(grid.side(board))])
    empty, start = len(table) - 1 - grid.marks(board), 0
    while start >= 0:
        tick()
        start = _fill(table, lines, empty, start)
    return table


@kernel
def _fill(table: Entries, lines: NDArray[np.int64], empty: int, left: int) -> int:
    """Solve the boards whose empty squares are subsets of `empty`, in ascending order from `left`.

    Returns the subset to go on from, or -1 at the end.
    """
    for _ in range(_AT_ONCE):
        is_live = True
        for line in lines:
            is_live &= line & left != 0
        if is_live:
            marks, squares, reached, has_p = len(table) - 1 - left, left, 0, 0
            while squares:
                entry = table[marks | squares & -squares]
                reached, has_p = reached | 1 << (entry >> 1), has_p | entry & 1
                squares &= squares - 1
            table[marks] = 2 * trailing_zeros(np.uint64(~reached)) + 1 - has_p
        if left == empty:
            return -1
        left = left - empty & empty
    return left
