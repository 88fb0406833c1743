"""Domineering on a board that fits in a word: its outcome by search, and its graph of regions.

Square (row, column) is bit row * stride + column, where the stride is one more than the columns.
A player's *places* are the first squares of the dominoes that the player can lay.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.core.budget import tick
from kb.core.jit import kernel, popcount, reverse_bits
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.engine import Graph
from kb.misere.kernels.jobs import NODE
from kb.misere.kernels.play import ZERO
from kb.misere.kernels.tables import GOLDEN, SUM

_Words = NDArray[np.int64]

_MOST_MOVES, _MOST_DEPTH = 64, 34
_NODES_A_STEP, _REGIONS_A_STEP = 30_000, 2_000
_FIRST_BITS = 14
# A frame of the search: its key, the place past its next move, and its moves.
_KEY, _NEXT, _MOVES = range(3)
# An entry of the table is a key with the result in bit 0. Each key has a bucket of entries.
_BUCKET = 4


@kernel
def _turned(board: int, stride: int, rows: int) -> int:
    """Return a board turned by half a circle."""
    return int(np.int64(reverse_bits(np.uint64(board)) >> np.uint64(65 - rows * stride)))


@kernel
def _least_image(board: int, stride: int, rows: int) -> int:
    """Return the least of a board's four mirror images, each moved into the corner."""
    flipped, columns, row = 0, 0, (1 << stride) - 1
    for i in range(rows):
        line = board >> i * stride & row
        flipped |= line << (rows - 1 - i) * stride
        columns |= line
    # The shift that clears the empty columns, before and after the board is turned.
    left = popcount(np.uint64((columns & -columns) - 1))
    turned = _turned(columns, stride, 1)
    right = popcount(np.uint64((turned & -turned) - 1))
    least = board
    for i in range(4):
        image = flipped if i & 1 else board
        image = _turned(image, stride, rows) >> right if i & 2 else image >> left
        while not image & row:
            image >>= stride
        least = min(least, image)
    return least


@kernel
def _moves_needed(places: int, step: int, is_misere: bool) -> int:
    """Count the fewest moves that leave no place, or in normal play the most that can be made."""
    count = 0
    while places:
        firsts = places & ~(places << step)
        count += popcount(np.uint64(firsts))
        places &= ~(firsts | firsts << step | (firsts << step << step) * is_misere)
    return count


@kernel
def _judged(board: int, own: int, other: int, is_misere: bool) -> tuple[int, int]:
    """Return 1 or 0 if counting shows who wins, or else -1; and how good the board is to move in.

    The opponent cannot touch a place whose squares lie in none of the opponent's. In misère play
    the mover wins if she can use up her places while he still has untouchable ones, and loses if
    he can do the same a move sooner. In normal play it is the other way round.
    """
    mine, theirs = board & board >> own, board & board >> other
    only_mine, only_theirs = board & ~(theirs | theirs << other), board & ~(mine | mine << own)
    my_moves, their_moves = (
        _moves_needed(mine, own, is_misere),
        _moves_needed(theirs, other, is_misere),
    )
    my_safe = _moves_needed(only_mine & only_mine >> own, own, is_misere)
    their_safe = _moves_needed(only_theirs & only_theirs >> other, other, is_misere)
    if my_moves <= their_safe:
        return int(is_misere), 0
    if their_moves < my_safe:
        return int(not is_misere), 0
    lead = 2 * (my_moves - their_moves) + 3 * (my_safe - their_safe)
    lead += popcount(np.uint64(mine)) - popcount(np.uint64(theirs))
    return -1, -lead if is_misere else lead


@kernel
def _bucket(table: _Words, key: int) -> int:
    return int(((key * GOLDEN) >> 20) & (len(table) - _BUCKET))


@kernel
def _store(table: _Words, entry: int) -> None:
    """Keep an entry, in place of the one in its bucket with the fewest free squares."""
    first = place = _bucket(table, entry & ~1)
    for i in range(first + 1, first + _BUCKET):
        if popcount(np.uint64(table[i] >> 2)) < popcount(np.uint64(table[place] >> 2)):
            place = i
    table[place] = entry


