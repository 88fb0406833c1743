"""The service against Datasette, which serves the same rows from SQLite."""

import json
import random
import sqlite3
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import kb
from benchmarks.client import fetch, serving
from benchmarks.figures import CGTKB, Figure, cgtkb, seconds

_CONNECTIONS = 8
_ROUNDS = 5
_MOST_LOOKUPS = 18_000
_STORED_LOOKUPS = ("sylver 4,5,11", "group 24.12", "misere {0|*}", "nim 1 2 3", "notakto X........")
_LEAST_COMMAND = sys.executable, "-c", "import duckdb"
_GROUP_BY = (
    "SELECT genus, count(*), count(*) FILTER (WHERE outcome = 'P') "
    "FROM sylver_positions GROUP BY 1 ORDER BY 1"
)


class _Stored(NamedTuple):
    """A route, and the table whose key it takes. `field` is in both the answer and the row."""

    route: str
    parameter: str
    table: str
    key: str
    field: str


_SUBJECTS = (
    _Stored("sylver", "position", "sylver_positions", "position", "nim_value"),
    _Stored("groups", "group", "groups", "label", "presentation"),
    _Stored("misere", "form", "misere_forms", "form", "conjugate"),
)


def against_datasette(folder: Path) -> Iterator[Figure]:
    cgtkb("build", "sylver", "groups", "misere", "misere_modulo", "--dir", folder)
    database = folder / "peer.db"
    labels = {subject: _copy(folder, database, subject) for subject in _SUBJECTS}
    datasette = sys.executable, "-m", "datasette", "serve", "--immutable", str(database)
    with (
        serving(*CGTKB, "serve", "--no-build", "--dir", str(folder)) as ours,
        serving(*datasette, "--setting", "sql_time_limit_ms", "60000") as theirs,
    ):
        for subject in _SUBJECTS:
            yield _lookups(ours, theirs, subject, labels[subject])
        yield _group_by(ours, theirs)


def command_line(folder: Path) -> Iterator[Figure]:
    cgtkb("build", "--dir", folder)
    for lookup in _STORED_LOOKUPS:
        command = *CGTKB, *lookup.split(), "--dir", str(folder)
        runs = [partial(subprocess.check_output, each) for each in (command, _LEAST_COMMAND)]
        times = [list(map(seconds, runs)) for _ in range(2 * _ROUNDS + 1)]
        mine, least = map(statistics.median, zip(*times, strict=True))
        detail = f"{mine:.2f} s against {least:.2f} s, from start to exit"
        yield Figure(f"cgtkb {lookup}", mine / least, "times importing DuckDB", detail, at_most=2)
    for name, arguments in (
        ("SELECT 1", ["sql", "SELECT 1"]),
        ("a query", ["sql", _GROUP_BY]),
        ("a build with nothing to do", ["build"]),
    ):
        taken = seconds(partial(cgtkb, *arguments, "--dir", folder), 5)
        yield Figure(f"command line, {name}", taken, "s", "from start to exit")


def _copy(folder: Path, database: Path, subject: _Stored) -> list[str]:
    """Copy a table, with its key and with lists as JSON. Return a sample of the keys."""
    table, key = subject.table, subject.key
    with kb.connect(folder) as source, closing(sqlite3.connect(database)) as target:
        kinds = {row[0]: row[1] for row in source.sql(f"DESCRIBE {table}").fetchall()}
        cells = [f"to_json({name})" if "[" in kind else name for name, kind in kinds.items()]
        columns = [
            f"{name} {'INTEGER' if kind in ('INTEGER', 'BOOLEAN') else 'TEXT'}"
            for name, kind in kinds.items()
        ]
        target.execute(f"CREATE TABLE {table} ({', '.join(columns)}, PRIMARY KEY ({key}))")
        rows = source.execute(f"SELECT {', '.join(cells)} FROM {table}")
        insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(cells))})"
        while batch := rows.fetchmany(100_000):
            target.executemany(insert, batch)
        target.commit()
        labels = [label for (label,) in target.execute(f"SELECT {key} FROM {table}")]
    return random.Random(0).sample(labels, min(len(labels), _MOST_LOOKUPS))


def _lookups(ours: int, theirs: int, subject: _Stored, labels: list[str]) -> Figure:
    """The servers take turns on the same new objects. The first round only warms them."""
    route, parameter, table, _, field = subject
    rates = []
    for first in range(_ROUNDS + 1):
        texts = [quote(label, safe="") for label in labels[first :: _ROUNDS + 1]]
        mine, my_rate = _load(ours, [f"/api/v1/{route}?{parameter}={text}" for text in texts])
        keys = [text.replace(".", "%2E").replace("%", "~") for text in texts]
        peer, its_rate = _load(theirs, [f"/peer/{table}/{key}.json" for key in keys])
        for answer, row in zip(map(json.loads, mine), map(json.loads, peer), strict=True):
            assert answer["basis"]["kind"] == "stored"
            assert answer[field] == row["rows"][0][row["columns"].index(field)]
        rates.append((my_rate, its_rate))
    my_rate, its_rate = map(statistics.median, zip(*rates[1:], strict=True))
    detail = f"{my_rate:,.0f} requests/s against {its_rate:,.0f}, on {_CONNECTIONS} connections"
    return Figure(f"stored /{route}", my_rate / its_rate, "times Datasette", detail, at_least=10)


def _load(port: int, paths: list[str]) -> tuple[list[bytes], float]:
    bodies: list[bytes] = []
    taken = seconds(lambda: bodies.extend(fetch(port, paths, _CONNECTIONS)))
    return bodies, len(paths) / taken


def _group_by(ours: int, theirs: int) -> Figure:
    mine = partial(fetch, ours, [f"/api/v1/sql?sql={quote(_GROUP_BY)}"])
    peer = partial(fetch, theirs, [f"/peer.json?sql={quote(_GROUP_BY)}"])
    assert json.loads(mine()[0])["rows"] == json.loads(peer()[0])["rows"]
    my_time, its_time = seconds(mine, _ROUNDS), seconds(peer, _ROUNDS)
    detail = f"{my_time * 1e3:,.0f} ms against {its_time * 1e3:,.0f} ms"
    return Figure("group-by", its_time / my_time, "times Datasette", detail, at_least=30)


BENCHMARKS = {"http": against_datasette, "cli": command_line}
