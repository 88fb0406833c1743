"""SVG drawings of a group's structure diagram, after Ernst and Sieben, and of its Cayley table."""

import math
from collections.abc import Collection

from kb.groups.answers import CayleyTable
from kb.groups.lookups.figure import DiagramNode
from kb.text.messages import short
from service.pages.drawing.svg import Picture, Shape, box, line, path, raised, text, titled

_ACROSS, _DOWN, _HALF_WIDTH, _HALF_HEIGHT = 108, 108, 27, 24
_MARGIN = 36
_WIDEST_NAMED = 1130

_Point = tuple[float, float]


def structure(nodes: list[DiagramNode], name: str, game: str) -> Picture:
    """Draw a structure diagram: a triangle for each class, and an arrow for each option."""
    reach = max(node.x for node in nodes) * _ACROSS + _MARGIN + 24
    centres: list[_Point] = [
        (reach + n.x * _ACROSS, _HALF_HEIGHT + 4 + n.level * _DOWN) for n in nodes
    ]
    shapes = []
    for node, centre in zip(nodes, centres, strict=True):
        for option in node.options:
            shapes += _arrow(centre, centres[option], centres)
    for node, centre in zip(nodes, centres, strict=True):
        shapes.append(_node(node, *centre))
    height = max(y for _, y in centres) + _HALF_HEIGHT + 4
    title = f"The structure diagram of {game} on {short(name)}"
    return Picture(f"structure-{name}-{game}", title, 2 * reach, height, shapes)


def _arrow(start: _Point, end: _Point, others: list[_Point]) -> list[Shape]:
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
    barbs = "".join(
        f"L{x2 - 8 * math.cos(angle + turn):.1f} {y2 - 8 * math.sin(angle + turn):.1f}"
        for turn in (-0.35, 0.35)
    )
    curve = f"M{x1:g} {y1:g}Q{control[0]:g} {control[1]:g} {x2:g} {y2:g}"
    return [path(curve, stroke="line"), path(f"M{x2:g} {y2:g}{barbs}z", fill="faint")]


def _node(node: DiagramNode, x: float, y: float) -> Shape:
    style: dict[str, object] = {"fill": "paper", "stroke": "ink"}
    if node.is_current:
        style = {"fill": "L-wash", "stroke": "accent", "stroke_width": 3}
    if node.example is None:
        frame = box(x - 20, y - _HALF_HEIGHT, 40, 32, rx=8, **style)
        return titled("The generating sets, of value 0", frame, text(x, y - 8, "G", bold=True))
    order = node.example.subgroup_order
    apex = 1 if order % 2 else -1  # the way that the triangle points
    base, waist = y - apex * _HALF_HEIGHT, y - apex * 5
    outline = f"M{x - _HALF_WIDTH:g} {base:g}h{2 * _HALF_WIDTH}L{x:g} {y + apex * _HALF_HEIGHT:g}z"
    half = _HALF_WIDTH * (_HALF_HEIGHT + 5) / (2 * _HALF_HEIGHT)
    subgroup = f"⟨{short(', '.join(node.example.generators))}⟩"
    title = (
        f"{subgroup}{f' and {node.count - 1} like it' * (node.count > 1)}, of order {order}: "
        f"even positions have value {node.even}, and odd ones {node.odd}"
    )
    shapes = [
        path(outline, stroke_linejoin="round", **style),
        line(x - half, waist, x + half, waist, stroke="faint"),
        text(x, y - apex * 14, str(node.even), size=13, bold=True),
        text(x, y + apex * 5, str(node.odd), size=13, bold=True),
        text(x + 14, y + apex * 11, str(order), size=11, fill="faint", anchor="start"),
    ]
    if node.count > 1:
        shapes.append(text(x - 14, y + apex * 11, f"{node.count}×", size=11, anchor="end"))
    return titled(title, *shapes)


def is_named(table: CayleyTable) -> bool:
    """Whether the entries can be written by name. Otherwise the elements are numbered."""
    return _width(table.elements) * (len(table.elements) + 1) <= _WIDEST_NAMED


def _width(names: Collection[str]) -> float:
    return max(28, 12 + 7 * max(len(name.replace("^", "")) for name in names))


def cayley(table: CayleyTable, name: str, subgroup: Collection[str]) -> Picture:
    """Draw a Cayley table, with the entries that lie in the subgroup bold and shaded."""
    names, count = [short(each, 40) for each in table.elements], len(table.elements)
    if is_named(table):
        entries, heads, width, height, size = names, names, _width(names), 28, 13
    else:
        entries, width, height, size = [str(i) for i in range(1, count + 1)], 22, 20, 11
        heads = [f"{i}: {each}" for i, each in enumerate(names, 1)]
    left, inside = _width(heads), [each in subgroup for each in table.elements]
    right, bottom = left + count * width, (count + 1) * height
    words = [raised(each, size) for each in entries]
    shapes = [box(0, 0, right, height, fill="wash"), box(0, 0, left, bottom, fill="wash")]
    for i, products in enumerate(table.products):
        y = (i + 1.5) * height
        shapes.append(text(left + (i + 0.5) * width, height / 2, *words[i], size=size))
        shapes.append(text(7, y, *raised(heads[i], size), size=size, anchor="start"))
        for j, k in enumerate(products):
            if inside[k]:
                shapes.append(box(left + j * width, y - height / 2, width, height, fill="L-wash"))
            shapes.append(text(left + (j + 0.5) * width, y, *words[k], size=size, bold=inside[k]))
    rules = "".join(
        f"M0 {(i + 1) * height}H{right:g}M{left + i * width:g} 0V{bottom}" for i in range(count + 1)
    )
    shapes.append(path(rules, stroke="rule"))
    shapes.append(path(f"M0 {height}H{right:g}M{left:g} 0V{bottom}", stroke="faint"))
    title = f"The Cayley table of {short(name)}"
    return Picture(f"cayley-{name}", title, right + 1, bottom + 1, shapes)
