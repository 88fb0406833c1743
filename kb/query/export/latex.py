"""A booktabs table. Labels and numbers are mathematics; all other text is escaped."""

import heapq
import math
import re
import shutil
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile

from kb.core import resources
from kb.core.errors import BadInput, quoted
from kb.query.execution import BoundQuery
from kb.query.export import rows
from kb.query.export.formats import LatexStyle
from kb.query.export.rows import Value
from kb.registry import LABELS, label_in
from kb.text.latex import escaped

# Fitting a LaTeX table on the page of an article, from estimates of the widths of its cells.
# A table that is too wide gets, in turn: small type, headings on several lines, cells on several
# lines, and at last several tables that each repeat the first column. Widths are in points.


# An article at 10 pt has lines of 345 pt, of which an indent takes 15, and 46 lines on a page.
_LINE, _INDENT, _MOST_LINES = 345, 15, 36
_PADDING, _SMALL_PADDING, _SMALL = 12, 6, 0.93
# A column is not wrapped to less than this, and a cell that was not measured may be so much wider.
_NARROWEST, _UNSEEN = 75, 1.5
_MOST_MEASURED = 40

# Computer Modern at 10 pt, rounded up. In mathematics a sign takes the space around it too.
_WIDTHS = {
    piece: width
    for width, pieces in {
        0: r"$ { } _ ^ \overline \mathrm \mbox \texttt \allowbreak",
        2.9: ". : ; ! ' [ ] i l",
        4: r"( ) f j r s t \_",
        4.5: "c e z ,",
        5.3: r"0 1 2 3 4 5 6 7 8 9 a g o / * \{ \}",
        5.8: "b d h k n p q u v x y",
        8.8: r"m w \mid",
        10.9: r"M W \ast",
        13.5: r"= < > + - \times",
    }.items()
    for piece in pieces.split()
} | {" ": 3.4}
_OTHER, _TYPEWRITER = 8.3, 5.3
_TOKEN = re.compile(r"\\rule\{.*?\}\{.*?\}|\\[A-Za-z]+ ?|\\?.")
_TEXT_BREAK = re.compile(r"(?<!\\),(?! )|\\_")
_LONG_RUN = re.compile(r"\\[A-Za-z]+|([A-Za-z0-9]{21,})")
_BREAK = r"\allowbreak "
# The command that ends a row would take these for its own arguments.
_ARGUMENT = re.compile(r"\n *(?=[\[*])")

_SMALL_TYPE = r"\small\setlength{\tabcolsep}{3pt}"
_COMMAS_BREAK = (
    r"""\begingroup\lccode`\~=`\,\lowercase{\endgroup\def~}{\mathchar"613B\allowbreak}"""
    r"""\mathcode`\,="8000\relax"""
)
# A longtable takes a table's number. Without its package, the table stays in one piece.
_LONGTABLE = (
    r"\ifdefined\longtable\addtocounter{table}{-1}\else"
    r"\let\longtable\tabular\let\endlongtable\endtabular\def\endhead{}\fi"
)


@lru_cache(maxsize=1024)
def width(latex: str) -> float:
    r"""Estimate the typeset width of a cell, erring on the wide side.

    >>> round(width(r"$\{4,5\}$"))
    26
    """
    least, is_math = _TYPEWRITER * (r"\texttt" in latex), latex.startswith("$")
    tokens = [each.rstrip() or each for each in _TOKEN.findall(latex)]
    spaced = not is_math or r"\mbox" in latex
    found = (_WIDTHS.get(each, _OTHER) for each in tokens if spaced or each != " ")
    return sum(max(each, least) for each in found if each)


@dataclass(frozen=True)
class _Column:
    """A column of the result. `widest` is its widest cell, and `least` its widest piece of one.

    `marks` says that its cells need places to break marked. `wrapped` is its width as a paragraph.
    """

    place: int
    heading: list[str]
    is_numeric: bool
    widest: float
    least: float
    marks: bool
    wrapped: float | None = None

    def needs(self, cap: float) -> float:
        """Its width with a broken heading, and with cells wrapped where they are wider than cap."""
        cells = min(self.widest, max(cap, self.least))
        return max(cells, *(width(piece.strip()) for piece in ["", *self.heading]))

    @property
    def natural(self) -> float:
        """Its width with nothing broken."""
        return max(self.widest, width("".join(self.heading)))


