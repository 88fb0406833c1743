"""The chart of a query's result, with the columns and the scale that the reader picks."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from kb.core.errors import BadInput, Error, quoted
from kb.drawing.chart import Chart, Column, chart
from service.pages.cells import Result

# The dot keeps two of these apart from a saved query's parameters.
ARGUMENTS = ACROSS, UP, SCALE = "chart.x", "chart.y", "scale"


@dataclass
class Picker:
    """The form that picks a chart: the columns on offer, those chosen, and what came of it.

    `refusal` says why there is no chart, if one was tried.
    """

    columns: dict[str, Column]
    across: str
    up: str
    chart: Chart | None = None
    refusal: Error | None = None


def picker(result: Result, given: Mapping[str, str]) -> Picker | None:
    """The picker of a result that could have a chart. One of two columns is drawn unasked."""
    if len(result.columns) < 2 or len(result.rows) < 2 or not any(result.numeric):
        return None
    columns, seen = {}, Counter[str]()
    for place, name in enumerate(result.columns):
        seen[name] += 1
        values = [row[place] for row in result.rows]
        key = name if seen[name] == 1 else f"{name} (column {place + 1})"
        columns[key] = Column(name, values, result.numeric[place])
    up = given.get(UP) or next(key for key in reversed(columns) if columns[key].is_numeric)
    found = Picker(columns, given.get(ACROSS) or next(key for key in columns if key != up), up)
    if given.get(ACROSS) or given.get(UP) or result.numeric[1:] == [True]:
        try:
            pair = _column(columns, found.across), _column(columns, up)
            found.chart = chart(*pair, given.get(SCALE), result.truncated)
        except Error as error:
            found.refusal = error
    return found


def _column(columns: Mapping[str, Column], name: str) -> Column:
    if name not in columns:
        raise BadInput(f"the result has no column {quoted(name)}")
    return columns[name]
