"""All the odd moves of one half, as links, grouped by the ideal that they reach.

A link stands for moves that reach one `target`, d steps down (d is 0 for a move above the level).
They start from those of 64 neighbouring ideals that its `sources` mark. Its `cell` is the word that
holds those ideals d lines on, in a grid with a line for each step and a bit for each ideal.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import ONE, bit, kernel
from kb.core.simd import inlined
from kb.sylver.periodicity.kernels.ideals import Numbers, Words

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
