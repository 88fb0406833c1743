"""A booktabs table. Labels and numbers are mathematics; all other text is escaped."""

import math
from functools import lru_cache
from pathlib import Path

from kb.query.execution import BoundQuery
from kb.query.export import rows
from kb.query.export.rows import Value
from kb.registry import label_in
from kb.text.latex import escaped


def write(bound: BoundQuery, path: Path) -> int:
    """Write a `tabular`, and return its number of rows."""
    alignment = "".join("r" if rows.is_number(kind) else "l" for kind in bound.types)
    head = [
        *(f"% {line}" for line in rows.provenance(bound)),
        r"% It needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        _row([escaped(name) for name in bound.columns]),
        r"\midrule",
    ]
    body = (_row(list(map(_cell, row, bound.columns))) for row in rows.rows(bound))
    return rows.write_lines(path, head, body, [r"\bottomrule", r"\end{tabular}"])


def _row(cells: list[str]) -> str:
    line = " & ".join(cells).lstrip()
    # The command that ended the last row would take these for its own arguments.
    return ("{}" if line.startswith(("[", "*")) else "") + line + r" \\"


def _cell(value: Value, column: str) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        return f"${formula}$" if (formula := _label(value, column)) else escaped(value)
    if isinstance(value, bool):
        return "true" if value else "false"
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
