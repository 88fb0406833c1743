"""The chart of a query's result, with the columns and the scale that the reader picks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from kb.core.errors import BadInput, Error, quoted
from kb.drawing.chart import Chart, Column, chart


@dataclass
class Picker:
    """The choice of a chart: the columns on offer, those chosen, and what came of it.

    `refusal` says why there is no chart, if one was tried.
    """

    columns: dict[str, Column]
    across: str
    up: str
    chart: Chart | None = None
    refusal: Error | None = None


def picker(
    columns: Sequence[Column],
    across: str | None,
    up: str | None,
    scale: str | None,
    truncated: bool,
) -> Picker | None:
    """The picker of a result that could have a chart. One of two columns is drawn unasked."""
    numeric = [each.is_numeric for each in columns]
    if len(columns) < 2 or len(columns[0].values) < 2 or not any(numeric):
        return None
    named: dict[str, Column] = {}
    for place, each in enumerate(columns, 1):
        named[f"{each.name} (column {place})" if each.name in named else each.name] = each
    is_wanted = across or up or numeric[1:] == [True]
    up = up or next(name for name in reversed(named) if named[name].is_numeric)
    found = Picker(named, across or next(name for name in named if name != up), up)
    if is_wanted:
        try:
            found.chart = chart(_column(named, found.across), _column(named, up), scale, truncated)
        except Error as error:
            found.refusal = error
    return found


def _column(columns: Mapping[str, Column], name: str) -> Column:
    if name not in columns:
        raise BadInput(f"the result has no column {quoted(name)}")
    return columns[name]
