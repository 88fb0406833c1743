"""Reading one sheet of a workbook as it is shown: .xlsx by openpyxl, and .ods by odfdo.

Both keep a cell such as #N/A, which calamine would read as empty, so that its row would be lost.
Both unpack with `zipfile`, which stops at the sizes that the archive declares.
"""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from decimal import Decimal
from functools import partial
from itertools import repeat, tee
from pathlib import Path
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
_ZIP = b"PK\x03\x04"
# The start of an .xls file, and of an .xlsx file with a password.
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "save it as .xlsx, .ods or CSV, with no password"
# A spreadsheet keeps 15 digits of a number.
_ROUNDED = 10**15
_EXCEL_ROWS, _EXCEL_COLUMNS = 2**20, 2**14

_SCRIPTED = "0123456789+-−()"
_SCRIPTS = {
    "_": str.maketrans(_SCRIPTED, "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎"),
    "^": str.maketrans(_SCRIPTED, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾"),
}


class _Formula(str):
    """A formula whose value is not in the file."""


class _Formatted(str):
    """What a cell shows, when its format makes a number look like something else."""


class _Row(NamedTuple):
    """The values of a row, which stands `times` times running.

    `merged` gives, by column, how many further rows a cell of this row is merged with.
    """

    values: list[Any]
    times: int
    merged: dict[int, int]


class _Cells(NamedTuple):
    """The rows of a sheet, and the indices of its hidden columns."""

    rows: Iterable[_Row]
    hidden: Collection[int]


class _Tab(NamedTuple):
    """A sheet of a workbook, which is read only on request."""

    name: str
    is_shown: bool
    read: Callable[[], _Cells]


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


def read_text(path: Path, sheet: str | None = None) -> str:
    """Return a file, or a sheet of it, as one input. The path `-` is standard input."""
    return as_text(load(encoding.read_bytes(path), sheet))


def as_text(file: Grid | str) -> str:
    """Return a whole file as one input. A cell that may not be what was typed is an error."""
    for row in file.rows if isinstance(file, Grid) else ():
        for place in row.held:
            if cause := row.doubt(place):
                raise BadInput(f"in row {row.line}, {cause}")
    return str(file)


def _too_large(limit: str) -> TooLarge:
    return TooLarge(f"the workbook has more than {limit}, which is the limit")


def _tabs(data: bytes) -> list[_Tab]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.FILE_BYTES:
        raise _too_large(f"{limits.FILE_BYTES >> 20} MB when it is unpacked")
    parts = {member.filename: archive.read(member) for member in archive.infolist()}
    if sum(part.count(b"<") for part in parts.values()) > _MOST_TAGS:
        raise _too_large(f"{_MOST_TAGS:,} tags of XML")
    if "xl/workbook.xml" in parts:
        return _xlsx_tabs(parts)
    if "content.xml" in parts and b"spreadsheet" in parts["mimetype"]:
        return _ods_tabs(data)
    raise BadInput(f"the file is a zip archive, and no workbook that is read here; {_SAVE_AGAIN}")


def _chosen(tabs: list[_Tab], sheet: str | None) -> Grid:
    if not tabs:
        raise BadInput(f"the workbook has no sheet that can be read; {_SAVE_AGAIN}")
    if sheet:
        by_key = {str(number): tab for number, tab in enumerate(tabs, 1)}
        by_key |= {tab.name.strip().casefold(): tab for tab in tabs}
        if not (tab := by_key.get(sheet.strip().casefold())):
            raise BadInput(f"the workbook has no sheet {quoted(sheet)}; it has {_names(tabs)}")
        return Grid(list(_records(tab)))
    filled = [tab for tab in tabs if tab.is_shown and next(_records(tab), None)]
    if len(filled) > 1:
        error = SheetNeeded(
            f"the workbook has the sheets {_names(filled)}; "
            "say which to read with --sheet, or with sheet= in Python and over HTTP"
        )
        error.names = [tab.name for tab in filled]
        raise error
    return Grid(list(_records(filled[0])) if filled else [])


def _names(tabs: list[_Tab]) -> str:
    return quoted(", ".join(tab.name for tab in tabs), 200)


def _records(tab: _Tab) -> Iterator[Record]:
    """Yield the rows that are not empty. A few bytes can repeat a cell, so cells are counted."""
    rows, hidden = tab.read()
    line = count = size = 0
    for values, times, _ in _filled_down(rows):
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
                yield Record(number, "\t".join(texts), cells, "\t", held, hidden)


def _filled_down(rows: Iterable[_Row]) -> Iterator[_Row]:
    """Put the value of a merged cell in each row that it spans, if that has cells of its own."""
    # By column: the value, and the last line that it spans.
    spanning: dict[int, tuple[object, int]] = {}
    line = 0
    for row in rows:
        if any(value is not None for value in row.values):
            spanning = {place: each for place, each in spanning.items() if each[1] > line}
            row.values.extend(repeat(None, max(spanning, default=-1) + 1 - len(row.values)))
            for place, (value, _) in spanning.items():
                row.values[place] = value
        line += row.times
        for place, further in row.merged.items():
            if place < len(row.values):
                spanning[place] = row.values[place], line + further
        yield row


def _text(value: object) -> str:
    if isinstance(value, float | Decimal):
        return f"{float(value):.15g}"
    return "" if value is None else str(value).removesuffix(" 00:00:00")


def _held(value: object) -> Held | None:
    if isinstance(value, int | float | Decimal):
        return "rounded" if abs(float(value)) >= _ROUNDED else "decimal" if value % 1 else None
    if isinstance(value, date | time | timedelta):
        return "date"
    if isinstance(value, _Formatted):
        return "formatted"
    return "formula" if isinstance(value, _Formula) else None


def _as_shown(number: float | Decimal, shown: str) -> object:
    """Return the number if the cell shows it, perhaps with a decimal comma, or else what it shows.

    >>> _as_shown(4, "4.00"), _as_shown(5101, "5,101"), _as_shown(4.6, "5")
    (4, '5,101', '5')
    """
    numeral = shown.strip().replace(",", ".").replace("−", "-")
    is_numeral = re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+\.?([eE][-+]?[0-9]+)?", numeral)
    is_same = is_numeral and _text(float(numeral)) == _text(float(number))
    return number if is_same or abs(float(number)) >= _ROUNDED else _Formatted(shown)


def _scripted(text: str, sign: str) -> str:
    """Return a subscript, for the sign `_`, or a superscript, for `^`, as a person would type it.

    >>> _scripted("12", "_"), _scripted("n", "^")
    ('₁₂', '^{n}')
    """
    is_plain = set(text.strip()) <= set(_SCRIPTED)
    return text.translate(_SCRIPTS[sign]) if is_plain else f"{sign}{{{text}}}"


_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
# Strict Open XML differs from the usual kind, in all that is read here, only by these names.
_STRICT_NAMES = {
    b"http://purl.oclc.org/ooxml/spreadsheetml/main": _MAIN.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": (
        b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    ),
}
_FORMULA_TAG = re.compile(rb"<(?:\w+:)?f[ >/]")
# Programs that cannot calculate save a placeholder for each value, with this request.
_RECALCULATE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_LAYOUT = re.compile(rb"mergeCell|hidden=")
_MERGED = re.compile(r"([A-Z]{1,3})([0-9]+):[A-Z]{1,3}([0-9]+)")
# The parts of a number format that set only colour and padding.
_PADDING = re.compile(r"\[[A-Za-z]+[0-9]*\]|[_*].|\\? ")
_DIGITS_FORMAT = re.compile(r"[#0?]+(?P<grouped>,[#0?]+)*(?:\.(?P<places>[#0?]*))?")


