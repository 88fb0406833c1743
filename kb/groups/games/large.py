"""Groups too large for a Cayley table: Sn and An by theorem, others by the even-cover test.

A group of even order above 2 has DNG 0 if its proper subgroups of even order cover the elements of
odd order, and 3 if not. An element that they miss is a Barnes witness. docs/groups-method.md
derives what is used here.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import factorial, lcm

from kb.core.arithmetic import is_prime
from kb.core.basis import Basis
from kb.core.budget import tick
from kb.groups.algebra import orbits
from kb.groups.algebra.constructions import as_permutations, prime_power
from kb.groups.algebra.group import Element, Group
from kb.groups.algebra.permutations import (
    Permutation,
    Permutations,
    StabiliserChain,
    Symmetric,
    cycles,
    from_cycles,
    inverse,
    multiply,
    write,
)
from kb.groups.answers import GameVerdict
from kb.groups.games.structure_classes import Opening, with_move

# The empty position in the symmetric and alternating groups Sn and An, for n of 5 or more.
# By Piccard's theorem, each element but the identity is one of a generating pair. So in GEN any
# other first move loses at once, and the identity wins. Both values then follow from whether the
# proper subgroups of even order cover the group, as docs/groups-method.md derives.


_PAIRS = (
    "for n of 5 or more, each element of Sn or An but the identity is one of a generating pair "
    "(Piccard's theorem)"
)
_CYCLES = (
    "a permutation group of prime degree p that has a p-cycle holds Ap, or lies in AGL(1,p), or is "
    "L2(11), M11, M23 or a projective group with p = (q^d - 1)/(q - 1) (Jones, Primitive "
    "permutation groups containing a cycle, arXiv:1209.5169, Theorem 1.2)"
)


def recognise(group: Group) -> Symmetric | None:
    """Sn or An, if the group is all of it on the n points that it moves."""
    if not isinstance(group, Permutations):
        return None
    n = len(group.moved)
    if n >= 5 and factorial(n) in (group.order, 2 * group.order):
        return Symmetric(n, alternating=factorial(n) > group.order)
    return None


def is_covered(group: Symmetric) -> bool:
    """Whether each element is known to lie in a proper subgroup of even order.

    An element lies in one that is intransitive or imprimitive, unless it is a cycle of prime length
    n. The normaliser of that is odd only in An for n = 4k + 3. Then M11, M23 or PSL(d,q) holds the
    cycle, if it acts on n points. That no other subgroup does is a cited theorem.

    >>> [n for n in range(5, 50) if not is_covered(Symmetric(n, alternating=True))]
    [19, 43, 47]
    """
    n = group.degree
    if not (group.alternating and n % 4 == 3 and is_prime(n)) or n in (11, 23):
        return True
    fields = filter(prime_power, range(2, n))
    return any(q**d - 1 == n * (q - 1) for q in fields for d in range(2, n.bit_length() + 1))


def opening(group: Group) -> Opening | None:
    """The empty position, if the group is Sn or An on the points that it moves."""
    if not (isinstance(group, Permutations) and (whole := recognise(group))):
        return None
    if is_covered(whole):
        detail = "each element lies in a proper subgroup of even order, and only () has no mate"
        basis = Basis("theorem", detail, (_PAIRS,))
        return Opening(with_move(1, "()", only=True), with_move(0, "()"), None, basis)
    cycle = write(from_cycles([group.moved], group.degree))
    detail = (
        f"the {whole.degree}-cycles lie in no proper subgroup of even order, so they win DNG, and "
        "only () has no mate"
    )
    basis = Basis("cited", detail, (_PAIRS, _CYCLES))
    return Opening(with_move(4, "()", only=True), with_move(3, cycle), cycle, basis)


_TRIES_FOR_A_MATE = 60


def by_parity(group: Group, chosen: Sequence[Element], generated_order: int) -> GameVerdict | None:
    """The verdict of DNG on a position that does not generate, if parity alone gives it.

    Play ends when a maximal subgroup is full. Its order is odd if the group's is, and even if the
    chosen elements generate a subgroup of even order. Then no choice of moves matters.
    """
    if group.order % 2 == 0 and generated_order % 2:
        return None
    taken = set(chosen)
    inside = group.span(chosen, len(taken))[1] - taken
    return with_move((group.order + len(taken)) % 2, group.write(min(inside)) if inside else None)


def openings(group: Group) -> Iterator[Opening]:
    """What is known of the empty position of a group of even order: first DNG, then GEN if it can.

    Raises TooLarge if the group is no permutation group of few enough points.
    """
    cover = Cover(as_permutations(group))
    found, identity = cover.witness(), group.write(group.identity)
    witness = group.write(found) if found and cover.group is group else None
    dng = with_move(3, witness) if found else with_move(0, identity)
    detail = (
        f"{'not ' * bool(found)}every element of odd order lies in a proper subgroup of even "
        "order, which settles DNG"
    )
    yield Opening(GameVerdict(), dng, witness, Basis("unknown", f"{detail}; GEN is not settled"))
    if cover.has_mates():
        detail += f", and each but {identity} is one of a generating pair, which settles "
        basis = Basis("unknown", f"{detail}who wins GEN but not its nim-value, 3 or 4")
        if not found:
            basis = Basis("computed", f"{detail}GEN")
        yield Opening(with_move(None if found else 1, identity, only=True), dng, witness, basis)


@dataclass
class Cover:
    """The search of a permutation group, of even order above 2, for what the criterion needs."""

    group: Permutations

    @cached_property
    def by_quotient(self) -> bool:
        """Whether a proper quotient shows that the group is covered.

        The quotient is not abelian, so no element generates it. Then an element lies in a proper
        subgroup with the kernel, which is enough if the kernel is even or the quotient is covered.
        """
        for quotient in orbits.quotients(self.group):
            if quotient.order == self.group.order or orbits.is_abelian(quotient.generators):
                continue
            if self.group.order // quotient.order % 2 == 0:
                return True
            whole = recognise(quotient)
            if is_covered(whole) if whole else Cover(quotient).witness() is None:
                return True
        return False

    def witness(self) -> Permutation | None:
        """An element of odd order that lies in no proper subgroup of even order, or None."""
        if self.by_quotient:
            return None
        odd = [g for g, order in self._representatives.items() if order % 2]
        return next((g for g in odd if not self._is_covered(g)), None)

    def has_mates(self) -> bool:
        """Whether each element but the identity was found to be one of a generating pair.

        It is enough to try those of prime order. False proves nothing, since mates are sought at
        random. An abelian group is left out, because one element might generate it.
        """
        if self.by_quotient or orbits.is_abelian(self.group.generators):
            return False
        mates = list(islice(self._random_elements(), _TRIES_FOR_A_MATE))
        return all(
            any(self._generates(g, mate) for mate in mates)
            for g, order in self._representatives.items()
            if is_prime(order)
        )

    @cached_property
    def _representatives(self) -> dict[Permutation, int]:
        """Elements of every conjugacy class, with their orders."""
        return {g: lcm(*map(len, cycles(g))) for g in orbits.class_representatives(self.group)}

    @cached_property
    def _orbits(self) -> list[list[int]]:
        return orbits.orbits(self.group.degree, self.group.generators)

    @cached_property
    def _involutions(self) -> list[Permutation]:
        some = [g for g, order in self._representatives.items() if order == 2]
        return orbits.conjugates(some, self.group.generators)

    def _is_covered(self, g: Permutation) -> bool:
        """Whether g and some involution generate a proper subgroup. The cheap signs come first."""
        order = self.group.order
        for orbit in self._orbits:
            if len(orbit) > 1 and order // len(orbit) % 2 == 0 and any(g[i] == i for i in orbit):
                return True
        normal = (g, inverse(g)) if 2 * self._representatives[g] < order else ()
        if any(
            self._has_more_orbits(g, t) or multiply(multiply(t, g), t) in normal
            for t in self._involutions
        ):
            return True
        tried: set[Permutation] = set()
        for t in self._involutions:
            if t not in tried:
                if not self._generates(g, t):
                    return True
                tried.update(orbits.conjugates([t], [g]))
        return False

    def _has_more_orbits(self, *some: Permutation) -> bool:
        tick()
        return len(orbits.orbits(self.group.degree, some)) > len(self._orbits)

    def _generates(self, *some: Permutation) -> bool:
        if self._has_more_orbits(*some):
            return False
        order = self.group.order
        return StabiliserChain(self.group.degree, some, enough=order).order == order

    def _random_elements(self) -> Iterator[Permutation]:
        """Elements along a random walk, the same on every run."""
        source, x = random.Random(0), self.group.identity
        while True:
            tick()
            for g in source.choices(self.group.generators, k=source.randint(20, 40)):
                x = multiply(x, g)
            yield x
