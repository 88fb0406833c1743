"""The checker's compiled automaton: the halves that hold one number, some steps at a time.

Step t is the level 2t + 1. It must agree with `replay`, and shares no code with it or the solver.

>>> from kb.core.memory import Memory
>>> with Lattice(5, Memory()) as lattice:
...     half = lattice.half(0b101011011110)  # {5,8,12,14}, the half of {10,16,24,28}
...     lattice.advance({half.gaps: 50})
>>> [2 * step + 1 for step in half.wins]
[5, 13]
"""

import os
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from kb.core.budget import tick
from kb.core.memory import Account, Memory
from kb.core.progress import report
from kb.sylver.certificates.check.kernels import automaton
from kb.sylver.certificates.check.kernels.automaton import Array

# For each half that is needed, by its gaps, which shapes are P in the last f + 1 steps.
State = dict[int, bytes]

# Aliases end, and a half's memory of lower levels reaches back, within this many words of steps.
_FIRST_WORDS = 4
# A later level range has about this many words in all its tables, within these bounds on its
# length.
_LEVEL_RANGE_WORDS, _LEAST_WORDS, _MOST_WORDS = 1 << 21, 8, 256
_EVERY = ~np.uint64(0)
_HALF_BYTES, _OPTION_BYTES = 700, 40
# The numbers below the multiplicity can be added to an ideal in any combination.
_GREATEST_MODULUS, _MOST_IDEALS = 32, 1 << 25
_THREADS, _WORTH_THREADS = min(os.cpu_count() or 1, 8), 2000


class _Table(NamedTuple):
    """Which shapes of a half are P, from the step `start`, and the trie that ranks them."""

    start: int
    is_p: Array
    order: Array
    base: Array

    @property
    def bytes(self) -> int:
        return self.is_p.nbytes + self.base.nbytes


class Half:
    """A half H, by its gaps. `wins` are the steps of the odd moves that were found to win in 2H."""

    __slots__ = ("f", "gaps", "options", "shapes", "table", "wins")

    def __init__(self, gaps: int) -> None:
        self.gaps, self.f, self.shapes = gaps, max(gaps.bit_length() - 1, 0), 0
        self.options: dict[int, Half] | None = None
        self.table: _Table | None = None
        self.wins: list[int] = []

    def is_live(self, step: int) -> bool:
        """Whether a shape may be P at this step: not once it is more than f past a winning move."""
        return not self.wins or step <= self.wins[0] + self.f


