"""The derived tables, such as the user's own records: each a dataset that is built in memory."""

import json
import threading
import time
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

from kb.core import resources
from kb.core.errors import Error, NotBuilt
from kb.registry import DERIVED_TABLES
from kb.store.datasets import Coverage, DatasetFile, Store, host
from kb.store.fingerprint import fingerprint
from kb.store.folder import Folder, Identity, dataset_path, identity
from kb.store.quoting import identifier, literal
from kb.subject import DerivedTable, Rows

_NAMED = 3
_FORMAT = 1
_MOST_HELD = 24
_SLOW_SECONDS = 2.0
# The request that asks for a renewal is answered before that competes for the interpreter.
_HEAD_START_SECONDS = 0.2


class Derived(NamedTuple):
    """A derived table: its coverage, the files that it leaves out, and its rows."""

    coverage: Coverage
    faults: Sequence[str]
    rows: Sequence[tuple[Any, ...]]


# The latest rows of each table, with the state of the files that they follow from.
_held: dict[tuple[Path, str], tuple[object, Derived]] = {}
_lock = threading.Lock()


def derive(store: Store, declared: DerivedTable) -> Derived:
    """A derived table as it is now. Raises NotBuilt if its sources contradict each other."""
    key, state = (store.folder, declared.dataset), declared.state(store.folder)
    if (held := _held.get(key)) and held[0] == state:
        return held[1]
    try:
        content = declared.rows(store)
    except Error as error:
        raise NotBuilt(f"the table {declared.table} cannot be made: {error}") from None
    statement = " ".join(filter(None, [declared.statement, content.remark, _left_out(content)]))
    included = declared.included(store)
    count = len(content.rows) + sum(each.row_count for each in included)
    parts = fingerprint(content.rows), *(each.fingerprint for each in included)
    digest = f"{sum(int(part, 16) for part in parts) % 2**64:016x}"
    coverage = Coverage(declared.table, statement, {}, count, content.unknown, _FORMAT, digest)
    derived = Derived(coverage, content.faults, content.rows)
    with _lock:
        if len(_held) >= _MOST_HELD:
            del _held[next(iter(_held))]
        _held[key] = state, derived
    return derived


def create(connection: duckdb.DuckDBPyConnection, catalog: str, schemas: Iterable[str]) -> None:
    """Attach a database in memory that holds the tables of these files of sql/schema/, empty."""
    connection.execute(f"ATTACH ':memory:' AS {catalog}")
    with connection.cursor() as cursor:
        cursor.execute(f"USE {catalog}")
        for schema in schemas:
            cursor.execute(resources.read(f"sql/schema/{schema}.sql"))


def as_json(rows: Iterable[Iterable[object]]) -> str:
    """Rows as one text for `selecting`. Binding the values one by one is a hundred times slower."""
    return json.dumps([{f"c{place}": value for place, value in enumerate(row)} for row in rows])


def selecting(connection: duckdb.DuckDBPyConnection, table: str, text: str) -> str:
    """A query with a table's columns, and the rows in a SQL expression whose value is `as_json`."""
    empty = connection.sql(f"FROM {table}")
    structure = json.dumps([{f"c{place}": str(kind) for place, kind in enumerate(empty.types)}])
    rows = f"SELECT unnest(from_json_strict({text}, {literal(structure)}), max_depth := 2)"
    return f"FROM ({rows}) AS given({', '.join(map(identifier, empty.columns))})"


def insert(
    connection: duckdb.DuckDBPyConnection, table: str, rows: Iterable[Iterable[object]]
) -> None:
    """Add rows to a table."""
    connection.execute(
        f"INSERT INTO {table} {selecting(connection, table, literal(as_json(rows)))}"
    )


class _DerivedFile(DatasetFile):
    """A database in memory that holds a derived table as a dataset's file would.

    The rows that it includes from built tables are counted in its coverage, and are not copied.
    """

    def __init__(self, connection: duckdb.DuckDBPyConnection, store: Store, name: str) -> None:
        self._derived_table = derive(store, DERIVED_TABLES[name])
        super().__init__(connection, store.folder, name)

    def _attach(self, folder: Path) -> None:
        create(self._host, self.catalog, ("coverage", "dataset", self.name))
        coverage, _, rows = self._derived_table
        for table, content in (
            ("format", [(self.name, _FORMAT)]),
            ("coverage", [astuple(coverage)]),
            (identifier(coverage.table_name), rows),
        ):
            insert(self._host, f"{self.catalog}.{table}", content)


def attach(connection: duckdb.DuckDBPyConnection, folder: Path, dataset: str) -> DatasetFile:
    """Attach any readable dataset: a built file, or a derived table."""
    if dataset in DERIVED_TABLES:
        return _DerivedFile(connection, Store(folder), dataset)
    return DatasetFile(connection, folder, dataset)


def identity_of(folder: Path, dataset: str) -> Identity:
    """A value that changes when a readable dataset does; None when it is not built."""
    if dataset in DERIVED_TABLES:
        return 0, 0, hash(DERIVED_TABLES[dataset].state(folder))
    return identity(dataset_path(folder, dataset))


class KnowledgeBase(Store):
    """A store that also opens the derived tables as datasets."""

    def __init__(self, folder: Folder = None, *, resident: bool = False) -> None:
        super().__init__(folder, resident=resident)
        self._deriving = {dataset: threading.Lock() for dataset in DERIVED_TABLES}
        self._is_slow = False
        self._renewing = threading.Lock()

    def open(self, dataset: str) -> DatasetFile:
        """The current file of a dataset.

        One thread derives a table at a time. Meanwhile the others get it as it was, if it was open.
        Once a table has proved slow, a server derives them in the background. Queries have their
        own connections, and so never see such a file.
        """
        if dataset not in DERIVED_TABLES:
            return super().open(dataset)
        held = self._open.get(dataset)
        if held and self._is_slow and self.resident:
            if self._renewing.acquire(blocking=False):
                renewal = threading.Timer(_HEAD_START_SECONDS, self._renew)
                renewal.daemon = True
                renewal.start()
            return held[1]
        return held[1] if held and self._deriving[dataset].locked() else self._derive(dataset)

    def _renew(self) -> None:
        try:
            for dataset in DERIVED_TABLES:
                try:
                    self._derive(dataset)
                except NotBuilt:
                    self._open.pop(dataset, None)  # the next to open it is told why
        finally:
            self._renewing.release()

    def _derive(self, dataset: str) -> DatasetFile:
        current, held = identity_of(self.folder, dataset), self._open.get(dataset)
        if held and held[0] == current:
            return held[1]
        with self._deriving[dataset]:
            held, start = self._open.get(dataset), time.thread_time()
            if held is None or held[0] != current:
                held = self._open[dataset] = current, _DerivedFile(host(), self, dataset)
                self._is_slow |= time.thread_time() - start > _SLOW_SECONDS
            return held[1]


def _left_out(content: Rows) -> str:
    faults = content.faults
    more = f"; and {len(faults) - _NAMED:,} more" if len(faults) > _NAMED else ""
    return f"Left out: {'; '.join(faults[:_NAMED])}{more}." if faults else ""
