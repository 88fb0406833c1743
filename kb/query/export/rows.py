"""A result as a stream of plain Python values, for the formats that are written line by line.

A value is None, a bool, an int, a Decimal, a float, a str, a list or a dict with text keys. Every
other type of DuckDB's comes as its text.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, cast

from duckdb.sqltypes import DuckDBPyType
from gmpy2 import mpz

from kb.core.version import __version__
from kb.query.execution import BoundQuery
from kb.store.quoting import identifier, literal

Value: TypeAlias = "bool | int | Decimal | float | str | list[Value] | dict[str, Value] | None"

_Converter = Callable[[Any], Value]
_INTEGERS = {
    sign + size
    for sign in ("", "u")
    for size in ("tinyint", "smallint", "integer", "bigint", "hugeint")
}
ROWS_AT_ONCE = 2048
# No spelling holds these. One parts cells; the other starts, in hexadecimal, a text left to Python.
_BETWEEN, _LEFT = "\x01", "\x02"


class CellFormat(NamedTuple):
    """How a format writes the cells of a table. NULL is always empty.

    `cell` takes any other value and its column's name. The rest lets DuckDB do the same for the
    common types, many times faster. `text` takes SQL for a text, and gives SQL for its spelling or
    for NULL. An integer, or a list of them, goes between two `quote`s, with `null` for NULL in it.
    """

    cell: Callable[[Value, str], str]
    text: Callable[[str], str]
    quote: str
    null: str


def is_integer(kind: DuckDBPyType) -> bool:
    """Whether every value of a type is an integer."""
    whole_decimal = kind.id == "decimal" and dict(kind.children)["scale"] == 0
    return kind.id in _INTEGERS or kind.id == "bignum" or whole_decimal


def is_number(kind: DuckDBPyType) -> bool:
    """Whether a type is numeric."""
    return is_integer(kind) or kind.id in ("decimal", "float", "double")


def digits(number: int) -> str:
    """An integer of any size in decimal."""
    # Python refuses to print an int of more than 4,300 digits; gmpy2 does not.
    return str(number) if number.bit_length() < 1000 else cast(str, mpz(number).digits())


def rows(bound: BoundQuery) -> Iterator[list[Value]]:
    """The rows of the result, fetched a batch at a time."""
    plain = [_plain(kind) for kind in bound.types]
    columns = ", ".join(f"CAST(#{i} AS {kind})" for i, (kind, _) in enumerate(plain, 1))
    converters = [(i, convert) for i, (_, convert) in enumerate(plain) if convert]
    result = bound.execute(f"SELECT {columns} FROM {bound.source}")
    while batch := result.fetchmany(ROWS_AT_ONCE):
        for row in map(list, batch):
            for i, convert in converters:
                row[i] = _converted(convert, row[i])
            yield row


def format_cells(bound: BoundQuery, cell_format: CellFormat) -> Iterator[list[list[str]]]:
    """The result a batch of rows at a time, as a list of cells for each column.

    The cells that DuckDB spells come as one text a row, since fetching costs by the value.
    """
    quick = [_in_sql(cell, kind, cell_format) for cell, kind in bound.cells]
    plain = [_plain(kind) for kind in bound.types]
    others = [i for i, sql in enumerate(quick) if sql is None]
    selected = [
        f"concat({f', {literal(_BETWEEN)}, '.join(sql or 'NULL' for sql in quick)})",
        *(f"CAST(#{i + 1} AS {plain[i][0]})" for i in others),
    ]

    @lru_cache(maxsize=ROWS_AT_ONCE * 8)
    def spell(left: str, name: str) -> str:
        return cell_format.cell(bytes.fromhex(left[1:]).decode(), name)

    result = bound.execute(f"SELECT {', '.join(selected)} FROM {bound.source}")
    while batch := result.fetchmany(ROWS_AT_ONCE):
        cells = _BETWEEN.join(map(itemgetter(0), batch)).split(_BETWEEN)
        columns = [cells[i :: len(quick)] for i in range(len(quick))]
        for column, name in zip(columns, bound.columns, strict=True):
            if _LEFT in "".join(column):
                left = {each: spell(each, name) for each in set(column) if each[:1] == _LEFT}
                column[:] = map(left.get, column, column)
        for place, i in enumerate(others, 1):
            values = (_converted(plain[i][1], row[place]) for row in batch)
            columns[i] = [
                "" if v is None else cell_format.cell(v, bound.columns[i]) for v in values
            ]
        yield columns


def _in_sql(cell: str, kind: DuckDBPyType, cell_format: CellFormat) -> str | None:
    """Return the SQL that formats a cell, or None for a type that is formatted in Python."""
    text, quote = f"CAST({cell} AS VARCHAR)", literal(cell_format.quote)
    if kind.id == "boolean":
        return text
    if _holds_integers(kind):
        text = text if is_integer(kind) else f"replace({text}, 'NULL', {literal(cell_format.null)})"
        return f"{quote} || {text} || {quote}"
    if _plain(kind) == ("VARCHAR", None):
        return f"coalesce({cell_format.text(text)}, {literal(_LEFT)} || hex({text}))"
    return None


def _holds_integers(kind: DuckDBPyType) -> bool:
    return _holds_integers(kind.child) if kind.id == "list" else is_integer(kind)


def joined(columns: Sequence[Sequence[str]], before: Sequence[str], end: str) -> str:
    r"""The lines of a batch of rows, given what goes before each column's cells.

    >>> joined([["a", "b"], ["1", "2"]], ["<", ","], ">")
    '<a,1>\n<b,2>\n'
    """
    line = [*(piece for text in before for piece in (text, "")), f"{end}\n"]
    pieces = line * len(columns[0])
    for i, column in enumerate(columns):
        pieces[2 * i + 1 :: len(line)] = column
    return "".join(pieces)


def provenance(bound: BoundQuery) -> list[str]:
    """Lines for a comment: where the rows are from, and what they are complete for."""
    query = bound.query
    parts = [f"Exported from cgtkb {__version__} by this query:", query.text.strip()]
    parts += [f"with ${name} = {value!r}" for name, value in query.plain_parameters.items()]
    parts += [f"where {each.name} is a file of the user's" for each in query.tables if each.file]
    if bound.limit is not None:
        parts.append(f"Only the first {bound.limit:,} rows are here; there are more.")
    parts += [f"{table}: {statement}" for table, statement in bound.coverage.items()]
    lines = (line for part in parts for line in part.splitlines())
    return ["".join(c if c.isprintable() else " " for c in line).rstrip() for line in lines]


def write_lines(path: Path, head: Iterable[str], body: Iterable[str], foot: Iterable[str]) -> int:
    """Write three runs of lines to a file, and return the number of lines in the body."""
    count = 0
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in head)
        for line in body:
            file.write(f"{line}\n")
            count += 1
        file.writelines(f"{line}\n" for line in foot)
    return count


def _plain(kind: DuckDBPyType) -> tuple[str, _Converter | None]:
    """Return the type to cast a column to, and the converter for its values that are not NULL."""
    if kind.id == "bignum":
        return "VARCHAR", lambda text: int(mpz(text))
    if kind.id == "float":
        # As a double, 0.1 in single precision would print as 0.10000000149011612.
        return "VARCHAR", float
    if is_number(kind) or kind.id == "boolean":
        return str(kind), int if kind.id == "decimal" and is_integer(kind) else None
    if kind.id in ("list", "array"):
        item, convert = _plain(cast(DuckDBPyType, kind.children[0][1]))
        return f"{item}[]", convert and (
            lambda items: [_converted(convert, each) for each in items]
        )
    if kind.id in ("struct", "tuple") and kind.children:
        return _plain_fields(cast(list[tuple[str, DuckDBPyType]], kind.children))
    return "VARCHAR", None


def _plain_fields(fields: list[tuple[str, DuckDBPyType]]) -> tuple[str, _Converter]:
    """Return the type and the converter for a struct.

    Fields with names become a dict, and those without a list.
    """
    names = [name for name, _ in fields]
    kinds, converters = zip(*(_plain(kind) for _, kind in fields), strict=True)
    declared = ", ".join(
        f"{identifier(name or f'field{i}')} {kinds[i]}" for i, name in enumerate(names)
    )

    def convert(record: dict[str, Any]) -> Value:
        values = list(map(_converted, converters, record.values()))
        return dict(zip(names, values, strict=True)) if all(names) else values

    return f"STRUCT({declared})", convert


def _converted(convert: _Converter | None, value: Any) -> Value:
    return convert(value) if convert and value is not None else value
