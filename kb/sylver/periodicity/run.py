"""A run of the automaton: the odd moves of positions with g = 2, a stretch of levels at a time.

A half's table for a stretch follows from its own table for the stretch before, and from the tables
of its even options for the same one. A half that has an odd winning move soon holds no P-position,
and drops out.
"""

from collections.abc import Iterable

from kb.core import progress
from kb.core.budget import tick
from kb.sylver.periodicity import costs, tables
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.crew import Crew
from kb.sylver.periodicity.halves import Half, Options, multiplicity
from kb.sylver.periodicity.period import CycleDetector
from kb.sylver.periodicity.shelf import Key
from kb.sylver.periodicity.stretch import DIGESTS, ROWS, Job, Stretch, plan
from kb.sylver.periodicity.tables import OddMoves, StretchTable
from kb.sylver.semigroup.gaps import bits

# The first stretches, as ends by first step, are the same in every run, which share their tables.
_SHARED = {0: 256, 256: 1024}
SHARED_TO = 2 * max(_SHARED.values()) - 1
_WORDS_IN_CACHE = 1 << 17


class Run:
    """A run of the automaton over some halves and all that they depend on.

    It has solved the steps up to `end` - 1, the last stretch of them from `start` on. If it
    `resumes`, it skips the stretches that a checkpoint has passed.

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
        self._stretch = self._from(0, 0)
        self._live: Options = {}
        self._moves: dict[int, OddMoves] = {}
        self._detector_bytes = 0
        self.detector = CycleDetector(self._gaps.bit_length() - 1)
        if resumes:
            self._resume()

    @property
    def start(self) -> int:
        return self._stretch.start

    @property
    def end(self) -> int:
        return self._stretch.end

    def table(self, half: Half) -> StretchTable | None:
        """The last stretch of a root or of a half that is still live; None if it was not live."""
        if half not in self._live:
            return None
        return StretchTable(
            half.gaps, self._automaton.shelf.get(self._stretch.key(half.gaps, ROWS))
        )

    def advance(self) -> None:
        """Solve the next stretch. If that fails, the run is as it was."""
        automaton, start = self._automaton, self.end
        live = automaton.live_options(self._roots, self._modulus, start)
        for half in live:
            tick()
            if not automaton.count_ideals(half):
                raise automaton.account.memory.full()
        stretch = self._from(start, _SHARED.get(start) or start + 64 * self._words(live))
        automaton.work += costs.VISIT * len(live)
        if jobs := plan(stretch, self._stretch, self._roots, live, automaton.shelf):
            self._do(stretch, jobs)
        if self._stretch.owner:
            automaton.shelf.drop(self._own_keys(self._stretch))
        self._stretch, self._live = stretch, live
        for gaps in self._moves.keys() - {half.gaps for half in live}:
            automaton.account.give_back(self._moves.pop(gaps).bytes)
        self._look_for_cycle()
        automaton.saver.save_if_due()

    def close(self) -> None:
        """Free the run's tables. What they proved stays in the halves."""
        automaton, is_over = self._automaton, all(half.finished for half in self._roots)
        if self._stretch.owner:
            free = automaton.shelf.drop if is_over else automaton.shelf.unload
            free(self._own_keys(self._stretch))
        held = self._detector_bytes + sum(moves.bytes for moves in self._moves.values())
        automaton.account.give_back(held)
        self._stretch, self._live, self._moves, self._detector_bytes = self._from(0, 0), {}, {}, 0
        self.detector = CycleDetector(self._gaps.bit_length() - 1)

    def _from(self, start: int, end: int) -> Stretch:
        low = tables.low_words(max(self._gaps.bit_length() - 1, 0))
        return Stretch(0 if start in _SHARED else self._owner, start, end, self._modulus, low)

    def _own_keys(self, stretch: Stretch) -> list[Key]:
        return [stretch.key(half.gaps, part) for half in self._live for part in (ROWS, DIGESTS)]

    def _resume(self) -> None:
        shelf = self._automaton.shelf
        saved = {(key.end, key.start) for key in shelf.restored if key.owner == self._owner}
        for end, start in sorted(saved, reverse=True):
            stretch = self._from(start, end)
            live = self._automaton.live_options(self._roots, self._modulus, end)
            if all(
                half.searched_to >= 2 * end - 1 and stretch.key(half.gaps, ROWS) in shelf
                for half in live
            ):
                self._stretch, self._live = stretch, live
                return

    def _words(self, live: Options) -> int:
        """Long stretches repay the interpreter's work, and short ones stay in the cache."""
        shapes = max(sum(half.ideals for half in live), 1)
        fits = self._automaton.account.memory.cap // (64 * shapes)
        words = min(self.end // 32, max(_WORDS_IN_CACHE // shapes, 32), 256, fits)
        return max(words // 4 * 4, 2 * self.detector.words)

    def _do(self, stretch: Stretch, jobs: list[Job]) -> None:
        automaton, shelf = self._automaton, self._automaton.shelf
        shapes, solved = sum(job.ideals for job in jobs), 0
        stage = f"odd moves up to {2 * stretch.end - 1:,} in {len(jobs):,} halves"

        def done(job: Job, own: int) -> None:
            nonlocal solved
            half, solved = automaton.halves[job.gaps], solved + job.ideals
            if own:
                found = (2 * (stretch.start + step) + 1 for step in bits(own))
                half.wins = tuple(sorted({*half.wins, *found}))
            half.searched_to = max(half.searched_to, 2 * stretch.end - 1)
            automaton.work += costs.of_stretch(1, job.ideals, stretch.words, not stretch.owner)
            progress.report(stage, solved / shapes)
            automaton.saver.save_if_due()

        spread = automaton.spread
        try:
            if spread and spread.takes(stretch, jobs):
                spread.run(stretch, jobs, shelf, done)
            else:
                jobs = jobs if stretch.owner else automaton.caching(stretch, jobs)
                moves = self._moves if stretch.owner else None
                crew = Crew(stretch, jobs, shelf, automaton.account, automaton.cached, moves)
                crew.run(automaton.threads, done)
        except BaseException:
            automaton.saver.save_if_worthwhile()
            made = (stretch.key(job.gaps, part) for job in jobs for part in job.parts - {ROWS})
            shelf.unload(key for key in made if key not in automaton.cached)
            raise

    def _look_for_cycle(self) -> None:
        automaton, stretch, live = self._automaton, self._stretch, self._live
        if not stretch.start or any(half.wins for half in live):
            self.detector.forget()
            return
        # The detector keeps a copy of the last few levels, and compares it with another.
        size = 16 * self.detector.words * sum(half.ideals for half in live)
        automaton.account.give_back(self._detector_bytes)
        self._detector_bytes = 0
        automaton.account.take(size)
        self._detector_bytes = size
        get, key = automaton.shelf.get, stretch.key
        rows = [StretchTable(half.gaps, get(key(half.gaps, ROWS))) for half in live]
        digests = [get(key(half.gaps, DIGESTS))[0] for half in live]
        if cycle := self.detector.look(rows, digests, stretch.start, stretch.end):
            for half in live:
                half.cycle = half.cycle or cycle
