"""The checks of `cgtkb verify`: rows of the misère tables, worked out again by `Plain`."""

import re
from functools import reduce

from kb.core.errors import OverBudget
from kb.misere.forms.form import LEFT, RIGHT, ZERO, Form, integer
from kb.misere.lookups.problems.recheck import RECHECKS
from kb.misere.plain import Plain
from kb.subject import Recheck, Row, provided

# The sum of a large position and its conjugate is beyond `Plain`.
_MOST_EDGES = 200
_SAMPLED_RELATIONS = 3
_RANK = {"R": (0, 0), "P": (0, 1), "N": (1, 0), "L": (1, 1)}
_MEMBERSHIP = {"is_dicot": "D", "is_dead_ending": "E", "is_blocking": "B", "is_d1": "D1"}


def _described(plain: Plain, g: Form) -> dict[str, object]:
    return {
        "birthday": plain.birthday(g),
        "edges": plain.edges(g),
        "outcome": plain.outcome(g),
        "p_free": plain.p_free(g),
        **dict(zip(("tip_l", "tip_n", "tip_r"), plain.tipping(g), strict=True)),
    }


def _checked_simplest(plain: Plain, g: Form, row: Row) -> object:
    universe, simplest = row["universe"], Form.parse(row["simplest"])
    is_right = plain.equal(g, simplest, universe) and plain.is_simplest(simplest, universe)
    return provided(is_right, row["simplest"], "an equal form that cannot be reduced")


def _modulo(plain: Plain, g: Form, row: Row) -> dict[str, object]:
    universe = row["universe"]
    return {
        "universe": provided(plain.is_member(g, universe), universe, "one that holds the form"),
        "simplest": _checked_simplest(plain, g, row),
        "invertible": plain.is_invertible(g, universe),
    }


def _form(row: Row) -> Row:
    plain, g = Plain(), Form.parse(row["form"])
    return _described(plain, g) | {
        **{column: plain.is_member(g, universe) for column, universe in _MEMBERSHIP.items()},
        "conjugate": plain.conjugate(g).label,
        "is_left_end": not g.left,
        "is_right_end": not g.right,
        "strip": plain.strip(g),
        "tip_n_plus_one": plain.tipping(plain.add(g, integer(1)))[1],
        "tip_n_minus_one": plain.tipping(plain.add(g, integer(-1)))[1],
    }


def _option(row: Row) -> Row:
    options = Form.parse(row["form"]).sides[LEFT if row["side"] == "L" else RIGHT]
    return {"option": provided(Form.parse(row["option"]) in options, row["option"], "an option")}


def _simplest(row: Row) -> Row:
    plain, g, universe = Plain(), Form.parse(row["form"]), row["universe"]
    mirrored = plain.conjugate(g)
    return _modulo(plain, g, row) | {
        "edges": plain.edges(g),
        "left_strong": plain.is_strong(g, universe),
        "right_strong": plain.is_strong(mirrored, universe),
        "difference_strong": plain.is_strong(plain.add(g, mirrored), universe),
    }


def _in_any_universe(row: Row) -> Row:
    """A form can be P-free modulo a universe only if its simplest form is P-free."""
    plain, g, universe = Plain(), Form.parse(row["form"]), row["universe"]
    found = {
        "edges": plain.edges(g),
        "member": plain.is_member(g, universe),
        "simplest": _checked_simplest(plain, g, row),
        "left_strong": plain.is_strong(g, universe),
        "right_strong": plain.is_strong(plain.conjugate(g), universe),
    }
    if not plain.p_free(Form.parse(row["simplest"])):
        return found | {"p_free": False}
    return found | {"p_free": True} if found["member"] and plain.p_free(g) else found


