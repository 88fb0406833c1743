"""Invariants of a group: its stored properties, Barnes's witness, and a hash for isomorphism."""

import numpy as np

from kb.core.jit import bit, kernel, popcount
from kb.groups.kernels.cayley import (
    Elements,
    Flags,
    Masks,
    counting,
    element_orders,
    extend,
    retract,
    wide,
)


@kernel
def describe(
    table: Elements, generators: Elements, orders: Elements, masks: Masks
) -> tuple[bool, bool, bool, bool, int, int, int, bool]:
    """The stored properties of a group that need no structure class.

    They are whether it is cyclic, abelian, dihedral and nilpotent; the order of its Frattini
    subgroup; the numbers of its maximal subgroups and of those of even order; and whether those
    cover it.

    A subgroup has even order when it holds an involution. A group is nilpotent when each maximal
    subgroup holds every commutator, so that gh and hg differ by a Frattini element.
    """
    n, width = masks.shape
    even, frattini = np.zeros(width, np.uint64), np.zeros(n, np.uint8)
    cyclic = half_cyclic = False
    involutions = 0
    for x in range(n):
        cyclic |= orders[x] == n
        half_cyclic |= 2 * orders[x] == n
        if orders[x] == 2:
            involutions += 1
            for word in range(width):
                even[word] |= masks[x, word]
    frattini_order, cover = 0, True
    for x in range(n):
        held = missed = np.uint64(0)
        for word in range(width):
            held |= masks[x, word] & even[word]
            missed |= masks[x, word] ^ masks[0, word]
        cover &= held != 0
        frattini[x] = missed == 0
        frattini_order += missed == 0
    abelian = nilpotent = True
    for i in range(len(generators)):
        for j in range(i):
            one, other = table[generators[i], generators[j]], table[generators[j], generators[i]]
            if one != other:
                abelian, x = False, 0
                while nilpotent and table[one, x] != other:
                    x += 1
                nilpotent &= frattini[x] != 0
    # All that lies outside a cyclic subgroup of index 2 is an involution.
    dihedral = n >= 6 and half_cyclic and involutions == n // 2 + (n % 4 == 0)
    maximal = even_maximal = 0
    for word in range(width):
        maximal += popcount(masks[0, word])
        even_maximal += popcount(even[word])
    return cyclic, abelian, dihedral, nilpotent, frattini_order, maximal, even_maximal, cover


@kernel
def sizes(table: Elements, generators: Elements, orders: Elements) -> tuple[int, int, int]:
    """The orders of the centre and of the derived subgroup, and the exponent.

    The commutators of every element with each generator generate the derived subgroup.
    """
    n = len(table)
    inverse = np.zeros(n, np.uint16)
    for x in range(n):
        # The powers of x and of its inverse meet each other's inverses in step.
        if x and not inverse[x]:
            back = wide(0)
            for _ in range(orders[x] - 1):
                back = wide(table[back, x])
            power, other = wide(x), back
            while power:
                inverse[power] = other
                power, other = wide(table[power, x]), wide(table[other, back])
    coset, members, given = counting(n), np.zeros(n, np.uint16), np.zeros(16, np.uint16)
    inside = np.zeros(n, np.uint8)
    inside[0] = 1
    derived, count, center, exponent = wide(inside[0]), 0, 0, 1
    for x in range(n):
        is_central = True
        for g in generators:
            commutator = table[inverse[table[g, x]], table[x, g]]
            is_central &= commutator == 0
            if not inside[commutator]:
                given[count], count = commutator, count + 1
                derived = extend(table, coset, members, inside, derived, given[:count], n)
        center += is_central
        multiple = exponent
        while multiple % orders[x]:
            multiple += exponent
        exponent = multiple
    return center, derived, exponent


