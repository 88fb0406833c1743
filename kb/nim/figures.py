"""The figures of Nim and Notakto: heaps as rows of stones, and boards above their values."""

from collections.abc import Callable

from kb.core.errors import BadInput, TooLarge
from kb.drawing.picture import Key, Picture
from kb.drawing.shapes import Box, Circle, Group, Line, Shape, Text, nowhere, segment
from kb.nim.grid import full_lines, side
from kb.nim.solve import NimAnswer, NotaktoAnswer
from kb.text.messages import number

PLAYS = {"normal": "normal play", "misere": "misère play"}
MOST_DRAWN = 24
MOST_STONES = 100
_STEP, _IN_A_ROW, _MARGIN, _BETWEEN = 36, 10, 64, 10

_AddressOf = Callable[[int, int], object]


def all_of(count: int, noun: str) -> range:
    """The numbers of the heaps or boards of a position, if one picture can hold them."""
    if not count:
        raise BadInput(f"the position has no {noun} to draw")
    if count > MOST_DRAWN:
        raise TooLarge(f"a figure holds at most {MOST_DRAWN} {noun}s, and there are {count:,}")
    return range(1, count + 1)


def heaps_figure(answer: NimAnswer) -> Picture:
    """Draw all the heaps."""
    return picture(answer, all_of(len(answer.heaps), "heap"))


def picture(answer: NimAnswer, shown: range, address_of: _AddressOf = nowhere) -> Picture:
    """Draw the heaps as rows of stones. A heap of more than MOST_STONES is shown by its size."""
    shapes: list[Shape] = []
    y, widest = 0, 4
    for heap in shown:
        size, winning = answer.heaps[heap - 1], answer.winning_sizes[heap - 1]
        shapes.append(Text(0, y + _STEP / 2, f"Heap {heap}", size=13, fill="faint", anchor="start"))
        if 0 < size <= MOST_STONES:
            for leave in range(size):
                row, column = divmod(leave, _IN_A_ROW)
                drawn = stone(leave == winning, _MARGIN + column * _STEP, y + row * _STEP)
                title = f"Take {size - leave} from heap {heap}, leaving {leave}"
                title += ", which wins" * (leave == winning)
                shapes.append(Group(drawn, title, address_of(heap, leave)))
            y += -(-size // _IN_A_ROW) * _STEP + _BETWEEN
        else:
            words = f"{number(size, 30)} stones" if size else "empty"
            if winning is not None:
                words += (
                    f"; leaving {number(winning)} wins" if size < 10**12 else "; a move here wins"
                )
            if size:
                shapes.append(
                    Box(_MARGIN + 2, y + 2, _IN_A_ROW * _STEP - 4, 32, radius=16, fill="wash")
                )
            colour, x = ("ink", _MARGIN + 16) if size else ("faint", _MARGIN + 3)
            shapes.append(Text(x, y + _STEP / 2, words, size=13, fill=colour, anchor="start"))
            y += _STEP + _BETWEEN
        widest = max(widest, min(size, _IN_A_ROW))
    stem = "nim-" + "-".join(str(answer.heaps[heap - 1])[:20] for heap in shown)
    title = f"The heaps, in {PLAYS[answer.play]}"
    legend = [Key(stone(True), "wins")] * (answer.outcome == "N") + [Key(stone(False), "loses")]
    notes = [f"A move takes a stone and all those after it. This is {PLAYS[answer.play]}."]
    width, height = _MARGIN + widest * _STEP, max(y - _BETWEEN, 1)
    return Picture(stem, title, width, height, shapes, legend, notes)


def stone(wins: bool, x: float = 2, y: float = 2) -> list[Shape]:
    """Draw one stone, with a check mark if taking it wins."""
    x, y = x + _STEP / 2, y + _STEP / 2
    if not wins:
        return [Circle(x, y, 14, fill="rule", stroke="faint")]
    check = Line([(x - 6, y), (x - 2, y + 5), (x + 6, y - 5)], stroke="N", weight=2.5)
    return [Circle(x, y, 14, fill="N-wash", stroke="N", weight=2.5), check]


_SQUARE, _CAPTION, _BETWEEN_BOARDS, _BOARDS_IN_A_ROW = 46, 28, 24, 4


def board(
    answer: NotaktoAnswer, number: int, address_of: Callable[[int], object] = nowhere
) -> Picture:
    """Draw one board of a sum. Each legal square links to the move that marks it."""
    each = answer.components[number - 1]
    n = side(each.board)
    length = n * _SQUARE + 2
    fill, ink = ("wash", "faint") if each.dead else ("paper", "ink")
    shapes: list[Shape] = []
    for square, content in enumerate(each.board, 1):
        x, y = _corner(square, n)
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
        (x1, y1), (x2, y2), half = _corner(first, n), _corner(last, n), _SQUARE / 2
        shapes.append(segment(x1 + half, y1 + half, x2 + half, y2 + half, "R", 4))
    nimber = None if each.nim_value is None else f"∗{each.nim_value}"
    value = each.monoid_value if answer.play == "misere" else nimber
    formula, caption = None, f"Board {number}" + ": dead" * each.dead
    if value and not each.dead:
        formula = rf"\mbox{{{caption}: }}" + value.replace("∗", r"{\ast}")
        caption += f": {value}"
    middle = length / 2, length + _CAPTION / 2
    shapes.append(Text(*middle, caption, fill="faint", powers=True, latex=formula))
    legend = [Key(stone(True), "a square that wins")] * bool(answer.winning_moves)
    title = f"Board {number}, {each.board}"
    return Picture("notakto", title, length, length + _CAPTION, shapes, legend)


def boards_figure(answer: NotaktoAnswer) -> Picture:
    """Draw all the boards."""
    return tiled(answer, all_of(len(answer.boards), "board"))


def tiled(answer: NotaktoAnswer, shown: range) -> Picture:
    """Draw the boards with these numbers in rows, as one picture."""
    boards = [board(answer, number) for number in shown]
    across = max(each.width for each in boards) + _BETWEEN_BOARDS
    down = across + _CAPTION
    shapes = [
        Group(
            each.shapes,
            offset=(place % _BOARDS_IN_A_ROW * across, place // _BOARDS_IN_A_ROW * down),
        )
        for place, each in enumerate(boards)
    ]
    width = min(len(boards), _BOARDS_IN_A_ROW) * across - _BETWEEN_BOARDS
    height = -(-len(boards) // _BOARDS_IN_A_ROW) * down - _BETWEEN_BOARDS
    value = "monoid value" if answer.play == "misere" else "nim-value"
    which = "board" if answer.monoid_value or answer.play == "normal" else "3×3 board"
    notes = [f"Under each {which} is its {value}. This is {PLAYS[answer.play]}."]
    title = f"The boards {' '.join(answer.boards[n - 1] for n in shown)}, in {PLAYS[answer.play]}"
    return Picture("notakto", title, width, height, shapes, boards[0].legend, notes)


def _corner(square: int, n: int) -> tuple[int, int]:
    row, column = divmod(square - 1, n)
    return 1 + column * _SQUARE, 1 + row * _SQUARE
