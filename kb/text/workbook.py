"""Reading one sheet of a workbook: .xlsx by openpyxl, and .ods by odfdo.

Both keep a cell such as #N/A, which calamine would read as empty, so that its row would be lost.
Both unpack with `zipfile`, which stops at the sizes that the archive declares.
"""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import repeat, tee
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.core import limits
from kb.core.errors import BadInput, Error, TooLarge, quoted
from kb.text import encoding
from kb.text.spreadsheet import Grid, Held, Record, clean

if TYPE_CHECKING:
    import odfdo

MOST_CELLS = 500_000

# The libraries hold a few hundred bytes for each tag of XML.
_MOST_TAGS = 1_500_000
_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >]")
_ZIP = b"PK\x03\x04"
# The start of an .xls file, and of an .xlsx file with a password.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "save it as .xlsx, .ods or CSV, with no password"
# A spreadsheet keeps 15 digits of a number.
_ROUNDED = 10**15
_EXCEL_ROWS = 2**20


class _Formula(str):
    """A formula whose value is not in the file."""


class _Tab(NamedTuple):
    """A sheet of a workbook. `rows` yields the values of each row, and how many times it stands."""

    name: str
    is_shown: bool
    rows: Callable[[], Iterable[tuple[list[Any], int]]]


class SheetNeeded(BadInput):
    """Several sheets of a workbook hold something, and none was picked."""

    names: list[str]


def load(data: bytes, sheet: str | None = None) -> Grid | str:
    """Return a sheet of a workbook, or the text of any other file.

    `sheet` is a name, or a number from 1. It is needed when several sheets show something.
    """
    if data.startswith(_COMPOUND_FILE):
        raise BadInput(f"the file is an .xls workbook, or has a password; {_SAVE_AGAIN}")
    if not data.startswith(_ZIP):
        if sheet:
            raise BadInput(f"the file is no workbook, so it has no sheet {quoted(sheet)}")
        return encoding.decode(data)
    if len(data) > limits.FILE_BYTES:
        raise _too_large(f"{limits.FILE_BYTES >> 20} MB")
    try:
        return _chosen(_tabs(data), sheet)
    except Error:
        raise
    except Exception:  # On a damaged file, the libraries raise errors of every kind.
        raise BadInput(f"the workbook is damaged or cut short; {_SAVE_AGAIN}") from None


def _too_large(limit: str) -> TooLarge:
    return TooLarge(f"the workbook has more than {limit}, which is the limit")


def _tabs(data: bytes) -> list[_Tab]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
        raise _too_large(f"{limits.FILE_BYTES >> 20} MB when it is unpacked")
    parts = list(map(archive.read, archive.infolist()))
    if sum(part.count(b"<") for part in parts) > _MOST_TAGS:
        raise _too_large(f"{_MOST_TAGS:,} tags of XML")
    if "xl/workbook.xml" in archive.namelist():
        return _xlsx_tabs(data, has_formulas=any(map(_FORMULA_TAG.search, parts)))
    if "content.xml" in archive.namelist() and b"spreadsheet" in archive.read("mimetype"):
        return _ods_tabs(data)
    raise BadInput(f"the file is a zip archive, and no workbook that is read here; {_SAVE_AGAIN}")


def _chosen(tabs: list[_Tab], sheet: str | None) -> Grid:
    if sheet:
        by_key = {str(number): tab for number, tab in enumerate(tabs, 1)}
        by_key |= {tab.name.strip().casefold(): tab for tab in tabs}
        if not (tab := by_key.get(sheet.strip().casefold())):
            raise BadInput(f"the workbook has no sheet {quoted(sheet)}; it has {_names(tabs)}")
        return _grid(tab)
    filled = [tab for tab in tabs if tab.is_shown and next(_records(tab), None)]
    if len(filled) > 1:
        error = SheetNeeded(
            f"the workbook has the sheets {_names(filled)}; "
            "say which to read with --sheet, or over HTTP with sheet="
        )
        error.names = [tab.name for tab in filled]
        raise error
    return _grid(filled[0]) if filled else Grid([])


def _names(tabs: list[_Tab]) -> str:
    return quoted(", ".join(tab.name for tab in tabs), 200)


def _grid(tab: _Tab) -> Grid:
    return Grid(list(_records(tab)))


