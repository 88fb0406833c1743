"""Running a query that has passed the guards."""

from dataclasses import dataclass, replace
from typing import Self

import duckdb
from duckdb.sqltypes import DuckDBPyType
from sqlglot import TokenType
from sqlglot.dialects import DuckDB

from kb.core import resources
from kb.core.errors import OverBudget
from kb.query import casts
from kb.query.guard import is_scan
from kb.query.query import Page, Query

_LONG = 1_000_000


@dataclass(frozen=True)
class BoundQuery:
    """A checked query that DuckDB has bound, on a cursor of its own. Nothing has been read yet.

    `query` is as the user gave it, and `text` is what runs, with `parameters` bound. `limit` is set
    if it cuts rows.
    """

    cursor: duckdb.DuckDBPyConnection
    query: Query
    text: str
    parameters: dict[str, int | str]
    columns: list[str]
    types: list[DuckDBPyType]
    tables: frozenset[str]
    coverage: dict[str, str]
    limit: int | None = None

    @property
    def cells(self) -> list[tuple[str, DuckDBPyType]]:
        """Each column as an expression over `source`, with its type."""
        return [(f"#{i}", kind) for i, kind in enumerate(self.types, 1)]

    @property
    def source(self) -> str:
        """The query as a subquery. It starts on line 2 of any one-line statement around it."""
        whole = f"(\n{self.text}\n)"
        return whole if self.limit is None else f"(FROM {whole} LIMIT {self.limit})"

    def execute(self, statement: str) -> duckdb.DuckDBPyConnection:
        """Run a statement that holds the query, with the query's parameters."""
        return self.cursor.execute(statement, self.parameters)

    def has_more_rows_than(self, count: int) -> bool:
        """Whether the result has more rows than this."""
        return bool(self.execute(f"SELECT 1 FROM {self.source} LIMIT 1 OFFSET {count}").fetchall())

    def is_long_scan(self) -> bool:
        """Whether it only picks rows and columns of one large table, and so needs no memory."""
        if not is_scan(self.text):
            return False
        sizes = self.cursor.execute(resources.read("sql/store/coverage.sql")).fetchall()
        return any(name in self.coverage and rows > _LONG for name, _, _, rows, *_ in sizes)

    def cut(self, limit: int | None) -> Self:
        """The same query, limited to this many rows."""
        return replace(self, limit=limit)

    def repeatable(self) -> Self:
        """The same query with no ties in its ORDER BY, where DuckDB allows that."""
        text = with_ties_broken(self.text, len(self.columns))
        try:
            self.cursor.sql(text, params=self.parameters or None)
        except (duckdb.BinderException, duckdb.ParserException):
            return self
        return replace(self, text=text)

    def reading(self, text: str) -> Self:
        """The same columns from a query of our own, which passes no guard."""
        return replace(self, query=Query(text, {}), text=text, parameters={}, limit=None)


_AFTER_ORDER = (TokenType.LIMIT, TokenType.OFFSET, TokenType.FETCH)


def with_ties_broken(query: str, columns: int) -> str:
    """Make a checked query's own ORDER BY total, by adding every column to it.

    An export then does not depend on how threads break ties.

    >>> with_ties_broken("FROM t ORDER BY genus DESC LIMIT 3", 2)
    'FROM t ORDER BY genus DESC, 1, 2 LIMIT 3'
    >>> with_ties_broken("SELECT rank() OVER (ORDER BY genus) FROM t", 1)
    'SELECT rank() OVER (ORDER BY genus) FROM t'
    """
    tokens = DuckDB().tokenize(query)
    kinds = [token.token_type for token in tokens]
    depths, depth = [], 0
    for kind in kinds:
        depth -= kind == TokenType.R_PAREN
        depths.append(depth)
        depth += kind == TokenType.L_PAREN
    # Parentheses around the whole query do not make its ORDER BY an inner one.
    top = 0
    while len(kinds) > 2 * top + 2 and min(depths[top + 1 : len(kinds) - top - 1]) > top:
        top += 1
    outer = [i for i in range(top, len(kinds) - top) if depths[i] == top]
    orders = [i for i in outer if kinds[i] == TokenType.ORDER_BY]
    if not orders or kinds[orders[-1] + 1] == TokenType.ALL:
        return query
    ends = (i for i in outer if i > orders[-1] and kinds[i] in _AFTER_ORDER)
    place = tokens[next(ends, len(kinds) - top) - 1].end + 1
    ordinals = "".join(f", {number}" for number in range(1, columns + 1))
    return query[:place] + ordinals + query[place:]


_PAGE_CHARACTERS = 64 << 20


def page(bound: BoundQuery, limit: int) -> Page:
    """The first rows of the result, as JSON."""
    row = ", ".join(casts.for_json(*cell) for cell in bound.cells)
    result = bound.execute(f"SELECT json_array({row}) FROM (FROM {bound.source} LIMIT {limit + 1})")
    rows: list[str] = []
    size = 0
    while batch := [text for (text,) in result.fetchmany(512)]:
        rows += batch
        size += sum(map(len, batch))
        if size > _PAGE_CHARACTERS:
            raise OverBudget(
                f"the rows pass {_PAGE_CHARACTERS >> 20} MB; lower the limit, or export them"
            )
    return Page(bound.columns, rows[:limit], len(rows) > limit, bound.coverage)
