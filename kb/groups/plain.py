"""The definitions in plain Python, with which the kernels and the theorems must agree.

Groups of order up to `SMALL` are answered from here, so that they need no kernel.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache
from math import lcm

from kb.core.budget import tick
from kb.groups.algebra.group import Element, Group
from kb.groups.answers import Invariants
from kb.groups.games.structure_classes import Game, StructureDigraph, mex
from kb.groups.limits import SMALL_KEPT

Products = tuple[tuple[int, ...], ...]


@lru_cache(maxsize=SMALL_KEPT)
def cayley_table(group: Group) -> Products:
    """The Cayley table, with the elements numbered as in `group.listed`.

    Row xg is row x composed with row g, which saves most of the multiplications.
    """
    number = group.numbers
    rows = [[number[group.multiply(g, x)] for x in group.listed] for g in group.generators]
    table, reached = {0: tuple(range(group.order))}, [0]
    for x in reached:
        for row in rows:
            if (product := table[x][row[0]]) not in table:
                table[product] = tuple([table[x][y] for y in row])
                reached.append(product)
    return tuple(table[x] for x in range(group.order))


def closure(
    table: Products, generators: Sequence[int], subgroup: Collection[int] = (0,)
) -> frozenset[int]:
    """The subgroup that `generators` generate, which must contain `subgroup`.

    It is built a coset of `subgroup` at a time, as in Dimino's algorithm.
    """
    members, cosets = set(subgroup), [0]
    for coset in cosets:
        for g in generators:
            if (new := table[g][coset]) not in members:
                cosets.append(new)
                members.update([table[new][h] for h in subgroup])
    return frozenset(members)


@lru_cache(maxsize=1)
def maximal_subgroups(table: Products) -> list[frozenset[int]]:
    """The maximal subgroups: the proper ones that any further element extends to the group.

    Every subgroup is visited.
    """
    n = len(table)
    given: dict[frozenset[int], tuple[int, ...]] = {frozenset([0]): ()}
    waiting, maximal = list(given) if n > 1 else [], []
    for subgroup in waiting:
        tick()
        tried, is_maximal = set(subgroup), True
        for x in range(n):
            if x not in tried:
                tried.update([table[x][h] for h in subgroup])
                generators = (*given[subgroup], x)
                if len(larger := closure(table, generators, subgroup)) < n:
                    is_maximal = False
                    if given.setdefault(larger, generators) is generators:
                        waiting.append(larger)
        if is_maximal:
            maximal.append(subgroup)
    return maximal


@lru_cache(maxsize=64)
def structure(group: Group) -> StructureDigraph:
    """The structure digraph of a group, from the lattice of all its subgroups."""
    maximal = maximal_subgroups(cayley_table(group))
    masks = [sum(1 << i for i, M in enumerate(maximal) if x in M) for x in range(group.order)]
    return StructureDigraph(group, masks)


@lru_cache(maxsize=64)
def barnes_witness(group: Group) -> Element | None:
    """The first element that meets Barnes's criterion for a first player's win in DNG, or None.

    That is a g of odd order with ⟨g⟩ proper, such that ⟨g, t⟩ = G for every involution t.
    """
    table, n = cayley_table(group), group.order
    involutions = [t for t in range(1, n) if table[t][t] == 0]
    for g in range(n):
        order = len(closure(table, [g]))
        if order % 2 and order < n and all(len(closure(table, [g, t])) == n for t in involutions):
            return group.listed[g]
    return None


def nim_value(group: Group, game: Game, chosen: Collection[Element] = ()) -> int | None:
    """The nim-value of a position, or None if DNG forbids the position.

    It plays out every subset, and so suits groups of a dozen elements or so.

    >>> from kb.groups.algebra.families import Cyclic
    >>> nim_value(Cyclic(6), "gen"), nim_value(Cyclic(6), "dng")
    (4, 3)
    """
    table = cayley_table(group)

    @cache
    def value(position: frozenset[int]) -> int | None:
        if len(closure(table, sorted(position))) == len(table):
            return 0 if game == "gen" else None
        options = (value(position | {x}) for x in range(len(table)) if x not in position)
        return mex({option for option in options if option is not None})

    return value(frozenset(group.numbers[x] for x in chosen))


@lru_cache(maxsize=SMALL_KEPT)
def invariants(group: Group) -> Invariants:
    """A group's invariants."""
    table, n = cayley_table(group), group.order
    maximal = maximal_subgroups(table)
    even = [M for M in maximal if len(M) % 2 == 0]
    diagram = list(structure(group).diagram().values())
    cyclic = [closure(table, [x]) for x in range(n)]
    inverse = [row.index(0) for row in table]
    whole, generators = frozenset(range(n)), [group.numbers[g] for g in group.generators]

    def commutators(left: Collection[int], right: Collection[int]) -> frozenset[int]:
        pairs = {table[inverse[table[y][x]]][table[x][y]] for x in left for y in right}
        return closure(table, sorted(pairs))

    def is_normal(subgroup: frozenset[int]) -> bool:
        return all(table[table[inverse[g]][x]][g] in subgroup for g in generators for x in subgroup)

    def grown(is_allowed: Callable[[frozenset[int]], bool]) -> frozenset[int]:
        """The end of a chain of allowed subgroups, each of which adds one generator."""
        subgroup, given = frozenset([0]), list[int]()
        while True:
            tick()
            larger = ((closure(table, [*given, x], subgroup), x) for x in sorted(whole - subgroup))
            if not (step := next((each for each in larger if is_allowed(each[0])), None)):
                return subgroup
            subgroup, given = step[0], [*given, step[1]]

    def last(step: Callable[[frozenset[int]], frozenset[int]]) -> frozenset[int]:
        term = first
        while (after := step(term)) != term:
            term = after
        return term

    first, sylow = commutators(whole, whole), grown(lambda H: len(H).bit_count() == 1)
    return Invariants(
        is_cyclic=whole in cyclic,
        is_abelian=len(first) == 1,
        is_dihedral=n >= 6
        and any(2 * len(R) == n and all(len(cyclic[x]) == 2 for x in whole - R) for R in cyclic),
        is_nilpotent=len(last(lambda H: commutators(H, whole))) == 1,
        is_supersolvable=grown(is_normal) == whole,
        is_solvable=len(last(lambda H: commutators(H, H))) == 1,
        center_order=sum(all(table[x][g] == table[g][x] for g in generators) for x in whole),
        derived_order=len(first),
        exponent=lcm(*map(len, cyclic)),
        sylow2_is_cyclic=sylow in cyclic,
        sylow2_is_abelian=len(commutators(sylow, sylow)) == 1,
        sylow2_is_normal=is_normal(sylow),
        frattini_order=len(whole.intersection(*maximal)),
        maximal_subgroups=len(maximal),
        even_maximal_subgroups=len(even),
        even_maximals_cover=frozenset().union(*even) == whole,
        intersection_subgroups=len(diagram),
        min_generators=diagram[0].deficiency if diagram else 0,
    )


def columns(group: Group) -> dict[str, object]:
    """The computed columns of a group's row in the table `groups`, but for the lists of moves."""
    start, witness = next(iter(structure(group).diagram().values()), None), barnes_witness(group)
    return vars(invariants(group)) | {
        "gen_nim": start.gen_even if start else 0,
        "dng_nim": start.dng_even if start else None,
        "barnes_witness": None if witness is None else group.write(witness),
    }
