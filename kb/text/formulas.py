"""Escaping a CSV cell that a spreadsheet would run as a formula (CSV injection)."""

import re

# A spreadsheet runs a cell that starts with one of these, unless it is a plain number.
FORMULA_STARTS = "=+-@\t\r"
_STARTS = tuple(FORMULA_STARTS)
PLAIN_NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"


def as_text(cell: str) -> str:
    """Return the cell, with an apostrophe in front if it would be run as a formula.

    >>> as_text("=1+1"), as_text("-1")
    ("'=1+1", '-1')
    """
    is_formula = cell.startswith(_STARTS) and not re.fullmatch(PLAIN_NUMBER, cell)
    return f"'{cell}" if is_formula else cell