@dataclass
class _Layout:
    """What openpyxl's streaming reader leaves out of a sheet: merged cells and hidden columns."""

    merged: dict[int, dict[int, int]] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)


def _xlsx_tabs(parts: dict[str, bytes]) -> list[_Tab]:
    import openpyxl

    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            parts[name] = _xlsx_part(part) if name.endswith((".xml", ".rels")) else part
            archive.writestr(name, parts[name])
    # It warns of each part that it would lose on saving, such as a drop-down list.
    warnings.filterwarnings("ignore", module="openpyxl")
    load = partial(openpyxl.load_workbook, file, read_only=True, keep_links=False)
    formulas = load()
    has_values = any(map(_FORMULA_TAG.search, parts.values())) and not any(
        map(_RECALCULATE.search, parts.values())
    )
    values = load(data_only=True) if has_values else formulas
    return [
        _Tab(sheet.title, sheet.sheet_state == "visible", partial(_xlsx_cells, sheet, twin, parts))
        for sheet, twin in zip(values.worksheets, formulas.worksheets, strict=True)
    ]


def _xml(part: bytes) -> Any:
    from lxml import etree

    return etree.fromstring(part, etree.XMLParser(resolve_entities=False))


def _xlsx_part(part: bytes) -> bytes:
    """Rewrite a part for openpyxl: with the usual names, and scripts spelled out in its texts."""
    from lxml import etree

    for strict, usual in _STRICT_NAMES.items():
        part = part.replace(strict, usual)
    if b"vertAlign" not in part:
        return part
    root = _xml(part)
    for style, sign in ("subscript", "_"), ("superscript", "^"):
        for text in root.xpath(
            f"//x:r[x:rPr/x:vertAlign/@val='{style}']/x:t", namespaces={"x": _MAIN}
        ):
            text.text = _scripted(text.text or "", sign)
    return bytes(etree.tostring(root))


