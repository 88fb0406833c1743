"""The compiled parts of the periodicity automaton, which solve one half over a range of levels.

The grid has a line for each of 64 + f steps and a bit for each ideal, set when the shape is known
to be N. A move above the level reaches an earlier ideal, and any other an earlier step. So the
first bit that is still clear is a P-position.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import ONE, bit, kernel, trailing_zeros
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
    saturating_difference,
    saturating_sum,
    shuffle,
    store,
)
from kb.sylver.search.kunz import Rules

# The ideals of one half, and the greatest odd move of each residue class from each of them.
# Ideals are numbered in one order, whatever the half and the modulus: of two, the first is the one
# that holds the least number on which they differ. So an ideal comes after all that hold it, and
# the half itself is last.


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


# The even moves of a half, looked up in its options' finished tables, 64 levels to a word.
# A half's *chain table* for a residue class marks the steps at which a shape is P, or has an even
# move 2u with u in that class that leaves a P-position. So one table answers a whole chain of
# moves.


_TWO, _THREE, _FOUR = np.uint64(2), np.uint64(3), np.uint64(4)


@kernel
def play_even(rules: Rules, ideals: Vectors, up: Numbers, u: int, reached: Numbers) -> int:
    """Write the number that I + ⟨u⟩ has among the ideals of H + ⟨u⟩, and return how many they are.

    They are the ideals of H that adding u keeps, in the same order. Any other ideal reaches the
    same one as an earlier ideal, which has gained one of the gaps that u would fill.
    """
    kept = 0
    for i in range(len(ideals)):
        ideal = load(ideals, i)
        filled = above(saturating_difference(ideal, translated(rules, ideal, u)), 0)
        earlier = reached[up[np.uint64(trailing_zeros(filled) & 63), i]] if filled else 0
        reached[i] = earlier if filled else kept
        kept += filled == 0
    return kept


@kernel
def join(rows: Words, chain: Words, reached: Numbers, out: Words) -> None:
    """Write each row joined with that of the ideal reached. Rows have a multiple of four words."""
    for i in range(len(rows)):
        j = reached[i]
        for word in range(np.uint64(0), np.uint64(rows.shape[1]), _FOUR):
            w = np.uint64(word)
            out[i, w] = rows[i, w] | chain[j, w]
            out[i, w + ONE] = rows[i, w + ONE] | chain[j, w + ONE]
            out[i, w + _TWO] = rows[i, w + _TWO] | chain[j, w + _TWO]
            out[i, w + _THREE] = rows[i, w + _THREE] | chain[j, w + _THREE]


@kernel
def mask_doubles(doubles: Vectors, counts: NDArray[np.uint8], classes: Words, masks: Words) -> None:
    """Write each I + I as masks: bit b of the words 2p and 2p + 1 stands for 254 + p - 2b.

    `counts` is `doubles` as bytes, and `classes[r, c]` holds the masks of class r from row c on.
    """
    first = second = third = fourth = np.uint64(0)
    for i in range(len(doubles)):
        if i == 0 or not equal(load(doubles, i), load(doubles, i - 1)):
            first = second = third = fourth = np.uint64(0)
            for r in range(len(classes)):
                c = counts[i, r]
                first, second = first | classes[r, c, 0], second | classes[r, c, 1]
                third, fourth = third | classes[r, c, 2], fourth | classes[r, c, 3]
        masks[i, 0], masks[i, 1], masks[i, 2], masks[i, 3] = first, second, third, fourth


@kernel
def copy_aliases(
    masks: Words, u: int, option: Words, reached: Numbers, lost: Words, copied: Words
) -> None:
    """Settle the steps at which two odd members sum to the move 2u, as u ∈ n + I + I.

    The shape is then another name of its option. Such steps are marked in `lost`, which keeps the
    sweep off them, and in `copied` if the option is P. If any gap is such a sum, then so is the
    greatest of its class.
    """
    parity = (u - 1) & 1
    shift, low_word = np.uint64((255 + parity - u) >> 1), np.uint64(2 * parity)
    for i in range(len(masks)):
        low, high = masks[i, low_word], masks[i, low_word + ONE]
        if shift >= np.uint64(64):
            named = high >> shift - np.uint64(64)
        else:
            named = low >> shift | high << np.uint64(64) - shift
            lost[i, 1] |= high >> shift
            copied[i, 1] |= option[reached[i], 1] & high >> shift
        lost[i, 0] |= named
        copied[i, 0] |= option[reached[i], 0] & named


# All the odd moves of one half, as links, grouped by the ideal that they reach.
# A link stands for moves that reach one `target`, d steps down (d is 0 for a move above the level).
# They start from those of 64 neighbouring ideals that its `sources` mark. Its `cell` is the word
# that holds those ideals d lines on, in a grid with a line for each step and a bit for each ideal.


RECORD = np.dtype([("sources", np.uint64), ("cell", np.uint32)])


class Links(NamedTuple):
    """Links in the order in which they are found. `latest` has the last that reached each ideal."""

    targets: Numbers
    cells: Numbers
    sources: Words
    latest: Numbers


class SortedLinks(NamedTuple):
    """Links by target: those that reach ideal i are from `starts[i]` up to `starts[i + 1]`."""

    starts: Numbers
    records: NDArray[np.void]


@inlined
def _add(links: Links, first: int, end: int, target: np.uint32, sources: np.uint64) -> int:
    """Merge moves into the links from `first` up to `end`, and return the new end."""
    latest = np.int64(links.latest[target])
    is_new = latest < first
    link = np.uint64(end if is_new else latest)
    links.sources[np.uint64(end)] = 0
    links.latest[target], links.targets[link] = link, target
    links.sources[link] |= sources
    return int(end + is_new)


@kernel
def list_links(up: Numbers, down: Numbers, f: int, links: Links, heads: Words) -> int:
    """Write the links from number 1 on, and return their end; 0 if they might not fit.

    `links.latest` comes as zeros, and `heads` is room for 64 pairs.
    """
    m, count = up.shape
    line, end = (count + 63) >> 6, 1
    for word in range(line):
        base, size, first = word << 6, min(count - (word << 6), 64), end
        if end + 2 * size * f >= len(links.sources):
            return 0
        for r in range(1, m):
            reached, left = up[r], 0
            for i in range(size):
                heads[left, 0], heads[left, 1] = reached[np.uint64(base + i)], bit(i)
                left += heads[left, 0] != np.uint64(base + i)
            while left:
                going_on = np.uint64(0)
                for i in range(left):
                    target, sources = heads[i, 0], heads[i, 1]
                    end = _add(links, first, end, target, sources)
                    heads[going_on, 0], heads[going_on, 1] = reached[target], sources
                    going_on += np.uint64(reached[target] != target)
                left = np.int64(going_on)  # type: ignore[assignment]
        links.cells[first:end] = word
        for d in range(1, len(down) + 1):
            reached, first = down[d - 1], end
            for i in range(size):
                end = _add(links, first, end, reached[np.uint64(base + i)], bit(i))
            links.cells[first:end] = d * line + word
            for further in range(d + m, f + 1, m):
                earlier, first = first, end
                for link in range(np.uint64(earlier), np.uint64(first)):
                    target = down[m - 1, links.targets[link]]
                    end = _add(links, first, end, target, links.sources[link])
                links.cells[first:end] = further * line + word
    return end


@kernel
def sort_links(links: Links, out: SortedLinks) -> None:
    """Group the links by target. `out.starts` comes as zeros, and `links.targets` is spoiled."""
    starts, end = out.starts, np.uint64(len(out.records) + 1)
    for link in range(ONE, end):
        starts[links.targets[link]] += 1
    for ideal in range(1, len(starts)):
        starts[ideal] += starts[ideal - 1]
    for link in range(ONE, end):
        target = links.targets[link]
        starts[target] = links.targets[link] = starts[target] - 1
    for link in range(ONE, end):
        record = out.records[links.targets[link]]
        record["cell"], record["sources"] = links.cells[link], links.sources[link]


NEVER = 1 << 62

_CACHED_LINKS = 1 << 17
_ZERO, _MIXER = np.uint64(0), np.uint64(0x9E3779B97F4A7C15)


@inlined
def _swap_blocks(square: Words, width: int, mask: int) -> None:
    for upper in range(0, 64, 2 * width):
        for i in range(width):
            top, bottom = np.uint64(upper + i), np.uint64(upper + i + width)
            swapped = (square[top] >> np.uint64(width) ^ square[bottom]) & np.uint64(mask)
            square[top] ^= swapped << np.uint64(width)
            square[bottom] ^= swapped


@inlined
def _take_word(lost: Words, word: int, square: Words, grid: Words, line: int) -> None:
    """Transpose a word of every row into the first 64 lines. Bits past the last ideal are set."""
    for column in range(line):
        for i in range(64):
            square[i] = ~_ZERO
        for i in range(min(64, len(lost) - 64 * column)):
            square[i] = lost[np.uint64(64 * column + i), np.uint64(word)]
        _swap_blocks(square, 32, 0x00000000FFFFFFFF)
        _swap_blocks(square, 16, 0x0000FFFF0000FFFF)
        _swap_blocks(square, 8, 0x00FF00FF00FF00FF)
        _swap_blocks(square, 4, 0x0F0F0F0F0F0F0F0F)
        _swap_blocks(square, 2, 0x3333333333333333)
        _swap_blocks(square, 1, 0x5555555555555555)
        for step in range(64):
            grid[np.uint64(step * line + column)] |= square[step]


@inlined
def _strike(links: SortedLinks, ideal: np.uint64, grid: Words, base: int) -> None:
    for link in range(np.uint64(links.starts[ideal]), np.uint64(links.starts[ideal + ONE])):
        record = links.records[link]
        grid[np.uint64(base) + np.uint64(record["cell"])] |= record["sources"]


@inlined
def _fetch(links: SortedLinks, ideal: int) -> None:
    """Start to fetch an ideal's first links, five to a line of the cache."""
    for link in range(0, 20, 5):
        prefetch(links.records, np.int64(links.starts[np.uint64(ideal)]) + link)


