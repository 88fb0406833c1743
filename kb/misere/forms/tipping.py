"""The outcomes of G + k for all integers k, and the tipping points.

Bit k of a mask says who wins G + -k, or in the mirror image G + k. A negative Python integer has
infinitely many ones, so a mask covers every k, and no bound on k is assumed.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from kb.misere.forms.form import OUTCOMES, Outcome

# Where the player who has no move in the ends wins moving first, and where the opponent does.
Masks = tuple[int, int]
EVERY_K = -1


def against_integers(
    own: Iterable[Masks],
    other: Iterable[Masks],
    own_end_like: bool,
    other_end_like: bool,
) -> Masks:
    """Return the masks of a form, given those of each player's options."""
    first = EVERY_K if own_end_like else 0
    for _, reply in own:
        first |= ~reply
    second = ~first << 1 | other_end_like
    for reply, _ in other:
        second |= ~reply
    return first, second


@dataclass(frozen=True)
class Tipping:
    """The L-, N- and R-tipping points of a form G (Definition 3.1).

    Each is a least k >= 0: `l` with o(G - k) = L, `n` with o(G + k) or o(G - k) = N, and `r` with
    o(G + k) = R.
    """

    l: int  # noqa: E741
    n: int
    r: int


class Strip(NamedTuple):
    """The outcomes of G + k for all integers k: `below` has the Left ends, `above` the Right."""

    below: Masks
    above: Masks

    def outcome(self, k: int) -> Outcome:
        """Return the outcome of G + k."""
        left, right = self.below if k < 0 else self.above[::-1]
        return OUTCOMES[left >> abs(k) & 1][right >> abs(k) & 1]

    def text(self, reach: int) -> str:
        """Return the outcomes for k from -reach to reach, as one letter each."""
        return "".join(map(self.outcome, range(-reach, reach + 1)))

    @property
    def tipping(self) -> Tipping:
        """The tipping points of G."""
        (left_below, right_below), (right_above, left_above) = self
        return Tipping(
            _first(left_below & ~right_below),
            _first(left_below & right_below | left_above & right_above),
            _first(right_above & ~left_above),
        )


def _first(mask: int) -> int:
    """Return the index of the lowest bit that is set."""
    return (mask & -mask).bit_length() - 1
