"""The positions of any ruleset, turned into outcomes, forms and simplest forms by the engine."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from operator import methodcaller
from typing import Protocol

from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.engine import Graph
from kb.misere.forms.form import SIDES, Form
from kb.misere.kernels import play
from kb.misere.kernels.tables import PLAY, WINS


class Kernel(Protocol):
    """Compiled code that stands in for a ruleset's `moves` and `parts`, on one position."""

    def node(self, graph: Graph) -> int:
        """Add the position and all its followers to the workspace's graph, and return its node."""

    def wins_first(self, side: int, is_misere: bool) -> bool:
        """Whether this player wins moving first."""


class Position:
    """A hashable position of some ruleset. A subclass must give the first three members."""

    __slots__ = ()

    @property
    def label(self) -> str:
        """The text that names the position, and that the parser reads back."""
        raise NotImplementedError

    @property
    def longest_play(self) -> int:
        """An upper bound on the formal birthday."""
        raise NotImplementedError

    def moves(self, side: int) -> Iterator[Position]:
        """Yield the positions to which this player can move."""
        raise NotImplementedError

    def parts(self) -> Sequence[Position]:
        """Return positions whose sum is this one, as a form. A part is not split again."""
        return (self,)

    @property
    def splits(self) -> bool:
        """Whether play leads to sums, so that simplifying the parts is quicker than searching."""
        return False

    @property
    def is_dead_ending(self) -> bool:
        """Whether the rules prove that every part that play leads to is dead-ending."""
        return False

    def kernel(self, work: Workspace) -> Kernel | None:
        """Return the compiled code for this position, if there is any."""
        return None


class Positions:
    """The move graph of the positions that one workspace has met. Get it by `work.shared`.

    >>> from kb.misere.forms import rulesets
    >>> Positions(Workspace()).form(rulesets.read("domineering(2,2)"))
    Form.parse('{1|-1}')
    """

    def __init__(self, work: Workspace) -> None:
        self._work, self._graph = work, Graph()
        self._parts: dict[Position, Sequence[Position]] = work.memo(methodcaller("parts"))
        self._nodes = work.recursion(self._node)
        self._wins = work.recursion(self._wins_first)

    def numbers(self, positions: Iterable[Position], table: int = PLAY) -> list[int]:
        """Return the engine's number for the form of each position.

        With the memo table of a universe that holds all the parts, or of normal play, it is the
        number of the simplest form, and no form of a sum is built.
        """
        graph, nodes = self._graph, []
        for position in positions:
            if kernel := position.kernel(self._work):
                nodes.append(kernel.node(graph))
            else:
                nodes.append(graph.sum([self._nodes[part,] for part in self._parts[position]]))
        built = self._work.engine.build(graph, table)
        return [built[node] if node >= 0 else -node for node in nodes]

    def form(self, position: Position) -> Form:
        """Return the game form of a position."""
        return self._work.engine.form(self.numbers([position])[0])

    def wins_first(self, position: Position, side: int, is_misere: bool = True) -> bool:
        """Whether this player wins moving first, found without building the form."""
        if kernel := position.kernel(self._work):
            return kernel.wins_first(side, is_misere)
        if not position.splits:
            return self._wins[position, side, is_misere]
        engine = self._work.engine
        kind = play.DEAD_ENDING if position.is_dead_ending else play.ALL
        (g,) = self.numbers([position], engine.table(kind if is_misere else play.NORMAL))
        return bool(engine.one(WINS + side, g)) if is_misere else engine.wins_normally(g, side)

    def _node(self, position: Position) -> Generator[tuple[Position], int, int]:
        sides: tuple[list[int], list[int]] = [], []
        for side in SIDES:
            for after in position.moves(side):
                nodes = []
                for part in self._parts[after]:
                    nodes.append((yield (part,)))
                sides[side].append(self._graph.sum(nodes))
        self._work.meter.spend(0, 32 * (len(sides[0]) + len(sides[1])))
        return self._graph.options(*sides)

    def _wins_first(
        self, position: Position, side: int, is_misere: bool
    ) -> Generator[tuple[Position, int, bool], bool, bool]:
        has_moved = False
        for after in position.moves(side):
            if not (yield after, 1 - side, is_misere):
                return True
            has_moved = True
        return is_misere and not has_moved
