"""The dataset `misere`: small game forms, their values in each universe, and their sums.

`plan` divides the work into shards, and `rows` computes one.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kb.misere.universes.enumeration import count_with_edges
from loaders.loader import BuildFailed, Loader, RunSql, Shard, Table
from loaders.misere.plan import BOUNDS, shards

if TYPE_CHECKING:
    import pyarrow as pa

_DAY_2_FORMS = 256


def _compute(shard: Shard) -> Mapping[str, "pa.Table"]:
    from loaders.misere import rows

    return rows.compute(shard)


def _check(run_sql: RunSql) -> None:
    """Check a finished build against the counts of forms, and two ways of playing G + k."""
    *levels, (_, day_2) = run_sql("misere/count_forms.sql")
    if day_2 != _DAY_2_FORMS:
        raise BuildFailed(f"there are {day_2} forms born by day 2, not {_DAY_2_FORMS}")
    for edges, count in levels:
        if count != count_with_edges(edges):
            raise BuildFailed(
                f"there are {count:,} forms with {edges} edges, not {count_with_edges(edges):,}"
            )
    if misplayed := run_sql("misere/count_misplayed.sql")[0][0]:
        raise BuildFailed(f"two ways of playing G + k disagree on {misplayed:,} sums")


def _table(name: str, statement: str, verdict: str = "outcome", prune: str | None = None) -> Table:
    return Table(name, statement.format_map, verdict=verdict, prune=prune)


_FORMS = "form without tombstones that is born by day 2 or has at most {edges} edges"
_SUMMANDS = "born by day 2 or with at most {sum_edges} edges"
_NO_NULL = " No column holds NULL."

LOADER = Loader(
    name="misere",
    bounds=BOUNDS,
    tables=(
        _table(
            "misere_forms",
            f"Every {_FORMS}, solved by play. By birthday it is complete only up to 2.{_NO_NULL}",
        ),
        _table("misere_options", f"Every option of every {_FORMS}.{_NO_NULL}", "option"),
        _table(
            "misere_simplest",
            f"Every {_FORMS}, in each of the universes M, B, E, D1 and D that holds it.{_NO_NULL}",
            "invertible",
        ),
        _table(
            "misere_values",
            "In each universe, every value that has a member born by day 2 or with at most {edges} "
            f"edges; in D, also every value born by day 3.{_NO_NULL}",
            prune="misere/prune_values.sql",
        ),
        _table(
            "misere_sums",
            f"Every ordered pair of strictly P-free forms, each {_SUMMANDS}, solved by play."
            + _NO_NULL,
        ),
        _table(
            "misere_day2_sums",
            f"Every form g born by day 2 with every form h {_SUMMANDS}, P-free or not, solved by "
            f"play.{_NO_NULL}",
        ),
        _table(
            "misere_order",
            "In each universe, every ordered pair of values born by day 2. The columns not_ge, "
            "g_outcome and h_outcome are NULL exactly where g >= h.",
            "relation",
        ),
        _table(
            "misere_strength",
            f"Every form {_SUMMANDS}, member or not, for each universe and player. The column "
            "defeated_by is NULL exactly where the player wins against every test end.",
            "strong",
        ),
        _table(
            "misere_dead_ends",
            f"Every value of a Left dead end born by day {{dead_end_day}}, modulo E.{_NO_NULL}",
        ),
        _table(
            "misere_rulesets",
            "Every empty Domineering rectangle of at most 14 squares; every Cricket Pitch of 1 to "
            "3 bumps of heights 1 to 3, or 4 of heights 1 and 2; every Maze of 2 by 2, 2 by 3 or "
            f"3 by 2 squares. Each is given in every universe that holds it.{_NO_NULL}",
        ),
        _table(
            "misere_presentations",
            "For D1, E and B, and each n from 1 to {relation_terms}, every coincidence among sums "
            "of up to n P-free values born by day 2. Each row is only an upper bound on the group."
            + _NO_NULL,
            "free_rank",
        ),
    ),
    plan=lambda bounds: list(shards(bounds)),
    prepare=lambda bounds: _compute,
    check=_check,
    processes=True,
    standard_seconds=60,
)
