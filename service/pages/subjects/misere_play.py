"""A misère form that can be played on its page. `turn=right` gives Right the move."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from kb.core.errors import BadInput, OverBudget, quoted
from kb.misere.answers import FormAnswer
from kb.misere.lookups.subject import FORM
from kb.text.messages import short
from service.backend import Backend
from service.pages.addresses import Address

_OTHER = {"left": "right", "right": "left"}
# The address of a game holds several labels.
_LONGEST_MOVE = 2_000


def turn_in(given: Mapping[str, str]) -> str:
    """The player to move, who is Left unless the address says otherwise."""
    if (turn := given.get("turn", "").strip().lower() or "left") not in _OTHER:
        raise BadInput(f"turn must be left or right, not {quoted(given['turn'])}")
    return turn


@dataclass(frozen=True)
class FormInPlay:
    """A form and the player to move. A move is the name of an option.

    `home` is the address of the form's page, with no turn.
    """

    backend: Backend
    home: Address
    answer: FormAnswer
    turn: str
    seconds: float

    @property
    def moves(self) -> dict[str, bool]:
        """Each move, and whether it wins. A player who is end-like has won, and has none."""
        options = self.answer.left_options if self.turn == "left" else self.answer.right_options
        listed = () if self.is_over else options or ()
        return {name: x.winning for x in listed for name in x.positions or [x.form]}

    @property
    def is_playable(self) -> bool:
        """Whether the options are known, and short enough to be named in a link."""
        fit = (len(name) <= _LONGEST_MOVE and not name.endswith("…") for name in self.moves)
        return self.answer.outcome is not None and all(fit)

    @property
    def label(self) -> str:
        return f"{self.turn}:{self.home.arguments['form']}"

    @property
    def address(self) -> Address:
        return self.at(self.label)

    @property
    def rule(self) -> str:
        return (
            "Left and Right move in turn, each to one of their own options. A player who has none, "
            "or who has a tombstone, wins."
        )

    @property
    def is_over(self) -> bool:
        answer = self.answer
        return bool(answer.left_end_like if self.turn == "left" else answer.right_end_like)

    @property
    def outcome(self) -> str | None:
        return self.answer.outcome and ("N" if self.is_over or any(self.moves.values()) else "P")

    def at(self, label: str) -> Address:
        turn, _, form = label.partition(":")
        return self.home.but(form=form, turn="right" if turn == "right" else None)

    def best(self) -> str:
        return max(self._listed(), key=self.moves.__getitem__)

    def after(self, move: str) -> FormInPlay:
        if move not in self._listed():
            raise BadInput(f"{quoted(move)} is no option of {self.turn.title()}")
        answer = self.backend.answer(FORM, FORM.question({"form": move}), self.seconds)
        return replace(self, home=self.home.but(form=move), answer=answer, turn=_OTHER[self.turn])

    def words(self, move: str) -> str:
        return f"moved to {short(move)}"

    def _listed(self) -> list[str]:
        if not self.is_playable:
            raise OverBudget("the form is too large for its options to be played")
        return list(self.moves)
