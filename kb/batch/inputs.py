"""Reading a list: its titles, its header, the columns that hold the inputs, and the inputs.

Each line that is not blank becomes an input, or is reported. An ambiguous table is refused.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from itertools import islice, pairwise, takewhile
from typing import Any

from kb.batch.rows import PICK_COLUMNS, Input, Layout, is_symbol
from kb.core.errors import BadInput, quoted
from kb.registry import GAMES
from kb.subject import Game, Lookup
from kb.text.spreadsheet import Grid, Record, Sheet

# Finding the top of a list: its titles, its header, and the columns that hold the inputs.
# An ambiguous table is refused.


_MOST_HEADINGS = 20
_ROWS_COUNTED = 100
# Three letters that are neither squares of a board, a LaTeX command, nor the name of a function.
_WORD = re.compile(r"(?<![\\\w])(?![xXoO]+\b)[^\W\d_]{3,}(?:_\w+)?\b(?!\()")
_NAME = re.compile(r"[^\W\d][\w ]*")
_BESIDE_THE_INPUT = {
    *("id", "#", "no", "no.", "nr", "nr.", "n°", "№", "number", "num", "index", "row", "line"),
    *("s/n", "item", "rank", "count", "name", "date", "note", "notes", "comment", "comments"),
}
# A line with one of these is a title, though it has a number in it.
_TITLE = re.compile(
    r"(?i)\b(?:tab(?:le|elle)|sheet|liste?|page|part|run|batch|set|week|column|example|exercise"
    r"|problem|homework|data|export|report|survey|version|order|day|level|[a-z]{3,}s(?=\b)(?<!ius))(?![a-z])"
    r"|\b(?:19|20)[0-9]{2}\b|:$"
)
_MISSING = re.compile(r"(?i)#.+|n/?a|nan|null|none|missing|tbd|err:[0-9]+")


class ColumnNeeded(BadInput):
    """A table does not say which of its columns hold the inputs."""

    headings: Sequence[str]
    rows: Sequence[Record]


def find(sheet: Sheet | Grid, game: Game, columns: Sequence[str]) -> tuple[list[Record], Layout]:
    """Return the titles and the header, and the layout of the rows below them."""
    if any(not _is_number(column) for column in columns):
        headings = _through_header(sheet, columns)
    else:
        headings = _headings(sheet, Layout(game, None, [int(each) - 1 for each in columns]))
    header = headings[-1] if headings else None
    if columns:
        names = _casefolded(header.cells) if header else []
        places = [_place(column, names) for column in _casefolded(columns)]
    else:
        places = _own_column(header, game)
    return headings, Layout(game, header, places)


def unpacked(sheet: Sheet | Grid, game: Game, columns: Sequence[str]) -> Sheet | Grid:
    """Return the sheet in cells, if a header such as `# id m n` stands over rows of numbers.

    That header would pass for a comment or a title, and the id for part of each input. Picking a
    later column by number asks for the cells too, if no row has more than one.
    """
    is_picked = len(columns) > 0 and all(map(_is_number, columns)) and list(columns) != ["1"]
    if is_picked and all(len(row.cells) == 1 for row in sheet.records() if not row.is_comment):
        return Grid(list(map(_numbers_in_cells, sheet.records())))
    first = islice(sheet.records(), _MOST_HEADINGS)
    lead = list(takewhile(lambda row: not all(map(str.isdigit, _words(row))), first))
    below = next(sheet.rows_after(lead[-1]), None) if lead else None
    if not below or len(lead) == _MOST_HEADINGS:
        return sheet
    if len(lead[-1].filled) > 1 and not lead[-1].is_comment:
        return sheet
    above, width = lead[-1], len(_words(below))
    names = _words(above)
    if len(bare := " ".join(names).lstrip("#").split()) == width:
        names = bare
    words = _casefolded(name for name in names if not is_symbol(name))
    is_prose = _own_names(game) & {*words} or (words[1:] and _BESIDE_THE_INPUT.isdisjoint(words))
    if is_prose or not width == len(names) > len(words) + 1 or (_is_series(names) and not columns):
        return sheet
    rows = [row for row in lead if row is not above]
    rows.append(replace(above, text=" ".join(names), cells=tuple(names)))
    rows += [_in_cells(row) for row in sheet.records() if row.line > above.line]
    return Grid(rows)


def _in_cells(row: Record) -> Record:
    """Return a row of one cell as a row of that cell's words."""
    is_packed = len(row.filled) == 1 and not row.is_comment
    return replace(row, cells=tuple(_words(row))) if is_packed else row


