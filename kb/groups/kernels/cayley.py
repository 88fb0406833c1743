"""Cayley tables, the orders of their elements, and the subgroups that elements generate."""

import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import cast

import numpy as np
from numpy.typing import NDArray

from kb.core import budget
from kb.core.budget import tick
from kb.core.jit import kernel
from kb.groups.algebra.group import Group

# A Cayley table, or a list of its elements.
Elements = NDArray[np.uint16]
# A row of words for each element, with a bit for each maximal subgroup that holds it.
Masks = NDArray[np.uint64]
Numbers = NDArray[np.int64]
Flags = NDArray[np.uint8]

# Widening each index to one type keeps a kernel from being compiled once for each.
wide = cast(Callable[[object], int], np.int64)

NEVER: Flags = np.zeros(1, np.uint8)

_WATCH_SECONDS = 0.05


@contextmanager
def stopping() -> Iterator[Flags]:
    """Yield a flag that is set when the budget ends, for a kernel to poll.

    The block then raises OverBudget.

    A kernel that sees the flag returns at once, with a result that means nothing.
    """
    stop, done = np.zeros(1, np.uint8), threading.Event()
    deadline = budget.now() + budget.remaining()

    def watch() -> None:
        while not done.wait(_WATCH_SECONDS):
            if budget.now() > deadline + _WATCH_SECONDS:
                stop[0] = 1

    if deadline < math.inf:
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield stop
    finally:
        done.set()
    if stop[0]:
        budget.tick()


def table_of(group: Group) -> tuple[Elements, Elements]:
    """A group's Cayley table, numbered as in `group.listed`, and the numbers of its generators.

    Row xg is row x composed with row g.
    """
    number, n = group.numbers, group.order
    rows = []
    for g in group.span(group.generators, n)[0]:
        tick()
        rows.append(np.array([number[group.multiply(g, x)] for x in group.listed], np.intp))
    table = np.empty((n, n), np.uint16)
    table[0] = np.arange(n)
    reached, seen = [0], {0}
    for x in reached:
        tick()
        for row in rows:
            if (product := int(table[x, row[0]])) not in seen:
                seen.add(product)
                reached.append(product)
                table[x].take(row, out=table[product], mode="clip")
    return table, np.array([row[0] for row in rows], np.uint16)


@kernel
def fill_polycyclic(table: Elements, primes: Numbers, relations: Numbers) -> Elements:
    """Fill the Cayley table of a polycyclic presentation, and return the generators.

    There are none if the presentation is inconsistent, by Hölder's conditions on cyclic extensions.

    The subgroup H of the later generators is the table's top left corner, and is extended by g.
    Since (g^e h)(g^f k) = g^(e+f) (h^(g^f) k), each new block of a row is a row of H, shifted.
    """
    count = len(primes)
    generators = np.empty(count, np.uint16)
    conjugate = np.empty(len(table), np.uint16)
    turned = np.empty(len(table), np.uint16)
    table[0, 0], conjugate[0], m, at = 0, 0, 1, len(relations)
    for i in range(count - 1, -1, -1):
        at -= count - i
        p, power = primes[i], relations[at]
        for j in range(count - i):
            if not 0 <= relations[at + j] < m:
                return generators[:0]
        for j in range(count - 1, i, -1):
            later = wide(generators[j])
            image = table[later, relations[at + j - i]]
            for h in range(later, later * primes[j]):
                conjugate[h] = table[image, conjugate[h - later]]
        for h in range(m):
            turned[h] = h
        for f in range(p):
            for e in range(0 if f else 1, p):
                wraps = e + f >= p
                shift = np.uint16((e + f - p if wraps else e + f) * m)
                for h in range(m):
                    source = table[table[power, turned[h]] if wraps else turned[h]]
                    target = table[e * m + h, f * m :]
                    for k in range(m):
                        target[k] = source[k] + shift
            for h in range(m):
                turned[h] = conjugate[turned[h]]
        # Hölder: g must act as an automorphism that fixes g^p, and its pth power as g^p does.
        sound = conjugate[power] == power
        for h in range(m):
            sound &= table[power, turned[h]] == table[h, power]
        for j in range(i + 1, count):
            g = generators[j]
            for h in range(m):
                sound &= conjugate[table[g, h]] == table[conjugate[g], conjugate[h]]
        if not sound:
            return generators[:0]
        generators[i] = m
        m *= p
    return generators


@kernel
def element_orders(table: Elements) -> Elements:
    """The order of each element.

    One walk round a cyclic subgroup gives the orders of all its elements.
    """
    orders = np.zeros(len(table), np.uint16)
    for x in range(len(table) - 1, -1, -1):
        if orders[x]:
            continue
        order, power = 1, x
        while power:
            order, power = order + 1, wide(table[x, power])
        for exponent in range(1, order + 1):
            power = wide(table[x, power])
            if not orders[power]:
                divisor, rest = order, exponent
                while rest:
                    divisor, rest = rest, divisor % rest
                orders[power] = order // divisor
    return orders


@kernel
def extend(
    table: Elements,
    coset: Elements,
    members: Elements,
    inside: Flags,
    size: int,
    generators: Elements,
    most: int,
) -> int:
    """Grow the subgroup `members[:size]` to the one that `generators` give, and return its size.

    This is the inductive step of Dimino's algorithm.

    It works modulo a normal subgroup, whose cosets `coset` names by their least elements, and adds
    whole cosets of the old subgroup. Past `most` members it undoes its work and returns 0.
    """
    total, at = size, 0
    while at < total:
        for generator in generators:
            new = coset[table[generator, members[at]]]
            if inside[new]:
                continue
            if total + size > most:
                retract(members, inside, size, total)
                return 0
            for i in range(size):
                member = coset[table[new, members[i]]]
                members[total + i], inside[member] = member, 1
            total += size
        at += size
    return total


@kernel
def retract(members: Elements, inside: Flags, size: int, total: int) -> None:
    """Undo `extend`: take `members[size:total]` out of the subgroup."""
    for i in range(size, total):
        inside[members[i]] = 0


@kernel
def counting(n: int) -> Elements:
    """The elements 0 to n - 1, which name the cosets of the trivial subgroup."""
    elements = np.empty(n, np.uint16)
    for x in range(n):
        elements[x] = x
    return elements
