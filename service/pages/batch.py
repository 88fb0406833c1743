"""The page /batch: a pasted or uploaded list, how it is read, and its first answers."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from flask import Response, request

from kb.batch import inputs
from kb.batch.answers import field_readers, lookup_for
from kb.batch.inputs import ColumnNeeded
from kb.batch.rows import Input
from kb.core.budget import DEFAULT_SECONDS
from kb.core.errors import BadInput, Error
from kb.query.export.formats import FORMATS
from kb.registry import GAMES
from kb.subject import Game
from kb.text import flags, jsontext
from kb.text.spreadsheet import Grid
from kb.text.workbook import SheetNeeded
from service.backend import Backend
from service.http import arguments, downloads
from service.http.responses import STATUS
from service.pages.addresses import LONGEST_LINK, Address, typed
from service.pages.failures import TITLES
from service.pages.rendering import render

_MOST_LINES, _SECONDS = 500, 10
_ROWS_TO_PICK_FROM, _COLUMNS_TO_PICK_FROM = 4, 100
# An uploaded text goes back into the box, so that the form can be sent again without the file.
_LONGEST_RETURNED = 1 << 20
_BASIS = ("basis_kind", "basis_assumes")


@dataclass(frozen=True)
class _Picker:
    """The top of a table, from which the columns of the inputs are picked."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    picked: Sequence[int]

    @property
    def names(self) -> list[str]:
        """What picks each column: its heading where that is unambiguous, or else its number."""
        width = min(max(map(len, [self.headings, *self.rows])), _COLUMNS_TO_PICK_FROM)
        folded = [heading.casefold() for heading in self.headings]
        names = [str(number) for number in range(1, width + 1)]
        for slot, name in enumerate(folded[:width]):
            if name and not name.isdigit() and name.isprintable() and folded.count(name) == 1:
                names[slot] = name
        return names


@dataclass(frozen=True)
class _Line:
    """An input with its page and the chief fields of its answer, or with its error."""

    input: Input
    address: Address | None = None
    values: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


@dataclass
class _Run:
    """What the page shows below its form, filled in as far as the list could be read."""

    sheets: Sequence[str] = ()
    picker: _Picker | None = None
    found: inputs.Inputs | None = None
    kept: Sequence[str] = ()
    options: dict[str, str] = field(default_factory=dict)
    lines: list[_Line] = field(default_factory=list)
    error: Error | None = None
    # A digest of all that the answers depend on, and whether a download asked for another.
    question: str = ""
    has_changed: bool = False


def page(backend: Backend) -> Response:
    """The page /batch, or with `download` the file that answers the whole list."""
    run, listed = _Run(), None
    try:
        given, listed = arguments.read_with_file("file")
    except BadInput as error:
        given, run.error = request.form.to_dict(), error
        if isinstance(error, SheetNeeded):
            run.sheets = error.names
        elif given.get("file") and any(request.files.values()):
            run.error = BadInput("there is both a pasted list and a file; give one of them")
    game = GAMES[lookup_for(given.get("subject") or next(iter(GAMES))).route]
    if listed is not None:
        try:
            if file := _answer(backend, game, given, listed, run):
                return file
        except ColumnNeeded as error:
            rows = [row.cells for row in error.rows[:_ROWS_TO_PICK_FROM]]
            run.picker = _Picker(error.headings, rows, ())
        except Error as error:
            run.error = error
    elif request.method == "POST" and not run.error:
        run.error = BadInput("there is no list; paste one, or choose a file")
    is_upload = any(request.files.values())
    is_returned = isinstance(listed, str) and (len(listed) <= _LONGEST_RETURNED or not is_upload)
    return render(
        "batch.html",
        STATUS[run.error.code] if run.error else 200,
        game=game,
        given=given,
        text=listed if is_returned else given.get("file", ""),
        needs_file_again=is_upload and not is_returned,
        run=run,
        titles=TITLES,
        # CSV has the chief button, and a list's answers are no sequence.
        formats=[each for each in FORMATS.values() if each.name not in ("csv", "bfile")],
        default_seconds=f"{DEFAULT_SECONDS:g}",
    )


def _answer(
    backend: Backend, game: Game, given: dict[str, str], listed: Grid | str, run: _Run
) -> Response | None:
    """Fill in the run, or return the file that was asked for."""
    lookup = game.lookup
    columns = [value for name, value in given.items() if name.startswith("column.")]
    # Columns that were picked on one sheet say nothing of another.
    if given.get("picked_on", given.get("sheet")) != given.get("sheet"):
        columns = []
    given = {name: value for name, value in given.items() if value.strip()}
    options = {each.name: given[each.name] for each in lookup.parameters[1:] if each.name in given}
    with backend.long_requests.slot():
        found = inputs.read(listed, lookup, columns)
        rows = [each.cells for each in found.inputs[:_ROWS_TO_PICK_FROM]]
        if found.picked or any(len(row) > 1 for row in rows):
            run.picker = _Picker(found.headings, rows, found.picked)
        # A bad option is one error, not one for each line.
        lookup.question(lookup.example | options)
        seconds = arguments.budget(given)
        if flags.truth(given.get("keep_columns"), "keep_columns", default=False):
            run.kept = found.headings[:_COLUMNS_TO_PICK_FROM]
        asked = game.route, options, seconds, run.kept, [each.text for each in found.inputs]
        run.question = hashlib.sha256(ascii(asked).encode()).hexdigest()[:16]
        run.found, run.options = found, options
    # A button names its format, and the question whose answers it stands beside.
    form, _, beside = given.get("download", "").partition(":")
    if form and beside in ("", run.question):
        return downloads.answers(backend, lookup, given | {"format": form}, listed, columns)
    run.has_changed = "download" in given
    with backend.long_requests.slot():
        readers = field_readers(lookup)
        shown = {name: readers[name] for name in (*game.chief(list(readers)), *_BASIS)}
        deadline = time.monotonic() + _SECONDS
        for each in found.inputs[:_MOST_LINES]:
            if time.monotonic() > deadline:
                break
            try:
                if each.error:
                    raise BadInput(each.error)
                question = lookup.question(options | {game.parameter.name: each.text})
                answer = backend.answer(lookup, question, seconds)
            except Error as error:
                run.lines.append(_Line(each, error=str(error)))
                continue
            values = json.loads(jsontext.dumps({name: at(answer) for name, at in shown.items()}))
            address = typed(game.route, each.text).but(**options)
            run.lines.append(
                _Line(each, address if len(str(address)) <= LONGEST_LINK else None, values)
            )
    return None
