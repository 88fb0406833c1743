"""The checker's kernels for the periodicity automaton: the ideals of a half, and their moves.

An odd move takes a minimum of Kunz coordinates. So the shapes that one move takes to a given shape
form a box: each coordinate is either fixed, or only bounded below. Levels and ranks are swept in
ascending order. A shape that lies in no box of a P-position met so far, and that no even move wins,
is P.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import ONE, bit, kernel, trailing_zeros

# The ideals of a half H that hold 0, ranked by a trie of their Kunz coordinates.
# For a member m of H, coordinate r of an ideal counts its gaps that are r modulo m. The ideals are
# the vectors k >= 0 with k[0] = 0 and k[s] <= k[r] + slack[r, s]. These bounds obey the triangle
# inequality, so the values that may follow a prefix form an interval, and it is never empty.
# Ranks are lexicographic. A larger ideal has a lesser rank, and H has the last.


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


# The even moves of all the shapes of a half, played forwards for 64 levels at once.
# Step t is the level 2t + 1. A table has the bit t % 64 of table[t // 64, rank] for each shape.
# At a level n with u in n + I + I, two odd members sum to 2u. The shape is then an *alias*: another
# name for the position that the move 2u leaves. As f is at most 254, that is so only below step
# 128.


@kernel
def pair_sums(kunz: Array, f: int) -> Array:
    """The members of each I + I as far as f, reversed and parted by parity.

    The 128 bits sums[p, :, rank] have bit 127 - y set if 2y + p is a member.
    """
    m, count = kunz.shape
    sums, least = np.zeros((2, 2, count), np.uint64), np.empty(count, np.uint8)
    for s in range(m):
        least[:] = 255
        for r in range(m):
            one, other, carry = kunz[r], kunz[(s - r) % m], np.uint8(r > s)
            for i in range(count):
                least[i] = min(least[i], np.uint8(one[i] + other[i] + carry))
        from_value = np.zeros((2, 2, 256), np.uint64)
        for k in range((f - s) // m, -1, -1):
            x = s + m * k
            for part in range(4):
                from_value[part >> 1, part & 1, k] = from_value[part >> 1, part & 1, k + 1]
            from_value[x % 2, 1 - x // 128, k] |= bit(63 - x // 2 % 64)
        for part in range(4):
            masks, into = from_value[part >> 1, part & 1], sums[part >> 1, part & 1]
            if masks[0]:
                for i in range(count):
                    into[i] |= masks[least[i]]
    return sums


@kernel
def play(u: int, ranks: Array, option: Array, sums: Array, settled: Array, is_p: Array) -> None:
    """Mark as `settled` each shape that 2u wins, and each that is an alias of what 2u leaves.

    `option` is the table of H + <u>, without its last words if they are empty. An alias of a
    P-position is marked in `is_p` too. `sums` is empty in a level range that is past all aliases.
    """
    count = settled.shape[1]
    leaves = np.zeros(count, np.uint64)
    for word in range(len(settled)):
        done, own = settled[word], is_p[word]
        if word < len(option):
            row = option[word]
            for i in range(count):
                leaves[i] = row[ranks[i]]
                done[i] |= leaves[i]
        # Step t is an alias if u - 1 - 2t is in I + I, and that is bit t + shift of the sums.
        shift = 127 - (u - 1) // 2 + 64 * word
        if sums.size and shift < 128:
            lower, upper = sums[(u - 1) % 2, shift // 64], sums[(u - 1) % 2, 1]
            down, up = np.uint64(shift % 64), np.uint64(63 - shift % 64)
            spill = ~np.uint64(0) if shift < 64 else np.uint64(0)
            has_option = ~np.uint64(0) if word < len(option) else np.uint64(0)
            for i in range(count):
                alias = lower[i] >> down | (upper[i] << up << np.uint64(1)) & spill
                done[i] |= alias
                own[i] |= alias & leaves[i] & has_option


# The room for boxes, in words for each ideal. When it is full they are found again.
KEPT_WORDS = 32
_UNBOUNDED = 255
_index = np.uint64


@kernel
def sweep(
    apery: Array,
    f: int,
    order: Array,
    ideals: tuple[Array, Array, Array],
    settled: Array,
    is_p: Array,
    first: int,
    last: int,
) -> None:
    """Complete the table `is_p` from step `first` to `last`, or to f past the first win in 2H.

    The shapes that are `settled` are left as they are, and those among them that are P are used.
    Indices are unsigned, which spares numba a test at each; inner functions are inlined.
    """
    kunz, base, bounds = ideals
    m, count = _index(kunz.shape[0]), kunz.shape[1]
    rows, given = _by_step(~settled, f), _by_step(is_p, 0)
    doubtful, width = rows.reshape(-1), _index(rows.shape[1])
    classes, nodes = order.astype(np.uint64), np.zeros(len(base) + 1, np.uint32)
    least, covers = np.zeros(m, np.int64), np.zeros(m, np.int64)
    low, high = np.zeros(m, np.int64), np.zeros(m, np.int64)
    twice = np.concatenate((apery, apery))
    quotient, residue = np.arange(f + 1) // len(apery), np.arange(f + 1) % len(apery)
    # The boxes of a rank are kept as masks of words of `doubtful`, counted from the present step.
    most_words = (len(apery) + f) * rows.shape[1] + 2
    room = _index(KEPT_WORDS * count)
    places = np.empty(KEPT_WORDS * count + most_words, np.uint32)
    masks, kept = np.empty(len(places), np.uint64), np.zeros((count, 2), np.uint32)

    def add_box(d: int, used: np.uint64) -> np.uint64:
        """Add links to the ideals from `low` to `high`, d steps higher, by the trie."""
        begin, end = _index(0), ONE
        for depth in range(m - _index(2)):
            lowest, highest, top = low[classes[depth]], high[classes[depth]], end
            for i in range(begin, end):
                node = nodes[i]
                k, stop = max(lowest, bounds[node, 0]), min(highest, bounds[node, 1])
                nodes[top] = base[node] + k
                top += _index(k <= stop)
                while k < stop:
                    k += 1
                    nodes[top] = base[node] + k
                    top += ONE
            begin, end = end, top
        lowest, highest = low[classes[m - _index(2)]], high[classes[m - _index(2)]]
        previous, mask = -1, _index(0)
        for i in range(begin, end):
            node = nodes[i]
            rank = base[node] + max(lowest, bounds[node, 0])
            left = base[node] + min(highest, bounds[node, 1]) + 1 - rank
            while left > 0:
                here, is_new = min(left, 64 - (rank & 63)), _index(rank >> 6 != previous)
                mask = mask & is_new - ONE | ~_index(0) >> _index(64 - here) << _index(rank & 63)
                used, previous = used + is_new, rank >> 6
                places[used - ONE], masks[used - ONE] = _index(d) * width + _index(previous), mask
                rank, left = rank + here, left - here
        return used

    def add_moves_above_the_level(rank: np.uint64, used: np.uint64) -> np.uint64:
        """Add the links for the odd moves above the level.

        The move is a generator of the ideal, and frees the classes that only it covers.
        """
        covered = once = again = np.int64(0)
        for r in range(m):
            mask = np.int64(0)
            for s in range(m):
                mask |= (least[s] == least[r] + twice[s + m - r]) << np.int64(s)
            covers[r] = mask
            covered |= mask & ~(1 << np.int64(r))
        for r in range(m):
            mask = covers[r] & (covered >> np.int64(r) & 1) - 1
            again |= once & mask
            once |= mask
        generators = _index(once & ~covered & ~1)
        while generators:
            move = _index(trailing_zeros(generators))
            generators &= generators - ONE
            free = covers[move] & ~again
            for s in range(m):
                low[s] = kunz[s, rank]
                high[s] = low[s] | _UNBOUNDED * (free >> np.int64(s) & 1)
            low[move] += 1
            used = add_box(0, used)
        return used

    def add_moves_to_the_level(rank: np.uint64, used: np.uint64) -> np.uint64:
        """Add the links for the odd move at the level.

        The move is made d steps higher, in an ideal I for which this one is H ∪ (d + I).

        As d + I holds all that is not in H, d is the least such member or a lesser one of H.
        """
        greatest = f
        for s in range(m):
            greatest = min(greatest, least[s] if least[s] < apery[s] else f)
        for d in range(1, greatest + 1):
            if d >= least[residue[d]]:
                for r in range(ONE, m):
                    wraps = r + _index(residue[d]) >= m
                    to = r + _index(residue[d]) - m * _index(wraps)
                    low[r] = kunz[to, rank] - quotient[d] - wraps
                    high[r] = _UNBOUNDED if least[to] == apery[to] else low[r]
                used = add_box(d, used)
        return used

    step, used = first, ONE
    while step <= last:
        row, known = _index(step) * width, given[step]
        for word in range(width):
            while doubtful[row + word] or known[word]:
                place = trailing_zeros(doubtful[row + word] | known[word])
                doubtful[row + word] &= ~bit(place)
                known[word] &= ~bit(place)
                rank = _index(64) * word + _index(place)
                is_p[_index(step >> 6), rank] |= bit(step & 63)
                if rank == _index(count - 1):
                    last = min(last, step + f)
                if not kept[rank, 0]:
                    if used > room:
                        kept[:], used = 0, ONE
                    for s in range(m):
                        least[s] = s + m * kunz[s, rank]
                    kept[rank, 0] = used
                    used = add_moves_to_the_level(rank, add_moves_above_the_level(rank, used))
                    kept[rank, 1] = used
                for i in range(_index(kept[rank, 0]), _index(kept[rank, 1])):
                    doubtful[row + places[i]] &= ~masks[i]
        step += 1


@kernel
def _by_step(table: Array, spare: int) -> Array:
    """A table transposed, in blocks of 64 by 64: a row of bits for each step, and some `spare`."""
    words, count = table.shape
    blocks = (count + 63) // 64
    rows = np.zeros((64 * words + spare, blocks), np.uint64)
    for word in range(words):
        part = rows[64 * word : 64 * word + 64]
        for rank in range(count):
            part[rank & 63, rank >> 6] = table[word, rank]
        width, mask = 32, (ONE << np.uint64(32)) - ONE
        while width:
            shift = np.uint64(width)
            for i in range(64):
                if not i & width:
                    one, other = part[i], part[i + width]
                    for block in range(blocks):
                        swapped = (one[block] >> shift ^ other[block]) & mask
                        one[block] ^= swapped << shift
                        other[block] ^= swapped
            width //= 2
            mask ^= mask << np.uint64(width)
    return rows
