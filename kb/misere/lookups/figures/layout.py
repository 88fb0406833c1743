"""The layout of a form's two figures: its game tree, and the outcomes of G + k."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from kb.core.errors import TooLarge
from kb.misere.answers import Shifts
from kb.misere.forms import printing
from kb.misere.forms.expression import Expression
from kb.misere.forms.form import LEFT, RIGHT, SIDES, Form, Outcome
from kb.misere.forms.tipping import Tipping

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
        """The room that it needs. LaTeX puts space around a bar."""
        return max(_NARROWEST, 10 + 7 * len(self.caption) + 5 * self.caption.count("|"))


@dataclass(frozen=True)
class GameTree:
    """The top levels of a game tree, laid out. `label` is None when it would be very long."""

    root: GameTreeNode
    is_whole: bool
    label: str | None


def tree(
    expression: Expression, levels: int = 0, captions: bool = True, widest: float = math.inf
) -> GameTree:
    """Lay out so many levels below the root, or by default as many whole ones as fit.

    Left's options lie to the left of their parent.

    >>> from kb.misere.forms.notation import parse
    >>> [(each.label, each.x) for each in tree(parse("{0|1}")).root.children]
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


def strip(shifts: Shifts, tipping: Tipping) -> list[Shift | None]:
    """Return the cells of the strip of outcomes, or no cells if there are too many to draw.

    None stands for a run of outcomes that are the same as those on both sides of it.

    >>> [(s.k, s.tips) for s in strip(Shifts(-2, "LLNRR"), Tipping(1, 0, 1)) if s.tips]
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
