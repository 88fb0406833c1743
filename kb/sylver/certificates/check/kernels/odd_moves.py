"""The odd moves of the shapes of a half, a level at a time.

An odd move takes a minimum of Kunz coordinates. So the shapes that one move takes to a given shape
form a box: each coordinate is either fixed, or only bounded below. Levels and ranks are swept in
ascending order. A shape that lies in no box of a P-position met so far, and that no even move wins,
is P.
"""

import numpy as np

from kb.core.jit import ONE, bit, kernel, trailing_zeros
from kb.sylver.certificates.check.kernels.ideals import Array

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
        """Keep the ideals from `low` to `high`, d steps higher, by a walk down the trie."""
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
        """The move is a generator of the ideal, and frees the classes that only it covers."""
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
        """The move is made d steps higher, in an ideal I for which this one is H ∪ (d + I).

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
