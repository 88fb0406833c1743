"""Computing the answer for a position that is not stored: invariants, theorems, then play.

Each stage writes into the answer as it learns, so whatever was finished survives the budget's end.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kb.core import limits
from kb.core.basis import Basis
from kb.core.budget import Stop, budget, now, tick
from kb.core.errors import OverBudget
from kb.sylver import theorems
from kb.sylver.answer import Answer, OpenMove
from kb.sylver.compute import explain, finite
from kb.sylver.knowledge.deduction import Knowledge, Known, deducing, is_small
from kb.sylver.knowledge.facts import EVERY, Fact, Grounds
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.periodicity import costs
from kb.sylver.position import Position

if TYPE_CHECKING:
    from kb.sylver.prover.proof_graph import Keep
    from kb.sylver.prover.prover import Prover


def unfinished(numbers: tuple[int, ...], reason: str) -> Answer:
    """Return an unknown answer, with the invariants that need no work."""
    answer = Answer(gcd=math.gcd(*numbers), basis=Basis("unknown", reason))
    if answer.gcd != 1:
        answer.is_ender = answer.is_quiet_ender = False
    return answer


def describe(position: Position, answer: Answer) -> None:
    """Write the invariants into the answer, all but the enclosure, which can take long.

    Raises OverBudget if the Frobenius number is not found.
    """
    answer.position, answer.generators = position.label, position.generators
    answer.frobenius, answer.genus = position.frobenius, position.genus
    answer.is_ender, answer.is_quiet_ender = position.is_ender, position.is_quiet_ender
    if position.genus is not None and position.genus <= limits.LIST_LENGTH:
        with suppress(OverBudget):
            answer.legal_moves = position.legal_moves
    with suppress(OverBudget):
        answer.length = position.length


# However little was searched, the open moves are listed this far.
_LISTED_TO = 100


@dataclass(frozen=True)
class Computation:
    """The result of work on a position: what was proved, and why the work stopped early, if so.

    `left_on_cluster` counts the moves that a cluster did not settle.
    """

    answer: Answer
    stop: Stop | None = None
    left_on_cluster: int = 0

    def with_proved(self, proved: Knowledge) -> Computation:
        """Return a copy that includes any outcome or winning move that is proved elsewhere."""
        answer = replace(self.answer)
        if answer.generators is None or (answer.gcd == 1 and answer.genus is None):
            return self
        with suppress(OverBudget), deducing(answer.generators):
            known = Ledger(proved, Position(answer.generators), Fact.of(answer)).known
            if known.outcome and not answer.basis.assumes:
                basis = add_known(answer, known).basis()
                return (
                    self
                    if answer == self.answer
                    else replace(self, answer=replace(answer, basis=basis))
                )
        return self

    def with_known_facts(self, knowledge: Knowledge) -> Answer:
        """Merge the computed answer with known facts, and record its sources and its stop."""
        answer = replace(self.answer)
        # A stop is reason enough for an answer that says nothing.
        is_silent = self.stop and not answer.outcome and answer.open_moves is None
        grounds = Grounds(Basis("unknown", "") if is_silent else answer.basis)
        if answer.gcd == 1 and answer.position and answer.genus is None:
            grounds = Grounds(Basis("unknown", "t was not found"))
        elif answer.generators is not None:
            with suppress(OverBudget), deducing(answer.generators):
                ledger = Ledger(knowledge, Position(answer.generators), Fact.of(answer))
                if ledger.known.outcome:
                    grounds = add_known(answer, ledger.known)
                elif answer.gcd != 1:
                    grounds = _list_open_moves(answer, ledger)
                answer.first_open = ledger.first_open
        grounds = replace(grounds, stop=self.stop, left_on_cluster=self.left_on_cluster)
        answer.basis = grounds.basis()
        return answer


def add_known(answer: Answer, known: Known) -> Grounds:
    """Write a known outcome and its winning moves into the answer, and say what they rest on."""
    answer.outcome, answer.winning_moves = known.outcome, tuple(known.wins)
    answer.winning_moves_complete = known.completeness is not None
    answer.probably = answer.open_moves = answer.open_above = None
    if known.outcome == "P" and answer.gcd == 1:
        answer.nim_value = 0
    return known.grounds()


def _list_open_moves(answer: Answer, ledger: Ledger) -> Grounds:
    searched = {each.move: each for each in answer.open_moves or ()}
    entries, above = ledger.unsettled(_LISTED_TO)
    listed = [
        searched.get(each.move) or OpenMove(each.move, each.leaves, None, "it was not searched")
        for each in entries
        if each.status != "loses"
    ]
    if len(listed) > explain.MOST_OPEN:
        above = listed[explain.MOST_OPEN].move - 1
    listed = listed[: explain.MOST_OPEN]
    if is_small(answer.generators or ()):
        listed = [_as_known(each, ledger.option(each.move)) for each in listed]
    answer.open_moves, answer.open_above = tuple(listed), above
    why = f"no winning move was found, and {explain.doubts(len(answer.open_moves), above)}"
    settled = [each for each in entries if each.status == "loses"]
    used = [fact.basis for fact in ledger.known.facts] + [ledger.basis(e.move) for e in settled]
    return Grounds(Basis("unknown", why), tuple(used))


def _as_known(move: OpenMove, option: Ledger) -> OpenMove:
    """An open move, described by all that is known of its option, and not by one search alone."""
    if (first := option.first_open) is None:
        return move
    followed = [each.odd_to for each in option.known.facts if each.odd_to != EVERY]
    searched_to = move.searched_to and max([move.searched_to, *followed])
    detail = f"no winning move is known, and every move below {first:,} loses"
    return replace(move, searched_to=searched_to, detail=detail)


# What is cheap is filled in however small the budget.
_CHEAP_SECONDS = 0.5
_SMALL = 100

_provers: ContextVar[list[Prover] | None] = ContextVar("provers", default=None)


@contextmanager
def keeping_prover() -> Iterator[list[Prover]]:
    """Capture the last prover used in the block, in the yielded list, for a certificate."""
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
    return work_out(numbers, seconds, knowledge, outcome_only=outcome_only).with_known_facts(
        knowledge
    )


def work_out(
    numbers: tuple[int, ...],
    seconds: float,
    knowledge: Knowledge,
    *,
    outcome_only: bool = False,
    keep: Keep | None = None,
) -> Computation:
    """Work on a position for so many seconds, or with `outcome_only` until its outcome is known.

    What the knowledge proves is not proved again, and is left for `Computation.with_known_facts` to
    add. A proof may rest on its citations about the positions that follow. `keep` is given the
    lemmas.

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
                    finite.play(position, answer, outcome_only=outcome_only, keep=keep)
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
        finite.play(position, answer, outcome_only=True)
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

    from kb.sylver.compute import infinite
    from kb.sylver.prover.prover import Prover

    prover = Prover(knowledge=knowledge, keep=keep)
    if (kept := _provers.get()) is not None:
        kept[:] = [prover]
    root = prover.node(position)
    for move in () if root.theorem else knowledge.proved.of(position).wins:
        prover.option(root, move)
    root.deduce()
    assumed = knowledge if knowledge.citations else None
    infinite.play(prover, position, answer, outcome_only=outcome_only, assumed=assumed)
