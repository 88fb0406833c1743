"""Solving any position of Nim or Notakto. No table is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import xor
from typing import Literal

from kb.core.basis import Basis
from kb.core.budget import DEFAULT_SECONDS, checked_seconds, now
from kb.core.budget import budget as within
from kb.core.errors import OverBudget
from kb.nim import forms, grid
from kb.nim.boards import Boards
from kb.nim.heaps import Heaps
from kb.nim.notation import Play, parse_play
from kb.text.report import Displayed

Outcome = Literal["N", "P"]


@dataclass(kw_only=True)
class NimAnswer(Displayed):
    """The outcome, nim-value and winning moves of a Nim position.

    A move is given as the heaps that it leaves, in the order of `heaps`.

    `winning_moves` is cut short when it would be very long, and `winning_moves_complete` is then
    false. `winning_sizes` always holds them all: for each heap, the size to leave it at, or None.
    `best_move` wins if a move does, and is None when the game is over.
    """

    heaps: tuple[int, ...]
    play: Play
    outcome: Outcome
    nim_value: int
    winning_moves: tuple[tuple[int, ...], ...]
    winning_moves_complete: bool
    winning_sizes: tuple[int | None, ...]
    legal_move_count: int
    best_move: tuple[int, ...] | None
    basis: Basis


@dataclass(kw_only=True)
class BoardAnswer:
    """One board of a sum, with its own values and the squares on it that win the whole sum."""

    board: str
    canonical: str
    dead: bool
    nim_value: int | None
    monoid_value: str | None
    legal_squares: tuple[int, ...]
    winning_squares: tuple[int, ...]


@dataclass(kw_only=True)
class NotaktoAnswer(Displayed):
    """The outcome, values and winning moves of a sum of Notakto boards.

    A move is given as the boards that it leaves, in the order of `boards`.

    `winning_moves` is cut short when it would be very long, and `winning_moves_complete` is then
    false. `components` always holds them all. `canonical` is the label of the position in the
    tables. `best_move` wins if a move does, and is None when the game is over.

    Boards that are not 3×3 have no `monoid_value`. If their budget runs out, `basis` says so:
    `outcome` and `best_move` may then be None, and the winning moves are those that were found.
    """

    boards: tuple[str, ...]
    canonical: str
    play: Play
    outcome: Outcome | None
    nim_value: int | None
    monoid_value: str | None
    winning_moves: tuple[tuple[str, ...], ...]
    winning_moves_complete: bool
    components: tuple[BoardAnswer, ...]
    legal_move_count: int
    best_move: tuple[str, ...] | None
    basis: Basis


_Move = tuple[int, int]

# Every move is written as a whole position, so the list of them grows as the square of the input.
_LISTED_CHARACTERS = 500_000

_NIM = {
    "normal": "Bouton: a position is P exactly when the nim-sum of its heaps is 0",
    "misere": "Bouton: a position is P exactly when its nim-sum is 0 and some heap exceeds 1, "
    "or its nim-sum is 1 and none does",
}
_NOTAKTO = {
    "normal": "Sprague and Grundy: a sum is P exactly when the nim-sum of its boards' nim-values, "
    "each found by play, is 0",
    "misere": "the misère quotient, derived from the rules and proved by this program for any "
    "number of boards",
}


def solve_nim(heaps: Heaps | str | Iterable[int], *, play: str = "normal") -> NimAnswer:
    """Return the outcome, nim-value and winning moves of Nim heaps, by Bouton's theorem.

    >>> answer = solve_nim([3, 0, 5])
    >>> answer.outcome, answer.nim_value, answer.winning_moves
    ('N', 6, ((3, 0, 3),))
    """
    if not isinstance(heaps, Heaps):
        heaps = Heaps.parse(heaps) if isinstance(heaps, str) else Heaps.of(*heaps)
    play = parse_play(play, "normal")
    sizes = heaps.winning_sizes(play)
    wins = [(heap, leave) for heap, leave in enumerate(sizes, 1) if leave is not None]
    listed = _listed(wins, heaps.label)
    best = wins[0] if wins else _slowest(heaps)
    return NimAnswer(
        heaps=heaps.sizes,
        play=play,
        outcome=_outcome(play, wins, best),
        nim_value=heaps.nim_value,
        winning_moves=tuple(heaps.play(*move).sizes for move in listed),
        winning_moves_complete=listed == wins,
        winning_sizes=sizes,
        legal_move_count=sum(heaps.sizes),
        best_move=heaps.play(*best).sizes if best else None,
        basis=Basis("theorem", _NIM[play]),
    )


def _slowest(heaps: Heaps) -> _Move | None:
    """Take one stone from the largest heap, which leaves the opponent most room to go wrong."""
    largest = max(heaps.sizes, default=0)
    return (heaps.sizes.index(largest) + 1, largest - 1) if largest else None


def solve_notakto(
    boards: Boards | str | Iterable[str], *, play: str = "misere", budget: float = DEFAULT_SECONDS
) -> NotaktoAnswer:
    """Return the outcome, values and winning moves of a sum of boards.

    Normal play is solved by the Sprague-Grundy theorem, and misère play by the misère quotient.
    Boards that are not 3×3 are played out instead, for at most `budget` seconds.

    >>> solve_notakto(["....X...."]).outcome, solve_notakto("XX.......", play="normal").best_move
    ('P', ('XXX......',))
    """
    if not isinstance(boards, Boards):
        boards = Boards.parse(boards) if isinstance(boards, str) else Boards.of(*boards)
    play = parse_play(play, "misere")
    basis, is_decided = Basis("theorem", _NOTAKTO[play]), False
    values: list[int | None] = [None] * len(boards.grids)
    squares: Sequence[Sequence[int]] = [()] * len(boards.grids)
    try:
        with within(checked_seconds(budget), now()):
            values = [forms.nim_values(board)[0] for board in boards.grids]
            if boards.is_standard or play == "normal":
                squares = boards.winning_squares(play)
            else:
                squares, trouble = forms.misere_wins(boards.grids)
                cut_short = Basis("unknown", f"{trouble} before every winning move was found")
                basis = cut_short if trouble else Basis("computed", "by play")
            is_decided = True
    except OverBudget as error:
        basis = Basis("unknown", str(error))
    wins = [(board, square) for board, some in enumerate(squares, 1) for square in some]
    listed = _listed(wins, boards.label)
    legal = list(boards.legal_moves())

    def kills(move: _Move) -> bool:
        return grid.is_dead(grid.mark(boards.grids[move[0] - 1], move[1]))

    # The winner hastens the end, and the loser puts it off.
    best = max(wins, key=kills) if wins else min(legal, key=kills, default=None)
    return NotaktoAnswer(
        boards=boards.grids,
        canonical=boards.canonical.label,
        play=play,
        outcome=_outcome(play, wins, best) if is_decided else None,
        nim_value=None if None in values else reduce(xor, filter(None, values), 0),
        monoid_value=boards.monoid_value,
        winning_moves=tuple(boards.play(*move).grids for move in listed),
        winning_moves_complete=listed == wins and basis.kind != "unknown",
        components=tuple(map(_component, boards.grids, values, squares)),
        legal_move_count=len(legal),
        best_move=boards.play(*best).grids if best and is_decided else None,
        basis=basis,
    )


def _component(board: str, nim_value: int | None, winning_squares: Sequence[int]) -> BoardAnswer:
    return BoardAnswer(
        board=board,
        canonical=grid.canonical(board),
        dead=grid.is_dead(board),
        nim_value=nim_value,
        monoid_value=Boards((board,)).monoid_value,
        legal_squares=grid.legal_squares(board),
        winning_squares=tuple(winning_squares),
    )


def _outcome(play: Play, wins: list[_Move], best: _Move | None) -> Outcome:
    """Return N if a move wins, or if the game is over in misère play, and otherwise P."""
    return "N" if wins or (play == "misere" and best is None) else "P"


def _listed(wins: list[_Move], label: str) -> list[_Move]:
    return wins[: max(1, _LISTED_CHARACTERS // len(label))]
