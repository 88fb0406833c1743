"""The order of the prover's work, and the effort that each kind of work may have.

Efforts are in the units of `costs`. No verdict depends on anything here.
"""

from collections.abc import Mapping

from kb.sylver.periodicity import costs
from kb.sylver.prover.proof_graph import ProofNode

# A run of the automaton with this price is worth trying to avoid.
DEAR = 300_000

_PARTS_ASIDE = 16
# A long position has infinitely many moves that might win, and so is less often P.
_ODDS_AGAINST_LONG = 8
# A round pays for about this many runs that do not pass through each other.
_RUNS_IN_A_ROUND = 4


def aside(allowance: int) -> int:
    """The part of an allowance for work that seldom settles a position: all of a small one."""
    return min(allowance, DEAR + allowance // _PARTS_ASIDE)


def promise(option: ProofNode, price: int) -> int:
    """The effort that a win by this option is expected to take."""
    effort = price or option.effort
    is_long = option.position.gcd > 1 and not option.is_short
    return min(effort * (_ODDS_AGAINST_LONG if is_long and effort >= DEAR else 1), costs.ENDLESS)


def by_promise(
    node: ProofNode, prices: Mapping[ProofNode, int], allowance: int
) -> list[tuple[int, ProofNode]]:
    """A node's open moves with their options, the most promising first.

    A run solves every half that holds its own. So an option waits for a dearer one whose run will
    pass through it, if the allowance easily pays for that.
    """
    rank = {option: promise(option, price) for option, price in prices.items()}
    easy = allowance // _RUNS_IN_A_ROUND
    runs = {o: o.half.gaps for o in rank if o.half and prices[o] >= DEAR and rank[o] <= easy}
    for option, gaps in runs.items():
        if any(gaps != other and not gaps & ~other for other in runs.values()):
            rank[option] = easy + 1
    return sorted(node.open_options(), key=lambda each: rank[each[1]])
