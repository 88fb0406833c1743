"""The figure of a ruleset's position: a grid for each text, with a mark for each move."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence

from kb.core.errors import BadInput
from kb.drawing.picture import Key, Picture
from kb.drawing.shapes import Box, Circle, Group, Line, Point, Shape, Text, nowhere, segment
from kb.misere.forms import notation
from kb.misere.forms.positions import Position
from kb.rulesets.notation import MOST_CELLS
from kb.text.messages import short

_SIDE, _BETWEEN, _ROLLER = 44, 34, "|"
# How far a mark stands from the middle of its square, in squares.
_ASIDE = 0.27
_INKS = {"T": "L", "F": "R", "L": "L", "R": "R", "G": "N"}
_MEANINGS = (True, "a move that wins"), (False, "a move that loses")

_Rows = Sequence[Sequence[str]]
# A row and a column.
_Square = tuple[float, float]


def board(
    name: str,
    moves: Mapping[str, bool] | None = None,
    address_of: Callable[[str], object] = nowhere,
) -> tuple[Picture, set[str]]:
    """Draw a position or a sum of them, and return the picture with the moves that it shows.

    `moves` says whether each wins, by the name of what it leaves. Raises BadInput if there is no
    board to draw.

    >>> board("toads(T.F)", {"toads(.TF)": False})[1]
    {'toads(.TF)'}
    """
    expression = notation.parse(name)
    terms = expression.terms or []
    grids = [_rows(term) or [] for term in terms]
    if not (grids and all(grids)) or sum(len(row) for g in grids for row in g) > MOST_CELLS:
        raise BadInput(
            f"a board is drawn for positions that are texts of up to {MOST_CELLS} squares, as in "
            "toads(TT..FF), or for a sum of those"
        )
    shapes: list[Shape] = []
    lefts: list[int] = []
    x = 1
    for term, rows in zip(terms, grids, strict=True):
        if lefts:
            shapes.append(Text(x - _BETWEEN / 2, 1 + _SIDE / 2, "+", size=18))
        lefts.append(x)
        shapes.append(Group(list(_squares(term, rows)), offset=(x, 1)))
        x += _SIDE * max(1, *map(len, rows)) + _BETWEEN
    spots: dict[Point, str] = {}
    # Where two moves have one spot, a winning one takes it.
    for move, wins in sorted((moves or {}).items(), key=lambda each: not each[1]):
        place, squares = _changed(terms, notation.parse(move).terms)
        if not squares:
            continue
        row, column = (sum(each) / len(squares) for each in zip(*squares, strict=True))
        # A mark that would hide the middle of a square goes in its corner.
        aside = _ASIDE * (row.is_integer() and column.is_integer())
        spot = lefts[place] + (column + 0.5 + aside) * _SIDE, 1 + (row + 0.5 + aside) * _SIDE
        if spots.setdefault(spot, move) == move:
            title = f"Move to {short(move)}{', which wins' * wins}"
            shapes.append(Group(_mark(wins, *spot), title, address_of(move)))
    verdicts = {(moves or {})[move] for move in spots.values()}
    legend = [Key(_mark(wins, 20, 20), words) for wins, words in _MEANINGS if wins in verdicts]
    height = _SIDE * max(map(len, grids)) + 2
    notes = [expression.rules or ""]
    picture = Picture(
        name, f"The board of {short(name)}", x - _BETWEEN + 1, height, shapes, legend, notes
    )
    return picture, set(spots.values())


def _rows(term: Position) -> _Rows | None:
    (value,) = term.terms
    if term.ruleset.stem == "cricket":
        return [[*map(str, value[0]), _ROLLER, *map(str, value[1])]]
    return value.split("/") if isinstance(value, str) else None


def _changed(before: list[Position], after: list[Position] | None) -> tuple[int, list[_Square]]:
    """Return the term that a move was made in, and the squares that show it, if any do."""
    if after is None:
        return 0, []
    for place, term in enumerate(before):
        stop = len(after) - (len(before) - place - 1)
        is_alone = before[:place] == after[:place] and before[place + 1 :] == after[stop:]
        if is_alone and stop >= place and after[place:stop] != [term]:
            left = [_rows(each) or [] for each in after[place:stop]]
            return place, _difference(term.ruleset.stem, _rows(term) or [], left)
    return 0, []


def _difference(stem: str, old: _Rows, left: list[_Rows]) -> list[_Square]:
    """Return the squares that a move changes or removes, or the one that a token goes to."""
    new = left[0] if left else [""]
    if stem == "maze":
        return [(len(old) - len(new), len(old[0]) - len(new[0]))]
    if stem == "cricket":
        return [(0, new[0].index(_ROLLER))]
    if len(left) == 1 and list(map(len, old)) == list(map(len, new)):
        return [(r, c) for r, row in enumerate(old) for c, x in enumerate(row) if new[r][c] != x]
    if len(old) > 1 or len(left) > 2 or any(len(each) != 1 for each in left):
        return []
    row, first, last = "".join(old[0]), "".join(new[0]), "".join(left[1][0]) if left[1:] else ""
    if not row.startswith(first) and not last:
        first, last = "", first
    gone = range(len(first), len(row) - len(last))
    if not (row.startswith(first) and row.endswith(last)):
        return []
    if not gone or (first and last):
        return [(0, c) for c in gone]
    # What is cut off at one end is marked in its innermost square, on the side that goes.
    return [(_ASIDE, gone[-1] - _ASIDE if last else gone[0] + _ASIDE)]


def _squares(term: Position, rows: _Rows) -> Iterator[Shape]:
    stem = term.ruleset.stem if term.ruleset.is_built_in else None
    cells = [(c * _SIDE, r * _SIDE, x) for r, row in enumerate(rows) for c, x in enumerate(row)]
    if not cells:
        yield Text(_SIDE / 2, _SIDE / 2, "empty", size=12, fill="faint")
    for x, y, mark in cells:
        yield Box(x, y, _SIDE, _SIDE, fill="line" if mark == "#" else "paper", stroke="line")
    for x, y, mark in cells:
        middle, (right, bottom) = (x + _SIDE / 2, y + _SIDE / 2), (x + _SIDE, y + _SIDE)
        if stem == "maze":
            yield from [segment(x, bottom, right, bottom, "ink", 4)] * (mark in "LX")
            yield from [segment(right, y, right, bottom, "ink", 4)] * (mark in "RX")
            yield from [Circle(*middle, 12, fill="ink")] * (not x and not y)
        elif stem in ("clobber", "cricket") and mark in ("x", "o", _ROLLER):
            yield Circle(*middle, 12, fill="paper" if mark == "o" else "ink", stroke="ink")
        elif mark not in (".", "#", " "):
            ink = _INKS.get(mark, "ink") if stem else "ink"
            yield Text(*middle, mark, size=18, fill=ink, bold=True)


def _mark(wins: bool, x: float, y: float) -> list[Shape]:
    if not wins:
        return [Circle(x, y, 9, fill="accent-wash", stroke="accent")]
    check = Line([(x - 4, y), (x - 1, y + 4), (x + 4, y - 4)], stroke="N", weight=2)
    return [Circle(x, y, 9, fill="N-wash", stroke="N", weight=2), check]
