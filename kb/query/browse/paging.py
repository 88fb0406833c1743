"""Keyset pagination: one screen of a selection, at a cost that does not grow with its depth.

Every stored row has a number. A screen is found in two steps: the numbers of its rows, from only
the columns that are tested or sorted, and then those rows. The next screen is named by the last row
of this one, so no earlier row is read again. Ties in a sort keep the stored order.
"""

from __future__ import annotations

import re
import threading
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import duckdb

from kb.core import resources
from kb.core.errors import BadInput, OverBudget
from kb.query.browse.filters import Selection
from kb.query.jobs import QueryContext, QueryPool
from kb.query.query import Page, Query
from kb.registry import DATASETS
from kb.store.quoting import identifier, literal
from kb.workers.worker import THREADS

if TYPE_CHECKING:
    from kb.query.execution import BoundQuery

_COUNTING_SECONDS = 1.0
# A search that has found something stops after this long, and shows that.
_PATIENCE_SECONDS = 2.0
_GRACE_SECONDS = 3
_SAMPLE = 100_000
_FIRST_STRETCH, _LONGEST_STRETCH = 1 << 14, 1 << 20


@dataclass(frozen=True)
class Place:
    """Where a screen starts: after the row `anchor`, or before it; with no anchor, at an end."""

    anchor: int | None = None
    backward: bool = False


@dataclass(frozen=True)
class Screen:
    """A page of a selection's rows, with the places of the pages before and after it.

    `total` and `skipped`, the matches before this screen, are None if counting took too long.

    `cut_short` says that time ran out with rows still unsearched; `earlier` or `later` goes on.
    """

    page: Page
    earlier: Place | None
    later: Place | None
    total: int | None
    skipped: int | None
    cut_short: bool


def screen(
    pool: QueryPool, selection: Selection, place: Place, size: int, seconds: float
) -> Screen:
    """Fetch a screen of `size` rows, in a worker."""
    query = Query(selection.sql, {})
    with pool.worker() as worker:
        limit = seconds + _COUNTING_SECONDS + _GRACE_SECONDS
        return worker.call(limit, _screen, query, selection, place, size, seconds)


def _screen(
    context: QueryContext, query: Query, selection: Selection, place: Place, size: int, limit: float
) -> Screen:
    with context.sandbox().bind(query) as bound:
        rows = _Rows(bound, selection)
        find = rows.sorted if selection.sort else rows.searched
        found, resume = find(place, size + 1, limit)
        numbers, more = found[:size], len(found) > size
        onward = Place(numbers[-1], place.backward) if more else resume
        back = None
        if place.anchor is not None:
            back = Place(numbers[0] if numbers else place.anchor, not place.backward)
        earlier, later = (onward, back) if place.backward else (back, onward)
        numbers = numbers[::-1] if place.backward else numbers
        page = rows.page(numbers)
        if resume and selection.filters:
            total = skipped = None
        elif earlier or later:
            total, skipped = rows.counts(numbers[0] if earlier and numbers else None)
        else:
            total, skipped = len(numbers), 0
        return Screen(page, earlier, later, total, skipped, cut_short=bool(resume))


class _Late(Exception):
    """A statement was interrupted at its deadline."""


