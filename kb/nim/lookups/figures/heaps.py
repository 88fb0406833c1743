"""Nim heaps as rows of stones. Each stone links to the move that takes it and all that follow."""

from collections.abc import Callable

from kb.core.errors import BadInput, TooLarge
from kb.drawing.picture import Key, Picture
from kb.drawing.shapes import Box, Circle, Group, Line, Shape, Text, nowhere
from kb.nim.answers import NimAnswer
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


def figure(answer: NimAnswer) -> Picture:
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
