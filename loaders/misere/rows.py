"""The rows of the dataset `misere`: of single forms, of pairs, and of the short tables."""

import gc
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import product

import numpy as np
import pyarrow as pa

from kb.misere.forms import printing, sum_matrix
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, RIGHT, SIDES, Form
from kb.misere.forms.rulesets import CricketPitch, Domineering, Maze, Position, form_of
from kb.misere.forms.tipping import Masks, Strip, against_ends
from kb.misere.lookups import group
from kb.misere.lookups.group import GROUP_UNIVERSES
from kb.misere.universes import enumeration, witnesses
from kb.misere.universes.modulo import RELATIONS, Modulo
from kb.misere.universes.standard import UNIVERSES, E
from loaders.loader import BuildFailed, Shard
from loaders.misere.columns import table
from loaders.misere.plan import FORMS_A_SHARD, sum_parts

_FORMS = """form edges:int birthday:int outcome p_free:bool conjugate is_dicot:bool
    is_dead_ending:bool is_blocking:bool is_left_end:bool is_right_end:bool
    tip_l:int tip_n:int tip_r:int strip is_d1:bool tip_n_plus_one:int tip_n_minus_one:int"""
_SIMPLEST = """form universe simplest left_strong:bool right_strong:bool invertible:bool
    difference_strong:bool edges:int"""
_VALUES = """universe simplest example born:int outcome p_free:bool has_tombstone:bool
    tip_l:int tip_n:int tip_r:int strip invertible:bool example_edges:int
    left_end_like:bool right_end_like:bool left_options:texts right_options:texts"""

_Row = tuple[object, ...]


