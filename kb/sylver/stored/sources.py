"""All that a knowledge base knows of Sylver Coinage, as one `Knowledge`.

It is made once for each state of the files, and only records that changed are read again, even by
a new process.
"""

from __future__ import annotations

import math
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from kb.core.budget import CLOCK, budget, now
from kb.core.errors import NotBuilt
from kb.store.folder import dataset_path, identity
from kb.store.json_files import RecordCache
from kb.sylver.answer import Answer
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge, Table
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.index import Entries, FactIndex
from kb.sylver.stored import built, user_results

if TYPE_CHECKING:
    from kb.store.datasets import Store

_DATASETS = ("sylver", "enders", "solved")


class Lemmas(NamedTuple):
    """The facts of one record of lemmas, and its position if a solve left that open."""

    entries: Entries
    left_open: tuple[int, ...] | None


class UserRecords(NamedTuple):
    """The two folders of the user's own results. `answers` has the solves in full."""

    answers: RecordCache[list[Answer]]
    solves: RecordCache[Entries]
    lemmas: RecordCache[Lemmas]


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
        # A worker that was killed for reading too long would never finish reading. The threads of
        # a resident store share one clock, and are not killed.
        with nullcontext() if store.resident else CLOCK.paused(), budget(math.inf, now()):
            sources = _sources[store] = _read(store, current)
    if (citations, book) not in sources.views:
        indexes = [*sources.indexes, *shipped.indexes(citations=citations, book=book)]
        view = Knowledge(indexes, sources.tables, citations=citations, book=book)
        sources.views[citations, book] = view
    return sources.views[citations, book]


def state(folder: Path) -> tuple[object, ...]:
    """A value that changes whenever what is known may have. It takes the same time at any size."""
    files = (identity(dataset_path(folder, name)) for name in _DATASETS)
    return *files, *user_state(folder)


def user_state(folder: Path) -> tuple[object, ...]:
    """The part of `state` that the user's records make."""
    records = user_records(folder)
    return records.solves.identity(), records.lemmas.identity()


@lru_cache(maxsize=8)
def user_records(folder: Path) -> UserRecords:
    """The user's records in a knowledge base."""
    return UserRecords(
        RecordCache(folder, user_results.FOLDER, user_results.load),
        RecordCache(folder, user_results.FOLDER, _solve, indexed_as=Entries),
        RecordCache(folder, user_results.LEMMAS, _lemmas, indexed_as=Lemmas),
    )


def _solve(path: Path) -> Entries:
    answers = map(user_results.as_recalled, reversed(user_results.load(path)))
    return Entries.of(map(Fact.of, answers))


def _lemmas(path: Path) -> Lemmas:
    facts, where = user_results.load_lemmas(path), f"read from {user_results.LEMMAS}/{path.name}"
    unsettled = (fact.position for fact in facts if fact.outcome is None)
    left_open = next((p for p in unsettled if user_results.name_of(p.label) == path.stem), None)
    bases = {
        basis: replace(basis, kind="stored", detail=f"{where}: {basis.detail}")
        for basis in {fact.basis for fact in facts}
    }
    entries = Entries.of(replace(fact, basis=bases[fact.basis]) for fact in facts)
    return Lemmas(entries, left_open.generators if left_open else None)


def _read(store: Store, current: object) -> _Sources:
    _, solves, lemmas = user_records(store.folder)
    indexes = [_solves_index(solves, solves.identity()), _lemmas_index(lemmas, lemmas.identity())]
    tables: list[Table] = []
    with suppress(NotBuilt):
        indexes.append(store.open("solved").derived(built.index))
    with suppress(NotBuilt):
        tables.append(store.open("sylver").derived(built.CensusFacts))
    with suppress(NotBuilt):
        tables.append(partial(built.ender_fact, store.open("enders")))
    return _Sources(current, indexes, tables, {})


@lru_cache(maxsize=1)
def _solves_index(solves: RecordCache[Entries], state: object) -> FactIndex:
    return FactIndex(then=solves.read().values)


@lru_cache(maxsize=1)
def _lemmas_index(lemmas: RecordCache[Lemmas], state: object) -> FactIndex:
    return FactIndex(then=[record.entries for record in lemmas.read().values])