@kernel
def _refill(old: _Words, new: _Words) -> None:
    for entry in old:
        if entry:
            _store(new, entry)


@kernel
def _search(
    frames: _Words, depth: int, table: _Words, stride: int, rows: int, is_misere: bool
) -> int:
    """Search a bounded number of nodes, and return the depth reached, or -1 - result at the end.

    A key is a board, shifted by 2, with the side to move in bit 1. A frame whose next move is 0
    is yet to list its moves, the most promising last.
    """
    scores = np.empty(_MOST_MOVES + _MOVES, np.int64)
    for _ in range(_NODES_A_STEP):
        key, wins = frames[depth, _KEY], -1
        if frames[depth, _NEXT] == 0:
            board, side, stop = key >> 2, key >> 1 & 1, _MOVES
            own, other = (1, stride) if side else (stride, 1)
            places = board & board >> own
            wins = 1 if is_misere and not places else -1
            while places and wins < 0:
                square = places & -places
                places ^= square
                after = board ^ square ^ square << own
                after &= after << 1 | after >> 1 | after << stride | after >> stride
                they_win, score = _judged(after, other, own, is_misere)
                if they_win == 0:
                    wins = 1
                elif they_win < 0:
                    place, stop = stop, stop + 1
                    while place > _MOVES and scores[place - 1] < score:
                        scores[place], frames[depth, place] = (
                            scores[place - 1],
                            frames[depth, place - 1],
                        )
                        place -= 1
                    scores[place], frames[depth, place] = score, after
            frames[depth, _NEXT] = stop
        while wins < 0 and frames[depth, _NEXT] > _MOVES:
            frames[depth, _NEXT] -= 1
            child = _least_image(frames[depth, frames[depth, _NEXT]], stride, rows) << 2 | ~key & 2
            first, known = _bucket(table, child), -1
            for i in range(first, first + _BUCKET):
                if table[i] & ~1 == child:
                    known = table[i] & 1
            if known < 0:
                depth += 1
                frames[depth, _KEY], frames[depth, _NEXT] = child, 0
                break
            if known == 0:
                wins = 1
        else:
            # A loss is a win for the frame above, which so ends too.
            while True:
                if depth:
                    _store(table, key | (wins > 0))
                if depth == 0:
                    return -2 if wins > 0 else -1
                depth -= 1
                if wins > 0:
                    break
                key, wins = frames[depth, _KEY], 1
    return depth


class Search:
    """A depth-first search of the boards of one size, with a table that forgets small boards."""

    def __init__(self, stride: int, rows: int, is_misere: bool, work: Workspace) -> None:
        self._shape, self._meter = (stride, rows, is_misere), work.meter
        self._table, self._nodes = np.zeros(1 << _FIRST_BITS, np.int64), 0

    def wins_first(self, board: int, side: int) -> bool:
        """Whether this player wins moving first."""
        frames, depth = np.zeros((_MOST_DEPTH, _MOVES + _MOST_MOVES), np.int64), 0
        frames[0, _KEY] = board << 2 | side << 1
        while (depth := _search(frames, depth, self._table, *self._shape)) >= 0:
            tick()
            self._nodes += _NODES_A_STEP
            old, meter = self._table, self._meter
            if self._nodes > len(old) and 2 * old.nbytes < meter.free:
                meter.take(old.nbytes)
                self._table = np.zeros(2 * len(old), np.int64)
                _refill(old, self._table)
        return depth == -2


@kernel
def _slot(index: _Words, key: int) -> int:
    place = (key * GOLDEN >> 20) & (len(index) - 1)
    while index[place, 0] != key and index[place, 0] != 0:
        place = (place + 1) & (len(index) - 1)
    return int(place)


@kernel
def _reindex(old: _Words, new: _Words) -> None:
    for i in range(len(old)):
        if old[i, 0]:
            place = _slot(new, old[i, 0])
            new[place, 0], new[place, 1] = old[i, 0], old[i, 1]


