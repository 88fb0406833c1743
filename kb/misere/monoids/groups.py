"""The group that some invertible values generate (Open problem 5.3): bounds above and below.

The group is partially ordered, so a value that is greater or less than 0 has infinite order. And
the maintenance property alone implies >= in normal play, so the value in normal play is a
homomorphism. That gives three sizes of value of infinite order:

1. beyond some number other than 0, in normal play;
2. infinitesimal, and greater or less than 0, in normal play;
3. 0 in normal play, and greater or less than 0 in misère play.

No multiple of a value of one size is a sum of multiples of the later sizes. So values of different
sizes are independent.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from kb.core.budget import tick
from kb.misere.forms.arithmetic import Pair
from kb.misere.forms.form import ONE, ZERO, Form
from kb.misere.kernels.play import NORMAL
from kb.misere.kernels.tables import GE
from kb.misere.universes.modulo import Modulo
from kb.misere.universes.verdicts import Verdicts

# A presentation of the group that some invertible values generate (Open problem 5.3).
# Only coincidences among short sums are found, so the true group is a quotient of the one
# presented.


# Longer sums use only the generators that no relation expresses by the others.
TERMS_OF_ALL = 3

_Word = tuple[int, ...]


class AbelianGroup(NamedTuple):
    """A finitely generated abelian group, by its free rank and its invariant factors.

    >>> print(AbelianGroup(16, (2, 2, 2)), AbelianGroup(1, (2, 4)), AbelianGroup(0, ()), sep="; ")
    Z^16 × (Z/2)^3; Z × Z/2 × Z/4; 0
    """

    free_rank: int
    torsion: tuple[int, ...]

    def __str__(self) -> str:
        free = ["Z" if self.free_rank == 1 else f"Z^{self.free_rank}"] if self.free_rank else []
        counts = Counter(self.torsion).items()
        cyclic = [f"Z/{n}" if many == 1 else f"(Z/{n})^{many}" for n, many in counts]
        return " × ".join(free + cyclic) or "0"


class RelationSearch:
    """A search for equalities among ever longer sums of some generators.

    `terms` is the length that is finished, `sums` counts the sums that were compared, and `used`
    lists the generators that the longest sums drew on. What a stopped step found is kept.
    """

    def __init__(self, modulo: Modulo, generators: Sequence[Form]) -> None:
        self.generators, self.terms, self.sums = generators, 0, 1
        self.used: Sequence[int] = range(len(generators))
        self._modulo, self._lattice = modulo, _Lattice()
        self._values = [modulo.simplest[g] for g in generators]
        self._first: dict[Form, _Word] = {ZERO: ()}
        self._longest: list[tuple[_Word, Form]] = [((), ZERO)]
        self._relations: list[tuple[_Word, _Word]] = []

    @property
    def distinct_sums(self) -> int:
        """The number of values among the sums."""
        return len(self._first)

    def extend_to(self, terms: int) -> None:
        """Compare the sums of up to this many terms, and keep each equality that is not implied."""
        while self.terms < terms:
            used = self.used
            if self.terms >= TERMS_OF_ALL:
                used = [i for i in used if not self._lattice.eliminates(i)]
            allowed = set(used)
            self._longest = [
                self._compared((*word, i), self._modulo.add[value, self._values[i]])
                for word, value in self._longest
                if allowed.issuperset(word)
                for i in used
                if not word or i >= word[-1]
            ]
            self.terms, self.used = self.terms + 1, used

    def _compared(self, word: _Word, value: Form) -> tuple[_Word, Form]:
        tick()
        self._modulo.work.meter.spend()
        self.sums += 1
        earlier = self._first.setdefault(value, word)
        if earlier != word and self._lattice.grows_by(_vector(word, earlier, len(self._values))):
            self._relations.append((word, earlier))
        return word, value

    def relations(self, names: Sequence[str]) -> tuple[str, ...]:
        """Return the equalities, written with these names for the generators."""
        return tuple(
            " = ".join(" + ".join(names[i] for i in word) or "0" for word in pair)
            for pair in self._relations
        )

    def presented(self, killed: Iterable[int] = ()) -> AbelianGroup:
        """Return the group that the relations present, with the generators `killed` set to 0.

        It is read from the Smith normal form of the relations.
        """
        from sympy import ZZ, Matrix
        from sympy.matrices.normalforms import invariant_factors

        size = len(self._values)
        relations = [*self._relations, *(((i,), ()) for i in killed)]
        rows = Matrix([_vector(*relation, size) for relation in relations])
        factors = [abs(int(factor)) for factor in invariant_factors(rows, domain=ZZ) if factor]
        return AbelianGroup(size - len(factors), tuple(sorted(n for n in factors if n > 1)))


def _vector(left: _Word, right: _Word, size: int) -> list[int]:
    """Return a relation as a vector: how often each generator is on the left, less the right."""
    vector = [0] * size
    for word, sign in (left, 1), (right, -1):
        for i in word:
            vector[i] += sign
    return vector


class _Lattice:
    """A subgroup of Z^n in echelon form, by the last place at which each row is not 0."""

    def __init__(self) -> None:
        self._rows: dict[int, list[int]] = {}

    def eliminates(self, place: int) -> bool:
        """Whether some row expresses the generator at this place by the earlier ones."""
        return place in self._rows and abs(self._rows[place][place]) == 1

    def grows_by(self, vector: list[int]) -> bool:
        """Add a vector to the subgroup, and return whether it was outside."""
        grew = False
        for i in reversed(range(len(vector))):
            if vector[i] and i not in self._rows:
                self._rows[i] = vector
                return True
            # Euclid's algorithm on the two rows.
            while vector[i]:
                row = self._rows[i]
                times = vector[i] // row[i]
                vector = [a - times * b for a, b in zip(vector, row, strict=True)]
                if vector[i]:
                    self._rows[i], vector, grew = vector, row, True
        return grew


_MOST_TERMS, _FEW_SUMS = 4, 500


class Subgroups:
    """Proofs about the invertible values of a universe, each given by its simplest form."""

    def __init__(self, verdicts: Verdicts) -> None:
        self._verdicts, self._add = verdicts, verdicts.proved.add
        self._normal_ge = verdicts.work.memo(self._ge_in_normal_play)

    def _ge_in_normal_play(self, pair: Pair) -> bool:
        engine = self._verdicts.work.engine
        return bool(engine.apply(GE, *pair, engine.table(NORMAL)))

    def _negative(self, g: Form) -> Form:
        return self._verdicts.work.conjugates[g]

    def _differ(self, g: Form, h: Form) -> bool:
        if self._verdicts.exact:
            return g is not h
        return self._verdicts.ge(g, h) is False or self._verdicts.ge(h, g) is False

    def size(self, g: Form) -> int | None:
        """Return which of the three sizes a value has, or None if it has none."""
        tick()
        ge, signs = self._normal_ge, (g, self._negative(g))
        above, below = (ge[each, ZERO] for each in signs)
        if above and below:
            return 3 if self._verdicts.relation(g, ZERO) in (">", "<") else None
        if not above and not below:
            return None
        # A stop of G is a number born by G's birthday, so none lies between 0 and this one.
        small = ONE
        for _ in range(g.birthday):
            small = Form([ZERO], [small])
        positive = signs[below]
        return 1 if ge[positive, small] else 2 if ge[small, positive] else None

    def order(self, g: Form, most: int) -> tuple[int | None, bool | None]:
        """Return the order of G if it is found by `most` multiples, and whether it is infinite."""
        multiple, all_differ = ZERO, True
        for n in range(1, most + 1):
            multiple = self._add[multiple, g]
            if multiple is ZERO:
                return n if all_differ else None, False
            normal = self._normal_ge[multiple, ZERO], self._normal_ge[ZERO, multiple]
            if normal[0] != normal[1] or self._verdicts.relation(multiple, ZERO) in (">", "<"):
                return None, True
            all_differ = all_differ and self._differ(multiple, ZERO)
        return None, None

    def within(self, generators: Iterable[Form]) -> tuple[AbelianGroup, list[Form]]:
        """Return a group Z^r × (Z/2)^k inside the one that some values generate, and its basis.

        The basis is sought among the sums of two generators or their negatives, and among longer
        sums while those are few.
        """
        signed = list(dict.fromkeys(each for g in generators for each in (g, self._negative(g))))
        sums = dict.fromkeys(signed)
        for terms in range(2, _MOST_TERMS + 1):
            if terms == 2 or len(sums) * len(signed) <= _FEW_SUMS:
                sums |= dict.fromkeys([self._add[pair] for pair in product(sums, signed)])
        free: dict[int, Form] = {}
        involutions, spanned = [], [ZERO]
        for g in sorted(sums, key=lambda g: (g.edges, g.order[:2])):
            if g is not self._negative(g):
                if len(free) < 3 and (size := self.size(g)):
                    free.setdefault(size, g)
            elif all(self._differ(g, each) for each in spanned):
                involutions.append(g)
                spanned += [self._add[each, g] for each in spanned]
        basis = [free[size] for size in sorted(free)] + involutions
        return AbelianGroup(len(free), (2,) * len(involutions)), basis
