"""Exports against DuckDB's own COPY of the same query and against CSV, and their memory."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import duckdb

from benchmarks.figures import Figure, cgtkb, seconds

_WHOLE = "SELECT * FROM sylver_positions"
_QUERIES = {"the whole table": _WHOLE, "sorted": f"{_WHOLE} ORDER BY frobenius, position"}
_COPY = "import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).execute(sys.argv[2])"
_REPEATS = 3


def against_copy(folder: Path) -> Iterator[Figure]:
    """Each side is a command, timed from start to exit."""
    cgtkb("build", "sylver", "--dir", folder)
    for form in "csv", "parquet":
        for name, query in _QUERIES.items():
            out = folder / f"out.{form}"
            ours = seconds(partial(cgtkb, "export", query, "--out", out, "--dir", folder), _REPEATS)
            copy = [sys.executable, "-c", _COPY, folder / "sylver.duckdb"]
            command = [*map(str, copy), f"COPY ({query}) TO '{out}'"]
            theirs = seconds(partial(subprocess.check_output, command), _REPEATS)
            detail = f"{ours:.1f} s against {theirs:.1f} s"
            yield Figure(f"{form} export, {name}", ours / theirs, "times COPY", detail, at_most=1.5)


def against_csv(folder: Path) -> Iterator[Figure]:
    """Each side is a command that writes about 195,000 rows, timed from start to exit."""
    cgtkb("build", "sylver", "misere", "--dir", folder)
    for name, query in ("forms", "FROM misere_simplest"), ("positions", f"{_WHOLE} LIMIT 195000"):
        times = {
            form: seconds(
                partial(cgtkb, "export", query, "--out", folder / f"out.{form}", "--dir", folder),
                _REPEATS,
            )
            for form in ("csv", "md", "tex")
        }
        for form, title in ("md", "Markdown"), ("tex", "LaTeX"):
            ratio = times[form] / times["csv"]
            detail = f"{times[form]:.1f} s against {times['csv']:.1f} s"
            yield Figure(f"{title} export of {name}", ratio, "times CSV", detail, at_most=2)


def memory(folder: Path) -> Iterator[Figure]:
    """The files of `full` take 11 GB of temporary disk."""
    peaks: dict[str, list[int]] = {"csv": [], "parquet": []}
    for profile in "standard", "full":
        cgtkb("build", "sylver", "--profile", profile, "--dir", folder)
        with duckdb.connect(folder / "sylver.duckdb", read_only=True) as source:
            expected = source.execute("SELECT row_count FROM coverage").fetchall()
        for form, found in peaks.items():
            out = folder / f"out.{form}"
            found.append(cgtkb("export", _WHOLE, "--out", out, "--dir", folder))
            assert duckdb.execute(f"SELECT count(*) FROM '{out}'").fetchall() == expected
            out.unlink()
    for form, (small, large) in peaks.items():
        detail = f"{large >> 20:,} MB against {small >> 20:,} MB, for 20 times the rows"
        name = f"memory of a {form} export of full"
        yield Figure(name, large / small, "times that of standard", detail, at_most=1.5)


BENCHMARKS = {"exports": against_copy, "exports-text": against_csv, "exports-full": memory}