@inlined
def _list_clear(grid: Words, base: int, line: int, ideals: Numbers) -> int:
    count = 0
    for column in range(line):
        clear = ~grid[np.uint64(base + column)]
        while clear:
            ideals[np.uint64(count)] = 64 * column + trailing_zeros(clear)
            count, clear = count + 1, clear & clear - ONE
    return count


@inlined
def _solve_step(
    links: SortedLinks,
    doubtful: Numbers,
    listed: int,
    grid: Words,
    base: int,
    rows: Words,
    step: int,
) -> np.uint64:
    """Find the P-positions among the `doubtful` ideals, and return their digest."""
    digest, fetched_to = _ZERO, listed - AHEAD if len(links.records) > _CACHED_LINKS else 0
    for i in range(listed):
        if i < fetched_to:
            _fetch(links, doubtful[np.uint64(i + AHEAD)])
        ideal = np.uint64(doubtful[i])
        if not grid[np.uint64(base) + (ideal >> np.uint64(6))] & bit(ideal & np.uint64(63)):
            rows[ideal, np.uint64(step >> 6)] |= bit(step & 63)
            mixed = (ideal + ONE) * _MIXER
            digest += mixed ^ mixed >> np.uint64(29)
            _strike(links, ideal, grid, base)
    return digest


