"""Delimited text, such as CSV: reading its lines and cells, and writing a cell safely."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from kb.core import limits
from kb.core.errors import TooLarge
from kb.text.brackets import WITH_ANGLES, depth, in_braces, outside

# The longest input, with room for the cells beside it.
LONGEST_LINE = 2 * limits.TEXT_BYTES

_QUOTED = re.compile(r'"[^"]*"')
# Excel's way of naming the delimiter.
_DECLARATION = re.compile(r'"?sep=(.)"?[,;]*', re.IGNORECASE)
# Spreadsheets keep a cell as text by ="16.10" or by a leading apostrophe.
_KEPT_AS_TEXT = re.compile(r'="(.*)"|\'(.*?)\'?', re.DOTALL)
_EQUALS_BEFORE_QUOTE = re.compile(r'(?<![^,;\t])=(?="[^"]*"(?![^,;\t]))')
_COMMENT = re.compile(r'[\s,;"]*#')
# What a spreadsheet shows for a formula that failed, as in #N/A, #NAME? and #DIV/0!.
_ERROR_VALUE = re.compile(r"#(?:N/[AD]|N[ABV]|[¿¡]?[A-ZÄÖÜ][A-ZÄÖÜ/0_]*[!?]|GETTING_DATA)")
# A line with no cell, or the fence of a block of code that was copied from Markdown.
_EMPTY = re.compile(r'[\s,;"]*|```\w*\s*')
# In a long list most lines are plainly one cell, which is quicker to see than to split.
_ONE_CELL = re.compile(
    rf"(?=.{{3,999}}$){in_braces('-0-9,|.*', 8)}"
    r'|"(?P<quoted>\{[0-9, ]{1,999}\})"|[0-9][0-9. ]{0,999}(?<! )'
)
_MOST_LINES_IN_A_RECORD = 50

# How a workbook holds a cell that may differ from what was typed: as a number with a fraction, a
# number of more digits than it keeps, a number whose format shows something else, a date or a time,
# or a formula that was never worked out.
Held = Literal["decimal", "rounded", "formatted", "date", "formula"]

RETYPE = "format the column as text, and type it again"
_DOUBTS: dict[Held | None, str] = {
    "rounded": f"the sheet holds {{}} as a number, of only 15 digits; {RETYPE}",
    "formatted": f"the sheet shows {{}}, and holds that as one number in a format, such as with a "
    f"thousands separator; {RETYPE}",
    "date": f"the sheet holds {{}} as a date or a time; {RETYPE}",
    "formula": "the sheet holds a formula with no value, or one never calculated; "
    "open it in a spreadsheet, recalculate, and save it again",
}


@dataclass(slots=True)  # Freezing it would add a third to the time to read a long list.
class Record:
    """One row of a sheet. A row longer than LONGEST_LINE has no cells.

    `line` is its line number, from 1, and `text` is the row as it stands in the file. `held` and
    `hidden`, the columns that a workbook does not show, go by the index of a cell.
    """

    line: int
    text: str
    cells: tuple[str, ...]
    delimiter: str
    held: Mapping[int, Held] = field(default_factory=dict)
    hidden: Collection[int] = ()

    @property
    def filled(self) -> list[str]:
        """The cells that are not empty."""
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        """Whether the row starts with a # that is neither an error value nor a cell of its own."""
        if "#" not in self.text or not _COMMENT.match(self.text):
            return False
        first, *rest = self.filled or ["#"]
        return not (_ERROR_VALUE.fullmatch(first) or (first == "#" and rest))

    def doubt(self, place: int) -> str:
        """Say why a workbook's cell may not be what was typed, or else return an empty text."""
        return _DOUBTS.get(self.held.get(place), "").format(self.cells[place])

    def untrimmed(self, cell: str) -> str:
        """Return a cell with the spaces that stand round it in the file."""
        found = re.search(f"(?<! ) *+{re.escape(cell)} *", self.text)
        return found[0] if found else cell


