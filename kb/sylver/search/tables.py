"""The transposition tables of the kernels. They grow within a memory cap."""

import mmap
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from kb.core.budget import tick
from kb.core.memory import Memory
from kb.core.progress import report
from kb.sylver import gaps
from kb.sylver.notation import label
from kb.sylver.search import kernels
from kb.sylver.search.checkpoint import Checkpoint
from kb.sylver.search.kernels import ENTERED, HELD, Positions
from kb.sylver.search.kunz import FINISHED, MOVE, ROW, SERIAL, UNTRIED, Stack, rules_below
from kb.sylver.search.packing import Layout

# Large arrays by mmap, whose memory returns to the system as soon as they are dropped.
# The C library would keep an outgrown table's memory for later, beyond the reach of the cap.


_LARGE = 1 << 17


def zeros(count: int, kind: DTypeLike) -> NDArray[Any]:
    """An array of zeros. Raises MemoryError if the system refuses it."""
    if (size := count * np.dtype(kind).itemsize) < _LARGE:
        return np.zeros(count, kind)
    try:
        pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError:
        raise MemoryError from None
    # A table is read at random, and huge pages spare most of the translation of its addresses.
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, kind)


def longer(array: NDArray[Any], used: int, count: int) -> NDArray[Any]:
    """A new array that starts with the items used."""
    result = zeros(count, array.dtype)
    result[:used] = array[:used]
    return result


# Told how many more positions were entered. It may raise OverBudget.
Spend = Callable[[int], None]

_FIRST_CAPACITY = 1 << 10
_GREATEST_CAPACITY = (1 << 31) - 1
_SLOTS_A_KEY = 2
_KEYS_A_WORD = 4
_RECENT_A_KEY = 2
_MOST_RECENT = 1 << 21
_SLICE = 1 << 24  # about a hundredth of a second
_INDEXED_AT_ONCE = 1 << 19


