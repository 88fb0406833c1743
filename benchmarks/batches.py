"""Lists of stored objects, against a lookup for each line; and of hard ones, against one worker."""

import csv
import random
import resource
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path

import kb
from benchmarks.figures import CGTKB, Figure, cgtkb, seconds
from kb.registry import LOOKUPS
from kb.store.datasets import Store
from kb.text import jsontext

_LINES = 100_000
_SINGLE_LOOKUPS = 5_000
# For each subject, the query of its labels.
_STORED = {
    "sylver": "SELECT position FROM sylver_positions",
    "groups": "SELECT label FROM groups",
    "misere": "SELECT form FROM misere_forms",
}


def _batch(subject: str, lines: Sequence[str], folder: Path, *flags: str) -> float:
    """The CPU seconds of a batch, from start to exit."""
    listed, answered = folder / "list.txt", folder / "answers.csv"
    listed.write_text("\n".join(lines))
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with answered.open("w") as file:
        whole = [*CGTKB, "batch", subject, str(listed), "--dir", str(folder), *flags]
        subprocess.run(whole, stdout=file, stderr=subprocess.DEVNULL, check=True)
    taken = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    with answered.open() as file:
        assert sum(1 for _ in csv.DictReader(file)) == len(lines)
    return taken


def _one_by_one(subject: str, lines: Sequence[str], folder: Path) -> float:
    """The CPU seconds of a library lookup for each line, with the answer written as JSON."""
    lookup, store, start = LOOKUPS[subject], Store(folder), time.process_time()
    for line in lines:
        question = lookup.question({lookup.parameters[0].name: line})
        jsontext.dumps(lookup.answer(question, store, 0))
    return time.process_time() - start


def stored_lines(folder: Path) -> Iterator[Figure]:
    """A list's time is the median of three runs. That of single lookups is scaled up."""
    cgtkb("build", "sylver", "groups", "misere", "misere_modulo", "--dir", folder)
    for subject, query in _STORED.items():
        with kb.connect(folder) as connection:
            labels = sorted(label for (label,) in connection.execute(query).fetchall())
        times = -(-_LINES // len(labels))
        lines = random.Random(0).sample(labels, _LINES, counts=[times] * len(labels))
        listed = statistics.median(_batch(subject, lines, folder) for _ in range(3))
        single = _one_by_one(subject, lines[:_SINGLE_LOOKUPS], folder) * _LINES / _SINGLE_LOOKUPS
        detail = f"{listed:.1f} CPU s against {single:.0f}"
        name = f"{_LINES:,} stored lines of {subject}"
        yield Figure(name, single / listed, "times single lookups", detail)


def columns(folder: Path) -> Iterator[Figure]:
    """Each game's answer function over a column of stored labels."""
    cgtkb("build", "sylver", "groups", "misere", "misere_modulo", "--dir", folder)
    for subject, query in _STORED.items():
        function = f"{LOOKUPS[subject].command_name}_answer"
        with kb.connect(folder) as connection:
            connection.execute(
                f"CREATE TABLE asked AS FROM ({query}) t(x) ORDER BY hash(x) LIMIT {_LINES}"
            )
            lines = [label for (label,) in connection.execute("FROM asked").fetchall()]
            start = time.process_time()
            connection.execute(f"SELECT count({function}(x).basis) FROM asked").fetchall()
            row = (time.process_time() - start) / len(lines)
        single = _one_by_one(subject, lines[:_SINGLE_LOOKUPS], folder) / _SINGLE_LOOKUPS
        detail = f"{row * 1e6:.0f} µs a row against {single * 1e6:.0f}"
        yield Figure(f"{function} over a column", single / row, "times single lookups", detail)


def computed_lines(folder: Path) -> Iterator[Figure]:
    lines = ["cricket({},{},{}|{},{},{})".format(*each) for each in product((1, 2, 3), repeat=6)]
    run = partial(_batch, "misere", lines, folder, "--budget", "60")
    one, every = seconds(partial(run, "--workers", "1")), seconds(run)
    detail = f"{every:.1f} s against {one:.1f} s"
    yield Figure(f"{len(lines)} computed lines", one / every, "times one worker", detail)


BENCHMARKS = {"batch": stored_lines, "batch-sql": columns, "batch-cores": computed_lines}
