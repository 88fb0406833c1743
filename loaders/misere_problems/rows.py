"""The rows of each table of the dataset `misere_problems`."""

from functools import partial

import numpy as np
import pyarrow as pa

from kb.misere.forms import sum_matrix
from kb.misere.forms.arithmetic import Workspace
from kb.misere.lookups import universe
from kb.misere.problems.counting import ValueCounter
from kb.misere.problems.extensions import ExtensionSearch
from kb.misere.universes import enumeration
from kb.misere.universes.generated import generated
from kb.misere.universes.modulo import Modulo
from kb.misere.universes.standard import UNIVERSES, B, E
from loaders.loader import BuildFailed, Shard
from loaders.misere import rows as form_rows
from loaders.misere.columns import table
from loaders.misere_problems.plan import DAY_3_UNIVERSES, clash_parts

_UNIVERSES = """generator birthday:int universe exact:bool values_by_day_2:int
    invertible_by_day_2:int invertible_not_p_free p_free_not_invertible y edges_searched:int
    undecided:int"""
_EXTENSIONS = "form edges:int p_free:bool refuted_by equal_to larger_equal further_g further_end"


def _universes(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of misere_universes for one birthday. Day 1 also takes the end 0."""
    day, rows = shard.bounds["universe_day"], []
    for end in enumeration.left_dead_ends(Modulo(E, work), day):
        if end.birthday == day or day == 1:
            report = universe.report(generated([end], work), work)
            if report.basis.kind == "unknown":
                raise BuildFailed(report.basis.detail)
            rows.append([end.label, end.birthday, *(getattr(report, c) for c in universe.COLUMNS)])
    return {"misere_universes": table(_UNIVERSES, rows)}


def _extensions(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of misere_extensions for one number of edges."""
    rows = [
        [x.label, x.edges, x.is_p_free, *(g and g.label for g in found), further_end or None]
        for x, *found, terms in ExtensionSearch(work).with_edges(shard.bounds["extension_edges"])
        # The label of the sum could be far too long.
        for further_end in [" + ".join(term.label for term in terms if term.edges)]
    ]
    return {"misere_extensions": table(_EXTENSIONS, rows)}


def _counts(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return the rows of misere_counts for one day, and on day 3 for one universe."""
    day = shard.bounds["count_day"]
    rows = [
        (name, day, family, ValueCounter(modulo, day, family == "p_free").count())
        for name in (UNIVERSES if day < 3 else [DAY_3_UNIVERSES[shard.part]])
        for modulo in [Modulo(UNIVERSES[name], work)]
        for family in (("all", "p_free") if day < 3 or name == "D" else ("p_free",))
    ]
    return {"misere_counts": table("universe day:int family count:long", rows)}


def _clashes(work: Workspace, shard: Shard) -> dict[str, pa.Table]:
    """Return one part of the forms with some number of edges, and their clashes with no larger."""
    edges, blocking = shard.bounds["clash_edges"], Modulo(B, work).member
    forms = [g for g in enumeration.up_to_edges(edges) if g.is_p_free]
    is_new = np.array([g.edges == edges or edges == 1 for g in forms])
    places = np.array_split(np.flatnonzero(is_new), clash_parts(edges))[shard.part]
    own = [forms[place] for place in places]
    cells = sum_matrix.play(own, forms)
    i, j = np.nonzero(cells & sum_matrix.HAS_P)
    # A pair of two new forms is met in both orders, and any other in one.
    once = ~is_new[j]
    g, h = np.concatenate([places[i], j[once]]), np.concatenate([j, places[i[once]]])
    bits = np.concatenate([cells[i, j], cells[i, j][once]]) & sum_matrix.OUTCOME_BITS
    labels = pa.array([form.label for form in forms], pa.string())
    outcomes = pa.array(sum_matrix.OUTCOME_OF_BITS).take(bits)
    return {
        "misere_clashes": pa.table({"g": labels.take(g), "h": labels.take(h), "outcome": outcomes}),
        "misere_clash_forms": table(
            "form edges:int is_blocking:bool", [(x.label, x.edges, blocking[x]) for x in own]
        ),
    }


compute = partial(
    form_rows.compute,
    kinds={
        "universes": _universes,
        "extensions": _extensions,
        "counts": _counts,
        "clashes": _clashes,
    },
)
