"""An Excel workbook of one sheet, in which a text stays text and no number is rounded.

The sheet's XML is written here, since openpyxl takes ten times as long over a cell.
"""

import json
import math
import re
import zipfile
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from xml.sax.saxutils import escape

from kb.core import resources
from kb.core.errors import TooLarge, quoted
from kb.query.execution import BoundQuery
from kb.query.export import rows
from kb.query.export.rows import Value
from kb.query.export.text_formats import formatted

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 1_048_576, 16_384, 32_767

# In characters. A member of a plain zip archive has at most 2 GB.
_LARGEST_SHEET = 1 << 30
_DIGITS = 15
_EXACT = 10**_DIGITS
_SHEET = "xl/worksheets/sheet1.xml"
# What XML cannot hold, and a text that looks like the escape for it.
_UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_TEXT_STYLE, _HEADING_STYLE = 1, 2
_INSTEAD = "export it as CSV or Parquet"


def write(bound: BoundQuery, path: Path) -> int:
    """Write the workbook, and return its number of rows. It appears only if Excel can hold it."""
    if len(bound.columns) > MOST_COLUMNS or bound.has_more_rows_than(MOST_ROWS - 1):
        raise TooLarge(
            f"a sheet of Excel holds at most {MOST_ROWS:,} rows, with the header, and "
            f"{MOST_COLUMNS:,} columns, and this result has more; {_INSTEAD}"
        )
    parts: dict[str, str] = json.loads(resources.read("data/xlsx/parts.json"))
    before, _, after = parts.pop(_SHEET).partition("{rows}")
    source = _escaped("\n".join(rows.provenance(bound))[:LONGEST_CELL])
    draft, count, size = path.with_suffix(".draft"), 0, 0
    # A member that is opened by name has a fixed date, so the same rows give the same bytes.
    with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in parts.items():
            with archive.open(name, "w") as member:
                member.write(text.replace("{source}", source).encode())
        with archive.open(_SHEET, "w") as sheet:
            headings = "".join(_text(name, _HEADING_STYLE) for name in bound.columns)
            lines = [before, f"<row>{headings}</row>"]
            for count, row in enumerate(rows.rows(bound), 1):
                lines.append(f"<row>{''.join(map(_cell, row))}</row>")
                size += len(lines[-1])
                if len(lines[-1]) > LONGEST_CELL // 2:
                    _check_lengths(row, count, bound.columns)
                if size > _LARGEST_SHEET:
                    raise TooLarge(f"the sheet would pass 1 GB, which is the limit; {_INSTEAD}")
                if len(lines) >= rows.ROWS_AT_ONCE:
                    sheet.write("".join(lines).encode())
                    lines.clear()
            sheet.write("".join([*lines, after]).encode())
    draft.replace(path)
    return count


def _check_lengths(row: list[Value], number: int, names: list[str]) -> None:
    for value, name in zip(row, names, strict=True):
        text = value if isinstance(value, str) else formatted(value)
        if (length := len(text.encode("utf-16-le")) // 2) > LONGEST_CELL:
            raise TooLarge(
                f"a cell of Excel holds at most {LONGEST_CELL:,} characters, and {quoted(name)} "
                f"has {length:,} in row {number:,}; leave that column out, or {_INSTEAD}"
            )


def _cell(value: Value) -> str:
    """Return a cell's XML. A number that Excel would round is a text.

    >>> _cell(7), _cell(None), "<t " in _cell(10**15)
    ('<c><v>7</v></c>', '<c/>', True)
    """
    if isinstance(value, str):
        return _text(value)
    if value is None:
        return "<c/>"
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if (
        (isinstance(value, int) and -_EXACT < value < _EXACT)
        or (isinstance(value, float) and math.isfinite(value))
        or (isinstance(value, Decimal) and len(value.as_tuple().digits) <= _DIGITS)
    ):
        return f"<c><v>{value}</v></c>"
    return _text(formatted(value))


@lru_cache(maxsize=1024)
def _text(text: str, style: int = _TEXT_STYLE) -> str:
    return f'<c t="inlineStr" s="{style}"><is><t xml:space="preserve">{_escaped(text)}</t></is></c>'


def _escaped(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text))
