"""The work that is sent to a pool: queries, and lookups that need computing.

The functions that take a QueryContext run in the worker, and only they import DuckDB and sqlglot.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from kb.core.budget import CLOCK, budget, now
from kb.core.errors import OverBudget, SqlError
from kb.query.context import QueryContext, QueryPool
from kb.query.query import Page, Query
from kb.subject import Answer, Lookup, Question

# A lookup keeps to its own budget. This is how much longer it has before it is killed.
_GRACE_SECONDS = 3
_INSTANT_SECONDS = 0.05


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
    from kb.query import execution

    with context.sandbox().bind(query) as bound:
        return execution.page(bound, limit)


def _compute(
    context: QueryContext, lookup: Lookup[Question, Answer], question: Question, seconds: float
) -> Answer:
    _import_numba()
    return lookup.compute(context.store, question, seconds)


@cache
def _import_numba() -> None:
    """Import it as if compiling, so that a worker's first lookup has the limits of any other."""
    with CLOCK.paused():
        import kb.core.jit  # noqa: F401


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
