"""The formats that DuckDB's own COPY writes. Each writer returns its number of rows."""

from collections.abc import Callable, Iterable
from pathlib import Path

from duckdb import StatementType
from duckdb.sqltypes import DuckDBPyType

from kb.query import execution
from kb.query.execution import BoundQuery
from kb.store.quoting import identifier, literal
from kb.text import jsontext
from kb.text.spreadsheet import as_text


def write_csv(bound: BoundQuery, path: Path, delimiter: str = ",") -> int:
    """Write CSV, with a header."""
    options = f"FORMAT csv, HEADER true, DELIMITER {literal(delimiter)}"
    # A lone NULL would be a blank line, which most readers skip. An empty text is written as "".
    convert = _lone_for_csv if len(bound.columns) == 1 else execution.for_csv
    return _copy(bound, path, convert, map(as_text, bound.columns), options)


def write_tsv(bound: BoundQuery, path: Path) -> int:
    """Write CSV that tabs separate."""
    return write_csv(bound, path, "\t")


def write_json(bound: BoundQuery, path: Path) -> int:
    """Write a JSON array with an object for each row."""
    return _copy(bound, path, execution.for_json, bound.columns, "FORMAT json, ARRAY true")


def write_jsonl(bound: BoundQuery, path: Path) -> int:
    """Write JSON Lines: an object on each line."""
    return _copy(bound, path, execution.for_json, bound.columns, "FORMAT json")


def write_parquet(bound: BoundQuery, path: Path) -> int:
    """Write Parquet. Its metadata has the coverage, and each column's name and type in DuckDB."""
    columns = list(zip(bound.columns, map(str, bound.types), strict=True))
    coverage, columns_text = (literal(jsontext.dumps(each)) for each in (bound.coverage, columns))
    metadata = f"KV_METADATA {{coverage: {coverage}, 'columns': {columns_text}}}"
    types = {cell: execution.parquet_type(kind) for cell, kind in bound.cells}
    as_text = {cell: execution.parquet_type(kind, "VARCHAR") for cell, kind in bound.cells}
    if wide := [cell for cell in types if types[cell] != as_text[cell]]:
        # A column's type is fixed before its first row, so the rows are held and looked at first.
        bound = _held(bound)
        types |= {cell: as_text[cell] for cell in wide if not _fits(bound, cell, types[cell])}

    def convert(cell: str, kind: DuckDBPyType) -> str:
        return cell if types[cell] == str(kind) else f"CAST({cell} AS {types[cell]})"

    return _copy(bound, path, convert, bound.columns, f"FORMAT parquet, {metadata}")


def _held(bound: BoundQuery) -> BoundQuery:
    """Return the same rows, copied into a temporary table."""
    bound.execute(f"CREATE OR REPLACE TEMP TABLE held_rows AS FROM {bound.source}")
    return bound.reading("FROM held_rows")


def _fits(bound: BoundQuery, cell: str, kind: str) -> bool:
    """Whether every value of a column can be cast to a type."""
    lost = f"{cell} IS NOT NULL AND TRY(CAST({cell} AS {kind})) IS NULL"
    return not bound.execute(f"SELECT 1 FROM {bound.source} WHERE {lost} LIMIT 1").fetchall()


def _lone_for_csv(cell: str, kind: DuckDBPyType) -> str:
    return f"coalesce(CAST({execution.for_csv(cell, kind)} AS VARCHAR), '')"


def _copy(
    bound: BoundQuery,
    path: Path,
    convert: Callable[[str, DuckDBPyType], str],
    names: Iterable[str],
    options: str,
) -> int:
    # A PIVOT with no list of values is several statements, and COPY then returns no count.
    if bound.cursor.extract_statements(bound.text)[0].type == StatementType.MULTI:
        bound = _held(bound)
    columns = ", ".join(
        f"{convert(*cell)} AS {identifier(name)}"
        for cell, name in zip(bound.cells, distinct(list(names)), strict=True)
    )
    rows = f"SELECT {columns} FROM {bound.source}"
    # To keep an order on several threads, DuckDB holds all that comes of 122,880 stored rows, which
    # is too much for text or for a join. So a join's order is dropped unless it was asked for. Else
    # one thread writes the rows as they come, as DuckDB has it do when a source is a range.
    if bound.has_join and not bound.has_order and bound.limit is None:
        options += ", PRESERVE_ORDER false"
    elif bound.has_join or not options.startswith("FORMAT parquet"):
        rows += f" UNION ALL SELECT {', '.join('NULL' for _ in bound.cells)} FROM range(0)"
    ((count,),) = bound.execute(
        f"COPY ({rows}) TO {literal(path)} ({options}, USE_TMP_FILE false)"
    ).fetchall()
    return int(count)


def distinct(names: list[str]) -> list[str]:
    """Number repeated names, which would overwrite each other as the keys of an object.

    >>> distinct(["a", "A", "a_1"])
    ['a', 'A_2', 'a_1']
    """
    reserved = {name.lower() for name in names}
    taken: dict[str, str] = {}
    for name in names:
        chosen, number = name, 0
        while chosen.lower() in taken or (number and chosen.lower() in reserved):
            number += 1
            chosen = f"{name}_{number}"
        taken[chosen.lower()] = chosen
    return list(taken.values())
