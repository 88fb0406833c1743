"""The periodicity automaton: the halves that it has met, and the tables that its runs share."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property

import numpy as np

from kb.core.budget import now, tick
from kb.core.memory import Account, Memory
from kb.sylver.gaps import bits, play
from kb.sylver.periodicity import costs, tables
from kb.sylver.periodicity.halves import Cycle, Half, Options
from kb.sylver.periodicity.jobs import RESULTS, Job, LevelRange, current_remote
from kb.sylver.periodicity.table_cache import Key, TableCache
from kb.sylver.search import session
from kb.sylver.search.checkpoint import Checkpoint

# It is saved this often, and for no more than one part in so many of the time. A run that is
# stopped saves it unless that would spare less than a few seconds.
SECONDS, _PARTS, LEAST_SECONDS = 30.0, 20, 3.0


class Saver:
    """The writer of an automaton's halves and cached tables to a checkpoint, if there is one.

    The `cached` tables are many and cheap, and are left out.
    """

    def __init__(
        self,
        checkpoint: Checkpoint | None,
        cache: TableCache,
        halves: Mapping[int, Half],
        cached: Collection[Key],
    ) -> None:
        self._checkpoint, self._cache, self._halves, self._cached = (
            checkpoint,
            cache,
            halves,
            cached,
        )
        self._results = sorted(key for key in cache.restored if key.part == RESULTS)
        self._saved_at, self._interval = now(), SECONDS

    def restore(self, half_of: Callable[[int], Half]) -> None:
        """Give each half what was saved of it."""
        for key in self._results:
            if self._checkpoint and key in self._cache:
                saved = json.loads(self._cache.get(key).tobytes())
                for gaps, searched_to, wins, cycle in saved:
                    half = half_of(gaps)
                    half.searched_to = max(half.searched_to, searched_to)
                    half.wins = tuple(sorted({*half.wins, *wins}))
                    half.cycle = half.cycle or (cycle and Cycle(*cycle))
                self._checkpoint.restored_halves = len(self._halves)

    def save_if_due(self) -> None:
        """Save, if it is time."""
        self._save_after(self._interval)

    def save_if_worthwhile(self) -> None:
        """Save when a run is stopped, if enough work would otherwise be lost."""
        self._save_after(LEAST_SECONDS)

    def _save_after(self, seconds: float) -> None:
        checkpoint, cache, start = self._checkpoint, self._cache, now()
        if not checkpoint or not checkpoint.tables or start < self._saved_at + seconds:
            return
        solved = [half for half in self._halves.values() if half.searched_to > 1]
        text = json.dumps([(h.gaps, h.searched_to, h.wins, h.cycle) for h in solved]).encode()
        table = np.frombuffer(text + b" " * (-len(text) % 8), np.uint64).reshape(1, -1)
        key = Key(0, 0, max((each.end for each in self._results), default=0) + 1, 0, RESULTS)
        try:
            cache.write(key, table)
            cache.drop(self._results)
            self._results = [key]
            cache.save(cache.listed().difference(self._cached))
        except OSError as error:
            checkpoint.problem = f"the checkpoint cannot be written: {error.strerror}"
        self._saved_at = now()
        self._interval = max(SECONDS, _PARTS * (self._saved_at - start))


_HALF_BYTES = 1_500
# The words of the sweep's grid are numbered in 32 bits, and so are the links.
_MOST_IDEALS = 1 << 22
# All the tables of small runs are kept for later ones, up to this size and a quarter of the cap.
_CACHE_BYTES = 96 << 20
_THREADS = min(os.cpu_count() or 1, 8)


class Automaton:
    """The state that all runs share: the halves, their tables and a memory account.

    `work` is the work that the runs have taken, as `costs` counts it. In a session with a
    checkpoint, it goes on from what is saved there.
    """

    def __init__(self, memory: Memory | None = None, threads: int | None = None) -> None:
        shared = session.current()
        self.account, self.remote = Account(memory or shared.memory), current_remote.get()
        self.threads, self.work = threads or _THREADS, 0
        self.halves: dict[int, Half] = {}
        self.cache = TableCache(
            self.account, shared.checkpoint.tables if shared.checkpoint else None
        )
        self.cached: set[Key] = set()
        self._cached_bytes = 0
        self.saver = Saver(shared.checkpoint, self.cache, self.halves, self.cached)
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

    def cost(self, half: Half) -> int:
        """Estimate the work of the first level range, for this half and all that follow it."""
        if half.searched_to > 1:
            return 0
        return costs.of_half(self.count_ideals(half), self._room)

    @cached_property
    def _room(self) -> int:
        return self.account.memory.cap * (self.remote.slots if self.remote else 1) + self.cache.disk

    def caching(self, level_range: LevelRange, jobs: list[Job]) -> list[Job]:
        """Return the jobs, set to cache every table for later runs if all of them fit."""
        m = level_range.modulus
        size = self._cached_bytes + m * sum(
            8 * level_range.words * job.ideals + 300 for job in jobs
        )
        if size > min(_CACHE_BYTES, self.account.memory.cap // 4):
            return jobs
        self._cached_bytes, keeping = size, []
        every = {part for u in range(1, m) for part in level_range.read_by_move(u)}
        for job in jobs:
            lacking = {part for part in every if level_range.key(job.gaps, part) not in self.cache}
            keeping.append(job._replace(parts=job.parts | lacking))
            self.cached.update(level_range.key(job.gaps, part) for part in lacking)
        return keeping

    def forget_tables(self) -> None:
        """Free the shared tables, once every run is closed. What they proved stays."""
        self.cache.unload(self.cache.listed())
        self.cached.clear()
        self._cached_bytes = 0
