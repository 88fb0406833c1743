"""The query that finds one object in a table. Each table that has one has it in sql/finding/."""

import re
from contextlib import suppress
from dataclasses import dataclass

from kb.core import resources
from kb.core.errors import NotBuilt
from kb.registry import DATASET_OF_TABLE
from kb.store.datasets import Store
from kb.store.quoting import literal

Key = int | str | list[int]


@dataclass(frozen=True)
class ObjectQuery:
    """The query for one object's row. `held` says whether the table has that row."""

    table: str
    sql: str
    held: bool


def written(table: str, *, held: bool, **key: Key) -> ObjectQuery:
    """Return the query for the row with this key, given whether the table has it.

    >>> print(written("nim_positions", held=True, heaps=[1, 2]).sql)
    SELECT *
    FROM nim_positions
    WHERE heaps = [1, 2]
    """

    def constant(name: re.Match[str]) -> str:
        value = key[name[1]]
        return literal(value) if isinstance(value, str) else str(value)

    text = resources.read(f"sql/finding/{table}.sql").strip()
    return ObjectQuery(table, re.sub(r"\$(\w+)", constant, text), held)


def tried(store: Store, table: str, **key: Key) -> ObjectQuery:
    """Return the query for the row with this key, and run it to see whether the row exists."""
    held = False
    if all(abs(n) < 2**31 for n in _integers(key)):
        with suppress(NotBuilt):
            held = bool(store.open(DATASET_OF_TABLE[table]).rows(f"finding/{table}.sql", **key))
    return written(table, held=held, **key)


def first_held(*queries: ObjectQuery) -> ObjectQuery:
    """Return the first query that finds a row, or else the first of all."""
    return next((each for each in queries if each.held), queries[0])


def _integers(key: dict[str, Key]) -> list[int]:
    lists = ([value] if isinstance(value, int) else value for value in key.values())
    return [n for each in lists if isinstance(each, list) for n in each]
