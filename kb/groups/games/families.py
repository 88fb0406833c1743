"""Positions in cyclic, dihedral and abelian groups of any size, by theorems on those families.

A position's type depends on the p-ranks of the quotient by the chosen elements (see `nilpotent`).
Gaussian elimination finds those ranks for many primes at once, with no factoring.
"""

from __future__ import annotations

import heapq
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, groupby, islice
from math import gcd, lcm, prod
from operator import mul

from kb.core.arithmetic import PROVED_BELOW, is_prime
from kb.core.basis import Basis
from kb.core.budget import tick
from kb.groups.algebra.families import Cyclic, Dihedral, Pair, Product
from kb.groups.algebra.group import Group
from kb.groups.games.structure_classes import OptionTypes, Type, Wins, type_from

# The types of the structure classes of nilpotent and dihedral groups, from ranks alone.
# In a nilpotent group, what a position leaves to generate is a vector space for each prime, and one
# move can lower any choice of their dimensions by one. An option of a class's own type never
# changes that type, so only the dimension at 2 and the greatest at an odd prime matter. A dihedral
# group plays as its rotations do, except that its first reflection lowers no dimension.


@cache
def type_of(twos: int, odds: int, *, even: bool, reflect: bool = False) -> Type | None:
    """The type of a class that leaves the dimension `twos` at 2, and at most `odds` at odd primes.

    `even` is the parity of the class, and `reflect` says that a reflection is still needed.

    >>> type_of(1, 1, even=False).gen_even  # Z6
    4
    """
    options = [
        type_of(twos - two, odds - odd, even=even or two > 0, reflect=reflect)
        for two, odd in ((1, 0), (0, 1), (1, 1))
        if two <= twos and odd <= odds
    ]
    if reflect:
        options.append(type_of(twos, odds, even=True))
    return type_from(options, even=even) if options else None


# Positions in cyclic and dihedral groups of any size, by greatest common divisors alone.
# The nim-values of the empty positions are those of Ernst and Sieben, arXiv:1407.0784.


# A number with no factor below this is prime, or has more multiples of each than a list holds.
_TRIAL_DIVISORS = 1 << 16


def odd_part(n: int) -> int:
    """The greatest odd divisor of n."""
    return n // (n & -n)


def _type(n: int, step: int, *, even: bool = False, reflect: bool = False) -> Type | None:
    """The type of a position whose exponents have the greatest common divisor `step` with n."""
    even = even or n % 4 == 0 or (n % 2, step % 2) == (0, 1)
    return type_of(1 - step % 2, int(odd_part(step) > 1), even=even, reflect=reflect)


def cyclic(n: int, chosen: Sequence[int]) -> OptionTypes:
    """The types of a position in Zn and of its options.

    >>> cyclic(6, []).after(0).gen_even
    4
    """
    step = gcd(n, *chosen)
    return OptionTypes(
        lambda x: _type(n, gcd(step, x)),
        None if n == 1 or n % 4 == 0 else 0 if n % 2 else 2 % n,
        Basis("theorem", "in a cyclic group the value follows from the gcd of n and the choices"),
        lambda wins: _exponents(n, step, wins),
    )


def dihedral(group: Dihedral, chosen: Sequence[Pair]) -> OptionTypes:
    """The types of a position in Dn and of its options."""
    n, (step, axis) = group.n, group.reduced(chosen)

    def after(x: Pair) -> Type | None:
        reflects, k = x
        if axis is not None:
            return _type(n, gcd(step, k - axis * reflects), even=True)
        return _type(n, step, even=True) if reflects else _type(n, gcd(step, k), reflect=True)

    def candidates(wins: Wins) -> tuple[Iterable[Pair], bool]:
        def reflection(k: int) -> Pair:
            return 1, (k + (axis or 0)) % n

        turns, all_turns = _exponents(n, step, lambda k: wins((0, k)))
        flips, all_flips = _exponents(n, step, lambda k: wins(reflection(k)))
        return chain(((0, k) for k in turns), map(reflection, flips)), all_turns and all_flips

    detail = "in a dihedral group the value follows from a gcd and whether a reflection is chosen"
    return OptionTypes(after, (0, 1 % n) if n % 2 else None, Basis("theorem", detail), candidates)


def _exponents(n: int, step: int, wins: Callable[[int], bool]) -> tuple[Iterable[int], bool]:
    """Exponents below n to try as moves, and whether every winning one is among them.

    A fair share of them win, so that a list of winning moves fills quickly.

    Only two things about k matter: its parity, and whether it shares an odd prime with `step`.
    """
    odd = odd_part(step)
    if wins(1) or wins(2):
        return range(n), True
    if not (wins(odd) or wins(2 * odd)):
        return (), True
    divisors, all_prime = _divisors(odd)
    multiples = heapq.merge(*(range(0, n, d) for d in divisors))
    return (k for k, _ in groupby(multiples)), all_prime


