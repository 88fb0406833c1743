"""What an answer says to a player: the move to make, and where each move leads."""

import math
from dataclasses import dataclass
from itertools import count, islice
from typing import Literal

from kb.core import limits
from kb.sylver.answer import Answer
from kb.sylver.frobenius import is_sum
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.position import Position

_MOST_OPTIONS = 48
_GREATEST_RELATED = 10_000
_MOST_PARENTS = 12
_SMALL, _MOST_REPEATED = 12, 4


def best_move(answer: Answer) -> int:
    """A move that wins, or else one that may, or else one that keeps the game going.

    The answer must have its generators, and the game must not be over.
    """
    if answer.winning_moves:
        return answer.winning_moves[0]
    if answer.first_open:
        return answer.first_open
    named = answer.generators or ()
    if answer.gcd != 1:
        # A small move leaves a position whose winning moves can be found, so that advice goes on.
        if named[-1] > _SMALL:
            return next(move for move in count(4) if math.gcd(move, answer.gcd) == 1)
        return named[-1] - 1  # no multiple of g, so it is legal and leaves g = 1
    # t eliminates nothing but itself.
    t = answer.frobenius
    return t if t is not None and t < 10**limits.DIGITS else named[0] - 1


def as_sum(number: int, named: tuple[int, ...]) -> str:
    """A sum of the numbers named that equals an illegal move.

    >>> as_sum(8, (4, 5)), as_sum(105, (4, 5, 11))
    ('4 + 4', '25 × 4 + 5')
    """
    terms = []
    for each in named:
        # If k copies can be taken away and leave a sum, so can fewer.
        least, most = 0, number // each
        while least < most:
            k = (least + most + 1) // 2
            rest = number - k * each
            least, most = (k, most) if not rest or is_sum(rest, named) else (least, k - 1)
        number -= least * each
        terms += [str(each)] * least if least <= _MOST_REPEATED else [f"{least} × {each}"]
    return " + ".join(terms)


@dataclass(frozen=True)
class Option:
    """A move, and the position that it leaves.

    `replies` are the winning moves of `position`, or None unless they are all stored.
    """

    move: int
    position: str
    outcome: Literal["N", "P"] | None
    replies: tuple[int, ...] | None


def options(knowledge: Knowledge, answer: Answer) -> list[Option]:
    """The option for each move above 1, or none if they are many. It needs no search."""
    if not answer.generators or not answer.legal_moves or len(answer.legal_moves) > _MOST_OPTIONS:
        return []
    listed = []
    for move in answer.legal_moves[1:]:
        after = Position.of(*answer.generators, move)
        known = knowledge.of(after)
        if move in answer.winning_moves or known.outcome == "P":
            listed.append(Option(move, after.label, "P", ()))
        else:
            outcome = "N" if answer.winning_moves_complete else known.outcome
            replies = tuple(known.wins) if known.completeness else None
            listed.append(Option(move, after.label, outcome, replies))
    return listed


def parents(answer: Answer) -> list[tuple[int, str]]:
    """With g = 1, each generator x and the position whose gaps are these and x.

    >>> from kb.sylver import solve
    >>> parents(solve("2 3"))
    [(2, '{3,4,5}'), (3, '{2,5}')]
    """
    named = answer.generators or ()
    if answer.gcd != 1 or not named or named[-1] > _GREATEST_RELATED or len(named) > 100:
        return []
    return [
        (x, Position.of(*(y for y in named if y != x), *(x + y for y in named), 3 * x).label)
        for x in islice(named, _MOST_PARENTS)
    ]


def reduced(answer: Answer) -> str | None:
    """The label of S ÷ g when g > 1, and otherwise None."""
    return (
        Position(answer.generators).reduced.label if answer.generators and answer.gcd > 1 else None
    )
