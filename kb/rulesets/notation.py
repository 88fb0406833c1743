"""Positions as text: what stands between the brackets of `NAME(...)`."""

from __future__ import annotations

import re
from typing import Any

from kb.core.errors import BadInput, TooLarge, quoted

# An integer, a text, or a tuple of those. Only its own ruleset looks inside one.
Value = Any

MOST_CELLS = 400
_DEEPEST, _MOST_DIGITS = 3, 400

_INTEGER = re.compile(r"0|-?[1-9][0-9]*")
_BARE = re.compile(r"[^\s,()\"'{}\[\]\\$]+")
_PLAIN = re.compile(r"[\w./|#-]+(,[\w./|#-]+)*")
_UNWRITABLE = re.compile(r'["\x00-\x1f]')
_TOKEN = re.compile(r"""\s*+(?:"([^"]*+)"|'([^']*+)'|([(),])|([^(),"]++))\s*+""")
_SIZE = re.compile(r"([0-9]{1,9})[,x×]([0-9]{1,9})")
_SPELLINGS = {"…": "...", "∣": "|", r"\mid": "|", r"\times": "x", r"\#": "#", '"': ""}
_CGSUITE_GRID = re.compile(r"\s*(?:grid|strip)(?:\.empty|\.parse)?\s*\((.*)\)\s*", re.DOTALL)


def is_position(value: object, depth: int = _DEEPEST) -> bool:
    """Whether a value is an integer, a text of one line with no ", or a tuple of those."""
    if isinstance(value, tuple):
        return depth > 0 and all(is_position(each, depth - 1) for each in value)
    return type(value) is int or (type(value) is str and not _UNWRITABLE.search(value))


def write(position: Value) -> str:
    """Return the text that `read` takes back to a position.

    >>> [write(each) for each in (7, (3, 4), "LRG", "10", (5,), ((), "a b"))]
    ['7', '3,4', 'LRG', '"10"', '5,', '(),"a b"']
    """
    if isinstance(position, tuple):
        inner = (f"({write(x)})" if x and isinstance(x, tuple) else write(x) for x in position)
        return ",".join(inner) + "," * (len(position) == 1) or "()"
    if isinstance(position, int) or (
        _BARE.fullmatch(position) and not _INTEGER.fullmatch(position)
    ):
        return str(position)
    return f'"{position}"'


def read(text: str) -> Value:
    """Read a position. Line ends in a text separate its rows, as / does.

    >>> [read(each) for each in ("7", "3, 4", "LRG", '"10"', "5,", '(),"a b"', "0.77, 010")]
    [7, (3, 4), 'LRG', '10', (5,), ((), 'a b'), ('0.77', '010')]
    """
    if _PLAIN.fullmatch(text):
        return tuple(map(_atom, text.split(","))) if "," in text else _atom(text)
    text = "/".join(filter(None, map(str.strip, re.sub(r",\s+", ", ", text).splitlines())))
    # For each open bracket, its entries so far, with None for each comma.
    stack: list[list[Value]] = [[]]
    place = 0
    while place < len(text):
        if not (token := _TOKEN.match(text, place)):
            raise BadInput(f"{quoted(text)} has a quotation mark that is not closed")
        place, (double, single, mark, bare) = token.end(), token.groups()
        if mark == "(":
            stack.append([])
        elif mark == ")" and len(stack) > 1:
            entries = stack.pop()
            stack[-1].append(_joined(entries, text) if entries else ())
        elif bare is not None:
            if len(bare.split()) > 1:
                raise BadInput(
                    f"{quoted(bare)} could be one text or several entries; put it in quotation "
                    "marks, or put commas between the entries"
                )
            stack[-1].append(_atom(bare.strip()))
        else:
            stack[-1].append(single if double is None else double)
    position = _joined(stack[0], text) if text else ""
    if len(stack) > 1 or not is_position(position):
        raise BadInput(f"{quoted(text)} is not an integer, a text, or a tuple of those")
    return position


def _atom(text: str) -> Value:
    if not _INTEGER.fullmatch(text):
        return text
    if len(text) > _MOST_DIGITS:
        raise TooLarge(f"a number in a position has at most {_MOST_DIGITS} digits")
    return int(text)


def _joined(entries: list[Value], text: str) -> Value:
    if None in entries[::2] or any(each is not None for each in entries[1::2]):
        raise BadInput(f"the entries of {quoted(text)} need one comma between each two")
    return entries[0] if len(entries) == 1 else tuple(entries[::2])


def plain(text: str) -> str:
    """Return a board as people, LaTeX or CGSuite write it, in lower case and with no spaces."""
    text = text.lower()
    if wrapped := _CGSUITE_GRID.fullmatch(text):
        text = wrapped[1]
    for spelling, meaning in _SPELLINGS.items():
        text = text.replace(spelling, meaning)
    # Spaces between two numbers separate them. So do line ends between rows, and no others matter.
    text = re.sub(r"(?<=[0-9])\s+(?=[0-9])", ",", text)
    if not re.search("[0-9/|]", text):
        text = "/".join(filter(str.strip, text.splitlines()))
        pieces = [] if "/" in text else text.split()
        if len(pieces) > 1 and len(pieces[0]) > 1:
            raise BadInput("that could mean one row, or several; put / between rows")
    return "".join(text.split())


def read_board(text: str, marks: str, name: str) -> str:
    """Read a size, or rows separated by slashes or bars. The first mark is an empty square.

    >>> read_board("2 x 3", ".#", "domineering"), read_board('"XO|o."', ".xo", "clobber")
    ('.../...', 'xo/o.')
    """
    text = plain(text).replace("|", "/")
    size, grid = _SIZE.fullmatch(text), text.split("/")
    rows, columns = map(int, size.groups()) if size else (len(grid), len(grid[0]))
    is_odd = set(text) - set(f"{marks.lower()}/") or len(set(map(len, grid))) > 1
    if not size and (is_odd or not text):
        raise BadInput(
            f"{name} takes a size, as in {name}(2,3), or rows of equal length made of "
            f"{' '.join(marks)}, as in {name}(..{marks[1]}/...)"
        )
    if not rows * columns:
        raise BadInput("a board has at least one row and one column")
    if rows * columns > MOST_CELLS:
        raise TooLarge(f"a board has at most {MOST_CELLS} squares")
    board = "/".join(["." * columns] * rows) if size else text
    return board.upper() if marks.isupper() else board


def write_board(board: str) -> str:
    """Return a board's rows, or its size if it is empty."""
    rows = board.split("/")
    return board if board.strip("./") else f"{len(rows)},{len(rows[0])}"


def read_row(text: str, marks: str, example: str) -> str:
    """Read one row of capital letters and other marks."""
    if set(row := plain(text).upper()) - set(marks):
        raise BadInput(f"that takes one row made of {' '.join(marks)}, as in {example}")
    if len(row) > MOST_CELLS:
        raise TooLarge(f"a row has at most {MOST_CELLS} squares")
    return row


def read_count(text: str, example: str) -> int:
    """Read the size of a heap."""
    if not re.fullmatch("[0-9]{1,9}", digits := text.strip()):
        raise BadInput(f"that takes a whole number, as in {example}")
    return int(digits)
