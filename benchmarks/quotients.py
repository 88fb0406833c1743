"""Benchmarks of misère quotients, against the times of Siegel's MisereSolver.

That cannot be installed from a registry, so its CPU seconds are recorded here, as measured once on
two shared x86-64 cores. On another machine the ratios are only a guide.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, seconds
from kb.misere import lookup_quotient

# The code, the last heap, and MisereSolver's seconds.
_CASES = ("0.26", 30, 1.3), ("0.4", 30, 1.5), ("0.07", 33, 9.6), ("0.57", 60, 12), ("0.35", 17, 39)


def quotients(folder: Path) -> Iterator[Figure]:
    """Time each quotient from its question to its presentation, with the kernels loaded."""
    ask = partial(lookup_quotient, budget=600, folder=folder)
    ask("0.123")
    yield Figure("Kayles", seconds(partial(ask, "kayles"), 3), "s", "with its period", at_most=2)
    for code, heaps, recorded in _CASES:
        taken = seconds(partial(ask, code, heaps), 3)
        detail = f"order {ask(code, heaps).quotient_order:,} in {taken:.2f} s against {recorded} s"
        yield Figure(f"{code} to heap {heaps}", recorded / taken, "times MisereSolver", detail, 2)


BENCHMARKS = {"quotients": quotients}