@dataclass(frozen=True)
class Table:
    """One `tabular` or `longtable`, with some of the result's columns."""

    columns: list[_Column]
    is_small: bool = False
    is_stacked: bool = False
    is_long: bool = False

    def head(self) -> str:
        """The lines before the first row."""
        settings = _SMALL_TYPE * self.is_small, _COMMAS_BREAK * self._wraps
        lines = [each + "%" for each in (*settings, _LONGTABLE * self.is_long) if each]
        lines = [r"\begingroup", *lines] if lines else []
        start = r"\noindent" * (self.is_small and not self.is_long) + rf"\begin{{{self._name}}}"
        lines += [f"{start}{{{''.join(map(_alignment, self.columns))}}}", r"\toprule"]
        headings = self._lines([[self._heading(each)] for each in self.columns])
        return "\n".join(lines) + f"\n{headings}\\midrule\n" + "\\endhead\n" * self.is_long

    def body(self, batch: list[list[str]]) -> str:
        """The lines of a batch of rows, which has all the result's columns."""
        cells = [(batch[each.place], each.wrapped and each.marks) for each in self.columns]
        return self._lines([list(map(_marked, each)) if marks else each for each, marks in cells])

    def foot(self) -> str:
        """The lines after the last row."""
        is_grouped = self.is_small or self.is_long
        return f"\\bottomrule\n\\end{{{self._name}}}" + "\\endgroup" * is_grouped + "\n"

    @property
    def _name(self) -> str:
        return "longtable" if self.is_long else "tabular"

    @property
    def _wraps(self) -> bool:
        return any(each.wrapped for each in self.columns)

    def _heading(self, column: _Column) -> str:
        lines, room = [""], column.wrapped or column.needs(math.inf)
        for piece in column.heading:
            if self.is_stacked and lines[-1].strip() and width((lines[-1] + piece).strip()) > room:
                lines.append("")
            lines[-1] += piece
        if len(lines) == 1:
            return lines[0]
        stack = r"\\".join(r"\strut " + line.strip().removesuffix(r"\_") for line in lines)
        return rf"\shortstack[{'r' if column.is_numeric else 'l'}]{{{stack}}}"

    def _lines(self, cells: list[list[str]]) -> str:
        starts = ["", *[" & "] * (len(cells) - 1)]
        ragged = (r"\raggedright " if each.wrapped else "" for each in self.columns)
        # After \raggedright, two backslashes would end only a line of the cell.
        end = r" \tabularnewline" if self._wraps else r" \\"
        lines = rows.joined(cells, list(map(str.__add__, starts, ragged)), end)
        return _ARGUMENT.sub("\n{}", f"\n{lines}")[1:]


def split_into_tables(
    headings: list[list[str]],
    numeric: list[bool],
    sample: list[list[str]],
    *,
    is_whole: bool,
    fit: bool,
) -> list[Table]:
    """The tables for a result, given each column's first cells, which may be the whole of it."""
    given = enumerate(zip(headings, numeric, sample, strict=True))
    columns = [_measured(place, *each, is_whole) for place, each in given]
    if not fit:
        return [Table(columns)]
    if sum(each.natural + _PADDING for each in columns) <= _LINE - _INDENT:
        return [Table(columns, is_long=len(sample[0]) > _MOST_LINES)]
    parts = [columns[:1]]
    for column in columns[1:]:
        if _fits([*parts[-1], column], _NARROWEST):
            parts[-1].append(column)
        else:
            parts.append([columns[0], column] if _fits([columns[0], column], 0) else [column])
    return [_narrowed(part, len(sample[0])) for part in parts]


def _measured(
    place: int, heading: list[str], is_numeric: bool, cells: list[str], is_whole: bool
) -> _Column:
    longest = heapq.nlargest(_MOST_MEASURED, dict.fromkeys(["", *cells]), key=len)
    pieces = {piece for cell in longest for piece in _pieces(_marked(cell))}
    widest, least = max(map(width, longest)), max(map(width, pieces))
    marks = any(_marked(cell) != cell for cell in longest)
    unseen = 1 if is_whole or widest < 2 * _OTHER else _UNSEEN
    return _Column(place, heading, is_numeric, widest * unseen, least, marks)


def _marked(cell: str) -> str:
    """A cell with more places at which a line may break. In mathematics any comma is one."""

    def cut(found: re.Match[str]) -> str:
        return _BREAK.join(re.findall(".{1,10}", found[1])) if found[1] else found[0]

    if not cell.startswith("$"):
        cell = _TEXT_BREAK.sub(lambda found: found[0] + _BREAK, cell)
    return _LONG_RUN.sub(cut, cell)


def _pieces(cell: str) -> list[str]:
    """The runs of a cell in which no line breaks."""
    after = r"(?<=,)(?![^{}]*(?<!\\)\})|(?<=\\mid)|(?<=\\times)|(?<=\+)" if cell[:1] == "$" else " "
    return re.split(rf"\\allowbreak |{after}", cell)


def _fits(columns: list[_Column], cap: float) -> bool:
    return sum(each.needs(cap) * _SMALL + _SMALL_PADDING for each in columns) <= _LINE


def _narrowed(columns: list[_Column], count: int) -> Table:
    is_stacked = sum(each.natural * _SMALL + _SMALL_PADDING for each in columns) > _LINE
    caps = (math.inf, *range(2 * _LINE, 0, -2))
    cap = next((each for each in caps if _fits(columns, each)), 1)
    fitted = [
        replace(each, wrapped=each.needs(cap)) if each.needs(cap) < each.widest else each
        for each in columns
    ]
    height = max(math.ceil(each.widest / each.wrapped) if each.wrapped else 1 for each in fitted)
    return Table(fitted, True, is_stacked, count * height > _MOST_LINES)


