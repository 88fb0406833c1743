"""Positions at the published frontier, against the first release, with no book and no citation."""

import math
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.figures import CGTKB, Figure, peak_memory
from benchmarks.released import Released
from kb.sylver import Position
from kb.sylver.lookups.stored import user_solves

# Each is won by one short option, which is far cheaper than the position's own automaton.
_WON = Position.of(16, 40, 54), Position.of(16, 40, 58)
_WON_SECONDS, _LONG_SECONDS = 90, 3_600
_LOST = Position.of(16, 38, 72)
# Between them they compile the kernels of the automaton and of search.
_WARMING = Position.of(16, 20, 34), Position.of(16, 23, 36)


class _Solve(NamedTuple):
    outcome: str | None
    seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.outcome or 'unknown'} after {self.seconds:.0f} s, in {self.megabytes:,} MB"


def _solve(command: Sequence[str], position: Position, budget: int, folder: Path) -> _Solve:
    """Solve the position in a new, empty knowledge base."""
    base, start = Path(mkdtemp(dir=folder)), time.perf_counter()
    peak = peak_memory(*command, position.label, "--budget", str(budget), "--dir", base)
    taken = time.perf_counter() - start
    kept = user_solves.read(base, position, citations=False, book=False)
    return _Solve(kept.outcome if kept else None, taken, peak >> 20)


def frontier(folder: Path) -> Iterator[Figure]:
    ours = *CGTKB, "solve", "--no-citations", "--no-book"
    theirs = *Released.unpack(folder).cgtkb, "solve", "--no-citations"

    def both(position: Position, budget: int) -> tuple[_Solve, _Solve, str]:
        new, old = (_solve(command, position, budget, folder) for command in (ours, theirs))
        return new, old, f"{new}; the first release: {old}"

    for position in _WARMING:
        both(position, _LONG_SECONDS)
    for position in _WON:
        new, _, detail = both(position, _WON_SECONDS)
        taken = new.seconds if new.outcome == "N" else math.inf
        yield Figure(f"{position} is N", taken, "s", detail, at_most=_WON_SECONDS)
    new, old, detail = both(_LOST, _LONG_SECONDS)
    assert new.outcome == old.outcome == "P", detail
    unit = "times the first release"
    yield Figure(f"{_LOST}, wall time", new.seconds / old.seconds, unit, detail, at_most=1 / 3)
    yield Figure(f"{_LOST}, memory", new.megabytes / old.megabytes, unit, detail, at_most=1 / 2)


BENCHMARKS = {"frontier": frontier}
