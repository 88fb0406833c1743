"""A group's figures: its structure diagram, drawn after Ernst and Sieben, and its Cayley table."""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from kb.core.budget import tick
from kb.core.errors import BadInput, NotFound, OverBudget, TooLarge, quoted
from kb.drawing.dot import Graph
from kb.drawing.picture import Key, Picture
from kb.drawing.shapes import EXPONENT, Box, Curve, Group, Line, Point, Shape, Text, segment
from kb.groups.answers import CayleyTable, Diagram, GroupAnswer, StructureClass
from kb.groups.games.structure_classes import Game
from kb.groups.limits import LARGEST_TABLE, SMALL
from kb.groups.tables import element_latex
from kb.text.messages import short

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


NAMES: dict[Game, str] = {"gen": "GENERATE", "dng": "DO NOT GENERATE"}

_ACROSS, _DOWN, _HALF_WIDTH, _HALF_HEIGHT = 108, 108, 27, 24
_MARGIN = 36
_WIDEST_NAMED, _MOST_DRAWN_APART = 1130, 150
# A wider table would be set below 7 pt on the page of an article.
_WIDEST_PRINTED = 620
_WORD = re.compile(r"[A-Za-z][0-9]*(\^-?[0-9]+)?(\*[A-Za-z][0-9]*(\^-?[0-9]+)?)*")
_VALUES = (
    "In {}, a class’s even positions have nim-value a, and its odd ones b. "
    "An arrow is a move to another class."
)


def game_of(given: Mapping[str, str]) -> Game:
    """The game that the argument `game` names, which is GENERATE by default."""
    word = given.get("game", "").strip().lower() or "gen"
    for game in NAMES:
        if word == game:
            return game
    raise BadInput(f"game must be gen or dng, not {quoted(given['game'])}")


def _name(answer: GroupAnswer) -> str:
    return short(answer.name or answer.label or answer.group or "the group")


def structure(answer: GroupAnswer, game: Game, merge: bool = True) -> Picture:
    """Draw a structure diagram: a triangle for each class, and an arrow for each option."""
    if (diagram := answer.structure) is None:
        if (answer.group_order or 0) > LARGEST_TABLE:
            raise TooLarge(f"a group of order over {LARGEST_TABLE:,} has no structure diagram here")
        raise OverBudget(f"the answer has no structure diagram: {answer.basis.detail}")
    if not diagram.classes:
        raise NotFound("the trivial group has no maximal subgroup, and so no structure diagram")
    if not merge and len(diagram.classes) > _MOST_DRAWN_APART:
        raise TooLarge(
            f"at most {_MOST_DRAWN_APART} classes are drawn apart, not {len(diagram.classes):,}"
        )
    nodes = layout(diagram, game, merge)
    reach = max(node.x for node in nodes) * _ACROSS + _MARGIN + 24
    centres: list[Point] = [
        (reach + n.x * _ACROSS, _HALF_HEIGHT + 4 + n.level * _DOWN) for n in nodes
    ]
    shapes: list[Shape] = []
    for node, centre in zip(nodes, centres, strict=True):
        tick()
        for option in node.options:
            shapes += _arrow(centre, centres[option], centres)
    shapes += (_node(node, *centre) for node, centre in zip(nodes, centres, strict=True))
    height = max(y for _, y in centres) + _HALF_HEIGHT + 4
    remarks = []
    if any(node.count > 1 for node in nodes):
        remarks.append(
            f"Of the {len(diagram.classes):,} classes, those with the same order, deficiency "
            "and nim-values are drawn as one; k× gives their number."
        )
    if game == "dng" and answer.dng is None:
        remarks.append("The elements chosen generate the group, which this game forbids.")
    name = _name(answer)
    stem, title = f"structure-{name}-{NAMES[game]}", f"The structure diagram of {NAMES[game]} on"
    legend, graph = _legend(nodes, answer), _graph(nodes, NAMES[game], remarks)
    notes = [_VALUES.format(NAMES[game]), *remarks]
    return Picture(stem, f"{title} {name}", 2 * reach, height, shapes, legend, notes, graph)


