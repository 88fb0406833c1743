"""The outcome of a sum of a ruleset's parts, by search over multisets of nodes of the move graph.

A *state* is a record in the pool: its number of parts, what is known for each player moving first,
and its parts in order. A part with no move is left out. Each state is kept once, and is found by an
index that compares whole records. A new one is first written at the top of the pool.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from kb.core.budget import tick
from kb.core.errors import OutOfMemory
from kb.core.jit import kernel
from kb.misere.forms.engine import Graph
from kb.misere.forms.memo import MemoryCounter
from kb.misere.kernels.jobs import NODE
from kb.misere.kernels.tables import GOLDEN, SUM

_Words = NDArray[np.int64]
_Halves = NDArray[np.int32]
_Table = TypeVar("_Table", _Words, _Halves)

_KNOWN, _PARTS = 1, 3
_UNKNOWN, _LOSES, _WINS = range(3)
# The cells of `counts`.
_DEPTH, _TOP, _STATES, _NODES, _READ = range(5)
# A frame: its state, the player, the part and the option to try next, and whether it has looked.
_STATE, _SIDE, _PART, _OPTION, _LOOKED = range(5)
_MOVES_A_STEP = 20_000


@kernel
def _locate(words: _Words, offsets: _Words, counts: _Words) -> None:
    """Note where each new node of the graph starts."""
    while counts[_READ] < len(words):
        at = offsets[counts[_NODES]] = counts[_READ]
        counts[_NODES] += 1
        counts[_READ] += NODE if words[at] == SUM else NODE + words[at + 1] + words[at + 2]


@kernel
def _write(
    words: _Words, offsets: _Words, pool: _Halves, top: int, state: int, place: int, option: int
) -> None:
    """Write at the top a state in which one part is replaced by the parts of an option."""
    first = stop = top + _PARTS
    for i in range(pool[state]):
        if i != place:
            pool[stop] = pool[state + _PARTS + i]
            stop += 1
    while option >= 0:
        at = offsets[option]
        option, part = (words[at + 1], words[at + 2]) if words[at] == SUM else (-1, option)
        if words[offsets[part] + 1] + words[offsets[part] + 2]:
            i = stop
            while i > first and pool[i - 1] > part:
                pool[i] = pool[i - 1]
                i -= 1
            pool[i] = part
            stop += 1
    pool[top], pool[top + _KNOWN], pool[top + _KNOWN + 1] = stop - first, _UNKNOWN, _UNKNOWN


@kernel
def _slot(index: _Halves, pool: _Halves, state: int) -> int:
    """Return the slot of the index that has a state equal to this one, or else an empty one."""
    size, key = pool[state], np.int64(0)
    for i in range(size):
        key = (key + pool[state + _PARTS + i] + 1) * GOLDEN
        key ^= key >> 29
    slot = key & len(index) - 1
    while index[slot]:
        other = index[slot]
        i = 0 if pool[other] == size else -1
        while 0 <= i < size and pool[other + _PARTS + i] == pool[state + _PARTS + i]:
            i += 1
        if i == size:
            break
        slot = slot + 1 & len(index) - 1
    return int(slot)


@kernel
def _reindex(old: _Halves, new: _Halves, pool: _Halves) -> None:
    for state in old:
        if state:
            new[_slot(new, pool, int(np.int64(state)))] = state


@kernel
def _search(
    words: _Words,
    offsets: _Words,
    pool: _Halves,
    index: _Halves,
    frames: _Words,
    counts: _Words,
    root: int,
    widest: int,
    is_misere: bool,
    is_impartial: bool,
) -> int:
    """Search until a table is nearly full or a step ends. Return the verdict, if there is one yet.

    A state's moves are gone through twice: first for one that is known to win, and then in depth.
    Frame 0 has the empty state at the start of the pool, whose one option is `root`.
    """
    depth, top, verdict = counts[_DEPTH], counts[_TOP], _UNKNOWN
    for _ in range(_MOVES_A_STEP):
        state, side, place = frames[depth, _STATE], frames[depth, _SIDE], frames[depth, _PART]
        size, option, result = pool[state], root, _UNKNOWN
        is_full = top + _PARTS + size + widest > len(pool) or 2 * counts[_STATES] >= len(index)
        if is_full or depth + 1 == len(frames):
            break
        if depth and place == size:
            if not frames[depth, _LOOKED]:
                frames[depth, _PART], frames[depth, _LOOKED] = 0, 1
                continue
            result = _WINS if is_misere else _LOSES
            for i in range(size):
                if words[offsets[pool[state + _PARTS + i]] + 1 + side]:
                    result = _LOSES
        elif depth:
            part = pool[state + _PARTS + place]
            at, is_repeat = offsets[part], place > 0 and pool[state + _PARTS + place - 1] == part
            if is_repeat or frames[depth, _OPTION] == words[at + 1 + side]:
                frames[depth, _PART], frames[depth, _OPTION] = place + 1, 0
                continue
            option = words[at + NODE + side * words[at + 1] + frames[depth, _OPTION]]
        if result == _UNKNOWN:
            _write(words, offsets, pool, top, state, place, option)
            slot, reply = _slot(index, pool, top), 0 if is_impartial else 1 - side
            known = pool[index[slot] + _KNOWN + reply] if index[slot] else _UNKNOWN
            if known == _UNKNOWN and frames[depth, _LOOKED]:
                if not index[slot]:
                    index[slot], top = top, top + _PARTS + pool[top]
                    counts[_STATES] += 1
                depth += 1
                frames[depth, _STATE], frames[depth, _SIDE] = index[slot], reply
                frames[depth, _PART] = frames[depth, _OPTION] = frames[depth, _LOOKED] = 0
                continue
            if not depth:
                verdict = known
                break
            frames[depth, _OPTION] += 1
            result = _WINS if known == _LOSES else _UNKNOWN
        if result != _UNKNOWN:
            pool[state + _KNOWN + side] = result
            depth -= 1
    counts[_DEPTH], counts[_TOP] = depth, top
    return verdict


class Search:
    """The states of one ruleset that have been searched, under one rule of play."""

    def __init__(
        self, graph: Graph, is_misere: bool, is_impartial: bool, meter: MemoryCounter
    ) -> None:
        self._graph, self._rules, self._meter = graph, (is_misere, is_impartial), meter
        self._offsets, self._frames = np.zeros(64, np.int64), np.zeros((64, 5), np.int64)
        self._pool, self._index = np.zeros(1 << 12, np.int32), np.zeros(1 << 10, np.int32)
        self._counts = np.array([0, _PARTS, 0, 0, 0], np.int64)

    def wins_first(self, node: int, side: int, widest: int) -> bool:
        """Whether this player wins a node moving first. No option has more than `widest` parts."""
        graph, counts = self._graph, self._counts
        while len(self._offsets) < graph.count:
            self._offsets = self._doubled(self._offsets)
        # A view of the graph lasts for one call only, since it keeps the graph from growing.
        _locate(np.frombuffer(graph.words, np.int64), self._offsets, counts)
        counts[_DEPTH], self._frames[0] = 0, (0, 1 - side, 0, 0, 1)
        while True:
            tables = self._offsets, self._pool, self._index, self._frames, counts
            verdict = _search(
                np.frombuffer(graph.words, np.int64), *tables, node, widest, *self._rules
            )
            if verdict != _UNKNOWN:
                return verdict == _WINS
            tick()
            self._make_room(widest)

    def _make_room(self, widest: int) -> None:
        depth, top, states = self._counts[:_NODES].tolist()
        if depth + 1 == len(self._frames):
            self._frames = self._doubled(self._frames)
        if top + _PARTS + int(self._pool[self._frames[depth, _STATE]]) + widest > len(self._pool):
            if len(self._pool) == 1 << 31:
                raise OutOfMemory("the search outgrew the 8 GB that it can address")
            self._pool = self._doubled(self._pool)
        if 2 * states >= len(old := self._index):
            self._meter.take(3 * old.nbytes)
            self._index = np.zeros(4 * len(old), np.int32)
            _reindex(old, self._index, self._pool)

    def _doubled(self, table: _Table) -> _Table:
        with self._meter.holding(2 * table.nbytes):
            doubled = np.concatenate([table, table])
        self._meter.take(table.nbytes)
        return doubled
