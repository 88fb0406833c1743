"""Answering the inputs of a list, in order and on all cores, as CSV."""

from __future__ import annotations

import re
import time
import typing
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, is_dataclass
from functools import partial, reduce
from itertools import groupby, repeat
from operator import is_, itemgetter
from typing import TYPE_CHECKING, Any

from kb.batch.rows import Input
from kb.core.errors import BadInput, Error, NotBuilt, NotFound, quoted
from kb.registry import GAMES
from kb.subject import Joined, Lookup
from kb.text import jsontext
from kb.text.spreadsheet import FORMULA_STARTS, as_text

if TYPE_CHECKING:
    from kb.store.datasets import Store


_SECONDS_A_RUN = 0.2
# How many lines may be under way for each worker, so that a slow one keeps no other worker idle.
_LINES_A_WORKER = 64


@dataclass(frozen=True)
class Answerer:
    """The store and the workers from which a batch gets its answers.

    `read` runs in the caller's thread, and returns None to leave a question to `compute`. That runs
    in up to `workers` threads at once. Either may raise an Error, which is then the line's answer.
    """

    store: Store
    read: Callable[[Any], Any]
    compute: Callable[[Any], Any]
    workers: int

    def runs(
        self, lines: Sequence[Any], parse: Callable[[Any], Any]
    ) -> Generator[list[Any], None, None]:
        """Yield each line's answer or Error, in order, in runs of a fraction of a second's work."""
        threads = ThreadPoolExecutor(self.workers)
        waiting, begun = deque(lines), deque[Any]()

        def begin(line: object) -> Any:
            question = parse(line)
            answer = self.read(question)
            return threads.submit(_or_error, self.compute, question) if answer is None else answer

        try:
            under_way, most = 0, _LINES_A_WORKER * self.workers
            while waiting or begun:
                due = time.monotonic() + _SECONDS_A_RUN
                while waiting and under_way < most and time.monotonic() < due:
                    begun.append(_or_error(begin, waiting.popleft()))
                    under_way += isinstance(begun[-1], Future)
                run: list[Any] = []
                while begun:
                    if isinstance(job := begun[0], Future):
                        # It waits only when it has nothing to send, and nothing else to begin.
                        if not job.done() and (run or (waiting and under_way < most)):
                            break
                        begun[0], under_way = job.result(), under_way - 1
                    run.append(begun.popleft())
                if run:
                    yield run
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def _or_error(work: Callable[[Any], Any], given: object) -> Any:
    try:
        return work(given)
    except Error as error:
        return error.with_traceback(None)


_LINES_A_JOIN = 10_000
_WORTH_A_JOIN = 200
# Texts of this many rows reuse memory, where longer ones would each need new pages.
_ROWS_A_TEXT = 500
_NEEDS_QUOTES = re.compile('[,"\r\n]')

# The games, by the names of their commands.
SUBJECTS = {game.lookup.command_name: game for game in GAMES.values()}


def lookup_for(subject: str) -> Lookup[Any, Any]:
    """Return the lookup of a game, given the name of its command or of its route."""
    if game := SUBJECTS.get(subject) or GAMES.get(subject):
        return game.lookup
    raise NotFound(f"there is no subject {quoted(subject)}; the subjects are {', '.join(SUBJECTS)}")