def _legend(nodes: list[DiagramNode], answer: GroupAnswer) -> list[Key]:
    def key(shapes: list[Shape], meaning: str) -> Key:
        return Key(shapes, meaning, size=58, shown=46)

    parities = {node.example.subgroup_order % 2 for node in nodes if node.example}
    keys = [
        key(
            _triangle(29, 29, is_odd, ("a", "b", "n")),
            f"a class of {'odd' if is_odd else 'even'} order n",
        )
        for is_odd in sorted(map(bool, parities))
    ]
    if nodes[-1].example is None:
        keys.append(key(_generating(29, 37), "the generating sets"))
    if current := next((node for node in nodes if node.is_current), None):
        is_odd = bool(current.example and current.example.subgroup_order % 2)
        outline = (
            _triangle(29, 29, is_odd, ("", "", "")) if current.example else _generating(29, 37)
        )
        chosen = (
            f"{{{short(', '.join(answer.chosen), 40)}}}" if answer.chosen else "the empty position"
        )
        marked = key(_marked(outline[:1]), f"the class of {chosen}")
        words = [_latex(each) for each in answer.chosen or ()]
        if words and all(words) and "…" not in chosen:
            listed = ", ".join(filter(None, words))
            marked = marked._replace(latex=rf"\mbox{{the class of }}\{{{listed}\}}")
        keys.append(marked)
    return keys


def _graph(nodes: list[DiagramNode], game: str, notes: list[str]) -> Graph:
    drawn: list[dict[str, object]] = []
    for node in nodes:
        look: dict[str, object] = {"shape": "box", "style": "rounded", "label": "G"}
        if node.example:
            order, times = node.example.subgroup_order, f"{node.count}× " * (node.count > 1)
            look = {
                "shape": "invhouse" if order % 2 else "house",
                "label": f"{node.even}, {node.odd}\n{times}order {order}",
                "margin": 0.02,
            }
        drawn.append(look | ({"penwidth": 3} if node.is_current else {}))
    edges = [(i, j, dict[str, object]()) for i, node in enumerate(nodes) for j in node.options]
    key = [
        f"A class holds the nim-values of its even and its odd positions in {game}.",
        "It points down if its subgroup’s order is odd.",
        "The heavy outline marks the class of the position.",
        *["G is the class of the generating sets."] * (nodes[-1].example is None),
    ]
    return Graph(drawn, edges, key + notes, {})


def _arrow(start: Point, end: Point, others: list[Point]) -> list[Shape]:
    """An arrow that bends as little as will keep it clear of the nodes between its ends."""
    (x1, y1), (x2, y2) = start, end
    y1, y2 = y1 + _HALF_HEIGHT + 2, y2 - _HALF_HEIGHT - 3
    between = [(x, y) for x, y in others if y1 < y < y2]
    outward = -1 if x1 + x2 <= 2 * others[0][0] else 1

    def clearance(bend: float) -> float:
        def x_at(y: float) -> float:
            t = (y - y1) / (y2 - y1)
            return x1 + t * (x2 - x1) + 2 * t * (1 - t) * bend

        gaps = (abs(x_at(y + dy) - x) for x, y in between for dy in (-16, 16))
        return min(_HALF_WIDTH + 6, *gaps) if between else 0

    bend = max(
        (sign * size for size in range(0, 130, 8) for sign in (outward, -outward)), key=clearance
    )
    control = (x1 + x2) / 2 + bend, (y1 + y2) / 2
    angle = math.atan2(y2 - control[1], x2 - control[0])
    barbs = [
        (x2 - 8 * math.cos(angle + turn), y2 - 8 * math.sin(angle + turn)) for turn in (-0.35, 0.35)
    ]
    curve = Curve((x1, y1), control, (x2, y2), stroke="line")
    return [curve, Line([(x2, y2), *barbs], fill="faint")]


def _node(node: DiagramNode, x: float, y: float) -> Shape:
    if node.example is None:
        shapes, title = _generating(x, y), "The generating sets, of value 0"
    else:
        order = node.example.subgroup_order
        shapes = _triangle(x, y, bool(order % 2), (str(node.even), str(node.odd), str(order)))
        if node.count > 1:
            shapes.append(
                Text(x - 14, y + (11 if order % 2 else -11), f"{node.count}×", 12, anchor="end")
            )
        subgroup = f"⟨{short(', '.join(node.example.generators))}⟩"
        title = (
            f"{subgroup}{f' and {node.count - 1} like it' * (node.count > 1)}, of order {order}: "
            f"even positions have value {node.even}, and odd ones {node.odd}"
        )
    return Group(_marked(shapes) if node.is_current else shapes, title)


def _marked(shapes: list[Shape]) -> list[Shape]:
    """Draw a node with a heavy outline."""
    outline, *rest = shapes
    assert isinstance(outline, (Box, Line))
    return [replace(outline, fill="accent-wash", stroke="accent", weight=3), *rest]


def _generating(x: float, y: float) -> list[Shape]:
    frame = Box(x - 20, y - _HALF_HEIGHT, 40, 32, radius=8, fill="paper", stroke="ink")
    return [frame, Text(x, y - 8, "G", bold=True, latex="G")]


