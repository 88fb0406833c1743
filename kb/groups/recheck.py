"""Recomputing stored rows from the lattice of all subgroups, for `cgtkb verify`."""

from kb.core.budget import budget, now
from kb.core.errors import OverBudget
from kb.groups import plain
from kb.groups.algebra.families import Dihedral
from kb.groups.catalogue import small_groups
from kb.subject import Recheck, Row

# Some groups have millions of subgroups.
_SECONDS_A_ROW = 5


def _outcome(nim_value: object) -> str | None:
    return None if nim_value is None else "N" if nim_value else "P"


def _group(row: Row) -> Row:
    if row["intersection_subgroups"] is None:
        raise OverBudget("the build left it unknown")
    number = row["group_order"], row["group_id"]
    with budget(_SECONDS_A_ROW, now()):
        found = plain.columns(small_groups.from_presentation(number, row["presentation"]))
    outcomes = {f"{game}_outcome": _outcome(found[f"{game}_nim"]) for game in ("gen", "dng")}
    # A file of an older format lacks some columns.
    found = {name: value for name, value in found.items() if name in row}
    return {**found, **outcomes, "label": "{}.{}".format(*number)}


def _class(row: Row) -> Row:
    classes = plain.structure(small_groups.group((row["group_order"], row["group_id"]))).diagram()
    found = vars(list(classes.values())[row["class_id"]])
    return {name: list(each) if isinstance(each, tuple) else each for name, each in found.items()}


def _opening(row: Row) -> Row:
    group = Dihedral(row["n"])
    written = {group.write(element): element for element in group.listed}
    structure = plain.structure(group)
    here = structure.type_of(
        structure.class_of([written[row["first_move"]], written[row["reply"]]])
    )
    return {
        "generates": here is None,
        "gen_nim": here.gen_even if here else 0,
        "dng_nim": here.dng_even if here else None,
    }


def rechecks() -> dict[str, Recheck]:
    """For each table, its key and the function that recomputes a row."""
    return {
        "groups": Recheck(("label",), _group),
        "group_classes": Recheck(("group_order", "group_id", "class_id"), _class),
        "dihedral_openings": Recheck(("n", "first_move", "reply"), _opening),
    }
