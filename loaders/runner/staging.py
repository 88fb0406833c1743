"""The staging file: it is filled shard by shard, checked, and renamed over the published one."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import duckdb

from kb.core import atomic, errors, resources
from kb.core.progress import report
from kb.store.datasets import Coverage, Damaged, DatasetFile, host
from kb.store.folder import dataset_path
from kb.store.quoting import identifier, literal
from loaders.loader import Bounds, BuildFailed, Loader, Shard, widest

if TYPE_CHECKING:
    import pyarrow as pa


class Entry(NamedTuple):
    """An entry of the shard log: what one shard added to one table."""

    shard: str
    bounds: Bounds
    table_name: str
    row_count: int
    unknown_count: int
    fingerprint: int


def read(run_sql: Callable[[str], list[tuple[Any, ...]]]) -> list[Entry]:
    """The entries of the file that `run_sql` runs statements on."""
    rows = run_sql("store/ledger.sql")
    return [Entry(shard, json.loads(bounds), *rest) for shard, bounds, *rest in rows]


def begun(entries: Sequence[Entry]) -> dict[str, int]:
    """Return the least bounds whose plan includes every finished shard."""
    return widest(*(entry.bounds for entry in entries))


def coverage_of(loader: Loader, entries: Sequence[Entry]) -> list[Coverage]:
    """The rows of the table `coverage` that the shard log supports.

    Raises BuildFailed unless the finished shards are exactly the plan for some bounds.
    """
    bounds = begun(entries)
    planned = {shard.name for shard in loader.plan(bounds)}
    if odd := sorted(planned ^ {entry.shard for entry in entries}):
        raise BuildFailed(f"the shard log and the plan disagree on the shard '{odd[0]}'")
    rows = []
    for table in loader.tables:
        own = [entry for entry in entries if entry.table_name == table.name]
        rows.append(
            Coverage(
                table_name=table.name,
                statement=table.statement(bounds),
                bounds=bounds,
                row_count=sum(entry.row_count for entry in own),
                unknown_count=sum(entry.unknown_count for entry in own),
                version=loader.format_version,
                fingerprint=f"{sum(entry.fingerprint for entry in own) % 2**64:016x}",
            )
        )
    return rows


# DuckDB 1.1 and later read this storage format, and it costs no space here.
_STORAGE_VERSION = "v1.0.0"


class Staging:
    """The staging file of one dataset. The caller holds the dataset's lock."""

    def __init__(self, folder: Path, loader: Loader, threads: int) -> None:
        self._loader = loader
        self._published = dataset_path(folder, loader.name)
        self._path = folder / f"{loader.name}.staging"
        self._wal = folder / f"{loader.name}.staging.wal"
        self._settings = {
            "threads": str(threads),
            "memory_limit": "1GB",
            "temp_directory": "",
            # Merging the shards' short row groups would rewrite them and leave a third as holes.
            "max_vacuum_tasks": "0",
        }
        self._connection = host(**self._settings)

    def close(self) -> None:
        """Close the file, which stays for a later build to resume."""
        self._connection.close()

    def resume(self) -> bool:
        """Open what an interrupted build left. False if there is nothing, or nothing usable."""
        return self._path.exists() and self._attach_if_sound()

    def start_empty(self) -> None:
        """Start a new file, with the schema and no rows."""
        with self._starting():
            pass

    def start_from_published(self) -> None:
        """Start from the published file's rows, in today's format. Raises Damaged."""
        with host(**self._settings) as connection:
            published = DatasetFile(connection, self._published.parent, self._loader.name)
            try:
                if published.version < self._loader.format_version:
                    self._upgrade(published)
                else:
                    self._copy()
            except Damaged:
                self.discard()
                raise

    def _copy(self) -> None:
        self.discard()
        copy = self._path.with_suffix(".copy")
        try:
            shutil.copyfile(self._published, copy)
            _flush(copy)
            copy.replace(self._path)
        finally:
            copy.unlink(missing_ok=True)
        if not self._attach_if_sound():
            raise Damaged.of(self._loader.name)

    def _upgrade(self, published: DatasetFile) -> None:
        """Start a new file with the rows and the shard log of one of an older format.

        One more entry for each table adds what the upgrade changed in its fingerprint. So a row
        that was wrong before still fails `verify`.
        """
        import pyarrow as pa

        from loaders.runner.fingerprint import fingerprint

        assert self._loader.upgrade
        report(f"upgrading from format {published.version}", None)
        entries = read(published.rows)
        shard, bounds, *_ = entries[-1]
        with self._starting():
            for storage in dict.fromkeys(each.storage or each.name for each in self._loader.tables):
                columns = self.columns(storage)
                for old in published.batches(storage):
                    new = self._loader.upgrade(storage, old, published.version)
                    self._connection.from_arrow(new.select(columns)).insert_into(storage)
            for table in self._loader.tables:
                rows = self._connection.sql(f"FROM {identifier(table.name)}").to_arrow_reader()
                change = sum(fingerprint(pa.Table.from_batches([batch])) for batch in rows)
                change -= sum(map(fingerprint, published.batches(table.name)))
                entries.append(Entry(shard, bounds, table.name, 0, 0, change % 2**64))
            self._insert("ledger", [entry._asdict() for entry in entries])

    @contextmanager
    def _starting(self) -> Iterator[None]:
        """Make a new file. Its schema is committed together with what the block adds."""
        self.discard()
        self._attach()
        with self._transaction():
            for schema in "dataset", "coverage", self._loader.name:
                self._connection.execute(resources.read(f"sql/schema/{schema}.sql"))
            name, version = self._loader.name, self._loader.format_version
            self._insert("format", [{"dataset": name, "version": version}])
            yield

    def _attach_if_sound(self) -> bool:
        """Attach the file, and say whether it has today's format and every block of it reads."""
        try:
            self._attach()
            found = self.run_sql("store/format.sql")
            if found != [(self._loader.name, self._loader.format_version)]:
                return False
            for (table,) in self.run_sql("store/tables.sql"):
                self.run_sql("store/read_through.sql", table=table)
        except duckdb.Error as error:
            # The file is sound, and may hold hours of work.
            if is_disk_full(error) or isinstance(error, duckdb.OutOfMemoryException):
                raise
            return False
        return True

    def discard(self) -> None:
        """Remove the file and its log."""
        self.close()
        self._connection = host(**self._settings)
        for path in self._wal, self._path, self._path.with_suffix(".copy"):
            path.unlink(missing_ok=True)

    def run_sql(self, statement: str, **parameters: object) -> list[tuple[Any, ...]]:
        """The rows of a statement, which is given by its path under sql/."""
        return self._connection.execute(resources.read(f"sql/{statement}"), parameters).fetchall()

    def columns(self, table: str) -> list[str]:
        """The names of a table's columns, in order."""
        return [name for name, *_ in self.run_sql("store/columns.sql", table=table)]

    def entries(self) -> list[Entry]:
        """The shard log's entries."""
        return read(self.run_sql)

    def commit(self, rows: Mapping[str, pa.Table], entries: Sequence[Entry]) -> None:
        """Add rows, by storage table, with their shard log entries: all of it or none."""
        with self._transaction():
            for table, added in rows.items():
                self._connection.from_arrow(added).insert_into(table)
            self._insert("ledger", [entry._asdict() for entry in entries])

    def withdraw(self, plan: Sequence[Shard]) -> None:
        """Delete the shards that are not in a plan, if the loader can."""
        strays = {entry.shard for entry in self.entries()} - {shard.name for shard in plan}
        if self._loader.withdraw and strays:
            statement = resources.read(f"sql/{self._loader.withdraw}")
            with self._transaction():
                for shard in strays:
                    self._connection.execute(statement.format(shard=literal(shard)))
                    self._connection.execute("DELETE FROM ledger WHERE shard = ?", [shard])

    def publish(self) -> None:
        """Check the file, write its coverage, and rename it over the published one.

        A file that fails its checks is removed, so that the next build starts afresh.
        """
        try:
            for table in self._loader.tables:
                if table.prune:
                    self._prune(table.name, table.prune)
            coverage = coverage_of(self._loader, self.entries())
            for row in coverage:
                self._check_count(row.table_name, row.row_count)
            self._loader.check(self.run_sql)
        except BuildFailed:
            self.discard()
            raise
        with self._transaction():
            self._connection.execute("DELETE FROM coverage")
            for table, row in zip(self._loader.tables, coverage, strict=True):
                details = self.run_sql(table.details)[0][0] if table.details else ""
                self._insert("coverage", [asdict(row) | {"statement": row.statement + details}])
        # A file that is moved without its log opens without complaint and lacks rows.
        self._connection.execute("CHECKPOINT")
        self.close()
        if self._wal.exists():
            raise BuildFailed("the staging file's log could not be merged into it")
        atomic.replace_under_readers(self._path, self._published)
        if os.name == "posix":
            _flush(self._published.parent)

    def _prune(self, table: str, statement: str) -> None:
        """Delete the rows that others supersede.

        Counts and fingerprints are sums, so one more entry takes the deleted rows off both.
        """
        from loaders.runner.fingerprint import fingerprint

        shard, bounds, *_ = self.entries()[-1]
        with self._transaction():
            deleted = self._connection.sql(resources.read(f"sql/{statement}"))
            gone = cast("pa.Table", deleted.to_arrow_table())
            entry = Entry(shard, bounds, table, -len(gone), 0, -fingerprint(gone) % 2**64)
            self._insert("ledger", [entry._asdict()])

    def _check_count(self, table: str, entered: int) -> None:
        ((found,),) = self._connection.execute(
            f"SELECT count(*) FROM {identifier(table)}"
        ).fetchall()
        if found != entered:
            raise BuildFailed(f"{table} has {found:,} rows, and its shard log says {entered:,}")

    def _attach(self) -> None:
        self._connection.execute(
            f"ATTACH {literal(self._path)} AS staging "
            f"(TYPE duckdb, STORAGE_VERSION '{_STORAGE_VERSION}'); USE staging"
        )

    def _insert(self, table: str, rows: Sequence[Mapping[str, object]]) -> None:
        import pyarrow as pa

        def cell(value: object) -> str:
            return json.dumps(value) if isinstance(value, Mapping) else str(value)

        texts = pa.Table.from_pylist([{name: cell(row[name]) for name in row} for row in rows])
        self._connection.from_arrow(texts).insert_into(table)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Run a block in a transaction.

        A failure leaves the transaction open, and closing the connection rolls it back.
        """
        self._connection.begin()
        yield
        self._connection.commit()


def is_disk_full(error: Exception) -> bool:
    """Whether an error is that of a full disk, or of a limit on the size of a file."""
    return errors.is_disk_full(error) or "File too large" in str(error)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
