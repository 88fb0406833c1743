"""Answering many inputs of one lookup, for lists and for SQL alike.

The stored answers come from the subject's join, and the others are read or computed one by one.
They travel as columns, and DuckDB is given them as JSON, with a type derived from the dataclass.
"""

from __future__ import annotations

import time
import typing
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, fields, is_dataclass, replace
from itertools import repeat
from operator import is_
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from kb.core.errors import Error, NotBuilt
from kb.store.quoting import identifier
from kb.subject import Joined, Lookup
from kb.text import jsontext

if TYPE_CHECKING:
    from kb.store.datasets import Store

# From this many inputs on, loading a table's index takes less time than a query for each.
WORTH_AN_INDEX = 200

_SECONDS_A_RUN = 0.2
# How many inputs may be under way for each worker, so that a slow one keeps no other worker idle.
_INPUTS_A_WORKER = 64


class Answers(NamedTuple):
    """The answers to some texts: a column for each field, and each text's error or None.

    A column that is left out holds None, and so does every field of a text that has an error.
    """

    texts: Sequence[str]
    fields: Mapping[str, Sequence[Any]]
    errors: Sequence[Error | None]


@dataclass(frozen=True)
class Answerer:
    """The store and the workers from which many inputs get their answers.

    `read` runs in the caller's thread, and returns None to leave a question to `compute`. That runs
    in up to `workers` threads at once. Either may raise an Error, which is then the input's answer.
    """

    store: Store
    read: Callable[[Any], Any]
    compute: Callable[[Any], Any]
    workers: int

    def answers(
        self, lookup: Lookup[Any, Any], texts: Sequence[str], arguments: Mapping[str, str]
    ) -> Generator[Answers, None, None]:
        """Answer distinct texts: first those that a join finds, and then the others in order.

        `arguments` are the lookup's other parameters, the same for every text.
        """
        places, columns = self._joined(lookup, texts, arguments)
        if places:
            yield Answers([texts[place] for place in places], columns, [None] * len(places))
        found = set(places)
        rest, done = [text for place, text in enumerate(texts) if place not in found], 0
        first, names = lookup.parameters[0].name, [each.name for each in fields(lookup.answer_type)]
        runs = self.runs(rest, lambda text: lookup.question({**arguments, first: text}))
        with closing(runs):
            for run in runs:
                errors = [each if isinstance(each, Error) else None for each in run]
                whole = [None if isinstance(each, Error) else each for each in run]
                start, done = done, done + len(run)
                yield Answers(
                    rest[start:done], {name: field(whole, name) for name in names}, errors
                )

    def _joined(
        self, lookup: Lookup[Any, Any], texts: Sequence[str], arguments: Mapping[str, str]
    ) -> Joined:
        is_plain = not any(x.affects_stored and x.name in arguments for x in lookup.parameters[1:])
        if lookup.joined and is_plain and self.store.resident and len(texts) >= WORTH_AN_INDEX:
            with suppress(NotBuilt):
                return lookup.joined(self.store, texts)
        return Joined([], {})

    def runs(
        self, lines: Sequence[Any], parse: Callable[[Any], Any]
    ) -> Generator[list[Any], None, None]:
        """Yield each line's answer or Error, in order, in runs of a fraction of a second's work."""
        threads = ThreadPoolExecutor(self.workers)
        waiting, begun = deque(lines), deque[Any]()

        def begin(line: object) -> Any:
            question = parse(line)
            answer = self.read(question)
            return threads.submit(or_error, self.compute, question) if answer is None else answer

        try:
            under_way, most = 0, _INPUTS_A_WORKER * self.workers
            while waiting or begun:
                due = time.monotonic() + _SECONDS_A_RUN
                while waiting and under_way < most and time.monotonic() < due:
                    begun.append(or_error(begin, waiting.popleft()))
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


def or_error(work: Callable[..., Any], *given: object) -> Any:
    """Return the result of a call, or the Error that it raises."""
    try:
        return work(*given)
    except Error as error:
        return error.with_traceback(None)


