"""Runs of the automaton: advancing them, detecting their periods, and sharing time among them.

One of them may have a winning move at a level in the millions, and another a short period that a
larger run would hide. So each has a run of its own, and the one that has had least goes next.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

import numpy as np

from kb.core import progress
from kb.core.budget import tick
from kb.core.errors import OutOfMemory
from kb.sylver.gaps import bits, play
from kb.sylver.periodicity import costs, tables
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import Cycle, Half, Options, Shape, multiplicity
from kb.sylver.periodicity.jobs import DIGESTS, ROWS, Job, JobRunner, LevelRange, plan
from kb.sylver.periodicity.kernels import Words
from kb.sylver.periodicity.table_cache import Key
from kb.sylver.periodicity.tables import OddMoves, RangeTable

# Finding two levels at which the automaton's state is the same, by Brent's method.
# Above level f the rules do not mention the level. So if the halves that matter have no odd winning
# move, and a window of their last f steps or more is the same at two levels, then all between
# repeats for ever. Digests only suggest where to look: the states are compared bit for bit.


class _State(NamedTuple):
    end: int
    digests: bytes
    windows: dict[int, bytes]


class CycleDetector:
    """Brent's cycle detection for one run, with a saved state that is renewed ever less often.

    No move drops further than f steps but to the half itself, so the window has so many `words`.
    """

    def __init__(self, f: int) -> None:
        self.words = 2 if f < 128 else 4
        self.cycle: Cycle | None = None
        self._saved: _State | None = None
        self._patience = 0

    def forget(self) -> None:
        """Discard the saved state, because a half has gained an odd winning move."""
        self._saved = None

    def look(
        self, tables: Sequence[RangeTable], digests: Sequence[Words], start: int, end: int
    ) -> Cycle | None:
        """Compare each level of a level range with its last, and with a state saved earlier."""
        if self.cycle:
            return self.cycle

        def windows(step: int) -> dict[int, bytes]:
            return {table.gaps: table.window(step, self.words) for table in tables}

        sums = np.zeros(end - start, np.uint64)
        for table, each in zip(tables, digests, strict=True):
            sums += each * np.uint64(hash(table.gaps) * 2 + 1)
        saved = self._saved
        if saved and saved.windows.keys() == {table.gaps for table in tables}:
            for step in _alike(sums, saved.digests):
                if windows(step) == saved.windows:
                    return self._found(saved.end, start + step)
        latest = sums[-64 * self.words :].tobytes()
        for step in reversed(list(_alike(sums[:-1], latest))):
            if windows(step) == windows(end - start):
                return self._found(start + step, end)
        if saved is None or end - saved.end >= self._patience:
            self._saved = _State(end, latest, windows(end - start))
            self._patience = end // 2
        return None

    def _found(self, first: int, second: int) -> Cycle:
        self.cycle, self._saved = Cycle(2 * first - 1, 2 * (second - first)), None
        return self.cycle


def _alike(digests: Words, wanted: bytes) -> Iterator[int]:
    """The ends of the windows that have these digests."""
    text, at = digests.tobytes(), -1
    while (at := text.find(wanted, at + 1)) >= 0:
        if at % digests.itemsize == 0:
            yield (at + len(wanted)) // digests.itemsize


# A run of the automaton: the odd moves of positions with g = 2, a range of levels at a time.
# A half's table for a level range follows from its own table for the level range before, and from
# the tables of its even options for the same one. A half that has an odd winning move soon holds no
# P-position, and drops out.


# The first level ranges, as ends by first step, are the same in every run, which share their
# tables.
_SHARED = {0: 256, 256: 1024}
SHARED_TO = 2 * max(_SHARED.values()) - 1
_WORDS_IN_CACHE = 1 << 17


class Run:
    """A run of the automaton over some halves and all that they depend on.

    It has solved the steps up to `end` - 1, the last level range of them from `start` on. If it
    `resumes`, it skips the level ranges that a checkpoint has passed.

    >>> automaton = Automaton()
    >>> half = automaton.half(0b1110)  # {4,5,6,7}, the half of {8,10,12,14}
    >>> run = Run(automaton, [half])
    >>> while not half.finished:
    ...     run.advance()
    >>> half.wins, half.cycle is not None
    ((), True)
    """

    def __init__(self, automaton: Automaton, roots: Iterable[Half], resumes: bool = False) -> None:
        self._automaton, self._roots = automaton, dict.fromkeys(roots)
        self._gaps = 0
        for half in self._roots:
            self._gaps |= half.gaps
        self._modulus = multiplicity(self._gaps)
        # The name of its own tables: odd if a later process is to find them, and else even.
        self._owner = self._gaps << 1 | 1 if resumes else id(self) << 1
        self._level_range = self._from(0, 0)
        self._live: Options = {}
        self._moves: dict[int, OddMoves] = {}
        self._detector_bytes = 0
        self.detector = CycleDetector(self._gaps.bit_length() - 1)
        if resumes:
            self._resume()

    @property
    def start(self) -> int:
        return self._level_range.start

    @property
    def end(self) -> int:
        return self._level_range.end

    def table(self, half: Half) -> RangeTable | None:
        """The last level range of a root or of a live half; None for any other half."""
        if half not in self._live:
            return None
        return RangeTable(
            half.gaps, self._automaton.cache.get(self._level_range.key(half.gaps, ROWS))
        )

    def advance(self) -> None:
        """Solve the next level range. If that fails, the run is as it was."""
        automaton, start = self._automaton, self.end
        live = automaton.live_options(self._roots, self._modulus, start)
        for half in live:
            tick()
            if not automaton.count_ideals(half):
                raise automaton.account.memory.full()
        level_range = self._from(start, _SHARED.get(start) or start + 64 * self._words(live))
        automaton.work += costs.VISIT * len(live)
        if jobs := plan(level_range, self._level_range, self._roots, live, automaton.cache):
            self._do(level_range, jobs)
        if self._level_range.owner:
            automaton.cache.drop(self._own_keys(self._level_range))
        self._level_range, self._live = level_range, live
        for gaps in self._moves.keys() - {half.gaps for half in live}:
            automaton.account.give_back(self._moves.pop(gaps).bytes)
        self._look_for_cycle()
        automaton.saver.save_if_due()

    def close(self) -> None:
        """Free the run's tables. What they proved stays in the halves."""
        automaton, is_over = self._automaton, all(half.finished for half in self._roots)
        if self._level_range.owner:
            free = automaton.cache.drop if is_over else automaton.cache.unload
            free(self._own_keys(self._level_range))
        held = self._detector_bytes + sum(moves.bytes for moves in self._moves.values())
        automaton.account.give_back(held)
        self._level_range, self._live, self._moves, self._detector_bytes = (
            self._from(0, 0),
            {},
            {},
            0,
        )
        self.detector = CycleDetector(self._gaps.bit_length() - 1)

    def _from(self, start: int, end: int) -> LevelRange:
        low = tables.low_words(max(self._gaps.bit_length() - 1, 0))
        return LevelRange(0 if start in _SHARED else self._owner, start, end, self._modulus, low)

    def _own_keys(self, level_range: LevelRange) -> list[Key]:
        return [level_range.key(half.gaps, part) for half in self._live for part in (ROWS, DIGESTS)]

    def _resume(self) -> None:
        cache = self._automaton.cache
        saved = {(key.end, key.start) for key in cache.restored if key.owner == self._owner}
        for end, start in sorted(saved, reverse=True):
            level_range = self._from(start, end)
            live = self._automaton.live_options(self._roots, self._modulus, end)
            if all(
                half.searched_to >= 2 * end - 1 and level_range.key(half.gaps, ROWS) in cache
                for half in live
            ):
                self._level_range, self._live = level_range, live
                return

    def _words(self, live: Options) -> int:
        """Choose the length of the next level range, in 64-bit words.

        Long level ranges repay the interpreter's work, and short ones stay in the cache.
        """
        shapes = max(sum(half.ideals for half in live), 1)
        fits = self._automaton.account.memory.cap // (64 * shapes)
        words = min(self.end // 32, max(_WORDS_IN_CACHE // shapes, 32), 256, fits)
        return max(words // 4 * 4, 2 * self.detector.words)

    def _do(self, level_range: LevelRange, jobs: list[Job]) -> None:
        automaton, cache = self._automaton, self._automaton.cache
        shapes, solved = sum(job.ideals for job in jobs), 0
        stage = f"odd moves up to {2 * level_range.end - 1:,} in {len(jobs):,} halves"

        def done(job: Job, own: int) -> None:
            nonlocal solved
            half, solved = automaton.halves[job.gaps], solved + job.ideals
            if own:
                found = (2 * (level_range.start + step) + 1 for step in bits(own))
                half.wins = tuple(sorted({*half.wins, *found}))
            half.searched_to = max(half.searched_to, 2 * level_range.end - 1)
            automaton.work += costs.of_level_range(
                1, job.ideals, level_range.words, not level_range.owner
            )
            progress.report(stage, solved / shapes)
            automaton.saver.save_if_due()

        remote = automaton.remote
        try:
            if remote and remote.takes(level_range, jobs):
                remote.run(level_range, jobs, cache, done)
            else:
                jobs = jobs if level_range.owner else automaton.caching(level_range, jobs)
                moves = self._moves if level_range.owner else None
                runner = JobRunner(
                    level_range, jobs, cache, automaton.account, automaton.cached, moves
                )
                runner.run(automaton.threads, done)
        except BaseException:
            automaton.saver.save_if_worthwhile()
            made = (level_range.key(job.gaps, part) for job in jobs for part in job.parts - {ROWS})
            cache.unload(key for key in made if key not in automaton.cached)
            raise

    def _look_for_cycle(self) -> None:
        automaton, level_range, live = self._automaton, self._level_range, self._live
        if not level_range.start or any(half.wins for half in live):
            self.detector.forget()
            return
        # The detector keeps a copy of the last few levels, and compares it with another.
        size = 16 * self.detector.words * sum(half.ideals for half in live)
        automaton.account.give_back(self._detector_bytes)
        self._detector_bytes = 0
        automaton.account.take(size)
        self._detector_bytes = size
        get, key = automaton.cache.get, level_range.key
        rows = [RangeTable(half.gaps, get(key(half.gaps, ROWS))) for half in live]
        digests = [get(key(half.gaps, DIGESTS))[0] for half in live]
        if cycle := self.detector.look(rows, digests, level_range.start, level_range.end):
            for half in live:
                half.cycle = half.cycle or cycle


# Solving a position with g = 1 by the automaton, as one shape of a narrow half at one level.
# The automaton then finds all its winning moves in a time that grows only with its least odd
# number, and not at all past a cycle.


class _Option(NamedTuple):
    move: int
    ideal: int
    drop: int


def cost(shape: Shape, automaton: Automaton) -> int:
    """Estimate the work of solving a shape.

    Few halves outlast the first level ranges, so the level counts for little.
    """
    return min(automaton.cost(automaton.half(shape.half)) + 50_000, costs.ENDLESS)


def winning_moves(shape: Shape, automaton: Automaton) -> Iterator[int]:
    """Yield every winning move of a shape, as it is found."""
    own, step = automaton.half(shape.half), shape.level // 2
    options = _options(shape, own, automaton)
    yielded = 0
    with closing(Run(automaton, options)) as run:
        while run.end <= step:
            run.advance()
            # A move far below the level leaves the half with that move alone.
            yield from (move for move in own.wins[yielded:] if move < shape.level - 2 * own.f)
            yielded = len(own.wins)
            if (cycle := run.detector.cycle) and step - own.f >= run.end:
                step = run.end + own.f + (step - own.f - run.end) % (cycle.period // 2)
            for half, moves in options.items() if step - own.f < run.end else ():
                table = run.table(half)
                for move, ideal, drop in moves:
                    at = step - drop
                    if table and run.start <= at < run.end and table.is_p(ideal, at - run.start):
                        yield move


def _options(shape: Shape, own: Half, automaton: Automaton) -> dict[Half, list[_Option]]:
    gaps, ideal, level = shape
    options = defaultdict(list)
    options[own] = [_Option(level + 2 * d, ideal & ~(~gaps << d), 0) for d in bits(ideal)]
    for d in range(1, min(own.f + 1, level // 2)):
        options[own].append(_Option(level - 2 * d, gaps & ~(~ideal << d), d))
    for u in bits(gaps):
        options[automaton.half(play(gaps, u))].append(_Option(2 * u, play(ideal, u), 0))
    return options


_LEAST_SLICE = 2_000


class Runs:
    """The runs of an automaton, one for each half, which share its time in slices.

    `refused` holds the halves whose runs do not fit in memory, even after `free_memory`.
    """

    def __init__(self, automaton: Automaton, free_memory: Callable[[], None]) -> None:
        self._automaton, self._free_memory = automaton, free_memory
        self._runs: dict[Half, Run] = {}
        self._spent: dict[Half, int] = {}
        self._fit_together = True
        self.refused: set[Half] = set()

    def run_slice(self, waiting: Sequence[Half], work_limit: int) -> None:
        """Run one time slice: a level range, or a quarter of the half's work so far."""
        for half in [half for half in self._runs if half.finished]:
            self._runs.pop(half).close()
        early = [half for half in waiting if 1 < half.searched_to < SHARED_TO]
        if len(early) > 1 and self._advance_together(early):
            return
        half = min(waiting, key=lambda each: self._spent.get(each, 0))
        automaton, spent = self._automaton, self._spent.get(half, 0)
        before = automaton.work
        until = before + min(max(spent // 4, _LEAST_SLICE), work_limit)
        self.advance(half)
        while automaton.work < until and not half.finished and half not in self.refused:
            self.advance(half)
        self._spent[half] = spent + automaton.work - before

    def _advance_together(self, halves: Sequence[Half]) -> bool:
        """Solve the shared level ranges, where runs overlap most, in one run if that fits."""
        if not self._fit_together:
            return False
        try:
            with closing(Run(self._automaton, halves)) as run:
                while 2 * run.end < SHARED_TO:
                    run.advance()
        except OutOfMemory:
            self._fit_together = False
        return self._fit_together

    def advance(self, half: Half) -> None:
        """Solve one level range. If memory runs short, drop all else and catch up alone."""
        if (run := self._runs.get(half)) is None:
            run = self._runs[half] = Run(self._automaton, [half], resumes=True)
        goal = run.end
        try:
            run.advance()
        except OutOfMemory:
            self.clear()
            self._free_memory()
            run = self._runs[half] = Run(self._automaton, [half], resumes=True)
            try:
                while run.end <= goal:
                    run.advance()
            except OutOfMemory:
                self.clear()
                self.refused.add(half)

    def clear(self) -> None:
        """Free every table. What they proved stays."""
        for run in self._runs.values():
            run.close()
        self._runs.clear()
        self._automaton.forget_tables()
