"""The scheduler that shares a cluster among a position's open moves and the position itself.

One move may be hopeless while the next wins at once, so each gets a short turn, and then longer
ones. The position has turns too: the automaton settles all odd moves in one run, and when g is not
1 it takes the prover to list further moves and to show that no other can win.
"""

import math
from collections.abc import Iterator
from functools import partial
from uuid import uuid4

from kb.core import progress
from kb.core.budget import now
from kb.sylver.lookups.informed import Computation
from kb.sylver.solving.attempt import Attempt, Result
from kb.sylver.solving.open_moves import OpenMoves
from kb.workers.cluster.connection import Cluster, Task

# In place of a move.
_ITSELF = 0
_FIRST_SECONDS, _GROWTH = 1.0, 4
# An attempt that is cut off by the budget has this long to hand in what it found.
GRACE_SECONDS = 3.0
PATIENCE_SECONDS = 0.5


def seconds_of_turn(turn: int) -> float:
    """The time for a move's first, second or later turn."""
    return _FIRST_SECONDS * math.pow(_GROWTH, turn - 1)


class MoveScheduler:
    """A round-robin scheduler of attempts."""

    def __init__(
        self,
        cluster: Cluster,
        moves: OpenMoves,
        memory: int,
        all_moves: bool,
    ) -> None:
        self._cluster, self._moves, self._all_moves = cluster, moves, all_moves
        self._attempt = partial(Attempt, uuid4().hex, memory)
        self._running: dict[int, Task[Result]] = {}
        self._turns: dict[int, int] = {}
        self._stuck: set[int] = set()
        # How many options were known, and whether the outcome was, when the position was last sent.
        self._sent_with: tuple[int, bool] | None = None

    def run(self, deadline: float) -> Iterator[Computation]:
        """Yield the answer whenever it grows, until it is enough or nothing more can be done."""
        moves, last = self._moves, None
        try:
            while not self._is_enough() and now() < deadline + GRACE_SECONDS:
                if moves.answer is not last:
                    yield Computation(last := moves.answer)
                self._recall()
                self._send(deadline - now())
                if not self._running:
                    break
                self._collect()
        finally:
            for task in self._running.values():
                task.cancel()
        yield Computation(moves.answer) if self._is_enough() else moves.unfinished()

    def _is_enough(self) -> bool:
        answer = self._moves.answer
        return answer.winning_moves_complete or (bool(answer.winning_moves) and not self._all_moves)

    def _news(self) -> tuple[int, bool]:
        return len(self._moves.known), bool(self._moves.answer.outcome)

    def _wanted(self) -> set[int]:
        moves = self._moves
        itself = () if moves.is_whole and moves.answer.outcome else (_ITSELF,)
        return {*itself, *moves.open} - self._stuck

    def _recall(self) -> None:
        """Cancel what is needless. With no move left to try, the position gets the news at once."""
        wanted = self._wanted()
        if not self._moves.is_whole and self._sent_with != self._news() and wanted <= {_ITSELF}:
            self._stuck.discard(_ITSELF)
            wanted.clear()
        for move in self._running.keys() - wanted:
            self._running.pop(move).cancel()
            self._turns[move] -= 1

    def _send(self, left: float) -> None:
        wanted, slots = self._wanted(), max(self._cluster.slots, 1)

        def rank(move: int) -> tuple[int, int]:
            has_own_slot = move == _ITSELF and slots > 1
            return -1 if has_own_slot else self._turns.get(move, 0), move

        waiting = sorted(wanted - self._running.keys(), key=rank) if left > 0 else []
        for move in waiting[: max(slots - len(self._running), 0)]:
            turn = self._turns[move] = self._turns.get(move, 0) + 1
            # Where no new move can turn up, one that has a slot to itself need never give it up.
            is_alone = self._moves.is_whole and (len(wanted) <= slots or rank(move)[0] < 0)
            seconds = left if is_alone else min(seconds_of_turn(turn), left)
            self._running[move] = self._cluster.submit(self._work(move, seconds))
        progress.report(f"open moves: {len(self._moves.open):,}; running: {len(self._running):,}")

    def _work(self, move: int, seconds: float) -> Attempt:
        moves = self._moves
        if move != _ITSELF:
            return self._attempt(moves.open[move].generators, seconds, True, ())
        self._sent_with = self._news()
        known = () if moves.position.gcd == 1 else tuple(moves.known.values())
        return self._attempt(moves.position.generators, seconds, not moves.answer.outcome, known)

    def _collect(self) -> None:
        done = self._cluster.finished(self._running.values(), PATIENCE_SECONDS)
        for move in [move for move, task in self._running.items() if task in done]:
            computation, lemmas, may_go_on = self._cluster.result(self._running.pop(move))
            if not may_go_on:
                self._stuck.add(move)
            if move == _ITSELF:
                self._moves.learn_of_position(computation, lemmas)
            else:
                self._moves.learn_of_move(computation.answer, lemmas)
