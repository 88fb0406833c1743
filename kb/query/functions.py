"""The SQL functions: each game's answer as a struct, and calls from DuckDB a vector at a time."""

from __future__ import annotations

import json
import math
import threading
import weakref
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, partial
from inspect import Parameter, Signature
from itertools import chain
from operator import length_hint
from typing import TYPE_CHECKING, Any

from kb import answers
from kb.core.budget import DEFAULT_SECONDS, checked_seconds
from kb.core.errors import BadInput, Error, TooLarge, quoted
from kb.registry import FUNCTIONS, GAMES
from kb.store.quoting import identifier, literal
from kb.subject import Lookup, SqlFunction
from kb.workers.process import import_uncharged

if TYPE_CHECKING:
    import duckdb
    import pyarrow as pa

    from kb.store.datasets import Store

# The characters of arguments and results that are remembered, and what a row costs besides.
_MOST_REMEMBERED, _A_ROW = 1 << 26, 256

_Row = tuple[str | None, ...]


def answer_function(lookup: Lookup[Any, Any]) -> str:
    """Return the name of the SQL function that gives a lookup's answer."""
    return f"{lookup.command_name}_answer"


def _others(lookup: Lookup[Any, Any]) -> list[str]:
    return [each.name for each in lookup.parameters[1:] if each.name != lookup.upload]


def _answers(
    lookup: Lookup[Any, Any], max_budget: float, store: Store, texts: list[str], *more: list[str]
) -> list[str | Error]:
    """Return each row's answer in JSON. An empty text stands for a parameter that is not given."""
    rows, alike = list(zip(texts, zip(*more, strict=True), strict=True)), defaultdict(list)
    for text, arguments in rows:
        alike[arguments].append(text)
    found: dict[tuple[str, tuple[str, ...]], str | Error] = {}
    for arguments, some in alike.items():
        *values, budget = arguments
        given = {name: value for name, value in zip(_others(lookup), values, strict=True) if value}
        here = partial(_answer, lookup, store, min(checked_seconds(budget), max_budget))
        for run in answers.Answerer(store, here, here, 1).answers(lookup, some, given):
            for text, answer, error in zip(
                run.texts, answers.as_json(run), run.errors, strict=True
            ):
                found[text, arguments] = error or answer
    return [found[row] for row in rows]


def _answer(lookup: Lookup[Any, Any], store: Store, seconds: float, question: object) -> Any:
    if (stored := lookup.read(question, store, seconds)) is not None:
        return stored
    import_uncharged("kb.core.jit")
    return lookup.compute(store, question, seconds)


_LOOKUPS = {answer_function(game.lookup): game.lookup for game in GAMES.values()}


def named(name: str, max_budget: float = math.inf) -> SqlFunction | None:
    """Return the public function of this name, if any. No row's budget may pass `max_budget`."""
    if not (lookup := _LOOKUPS.get(name)):
        return FUNCTIONS.get(name)
    return SqlFunction(
        name,
        ("text", *_others(lookup), "budget"),
        answers.struct_type(lookup.answer_type),
        partial(_answers, lookup, max_budget),
        (*("" for _ in _others(lookup)), f"{DEFAULT_SECONDS:g}"),
        reads_store=True,
        takes_vectors=True,
    )


@cache
def declared() -> dict[str, SqlFunction]:
    """Return every public function by name."""
    return {each.name: each for each in filter(None, map(named, [*FUNCTIONS, *_LOOKUPS]))}


def from_json(text: str, kind: str) -> str:
    """Return the SQL that reads an expression's JSON as a value of a type."""
    return f"from_json({text}, {literal(json.dumps(kind))})"