def _xlsx_layout(part: bytes) -> _Layout:
    from openpyxl.utils import column_index_from_string

    layout = _Layout()
    if not _LAYOUT.search(part):
        return layout
    root = _xml(part)
    for element in root.iterfind(f".//{{{_MAIN}}}mergeCell"):
        if span := _MERGED.fullmatch(element.get("ref", "").replace("$", "")):
            place, first, last = column_index_from_string(span[1]) - 1, int(span[2]), int(span[3])
            layout.merged.setdefault(first, {})[place] = last - first
    for element in root.findall(f".//{{{_MAIN}}}col")[:_EXCEL_COLUMNS]:
        if element.get("hidden") in ("1", "true"):
            first, last = int(element.get("min")), min(int(element.get("max")), _EXCEL_COLUMNS)
            layout.hidden.update(range(max(first, 1) - 1, last))
    return layout


def _xlsx_cells(sheet: Any, formulas: Any, parts: dict[str, bytes]) -> _Cells:
    layout = _xlsx_layout(parts[sheet._worksheet_path])

    def rows() -> Iterator[_Row]:
        # Some programs declare too small an extent, which would cut the sheet short.
        sheet.reset_dimensions()
        formulas.reset_dimensions()
        both = tee(sheet.rows) if formulas is sheet else (sheet.rows, formulas.rows)
        for line, (cells, typed) in enumerate(zip(*both, strict=True), 1):
            if line > _EXCEL_ROWS:
                raise _too_large(f"{limits.FILE_LINES:,} rows in a sheet")
            yield _Row(list(map(_xlsx_value, cells, typed)), 1, layout.merged.get(line, {}))

    return _Cells(rows(), layout.hidden)


