"""Positions of Domineering, Cricket Pitch and Maze, and the forms that their rules give."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from kb.core.budget import CLOCK, tick
from kb.core.errors import BadInput, TooLarge, quoted
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.engine import load_kernels
from kb.misere.forms.form import LEFT
from kb.misere.forms.positions import Kernel, Position

MOST_CELLS = 400
# A board of Domineering is played by its kernel when it has more squares, and fits in these bits.
_FEW_SQUARES, _KERNEL_BITS = 12, 62

_SIZE = re.compile(r"([0-9]{1,9})[,x×]([0-9]{1,9})")
_BUMPS = r"((?:[0-9]{1,9}(?:,[0-9]{1,9})*)?)"
_PITCH = re.compile(rf"{_BUMPS},?[|o⊙],?{_BUMPS}")
_SPELLINGS = {"…": "...", "∣": "|", r"\mid": "|", r"\times": "x", r"\#": "#", '"': ""}


@dataclass(frozen=True, slots=True)
class Domineering(Position):
    """A position of Domineering: Left covers two free squares in a column, and Right two in a row.

    Square (row, column) is bit row * (columns + 1) + column of `free`. The spare bit separates
    rows.

    >>> [after.label for after in Domineering.parse("2,2").moves(LEFT)]
    ['domineering(#./#.)', 'domineering(.#/.#)']
    """

    rows: int
    columns: int
    free: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a size such as `2,4`, or rows such as `..#/...` with # for a covered square."""
        grid = _grid(text, ".#", "domineering")
        bits = "#".join(grid)[::-1].replace(".", "1").replace("#", "0")
        return cls(len(grid), len(grid[0]), int(bits, 2))

    @property
    def label(self) -> str:
        marks = "".join("#."[self.free >> i & 1] for i in range(self.rows * (self.columns + 1)))
        starts = range(0, len(marks), self.columns + 1)
        return _grid_label("domineering", [marks[i : i + self.columns] for i in starts])

    @property
    def longest_play(self) -> int:
        return self.free.bit_count() // 2

    def moves(self, side: int) -> Iterator[Domineering]:
        step = self.columns + 1 if side == LEFT else 1
        places = self.free & self.free >> step
        while places:
            first = places & -places
            places ^= first
            yield Domineering(self.rows, self.columns, self.free ^ first ^ first << step)

    def parts(self) -> list[Domineering]:
        """Return the connected regions, each as the least of its mirror images."""
        stride, rest, regions = self.columns + 1, self.free, []
        while rest:
            region, grown = 0, rest & -rest
            while grown != region:
                region = grown
                grown = (grown | grown << 1 | grown >> 1 | grown << stride | grown >> stride) & rest
            rest ^= region
            if region.bit_count() > 1:
                regions.append(self._least_image(region))
        return regions

    def _least_image(self, region: int) -> Domineering:
        stride = self.columns + 1
        lines = (region >> row * stride & (1 << stride) - 1 for row in range(self.rows))
        rows = [f"{line:0{self.columns}b}" for line in lines if line]
        first = min(row.index("1") for row in rows)
        stop = max(row.rindex("1") for row in rows) + 1
        rows = [row[first:stop] for row in rows]
        images = "0".join(rows), "0".join(rows[::-1])
        least = min(*images, *(image[::-1] for image in images))
        return Domineering(len(rows), stop - first, int(least, 2))

    @property
    def splits(self) -> bool:
        return True

    @property
    def is_dead_ending(self) -> bool:
        return True

    def kernel(self, work: Workspace) -> Kernel | None:
        fits = self.rows * (self.columns + 1) <= _KERNEL_BITS and self.free
        if not (fits and self.rows * self.columns > _FEW_SQUARES and work.meter.may_compile):
            return None
        tick()
        load_kernels()
        with CLOCK.paused():
            from kb.misere.boards.domineering import Board
        return Board(self.free, self.columns + 1, self.rows, work)


