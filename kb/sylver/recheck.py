"""Rows of the Sylver Coinage tables, worked out again by the plain solver and automaton.

The book is beyond those, so its entries are proved again by the solver.
"""

import math
from collections.abc import Sequence
from contextlib import suppress

from kb.core.arithmetic import is_prime
from kb.core.budget import remaining
from kb.core.errors import OverBudget
from kb.subject import Recheck, Row, provided
from kb.sylver import cited, gaps, plain
from kb.sylver.certificates.check import replay
from kb.sylver.compute.computation import prove
from kb.sylver.notation import label, parse_numbers
from kb.sylver.position import Position

# Limits count states and levels, so that a seed checks the same rows on every machine.
_STATES_A_ROW = 150_000
_STATES_KEPT = 3_000_000
_GREATEST_T = 250
_GREATEST_HALF_GENUS = 13
_GREATEST_LEVEL = 2_001


class _Memo(dict[int, plain.Value]):
    limit = 0

    def __setitem__(self, legal: int, value: plain.Value) -> None:
        if len(self) >= self.limit:
            raise OverBudget(f"it has more than {_STATES_A_ROW:,} new states")
        super().__setitem__(legal, value)


class _Solver:
    def __init__(self) -> None:
        self._memo = _Memo()

    def value(self, legal: int) -> plain.Value:
        if len(self._memo) > _STATES_KEPT:
            self._memo.clear()
        self._memo.limit = len(self._memo) + _STATES_A_ROW
        return self._memo.get(legal) or plain.value(legal, self._memo)

    def finite(self, row: Row) -> Row:
        legal = _mask(parse_numbers(row["position"]))
        nim_value, wins = self.value(legal)
        moves, t = list(gaps.bits(legal)), legal.bit_length() - 1
        generators = gaps.generators(legal)
        pairs = [
            [x, y]
            for x in moves[1:]
            for y in gaps.bits(self._memo[gaps.play(legal, x)].wins)
            if y > x
        ]
        return {
            "position": label(generators),
            "generators": list(generators),
            "genus": len(moves),
            "frobenius": t,
            "multiplicity": generators[0],
            "legal_moves": moves,
            "outcome": "N" if nim_value else "P",
            "nim_value": nim_value,
            "winning_moves": list(gaps.bits(wins)),
            "pairs": pairs,
            "is_ender": not any(gaps.play(legal, move) >> t for move in moves),
            "is_quiet_ender": not any(legal >> (t - move) & 1 for move in moves),
            "enclosure": label(gaps.generators(gaps.enclosure(legal))),
        }

    def solved(self, row: Row) -> Row:
        """Return the expected columns of a row of sylver_solved.

        A row may list only some winning moves, and a row with no outcome claims nothing.
        """
        numbers, listed = parse_numbers(row["position"]), row["winning_moves"] or []
        if row["outcome"] is None:
            return {"winning_moves": [], "basis": "unknown"}
        if numbers == (1,):
            return {"outcome": "N", "winning_moves": []}
        if row["outcome"] == "N" and row["winning_moves_complete"] and row["winning_moves"] == []:
            return {"outcome": "P, as it lists no winning move"}
        try:
            wins = self._winning_moves(numbers)
        except OverBudget:
            if not listed:
                raise
            return self._by_witness(numbers, listed)
        is_whole = row["winning_moves_complete"] or not set(listed) <= set(wins)
        return {"outcome": "N" if wins else "P", "winning_moves": wins if is_whole else listed}

    def _by_witness(self, numbers: tuple[int, ...], listed: list[int]) -> Row:
        for move in listed:
            with suppress(OverBudget):
                wins = not self._winning_moves(gaps.needed(sorted({*numbers, move})))
                moves = provided(wins, listed, f"without {move}, which loses")
                return {"outcome": "N", "winning_moves": moves}
        raise OverBudget("its winning moves lead beyond the plain solver too")

    def _winning_moves(self, numbers: tuple[int, ...]) -> list[int]:
        g = math.gcd(*numbers)
        if g == 1:
            return list(gaps.bits(self.value(_mask(numbers)).wins))
        if g == 2 and _mask([n // 2 for n in numbers]).bit_count() <= _GREATEST_HALF_GENUS:
            return list(replay.winning_moves(numbers, _GREATEST_LEVEL))
        if len(numbers) == 1 and g >= 5 and is_prime(g):
            return []  # by Hutchings's Theorem, which has a claim of its own
        raise OverBudget("no plain method reaches it")


def _mask(numbers: Sequence[int]) -> int:
    if (legal := gaps.sieve(numbers, _GREATEST_T)) is None:
        raise OverBudget(f"its t is at least {_GREATEST_T}")
    return legal


def _cited(row: Row) -> Row:
    if (result := cited.results().get(row["position"])) is None:
        return {"position": "one of the cited results"}
    return {"outcome": result.outcome, "winning_moves": list(result.winning_moves)}


def _in_the_book(row: Row) -> Row:
    """Return the expected columns of an entry of the book.

    An entry is proved again only if its recorded cost leaves room to spare.
    """
    if row["cpu_seconds"] >= remaining() / 2:
        raise OverBudget("its proof takes longer than is left")
    position, listed = Position.parse(row["position"]), row["winning_moves"]
    answer = prove(position)
    others = (move for move in listed if move not in answer.winning_moves)
    losing = [move for move in others if prove(position.play(move)).outcome == "N"]
    wins = provided(not losing, listed, f"without {losing}")
    return {"outcome": answer.outcome, "winning_moves": wins}


def rechecks() -> dict[str, Recheck]:
    """The check of each Sylver Coinage table, by the table's name."""
    solver, key = _Solver(), ("position",)
    return {
        "sylver_positions": Recheck(key, solver.finite),
        "sylver_enders": Recheck(key, solver.finite),
        "sylver_solved": Recheck(key, solver.solved),
        "sylver_solves": Recheck(key, solver.solved),
        "sylver_cited": Recheck(key, _cited),
        "sylver_book": Recheck(key, _in_the_book, by_solver=True),
    }
