"""All that a knowledge base knows of Sylver Coinage, as one `Knowledge`.

It is made once for each state of the files, and only records that changed are read again, even by
a new process.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from kb.core.budget import CLOCK, budget, now
from kb.core.errors import NotBuilt
from kb.store.folder import dataset_path, identity
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge, Table
from kb.sylver.knowledge.index import FactIndex
from kb.sylver.stored import built, user_results

if TYPE_CHECKING:
    from kb.store.datasets import Store

_DATASETS = ("sylver", "enders", "solved")


class _Sources(NamedTuple):
    state: object
    indexes: list[FactIndex]
    tables: list[Table]
    views: dict[tuple[bool, bool], Knowledge]


_sources: WeakKeyDictionary[Store, _Sources] = WeakKeyDictionary()


def knowledge(store: Store, *, citations: bool = True, book: bool = True) -> Knowledge:
    """What the tables, the user's solves, the book and the citations say now."""
    current, sources = state(store.folder), _sources.get(store)
    if sources is None or sources.state != current:
        with _reading(store):
            sources = _sources[store] = _read(store, current)
    if (citations, book) not in sources.views:
        indexes = [*sources.indexes, *shipped.indexes(citations=citations, book=book)]
        view = Knowledge(indexes, sources.tables, citations=citations, book=book)
        sources.views[citations, book] = view
    return sources.views[citations, book]


def kept(store: Store) -> user_results.Kept:
    """The user's own results now."""
    with _reading(store):
        return user_results.kept_in(store.folder)


@contextmanager
def _reading(store: Store) -> Iterator[None]:
    # A worker that was killed for reading too long would never finish reading. The threads of a
    # resident store share one clock, and are not killed.
    with nullcontext() if store.resident else CLOCK.paused(), budget(math.inf, now()):
        yield


def state(folder: Path) -> tuple[object, ...]:
    """A value that changes whenever what is known may have."""
    files = (identity(dataset_path(folder, name)) for name in _DATASETS)
    return *files, user_state(folder)


def user_state(folder: Path) -> int:
    """The part of `state` that the user's records make."""
    return user_results.files_in(folder).identity()


def _read(store: Store, current: object) -> _Sources:
    indexes = [user_results.kept_in(store.folder).index]
    tables: list[Table] = []
    with suppress(NotBuilt):
        indexes.append(store.open("solved").derived(built.index))
    with suppress(NotBuilt):
        tables.append(store.open("sylver").derived(built.CensusFacts))
    with suppress(NotBuilt):
        tables.append(partial(built.ender_fact, store.open("enders")))
    return _Sources(current, indexes, tables, {})
