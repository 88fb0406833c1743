"""Solving a range of levels: a job for each half, run in threads or on a cluster.

A table is dropped as soon as no job is left to read it.
"""

import heapq
import threading
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import reduce
from graphlib import TopologicalSorter
from operator import or_
from typing import NamedTuple, Protocol

import numpy as np

from kb.core.budget import tick
from kb.core.memory import Account
from kb.sylver.gaps import bits
from kb.sylver.periodicity import tables
from kb.sylver.periodicity.halves import Half, Options
from kb.sylver.periodicity.kernels import Words
from kb.sylver.periodicity.table_cache import Key, TableCache
from kb.sylver.periodicity.tables import EvenMove, OddMoves

# One range of levels as jobs, one for each half.
# A job names all that it reads and writes, so it can be done in any thread or on any machine once
# its options' jobs are done.


# The parts of a half's tables. The first one or two words of its rows are the parts 1 and 2.
ROWS, DIGESTS, RESULTS = 0, 3, 4
_CHAINS = 64


class LevelRange(NamedTuple):
    """The steps from `start` to `end` - 1 of a run, which holds ideals modulo `modulus`.

    `low` is the part that holds the low words of rows, which only the first level range reads.
    """

    owner: int
    start: int
    end: int
    modulus: int
    low: int

    @property
    def words(self) -> int:
        return (self.end - self.start) // 64

    def key(self, gaps: int, part: int) -> Key:
        return Key(self.owner, self.start, self.end, gaps, part)

    def chain(self, u: int) -> int:
        """The part that holds the chain table for the class of u."""
        return _CHAINS * self.modulus + u % self.modulus

    def read_by_move(self, u: int) -> tuple[int, ...]:
        """The parts of an option's tables that the move 2u reads."""
        return (self.chain(u),) if self.start else (self.chain(u), self.low)


class Job(NamedTuple):
    """The half with these `gaps` and so many `ideals`, to be solved for one level range.

    Jobs are ordered by `counts`, the half's Kunz coordinates in an order of the run's choice.
    `options` pairs the greatest u of each class that leaves a live half with that half's gaps.
    `last` is the step after which every shape is N, if that is known. `parts` are to be kept, and
    if it has `lasting` rows, those are kept as long as the half is live.
    """

    gaps: int
    counts: tuple[int, ...]
    ideals: int
    options: tuple[tuple[int, int], ...]
    before: Key | None
    last: int | None
    parts: frozenset[int]
    lasting: bool

    def reads(self, level_range: LevelRange) -> list[Key]:
        """The tables of its options that it needs."""
        return [
            level_range.key(g, part)
            for u, g in self.options
            for part in level_range.read_by_move(u)
        ]


# Told of each job that is done, with the mask of the steps at which the half itself is P.
Done = Callable[[Job, int], None]


def plan(
    level_range: LevelRange,
    previous: LevelRange,
    roots: Collection[Half],
    live: Options,
    cache: TableCache,
) -> list[Job]:
    """A job for each half whose result or table is needed, and is not at hand.

    They are ordered by Kunz coordinates, the root's greatest first, so that few tables are
    waiting to be read at any time.
    """
    whole, m = reduce(or_, (half.gaps for half in roots), 0), level_range.modulus
    classes = [sum(1 << u for u in bits(whole) if u % m == r) for r in range(1, m)]
    classes.sort(reverse=True)
    wanted: dict[Half, set[int]] = defaultdict(set)
    jobs = []
    counts = {half: tuple((half.gaps & each).bit_count() for each in classes) for half in live}
    for half in sorted(live, key=counts.__getitem__, reverse=True):
        lasting = level_range.key(half.gaps, ROWS) not in cache
        parts = {part for part in wanted[half] if level_range.key(half.gaps, part) not in cache}
        parts |= {ROWS} if lasting and half in roots else set()
        is_new = half.searched_to < 2 * level_range.end - 1
        if parts or is_new or (lasting and half.is_live(level_range.end)):
            for u, option in live[half]:
                wanted[option].update(level_range.read_by_move(u))
            options = tuple((u, option.gaps) for u, option in live[half])
            before = previous.key(half.gaps, ROWS) if level_range.start else None
            job = half.gaps, counts[half], half.ideals, options, before, half.last_step
            jobs.append(Job(*job, frozenset(parts), lasting))
    return jobs[::-1]


def solve(
    level_range: LevelRange,
    job: Job,
    moves: OddMoves,
    get: Callable[[Key], Words],
    account: Account,
) -> tuple[int, dict[int, Words]]:
    """The steps at which the half itself is P, and the parts of its tables that are wanted."""
    options = [
        EvenMove(
            u,
            get(level_range.key(gaps, level_range.chain(u))),
            None if level_range.start else get(level_range.key(gaps, level_range.low)),
        )
        for u, gaps in job.options
    ]
    rows, chains, digests = tables.solve(
        moves,
        options,
        get(job.before) if job.before else None,
        level_range.words,
        None if job.last is None else job.last - level_range.start,
        [part % _CHAINS for part in job.parts if part >= _CHAINS],
        account,
    )
    own, parts = tables.as_number(rows[-1]), {level_range.chain(r): chains[r] for r in chains}
    if level_range.low in job.parts:
        parts[level_range.low] = rows[:, : level_range.low].copy()
    last = job.last
    if last is None and own:
        last = level_range.start + (own & -own).bit_length() - 1 + moves.f
    if ROWS in job.parts or (job.lasting and (last is None or last >= level_range.end)):
        parts[ROWS] = rows
        parts |= {DIGESTS: digests} if digests is not None and level_range.start else {}
    return own, parts


