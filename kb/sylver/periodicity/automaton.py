"""The periodicity automaton: the halves that it has met, and the tables that its runs share."""

import os
from collections.abc import Iterable
from functools import cached_property

from kb.core.budget import tick
from kb.core.memory import Account, Memory
from kb.sylver.periodicity import costs, tables
from kb.sylver.periodicity.checkpoint import Saver
from kb.sylver.periodicity.crew import current_spread
from kb.sylver.periodicity.halves import Half, Options
from kb.sylver.periodicity.shelf import Key, Shelf
from kb.sylver.periodicity.stretch import Job, Stretch
from kb.sylver.search import session
from kb.sylver.semigroup.gaps import bits, play

_HALF_BYTES = 1_500
# The words of the sweep's grid are numbered in 32 bits, and so are the links.
_MOST_IDEALS = 1 << 22
# All the tables of small runs are kept for later ones, up to this size and a quarter of the cap.
_CACHE_BYTES = 96 << 20
_THREADS = min(os.cpu_count() or 1, 8)


class Automaton:
    """The state that all runs share: the halves, their tables and a memory account.

    `work` is the effort that the runs have taken, as `costs` counts it. In a session with a
    checkpoint, it goes on from what is saved there.
    """

    def __init__(self, memory: Memory | None = None, threads: int | None = None) -> None:
        shared = session.current()
        self.account, self.spread = Account(memory or shared.memory), current_spread.get()
        self.threads, self.work = threads or _THREADS, 0
        self.halves: dict[int, Half] = {}
        self.shelf = Shelf(self.account, shared.checkpoint.tables if shared.checkpoint else None)
        self.cached: set[Key] = set()
        self._cached_bytes = 0
        self.saver = Saver(shared.checkpoint, self.shelf, self.halves, self.cached)
        self.saver.restore(self.half)

    def half(self, gaps: int) -> Half:
        """The one Half with these gaps."""
        if (half := self.halves.get(gaps)) is None:
            self.account.take(_HALF_BYTES)
            half = self.halves[gaps] = Half(gaps)
        return half

    def chains(self, half: Half, m: int) -> dict[int, tuple[int, Half]]:
        """For each class modulo m that has a gap, its greatest u and the half that 2u leaves."""
        if (chains := half.chains.get(m)) is None:
            tick()
            greatest = {u % m: u for u in bits(half.gaps)}
            chains = {r: (u, self.half(play(half.gaps, u))) for r, u in greatest.items()}
            half.chains[m] = chains
        return chains

    def live_options(self, roots: Iterable[Half], m: int, step: int) -> Options:
        """The live halves that the roots reach through live halves."""
        waiting = [half for half in roots if half.is_live(step)]
        live: Options = {half: [] for half in waiting}
        for half in waiting:
            for r, move in self.chains(half, m).items():
                u, option = move
                while not option.is_live(step) and u > m:
                    u, option = self.chains(option, m)[r]
                if option.is_live(step):
                    live[half].append((u, option))
                    if option not in live:
                        live[option] = []
                        waiting.append(option)
        return live

    def count_ideals(self, half: Half) -> int:
        """The number of the half's ideals, or 0 if its moves alone could not fit in memory."""
        if half.ideals < 0:
            most = min(self.account.memory.cap >> 9, _MOST_IDEALS)
            count = tables.count_ideals(half.gaps, most + 1)
            half.ideals = count if count <= most else 0
        return half.ideals

    def price(self, half: Half) -> int:
        """The effort of a first stretch for this half and all that follow it."""
        if half.searched_to > 1:
            return 0
        return costs.of_half(self.count_ideals(half), self._room)

    @cached_property
    def _room(self) -> int:
        return self.account.memory.cap * (self.spread.slots if self.spread else 1) + self.shelf.disk

    def caching(self, stretch: Stretch, jobs: list[Job]) -> list[Job]:
        """The jobs, each made to keep every table for later runs if the cache has room for all."""
        m = stretch.modulus
        size = self._cached_bytes + m * sum(8 * stretch.words * job.ideals + 300 for job in jobs)
        if size > min(_CACHE_BYTES, self.account.memory.cap // 4):
            return jobs
        self._cached_bytes, keeping = size, []
        every = {part for u in range(1, m) for part in stretch.read_by_move(u)}
        for job in jobs:
            lacking = {part for part in every if stretch.key(job.gaps, part) not in self.shelf}
            keeping.append(job._replace(parts=job.parts | lacking))
            self.cached.update(stretch.key(job.gaps, part) for part in lacking)
        return keeping

    def forget_tables(self) -> None:
        """Free the shared tables, once every run is closed. What they proved stays."""
        self.shelf.unload(self.shelf.listed())
        self.cached.clear()
        self._cached_bytes = 0
