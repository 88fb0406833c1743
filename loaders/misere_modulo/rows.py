"""The rows of one shard of misere_modulo."""

from functools import partial

import numpy as np
import pyarrow as pa

from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, RIGHT
from kb.misere.kernels import play
from kb.misere.kernels.tables import CONJUGATE, STRONG, SUM
from kb.misere.universes import enumeration, verdicts
from kb.misere.universes.modulo import COMPILED, Modulo
from loaders.loader import Shard
from loaders.misere import rows as form_rows
from loaders.misere.arrays import Forms
from loaders.misere_modulo.plan import FORMS_A_SHARD


def _day_2(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    forms = enumeration.born_by(2)
    edges, given = np.array([g.edges for g in forms], np.int32), work.engine.numbers(forms)
    return _rows(work, Forms(work.engine, given), edges, np.zeros(len(forms), bool))


def _by_edges(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    edges, first = shard.bounds["modulo_edges"], shard.part * FORMS_A_SHARD
    places = range(first, min(first + FORMS_A_SHARD, enumeration.count_leaning_right(edges)))
    forms = Forms.with_edges(work.engine, edges, places)
    # The forms that lean strictly to the right come first, as many as follow the last place.
    unmatched = enumeration.count_with_edges(edges) - enumeration.count_leaning_right(edges)
    is_late = forms.birthdays > 2
    mirrored = (np.array(places) < unmatched)[is_late]
    return _rows(work, forms[is_late], np.full(len(mirrored), edges, np.int32), mirrored)


def _rows(
    work: Workspace, forms: Forms, edges: np.ndarray, mirrored: np.ndarray
) -> dict[str, pa.Table]:
    """Return the rows of some forms, and by symmetry those of the conjugates of the `mirrored`."""
    labels, tables = [forms.labels, forms[mirrored].mapped(CONJUGATE).labels], []
    places = np.concatenate([np.arange(len(forms)), np.flatnonzero(mirrored)])
    for universe, kind in COMPILED.items():
        modulo = Modulo(universe, work)
        values = forms.mapped(SUM, table=modulo.table)
        left, right = (values.each(STRONG + side, table=modulo.table) > 0 for side in (LEFT, RIGHT))
        simplest = [values.labels, values[mirrored].mapped(CONJUGATE).labels]
        columns = {
            "form": pa.concat_arrays(labels),
            "edges": edges[places],
            "universe": pa.repeat(universe.name, len(places)),
            "member": forms.have(play.MEMBER << kind)[places],
            "simplest": pa.concat_arrays(simplest),
            "left_strong": np.concatenate([left, right[mirrored]]),
            "right_strong": np.concatenate([right, left[mirrored]]),
            "p_free": _p_free(modulo, forms, values).take(places),
        }
        tables.append(pa.table(columns))
    return {"misere_modulo": pa.concat_tables(tables)}


def _p_free(modulo: Modulo, forms: Forms, values: Forms) -> pa.Array:
    """Return `verdicts.is_p_free` of each form. Most are settled by the simplest form alone."""
    member, is_p_free = play.MEMBER << COMPILED[modulo.universe], values.have(play.P_FREE)
    found: list[bool | None] = is_p_free.tolist()
    for place in np.flatnonzero(is_p_free & ~values.have(member)).tolist():
        found[place] = verdicts.is_p_free(modulo, forms.engine.form(int(forms.numbers[place])))
    return pa.array(found, pa.bool_())


compute = partial(form_rows.compute, kinds={"forms": _day_2, "edges": _by_edges})
