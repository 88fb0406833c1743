"""Running a bundle's query in a worker, and comparing its rows with both of the bundle's files."""

import filecmp
from collections.abc import Iterator
from pathlib import Path

import duckdb

from kb.core import resources
from kb.core.errors import Error, OverBudget
from kb.own_results import Step
from kb.query.context import QueryContext, QueryPool
from kb.query.execution import BoundQuery, with_ties_broken
from kb.query.export import bundle
from kb.query.query import Query
from kb.query.reproduce.archive import DATA, Manifest, Unpacked
from kb.registry import RECORDS
from kb.store.datasets import FORMAT_CHANGES, Coverage
from kb.store.quoting import literal
from kb.text.messages import counted, short

_MOST_SHOWN = 5


def compare(pool: QueryPool, given: Unpacked, seconds: float) -> list[Step]:
    """A step for each table that is read, and for each file of rows. Those files are moved away."""
    try:
        with pool.worker() as worker, worker.folder() as folder:
            for name in DATA:
                (given.folder / name).rename(folder / name)
            return worker.call(seconds, _compare, given.query, given.manifest, folder)
    except Error as error:
        return [Step("query", "untold" if isinstance(error, OverBudget) else "failed", str(error))]


def _compare(context: QueryContext, query: Query, manifest: Manifest, theirs: Path) -> list[Step]:
    (ours := theirs / "again").mkdir()
    with context.sandbox().bind(query) as whole:
        bound = whole.repeatable()
        count, tables = bundle.write_data(bound, ours), bundle.tables_read(bound)
        steps = [_fingerprint(table, manifest) for table in tables]
        gives = f"it gives {counted(count, 'row')}"
        if count == manifest.row_count:
            steps.append(Step("query", "ok", gives))
        elif manifest.truncated:
            cut = "the bundle was cut short, and a part of a result is no reproduction of it"
            steps.append(Step("query", "failed", f"{gives}, not {manifest.row_count:,}: {cut}"))
        else:
            steps.append(Step("query", "failed", f"{gives}, not {manifest.row_count:,}"))
        formats = manifest.format_versions
        older = [t for t in tables if formats.get(t.table_name, t.version) < t.version]
        steps += _rows(bound, theirs, ours, bool(older))
    if any(step.status == "failed" for step in steps):
        steps += (_changed_since(table, formats[table.table_name]) for table in older)
    return steps


def _changed_since(table: Coverage, recorded: int) -> Step:
    """Explain a failure that may be no fault of the bundle's."""
    change = FORMAT_CHANGES[table.version]
    return Step(
        "release",
        "note",
        f"the bundle read {table.table_name} in format {recorded}. In format {table.version} "
        f"{change.what}, so an honest bundle may differ. Reproduce it with cgtkb "
        f"{change.last_release_before}, the last release to write the earlier format",
    )


def _fingerprint(table: Coverage, manifest: Manifest) -> Step:
    """The step has our own statement of coverage, since the bundle's could say anything."""
    name, recorded = table.table_name, manifest.fingerprints.get(table.table_name)
    if recorded == table.fingerprint:
        return Step(name, "ok", f"its fingerprint is {recorded}, as recorded. {table.statement}")
    differs = f"its fingerprint is {table.fingerprint}, not {short(recorded, 20)}"
    if (version := manifest.format_versions.get(name, table.version)) != table.version:
        differs += f", since it has format {table.version} here and had {version}"
    is_held = manifest.own_results is not None and any(
        each.is_users and each.table == name for each in RECORDS.values()
    )
    return Step(name, "failed" if is_held else "note", f"{differs}. {table.statement}")


def _rows(bound: BoundQuery, theirs: Path, ours: Path, is_older: bool) -> Iterator[Step]:
    """A table of a later format may have gained columns, which are then left out."""
    held, made = (bound.cursor.sql(f"FROM {_parquet(each)}").columns for each in (theirs, ours))
    places = [i for i, name in enumerate(made) if name in held or not is_older]
    if held != [made[i] for i in places]:
        yield Step("columns", "failed", f"the bundle has {short(held, 400)}, the query {made}")
        return
    if added := [name for name in made if name not in held]:
        yield Step("columns", "note", f"added since the bundle's release: {', '.join(added)}")
    is_ordered = with_ties_broken(bound.text, 1) != bound.text
    for name in DATA:
        if filecmp.cmp(theirs / name, ours / name, shallow=False):
            yield Step(name, "ok", "the same, byte for byte")
            continue
        sides = [
            _select(_csv(folder, len(names)) if name.endswith("csv") else _parquet(folder), some)
            for folder, names, some in ((theirs, held, range(len(held))), (ours, made, places))
        ]
        try:
            yield _difference(bound.cursor, name, *sides, is_ordered=is_ordered)
        except (duckdb.InvalidInputException, duckdb.ConversionException):
            yield Step(name, "failed", f"it is no table of {counted(len(held), 'column')}")


def _difference(
    cursor: duckdb.DuckDBPyConnection, name: str, theirs: str, ours: str, *, is_ordered: bool
) -> Step:
    def run(statement: str, one: str, other: str) -> list[tuple[int, str]]:
        text = resources.read(f"sql/store/{statement}.sql").format(one=one, other=other)
        return cursor.execute(text).fetchmany(_MOST_SHOWN)

    lines = []
    for where, sides in ("the bundle", (theirs, ours)), ("the result here", (ours, theirs)):
        if rows := run("rows_not_in", *sides):
            lines += [f"{counted(rows[0][0], 'row')} only in {where}:"]
            lines += [f"  {short(row, 200)}" for _, row in rows]
    if lines:
        return Step(name, "failed", "\n".join(lines))
    if run("rows_out_of_place", theirs, ours):
        return Step(name, "failed" if is_ordered else "ok", "the same rows, in another order")
    return Step(name, "ok", "the same rows")


def _select(source: str, places: range | list[int]) -> str:
    """A query with one column, `cells`: the list of the texts in these places of a row."""
    cells = ", ".join(f"CAST(#{place + 1} AS VARCHAR)" for place in places)
    return f"SELECT [{cells}] AS cells FROM {source}"


def _parquet(folder: Path) -> str:
    return f"read_parquet({literal(folder / 'data.parquet')}, hive_partitioning = false)"


def _csv(folder: Path, width: int) -> str:
    """The header is read as a row, and so is compared too."""
    columns = ", ".join(f"c{place}: 'VARCHAR'" for place in range(width))
    form = "auto_detect = false, header = false, allow_quoted_nulls = false, escape = '\"'"
    more = f"hive_partitioning = false, max_line_size = {1 << 24}, columns = {{{columns}}}"
    return f"read_csv({literal(folder / 'data.csv')}, {form}, {more})"
