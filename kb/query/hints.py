"""The hint for a query that finds nothing because it spelled a label another way."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from sqlglot import exp

from kb.core.budget import budget, now
from kb.core.errors import Error
from kb.query import comparisons, guard
from kb.query.execution import BoundQuery
from kb.registry import FUNCTIONS, GAME_OF_TABLE
from kb.store.quoting import literal
from kb.subject import Game

_SECONDS = 0.25


def misspelled_label(bound: BoundQuery) -> str | None:
    """Say how to find the first text that is compared with a column which spells it otherwise."""
    tables = sorted(bound.tables & GAME_OF_TABLE.keys())
    with suppress(Error), budget(_SECONDS, now()):
        for column, text in _compared(bound) if tables else ():
            for table in (each for each in tables if column in bound.cursor.table(each).columns):
                with suppress(Error):
                    if hint := _hint(GAME_OF_TABLE[table], table, column, text):
                        return hint
    return None


def _compared(bound: BoundQuery) -> Iterator[tuple[str, str]]:
    """Yield each column that is tested for equality with a text, and that text."""
    for root in filter(None, guard.parse(bound.text)):
        for operands in map(comparisons.operands, root.walk()):
            columns = [each.name.lower() for each in operands if isinstance(each, exp.Column)]
            for each in operands if len(columns) == 1 else ():
                if each.is_string:
                    yield columns[0], each.name
                elif isinstance(each, exp.Placeholder):
                    yield columns[0], str(bound.parameters.get(each.name.lower(), ""))


def _hint(game: Game, table: str, column: str, text: str) -> str | None:
    """Return the hint for one comparison.

    >>> _hint(GAME_OF_TABLE["sylver_positions"], "sylver_positions", "position", "{4, 5}")
    "'{4, 5}' is stored as '{4,5}'; position = sylver('{4, 5}') finds it in any spelling"
    """
    key = game.reader(table, column).through or column
    reader = game.reader(table, key)
    function = FUNCTIONS.get(reader.function or "")
    if function and function.returns == "VARCHAR" and not function.reads_store:
        given = [text, *function.defaults]
        call: Callable[..., Any] = function.function
        stored = call(*([each] for each in given))[0] if function.takes_vectors else call(*given)
        advice = f"; {key} = {function.name}({literal(text)}) finds it in any spelling"
    else:
        stored, advice = reader.spell(text), ""
    if not isinstance(stored, str) or stored == text:
        return None
    where = "as" if key == column else f"with the {key}"
    return f"{literal(text)} is stored {where} {literal(stored)}{advice}"
