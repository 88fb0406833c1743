"""The dataset `misere_modulo`: each small form modulo all five universes, member or not.

With it, the lookup of a stored form computes nothing. `rows` computes a shard.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from loaders.loader import Loader, Shard, Table
from loaders.misere_modulo.plan import BOUNDS, shards

if TYPE_CHECKING:
    import pyarrow as pa

_STATEMENT = (
    "Every form without tombstones that is born by day 2 or has at most {modulo_edges} edges, "
    "modulo each of M, B, E, D1 and D. The column p_free is NULL where it is undecided."
)


def _compute(shard: Shard) -> Mapping[str, "pa.Table"]:
    from loaders.misere_modulo import rows

    return rows.compute(shard)


LOADER = Loader(
    name="misere_modulo",
    bounds=BOUNDS,
    tables=(Table("misere_modulo", _STATEMENT.format_map, verdict="simplest"),),
    plan=lambda bounds: list(shards(bounds)),
    prepare=lambda bounds: _compute,
    processes=True,
    standard_seconds=10,
)
