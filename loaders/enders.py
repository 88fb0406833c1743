"""The dataset `enders`: every ender by t. One walk solves them all, and each t is a shard."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kb.sylver import gaps
from kb.sylver.census.keys import MAX_ENDER_T
from kb.sylver.notation import label
from loaders.loader import (
    Bound,
    Bounds,
    Compute,
    GatherThenCompute,
    Loader,
    Shard,
    Table,
    check_counts,
)

if TYPE_CHECKING:
    import pyarrow as pa

    from kb.sylver.census.enders import Ender

# About how many times more enders each t has than the last. It only paces the progress bar.
_GROWTH = 1.14


def _plan(bounds: Bounds) -> list[Shard]:
    return [
        Shard(f"t {t}", {"frobenius": t}, _GROWTH**t) for t in range(1, bounds["frobenius"] + 1)
    ]


def _prepare(bounds: Bounds) -> Compute:
    from kb.sylver.census import enders

    solved = enders.solve(bounds["frobenius"])
    return GatherThenCompute(lambda shard: solved.with_frobenius(shard.bounds["frobenius"]), _rows)


def _rows(enders: list[Ender], shard: Shard) -> dict[str, pa.Table]:
    import pyarrow as pa

    t = shard.bounds["frobenius"]
    generators = [gaps.generators(ender.legal) for ender in enders]
    numbers = pa.list_(pa.int32())
    table = {
        "position": [label(each) for each in generators],
        "generators": pa.array(generators, numbers),
        "genus": [ender.legal.bit_count() for ender in enders],
        "frobenius": [t] * len(enders),
        "is_quiet_ender": [gaps.is_quiet_ender(ender.legal) for ender in enders],
        "outcome": ["N" if ender.wins else "P" for ender in enders],
        "winning_moves": pa.array([list(gaps.bits(ender.wins)) for ender in enders], numbers),
        "nim_value": [ender.nim_value for ender in enders],
        "pairs": pa.array([ender.pairs for ender in enders], pa.list_(numbers)),
    }
    return {"sylver_enders": pa.table(table)}


def _statement(bounds: Bounds) -> str:
    t = bounds["frobenius"]
    return (
        f"Every Sylver Coinage ender with t (frobenius) from 1 to {t}, solved by play. "
        f"By genus it is complete only up to {(t + 1) // 2}. No column holds NULL."
    )


LOADER = Loader(
    name="enders",
    bounds=(
        Bound("frobenius", "the greatest t", {"tiny": 30, "standard": 60, "full": 80}, MAX_ENDER_T),
    ),
    tables=(Table("sylver_enders", _statement),),
    plan=_plan,
    prepare=_prepare,
    solves_in_prepare=True,
    check=lambda run_sql: check_counts(run_sql("sylver/count_enders.sql"), "A158206"),
    standard_seconds=8,
)
