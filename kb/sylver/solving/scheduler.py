"""The scheduler of a position's open moves, on this machine or on a cluster.

What a move will cost is not known beforehand, and one may be hopeless while the next wins at once.
So each gets a short time slice and then ever longer ones, and the least slice goes next.
"""

import gc
import heapq
import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from typing import NamedTuple
from uuid import uuid4

from kb.core import progress
from kb.core.budget import now, stopping
from kb.sylver.answer import Answer
from kb.sylver.compute.computation import Computation, work_out
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.search.session import SearchSession, current, working_in
from kb.workers.cluster import Cluster, Task
from kb.workers.cluster_task import abandonment

# In place of a move: the position itself. When g = 2, one run for it settles all its odd moves.
ITSELF = 0

_FIRST_SECONDS, _GROWTH = 1.0, 4
# An attempt that is cut off by the budget has this long to hand in what it found.
_GRACE_SECONDS = 3.0
_POLL_SECONDS = 0.5


class Scheduler(ABC):
    """The loop that hands out slices. A subclass says which moves want one, and does the work.

    `sizes` has each move's next slice. A move in `dropped` gets no more.
    """

    def __init__(self) -> None:
        self.sizes: dict[int, float] = {}
        self.dropped: set[int] = set()

    def steps(self) -> Generator[None, None, None]:
        """Yield after each round of work, until no move wants any."""
        while wanted := self.wanted() - self.dropped:
            self.sizes |= {move: self.first_size(move) for move in wanted - self.sizes.keys()}
            if (ended := self.work(wanted)) is None:
                return
            for move, following in ended.items():
                if following is None:
                    self.dropped.add(move)
                else:
                    self.sizes[move] = following
            yield

    def least(self, moves: set[int], count: int) -> list[int]:
        """Return `count` of these moves, those with the smallest slices first."""
        return heapq.nsmallest(count, moves, key=lambda move: (self.sizes[move], move))

    @abstractmethod
    def wanted(self) -> set[int]:
        """The moves that are still worth a slice."""

    @abstractmethod
    def first_size(self, move: int) -> float:
        """The size of a move's first slice."""

    @abstractmethod
    def work(self, wanted: set[int]) -> dict[int, float | None] | None:
        """Work on the least of these moves, or return None if no more work is possible.

        Returns the next size for each move whose slice has ended, which is None if it needs none.
        """


_IDLE_SECONDS, _BRIEF_SECONDS = 10, 0.2

# The options of one position share most of their P-positions, so a worker keeps its tables from one
# attempt to the next: by solve, each with the timer that will free it.
_idle: dict[threading.Timer, tuple[str, SearchSession]] = {}
_lock = threading.Lock()


class Result(NamedTuple):
    """What an attempt worked out, its lemmas, and whether more time might add to it."""

    computation: Computation
    lemmas: list[Fact]
    may_go_on: bool


@dataclass(frozen=True)
class Attempt:
    """A task for a worker: so many seconds of work on one position.

    `solve` names the solve that it is part of. `known` holds proved facts about its options.
    """

    solve: str
    memory: int
    numbers: tuple[int, ...]
    seconds: float
    outcome_only: bool
    known: tuple[Fact, ...]

    def __call__(self) -> Result:
        start, is_abandoned = now(), abandonment()
        lemmas: list[Fact] = []
        with stopping(is_abandoned):
            kept = _take(self.solve)
            done = self._in(kept or SearchSession(self.memory), start, lemmas)
            if kept and self._is_stuck(done.answer, start) and not is_abandoned():
                # The memory may have been filled by other moves.
                kept = None
                done = self._in(SearchSession(self.memory), start, lemmas)
        return Result(done, lemmas, not self._is_stuck(done.answer, start))

    def _in(self, session: SearchSession, start: float, lemmas: list[Fact]) -> Computation:
        knowledge = Knowledge().plus(self.known)
        with working_in(session):
            done = work_out(
                self.numbers,
                max(start + self.seconds - now(), 0),
                knowledge,
                outcome_only=self.outcome_only,
                keep=lemmas.extend,
            ).with_proved(knowledge)
        if now() - start > _BRIEF_SECONDS:
            gc.collect()  # a prover's tables count against the cap until they are freed
        if not self._is_stuck(done.answer, start):
            _keep(self.solve, session)
        return done

    def _is_stuck(self, answer: Answer, start: float) -> bool:
        is_done = answer.outcome if self.outcome_only else answer.winning_moves_complete
        return not is_done and now() < start + self.seconds


