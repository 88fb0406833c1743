"""The ideals of a half H that hold 0, ranked by a trie of their Kunz coordinates.

For a member m of H, coordinate r of an ideal counts its gaps that are r modulo m. The ideals are
the vectors k >= 0 with k[0] = 0 and k[s] <= k[r] + slack[r, s]. These bounds obey the triangle
inequality, so the values that may follow a prefix form an interval, and it is never empty.

Ranks are lexicographic. A larger ideal has a lesser rank, and H has the last.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import kernel

Array = NDArray[Any]


@kernel
def slack_of(apery: Array) -> Array:
    """The bounds on an ideal's coordinates, from the least member of H in each class."""
    m = len(apery)
    slack = np.empty((m, m), np.int64)
    for r in range(m):
        for s in range(m):
            slack[r, s] = (r + apery[(s - r) % m] - s) // m
    return slack


@kernel
def list_ideals(slack: Array, order: Array, most: int) -> tuple[Array, Array, Array]:
    """The coordinates by class and rank, and the trie; no ideal at all if there are over `most`.

    The trie takes the classes above 0 in the given `order`, and its root is node 0. The child of a
    node for the value k is base[node] + k, for k within bounds[node]. A last child is a rank.
    """
    m = len(slack)
    kunz = np.zeros((m, 1), np.uint8)
    base, bounds = np.empty(0, np.int32), np.empty((0, 2), np.uint8)
    for depth, s in enumerate(order):
        prefixes = kunz.shape[1]
        low, high = np.zeros(prefixes, np.int16), np.full(prefixes, slack[0, s], np.int16)
        for r in order[:depth]:
            known, below, above = kunz[r], np.int16(slack[s, r]), np.int16(slack[r, s])
            for i in range(prefixes):
                low[i] = max(low[i], np.int16(known[i] - below))
                high[i] = min(high[i], np.int16(known[i] + above))
        count = high.sum() - low.sum() + prefixes
        if count > most:
            return np.zeros((m, 0), np.uint8), base, bounds
        first_child = 0 if depth == m - 2 else len(base) + prefixes
        new_base, new_bounds = np.empty(prefixes, np.int32), np.empty((prefixes, 2), np.uint8)
        longer, parent, child = np.zeros((m, count), np.uint8), np.empty(count, np.uint32), 0
        for i in range(prefixes):
            new_base[i] = first_child + child - low[i]
            new_bounds[i, 0], new_bounds[i, 1] = low[i], high[i]
            for k in range(low[i], high[i] + 1):
                longer[s, child], parent[child] = k, i
                child += 1
        for r in order[:depth]:
            known, copied = kunz[r], longer[r]
            for i in range(count):
                copied[i] = known[parent[i]]
        kunz, base = longer, np.concatenate((base, new_base))
        bounds = np.concatenate((bounds, new_bounds))
    return kunz, base, bounds


@kernel
def ranks_after(kunz: Array, u: int, f: int, order: Array, base: Array) -> Array:
    """For each ideal I of H, the rank of I + <u> in the trie of H + <u>. f is that of H."""
    m, count = kunz.shape
    nodes, least = np.zeros(count, np.uint32), np.empty(count, np.uint8)
    for s in order:
        own = kunz[s]
        for i in range(count):
            least[i] = own[i]
        for multiple in range(u, min(f + 1, m * u), u):
            r = (s - multiple) % m
            source, carry = kunz[r], np.uint8((r + multiple) // m)
            for i in range(count):
                least[i] = min(least[i], np.uint8(source[i] + carry))
        for i in range(count):
            nodes[i] = base[nodes[i]] + least[i]
    return nodes
