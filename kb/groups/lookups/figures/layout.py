"""A structure diagram laid out for drawing, with the Frattini subgroup at the top."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from kb.groups.answers import Diagram, StructureClass
from kb.groups.games.class_type import Game

_WIDEST_UNMERGED, _MOST_UNMERGED = 7, 16


@dataclass(frozen=True)
class DiagramNode:
    """A node of a drawn structure diagram: one class, or `count` classes that are alike.

    `even` and `odd` are its nim-values, and `options` are places in the list of nodes.

    The class of the generating sets has no `example`.
    """

    example: StructureClass | None
    count: int
    even: int
    odd: int
    is_current: bool
    options: tuple[int, ...]
    level: int
    x: float


def layout(diagram: Diagram, game: Game, merge: bool = True) -> list[DiagramNode]:
    """Place the nodes of one game's structure diagram on levels.

    Neighbours on a level are 1 apart, and every arrow leads to a greater level.

    When there are many classes, those with one order, one deficiency and the same nim-values are
    drawn as one, unless `merge` is false. An arrow then says that some class of the first has a
    move to one of the second.
    """
    if not (merge and is_merged(diagram)):
        return _nodes(diagram, game, [[each] for each in diagram.classes])
    alike: dict[object, list[StructureClass]] = defaultdict(list)
    for each in diagram.classes:
        alike[each.subgroup_order, each.deficiency, _values(each, game)].append(each)
    return _nodes(diagram, game, list(alike.values()))


def is_merged(diagram: Diagram) -> bool:
    """Whether a diagram is so large or so wide that classes which are alike are drawn as one."""
    if len(diagram.classes) > _MOST_UNMERGED:
        return True
    _, xs = _arranged([set(each.options) for each in diagram.classes])
    return any(2 * x >= _WIDEST_UNMERGED for x in xs)


def _values(each: StructureClass, game: Game) -> tuple[int, int]:
    return (each.gen_even, each.gen_odd) if game == "gen" else (each.dng_even, each.dng_odd)


def _nodes(diagram: Diagram, game: Game, parts: list[list[StructureClass]]) -> list[DiagramNode]:
    """A node for each part. The parts ascend by order, so each comes before its options."""
    place = {each.class_id: i for i, part in enumerate(parts) for each in part}
    options = [{place[option] for each in part for option in each.options} for part in parts]
    if game == "gen":
        for reached, part in zip(options, parts, strict=True):
            if any(each.can_generate for each in part):
                reached.add(len(parts))
        options.append(set())
    levels, xs = _arranged(options)
    nodes = [
        DiagramNode(
            part[0],
            len(part),
            *_values(part[0], game),
            any(each.class_id == diagram.current for each in part),
            tuple(sorted(options[i])),
            levels[i],
            xs[i],
        )
        for i, part in enumerate(parts)
    ]
    if game == "gen":
        nodes.append(DiagramNode(None, 1, 0, 0, diagram.current is None, (), levels[-1], xs[-1]))
    return nodes


def _arranged(options: list[set[int]]) -> tuple[list[int], list[float]]:
    """The level and the horizontal place of each node, as in a layered drawing.

    A node's level is the length of its longest path from the top. Each level is sorted by the
    barycentres of the nodes that lead to it.
    """
    levels, xs = [0] * len(options), [0.0] * len(options)
    sources: list[list[int]] = [[] for _ in options]
    for i, reached in enumerate(options):
        for j in reached:
            levels[j] = max(levels[j], levels[i] + 1)
            sources[j].append(i)
    for level in sorted(set(levels) - {0}):
        row = [i for i, own in enumerate(levels) if own == level]
        row.sort(key=lambda j: fmean(xs[i] for i in sources[j]))
        for rank, i in enumerate(row):
            xs[i] = rank - (len(row) - 1) / 2
    return levels, xs