def _take(solve: str) -> SearchSession | None:
    with _lock:
        for timer, (owner, _) in _idle.items():
            if owner == solve:
                timer.cancel()
                return _idle.pop(timer)[1]
    return None


def _keep(solve: str, session: SearchSession) -> None:
    def free() -> None:
        with _lock:
            _idle.pop(timer, None)
        gc.collect()

    timer = threading.Timer(_IDLE_SECONDS, free)
    timer.daemon = True
    with _lock:
        _idle[timer] = solve, session
    timer.start()


class ClusterScheduler(Scheduler):
    """A scheduler whose slices are attempts on a cluster, each four times as long as the last.

    A move is dropped after a slice of `longest` seconds.
    """

    def __init__(self, cluster: Cluster, deadline: float, longest: float = math.inf) -> None:
        super().__init__()
        self.cluster, self.deadline, self._longest = cluster, deadline, longest
        self.running: dict[int, Task[Result]] = {}
        self._name, self._memory = uuid4().hex, current().memory.cap

    @property
    def slots(self) -> int:
        """The number of attempts that can run at once."""
        return max(self.cluster.slots, 1)

    def steps(self) -> Generator[None, None, None]:
        """Yield after each round of work, and cancel whatever is still running at the end."""
        try:
            yield from super().steps()
        finally:
            self.cancel(set(self.running))

    def cancel(self, moves: set[int]) -> None:
        """Stop the attempts at these moves, which keep the size of their slices."""
        for move in moves:
            self.running.pop(move).cancel()

    def first_size(self, move: int) -> float:
        return _FIRST_SECONDS

    def work(self, wanted: set[int]) -> dict[int, float | None] | None:
        self.cancel(self.running.keys() - wanted)
        left, free = self.deadline - now(), self.slots - len(self.running)
        for move in self.least(wanted - self.running.keys(), free) if left > 0 else ():
            numbers, outcome_only, known = self.task(move)
            seconds = min(self.seconds(move, wanted), left)
            attempt = Attempt(self._name, self._memory, numbers, seconds, outcome_only, known)
            self.running[move] = self.cluster.submit(attempt)
        if not self.running or left < -_GRACE_SECONDS:
            return None
        progress.report(f"open moves: {len(wanted - {ITSELF}):,}; running: {len(self.running):,}")
        done = self.cluster.finished(self.running.values(), _POLL_SECONDS)
        ended: dict[int, float | None] = {}
        for move in [move for move, task in self.running.items() if task in done]:
            computation, lemmas, may_go_on = self.cluster.result(self.running.pop(move))
            self.learn(move, computation, lemmas)
            is_worth_more = may_go_on and self.sizes[move] < self._longest
            ended[move] = _GROWTH * self.sizes[move] if is_worth_more else None
        return ended

    def seconds(self, move: int, wanted: set[int]) -> float:
        """The time for a move's next attempt."""
        return self.sizes[move]

    @abstractmethod
    def task(self, move: int) -> tuple[tuple[int, ...], bool, tuple[Fact, ...]]:
        """The attempt for a move: its numbers, whether an outcome is enough, and known facts."""

    @abstractmethod
    def learn(self, move: int, found: Computation, lemmas: list[Fact]) -> None:
        """Take the results of an attempt."""
