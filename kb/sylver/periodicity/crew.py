"""Doing the jobs of a stretch: in this machine's threads, or wherever `spreading` sends them.

A table is dropped as soon as no job is left to read it.
"""

import heapq
import threading
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from typing import Protocol

import numpy as np

from kb.core.budget import tick
from kb.core.memory import Account
from kb.sylver.periodicity.shelf import Key, Shelf
from kb.sylver.periodicity.stretch import Done, Job, Stretch, solve
from kb.sylver.periodicity.tables import OddMoves

# Below this many words of rows in a half, the interpreter's share is too great to gain by threads.
_WORTH_THREADS = 1 << 11
# About the most that an ideal takes while its half is solved, besides its rows.
_WORKING_BYTES = 1_000
_LARGEST_REUSED = 31 << 20


class Spread(Protocol):
    """Other machines, with so many `slots`, for the stretches that are worth sending."""

    @property
    def slots(self) -> int: ...

    def takes(self, stretch: Stretch, jobs: Sequence[Job]) -> bool: ...

    def run(self, stretch: Stretch, jobs: Sequence[Job], shelf: Shelf, done: Done) -> None: ...


current_spread: ContextVar[Spread | None] = ContextVar("spread", default=None)


@contextmanager
def spreading(spread: Spread | None) -> Iterator[None]:
    """Send there the large stretches of each automaton that is made in the block."""
    token = current_spread.set(spread)
    try:
        yield
    finally:
        current_spread.reset(token)


class Crew:
    """The threads that do the jobs of one stretch, each taking the first job that is ready.

    The jobs come in an order in which each follows its options. `moves` holds the odd moves of
    halves from one stretch to the next, if that is wanted. `spared` tables are not dropped.
    """

    def __init__(
        self,
        stretch: Stretch,
        jobs: Sequence[Job],
        shelf: Shelf,
        account: Account,
        spared: Collection[Key] = (),
        moves: dict[int, OddMoves] | None = None,
    ) -> None:
        self._stretch, self._jobs, self._shelf, self._account = stretch, jobs, shelf, account
        self._moves, self._turn, self._stopped = moves, threading.Condition(), False
        self._reads = [job.reads(stretch) for job in jobs]
        made = {stretch.key(job.gaps, part): i for i, job in enumerate(jobs) for part in job.parts}
        self._readers = Counter(key for keys in self._reads for key in keys if key in made)
        self._spared = spared
        self._followers: list[list[int]] = [[] for _ in jobs]
        self._lacking = [0] * len(jobs)
        for i, keys in enumerate(self._reads):
            for maker in {made[key] for key in keys if key in made}:
                self._followers[maker].append(i)
                self._lacking[i] += 1
        self._ready = [i for i, count in enumerate(self._lacking) if not count]
        self._left = len(jobs)

    def run(self, threads: int, done: Done) -> None:
        """Do every job. This thread works too, so Ctrl-C and a failure anywhere stop them all."""
        words = self._stretch.words * sum(job.ideals for job in self._jobs)
        helpers = threads - 1 if words >= _WORTH_THREADS * len(self._jobs) else 0
        largest = max(job.ideals for job in self._jobs)
        each = _WORKING_BYTES + 16 * self._stretch.words * self._stretch.modulus
        self._shelf.reserve = (helpers + 1) * largest * each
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
            self._turn.wait_for(lambda: self._ready or self._stopped or not self._left)
            return heapq.heappop(self._ready) if self._ready and not self._stopped else None

    def _do(self, i: int, done: Done) -> None:
        job, stretch, account, kept = self._jobs[i], self._stretch, self._account, self._moves
        moves = (kept or {}).get(job.gaps) or OddMoves(
            job.gaps, job.ideals, stretch.modulus, account
        )
        if kept is not None and job.gaps not in kept and account.used < account.memory.cap // 2:
            account.take(moves.bytes)
            kept[job.gaps] = moves
        with account.borrowed(0 if kept and job.gaps in kept else moves.bytes):
            own, parts = solve(stretch, job, moves, self._shelf.get, account)
        for part, table in parts.items():
            self._shelf.put(stretch.key(job.gaps, part), table)
        with self._turn:
            for key in self._reads[i]:
                if key in self._readers:
                    self._readers[key] -= 1
                    if not self._readers[key] and key not in self._spared:
                        self._shelf.drop([key])
            for follower in self._followers[i]:
                self._lacking[follower] -= 1
                if not self._lacking[follower]:
                    heapq.heappush(self._ready, follower)
            self._left -= 1
            self._turn.notify_all()
            done(job, own)
