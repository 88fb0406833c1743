"""A form's figures: its game tree, and the strip of the outcomes of G + k."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from kb.core.errors import OverBudget, TooLarge
from kb.drawing.dot import Attributes, Graph
from kb.drawing.picture import Key, Picture
from kb.drawing.shapes import Box, Group, Line, Shape, Text, nowhere
from kb.misere.answers import FormAnswer, Shifts
from kb.misere.forms import notation, printing
from kb.misere.forms.expression import Expression
from kb.misere.forms.form import LEFT, RIGHT, SIDES, Form, Outcome
from kb.misere.forms.tipping import Tipping
from kb.misere.tables import form_latex
from kb.text.flags import truth, whole_number
from kb.text.messages import short

MOST_LEVELS = 30
_MOST_NODES, _USUAL_LEVELS, _MOST_ON_A_SIDE, _MOST_ASKED_NODES = 70, 9, 12, 1_000
# In pixels: the width of a node with no caption, the gap between two, and an only child's offset.
_NARROWEST, _GAP, _SLANT = 26, 8, 24
_LONGEST_LABEL, _LONGEST_CAPTION, _LONGEST_AT_ROOT = 2_000, 25, 55
_WHOLE_STRIP, _MOST_CELLS = 15, 200


@dataclass(frozen=True)
class GameTreeNode:
    """A node of a drawn game tree: a subposition, or a tombstone if it has no outcome.

    `caption` is its label if that is drawn. `x` is its centre, in pixels from its parent's.
    `hidden` counts the options that are not drawn.
    """

    label: str
    outcome: Outcome | None
    side: int | None
    caption: str = ""
    x: float = 0
    children: tuple[GameTreeNode, ...] = ()
    hidden: int = 0

    @property
    def width(self) -> float:
        """The width of the node, with the space that LaTeX puts around a bar."""
        return max(_NARROWEST, 10 + 7 * len(self.caption) + 5 * self.caption.count("|"))


@dataclass(frozen=True)
class GameTree:
    """The top levels of a game tree, laid out. `label` is None when it would be very long."""

    root: GameTreeNode
    is_whole: bool
    label: str | None


def lay_out_tree(
    expression: Expression, levels: int = 0, captions: bool = True, widest: float = math.inf
) -> GameTree:
    """Lay out so many levels below the root, or by default as many whole ones as fit.

    Left's options lie to the left of their parent.

    >>> from kb.misere.forms.notation import parse
    >>> [(each.label, each.x) for each in lay_out_tree(parse("{0|1}")).root.children]
    [('0', -17.0), ('1', 17.0)]
    """
    g = expression.form()
    level, count, depth = [g], 1, 0
    while depth < min(g.birthday, levels or _USUAL_LEVELS):
        level = [option for form in level for side in SIDES for option in _drawn(form, side)]
        count += len(level)
        if levels and count > _MOST_ASKED_NODES:
            raise TooLarge(
                f"more than {depth} levels of this tree have over {_MOST_ASKED_NODES:,} nodes"
            )
        if not levels and depth and count > _MOST_NODES:
            break
        depth += 1
    while True:
        root, contour = _placed(g, None, depth, captions)
        width = max(high for _, high in contour) - min(low for low, _ in contour)
        if levels or depth <= 1 or width <= widest:
            return GameTree(root, _is_whole(root), printing.typable(g, _LONGEST_LABEL))
        depth -= 1


def _drawn(g: Form, side: int) -> tuple[Form, ...]:
    return g.sides[side][:_MOST_ON_A_SIDE]


def _is_whole(node: GameTreeNode) -> bool:
    return not node.hidden and all(map(_is_whole, node.children))


# The leftmost and the rightmost edge on each level of a subtree.
_Contour = list[tuple[float, float]]


def _placed(g: Form, side: int | None, depth: int, captions: bool) -> tuple[GameTreeNode, _Contour]:
    longest = _LONGEST_AT_ROOT if side is None else _LONGEST_CAPTION
    caption = g.head if captions and g.length <= longest else ""
    node = GameTreeNode(printing.abridged(g, _LONGEST_LABEL), g.outcome, side, caption)
    own, bare = (-node.width / 2, node.width / 2), (-_NARROWEST / 2, _NARROWEST / 2)
    if not depth and g.options:
        return replace(node, hidden=len(g.options)), [own, bare]
    parts = [_placed(x, each, depth - 1, captions) for each in SIDES for x in _drawn(g, each)]
    hidden = len(g.options) - len(parts)
    if g.tombstones[LEFT]:
        parts.insert(0, (GameTreeNode("#", None, LEFT), [bare]))
    if g.tombstones[RIGHT]:
        parts.append((GameTreeNode("#", None, RIGHT), [bare]))
    places, below = _side_by_side(parts)
    left = [x for x, (child, _) in zip(places, parts, strict=True) if child.side == LEFT]
    right = places[len(left) :]
    if left and right:
        centre = (left[-1] + right[0]) / 2
    else:
        centre = left[-1] + _SLANT if left else right[0] - _SLANT if right else 0
    children = (replace(child, x=x - centre) for x, (child, _) in zip(places, parts, strict=True))
    contour = [own, *((low - centre, high - centre) for low, high in below)]
    return replace(node, children=tuple(children), hidden=hidden), contour


def _side_by_side(parts: list[tuple[GameTreeNode, _Contour]]) -> tuple[list[float], _Contour]:
    """Push each subtree as far left as its neighbours allow."""
    places: list[float] = []
    whole: _Contour = []
    for _, contour in parts:
        gaps = (high - low for (_, high), (low, _) in zip(whole, contour, strict=False))
        places.append(x := max(gaps, default=-_GAP) + _GAP)
        for level, (low, high) in enumerate(contour):
            if level < len(whole):
                whole[level] = whole[level][0], high + x
            else:
                whole.append((low + x, high + x))
    return places, whole


@dataclass(frozen=True)
class Shift:
    """One cell of the strip: o(G + k), and which of the tipping points l, n and r lie there."""

    k: int
    outcome: str
    tips: tuple[str, ...]


def lay_out_strip(shifts: Shifts, tipping: Tipping) -> list[Shift | None]:
    """Return the cells of the strip of outcomes, or no cells if there are too many to draw.

    None stands for a run of outcomes that are the same as those on both sides of it.

    >>> [(s.k, s.tips) for s in lay_out_strip(Shifts(-2, "LLNRR"), Tipping(1, 0, 1)) if s.tips]
    [(-1, ('l',)), (0, ('n',)), (1, ('r',))]
    """
    outcomes = dict(enumerate(shifts.outcomes, shifts.first))

    def tips(k: int) -> tuple[str, ...]:
        reached = k == -tipping.l, abs(k) == tipping.n and outcomes[k] == "N", k == tipping.r
        return tuple(name for name, here in zip("lnr", reached, strict=True) if here)

    def matters(k: int) -> bool:
        changes = outcomes.get(k - 1) != outcomes[k] or outcomes.get(k + 1) != outcomes[k]
        return len(outcomes) <= _WHOLE_STRIP or changes or k == 0 or bool(tips(k))

    cells: list[Shift | None] = []
    for k in outcomes:
        if matters(k) or (matters(k - 1) and matters(k + 1)):
            cells.append(Shift(k, outcomes[k], tips(k)))
        elif cells[-1]:
            cells.append(None)
    return cells if len(cells) <= _MOST_CELLS else []


_ROW, _EDGE, _MARGIN = 21, 34, 3
_CELL = 38
# A wider tree would have text of under 6 points on the page of an article.
_WIDEST_PRINTED = 770

WINNERS: dict[Outcome, str] = {
    "L": "Left wins",
    "R": "Right wins",
    "N": "the first player wins",
    "P": "the second player wins",
}
_SIDES = "Left’s moves go down to the left. Right’s are dashed, and go right."
_HIDDEN = "+n counts the options that are not drawn."


class _Placed(NamedTuple):
    node: GameTreeNode
    x: float
    level: int


def printed_tree(text: str | None, given: Mapping[str, str]) -> Picture:
    """Draw the game tree of a form for a paper, as the arguments `levels` and `labels` ask."""
    if text is None or text.endswith("…"):
        raise TooLarge("the answer does not hold the whole form; give the form's own text instead")
    levels = whole_number(given, "levels", 0, MOST_LEVELS)
    captions = truth(given.get("labels"), "labels", default=True)
    expression = notation.parse(text)
    laid_out = lay_out_tree(expression, levels, captions, _WIDEST_PRINTED)
    return tree(laid_out, expression.name or laid_out.label or text)


def tree(laid_out: GameTree, name: str, address_of: Callable[[str], object] = nowhere) -> Picture:
    """Draw a game tree, in which each node links to its own page."""
    placed = list(_walk(_Placed(laid_out.root, 0, 0)))
    least = min(x - node.width / 2 for node, x, _ in placed) - _MARGIN
    most = max(x + node.width / 2 for node, x, _ in placed) + _MARGIN
    down = max(_height(each.node) for each in placed) + _EDGE
    edges: list[Shape] = []
    nodes: list[Shape] = []
    height = 0.0
    for node, across, level in placed:
        x, top = across - least, _MARGIN + level * down
        bottom = top + _height(node)
        for child in node.children:
            ends = [(x, bottom), (x + child.x, top + down)]
            edges.append(Line(ends, stroke="faint", weight=1.2, dashed=child.side != LEFT))
        height = max(height, bottom + _MARGIN + 18 * bool(node.hidden))
        if node.outcome is None:
            nodes.append(Group([_tombstone(x, top)], "A tombstone"))
            continue
        title, drawn = f"{short(node.label)} is {node.outcome}", _node(node, x, top)
        if node.hidden:
            drawn.append(Text(x, bottom + 10, f"+{node.hidden}", 12, "faint"))
            title += f"; the drawing leaves out {node.hidden} of its options"
        nodes.append(Group(drawn, title, address_of(node.label) if level else None))
    outcomes = {each.node.outcome for each in placed}
    legend = _outcome_keys(outcomes) + [Key([_tombstone(15, 7)], "a tombstone", 30)] * (
        None in outcomes
    )
    notes = [_SIDES] + [_HIDDEN] * (not laid_out.is_whole)
    title = f"The game tree of {short(name)}"
    shapes = edges + nodes
    return Picture("game-tree", title, most - least, height, shapes, legend, notes, _graph(placed))


def _walk(placed: _Placed) -> Iterator[_Placed]:
    yield placed
    for child in placed.node.children:
        yield from _walk(_Placed(child, placed.x + child.x, placed.level + 1))


def _height(node: GameTreeNode) -> float:
    return 2 * _ROW - 2 if node.caption else _ROW + 4


def _node(node: GameTreeNode, x: float, top: float) -> list[Shape]:
    """A box with a form above its outcome. A P-position has a heavy outline."""
    colour, height = node.outcome or "", _height(node)
    frame = Box(
        x - node.width / 2, top, node.width, height, 6, fill=f"{colour}-wash", stroke=colour
    )
    shapes: list[Shape] = [replace(frame, weight=2.5) if colour == "P" else frame]
    if node.caption:
        shapes.append(Text(x, top + 12, node.caption, latex=form_latex(node.caption)))
    middle = top + (height - 10 if node.caption else height / 2)
    return [*shapes, Text(x, middle, colour, 12 if node.caption else 14, colour, bold=True)]


def _tombstone(x: float, top: float) -> Shape:
    return Box(x - 5, top, 10, 16, fill="ink")


def _outcome_keys(outcomes: Collection[str | None]) -> list[Key]:
    return [
        Key(_node(GameTreeNode("", each, None), 15, 2.5), meaning, 30)
        for each, meaning in WINNERS.items()
        if each in outcomes
    ]


def _graph(placed: list[_Placed]) -> Graph:
    nodes: list[Attributes] = []
    edges: list[tuple[int, int, Attributes]] = []
    latest: dict[int, int] = {}  # the last node on each level, which is the next one's parent
    for i, (node, _, level) in enumerate(placed):
        lines = node.caption, node.outcome, f"+{node.hidden}" * bool(node.hidden)
        look = {"label": "\n".join(filter(None, lines)), "style": "rounded", "width": 0.4}
        if node.outcome is None:
            look = {
                "label": "",
                "style": "filled",
                "fillcolor": "black",
                "width": 0.1,
                "height": 0.2,
            }
        nodes.append({"shape": "box", "penwidth": 2.5 if node.outcome == "P" else 1, **look})
        if level:
            style = "solid" if node.side == LEFT else "dashed"
            edges.append((latest[level - 1], i, {"style": style}))
        latest[level] = i
    key = ["Each node gives its misère outcome.", "Left’s moves are solid, and Right’s are dashed."]
    key += ["A black bar is a tombstone."] * any(each.node.outcome is None for each in placed)
    key += [_HIDDEN] * any(each.node.hidden for each in placed)
    return Graph(nodes, edges, key, {"ordering": "out"})


def strip(answer: FormAnswer, name: str, address_of: Callable[[int], object] = nowhere) -> Picture:
    """Draw the outcomes of G + k, with the tipping points marked."""
    if not (answer.strip and answer.tipping):
        raise OverBudget(f"the outcomes of G + k were not found: {answer.basis.detail}")
    if not (cells := lay_out_strip(answer.strip, answer.tipping)):
        raise TooLarge("the outcome of G + k changes too often to be drawn")
    width = max(_CELL, *(10 + 8 * len(str(each.k)) for each in cells if each))
    shapes: list[Shape] = [Text(8, 73, "k", 13, "faint", latex="k")]
    for place, shift in enumerate(cells):
        x = 20 + place * width
        middle = x + width / 2
        if shift is None:
            shapes.append(Text(middle, 41, "…", fill="faint"))
            continue
        colour, weight = shift.outcome, 2.5 if shift.tips else 1
        frame = Box(
            x + 2, 24, width - 4, 34, 4, fill=f"{colour}-wash", stroke=colour, weight=weight
        )
        title = f"G {'−' if shift.k < 0 else '+'} {abs(shift.k)} is {colour}"
        letter = Text(middle, 41, colour, fill=colour, bold=True)
        shapes.append(Group([frame, letter], title, address_of(shift.k) if shift.k else None))
        k = str(shift.k).replace("-", "−")
        shapes.append(Text(middle, 73, k, 13, "faint" if shift.k else "ink", bold=not shift.k))
        if tips := ", ".join(shift.tips):
            latex = tips.replace("l", r"\ell")
            shapes.append(Text(middle, 11, tips.replace("l", "ℓ"), bold=True, latex=latex))
    title = f"The outcome of {short(name)} + k for each integer k"
    notes = [
        "Each box gives the outcome of G + k, and the tipping points are marked above. "
        "Further left every outcome is L, and further right R."
    ]
    return Picture("outcomes", title, 20 + len(cells) * width, 84, shapes, notes=notes)