# Below this many words of rows in a half, the interpreter's share is too great to gain by threads.
_WORTH_THREADS = 1 << 11
# About the most that an ideal takes while its half is solved, besides its rows.
_WORKING_BYTES = 1_000
_LARGEST_REUSED = 31 << 20


class RemoteExecutor(Protocol):
    """An executor on other machines, with a number of `slots`, for large level ranges."""

    @property
    def slots(self) -> int: ...

    def takes(self, level_range: LevelRange, jobs: Sequence[Job]) -> bool: ...

    def run(
        self, level_range: LevelRange, jobs: Sequence[Job], cache: TableCache, done: Done
    ) -> None: ...


current_remote: ContextVar[RemoteExecutor | None] = ContextVar("spread", default=None)


@contextmanager
def spreading(remote: RemoteExecutor | None) -> Iterator[None]:
    """Make each automaton that is created in the block send its large level ranges to `remote`."""
    token = current_remote.set(remote)
    try:
        yield
    finally:
        current_remote.reset(token)


class JobRunner:
    """The threads that do the jobs of one level range, each taking the first job that is ready.

    The jobs come in an order in which each follows its options. `moves` holds the odd moves of
    halves from one level range to the next, if that is wanted. `spared` tables are not dropped.
    """

    def __init__(
        self,
        level_range: LevelRange,
        jobs: Sequence[Job],
        cache: TableCache,
        account: Account,
        spared: Collection[Key] = (),
        moves: dict[int, OddMoves] | None = None,
    ) -> None:
        self._level_range, self._jobs, self._cache, self._account = (
            level_range,
            jobs,
            cache,
            account,
        )
        self._moves, self._turn, self._stopped = moves, threading.Condition(), False
        self._reads = [job.reads(level_range) for job in jobs]
        made = {
            level_range.key(job.gaps, part): i for i, job in enumerate(jobs) for part in job.parts
        }
        self._readers = Counter(key for keys in self._reads for key in keys if key in made)
        self._spared = spared
        makers = {
            i: {made[key] for key in keys if key in made} for i, keys in enumerate(self._reads)
        }
        self._order = TopologicalSorter(makers)
        self._order.prepare()
        self._ready = sorted(self._order.get_ready())

    def run(self, threads: int, done: Done) -> None:
        """Do every job. This thread works too, so Ctrl-C and a failure anywhere stop them all."""
        words = self._level_range.words * sum(job.ideals for job in self._jobs)
        helpers = threads - 1 if words >= _WORTH_THREADS * len(self._jobs) else 0
        largest = max(job.ideals for job in self._jobs)
        each = _WORKING_BYTES + 16 * self._level_range.words * self._level_range.modulus
        self._cache.reserve = (helpers + 1) * largest * each
        # Once glibc has freed a block, it keeps up to twice as much for reuse. Otherwise each job
        # would ask the system for new pages.
        np.empty(min(largest * each, _LARGEST_REUSED), np.uint8)
        with ThreadPoolExecutor(max(helpers, 1)) as pool:
            futures = []
            with suppress(RuntimeError):  # a process that may start no more threads does without
                for _ in range(helpers):
                    futures.append(pool.submit(copy_context().run, self._work, done))
            self._work(done)
            for future in futures:
                future.result()

    def _work(self, done: Done) -> None:
        try:
            while (i := self._next()) is not None:
                tick()
                self._do(i, done)
        finally:
            with self._turn:
                self._stopped = True
                self._turn.notify_all()

    def _next(self) -> int | None:
        with self._turn:
            self._turn.wait_for(lambda: self._ready or self._stopped or not self._order.is_active())
            return heapq.heappop(self._ready) if self._ready and not self._stopped else None

    def _do(self, i: int, done: Done) -> None:
        job, level_range, account, kept = (
            self._jobs[i],
            self._level_range,
            self._account,
            self._moves,
        )
        moves = (kept or {}).get(job.gaps) or OddMoves(
            job.gaps, job.ideals, level_range.modulus, account
        )
        if kept is not None and job.gaps not in kept and account.used < account.memory.cap // 2:
            account.take(moves.bytes)
            kept[job.gaps] = moves
        with account.borrowed(0 if kept and job.gaps in kept else moves.bytes):
            own, parts = solve(level_range, job, moves, self._cache.get, account)
        for part, table in parts.items():
            self._cache.put(level_range.key(job.gaps, part), table)
        with self._turn:
            for key in self._reads[i]:
                if key in self._readers:
                    self._readers[key] -= 1
                    if not self._readers[key] and key not in self._spared:
                        self._cache.drop([key])
            self._order.done(i)
            for ready in self._order.get_ready():
                heapq.heappush(self._ready, ready)
            self._turn.notify_all()
            done(job, own)