class PositionTable(ABC):
    """A set of positions in one layout, with the rules and the stack for searching them.

    The keys are the table. The rest is made again on demand, so nothing that stops a search, not
    even Ctrl-C or a failed allocation, leaves it unsound.
    """

    def __init__(self, layout: Layout, memory: Memory) -> None:
        self.layout, self._memory = layout, memory
        self._vector = np.dtype([("counts", f"u{layout.lane_bytes}", layout.lanes)])
        self._keys, self._tally = zeros(0, self._vector), np.zeros(3, np.int64)
        self._index: Positions | None = None
        self._span = self._indexed = 0
        memory.users.add(self)

    def __len__(self) -> int:
        return int(self._tally[HELD])

    @property
    def bytes(self) -> int:
        return self._bytes(len(self._keys), self._span)

    def _bytes(self, capacity: int, span: int) -> int:
        key = self.layout.key_bytes
        return capacity * (key + 4 * _SLOTS_A_KEY + 8 // _KEYS_A_WORD) + span * (5 * key + 32)

    def _begin(self, legal: int) -> None:
        """Put the position at the bottom of the stack."""
        m = self.layout.modulus
        if legal.bit_length() > self._span:
            span = min(-(-3 * legal.bit_length() // (2 * m)) * m, self.layout.span)
            self._memory.require(self._bytes(len(self._keys), span) - self.bytes)
            self._span = 0
            self._widen(span)
            self._span = span
        self._stack.positions["counts"][0, :m] = self.layout.counts(legal)
        self._tally[ENTERED] += 1
        root = self._stack.frames[0]
        root[ROW], root[UNTRIED], root[MOVE], root[SERIAL] = -1, 0, 0, self._tally[ENTERED]

    def _widen(self, span: int) -> None:
        """Make ready for moves below the span. Play then lasts fewer moves than that."""
        self._rules = rules_below(span, self.layout.modulus, self._vector)
        self._stack = Stack(np.zeros(span, self._vector), np.zeros((span, 4), np.int64))

    def _run(self, legal: int, step: Callable[[Positions, int], int], spend: Spend) -> int:
        """Call a kernel with the depth that it last returned, until it finishes."""
        self._begin(legal)
        depth = 0
        while True:
            tick()
            known, before = self._known(), int(self._tally[ENTERED])
            depth, self._indexed = step(known, depth), len(self)
            del known  # so that the old index is freed before a larger one is made
            spend(int(self._tally[ENTERED]) - before)
            if depth == FINISHED:
                return int(self._stack.frames[0, MOVE])
            if len(self) == len(self._keys):
                self._grow(len(self) + 1)
            else:
                self._between_slices(legal)

    @abstractmethod
    def _between_slices(self, root: int) -> None: ...

    def _grow(self, needed: int) -> None:
        """Double the table's capacity.

        Double; but the last step takes nearly all the room, for the keys must fit it twice.

        A little is left, since another table may need it.
        """
        old, room = len(self._keys), self.bytes + self._memory.free * 31 // 32
        needed = max(needed, old + old // 16)  # a smaller step is not worth a new index
        capacity = max(2 * old, needed, _FIRST_CAPACITY)
        if self._bytes(3 * capacity // 2, self._span) > room:
            capacity = 3 * capacity // 2
        while capacity >= needed and self._bytes(capacity, self._span) > room:
            capacity = capacity * 127 // 128
        capacity = min(capacity, _GREATEST_CAPACITY)
        if capacity < needed or self._bytes(0, self._span) + 2 * self._keys.nbytes > room:
            raise self._memory.full()
        self._forget()
        self._keys = longer(self._keys, len(self), capacity)

    def _forget(self) -> None:
        self._index = None

    def _known(self) -> Positions:
        if self._index is None:
            self._indexed = 0
            self._index = self._new_index(len(self._keys))
        while self._indexed < len(self):
            stop = min(self._indexed + _INDEXED_AT_ONCE, len(self))
            kernels.index(self._index, self._indexed, stop)
            self._indexed = stop
            tick()
        return self._index

    def _new_index(self, capacity: int) -> Positions:
        slots = zeros(capacity * _SLOTS_A_KEY + 1, np.uint32)
        sieve = zeros(capacity // _KEYS_A_WORD + 1, np.uint64)
        return Positions(self._keys, slots, sieve, self._tally)


class Outcomes(PositionTable):
    """The table of P-positions. Every move from one of them has a reply to an earlier one."""

    def __init__(self, layout: Layout, memory: Memory, checkpoint: Checkpoint | None) -> None:
        super().__init__(layout, memory)
        self._checkpoint = checkpoint
        self._recent = np.zeros(1, self._vector)
        self.forget_use()
        for block in checkpoint.blocks(layout) if checkpoint else ():
            keys = np.frombuffer(block, self._vector)
            if (count := len(self) + len(keys)) > len(self._keys):
                self._grow(count)
            self._keys[len(self) : count], self._tally[HELD] = keys, count
        self._saved = len(self)

    def save(self) -> None:
        """Append the positions found since the last time to the checkpoint."""
        if self._checkpoint and len(self) > self._saved:
            fresh = self._keys[self._saved : len(self)]
            self._checkpoint.append(self.layout, fresh.view(np.uint8).data)
            self._saved = len(self)

    def reply(self, legal: int, spend: Spend) -> int:
        """The least winning move, or 0."""
        return self._run(legal, self._step, spend)

    def forget_use(self) -> None:
        """Start a new strategy, in which no member has been used."""
        self._used = np.zeros(0, np.bool_)

    def answers(self, legal: int) -> tuple[list[int], list[int]]:
        """A reply to each move from a member, and the members so reached that were not used yet."""
        self._begin(legal)
        if len(self._used) < len(self):
            self._used = np.pad(self._used, (0, len(self._keys) - len(self._used)))
        replies, fresh = np.zeros((2, legal.bit_count() - 1), np.int64)
        tables = self._rules, self._known(), self._stack, self._hints
        needed = kernels.answer(*tables, self._used, replies, fresh)
        reached = self._keys["counts"][fresh[:needed], : self.layout.modulus].tolist()
        return replies.tolist(), [self.layout.mask(counts) for counts in reached]

    def _step(self, known: Positions, depth: int) -> int:
        shortcuts = kernels.Shortcuts(self._recent, self._hints, self._paired)
        return kernels.search(self._rules, known, self._stack, shortcuts, depth, _SLICE)

    def _bytes(self, capacity: int, span: int) -> int:
        recent = min(capacity * _RECENT_A_KEY, _MOST_RECENT) * self.layout.key_bytes
        by_move = 8 * (1 + kernels.PAIRED_DEPTHS)
        return super()._bytes(capacity, span) + capacity + recent + span * by_move

    def _widen(self, span: int) -> None:
        super()._widen(span)
        self._hints = np.zeros(span, np.int64)
        self._paired = np.zeros((kernels.PAIRED_DEPTHS, span), np.int64)

    def _forget(self) -> None:
        super()._forget()
        self._recent = np.zeros(1, self._vector)

    def _new_index(self, capacity: int) -> Positions:
        self._recent = zeros(min(capacity * _RECENT_A_KEY + 1, _MOST_RECENT), self._vector)
        return super()._new_index(capacity)

    def _between_slices(self, root: int) -> None:
        move = int(self._stack.frames[0, MOVE])
        held = f"{len(self):,} P-positions in {self.bytes >> 20:,} MB"
        tried = (root & (1 << move) - 1).bit_count() / root.bit_count()
        report(f"{label(gaps.generators(root))}, move {move}: {held}", tried)


class NimValues(PositionTable):
    """The table of every finished position, with its nim-value."""

    def __init__(self, layout: Layout, memory: Memory) -> None:
        super().__init__(layout, memory)
        self._values = np.zeros(0, np.uint16)

    def value(self, legal: int, spend: Spend) -> int:
        """The nim-value of a position.

        Neither the length of play nor a nim-value reaches the genus.
        """
        genus = legal.bit_count()
        self._memory.require(8 * genus * (genus // 64 + 1))
        reached = np.zeros((genus, genus // 64 + 1), np.uint64)

        def step(known: Positions, depth: int) -> int:
            rules, stack = self._rules, self._stack
            return kernels.evaluate(rules, known, stack, self._values, reached, depth, _SLICE)

        return self._run(legal, step, spend)

    def _bytes(self, capacity: int, span: int) -> int:
        return super()._bytes(capacity, span) + 2 * capacity

    def _new_index(self, capacity: int) -> Positions:
        self._values = longer(self._values, len(self), capacity)
        return super()._new_index(capacity)

    def _between_slices(self, root: int) -> None:
        report(f"the nim-value: {len(self):,} positions in {self.bytes >> 20:,} MB")
