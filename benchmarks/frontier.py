"""Positions at the published frontier, with no book and no citation."""

import math
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.figures import CGTKB, Figure, peak_memory
from kb.sylver import Position
from kb.sylver.stored import user_results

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


def _solve(position: Position, budget: int, folder: Path) -> _Solve:
    """Solve the position in a new, empty knowledge base."""
    base, start = Path(mkdtemp(dir=folder)), time.perf_counter()
    command = *CGTKB, "solve", "--no-citations", "--no-book"
    peak = peak_memory(*command, position.label, "--budget", str(budget), "--dir", base)
    taken = time.perf_counter() - start
    kept = user_results.kept_in(base).answer(position, citations=False, book=False)
    return _Solve(kept.outcome if kept else None, taken, peak >> 20)


def frontier(folder: Path) -> Iterator[Figure]:
    for position in _WARMING:
        _solve(position, _LONG_SECONDS, folder)
    for position in _WON:
        solve = _solve(position, _WON_SECONDS, folder)
        taken = solve.seconds if solve.outcome == "N" else math.inf
        yield Figure(f"{position} is N", taken, "s", str(solve), at_most=_WON_SECONDS)
    solve = _solve(_LOST, _LONG_SECONDS, folder)
    assert solve.outcome == "P", solve
    yield Figure(f"{_LOST} is P", solve.seconds, "s", str(solve))


BENCHMARKS = {"frontier": frontier}
