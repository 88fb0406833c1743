"""The notation of heaps, boards and the play convention. Order and repeats are kept."""

import json
import re
import unicodedata
from collections.abc import Iterable
from math import isqrt
from typing import Literal

from kb.core import limits
from kb.core.errors import BadInput, TooLarge, quoted
from kb.nim import grid
from kb.text.lists import Entry, ListNotation, located
from kb.text.messages import counted

Play = Literal["normal", "misere"]

_PLAYS: dict[str, Play] = {"normal": "normal", "misere": "misere", "misère": "misere"}

_HEAPS = ListNotation(
    "the list of heaps",
    "heap",
    "no heaps are given: write them as in 1 2 3, or {} for none",
    separators=",;+",
)
_HEAP = re.compile(r"[*∗]?([0-9]+)")

_BOARDS = ListNotation(
    "the list of boards",
    "board",
    "no boards are given: write them as in X...X...., or {} for none",
    separators=",;+",
    # Spaces beside a row's divider or a count's star do not end a board.
    entry=r"(?:[^\s,;+/|*]|[/|*]\s*+|(?<=\S)\s++(?=[/|*]))++",
)
_COUNT = re.compile(r"([0-9]+)\s*\*\s*")
_SQUARES = dict.fromkeys("Xx×✕✗", "X") | dict.fromkeys(".-_·", ".") | {"…": "..."}
_NO_SQUARE = re.compile(rf"""[^{re.escape("".join(_SQUARES))}/|\s"']""")
_PLAIN_SQUARES = str.maketrans(_SQUARES | {" ": "."})
_SIZES = "only square boards from 2×2 to 5×5 are solved"

# Where a space is an empty square, a board has exactly nine squares, or three in each row.
_SPACED = "[Xx×✕✗ ]"
_SPACED_BOARD = re.compile(
    rf"""(?:\s*(["']))?({_SPACED}{{9}}|{_SPACED}{{3}}(?:[/|\n]{_SPACED}{{3}}){{2}})(?(1)\1\s*|\n?)"""
)
_RULE = re.compile(r"[-+|=_─┼ ]{5,}")
_PYTHON_WORDS = {"'": '"', "None": "null", "True": "true", "False": "false"}


def parse_play(text: str | None, default: Play) -> Play:
    """Read the play convention, normal or misère. A blank text gives the default."""
    word = unicodedata.normalize("NFC", text or "").strip().lower() or default
    if word not in _PLAYS:
        raise BadInput(f"play must be normal or misere, not {quoted(text or '')}")
    return _PLAYS[word]


def parse_heaps(text: str) -> tuple[int, ...]:
    """Read the sizes of the heaps of a Nim position.

    >>> parse_heaps("(3, 0; 3 1)"), parse_heaps("*2 + *5")
    ((3, 0, 3, 1), (2, 5))
    """
    return tuple(_HEAPS.numbers(text, _heap))


def _heap(entry: Entry) -> int:
    if not (match := _HEAP.fullmatch(entry[0])):
        raise BadInput(f"{located(entry)} {_why_no_heap(entry[0])}")
    size = _HEAPS.integer(entry, match[1])
    if match[1] != str(size):
        raise BadInput(
            f"{located(entry)} starts with 0, as binary or a group of thousands might; "
            "write each heap in decimal, with no leading zero and no gap"
        )
    return size


def _why_no_heap(word: str) -> str:
    if re.fullmatch(r"[0-9]+(\^|\*\*?|[x×])[0-9]+", word):
        return (
            "has two readings: one heap of the size that it works out to, or several equal heaps; "
            "write each heap in digits"
        )
    if re.fullmatch(r"[-−][0-9.]+", word):
        return "is negative; a heap has 0 or more stones"
    return "is not a whole number in digits; a heap is a number of stones"


