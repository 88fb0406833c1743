"""The census: every numerical semigroup up to a genus, grown a genus at a time and then solved.

Children keep their parents' order, greater t first, so the rows ascend by `keys.key`.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import ONE, bit, highest_bit, kernel, popcount, reverse_bits, trailing_zeros
from kb.sylver.census import walk
from kb.sylver.census.keys import MAX_GENUS
from kb.sylver.census.walk import children, frobenius, node

# Kernels that describe a column of 64-bit masks, as `gaps` and `notation` describe one mask.
# Lists and texts come back as Arrow holds them: the offset of each row, and all the items in a run.


_Words = NDArray[np.uint64]
_Integers = NDArray[np.int32]
Lists = tuple[_Integers, _Integers]

# Generators run from 2 to 65, as in {2,65}, so their masks start at 2.
FIRST_GENERATOR = 2
_UP_TO_32 = np.uint64(2**31 - 1)

_ZERO, _COMMA, _OPEN, _CLOSE = b"0,{}"


@kernel
def keys(legal: _Words) -> _Words:
    """The census key of each mask, as `keys.key` gives it."""
    result = np.empty_like(legal)
    for row, mask in enumerate(legal):
        result[row] = reverse_bits(mask) >> np.uint64(64 - 2 * popcount(mask))
    return result


@kernel
def generators(legal: _Words) -> _Words:
    """The minimal generators of each semigroup, as a mask that starts at FIRST_GENERATOR."""
    result = np.empty_like(legal)
    for row, mask in enumerate(legal):
        members = ~(mask >> np.uint64(FIRST_GENERATOR))
        found, unexplained = np.uint64(0), members
        # A sum up to 65 has a part up to 32, so whatever is then unexplained is a generator.
        while unexplained & _UP_TO_32:
            least = trailing_zeros(unexplained)
            found |= bit(least)
            unexplained &= ~(bit(least) | members << np.uint64(least + FIRST_GENERATOR))
        result[row] = found | unexplained
    return result


@kernel
def enclosures(legal: _Words) -> _Words:
    """The gaps of each position's enclosure."""
    result = np.empty_like(legal)
    for row, mask in enumerate(legal):
        t = highest_bit(mask)
        mirrored = reverse_bits(mask) >> np.uint64(63 - t)
        result[row] = mask & ~(mirrored & ~(bit(t // 2 + 1) - ONE))
    return result


@kernel
def enders(legal: _Words) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which are enders, and which quiet enders, by trying every legal move below t."""
    is_ender, is_quiet = np.ones(len(legal), np.bool_), np.ones(len(legal), np.bool_)
    for row, mask in enumerate(legal):
        t = highest_bit(mask)
        untried = mask ^ bit(t)
        while untried and is_ender[row]:
            move = highest_bit(untried)
            untried ^= bit(move)
            rest = t - move
            while rest >= 0 and mask & bit(rest):
                rest -= move
                is_quiet[row] = False
            is_ender[row] = rest >= 0
    return is_ender, is_quiet


@kernel
def lists(masks: _Words, first: int) -> Lists:
    """The numbers in each mask, where bit 0 stands for `first`."""
    offsets = np.zeros(len(masks) + 1, np.int32)
    for row, mask in enumerate(masks):
        offsets[row + 1] = offsets[row] + popcount(mask)
    items = np.empty(offsets[-1], np.int32)
    for row, mask in enumerate(masks):
        for i in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            items[i] = trailing_zeros(mask) + first
            mask &= mask - ONE
    return offsets, items


@kernel
def labels(offsets: _Integers, items: _Integers) -> tuple[_Integers, NDArray[np.uint8]]:
    """The label of each list of numbers below 100. No list is empty."""
    starts = np.zeros(len(offsets), np.int32)
    text = np.empty(3 * len(items) + len(offsets), np.uint8)
    end = np.uint64(0)
    for row in range(len(offsets) - 1):
        text[end] = _OPEN
        end += ONE
        for i in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            tens, units = divmod(np.uint32(items[i]), np.uint32(10))
            text[end] = _ZERO + tens
            end += np.uint64(tens > 0)
            text[end], text[end + ONE] = _ZERO + units, _COMMA
            end += np.uint64(2)
        text[end - ONE] = _CLOSE
        starts[row + 1] = end
    return starts, text[:end]


@dataclass(frozen=True)
class Census:
    """The solved census, in arrays with a row for each position. `legal` and `wins` are masks.

    >>> census = solve(3)
    >>> census.nim_value[census.rows(3)].tolist()  # {2,7}, {3,4}, {3,5,7}, {4,5,6,7}
    [2, 2, 2, 0]
    """

    starts: list[int]
    legal: _Words
    wins: _Words
    nim_value: NDArray[np.uint8]

    def rows(self, genus: int) -> slice:
        """The rows of one genus."""
        return slice(self.starts[genus - 1], self.starts[genus])


def solve(max_genus: int) -> Census:
    """Solve every position with g = 1 and genus from 1 to the bound."""
    if not 1 <= max_genus <= MAX_GENUS:
        raise ValueError(f"the census holds genus 1 to {MAX_GENUS}")
    legal, nodes, starts = _grow(max_genus)
    solution = walk.solve(walk.SemigroupTree(nodes, _first_children(nodes)), words=1)
    return Census(starts, legal, solution.wins[:, 0], solution.nim_value)


def _grow(max_genus: int) -> tuple[_Words, _Words, list[int]]:
    legal = np.array([0b10], np.uint64)
    nodes = np.array([node(1, np.uint64(0b11 if max_genus > 1 else 0))], np.uint64)
    starts = [0, 1]
    for genus in range(2, max_genus + 1):
        first, end = starts[-2:]
        starts.append(end + _count_children(nodes[first:]))
        legal.resize(starts[-1], refcheck=False)
        nodes.resize(starts[-1], refcheck=False)
        _add_children(legal, nodes, first, end, genus == max_genus)
    return legal, nodes, starts


@kernel
def _count_children(nodes: _Words) -> int:
    count = 0
    for packed in nodes:
        count += popcount(children(packed))
    return count


@kernel
def _first_children(nodes: _Words) -> NDArray[np.uint32]:
    first_child = np.empty(len(nodes), np.uint32)
    next_row = 1
    for row, packed in enumerate(nodes):
        first_child[row] = next_row
        next_row += popcount(children(packed))
    return first_child


@kernel
def _add_children(legal: _Words, nodes: _Words, first: int, end: int, leaves: bool) -> None:
    row = end
    for parent in range(first, end):
        unvisited = siblings = children(nodes[parent])
        while unvisited:
            offset = highest_bit(unvisited)
            unvisited ^= bit(offset)
            t = frobenius(nodes[parent]) + 1 + offset
            legal[row] = legal[parent] | bit(t)
            inherited = siblings >> np.uint64(offset + 1)
            nodes[row] = node(t, np.uint64(0) if leaves else inherited | _gained(legal[row], t))
            row += 1


@kernel
def _gained(legal: np.uint64, t: int) -> np.uint64:
    """The generators that a position has and its parent lacks, as in `walk.node`.

    That is at most t + m, unless t was the parent's least member. One above 63 is left out, since
    making it legal would pass genus 32.
    """
    members = ~legal & ~ONE
    m = trailing_zeros(members)
    if m > t:
        return bit(m) - ONE
    if t + m > 63 or members & (reverse_bits(members) >> np.uint64(63 - t - m)):
        return np.uint64(0)
    return bit(m - 1)
