"""The rows of the dataset `misere`: of single forms, of pairs, and of the short tables."""

import gc
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np
import pyarrow as pa

from kb.misere.forms import printing, sum_matrix
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, MINUS_ONE, ONE, RIGHT, SIDES, Form
from kb.misere.forms.positions import Position, Positions
from kb.misere.kernels import play
from kb.misere.kernels.tables import CANCELS, CONJUGATE, STRONG, SUM
from kb.misere.lookups import group
from kb.misere.lookups.group import GROUP_UNIVERSES
from kb.misere.universes import enumeration, witnesses
from kb.misere.universes.modulo import COMPILED, RELATIONS, Modulo
from kb.misere.universes.standard import UNIVERSES, D, E
from kb.rulesets import named
from loaders.loader import BuildFailed, Shard
from loaders.misere.arrays import Forms, ordered
from loaders.misere.columns import table
from loaders.misere.plan import FORMS_A_SHARD, sum_parts


def day_2(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of the forms born by day 2, and of the dicot values born by day 3."""
    forms = enumeration.born_by(2)
    both = [*forms, *enumeration.dicots_of_day_3(Modulo(D, work))]
    edges = np.array([g.edges for g in both], np.int32)
    return _tables(Forms(work.engine, work.engine.numbers(both)), edges, len(forms))


def by_edges(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of one run of the forms with a given number of edges, born after day 2."""
    edges, first = shard.bounds["edges"], shard.part * FORMS_A_SHARD
    places = range(first, min(first + FORMS_A_SHARD, enumeration.count_with_edges(edges)))
    forms = Forms.with_edges(work.engine, edges, places)
    forms = forms[forms.birthdays > 2]
    return _tables(forms, np.full(len(forms), edges, np.int32), len(forms))


def _tables(given: Forms, edges: np.ndarray, stored: int) -> dict[str, pa.Table]:
    """Return the four tables for the first `stored` forms. The rest only add to the values of D."""
    is_stored, labels = np.arange(len(given)) < stored, given.labels
    by_age = ordered(given.birthdays, edges, labels)
    simplest, values = [], []
    for universe, kind in COMPILED.items():
        u, member = given.engine.table(kind), play.MEMBER << kind
        places = np.flatnonzero(given.have(member) & is_stored)
        forms = given[places]
        value = forms.mapped(SUM, table=u)
        inverse = value.each(CONJUGATE)
        columns = {
            "form": labels.take(places),
            "universe": pa.repeat(universe.name, len(places)),
            "simplest": value.labels,
            "left_strong": forms.each(STRONG + LEFT, table=u) > 0,
            "right_strong": forms.each(STRONG + RIGHT, table=u) > 0,
            "invertible": value.each(CANCELS, inverse, u) > 0,
            "difference_strong": value.each(STRONG + LEFT, inverse, u) > 0,
            "edges": edges[places],
        }
        simplest.append(pa.table(columns))
        places = by_age[(given.have(member) & (is_stored | (universe is D)))[by_age]]
        values.append(_values(universe.name, kind, given[places], edges[places]))
    forms, labels = given[is_stored], labels[:stored]
    options = [
        pa.table({"form": labels.take(owners), "side": pa.repeat(letter, len(owners)), "option": x})
        for letter, side in zip("LR", map(forms.options, SIDES), strict=True)
        for owners, x in [(side.value_parent_indices(), side.flatten())]
    ]
    return {
        "misere_forms": _forms(forms, labels, edges[:stored]),
        "misere_options": pa.concat_tables(options),
        "misere_simplest": pa.concat_tables(simplest),
        "misere_values": pa.concat_tables(values),
    }


def _forms(forms: Forms, labels: pa.Array, edges: np.ndarray) -> pa.Table:
    born = forms.birthdays
    plus, minus = (forms.mapped(SUM, forms.engine.number(one)) for one in (ONE, MINUS_ONE))
    columns = {
        "form": labels,
        "edges": edges,
        "birthday": born,
        "outcome": forms.outcomes,
        "p_free": forms.have(play.P_FREE),
        "conjugate": forms.mapped(CONJUGATE).labels,
        "is_dicot": forms.have(play.MEMBER << play.DICOT),
        "is_dead_ending": forms.have(play.MEMBER << play.DEAD_ENDING),
        "is_blocking": forms.have(play.MEMBER << play.BLOCKING),
        "is_left_end": forms.have(play.END << LEFT),
        "is_right_end": forms.have(play.END << RIGHT),
        **forms.tips(born),
        "is_d1": forms.have(play.MEMBER << play.INTEGERS),
        "tip_n_plus_one": plus.tips(born)["tip_n"],
        "tip_n_minus_one": minus.tips(born)["tip_n"],
    }
    return pa.table(columns)


def _values(universe: str, kind: int, members: Forms, edges: np.ndarray) -> pa.Table:
    """Return the rows of misere_values for some members, which are in order of age."""
    u = members.engine.table(kind)
    values = members.mapped(SUM, table=u)
    least = np.sort(np.unique(values.numbers, return_index=True)[1])
    # A simplest form that is a member is the least one, and has a row from its own shard.
    least = least[((values.numbers == members.numbers) | ~values.have(play.MEMBER << kind))[least]]
    values, examples = values[least], members[least]
    columns = {
        "universe": pa.repeat(universe, len(least)),
        "simplest": values.labels,
        "example": examples.labels,
        "born": examples.birthdays,
        "outcome": values.outcomes,
        "p_free": values.have(play.P_FREE),
        "has_tombstone": ~values.have(play.MEMBER << play.ALL),
        **values.tips(examples.birthdays),
        "invertible": values.each(CANCELS, values.each(CONJUGATE), u) > 0,
        "example_edges": edges[least],
        "left_end_like": values.have(play.END_LIKE << LEFT),
        "right_end_like": values.have(play.END_LIKE << RIGHT),
        "left_options": values.options(LEFT),
        "right_options": values.options(RIGHT),
    }
    return pa.table(columns)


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
            yield Position.read(f"domineering({rows},{columns})")
    for count, tallest in _TALLEST_BY_BUMPS.items():
        for bumps in product(range(1, tallest + 1), repeat=count):
            yield from (
                Position(named("cricket"), ((bumps[:i], bumps[i:]),)) for i in range(count + 1)
            )
    for rows, columns in _MAZES:
        # The edge of the board is a wall already.
        inner, last = [*[".LRX"] * (columns - 1), ".L"], [*[".R"] * (columns - 1), "."]
        lines = (map("".join, product(*marks)) for marks in [*[inner] * (rows - 1), last])
        yield from (Position(named("maze"), ("/".join(each),)) for each in product(*lines))


def rulesets(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of misere_rulesets."""
    moduli = {name: Modulo(universe, work) for name, universe in UNIVERSES.items()}
    rows = []
    for position in _positions():
        g, label = work.shared(Positions).form(position), position.label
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
