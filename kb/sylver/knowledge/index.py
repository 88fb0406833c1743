"""An index of facts, which finds those about a position and about its neighbours.

A move x keeps every generator below x, adds x, and drops some above it. So in a trie of canonical
representations, the neighbours of a position lie along its own path and just off it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, reduce

from kb.sylver.frobenius import is_sum
from kb.sylver.gaps import play
from kb.sylver.knowledge.facts import Fact
from kb.sylver.position import Position

Numbers = tuple[int, ...]


# Below this, a bit mask says whether a number is a sum.
_WIDTH = 256


class _Sums:
    """The sums of some ascending numbers."""

    __slots__ = ("legal", "numbers")

    def __init__(self, numbers: Numbers = (), legal: int = (1 << _WIDTH) - 2) -> None:
        self.numbers, self.legal = numbers, legal

    def plus(self, number: int) -> "_Sums":
        return _Sums((*self.numbers, number), play(self.legal, number))

    def __contains__(self, number: int) -> bool:
        return not self.legal >> number & 1 if number < _WIDTH else is_sum(number, self.numbers)


class _Trie:
    """The facts whose generators start with the same `depth` numbers. It grows as it is read."""

    def __init__(self, entries: list[Fact], depth: int = 0) -> None:
        self._entries, self._depth = entries, depth

    @cached_property
    def children(self) -> dict[int, "_Trie"]:
        """The child nodes, by the next generator."""
        depth, groups = self._depth, defaultdict(list)
        for entry in self._entries:
            if len(entry.position.generators) > depth:
                groups[entry.position.generators[depth]].append(entry)
        return {number: _Trie(group, depth + 1) for number, group in groups.items()}

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """The facts about the position whose generators are exactly this node's."""
        return tuple(each for each in self._entries if len(each.position.generators) == self._depth)

    @cached_property
    def sums(self) -> _Sums:
        return reduce(_Sums.plus, self._entries[0].position.generators[: self._depth], _Sums())

    def along(self, numbers: Numbers) -> Iterator[tuple[int, "_Trie"]]:
        """The node after each of the first 0, 1, 2, ... numbers, for as long as there is one."""
        node: _Trie | None = self
        for count, number in enumerate((*numbers, 0)):
            if node is None:
                return
            yield count, node
            node = node.children.get(number)

    def with_greater(self, numbers: Numbers) -> tuple[Fact, ...]:
        """The facts about this position once the greater numbers are named too."""
        node = self
        for number in numbers:
            if number in node.children:
                node = node.children[number]
            elif number not in node.sums:
                return ()
        return node.facts


class FactIndex:
    """Some facts, and the P-positions that their winning moves leave. `implied` may give those.

    >>> from kb.core.basis import Basis
    >>> index = FactIndex([Fact(Position.of(16, 19), "N", (53,), Basis("computed", ""))])
    >>> [(move, str(fact.position)) for move, fact in index.after(Position.of(16, 53))]
    [(19, '{16,19,53}')]
    """

    def __init__(self, facts: Iterable[Fact], implied: Iterable[Fact] | None = None) -> None:
        stated = list(facts)
        if implied is None:
            implied = (each for fact in reversed(stated) for each in fact.p_positions())
        # Very many winning moves may leave one P-position, and one fact says as much as all.
        distinct: dict[object, Fact] = {}
        for each in implied:
            basis = each.basis
            distinct.setdefault((each.position.generators, basis.assumes, basis.book), each)
        self.facts = [*stated, *distinct.values()]
        self._all = _Trie(self.facts)
        self._p_positions = _Trie([each for each in self.facts if each.outcome == "P"])
        self._with_losses = _Trie(
            [e for e in self.facts if e.outcome == "P" or e.listed_to > 1 or e.odd_to > 1]
        )

    def about(self, position: Position) -> tuple[Fact, ...]:
        """The facts about the position itself, those that were stated first."""
        node = self._all
        for number in position.generators:
            if number not in node.children:
                return ()
            node = node.children[number]
        return node.facts

    def after(self, position: Position) -> Iterator[tuple[int, Fact]]:
        """Each legal move that leaves a P-position, with a fact that says so."""
        numbers = position.generators
        for count, node in self._p_positions.along(numbers):
            greater = numbers[count:]
            for move, child in node.children.items():
                if not greater or move < greater[0]:
                    for fact in child.with_greater(greater):
                        yield move, fact

    def before(self, position: Position) -> Iterator[tuple[int, Fact]]:
        """Each fact by which a move that leaves this position loses, with that move."""
        numbers = position.generators
        sums = reduce(_Sums.plus, numbers, _Sums())
        for count, start in self._with_losses.along(numbers[:-1]) if numbers else ():
            move, waiting = numbers[count], [(start, count + 1)]
            for node, place in waiting:
                following = numbers[place] if place < len(numbers) else None
                if following is None:
                    yield from ((move, fact) for fact in node.facts if fact.loses(move))
                elif following in node.children:
                    waiting.append((node.children[following], place + 1))
                # Any other generator is one that the move made a sum.
                for number, child in node.children.items():
                    if move < number and (not following or number < following) and number in sums:
                        waiting.append((child, place))