class _Rows:
    """The statements that find a screen's rows by their numbers."""

    def __init__(self, bound: BoundQuery, selection: Selection) -> None:
        self._bound, self._selection, self._table = bound, selection, selection.table
        self._conditions = selection.conditions
        if self._table.dataset in DATASETS:  # a derived table has no file
            path = literal(f"{self._table.dataset}_dataset.main,memory.main")
            bound.cursor.execute(f"SET search_path = {path}")
        self._rows = _numbered(bound.cursor, self._table.dataset, self._table.table_name)

    def searched(self, place: Place, wanted: int, seconds: float) -> tuple[list[int], Place | None]:
        """Find the next matches in stored order, and the row to resume from if time runs out."""
        began, step = time.monotonic(), -1 if place.backward else 1
        near, far = (">", "<=") if step == 1 else ("<", ">=")
        found: list[int] = []
        edge, stretch = place.anchor, _FIRST_STRETCH
        while len(found) < wanted:
            start = edge if edge is not None else self._table.row_count if step < 0 else -1
            end = min(start, self._table.row_count) + step * stretch
            is_last = not 0 < end < self._table.row_count
            limits = [f"_row {near} {edge}"] * (edge is not None)
            limits += [f"_row {far} {end}"] * (not is_last)
            order = "_row DESC" if place.backward else "_row"
            try:
                found += self._numbers(limits, order, wanted - len(found), began + seconds)
            except _Late:
                return found, Place(edge, place.backward)
            if is_last:
                break
            edge, stretch = end, min(4 * stretch, _LONGEST_STRETCH)
            if 0 < len(found) < wanted and time.monotonic() > began + _PATIENCE_SECONDS:
                return found, Place(edge, place.backward)
        return found, None

    def sorted(self, place: Place, wanted: int, seconds: float) -> tuple[list[int], None]:
        """The numbers of the next matches in the order of the sort."""
        deadline, name = time.monotonic() + seconds, self._selection.sort or ""
        direction = "DESC" if self._selection.descending != place.backward else "ASC"
        rest = "NULLS FIRST, _row DESC" if place.backward else "NULLS LAST, _row"
        order = f"{self._selection.sort_key} {direction} {rest}"
        try:
            self._foresee(order, wanted, deadline)
            beyond, values = self._beyond(place, deadline)
            return self._numbers(beyond, order, wanted, deadline, values), None
        except _Late:
            raise OverBudget(
                f"the rows cannot be sorted by {name} within the limit of {seconds:g} s, as the "
                f"table has {self._table.row_count:,} of them. Add a filter on a column of numbers "
                "to sort fewer, or download the sorted rows, which may take longer"
            ) from None

    def _foresee(self, order: str, wanted: int, deadline: float) -> None:
        """Give up at once if a sample shows that sorting the whole table would take too long.

        The sample is timed in processor seconds, which the whole would share among its threads.
        """
        count = self._table.row_count
        if self._conditions or count < 100 * _SAMPLE:
            return
        sample = [f"_row >= {count // 2}", f"_row < {count // 2 + _SAMPLE}"]
        self._numbers(sample, order, wanted, deadline)  # reads it from the disk
        began = time.process_time()
        self._numbers(sample, order, wanted, deadline)
        if (time.process_time() - began) * count / _SAMPLE / THREADS > deadline - time.monotonic():
            raise _Late

    def page(self, numbers: list[int]) -> Page:
        if not numbers:
            return Page(self._bound.columns, [], False, self._bound.coverage)
        text = self._statement("rows", numbers=", ".join(map(str, numbers)))
        from kb.query import execution  # with sqlglot, which only a worker needs

        return execution.page(self._bound.reading(text), len(numbers))

    def counts(self, first: int | None) -> tuple[int | None, int | None]:
        """How many rows match, and how many of them come before the row `first`."""
        deadline = time.monotonic() + _COUNTING_SECONDS
        total = None if self._conditions else self._table.row_count
        skipped = 0 if first is None else None
        try:
            if total is None:
                total = self._count([], deadline, {})
            if skipped is None:
                before, values = self._beyond(Place(first, backward=True), deadline)
                skipped = self._count(before, deadline, values)
        except _Late:
            pass
        return total, skipped

    def _beyond(self, place: Place, deadline: float) -> tuple[list[str], dict[str, Any]]:
        """The condition on the rows past an anchor, and its parameters. NULL sorts last."""
        if place.anchor is None:
            return [], {}
        tie = f"_row {'<' if place.backward else '>'} {place.anchor}"
        if not self._selection.sort:
            return [tie], {}
        column = self._selection.sort_key
        found = self._run(self._statement("value", column=column, number=place.anchor), deadline)
        if not found:
            raise BadInput(f"the table has no row {place.anchor}; start from its first page")
        if (value := found[0][0]) is None:
            if place.backward:
                return [f"({column} IS NOT NULL OR {tie})"], {}
            return [f"{column} IS NULL", tie], {}
        sign = "<" if self._selection.descending != place.backward else ">"
        past = f"{column} {sign}= $value AND ({column} <> $value OR {tie})"
        return [past if place.backward else f"({past} OR {column} IS NULL)"], {"value": value}

    def _numbers(
        self,
        further: list[str],
        order: str,
        limit: int,
        deadline: float,
        values: dict[str, Any] | None = None,
    ) -> list[int]:
        text = self._statement("row_numbers", further, order=order, limit=limit)
        return [number for (number,) in self._run(text, deadline, values)]

    def _count(self, further: list[str], deadline: float, values: dict[str, Any]) -> int:
        return int(self._run(self._statement("count", further), deadline, values)[0][0])

    def _statement(self, name: str, further: list[str] | None = None, **parts: object) -> str:
        conditions = " AND ".join([*self._conditions, *(further or ())]) or "true"
        template = resources.read(f"sql/browse/{name}.sql")
        return template.format(rows=self._rows, conditions=conditions, **parts)

    def _run(
        self, text: str, deadline: float, values: dict[str, Any] | None = None
    ) -> list[tuple[Any, ...]]:
        """Run a statement, and interrupt it at the deadline, so that its worker is not killed."""
        if (left := deadline - time.monotonic()) <= 0:
            raise _Late
        cursor, finished = self._bound.cursor, threading.Event()

        def watch() -> None:
            finished.wait(left)
            # An interrupt that comes before the statement has started is lost.
            while not finished.wait(0.02):
                cursor.interrupt()

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            return cursor.execute(text, values or {}).fetchall()
        except duckdb.InterruptException:
            raise _Late from None
        finally:
            finished.set()
            watcher.join()


def _numbered(cursor: duckdb.DuckDBPyConnection, dataset: str, table: str) -> str:
    """The table with the column `_row`. A view of one table takes that one's row numbers."""
    schema = resources.read(f"sql/schema/{dataset}.sql")
    view = re.search(rf"CREATE VIEW {table} AS\s+SELECT(.*?);$", schema, re.DOTALL | re.MULTILINE)
    whole = f"* FROM {identifier(table)}"
    stored = f"(SELECT rowid AS _row, {view[1] if view else whole}\n)"
    try:
        cursor.sql(f"FROM {stored}")
    except (duckdb.BinderException, duckdb.ParserException):
        return f"(SELECT row_number() OVER () - 1 AS _row, {whole})"
    return stored
