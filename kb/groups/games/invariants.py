"""The invariants of abelian and dihedral groups, by formula."""

from collections import Counter
from collections.abc import Sequence
from math import gcd, lcm, prod

from kb.groups.algebra.families import Cyclic, Dihedral
from kb.groups.algebra.group import Group
from kb.groups.answers import Invariants
from kb.groups.games.families import moduli


def by_formula(group: Group) -> Invariants | None:
    """The invariants of a dihedral group or a product of cyclic ones. Its order is factorised."""
    if isinstance(group, Dihedral):
        return _dihedral(group.n) if group.n > 2 else _abelian([2, group.n])
    orders = [group.n] if isinstance(group, Cyclic) else moduli(group)
    return _abelian(orders) if orders else None


def _abelian(orders: Sequence[int]) -> Invariants:
    """The maximal subgroups are the hyperplanes of the Frattini quotient, a sum of spaces GF(p)^r.

    Those for one p cover the group when r > 1. Otherwise an element can avoid them all at once.
    """
    n, ranks = prod(orders), Counter(p for each in orders for p in factorised(each))
    hyperplanes = {p: (p**rank - 1) // (p - 1) for p, rank in ranks.items()}
    even = [p for p in ranks if n // p % 2 == 0]
    return Invariants(
        is_cyclic=lcm(*orders) == n,
        is_abelian=True,
        is_dihedral=False,
        is_nilpotent=True,
        is_supersolvable=True,
        is_solvable=True,
        center_order=n,
        derived_order=1,
        exponent=lcm(*orders),
        sylow2_is_cyclic=ranks[2] <= 1,
        sylow2_is_abelian=True,
        sylow2_is_normal=True,
        frattini_order=n // prod(p**rank for p, rank in ranks.items()),
        maximal_subgroups=sum(hyperplanes.values()),
        even_maximal_subgroups=sum(hyperplanes[p] for p in even),
        even_maximals_cover=any(ranks[p] > 1 for p in even),
        intersection_subgroups=nilpotent_intersections(ranks),
        min_generators=max(ranks.values(), default=0),
    )


def _dihedral(n: int) -> Invariants:
    """The maximal subgroups of Dn are the rotations, and p copies of D(n/p) for each prime p.

    For each squarefree divisor d of n they meet in one cyclic subgroup, and if d > 1 in d dihedral.
    """
    primes = list(factorised(n))
    return Invariants(
        is_cyclic=False,
        is_abelian=False,
        is_dihedral=True,
        is_nilpotent=primes == [2],
        is_supersolvable=True,
        is_solvable=True,
        center_order=gcd(n, 2),
        derived_order=n // gcd(n, 2),
        exponent=lcm(n, 2),
        sylow2_is_cyclic=n % 2 == 1,
        sylow2_is_abelian=n % 4 != 0,
        sylow2_is_normal=primes == [2],
        frattini_order=n // prod(primes),
        maximal_subgroups=sum(primes) + 1,
        even_maximal_subgroups=sum(primes) + (n % 2 == 0),
        even_maximals_cover=n % 2 == 0,
        intersection_subgroups=2 ** len(primes) + prod(p + 1 for p in primes) - 1,
        min_generators=2,
    )


def nilpotent_intersections(ranks: dict[int, int]) -> int:
    """The number of intersection subgroups, given each p-rank of the Frattini quotient."""
    return prod(_subspaces(p, rank) for p, rank in ranks.items()) - 1


def factorised(n: int) -> dict[int, int]:
    """The exponent of each prime in a small number."""
    powers: dict[int, int] = {}
    p = 2
    while n > 1:
        while n % p == 0:
            n, powers[p] = n // p, powers.get(p, 0) + 1
        p += 1
    return powers


def _subspaces(p: int, rank: int) -> int:
    """The number of subspaces of GF(p)^rank, a Galois number, by Goldman and Rota's recurrence.

    >>> _subspaces(2, 3)
    16
    """
    before, count = 1, 1
    for r in range(rank):
        before, count = count, 2 * count + (p**r - 1) * before
    return count
