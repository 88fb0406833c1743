"""The names and the structure descriptions of groups, and the SmallGroup numbers that they fit.

A description is no key: several groups may have the same one, and one group may be described in
other ways too. An order has a description for each of its groups, or for none.
"""

from __future__ import annotations

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from math import gcd, lcm

from kb.core import resources
from kb.groups.algebra.families import Cyclic, Product
from kb.groups.algebra.group import Group, Number
from kb.groups.catalogue import small_groups
from kb.groups.limits import is_listed

# Names of groups, and the SmallGroup numbers that they stand for.
# By the Krull-Schmidt theorem two direct products are isomorphic exactly when their indecomposable
# factors are, so a product of named groups is identified by sorting those, with no search.


_FAMILY = re.compile(r"(Z|Dic|D|S|A)([0-9]+)")
_NAME = re.compile(r"[A-Za-z]+[0-9(,)]+")
_ALIASES = {
    **dict.fromkeys(("S1", "A1", "A2"), ("Z1",)),
    **dict.fromkeys(("S2", "D1"), ("Z2",)),
    "A3": ("Z3",),
    "D2": ("Z2", "Z2"),
    "D3": ("S3",),
    "Dic1": ("Z4",),
    "Dic2": ("Q8",),
}


@cache
def _rows() -> list[tuple[Number, str]]:
    _, *rows = csv.reader(resources.read("data/groups/names.csv").splitlines())
    return [((int(order), int(group_id)), name) for order, group_id, name in rows]


@cache
def _names() -> dict[Number, str]:
    return dict(reversed(_rows()))


def name_of(number: Number) -> str | None:
    """The name of the group with this order and SmallGroup number, or None if it has none.

    >>> name_of((12, 4)), name_of((20, 3))
    ('D6', None)
    """
    return _names().get(number)


def number_of(name: str) -> Number | None:
    """The order and SmallGroup number for a name, spelled as in data/groups/names.csv."""
    return next((number for number, listed in _rows() if listed == name), None)


@cache
def _by_factors(order: int) -> dict[str, Number]:
    return {canonical(name.split(" x ")): number for number, name in _rows() if number[0] == order}


def recognise(group: Group) -> tuple[Number | None, str | None]:
    """A group's SmallGroup number and name, as far as they follow from how it was given."""
    if group.number:
        return group.number, name_of(group.number)
    if not (parts := factors_by_name(group)):
        return None, None
    name = canonical(parts)
    if not is_listed(group.order):
        return None, name
    number = _by_factors(group.order).get(name)
    return number, name_of(number) if number else None


def factors_by_name(group: Group) -> list[str] | None:
    """The names of a group's direct factors, as it was given, or None if one of them has none."""
    factors = group.factors if isinstance(group, Product) else (group,)
    given = (name_of(each.number) if each.number else each.text for each in factors)
    parts = [part for name in given for part in (name or "").split(" x ")]
    return parts if all(map(_NAME.fullmatch, parts)) else None


def canonical(parts: Iterable[str]) -> str:
    """The canonical name of a direct product, which is the same for isomorphic products.

    >>> canonical(["D6", "Z3"]), canonical(["Z2", "D501"])
    ('Z6 x S3', 'D1002')
    """
    pieces = [piece for part in parts for piece in _indecomposable(part)]
    cyclic = invariant_factors(int(piece[1:]) for piece in pieces if piece[0] == "Z")
    others = sorted((piece for piece in pieces if piece[0] != "Z"), key=lambda x: (len(x), x))
    if cyclic == [2] and len(others) == 1 and re.fullmatch("D[0-9]*[13579]", others[0]):
        return f"D{2 * int(others[0][1:])}"
    return " x ".join([*(Cyclic(n).text for n in cyclic), *others]) or "Z1"


def _indecomposable(name: str) -> tuple[str, ...]:
    """The directly indecomposable factors of a named group. Cyclic groups are left whole."""
    if name in _ALIASES:
        return _ALIASES[name]
    match = _FAMILY.fullmatch(name)
    if match and match[1] == "D" and int(match[2]) % 4 == 2:
        return "Z2", *_indecomposable(f"D{int(match[2]) // 2}")
    return (name,)


def invariant_factors(orders: Iterable[int]) -> list[int]:
    """The invariant factors of a product of cyclic groups, each dividing the next.

    >>> invariant_factors([6, 1, 4])
    [2, 12]
    """
    factors = list(orders)
    for j in range(len(factors)):
        for i in range(j):
            factors[i], factors[j] = gcd(factors[i], factors[j]), lcm(factors[i], factors[j])
    return [n for n in factors if n > 1]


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


@cache
def labels_by_text() -> dict[str, str]:
    """The label for each name, and for each description that is a direct product of names."""
    _, *rows = csv.reader(_file().splitlines())
    plain = {
        from_gap(text): f"{n}.{i}" for n, i, text in rows if ":" not in text and "." not in text
    }
    return plain | {name: "{}.{}".format(*number) for number, name in _rows()}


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
    """Describe some groups of one order by their labels and the invariants that differ.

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
