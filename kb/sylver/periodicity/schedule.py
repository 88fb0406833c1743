"""A scheduler of the automaton's runs, for the halves whose odd moves are still in doubt.

One of them may have a winning move at a level in the millions, and another a short period that a
larger run would hide. So each has a run of its own, and the one that has had least goes next.
"""

from collections.abc import Callable, Sequence
from contextlib import closing

from kb.core.errors import OutOfMemory
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import Half
from kb.sylver.periodicity.run import SHARED_TO, Run

_LEAST_TURN = 2_000


class Runs:
    """A run for each half, which take turns.

    `refused` holds the halves whose runs do not fit in memory, even after `free_memory`.
    """

    def __init__(self, automaton: Automaton, free_memory: Callable[[], None]) -> None:
        self._automaton, self._free_memory = automaton, free_memory
        self._runs: dict[Half, Run] = {}
        self._spent: dict[Half, int] = {}
        self._fit_together = True
        self.refused: set[Half] = set()

    def take_turn(self, waiting: Sequence[Half], allowance: int) -> None:
        """Advance one of the halves by a stretch, or by a quarter more than it has had."""
        for half in [half for half in self._runs if half.finished]:
            self._runs.pop(half).close()
        early = [half for half in waiting if 1 < half.searched_to < SHARED_TO]
        if len(early) > 1 and self._advance_together(early):
            return
        half = min(waiting, key=lambda each: self._spent.get(each, 0))
        automaton, spent = self._automaton, self._spent.get(half, 0)
        before = automaton.work
        until = before + min(max(spent // 4, _LEAST_TURN), allowance)
        self.advance(half)
        while automaton.work < until and not half.finished and half not in self.refused:
            self.advance(half)
        self._spent[half] = spent + automaton.work - before

    def _advance_together(self, halves: Sequence[Half]) -> bool:
        """Solve the shared stretches, where runs overlap most, in one run if that fits."""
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
        """Solve one stretch. If memory runs short, drop all else and catch up alone."""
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
