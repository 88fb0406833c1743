"""The rows of one shard of groups."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from operator import attrgetter

import numpy as np
import pyarrow as pa

from kb.core.errors import Error, OverBudget
from kb.groups.algebra.families import Dihedral
from kb.groups.algebra.group import Group
from kb.groups.algebra.polycyclic import Polycyclic
from kb.groups.catalogue import names, small_groups
from kb.groups.games.structure_classes import Game, StructureDigraph
from kb.groups.kernels import pipeline
from kb.groups.kernels.cayley import Elements
from kb.groups.kernels.pipeline import Pipeline
from kb.groups.limits import SMALL, is_listed
from loaders.groups import plan
from loaders.groups.files import CatalogueOrder
from loaders.loader import BuildFailed, Shard

_Row = tuple[object, ...]

_TYPES = {
    "number": pa.int32(),
    "count": pa.int64(),
    "text": pa.string(),
    "flag": pa.bool_(),
    "numbers": pa.list_(pa.int32()),
    "texts": pa.list_(pa.string()),
}


def _schema(**columns: str) -> pa.Schema:
    return pa.schema((name, _TYPES[kind]) for name, kind in columns.items())


# fmt: off
_GROUPS = _schema(
    group_order="number", group_id="number", label="text", name="text", description="text",
    presentation="text",
    barnes_witness="text",
    is_cyclic="flag", is_abelian="flag", is_dihedral="flag", is_nilpotent="flag",
    is_supersolvable="flag", is_solvable="flag",
    center_order="number", derived_order="number", exponent="number",
    sylow2_is_cyclic="flag", sylow2_is_abelian="flag", sylow2_is_normal="flag",
    frattini_order="number", maximal_subgroups="number", even_maximal_subgroups="number",
    even_maximals_cover="flag", intersection_subgroups="count", min_generators="number",
    gen_nim="number", gen_outcome="text", gen_winning_moves="texts",
    dng_nim="number", dng_outcome="text", dng_winning_moves="texts",
)
_CLASSES = _schema(
    group_order="number", group_id="number", class_id="number", subgroup_order="number",
    generators="texts", gen_even="number", gen_odd="number", dng_even="number", dng_odd="number",
    deficiency="number", options="numbers", can_generate="flag",
)
_OPENINGS = _schema(
    n="number", group_order="number", group_id="number",
    first_move="text", first_is_reflection="flag", first_exponent="number",
    reply="text", reply_is_reflection="flag", reply_exponent="number",
    generates="flag", gen_nim="number", dng_nim="number", gen_winning_move="text",
)
# fmt: on

_LOST: _Row = (0, "P", ())


def lines_of(extra: Mapping[int, CatalogueOrder], shard: Shard) -> list[tuple[int, str]]:
    """The shard's lines of the catalogue or of the user's file, with their numbers."""
    if shard.part == plan.MARK:
        return []
    order, first = plan.order_of(shard), shard.part * plan.SHARD_GROUPS
    if is_listed(order):
        return list(enumerate(small_groups.lines(order)[first : first + plan.SHARD_GROUPS]))
    return extra[order].lines(shard.part)


def of_shard(lines: list[tuple[int, str]], shard: Shard) -> dict[str, pa.Table]:
    """A shard's rows for each table, from its lines of the catalogue."""
    if shard.part == plan.MARK:
        return {"groups": _table(_GROUPS, [])}
    order = plan.order_of(shard)
    groups, classes = [], []
    solved = pipelines(order, (line for _, line in lines))
    for number, _ in lines:
        try:
            group, found = next(solved)
        except Error as error:
            raise BuildFailed(f"line {number:,} of the catalogue is refused: {error}") from None
        groups.append(row(group, found))
        if order <= SMALL:
            classes += _classes(group, found)
    tables = {"groups": _table(_GROUPS, groups)}
    if order <= SMALL:
        tables["group_classes"] = _table(_CLASSES, classes)
    if 6 <= order <= SMALL and order % 2 == 0:
        tables["dihedral_openings"] = _table(_OPENINGS, list(_openings(Dihedral(order // 2))))
    return tables


def pipelines(order: int, lines: Iterable[str]) -> Iterator[tuple[Group, Pipeline]]:
    """The group on each line, run through the kernels. All share one array for their tables."""
    table = np.empty((order, order), np.uint16)
    for line in lines:
        group = small_groups.read(order, line)
        yield group, _pipeline(group, table)


def _pipeline(group: Group, table: Elements) -> Pipeline:
    if isinstance(group, Polycyclic):
        return Pipeline(table, pipeline.fill(table, group.primes, group.relations))
    return pipeline.of_group(group)


def row(group: Group, found: Pipeline) -> _Row:
    """A group's row of the table `groups`, with its columns in the order of _GROUPS."""
    assert group.number
    return (
        *group.number,
        group.text,
        names.name_of(group.number),
        names.description_of(group.number),
        group.presentation,
        None if found.witness is None else group.write(group.listed[found.witness]),
        *list(vars(found.invariants).values())[:-2],  # the last two come with the games
        *_games(group, found),
    )


def upgraded(table: str, old: pa.Table, version: int) -> pa.Table:
    """Rows of an older format in today's. The new columns of `groups` follow from its rows."""
    if table != "groups":
        return old
    numbers = list(zip(old["group_order"].to_pylist(), old["group_id"].to_pylist(), strict=True))
    if version < 2:
        old = old.append_column(
            "description", pa.array(map(names.description_of, numbers), pa.string())
        )
    groups = map(small_groups.from_presentation, numbers, old["presentation"].to_pylist())
    found = [_pipeline(G, np.empty((G.order, G.order), np.uint16)).invariants for G in groups]
    for field in (each for each in _GROUPS if each.name not in old.column_names):
        old = old.append_column(field, pa.array(map(attrgetter(field.name), found), field.type))
    return old


def _games(group: Group, found: Pipeline) -> _Row:
    try:
        count, start = found.start()
    except OverBudget:
        return (None,) * 8
    if start is None:
        return 0, 0, *_LOST, None, None, None
    after = found.after([]) if start.gen_even or start.dng_even else []

    def columns(game: Game, value: int) -> _Row:
        if not value:
            return _LOST
        wins = [there.value(game, 1) == 0 if there else game == "gen" for there in after]
        return (
            value,
            "N",
            [group.write(x) for x, won in zip(group.listed, wins, strict=True) if won],
        )

    return count, start.deficiency, *columns("gen", start.gen_even), *columns("dng", start.dng_even)


def _classes(group: Group, found: Pipeline) -> list[_Row]:
    diagram = StructureDigraph(group, found.element_masks()).diagram()
    return [(*(group.number or ()), *vars(each).values()) for each in diagram.values()]


def _openings(group: Dihedral) -> Iterator[_Row]:
    """A row of `dihedral_openings` for each first move and reply."""
    structure = StructureDigraph(group, pipeline.of_group(group).element_masks())
    number, _ = names.recognise(group)
    masks = {x: structure.class_of([x]) for x in group.listed}
    texts = {x: (group.write(x), bool(x[0]), x[1]) for x in group.listed}
    winners: dict[int, list[object]] = {}
    for x, y in permutations(group.listed, 2):
        mask = masks[x] & masks[y]
        if mask not in winners:
            types = {z: structure.type_of(mask & masks[z]) for z in group.listed}
            winners[mask] = [z for z, there in types.items() if not there]
            winners[mask] += [z for z, there in types.items() if there and not there.gen_odd]
        values: _Row = True, 0, None, None
        if here := structure.type_of(mask):
            third = (texts[z][0] for z in winners[mask] if z != x and z != y)
            values = False, here.gen_even, here.dng_even, next(third) if here.gen_even else None
        yield group.n, *(number or ()), *texts[x], *texts[y], *values


def _table(schema: pa.Schema, rows: Sequence[_Row]) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [()] * len(schema)
    arrays = [pa.array(column, field.type) for column, field in zip(columns, schema, strict=True)]
    return pa.Table.from_arrays(arrays, schema=schema)
