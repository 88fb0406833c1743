"""Solving one position on a cluster, by sharing out its moves.

The position has time slices too: the automaton settles all odd moves in one run, and when g is not
1 it takes the prover to list further moves and to show that no other can win.
"""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

from kb.core.basis import Basis
from kb.core.budget import Stop
from kb.sylver.answer import Answer
from kb.sylver.compute.computation import Computation, add_known
from kb.sylver.knowledge.facts import EVERY, Fact, Grounds, combined
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.position import Position
from kb.sylver.solving.log import SolveLog
from kb.sylver.solving.scheduler import ITSELF, ClusterScheduler
from kb.workers.cluster import Cluster


class OpenMoves:
    """The moves of a position that a cluster is solving, and the answer so far.

    `known` holds a proved fact for each settled move, and `open` the moves still in doubt. Each
    result is kept as a lemma, so that a later solve goes on from it. When g is 1 and `is_whole`,
    every move is either settled or open.
    """

    def __init__(self, start: Computation, log: SolveLog) -> None:
        self.answer, self.position = start.answer, log.position
        self.known: dict[int, Fact] = {}
        self.open: dict[int, Position] = {}
        self.is_whole = self.position.gcd == 1 and self.answer.legal_moves is not None
        self._log, self._knowledge = log, log.proved()
        self._stop: Stop | None = start.stop
        self._list(self.answer)

    def learn_of_position(self, done: Computation, lemmas: list[Fact]) -> None:
        """Add what an attempt at the position itself has found."""
        answer, self._stop = done.answer, done.stop
        if not self.answer.outcome:
            self.answer = replace(answer, enclosure=answer.enclosure or self.answer.enclosure)
        elif answer.outcome:
            self.answer = combined(self.answer, answer)
        self._learn(lemmas)
        self._list(answer)

    def learn_of_move(self, option: Answer, lemmas: list[Fact]) -> None:
        """Add what an attempt at an option has found."""
        self._learn([*lemmas, Fact.of(option)] if option.outcome else lemmas)
        self._review()

    def unfinished(self) -> Computation:
        """The answer, with how far the moves have come. When g is not 1 it says so already."""
        return Computation(self.answer, self._stop, len(self.open) * self.is_whole)

    def _learn(self, facts: list[Fact]) -> None:
        self._log.keep_lemmas(facts)
        self._knowledge = self._knowledge.plus(facts)

    def _list(self, answer: Answer) -> None:
        doubtful = [each.move for each in answer.open_moves or ()]
        for move in (answer.legal_moves or ())[1:] if self.is_whole else doubtful:
            if move not in self.known:
                self.open[move] = Position.of(*self.position.generators, move)
        self._review()

    def _review(self) -> None:
        """Close each move that is now settled, and deduce the outcome if it follows."""
        own = [Fact.of(self.answer)]
        ledger = Ledger(self._knowledge, self.position, *own)
        for move, option in list(self.open.items()):
            if (reply := ledger.reply(move)).status != "open":
                wins: tuple[int, ...] = (reply.answer,) if reply.answer else ()
                self.known[move] = Fact(
                    option, "P" if reply.status == "wins" else "N", wins, reply.basis
                )
                del self.open[move]
        if self.is_whole and not self.open and not self.answer.winning_moves_complete:
            wins = tuple(sorted(move for move, fact in self.known.items() if fact.outcome == "P"))
            each = Basis("computed", "each of its moves was settled by a search of its own")
            basis = Grounds(each, tuple(fact.basis for fact in self.known.values())).basis()
            own.append(Fact(self.position, "N" if wins else "P", wins, basis, EVERY))
        known, answer = self._knowledge.of(self.position, *own), replace(self.answer)
        if known.outcome:
            basis = add_known(answer, known).basis()
            self.answer = self.answer if answer == self.answer else replace(answer, basis=basis)


class MovesOnCluster(ClusterScheduler):
    """The attempts at a position and at its open moves, until a winning move, or all, is known."""

    def __init__(
        self, cluster: Cluster, deadline: float, moves: OpenMoves, all_moves: bool
    ) -> None:
        super().__init__(cluster, deadline)
        self._moves, self._all_moves = moves, all_moves
        # How many options were known, and whether the outcome was, when the position was last sent.
        self._sent_with: tuple[int, bool] | None = None

    def answers(self) -> Iterator[Computation]:
        """Yield the answer whenever it grows, until it is enough or nothing more can be done."""
        moves = self._moves
        yield Computation(last := moves.answer)
        with closing(self.steps()) as steps:
            for _ in steps:
                if moves.answer is not last:
                    yield Computation(last := moves.answer)
        yield Computation(moves.answer) if self._is_enough() else moves.unfinished()

    def _is_enough(self) -> bool:
        answer = self._moves.answer
        return answer.winning_moves_complete or (bool(answer.winning_moves) and not self._all_moves)

    def _news(self) -> tuple[int, bool]:
        return len(self._moves.known), bool(self._moves.answer.outcome)

    def wanted(self) -> set[int]:
        moves = self._moves
        if self._is_enough():
            return set()
        has_news = not moves.is_whole and self._sent_with != self._news()
        if has_news and moves.open.keys() <= self.dropped:
            # With no move left to try, the position is sent again at once with what they showed.
            self.dropped.discard(ITSELF)
            self.cancel(self.running.keys() & {ITSELF})
        return {*moves.open} if moves.is_whole and moves.answer.outcome else {ITSELF, *moves.open}

    def least(self, moves: set[int], count: int) -> list[int]:
        """Return the moves to attempt next. With several slots, the position gets one."""
        first = [ITSELF] if ITSELF in moves and self.slots > 1 and count > 0 else []
        return first + super().least(moves - {*first}, count - len(first))

    def seconds(self, move: int, wanted: set[int]) -> float:
        """Return the time for a move's next attempt.

        Where no new move can turn up, one that has a slot to itself need never give it up.
        """
        has_own_slot = len(wanted) <= self.slots or (move == ITSELF and self.slots > 1)
        return math.inf if self._moves.is_whole and has_own_slot else self.sizes[move]

    def task(self, move: int) -> tuple[tuple[int, ...], bool, tuple[Fact, ...]]:
        moves = self._moves
        if move != ITSELF:
            return moves.open[move].generators, True, ()
        self._sent_with = self._news()
        known = () if moves.position.gcd == 1 else tuple(moves.known.values())
        return moves.position.generators, not moves.answer.outcome, known

    def learn(self, move: int, found: Computation, lemmas: list[Fact]) -> None:
        if move == ITSELF:
            self._moves.learn_of_position(found, lemmas)
        else:
            self._moves.learn_of_move(found.answer, lemmas)
