"""The rows of one shard of misere_modulo."""

from collections.abc import Sequence
from functools import partial

import pyarrow as pa

from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, RIGHT, Form, subpositions
from kb.misere.universes import enumeration, verdicts
from kb.misere.universes.modulo import Modulo
from kb.misere.universes.standard import UNIVERSES
from loaders.loader import Shard
from loaders.misere import rows as form_rows
from loaders.misere.columns import table
from loaders.misere_modulo.plan import FORMS_A_SHARD

_COLUMNS = """form edges:int universe member:bool simplest left_strong:bool right_strong:bool
    p_free:bool"""


def _day_2(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    return _rows(work, enumeration.born_by(2), {})


def _by_edges(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    edges, first = shard.bounds["modulo_edges"], shard.part * FORMS_A_SHARD
    places = range(first, min(first + FORMS_A_SHARD, enumeration.count_leaning_right(edges)))
    forms = [g for g in map(partial(enumeration.Numbering().form, edges), places) if g.birthday > 2]
    unmatched = (g for g in forms if 2 * sum(1 + option.edges for option in g.left) < edges)
    return _rows(work, forms, {g: work.conjugates[g] for g in unmatched})


def _rows(work: Workspace, forms: Sequence[Form], mirrors: dict[Form, Form]) -> dict[str, pa.Table]:
    """Return the rows of some forms, and those of the conjugates in `mirrors` by symmetry.

    Each universe lies within the one before, so forms that were equal there are reduced only once.
    """
    rows: list[tuple[object, ...]] = []
    values = {g: g for g in subpositions(forms)}
    for name, universe in UNIVERSES.items():
        modulo = Modulo(universe, work)
        values = {g: modulo.simplest[value] for g, value in values.items()}
        modulo.simplest.update(values)
        for g in forms:
            value, member, is_p_free = values[g], modulo.member[g], verdicts.is_p_free(modulo, g)
            left, right = modulo.strong[LEFT][value], modulo.strong[RIGHT][value]
            rows.append((g.label, g.edges, name, member, value.label, left, right, is_p_free))
            if mirror := mirrors.get(g):
                label = work.conjugates[value].label
                rows.append((mirror.label, g.edges, name, member, label, right, left, is_p_free))
    return {"misere_modulo": table(_COLUMNS, rows)}


compute = partial(form_rows.compute, kinds={"forms": _day_2, "edges": _by_edges})
