"""Certificates for g > 1: a tree of moves, replies, theorems, periods and citations.

>>> from kb.sylver import solve
>>> position = Position.of(6, 9)
>>> part = certify(position, solve(position), citations=False)
>>> part["steps"]
{'{6,9}': {'outcome': 'P', 'others': 'short'}, '{3}': {'outcome': 'N', 'winning_moves': [2]}}
"""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from kb.core.basis import Basis
from kb.core.errors import OverBudget
from kb.sylver.answer import Answer
from kb.sylver.certificates import closed_set
from kb.sylver.certificates.check.result import Rejected
from kb.sylver.gaps import bits, sieve
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.index import FactIndex
from kb.sylver.periodicity import costs, run
from kb.sylver.periodicity.halves import shape_of
from kb.sylver.position import Position
from kb.sylver.prover.proof_graph import ProofNode, WithCitations
from kb.sylver.prover.prover import Prover

# Writing the tree of a certificate for g > 1 from the prover's nodes.
# A P-position with g = 1 goes in the closed set if that is small, since checking one needs only the
# rules. Otherwise the checker is sent the way that the solver went: by the automaton, or by search.


Step = dict[str, Any]

_SMALL_SEARCH = 1_000
_BY_SEARCH = {"outcome": "P", "others": "search"}
_BY_CERTIFICATE = {"outcome": "P", "by": "certificate"}


def knowledge_of(references: Collection[Position]) -> Knowledge:
    """What follows from these P-positions, each of which has a certificate."""
    basis = Basis("stored", "it has a certificate")
    return Knowledge([FactIndex(Fact(position, "P", (), basis) for position in references)])


