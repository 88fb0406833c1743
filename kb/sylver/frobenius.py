"""Frobenius's coin problem: which sums some numbers make, by the cheapest method that fits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import gcd
from typing import Protocol

from gmpy2 import invert, mpz

from kb.core.budget import tick
from kb.core.errors import BadInput, OverBudget
from kb.sylver import gaps

# The Apéry set of a numerical semigroup: the least member of each residue class.
# The modulus is the multiplicity m. So the set has m members whatever t is, and describes positions
# such as {5, 10^100 + 1, 10^100 + 7}, whose masks no machine could hold.
# It is found by the round robin algorithm of Böcker and Lipták, "A fast and simple algorithm for
# the money changing problem" (2007).


@dataclass(frozen=True)
class AperySet:
    """The Apéry set of a numerical semigroup, with the semigroup's minimal generators.

    >>> AperySet.of([4, 5, 9, 11])
    AperySet(generators=(4, 5, 11), least=[0, 5, 10, 11])
    """

    generators: tuple[int, ...]
    least: list[int]

    @classmethod
    def of(cls, numbers: Sequence[int]) -> "AperySet":
        """The Apéry set of the semigroup that ascending numbers with no common factor generate."""
        m = numbers[0]
        unreached = m * numbers[-1]
        least = [0] + [unreached] * (m - 1)
        kept = [m]
        for number in numbers[1:]:
            if least[number % m] > number:
                kept.append(number)
                _adjoin(least, number)
        return cls(tuple(kept), least)

    def __contains__(self, number: int) -> bool:
        return number >= self.least[number % len(self.least)]

    @cached_property
    def frobenius(self) -> int:
        return max(self.least) - len(self.least)

    @cached_property
    def genus(self) -> int:
        m = len(self.least)
        return sum(member // m for member in self.least)

    def enclosing_numbers(self) -> list[int]:
        """Ascending numbers that generate the enclosure: its least in each class, and m."""
        m, t = len(self.least), self.frobenius
        numbers = [m]
        for residue in range(1, m):
            if not residue & 0x3FFF:
                tick()
            # t - y is legal exactly when it is below the least member of its own class.
            start = max(t // 2, t - self.least[(t - residue) % m]) + 1
            numbers.append(min(self.least[residue], start + (residue - start) % m))
        return sorted(numbers)


def _adjoin(least: list[int], number: int) -> None:
    """Adding the number permutes the classes in cycles. Go once round each from its minimum."""
    m = len(least)
    cycles = gcd(m, number)
    for first in range(cycles):
        tick()
        residue = min(range(first, m, cycles), key=least.__getitem__)
        member = least[residue]
        step = number % m
        for done in range(m // cycles - 1):
            if not done & 0x3FFF:
                tick()
            residue = (residue + step) % m
            member += number
            if member < least[residue]:
                least[residue] = member
            else:
                member = least[residue]


# Closed forms for the Frobenius number and the genus, for numbers of any size.
# Sylvester's and Roberts's formulas are as Sicherman's glossary states them.


def sylvester(m: int, n: int) -> int:
    """Sylvester's formula: t({m,n}) for coprime m and n.

    >>> sylvester(5, 7)
    23
    """
    return roberts(min(m, n), abs(n - m), 1)


def roberts(first: int, difference: int, steps: int) -> int:
    """Roberts's formula: t of the progression first, first + difference, ... with steps + 1 terms.

    >>> roberts(5, 2, 2)  # {5,7,9}
    13
    """
    _check_progression(first, difference, steps)
    a = mpz(first)
    return int(((a - 2) // steps + 1) * a + (a - 1) * (difference - 1) - 1)


def progression_genus(first: int, difference: int, steps: int) -> int:
    """The genus of the numerical semigroup that an arithmetic progression generates.

    The least member of the class of k·difference is ⌈k/steps⌉·first + k·difference, and the genus
    is the sum of the quotients of those members by `first`.

    >>> progression_genus(5, 2, 2)
    8
    """
    _check_progression(first, difference, steps)
    blocks, rest = divmod(mpz(first) - 1, steps)
    ceilings = steps * blocks * (blocks + 1) // 2 + rest * (blocks + 1)
    return int(ceilings + (first - 1) * (difference - 1) // 2)


def _check_progression(first: int, difference: int, steps: int) -> None:
    if first < 1 or difference < 0 or steps < 1:
        raise BadInput("the formula needs two or more positive numbers in ascending order")
    if gcd(first, difference) != 1:
        raise BadInput("the formula needs coprime numbers")


_WIDEST_MASK = 1 << 26
_APERY_BYTES = 1 << 28
_MOST_SEARCHED = 1_000
_SEARCH_STEPS = 20_000


class Sums(Protocol):
    """A numerical semigroup, however it is held: its Frobenius number, genus and members."""

    @property
    def frobenius(self) -> int: ...
    @property
    def genus(self) -> int: ...
    def __contains__(self, number: int) -> bool: ...


@dataclass(frozen=True)
class Progression:
    """The numerical semigroup that an arithmetic progression of `steps` + 1 terms generates."""

    first: int
    difference: int
    steps: int

    @property
    def frobenius(self) -> int:
        return roberts(self.first, self.difference, self.steps)

    @property
    def genus(self) -> int:
        return progression_genus(self.first, self.difference, self.steps)

    def __contains__(self, number: int) -> bool:
        k = int(number * invert(self.difference, self.first) % self.first)
        return number >= -(-k // self.steps) * self.first + k * self.difference


@dataclass(frozen=True)
class Sieve:
    """A numerical semigroup, held as the bit mask of its gaps."""

    legal: int

    @property
    def frobenius(self) -> int:
        return self.legal.bit_length() - 1

    @property
    def genus(self) -> int:
        return self.legal.bit_count()

    def __contains__(self, number: int) -> bool:
        return number > self.frobenius or not mpz(self.legal).bit_test(number)


def sums_of(numbers: Sequence[int]) -> Sums:
    """The numerical semigroup that ascending numbers with no common factor generate.

    The problem is NP-hard, so this raises OverBudget when no method fits in memory.

    >>> sums_of([6, 9, 20]).frobenius
    43
    """
    m = numbers[0]
    if _is_progression(numbers):
        return Progression(m, numbers[1] - m, len(numbers) - 1)
    # A step of the Apéry set costs about as much as sieving 256 bits by one number.
    widest = min(_WIDEST_MASK, 256 * m) if _apery_fits(numbers) else _WIDEST_MASK
    width = 2 * m
    while width <= widest:
        if (legal := gaps.sieve(numbers, width)) is not None:
            return Sieve(legal)
        width *= 4
    return apery_set(numbers)


def apery_set(numbers: Sequence[int]) -> AperySet:
    """The Apéry set of ascending numbers. Raises OverBudget if it would not fit in memory."""
    if not _apery_fits(numbers):
        raise OverBudget("no formula applies, and the numbers are too large to tabulate")
    return AperySet.of(numbers)


def _apery_fits(numbers: Sequence[int]) -> bool:
    return numbers[0] * (numbers[-1].bit_length() // 7 + 48) <= _APERY_BYTES


def canonical(numbers: Sequence[int]) -> tuple[int, ...]:
    """The minimal generators: those of the ascending numbers that are no sum of smaller ones.

    >>> canonical([4, 5, 9, 11])
    (4, 5, 11)
    """
    if len(numbers) < 2:
        return tuple(numbers)
    if (legal := gaps.sieve(numbers, 256)) is not None:
        return gaps.generators(legal)
    g = gcd(*numbers)
    reduced = [number // g for number in numbers]
    if len(reduced) > 2 and reduced[-1] <= _WIDEST_MASK // 16:
        kept = gaps.needed(reduced)
    else:
        kept = _needed_by_search(reduced) or _needed_by_table(reduced)
    return tuple(g * number for number in kept)


def _needed_by_search(numbers: Sequence[int]) -> tuple[int, ...] | None:
    """Return the minimal generators by search, or None when a table would be quicker."""
    if len(numbers) > _MOST_SEARCHED:
        return None
    kept: list[int] = []
    for number in numbers:
        if (found := _search(number, kept)) is None:
            return None
        if not found:
            kept.append(number)
    return tuple(kept)


def _needed_by_table(numbers: Sequence[int]) -> tuple[int, ...]:
    """Return the minimal generators by an Apéry table.

    A progression's terms are needed until one shares the class of an earlier one.
    """
    if _is_progression(numbers):
        return tuple(numbers[: numbers[0]])
    return apery_set(numbers).generators


def is_sum(target: int, numbers: Sequence[int]) -> bool:
    """Whether the target is a sum, with repeats, of the ascending numbers."""
    if (found := _search(target, numbers)) is not None:
        return found
    g = gcd(*numbers)
    return target // g in sums_of([number // g for number in numbers])


def _search(target: int, numbers: Sequence[int]) -> bool | None:
    """Try each count of each number, down to a pair; None when that takes too many steps.

    This settles a target that is a few times the numbers, however many digits they have.
    """
    if not numbers or target < numbers[0] or target % gcd(*numbers):
        return False
    if target % numbers[0] == 0:
        return True
    a, b = numbers[:2]
    common = gcd(a, b)
    pair = Progression(a // common, (b - a) // common, 1)
    pending = [(target, len(numbers) - 1)]
    for step in range(_SEARCH_STEPS):
        if not step & 0xFF:
            tick()
        if not pending:
            return False
        rest, last = pending.pop()
        if last == 1:
            if rest % common == 0 and rest // common in pair:
                return True
        elif rest // a * numbers[last] >= rest:
            if rest >= numbers[last]:
                pending.append((rest - numbers[last], last))
            pending.append((rest, last - 1))
    return None


def _is_progression(numbers: Sequence[int]) -> bool:
    return len(numbers) > 1 and len({b - a for a, b in pairwise(numbers)}) == 1