def day_2(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of the forms born by day 2, and of the dicot values born by day 3."""
    rows = _Rows(work)
    return rows.tables(enumeration.born_by(2), enumeration.dicots_of_day_3(rows.moduli["D"]))


def by_edges(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of one run of the forms with a given number of edges, born after day 2."""
    edges, first, numbering = (
        shard.bounds["edges"],
        shard.part * FORMS_A_SHARD,
        enumeration.Numbering(),
    )
    places = range(first, min(first + FORMS_A_SHARD, enumeration.count_with_edges(edges)))
    forms = (numbering.form(edges, place) for place in places)
    return _Rows(work).tables([g for g in forms if g.birthday > 2])


@lru_cache(maxsize=1 << 16)
def _tips(strip: Strip, birthday: int) -> tuple[int, int, int, str]:
    tipping = strip.tipping
    return tipping.l, tipping.n, tipping.r, strip.text(birthday + 2)


@lru_cache(maxsize=1 << 16)
def _tip_n(below: Masks, above: Masks) -> int:
    return Strip(below, above).tipping.n


class _Rows:
    """A maker of rows, with the memo tables that the forms of one shard share."""

    def __init__(self, work: Workspace) -> None:
        self._work = work
        self.moduli = {name: Modulo(universe, work) for name, universe in UNIVERSES.items()}
        self._with_one = [work.fold(partial(self._one_more, side)) for side in SIDES]

    def tables(self, forms: Sequence[Form], dicots: Sequence[Form] = ()) -> dict[str, pa.Table]:
        """Return the four tables for some forms. `dicots` only add to the values of D."""
        simplest: list[_Row] = []
        values: list[_Row] = []
        for name, modulo in self.moduli.items():
            members = [g for g in forms if modulo.member[g]]
            least = enumeration.least_of_each_value(
                modulo, [*members, *dicots] if name == "D" else members
            )
            differences = {value: modulo.difference(g) for value, g in least.items()}
            left, right = modulo.strong
            for g in members:
                value = modulo.simplest[g]
                strong, zero = differences[value]
                simplest.append(
                    (g.label, name, value.label, left[g], right[g], zero, strong, g.edges)
                )
            # A simplest form that is a member is the least one, and has a row from its own shard.
            values += [
                self._value(name, value, g, differences[value][1])
                for value, g in least.items()
                if g is value or not modulo.member[value]
            ]
        options = [
            (g.label, letter, option.label)
            for g in forms
            for letter, side in zip("LR", g.sides, strict=True)
            for option in side
        ]
        return {
            "misere_forms": table(_FORMS, list(map(self._form, forms))),
            "misere_options": table("form side option", options),
            "misere_simplest": table(_SIMPLEST, simplest),
            "misere_values": table(_VALUES, values),
        }

    def _form(self, g: Form) -> _Row:
        strip, moduli = self._work.strip(g), self.moduli
        below, above = ((first >> 1, second >> 1) for first, second in strip)
        return (
            *(g.label, g.edges, g.birthday, g.outcome, g.is_p_free, self._work.conjugates[g].label),
            *(moduli["D"].member[g], moduli["E"].member[g], moduli["B"].member[g], *g.end_like),
            *_tips(strip, g.birthday),
            moduli["D1"].member[g],
            _tip_n(self._with_one[LEFT][g], above),
            _tip_n(below, self._with_one[RIGHT][g]),
        )

    def _one_more(self, side: int, g: Form) -> Masks:
        """Return the masks of G + 1 against -k for Left, or their mirror for Right.

        In G + 1 Left has the move to G, and is never end-like.
        """
        of = self._with_one[side].__getitem__
        own = [self._work.against_integers[side][g], *map(of, g.sides[side])]
        return against_ends(own, map(of, g.sides[1 - side]), False, g.end_like[1 - side])

    def _value(self, universe: str, value: Form, example: Form, invertible: bool) -> _Row:
        return (
            *(universe, value.label, example.label, example.birthday),
            *(value.outcome, value.is_p_free, value.has_tombstone),
            *_tips(self._work.strip(value), example.birthday),
            *(invertible, example.edges, *value.end_like, *map(_labels, value.sides)),
        )


def _labels(forms: Iterable[Form]) -> list[str]:
    return [g.label for g in forms]


_ORDER = "universe g h relation ge:bool covers:bool not_ge g_outcome h_outcome"
_STRENGTH = "form universe side strong:bool defeated_by"


def family(edges: int) -> list[Form]:
    """Return the forms born by day 2 or with at most this many edges, each after its options."""
    forms = {g for level in range(edges + 1) for g in enumeration.with_edges(level)}
    return sorted(forms.union(enumeration.born_by(2)), key=enumeration.by_size)


def _is_new(forms: Sequence[Form], edges: int) -> np.ndarray:
    """Mark the forms that first belong to the family at this level. Level 1 takes day 2."""
    return np.array([edges == 1 or (g.edges == edges and g.birthday > 2) for g in forms])


def _pairs(rows: Sequence[Form], columns: Sequence[Form], wanted: np.ndarray) -> pa.Table:
    i, j = np.nonzero(wanted)
    cells = sum_matrix.play(rows, columns)[i, j]
    return pa.table(
        {
            "g": pa.array([g.label for g in rows], pa.string()).take(i),
            "h": pa.array([h.label for h in columns], pa.string()).take(j),
            "outcome": pa.array(sum_matrix.OUTCOME_OF_BITS).take(cells & sum_matrix.OUTCOME_BITS),
            "p_free": cells & sum_matrix.HAS_P == 0,
        }
    )


def sums(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return one part of the rows of misere_sums that are new at this level."""
    edges = shard.bounds["sum_edges"]
    forms = [g for g in family(edges) if g.is_p_free]
    first, last = (len(forms) * part // sum_parts(edges) for part in (shard.part, shard.part + 1))
    new = _is_new(forms, edges)
    return {"misere_sums": _pairs(forms[first:last], forms, new[first:last, None] | new)}


def against_day_2_and_ends(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of misere_day2_sums and misere_strength that are new at this level."""
    edges = shard.bounds["sum_edges"]
    forms, day_2 = family(edges), enumeration.born_by(2)
    new = _is_new(forms, edges)
    strength = [
        (g.label, name, "LR"[side], modulo.strong[side][g], end and end.label)
        for name, universe in UNIVERSES.items()
        for modulo in [Modulo(universe, work)]
        for g in (forms[i] for i in np.flatnonzero(new))
        for side in SIDES
        for end in [modulo.defeating_end(side, g)]
    ]
    return {
        "misere_day2_sums": _pairs(day_2, forms, np.tile(new, (len(day_2), 1))),
        "misere_strength": table(_STRENGTH, strength),
    }


def order(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of misere_order for one universe, with Theorem 2.1 checked against play."""
    modulo = Modulo(list(UNIVERSES.values())[shard.part], work)
    least = enumeration.least_of_each_value(modulo, enumeration.born_by(2))
    examples, labels = list(least.values()), [value.label for value in least]
    members = [x for x in family(witnesses.SMALL_EDGES) if modulo.member[x]]
    cells = sum_matrix.play(examples, members) & sum_matrix.OUTCOME_BITS
    ge = [[modulo.ge[g, h] for h in examples] for g in examples]
    above = np.array(ge) & ~np.eye(len(ge), dtype=bool)
    covers = (above & ~(above @ above)).tolist()
    outcomes = np.array(sum_matrix.OUTCOME_OF_BITS)[cells].tolist()
    builder, rows = witnesses.WitnessBuilder(modulo), []
    for i, g in enumerate(examples):
        worse = sum_matrix.worse(cells[i], cells)
        firsts = np.where(worse.any(axis=1), worse.argmax(axis=1), -1).tolist()
        for j, (h, first) in enumerate(zip(examples, firsts, strict=True)):
            witness: tuple[str | None, ...] = None, None, None
            if first >= 0:
                if ge[i][j]:
                    raise BuildFailed(f"play refutes {g} >= {h} modulo {modulo.universe}")
                witness = members[first].label, outcomes[i][first], outcomes[j][first]
            elif not ge[i][j]:
                x = builder.witness(g, h)
                witness = x.label, work.outcome(g, x), work.outcome(h, x)
            verdict = RELATIONS[ge[i][j]][ge[j][i]], ge[i][j], covers[i][j]
            rows.append((modulo.universe.name, labels[i], labels[j], *verdict, *witness))
    return {"misere_order": table(_ORDER, rows)}


_DEAD_ENDS = (
    "form birthday:int edges:int outcome tip_n:int tip_r:int terminal_lengths:ints options:texts"
)
_RULESETS = """position ruleset universe birthday:int edges:long outcome p_free:bool
    tip_l:int tip_n:int tip_r:int simplest invertible:bool"""
_PRESENTATIONS = """universe terms:int upper_bound free_rank:int torsion:ints generators:texts
    relations:texts sums:int distinct_sums:int"""

_MOST_SQUARES = 14
_TALLEST_BY_BUMPS = {1: 3, 2: 3, 3: 3, 4: 2}
_MAZES = (2, 2), (2, 3), (3, 2)


def dead_ends(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of misere_dead_ends for one birthday. Day 1 also takes the end 0."""

    def terminal_lengths(end: Form) -> list[int]:
        return sorted({1 + length for option in end.right for length in lengths[option]}) or [0]

    day, lengths = shard.bounds["dead_end_day"], work.fold(terminal_lengths)
    rows = [
        (
            end.label,
            end.birthday,
            end.edges,
            end.outcome,
            tipping.n,
            tipping.r,
            lengths[end],
            options,
        )
        for end in enumeration.left_dead_ends(Modulo(E, work), day)
        if end.birthday == day or day == 1
        for tipping, options in [(work.strip(end).tipping, [each.label for each in end.right])]
    ]
    return {"misere_dead_ends": table(_DEAD_ENDS, rows)}


def _positions() -> Iterator[Position]:
    for rows in range(1, _MOST_SQUARES + 1):
        for columns in range(1, _MOST_SQUARES // rows + 1):
            yield Domineering.parse(f"{rows},{columns}")
    for count, tallest in _TALLEST_BY_BUMPS.items():
        for bumps in product(range(1, tallest + 1), repeat=count):
            yield from (CricketPitch(bumps, roller) for roller in range(count + 1))
    for rows, columns in _MAZES:
        # The edge of the board is a wall already.
        inner, last = [*[".LRX"] * (columns - 1), ".L"], [*[".R"] * (columns - 1), "."]
        lines = (map("".join, product(*marks)) for marks in [*[inner] * (rows - 1), last])
        yield from map(Maze, product(*lines))


def rulesets(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of misere_rulesets."""
    moduli = {name: Modulo(universe, work) for name, universe in UNIVERSES.items()}
    rows = []
    for position in _positions():
        g, label = form_of(work, position), position.label
        tips = work.strip(g).tipping
        facts = g.birthday, g.edges, g.outcome, g.is_p_free, tips.l, tips.n, tips.r
        for name, modulo in moduli.items():
            if modulo.member[g]:
                value = printing.exact(modulo.simplest[g]), modulo.is_invertible(g)
                rows.append((label, label.partition("(")[0], name, *facts, *value))
    return {"misere_rulesets": table(_RULESETS, rows)}


def presentations(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the row of misere_presentations for one universe and number of terms."""
    question = group.Question(
        UNIVERSES[GROUP_UNIVERSES[shard.part]], shard.bounds["relation_terms"]
    )
    found = group.compute(question, math.inf)
    if found.basis.kind == "unknown":
        raise BuildFailed(found.basis.detail)
    row = [getattr(found, column.partition(":")[0]) for column in _PRESENTATIONS.split()]
    return {"misere_presentations": table(_PRESENTATIONS, [row])}


# What computes a shard, by the first word of its name.
Kinds = Mapping[str, Callable[[Workspace, Shard], dict[str, pa.Table]]]

_KINDS: Kinds = {
    "forms": day_2,
    "edges": by_edges,
    "sums": sums,
    "plays": against_day_2_and_ends,
    "order": order,
    "ends": dead_ends,
    "rulesets": rulesets,
    "presentation": presentations,
}


def compute(shard: Shard, kinds: Kinds = _KINDS) -> dict[str, pa.Table]:
    """Return the rows of a shard, by table."""
    # Forms make no cycles, and the collector would walk them over and over as they pile up.
    collecting = gc.isenabled()
    gc.disable()
    try:
        with Workspace(math.inf) as work:
            return kinds[shard.name.split()[0]](work, shard)
    finally:
        if collecting:
            gc.enable()
