"""Kernels that seek the least sum whose element's outcome does not follow from its options'.

A context z is *open* for a sum of value x, and for one player, if xz is a win for that player but
no move within the sum wins it. A sum fails if it has a move and 1 is open, or has none and 1 is
not. The open contexts of G + H follow from those of G and of H, and a sum need not be extended if
an earlier one of the same value has all its open contexts. So finitely many sums stand for all.

A row of `rows` is a sum's key (twice its value, plus 1 if the player has a move), the row before it
with that key, and then the copies of each component. `opens` has its open contexts, as bits.
"""

import numpy as np

from kb.core.jit import bit, kernel, trailing_zeros
from kb.quotients.kernels.monoids import Array

KEY, LINK, COPIES = 0, 1, 2


@kernel
def winning_contexts(
    table: Array, step: Array, wins: Array, firsts: Array, starts: Array, terms: Array, side: int
) -> Array:
    """Return, for each component and element z, whether a move in the component wins beside z."""
    order, components = step.shape
    found = np.zeros((components, order), np.bool_)
    seen = np.full(order, -1, np.int32)
    for k in range(components):
        for option in range(firsts[2 * k + side], firsts[2 * k + side + 1]):
            value = 0
            for term in range(starts[option], starts[option + 1]):
                value = step[value, terms[term]]
            if seen[value] != k:
                seen[value] = k
                for z in range(order):
                    found[k, z] |= wins[table[value, z]] & (2 >> side) == 0
    return found


@kernel
def needed(keys: Array, is_open: Array) -> Array:
    """Return, for each component, whether no earlier one has its key and its open contexts."""
    found = np.ones(len(keys), np.bool_)
    for k in range(len(keys)):
        for j in range(k):
            if found[k] and found[j] and keys[j] == keys[k]:
                found[k] = False
                for z in range(is_open.shape[1]):
                    found[k] |= is_open[k, z] and not is_open[j, z]
    return found


@kernel
def later_sums(table: Array, values: Array) -> Array:
    """Return, for each component, the values of the sums of it and the later ones, as bits.

    Components are added in order, so only those remain as contexts.
    """
    found = np.zeros((len(values) + 1, (len(table) + 63) // 64), np.uint64)
    reached, count = np.zeros(len(table), np.int32), 1
    found[-1, 0] = 1
    for k in range(len(values) - 1, -1, -1):
        for word in range(found.shape[1]):
            found[k, word] = found[k + 1, word]
        place = 0
        while place < count:
            z = np.int64(table[values[k], reached[place]])
            if not found[k, z >> 6] & bit(z & 63):
                found[k, z >> 6] |= bit(z & 63)
                reached[count] = z
                count += 1
            place += 1
    return found


@kernel
def by_product(times: Array, contexts: Array) -> tuple[Array, Array]:
    """Sort some contexts z by `times[z]`. Return the `bounds` and the `divided` of `extend`."""
    bounds, divided = np.zeros(len(times) + 2, np.int32), np.zeros(len(times), np.int32)
    for z in range(len(times)):
        bounds[np.int64(times[z]) + 2] += contexts[z >> 6] & bit(z & 63) != 0
    for w in range(len(times)):
        bounds[w + 2] += bounds[w + 1]
    for z in range(len(times)):
        if contexts[z >> 6] & bit(z & 63):
            divided[bounds[np.int64(times[z]) + 1]] = z
            bounds[np.int64(times[z]) + 1] += 1
    return bounds, divided


@kernel
def _keeps(rows: Array, opens: Array, heads: Array, new: int) -> bool:
    """Link a row to those of its key, unless it has no open context or one of them has all."""
    key, words = rows[new, KEY], opens.shape[1]
    first = 0
    while first < words and opens[new, first] == 0:
        first += 1
    if first == words and key & 1:
        return False
    other = heads[key]
    while other >= 0:
        word = first
        while word < words and opens[new, word] & ~opens[other, word] == 0:
            word += 1
        if word == words:
            return False
        other = rows[other, LINK]
    rows[new, LINK], heads[key] = heads[key], new
    return True


@kernel
def narrow(rows: Array, opens: Array, heads: Array, count: int, contexts: Array) -> int:
    """Keep only these contexts, and the rows that are still needed. Return their number."""
    heads[:] = -1
    kept = 0
    for row in range(count):
        for column in range(rows.shape[1]):
            rows[kept, column] = rows[row, column]
        for word in range(len(contexts)):
            opens[kept, word] = opens[row, word] & contexts[word]
        kept += _keeps(rows, opens, heads, kept)
    return kept


@kernel
def extend(
    rows: Array,
    opens: Array,
    heads: Array,
    count: int,
    start: int,
    stop: int,
    table: Array,
    column: int,
    key: int,
    is_open: Array,
    bounds: Array,
    divided: Array,
) -> tuple[int, bool]:
    """Add a component to the rows from start to stop. Return the new count, and whether one fails.

    The contexts that the component's value takes to w are `divided[bounds[w] : bounds[w + 1]]`.
    New rows get their turn too. A row that fails is left just past the count.
    """
    for row in range(start, stop):
        if row == count:
            break
        times = table[rows[row, KEY] >> 1]
        opens[count] = 0
        for word in range(opens.shape[1]):
            bits = opens[row, word]
            while bits:
                w = 64 * word + trailing_zeros(bits)
                bits &= bits - np.uint64(1)
                for place in range(bounds[w], bounds[w + 1]):
                    z = divided[place]
                    opens[count, z >> 6] |= np.uint64(is_open[times[z]]) << np.uint64(z & 63)
        for each in range(COPIES, rows.shape[1]):
            rows[count, each] = rows[row, each]
        rows[count, COPIES + column] += 1
        has_move = (rows[row, KEY] | key) & 1
        rows[count, KEY] = 2 * np.int64(times[key >> 1]) + has_move
        if (opens[count, 0] & bit(0) != 0) == (has_move == 1):
            return count, True
        count += _keeps(rows, opens, heads, count)
    return count, False
