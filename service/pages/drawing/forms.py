"""SVG pictures of a form's game tree and of its strip of outcomes.

Each outcome is shown by a colour and by its letter.
"""

from collections.abc import Callable, Iterator

from kb.misere.lookups.figure import GameTree, GameTreeNode, Shift
from kb.text.messages import short
from service.pages.drawing.svg import Picture, Shape, box, circle, line, linked, text

_ACROSS, _DOWN, _RADIUS, _MARGIN = 34, 56, 13, 22
_CELL = 38


def tree(laid_out: GameTree, name: str, address_of: Callable[[str], object]) -> Picture:
    """Draw a game tree, in which each node links to its own page."""
    placed = list(_walk(laid_out.root, 0, 0))
    least, most = (extreme(x for _, x, _ in placed) for extreme in (min, max))
    edges, nodes = [], []
    for node, across, level in placed:
        x, y = _MARGIN + (across - least) * _ACROSS, _MARGIN + level * _DOWN
        for child in node.children:
            # An edge ends at the top of its node, so that a shallow one crosses no other.
            top = y + _DOWN - (_RADIUS if child.outcome else 8)
            edges.append(line(x, y, x + child.x * _ACROSS, top, stroke="faint"))
        if node.outcome is None:
            nodes.append(linked(None, "A tombstone", *tombstone(x, y)))
            continue
        title = f"{short(node.label)} is {node.outcome}"
        drawn = disc(node.outcome, x, y)
        if node.hidden:
            drawn.append(text(x, y + 24, f"+{node.hidden}", size=11, fill="faint"))
            title += f"; {node.hidden} of its options are not drawn"
        nodes.append(linked(address_of(node.label) if level else None, title, *drawn))
    height = 2 * _MARGIN + max(level * _DOWN + 12 * bool(n.hidden) for n, _, level in placed)
    width = 2 * _MARGIN + (most - least) * _ACROSS
    return Picture("game-tree", f"The game tree of {short(name)}", width, height, edges + nodes)


def _walk(node: GameTreeNode, x: float, level: int) -> Iterator[tuple[GameTreeNode, float, int]]:
    yield node, x, level
    for child in node.children:
        yield from _walk(child, x + child.x, level + 1)


def disc(outcome: str, x: float = 15, y: float = 15) -> list[Shape]:
    """Draw one node: a disc with the letter of its outcome."""
    ring = circle(x, y, _RADIUS, fill=f"{outcome}-wash", stroke=outcome, stroke_width=1.5)
    return [ring, text(x, y, outcome, fill=outcome, bold=True)]


def tombstone(x: float = 15, y: float = 15) -> list[Shape]:
    """Draw a tombstone, as a solid bar."""
    return [box(x - 5, y - 8, 10, 16, fill="ink")]


def strip(cells: list[Shift | None], name: str, address_of: Callable[[int], object]) -> Picture:
    """Draw the outcomes of G + k, with the tipping points marked."""
    width = max(_CELL, *(10 + 8 * len(str(each.k)) for each in cells if each))
    shapes = [text(8, 73, "k", size=13, fill="faint")]
    for place, shift in enumerate(cells):
        x = 20 + place * width
        middle = x + width / 2
        if shift is None:
            shapes.append(text(middle, 41, "…", fill="faint"))
            continue
        colour, weight = shift.outcome, 2.5 if shift.tips else 1
        frame = box(
            x + 2,
            24,
            width - 4,
            34,
            rx=4,
            fill=f"{colour}-wash",
            stroke=colour,
            stroke_width=weight,
        )
        title = f"G {'−' if shift.k < 0 else '+'} {abs(shift.k)} is {colour}"
        letter = text(middle, 41, colour, fill=colour, bold=True)
        shapes.append(linked(address_of(shift.k) if shift.k else None, title, frame, letter))
        k = str(shift.k).replace("-", "−")
        shapes.append(
            text(middle, 73, k, size=13, fill="faint" if shift.k else "ink", bold=not shift.k)
        )
        if shift.tips:
            shapes.append(text(middle, 11, ", ".join(shift.tips).replace("l", "ℓ"), bold=True))
    title = f"The outcome of {short(name)} + k for each integer k"
    return Picture("outcomes", title, 20 + len(cells) * width, 84, shapes)
