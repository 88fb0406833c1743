"""Retrograde analysis of one half: each P-position strikes out the shapes that can move to it.

The grid has a line for each of 64 + f steps and a bit for each ideal, set when the shape is known
to be N. A move above the level reaches an earlier ideal, and any other an earlier step. So the
first bit that is still clear is a P-position.
"""

import numpy as np

from kb.core.jit import ONE, bit, kernel, trailing_zeros
from kb.core.simd import inlined, prefetch
from kb.sylver.periodicity.kernels.ideals import AHEAD, Numbers, Words
from kb.sylver.periodicity.kernels.links import SortedLinks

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
    already, from the word `given_from` on; those of the stretch before have negative numbers.

    `last` is the step of this stretch after which every shape is N, or NEVER. It comes f steps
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
