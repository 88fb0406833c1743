"""Groups of permutations. A product applies its left factor first, as in GAP.

A permutation is the tuple of the images of 0, 1, ..., and is written on the points 1, 2, ...
"""

from __future__ import annotations

import itertools
import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import factorial

from kb.core.budget import tick
from kb.core.errors import BadInput, OverBudget, TooLarge, quoted
from kb.groups.algebra.group import Group, Number

MOST_POINTS = MOST_GENERATORS = 1_000

_CYCLE = r"\(\s*(?:[0-9]+(?:(?:\s*,\s*|\s+)[0-9]+)*\s*)?\)"
CYCLES = re.compile(rf"{_CYCLE}(?:\s*{_CYCLE})*")
_SEPARATOR = re.compile(r"\s*[,;]\s*|\s*$")


def read(text: str, degree: int) -> Permutation | None:
    """The permutation for a run of cycles that CYCLES matched, or None if it passes `degree`.

    Raises BadInput if the product depends on the order in which the cycles are applied.
    """
    found = [_points(cycle, degree <= 9) for cycle in re.findall(_CYCLE, text)]
    if any(point >= degree for cycle in found for point in cycle):
        return None
    forward = from_cycles(found, degree)
    if (backward := from_cycles(found[::-1], degree)) != forward:
        raise BadInput(
            f"{quoted(text)} has two readings: {quoted(write(forward))} from left to "
            f"right, and {quoted(write(backward))} from right to left; write one of "
            "those, in disjoint cycles"
        )
    return forward


def generators(text: str) -> tuple[int, tuple[Permutation, ...]]:
    """Read a list of permutations, and return their degree and the permutations.

    >>> generators("(1 2 3), (1,2)")
    (3, ((1, 2, 0), (1, 0, 2)))
    """
    texts, at = [], 0
    while at < len(text):
        match = CYCLES.match(text, at)
        if not (match and (separator := _SEPARATOR.match(text, match.end()))):
            rest = text[match.end() if match else at :]
            raise BadInput(
                f"the generators cannot be read from {quoted(rest)} on; write permutations in "
                "cycles, with commas between them, as in (1,2,3),(1,2)"
            )
        texts.append(match[0])
        at = separator.end()
    if len(texts) > MOST_GENERATORS:
        raise TooLarge(f"there are {len(texts):,} generators; the limit is {MOST_GENERATORS:,}")
    degree = 1 + max(
        (point for cycle in re.findall(_CYCLE, text) for point in _points(cycle, False)), default=0
    )
    return degree, tuple(filter(None, (read(each, degree) for each in texts)))


def _points(cycle: str, single_digits: bool) -> list[int]:
    """The points of one cycle, counted from 0."""
    numbers = re.findall("[0-9]+", cycle)
    if len(numbers) == 1 and len(numbers[0]) > 1:
        if not single_digits:
            raise BadInput(
                f"{quoted(cycle)} has two readings: the one point {quoted(numbers[0])}, and a "
                f"cycle of several such as {quoted('(' + ','.join(numbers[0]) + ')')}; put commas "
                "between the points"
            )
        numbers = list(numbers[0])
    if any(len(each) > 9 or int(each) > MOST_POINTS for each in numbers):
        raise TooLarge(f"the cycle {quoted(cycle)} has a point past {MOST_POINTS:,}, the limit")
    points = [int(each) - 1 for each in numbers]
    if -1 in points:
        raise BadInput(f"the cycle {quoted(cycle)} has the point 0, and points count from 1")
    if len(set(points)) < len(points):
        raise BadInput(f"the cycle {quoted(cycle)} repeats a point")
    return points


Permutation = tuple[int, ...]

# The images that a stabiliser chain or a list of permutations may hold, at 8 bytes each.
MOST_IMAGES = 30_000_000


def multiply(x: Permutation, y: Permutation) -> Permutation:
    """The product that applies x and then y."""
    return tuple([y[i] for i in x])


def inverse(x: Permutation) -> Permutation:
    """The permutation that undoes x."""
    return tuple(sorted(range(len(x)), key=x.__getitem__))


def cycles(x: Permutation) -> list[list[int]]:
    """The disjoint cycles of x, each from its least point, without the fixed points."""
    found, seen = [], set()
    for first, image in enumerate(x):
        if image != first and first not in seen:
            cycle = [first]
            while x[cycle[-1]] != first:
                cycle.append(x[cycle[-1]])
            seen.update(cycle)
            found.append(cycle)
    return found


def from_cycles(factors: Sequence[Sequence[int]], degree: int) -> Permutation:
    """The product of some cycles, applied from left to right."""
    images = list(range(degree))
    for cycle in reversed(factors):
        onward = [images[point] for point in (*cycle[1:], *cycle[:1])]
        for point, image in zip(cycle, onward, strict=True):
            images[point] = image
    return tuple(images)


def write(x: Permutation) -> str:
    """A permutation in cycle notation."""
    return "".join(f"({','.join(str(i + 1) for i in cycle)})" for cycle in cycles(x)) or "()"


def is_even(x: Permutation) -> bool:
    """Whether x is a product of an even number of transpositions."""
    return sum(len(cycle) - 1 for cycle in cycles(x)) % 2 == 0


