"""The deep solver on four P-positions, against a search on bit masks; and its certificates."""

import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import TypeVar

from benchmarks.figures import Figure, cgtkb, seconds
from kb.sylver import gaps
from kb.sylver.notation import label
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.search.solver import Search

_T = TypeVar("_T")

# Each with the number of states that the usual search enters.
_POSITIONS = {
    (13, 16, 140): 129_414,
    (16, 23, 36): 1_179_780,
    (16, 20, 28, 86, 105): 4_122_547,
    (16, 21, 156): 10_740_605,
}
_WARM_UP = 0b11001110


def _timed(work: Callable[[], _T], repeats: int) -> tuple[float, _T]:
    """The least processor time, and the result."""
    best = math.inf
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        best = min(best, time.process_time() - start)
    return best, result


def _solve(legal: int) -> tuple[int, int]:
    """The reply, and the bytes of every table at the end, when they are largest."""
    with working_in(SearchSession()) as session:
        reply = Search().reply(legal)
    return reply, sum(table.bytes for table in session.tables)


def speed(folder: Path) -> Iterator[Figure]:
    """The solver's speed and memory, against the search on bit masks.

    The baseline's table has the right size from the start, while the solver's grows.
    """
    from benchmarks import bitsets

    bitsets.solve(_WARM_UP, 64)
    Search(compiled=True).reply(_WARM_UP)
    ratios, sizes = [], []
    for numbers, states in _POSITIONS.items():
        legal, repeats = gaps.sieve(numbers, 256) or 0, 3 if states < 2e6 else 1
        slots = 1 << (states * 3 // 2).bit_length()
        usual, found = _timed(partial(bitsets.solve, legal, slots), repeats)
        taken, (reply, size) = _timed(partial(_solve, legal), repeats)
        assert found == (0, states), found
        assert reply == 0
        ratios.append(usual / taken)
        sizes.append(size / states)
        detail = f"{taken:.3f} s against {usual:.3f} s; {size / 2**20:.1f} MB for {states:,} states"
        yield Figure(label(numbers), ratios[-1], "times the search on masks", detail)
    mean = geometric_mean(ratios)
    yield Figure("deep solver", mean, "times the search on masks", "geometric mean", at_least=3)
    detail = "the most of the four, counting the states of the search on masks"
    yield Figure("deep solver's memory", max(sizes), "bytes a state", detail, at_most=48)


def certificates(folder: Path) -> Iterator[Figure]:
    """The time and memory that `cgtkb check` takes for each position.

    Whole commands. `check` fails unless the certificate proves the position to be P.
    """
    path = folder / "proof.json"
    cgtkb("solve", "{13,16,140}", "--no-book", "--certificate", path, "--dir", folder / "warm")
    for position in map(label, _POSITIONS):
        made = seconds(
            partial(cgtkb, "solve", position, "--no-book", "--certificate", path, "--dir", folder)
        )
        start = time.perf_counter()
        memory = cgtkb("check", path)
        detail = (
            f"in {memory >> 20:,} MB; {path.stat().st_size / 2**20:.1f} MB of JSON, "
            f"solved and written in {made:.1f} s"
        )
        yield Figure(f"check of {position}", time.perf_counter() - start, "s", detail)


BENCHMARKS = {"deep": speed, "deep-certificates": certificates}
