"""The checker against the solver: processor time and peak memory, each in a process of its own."""

import resource
from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, cgtkb

# Three that the automaton settles, and two that search does.
_POSITIONS = "{16,30,56}", "{16,26,88}", "{16,40,52,54}", "{16,21,156}", "{18,22,79}"
_WARM_UP = "{8,10,22}", "{16,23,36}"


def _cost(*arguments: str | Path) -> tuple[float, int]:
    """The processor seconds and the peak megabytes of a command."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = cgtkb(*arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, peak >> 20


def against_the_solver(folder: Path) -> Iterator[Figure]:
    """Whole commands, with no book or citation. A solve includes writing its certificate."""
    proof = folder / "proof.json"
    for i, position in enumerate((*_WARM_UP, *_POSITIONS)):
        chosen = "--no-book", "--no-citations", "--certificate", proof, "--dir", folder / str(i)
        solve, check = _cost("solve", position, *chosen), _cost("check", proof)
        if position in _POSITIONS:
            name, detail = f"check of {position}", f"{check[0]:.1f} s against {solve[0]:.1f} s"
            yield Figure(name, check[0] / solve[0], "times the solve's time", detail, at_most=3)
            detail = f"{check[1]:,} MB against {solve[1]:,} MB"
            yield Figure(name, check[1] / solve[1], "times the solve's memory", detail, at_most=2)


BENCHMARKS = {"checker": against_the_solver}