@lru_cache(maxsize=16)
def _divisors(odd: int) -> tuple[list[int], bool]:
    """The small prime factors of an odd number and their cofactor, and whether all are prime."""
    found: list[int] = []
    for d in range(3, _TRIAL_DIVISORS, 2):
        if d * d > odd:
            return [*found, odd] if odd > 1 else found, True
        if odd % d == 0:
            found.append(d)
            while odd % d == 0:
                odd //= d
    return [*found, odd] if odd > 1 else found, odd == 1 or (odd < PROVED_BELOW and is_prime(odd))


Vector = Sequence[int]
# A modulus, and a basis of the linear forms that vanish on the position modulo each of its primes.
_Part = tuple[int, list[list[int]]]

# Up to this order every element is tried as a move. Past it a fixed sample is.
SAMPLE_ABOVE, _SAMPLE = 70_000, 100


def moduli(group: Group) -> list[int] | None:
    """The orders of the factors, if the group is a product of cyclic ones."""
    if isinstance(group, Product) and all(isinstance(each, Cyclic) for each in group.factors):
        return [factor.order for factor in group.factors]
    return None


def option_types(group: Group, orders: Vector, chosen: Sequence[Vector]) -> OptionTypes:
    """The types of a position and its options. `orders` are the group's `moduli`."""
    exponent = lcm(*orders)
    if exponent == group.order:
        return _as_cyclic(orders, chosen)
    relations = [[n * (i == j) for j in range(len(orders))] for i, n in enumerate(orders)]
    basis = [[int(i == j) for j in range(len(orders))] for i in range(len(orders))]
    parts = [(2, basis), (odd_part(exponent), basis)]
    for vector in chain(relations, chosen):
        tick()
        parts = [new for part in parts for new in _vanishing(part, vector)]
    at_two = [part for part in parts if part[0] == 2]
    twos = len(at_two[0][1]) if at_two else 0
    odds = max((len(forms) for m, forms in parts if m > 2), default=0)
    widest = [(m, forms) for m, forms in parts if m > 2 and len(forms) == odds]

    def after(x: Vector) -> Type | None:
        left = twos - _lowers(at_two, x)
        return type_of(left, odds - _lowers(widest, x), even=group.order // 2**left % 2 == 0)

    def candidates(_: Wins) -> tuple[Iterable[Vector], bool]:
        if group.order <= SAMPLE_ABOVE:
            return group.elements(), True
        members, _order = group.generated(chosen)
        return chain(islice(members, len(chosen) + _SAMPLE), _sample(group, orders)), False

    detail = "the structure classes were merged by the ranks of what is left to generate"
    witness = group.identity if group.order % 2 else None
    return OptionTypes(after, witness, Basis("computed", detail), candidates)


def _lowers(parts: Sequence[_Part], x: Vector) -> bool:
    """Whether x lowers the rank at every prime of the parts."""
    return bool(parts) and all(
        gcd(m, *(sum(map(mul, form, x)) for form in forms)) == 1 for m, forms in parts
    )


def _vanishing(part: _Part, vector: Vector) -> Iterator[_Part]:
    """The forms of a part that also vanish on a vector, by one step of Gaussian elimination.

    A pivot with no inverse splits the modulus, and so the part, in two.
    """
    waiting, forms = [part[0]], part[1]
    while waiting:
        tick()
        if (m := waiting.pop()) == 1:
            continue
        values = [sum(map(mul, form, vector)) % m for form in forms]
        at = next((i for i, value in enumerate(values) if value), None)
        if at is None:
            yield m, forms
        elif (shared := gcd(m, values[at])) > 1:
            while (common := gcd(m, shared)) > 1:
                m //= common
            waiting += shared, m
        elif len(forms) > 1:
            scale = pow(values[at], -1, m)
            left = [
                [(a - value * scale * b) % m for a, b in zip(form, forms[at], strict=True)]
                for i, (form, value) in enumerate(zip(forms, values, strict=True))
                if i != at
            ]
            yield m, left


def _sample(group: Group, orders: Vector) -> Iterator[Vector]:
    """A fixed sample of elements to try as moves.

    Their multiples are included, which do not lower the rank at 2, or at the odd primes, or at any.
    """
    source, odd = random.Random(0), odd_part(lcm(*orders))
    for _ in range(_SAMPLE):
        x = tuple(source.randrange(n) for n in orders)
        yield from (group.power(x, k) for k in (1, 2, odd, 2 * odd))


def _as_cyclic(orders: Vector, chosen: Sequence[Vector]) -> OptionTypes:
    """The types when the factors have coprime orders, by the Chinese remainder theorem."""
    n = prod(orders)
    units = [n // m * pow(n // m, -1, m) for m in orders]

    def join(x: Vector) -> int:
        return sum(map(mul, units, x)) % n

    def part(k: int) -> Vector:
        return tuple(k % m for m in orders)

    whole = cyclic(n, list(map(join, chosen)))

    def candidates(wins: Wins) -> tuple[Iterable[Vector], bool]:
        assert whole.candidates
        numbers, exhaustive = whole.candidates(lambda k: wins(part(k)))
        return map(part, numbers), exhaustive

    return replace(
        whole,
        after=lambda x: whole.after(join(x)),
        witness=None if whole.witness is None else part(whole.witness),
        candidates=candidates,
    )
