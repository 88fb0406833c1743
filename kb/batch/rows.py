"""Reading one row of a list as an input. An ambiguous row gets an error of its own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kb.subject import Game
from kb.text.spreadsheet import LONGEST_LINE, RETYPE, Record

PICK_COLUMNS = "say which columns hold the input: --column, or in Python and over HTTP column="

_SEVERAL = re.compile(r"[\s,;]")
_GROUP = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_NUMBER = re.compile(r"([0-9]+)(?:\.0+)?")
_SCIENTIFIC = re.compile(r"([1-9])(?:\.([0-9]+))?[eE]\+?(0?[0-9]|1[0-4])")
_SYMBOL = re.compile(r"[^\W\d_]|[^\W\d_]+[ _]?[0-9]{1,3}")


def _in_digits(cell: str) -> str:
    """Return a whole number that was written as a float, if all its digits show; or else the cell.

    >>> list(map(_in_digits, ["11.0", "1.100e+01", "4E+00", "1E+01", "1.15E+01"]))
    ['11', '11', '4', '1E+01', '1.15E+01']
    """
    if found := _NUMBER.fullmatch(cell):
        return found[1]
    if found := _SCIENTIFIC.fullmatch(cell):
        digits, count = found[1] + (found[2] or ""), int(found[3]) + 1
        if len(digits.rstrip("0")) <= count <= len(digits):
            return digits[:count]
    return cell


@dataclass(slots=True)
class Input:
    """One line of a batch: the text to look up, or the line and the reason why it has none.

    `cells` are those of its whole row.
    """

    line: int
    text: str
    error: str | None = None
    cells: tuple[str, ...] = field(default=(), repr=False, compare=False)


def is_symbol(heading: str) -> bool:
    """Whether a heading names one number of an input, as `m`, `x1` and `heap 2` do."""
    return bool(_SYMBOL.fullmatch(heading))


@dataclass(frozen=True)
class Layout:
    """Where a list has its inputs: in the cells at `places`, or in all cells if there are none.

    `indent` is the index of the first column in which any row of several cells starts.
    """

    game: Game
    header: Record | None
    places: Sequence[int]
    indent: int | None = None

    def name(self, place: int) -> str:
        """Return a column's heading, or else its number."""
        cells = self.header.cells if self.header and len(self.header.filled) > 1 else ()
        return "".join(cells[place : place + 1])[:40] or str(place + 1)

    def columns(self, record: Record) -> list[int]:
        """Return the indices of the row's cells that are part of its input and are not empty."""
        width = len(record.cells)
        return [at for at in self.places or range(width) if at < width and record.cells[at]]

    def picked(self, record: Record) -> list[str]:
        """Return the cells of a row that make up its input."""
        return [record.cells[place] for place in self.columns(record)]

    def is_comment(self, record: Record) -> bool:
        """Whether a row is a comment. `#1 seed` is data, but `#4 5` is an input commented out."""
        if not (is_marked := record.is_comment) or not record.cells:
            return is_marked
        first, picked = record.filled[0], self.picked(record)
        if not re.match(r"#[^\s#]", first):
            return True
        if picked and picked[0] != first:
            return False  # The # is in a name beside the input.
        return not first[1].isdigit() or self.game.lookup.takes(",".join(picked)[1:])

    def input(self, record: Record) -> Input:
        """Join the chosen cells of a row into one input, or say why they cannot be joined."""
        return Input(record.line, *self._text_and_error(record), record.cells)

    def headings(self, rows: Sequence[Record]) -> list[str]:
        """Return a heading for each column of the table, empty where it has none.

        A plain list, in which each whole row is one input, has no columns.
        """
        top = self.header.cells if self.header else ()
        if not self.places and sum(map(bool, top)) < 2:
            return []
        used = (at for row in rows for at, cell in enumerate(row.cells, 1) if cell)
        names = list(top if len(top) > 1 or self.places == [0] else ())
        while names and not names[-1]:
            names.pop()
        return names + [""] * (max(used, default=0) - len(names))

    def _text_and_error(self, record: Record) -> tuple[str, str | None]:
        is_plain = len(record.cells) == 1 and not (record.held or record.hidden)
        if self._is_one_column and is_plain and record.cells[0]:
            return self._with_spaces(record, record.cells[0]), None
        if cause := self._fault(record) or self._changed_by_workbook(record):
            return record.text.strip(), cause
        cells = self.picked(record)
        if len(cells) == 1:
            return self._with_spaces(record, cells[0]), None
        whole = record.text.strip().strip(",;\t")
        if sum(map(whole.count, "([{")) != sum(map(whole.count, ")]}")) and not self.places:
            return whole, None  # the lookup says where the bracket is missing
        if any(_SEVERAL.search(_GROUP.sub("", cell)) for cell in cells):
            cause = (
                "the row has two readings: one input in several cells, or a cell of input beside "
                f"others; put it in one cell, or {PICK_COLUMNS}"
            )
            return record.text.strip(), cause
        return ",".join(map(_in_digits, cells)), None

    def _with_spaces(self, record: Record, cell: str) -> str:
        """Return a cell with the spaces round it, if they are needed, as a board's may be."""
        if cell is record.text or (f" {cell}" not in record.text and f"{cell} " not in record.text):
            return cell
        spaced, takes = record.untrimmed(cell), self.game.lookup.takes
        return spaced if not takes(cell) and takes(spaced) else cell

    @cached_property
    def _is_one_column(self) -> bool:
        """Whether a row of one cell needs no more checks."""
        return not any(self.places) and not (self.header and len(self.header.cells) > 1)

    @cached_property
    def _headed(self) -> Sequence[int]:
        """The indices of the columns that should be filled, as far as that is known."""
        cells = self.header.cells if self.header and len(self.header.filled) > 1 else ()
        return self.places or [place for place, cell in enumerate(cells) if cell]

    @cached_property
    def _has_symbols(self) -> bool:
        """Whether the header is surely one, and no title with a comma in it."""
        return len(self._headed) > 1 and all(is_symbol(self.name(at)) for at in self._headed)

    def _fault(self, record: Record) -> str | None:
        if not record.cells:
            return f"the line has more than {LONGEST_LINE:,} characters, which is the limit"
        width = len(self.header.cells) if self.header else 0
        if width > 1 and (self.places or self._has_symbols) and any(record.cells[width:]):
            return "the row has more cells than the header; put its input in quotation marks"
        if not (filled := self.columns(record)):
            return f"the row has nothing in column {self.name((self.places or [0])[0])}"
        starts = [filled[0], *self._headed[:1]]
        if self.indent is not None and _NUMBER.fullmatch(record.cells[filled[0]]):
            starts.append(self.indent)
        expected = self.places or range(min(starts), filled[-1] + 1)
        for place, found in zip(expected, filled, strict=False):
            if place != found:
                return (
                    f"column {self.name(place)} is empty, and a later one is not; "
                    "fill it, or close the gap"
                )
        is_lone = len(filled) == 1 < len(self._headed) and _NUMBER.fullmatch(
            record.cells[filled[0]]
        )
        if is_lone and (self.places or self._has_symbols or len(record.cells) == width):
            names = list(map(self.name, self._headed))
            # Rows under x1, x2, x3 may be of any length.
            if len(names) == 2 or not all(is_symbol(n) and n[-1].isdigit() for n in names):
                return f"column {names[1]} is empty; fill it, or put the one number in braces"
        return None

    def _changed_by_workbook(self, record: Record) -> str | None:
        """Say why a cell of a workbook may not be what was typed, if one may not."""
        for place in self.columns(record) if record.held or record.hidden else ():
            cell = record.cells[place]
            if place in record.hidden and not self.places:
                return f"column {self.name(place)} is hidden; show it, or {PICK_COLUMNS}"
            if record.held.get(place) == "decimal" and (others := self.game.lost_zeros(cell)):
                typed = " or ".join([cell, *others])
                return f"the sheet holds the number {cell}, which may be {typed}; {RETYPE}"
            if cause := record.doubt(place):
                return cause
        return None
