"""The book: results that cgtkb has proved, shipped in data/sylver/book.csv.

An entry assumes no citation, and no entry that was not checked before it. `python -m scripts.book`
proves and writes each.
"""

import csv
import io
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Literal

from kb.core import resources
from kb.core.atomic import write_whole
from kb.sylver.position import Position

FILE = "data/sylver/book.csv"


@dataclass(frozen=True)
class Entry:
    """A proved result, with the command that proved it and what that cost.

    `winning_moves` need not be all. `checked` says how a certificate was verified, if one was.
    """

    position: Position
    outcome: Literal["N", "P"]
    winning_moves: tuple[int, ...]
    command: str
    cpu_seconds: float
    memory_mb: int
    checked: Literal["independent", "kernels"] | None


@cache
def entries() -> dict[str, Entry]:
    """Every entry of the book that ships, by its position's label."""
    return read(resources.path(FILE))


def read(path: Path) -> dict[str, Entry]:
    """The entries in a file, by label."""
    checks: dict[str, Literal["independent", "kernels"] | None]
    checks = {"independent": "independent", "kernels": "kernels", "": None}
    listed = (
        Entry(
            Position(tuple(map(int, row["position"].split()))),
            "P" if row["outcome"] == "P" else "N",
            tuple(map(int, row["winning_moves"].split())),
            row["command"],
            float(row["cpu_seconds"]),
            int(row["memory_mb"]),
            checks[row["checked"]],
        )
        for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    )
    return {entry.position.label: entry for entry in listed}


def add(path: Path, entry: Entry) -> None:
    """Write an entry into a file, in place of any other for its position."""
    held = (read(path) if path.exists() else {}) | {entry.position.label: entry}
    text = io.StringIO()
    writer = csv.DictWriter(text, [field.name for field in fields(Entry)], lineterminator="\n")
    writer.writeheader()
    for each in sorted(held.values(), key=lambda each: each.position.generators):
        lists = {"position": each.position.generators, "winning_moves": each.winning_moves}
        writer.writerow(vars(each) | {name: " ".join(map(str, x)) for name, x in lists.items()})
    write_whole(path, [text.getvalue().encode()])
