"""The halves of one run of the automaton, in blocks on a cluster.

A block is the halves that agree in their first few Kunz coordinates. A move only lowers
coordinates, so the blocks are solved in a wavefront. Their tables pass from worker to worker, and
Dask makes again those that a dead worker held.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import NamedTuple

from kb.core.budget import stopping, tick
from kb.core.memory import Account, Memory
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.crew import Crew, spreading
from kb.sylver.periodicity.halves import half_gaps
from kb.sylver.periodicity.kernels.ideals import Words
from kb.sylver.periodicity.shelf import Key, Shelf
from kb.sylver.periodicity.stretch import DIGESTS, ROWS, Done, Job, Stretch
from kb.sylver.position import Position
from kb.workers.cluster.connection import Cluster, Task
from kb.workers.cluster.remote import abandonment

# A stretch of fewer words of rows takes about a second on one core, and is not sent.
LEAST_WORDS = 1 << 23
_BLOCKS_A_SLOT, _PATIENCE_SECONDS = 12, 0.5


class _Solved(NamedTuple):
    """For each job of a block, the steps at which its half is P; and the tables that are left."""

    own: dict[int, int]
    tables: dict[Key, Words]


@dataclass(frozen=True)
class _Block:
    """A task: some jobs, the tables `given` by the client, and those that other blocks `read`."""

    stretch: Stretch
    jobs: list[Job]
    given: dict[Key, Words]
    read: set[Key]
    memory: int

    def __call__(self, *earlier: _Solved) -> _Solved:
        account, own = Account(Memory(self.memory)), {}
        shelf, inputs = Shelf(account), self.given.copy()
        for each in earlier:
            inputs |= each.tables
        for key, table in inputs.items():
            shelf.put(key, table)

        def done(job: Job, steps: int) -> None:
            own[job.gaps] = steps

        with stopping(abandonment()):
            Crew(self.stretch, self.jobs, shelf, account, self.read).run(1, done)
        return _Solved(own, {key: shelf.get(key) for key in shelf.listed() - inputs.keys()})


def _only(keys: set[Key], solved: _Solved) -> _Solved:
    """The part of a result that one reader needs, so that no more of it travels."""
    return _Solved(solved.own, {key: solved.tables[key] for key in keys & solved.tables.keys()})


@dataclass(frozen=True)
class Blocks:
    """The workers of a cluster, as a place to `Spread` a run. `memory` is for each of them."""

    cluster: Cluster
    memory: int

    @property
    def slots(self) -> int:
        """The number of blocks that can be solved at once."""
        return max(self.cluster.slots, 1)

    def suits(self, position: Position) -> bool:
        """Whether the position's own run of the automaton is worth sending, and would fit."""
        if position.gcd != 2 or not (gaps := half_gaps(position.generators)):
            return False
        with spreading(self):
            automaton = Automaton()
        return LEAST_WORDS // 8 <= automaton.price(automaton.half(gaps)) < costs.ENDLESS

    def takes(self, stretch: Stretch, jobs: Sequence[Job]) -> bool:
        """Whether the stretch is large enough to send."""
        return stretch.words * sum(job.ideals for job in jobs) >= LEAST_WORDS

    def run(self, stretch: Stretch, jobs: Sequence[Job], shelf: Shelf, done: Done) -> None:
        """Do the jobs, and put on the shelf the rows that the next stretch needs."""
        running: dict[Task[_Solved], list[Job]] = {}
        try:
            self._send(stretch, self._cut(jobs), shelf, running)
            while running:
                tick()
                for task in self.cluster.finished(running, _PATIENCE_SECONDS):
                    own, tables = self.cluster.result(task)
                    for key, table in tables.items():
                        shelf.put(key, table)
                    for job in running.pop(task):
                        done(job, own[job.gaps])
        finally:
            for task in running:
                task.cancel()

    def _cut(self, jobs: Sequence[Job]) -> list[list[Job]]:
        """Cut by as few coordinates as leave no block too large."""
        most = sum(job.ideals for job in jobs) // (_BLOCKS_A_SLOT * self.slots)
        for depth in range(1, len(jobs[0].counts) + 1):
            groups = groupby(jobs, key=lambda job: job.counts[:depth])
            blocks = [list(block) for _, block in groups]
            if all(sum(job.ideals for job in block) <= most for block in blocks):
                break
        return blocks

    def _send(
        self,
        stretch: Stretch,
        blocks: list[list[Job]],
        shelf: Shelf,
        running: dict[Task[_Solved], list[Job]],
    ) -> None:
        maker = {
            stretch.key(job.gaps, part): i
            for i, block in enumerate(blocks)
            for job in block
            for part in job.parts
        }
        # For each block, the keys that it reads from each other block; None stands for the shelf.
        sources: list[dict[int | None, set[Key]]] = [defaultdict(set) for _ in blocks]
        read: list[set[Key]] = [set() for _ in blocks]
        for i, block in enumerate(blocks):
            for job in block:
                for key in filter(None, [job.before, *job.reads(stretch)]):
                    if (source := maker.get(key)) != i:
                        sources[i][source].add(key)
                        if source is not None:
                            read[source].add(key)
        tasks: list[Task[_Solved]] = []
        try:
            for i, block in enumerate(blocks):
                given = {key: shelf.get(key) for key in sources[i].pop(None, ())}
                parts = [
                    self.cluster.submit(partial(_only, keys), tasks[source or 0])
                    for source, keys in sources[i].items()
                ]
                work = _Block(stretch, block, given, read[i], self.memory)
                tasks.append(self.cluster.submit(work, *parts))
                kept = {stretch.key(job.gaps, part) for job in block for part in (ROWS, DIGESTS)}
                running[self.cluster.submit(partial(_only, kept), tasks[i])] = block
                for part in parts:
                    part.cancel()
        finally:
            # A result is then held only while a task that reads it is waiting.
            for task in tasks:
                task.cancel()
