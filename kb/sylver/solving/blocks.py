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
from kb.sylver.periodicity.halves import half_gaps
from kb.sylver.periodicity.jobs import DIGESTS, ROWS, Done, Job, JobRunner, LevelRange, spreading
from kb.sylver.periodicity.kernels import Words
from kb.sylver.periodicity.table_cache import Key, TableCache
from kb.sylver.position import Position
from kb.workers.cluster import Cluster, Task
from kb.workers.cluster_task import abandonment

# A level range of fewer words of rows takes about a second on one core, and is not sent.
LEAST_WORDS = 1 << 23
_BLOCKS_A_SLOT, _PATIENCE_SECONDS = 12, 0.5


class _Solved(NamedTuple):
    """For each job of a block, the steps at which its half is P; and the tables that are left."""

    own: dict[int, int]
    tables: dict[Key, Words]


@dataclass(frozen=True)
class _Block:
    """A task: some jobs, the tables `given` by the client, and those that other blocks `read`."""

    level_range: LevelRange
    jobs: list[Job]
    given: dict[Key, Words]
    read: set[Key]
    memory: int

    def __call__(self, *earlier: _Solved) -> _Solved:
        account, own = Account(Memory(self.memory)), {}
        cache, inputs = TableCache(account), self.given.copy()
        for each in earlier:
            inputs |= each.tables
        for key, table in inputs.items():
            cache.put(key, table)

        def done(job: Job, steps: int) -> None:
            own[job.gaps] = steps

        with stopping(abandonment()):
            JobRunner(self.level_range, self.jobs, cache, account, self.read).run(1, done)
        return _Solved(own, {key: cache.get(key) for key in cache.listed() - inputs.keys()})


def _only(keys: set[Key], solved: _Solved) -> _Solved:
    """The part of a result that one reader needs, so that no more of it travels."""
    return _Solved(solved.own, {key: solved.tables[key] for key in keys & solved.tables.keys()})


@dataclass(frozen=True)
class Blocks:
    """The `RemoteExecutor` that runs the automaton on a cluster. `memory` is for each worker."""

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
        return LEAST_WORDS // 8 <= automaton.cost(automaton.half(gaps)) < costs.ENDLESS

    def takes(self, level_range: LevelRange, jobs: Sequence[Job]) -> bool:
        """Whether the level range is large enough to send."""
        return level_range.words * sum(job.ideals for job in jobs) >= LEAST_WORDS

    def run(
        self, level_range: LevelRange, jobs: Sequence[Job], cache: TableCache, done: Done
    ) -> None:
        """Do the jobs, and put in the cache the rows that the next level range needs."""
        running: dict[Task[_Solved], list[Job]] = {}
        try:
            self._send(level_range, self._cut(jobs), cache, running)
            while running:
                tick()
                for task in self.cluster.finished(running, _PATIENCE_SECONDS):
                    own, tables = self.cluster.result(task)
                    for key, table in tables.items():
                        cache.put(key, table)
                    for job in running.pop(task):
                        done(job, own[job.gaps])
        finally:
            for task in running:
                task.cancel()

    def _cut(self, jobs: Sequence[Job]) -> list[list[Job]]:
        """Partition the jobs into blocks, by as few coordinates as keep each block small."""
        most = sum(job.ideals for job in jobs) // (_BLOCKS_A_SLOT * self.slots)
        for depth in range(1, len(jobs[0].counts) + 1):
            groups = groupby(jobs, key=lambda job: job.counts[:depth])
            blocks = [list(block) for _, block in groups]
            if all(sum(job.ideals for job in block) <= most for block in blocks):
                break
        return blocks

    def _send(
        self,
        level_range: LevelRange,
        blocks: list[list[Job]],
        cache: TableCache,
        running: dict[Task[_Solved], list[Job]],
    ) -> None:
        maker = {
            level_range.key(job.gaps, part): i
            for i, block in enumerate(blocks)
            for job in block
            for part in job.parts
        }
        # For each block, the keys that it reads from each other block; None stands for the cache.
        sources: list[dict[int | None, set[Key]]] = [defaultdict(set) for _ in blocks]
        read: list[set[Key]] = [set() for _ in blocks]
        for i, block in enumerate(blocks):
            for job in block:
                for key in filter(None, [job.before, *job.reads(level_range)]):
                    if (source := maker.get(key)) != i:
                        sources[i][source].add(key)
                        if source is not None:
                            read[source].add(key)
        tasks: list[Task[_Solved]] = []
        try:
            for i, block in enumerate(blocks):
                given = {key: cache.get(key) for key in sources[i].pop(None, ())}
                parts = [
                    self.cluster.submit(partial(_only, keys), tasks[source or 0])
                    for source, keys in sources[i].items()
                ]
                work = _Block(level_range, block, given, read[i], self.memory)
                tasks.append(self.cluster.submit(work, *parts))
                kept = {
                    level_range.key(job.gaps, part) for job in block for part in (ROWS, DIGESTS)
                }
                running[self.cluster.submit(partial(_only, kept), tasks[i])] = block
                for part in parts:
                    part.cancel()
        finally:
            # A result is then held only while a task that reads it is waiting.
            for task in tasks:
                task.cancel()
