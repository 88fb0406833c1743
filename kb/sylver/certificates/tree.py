"""Certificates for g > 1: a tree of moves, replies, theorems, periods and citations.

>>> from kb.sylver import solve
>>> position = Position.of(6, 9)
>>> part = certify(position, solve(position), citations=False)
>>> part["steps"]
{'{6,9}': {'outcome': 'P', 'others': 'short'}, '{3}': {'outcome': 'N', 'winning_moves': [2]}}
>>> check(position, part).outcome
'P'
"""

from typing import Any

from kb.sylver.answer import Answer
from kb.sylver.certificates.check.result import Checked, Rejected
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.halves import shape_of
from kb.sylver.position import Position
from kb.sylver.search import session


def needs_tree(position: Position) -> bool:
    """Whether g is not 1, or a closed set would be too large and the automaton can stand in."""
    if position.gcd != 1:
        return True
    return costs.of_search(position) > costs.SLOW_SEARCH and bool(shape_of(position.generators))


def certify(position: Position, answer: Answer, *, citations: bool = True) -> dict[str, Any]:
    """Prove the answer again, within the current budget, and write down the proof.

    It cites nothing that the answer does not assume, and nothing at all without `citations`.
    """
    from kb.sylver.certificates.tree_writer import TreeWriter

    if answer.outcome is None:
        raise Rejected(f"the outcome of {position} is unknown, so there is nothing to certify")
    return TreeWriter(answer.basis.assumes if citations else ()).write(position, answer)


def check(position: Position, part: object) -> Checked:
    """What the part proves of the position. Raises Rejected at the first fault."""
    from kb.sylver.certificates.check.tree import TreeChecker

    if not isinstance(part, dict) or part.get("outcome") not in ("N", "P"):
        raise Rejected(f"the proof for {position} gives no outcome, N or P")
    if not isinstance(steps := part.get("steps"), dict) or position.label not in steps:
        raise Rejected(f"the proof has no step for {position}")
    checked = TreeChecker(steps).check(
        position.generators, part["outcome"], part.get("members"), session.current().memory
    )
    if part.get("winning_moves", []) != list(checked.winning_moves):
        raise Rejected(f"the winning moves claimed for {position} are not those of its step")
    return checked
