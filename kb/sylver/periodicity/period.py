"""Finding two levels at which the automaton's state is the same, by Brent's method.

Above level f the rules do not mention the level. So if the halves that matter have no odd winning
move, and a window of their last f steps or more is the same at two levels, then all between repeats
for ever. Digests only suggest where to look: the states are compared bit for bit.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kb.sylver.periodicity.halves import Cycle
from kb.sylver.periodicity.kernels.ideals import Words
from kb.sylver.periodicity.tables import StretchTable


class _State(NamedTuple):
    end: int
    digests: bytes
    windows: dict[int, bytes]


class CycleDetector:
    """Brent's cycle detection for one run, with a saved state that is renewed ever less often.

    No move drops further than f steps but to the half itself, so the window has so many `words`.
    """

    def __init__(self, f: int) -> None:
        self.words = 2 if f < 128 else 4
        self.cycle: Cycle | None = None
        self._saved: _State | None = None
        self._patience = 0

    def forget(self) -> None:
        """Start again: a half has an odd winning move."""
        self._saved = None

    def look(
        self, tables: Sequence[StretchTable], digests: Sequence[Words], start: int, end: int
    ) -> Cycle | None:
        """Compare each level of a stretch with its last, and with a state saved earlier."""
        if self.cycle:
            return self.cycle

        def windows(step: int) -> dict[int, bytes]:
            return {table.gaps: table.window(step, self.words) for table in tables}

        sums = np.zeros(end - start, np.uint64)
        for table, each in zip(tables, digests, strict=True):
            sums += each * np.uint64(hash(table.gaps) * 2 + 1)
        saved = self._saved
        if saved and saved.windows.keys() == {table.gaps for table in tables}:
            for step in _alike(sums, saved.digests):
                if windows(step) == saved.windows:
                    return self._found(saved.end, start + step)
        latest = sums[-64 * self.words :].tobytes()
        for step in reversed(list(_alike(sums[:-1], latest))):
            if windows(step) == windows(end - start):
                return self._found(start + step, end)
        if saved is None or end - saved.end >= self._patience:
            self._saved = _State(end, latest, windows(end - start))
            self._patience = end // 2
        return None

    def _found(self, first: int, second: int) -> Cycle:
        self.cycle, self._saved = Cycle(2 * first - 1, 2 * (second - first)), None
        return self.cycle


def _alike(digests: Words, wanted: bytes) -> Iterator[int]:
    """The ends of the windows that have these digests."""
    text, at = digests.tobytes(), -1
    while (at := text.find(wanted, at + 1)) >= 0:
        if at % digests.itemsize == 0:
            yield (at + len(wanted)) // digests.itemsize
