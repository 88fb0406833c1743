"""The stages of a solve: a lookup, the outcome, the winning moves, and last the citations."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from kb.core.basis import Basis
from kb.core.budget import DEFAULT_SECONDS, Stop, budget, now
from kb.core.errors import OverBudget
from kb.sylver import gaps
from kb.sylver.answer import Answer
from kb.sylver.compute import finite
from kb.sylver.compute.computation import Computation, work_out
from kb.sylver.knowledge.deduction import Knowledge, is_small
from kb.sylver.knowledge.facts import combined
from kb.sylver.periodicity import costs
from kb.sylver.position import Position
from kb.sylver.search.session import current
from kb.sylver.search.solver import Search
from kb.sylver.solving.log import SolveLog

if TYPE_CHECKING:
    from kb.workers.cluster import Cluster

CHECKPOINTS = "checkpoints"

# When g is not 1, this share of the time is held back for a last try that may use citations.
_FOR_CITATIONS = 0.1
# A wider position is left to `compute`, which may choose the automaton.
_WIDEST_BY_MOVES = 1 << 12
# A lookup has no time for the automaton of a half with a greater genus.
_GENUS_OF_A_LOOKUP = 40


def answers(
    log: SolveLog,
    seconds: float,
    *,
    kept: Answer | None = None,
    all_moves: bool,
    cluster: Cluster | None = None,
) -> Iterator[Computation]:
    """Yield ever fuller answers: a lookup's, the outcome, and then the winning moves.

    An answer that an earlier solve `kept` stands in for the lookup. Citations are used only when
    no proof without them was found in the time. With a `cluster`, all between the first answer and
    the citations is done there: by halves for a long run of the automaton, or else by moves.
    """
    position, start = log.position, now()
    held_back = seconds * _FOR_CITATIONS if log.citations and position.gcd != 1 else 0

    def left() -> float:
        return max(start + seconds - now(), 0)

    def attempt(allowed: float, knowledge: Knowledge, *, outcome_only: bool) -> Computation:
        numbers, keep = position.generators, log.keep_lemmas
        done = work_out(numbers, allowed, knowledge, outcome_only=outcome_only, keep=keep)
        return restated(done.with_proved(log.proved()))

    def restated(done: Computation) -> Computation:
        # One stage's share of the time means nothing to whoever reads the answer.
        if done.stop and done.stop.reason == "time":
            return replace(
                done, stop=None if done.answer.outcome and left() else Stop.after(seconds)
            )
        return done

    if kept:
        done = Computation(kept).with_proved(log.proved())
    else:
        first = min(seconds - held_back, DEFAULT_SECONDS)
        is_enough = not all_moves and _is_large_and_won(position, log.proved())
        done = attempt(first, log.proved(), outcome_only=is_enough)
    yield done
    if cluster and lacks_moves(done.answer, all_moves) and left() > held_back:
        from kb.sylver.periodicity.jobs import spreading
        from kb.sylver.solving.blocks import Blocks
        from kb.sylver.solving.by_moves import MovesOnCluster, OpenMoves

        if (blocks := Blocks(cluster, current().memory.cap)).suits(position):
            with spreading(blocks):
                found = attempt(left() - held_back, log.proved(), outcome_only=not all_moves)
            yield (done := _fuller(done, found))
        else:
            deadline, moves = start + seconds - held_back, OpenMoves(done, log)
            for done in map(
                restated, MovesOnCluster(cluster, deadline, moves, all_moves).answers()
            ):
                yield done
    elif not done.answer.outcome and left() > held_back:
        found = attempt(left() - held_back, log.proved(), outcome_only=True)
        yield (done := _fuller(done, found))
    if not done.answer.outcome:
        if log.citations and position.gcd != 1:
            found = attempt(left(), log.knowledge(), outcome_only=True)
            yield _fuller(done, found) if found.answer.outcome else done
    elif lacks_moves(done.answer, all_moves) and left() and not cluster:
        legal = gaps.sieve(position.generators, _WIDEST_BY_MOVES) if position.gcd == 1 else None
        if legal is None:
            yield _fuller(done, attempt(left(), log.proved(), outcome_only=False))
        else:
            yield from _search_each_move(log, done.answer, legal, all_moves, seconds, start)


def lacks_moves(answer: Answer, all_moves: bool) -> bool:
    """Whether a winning move that was asked for is unknown, as when a theorem names none."""
    return not answer.winning_moves_complete and (all_moves or not answer.winning_moves)


def _is_large_and_won(position: Position, proved: Knowledge) -> bool:
    """Whether g > 1, a winning move is known, and a lookup's time could not find all the others."""
    if position.gcd <= 1 or not is_small(position.generators):
        return False
    return (position.reduced.genus or 0) > _GENUS_OF_A_LOOKUP and bool(proved.of(position).wins)


def _search_each_move(
    log: SolveLog, answer: Answer, legal: int, all_moves: bool, seconds: float, start: float
) -> Iterator[Computation]:
    """Search the options of an N-position in turn, ascending, but for those known to be N."""
    search, proved, uses = Search(), log.proved(), set(answer.basis.uses)

    def found(**more: Any) -> Answer:
        detail = "the outcome was found by search"
        detail += "; this uses the book" * any(source == "book" for source, _ in uses)
        return replace(answer, **more, basis=Basis("computed", detail).using(uses))

    for move in gaps.bits(legal & ~2):
        option, before = gaps.play(legal, move), search.states
        try:
            with budget(seconds, start):
                known = proved.of(Position(gaps.generators(option)))
                if move in answer.winning_moves or known.outcome == "N":
                    uses.update(known.basis.uses if known.basis else ())
                    continue
                reply = search.reply(option)
        except (OverBudget, MemoryError) as error:
            stop = Stop.of(error)
            yield Computation(answer, replace(stop, message=f"{stop.message}, at the move {move}"))
            return
        if (search.states - before) * costs.of_state(option) >= costs.WORTH_KEEPING:
            log.keep_lemmas([finite.searched(option, reply)])
        if not reply:
            answer = found(winning_moves=tuple(sorted((*answer.winning_moves, move))))
            yield Computation(answer)
            if not all_moves:
                return
    yield Computation(found(winning_moves_complete=True))


def _fuller(old: Computation, new: Computation) -> Computation:
    if not old.answer.outcome:
        enclosure = new.answer.enclosure or old.answer.enclosure
        return replace(new, answer=replace(new.answer, enclosure=enclosure))
    answer = combined(old.answer, new.answer) if new.answer.outcome else old.answer
    return replace(new, answer=answer)
