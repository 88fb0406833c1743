"""The jobs that run in worker processes: queries, and lookups that need computing.

The functions that take a QueryContext run in the worker, and only they import DuckDB and sqlglot.
"""

from __future__ import annotations

import gc
import logging
import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from kb.core.budget import budget, now
from kb.core.errors import Error, OverBudget, SqlError
from kb.query.query import Page, Query
from kb.subject import Answer, Lookup, Question
from kb.workers.pool import Pool, Workers
from kb.workers.process import import_uncharged
from kb.workers.worker import THREADS, JobContext, ResourceLimits

if TYPE_CHECKING:
    from kb.query.sandbox import Sandbox


# The workers that run queries and hard lookups, and what their jobs are given.
# They are the third guard on ad hoc SQL. Some queries ignore DuckDB's `interrupt`, so a query runs
# in a process that can be killed.


class QueryContext(JobContext):
    """What a query or a lookup is given in a worker: the store, and a sandbox over its files.

    No row of a query may spend more than `max_budget` seconds on a lookup. A worker that is
    `only_for` the text of one query starts sooner.
    """

    def __init__(
        self,
        folder: Path,
        limits: ResourceLimits,
        max_budget: float,
        only_for: str | None,
        pipe: Connection,
        scratch: Path,
    ) -> None:
        gc.disable()  # Importing makes many objects and little garbage.
        # Arrow's own allocator reserves a gigabyte, which the cap on memory would count.
        os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"
        from kb.store.datasets import Store

        super().__init__(pipe, scratch)
        self.store = Store(folder)
        self._folder, self._limits, self._max_budget = folder, limits, max_budget
        self._only_for = only_for
        self._opened: tuple[object, Sandbox] | None = None
        self.sandbox()
        gc.freeze()
        gc.enable()

    def failure(self, error: Exception) -> Exception:
        """The Error for the caller. An unexpected exception is logged, and its text withheld."""
        if isinstance(error, Error):
            return error
        if isinstance(error, MemoryError):
            return OverBudget("the query needs more memory than it is allowed")
        logging.getLogger(__name__).exception("a job failed")
        return SqlError(f"the query could not be run ({type(error).__name__})")

    def sandbox(self, *, lean: int = 0, folder: Path | None = None) -> Sandbox:
        """The sandbox over the current files, or over those in another folder.

        DuckDB keeps what it reads up to its memory limit, so `lean` sets a low one, in bytes a
        thread. The stored order of rows is then not kept, since under that limit one thread would
        run.
        """
        from kb.query.derived_tables import identity_of
        from kb.query.sandbox import Sandbox
        from kb.registry import READABLE

        # DuckDB counts only its buffers, and spills to disk when they reach its limit.
        memory = self._limits.memory * 5 // 8
        if lean:
            memory = min(memory, THREADS * lean)
        folder = folder or self._folder
        current = [identity_of(folder, name) for name in READABLE], lean, folder
        if self._opened:
            seen, sandbox = self._opened
            if seen == current and not sandbox.left_out_a_file:
                return sandbox
            self._opened = None
            sandbox.close()
        sandbox = Sandbox(
            folder,
            self.scratch,
            memory=memory,
            disk=self._limits.disk,
            threads=THREADS,
            keeps_order=not lean,
            max_budget=self._max_budget,
            only_for=self._only_for,
        )
        self._opened = current, sandbox
        return sandbox


QueryPool: TypeAlias = Workers[QueryContext]


def query_pool(
    folder: Path,
    size: int,
    limits: ResourceLimits,
    temporary: Path | None = None,
    timeout: float | None = None,
    niceness: int = 0,
    max_budget: float = math.inf,
    only_for: str | None = None,
) -> Pool[QueryContext]:
    """A pool of workers that read the knowledge base in a folder."""
    context = partial(QueryContext, folder, limits, max_budget, only_for)
    return Pool(size, context, limits, temporary, timeout, niceness)


# A lookup keeps to its own budget. This is how much longer it has before it is killed.
_GRACE_SECONDS = 3
_INSTANT_SECONDS = 0.05
# No row, or the one row that aggregates give over none.
_NOTHING = re.compile(r"(\[(0|null)(,(0|null))*\])?")


def page(pool: QueryPool, query: Query, limit: int, seconds: float | None = None) -> Page:
    """The first rows of a query, from a worker."""
    with pool.worker() as worker:
        return worker.call(seconds, _page, query, limit)


def compute(
    pool: QueryPool, lookup: Lookup[Question, Answer], question: Question, seconds: float
) -> Answer:
    """A lookup's answer, computed in a worker; its unfinished answer if the worker is lost."""
    try:
        with pool.worker() as worker:
            return worker.call(seconds + _GRACE_SECONDS, _compute, lookup, question, seconds)
    except OverBudget:
        return lookup.unfinished(question, "the computation ran out of time or memory")
    except SqlError:
        return lookup.unfinished(question, "the computation failed; the server's log has the cause")


def _page(context: QueryContext, query: Query, limit: int) -> Page:
    from kb.query import execution, hints

    with context.sandbox().bind(query) as bound:
        found = execution.page(bound, limit)
        is_empty = len(found.rows) < 2 and _NOTHING.fullmatch("".join(found.rows))
        return replace(found, hint=hints.misspelled_label(bound)) if is_empty else found


def _compute(
    context: QueryContext, lookup: Lookup[Question, Answer], question: Question, seconds: float
) -> Answer:
    import_uncharged("kb.core.jit")
    return lookup.compute(context.store, question, seconds)


_T = TypeVar("_T")


def run(pool: QueryPool, work: Callable[[], _T], seconds: float) -> _T:
    """Do work that is usually instant, such as laying out a picture.

    It is tried here for a moment, and then in a worker. It must pickle, and call `tick`.
    """
    with suppress(OverBudget), budget(_INSTANT_SECONDS, now()):
        return work()
    return in_worker(pool, work, seconds)


def in_worker(pool: QueryPool, work: Callable[[], _T], seconds: float) -> _T:
    """Do work in a worker. Raises OverBudget if it takes longer than this."""
    with pool.worker() as worker:
        return worker.call(seconds + _GRACE_SECONDS, _within, work, seconds)


def _within(context: QueryContext, work: Callable[[], _T], seconds: float) -> _T:
    with budget(seconds, now()):
        return work()