def _alignment(column: _Column) -> str:
    if column.wrapped:
        share = min(column.wrapped * _SMALL, _LINE - _SMALL_PADDING) / _LINE
        return rf"p{{{math.floor(share * 1000) / 1000}\linewidth}}"
    return "r" if column.is_numeric else "l"


# The layout is chosen from this many batches of rows, so that the rest can be streamed.
_MEASURED = 2
_MATH = re.compile(r"(\$(?:[^$\\]|\\.)+\$)")


def write(bound: BoundQuery, path: Path, style: LatexStyle) -> int:
    """Write the table, and return its number of rows."""
    headings = [_heading(name, style.math_headings) for name in bound.columns]
    batches = rows.format_cells(bound, rows.CellFormat(_cell, _label_in_sql, "$", _text("null")))
    first = list(islice(batches, _MEASURED))
    sample = [[cell for batch in first for cell in batch[i]] for i in range(len(headings))]
    is_whole = len(sample[0]) < _MEASURED * rows.ROWS_AT_ONCE
    numeric = list(map(rows.is_number, bound.types))
    tables = split_into_tables(headings, numeric, sample, is_whole=is_whole, fit=style.fit)
    needed = r"\usepackage{booktabs}"
    if any(table.is_long for table in tables):
        needed += r", and \usepackage{longtable} to run over pages"
    count = 0
    with ExitStack() as held:
        # The columns that go into a later table wait in a file.
        file = held.enter_context(path.open("wb"))
        later = [held.enter_context(TemporaryFile(dir=path.parent)) for _ in tables[1:]]
        comments = [*rows.provenance(bound), f"It needs {needed}."]
        file.write(("".join(f"% {line}\n" for line in comments) + tables[0].head()).encode())
        for batch in chain(first, batches):
            for table, target in zip(tables, [file, *later], strict=True):
                target.write(table.body(batch).encode())
            count += len(batch[0])
        for before, table, waiting in zip(tables, tables[1:], later, strict=False):
            file.write(f"{before.foot()}\\par\\medskip\n{table.head()}".encode())
            waiting.seek(0)
            shutil.copyfileobj(waiting, file)
        file.write(tables[-1].foot().encode())
    return count


def _heading(name: str, is_math: bool) -> list[str]:
    r"""A heading, in the pieces between which a line may break.

    >>> print(*_heading("least $|G|$ by_order", True), sep="/")
    least /$|G|$/ /by\_/order
    """
    pieces = []
    for place, run in enumerate(_MATH.split(name) if is_math else [name]):
        if place % 2:
            pieces.append(_checked(run))
        else:
            pieces += map(escaped, filter(None, re.split("(?<=[_ ])", run)))
    return pieces


def _checked(formula: str) -> str:
    """Refuse LaTeX whose effect would extend beyond the formula, into the table or the paper."""
    bare, count = re.sub(r"\\[^\\]", "", formula), 1
    is_plain = formula.isascii() and formula.isprintable() and not re.search(r"[\\%&#]", bare)
    while count:
        bare, count = re.subn(r"\{([^{}]*)\}", r"\1", bare)
    if not is_plain or re.search("[{}]", bare):
        raise BadInput(
            f"the heading {quoted(formula)} cannot be set as mathematics: it must be ASCII, with "
            "matched braces and no bare %, &, # or line break"
        )
    return formula


def _label_in_sql(text: str) -> str:
    known = (resources.read(f"sql/{each.latex_sql}") for each in LABELS if each.latex_sql)
    # A query's lines are counted in messages, so this takes none.
    formulas = (" ".join(re.sub("^--.*", "", sql).split()).replace("$text", text) for sql in known)
    return f"'$' || coalesce({', '.join(formulas)}, NULL) || '$'"


def _cell(value: Value, column: str) -> str:
    if isinstance(value, str):
        return f"${formula}$" if (formula := _label(value, column)) else escaped(value)
    return f"${_formula(value, column)}$"


@lru_cache(maxsize=4096)
def _label(text: str, column: str) -> str | None:
    kind = label_in(text, column)
    return kind.latex(text) if kind else None


def _formula(value: Value, column: str) -> str:
    if isinstance(value, list):
        return f"[{', '.join(_formula(item, column) for item in value)}]"
    if isinstance(value, dict):
        fields = (f"{_text(name)}\\colon {_formula(item, name)}" for name, item in value.items())
        return f"({', '.join(fields)})"
    if isinstance(value, str):
        return _label(value, column) or _text(value)
    if value is None or isinstance(value, bool):
        return _text({None: "null", True: "true", False: "false"}[value])
    if isinstance(value, int):
        return rows.digits(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return {math.inf: r"\infty", -math.inf: r"-\infty"}.get(value, _text("NaN"))
        mantissa, _, exponent = repr(value).partition("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa
    return f"{value:f}"


def _text(text: str) -> str:
    return rf"\mbox{{{escaped(text)}}}"