class AnswerSheet:
    """The CSV that answers a batch, with a row for each input.

    `arguments` are the lookup's other parameters, the same for every line. `failures` counts the
    rows so far that hold an error.
    """

    def __init__(
        self, lookup: Lookup[Any, Any], arguments: Mapping[str, str], answerer: Answerer
    ) -> None:
        self.failures = 0
        left_out = GAMES[lookup.route].not_in_batch
        self._lookup, self._arguments, self._answerer = lookup, dict(arguments), answerer
        self._paths = [path for path in _paths(lookup.answer_type) if path[0] not in left_out]
        # A bad argument is one error for the whole list, not one for each line.
        self._question(Input(0, lookup.parameters[0].example))

    def lines(
        self,
        inputs: Sequence[Input],
        kept: Sequence[str] = (),
        progress: Callable[[int], None] = lambda _: None,
    ) -> Iterator[str]:
        """Yield the header, then the inputs' rows, several at a time, as they are answered.

        `kept` are the headings of the list's own columns, if they are to stand after `line`.
        `progress` is told how many lines have been answered.
        """
        ours = ["input", *map("_".join, self._paths), "error"]
        yield ",".join(map(_cell, ["line", *_distinct(kept, ["line", *ours]), *ours])) + "\n"
        done = 0
        for first in range(0, len(inputs), _LINES_A_JOIN):
            for rows in self._in_order(inputs[first : first + _LINES_A_JOIN], len(kept)):
                progress(done := done + len(rows))
                for start in range(0, len(rows), _ROWS_A_TEXT):
                    yield "\n".join([*rows[start : start + _ROWS_A_TEXT], ""])

    def _in_order(self, inputs: Sequence[Input], kept: int) -> Iterator[list[str]]:
        """Yield runs of rows. A join answers the lines that it can, and the rest fill its gaps."""
        rows = [""] * len(inputs)
        places, fields = self._joined(inputs)
        found = self._rows([inputs[at] for at in places], fields, [None] * len(places), kept)
        for place, row in zip(places, found, strict=True):
            rows[place] = row
        gaps, filled = [*(place for place, row in enumerate(rows) if not row), len(rows)], 0
        if gaps[0]:
            yield rows[: gaps[0]]
        rest = [inputs[place] for place in gaps[:-1]]
        with closing(self._answerer.runs(rest, self._question)) as runs:
            for answers in runs:
                start, filled = filled, filled + len(answers)
                found = self._rows_of(rest[start:filled], answers, kept)
                for place, row in zip(gaps[start:filled], found, strict=True):
                    rows[place] = row
                yield rows[gaps[start] : gaps[filled]]

    def _joined(self, inputs: Sequence[Input]) -> Joined:
        store = self._answerer.store
        if self._lookup.joined and store.resident and len(inputs) >= _WORTH_A_JOIN:
            with suppress(NotBuilt):
                return self._lookup.joined(store, ["" if x.error else x.text for x in inputs])
        return Joined([], {})

    def _question(self, line: Input) -> object:
        if line.error:
            raise BadInput(line.error)
        return self._lookup.question(self._arguments | {self._lookup.parameters[0].name: line.text})

    def _rows_of(self, inputs: Sequence[Input], answers: list[Any], kept: int) -> Iterator[str]:
        errors = [str(each) if isinstance(each, Error) else None for each in answers]
        self.failures += len(errors) - errors.count(None)
        whole = [None if isinstance(each, Error) else each for each in answers]
        fields = {name: _field(whole, name) for name, *inner in self._paths if not inner}
        return self._rows(inputs, fields, errors, kept)

    def _rows(
        self,
        inputs: Sequence[Input],
        fields: Mapping[str, Sequence[Any]],
        errors: Sequence[str | None],
        kept: int,
    ) -> Iterator[str]:
        """Write rows a column at a time, which is several times quicker than a cell at a time."""
        nothing = [None] * len(inputs)
        columns = [
            *(["".join(each.cells[at : at + 1]) for each in inputs] for at in range(kept)),
            [each.text for each in inputs],
            *(reduce(_field, inner, fields.get(name, nothing)) for name, *inner in self._paths),
            errors,
        ]
        parts: list[Iterable[str]] = [[str(each.line) for each in inputs]]
        for is_shared, run in groupby(map(_cells, columns), lambda each: isinstance(each, str)):
            cells: list[Any] = list(run)
            parts += [repeat(",".join(cells), len(inputs))] if is_shared else cells
        return map(",".join, zip(*parts, strict=True))


def _distinct(headings: Sequence[str], ours: Iterable[str]) -> Iterator[str]:
    """Yield a name for each kept column that no other column has, whatever the case.

    >>> list(_distinct(["", "Genus", "note", "note"], ["genus"]))
    ['column_1', 'Genus_2', 'note', 'note_4']
    """
    taken = set(ours)
    for number, heading in enumerate(headings, 1):
        name = heading or f"column_{number}"
        while name.casefold() in taken:
            name += f"_{number}"
        taken.add(name.casefold())
        yield name


def field_readers(lookup: Lookup[Any, Any]) -> dict[str, Callable[[object], object]]:
    """Return, by the name of each column of a batch, the function that reads it from an answer."""
    return {"_".join(path): partial(_at, path=path) for path in _paths(lookup.answer_type)}


def _paths(answer_type: type) -> Iterator[tuple[str, ...]]:
    """Yield each field of the answer, and after an object its own fields, as in gen_outcome."""
    for name, kind in typing.get_type_hints(answer_type).items():
        yield (name,)
        is_optional = type(None) in typing.get_args(kind)
        for option in typing.get_args(kind) if is_optional else (kind,):
            if is_dataclass(option):
                yield from ((name, inner) for inner in typing.get_type_hints(option))


def _at(value: object, path: tuple[str, ...]) -> object:
    for name in path:
        value = None if value is None else getattr(value, name)
    return value


def _field(owners: Sequence[Any], name: str) -> Sequence[Any]:
    if _all_one(owners):
        return [_at(owners[0], (name,))] * len(owners)
    return [None if owner is None else getattr(owner, name) for owner in owners]


def _all_one(values: Sequence[Any]) -> bool:
    return bool(values) and all(map(is_, values, repeat(values[0])))


def _cells(values: Sequence[Any]) -> str | Iterable[str]:
    """Return the cells of a column, or the one cell that every row has."""
    if isinstance(values, jsontext.Written):
        return _all_quoted(values)
    if _all_one(values):
        return _cell(values[0])
    kinds = set(map(type, values)) - {type(None)}
    if kinds.isdisjoint((str, int, bool)):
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