def parse_boards(text: str) -> tuple[str, ...]:
    """Read a list of Notakto boards, each as its squares in X and `.`.

    >>> parse_boards("x-- / -x- / ---, 2*.........")
    ('X...X....', '.........', '.........')
    >>> parse_boards("X  / X /   ") == parse_boards("[[1,0,0],[0,1,0],[0,0,0]]") == ("X...X....",)
    True
    """
    try:
        return check_sizes(_listed_boards(text))
    except _TwoReadings:
        raise
    except BadInput:
        limits.check_text(text, _BOARDS.name)
        lines = text.replace("\r\n", "\n")
        if not (grids := _from_json(text) or _from_spaces(lines) or _from_drawing(lines)):
            if " " in text and re.fullmatch(rf"(?:{_SPACED}|[/|\n])++", lines) and text.strip():
                raise BadInput(
                    "spaces are empty squares only where a board has exactly 9 characters, or 3 "
                    "in each of 3 rows; write . for each empty square"
                ) from None
            raise
    _BOARDS.check_count(len(grids))
    return check_sizes(tuple(_joined(rows, f"board {n}") for n, rows in enumerate(grids, 1)))


def check_sizes(boards: tuple[str, ...]) -> tuple[str, ...]:
    """Return some boards, unless they are a sum with one that is solved only alone."""
    if len(boards) > 1 and max(map(grid.side, boards)) > grid.LARGEST_IN_A_SUM:
        raise TooLarge("a board of 5×5 is solved only alone; a sum may have boards up to 4×4")
    return boards


class _TwoReadings(BadInput):
    """Raised for a text that could be one board or several."""


def _listed_boards(text: str) -> tuple[str, ...]:
    entries = _BOARDS.entries(text)
    # The rows of a square, alone, are one board. More could be boards stacked, or side by side.
    if (n := len(entries)) in grid.SIDES:
        rows = ["".join(_SQUARES.get(each, "?") for each in entry[0]) for entry in entries]
        if all(re.fullmatch(f"[X.]{{{n}}}", row) for row in rows):
            if n == 4 and len(text.strip().splitlines()) < n:
                raise _TwoReadings(
                    "that could be one board of 4×4, or four of 2×2; join the rows of a board "
                    "with /, as in X.../..../..../.... or X./.."
                )
            return ("".join(rows),)
    if n > 1 and all(len(entry[0]) == 4 and not set(entry[0]) & set("/|*") for entry in entries):
        raise BadInput(
            "those could be rows of 4 squares, or boards of 2×2; join the rows of a board with /"
        )
    boards: list[str] = []
    for entry in entries:
        copies, start = 1, entry.start()
        if count := _COUNT.match(text, start, entry.end()):
            if len(count[1]) > 9:
                raise TooLarge(f"{located(count)} is past the limit of {limits.NUMBERS:,} boards")
            copies, start = int(count[1]), count.end()
        board = _board(entry, start, f"board {len(boards) + 1}")
        _BOARDS.check_count(len(boards) + copies)
        boards += [board] * copies
    return tuple(boards)


def _board(entry: Entry, start: int, name: str) -> str:
    if re.fullmatch("[0-9]+[x×][0-9]+", entry[0]):
        raise BadInput(f"{located(entry)} is a size; write the squares, as in ......... for 3×3")
    if stray := _NO_SQUARE.search(entry.string, start, entry.end()):
        raise BadInput(f"{name} has {located(stray)}; {_why_no_square(stray[0])}")
    rows = re.split("[/|]", re.sub(r"""[\s"']+""", "", entry.string[start : entry.end()]))
    return _joined(list(map(_squares, rows)), f"{name}, {located(entry)},")


def _joined(rows: list[str], name: str) -> str:
    """Return a board's squares, from its rows or from all of them in one."""
    board, widths = "".join(rows), set(map(len, rows))
    if len(rows) == 1 and not re.fullmatch(grid.PATTERN, board):
        side = isqrt(len(board))
        if side > 1 and side * side == len(board):
            raise BadInput(f"{name} has {len(board):,} squares, so is {side}×{side}; {_SIZES}")
        hint = "; join the rows of a board with /, as in X../.X./..." if len(board) == 3 else ""
        squares = counted(len(board), "square")
        raise BadInput(f"{name} has {squares}; a board has 9, or 4, 16 or 25{hint}")
    if (n := len(rows)) > 1:
        if len(widths) == 1 and board and (n not in grid.SIDES or widths != {n}):
            raise BadInput(f"{name} has {n:,} rows of {counted(len(rows[0]), 'square')}; {_SIZES}")
        if n not in grid.SIDES:
            raise BadInput(f"{name} has {n:,} rows; a board has 2 to 5, and a space ends it")
        for number, row in enumerate(rows, 1):
            if len(row) != n:
                squares = counted(len(row), "square")
                raise BadInput(f"{name} has {squares} in row {number}; each of {n} rows needs {n}")
    return board


