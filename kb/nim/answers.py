"""The answers that a lookup gives for Nim and for Notakto."""

from dataclasses import dataclass
from typing import Literal

from kb.core.basis import Basis
from kb.nim.notation import Play
from kb.text.display import Displayed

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
    nim_value: int
    monoid_value: str
    legal_squares: tuple[int, ...]
    winning_squares: tuple[int, ...]


@dataclass(kw_only=True)
class NotaktoAnswer(Displayed):
    """The outcome, values and winning moves of a sum of Notakto boards.

    A move is given as the boards that it leaves, in the order of `boards`.

    `winning_moves` is cut short when it would be very long, and `winning_moves_complete` is then
    false. `components` always holds them all. `canonical` is the label of the position in the
    tables. `best_move` wins if a move does, and is None when the game is over.
    """

    boards: tuple[str, ...]
    canonical: str
    play: Play
    outcome: Outcome
    nim_value: int
    monoid_value: str
    winning_moves: tuple[tuple[str, ...], ...]
    winning_moves_complete: bool
    components: tuple[BoardAnswer, ...]
    legal_move_count: int
    best_move: tuple[str, ...] | None
    basis: Basis
