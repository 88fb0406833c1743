"""Structure descriptions such as `C3 : C4`, from GAP's StructureDescription.

A description is no key: several groups may have the same one, and one group may be described in
other ways too. An order has a description for each of its groups, or for none.
"""

from __future__ import annotations

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from kb.core import resources
from kb.groups.algebra.group import Group, Number
from kb.groups.catalogue import small_groups

# Past this many elements in all, groups that share a description are only listed.
_MOST_COMPARED = 1_500


@lru_cache(maxsize=256)
def _in_gap(order: int) -> list[str]:
    """GAP's description of each group of an order. The file keeps an order's lines together."""
    text = _file()
    start, last = text.find(f"\n{order},1,"), text.rfind(f"\n{order},")
    lines = text[start + 1 : text.find("\n", last + 1)].splitlines() if start >= 0 else []
    return [description for _, _, description in csv.reader(lines)]


@cache
def _file() -> str:
    return resources.read("data/groups/descriptions.csv")


def from_gap(text: str) -> str:
    """A description of GAP's, where Dn has order n, rewritten so that Dn has order 2n."""
    return re.sub(r"\bD([0-9]+)", lambda match: f"D{int(match[1]) // 2}", text)


def description_of(number: Number) -> str | None:
    """A group's description, in which Dn has order 2n, or None if its order has none here.

    >>> description_of((12, 1)), description_of((16, 11))
    ('C3 : C4', 'C2 x D4')
    """
    order, group_id = number
    texts = _in_gap(order)
    return from_gap(texts[group_id - 1]) if group_id <= len(texts) else None


def of_order(order: int) -> dict[str, list[Number]]:
    """Each description of a group of this order, with the groups that have it."""
    found = defaultdict(list)
    for group_id, text in enumerate(_in_gap(order), 1):
        found[from_gap(text)].append((order, group_id))
    return found


def split_extensions(normal: Number | None, complement: Number | None) -> list[Number]:
    """The semidirect products of two groups with an action that is not trivial, up to order 63.

    >>> split_extensions((3, 1), (8, 3))
    [(24, 6), (24, 8)]
    """
    return [number for number, *factors in _splittings() if factors == [normal, complement]]


@cache
def _splittings() -> list[list[Number]]:
    pairs = re.findall(r"([0-9]+)\.([0-9]+)", resources.read("data/groups/splittings.csv"))
    numbers = [(int(order), int(group_id)) for order, group_id in pairs]
    return [numbers[at : at + 3] for at in range(0, len(numbers), 3)]


def told_apart(numbers: Sequence[Number]) -> str:
    """The labels of some groups of one order, with a few invariants in which they differ.

    >>> told_apart([(20, 1), (20, 3)])
    '20.1 (centre of order 2), 20.3 (centre of order 1)'
    """
    marks: list[tuple[str, ...]] = [() for _ in numbers]
    if len(numbers) * numbers[0][0] <= _MOST_COMPARED:
        groups = [small_groups.group(number) for number in numbers]
        for invariant in _INVARIANTS:
            if len(set(marks)) < len(marks):
                finer = [(*mark, invariant(each)) for mark, each in zip(marks, groups, strict=True)]
                marks = finer if len(set(finer)) > len(set(marks)) else marks
    listed = ", ".join(
        "{}.{}".format(*number) + (f" ({', '.join(mark)})" if mark else "")
        for number, mark in zip(numbers, marks, strict=True)
    )
    return listed if len(set(marks)) == len(marks) else f"{listed}, whose presentations differ"


def _centre(group: Group) -> str:
    times = group.multiply
    central = (all(times(x, g) == times(g, x) for g in group.generators) for x in group.listed)
    return f"centre of order {sum(central)}"


def _involutions(group: Group) -> str:
    count = sum(group.multiply(x, x) == group.identity for x in group.listed) - 1
    return f"{count} involution{'s' * (count != 1)}"


def _squares(group: Group) -> str:
    return f"{len({group.multiply(x, x) for x in group.listed})} squares"


def _orders(group: Group) -> str:
    counts = sorted(Counter(group.element_orders().values()).items())
    return ", ".join(f"{count} elements of order {order}" for order, count in counts if order > 2)


def _derived(group: Group) -> str:
    times, inverse = group.multiply, {x: group.power(x, -1) for x in group.listed}
    pairs = ((x, g) for x in group.listed for g in group.generators)
    commutators = {times(inverse[times(g, x)], times(x, g)) for x, g in pairs}
    return f"derived subgroup of order {len(group.span(commutators)[1])}"


_INVARIANTS: tuple[Callable[[Group], str], ...] = _centre, _involutions, _squares, _orders, _derived
