"""Sylver Coinage: players name numbers that are no sum of those named, and whoever names 1 loses.

>>> position = Position.parse("11 9 5 4")
>>> position.label, position.frobenius, position.genus
('{4,5,11}', 7, 5)
>>> answer = solve(position)
>>> answer.outcome, answer.pairs
('P', ((2, 3), (6, 7)))

A position whose numbers have no common factor is a numerical semigroup, and its legal moves are the
gaps. The terms are those of Sicherman's Glossary of Sylver Coinage.

docs/architecture.md lists the modules, and docs/sylver-method.md explains the methods.
"""

from kb.sylver.answer import Answer, CampaignReplies, Replies
from kb.sylver.api import are_paired, lookup, replies, solve
from kb.sylver.frobenius import roberts, sylvester
from kb.sylver.position import Position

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
