"""Familiar names for the elements of a group from the catalogue, which has only g1, g2, ...

They are those of the group's name, carried over by an isomorphism: permutations for S4, r and f for
D4, and i, j and k for Q8.
"""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import product
from operator import getitem
from typing import NamedTuple

from kb.groups.algebra.families import Cyclic, Product
from kb.groups.algebra.group import Element, Group, power_text
from kb.groups.algebra.polycyclic import Q8, QUATERNIONS, Polycyclic
from kb.groups.catalogue import names
from kb.groups.catalogue.isomorphism import Map, isomorphism
from kb.groups.limits import SMALL_KEPT
from kb.groups.notation import composite

_FAMILIAR = re.compile(r"(?:(?:[ZSAD][0-9]+|Q8)(?: x |$))+")
_UNITS = {QUATERNIONS.get(name, 0): name for name in ("1", "-1", "i", "-i", "j", "-j", "k", "-k")}
_TRIES = 5_000


class Model(NamedTuple):
    """A group in a familiar notation, with an isomorphism from it to the catalogue's."""

    group: Group
    onto: Map


@lru_cache(maxsize=SMALL_KEPT)
def model(group: Group) -> Model | None:
    """The group that a catalogue group's name gives, if that has a notation of its own."""
    name = names.name_of(group.number) if isinstance(group, Polycyclic) else None
    if not name or name == "Q8" or not _FAMILIAR.fullmatch(name):
        return None
    source = composite.read(name, "geometric")
    found = isomorphism(source, group, _TRIES)
    return Model(source, found) if found else None


@lru_cache(maxsize=SMALL_KEPT)
def element_names(group: Group) -> dict[str, str] | None:
    """The familiar name of each element, by its own name; None if they would be the same.

    They come in the familiar order.

    >>> element_names(composite.read("Q8", "geometric"))["g1*g2"]
    'k'
    """
    factors = group.factors if isinstance(group, Product) else [group]
    if not any(each.number == Q8 or model(each) for each in factors):
        return None
    return {group.write(x): name for x, name in _names(group).items()}


def _names(group: Group) -> dict[Element, str]:
    if isinstance(group, Product):
        parts = [_names(factor) for factor in group.factors]
        return {x: f"[{','.join(map(getitem, parts, x))}]" for x in product(*parts)}
    if not (found := model(group)):
        return _UNITS if group.number == Q8 else {x: group.write(x) for x in group.listed}
    if isinstance(found.group, Cyclic):
        # Numbers would mislead, since 1 is the identity in the catalogue's notation.
        return {found.onto[k]: power_text("a", k) or "e" for k in found.group.listed}
    return {found.onto[x]: name for x, name in _names(found.group).items()}