def _value(row: Row) -> Row:
    plain, example, g = Plain(), Form.parse(row["example"]), Form.parse(row["simplest"])
    return {
        **_described(plain, g),
        **_modulo(plain, example, row),
        "born": plain.birthday(example),
        "example_edges": plain.edges(example),
        "has_tombstone": any(any(each.tombstones) for each in plain.subpositions(g)),
        "left_end_like": plain.end_like(g, LEFT),
        "right_end_like": plain.end_like(g, RIGHT),
    }


def _sum(row: Row) -> Row:
    plain, g, h = Plain(), Form.parse(row["g"]), Form.parse(row["h"])
    return {"outcome": plain.outcome(g, h), "p_free": plain.p_free(g, h)}


def _order(row: Row) -> Row:
    plain, g, h, universe = Plain(), Form.parse(row["g"]), Form.parse(row["h"]), row["universe"]
    ge, le = plain.ge(g, h, universe), plain.ge(h, g, universe)
    found = {"ge": ge, "relation": ("incomparable", "<", ">", "=")[2 * ge + le]}
    if row["not_ge"] is None:
        return found
    x = Form.parse(row["not_ge"])
    first, second = plain.outcome(g, x), plain.outcome(h, x)
    parts = any(a < b for a, b in zip(_RANK[first], _RANK[second], strict=True))
    witness = provided(parts and plain.is_member(x, universe), row["not_ge"], "one that parts them")
    return found | {"g_outcome": first, "h_outcome": second, "not_ge": witness}


def _strength(row: Row) -> Row:
    plain, g = Plain(), Form.parse(row["form"])
    return {
        "strong": plain.is_strong(g if row["side"] == "L" else plain.conjugate(g), row["universe"])
    }


def _dead_end(row: Row) -> Row:
    plain, g = Plain(), Form.parse(row["form"])
    is_dead = not any(each.left for each in plain.subpositions(g))
    form = provided(is_dead and plain.is_simplest(g, "E"), row["form"], "a simplest Left dead end")
    return _described(plain, g) | {"form": form}


def _ruleset(row: Row) -> Row:
    plain, g = Plain(), Form.parse(row["position"])
    if g.edges > _MOST_EDGES:
        return {"outcome": plain.outcome(g), "p_free": plain.p_free(g)}
    return _described(plain, g) | _modulo(plain, g, row)


def _presentation(row: Row) -> Row:
    """Test the first relations as equalities, and read the free rank from the group's name."""
    plain = Plain()

    def total(side: str) -> Form:
        return reduce(plain.add, map(Form.parse, side.split(" + ")), ZERO)

    for relation in row["relations"][:_SAMPLED_RELATIONS]:
        left, right = map(total, relation.split(" = "))
        if not plain.equal(left, right, row["universe"]):
            return {"relations": f"without {relation}"}
    if not all(plain.p_free(Form.parse(each)) for each in row["generators"]):
        return {"generators": "P-free"}
    if not (rank := re.match(r"Z\^([0-9]+)", row["upper_bound"])):
        raise OverBudget("the group has no free part to read")
    return {"free_rank": int(rank[1])}


def rechecks() -> dict[str, Recheck]:
    """Return the check of each table, by the table's name."""
    return {
        "misere_forms": Recheck(("form",), _form),
        "misere_options": Recheck(("form", "side"), _option),
        "misere_simplest": Recheck(("form", "universe"), _simplest),
        "misere_modulo": Recheck(("form", "universe"), _in_any_universe),
        "misere_values": Recheck(("universe", "example"), _value),
        "misere_sums": Recheck(("g", "h"), _sum),
        "misere_day2_sums": Recheck(("g", "h"), _sum),
        "misere_order": Recheck(("universe", "g", "h"), _order),
        "misere_strength": Recheck(("form", "universe", "side"), _strength),
        "misere_dead_ends": Recheck(("form",), _dead_end),
        "misere_rulesets": Recheck(("position", "universe"), _ruleset),
        "misere_presentations": Recheck(("universe", "terms"), _presentation),
        **RECHECKS,
    }
