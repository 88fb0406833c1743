"""Benchmarks of Nim and Notakto: the census, the proof, the build, and large lookups."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, seconds
from kb.nim import census, grid, quotient, solve_nim, solve_notakto
from kb.nim.plain import Search, add
from kb.text import jsontext
from loaders.loader import loader_for
from loaders.runner.build import build

_BOARDS = 4


def tables(folder: Path) -> Iterator[Figure]:
    """Time the census against the plain search, then the proof and the builds.

    The plain search is handed the list of sums, so it is timed for solving alone.
    """
    _, moves = grid.numbered()
    sums = [add(*row) for row in census.solve(moves, _BOARDS).sums.tolist()]
    search = Search(moves)
    plain = seconds(lambda: [(search.nim_value(each), search.is_misere_p(each)) for each in sums])
    taken = seconds(lambda: census.solve(moves, _BOARDS), 3)
    detail = f"{len(sums):,} sums in {taken:.2f} s against {plain:.2f} s"
    yield Figure("Notakto census", plain / taken, "times the plain search", detail)
    proof = seconds(lambda: quotient.checked(quotient.derive()), 3)
    yield Figure("Notakto monoid", proof, "s", "derived and proved")
    loader = loader_for("nim")
    build(folder, loader, loader.requested("tiny", {}))  # compiles the fingerprint
    for profile, boards in loader.bounds[0].profiles.items():
        bounds = {"boards": boards}
        taken = seconds(partial(build, folder, loader, bounds, rebuild=True))
        yield Figure(f"{profile} nim", taken, "s", "from nothing to the published file")


def lookups(folder: Path) -> Iterator[Figure]:
    """Time lookups from text to JSON. Odd numbers of equal parts have the most winning moves."""
    cases: dict[str, Callable[[], object]] = {
        "1 board": partial(solve_notakto, grid.EMPTY),
        "50 boards": partial(solve_notakto, f"49*{grid.EMPTY} ....X...."),
        "999 boards": partial(solve_notakto, f"999*{grid.EMPTY}", play="normal"),
        "999 heaps of 1": partial(solve_nim, "1 " * 999),
        "65 heaps of 1,000 digits": partial(solve_nim, ("9" * 1000 + " ") * 65),
    }

    def body(name: str) -> str:
        return jsontext.dumps(cases[name]())

    for name in cases:
        detail = f"{len(body(name)):,} bytes"
        yield Figure(f"lookup of {name}", 1000 * seconds(partial(body, name), 9), "ms", detail)


BENCHMARKS = {"nim": tables, "nim-lookups": lookups}
