"""Sylver Coinage: players name numbers that are no sum of those named, and whoever names 1 loses.

>>> position = Position.parse("11 9 5 4")
>>> position.label, position.frobenius, position.genus
('{4,5,11}', 7, 5)
>>> answer = solve(position)
>>> answer.outcome, answer.pairs
('P', ((2, 3), (6, 7)))

A position whose numbers have no common factor is a numerical semigroup, and its legal moves are the
gaps. The terms are those of Sicherman's Glossary of Sylver Coinage. From the ground up:

- `semigroup`: gaps, Apéry sets and Frobenius numbers, with no game in them.
- `notation`, `position`, `answer`: a position as text and as a value, and what is said of it.
- `plain`: the plain solver, which every kernel must agree with.
- `census`, `search`: all small positions with g = 1 at once, and one large one.
- `cited`, `theorems`: published results, and outcomes that need no play.
- `knowledge`: the book, and all that follows from what is known with no search.
- `periodicity`, `prover`: the odd moves when g = 2, and proofs for any g > 1.
- `certificates`: proofs as files, and their checker.
- `lookups`, `solving`: answers within seconds, and long solves that keep their work.

docs/sylver-method.md explains the methods.
"""

from typing import Any

from kb.sylver.answer import Answer, CampaignReplies, Replies
from kb.sylver.lookups.api import are_paired, lookup, replies
from kb.sylver.position import Position
from kb.sylver.semigroup.formulas import roberts, sylvester
from kb.sylver.solving.api import solve
from kb.text.display import MARKDOWN

__all__ = [
    "Answer",
    "CampaignReplies",
    "Position",
    "Replies",
    "are_paired",
    "lookup",
    "replies",
    "roberts",
    "solve",
    "sylvester",
]


def _markdown(shown: Any) -> str:
    from kb.sylver.lookups.figures.notebook import markdown

    return markdown(shown)


MARKDOWN[__name__] = _markdown
