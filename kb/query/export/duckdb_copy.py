"""The formats that DuckDB's own COPY writes. Each writer returns its number of rows."""

from collections.abc import Callable, Iterable
from pathlib import Path

from duckdb.sqltypes import DuckDBPyType

from kb.query import casts
from kb.query.execution import BoundQuery
from kb.store.quoting import identifier, literal
from kb.text import jsontext
from kb.text.formulas import as_text


def write_csv(bound: BoundQuery, path: Path, delimiter: str = ",") -> int:
    """Write CSV, with a header."""
    options = f"FORMAT csv, HEADER true, DELIMITER {literal(delimiter)}"
    # A lone NULL would be a blank line, which most readers skip. An empty text is written as "".
    convert = _lone_for_csv if len(bound.columns) == 1 else casts.for_csv
    return _copy(bound, path, convert, map(as_text, bound.columns), options)


def write_tsv(bound: BoundQuery, path: Path) -> int:
    """Write CSV that tabs separate."""
    return write_csv(bound, path, "\t")


def write_json(bound: BoundQuery, path: Path) -> int:
    """Write a JSON array with an object for each row."""
    return _copy(bound, path, casts.for_json, bound.columns, "FORMAT json, ARRAY true")


def write_jsonl(bound: BoundQuery, path: Path) -> int:
    """Write JSON Lines: an object on each line."""
    return _copy(bound, path, casts.for_json, bound.columns, "FORMAT json")


def write_parquet(bound: BoundQuery, path: Path) -> int:
    """Write Parquet. Its metadata has the coverage, and each column's name and type in DuckDB."""
    columns = list(zip(bound.columns, map(str, bound.types), strict=True))
    coverage, columns_text = (literal(jsontext.dumps(each)) for each in (bound.coverage, columns))
    metadata = f"KV_METADATA {{coverage: {coverage}, 'columns': {columns_text}}}"
    return _copy(bound, path, casts.for_parquet, bound.columns, f"FORMAT parquet, {metadata}")


def _lone_for_csv(cell: str, kind: DuckDBPyType) -> str:
    return f"coalesce(CAST({casts.for_csv(cell, kind)} AS VARCHAR), '')"


def _copy(
    bound: BoundQuery,
    path: Path,
    convert: Callable[[str, DuckDBPyType], str],
    names: Iterable[str],
    options: str,
) -> int:
    columns = ", ".join(
        f"{convert(*cell)} AS {identifier(name)}"
        for cell, name in zip(bound.cells, distinct(list(names)), strict=True)
    )
    ((count,),) = bound.execute(
        f"COPY (SELECT {columns} FROM {bound.source}) "
        f"TO {literal(path)} ({options}, USE_TMP_FILE false)"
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
