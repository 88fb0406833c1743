"""Reading elements: each is any word in the group's own notation."""

from __future__ import annotations

import re
from contextlib import suppress

from kb.core.budget import tick
from kb.core.errors import BadInput, TooLarge, quoted
from kb.core.limits import NESTING
from kb.groups.algebra import cycle_notation
from kb.groups.algebra.cayley import Tabulated
from kb.groups.algebra.families import Cyclic, Dihedral, Product
from kb.groups.algebra.group import Element, Group
from kb.groups.algebra.permutations import Permutations
from kb.groups.notation import familiar
from kb.groups.notation.latex import check_nesting, closing, inside, integer, plain_text, split

_EXPONENT = re.compile(r" ?\^ ?(-?[0-9]+)")
_DIGITS = re.compile("([0-9]+)")
_TIMES = re.compile(r" ?(\*)? ?")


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
        if inside(whole, "[") and familiar.model(group):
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
        if model := familiar.model(group):
            with suppress(_Unreadable):
                return model.onto[_element(model.group, word, depth)]
        raise
    if isinstance(group, Permutations) and not group.holds(element):
        raise _Unreadable("the group does not hold that permutation")
    return element


def _word(group: Group, text: str, depth: int) -> Element:
    if depth > NESTING:
        raise TooLarge(f"an element's brackets are nested more than {NESTING} deep")
    if not text:
        raise _Unreadable("something is missing between commas or brackets")
    product, at = group.identity, 0
    while True:
        tick()
        factor, at = _factor(group, text, at, depth)
        # Slides and blackboards write r2 for r^2.
        bare = isinstance(group, (Cyclic, Dihedral)) and text[at - 1].isalpha()
        if power := _EXPONENT.match(text, at) or (bare and _DIGITS.match(text, at)):
            factor, at = group.power(factor, integer(power[1])), power.end()
        product = group.multiply(product, factor)
        if at == len(text):
            return product
        at = times.end() if (times := _TIMES.match(text, at)) else at


def _factor(group: Group, text: str, at: int, depth: int) -> tuple[Element, int]:
    if isinstance(group, Permutations) and (run := cycle_notation.CYCLES.match(text, at)):
        if run[0].count("(") > 1 and _EXPONENT.match(text, run.end()):
            raise _Unreadable(
                "its power has two readings, that of the last cycle and that of them all; "
                "add brackets, as in ((1,2)(3,4,5))^2"
            )
        if (permutation := cycle_notation.read(run[0], group.degree)) is None:
            raise _Unreadable(f"its points are 1 to {group.degree}")
        return permutation, run.end()
    symbols = group.symbols
    numbered = not isinstance(group, (Cyclic, Dihedral))
    for symbol in sorted((s for s in symbols if text.startswith(s, at)), key=len, reverse=True):
        end = at + len(symbol)
        # In a table whose names are 1 and 2, 12 is no product.
        if not (numbered and text[end : end + 1].isdigit()):
            return symbols[symbol], end
    if text[at : at + 1] in ("(", "["):
        if (close := closing(text, at)) is None:
            raise _Unreadable("a bracket is not closed")
        return _bracketed(group, text[at], text[at + 1 : close].strip(), depth + 1), close + 1
    if text == "1" and not isinstance(group, (Cyclic, Product, Tabulated)):
        return group.identity, 1
    raise _Unreadable(_notation(group))


def _bracketed(group: Group, opener: str, text: str, depth: int) -> Element:
    parts = split(text, ",")
    if opener == "(" and len(parts) == 1:
        return _word(group, text, depth)
    if not isinstance(group, Product) or len(parts) != len(group.factors):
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
