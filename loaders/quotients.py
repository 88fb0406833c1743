"""The dataset `quotients`: the misère quotients of octal games, with a shard for each game."""

from collections.abc import Mapping
from itertools import product
from typing import TYPE_CHECKING

from kb.misere.quotients import solving, tables
from loaders.loader import Bound, Bounds, BuildFailed, Loader, RunSql, Shard, Table

if TYPE_CHECKING:
    import pyarrow as pa

_FIRST = "0.77", "0.123", "0.07"
_STUDIED = "0.115", "0.152", "0.3102"


def _codes(digits: int) -> list[str]:
    """Return the codes with just this many digits, counting a 4 before the point."""
    ends = ["".join(each) for each in product("01234567", repeat=digits) if each[-1] != "0"]
    return [f"0.{end}" for end in ends] + [f"4.{end[1:] or 0}" for end in ends if end[0] == "4"]


def _plan(bounds: Bounds) -> list[Shard]:
    levels: dict[str, int] = {}
    for digits in range(1, bounds["octal_digits"] + 1):
        for code in *{1: _FIRST, 2: _STUDIED}.get(digits, ()), *_codes(digits):
            levels.setdefault(code, digits)
    return [Shard(code, {"octal_digits": digits}) for code, digits in levels.items()]


def _rows(shard: Shard) -> Mapping[str, "pa.Table"]:
    import pyarrow as pa

    ruleset = tables.game(shard.name)
    row = tables.row_of(tables.followed(ruleset), shard.name)
    heaps = range(1, row["up_to"] + 1)
    values = {
        "ruleset": [ruleset.name] * len(heaps),
        "position": [solving.heap_label(ruleset, heap) for heap in heaps],
        "heap": heaps,
        "element": row["heap_values"],
    }
    words = dict.fromkeys(("generators", "relations", "p_portion"), pa.list_(pa.string()))
    types = words | {"period": pa.int32(), "preperiod": pa.int32()}
    types["growth"] = pa.list_(pa.list_(pa.int32()))
    own = {name: pa.array([value], types.get(name)) for name, value in row.items()}
    return {"quotients": pa.table(own), "quotient_values": pa.table(values)}


def _check(run_sql: RunSql) -> None:
    if wrong := run_sql("misere/count_misvalued.sql")[0][0]:
        raise BuildFailed(f"quotients and quotient_values differ on {wrong:,} heaps")


def _games(bounds: Bounds) -> str:
    digits = bounds["octal_digits"]
    others = ", ".join(_FIRST + _STUDIED * (digits > 1))
    return f"every octal game whose code has up to {digits} digits (4.7 has two), and {others}"


LOADER = Loader(
    name="quotients",
    bounds=(
        Bound(
            "octal_digits",
            "the most digits in an octal game's code",
            {"tiny": 1, "standard": 2, "full": 3},
            3,
        ),
    ),
    tables=(
        Table(
            "quotients",
            lambda bounds: (
                f"One proved quotient for {_games(bounds)}. It is the whole game's if period is "
                f"not NULL. Otherwise it is of the heaps up to up_to: {tables.REACH}."
            ),
            verdict="quotient_order",
        ),
        Table(
            "quotient_values",
            lambda bounds: f"Each heap from 1 to quotients.up_to, for {_games(bounds)}.",
            verdict="element",
        ),
    ),
    plan=_plan,
    prepare=lambda bounds: _rows,
    check=_check,
    processes=True,
)
