"""A booktabs table. Labels and numbers are mathematics; all other text is escaped."""

import math
import re
import shutil
from contextlib import ExitStack
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile

from kb.core import resources
from kb.core.errors import BadInput, quoted
from kb.query.execution import BoundQuery
from kb.query.export import latex_layout, rows
from kb.query.export.formats import LatexStyle
from kb.query.export.rows import Value
from kb.registry import LABELS, label_in
from kb.text.latex import escaped

# The layout is chosen from this many batches of rows, so that the rest can be streamed.
_MEASURED = 2
_MATH = re.compile(r"(\$(?:[^$\\]|\\.)+\$)")


def write(bound: BoundQuery, path: Path, style: LatexStyle) -> int:
    """Write the table, and return its number of rows."""
    headings = [_heading(name, style.math_headings) for name in bound.columns]
    batches = rows.spelled(bound, rows.Spelling(_cell, _label_in_sql, "$", _text("null")))
    first = list(islice(batches, _MEASURED))
    sample = [[cell for batch in first for cell in batch[i]] for i in range(len(headings))]
    is_whole = len(sample[0]) < _MEASURED * rows.ROWS_AT_ONCE
    numeric = list(map(rows.is_number, bound.types))
    tables = latex_layout.tables(headings, numeric, sample, is_whole=is_whole, fit=style.fit)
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
    """Refuse what would reach past the formula, and spoil the table or the paper."""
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
