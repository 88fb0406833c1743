"""A report as Markdown, the one kind of output in which notebooks set both formulas and images."""

import re
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from html import escape

from kb.core.budget import budget, now
from kb.core.errors import Error
from kb.drawing.figure import Figure
from kb.subject import load
from kb.text.report import Facts, Report, Table

# Showing an object is no request to work on it.
_SECONDS = 1
_LONGEST_FORMULA, _LONGEST_FACT, _MOST_ROWS = 300, 600, 100
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|$~\x01-\x1f]")
# Where a formula goes. No input holds a NUL.
_PLACE = re.compile("\0([0-9]+)\0")


def markdown(shown: object) -> str:
    """The display of one of a subject's objects. All but its labels is escaped."""
    modules = (each.__module__.split(".") for each in type(shown).__mro__)
    subject = load(next(module[1] for module in modules if module[0] == "kb"))
    formulas: list[str] = []

    def math(text: str, column: str) -> str:
        label = next((each for each in subject.labels if each.fits(text, column)), None)
        if not label or len(text) > _LONGEST_FORMULA:
            return text
        formulas.append(f"${(label.notebook_latex or label.latex)(text)}$")
        return f"\0{len(formulas) - 1}\0"

    with budget(_SECONDS, now()):
        report = subject.report(shown, math)
    text = "\n\n".join(filter(None, [*map(_part, report.parts), _image(report)]))
    return _PLACE.sub(lambda place: formulas[int(place[1])], text)


def _part(part: object) -> str:
    match part:
        case str():
            return _escaped(part.strip())
        case Facts(rows):
            return "\n".join(
                f"- **{_escaped(name.strip())}:** {_fact(value)}" if name else f"  - {_fact(value)}"
                for name, value in rows
            )
        case Table(headings, rows, flag=None):
            lines = [_row(headings), "|---" * len(headings) + "|", *map(_row, rows[:_MOST_ROWS])]
            rest = len(rows) - _MOST_ROWS
            return "\n".join(lines) + f"\n\n… and {rest:,} more." * (rest > 0)
    return ""


def _fact(value: object) -> str:
    text = "unknown" if value is None else str(value)
    if len(text) > _LONGEST_FACT:
        kept = text[:_LONGEST_FACT]
        text = (kept.rpartition("\0")[0] if kept.count("\0") % 2 else kept) + "…"
    return _escaped(text)


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(_escaped, cells))} |"


def _escaped(text: str) -> str:
    """A text that Markdown shows as it is.

    >>> print(_escaped("<b>*2"))
    &#60;b&#62;&#42;2
    """
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)


def _image(report: Report) -> str:
    """The picture, unless there is none or it would take too long."""
    if report.draw:
        with suppress(Error), budget(_SECONDS, now()):
            figure = Figure(report.draw())
            source = b64encode(figure.text("svg").encode()).decode()
            alt = escape(figure.title).replace("$", "")
            return f'<img alt="{alt}" src="data:image/svg+xml;base64,{source}">'
    return ""
