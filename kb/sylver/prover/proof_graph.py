"""The proof graph: the positions met in a proof, their deductions, and the lemmas to keep."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from kb.core.basis import Basis, Use
from kb.core.budget import now, tick
from kb.sylver import gaps, theorems
from kb.sylver.knowledge.deduction import Knowledge, Known
from kb.sylver.knowledge.facts import EVERY, Fact, Outcome
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.halves import Half
from kb.sylver.position import Position

# The proof graph: the positions met in a proof, and the deductions between them.
# A position is N once an option is P. It is P only when its moves are known to end or to repeat,
# and every option up to there is N: an unknown option leaves it unknown.


class ProofNode:
    """A position in the proof graph, with its outcome if that is known and the options met so far.

    Every move up to `listed_to` is in `options`, or is an odd move that `half` has settled.

    `theorem` is set when one gives the outcome, and `stored` when that was known before.
    `tried` is the greatest work limit that the position has had, and `work` what it has used.
    """

    def __init__(self, position: Position) -> None:
        self.position, self.theorem = position, theorems.verdict(position)
        self.outcome: Outcome | None = self.theorem and self.theorem.outcome
        self._wins = self.theorem.winning_moves if self.theorem else ()
        self.half: Half | None = None
        self.options: dict[int, ProofNode] = {}
        self.listed_to, self.tried, self.work = 1, 0, 0
        self.stored: Basis | None = None
        self.cost: int | None = None
        self.is_short = position.gcd > 1 and position.is_short

    @property
    def wins(self) -> set[int]:
        """The moves that are known to win.

        Gathered on each reading, so a move that is no longer open is never missed here.
        """
        moves = {move for move, option in self.options.items() if option.outcome == "P"}
        return moves.union(self._wins, self.half.wins if self.half else ())

    def settle(self, outcome: Outcome | None, wins: tuple[int, ...]) -> None:
        """Take a result from search."""
        self.outcome, self._wins = outcome, wins

    @property
    def searched_to(self) -> int:
        """How far the automaton has followed the odd moves."""
        return self.half.searched_to if self.half else 1

    @property
    def horizon(self) -> int | None:
        """A number above which every move is known to lose, or to be an odd win of the half.

        In a short position a greater move is coprime to g, and so leaves a quiet ender.
        """
        if self.half and self.half.finished:
            return 2 * self.half.f
        return self._greatest_multiple if self.is_short else None

    @cached_property
    def _greatest_multiple(self) -> int:
        return self.position.gcd * max(self.position.reduced.frobenius or 0, 1)

    @property
    def is_listed(self) -> bool:
        """Whether no move outside `options` is in doubt."""
        horizon = self.horizon
        return horizon is not None and self.listed_to >= horizon

    @property
    def is_complete(self) -> bool:
        """Whether `wins` holds every winning move."""
        if self.outcome == "P" or (self.theorem and self.theorem.complete):
            return True
        return self.is_listed and not any(self.open_options())

    def unlisted(self, bound: int) -> Iterator[int]:
        """The legal moves up to the bound that belong in `options` and are not there yet."""
        legal = (2 << bound) - 2
        for number in self.position.generators:
            legal = gaps.play(legal, number)
        for move in gaps.bits(legal):
            if move > self.listed_to and not self.is_settled_by_half(move):
                yield move

    def open_options(self) -> Iterator[tuple[int, ProofNode]]:
        """Each listed move that is still in doubt, with its option."""
        for move, option in self.options.items():
            if option.outcome is None and not self.is_settled_by_half(move):
                yield move, option

    def deduce(self) -> None:
        """Deduce the node's outcome from its half and its options, as far as they are known."""
        if self.outcome is None:
            self.outcome = "N" if self.wins else "P" if self.is_complete else None

    def is_settled_by_half(self, move: int) -> bool:
        """Whether the automaton has shown that the move wins, or that it loses."""
        if self.half is None or move % 2 == 0:
            return False
        return move <= self.half.searched_to or self.half.finished


Labels = frozenset[str]
Uses = frozenset[Use]


class ConditionalOutcome(NamedTuple):
    """An outcome, or None, and the cited results that it assumes."""

    outcome: Outcome | None
    assumes: Labels = frozenset()


