"""What a group's page shows beyond the answer: neighbours and familiar names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import count, takewhile

from kb.core.errors import BadInput
from kb.groups.algebra.group import Group
from kb.groups.answers import CayleyTable, GameVerdict, GroupAnswer
from kb.groups.catalogue import small_groups
from kb.groups.limits import is_listed
from kb.groups.notation.groups import parse_group


def neighbours(answer: GroupAnswer) -> list[str]:
    """The labels before and after this one among the catalogue's groups of the same order."""
    order, number = answer.group_order, answer.group_id
    if not (order and number and is_listed(order)):
        return []
    last = small_groups.count(order) or 0
    return [f"{order}.{each}" for each in (number - 1, number + 1) if 1 <= each <= last]


def has_other_notation(answer: GroupAnswer) -> bool:
    """Whether the group's name gives a notation for its elements other than the catalogue's."""
    with suppress(BadInput):
        return bool(answer.label and answer.name and not parse_group(answer.name).number)
    return False


def renamed(answer: GroupAnswer, names: Mapping[str, str] | None) -> GroupAnswer:
    """An answer in which the elements have other names, and come in the order of those."""
    if not names:
        return answer
    place = {own: i for i, own in enumerate(names)}

    def each(elements: Iterable[str]) -> tuple[str, ...]:
        return tuple(names[own] for own in elements)

    def ordered(elements: Iterable[str]) -> tuple[str, ...]:
        return each(sorted(elements, key=place.__getitem__))

    def verdict(found: GameVerdict) -> GameVerdict:
        return replace(
            found,
            winning_moves=ordered(found.winning_moves),
            legal_moves=found.legal_moves and ordered(found.legal_moves),
            best_move=found.best_move and names[found.best_move],
        )

    if structure := answer.structure:
        classes = (replace(c, generators=each(c.generators)) for c in structure.classes)
        structure = replace(structure, classes=tuple(classes))
    if table := answer.cayley_table:
        old = list(map(table.elements.index, names))
        new = [place[own] for own in table.elements]
        products = tuple(tuple([new[table.products[x][y]] for y in old]) for x in old)
        table = CayleyTable(elements=each(names), products=products)
    return replace(
        answer,
        chosen=answer.chosen and each(answer.chosen),
        generated=answer.generated and ordered(answer.generated),
        barnes_witness=answer.barnes_witness and names[answer.barnes_witness],
        gen=verdict(answer.gen),
        dng=answer.dng and verdict(answer.dng),
        structure=structure,
        cayley_table=table,
    )


def generator_names(names: Mapping[str, str] | None) -> list[tuple[str, str]]:
    """Each of g1, g2, ... with its familiar name, if the elements have such names."""
    own = (f"g{i}" for i in count(1))
    return [(g, names[g]) for g in takewhile(names.__contains__, own)] if names else []


def orders_of_elements(group: Group) -> list[tuple[int, int]]:
    """Each order that an element has, with the number of such elements.

    >>> orders_of_elements(parse_group("S3"))
    [(1, 1), (2, 3), (3, 2)]
    """
    return sorted(Counter(group.element_orders().values()).items())
