"""A lookup's question, and its stored row, with the moves put into the question's notation."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from itertools import compress
from typing import TYPE_CHECKING, Any

from kb.core.basis import Basis
from kb.core.errors import BadInput, NotBuilt
from kb.core.limits import check_text
from kb.groups.algebra.group import Group, Number
from kb.groups.algebra.polycyclic import Polycyclic
from kb.groups.answers import Diagram, GameVerdict, Invariants, StructureClass
from kb.groups.catalogue import small_groups
from kb.groups.catalogue.isomorphism import isomorphism
from kb.groups.limits import LARGEST_TABLE, LOADED
from kb.groups.notation.cayley_csv import read_table
from kb.groups.notation.groups import parse_group
from kb.groups.notation.named import Unlisted, gap_reading, parse_convention
from kb.groups.tables import CLASSES, GROUPS
from kb.text.brackets import check_nesting
from kb.text.flags import truth

if TYPE_CHECKING:
    from kb.store.datasets import Store


@dataclass(frozen=True)
class Question:
    """A group, the elements chosen in it, and whether its structure diagram is wanted.

    `chosen` stays text, since it can take long to learn whether a group contains a permutation.
    `gap_reading` is the group that GAP would have meant by the text, if that is another one.
    """

    group: Group | Unlisted
    chosen: str = ""
    diagram: bool = False
    gap_reading: str | None = None

    @classmethod
    def parse(
        cls,
        group: str | None,
        chosen: str | None = None,
        table: str | None = None,
        diagram: str | None = None,
        convention: str | None = None,
    ) -> Question:
        """Read a lookup's parameters, of which `group` or `table` must be given."""
        if chosen:
            check_text(chosen, "chosen")
            check_nesting(chosen, "chosen")
        wanted, reading = truth(diagram, "diagram", default=False), parse_convention(convention)
        # A form sends its empty fields too.
        if group and table:
            raise BadInput("both a group and a Cayley table are given; give one of them")
        if table is not None and not group:
            return cls(read_table(table), chosen or "", wanted)
        if group is None:
            raise BadInput(
                "the parameter group is missing; it is a name, a SmallGroup number or generators, "
                "as in group=D4. A Cayley table may be given instead"
            )
        found = parse_group(group, reading)
        meant = None if reading == "gap" else gap_reading(group)
        if meant and gap_reading(meant):  # With Z for C, it no longer looks like GAP's own.
            meant = meant.replace("C", "Z")
        return cls(found, chosen or "", wanted, meant)


BASIS = Basis("stored", "read from groups, which was computed from the structure classes")

# A search that needs more is left to a worker, which computes the moves instead.
_TRIES = 300
_CLASS_FIELDS = [field.name for field in fields(StructureClass)]


@dataclass(frozen=True)
class StoredGroup:
    """The columns of the table `groups` that a lookup needs.

    `invariants` is None in a file of a format that lacks some of them.
    """

    invariants: Invariants | None
    presentation: str
    is_cyclic: bool
    gen_nim: int | None
    dng_nim: int | None
    gen_winning_moves: list[str]
    dng_winning_moves: list[str]
    barnes_witness: str | None


_INVARIANTS_FROM = len(fields(StoredGroup)) - 1


def row(store: Store | None, number: Number | None) -> StoredGroup | None:
    """A group's stored row, or None if no built table has it."""
    if store and number and number[0] <= LARGEST_TABLE and number[1] < 2**31:
        for found in GROUPS.find(store, *number):
            invariants = Invariants(*found[_INVARIANTS_FROM:])
            is_whole = invariants.exponent is not None
            return StoredGroup(invariants if is_whole else None, *found[:_INVARIANTS_FROM])
    return None


def diagram(store: Store, number: Number) -> Diagram | None:
    """A group's stored structure diagram, in the catalogue's notation, at the empty position."""
    classes = [
        StructureClass(**dict(zip(_CLASS_FIELDS, map(_frozen, found), strict=True)))
        for found in sorted(map(tuple, CLASSES.find(store, *number)))
    ]
    return Diagram(classes=tuple(classes), current=0) if classes else None


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


def loaded(store: Store | None, number: Number) -> Group | None:
    """The stored group of this number from a user's catalogue, or None.

    Raises NotFound if that catalogue has fewer groups of the order.
    """
    if store:
        with suppress(NotBuilt):
            small_groups.check_exists(
                number, store.open("groups").bounds.get(f"{LOADED}{number[0]}")
            )
    found = row(store, number)
    return small_groups.from_presentation(number, found.presentation) if found else None


def _in_proper_subgroups(cyclic: Group) -> list[bool]:
    """Whether each element of a cyclic group fails to generate it."""
    if isinstance(cyclic, Polycyclic) and (found := cyclic.non_generators()):
        return found
    orders = cyclic.element_orders()
    return [orders[x] < cyclic.order for x in cyclic.listed]


def verdicts(
    group: Group, number: Number, found: StoredGroup
) -> tuple[GameVerdict, GameVerdict, str | None] | None:
    """The verdicts of GEN and DNG on the empty position, and Barnes's witness, from a row.

    None if the row has no values, or a short search finds no isomorphism to translate its moves.
    """
    if found.gen_nim is None or found.dng_nim is None:
        return None
    everything = proper = group.texts
    renamed: Callable[[str], str] = str
    if (found.gen_nim or found.dng_nim) and not group.number:
        listed = small_groups.from_presentation(number, found.presentation)
        if not (mapped := isomorphism(listed, group, _TRIES)):
            return None
        renamed = {listed.write(x): group.write(image) for x, image in mapped.items()}.__getitem__
    if found.is_cyclic:
        proper = tuple(compress(everything, _in_proper_subgroups(group)))

    def verdict(value: int, moves: list[str], legal: tuple[str, ...]) -> GameVerdict:
        winning = tuple(filter(set(map(renamed, moves)).__contains__, legal)) if moves else ()
        return GameVerdict(
            nim_value=value,
            outcome="N" if value else "P",
            winning_moves=winning,
            winning_moves_complete=True,
            legal_moves=legal,
            best_move=(winning or legal)[0],
        )

    return (
        verdict(found.gen_nim, found.gen_winning_moves, everything),
        verdict(found.dng_nim, found.dng_winning_moves, proper),
        found.barnes_witness and renamed(found.barnes_witness),
    )
