"""Solvable groups by polycyclic (power-commutator) presentations, as the catalogue gives them.

The element g1^a g2^b ... is the number whose digits are a, b, ..., with the primes as the bases.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod

from kb.groups.algebra.group import Group, Number, power_text

Q8 = 8, 4
QUATERNIONS = {"i": 4, "j": 2, "k": 6, "-1": 1, "-i": 5, "-j": 3, "-k": 7}
# The groups of order up to 255 have 530 sequences of relative orders.
_SERIES_KEPT = 600


@dataclass(frozen=True)
class Polycyclic(Group):
    """A solvable group, given by a polycyclic presentation with the relative orders `primes`.

    `relations` has, for each generator in turn, its power and its commutators with later ones.
    `label` is the SmallGroup number, and `called` is the name by which the group was asked for.

    >>> S3 = Polycyclic((6, 1), (2, 3), (0, 1, 0))
    >>> S3.presentation, S3.write(S3.multiply(1, 3))
    ('<g1,g2 | g1^2=e, [g2,g1]=g2, g2^3=e>', 'g1*g2^2')
    """

    label: Number
    primes: tuple[int, ...]
    relations: tuple[int, ...]
    called: str | None = None

    @classmethod
    def from_presentation(cls, label: Number, presentation: str) -> Polycyclic:
        """The group whose `presentation` is this text."""
        primes = tuple(map(int, re.findall(r"\^(\d+)=", presentation)))
        numbers = {word: x for x, word in enumerate(_words(primes))}
        words = re.findall("=([^,>]+)", presentation)
        return cls(label, primes, tuple(numbers[word] for word in words))

    @property
    def text(self) -> str:
        return self.called or "{}.{}".format(*self.label)

    @property
    def number(self) -> Number:
        return self.label

    @property
    def order(self) -> int:
        return self.label[0]

    @property
    def identity(self) -> int:
        return 0

    @cached_property
    def generators(self) -> tuple[int, ...]:
        return tuple(prod(self.primes[i + 1 :]) for i in range(len(self.primes)))

    @property
    def symbols(self) -> Mapping[str, int]:
        return {**super().symbols, **(QUATERNIONS if self.label == Q8 else {})}

    @cached_property
    def presentation(self) -> str:
        words = _words(self.primes)
        return _template(self.primes) % tuple([words[x] for x in self.relations])

    @property
    def texts(self) -> tuple[str, ...]:
        return _words(self.primes)

    def elements(self) -> Iterator[int]:
        return iter(range(self.order))

    def write(self, x: int) -> str:
        return _words(self.primes)[x]

    def multiply(self, x: int, y: int) -> int:
        return _multiply(self._extension, x, y)

    def non_generators(self) -> list[bool] | None:
        """Whether each element fails to generate the group, which must be cyclic.

        If each generator has prime-power order, an element generates when, for each prime, the
        first generator of that prime occurs in it. Otherwise this returns None.

        >>> Polycyclic((6, 2), (2, 3), (0, 0, 0)).non_generators()
        [True, True, True, True, False, False]
        """
        places, at = list(zip(self.generators, self.primes, strict=True)), 0
        for i, p in enumerate(self.primes):
            if any(self.relations[at] // g % q for g, q in places if q != p):
                return None
            at += len(places) - i
        fails = [False]
        for i, p in enumerate(self.primes):
            is_first = p not in self.primes[:i]
            fails = [x or (is_first and not exponent) for x in fails for exponent in range(p)]
        return fails

    @cached_property
    def _extension(self) -> _Extension | None:
        below, at, count = None, len(self.relations), len(self.primes)
        for i in reversed(range(count)):
            at -= count - i
            conjugate = [0]
            for j in reversed(range(i + 1, count)):
                later = self.generators[j]
                image = _multiply(below, later, self.relations[at + j - i])
                for h in range(later * (self.primes[j] - 1)):
                    conjugate.append(_multiply(below, image, conjugate[h]))
            turns = [list(range(len(conjugate)))]
            while len(turns) < self.primes[i]:
                turns.append([conjugate[h] for h in turns[-1]])
            below = _Extension(below, self.relations[at], turns)
        return below


@dataclass(frozen=True)
class _Extension:
    """A cyclic extension of a subgroup H by an element g of prime relative order p.

    `power` is g^p, and `turns[f][h]` is the conjugate of h by g^f.
    """

    below: _Extension | None
    power: int
    turns: Sequence[Sequence[int]]


def _multiply(extension: _Extension | None, x: int, y: int) -> int:
    """The product xy in an extension: (g^e h)(g^f k) = g^(e+f) (h^(g^f) k)."""
    if not (x and y and extension):
        return x + y
    p, size = len(extension.turns), len(extension.turns[0])
    (e, h), (f, k) = divmod(x, size), divmod(y, size)
    rest = _multiply(extension.below, extension.turns[f][h], k)
    if e + f >= p:
        rest = _multiply(extension.below, extension.power, rest)
    return (e + f) % p * size + rest


@lru_cache(maxsize=_SERIES_KEPT)
def _words(primes: tuple[int, ...]) -> tuple[str, ...]:
    words = [""]
    for i, p in enumerate(primes, 1):
        powers = [power_text(f"g{i}", exponent) for exponent in range(p)]
        words = [f"{w}*{power}" if w and power else w + power for w in words for power in powers]
    return "e", *words[1:]


@lru_cache(maxsize=_SERIES_KEPT)
def _template(primes: tuple[int, ...]) -> str:
    last = len(primes)
    relations = [
        f"g{i}^{p}=%s" if i == j else f"[g{j},g{i}]=%s"
        for i, p in enumerate(primes, 1)
        for j in range(i, last + 1)
    ]
    return f"<{','.join(f'g{i}' for i in range(1, last + 1))} | {', '.join(relations)}>"
