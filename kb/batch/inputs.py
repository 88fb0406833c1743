"""Reading the inputs of a batch. A line that is not blank is an input, or is reported."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from kb.batch import header
from kb.batch.rows import Input
from kb.registry import GAMES
from kb.subject import Lookup
from kb.text.spreadsheet import Grid, Sheet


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

    >>> from kb.batch.table import lookup_for
    >>> read("id,heaps\\n7,1 2 3", lookup_for("nim")).inputs
    [Input(line=2, text='1 2 3', error=None)]
    """
    game = GAMES[lookup.route]
    sheet = header.unpacked(Sheet(file) if isinstance(file, str) else file, game, columns)
    skipped, layout = header.find(sheet, game, columns)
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
    header.check_joined(layout, rows)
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
