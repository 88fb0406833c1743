"""The answer to a lookup: a group, and a position in its two games."""

from dataclasses import dataclass
from typing import Literal

from kb.core.basis import Basis
from kb.text.report import Displayed


@dataclass(frozen=True, kw_only=True)
class GameVerdict:
    """The nim-value, outcome and moves of a position in one game. None means unknown.

    `legal_moves` is also None when it is longer than a list may be.
    `best_move` wins if a known move does; else it is any legal move, or None if none is found.
    """

    nim_value: int | None = None
    outcome: Literal["N", "P"] | None = None
    winning_moves: tuple[str, ...] = ()
    winning_moves_complete: bool = False
    legal_moves: tuple[str, ...] | None = None
    best_move: str | None = None


@dataclass(frozen=True, kw_only=True)
class StructureClass:
    """A structure class: the positions that share their least enclosing intersection subgroup.

    It is a node of the structure diagram, with its type, and with `options` for its arrows.
    The class of the generating sets is left out, and `can_generate` is the arrow to it.
    """

    class_id: int
    subgroup_order: int
    generators: tuple[str, ...]
    gen_even: int
    gen_odd: int
    dng_even: int
    dng_odd: int
    deficiency: int
    options: tuple[int, ...]
    can_generate: bool


@dataclass(frozen=True, kw_only=True)
class Diagram:
    """The structure diagram of a group: its structure classes, with the Frattini subgroup's first.

    `current` is the class of the position, or None once it generates the group.
    """

    classes: tuple[StructureClass, ...]
    current: int | None


@dataclass(frozen=True, kw_only=True)
class CayleyTable:
    """A group's multiplication table, with the elements by name.

    `products[i][j]` is the place in `elements` of elements[i] times elements[j].
    """

    elements: tuple[str, ...]
    products: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Invariants:
    """A group's invariants, named as the columns of the table `groups`.

    The last two come from the structure classes, and are None if those are too many.
    """

    is_cyclic: bool
    is_abelian: bool
    is_dihedral: bool
    is_nilpotent: bool
    is_supersolvable: bool
    is_solvable: bool
    center_order: int
    derived_order: int
    exponent: int
    sylow2_is_cyclic: bool
    sylow2_is_abelian: bool
    sylow2_is_normal: bool
    frattini_order: int
    maximal_subgroups: int
    even_maximal_subgroups: int
    even_maximals_cover: bool
    intersection_subgroups: int | None = None
    min_generators: int | None = None


@dataclass(kw_only=True)
class GroupAnswer(Displayed):
    """What is known of a group, and of a position in GENERATE and DO NOT GENERATE on it.

    `group` is a text that reads as the same group with the same notation; None for a table.

    `dng` is None when the chosen elements generate the group, which that game forbids.

    `description` is a structure such as `C3 : C4`, which may fit other groups too. `element_names`
    has a familiar name for each element that is written in g1, g2, ... `gap_reading` is what GAP
    would have meant, if the text looked like its output and was read with Dn of order 2n.
    `invariants` is None past order 10,000.
    """

    group: str | None
    group_order: int | None = None
    group_id: int | None = None
    label: str | None = None
    name: str | None = None
    presentation: str | None = None
    chosen: tuple[str, ...] | None = None
    generated: tuple[str, ...] | None = None
    generated_order: int | None = None
    barnes_witness: str | None = None
    gen: GameVerdict = GameVerdict()
    dng: GameVerdict | None = GameVerdict()
    structure: Diagram | None = None
    cayley_table: CayleyTable | None = None
    basis: Basis
    description: str | None = None
    element_names: dict[str, str] | None = None
    gap_reading: str | None = None
    invariants: Invariants | None = None