class WithCitations:
    """A view of the proof graph in which some knowledge, such as the citations, is assumed."""

    def __init__(self, assumed: Knowledge | None = None) -> None:
        self._assumed = assumed
        self._outcomes: dict[ProofNode, ConditionalOutcome] = {}
        self._uses: dict[ProofNode, Uses] = {}

    def outcome(self, node: ProofNode) -> ConditionalOutcome:
        """The node's outcome, which assumes nothing if it is proved."""
        node.deduce()
        if node.outcome or not self._assumed:
            return ConditionalOutcome(node.outcome)
        if node not in self._outcomes:
            tick()
            self._outcomes[node] = self._with_citations(node)
        return self._outcomes[node]

    def wins(self, node: ProofNode) -> dict[int, Labels]:
        """Each winning move, and what it rests on."""
        wins: dict[int, Labels] = {}
        if self._assumed and not node.is_complete:
            for move, option in node.open_options():
                if (found := self.outcome(option)).outcome == "P":
                    wins[move] = found.assumes
        return dict(sorted((wins | dict.fromkeys(node.wins, frozenset())).items()))

    def given(self, node: ProofNode) -> Known | None:
        """What is assumed of the node directly, if that gives its outcome."""
        known = self._assumed.of(node.position) if self._assumed else None
        return known if known and known.outcome else None

    def uses_of_move(self, node: ProofNode, move: int) -> Uses:
        """The book's entries and kept results that it takes to know whether the move wins."""
        if move not in node.options or node.is_settled_by_half(move):
            return frozenset()
        return self._uses_of(node.options[move])

    def uses_of_moves(self, node: ProofNode) -> Uses:
        """The book's entries and kept results that all the settled moves rest on."""
        return frozenset().union(*(self.uses_of_move(node, move) for move in node.options))

    def _uses_of(self, node: ProofNode) -> Uses:
        if node not in self._uses:
            outcome = self.outcome(node).outcome
            given = None if node.outcome or not outcome else self.given(node)
            if basis := node.stored or (given and given.basis):
                found = replace(basis, assumes=()).uses
            elif node.theorem or not outcome:
                found = frozenset()
            elif outcome == "N":
                wins = node.wins or self.wins(node)
                found = min((self.uses_of_move(node, move) for move in wins), key=len)
            else:
                found = self.uses_of_moves(node)
            self._uses[node] = found
        return self._uses[node]

    def _with_citations(self, node: ProofNode) -> ConditionalOutcome:
        if (given := self.given(node)) and given.basis:
            return ConditionalOutcome(given.outcome, frozenset(given.basis.assumes))
        if wins := self.wins(node):
            return ConditionalOutcome("N", min(wins.values(), key=len))
        found = [self.outcome(option) for _, option in node.open_options()]
        if node.is_listed and all(each.outcome for each in found):
            return ConditionalOutcome("P", frozenset().union(*(each.assumes for each in found)))
        return ConditionalOutcome(None)


Keep = Callable[[list[Fact]], None]

# Handing over is done this often, and for no more than one part in so many of the time.
_SECONDS, _PARTS = 1.0, 20
_BY_AUTOMATON = Basis("computed", "its odd moves were followed by the periodicity automaton")


class LemmaCollector:
    """A collector of lemmas: each costly new result, and each settled option of the root."""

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
            if node in options or node.work >= costs.WORTH_KEEPING or _is_costly(node.half)
        ]
        moved = {
            half: state
            for half in halves
            if (_is_costly(half) or (half is root.half and half.searched_to > 1))
            and (state := (half.searched_to, half.finished)) != self._halves.get(half)
        }
        if facts := [*(_of_node(node, reading) for node in fresh), *map(_of_half, moved)]:
            self._keep(facts)
        self._nodes.update(fresh)
        self._halves |= moved
        self._due = now() + max(_SECONDS, _PARTS * (now() - start))


def _is_costly(half: Half | None) -> bool:
    if half is None or half.searched_to == 1:
        return False
    return costs.of_half(max(half.ideals, 1), costs.ENDLESS) >= costs.WORTH_KEEPING


def _of_node(node: ProofNode, reading: WithCitations) -> Fact:
    """Return the lemma for a settled node.

    An N-position is kept with one winning move, which needs the fewest other results.
    """
    if node.outcome == "P":
        wins, uses = [], reading.uses_of_moves(node)
    else:
        wins = [min(sorted(node.wins), key=lambda move: len(reading.uses_of_move(node, move)))]
        uses = reading.uses_of_move(node, wins[0])
    basis = Basis("computed", "").using(uses)
    how = "proved" + " with the book" * bool(basis.book)
    basis = replace(basis, detail=f"it was {'found by search' if node.position.gcd == 1 else how}")
    return Fact(node.position, node.outcome, tuple(wins), basis)


def _of_half(half: Half) -> Fact:
    position = Position(tuple(2 * number for number in gaps.generators(half.gaps)))
    odd_to = EVERY if half.finished else half.searched_to
    return Fact(position, "N" if half.wins else None, half.wins, _BY_AUTOMATON, odd_to=odd_to)
