"""The enumeration of forms by edges, by birthday, and by value modulo a universe."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, product
from math import comb
from typing import Generic, TypeVar

from kb.misere.forms.form import ZERO, Form
from kb.misere.universes.modulo import Modulo

_Made = TypeVar("_Made")
_Options = tuple[Form, ...]


def by_size(g: Form) -> tuple[int, str]:
    """Return the key that sorts forms by edges, and then by label."""
    return g.edges, g.label


def by_age(g: Form) -> tuple[int, int, str]:
    """Return the key that sorts forms by birthday, then by edges, and then by label."""
    return g.birthday, g.edges, g.label


@cache
def count_with_edges(edges: int) -> int:
    """Return the number of forms without tombstones that have exactly this many edges.

    >>> [count_with_edges(edges) for edges in range(6)]
    [1, 2, 5, 18, 66, 266]
    """
    return sum(_sets(left, left) * _sets(edges - left, edges - left) for left in range(edges + 1))


def count_leaning_right(edges: int) -> int:
    """Return the number of those forms in which Left's options have at most half of the edges.

    `Numbering` puts them first. The rest are conjugates of theirs.

    >>> count_leaning_right(2), count_leaning_right(3)
    (3, 9)
    """
    lefts = range(edges // 2 + 1)
    return sum(_sets(left, left) * _sets(edges - left, edges - left) for left in lefts)


@cache
def _sets(weight: int, heaviest: int) -> int:
    """Count the sets of options of this total weight, with none heavier than `heaviest`.

    An option weighs one more than its edges.
    """
    if not weight or not heaviest:
        return int(not weight)
    return sum(
        comb(count_with_edges(heaviest - 1), many) * _sets(weight - many * heaviest, heaviest - 1)
        for many in range(weight // heaviest + 1)
    )


class Numbering(Generic[_Made]):
    """An unranking of the forms with a given number of edges, so that each is built on its own.

    `make` builds a form from each player's options: it is `Form`, or it adds a node to a graph.
    """

    def __init__(self, make: Callable[[tuple[_Made, ...], tuple[_Made, ...]], _Made]) -> None:
        self._make = make
        self._forms: dict[tuple[int, int], _Made] = {}
        self._sides: dict[tuple[int, int, int], tuple[_Made, ...]] = {}

    def form(self, edges: int, index: int) -> _Made:
        """Return the form at this index, which is less than `count_with_edges(edges)`."""
        key = edges, index
        if key not in self._forms:
            for left in range(edges + 1):
                right = edges - left
                if index < (block := _sets(left, left) * _sets(right, right)):
                    break
                index -= block
            first, second = divmod(index, _sets(right, right))
            self._forms[key] = self._make(
                self._side(left, left, first), self._side(right, right, second)
            )
        return self._forms[key]

    def _side(self, weight: int, heaviest: int, index: int) -> tuple[_Made, ...]:
        if not weight:
            return ()
        key = weight, heaviest, index
        if key not in self._sides:
            kinds = count_with_edges(heaviest - 1)
            for many in range(weight // heaviest + 1):
                rest = weight - many * heaviest
                if index < (block := comb(kinds, many) * _sets(rest, heaviest - 1)):
                    break
                index -= block
            heavy, light = divmod(index, _sets(rest, heaviest - 1))
            chosen = (heavy,) * many if many < 2 else _choices(kinds, many)[heavy]
            self._sides[key] = (
                *self._side(rest, min(rest, heaviest - 1), light),
                *(self.form(heaviest - 1, each) for each in chosen),
            )
        return self._sides[key]


@cache
def _choices(kinds: int, many: int) -> list[tuple[int, ...]]:
    return list(combinations(range(kinds), many))


def with_edges(edges: int) -> list[Form]:
    """Return the forms without tombstones that have exactly this many edges, by label.

    >>> [g.label for g in with_edges(2)]
    ['*', '-2', '2', '{-1|.}', '{.|1}']
    """
    numbering = Numbering(Form)
    return sorted((numbering.form(edges, i) for i in range(count_with_edges(edges))), key=by_size)


cached_with_edges = cache(with_edges)


def up_to_edges(most: int) -> Iterator[Form]:
    """Yield the forms without tombstones that have at most this many edges, by edges and label."""
    for edges in range(most + 1):
        yield from cached_with_edges(edges)


def born_by(day: int) -> list[Form]:
    """Return the forms born by this day: 1, 4 or 256 of them. Day 3 has too many to list."""
    if not 0 <= day <= 2:
        raise ValueError("only the forms of days 0 to 2 can be listed; day 3 has 2^512")
    forms = [ZERO]
    for _ in range(day):
        sides = [side for many in range(len(forms) + 1) for side in combinations(forms, many)]
        forms = [Form(left, right) for left, right in product(sides, repeat=2)]
    return sorted(forms, key=by_age)


def least_of_each_value(modulo: Modulo, forms: Sequence[Form]) -> dict[Form, Form]:
    """Map the simplest form of each value that the members take to its least member by age."""
    least: dict[Form, Form] = {}
    for g in sorted(filter(modulo.member.__getitem__, forms), key=by_age):
        least.setdefault(modulo.simplest[g], g)
    return least


def antichains(modulo: Modulo, forms: Sequence[Form]) -> Iterator[_Options]:
    """Yield the subsets in which no two forms are comparable, the empty one included."""
    pending: list[tuple[_Options, Sequence[Form]]] = [((), forms)]
    while pending:
        chosen, free = pending.pop()
        yield chosen
        for i, g in enumerate(free):
            rest = [h for h in free[:i] if not (modulo.ge[g, h] or modulo.ge[h, g])]
            pending.append(((*chosen, g), rest))


def dicots_of_day_3(modulo: Modulo) -> list[Form]:
    """Return dicots that take every value born by day 3, with the least member of each.

    Dropping a dominated option, or replacing one by its least equal, only makes a form smaller.
    """
    earlier = list(least_of_each_value(modulo, born_by(2)).values())
    sides = [side for side in antichains(modulo, earlier) if side]
    return [ZERO, *(Form(left, right) for left, right in product(sides, repeat=2))]


def left_dead_ends(modulo: Modulo, day: int) -> list[Form]:
    """Return the simplest form of each value of a Left dead end born by this day.

    No option of a dead end is reversible, so these are the ends whose options are an antichain.
    """
    ends = [ZERO]
    for _ in range(day):
        ends = [Form((), options) for options in antichains(modulo, ends)]
    return sorted(ends, key=by_age)