def field(owners: Sequence[Any], name: str) -> Sequence[Any]:
    """Return one field of each of many objects, with None for None."""
    if all_one(owners):
        return [None if owners[0] is None else getattr(owners[0], name)] * len(owners)
    return [None if owner is None else getattr(owner, name) for owner in owners]


def all_one(values: Sequence[Any]) -> bool:
    """Whether a column holds the same object throughout."""
    return bool(values) and all(map(is_, values, repeat(values[0])))


def paths(answer_type: type) -> Iterator[tuple[str, ...]]:
    """Yield each field of an answer, and after an object its own fields, as in gen_outcome."""
    for name, hint in typing.get_type_hints(answer_type).items():
        yield (name,)
        if is_dataclass(kind := _without_none(hint)):
            yield from ((name, inner) for inner in typing.get_type_hints(kind))


def _without_none(hint: Any) -> Any:
    if typing.get_origin(hint) not in (UnionType, typing.Union):
        return hint
    (kind,) = set(typing.get_args(hint)) - {NoneType}
    return kind


def struct_type(answer_type: type, names: Collection[str] = (), wide: Collection[str] = ()) -> str:
    """Return DuckDB's type for an answer, or for the named fields of it.

    In the `wide` fields an integer is a text, so that it may have any size.

    >>> from kb.groups.answers import CayleyTable
    >>> struct_type(CayleyTable)
    'STRUCT("elements" VARCHAR[], "products" BIGINT[][])'
    """
    declared = (
        f"{identifier(name)} {_sql_type(hint, name in wide)}"
        for name, hint in typing.get_type_hints(answer_type).items()
        if name in names or not names
    )
    return f"STRUCT({', '.join(declared)})"


def _sql_type(hint: Any, is_wide: bool) -> str:
    kind = _without_none(hint)
    origin, inner = typing.get_origin(kind), typing.get_args(kind)
    if origin is Literal:
        return _sql_type(type(inner[0]), is_wide)
    if origin in (tuple, list):
        return f"{_sql_type(inner[0], is_wide)}[]"
    if origin is dict:
        return f"MAP(VARCHAR, {_sql_type(inner[1], is_wide)})"
    if isinstance(kind, type) and is_dataclass(kind):
        return struct_type(kind, wide=[each.name for each in fields(kind)] if is_wide else ())
    return {int: "VARCHAR" if is_wide else "BIGINT", bool: "BOOLEAN", str: "VARCHAR"}[kind]


def as_json(answers: Answers, wide: set[str] | None = None) -> list[str]:
    """Write each answer as a JSON object, for DuckDB to read as `struct_type`.

    A field with an integer past BIGINT is added to `wide`. Without that set it will be read as
    NULL, and so the answer's basis says so.
    """
    count, columns = len(answers.texts), dict(answers.fields)
    written = {name: _written(values) for name, values in columns.items()}
    lost: dict[int, list[str]] = {}
    for name, texts in written.items():
        if jsontext.has_long_number("".join(texts).encode()):
            for place in (place for place in range(count) if _overflows(columns[name][place])):
                lost.setdefault(place, []).append(name)
    for place, names in lost.items():
        if wide is None:
            basis = columns["basis"][place]
            detail = f"{basis.detail}; in {', '.join(names)}, an integer past BIGINT is NULL here"
            written["basis"][place] = jsontext.dumps(replace(basis, detail=detail))
        else:
            wide.update(names)
    template = "{" + ",".join(f'"{name}":%s' for name in written) + "}"
    return [template % row for row in zip(*written.values(), strict=True)]


def _written(values: Sequence[Any]) -> list[str]:
    if isinstance(values, jsontext.Written):
        return values
    return [jsontext.dumps(values[0])] * len(values) if all_one(values) else jsontext.each(values)


def _overflows(value: Any) -> bool:
    if isinstance(value, int):
        return not -(2**63) <= value < 2**63
    if is_dataclass(value):
        value = vars(value)
    parts = value.values() if isinstance(value, dict) else value
    return isinstance(value, (dict, list, tuple)) and any(map(_overflows, parts))
