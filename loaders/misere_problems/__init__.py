"""The dataset `misere_problems`: evidence on the open problems of Davies, Miller and Milley.

`plan` divides the work into shards, and `rows` computes one.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kb.misere.problems import goldilocks
from kb.misere.problems.extensions import (
    ADDED_EDGES,
    EQUAL_EDGES,
    FURTHER_COPIES,
    FURTHER_EDGES,
    REFUTING_EDGES,
)
from loaders.loader import Bounds, Loader, Shard, Table
from loaders.misere_problems.plan import BOUNDS, shards

if TYPE_CHECKING:
    import pyarrow as pa

_UNIVERSES = (
    "The universe D(X) for every value X of a Left dead end born by day {universe_day}. In each, "
    f"every member with at most {goldilocks.SEARCHED_EDGES} edges was tried, and "
    "{{0|0,Y}} for the subpositions Y of its generators. A NULL means that none of those serves, "
    "and not that no member does."
)
_EXTENSIONS = (
    "Every Left end with at most {extension_edges} edges that is not blocked and whose options are "
    "blocking. The column refuted_by was sought among the P-free blocking forms with at most "
    f"{REFUTING_EDGES} edges, and equal_to among the blocked ends with at most {EQUAL_EDGES} "
    "edges, or as many as the end has. Where both are NULL, further_g was sought among the P-free "
    f"blocking forms with at most {FURTHER_EDGES} edges and the P-free sums of the end and a "
    f"blocking form with at most {ADDED_EDGES}, against up to {FURTHER_COPIES} copies of the end "
    f"plus a blocked end with at most {ADDED_EDGES} edges. A NULL means only that the search found "
    "nothing."
)
_P_FREE = "strictly P-free forms without tombstones that have at most {clash_edges} edges"


def _counts(bounds: Bounds) -> str:
    day_3 = " For day 3: all values of D, and the P-free values of D, D1, E and B." * (
        bounds["count_day"] >= 3
    )
    return (
        "In each of M, B, E, D1 and D, all values and the P-free values, for each day from 1 to "
        f"{min(bounds['count_day'], 2)}.{day_3} Every count is exact."
    )


def _compute(shard: Shard) -> Mapping[str, "pa.Table"]:
    from loaders.misere_problems import rows

    return rows.compute(shard)


LOADER = Loader(
    name="misere_problems",
    bounds=BOUNDS,
    tables=(
        Table("misere_universes", _UNIVERSES.format_map, verdict="values_by_day_2"),
        Table("misere_extensions", _EXTENSIONS.format_map, verdict="p_free"),
        Table("misere_counts", _counts, verdict="count"),
        Table(
            "misere_clashes",
            f"Every ordered pair of {_P_FREE} each, and whose sum is not strictly P-free. Every "
            "pair was played.".format_map,
        ),
        Table("misere_clash_forms", f"All {_P_FREE}.".format_map, verdict="is_blocking"),
    ),
    plan=lambda bounds: list(shards(bounds)),
    prepare=lambda bounds: _compute,
    processes=True,
    standard_seconds=7,
)
