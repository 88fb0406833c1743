"""Writing the answers of a batch as CSV."""

import csv
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from functools import partial
from typing import Any, cast

from kb.batch.rows import Input
from kb.core.errors import Error, NotFound, quoted
from kb.registry import GAMES
from kb.subject import Lookup
from kb.text import jsontext
from kb.text.formulas import as_text

# The games, by the names of their commands.
SUBJECTS = {game.command or game.route: game for game in GAMES.values()}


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
        self, lookup: Lookup[Any, Any], arguments: Mapping[str, str], answer: Callable[[Any], Any]
    ) -> None:
        self.failures = 0
        left_out = GAMES[lookup.route].not_in_batch
        self._lookup, self._arguments, self._answer = lookup, dict(arguments), answer
        self._paths = [path for path in _paths(lookup.answer_type) if path[0] not in left_out]
        # A bad argument is one error for the whole list, not one for each line.
        self._question(lookup.parameters[0].example)

    def lines(
        self,
        inputs: Iterable[Input],
        kept: Sequence[str] = (),
        progress: Callable[[int], None] = lambda _: None,
    ) -> Iterator[str]:
        """Yield the header, then each input's row as soon as it is answered.

        `kept` are the headings of the list's own columns, if they are to stand after `line`.
        `progress` is told how many lines have been answered.
        """
        ours = ["input", *map("_".join, self._paths), "error"]
        yield _line(["line", *_distinct(kept, ["line", *ours]), *ours])
        for done, each in enumerate(inputs, 1):
            answer, error = None, each.error
            if error is None:
                try:
                    answer = self._answer(self._question(each.text))
                except Error as failure:
                    error = str(failure)
            self.failures += error is not None
            progress(done)
            own = (*each.cells, *[""] * len(kept))[: len(kept)]
            fields = (_at(answer, path) for path in self._paths)
            yield _line([each.line, *own, each.text, *fields, error])

    def _question(self, text: str) -> object:
        return self._lookup.question(self._arguments | {self._lookup.parameters[0].name: text})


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


class _Echo:
    """A file for csv.writer, whose `writerow` then returns the line."""

    def write(self, line: str) -> str:
        return line


def _line(values: Iterable[object]) -> str:
    return cast(str, csv.writer(_Echo(), lineterminator="\n").writerow(map(_cell, values)))


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return as_text(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int) else jsontext.dumps(value)