@dataclass(frozen=True, slots=True)
class CricketPitch(Position):
    """A position of Cricket Pitch: a roller in a row of bumps.

    Left rolls it left and Right rolls it right, over one bump or more, and each is lowered by 1. It
    cannot cross a bump of height 0. See Nowakowski and Saunders, arXiv:2411.17518.

    >>> [after.label for after in CricketPitch.parse("1,2|3").moves(LEFT)]
    ['cricket(1|1,3)', 'cricket(|0,1,3)']
    """

    bumps: tuple[int, ...]
    roller: int  # the number of bumps to its left

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the heights of the bumps, with | for the roller, as in `1,2|3`."""
        if not (found := _PITCH.fullmatch(text)):
            raise BadInput("cricket takes heights with | for the roller, as in cricket(1,2|3)")
        left, right = ([int(h) for h in part.split(",") if h] for part in found.groups())
        if len(left) + len(right) > MOST_CELLS:
            raise TooLarge(f"a pitch has at most {MOST_CELLS} bumps")
        return cls((*left, *right), len(left))

    @property
    def label(self) -> str:
        parts = self.bumps[: self.roller], self.bumps[self.roller :]
        return f"cricket({'|'.join(','.join(map(str, part)) for part in parts)})"

    @property
    def longest_play(self) -> int:
        return sum(self.bumps)

    def moves(self, side: int) -> Iterator[CricketPitch]:
        bumps = list(self.bumps)
        ahead = range(self.roller - 1, -1, -1) if side == LEFT else range(self.roller, len(bumps))
        for i in ahead:
            if not bumps[i]:
                return
            bumps[i] -= 1
            yield CricketPitch(tuple(bumps), i if side == LEFT else i + 1)


@dataclass(frozen=True, slots=True)
class Maze(Position):
    """A position of Maze: a token on the first square of a board with walls.

    Left slides it any distance down its column (south-west, once the board is turned on its
    corner), and Right along its row (south-east).

    A square is L when a wall stops Left from leaving it, R when one stops Right, and X for both.

    >>> [after.label for after in Maze.parse(".R./..L").moves(1 - LEFT)]
    ['maze(R./.L)']
    """

    grid: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a size such as `2,3`, or rows such as `.L./R..`."""
        return cls(tuple(row.upper() for row in _grid(text.lower(), ".lrx", "maze")))

    @property
    def label(self) -> str:
        return _grid_label("maze", list(self.grid))

    @property
    def longest_play(self) -> int:
        return len(self.grid) + len(self.grid[0]) - 2

    def moves(self, side: int) -> Iterator[Maze]:
        line = "".join(row[0] for row in self.grid) if side == LEFT else self.grid[0]
        for passed, square in enumerate(line[:-1], 1):
            if square in ("X", "LR"[side]):
                return
            yield Maze(self.grid[passed:] if side == LEFT else tuple(r[passed:] for r in self.grid))


def _grid(text: str, marks: str, name: str) -> list[str]:
    """Read the rows of a board from a size, or from rows separated by slashes or bars."""
    text = text.replace("|", "/")
    size, grid = _SIZE.fullmatch(text), text.split("/")
    rows, columns = map(int, size.groups()) if size else (len(grid), len(grid[0]))
    if not size and (set(text) - set(f"{marks}/") or len(set(map(len, grid))) > 1 or not text):
        raise BadInput(
            f"{name} takes a size, as in {name}(2,3), or rows of equal length made of "
            f"{' '.join(marks.upper())}, as in {name}(..{marks[1].upper()}/...)"
        )
    if not rows * columns:
        raise BadInput("a board has at least one row and one column")
    if rows * columns > MOST_CELLS:
        raise TooLarge(f"a board has at most {MOST_CELLS} squares")
    return ["." * columns] * rows if size else grid


def _grid_label(name: str, grid: list[str]) -> str:
    plain = set("".join(grid)) == {"."}
    return f"{name}({len(grid)},{len(grid[0])})" if plain else f"{name}({'/'.join(grid)})"


_READERS: dict[str, Callable[[str], Position]] = {
    "domineering": Domineering.parse,
    "cricket": CricketPitch.parse,
    "cricketpitch": CricketPitch.parse,
    "maze": Maze.parse,
}


def read(text: str) -> Position:
    """Read a position such as `domineering(2,4)`, in upper or lower case."""
    name, _, arguments = text.lower().removesuffix(")").partition("(")
    name = name.removeprefix("game.grid.").removesuffix(".position")  # as CGSuite writes it
    if (reader := _READERS.get(re.sub(r"[\s_-]", "", name))) is None:
        raise BadInput(
            f"there is no ruleset {quoted(name)}; the rulesets are domineering, cricket and maze"
        )
    for spelling, plain in _SPELLINGS.items():
        arguments = arguments.replace(spelling, plain)
    # Spaces between two numbers separate them. So do line ends between rows, and no others matter.
    arguments = re.sub(r"(?<=[0-9])\s+(?=[0-9])", ",", arguments)
    if not re.search("[0-9/|]", arguments):
        arguments = "/".join(filter(str.strip, arguments.splitlines()))
        pieces = [] if "/" in arguments else arguments.split()
        if len(pieces) > 1 and len(pieces[0]) > 1:
            raise BadInput("that could mean one row, or several; put / between rows")
    return reader("".join(arguments.split()))
