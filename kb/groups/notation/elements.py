"""Reading elements: each is any word in the group's own notation."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import lru_cache
from itertools import product
from operator import getitem
from typing import NamedTuple

from kb.core.budget import tick
from kb.core.errors import BadInput, quoted
from kb.groups.algebra import permutations
from kb.groups.algebra.cayley import Tabulated
from kb.groups.algebra.families import Cyclic, Dihedral, Product
from kb.groups.algebra.group import Element, Group, power_text
from kb.groups.algebra.permutations import Permutations
from kb.groups.algebra.polycyclic import Q8, QUATERNIONS, Polycyclic
from kb.groups.catalogue import names
from kb.groups.catalogue.isomorphism import Map, isomorphism
from kb.groups.limits import SMALL_KEPT
from kb.groups.notation import composite
from kb.groups.notation.plain_text import integer, plain_text
from kb.groups.notation.words import WordParser
from kb.text.brackets import check_nesting, closing, inside, split

# Familiar names for the elements of a group from the catalogue, which has only g1, g2, ...
# They are those of the group's name, carried over by an isomorphism: permutations for S4, r and f
# for D4, and i, j and k for Q8.


_FAMILIAR = re.compile(r"(?:(?:[ZSAD][0-9]+|Q8)(?: x |$))+")
_UNITS = {QUATERNIONS.get(name, 0): name for name in ("1", "-1", "i", "-i", "j", "-j", "k", "-k")}
_TRIES = 5_000


class Model(NamedTuple):
    """A group in a familiar notation, with an isomorphism from it to the catalogue's."""

    group: Group
    onto: Map


@lru_cache(maxsize=SMALL_KEPT)
def familiar_model(group: Group) -> Model | None:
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
    if not any(each.number == Q8 or familiar_model(each) for each in factors):
        return None
    return {group.write(x): name for x, name in _names(group).items()}


def _names(group: Group) -> dict[Element, str]:
    if isinstance(group, Product):
        parts = [_names(factor) for factor in group.factors]
        return {x: f"[{','.join(map(getitem, parts, x))}]" for x in product(*parts)}
    if not (found := familiar_model(group)):
        return _UNITS if group.number == Q8 else {x: group.write(x) for x in group.listed}
    if isinstance(found.group, Cyclic):
        # Numbers would mislead, since 1 is the identity in the catalogue's notation.
        return {found.onto[k]: power_text("a", k) or "e" for k in found.group.listed}
    return {found.onto[x]: name for x, name in _names(found.group).items()}


_EXPONENT = re.compile(r" ?\^")
_DIGITS = re.compile("([0-9]+)")


class _Unreadable(Exception):
    """Why a word names no element."""


def parse_elements(group: Group, text: str) -> tuple[Element, ...]:
    """Read a list of distinct elements of a group. Raises BadInput, naming the entry at fault.

    >>> D5 = Dihedral(5)
    >>> [D5.write(x) for x in parse_elements(D5, "r^2,frf,r^0")]
    ['r^2', 'r^4', 'e']
    """
    if not text:
        return ()
    check_nesting(text, "chosen")
    try:
        return _distinct(group, _entries(group, text))
    except BadInput:
        # In the catalogue's notation [x,y] is a list, but it may be a familiar name of one element.
        whole = plain_text(text)
        if inside(whole, "[") and familiar_model(group):
            with suppress(_Unreadable):
                return (_element(group, whole),)
        raise


def _distinct(group: Group, entries: list[str]) -> tuple[Element, ...]:
    words: dict[Element, str] = {}
    for place, word in enumerate(entries, 1):
        tick()
        try:
            element = _element(group, word)
        except _Unreadable as error:
            where = quoted(group.text) if group.text else "the table"
            raise BadInput(
                f"{quoted(word)}, entry {place} of chosen, is not an element of {where}: {error}"
            ) from None
        if element in words:
            raise BadInput(
                f"chosen repeats the element {quoted(group.write(element))}, as "
                f"{quoted(words[element])} and as {quoted(word)}; an element is chosen only once"
            )
        words[element] = word
    return tuple(words)


def _entries(group: Group, text: str) -> list[str]:
    if isinstance(group, Tabulated):
        # A table's names are the user's own, and may hold any brackets.
        if text.strip() in group.symbols:
            return [text.strip()]
        if all(entry.strip() in group.symbols for entry in text.split(",")):
            return [entry.strip() for entry in text.split(",")]
        return split(text, ",") if text.strip() else []
    text = plain_text(text)
    if (listed := inside(text, "{<" if isinstance(group, Product) else "{<[")) is not None:
        text = listed
    return split(text, ",;") if text else []