def _xlsx_value(cell: Any, typed: Any) -> object:
    """Return a cell's value, given the cell with its saved value and the cell as it was typed."""
    value = cell.value
    if typed.data_type == "f" and (cell is typed or (value is None and cell.data_type == "n")):
        return _Formula(getattr(typed.value, "text", typed.value))
    if isinstance(value, str):
        return re.sub("_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
    if type(value) in (int, float) and cell.number_format not in ("General", "@"):
        return _as_shown(value, _in_format(value, cell.number_format))
    return value


def _in_format(number: float, code: str) -> str:
    """Write a number in one of Excel's formats of digits, or else name the format beside it.

    >>> _in_format(5101, "#,##0"), _in_format(4, "0.00_);(0.00)"), _in_format(0.5, "0%")
    ('5,101', '4.00', '0.5 in the format 0%')
    """
    sections = _PADDING.sub("", code).split(";")
    section = sections[0]
    if number < 0 and len(sections) > 1:
        section = re.sub(r"^\\?-", "", sections[1]) if "-" in sections[1][:2] else code
    elif number == 0 and len(sections) > 2:
        section = sections[2]
    if section.casefold() == "general":
        return _text(number)
    if not (digits := _DIGITS_FORMAT.fullmatch(section)):
        return f"{_text(number)} in the format {code}"
    return f"{number:{',' * bool(digits['grouped'])}.{len(digits['places'] or '')}f}"


def _ods_tabs(data: bytes) -> list[_Tab]:
    import odfdo

    document = odfdo.Document(io.BytesIO(data))
    # A run of spaces is written as its length.
    if (
        sum(abs(int(str(run))) for run in document.body.xpath("//text:s/@text:c"))
        > limits.FILE_BYTES
    ):
        raise _too_large(f"{limits.FILE_BYTES >> 20} MB when it is unpacked")
    _spell_ods_scripts(document)
    return [
        _Tab(table.name or "", document.get_table_displayed(table), partial(_ods_cells, table))
        for table in document.body.tables
    ]


def _spell_ods_scripts(document: odfdo.Document) -> None:
    """Spell out the subscripts and superscripts. A position is `sub`, `super` or a percentage."""
    signs = {}
    for part in document.styles, document.content:
        for style in part.get_elements("//style:style[*/@style:text-position]"):
            height = str(style.xpath("*/@style:text-position")[0]).split()[0]
            if height.strip("-0.%"):
                sign = "_" if height.startswith(("sub", "-")) else "^"
                signs[style.get_attribute("style:name")] = sign
    for span in document.body.get_elements("//text:span") if signs else ():
        if found := signs.get(span.get_attribute("text:style-name")):
            text = _scripted(span.inner_text, found)
            for child in span.children:
                span.delete(child, keep_tail=False)
            span.text = text


def _ods_cells(table: odfdo.Table) -> _Cells:
    hidden, width = set[int](), 0
    for column in table.get_elements("descendant::table:table-column"):
        start, width = width, min(width + _count(column, "columns-repeated"), _EXCEL_COLUMNS)
        if column.get_attribute("table:visibility") in ("collapse", "filter"):
            hidden.update(range(start, width))
    return _Cells(map(_ods_row, table.get_elements("descendant::table:table-row")), hidden)


def _ods_row(row: odfdo.Element) -> _Row:
    values: list[Any] = []
    merged, width = dict[int, int](), 0
    for cell in row.get_elements("table:table-cell|table:covered-table-cell"):
        times = _count(cell, "columns-repeated")
        width += times
        # A covered cell may keep the value that it had before it was merged.
        if cell.tag == "table:table-cell" and (value := _ods_value(cell)) is not None:
            if width > MOST_CELLS:
                raise _too_large(f"{MOST_CELLS:,} cells in a sheet")
            values += [*repeat(None, width - times - len(values)), *repeat(value, times)]
            if further := _count(cell, "rows-spanned") - 1:
                merged |= dict.fromkeys(range(width - times, width), further)
    return _Row(values, _count(row, "rows-repeated"), merged)


def _count(element: odfdo.Element, what: str) -> int:
    return max(element.get_attribute_integer(f"table:number-{what}") or 1, 1)


def _ods_value(cell: Any) -> object:
    shown = "\n".join(each.inner_text for each in cell.get_elements("text:p"))
    if cell.type in ("float", "percentage", "currency") and shown:
        return _as_shown(cell.value, shown)
    if cell.type not in (None, "string"):
        return cell.value
    # The value of a cell that shows #N/A is the empty string, so read what it shows.
    is_pending = cell.type is None and cell.formula and not cell.children
    return _Formula(cell.formula) if is_pending else shown or cell.value or None
