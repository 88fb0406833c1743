"""The checks of `cgtkb verify`: rows of the misère tables, worked out again by `Plain`."""

import re
from collections.abc import Iterable
from functools import cache, reduce
from itertools import combinations_with_replacement

from kb import rulesets
from kb.core.errors import OverBudget
from kb.misere.forms.form import LEFT, OUTCOMES, RIGHT, ZERO, Form, integer
from kb.misere.forms.positions import Position
from kb.misere.plain import Plain, PlainClosure
from kb.misere.problems import stability
from kb.misere.quotients import tables as quotient_tables
from kb.misere.universes import enumeration
from kb.rulesets.registry import NoRuleset
from kb.subject import Recheck, Row, provided


def _values(plain: Plain, forms: Iterable[Form], universe: str) -> list[list[Form]]:
    """Sort the members among some forms into classes of equal ones."""
    classes: dict[str, list[list[Form]]] = {}
    for g in forms:
        if plain.is_member(g, universe):
            alike = classes.setdefault(plain.outcome(g), [])
            if equal := next((each for each in alike if plain.equal(each[0], g, universe)), None):
                equal.append(g)
            else:
                alike.append([g])
    return [each for alike in classes.values() for each in alike]


def _difference(plain: Plain, g: Form) -> Form:
    return plain.add(g, plain.conjugate(g))


def _universe(row: Row) -> Row:
    """Count the values again, and play each invertible form against the sums of two ends."""
    plain = PlainClosure(Form.parse(row["generator"]))
    pairs = combinations_with_replacement([ZERO, *plain.ends], 2)
    ends = [plain.add(*pair) for pair in pairs]

    def serves(g: Form) -> bool:
        is_strong = all(plain.wins(_difference(plain, g), x, LEFT) for x in ends)
        return is_strong and plain.is_member(g, "") and not plain.p_free(g)

    found: dict[str, object] = {"values_by_day_2": len(_values(plain, enumeration.born_by(2), ""))}
    for column, shape in ("invertible_not_p_free", "{}"), ("y", "{{0|0,{}}}"):
        if label := row[column]:
            passes = serves(Form.parse(shape.format(label)))
            found[column] = provided(passes, label, "one that gives an invertible member")
    return found


def _extension(row: Row) -> Row:
    plain, x = Plain(), Form.parse(row["form"])
    is_least = not plain.is_member(x, "B") and all(plain.is_member(each, "B") for each in x.right)
    found = {
        "form": provided(is_least and not x.left, row["form"], "a least end that is not blocked"),
        "edges": plain.edges(x),
        "p_free": plain.p_free(x),
    }
    for column, end in ("refuted_by", "form"), ("further_g", "further_end"):
        if label := row[column]:
            g = Form.parse(label)
            loses = not plain.wins(_difference(plain, g), Form.parse(row[end]), LEFT)
            found[column] = provided(loses and plain.p_free(g), label, "one that refutes")
    for column in "equal_to", "larger_equal":
        if label := row[column]:
            g = Form.parse(label)
            is_equal = not g.left and plain.is_member(g, "B") and plain.equal(g, x, "B")
            found[column] = provided(is_equal, label, "an equal blocked end")
    return found


def _count(row: Row) -> Row:
    if row["day"] > 2:
        raise OverBudget("the forms of day 3 cannot be listed")
    plain = Plain()
    values = _values(plain, enumeration.born_by(row["day"]), row["universe"])
    return {"count": sum(row["family"] == "all" or any(map(plain.p_free, v)) for v in values)}


def _clash(row: Row) -> Row:
    plain, g, h = Plain(), Form.parse(row["g"]), Form.parse(row["h"])
    is_clash = plain.p_free(g) and plain.p_free(h) and not plain.p_free(g, h)
    return {"outcome": plain.outcome(g, h), "h": provided(is_clash, row["h"], "one that clashes")}


def _clash_form(row: Row) -> Row:
    plain, g = Plain(), Form.parse(row["form"])
    return {
        "form": provided(plain.p_free(g), row["form"], "a P-free form"),
        "edges": plain.edges(g),
        "is_blocking": plain.is_member(g, "B"),
    }


RECHECKS = {
    "misere_universes": Recheck(("generator",), _universe),
    "misere_extensions": Recheck(("form",), _extension),
    "misere_counts": Recheck(("universe", "day", "family"), _count),
    "misere_clashes": Recheck(("g", "h"), _clash),
    "misere_clash_forms": Recheck(("form",), _clash_form),
}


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
    """Check a row's verdicts in any universe.

    A form can be P-free modulo a universe only if its simplest form is P-free.
    """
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


def _position(row: Row) -> Row:
    """Play a position out by its ruleset's own moves, with no splitting and no normalising."""
    try:
        ruleset, value = rulesets.read(row["position"])
    except NoRuleset:
        raise OverBudget("its file was not given") from None
    forms: dict[tuple[object, ...], Form] = {}

    def form(terms: tuple[object, ...], depth: int) -> Form:
        if terms not in forms:
            if len(forms) > _MOST_FOLLOWERS or depth > _LONGEST_PLAY:
                raise OverBudget("the position has too many followers")
            left, right = (
                [form(tuple(sorted(x.terms, key=repr)), depth + 1) for x in moves]
                for moves in map(Position(ruleset, terms).moves, (LEFT, RIGHT))
            )
            forms[terms] = Form(left, right)
        return forms[terms]

    @cache
    def wins_normally(g: Form, side: int) -> bool:
        return any(not wins_normally(x, 1 - side) for x in g.sides[side])

    @cache
    def normal_ge(g: Form, h: Form) -> bool:
        return not any(normal_ge(h, x) for x in g.right) and not any(
            normal_ge(x, g) for x in h.left
        )

    plain, g = Plain(), form((value,), 0)
    found: dict[str, object] = {
        "misere_outcome": plain.outcome(g),
        "normal_outcome": OUTCOMES[wins_normally(g, LEFT)][wins_normally(g, RIGHT)],
    }
    if row["p_free"] is not None:
        found["p_free"] = plain.p_free(g)
        if g.edges <= _MOST_WALKED_EDGES:
            found["is_dead_ending"], found["is_blocking"] = (plain.is_member(g, u) for u in "EB")
    if text := row["normal_value"]:
        is_equal = normal_ge(g, stored := Form.parse(text)) and normal_ge(stored, g)
        found["normal_value"] = provided(is_equal, text, "one that equals the position")
    return found


_MOST_FOLLOWERS, _LONGEST_PLAY, _MOST_WALKED_EDGES = 500, 60, 2_000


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
        "ruleset_positions": Recheck(("position",), _position),
        "misere_presentations": Recheck(("universe", "terms"), _presentation),
        **RECHECKS,
        **stability.RECHECKS,
        **quotient_tables.rechecks(),
    }
