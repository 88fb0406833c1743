"""The answers to a list, a row for each input in its order: as CSV, or as a query to export."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial, reduce
from itertools import compress, groupby, repeat, takewhile
from operator import itemgetter
from typing import Any, TypeVar

from kb import answers
from kb.answers import Answerer, Answers, all_one, field
from kb.batch.rows import Input
from kb.core.errors import BadInput, NotFound, quoted
from kb.query.export.formats import Format
from kb.query.query import OwnTable, Query
from kb.registry import GAMES
from kb.store.quoting import identifier, literal
from kb.subject import Lookup
from kb.text import jsontext
from kb.text.messages import did_you_mean
from kb.text.spreadsheet import FORMULA_STARTS, as_text, distinct_headings

_T = TypeVar("_T")
Progress = Callable[[int], None]

# These formats are for reading, so by default they have only the chief columns.
_TYPESET = ("latex", "markdown")
_ANSWER = "whole_answer"
_LINES_A_JOIN = 25_000
# Texts of about this length reuse memory, where longer ones would each need new pages.
_CHARACTERS_A_TEXT = 100_000
_NEEDS_QUOTES = re.compile('[,"\r\n]')

# The games, by the names of their commands.
SUBJECTS = {game.lookup.command_name: game for game in GAMES.values()}


def lookup_for(subject: str) -> Lookup[Any, Any]:
    """Return the lookup of a game, given the name of its command or of its route."""
    if game := SUBJECTS.get(subject) or GAMES.get(subject):
        return game.lookup
    raise NotFound(f"there is no subject {quoted(subject)}; the subjects are {', '.join(SUBJECTS)}")


class AnswerSheet:
    """The table that answers a list, with a row for each input.

    `arguments` are the lookup's other parameters, the same for every line. `kept` are the headings
    of the list's own columns, if they are to stand after `line`. `select` names the columns to
    write, if not the usual ones. `failures` counts the rows so far that hold an error.
    """

    def __init__(
        self,
        lookup: Lookup[Any, Any],
        arguments: Mapping[str, str],
        answerer: Answerer,
        kept: Sequence[str] = (),
        select: Sequence[str] = (),
    ) -> None:
        self.failures = 0
        self._game, self._lookup, self._answerer = GAMES[lookup.route], lookup, answerer
        others = (each.name for each in lookup.parameters[1:])
        self._arguments = {name: arguments[name] for name in others if name in arguments}
        # A bad argument is one error for the whole list, not one for each line.
        lookup.question(lookup.example | self._arguments)
        paths = (
            x for x in answers.paths(lookup.answer_type) if x[0] not in self._game.not_in_batch
        )
        self._paths = {"_".join(path): path for path in paths}
        ours = ["input", *self._paths, "error"]
        self._kept = list(distinct_headings(kept, ["line", _ANSWER, *ours]))
        self._columns = ["line", *self._kept, *ours]
        known = {name.casefold(): name for name in self._columns}
        for name in (each for each in select if each.casefold() not in known):
            raise BadInput(f"the answers have no column {quoted(name)}{did_you_mean(name, known)}")
        self._selected = list(dict.fromkeys(known[name.casefold()] for name in select))

    def streams(self, form: Format) -> bool:
        """Whether `lines` writes this format. Any other is an export of `query`."""
        return form.name == "csv" and not self._selected

    def lines(self, inputs: Sequence[Input], progress: Progress = lambda _: None) -> Iterator[str]:
        """Yield the CSV: the header, then several rows at a time, as they are answered.

        `progress` is told how many lines have been answered.
        """
        yield ",".join(map(_cell, self._columns)) + "\n"
        for some, rows in self._in_order(inputs, self._in_csv, progress):
            starts = [f"{each.line}," for each in some]
            for place in range(len(self._kept)):
                cells = map(_cell, _kept_column(some, place))
                starts = [f"{start}{cell}," for start, cell in zip(starts, cells, strict=True)]
            pieces = ["\n"] * (3 * len(rows))
            pieces[::3], pieces[1::3] = starts, rows
            step = 3 * (1 + _CHARACTERS_A_TEXT * len(rows) // sum(map(len, rows)))
            for first in range(0, len(pieces), step):
                yield "".join(pieces[first : first + step])

    def query(
        self,
        inputs: Sequence[Input],
        form: Format,
        seconds: float,
        progress: Progress = lambda _: None,
    ) -> Query:
        """Answer the inputs, and return the query whose result is the table for this format.

        A bundle's query looks each input up again, in as many `seconds`, so it can be reproduced.
        """
        import pyarrow as pa
        import pyarrow.parquet as pq

        from kb.query import functions, own_tables

        is_bundle, wide = form.name == "bundle", set[str]()
        shown = self._selected or (self._chief if form.name in _TYPESET else self._columns)
        needed = {"basis", *(self._paths[name][0] for name in shown if name in self._paths)}
        # A list of moves needs no column to say that it is complete, unless one is not.
        always_true = {name for name in shown if name in self._paths and name.endswith("_complete")}

        def in_json(found: Answers) -> Iterable[tuple[str | None, str | None]]:
            always_true.difference_update([x for x in always_true if False in self._of(found, x)])
            some = found._replace(fields={k: v for k, v in found.fields.items() if k in needed})
            texts = repeat(None) if is_bundle or not some.fields else answers.as_json(some, wide)
            return zip(_messages(found), texts, strict=False)

        kept = (own_tables.typed(_kept_column(inputs, at)) for at in range(len(self._kept)))
        listed = pa.table(
            {
                "line": pa.array([each.line for each in inputs], pa.int64()),
                **dict(zip(self._kept, kept, strict=True)),
                "input": pa.array([each.text for each in inputs], pa.string()),
            }
        )
        added = [pa.field(name, pa.string()) for name in ("error", _ANSWER)][: 2 - is_bundle]
        schema, done = pa.schema([*listed.schema, *added]), 0
        with pq.ParquetWriter(file := io.BytesIO(), schema, compression="zstd") as writer:
            for _, rows in self._in_order(inputs, in_json, progress):
                more = list(map(list, zip(*rows, strict=True)))[: len(added)]
                writer.write_table(
                    pa.table([*listed[done:][: len(rows)].columns, *more], schema=schema)
                )
                done += len(rows)
        if not self._selected and form.name in _TYPESET:
            shown = [x for x in shown if x not in always_true and (x != "error" or self.failures)]
        select, data = ",\n    ".join(map(self._expression, shown)), file.getvalue()
        if is_bundle:
            named = (self._arguments | {"budget": f"{seconds:g}"}).items()
            given = (f"{name} := {literal(value)}" for name, value in named)
            call = ", ".join(["if(error IS NULL, input, NULL)", *given])
            function = functions.answer_function(self._lookup)
            source = f"(SELECT *, {function}({call}) AS {_ANSWER} FROM list)"
            table = OwnTable("list", data, file=data, suffix=".parquet")
            return Query(f"SELECT\n    {select}\nFROM {source}\nORDER BY line", {}, tables=(table,))
        kind = answers.struct_type(self._lookup.answer_type, needed, wide)
        answer = f"if(error IS NULL, {functions.from_json(_ANSWER, kind)}, NULL)"
        typed = f"* REPLACE ({answer} AS {_ANSWER})"
        table = OwnTable("answers", data, f"SELECT {select} FROM (SELECT {typed} FROM file)")
        return Query("FROM answers", {}, tables=(table,))

    @property
    def _chief(self) -> list[str]:
        chief = self._game.chief(list(self._paths))
        return [*self._kept, "input", *chief, "basis_kind", "error"]

    def _expression(self, column: str) -> str:
        if column not in self._paths:
            return identifier(column)
        path = ".".join(map(identifier, [_ANSWER, *self._paths[column]]))
        return f"{path} AS {identifier(column)}"

    def _in_order(
        self, inputs: Sequence[Input], write: Callable[[Answers], Iterable[_T]], progress: Progress
    ) -> Iterator[tuple[Sequence[Input], list[_T]]]:
        """Yield runs of inputs, with what `write` makes of each one's answer.

        A text is answered once, and that is kept until the last line that has it.
        """
        # A line that could not be read goes by its place.
        keys = [place if each.error else each.text for place, each in enumerate(inputs)]
        last = {key: place for place, key in enumerate(keys)}
        written: dict[str | int, _T] = {}
        failed: set[str | int] = set()
        done = 0
        while done < len(inputs):
            end = min(done + _LINES_A_JOIN, len(inputs))
            new = [key for key in dict.fromkeys(keys[done:end]) if key not in written]
            if unread := [key for key in new if isinstance(key, int)]:
                errors = [BadInput(inputs[place].error) for place in unread]
                texts = [inputs[place].text for place in unread]
                written.update(zip(unread, write(Answers(texts, {}, errors)), strict=True))
                failed.update(unread)
            texts = [key for key in new if isinstance(key, str)]
            with closing(self._answerer.answers(self._lookup, texts, self._arguments)) as runs:
                while done < end:
                    if keys[done] not in written:
                        run = next(runs)
                        written.update(zip(run.texts, write(run), strict=True))
                        failed.update(compress(run.texts, run.errors))
                        continue
                    ready = list(
                        takewhile(written.__contains__, map(keys.__getitem__, range(done, end)))
                    )
                    start, done = done, done + len(ready)
                    self.failures += sum(map(failed.__contains__, ready))
                    progress(done)
                    yield inputs[start:done], list(map(written.__getitem__, ready))
            written = {key: row for key, row in written.items() if last[key] >= end}

    def _of(self, found: Answers, column: str) -> Sequence[Any]:
        name, *inner = self._paths[column]
        return reduce(field, inner, found.fields.get(name) or [None] * len(found.texts))

    def _in_csv(self, found: Answers) -> Iterable[str]:
        """Write rows from `input` on, by columns, which is quicker than a cell at a time."""
        columns = [found.texts, *(self._of(found, name) for name in self._paths), _messages(found)]
        parts: list[Iterable[str]] = []
        for is_shared, run in groupby(map(_cells, columns), lambda each: isinstance(each, str)):
            cells: list[Any] = list(run)
            parts += [repeat(",".join(cells), len(found.texts))] if is_shared else cells
        return map(",".join, zip(*parts, strict=True))


def _messages(found: Answers) -> list[str | None]:
    return [None if error is None else str(error) for error in found.errors]


def _kept_column(inputs: Sequence[Input], place: int) -> list[str]:
    return ["".join(each.cells[place : place + 1]) for each in inputs]


def field_readers(lookup: Lookup[Any, Any]) -> dict[str, Callable[[object], object]]:
    """Return, by the name of each column of a batch, the function that reads it from an answer."""
    return {"_".join(path): partial(_at, path=path) for path in answers.paths(lookup.answer_type)}


def _at(value: object, path: tuple[str, ...]) -> object:
    for name in path:
        value = None if value is None else getattr(value, name)
    return value


def _cells(values: Sequence[Any]) -> str | Iterable[str]:
    """Return the cells of a column, or the one cell that every row has."""
    if isinstance(values, jsontext.Written):
        return _all_quoted(values)
    if all_one(values):
        return _cell(values[0])
    kinds = set(map(type, values)) - {type(None)}
    if kinds.isdisjoint((str, int, bool)):
        if 4 * len(shared := dict(zip(map(id, values), values, strict=True))) < len(values):
            cells = dict(zip(shared, map(_cell, shared.values()), strict=True))
            return map(cells.__getitem__, map(id, values))
        return _all_quoted(["" if text == "null" else text for text in jsontext.each(values)])
    if kinds == {str} and all(values) and {*map(itemgetter(0), values)}.isdisjoint(FORMULA_STARTS):
        return _all_quoted(values)
    if len(kinds) > 1:
        return map(_cell, values)
    return map({value: _cell(value) for value in set(values)}.__getitem__, values)


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return _quoted(as_text(value))
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int) else _quoted(jsontext.dumps(value))


def _all_quoted(cells: Sequence[str]) -> Iterable[str]:
    if any(map("".join(cells).__contains__, '"\r\n')):
        return map(_quoted, cells)
    return (f'"{cell}"' if "," in cell else cell for cell in cells)


def _quoted(cell: str) -> str:
    """Quote a cell if it needs it. The csv module would take as long as all the rest of a row."""
    if "," in cell or _NEEDS_QUOTES.search(cell):
        return '"' + cell.replace('"', '""') + '"'
    return cell
