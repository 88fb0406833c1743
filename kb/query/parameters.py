"""Parameters typed as numbers, which mean what the literal would mean in their place.

`16.10` is a number in `genus * $x` and a label in `label = $x`. So each place is judged apart, by
asking DuckDB's binder which of the two it takes. The number is then written into the query, and the
text stays a bound parameter. Nothing but a numeral is ever written into a query.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import duckdb
import sqlglot
from sqlglot import TokenType, exp

from kb.core.errors import BadInput, quoted
from kb.query import comparisons, functions, guard
from kb.query.query import Query

_WRAPPERS = (exp.Paren, exp.Array, exp.Tuple, exp.PropertyEQ)
_TEXT = "CAST('1' AS VARCHAR)"


@dataclass(frozen=True)
class _Place:
    """One use of a numeral: where it stands in the query's text, and its name."""

    start: int
    end: int
    name: str


def resolved(cursor: duckdb.DuckDBPyConnection, query: Query) -> Query:
    """The same query with no Numeral. It must be in DuckDB's dialect, and have passed the guard."""
    if not (numbers := _numbers(query)):
        return query
    return _written(query, numbers, _Probe(cursor, query, numbers).text_places())


def as_numbers(query: Query) -> Query:
    """The query with a number for each use of a Numeral, which parses wherever a literal does."""
    return _written(query, _numbers(query), set())


def _written(query: Query, numbers: dict[_Place, str], texts: set[_Place]) -> Query:
    written = {place: number for place, number in numbers.items() if place not in texts}
    gone = {place.name for place in written} - {place.name for place in texts}
    left = {
        name: str(value) if name in query.numerals else value
        for name, value in query.parameters.items()
        if name not in gone
    }
    return Query(_spliced(query.text, written), left)


def _numbers(query: Query) -> dict[_Place, str]:
    """Each use of a numeral, with its literal."""
    tokens = sqlglot.tokenize(query.text, read="duckdb") if query.numerals else []
    return {
        _Place(sign.start, word.end + 1, name): _literal(str(query.parameters[name]))
        for sign, word in pairwise(tokens)
        if sign.token_type == TokenType.PARAMETER
        and sign.text == "$"
        and (name := word.text.lower()) in query.numerals
    }


def _literal(numeral: str) -> str:
    """A numeral as SQL, set apart from its neighbours so that `2-$x` starts no comment."""
    numeral = numeral.strip()
    return f" ({numeral}) " if numeral[0] in "+-" else f" {numeral} "


def _spliced(text: str, pieces: Mapping[_Place, str]) -> str:
    for place in sorted(pieces, key=lambda place: -place.start):
        text = text[: place.start] + pieces[place] + text[place.end :]
    return text


class _Probe:
    """A copy of a query that is only bound, in which no text can be compared with a number."""

    def __init__(
        self, cursor: duckdb.DuckDBPyConnection, query: Query, numbers: dict[_Place, str]
    ) -> None:
        self._cursor, self._query, self._numbers = cursor, query, numbers
        self._others = {k: v for k, v in query.parameters.items() if k not in query.numerals}
        self._marks = {place: f"numeral_at_{place.start}_" for place in numbers}
        marked = _spliced(query.text, {place: f"${mark}" for place, mark in self._marks.items()})
        root = guard.parse(marked)[0]
        assert root
        nodes = {node.name: node for node in root.find_all(exp.Placeholder)}
        found = {place: nodes[mark] for place, mark in self._marks.items() if mark in nodes}
        self._read_as_text = {place for place, node in found.items() if _is_read_as_text(node)}
        self._compared = {
            place for place, node in found.items() if comparisons.operands(_holder(node))
        }
        # A value may reach a test from afar, so all are made strict unless the query's own are lax.
        self._text = comparisons.strict(root, lambda node: True)
        if not self._binds(dict.fromkeys(numbers, "NULL")):
            self._text = comparisons.strict(root, lambda node: "numeral_at_" in node.sql())

    def text_places(self) -> set[_Place]:
        """The places that take a text and no number."""
        known = dict.fromkeys(self._read_as_text, _TEXT)
        if self._binds(self._numbers | known):
            return self._read_as_text
        return {place for place in self._numbers if place in known or self._is_text(place, known)}

    def _is_text(self, place: _Place, known: dict[_Place, str]) -> bool:
        # The other places get whatever lets this one be judged. Most take NULL.
        for others in "NULL", None, "'1'":
            rest = {each: others or number for each, number in self._numbers.items()} | known
            if self._binds(rest | {place: self._numbers[place]}):
                return False
            if self._binds(rest | {place: _TEXT}):
                return True
        if place in self._compared and not self._numbers[place].strip(" (-)").isdigit():
            # A fault of the query itself is told first.
            written = _spliced(self._query.text, dict.fromkeys(self._numbers, "NULL"))
            self._cursor.sql(written, params=self._others or None)
            raise BadInput(
                f"the parameter {quoted(place.name)} could be a number or a text here; "
                f"write ${place.name}::DOUBLE or ${place.name}::VARCHAR"
            )
        return False

    def _binds(self, values: dict[_Place, str]) -> bool:
        text = self._text
        for place, mark in self._marks.items():
            text = text.replace(f"${mark}", values[place])
        with suppress(duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError):
            return bool(self._cursor.sql(text, params=self._others or None).columns)
        return False


def _holder(node: exp.Expr) -> exp.Expr:
    """The operation that takes a value, past any brackets around it."""
    parent = node.parent
    while isinstance(parent, (*_WRAPPERS, exp.Any, exp.All)):
        node, parent = parent, parent.parent
    if isinstance(parent, exp.If) and isinstance(parent.parent, exp.Case) and node is parent.this:
        return parent.parent
    return parent or node


def _is_read_as_text(node: exp.Expr) -> bool:
    """Whether a parameter's position accepts both types, and would cast a number to text."""
    holder = _holder(node)
    if isinstance(holder, exp.Cast):
        return holder.to.is_type(*exp.DataType.TEXT_TYPES)
    if isinstance(holder, exp.Anonymous):
        return holder.name.lower() in functions.declared()
    is_joined = isinstance(holder, (exp.DPipe, exp.Concat, exp.ConcatWs))
    return is_joined and not isinstance(node.parent, exp.Array)
