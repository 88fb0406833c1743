"""The kernels in order, from a Cayley table to the types of its structure classes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from kb.core.budget import tick
from kb.core.errors import BadInput, OverBudget
from kb.groups.algebra.group import Group
from kb.groups.answers import Invariants
from kb.groups.games import families
from kb.groups.games.invariants import factorised, nilpotent_intersections
from kb.groups.games.structure_classes import Type
from kb.groups.kernels import cayley, classes, properties, subgroups
from kb.groups.kernels.cayley import NEVER, Elements, Flags, Masks, Numbers

_SMALL_ROOM = 2_000
# The memory for the classes of one group: about 400 MB.
_MOST_CLASSES, _MOST_WORDS = 4_000_000, 30_000_000
# A nilpotent group with more maximal subgroups than this has its classes merged by rank.
MERGE_ABOVE = 130


class Pipeline:
    """One group run through the kernels: its maximal subgroups, its invariants and its types.

    `invariants` lacks those that come from `start`. `witness` is the number of an element that
    meets Barnes's criterion, or None.
    """

    def __init__(self, table: Elements, generators: Elements, stop: Flags = NEVER) -> None:
        self._order = len(table)
        self.masks = subgroups.maximal_by_chief_series(table, generators, stop)
        is_solvable = len(self.masks) > 0
        if stop[0]:
            tick()
        if not is_solvable:
            self.masks = subgroups.maximal_by_lattice(table, generators)
        orders = cayley.element_orders(table)
        described = properties.describe(table, generators, orders, self.masks)
        cyclic, abelian, dihedral, nilpotent, frattini, maximal, even, cover = described
        is_super = nilpotent or (is_solvable and properties.have_prime_indices(self.masks))
        center, derived, exponent = properties.sizes(table, generators, orders)
        is_cyclic_two, is_abelian_two, is_normal_two = properties.sylow_two(table, orders)
        self.invariants = Invariants(
            is_cyclic=cyclic,
            is_abelian=abelian,
            is_dihedral=dihedral,
            is_nilpotent=nilpotent,
            is_supersolvable=is_super,
            is_solvable=is_solvable,
            center_order=center,
            derived_order=derived,
            exponent=exponent,
            sylow2_is_cyclic=is_cyclic_two,
            sylow2_is_abelian=is_abelian_two,
            sylow2_is_normal=is_normal_two,
            frattini_order=frattini,
            maximal_subgroups=maximal,
            even_maximal_subgroups=even,
            even_maximals_cover=cover,
        )
        witness = properties.barnes_witness(table, orders, stop)
        self.witness = None if witness < 0 else witness
        self._atoms, self._weights, self._atom_of = classes.atoms_of(self.masks)
        self._even = frattini % 2 == 0
        self._start: tuple[int, Type] | None = None

    def element_masks(self) -> list[int]:
        """For each element, the mask of the maximal subgroups that contain it, as an integer."""
        return [int.from_bytes(row.tobytes(), "little") for row in self.masks.astype("<u8")]

    def start(self, stop: Flags = NEVER) -> tuple[int, Type | None]:
        """The number of intersection subgroups, and the type of the empty position's class."""
        if self._order == 1:
            return 0, None
        if self._merges:
            quotient = factorised(self._order // self.invariants.frattini_order)
            return nilpotent_intersections(quotient), self._type_by_rank(quotient)
        if stop is not NEVER and not self._start:
            self.after([], stop)
        return self._start or _start(self._atoms.tobytes(), self._weights.tobytes(), self._even)

    def all_invariants(self, stop: Flags = NEVER) -> Invariants:
        """The invariants, with the two that need the structure classes."""
        count, start = self.start(stop)
        fewest = start.deficiency if start else 0
        return replace(self.invariants, intersection_subgroups=count, min_generators=fewest)

    def after(self, chosen: Sequence[int], stop: Flags = NEVER) -> list[Type | None]:
        """The type that each element leads to from a position, by the elements' numbers."""
        start = np.bitwise_and.reduce(self.masks[[0, *chosen]])
        if not start.any():
            return [None] * self._order
        if self._merges:
            types = list(self._after_by_rank(start))
        else:
            count, found = _solve(self._atoms, self._weights, self._even, start, stop)
            if not chosen:
                self._start = count, Type(*found[0].tolist())
            types = [Type(*row) if row[-1] else None for row in found.tolist()]
        return [types[atom] for atom in self._atom_of.tolist()]

    @property
    def _merges(self) -> bool:
        return self.invariants.is_nilpotent and self.invariants.maximal_subgroups > MERGE_ABOVE

    def _after_by_rank(self, start: Masks) -> Iterator[Type | None]:
        """The type that each atom leads to in a nilpotent group, from the ranks of its quotient.

        A subgroup whose quotient has p-rank r lies in (p^r - 1)/(p - 1) subgroups of index p.
        """
        held = np.unpackbits(self.masks.view(np.uint8), axis=1)
        sizes = held.sum(axis=0, dtype=np.int64)
        above = np.unpackbits((self._atoms & start).view(np.uint8), axis=1)
        counts = {
            p: above[:, sizes * p == self._order].sum(axis=1).tolist()
            for p in factorised(self._order)
        }
        for i in range(len(above)):
            yield self._type_by_rank(
                {p: factorised(each[i] * (p - 1) + 1).get(p, 0) for p, each in counts.items()}
            )

    def _type_by_rank(self, quotient: dict[int, int]) -> Type | None:
        twos = quotient.get(2, 0)
        odds = max((rank for p, rank in quotient.items() if p > 2), default=0)
        return families.type_of(twos, odds, even=self._order // 2**twos % 2 == 0)


def of_group(group: Group, stop: Flags = NEVER) -> Pipeline:
    """Make a group's Cayley table, and run it through the kernels.

    >>> from kb.groups.algebra.families import Cyclic
    >>> count, start = of_group(Cyclic(6)).start()
    >>> count, start.gen_even, start.dng_even
    (3, 4, 3)
    """
    return Pipeline(*cayley.table_of(group), stop)


def fill(table: Elements, primes: Sequence[int], relations: Sequence[int]) -> Elements:
    """Fill the Cayley table of a polycyclic presentation, and return the generators.

    Raises BadInput if the presentation is inconsistent.
    """
    generators = cayley.fill_polycyclic(
        table, np.array(primes, np.int64), np.array(relations, np.int64)
    )
    if len(generators) != len(primes):
        raise BadInput("its relations define no group of this order")
    return generators


def clear_cache() -> None:
    """Drop the results that groups share, so that a measurement starts from nothing."""
    _start.cache_clear()


@lru_cache(maxsize=2048)
def _start(atoms: bytes, weights: bytes, even: bool) -> tuple[int, Type]:
    """The number of classes and the type of the empty position, cached by the atoms.

    Groups with the same Frattini quotient mostly have the very same atoms, and share the work.
    """
    cosets = np.frombuffer(weights, np.int64).copy()
    masks = np.frombuffer(atoms, np.uint64).reshape(len(cosets), -1).copy()
    count, after = _solve(masks, cosets, even, masks[0], NEVER)
    return count, Type(*after[0].tolist())


def _solve(
    atoms: Masks, weights: Numbers, even: bool, start: Masks, stop: Flags
) -> tuple[int, Flags]:
    most = min(_MOST_CLASSES, _MOST_WORDS // atoms.shape[1])
    for room in _SMALL_ROOM, most:
        count, after = classes.solve(atoms, weights, even, start, room, stop)
        if count >= 0:
            return count, after
    if stop[0]:
        tick()
    raise OverBudget(f"the group has more than {most:,} structure classes")
