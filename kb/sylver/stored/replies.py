"""The ledger of a position, as the lookup `replies` gives it. It searches only if given time."""

from __future__ import annotations

import math
import re
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from kb.core import limits
from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.core.errors import BadInput, OverBudget, quoted
from kb.sylver.answer import Replies
from kb.sylver.compute.answering import QUICK_SECONDS, find_answers
from kb.sylver.compute.computation import work_out
from kb.sylver.knowledge.deduction import Knowledge, deducing, is_small
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.position import Position
from kb.sylver.stored import sources

if TYPE_CHECKING:
    from kb.store.datasets import Store

UP_TO = 100
# A longer ledger is left to a worker.
_QUICK_UP_TO = 400
_FOR_OPEN_MOVES = 0.75


class RepliesQuestion(NamedTuple):
    """What `replies` asks: the numbers named, the last move to list, and what may be used."""

    numbers: tuple[int, ...]
    up_to: int = UP_TO
    citations: bool = True
    book: bool = True


def checked_up_to(given: object) -> int:
    """Read the last move to list, as a person gives it."""
    text = str(UP_TO if given is None else given).strip() or str(UP_TO)
    if not re.fullmatch("[0-9]{1,9}", text) or not 2 <= int(text) <= limits.LIST_LENGTH:
        raise BadInput(f"up_to must be from 2 to {limits.LIST_LENGTH:,}, not {quoted(text)}")
    return int(text)


def is_quick(question: RepliesQuestion) -> bool:
    """Whether the ledger is quick enough to deduce in one of the server's threads."""
    return is_small(question.numbers) and question.up_to <= _QUICK_UP_TO


def stored(store: Store, question: RepliesQuestion) -> Replies | None:
    """The ledger, if it is quick to deduce."""
    if not is_quick(question):
        return None
    knowledge = sources.knowledge(store, citations=question.citations, book=question.book)
    return knowledge.remembered(question, lambda: deduced(knowledge, question))


def compute(store: Store, question: RepliesQuestion, seconds: float) -> Replies:
    """The ledger, after so many seconds of search."""
    knowledge = sources.knowledge(store, citations=question.citations, book=question.book)
    if not seconds:
        return deduced(knowledge, question)
    found: list[Fact] = []
    numbers, start = question.numbers, now()

    def answer_moves(until: float, longest: float) -> None:
        with suppress(OverBudget), budget(until, start):
            position = Position.of(*numbers)
            find_answers(knowledge.plus(found), position, question.up_to, found.extend, longest)

    # Open moves may take any time, so the quick answers go first, and the others get the rest.
    answer_moves(seconds / 4, QUICK_SECONDS)
    left = start + seconds - now()
    done = work_out(numbers, left * _FOR_OPEN_MOVES, knowledge.plus(found), keep=found.extend)
    found += [Fact.of(done.answer)] if done.answer.generators is not None else []
    answer_moves(seconds, math.inf)
    return deduced(knowledge.plus(found), question)


def deduced(knowledge: Knowledge, question: RepliesQuestion) -> Replies:
    """The ledger that follows from the knowledge alone."""
    try:
        with deducing(question.numbers):
            position = Position.of(*question.numbers)
            ledger = Ledger(knowledge, position)
            listed, known = ledger.replies(question.up_to), ledger.known
            won = next((each for each in listed if each.status == "wins"), None)
            return Replies(
                position=position.label,
                outcome=known.outcome or ("N" if won else None),
                first_open=ledger.first_open,
                up_to=question.up_to,
                replies=listed,
                families=ledger.families(),
                basis=known.basis or (won.basis if won else known.grounds().basis()),
            )
    except OverBudget:
        return unfinished(question, "time ran out, since its numbers are so large")


def unfinished(question: RepliesQuestion, reason: str) -> Replies:
    """Return a ledger in which every move is unknown."""
    return Replies(position=None, up_to=question.up_to, basis=Basis("unknown", reason))