@kernel
def _list_regions(
    todo: _Words, counts: _Words, index: _Words, words: _Words, stride: int, rows: int
) -> None:
    """Add nodes for a bounded number of the regions on the stack `todo`, each after its options.

    `counts` has the height of that stack, and the numbers of nodes and of words. `index` gives the
    node of a region, and under a negative key that of the sum of two nodes.
    """
    height, nodes, used = counts[0], counts[1], counts[2]
    node = np.empty(NODE + 2 * _MOST_MOVES, np.int64)
    last = nodes + _REGIONS_A_STEP
    while height and nodes < last:
        region, waiting, size = todo[height - 1], height, NODE
        if index[_slot(index, region), 0]:
            height -= 1
            continue
        for side in range(2):
            step, first = 1 if side else stride, size
            places = region & region >> step
            while places:
                square = places & -places
                places ^= square
                rest, total = region ^ square ^ square << step, -ZERO
                rest &= rest << 1 | rest >> 1 | rest << stride | rest >> stride
                while rest:
                    part, grown = 0, rest & -rest
                    while grown != part:
                        part = grown
                        grown = (
                            part | part << 1 | part >> 1 | part << stride | part >> stride
                        ) & rest
                    rest ^= part
                    part = _least_image(part, stride, rows)
                    place = _slot(index, part)
                    if index[place, 0] == 0:
                        todo[height] = part
                        height += 1
                    elif total < 0:
                        total = index[place, 1]
                    elif height == waiting:
                        a, b = max(total, index[place, 1]), min(total, index[place, 1])
                        place = _slot(index, ~(a << 31 | b))
                        if index[place, 0] == 0:
                            index[place, 0], index[place, 1] = ~(a << 31 | b), nodes
                            words[used], words[used + 1], words[used + 2] = SUM, a, b
                            nodes, used = nodes + 1, used + NODE
                        total = index[place, 1]
                node[size] = total
                size += 1
            node[1 + side] = size - first
        if height == waiting:
            node[0], place = 0, _slot(index, region)
            index[place, 0], index[place, 1] = region, nodes
            for i in range(size):
                words[used + i] = node[i]
            nodes, used = nodes + 1, used + size
    counts[0], counts[1], counts[2] = height, nodes, used


class Regions:
    """The index of the regions, on boards of one size, that a move graph has."""

    def __init__(self, stride: int, rows: int, work: Workspace) -> None:
        self._shape, self._meter, self._nodes = (stride, rows), work.meter, 0
        self._index = np.zeros((1 << _FIRST_BITS, 2), np.int64)

    def node(self, board: int, graph: Graph) -> int:
        """Return the node of a board, whose options are sums of regions."""
        board = _least_image(board, *self._shape)
        todo, height = np.full(_MOST_DEPTH * 8 * _MOST_MOVES, board, np.int64), 1
        words = np.empty(_REGIONS_A_STEP * 2 * (NODE + 2 * _MOST_MOVES), np.int64)
        while height:
            tick()
            if 3 * (self._nodes + 2 * _REGIONS_A_STEP) > 2 * len(old := self._index):
                self._meter.take(2 * old.nbytes)
                self._index = np.zeros((2 * len(old), 2), np.int64)
                _reindex(old, self._index)
                self._meter.take(-old.nbytes)
            counts = np.array([height, graph.count, 0], np.int64)
            _list_regions(todo, counts, self._index, words, *self._shape)
            height, count, used = counts.tolist()
            graph.words.frombytes(words[:used].tobytes())
            self._nodes, graph.count = self._nodes + count - graph.count, count
            self._meter.take(8 * used)
        return int(self._index[_slot(self._index, board), 1])


class Board(NamedTuple):
    """A board with a free square, as the `Kernel` of its position."""

    free: int
    stride: int
    rows: int
    work: Workspace

    def node(self, graph: Graph) -> int:
        return self.work.shared(Regions, self.stride, self.rows).node(self.free, graph)

    def wins_first(self, side: int, is_misere: bool) -> bool:
        search = self.work.shared(Search, self.stride, self.rows, is_misere)
        return search.wins_first(self.free, side)