def _records(tab: _Tab) -> Iterator[Record]:
    """Yield the rows that are not empty. A few bytes can repeat a cell, so cells are counted."""
    line = count = size = 0
    for values, times in tab.rows():
        count += len(values) * times
        if count > MOST_CELLS:
            raise _too_large(f"{MOST_CELLS:,} cells in a sheet")
        texts = list(map(_text, values))
        size += sum(map(len, texts)) * times
        if size > limits.FILE_BYTES:
            raise _too_large(f"{limits.FILE_BYTES >> 20} MB of text in a sheet")
        line += times
        if any(cells := tuple(map(clean, texts))):
            if line > limits.FILE_LINES:
                raise _too_large(f"{limits.FILE_LINES:,} rows in a sheet")
            held = {place: how for place, value in enumerate(values) if (how := _held(value))}
            for number in range(line - times + 1, line + 1):
                yield Record(number, "\t".join(texts), cells, "\t", held)


def _text(value: object) -> str:
    if isinstance(value, float | Decimal):
        return f"{float(value):.15g}"
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def _held(value: object) -> Held | None:
    if isinstance(value, int | float | Decimal):
        return "rounded" if abs(float(value)) >= _ROUNDED else "decimal" if value % 1 else None
    if isinstance(value, date | time | timedelta):
        return "date"
    return "formula" if isinstance(value, _Formula) else None


def _xlsx_tabs(data: bytes, *, has_formulas: bool) -> list[_Tab]:
    import openpyxl

    # It warns of each part that it would lose on saving, such as a drop-down list.
    warnings.filterwarnings("ignore", module="openpyxl")
    load = partial(openpyxl.load_workbook, read_only=True, keep_links=False)
    values = load(io.BytesIO(data), data_only=True)
    formulas = load(io.BytesIO(data)) if has_formulas else values
    return [
        _Tab(sheet.title, sheet.sheet_state == "visible", partial(_xlsx_rows, sheet, twin))
        for sheet, twin in zip(values.worksheets, formulas.worksheets, strict=True)
    ]


def _xlsx_rows(sheet: Any, formulas: Any) -> Iterator[tuple[list[Any], int]]:
    # Some programs declare too small an extent, which would cut the sheet short.
    sheet.reset_dimensions()
    formulas.reset_dimensions()
    both = tee(sheet.rows) if formulas is sheet else (sheet.rows, formulas.rows)
    for line, (cells, typed) in enumerate(zip(*both, strict=True)):
        if line > _EXCEL_ROWS:
            raise _too_large(f"{limits.FILE_LINES:,} rows in a sheet")
        values = [
            _Formula(twin.value)
            if cell.value is None and twin.data_type == "f" and cell.data_type == "n"
            else cell.value
            for cell, twin in zip(cells, typed, strict=True)
        ]
        yield values, 1


def _ods_tabs(data: bytes) -> list[_Tab]:
    import odfdo

    document = odfdo.Document(io.BytesIO(data))
    # A run of spaces is written as its length.
    if (
        sum(abs(int(str(run))) for run in document.body.xpath("//text:s/@text:c"))
        > limits.FILE_BYTES
    ):
        raise _too_large(f"{limits.FILE_BYTES >> 20} MB when it is unpacked")
    return [
        _Tab(table.name or "", document.get_table_displayed(table), partial(_ods_rows, table))
        for table in document.body.tables
    ]


def _ods_rows(table: odfdo.Table) -> Iterator[tuple[list[Any], int]]:
    for row in table.get_elements("descendant::table:table-row"):
        values: list[Any] = []
        width = 0
        for cell in row.get_elements("table:table-cell|table:covered-table-cell"):
            times = _times(cell, "columns")
            width += times
            if (value := _ods_value(cell)) is not None:
                if width > MOST_CELLS:
                    raise _too_large(f"{MOST_CELLS:,} cells in a sheet")
                values += [*repeat(None, width - times - len(values)), *repeat(value, times)]
        yield values, _times(row, "rows")


def _times(element: odfdo.Element, what: str) -> int:
    return max(element.get_attribute_integer(f"table:number-{what}-repeated") or 1, 1)


def _ods_value(cell: Any) -> object:
    if cell.type not in (None, "string"):
        return cell.value
    # The value of a cell that shows #N/A is the empty string, so read what it shows.
    shown = "\n".join(each.inner_text for each in cell.get_elements("text:p"))
    is_pending = cell.type is None and cell.formula and not cell.children
    return _Formula(cell.formula) if is_pending else shown or cell.value or None
