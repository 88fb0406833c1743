"""The checkpoint of the automaton: what is known of each half, and the tables still to be read."""

import json
from collections.abc import Callable, Collection, Mapping

import numpy as np

from kb.core.budget import now
from kb.sylver.periodicity.halves import Cycle, Half
from kb.sylver.periodicity.shelf import Key, Shelf
from kb.sylver.periodicity.stretch import RESULTS
from kb.sylver.search.checkpoint import Checkpoint

# It is saved this often, and for no more than one part in so many of the time. A run that is
# stopped saves it unless that would spare less than a few seconds.
SECONDS, _PARTS, LEAST_SECONDS = 30.0, 20, 3.0


class Saver:
    """Writes an automaton's halves and shelf to a checkpoint, if there is one.

    The `cached` tables are many and cheap, and are left out.
    """

    def __init__(
        self,
        checkpoint: Checkpoint | None,
        shelf: Shelf,
        halves: Mapping[int, Half],
        cached: Collection[Key],
    ) -> None:
        self._checkpoint, self._shelf, self._halves, self._cached = (
            checkpoint,
            shelf,
            halves,
            cached,
        )
        self._results = sorted(key for key in shelf.restored if key.part == RESULTS)
        self._saved_at, self._interval = now(), SECONDS

    def restore(self, half_of: Callable[[int], Half]) -> None:
        """Give each half what was saved of it."""
        for key in self._results:
            if self._checkpoint and key in self._shelf:
                saved = json.loads(self._shelf.get(key).tobytes())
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
        """Save, as a run is stopped."""
        self._save_after(LEAST_SECONDS)

    def _save_after(self, seconds: float) -> None:
        checkpoint, shelf, start = self._checkpoint, self._shelf, now()
        if not checkpoint or not checkpoint.tables or start < self._saved_at + seconds:
            return
        solved = [half for half in self._halves.values() if half.searched_to > 1]
        text = json.dumps([(h.gaps, h.searched_to, h.wins, h.cycle) for h in solved]).encode()
        table = np.frombuffer(text + b" " * (-len(text) % 8), np.uint64).reshape(1, -1)
        key = Key(0, 0, max((each.end for each in self._results), default=0) + 1, 0, RESULTS)
        try:
            shelf.write(key, table)
            shelf.drop(self._results)
            self._results = [key]
            shelf.save(shelf.listed().difference(self._cached))
        except OSError as error:
            checkpoint.problem = f"the checkpoint cannot be written: {error.strerror}"
        self._saved_at = now()
        self._interval = max(SECONDS, _PARTS * (self._saved_at - start))
