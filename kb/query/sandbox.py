"""The second guard on ad hoc SQL: a DuckDB that is locked to reading the datasets."""

import errno
import math
import re
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import duckdb

from kb.core import resources
from kb.core.errors import (
    BadInput,
    DiskFull,
    Error,
    NotBuilt,
    OverBudget,
    SqlError,
    SqlRefused,
    is_disk_full,
    quoted,
)
from kb.query import comparisons, dialects, execution, guard, parameters
from kb.query.execution import BoundQuery
from kb.query.query import OwnTable, Query
from kb.query.session import Session, may_read_derived_tables, words_of
from kb.registry import DATASET_OF_TABLE, DATASETS
from kb.store.datasets import FORMAT_CHANGES, Missing, damage_behind
from kb.store.quoting import identifier, literal
from kb.text.messages import did_you_mean

# PIVOT without a list of values is MULTI: DuckDB first collects the values in a temporary type.
_READS = (duckdb.StatementType.SELECT, duckdb.StatementType.MULTI)
_LONGEST_MESSAGE = 1500
_NO_SPACE = "the result is larger than the disk space that it is allowed"
_UNKNOWN_COLUMN = re.compile(
    r'(?:Referenced column|a column named|: Column) "(.*?)"(?: not found| does not exist| in EX|$)'
)


class Sandbox:
    """A locked DuckDB session. It may write only in `scratch`, for spills and exports."""

    def __init__(
        self,
        folder: Path,
        scratch: Path,
        *,
        memory: int,
        disk: int,
        threads: int,
        keeps_order: bool = True,
        max_budget: float = math.inf,
        only_for: str | None = None,
    ) -> None:
        self._folder, self._scratch = folder, scratch
        self._private = {str(scratch): "a temporary folder", str(folder): "the knowledge base"}
        self._session = Session(
            folder,
            max_budget,
            only_for,
            memory_limit=f"{memory}B",
            threads=str(threads),
            preserve_insertion_order=str(keeps_order),
            temp_directory=str(scratch / "spill"),
            max_temp_directory_size=f"{disk}B",
            autoload_known_extensions="false",
            allow_community_extensions="false",
            # A query's own table may have the path that an earlier query's had.
            enable_external_file_cache="false",
            python_enable_replacements="false",
        )
        self._connection = connection = self._session.connection
        names = connection.execute(resources.read("sql/store/system_names.sql")).fetchall()
        self._system_names = frozenset(name.lower() for (name,) in names)
        connection.execute(f"SET allowed_directories = [{literal(scratch)}]")
        connection.execute(resources.read("sql/store/lock.sql"))

    def close(self) -> None:
        """Close the session."""
        self._connection.close()

    @property
    def left_out_a_file(self) -> bool:
        """Whether a file could not be attached, for a cause such as a lock that may have passed."""
        return not all(isinstance(each, Missing) for each in self._session.problems.values())

    @contextmanager
    def bind(self, query: Query) -> Iterator[BoundQuery]:
        """Check a query and bind it. DuckDB's errors inside the block become ours."""
        self._session.caller.forget()
        with self._connection.cursor() as cursor, ExitStack() as held:
            for table in query.tables:
                held.callback(self._path_of(table).unlink, missing_ok=True)
            with self._explained(first_line=1):
                checked = self._check(cursor, _in_duckdb(cursor, query), query.tables)
                given = Query(checked.text, query.parameters)
                plain = parameters.as_numbers(given)
                _check_parameters(_statement(cursor, plain.text), plain)
                with _hinted(cursor, checked.tables), _located(cursor, plain):
                    run = parameters.resolved(cursor, given)
                    bind = partial(cursor.sql, params=run.parameters or None)
                    result = bind(run.text)
                if fault := comparisons.text_against_number(run.text, bind):
                    raise SqlError(fault)
                if any(map(execution.needs_exact_json, result.types)):
                    self._session.register([execution.EXACT_JSON.name])
                columns = _names(cursor, given, result.columns)
                coverage = self._coverage(checked.tables)
                about = columns, result.types, checked.tables, coverage
                shape = checked.has_join, checked.has_order
                bound = BoundQuery(cursor, query, run.text, run.parameters, *about, *shape)
            read = {DATASET_OF_TABLE[name] for name in checked.tables & DATASET_OF_TABLE.keys()}
            with self._explained(first_line=2, datasets=read & DATASETS.keys()):
                yield bound

    def _check(
        self, cursor: duckdb.DuckDBPyConnection, text: str, own: tuple[OwnTable, ...]
    ) -> guard.Checked:
        for each in own:
            self._add(cursor, each)
        try:
            names = {"coverage", *DATASET_OF_TABLE, *(table.name for table in own)}
            checked = guard.check(text, names, self._system_names)
        except guard.NotAQuery:
            cursor.extract_statements(text)  # DuckDB explains a syntax error better
            raise
        words = words_of(text)
        self._session.register(words)
        if may_read_derived_tables(words):
            self._session.create_derived_tables()
        self._session.cover(checked.tables)
        for table in sorted(checked.tables):
            if problem := self._session.problems.get(dataset := DATASET_OF_TABLE.get(table, "")):
                # The session may be older than a build that is under way.
                raise Missing.of(self._folder, dataset) if isinstance(problem, Missing) else problem
        return checked

    def _add(self, cursor: duckdb.DuckDBPyConnection, table: OwnTable) -> None:
        """Make one of a query's own tables. It is a temporary view, which no other cursor sees."""
        if not guard.is_plain(table.name, self._system_names):
            raise BadInput(f"{quoted(table.name)} is a word of SQL; name your table otherwise")
        (path := self._path_of(table)).write_bytes(table.rows)
        rows = f"FROM read_parquet({literal(path)}, hive_partitioning = false)"
        cursor.execute(
            f"CREATE TEMP VIEW {identifier(table.name)} AS WITH file AS ({rows}) {table.select}"
        )

    def _path_of(self, table: OwnTable) -> Path:
        return self._scratch / f"table-{table.name}.parquet"

    def _coverage(self, tables: frozenset[str]) -> dict[str, str]:
        return {name: text for name, text in self._session.statements.items() if name in tables}

    @contextmanager
    def _explained(self, first_line: int, datasets: Collection[str] = ()) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            raise damage_behind(error, datasets) or self._translate(error, first_line) from None
        except OSError as error:
            if is_disk_full(error):
                raise DiskFull from None
            if error.errno == errno.EFBIG:
                raise OverBudget(_NO_SPACE) from None
            raise damage_behind(error, datasets) or error from None

    def _translate(self, error: duckdb.Error, first_line: int) -> Error:
        message = str(error)
        if isinstance(error, duckdb.OutOfMemoryException):
            return OverBudget("the query needs more memory or temporary disk than it is allowed")
        if isinstance(error, duckdb.PermissionException):
            return SqlRefused("files cannot be read or written")
        if isinstance(error, duckdb.IOException) and is_disk_full(error):
            return DiskFull()
        if re.match(r"IO Error.*File too large", message, re.DOTALL):
            return OverBudget(_NO_SPACE)
        # TRY may have swallowed what a function raised, before some other failure.
        if (raised := self._session.caller.raised) and "executing the UDF" in message:
            return raised if isinstance(raised, OverBudget) else SqlError(str(raised))
        for path, name in self._private.items():
            message = re.sub(re.escape(path) + r"[^\s\"']*", name, message)
        message = re.sub(
            r"\nLINE (\d+):", lambda line: f"\nLINE {int(line[1]) - first_line + 1}:", message
        )
        return SqlError(message.partition("\nStack Trace:")[0].strip()[:_LONGEST_MESSAGE])


