"""Computing the answer for a position that is not stored: invariants, theorems, then play.

Each stage writes into the answer as it learns, so whatever was finished survives the budget's end.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING

from kb.core.basis import Basis
from kb.core.budget import Stop, budget, now, tick
from kb.core.errors import OverBudget
from kb.sylver import theorems
from kb.sylver.answer import Answer
from kb.sylver.knowledge.deduction import Knowledge, Known, deducing, is_small
from kb.sylver.lookups import play_finite
from kb.sylver.lookups.informed import Computation
from kb.sylver.lookups.invariants import describe, unfinished
from kb.sylver.periodicity import costs
from kb.sylver.position import Position

if TYPE_CHECKING:
    from kb.sylver.prover.lemmas import Keep
    from kb.sylver.prover.prover import Prover

# What is cheap is filled in however small the budget.
_CHEAP_SECONDS = 0.5
_SMALL = 100

_provers: ContextVar[list[Prover] | None] = ContextVar("provers", default=None)


@contextmanager
def keeping_prover() -> Iterator[list[Prover]]:
    """Keep the last prover that works in the block, for a certificate. It is put in the list."""
    kept: list[Prover] = []
    token = _provers.set(kept)
    try:
        yield kept
    finally:
        _provers.reset(token)


def compute(
    numbers: tuple[int, ...], seconds: float, knowledge: Knowledge, *, outcome_only: bool = False
) -> Answer:
    """The answer that `work_out` gives, with the knowledge filling in what was not proved."""
    return work_out(numbers, seconds, knowledge, outcome_only=outcome_only).told(knowledge)


def work_out(
    numbers: tuple[int, ...],
    seconds: float,
    knowledge: Knowledge,
    *,
    outcome_only: bool = False,
    keep: Keep | None = None,
) -> Computation:
    """Work on a position for so many seconds, or with `outcome_only` until its outcome is known.

    What the knowledge proves is not proved again, and is left for `Computation.told` to add. A
    proof may rest on its citations about the positions that follow. `keep` is given the lemmas.

    >>> work_out((16, 23, 36), 0, Knowledge()).stop.reason
    'time'
    """
    start = now()
    answer = unfinished(numbers, "it is too large for search, and no theorem settles it")
    try:
        with budget(max(seconds, _CHEAP_SECONDS), start), _cheaply(numbers):
            position = Position.of(*numbers)
            describe(position, answer)
            apply_theorems(position, answer)
            known = knowledge.proved.of(position)
        # An enclosure can have any number of generators, so it gets only a share of the time.
        with suppress(OverBudget), budget(max(seconds / 4, _CHEAP_SECONDS), now()):
            if answer.frobenius is not None and not outcome_only:
                answer.enclosure = str(position.enclosure)
        if not (outcome_only and known.outcome) and is_worth_playing(position, known):
            with budget(seconds, start):
                if position.gcd == 1:
                    play_finite.play(position, answer, outcome_only=outcome_only, keep=keep)
                else:
                    _play_infinite(position, answer, knowledge, outcome_only, keep)
    except (OverBudget, MemoryError) as error:
        stop = Stop.of(error)
        return Computation(answer, Stop.after(seconds) if stop.reason == "time" else stop)
    return Computation(answer)


def _cheaply(numbers: tuple[int, ...]) -> AbstractContextManager[None]:
    return deducing(numbers) if is_small(numbers) else nullcontext()


def prove(position: Position, knowledge: Knowledge | None = None) -> Answer:
    """The outcome, with a winning move for N, proved within the current budget.

    It assumes nothing but the `knowledge`. Raises OverBudget if that is not done.

    >>> prove(Position.of(5, 7)).winning_moves
    (8,)
    """
    answer = unfinished(position.generators, "")
    describe(position, answer)
    if position.gcd == 1:
        play_finite.play(position, answer, outcome_only=True)
    else:
        _play_infinite(position, answer, knowledge or Knowledge(), True, None)
    if answer.outcome is None:
        raise OverBudget("it is too large for search")
    return answer


def apply_theorems(position: Position, answer: Answer) -> None:
    """Write into the answer what a theorem says of the position, if one applies."""
    if verdict := theorems.verdict(position):
        answer.outcome, answer.winning_moves, answer.winning_moves_complete, reason = verdict
        answer.basis = Basis("theorem", reason)


def is_worth_playing(position: Position, known: Known) -> bool:
    """Whether play could add to what is known.

    With g = 1 it also finds the pairs and the nim-value, if the search is quick. Once the outcome
    of another position is known, further winning moves are sought among small numbers.
    """
    if position.gcd == 1:
        return not known.completeness or costs.of_search(position) <= costs.QUICK_SEARCH
    if known.outcome is None:
        return True
    return not known.completeness and 0 < (position.multiplicity or 0) <= _SMALL


def _play_infinite(
    position: Position, answer: Answer, knowledge: Knowledge, outcome_only: bool, keep: Keep | None
) -> None:
    tick()  # with no time at all, the kernels are not worth loading

    from kb.sylver.lookups import play_infinite
    from kb.sylver.prover.prover import Prover

    prover = Prover(knowledge=knowledge, keep=keep)
    if (kept := _provers.get()) is not None:
        kept[:] = [prover]
    root = prover.node(position)
    for move in () if root.theorem else knowledge.proved.of(position).wins:
        prover.option(root, move)
    root.deduce()
    assumed = knowledge if knowledge.citations else None
    play_infinite.play(prover, position, answer, outcome_only=outcome_only, assumed=assumed)
