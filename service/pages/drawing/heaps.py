"""SVG pictures of Nim heaps. Each stone links to the move that takes it and all that follow."""

from collections.abc import Callable

from kb.nim import NimAnswer
from kb.text.messages import number
from service.pages.drawing.svg import Picture, Shape, box, circle, linked, path, text

MOST_STONES = 100
_STEP, _IN_A_ROW, _MARGIN, _BETWEEN = 36, 10, 64, 10

_AddressOf = Callable[[int, int], object]


def picture(answer: NimAnswer, shown: range, address_of: _AddressOf) -> Picture:
    """Draw the heaps as rows of stones. A heap of more than MOST_STONES is shown by its size."""
    shapes, y, widest = [], 0, 4
    for heap in shown:
        size, winning = answer.heaps[heap - 1], answer.winning_sizes[heap - 1]
        shapes.append(text(0, y + _STEP / 2, f"Heap {heap}", size=13, fill="faint", anchor="start"))
        if 0 < size <= MOST_STONES:
            for leave in range(size):
                row, column = divmod(leave, _IN_A_ROW)
                drawn = stone(leave == winning, _MARGIN + column * _STEP, y + row * _STEP)
                title = f"Take {size - leave} from heap {heap}, leaving {leave}"
                title += ", which wins" * (leave == winning)
                shapes.append(linked(address_of(heap, leave), title, *drawn))
            y += -(-size // _IN_A_ROW) * _STEP + _BETWEEN
        else:
            words = f"{number(size, 30)} stones" if size else "empty"
            if size:
                shapes.append(
                    box(_MARGIN + 2, y + 2, _IN_A_ROW * _STEP - 4, 32, rx=16, fill="wash")
                )
            colour, x = ("ink", _MARGIN + 16) if size else ("faint", _MARGIN + 3)
            shapes.append(text(x, y + _STEP / 2, words, size=13, fill=colour, anchor="start"))
            y += _STEP + _BETWEEN
        widest = max(widest, min(size, _IN_A_ROW))
    stem = "nim-" + "-".join(str(answer.heaps[heap - 1])[:20] for heap in shown)
    return Picture(stem, "The heaps", _MARGIN + widest * _STEP, max(y - _BETWEEN, 1), shapes)


def stone(wins: bool, x: float = 2, y: float = 2) -> list[Shape]:
    """Draw one stone, with a check mark if taking it wins."""
    x, y = x + _STEP / 2, y + _STEP / 2
    if not wins:
        return [circle(x, y, 14, fill="rule", stroke="faint")]
    return [circle(x, y, 14, fill="N-wash", stroke="N", stroke_width=2.5), _check_mark(x, y)]


def _check_mark(x: float, y: float) -> Shape:
    return path(f"M{x - 6:g} {y:g}l4 5 8 -10", stroke="N", stroke_width=2.5, stroke_linecap="round")
