"""Running the prover on a position with g > 1: for its outcome, and then for its winning moves."""

from contextlib import suppress
from math import inf

from kb.core.budget import budget, now
from kb.core.errors import OverBudget
from kb.sylver.answer import Answer
from kb.sylver.compute import explain
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.periodicity import costs
from kb.sylver.position import Position
from kb.sylver.prover.proof_graph import ProofNode, WithCitations
from kb.sylver.prover.prover import Prover

# The work after which a cited result is accepted in place of a proof.
_BEFORE_CITING = 10_000_000
# The work for further winning moves, where no amount could show that all were found.
_FOR_FURTHER_MOVES = 250_000
_WRITING_SECONDS = 0.5


def play(
    prover: Prover,
    position: Position,
    answer: Answer,
    *,
    outcome_only: bool = False,
    assumed: Knowledge | None = None,
    most: int = costs.ENDLESS,
) -> None:
    """Run the prover, and write what it finds into the answer.

    What is `assumed` is used only where it settles the position together with computed results.
    No round has more work than `most`. The answer is written even if the budget runs out.
    """
    root = prover.node(position)
    try:
        for work_limit in prover.rounds(root, every_move=False, most=most):
            if work_limit >= _BEFORE_CITING and WithCitations(assumed).outcome(root).outcome:
                break
        if root.outcome and not outcome_only:
            further = most if _can_be_completed(prover, root) else min(most, _FOR_FURTHER_MOVES)
            for _ in prover.rounds(root, every_move=True, most=further):
                pass
    finally:
        _write(prover, root, answer, assumed, _WRITING_SECONDS if most == costs.ENDLESS else inf)
    if most == costs.ENDLESS and not (answer.winning_moves_complete or answer.outcome):
        raise OverBudget("what is left needs more memory than is allowed, or another method")


def _write(
    prover: Prover, root: ProofNode, answer: Answer, assumed: Knowledge | None, seconds: float
) -> None:
    """Write the prover's results into the answer.

    What is proved is written whatever the time. The walks of the whole graph may be cut off.
    """
    with suppress(OverBudget), budget(seconds, now()):
        prover.review(root, every_move=True)
    with budget(inf, now()):
        explain.write(root, answer)
        prover.collect_lemmas()
    with suppress(OverBudget), budget(seconds, now()):
        if assumed and not root.outcome and not assumed.of(root.position).outcome:
            explain.write(root, answer, assumed)


def _can_be_completed(prover: Prover, root: ProofNode) -> bool:
    return prover.cost(root) < costs.ENDLESS or (root.horizon or costs.ENDLESS) <= 1_000