@kernel
def sweep(
    links: SortedLinks,
    f: int,
    lost: Words,
    given: Words,
    given_from: int,
    rows: Words,
    grid: Words,
    digests: Words,
    last: int,
) -> int:
    """Mark in `rows` the steps at which each shape is P, and sum a digest for each step.

    `lost` marks the steps that are not to be tried. `given` holds words of the rows that are known
    already, from the word `given_from` on; those of the level range before have negative numbers.

    `last` is the step of this level range after which every shape is N, or NEVER. It comes f steps
    after the half itself is first P, since from then on a move reaches that position. It is
    returned, as it may be found here.
    """
    count, line = len(rows), (len(rows) + 63) >> 6
    square, doubtful = np.empty(64, np.uint64), np.empty(count, np.uint32)
    for word in range(given_from, rows.shape[1]):
        if 64 * word > last:
            break
        for ideal in range(count if word - given_from < given.shape[1] else 0):
            steps = given[ideal, word - given_from]
            if word >= 0 and steps:
                rows[ideal, word] = steps
                if ideal == count - 1:
                    last = min(last, 64 * word + trailing_zeros(steps) + f)
            while steps:
                _strike(links, np.uint64(ideal), grid, trailing_zeros(steps) * line)
                steps &= steps - ONE
        if word >= 0:
            _take_word(lost, word, square, grid, line)
        for step in range(64 if word >= 0 else 0):
            if 64 * word + step > last:
                break
            listed = _list_clear(grid, step * line, line, doubtful)
            digest = _solve_step(links, doubtful, listed, grid, step * line, rows, 64 * word + step)
            digests[0, 64 * word + step] = digest
            if rows[count - 1, word] & bit(step):
                last = min(last, 64 * word + step + f)
        for cell in range(np.uint64(f * line)):
            grid[cell] = grid[cell + np.uint64(64 * line)]
        grid[f * line :] = 0
    return last