def _element(group: Group, word: str, depth: int = 0) -> Element:
    if word in group.symbols:
        return group.symbols[word]
    if isinstance(group, Cyclic) and re.fullmatch("-?[0-9]+", word):
        if not 0 <= integer(word) < group.n:
            raise _Unreadable(_notation(group))
        return integer(word)
    try:
        element = _word(group, word, depth)
    except _Unreadable:
        if model := familiar_model(group):
            with suppress(_Unreadable):
                return model.onto[_element(model.group, word, depth)]
        raise
    if isinstance(group, Permutations) and not group.holds(element):
        raise _Unreadable("the group does not hold that permutation")
    return element


def _word(group: Group, text: str, depth: int) -> Element:
    if not text:
        raise _Unreadable("something is missing between commas or brackets")
    parser = _Elements(text, group)
    element = parser.word(depth)
    if parser.at < len(text):
        raise parser.unreadable()
    return element


class _Elements(WordParser[Element]):
    """The parser of one element. Commas in brackets make a cycle, or an element of a product."""

    openers, has_commutators = "(", False

    def __init__(self, text: str, group: Group) -> None:
        super().__init__(text)
        self._group = group

    def multiply(self, x: Element, y: Element) -> Element:
        return self._group.multiply(x, y)

    def power(self, x: Element, exponent: int) -> Element:
        return self._group.power(x, exponent)

    def unreadable(self) -> _Unreadable:
        is_open = self.text.count("(") + self.text.count("[") > self.text.count(
            ")"
        ) + self.text.count("]")
        return _Unreadable("a bracket is not closed" if is_open else _notation(self._group))

    def symbol(self, depth: int) -> Element | None:
        group, text, at = self._group, self.text, self.at
        if isinstance(group, Permutations) and (run := permutations.CYCLES.match(text, at)):
            return self._cycles(run, group.degree)
        takes_digits = isinstance(group, (Cyclic, Dihedral))
        names = sorted((s for s in group.symbols if text.startswith(s, at)), key=len, reverse=True)
        for name in names:
            digits = _DIGITS.match(text, at + len(name))
            # Slides and blackboards write r2 for r^2.
            if digits and takes_digits and name[-1].isalpha():
                self.at = digits.end()
                return group.power(group.symbols[name], integer(digits[0]))
            # In a table whose names are 1 and 2, 12 is no product.
            if takes_digits or not digits:
                self.at += len(name)
                return group.symbols[name]
        if isinstance(group, Product) and self.sees("([") and (close := closing(text, at)):
            parts = split(text[at + 1 : close], ",")
            if len(parts) > 1 or text[at] == "[":
                self.at = close + 1
                return _of_product(group, parts, depth + 1)
        if text == "1" and not isinstance(group, (Cyclic, Product, Tabulated)):
            self.at = 1
            return group.identity
        return None

    def _cycles(self, run: re.Match[str], degree: int) -> Element:
        if run[0].count("(") > 1 and _EXPONENT.match(self.text, run.end()):
            raise _Unreadable(
                "its power has two readings, that of the last cycle and that of them all; "
                "add brackets, as in ((1,2)(3,4,5))^2"
            )
        if (permutation := permutations.read(run[0], degree)) is None:
            raise _Unreadable(f"its points are 1 to {degree}")
        self.at = run.end()
        return permutation


def _of_product(group: Product, parts: list[str], depth: int) -> Element:
    if len(parts) != len(group.factors):
        raise _Unreadable(_notation(group))
    elements = []
    for place, (factor, part) in enumerate(zip(group.factors, parts, strict=True), 1):
        try:
            elements.append(_element(factor, part, depth))
        except _Unreadable as error:
            where = quoted(str(factor.text))
            raise _Unreadable(f"its part {place} is not in {where}: {error}") from None
    return tuple(elements)


def _notation(group: Group) -> str:
    if isinstance(group, Cyclic):
        return f"its elements are the numbers from 0 to {quoted(str(group.n - 1))[1:-1]}, or a^k"
    if isinstance(group, Dihedral):
        return "its elements are words in r and f, such as e, r^2 and rf"
    if isinstance(group, Product):
        example = quoted(group.write(group.identity))
        return f"an element has {len(group.factors)} parts, as in {example}"
    if isinstance(group, Permutations):
        return "its elements are permutations in cycles, such as (1,2)(3,4), and () is the identity"
    if isinstance(group, Tabulated):
        return f"its elements are {quoted(', '.join(group.names), 80)}"
    return f"its elements are words in {', '.join(group.symbols)}"
