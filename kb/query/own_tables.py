"""A user's file as a table of a query: Parquet, or text or a workbook that is read as a list is.

A column of whole numbers is BIGINT, and one of true and false is BOOLEAN. Any other is text, since
as a number the label 16.10 would be 16.1. An empty cell is NULL.
"""

import io
import re
from collections.abc import Sequence
from itertools import islice, takewhile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from kb.core.errors import BadInput, TooLarge, quoted
from kb.core.limits import FILE_BYTES
from kb.query.query import OwnTable
from kb.registry import DATASET_OF_TABLE, GAMES
from kb.text import encoding, workbook
from kb.text.spreadsheet import LONGEST_LINE, RETYPE, Grid, Record, Sheet, distinct_headings

_MOST_TITLES = 20
_NAME = re.compile(r"[a-z_][a-z0-9_]{0,62}")
# A spreadsheet, or pandas, may write 11 as 11.0.
_INTEGER = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:\.0+)?")
_HEADING = re.compile(r"[^\W\d].*|#", re.DOTALL)
# Under any other heading, a date may be what a spreadsheet has made of 8.3 or 4-5.
_DATES = re.compile(r"(?i)date|day|time|when|added")
_INPUT_HEADINGS = {"input", *(game.parameter.name.removesuffix("s") for game in GAMES.values())}


def given(assignment: str) -> OwnTable:
    """Read the table that NAME=FILE names, or NAME=FILE#SHEET."""
    name, equals, file = assignment.partition("=")
    if not (equals and file):
        raise BadInput(f"--table takes NAME=FILE, as in mine=list.csv, not {quoted(assignment)}")
    path, sheet = Path(file).expanduser(), None
    if "#" in file and not path.exists():
        file, _, sheet = file.rpartition("#")
        path = Path(file).expanduser()
    return read(name.lower(), encoding.read_bytes(path), sheet, path.suffix)


def read(name: str, data: bytes, sheet: str | None = None, suffix: str = "") -> OwnTable:
    """Read a file's bytes as a table. Raises BadInput for a cell or a row with two readings."""
    if not _NAME.fullmatch(name) or name in ("coverage", *DATASET_OF_TABLE):
        raise BadInput(
            f"{quoted(name)} cannot name your table; choose a word of letters, digits and "
            "underscores that no table of the knowledge base has"
        )
    try:
        rows = _parquet(data) if data.startswith(b"PAR1") else _parsed(workbook.load(data, sheet))
    except workbook.SheetNeeded as error:
        raise BadInput(
            f"the workbook of the table {name} has the sheets {quoted(', '.join(error.names), 200)}"
            f"; say which to read, as in --table '{name}=FILE#SHEET'"
        ) from None
    except (BadInput, TooLarge) as error:
        raise type(error)(f"in the table {name}, {error}") from None
    suffix = suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,10}", suffix) else ".txt"
    return OwnTable(name, rows, file=data, suffix=suffix, sheet=sheet)


def _parquet(data: bytes) -> bytes:
    if len(data) > FILE_BYTES:
        raise TooLarge(f"the file has more than {FILE_BYTES >> 20} MB, which is the limit")
    try:
        pq.read_metadata(io.BytesIO(data))
    except (pa.ArrowException, OSError):
        raise BadInput("the Parquet file is damaged or cut short") from None
    return data


def _parsed(file: Grid | str) -> bytes:
    sheet = Sheet(file) if isinstance(file, str) else file
    first = list(islice((row for row in sheet.records() if not _is_comment(row)), _MOST_TITLES))
    if not first:
        raise BadInput("the file holds no rows")
    header, start = _top(first)
    is_wide = header and len(header.filled) > 1
    below = sheet.rows_after(header) if header and is_wide else sheet.records()
    # Two files put end to end repeat the header.
    rows = [
        row
        for row in below
        if row.line >= start and not _is_comment(row) and not (header and row.cells == header.cells)
    ]
    for row in rows:
        _check(row, header if is_wide else None)
    cells: list[tuple[str, ...]]
    if header and not is_wide:
        # Under one heading, a row such as 4,5,11 is one input.
        headings, cells = header.filled, [(",".join(row.filled),) for row in rows]
    else:
        headings, cells = list(header.cells if header else ()), [row.cells for row in rows]
    columns = {}
    headings += [""] * (max(map(len, cells), default=0) - len(headings))
    for place, name in enumerate(distinct_headings(headings)):
        column = [row[place] if place < len(row) else "" for row in cells]
        if headings[place] or any(column):
            columns[name] = typed(column)
    _check_labels(rows)
    pq.write_table(pa.table(columns), written := io.BytesIO())
    return written.getvalue()


