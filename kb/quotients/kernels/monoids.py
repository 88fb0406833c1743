"""Kernels that enlarge a candidate monoid, give its elements outcomes, and reduce it.

A monoid is `step[x, k]`, the product of the element x and component k. Sums are ordered
lexicographically, with the last component counting most, so a move always lowers a sum. Elements
are numbered in the order of their least sums: that of x is that of `parent[x]` plus `last[x]`.

The options of component k for a side are numbered from `firsts[2 * k + side]`, and the terms of
option i are `terms[starts[i] : starts[i + 1]]`. Bit `side` of `wins[x]` says that this player wins
moving first.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import kernel

Array = NDArray[Any]


@kernel
def counting(step: Array, counted: int, index: int, period: int) -> tuple[Array, Array, Array]:
    """Return step, parent and last of the monoid that also counts the copies of one component.

    The count returns to `index` on reaching `index + period`.
    """
    order, components = step.shape
    counts = index + period
    number = np.full(order * counts, -1, np.int32)
    pairs = np.zeros(order * counts, np.int64)
    parent, last = np.zeros(order * counts, np.int32), np.zeros(order * counts, np.int32)
    finer = np.empty((order * counts, components), np.int32)
    number[0], size = 0, 1
    for is_filling in range(2):
        for k in range(components):
            x = 0
            while x < size:
                count, element = divmod(pairs[x], order)
                if k == counted:
                    count = count + 1 if count + 1 < counts else index
                pair = count * order + step[element, k]
                if number[pair] < 0:
                    number[pair], pairs[size], parent[size], last[size] = size, pair, x, k
                    size += 1
                if is_filling:
                    finer[x, k] = number[pair]
                x += 1
    return finer[:size], parent[:size], last[:size]


@kernel
def played(
    step: Array, parent: Array, last: Array, firsts: Array, starts: Array, terms: Array, sides: int
) -> Array:
    """Return `wins`: for each element, the outcome of its least sum from those of its options."""
    order = len(step)
    wins = np.zeros(order, np.uint8)
    # The least sum of x, less one copy of a component, or -1 if it has none.
    without = np.full(step.shape, -1, np.int32)
    wins[0] = 3
    for x in range(1, order):
        for k in range(last[x]):
            if without[parent[x], k] >= 0:
                without[x, k] = step[without[parent[x], k], last[x]]
        without[x, last[x]] = parent[x]
        for side in range(sides):
            is_end, has_win = True, False
            for k in range(last[x] + 1):
                if without[x, k] >= 0 and not has_win:
                    for option in range(firsts[2 * k + side], firsts[2 * k + side + 1]):
                        after = without[x, k]
                        for term in range(starts[option], starts[option + 1]):
                            after = step[after, terms[term]]
                        is_end = False
                        has_win |= wins[after] & (2 >> side) == 0
            if is_end or has_win:
                wins[x] |= 3 if sides == 1 else 1 << side
    return wins


@kernel
def classes(step: Array, generators: Array, wins: Array) -> tuple[Array, Array]:
    """Return each element's class of those that no product tells apart, by Moore's refinement.

    The first element of each class is returned too, and they are numbered in the order of those.
    """
    order = len(step)
    old, new = np.zeros(order, np.int32), np.zeros(order, np.int32)
    marks = np.zeros(order, np.int32)
    for x in range(order):
        marks[x] = wins[x]
    # The parts that an old class splits into are a linked list, with the mark of each.
    head, link, mark_of = np.zeros(order, np.int32), np.zeros(order, np.int32), marks.copy()
    firsts = np.zeros(order, np.int32)
    count, turn, unchanged = 1, 0, 0
    while unchanged <= len(generators):
        head[:count] = -1
        parts = 0
        for x in range(order):
            part = head[old[x]]
            while part >= 0 and mark_of[part] != marks[x]:
                part = link[part]
            if part < 0:
                part, parts = parts, parts + 1
                link[part], mark_of[part] = head[old[x]], marks[x]
                head[old[x]], firsts[part] = part, x
            new[x] = part
        unchanged = unchanged + 1 if parts == count else 0
        old, new, count = new, old, parts
        for x in range(order):
            marks[x] = old[step[x, generators[turn % len(generators)]]]
        turn += 1
    return old, firsts[:count]


@kernel
def products(step: Array, parent: Array, last: Array) -> Array:
    """Return the multiplication table."""
    order = len(step)
    table = np.empty((order, order), np.uint16)
    for y in range(order):
        table[0, y] = y
    for x in range(1, order):
        before, k = table[parent[x]], last[x]
        for y in range(order):
            table[x, y] = step[before[y], k]
    return table