class TreeWriter:
    """The writer of one tree, which cites only what the answer `assumes`.

    `references` are P-positions that it may rest on; given any collection, it makes no closed set.
    What the `prover` only took from other knowledge is proved by a second one.
    """

    def __init__(
        self,
        assumes: Collection[str],
        prover: Prover | None = None,
        references: Collection[Position] | None = None,
    ) -> None:
        self._assumes, self._references = shipped.citing(assumes), set(references or ())
        self._known, self._fresh = knowledge_of(self._references), Prover()
        self._prover = prover or self._fresh
        self._small = _SMALL_SEARCH if references is None else -1
        self._steps: dict[str, Step] = {}
        self._leaves: set[Position] = set()

    def write(self, position: Position, answer: Answer) -> dict[str, Any]:
        """The proof of the answer. Raises Rejected if the answer turns out to be false."""
        if position.gcd == 1:
            return self._write_finite(position, answer)
        if self._prover.node(position).stored:
            self._prover = self._fresh
        root, wins = self._prover.node(position), list(answer.winning_moves)
        if answer.outcome == "N" and answer.winning_moves_complete and not root.is_complete:
            self._work(root, lambda: root.is_complete, every_move=True)
        for move in wins:
            self._prove_win(root, move)
        if wins:
            complete = answer.winning_moves_complete
            if complete and root.wins - set(wins):
                raise Rejected(f"{position} has a winning move besides those given")
            self._write_moves(root, wins, complete)
        elif self._settle(root) == answer.outcome:
            self._write(root)
        else:
            raise Rejected(f"{position} was taken to be {answer.outcome}, and is not")
        return self._part(position, answer)

    def _write_finite(self, position: Position, answer: Answer) -> dict[str, Any]:
        """Write the proof for a position with g = 1.

        For g = 1 nothing is proved again. Only search can show that no other move wins.
        """
        wins = list(answer.winning_moves)
        if answer.outcome == "N" and not wins:
            wins = [closed_set.least_win(position)]
        step = self._steps[position.label] = self._finite_step(position)
        if wins:
            is_complete = answer.winning_moves_complete and "others" in step
            step = {"outcome": "N", "winning_moves": wins}
            self._steps[position.label] = step | ({"others": "search"} if is_complete else {})
        for option in map(position.play, wins):
            self._write_leaf(option, self._finite_step(option))
        return self._part(position, answer)

    def _finite_step(self, position: Position) -> Step:
        """The step for a P-position with g = 1, by the cheaper method."""
        cost = costs.of_search(position)
        shape = shape_of(position.generators) if cost > costs.QUICK_SEARCH else None
        if shape and run.cost(shape, self._prover.automaton) < cost:
            return {"outcome": "P", "shape": "automaton"}
        return dict(_BY_SEARCH)

    def _write_leaf(self, position: Position, step: Step) -> None:
        if position in self._references:
            self._steps[position.label] = dict(_BY_CERTIFICATE)
        elif costs.of_search(position) <= self._small:
            self._leaves.add(position)
        else:
            self._steps[position.label] = step

    def _part(self, position: Position, answer: Answer) -> dict[str, Any]:
        leaves = sorted(self._leaves, key=lambda leaf: leaf.generators)
        return {
            "outcome": answer.outcome,
            "winning_moves": self._steps[position.label].get("winning_moves", []),
            "steps": self._steps,
            "members": closed_set.closed_set(leaves),
        }

    def _work(
        self, node: ProofNode, done: Callable[[], object], *, every_move: bool = False
    ) -> None:
        if not done() and not any(done() for _ in self._prover.rounds(node, every_move=every_move)):
            raise OverBudget(f"the proof for {node.position} needs more memory than is allowed")

    def _settle(self, node: ProofNode) -> str | None:
        def outcome() -> str | None:
            return WithCitations(self._assumes).outcome(node).outcome

        if node.position.gcd != 1:
            self._work(node, outcome)
        elif not outcome():
            if self._prover.cost(node) < costs.ENDLESS:
                self._prover.search(node, costs.ENDLESS)
            if not outcome():
                raise OverBudget(f"{node.position} is too large for search")
        return outcome()

    def _prove_win(self, root: ProofNode, move: int) -> None:
        if move in root.wins:
            return
        option = self._prover.option(root, move)
        is_open = not WithCitations(self._assumes).outcome(option).outcome
        if is_open and move % 2 and self._prover.cost(root) < self._prover.cost(option):
            self._work(root, lambda: move in root.wins or root.searched_to >= move, every_move=True)
            won = move in root.wins
        else:
            won = self._settle(option) == "P"
        if not won:
            raise Rejected(f"{move} was taken to win in {root.position}, and does not")

    def _write(self, node: ProofNode) -> None:
        """The step for a node whose outcome is known, and those that it rests on."""
        position, reading = node.position, WithCitations(self._assumes)
        if position.label in self._steps:
            return
        if position.gcd == 1 and node.outcome == "P":
            self._write_leaf(
                position, self._finite_step(position) if node.stored else {**_BY_SEARCH}
            )
        elif position in self._references and not node.theorem and self._steps:
            self._steps[position.label] = dict(_BY_CERTIFICATE)
        elif node.stored and node.outcome and not node.theorem and not self._is_won(node):
            self._write_afresh(node)
        elif node.theorem and not node.theorem.winning_moves:
            self._steps[position.label] = {"outcome": node.outcome, "theorem": _theorem(node)}
        elif node.outcome is None and (given := reading.given(node)) and given.basis:
            self._steps[position.label] = {
                "outcome": given.outcome,
                "cited": given.basis.assumes[0],
            }
        elif wins := node.wins or reading.wins(node):
            self._write_moves(node, [min(wins, key=lambda move: self._cost(node, move))], False)
        else:
            self._write_moves(node, [], True)

    def _is_won(self, node: ProofNode) -> bool:
        """Whether a winning move is known, once those into the references have been listed."""
        for move in self._known.of(node.position).wins:
            self._prover.option(node, move)
        return bool(node.wins)

    def _write_afresh(self, node: ProofNode) -> None:
        first, self._prover = self._prover, self._fresh
        again = self._fresh.node(node.position)
        if self._settle(again) != node.outcome:
            raise Rejected(f"{node.position} was taken to be {node.outcome}, and is not")
        self._write(again)
        self._prover = first

    def _cost(self, node: ProofNode, move: int) -> tuple[int, int]:
        """Return the key that ranks an option's possible proofs.

        A theorem or a reference is the plainest proof, and another tree the longest.
        """
        option = self._prover.option(node, move)
        if option.position in self._references:
            return 0, move
        if option.position.gcd > 1:
            return (0 if option.theorem else 4 if option.stored else 3), move
        cost = self._prover.cost(option)
        if cost <= self._small:
            return 1, cost
        return (4 if option.stored and not node.is_settled_by_half(move) else 2), move

    def _write_moves(self, node: ProofNode, wins: Sequence[int], complete: bool) -> None:
        step = self._steps[node.position.label] = {"outcome": "N" if wins else "P"}
        if wins:
            step["winning_moves"] = list(wins)
        moves, half, level = {*wins}, node.half, 0
        if complete:
            step["others"] = "short" if node.is_short else "automaton"
            moves.update(_in_doubt(node))
        if half and complete and not node.is_short:
            level, period = half.cycle or (half.wins[0] + 2 * half.f, 0)
            step["automaton"] = {"level": level} | ({"period": period} if period else {})
        elif half:
            odd = [move for move in moves if move % 2 and move <= half.searched_to]
            level = max((move for move in odd if self._cost(node, move)[0] > 1), default=0)
            if level:
                step["automaton"] = {"level": level}
        for move in sorted(moves):
            if move % 2 == 0 or move > level:
                option = self._prover.option(node, move)
                if (self._settle(option) == "P") != (move in wins):
                    raise Rejected(f"two methods disagree on the move {move} in {node.position}")
                self._write(option)


def _in_doubt(node: ProofNode) -> list[int]:
    """The multiples of g, and in a short position the moves that leave no quiet ender."""
    g = node.position.gcd
    gaps = list(bits(sieve(node.position.reduced.generators, 1 << 20) or 0))
    return [g * u for u in gaps] + [z for z in gaps if node.is_short and z > 1 and z % g]


def _theorem(node: ProofNode) -> str:
    if node.outcome == "N":
        return "ender" if node.position.gcd == 1 else "prime factor"
    return "hutchings" if len(node.position.generators) == 1 else "pairing"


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

    if answer.outcome is None:
        raise Rejected(f"the outcome of {position} is unknown, so there is nothing to certify")
    assumes = answer.basis.assumes if citations else ()
    return TreeWriter(assumes, prover, references).write(position, answer)