class Lattice:
    """Halves that hold the `modulus`, with their tables for the steps below `end`."""

    def __init__(self, modulus: int, memory: Memory) -> None:
        if modulus > _GREATEST_MODULUS:
            raise memory.full()
        self._modulus, self._account, self.end = modulus, Account(memory), 0
        self._halves: dict[int, Half] = {}
        self._threads = ThreadPoolExecutor(_THREADS)
        self._stretches = 0
        self._saved: tuple[int, State | None] = 0, None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._account.give_back(self._account.used)

    def half(self, gaps: int) -> Half:
        """The one Half with these gaps."""
        if (half := self._halves.get(gaps)) is None:
            self._account.take(_HALF_BYTES + _OPTION_BYTES * gaps.bit_count())
            half = self._halves[gaps] = Half(gaps)
        return half

    def advance(self, needs: Mapping[int, int], read: Collection[int] = (), until: int = 0) -> None:
        """Solve the next level range. `needs` has the last step that is needed of some halves.

        Tables are freed once no other needs them, but for what `is_p` and `state` need of the
        halves to be `read`. If everything repeats, steps below `until` may be skipped.
        """
        if not self.end:
            # A half that is too large is refused before those that follow it are listed.
            self._ideals(self.half(max(needs, key=int.bit_count)))
        last = self._last_steps({self.half(gaps): step for gaps, step in needs.items()}, self.end)
        for half in self._halves.values():
            if half not in last:
                self._keep(half, None)
        words = self._next_words(last, until)
        start, self.end = self.end, self.end + 64 * words
        readers = Counter(option for half in last for option in self._options(half).values())
        roots = {self.half(gaps): 0 for gaps in read}
        in_states = self._last_steps(roots, start)

        def is_read_later(half: Half) -> bool:
            goes_on = last[half] >= self.end and half.is_live(self.end)
            return goes_on or half in roots or (half in in_states and not half.wins)

        goal, done, largest = max(needs.values()), 0, 0
        for _, group in groupby(last, lambda half: half.gaps.bit_count()):
            halves = list(group)
            jobs: list[Callable[[], None]]
            jobs = [partial(self._solve, half, start, last[half]) for half in halves]
            if largest * words >= _WORTH_THREADS * _FIRST_WORDS:
                jobs = [self._threads.submit(copy_context().run, job).result for job in jobs]
            for half, job in zip(halves, jobs, strict=True):
                job()
                done, largest = done + 1, max(largest, half.shapes)
                for option in self._options(half).values():
                    readers[option] -= 1
                    if not readers[option] and option.table and not is_read_later(option):
                        self._keep(option, None)
                if not start and done % 32 == 0:
                    report(f"checking the odd moves of {len(last):,} halves", done / len(last))
        if start:
            report(f"checking odd moves to level {2 * goal + 1:,}", min(self.end / goal, 1))

    def is_p(self, half: Half, ideal: int, step: int) -> bool:
        """Whether a shape, by its ideal's gaps, is P at a step of the last level range."""
        if not half.is_live(step):
            return False
        assert half.table
        node, least = 0, self._apery(ideal)
        for r in half.table.order.tolist():
            node = int(half.table.base[node]) + int(least[r]) // self._modulus
        word, place = divmod(step - half.table.start, 64)
        return word < len(half.table.is_p) and bool(int(half.table.is_p[word, node]) >> place & 1)

    def state(self, root: Half, step: int) -> State | None:
        """Return the state that fixes the root's later steps; None if there is none yet."""
        if 2 * step + 1 < root.f or root.wins:
            return None
        return self._state(self._last_steps({root: step + 1}, step + 1), step)

    def _state(self, halves: Collection[Half], step: int) -> State | None:
        if any(half.wins for half in halves):
            return None
        return {
            half.gaps: self._window(half, step - half.f, half.f + 1).tobytes() for half in halves
        }

    def _window(self, half: Half, first: int, steps: int) -> Array:
        """A table of so many steps from the first. No shape is P outside the half's table."""
        assert half.table
        rows, (word, shift) = half.table.is_p, divmod(first - half.table.start, 64)
        window = np.zeros((-(-steps // 64), half.shapes), np.uint64)
        for i, row in enumerate(window, word):
            if 0 <= i < len(rows):
                row |= rows[i] >> np.uint64(shift)
            if shift and 0 <= i + 1 < len(rows):
                row |= rows[i + 1] << np.uint64(64 - shift)
        window[-1] &= np.uint64((1 << (steps - 1) % 64 + 1) - 1)
        return window

    def _next_words(self, halves: Collection[Half], until: int) -> int:
        """The length of the next range. If Brent's method finds a cycle, it skips whole periods."""
        if not self.end:
            return _FIRST_WORDS
        shapes = max(sum(half.shapes for half in halves), 1)
        most = min(_LEVEL_RANGE_WORDS, self._account.memory.cap >> 6) // shapes
        words = min(max(most, _LEAST_WORDS), _MOST_WORDS, max(self.end // 32, _LEAST_WORDS))
        if until - self.end > 64 * 64 * words:
            (before, saved), state = self._saved, self._state(halves, self.end - 1)
            self._stretches += 1
            if state and state == saved:
                skipped = until - self.end - (until - self.end) % (self.end - before)
                self.end, self._saved, self._stretches = self.end + skipped, (0, None), 0
                for half in halves:
                    assert half.table
                    half.table = half.table._replace(start=half.table.start + skipped)
            elif self._stretches.bit_count() == 1:
                self._saved = self.end, state
        return words

    def _options(self, half: Half) -> dict[int, Half]:
        """For each gap u, the half that the move 2u leaves."""
        if half.options is None:
            tick()
            half.options = {}
            for u in range(1, half.f + 1):
                if half.gaps >> u & 1:
                    members, multiple = ~half.gaps, u
                    while multiple <= half.f:
                        members, multiple = members | members << multiple, 2 * multiple
                    half.options[u] = self.half(~members)
        return half.options

    def _last_steps(self, roots: Mapping[Half, int], start: int) -> dict[Half, int]:
        """The last step needed of each half that is live at the start, by ascending genus."""
        last: dict[Half, int] = {}
        for root in sorted(roots, key=lambda half: -roots[half]):
            waiting = [root]
            for half in waiting:
                if half not in last and half.is_live(start):
                    last[half] = roots[root]
                    waiting += [each for each in self._options(half).values() if each not in last]
        return dict(sorted(last.items(), key=lambda each: each[0].gaps.bit_count()))

    def _apery(self, gaps: int) -> Array:
        """The least member in each class."""
        m = self._modulus
        one_class = ((1 << m * (256 // m + 1)) - 1) // ((1 << m) - 1)
        return np.array([r + m * (gaps >> r & one_class).bit_count() for r in range(m)], np.int64)

    def _ideals(self, half: Half) -> tuple[Array, Array, tuple[Array, Array, Array]]:
        apery = self._apery(half.gaps)
        order = np.argsort(apery)[1:]
        most = min(self._account.memory.cap // (4 * self._modulus + 32), _MOST_IDEALS)
        listed = automaton.list_ideals(automaton.slack_of(apery), order, most)
        half.shapes = listed[0].shape[1]
        if not half.shapes:
            raise self._account.memory.full()
        return apery, order, listed

    def _solve(self, half: Half, start: int, last: int) -> None:
        """Make the half's table for a range. A later range begins with the steps before it."""
        tick()
        apery, order, listed = self._ideals(half)
        before, last = -(-half.f // 64) + 1 if start else 0, min(last, self.end - 1)
        origin, words = start - 64 * before, before + (last - start) // 64 + 1
        each = self._modulus + 48 * words + 12 * automaton.KEPT_WORDS + 128
        with self._account.borrowed(each * half.shapes):
            is_p = np.zeros((words, half.shapes), np.uint64)
            settled = np.zeros_like(is_p)
            if start:
                is_p[:before], settled[:before] = self._window(half, origin, 64 * before), _EVERY
                sums = np.zeros((2, 2, 0), np.uint64)
            else:
                settled[0] = 1  # whoever names 1 loses
                sums = automaton.pair_sums(listed[0], half.f)
            for u, option in self._options(half).items():
                if table := option.table:
                    ranks = automaton.ranks_after(listed[0], u, half.f, table.order, table.base)
                    rows = table.is_p[(start - table.start) // 64 :]
                    automaton.play(u, ranks, rows, sums, settled[before:], is_p[before:])
            first = max(start - half.f, 0) - origin
            automaton.sweep(apery, half.f, order, listed, settled, is_p, first, last - origin)
            own = int.from_bytes(is_p[before:, -1].astype("<u8").tobytes(), "little")
            while own:
                half.wins.append(start + (own & -own).bit_length() - 1)
                own &= own - 1
            if half.wins:
                words = min(words, (half.wins[0] + half.f - origin) // 64 + 1)
            self._keep(half, _Table(origin, is_p[:words].copy(), order, listed[1]))

    def _keep(self, half: Half, table: _Table | None) -> None:
        if half.table:
            self._account.give_back(half.table.bytes)
        half.table = table
        if table:
            self._account.take(table.bytes)
