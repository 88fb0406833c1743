"""The census: its kernel and its whole load against the plain solver, and the size of `full`."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.figures import Figure, cgtkb, seconds
from kb.store.datasets import Store
from kb.sylver import plain
from kb.sylver.census import by_genus
from loaders.loader import loader_for
from loaders.runner.build import build

_GENUS = 26


def speed(folder: Path) -> Iterator[Figure]:
    """The census kernel and the whole load, as ratios to the plain solver.

    The plain solver is handed the list of positions, so it is timed for solving alone.
    """
    loader = loader_for("sylver")
    build(folder, loader, {"genus": 5})  # compiles the kernels, or loads them
    positions = by_genus.solve(_GENUS).legal.tolist()
    count = len(positions)

    def solve_plainly() -> None:
        memo: dict[int, plain.Value] = {}
        for legal in positions:
            plain.value(legal, memo)

    baseline = seconds(solve_plainly)

    def ratio(name: str, taken: float, target: float | None) -> Figure:
        rates = f"{count / taken:,.0f} positions/s ({taken:.2f} s) against {count / baseline:,.0f}"
        return Figure(name, baseline / taken, "times the plain solver", rates, at_least=target)

    yield ratio("census kernel", seconds(lambda: by_genus.solve(_GENUS), 5), 50)
    load = seconds(lambda: build(folder, loader, {"genus": _GENUS}, rebuild=True), 5)
    yield ratio("census load, kernel to published file", load, 8)
    command = seconds(lambda: cgtkb("build", "sylver", "--rebuild", "--dir", folder), 3)
    yield ratio("the same as a command, with its imports", command, None)


def full(folder: Path) -> Iterator[Figure]:
    """The peak memory and the file size of the census and the enders in the profile `full`."""
    for dataset, most_bytes in ("sylver", 32), ("enders", None):
        yield from _full(folder, dataset, most_bytes)


def _full(folder: Path, dataset: str, most_bytes: int | None) -> Iterator[Figure]:
    peaks: list[int] = []
    arguments = "build", dataset, "--profile", "full", "--rebuild", "--dir", str(folder)
    taken = seconds(lambda: peaks.append(cgtkb(*arguments)))
    rows = Store(folder).open(dataset).coverage[0].row_count
    size = (folder / f"{dataset}.duckdb").stat().st_size
    detail = f"{rows:,} rows in {taken:.0f} s"
    yield Figure(f"full {dataset}, peak memory", peaks[0] / 1e9, "GB", detail, at_most=4)
    detail = f"{size / 1e6:,.0f} MB"
    yield Figure(f"full {dataset}, on disk", size / rows, "bytes a row", detail, at_most=most_bytes)


BENCHMARKS = {"census": speed, "census-full": full}
