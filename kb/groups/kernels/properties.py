"""Invariants of a group: its stored properties, Barnes's witness, and a hash for isomorphism."""

import numpy as np

from kb.core.jit import kernel, popcount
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
