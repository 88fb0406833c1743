"""The dataset `misere_stability`: evidence on Open problems 3.5 and 3.22, by number of edges."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kb.misere.forms.arithmetic import Workspace
from kb.misere.problems import stability
from kb.misere.universes import enumeration
from kb.misere.universes.modulo import Modulo
from kb.misere.universes.standard import B
from loaders.loader import Bound, Bounds, Loader, Shard, Table

if TYPE_CHECKING:
    import pyarrow as pa

_FORMS = "strictly P-free forms without tombstones that have at most {stability_edges} edges"
_FAILS = " ".join(f"fails_{name}:bool" for name in stability.PROPERTIES)


def _plan(bounds: Bounds) -> list[Shard]:
    sizes = range(1, bounds["stability_edges"] + 1)
    return [Shard(f"{edges} edges", {"stability_edges": edges}, 5**edges) for edges in sizes]


def _rows(shard: Shard) -> Mapping[str, "pa.Table"]:
    """Return the forms with some number of edges, and the unstable pairs whose larger is one."""
    import numpy as np

    from kb.misere.forms import sum_matrix
    from loaders.misere.columns import table

    edges = shard.bounds["stability_edges"]
    forms = [g for g in enumeration.up_to_edges(edges) if g.is_p_free]
    is_new = np.array([g.edges == edges or edges == 1 for g in forms])
    letters = sum_matrix.OUTCOME_OF_BITS
    stable = [[[stability.is_stable(g, h, x) for x in letters] for h in letters] for g in letters]
    own = np.array([letters.index(g.outcome) for g in forms])
    sums = sum_matrix.play(forms, forms) & sum_matrix.OUTCOME_BITS
    unstable = ~np.array(stable)[own[:, None], own, sums] & (is_new[:, None] | is_new)
    pairs = [
        (forms[i].label, forms[j].label, letters[sums[i, j]]) for i, j in np.argwhere(unstable)
    ]
    with Workspace() as work:
        blocking = Modulo(B, work).member
        new = {forms[i]: blocking[forms[i]] for i in np.flatnonzero(is_new)}
    rows = [
        [g.label, g.edges, g.outcome, is_blocking]
        + ([None] * 7 if is_blocking else stability.monoid_properties(g))
        for g, is_blocking in new.items()
    ]
    columns = f"form edges:int outcome is_blocking:bool terms:int {_FAILS} g h"
    return {
        "misere_stability": table(columns, rows),
        "misere_unstable_pairs": table("g h outcome", pairs),
    }


LOADER = Loader(
    name="misere_stability",
    bounds=(
        Bound(
            "stability_edges",
            "the most edges in a form that is tested for outcome-stability",
            {"tiny": 4, "standard": 5, "full": 7},
            7,
        ),
    ),
    tables=(
        Table(
            "misere_stability",
            f"All {_FORMS}. The monoid of each that is not blocking was tested on its sums of up "
            f"to {stability.TERMS} generators, or more where the column terms says so. A property "
            "that does not fail there may fail on a longer sum.".format_map,
        ),
        Table(
            "misere_unstable_pairs",
            f"Every ordered pair of {_FORMS} each, and that no outcome-stable set holds. Every "
            "pair was played.".format_map,
        ),
    ),
    plan=_plan,
    prepare=lambda bounds: _rows,
    processes=True,
)
