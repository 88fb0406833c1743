"""The results that ship with cgtkb, as facts: the book of its own proofs, and the citations."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Literal

from kb.core import resources
from kb.core.atomic import write_whole
from kb.core.basis import Basis
from kb.sylver import cited
from kb.sylver.answer import Proof
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.index import FactIndex
from kb.sylver.notation import name_of
from kb.sylver.position import Position

# The book: results that cgtkb has proved, shipped in data/sylver/book.csv.
# An entry assumes no citation, and no entry that was not checked before it. `python -m
# scripts.book` proves and writes each.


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
    checked: Literal["independent"] | None


@cache
def entries() -> dict[str, Entry]:
    """Every entry of the book that ships, by its position's label."""
    return read(resources.path(FILE))


def proof(label: str) -> Proof | None:
    """Who proved and published an entry of the book, or None if there is no such entry."""
    if (entry := entries().get(label)) is None:
        return None
    published = cited.published(label, entry.outcome)
    return Proof("cgtkb", None, entry.checked, published, certificate(label) is not None)


def certificate(label: str) -> Path | None:
    """The file of an entry's certificate, if it has one."""
    return _certificates().get(name_of(label))


@cache
def _certificates() -> dict[str, Path]:
    paths = resources.path("data/sylver/certificates").iterdir()
    return {path.name.partition(".")[0]: path for path in paths}


def read(path: Path) -> dict[str, Entry]:
    """The entries in a file, by label."""
    checks: dict[str, Literal["independent"] | None]
    checks = {"independent": "independent", "": None}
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


@cache
def knowledge(*, citations: bool = True, book: bool = True) -> Knowledge:
    """What is known with no knowledge base."""
    return Knowledge(indexes(citations=citations, book=book), citations=citations, book=book)


def indexes(*, citations: bool, book: bool) -> list[FactIndex]:
    """The index of each source that may be used."""
    return [make() for make, is_used in ((_book, book), (_citations, citations)) if is_used]


def citing(names: Iterable[str]) -> Knowledge:
    """What follows from these cited results alone."""
    return Knowledge([_index_of(names)])


@cache
def _book() -> FactIndex:
    return FactIndex(
        Fact(
            entry.position,
            entry.outcome,
            entry.winning_moves,
            Basis("stored", f"read from the book's entry {label}", book=(label,)),
        )
        for label, entry in entries().items()
    )


@cache
def _citations() -> FactIndex:
    return _index_of(cited.results())


def _index_of(names: Iterable[str]) -> FactIndex:
    named = ((name, result) for name in names if (result := cited.results().get(name)))
    return FactIndex(
        Fact(result.position, result.outcome, result.winning_moves, cited.basis(name))
        for name, result in named
    )