def _triangle(x: float, y: float, is_odd: bool, words: tuple[str, str, str]) -> list[Shape]:
    """A class with its even value, its odd value and its order. One of odd order points down."""
    (even, odd, order), apex = words, 1 if is_odd else -1
    base, waist = y - apex * _HALF_HEIGHT, y - apex * 5
    corners = [(x - _HALF_WIDTH, base), (x + _HALF_WIDTH, base), (x, y + apex * _HALF_HEIGHT)]
    half = _HALF_WIDTH * (_HALF_HEIGHT + 5) / (2 * _HALF_HEIGHT)
    return [
        Line(corners, fill="paper", stroke="ink"),
        segment(x - half, waist, x + half, waist, "faint"),
        Text(x, y - apex * 14, even, 13, bold=True),
        Text(x, y + apex * 5, odd, 13, bold=True),
        Text(x + 14, y + apex * 11, order, 12, "faint", "start"),
    ]


def _latex(element: str) -> str | None:
    """An element in LaTeX's math mode, unless its name is no word in single letters.

    >>> _latex("a^-1*b2"), _latex("flip")
    ('a^{-1} b_{2}', None)
    """
    if not _WORD.fullmatch(element):
        return element_latex(element)
    indexed = re.sub("(?<=[A-Za-z])([0-9]+)", r"_{\1}", element)
    return EXPONENT.sub(r"^{\1}", indexed).replace("*", " ")


def is_named(table: CayleyTable) -> bool:
    """Whether the entries can be written by name. Otherwise the elements are numbered."""
    return _width(table.elements) * (len(table.elements) + 1) <= _WIDEST_NAMED


def _width(names: Collection[str]) -> float:
    return max(28, 12 + 7 * max(len(name.replace("^", "")) for name in names))


def cayley(answer: GroupAnswer) -> Picture:
    """Draw a Cayley table, with the subgroup generated so far bold and shaded."""
    if (table := answer.cayley_table) is None:
        if (answer.group_order or 0) > SMALL:
            raise TooLarge(f"a Cayley table is drawn only up to order {SMALL}")
        raise OverBudget(f"the answer has no Cayley table: {answer.basis.detail}")
    picture = _cayley(answer, table, is_named(table))
    if is_named(table) and picture.width > _WIDEST_PRINTED:
        return replace(picture, compact=_cayley(answer, table, by_name=False))
    return picture


def _cayley(answer: GroupAnswer, table: CayleyTable, by_name: bool) -> Picture:
    subgroup = (answer.generated or ()) if answer.dng else table.elements[:1]
    names, count = [short(each, 40) for each in table.elements], len(table.elements)
    entries = heads = [Text(0, 0, each, 13, powers=True, latex=_latex(each)) for each in names]
    width, height, left = _width(names), 28, _width(names)
    if not by_name:
        entries, width, height = [Text(0, 0, str(i), 11) for i in range(1, count + 1)], 22, 20
        heads = [
            replace(t, words=f"{i}: {t.words}", size=11, latex=t.latex and rf"{i}\colon {t.latex}")
            for i, t in enumerate(heads, 1)
        ]
        left = _width([each.words for each in heads])
    inside = [each in subgroup for each in table.elements]
    right, bottom = left + count * width, (count + 1) * height
    shapes: list[Shape] = [
        Box(0, 0, right, height, fill="wash"),
        Box(0, 0, left, bottom, fill="wash"),
    ]
    for i, products in enumerate(table.products):
        y = (i + 1.5) * height
        shapes.append(replace(entries[i], x=left + (i + 0.5) * width, y=height / 2))
        shapes.append(replace(heads[i], x=7, y=y, anchor="start"))
        for j, k in enumerate(products):
            x = left + j * width
            if inside[k]:
                shapes.append(Box(x, y - height / 2, width, height, fill="accent-wash"))
            shapes.append(replace(entries[k], x=x + width / 2, y=y, bold=inside[k]))
    for i in reversed(range(count + 1)):
        x, y, stroke = left + i * width, (i + 1) * height, "rule" if i else "faint"
        shapes += segment(0, y, right, y, stroke), segment(x, 0, x, bottom, stroke)
    marked = "the subgroup generated so far" if sum(inside) > 1 else "the identity"
    legend = [Key([Box(2, 2, 36, 36, fill="accent-wash", stroke="rule")], marked)]
    notes, name = ["The row of x meets the column of y at xy."], _name(answer)
    notes += ["The elements are numbered as on the left."] * (not by_name)
    title = f"The Cayley table of {name}"
    return Picture(f"cayley-{name}", title, right + 1, bottom + 1, shapes, legend, notes)