def _numbers_in_cells(row: Record) -> Record:
    """Return a row of one cell as a row of that cell's words, if they are all whole numbers."""
    return _in_cells(row) if all(map(str.isdigit, _words(row))) else row


def check_joined(layout: Layout, rows: Sequence[Record]) -> None:
    """Refuse to join all the columns of a table, if one seems to be no part of the input."""
    header, game = layout.header, layout.game
    if layout.places:
        return
    if not header or len(header.filled) < 2:
        _check_unheaded(rows)
        return
    names, own = _casefolded(header.cells), _own_names(game)
    others = _BESIDE_THE_INPUT | {field.name for field in fields(game.lookup.answer_type)}
    symbols = list(filter(is_symbol, header.filled))
    fits = any(len(row.cells) == len(names) for row in rows[:_MOST_HEADINGS])
    is_mixed = len(header.filled) > len(symbols) > (0 if fits else 1)
    is_counted = _row_numbers([row.cells for row in rows if len(row.filled) > 1], 2) is not None
    # pandas and R write a row number first, under an empty heading.
    is_unheaded = not names[0] and (not rows or any(row.cells[:1] != ("",) for row in rows))
    if is_unheaded or (
        not _is_series(header.filled)
        and (others.intersection(names) - own or is_mixed or is_counted)
    ):
        example = f", as in {quoted(','.join(symbols))}" if is_mixed or is_unheaded else ""
        raise _column_needed(
            f"the table has the columns {quoted(', '.join(header.cells), 200)}; "
            f"{PICK_COLUMNS}{example if symbols else ''}",
            header.cells,
            rows,
        )


def _check_unheaded(rows: Sequence[Record]) -> None:
    """Refuse rows with no headings if one column seems only to number them.

    A later column that counts beside constant ones, as in 8,1 and 8,2 and 8,3, is a parameter.
    """
    split = list(map(_numbers_in_cells, rows[:_ROWS_COUNTED]))
    wide = [row.cells for row in split if len(row.filled) > 1]
    in_cells = any(len(row.filled) > 1 for row in rows[:_ROWS_COUNTED])
    if (place := _row_numbers(wide, 2 if in_cells else 3)) is None:
        return
    is_first = not any(wide[0][:place])
    others = {cells[:place] + cells[place + 1 :] for cells in wide}
    if is_first or (in_cells and len(wide) > 2 and len(others) > 1):
        raise _column_needed(
            f"column {place + 1} runs {', '.join(cells[place] for cells in wide[:3])}, so it may "
            f"be part of each input or only number the rows; put each input in braces, "
            f"or {PICK_COLUMNS}",
            (),
            split,
        )


def _column_needed(message: str, headings: Sequence[str], rows: Sequence[Record]) -> ColumnNeeded:
    error = ColumnNeeded(message)
    error.headings, error.rows = headings, rows
    return error


def _row_numbers(rows: Sequence[tuple[str, ...]], fewest: int) -> int | None:
    """Return the index of a column that counts from 0 or 1, if there are enough rows to tell.

    After the third row it may skip numbers, since rows may have been deleted.
    """
    for place, first in enumerate(rows[0] if len(rows) >= fewest else ()):
        if first in ("0", "1"):
            cells = ("".join(row[place : place + 1]) for row in rows[:_ROWS_COUNTED])
            numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)]
            steps = [after - before for before, after in pairwise(numbers)]
            if len(numbers) >= fewest and min(steps) == max(steps[:2]) == 1:
                return place
    return None


def _is_series(names: Sequence[str]) -> bool:
    """Whether headings are of one kind, as in `a,b,c` and `heap 1,heap 2`."""
    stems = [re.sub(r"[\d\W_]", "", name).casefold() for name in names]
    letters = all(len(stem) == 1 for stem in stems)
    in_order = letters and all(ord(b) == ord(a) + 1 for a, b in pairwise(stems))
    return in_order or (len(set(stems)) == 1 and bool(stems[0]))