def _in_duckdb(cursor: duckdb.DuckDBPyConnection, query: Query) -> str:
    if query.dialect == "duckdb":
        return query.text
    cursor.execute(dialects.macros())
    return dialects.to_duckdb(query.text, query.dialect)


@contextmanager
def _hinted(cursor: duckdb.DuckDBPyConnection, tables: frozenset[str]) -> Iterator[None]:
    """Name the column of these tables that is nearest to one that they do not have."""
    try:
        yield
    except duckdb.BinderException as error:
        first, _, rest = str(error).partition("\n")
        if not (unknown := _UNKNOWN_COLUMN.search(first)):
            raise
        names = {name for table in tables for name in cursor.table(table).columns}
        for change in FORMAT_CHANGES.values() if unknown[1] not in names else ():
            table, _, added = change.what.removeprefix("the table ").partition(" gained the column")
            if table in tables and unknown[1] in re.findall(r"(?<= )(?!and )\w+", added):
                raise NotBuilt(
                    f"the table {table} has an older format, with no column {unknown[1]}; "
                    f"run: cgtkb build {DATASET_OF_TABLE[table]}"
                ) from None
        # A real name that is out of scope needs no other.
        hint = "" if unknown[1].lower() in names else did_you_mean(unknown[1], names)
        raise duckdb.BinderException(f"{first.rstrip('!')}{hint}\n{rest}") from None


@contextmanager
def _located(cursor: duckdb.DuckDBPyConnection, query: Query) -> Iterator[None]:
    """Add the line number to a binding error, if the query has several lines."""
    try:
        yield
    except (duckdb.BinderException, duckdb.CatalogException) as error:
        if "\n" not in query.text or "\nLINE " in str(error):
            raise
        try:
            cursor.execute(f"DESCRIBE\n{query.text}", query.parameters)
        except duckdb.Error as again:
            if place := re.search(r"\nLINE (\d+)(:.*)", str(again)):
                raise type(error)(f"{error}\nLINE {int(place[1]) - 1}{place[2]}") from None
        raise


def _statement(cursor: duckdb.DuckDBPyConnection, text: str) -> duckdb.Statement:
    """The query as DuckDB parses it. DuckDB must agree with sqlglot that it is one query."""
    statements = cursor.extract_statements(text)
    if len(statements) != 1 or statements[0].type not in _READS:
        raise SqlRefused("only one statement may run, and it must be a query")
    return statements[0]


def _check_parameters(statement: duckdb.Statement, query: Query) -> None:
    wanted = {name.lower() for name in statement.named_parameters}
    given = query.parameters
    if missing := sorted(wanted - set(given)):
        if missing[0].isdigit():
            raise BadInput("parameters must have names, as in $genus, not ? or $1")
        raise BadInput(f"no value was given for the parameter {quoted(missing[0])} of the query")
    if unused := sorted(set(given) - wanted):
        raise BadInput(f"a value was given for {quoted(unused[0])}, which the query does not use")


def _names(cursor: duckdb.DuckDBPyConnection, query: Query, columns: list[str]) -> list[str]:
    """The columns' names, in which a number that was written in has its parameter's name again."""
    if query.numerals and not all(name.isidentifier() for name in columns):
        with suppress(duckdb.Error):
            nulls = query.parameters | dict.fromkeys(query.numerals)
            if len(named := cursor.sql(query.text, params=nulls).columns) == len(columns):
                return named
    return columns
