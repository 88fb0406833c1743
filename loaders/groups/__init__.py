"""The dataset `groups`: the catalogue by order, and any orders that a user's catalogue adds.

`plan` divides it into shards, `rows` computes a shard, and `files` reads a user's catalogue.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from kb.groups.limits import LARGEST_LISTED, LOADED, SMALL, is_listed
from loaders.groups import files
from loaders.groups.files import CatalogueOrder
from loaders.groups.plan import MARK, loaded_counts, order_of, shards
from loaders.loader import (
    Bound,
    Bounds,
    BuildFailed,
    Compute,
    GatherThenCompute,
    Loader,
    RunSql,
    Shard,
    Table,
)

if TYPE_CHECKING:
    import pyarrow as pa


def _prepare(extra: Mapping[int, CatalogueOrder], bounds: Bounds) -> Compute:
    from loaders.groups import rows  # imports the kernels

    return GatherThenCompute(partial(rows.lines_of, extra), rows.of_shard)


def _upgrade(table: str, old: pa.Table, version: int) -> pa.Table:
    from loaders.groups import rows

    return rows.upgraded(table, old, version)


def _supplies(extra: Mapping[int, CatalogueOrder], bounds: Bounds, shard: Shard) -> bool:
    order = order_of(shard)
    if shard.part == MARK or is_listed(order):
        return True
    return order in extra and extra[order].count == bounds[f"{LOADED}{order}"]


def _check(run_sql: RunSql) -> None:
    if found := run_sql("groups/count_misnumbered.sql")[0][0]:
        raise BuildFailed(f"the groups of {found:,} orders are not numbered 1, 2, ... once each")
    if found := run_sql("groups/count_disagreements.sql")[0][0]:
        raise BuildFailed(f"the kernels and the plain structure classes differ on {found:,} groups")


def _orders(bounds: Bounds, most: int | None = None) -> str:
    """The orders that are complete, in words.

    >>> _orders({"order": 600, "catalogue_601": 1, "catalogue_1001": 1})
    '1 to 511, 513 to 601 and 1001'
    """
    complete = {*filter(is_listed, range(bounds["order"] + 1)), *loaded_counts(bounds)}
    ordered = sorted(order for order in complete if order <= (most or order))
    runs = [[n for _, n in run] for _, run in groupby(enumerate(ordered), lambda p: p[1] - p[0])]
    *rest, last = (f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{', '.join(rest)} and {last}" if rest else last


def _groups_statement(bounds: Bounds) -> str:
    statement = (
        f"Every group of order {_orders(bounds)}, up to isomorphism, and no group of any other "
        "order. name is NULL for a group with no name here, description for the orders that have "
        "none here, barnes_witness when there is no such element, and the dng columns for the "
        "trivial group."
    )
    if foreign := {order: n for order, n in loaded_counts(bounds).items() if not is_listed(order)}:
        listed = _orders({"order": 0, **{f"{LOADED}{order}": n for order, n in foreign.items()}})
        statement += (
            f" The list for order {listed} is that of a catalogue file, taken at its word; where "
            "such a group has too many structure classes, its values are NULL and it counts as "
            "unknown."
        )
    return statement


LOADER = Loader(
    name="groups",
    bounds=(
        Bound(
            "order",
            "the greatest order of a group",
            {"tiny": 32, "standard": 255, "full": LARGEST_LISTED},
            LARGEST_LISTED,
        ),
    ),
    tables=(
        Table("groups", _groups_statement, verdict="gen_outcome"),
        Table(
            "group_classes",
            lambda bounds: (
                f"Every structure class of every group of order {_orders(bounds, SMALL)}, but the "
                "class of the generating sets. No column holds NULL."
            ),
            verdict="gen_even",
        ),
        Table(
            "dihedral_openings",
            lambda bounds: (
                "Every ordered pair of different elements of Dn, for n of 3 or more and 2n among "
                f"the orders {_orders(bounds, SMALL)}. dng_nim is NULL when the pair generates, "
                "and gen_winning_move when gen_nim is 0."
            ),
            verdict="gen_nim",
        ),
    ),
    plan=shards,
    prepare=partial(_prepare, {}),
    check=_check,
    supplies=partial(_supplies, {}),
    format_version=4,
    upgrade=_upgrade,
    standard_seconds=18,
)


def with_catalogue(path: Path, bounds: Bounds) -> tuple[Loader, Bounds]:
    """The loader and the bounds that add the orders of a user's file. Raises BadInput."""
    extra = files.index(path)
    loader = replace(LOADER, prepare=partial(_prepare, extra), supplies=partial(_supplies, extra))
    return loader, {**bounds, **{f"{LOADED}{order}": each.count for order, each in extra.items()}}