class StabiliserChain:
    """A stabiliser chain, which gives a permutation group's order and tests membership.

    It is built by the Schreier-Sims algorithm, in the form of Knuth, "Efficient representation of
    perm groups" (arXiv:math/9201304). Unlike a library's, it keeps to a time budget.

    Level i is the subgroup that fixes the points below i. It has generators, and a transversal: for
    each image of i, an element that takes i there, with its inverse.

    The work stops once the order has reached `enough`, which must be that of a group known to hold
    the generators.

    >>> StabiliserChain(4, [(1, 2, 3, 0), (1, 0, 2, 3)]).order
    24
    """

    def __init__(
        self, degree: int, generators: Iterable[Permutation], enough: int | None = None
    ) -> None:
        self.order = 1
        self._identity, self._held = tuple(range(degree)), 0
        self._generators: list[list[Permutation]] = [[] for _ in range(degree)]
        self._reach = [{i: (self._identity, self._identity)} for i in range(degree)]
        # Each task is an element for a level: one to be a member, or one to extend the orbit.
        tasks = [(True, 0, g) for g in generators]
        while tasks and self.order != enough:
            tick()
            is_member, level, g = tasks.pop()
            tasks += self._admit(level, g) if is_member else self._visit(level, g)

    def first_level(self) -> tuple[list[Permutation], list[Permutation]]:
        """Generators of the stabiliser of the point 0, and the transversal for that point."""
        return self._generators[1], [there for there, _ in self._reach[0].values()]

    def holds(self, g: Permutation, level: int = 0) -> bool:
        """Whether g is in the subgroup at a level, by sifting."""
        for i in range(level, len(g)):
            if g[i] != i:
                if g[i] not in self._reach[i]:
                    return False
                g = multiply(g, self._reach[i][g[i]][1])
        return True

    def _admit(self, level: int, g: Permutation) -> list[tuple[bool, int, Permutation]]:
        if self.holds(g, level):
            return []
        self._generators[level].append(g)
        return [(False, level, multiply(there, g)) for there, _ in self._reach[level].values()]

    def _visit(self, level: int, g: Permutation) -> list[tuple[bool, int, Permutation]]:
        if known := self._reach[level].get(g[level]):
            return [(True, level + 1, multiply(g, known[1]))]
        self._held += len(g) * (2 + len(self._generators[level]))
        if self._held > MOST_IMAGES:
            raise OverBudget("the group is too large to find its order in memory")
        # The order is the product of the lengths of the basic orbits.
        self.order += self.order // len(self._reach[level])
        self._reach[level][g[level]] = g, inverse(g)
        return [(False, level, multiply(g, each)) for each in self._generators[level]]


class Permutations(Group):
    """The base class of the permutation groups on `degree` points."""

    degree: int

    @cached_property
    def identity(self) -> Permutation:
        return tuple(range(self.degree))

    @cached_property
    def moved(self) -> list[int]:
        """The points that some element moves, in ascending order."""
        return sorted({i for g in self.generators for i, image in enumerate(g) if i != image})

    def multiply(self, x: Permutation, y: Permutation) -> Permutation:
        return multiply(x, y)

    def power(self, x: Permutation, exponent: int) -> Permutation:
        images = list(x)
        for cycle in cycles(x):
            shift = exponent % len(cycle)
            for point, image in zip(cycle, cycle[shift:] + cycle[:shift], strict=True):
                images[point] = image
        return tuple(images)

    def write(self, x: Permutation) -> str:
        return write(x)

    @abstractmethod
    def holds(self, x: Permutation) -> bool:
        """Whether a permutation of the group's points is in the group."""

    def generated(self, given: Iterable[Permutation]) -> tuple[Iterable[Permutation], int]:
        given = list(given)
        members, order = super().generated(given)
        return members, order or StabiliserChain(self.degree, given, self.order).order


@dataclass(frozen=True)
class Generated(Permutations):
    """The group that some permutations generate. Finding its order may take long.

    `label` is its SmallGroup number if it came from a catalogue, and `called` is the name by which
    it was asked for. `size` is its order, if that follows from how it was made.
    """

    degree: int
    given: tuple[Permutation, ...]
    label: Number | None = None
    called: str | None = None
    size: int | None = None

    @property
    def text(self) -> str:
        if self.label or self.called:
            return self.called or "{}.{}".format(*self.label or ())
        return f"<{','.join(map(write, self.given))}>"

    @property
    def number(self) -> Number | None:
        return self.label

    @property
    def knows_order(self) -> bool:
        return bool(self.label or self.size)

    @cached_property
    def order(self) -> int:
        return self.size or self._chain.order

    @property
    def generators(self) -> tuple[Permutation, ...]:
        return self.given

    @property
    def presentation(self) -> str:
        return f"<{', '.join(f'g{i}={write(g)}' for i, g in enumerate(self.given, 1))}>"

    def elements(self) -> Iterator[Permutation]:
        return iter(sorted(self.span(self.given, self.order)[1]))

    def holds(self, x: Permutation) -> bool:
        return self._chain.holds(x)

    @cached_property
    def _chain(self) -> StabiliserChain:
        return StabiliserChain(self.degree, self.given, self.size)


@dataclass(frozen=True)
class Symmetric(Permutations):
    """The symmetric group Sn, or with `alternating` the alternating group An."""

    degree: int
    alternating: bool = False

    @property
    def text(self) -> str:
        return f"{'A' if self.alternating else 'S'}{self.degree}"

    @cached_property
    def order(self) -> int:
        return max(factorial(self.degree) // (1 + self.alternating), 1)

    @property
    def generators(self) -> tuple[Permutation, ...]:
        n, short = self.degree, 2 + self.alternating
        if n < short:
            return ()
        first = 1 if self.alternating and n % 2 == 0 else 0
        return from_cycles([range(first, n)], n), from_cycles([range(short)], n)

    @property
    def symbols(self) -> Mapping[str, Permutation]:
        return {"e": self.identity}

    def elements(self) -> Iterator[Permutation]:
        return filter(self.holds, itertools.permutations(range(self.degree)))

    def holds(self, x: Permutation) -> bool:
        return not self.alternating or is_even(x)
