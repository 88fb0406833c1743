"""Lists of stored objects, against the first release; and of hard ones, against one worker."""

import csv
import random
import resource
import shutil
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path

import kb
from benchmarks.figures import CGTKB, Figure, cgtkb, seconds
from benchmarks.released import Released

_LINES = 100_000
# For each subject: its labels, a column to compare, and how many lines the first release answers.
_STORED = {
    "sylver": ("SELECT position FROM sylver_positions", "pairs", _LINES),
    "group": ("SELECT label FROM groups", "gen_winning_moves", _LINES // 20),
    "misere": ("SELECT form FROM misere_forms", "universes", _LINES // 20),
}


def _batch(
    command: Sequence[str], subject: str, lines: Sequence[str], folder: Path, *flags: str
) -> tuple[float, list[dict[str, str]]]:
    """The CPU seconds of a batch, from start to exit, and its rows."""
    listed, answered = folder / "list.txt", folder / "answers.csv"
    listed.write_text("\n".join(lines))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with answered.open("w") as file:
        whole = [*command, "batch", subject, str(listed), "--dir", str(folder), *flags]
        subprocess.run(whole, stdout=file, stderr=subprocess.DEVNULL, check=True)
    taken = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    with answered.open() as file:
        return taken, list(csv.DictReader(file))


def stored_lines(folder: Path) -> Iterator[Figure]:
    """Our time is the median of three runs, which take turns with the first release's two.

    Where that answers only some lines, its time after starting is scaled up.
    """
    released, old, new = Released.unpack(folder), folder / "old", folder / "new"
    released.run("build", "sylver", "groups", "misere", "--dir", old)
    cgtkb(
        "build", "sylver", "groups", "misere", "misere_modulo", "--dir", shutil.copytree(old, new)
    )
    for subject, (query, column, count) in _STORED.items():
        with kb.connect(new) as connection:
            labels = sorted(label for (label,) in connection.execute(query).fetchall())
        times = -(-_LINES // len(labels))
        lines = random.Random(0).sample(labels, _LINES, counts=[times] * len(labels))
        ours = partial(_batch, CGTKB, subject, lines, new)
        first = ours()[0]
        start, _ = _batch(released.cgtkb, subject, lines[:1], old)
        second = ours()[0]
        theirs, expected = _batch(released.cgtkb, subject, lines[:count], old)
        theirs = start + (theirs - start) * _LINES / count
        third, rows = ours()
        mine = statistics.median((first, second, third))
        assert [row[column] for row in rows[:count]] == [row[column] for row in expected]
        detail = f"{mine:.1f} CPU s against {theirs:.0f}"
        name = f"{_LINES:,} stored lines of {subject}"
        yield Figure(name, theirs / mine, "times the first release", detail, at_least=10)


def computed_lines(folder: Path) -> Iterator[Figure]:
    lines = ["cricket({},{},{}|{},{},{})".format(*each) for each in product((1, 2, 3), repeat=6)]
    run = partial(_batch, CGTKB, "misere", lines, folder, "--budget", "60")
    one, every = seconds(partial(run, "--workers", "1")), seconds(run)
    detail = f"{every:.1f} s against {one:.1f} s"
    yield Figure(f"{len(lines)} computed lines", one / every, "times one worker", detail)


BENCHMARKS = {"batch": stored_lines, "batch-cores": computed_lines}
