"""The positions of any ruleset, turned into outcomes, forms and simplest forms by the engine."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, product
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from kb import rulesets
from kb.core.budget import CLOCK, Interrupted, budget, now, remaining, tick
from kb.core.errors import OutOfMemory, OverBudget
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.engine import Graph, load_kernels
from kb.misere.forms.form import LEFT, OUTCOMES, RIGHT, SIDES, Form, Outcome
from kb.misere.kernels import play
from kb.misere.kernels.tables import PLAY, WINS
from kb.rulesets import Ruleset, grids
from kb.rulesets.notation import Value, is_position
from kb.rulesets.ruleset import Endless, Terms

if TYPE_CHECKING:
    from kb.misere.boards.domineering import Board
    from kb.misere.boards.sums import Search

# A board of Domineering is played by its kernel when it has more squares, and fits in these bits.
_FEW_SQUARES, _KERNEL_BITS = 12, 62

# The traits of a node. A sum has those that all its terms have.
_DEAD_LEFT_END, _DEAD_RIGHT_END, _DEAD_ENDING, _DICOT, _HAS_NO_SUM = 1, 2, 4, 8, 16
_OF_ZERO = 31
# A position's entry in a memo table while its options are being looked at.
_OPEN: Any = -2
_SUM = object()
_POSITIONS_A_TICK = 512
# The seconds of the shortest turn in a race, and how many times more the favourite gets.
_LEAST_TURN, _SHARE = 0.002, 5


@dataclass(frozen=True, slots=True)
class Position:
    """A position of a ruleset, or the sum of several, as a move may leave.

    >>> [after.label for after in Position.read("Kayles(3)").moves(LEFT)]
    ['kayles(2)', 'kayles(1) + kayles(1)', 'kayles(1)']
    """

    ruleset: Ruleset
    terms: Terms

    @classmethod
    def read(cls, text: str) -> Self:
        """Read a position such as `domineering(2,4)`."""
        ruleset, value = rulesets.read(text)
        return cls(ruleset, (value,))

    @property
    def label(self) -> str:
        """The text that names the position, and that the parser reads back."""
        return " + ".join(map(self.ruleset.label, self.terms)) or "0"

    @property
    def longest_play(self) -> int:
        """An upper bound on the formal birthday, or 0 if none is known."""
        return sum(map(self.ruleset.longest_play, self.terms))

    def moves(self, side: int) -> list[Position]:
        """Return the positions to which this player can move."""
        ruleset, terms = self.ruleset, self.terms
        with ruleset.running():
            return [
                Position(ruleset, (*terms[:i], *option, *terms[i + 1 :]))
                for i, term in enumerate(terms)
                for option in ruleset.options(term, side)
            ]


class Positions:
    """The move graph of the positions that one workspace has met. Get it by `work.shared`.

    >>> Positions(Workspace()).form(Position.read("domineering(2,2)"))
    Form.parse('{1|-1}')
    """

    def __init__(self, work: Workspace) -> None:
        self._work, self._graph = work, Graph()
        self._walks: dict[Ruleset, _Walk] = work.memo(
            lambda ruleset: _Walk(ruleset, self._graph, work)
        )

    def numbers(self, positions: Iterable[Position], table: int = PLAY) -> list[int]:
        """Return the engine's number for the form of each position.

        With the memo table of a universe that holds all the parts, or of normal play, it is the
        number of the simplest form, and no form of a sum is built.
        """
        nodes: list[int] = []
        for ruleset, some in groupby(positions, attrgetter("ruleset")):
            walk = self._walks[ruleset]
            if ruleset.stem != "domineering":
                nodes += walk.nodes(map(attrgetter("terms"), some))
                continue
            for position in some:
                board = self._board(position)
                nodes += [board.node(self._graph)] if board else walk.nodes([position.terms])
        built = self._work.engine.build(self._graph, table)
        return [built[node] if node >= 0 else -node for node in nodes]

    def form(self, position: Position) -> Form:
        """Return the game form of a position."""
        return self._work.engine.form(self.numbers([position])[0])

    def splits(self, position: Position) -> bool:
        """Whether play leads to sums, so that simplifying the parts is quicker than searching."""
        return "parts" in position.ruleset.namespace or not self._traits(position) & _HAS_NO_SUM

    def is_dead_ending(self, position: Position) -> bool:
        """Whether every part that play leads to is dead-ending."""
        ruleset = position.ruleset
        is_proved = ruleset.is_built_in and "DEAD_ENDING" in ruleset.namespace
        return is_proved or self._traits(position) & _DEAD_ENDING > 0

    def outcomes(
        self, ruleset: Ruleset, family: Sequence[Value], is_misere: bool = True
    ) -> list[Outcome]:
        """Return the outcome of each of many positions of one ruleset."""
        walk = self._walks[ruleset]
        if not walk.has_sums and walk.search(family, SIDES, is_misere):
            left, right = walk.wins[is_misere]
            return [OUTCOMES[left[value]][right[value]] for value in family]
        return [self.outcome(Position(ruleset, (value,)), is_misere) for value in family]

    def outcome(self, position: Position, is_misere: bool = True) -> Outcome:
        """Return the outcome of a position, found without building the form."""
        left = self.wins_first(position, LEFT, is_misere)
        is_even = position.ruleset.is_impartial
        return OUTCOMES[left][left if is_even else self.wins_first(position, RIGHT, is_misere)]

    def wins_first(self, position: Position, side: int, is_misere: bool = True) -> bool:
        """Whether this player wins moving first, found without building the form."""
        walk, terms = self._walks[position.ruleset], position.terms
        if not walk.has_sums and len(terms) == 1 and walk.search(terms, [side], is_misere):
            return bool(walk.wins[is_misere][side][terms[0]])
        if board := self._board(position):
            return board.wins_first(side, is_misere)
        (node,) = walk.nodes([terms])
        ways = [partial(way, walk, node, side, is_misere) for way in (self._added, self._searched)]
        return walk.races[is_misere].run(ways) if self._work.meter.may_compile else ways[0]()

    def _added(self, walk: _Walk, node: int, side: int, is_misere: bool) -> bool:
        """Whether a player wins a node, by adding the simplest forms of its parts."""
        engine, traits = self._work.engine, walk.traits[node]
        kind = play.DEAD_ENDING if traits & _DEAD_ENDING else play.ALL
        kind = (play.DICOT if traits & _DICOT else kind) if is_misere else play.NORMAL
        g = engine.build(self._graph, engine.table(kind))[node] if node >= 0 else -node
        return bool(engine.one(WINS + side, g)) if is_misere else engine.wins_normally(g, side)

    def _searched(self, walk: _Walk, node: int, side: int, is_misere: bool) -> bool:
        """Whether a player wins a node, by a compiled search of the sums that play leads to."""
        if is_misere not in walk.searches:
            load_kernels()
            with CLOCK.paused():
                from kb.misere.boards.sums import Search
            rules = is_misere, walk.ruleset.is_impartial
            walk.searches[is_misere] = Search(self._graph, *rules, self._work.meter)
        return walk.searches[is_misere].wins_first(node, side, walk.widest)

    def _traits(self, position: Position) -> int:
        walk = self._walks[position.ruleset]
        return walk.traits[walk.nodes([position.terms])[0]]

    def _board(self, position: Position) -> Board | None:
        """Return the compiled code for a board of Domineering that is worth it."""
        is_board = position.ruleset.stem == "domineering" and len(position.terms) == 1
        if not (is_board and self._work.meter.may_compile):
            return None
        (board,) = position.terms
        stride, rows = grids.stride(board), board.count("/") + 1
        if rows * (stride - 1) <= _FEW_SQUARES or rows * stride > _KERNEL_BITS or "." not in board:
            return None
        tick()
        load_kernels()
        with CLOCK.paused():
            from kb.misere.boards.domineering import Board
        free = sum(1 << i for i, mark in enumerate(board) if mark == ".")
        return Board(free, stride, rows, self._work)


class _Walk:
    """The positions of one ruleset that have been met: their nodes in a graph, and who wins them.

    Both walks keep their own stacks, so that a game may be of any length.
    """

    def __init__(self, ruleset: Ruleset, graph: Graph, work: Workspace) -> None:
        if not (ruleset.is_built_in or work.meter.may_compile):
            raise OverBudget("a user's functions may be slow, and quick work never calls them")
        self.ruleset, self._graph, self._meter = ruleset, graph, work.meter
        self.has_sums = "parts" in ruleset.namespace
        self.traits: dict[int, int] = {-play.ZERO: _OF_ZERO}
        # The node of each option, with a list as a tuple that starts with _SUM; and of each part.
        self._options: dict[Value, int] = {}
        self._nodes: dict[Value, int] = {}
        self._sums: dict[tuple[int, ...], int] = {}
        is_whole = ruleset.namespace.keys().isdisjoint(("parts", "normalize"))
        self._parts = None if is_whole else work.memo(ruleset.parts)
        self._movers = [ruleset.mover(side) for side in SIDES]
        self.widest = 1  # the most parts in an option
        # For normal and misère play, and for each player, whether they win a position moving first.
        self.wins: list[list[dict[Value, Any]]] = [
            [{}] * 2 if ruleset.is_impartial else [{}, {}] for _ in range(2)
        ]
        self.races, self.searches = (_Race(), _Race()), dict[bool, "Search"]()

    def nodes(self, sums: Iterable[Terms]) -> list[int]:
        """Return the node of each sum of positions, after adding all followers to the graph."""
        wanted = [terms[0] if len(terms) == 1 else (_SUM, *terms) for terms in sums]
        ruleset, nodes, options = self.ruleset, self._nodes, self._options
        known, is_impartial = options.get, ruleset.is_impartial
        if None not in (found := list(map(known, wanted))):
            return found  # type: ignore[return-value]
        # Each frame has a part, its options for each player, and the parts that those still need.
        stack: list[tuple[Value, list[Value], list[Value], Iterator[Value]]]
        stack = [(None, [], [], self._needed(None, wanted))]
        try:
            with ruleset.running():
                while stack:
                    for part in stack[-1][-1]:
                        if part in nodes:
                            path = [frame[0] for frame in stack]
                            raise ruleset.cycle(path[path.index(part) :])
                        left, ours = self._listed(part, LEFT)
                        right, theirs = (left, ours) if is_impartial else self._listed(part, RIGHT)
                        self._meter.spend(4, 16 * (len(left) + len(right)))
                        if None in ours or None in theirs:
                            nodes[part] = _OPEN
                            stack.append((part, left, right, self._needed(part, left + right)))
                            break
                        nodes[part] = self._close(ours, theirs)
                    else:
                        part, left, right, _ = stack.pop()
                        if stack:
                            nodes[part] = self._close([*map(known, left)], [*map(known, right)])
        finally:
            for frame in stack:
                nodes.pop(frame[0], None)
        return list(map(options.__getitem__, wanted))

    def _listed(self, part: Value, side: int) -> tuple[list[Value], list[Any]]:
        """Return a player's options, as keys of `_options`, and the node of each that has one."""
        listed = self.ruleset.listed(self._movers[side], part)
        try:
            return listed, list(map(self._options.get, listed))
        except TypeError:
            listed = [(_SUM, *each) if isinstance(each, list) else each for each in listed]
        try:
            return listed, list(map(self._options.get, listed))
        except TypeError:
            self.ruleset.options(part, side)
            raise

    def _needed(self, owner: Value, keys: list[Value]) -> Iterator[Value]:
        """Give each of a part's options its node, and yield first the parts that have none."""
        nodes, options, parts = self._nodes, self._options, self._parts
        for key in keys:
            if key in options:
                continue
            is_sum = type(key) is tuple and key[:1] == (_SUM,)
            terms = key[1:] if is_sum else (key,)
            if owner is not None and not all(map(is_position, terms)):
                for side in SIDES:
                    self.ruleset.options(owner, side)  # names the fault
            if parts is not None:
                terms = [part for term in terms for part in parts[term]]
            for part in terms:
                if nodes.get(part, _OPEN) == _OPEN:
                    yield part
            if len(terms) == 1:
                options[key] = nodes[terms[0]]
            else:
                options[key] = self._sum([nodes[part] for part in terms])

    def _sum(self, nodes: list[int]) -> int:
        self._meter.spend(2)
        if (total := self._sums.get(key := tuple(sorted(nodes)))) is None:
            total = self._sums[key] = self._graph.sum(key)
            self.widest = max(self.widest, len(key))
            traits = _OF_ZERO - _HAS_NO_SUM if nodes else _OF_ZERO
            for node in nodes:
                traits &= self.traits[node]
            self.traits[total] = traits
        return total

    def _close(self, left: list[Any], right: list[Any]) -> int:
        """Add the node of a part, from those of its options."""
        traits = _OF_ZERO
        for each in set(map(self.traits.__getitem__, left + right)):
            traits &= each
        traits &= ~(bool(left) * _DEAD_LEFT_END | bool(right) * _DEAD_RIGHT_END)
        if bool(left) != bool(right):
            is_dead_end = traits & (_DEAD_LEFT_END | _DEAD_RIGHT_END)
            traits &= ~(_DICOT if is_dead_end else _DICOT | _DEAD_ENDING)
        node = self._graph.options(left, right)
        self.traits[node] = traits
        return node

    def search(self, family: Iterable[Value], sides: Sequence[int], is_misere: bool) -> bool:
        """Fill in `wins` for some positions and players. False once an option is a sum.

        The file's own functions are called unchecked. Only after a fault are they asked with care.
        """
        ruleset, tables = self.ruleset, self.wins[is_misere]
        functions = ruleset.function(LEFT), ruleset.function(RIGHT)
        normalize = ruleset.namespace.get("normalize")
        stack: list[tuple[Value, Iterator[Value]]] = []
        position, side, count = None, LEFT, 0
        try:
            with ruleset.running():
                for position, side in product(family, sides):
                    mine, theirs, kind = tables[side], tables[1 - side], type(position)
                    is_new = position not in mine
                    while is_new or stack:
                        if is_new:
                            mine[position], wins, is_new = _OPEN, is_misere, False
                            if type(found := functions[side](position)) is str:
                                raise TypeError
                            options = iter(found)
                            if not (count := count + 1) % _POSITIONS_A_TICK:
                                self._meter.spend(2 * _POSITIONS_A_TICK)
                        else:
                            position, options = stack.pop()
                            side, mine, theirs = 1 - side, theirs, mine
                            if wins := not wins:
                                mine[position] = True
                                continue
                        for after in options:
                            if (reply := theirs.get(after)) is None and normalize:
                                reply = theirs.get(after := normalize(after))
                            if reply is True:
                                wins = False
                            elif reply is False:
                                mine[position] = wins = True
                                break
                            elif reply is None and (type(after) is kind or is_position(after)):
                                stack.append((position, options))
                                position, side, mine, theirs = after, 1 - side, theirs, mine
                                is_new = True
                                break
                            else:
                                raise TypeError
                        else:
                            mine[position] = wins
        except BaseException as error:
            for each, table in product([position, *(frame[0] for frame in stack)], tables):
                if table.get(each) == _OPEN:
                    del table[each]
            if isinstance(error, Endless) and isinstance(error.__context__, Interrupted):
                raise ruleset.fault(error.__context__, ruleset.mover(side), position) from None
            if isinstance(error, OverBudget | MemoryError | KeyboardInterrupt):
                raise
            # A sum, a cycle or a fault: the graph takes the first, and names the others.
            Position(ruleset, (position,)).moves(side)
            self.has_sums = True
            return False
        self._meter.spend(2 * (count % _POSITIONS_A_TICK))
        return True


class _Race:
    """Two ways to the same answers, which take turns. Either may be far slower than the other.

    Each keeps its progress when it is stopped. The one that answered last gets most of the time.
    """

    def __init__(self) -> None:
        # The second loads a kernel, which a quick answer should not wait for.
        self._spent, self._favourite = [0.0, _LEAST_TURN], 0

    def run(self, ways: Sequence[Callable[[], bool]]) -> bool:
        """Return the answer that is found first."""
        spent = self._spent
        while True:
            owed = [each * (1 if i == self._favourite else _SHARE) for i, each in enumerate(spent)]
            way, start = int(owed[1] < owed[0]), now()
            try:
                with budget(min(max(_LEAST_TURN, spent[way] / 4), remaining()), start):
                    found = ways[way]()
            except OutOfMemory:
                if spent[1 - way] == math.inf:
                    raise
                spent[way] = math.inf
            except OverBudget:
                tick()
            else:
                self._favourite = way
                return found
            finally:
                spent[way] += now() - start