def _is_comment(row: Record) -> bool:
    """Whether a row is a comment. One that starts as `#1` does is data."""
    return row.is_comment and not re.match(r"#[0-9]", "".join(row.filled[:1]))


def _top(first: list[Record]) -> tuple[Record | None, int]:
    """Return the header among the first rows, if any, and the line where the data starts."""
    lead = list(takewhile(_is_words, first))
    named = (row for row in lead if row.filled[0].casefold().removesuffix("s") in _INPUT_HEADINGS)
    wide = [row for row in lead if len(row.filled) > 1]
    after = first[len(lead) :]
    # A title may have a comma in it, so the header is the first row that is as wide as the data.
    fits = (row for row in wide if len(row.cells) >= len(first[-1].filled))
    if header := next(fits, None) or next(iter(wide), None) or next(named, None):
        return header, header.line + 1
    if lead and not (after and len(after[0].filled) > 1):
        header = lead[-1] if after else lead[0]
        return header, header.line + 1
    return None, after[0].line


def _is_words(row: Record) -> bool:
    """Whether a row may be a title or a header: words, of which none names an object."""
    cells = row.filled
    is_input = (game.lookup.takes(x) for x in cells[:8] if x[1:] for game in GAMES.values())
    return bool(cells) and all(map(_HEADING.fullmatch, cells)) and not any(is_input)


def _check(row: Record, header: Record | None) -> None:
    if not row.cells:
        raise TooLarge(f"line {row.line} has more than {LONGEST_LINE:,} characters, the limit")
    if header and any(row.cells[len(header.cells) :]):
        raise BadInput(
            f"line {row.line} has more cells than the header; put a cell that holds a comma in "
            "quotation marks"
        )
    for place, held in row.held.items():
        is_meant = held == "date" and header and _DATES.search("".join(header.cells[place:][:1]))
        if not is_meant and (cause := row.doubt(place)):
            raise BadInput(f"in row {row.line}, {cause}")


def _check_labels(rows: list[Record]) -> None:
    """Refuse a workbook's column of numbers that are all labels, if one may have lost a zero."""
    decimals: dict[int, list[Record]] = {}
    for row in rows:
        for place in (place for place, held in row.held.items() if held == "decimal"):
            decimals.setdefault(place, []).append(row)
    for place, some in decimals.items():
        for game in GAMES.values():
            if all(game.lookup.takes(row.cells[place]) for row in some):
                for row in some:
                    if others := game.lost_zeros(cell := row.cells[place]):
                        raise BadInput(
                            f"in row {row.line}, the sheet holds the number {cell}, which may be "
                            f"{' or '.join([cell, *others])}; {RETYPE}"
                        )


def typed(cells: Sequence[str]) -> pa.Array:
    """Return a column's cells as whole numbers, as truth values, or else as texts.

    >>> [str(typed(cells).type) for cells in (["1", ""], ["TRUE"], ["16.10"], ["007"])]
    ['int64', 'bool', 'string', 'string']
    """
    texts, filled = pa.array([cell or None for cell in cells], pa.string()), set(cells) - {""}
    if filled and all(map(_INTEGER.fullmatch, filled)):
        return pa.array(
            [int(cell.partition(".")[0]) if cell else None for cell in cells], pa.int64()
        )
    if filled and all(cell.lower() in ("true", "false") for cell in filled):
        return texts.cast(pa.bool_())
    return texts