class Caller:
    """The caller of one connection's functions. It runs one at a time, since they share memos.

    It remembers each row's result until the next statement. So a statement sees one answer for one
    input, and TRY, which repeats a failed vector row by row, repeats no work. `raised` is the last
    error, of which DuckDB passes on only the words.
    """

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.RLock()
        self.forget()
        _CALLERS.add(self)

    def forget(self) -> None:
        """Drop the results, and the error."""
        self.raised: Exception | None = None
        self._results: dict[str, dict[_Row, object]] = defaultdict(dict)
        self._size = 0

    def register(
        self,
        connection: duckdb.DuckDBPyConnection,
        function: SqlFunction,
        *,
        volatile: bool = False,
    ) -> None:
        """Make a function callable from SQL. One that is `volatile` is called afresh each time.

        A macro casts the arguments, so that `sylver(5)` and `sylver(generators)` bind too. A
        function that returns a struct gives it in JSON.
        """
        import_uncharged("pyarrow")
        inner, is_struct = f"{function.name}_of_text", function.returns.startswith("STRUCT")
        returns = "VARCHAR" if is_struct else function.returns
        call = partial(self._call, function, returns, volatile)
        # DuckDB counts the parameters by this.
        places = [Parameter(name, Parameter.POSITIONAL_ONLY) for name in function.parameters]
        vars(call)["__signature__"] = Signature(places)
        # DuckDB lets a function return NULL only if it also takes NULL as an argument.
        options: dict[str, Any] = {"type": "arrow", "null_handling": "special"}
        connection.create_function(
            inner, call, ["VARCHAR"] * len(places), returns, side_effects=volatile, **options
        )
        names = list(map(identifier, function.parameters))
        value = f"{inner}({', '.join(f'CAST({name} AS VARCHAR)' for name in names)})"
        for place, default in enumerate(function.defaults, len(names) - len(function.defaults)):
            names[place] += f" := {literal(default)}"
        body = from_json(value, function.returns) if is_struct else value
        connection.execute(f"CREATE MACRO {function.name}({', '.join(names)}) AS {body}")

    def _call(
        self, function: SqlFunction, returns: str, volatile: bool, *columns: pa.ChunkedArray
    ) -> pa.Array:
        import pyarrow as pa

        rows = list(zip(*(column.to_pylist() for column in columns), strict=True))
        try:
            with self._lock:
                values = self._values(function, rows, volatile)
            for row, value in zip(rows, values, strict=True):
                if isinstance(value, Error):
                    raise _located(value, function, row)
        except Exception as error:
            # A traceback would keep the files open, in a circle through DuckDB.
            self.raised = copy(error)
            raise
        # DuckDB casts the array to the declared type.
        kind = pa.string() if returns == "VARCHAR" else None
        return pa.array(values, kind)

    def _values(self, function: SqlFunction, rows: list[_Row], volatile: bool) -> list[object]:
        """Return each row's value or Error. A NULL argument gives NULL."""
        if self._size > _MOST_REMEMBERED:
            self.forget()
        results = {} if volatile else self._results[function.name]
        if new := [row for row in dict.fromkeys(rows) if row not in results and None not in row]:
            call: Callable[..., Any] = function.function
            if function.reads_store:
                call = partial(call, self._store)
                if len(results) + len(new) >= answers.WORTH_AN_INDEX:
                    self._store.resident = self._store.uses_indexes = True
            if function.takes_vectors:
                found: Sequence[object] = call(*map(list, zip(*new, strict=True)))
            else:
                found = [answers.or_error(call, *row) for row in new]
            results.update(zip(new, found, strict=True))
            self._size += _A_ROW * len(new) + sum(map(length_hint, chain(*new, found)))
        return list(map(results.get, rows))


_CALLERS = weakref.WeakSet[Caller]()


def start_statement() -> None:
    """Make every caller forget its results, since the user's files may have changed."""
    for caller in list(_CALLERS):
        caller.forget()


def _located(error: Error, function: SqlFunction, row: _Row) -> Error:
    """Name the call in an error of input. In a join, nothing else would say which row it is."""
    if not isinstance(error, (BadInput, TooLarge)):
        return error
    required = len(row) - len(function.defaults)
    given = row[:required] if row[required:] == function.defaults else row
    call = f"{function.name}({', '.join(quoted(text or '', 80) for text in given)})"
    return (TooLarge if isinstance(error, TooLarge) else BadInput)(f"{call}: {error}")