def _squares(text: str) -> str:
    """Return a row or a board in X and `.`. A space is an empty square."""
    squares = text.translate(_PLAIN_SQUARES)
    if stray := squares.lstrip("X.")[:1]:
        raise BadInput(f"a board has {quoted(stray)}; {_why_no_square(stray)}")
    return squares


def _why_no_square(character: str) -> str:
    rule = "both players mark X, and " if character in "Oo" else ""
    return f"{rule}a square is X, or . when empty"


def _from_spaces(text: str) -> list[list[str]]:
    """Return the rows of each board, if the text is boards with spaces for empty squares."""
    found = [_SPACED_BOARD.fullmatch(each) for each in re.split("[,;+]", text)]
    if not text.strip() or not all(found):
        return []
    return [list(map(_squares, re.split("[/|\n]", board[2]))) for board in found if board]


def _from_drawing(text: str) -> list[list[str]]:
    """Return the rows of one board of any size, drawn with rules or with gaps between squares."""
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > 2 and all(map(_RULE.fullmatch, lines[1::2])) and "|" in lines[0]:
        lines = lines[::2]
    if len(lines) > 2 and all("|" in line for line in lines):
        return [[_row([cell.strip() for cell in line.split("|")]) for line in lines]]
    if not set("".join(text.split())) <= {*_SQUARES, "/", "|"}:
        return []
    rows = re.split("[/|\n]", "\n".join(lines))
    rows = [_squares("".join(row.split())) for row in (rows if len(rows) > 1 else text.split())]
    if len(rows) == 9 == len("".join(rows)):
        return [["".join(rows)]]
    width = len(rows[0]) if len(rows) > 1 and len(set(map(len, rows))) == 1 else 0
    # Other shapes are more likely to be several boards, or one whose spaces were lost.
    is_several = width > 7 or (width == 3 and len(rows) > 5)
    return [rows] if width > 1 and not is_several and "." in "".join(rows) else []


def _from_json(text: str) -> list[list[str]]:
    """Return the rows of each board in a JSON array, or in a list as Python prints it."""
    if not text.lstrip().startswith("["):
        return []
    try:
        array = json.loads(re.sub("|".join(_PYTHON_WORDS), lambda w: _PYTHON_WORDS[w[0]], text))
    except (ValueError, RecursionError):
        return []
    # No row has nine squares, so a list of such lists is several boards.
    if (rows := _rows(array)) is not None and (
        len(rows) == 1 or max(map(len, rows), default=0) < 9
    ):
        return [rows]
    grids = [rows for rows in map(_rows, array) if rows is not None]
    return grids if len(grids) == len(array) else []


def _rows(board: object) -> list[str] | None:
    """Return the rows of a board that is a text, a list of squares, or a list of rows."""
    if isinstance(board, str):
        return list(map(_squares, re.split("[/|]", board)))
    if not isinstance(board, list):
        return None
    if all(map(_is_square, board)):
        return [_row(board)]
    if all(isinstance(row, str) and not {"/", "|"} & set(row) for row in board):
        return list(map(_squares, board))
    if all(isinstance(row, list) and all(map(_is_square, row)) for row in board):
        return list(map(_row, board))
    return None


def _is_square(value: object) -> bool:
    return len(value) <= 1 if isinstance(value, str) else value in (None, 0, 1)


def _row(squares: Iterable[object]) -> str:
    return "".join(
        "." if not each else _squares(each) if isinstance(each, str) else "X" for each in squares
    )