def _words(record: Record) -> list[str]:
    return re.split(r"[\s,;]+", " ".join(record.filled))


def _is_number(column: str) -> bool:
    return bool(re.fullmatch("[1-9][0-9]{0,5}", column))


def _casefolded(cells: Iterable[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]


def _own_names(game: Game) -> set[str]:
    """Return the headings that mark the column of inputs, such as `heap` and `heaps`."""
    name = game.parameter.name.removesuffix("s")
    return {name, f"{name}s", "input"}


def _own_column(header: Record | None, game: Game) -> list[int]:
    """Return the index of the one column that is headed as the input, if the table has others."""
    names = _casefolded(header.cells) if header and len(header.filled) > 1 else []
    own = [place for place, name in enumerate(names) if name in _own_names(game)]
    return own if len(own) == 1 else []


def _place(column: str, names: list[str]) -> int:
    if _is_number(column):
        return int(column) - 1
    if names.count(column) > 1:
        raise BadInput(f"two columns are headed {quoted(column)}; pick one by its number")
    return names.index(column)


def _through_header(sheet: Sheet | Grid, columns: Sequence[str]) -> list[Record]:
    """Return the lines up to and including the first that has all the named columns."""
    names = {name for name in _casefolded(columns) if not _is_number(name)}
    seen: list[Record] = []
    for record in sheet.records():
        if names <= set(_casefolded(record.cells)):
            return [*seen, record]
        if not record.is_comment:
            seen.append(record)
        if len(seen) > _MOST_HEADINGS:
            break
    widest = max(seen, key=lambda record: len(record.filled), default=None)
    found = f"; line {widest.line} has {quoted(', '.join(widest.filled), 200)}" if widest else ""
    raise BadInput(f"no header has the column {' and '.join(map(quoted, sorted(names)))}{found}")


def _headings(sheet: Sheet | Grid, layout: Layout) -> list[Record]:
    """Return the title and header: the first lines, if they are words and no input.

    A file that holds nothing else has none, so that its lines get their errors.
    """
    rows = (record for record in sheet.records() if not layout.is_comment(record))
    first = list(islice(rows, _MOST_HEADINGS))
    lead = list(takewhile(lambda record: not _is_input(record, layout), first))
    for count, record in enumerate(lead, 1):
        if _own_names(layout.game) & set(_casefolded(record.filled)):
            # Alone on its line, the subject's word may be a title over the real header.
            below = lead[count:] if len(record.filled) == 1 else []
            if not any(_is_wide_header(each) for each in below):
                return lead[:count]
    worded: list[Record] = []
    for record in lead:
        if not _reads_as_words(record, layout.places) or _is_bad_row(record, worded):
            break
        worded.append(record)
    # A line that stands above a heading is a title, whatever it says.
    while worded and _is_bad_input(worded[-1], layout):
        worded.pop()
    return [] if worded == first else worded


def _is_wide_header(record: Record) -> bool:
    """Whether a row is several headings, each a name or a usual one such as `No.`."""
    cells = _casefolded(record.filled)
    names = (cell in _BESIDE_THE_INPUT or _NAME.fullmatch(cell) for cell in cells)
    return len(cells) > 1 and all(names) and not any(map(_MISSING.fullmatch, cells))


def _is_bad_row(record: Record, above: list[Record]) -> bool:
    """Whether a line with a word in it is a bad row of numbers, such as `NaN,5,11`.

    `Results,2024` is a title, unless a header stands above it.
    """
    numbers = sum(map(str.isdigit, record.filled))
    under_a_header = bool(above) and len(above[-1].filled) == len(record.filled) > 1
    if under_a_header and all(map(is_symbol, above[-1].filled)):
        return True
    return numbers >= (1 if under_a_header else 2)


def _is_bad_input(record: Record, layout: Layout) -> bool:
    """Whether a line of words is a failed attempt at an input, as `Dihedral 4` and `#N/A` are."""
    first, *rest = layout.picked(record) or record.filled
    if _MISSING.fullmatch(first):
        return True
    if _TITLE.search(first) or not all(map(str.isdigit, rest)):
        return False
    like = layout.game.search.like
    has_its_look = like and first[0].isalpha() and re.match(like, first)
    text = " ".join([first, *rest])
    return bool(has_its_look or (re.search("[0-9]", text) and len(_WORD.findall(text)) == 1))


def _is_input(record: Record, layout: Layout) -> bool:
    """Whether the lookup can read the row, or one cell of it, as an input."""
    texts = [layout.input(record).text]
    if not layout.places:
        # A later cell must be in brackets, or the title "Results,2024" would hold an input.
        texts += [cell for i, cell in enumerate(record.filled[:8]) if not i or cell[0] in "{(["]
    return any(map(layout.game.lookup.takes, texts))


def _reads_as_words(record: Record, places: Sequence[int]) -> bool:
    picked = [record.cells[place] for place in places if place < len(record.cells)]
    cells = [cell for cell in picked if cell] or record.filled
    # A heading such as # or No. says nothing either way.
    cells = [cell for cell in cells if cell.casefold() not in _BESIDE_THE_INPUT] or cells
    text = " ".join(cells)
    lettered = [token[0].isalpha() for token in text.split()]
    if _WORD.search(text) and (lettered[0] or 2 * sum(lettered) >= len(lettered)):
        return True
    # A row of names such as m, n or x1, x2. One alone with a digit, such as Z0, is a bad input.
    are_names = all(_NAME.fullmatch(cell) and not re.match("(?i)[xo]{2}", cell) for cell in cells)
    return bool(cells) and are_names and (len(cells) > 1 or not re.search("[0-9]", "".join(cells)))


@dataclass(frozen=True)
class Inputs:
    """The inputs of a file, and how it was read.

    `skipped` are the titles and headers, and `comments` the numbers of the comment lines. `joined`
    names the columns that were joined into one input. `headings` are those of the table's own
    columns, and `picked` the indices of those that hold the inputs, unless all do.
    """

    inputs: list[Input]
    skipped: list[Input]
    comments: list[int]
    joined: list[str]
    headings: list[str]
    picked: Sequence[int]


def read(file: str | Grid, lookup: Lookup[Any, Any], columns: Sequence[str] = ()) -> Inputs:
    """Read the inputs of a text or of a workbook's sheet.

    `columns` picks cells by their headings, or by number from 1.

    >>> from kb.batch.answers import lookup_for
    >>> read("id,heaps\\n7,1 2 3", lookup_for("nim")).inputs
    [Input(line=2, text='1 2 3', error=None)]
    """
    game = GAMES[lookup.route]
    sheet = unpacked(Sheet(file) if isinstance(file, str) else file, game, columns)
    skipped, layout = find(sheet, game, columns)
    top, records = layout.header, list(sheet.records())
    start = top.line if top else 0
    comments = [each.line for each in records if each.line < start and each not in skipped]
    if top and layout.places and len(top.cells) > 1:
        records = list(sheet.rows_after(top))
    rows = []
    for record in (each for each in records if each.line > start):
        if top and record.cells == top.cells:  # Two files put end to end repeat the header.
            skipped.append(record)
        elif layout.is_comment(record):
            comments.append(record.line)
        else:
            rows.append(record)
    check_joined(layout, rows)
    wide = (row for row in rows if len(row.cells) > 1)
    starts = (row.cells.index(row.filled[0]) for row in wide if len(row.filled) > 1)
    layout = replace(layout, indent=min(starts, default=None))
    inputs = list(map(layout.input, rows))
    read = zip(rows, inputs, strict=True)
    used = (layout.columns(row) for row, each in read if len(row.cells) > 1 and not each.error)
    joined = dict.fromkeys(place for places in used if len(places) > 1 for place in places)
    return Inputs(
        inputs,
        [Input(each.line, each.text) for each in skipped],
        comments,
        list(map(layout.name, joined)),
        layout.headings(rows),
        layout.places,
    )


def column_names(columns: Iterable[str]) -> list[str]:
    """Split the values of --column at their commas.

    >>> column_names(["m, n", "4"])
    ['m', 'n', '4']
    """
    return [name for each in columns for name in map(str.strip, each.split(",")) if name]
