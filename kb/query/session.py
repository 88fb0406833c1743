"""One DuckDB connection in which every public table and SQL function has its plain name."""

import math
import re
import warnings
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from kb.core import resources
from kb.core.errors import NotBuilt
from kb.query import derived_tables, functions
from kb.query.execution import EXACT_JSON
from kb.registry import DATASETS, DERIVED_TABLES
from kb.store.datasets import DatasetFile, Missing, Store, host
from kb.store.folder import Folder, locate
from kb.store.quoting import identifier, literal
from kb.subject import SqlFunction

# The derived tables, empty, with their comments.
_SCHEMAS = "derived"


def _derived_rows(store: Store, dataset: str) -> str:
    return derived_tables.as_json(derived_tables.derive(store, DERIVED_TABLES[dataset]).rows)


def _derived_coverage(store: Store, dataset: str) -> str:
    with suppress(NotBuilt):
        return derived_tables.as_json(
            [astuple(derived_tables.derive(store, DERIVED_TABLES[dataset]).coverage)]
        )
    return "[]"


_DERIVED = (
    SqlFunction("derived_rows", ("dataset",), "VARCHAR", _derived_rows, reads_store=True),
    SqlFunction("derived_coverage", ("dataset",), "VARCHAR", _derived_coverage, reads_store=True),
)


def words_of(query: str) -> set[str]:
    """Return every word of a query in lower case, and so each name that it may use."""
    return set(re.findall(r"\w+", query.lower()))


def may_read_derived_tables(words: set[str]) -> bool:
    """Whether a query with these words may read a derived table, or list all tables."""
    return not words.isdisjoint(["tables", *(each.table for each in DERIVED_TABLES.values())])


def _read_by(query: str) -> list[str]:
    words = words_of(query)
    reads_all = "coverage" in words or may_read_derived_tables(words)
    return [name for name, tables in DATASETS.items() if reads_all or not words.isdisjoint(tables)]


class Session:
    """A DuckDB connection with every readable dataset attached.

    `statements` holds each table's coverage, and `problems` why a dataset is left out.

    The functions and the derived tables are made when they are first asked for, since most queries
    use none. A derived table is a view whose rows are made when it is read. A session that is
    `only_for` one query attaches only the datasets that it may read.
    """

    def __init__(
        self,
        folder: Path,
        max_budget: float = math.inf,
        only_for: str | None = None,
        **settings: str,
    ) -> None:
        self.connection = host(**settings)
        self.statements: dict[str, str] = {}
        self.problems: dict[str, NotBuilt] = {}
        self.holds_rows = False
        self.connection.execute(resources.read("sql/schema/coverage.sql"))
        self.store = Store(folder)
        self.caller = functions.Caller(self.store)
        for dataset in DATASETS if only_for is None else _read_by(only_for):
            try:
                self._expose(DatasetFile(self.connection, folder, dataset))
            except NotBuilt as error:
                self.problems[dataset] = error
        self._max_budget, self._registered = max_budget, set[str]()
        self._has_derived_tables = False

    def register(self, names: Iterable[str]) -> None:
        """Make the functions among these names callable."""
        for name in set(names) - self._registered:
            function = (
                EXACT_JSON if name == EXACT_JSON.name else functions.named(name, self._max_budget)
            )
            if function:
                self.caller.register(self.connection, function)
                self._registered.add(name)

    def create_derived_tables(self) -> None:
        """Make a view for each derived table, unless that has been done."""
        if self._has_derived_tables:
            return
        self._has_derived_tables = True
        for function in _DERIVED:
            self.caller.register(self.connection, function, volatile=True)
        derived_tables.create(self.connection, _SCHEMAS, DERIVED_TABLES)
        for dataset, declared in DERIVED_TABLES.items():
            table, rows = identifier(declared.table), f"derived_rows({literal(dataset)})"
            own = derived_tables.selecting(self.connection, f"{_SCHEMAS}.{table}", rows)
            selects = [own, *(each.select for each in declared.included(Store(self.store.folder)))]
            self.connection.execute(f"CREATE VIEW {table} AS {' UNION ALL '.join(selects)}")

    def cover(self, tables: Collection[str]) -> None:
        """Add these derived tables to `coverage`, or all of them if `coverage` is read."""
        for dataset, declared in DERIVED_TABLES.items():
            is_wanted = declared.table in tables or "coverage" in tables
            if is_wanted and declared.table not in self.statements:
                try:
                    coverage = derived_tables.derive(self.store, declared).coverage
                except NotBuilt as error:
                    self.problems[dataset] = error
                else:
                    derived_tables.insert(self.connection, "coverage", [astuple(coverage)])
                    self.statements[declared.table] = coverage.statement

    def cover_when_read(self) -> None:
        """Make `coverage` a view that includes the derived tables, for a user's own connection."""
        texts = (f"derived_coverage({literal(dataset)})" for dataset in DERIVED_TABLES)
        selects = (derived_tables.selecting(self.connection, "coverage", text) for text in texts)
        derived = " UNION ALL ".join(selects)
        self.connection.execute("ALTER TABLE coverage RENAME TO built_coverage")
        self.connection.execute(f"CREATE VIEW coverage AS FROM built_coverage UNION ALL {derived}")

    def _expose(self, file: DatasetFile) -> None:
        self.connection.execute(f"INSERT INTO coverage FROM {file.catalog}.coverage")
        for coverage in file.coverage:
            table = identifier(coverage.table_name)
            self.connection.execute(f"CREATE VIEW {table} AS FROM {file.catalog}.{table}")
            self.statements[coverage.table_name] = coverage.statement
            self.holds_rows |= coverage.row_count > 0


class _CheckedConnection(duckdb.DuckDBPyConnection):
    """A user's DuckDB connection, which refuses to compare a text with a number.

    DuckDB finds a data frame by its variable's name in the callers' frames, so the variables here
    have names that hide none.
    """

    __slots__ = ()

    def _check(_self, _query: object, _values: object) -> None:
        from kb.query.comparisons import text_against_number

        functions.start_statement()
        _bind = partial(super().sql, params=_values)
        if isinstance(_query, str) and (_fault := text_against_number(_query, _bind)):
            raise duckdb.BinderException(_fault)

    def sql(_self, query: Any, **_options: Any) -> Any:
        _self._check(query, _options.get("params"))
        return super().sql(query, **_options)

    query = from_query = sql

    def execute(_self, query: Any, parameters: Any = None) -> Any:
        _self._check(query, parameters)
        return super().execute(query, parameters)

    def cursor(self) -> duckdb.DuckDBPyConnection:
        return _checked(super().cursor())


def _checked(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    connection.execute("SET python_scan_all_frames = true")
    connection.__class__ = _CheckedConnection  # DuckDB has no way to construct a subclass.
    return connection


def connect_for_user(folder: Folder) -> duckdb.DuckDBPyConnection:
    """Open the connection that `kb.connect` returns."""
    path = locate(folder)
    session = Session(path)
    session.register(functions.declared())
    session.create_derived_tables()
    session.cover_when_read()
    own = (declared for declared in DERIVED_TABLES.values() if declared.is_users)
    if not (session.holds_rows or any(derived_tables.derive(session.store, r).rows for r in own)):
        reasons = "; ".join(map(str, session.problems.values()))
        raise NotBuilt(f"nothing in {path} can be attached: {reasons}")
    for problem in session.problems.values():
        if not isinstance(problem, Missing):
            warnings.warn(str(problem), stacklevel=3)
    return _checked(session.connection)