class Sheet:
    """The lines of a file that a spreadsheet saved or a person typed.

    >>> [record.cells for record in Sheet("{4,5},P\\n\\n2;3").records()]
    [('{4,5}', 'P'), ('2', '3')]
    """

    def __init__(self, text: str) -> None:
        self._lines = re.split(r"\r\n?|\n", text.removesuffix("\n"), maxsplit=limits.FILE_LINES)
        if len(self._lines) > limits.FILE_LINES:
            raise TooLarge(
                f"the file has more than {limits.FILE_LINES:,} lines, which is the limit"
            )
        declared = _DECLARATION.fullmatch(self._lines[0].strip(" "))
        self._declared = declared[1] if declared else None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line with its number, from 1, except a `sep=` line."""
        for number, text in enumerate(self._lines, 1):
            if "=" not in text or not _DECLARATION.fullmatch(text.strip(" ")):
                yield number, text

    def records(self) -> Iterator[Record]:
        """Yield each line that is not blank, split at the delimiter that suits that line."""
        for number, text in self.lines():
            if not self._declared and (one := _ONE_CELL.fullmatch(text)):
                yield Record(number, text, (one["quoted"] or text,), ",")
            elif not _EMPTY.fullmatch(text):
                yield _record(number, text, self._declared or _line_delimiter(text))

    def rows_after(self, header: Record) -> Iterator[Record]:
        """Yield the rows below a header, split at its delimiter. A quoted cell may span lines."""
        number = header.line
        while number < len(self._lines):
            span = self._span(number, header.delimiter)
            text = "\n".join(self._lines[number : number + span])
            if not _EMPTY.fullmatch(text):
                yield _record(number + 1, text, header.delimiter)
            number += span

    def _span(self, start: int, delimiter: str) -> int:
        """Count the lines of the row that starts here. A stray quotation mark spoils only one."""
        if self._lines[start].count('"') % 2 == 0 or _COMMENT.match(self._lines[start]):
            return 1
        lines = self._lines[start : start + _MOST_LINES_IN_A_RECORD]
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            next(reader)
        except csv.Error:
            return 1
        return reader.line_num


@dataclass(frozen=True)
class Grid:
    """A sheet whose rows are already in cells, as a workbook's are. Empty rows are left out."""

    rows: Sequence[Record]

    def records(self) -> Iterator[Record]:
        """Yield each row."""
        return iter(self.rows)

    def rows_after(self, header: Record) -> Iterator[Record]:
        """Yield the rows below a header."""
        return (row for row in self.rows if row.line > header.line)

    def __str__(self) -> str:
        """The rows, each on the line of its number."""
        lines = [""] * (self.rows[-1].line if self.rows else 0)
        for row in self.rows:
            lines[row.line - 1] = row.text.replace("\n", " ")
        return "\n".join(lines)


def find_delimiter(
    lines: Sequence[str], candidates: str, brackets: str = WITH_ANGLES
) -> str | None:
    """Return the first candidate that half of the lines have outside quotes and brackets.

    >>> find_delimiter(["(1,2) e", "e (1,2)"], ";, ")
    ' '
    """
    bare = [outside(_QUOTED.sub("", line[:LONGEST_LINE].strip()), brackets) for line in lines]
    for delimiter in candidates:
        counts = sorted(line.count(delimiter) for line in bare)
        # One bar on each line is the rule after a table's headings.
        if counts and counts[len(counts) // 2] > (delimiter == "|" and len(counts) > 2):
            return delimiter
    return None


def split_cells(line: str, delimiter: str, brackets: str = WITH_ANGLES) -> list[str]:
    """Split a line at each delimiter outside quotes and brackets. It may raise `csv.Error`.

    >>> split_cells('"a,b",{4,5},c', ",")
    ['a,b', '{4,5}', 'c']
    """
    pieces = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return _regrouped(pieces, delimiter, brackets)


def _regrouped(pieces: list[str], delimiter: str, brackets: str) -> list[str]:
    """Join the pieces that were split inside brackets. A bracket left open joins nothing."""
    if set("".join(pieces)).isdisjoint(brackets[::2]):
        return pieces
    cells: list[str] = []
    start = unclosed = 0
    for end, piece in enumerate(pieces, 1):
        unclosed += depth(piece, brackets)
        if unclosed <= 0:
            cells.append(delimiter.join(pieces[start:end]))
            start, unclosed = end, 0
    return cells + pieces[start:]


def _line_delimiter(text: str) -> str:
    if len(text) > LONGEST_LINE or ("\t" not in text and ";" not in text):
        return ","
    return find_delimiter([text], "\t;,") or ("\t" if "\t" in text else ";")


def _record(line: int, text: str, delimiter: str) -> Record:
    if len(text) > LONGEST_LINE:
        return Record(line, f"{text[:40]}...", (), delimiter)
    if text.count('"') % 2:  # A stray quotation mark quotes nothing.
        cells = _regrouped(text.split(delimiter), delimiter, WITH_ANGLES)
    else:
        try:
            cells = split_cells(_EQUALS_BEFORE_QUOTE.sub("", text), delimiter)
        except csv.Error:
            cells = [text]
        if len(cells) == 1 and text.startswith("["):  # A JSON array keeps its quotation marks.
            cells = [text]
    return Record(line, text, tuple(map(clean, cells)), delimiter)


def clean(cell: str) -> str:
    cell = cell.strip().strip("\u200b")
    kept = _KEPT_AS_TEXT.fullmatch(cell)
    return (kept[1] or kept[2] or "").strip() if kept else cell


def distinct_headings(headings: Sequence[str], ours: Iterable[str] = ()) -> Iterator[str]:
    """Yield a name for each column that no other has, nor is one of `ours`, whatever the case.

    >>> list(distinct_headings(["", "Genus", "note", "note"], ["genus"]))
    ['column_1', 'Genus_2', 'note', 'note_4']
    """
    taken = set(ours)
    for number, heading in enumerate(headings, 1):
        name = heading or f"column_{number}"
        while name.casefold() in taken:
            name += f"_{number}"
        taken.add(name.casefold())
        yield name


# A spreadsheet runs a cell that starts with one of these, unless it is a plain number.
FORMULA_STARTS = "=+-@\t\r"
_STARTS = tuple(FORMULA_STARTS)
PLAIN_NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"


def as_text(cell: str) -> str:
    """Return the cell, with an apostrophe in front if it would be run as a formula.

    >>> as_text("=1+1"), as_text("-1")
    ("'=1+1", '-1')
    """
    is_formula = cell.startswith(_STARTS) and not re.fullmatch(PLAIN_NUMBER, cell)
    return f"'{cell}" if is_formula else cell