@kernel
def sylow_two(table: Elements, orders: Elements) -> tuple[bool, bool, bool]:
    """Whether a Sylow 2-subgroup is cyclic, abelian and normal.

    One is grown from each element in turn that keeps it a 2-group. It is normal when it holds every
    element whose order is a power of 2.
    """
    n = len(table)
    coset, members, given = counting(n), np.zeros(n, np.uint16), np.zeros(16, np.uint16)
    inside = np.zeros(n, np.uint8)
    inside[0] = 1
    size, whole, count, elements = wide(inside[0]), n & -n, 0, 0
    cyclic, abelian = False, True
    for x in range(n):
        if whole % orders[x]:
            continue
        elements += 1
        cyclic |= orders[x] == whole
        if size < whole and not inside[x]:
            given[count] = x
            total = extend(table, coset, members, inside, size, given[: count + 1], whole)
            if total and whole % total == 0:
                for g in given[:count]:
                    abelian &= table[g, x] == table[x, g]
                size, count = total, count + 1
            else:
                retract(members, inside, size, total)
    return cyclic, abelian, elements == whole


@kernel
def have_prime_indices(masks: Masks) -> bool:
    """Whether each maximal subgroup has prime index: by Huppert's theorem, supersolvability."""
    n, width = masks.shape
    for subgroup in range(64 * width):
        size = 0
        for x in range(n):
            size += masks[x, subgroup // 64] & bit(subgroup % 64) != 0
        if size:
            for divisor in range(2, n // size):
                if n // size % divisor == 0:
                    return False
    return True


@kernel
def barnes_witness(table: Elements, orders: Elements, stop: Flags) -> int:
    """The first element that meets Barnes's criterion, or -1.

    That is a g of odd order with ⟨g⟩ proper, such that ⟨g, t⟩ = G for every involution t.

    It uses no maximal subgroup. A proper ⟨g, t⟩ rules out all its elements at once.
    """
    n = len(table)
    coset, members, pair = counting(n), np.zeros(n, np.uint16), np.zeros(2, np.uint16)
    inside, refuted = np.zeros(n, np.uint8), np.zeros(n, np.uint8)
    inside[0] = 1
    one = wide(inside[0])
    for g in range(n):
        if refuted[g] or orders[g] % 2 == 0 or orders[g] == n:
            continue
        pair[0] = g
        size, total = extend(table, coset, members, inside, one, pair[:1], n), 0
        for t in range(n):
            if orders[t] == 2 and not stop[0]:
                pair[1] = t
                total = extend(table, coset, members, inside, size, pair, n // 2)
                if total:
                    break
        if not total:
            return g
        for i in range(total):
            refuted[members[i]] = 1
        retract(members, inside, one, total)
    return -1


@kernel
def signature(table: Elements, rounds: int) -> np.uint64:
    """A hash that isomorphic groups share, by colour refinement. A round is a pass over the table.

    An element's colour starts from its order and its square roots, and then takes in the colours
    of every other element, of their product, and whether the two commute or have one square.
    """
    n, orders = len(table), element_orders(table)
    colours, refined = np.zeros(n, np.uint64), np.zeros(n, np.uint64)
    for x in range(n):
        colours[x] += np.uint64(orders[x])
        colours[table[x, x]] += np.uint64(n + 1)
    for _ in range(rounds):
        for x in range(n):
            total = _mix(colours[x], colours[table[x, x]])
            for y in range(n):
                alike = 2 * (table[x, y] == table[y, x]) + (table[x, x] == table[y, y])
                total += _mix(_mix(colours[y], np.uint64(alike)), colours[table[x, y]])
            refined[x] = total
        colours, refined = refined, colours
    total = np.uint64(0)
    for x in range(n):
        total += _mix(colours[x], colours[table[x, x]])
    return total


@kernel
def _mix(x: np.uint64, y: np.uint64) -> np.uint64:
    x = (x * np.uint64(0x9E3779B97F4A7C15) + y) * np.uint64(0xBF58476D1CE4E5B9)
    return x ^ x >> np.uint64(29)
