"""The maximal subgroups of a group: from a chief series if it is solvable, else from its lattice.

A subgroup M above L with MN = G and M ∩ N = L is maximal when N/L is an abelian chief factor.
Each maximal subgroup arises so just once, where L is the last term of the series that it holds.
"""

import numpy as np

from kb.core.budget import tick
from kb.core.errors import OverBudget
from kb.core.jit import bit, kernel
from kb.groups.kernels.cayley import Elements, Flags, Masks, counting, extend, retract, wide

_MOST_BYTES = 256 << 20
# What Python spends on a key of a set, beside its bytes.
_KEY_BYTES = 100


def maximal_by_lattice(table: Elements, generators: Elements) -> Masks:
    """For each element, the mask of the maximal subgroups that contain it.

    Every subgroup is reached by adding one element at a time, and is compared as a set.
    """
    n = len(table)
    inverses = table[generators].argmin(axis=1)
    conjugations = [table[table[g], h] for g, h in zip(generators, inverses, strict=True)]
    trivial = (np.arange(n) == 0).view(np.uint8)
    seen = {_key(trivial)}
    waiting = [(trivial, np.empty(0, np.uint16))]
    maximal: list[Flags] = []
    while waiting:
        tick()
        subgroup, given = waiting.pop()
        added, above = _extensions(table, subgroup.copy(), given)
        if not len(added):
            maximal += _conjugates(subgroup, conjugations).values()
        for element, larger in zip(added, above, strict=True):
            if _key(larger) not in seen:
                seen.update(_conjugates(larger, conjugations))
                waiting.append((larger.copy(), np.append(given, element)))
                if len(seen) * (n // 8 + _KEY_BYTES) + len(waiting) * n > _MOST_BYTES:
                    raise OverBudget("the group has too many subgroups to hold in memory")
    held = np.zeros((n, (len(maximal) + 63) // 64 * 64), np.uint8)
    held[:, : len(maximal)] = np.transpose(maximal)
    return np.packbits(held, axis=1, bitorder="little").view("<u8").astype(np.uint64)


def _key(subgroup: Flags) -> bytes:
    return np.packbits(subgroup).tobytes()


def _conjugates(subgroup: Flags, conjugations: list[Elements]) -> dict[bytes, Flags]:
    found, waiting = {_key(subgroup): subgroup}, [subgroup]
    for each in waiting:
        tick()
        for conjugation in conjugations:
            image = each.take(conjugation)
            if found.setdefault(_key(image), image) is image:
                waiting.append(image)
    return found


@kernel
def _extensions(table: Elements, inside: Flags, given: Elements) -> tuple[Elements, Flags]:
    """The proper subgroups ⟨H, x⟩ above H, with their x: one x from each double coset of H."""
    n, size = len(table), 0
    members, coset, tried = np.empty(n, np.uint16), counting(n), np.zeros(n, np.uint8)
    for x in range(n):
        if inside[x]:
            members[size], tried[x] = x, 1
            size += 1
    generators = np.empty(len(given) + 1, np.uint16)
    for i in range(len(given)):
        generators[i] = given[i]
    added, above, count = np.empty(n // size, np.uint16), np.empty((n // size, n), np.uint8), 0
    for x in range(n):
        if tried[x]:
            continue
        for i in range(size):
            left = table[members[i], x]
            if not tried[left]:
                for j in range(size):
                    tried[table[left, members[j]]] = 1
        generators[-1] = x
        total = extend(table, coset, members, inside, size, generators, n // 2)
        if total:
            for y in range(n):
                above[count, y] = inside[y]
            added[count] = x
            count += 1
            retract(members, inside, size, total)
    return added[:count], above[:count]


# No chain of subgroups is longer in a table of 16-bit elements.
_DEPTH = 17


@kernel
def maximal_by_chief_series(table: Elements, generators: Elements, stop: Flags) -> Masks:
    """For each element, the mask of the maximal subgroups that contain it.

    There are no rows if the group is not solvable. The chief factors are taken from the top.
    """
    n = len(table)
    cosets = _chief_series(table, generators)
    if not len(cosets):
        return np.zeros((0, 0), np.uint64)
    # Wall: a solvable group has fewer maximal subgroups than elements.
    masks = np.zeros((n // 64 + 1, n), np.uint64)
    count = 0
    for level in range(len(cosets) - 2, -1, -1):
        upper = cosets[level + 1]
        for word in range((count + 63) // 64):
            for x in range(n):
                masks[word, x] = masks[word, upper[x]]
        count = _complements(table, generators, cosets[level], upper, masks, count, stop)
    by_element = np.empty((n, max((count + 63) // 64, 1)), np.uint64)
    for word in range(by_element.shape[1]):
        for x in range(n):
            by_element[x, word] = masks[word, x]
    return by_element


@kernel
def _chief_series(table: Elements, generators: Elements) -> Elements:
    """A chief series from the trivial subgroup up, or no rows if the group is not solvable.

    A term's row gives, for each element, the least element of its coset.
    """
    n = len(table)
    conjugates = np.empty((len(generators), n), np.uint16)
    for i in range(len(generators)):
        g, inverse = generators[i], 0
        while table[g, inverse]:
            inverse += 1
        for x in range(n):
            conjugates[i, table[g, x]] = table[table[g, table[g, x]], inverse]
    cosets = np.empty((_DEPTH, n), np.uint16)
    factor, trial = np.empty(n, np.uint16), np.empty(n, np.uint16)
    inside, spans = np.zeros(n, np.uint8), np.zeros(n, np.uint8)
    for x in range(n):
        cosets[0, x] = x
    level, index = 0, n
    while index > 1:
        lower, upper = cosets[level], cosets[level + 1]
        for x in range(n):
            spans[x], upper[x] = 0, n
        first = 1
        while lower[first] == 0:
            first += 1
        # Shrink a normal closure until each of its elements has the whole of it for closure.
        size, at = _normal_closure(table, conjugates, lower, first, factor, inside, spans), 2
        while at < size:
            less = _normal_closure(table, conjugates, lower, wide(factor[at]), trial, inside, spans)
            at += 1
            if 0 < less < size:
                factor, trial, size, at = trial, factor, less, 2
                for x in range(n):
                    spans[x] = x == factor[1]
        # A chief factor is a power of a simple group, so abelian if one element is central.
        for i in range(size):
            if lower[table[factor[1], factor[i]]] != lower[table[factor[i], factor[1]]]:
                return cosets[:0]
        for x in range(n):
            if lower[x] != x:
                upper[x] = upper[lower[x]]
            elif upper[x] == n:
                for i in range(size):
                    upper[lower[table[x, factor[i]]]] = x
        level, index = level + 1, index // size
    return cosets[: level + 1]


@kernel
def _normal_closure(
    table: Elements,
    conjugates: Elements,
    coset: Elements,
    y: int,
    members: Elements,
    inside: Flags,
    spans: Flags,
) -> int:
    """Compute the normal closure of y modulo a normal subgroup, and return its size.

    It returns 0 on meeting an element of `spans`, whose closures are known. y then joins `spans`.

    A set closed under conjugation and under multiplying by y is closed under y's conjugates.
    """
    members[0], inside[0], size, at, met = 0, 1, 1, 0, False
    while at < size and not met:
        x = members[at]
        for i in range(len(conjugates) + 1):
            new = coset[conjugates[i - 1, x] if i else table[y, x]]
            if not inside[new]:
                members[size], inside[new] = new, 1
                size += 1
                met |= spans[new] != 0
        at += 1
    for i in range(size):
        inside[members[i]] = 0
    spans[y] = 1
    return 0 if met else size


@kernel
def _complements(
    table: Elements,
    generators: Elements,
    lower: Elements,
    upper: Elements,
    masks: Masks,
    count: int,
    stop: Flags,
) -> int:
    """Give each complement of a chief factor the next bit, and return the new count of bits.

    A complement holds exactly one lift of each generator of G/N, and any first few of those
    generate a subgroup no larger than their image does.
    """
    n = len(table)
    members, inside = np.zeros(n, np.uint16), np.zeros(n, np.uint8)
    factor, factor_size = np.empty(n, np.uint16), 0
    for x in range(n):
        if upper[x] == 0 and lower[x] == x:
            factor[factor_size] = x
            factor_size += 1
    tops, lifts = np.empty(_DEPTH, np.uint16), np.empty(_DEPTH, np.uint16)
    sizes, tried = np.zeros(_DEPTH, np.int64), np.zeros(_DEPTH, np.int64)
    inside[0], sizes[0], needed = 1, 1, 0
    for g in generators:
        if not inside[upper[g]]:
            tops[needed] = g
            needed += 1
            sizes[needed] = extend(
                table, upper, members, inside, sizes[needed - 1], tops[:needed], n
            )
    retract(members, inside, sizes[0], sizes[needed])
    depth = 0
    while depth >= 0 and not stop[0]:
        if depth == needed:
            for i in range(sizes[needed]):
                masks[count // 64, members[i]] |= bit(count % 64)
            count += 1
        elif tried[depth] < factor_size:
            lifts[depth] = table[tops[depth], factor[tried[depth]]]
            tried[depth] += 1
            size, most = sizes[depth], sizes[depth + 1]
            if extend(table, lower, members, inside, size, lifts[: depth + 1], most):
                depth += 1
                tried[depth] = 0
            continue
        depth -= 1
        if depth >= 0:
            retract(members, inside, sizes[depth], sizes[depth + 1])
    return count
