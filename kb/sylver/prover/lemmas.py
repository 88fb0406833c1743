"""Lemmas: what a proof settles on its way and is worth keeping, as facts."""

from collections.abc import Callable, Iterable

from kb.core.basis import Basis
from kb.core.budget import now
from kb.sylver.knowledge.facts import EVERY, Fact
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.halves import Half
from kb.sylver.position import Position
from kb.sylver.prover.proof_graph import ProofNode
from kb.sylver.prover.with_citations import WithCitations
from kb.sylver.semigroup import gaps

Keep = Callable[[list[Fact]], None]

# Handing over is done this often, and for no more than one part in so many of the time.
_SECONDS, _PARTS = 1.0, 20
_BY_AUTOMATON = Basis("computed", "its odd moves were followed by the periodicity automaton")


class LemmaCollector:
    """Hands to `keep` each new result that took real work, and each settled option of the root."""

    def __init__(self, keep: Keep) -> None:
        self._keep, self._due = keep, now() + _SECONDS
        self._nodes: set[ProofNode] = set()
        self._halves: dict[Half, tuple[int, bool]] = {}

    @property
    def is_due(self) -> bool:
        """Whether it is time to collect again."""
        return now() >= self._due

    def collect(self, root: ProofNode, nodes: Iterable[ProofNode], halves: Iterable[Half]) -> None:
        """Hand over what is new since the last time."""
        start, reading, options = now(), WithCitations(), set(root.options.values())
        fresh = [
            node
            for node in nodes
            if node.outcome and not (node.theorem or node.stored or node in self._nodes)
            if node in options or node.effort >= costs.WORTH_KEEPING or _is_dear(node.half)
        ]
        moved = {
            half: state
            for half in halves
            if (_is_dear(half) or (half is root.half and half.searched_to > 1))
            and (state := (half.searched_to, half.finished)) != self._halves.get(half)
        }
        if facts := [*(_of_node(node, reading) for node in fresh), *map(_of_half, moved)]:
            self._keep(facts)
        self._nodes.update(fresh)
        self._halves |= moved
        self._due = now() + max(_SECONDS, _PARTS * (now() - start))


def _is_dear(half: Half | None) -> bool:
    if half is None or half.searched_to == 1:
        return False
    return costs.of_half(max(half.ideals, 1), costs.ENDLESS) >= costs.WORTH_KEEPING


def _of_node(node: ProofNode, reading: WithCitations) -> Fact:
    """An N-position is kept with one winning move, which needs the least of the book."""
    if node.outcome == "P":
        wins, book = [], reading.book_of_moves(node)
    else:
        wins = [min(sorted(node.wins), key=lambda move: len(reading.book_of_move(node, move)))]
        book = reading.book_of_move(node, wins[0])
    how = "found by search" if node.position.gcd == 1 else "proved" + " with the book" * bool(book)
    basis = Basis("computed", f"it was {how}", book=tuple(sorted(book)))
    return Fact(node.position, node.outcome, tuple(wins), basis)


def _of_half(half: Half) -> Fact:
    position = Position(tuple(2 * number for number in gaps.generators(half.gaps)))
    odd_to = EVERY if half.finished else half.searched_to
    return Fact(position, "N" if half.wins else None, half.wins, _BY_AUTOMATON, odd_to=odd_to)
