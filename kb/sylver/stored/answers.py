"""The stored answer to a lookup: a row or a record, with all that is known of its position."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from kb.core.budget import budget, now
from kb.core.errors import NotBuilt, OverBudget
from kb.sylver.answer import Answer
from kb.sylver.compute.computation import Computation, describe, is_worth_playing, unfinished
from kb.sylver.knowledge.deduction import Knowledge, deducing, is_small
from kb.sylver.knowledge.facts import combined
from kb.sylver.position import Position
from kb.sylver.stored import built, sources
from kb.sylver.stored.credit import credited

if TYPE_CHECKING:
    from kb.store.datasets import Store

_READING_SECONDS = 0.05


def stored(
    store: Store, numbers: tuple[int, ...], *, citations: bool = True, book: bool = True
) -> Answer | None:
    """The stored answer, or None if a search might add to what can be read."""
    if answer := built.played_out(store, numbers):
        return credited(answer, store.folder, book=book)
    with suppress(OverBudget):
        with deducing(numbers) if is_small(numbers) else budget(_READING_SECONDS, now()):
            position = Position.of(*numbers)
        with deducing(position.generators):
            answer = _beyond_the_census(store, position, citations, book)
        return answer and credited(answer, store.folder, book=book)
    return None


def _beyond_the_census(
    store: Store, position: Position, citations: bool, book: bool
) -> Answer | None:
    row = None
    with suppress(NotBuilt):
        row = store.open("solved").derived(built.rows).get(position.generators)
    kept = sources.kept(store).answer(position, citations=citations, book=book)
    if not kept and row and row.winning_moves_complete and not row.assumes:
        return _of_row(position, row)  # nothing could add to it
    if not kept and not is_small(position.generators) and not row:
        return None
    knowledge = sources.knowledge(store, citations=citations, book=book)
    if kept:
        answer = kept
        if row and row.pairs is not None:
            answer = combined(answer, _of_row(position, row))
        return Computation(answer).with_known_facts(knowledge)
    is_settled = bool(row and row.outcome and (citations or not row.assumes))
    if not is_settled and is_worth_playing(position, knowledge.proved.of(position)):
        return None
    if not is_settled and all(
        fact.basis.kind == "theorem" for fact in knowledge.of(position).facts
    ):
        return None
    return replace(knowledge.remembered(position, lambda: _deduced(position, row, knowledge)))


def _deduced(position: Position, row: built.Row | None, knowledge: Knowledge) -> Answer:
    is_own = row and row.outcome and not row.assumes
    answer = _of_row(position, row) if row and is_own else _invariants(position)
    return Computation(answer).with_known_facts(knowledge)


def _invariants(position: Position) -> Answer:
    answer = unfinished(position.generators, "")
    describe(position, answer)
    answer.enclosure = str(position.enclosure) if position.gcd == 1 else None
    return answer


def _of_row(position: Position, row: built.Row) -> Answer:
    fact = row.fact()
    assert fact
    answer = fact.written_into(_invariants(position))
    answer.nim_value = row.nim_value
    answer.pairs = None if row.pairs is None else tuple((x, y) for x, y in row.pairs)
    return answer
