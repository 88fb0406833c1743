"""Certificates for g > 1: a tree of moves, replies, theorems, periods and citations.

>>> from kb.sylver import solve
>>> position = Position.of(6, 9)
>>> part = certify(position, solve(position), citations=False)
>>> part["steps"]
{'{6,9}': {'outcome': 'P', 'others': 'short'}, '{3}': {'outcome': 'N', 'winning_moves': [2]}}
>>> check(position, part).outcome
'P'
"""

from collections.abc import Collection
from typing import TYPE_CHECKING, Any

from kb.sylver.answer import Answer
from kb.sylver.certificates.check.result import Checked, Rejected, Resolve
from kb.sylver.periodicity import costs
from kb.sylver.position import Position
from kb.sylver.search import session

if TYPE_CHECKING:
    from kb.sylver.prover.prover import Prover


def needs_tree(position: Position) -> bool:
    """Whether g is not 1, or a closed set would be too large."""
    return position.gcd != 1 or costs.of_search(position) > costs.QUICK_SEARCH


def certify(
    position: Position,
    answer: Answer,
    *,
    citations: bool = True,
    prover: "Prover | None" = None,
    references: Collection[Position] | None = None,
) -> dict[str, Any]:
    """Write down the proof of the answer. What the `prover` lacks is proved within the budget.

    It cites nothing that the answer does not assume, and nothing at all without `citations`.
    """
    from kb.sylver.certificates.tree_writer import TreeWriter

    if answer.outcome is None:
        raise Rejected(f"the outcome of {position} is unknown, so there is nothing to certify")
    assumes = answer.basis.assumes if citations else ()
    return TreeWriter(assumes, prover, references).write(position, answer)


def check(position: Position, part: object, resolve: Resolve | None = None) -> Checked:
    """What the part proves of the position. Raises Rejected at the first fault."""
    from kb.sylver.certificates.check.tree import TreeChecker

    if not isinstance(part, dict) or part.get("outcome") not in ("N", "P"):
        raise Rejected(f"the proof for {position} gives no outcome, N or P")
    if not isinstance(steps := part.get("steps"), dict) or position.label not in steps:
        raise Rejected(f"the proof has no step for {position}")
    checked = TreeChecker(steps).check(
        position.generators, part["outcome"], part.get("members"), session.current().memory, resolve
    )
    if part.get("winning_moves", []) != list(checked.winning_moves):
        raise Rejected(f"the winning moves claimed for {position} are not those of its step")
    return checked
