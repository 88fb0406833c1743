"""Notakto boards, each above its value."""

from collections.abc import Callable

from kb.drawing.picture import Key, Picture
from kb.drawing.shapes import Box, Group, Shape, Text, nowhere, segment
from kb.nim.answers import NotaktoAnswer
from kb.nim.grid import full_lines
from kb.nim.lookups.figures.heaps import PLAYS, all_of, stone

_SQUARE, _CAPTION, _BETWEEN, _IN_A_ROW = 46, 28, 24, 4
_SIDE = 3 * _SQUARE + 2


def board(
    answer: NotaktoAnswer, number: int, address_of: Callable[[int], object] = nowhere
) -> Picture:
    """Draw one board of a sum. Each legal square links to the move that marks it."""
    each = answer.components[number - 1]
    fill, ink = ("wash", "faint") if each.dead else ("paper", "ink")
    shapes: list[Shape] = []
    for square, content in enumerate(each.board, 1):
        x, y = _corner(square)
        drawn: list[Shape] = [Box(x, y, _SQUARE, _SQUARE, fill=fill, stroke="line")]
        if content == "X":
            drawn += (
                segment(x + a, y + 13, x + b, y + 33, ink, 3) for a, b in ((13, 33), (33, 13))
            )
        if wins := square in each.winning_squares:
            drawn += stone(True, x + 5, y + 5)
        if square in each.legal_squares:
            title = f"Mark square {square} of board {number}{', which wins' * wins}"
            drawn = [Group(drawn, title, address_of(square))]
        shapes += drawn
    for first, *_, last in full_lines(each.board):
        (x1, y1), (x2, y2), half = _corner(first), _corner(last), _SQUARE / 2
        shapes.append(segment(x1 + half, y1 + half, x2 + half, y2 + half, "R", 4))
    value = each.monoid_value if answer.play == "misere" else f"∗{each.nim_value}"
    formula = None if each.dead else rf"\mbox{{Board {number}: }}" + value.replace("∗", r"{\ast}")
    caption = f"Board {number}: {'dead' if each.dead else value}"
    middle = _SIDE / 2, _SIDE + _CAPTION / 2
    shapes.append(Text(*middle, caption, fill="faint", powers=True, latex=formula))
    legend = [Key(stone(True), "a square that wins")] * bool(answer.winning_moves)
    title = f"Board {number}, {each.board}"
    return Picture("notakto", title, _SIDE, _SIDE + _CAPTION, shapes, legend)


def figure(answer: NotaktoAnswer) -> Picture:
    """Draw all the boards."""
    return tiled(answer, all_of(len(answer.boards), "board"))


def tiled(answer: NotaktoAnswer, shown: range) -> Picture:
    """Draw the boards with these numbers in rows, as one picture."""
    boards = [board(answer, number) for number in shown]
    across, down = _SIDE + _BETWEEN, _SIDE + _CAPTION + _BETWEEN
    shapes = [
        Group(each.shapes, offset=(place % _IN_A_ROW * across, place // _IN_A_ROW * down))
        for place, each in enumerate(boards)
    ]
    width = min(len(boards), _IN_A_ROW) * across - _BETWEEN
    height = -(-len(boards) // _IN_A_ROW) * down - _BETWEEN
    value = "monoid value" if answer.play == "misere" else "nim-value"
    notes = [f"Under each board is its {value}. This is {PLAYS[answer.play]}."]
    title = f"The boards {' '.join(answer.boards[n - 1] for n in shown)}, in {PLAYS[answer.play]}"
    return Picture("notakto", title, width, height, shapes, boards[0].legend, notes)


def _corner(square: int) -> tuple[int, int]:
    row, column = divmod(square - 1, 3)
    return 1 + column * _SQUARE, 1 + row * _SQUARE
