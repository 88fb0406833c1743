"""The dataset `sylver`: the census by genus. One walk solves it, and the writing is sharded."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from kb.sylver.census.keys import MAX_GENUS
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
    import numpy as np
    import pyarrow as pa
    from numpy.typing import NDArray

    from kb.sylver.census.by_genus import Census

    # The legal moves, the winning moves and the nim-values of a shard's positions.
    _Solved = tuple[NDArray[np.uint64], NDArray[np.uint64], NDArray[np.uint8]]

# A large genus is cut into equal parts that each fit two of DuckDB's row groups.
_PARTS = {25: 2, 26: 4, 27: 6, 28: 9, 29: 14, 30: 23, 31: 38, 32: 62}
# About how many times more positions each genus has than the last. It only paces the progress bar.
_GROWTH = 1.65


def _plan(bounds: Bounds) -> list[Shard]:
    return [
        Shard(
            f"genus {genus} part {part + 1}/{parts}", {"genus": genus}, _GROWTH**genus / parts, part
        )
        for genus in range(1, bounds["genus"] + 1)
        for parts in [_PARTS.get(genus, 1)]
        for part in range(parts)
    ]


def _prepare(bounds: Bounds) -> Compute:
    from kb.sylver.census import by_genus

    return GatherThenCompute(partial(_solved, by_genus.solve(bounds["genus"])), _rows)


def _solved(census: Census, shard: Shard) -> _Solved:
    genus = shard.bounds["genus"]
    part = _part(census.rows(genus), shard.part, _PARTS.get(genus, 1))
    return census.legal[part], census.wins[part], census.nim_value[part]


def _rows(solved: _Solved, shard: Shard) -> dict[str, pa.Table]:
    import numpy as np
    import pyarrow as pa

    from kb.sylver.census import by_genus

    def lists(parts: by_genus.Lists) -> pa.Array:
        return pa.ListArray.from_arrays(*parts)

    def labels(parts: by_genus.Lists) -> pa.Array:
        starts, text = by_genus.labels(*parts)
        return pa.StringArray.from_buffers(
            len(starts) - 1, pa.py_buffer(starts), pa.py_buffer(text)
        )

    genus = shard.bounds["genus"]
    legal, wins, nim_value = solved
    moves = by_genus.lists(legal, 0)
    generators = by_genus.lists(by_genus.generators(legal), by_genus.FIRST_GENERATOR)
    # Thousands of positions share an enclosure, so each label is made once.
    enclosures = pa.array(by_genus.enclosures(legal)).dictionary_encode()
    enclosing = by_genus.generators(enclosures.dictionary.to_numpy().copy())
    is_ender, is_quiet_ender = by_genus.enders(legal)
    table = {
        "position": labels(generators),
        "generators": lists(generators),
        "genus": np.full(len(legal), genus, np.int32),
        "frobenius": moves[1][genus - 1 :: genus],
        "multiplicity": generators[1][generators[0][:-1]],
        "legal_moves": lists(moves),
        "outcome": pa.array(["N", "P"]).take((nim_value == 0).view(np.uint8)),
        "nim_value": nim_value,
        "winning_moves": lists(by_genus.lists(wins, 0)),
        "is_ender": is_ender,
        "is_quiet_ender": is_quiet_ender,
        "enclosure": labels(by_genus.lists(enclosing, by_genus.FIRST_GENERATOR)).take(
            enclosures.indices
        ),
        "key": by_genus.keys(legal),
        "wins": wins,
    }
    return {"sylver_positions": pa.table(table)}


def _part(rows: slice, part: int, parts: int) -> slice:
    size = rows.stop - rows.start
    return slice(rows.start + size * part // parts, rows.start + size * (part + 1) // parts)


def _statement(bounds: Bounds) -> str:
    genus = bounds["genus"]
    return (
        f"Every Sylver Coinage position with g = 1 and genus from 1 to {genus}, solved by play. "
        f"By t (frobenius) it is complete only up to {genus}. No column holds NULL."
    )


LOADER = Loader(
    name="sylver",
    bounds=(
        Bound("genus", "the greatest genus", {"tiny": 16, "standard": 26, "full": 32}, MAX_GENUS),
    ),
    tables=(Table("sylver_positions", _statement, storage="census"),),
    plan=_plan,
    prepare=_prepare,
    solves_in_prepare=True,
    check=lambda run_sql: check_counts(run_sql("sylver/count_by_genus.sql"), "A007323"),
    standard_seconds=12,
)
