"""The prover's result as an answer: how the outcome is known, or which moves are still open."""

from itertools import islice
from typing import Literal

from kb.core.basis import Basis
from kb.sylver.answer import Answer, OpenMove
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.prover.proof_graph import ProofNode, WithCitations

MOST_OPEN = 100


def write(node: ProofNode, answer: Answer, assumed: Knowledge | None = None) -> None:
    """Write what is known of the node into the answer, if what is `assumed` holds.

    Nothing is written if the budget ends, and without `assumed` it cannot.
    """
    reading = WithCitations(assumed)
    found, moves = reading.outcome(node), reading.wins(node)
    is_complete = found.outcome == "P" or node.is_complete
    used = [reading.uses_of_move(node, move) for move in moves]
    if is_complete or not found.outcome:
        used.append(reading.uses_of_moves(node))
    uses = frozenset().union(*used)
    answer.outcome, answer.winning_moves = found.outcome, tuple(moves)
    answer.winning_moves_complete = is_complete
    answer.probably = answer.open_moves = answer.open_above = None
    assumes = tuple(sorted(found.assumes.union(*moves.values())))
    kind: Literal["computed", "theorem", "unknown"]
    if found.outcome is None:
        _write_doubts(node, answer)
        kind, why = "unknown", f"no winning move was found, and {_doubts(node)}"
    elif node.theorem:
        played = "; the other winning moves were computed" * (len(moves) > len(node.theorem[1]))
        kind, why = "theorem", node.theorem.reason + played
    else:
        why = _why_n(node, min(moves)) if moves else _why_p(node)
        kind, why = "computed", why + ", if the cited results hold" * bool(assumes)
    why += "; this uses the book" * any(source == "book" for source, _ in uses)
    answer.basis = Basis(kind, why, assumes).using(uses)


def probably(node: ProofNode) -> Literal["N", "P"] | None:
    """The guess of Sicherman's glossary, for a position whose outcome is unknown."""
    if _is_probably_p(node):
        return "P"
    return "N" if any(_is_probably_p(option) for _, option in node.open_options()) else None


def _is_probably_p(node: ProofNode) -> bool:
    """Whether Sicherman's heuristic guesses P.

    g = 2 and short, with no winning move known, and every open move leaves a long position.
    """
    if node.wins or node.position.gcd != 2 or not (node.is_short and node.is_listed):
        return False
    return all(each.position.gcd == 2 and not each.is_short for _, each in node.open_options())


def _why_n(node: ProofNode, move: int) -> str:
    option = node.options.get(move)
    if node.half and move in node.half.wins:
        return f"the periodicity automaton shows that {move} wins"
    if option is None or option.outcome is None:
        return f"{move} leaves a position that is P"
    if option.theorem:
        how = option.theorem.reason
    elif option.stored:
        how = option.stored.detail
    else:
        how = "that was found by search" if option.position.gcd == 1 else _why_p(option)
    return f"{move} leaves {option.position}, which is P: {how}"


def _why_p(node: ProofNode) -> str:
    if node.half and node.half.cycle and not node.is_short:
        level, period = node.half.cycle
        return (
            f"no odd move wins, for the periodicity automaton repeats with period {period:,} from "
            f"level {level:,}, and every even move leaves an N-position"
        )
    return (
        "it is short, so by the Quiet End Theorem only finitely many moves could win, and each of "
        "those leaves an N-position"
    )


def _write_doubts(node: ProofNode, answer: Answer) -> None:
    listed = list(islice(node.open_options(), MOST_OPEN + 1))
    answer.open_moves = tuple(_open_move(*each) for each in listed[:MOST_OPEN])
    if len(listed) > MOST_OPEN:
        answer.open_above = listed[-1][0] - 1
    elif not node.is_listed:
        answer.open_above = _listed_to(node)
    answer.probably = probably(node)


def _listed_to(node: ProofNode) -> int:
    """Return the bound up to which the open moves are listed.

    Once the even moves are listed, only odd ones lie beyond.
    """
    evens_listed = node.half and node.listed_to >= 2 * node.half.f
    return max(node.listed_to, node.searched_to) if evens_listed else node.listed_to


def _open_move(move: int, option: ProofNode) -> OpenMove:
    searched_to = None
    if option.position.gcd == 1:
        detail = "it has g = 1, and is too large for the search that the budget allowed"
    else:
        detail = _doubts(option)
    if option.position.gcd == 2:
        odd = [each - 1 for each, _ in option.open_options() if each % 2]
        bound = max(min(odd, default=option.listed_to), option.searched_to)
        searched_to = bound - 1 + bound % 2
    return OpenMove(move, option.position.label, searched_to, detail)


def _doubts(node: ProofNode) -> str:
    return doubts(sum(1 for _ in node.open_options()), None if node.is_listed else _listed_to(node))


def doubts(count: int, above: int | None) -> str:
    """Describe the open moves in words: their number, and the bound below which all others lose."""
    parts = [f"{count:,} of its moves {'is' if count == 1 else 'are'} open"] if count else []
    if above is None:
        parts.append("every other move loses")
    elif above == 1:
        parts.append("none of its moves was tried")
    else:
        parts.append(f"its moves above {above:,} were not tried")
    return "; ".join(parts)
