"""Running a query that has passed the guards."""

import re
from dataclasses import dataclass, replace
from typing import Self

import duckdb
from duckdb.sqltypes import DuckDBPyType
from sqlglot import TokenType
from sqlglot.dialects import DuckDB

from kb.core import resources
from kb.core.errors import OverBudget
from kb.query.guard import is_scan
from kb.query.query import Page, Query
from kb.store.quoting import literal
from kb.subject import SqlFunction
from kb.text.jsontext import EXACT
from kb.text.spreadsheet import FORMULA_STARTS, PLAIN_NUMBER

_SMALL = {"boolean", "tinyint", "smallint", "integer", "utinyint", "usmallint", "uinteger", "null"}
_WIDE = {"bigint", "ubigint", "hugeint", "uhugeint", "bignum"}
_NESTED = {"list", "array", "struct", "tuple", "map", "union", "variant"}

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[^\s,:\[\]{}"]+')
_JSON_SCALAR = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_UNWRITABLE_TYPE = re.compile(r"""'[^']*'|"[^"]*"|\b(U?HUGEINT|BIGNUM)(?=$|[\[,)])""")


def _exact_json(text: str) -> str:
    """Quote what DuckDB's JSON leaves bare but a reader would round or reject.

    >>> _exact_json('[1, 9007199254740993, NaN, "NaN"]')
    '[1, "9007199254740993", "NaN", "NaN"]'
    """

    def convert(token: re.Match[str]) -> str:
        word = token[0]
        digits = word.removeprefix("-")
        inexact = digits.isdigit() and (len(digits) > 16 or int(digits) > EXACT)
        bare = word[0] == '"' or (_JSON_SCALAR.fullmatch(word) and not inexact)
        return word if bare else f'"{word}"'

    return _JSON_TOKEN.sub(convert, text)


EXACT_JSON = SqlFunction("exact_json", ("text",), "VARCHAR", _exact_json)


def needs_exact_json(kind: DuckDBPyType) -> bool:
    """Whether `for_json` calls EXACT_JSON for a type."""
    return _is_structured(kind) and not _is_exact(kind)


def for_json(cell: str, kind: DuckDBPyType) -> str:
    """The expression for a cell in JSON. Integers past 2^53, NaN and infinities become strings."""
    if needs_exact_json(kind):
        text = f"json(to_json({cell}))"
        # Only a long number, or a word such as NaN, needs the call to Python.
        is_risky = f"regexp_matches({text}, '[0-9]{{16}}|(?i)nan|inf')"
        return f"CAST(if({is_risky}, exact_json({text}), {text}::VARCHAR) AS JSON)"
    as_text = f"to_json(CAST({cell} AS VARCHAR))"
    if kind.id in _WIDE or (kind.id == "decimal" and dict(kind.children)["scale"] == 0):
        number = f"TRY_CAST({cell} AS BIGINT)"
        if kind.id == "bignum":
            number = f"TRY_CAST(CAST({cell} AS VARCHAR) AS BIGINT)"
        return f"if({number} BETWEEN -{EXACT} AND {EXACT}, to_json({number}), {as_text})"
    if kind.id == "decimal":
        same = f"TRY_CAST(CAST(CAST({cell} AS DOUBLE) AS VARCHAR) AS {kind}) = {cell}"
        return f"if({same}, to_json({cell}), {as_text})"
    if kind.id in ("float", "double"):
        spelled = f"to_json(CAST(to_json({cell}) AS VARCHAR))"
        return f"if(isfinite({cell}), to_json({cell}), {spelled})"
    return cell


def for_csv(cell: str, kind: DuckDBPyType) -> str:
    """The expression for a cell in CSV.

    A list or object becomes JSON, and text that a spreadsheet would run gets an apostrophe.
    """
    if kind.id in _SMALL | _WIDE or kind.id == "decimal":
        return cell
    if _is_structured(kind):
        return f"CAST(to_json({for_json(cell, kind)}) AS VARCHAR)"
    text = f"CAST({cell} AS VARCHAR)"
    starts = ", ".join(str(ord(character)) for character in FORMULA_STARTS)
    # DuckDB would plan IN as a join, after which it may write the rows in any order.
    has_start = f"list_position([{starts}], ascii({text})) > 0"
    formula = f"{has_start} AND NOT {text} SIMILAR TO {literal(PLAIN_NUMBER)}"
    return f"if({formula}, '''' || {text}, {text})"


def parquet_type(kind: DuckDBPyType, wide: str = "DECIMAL(38,0)") -> str:
    """The type in which Parquet holds a value, given that for its 128-bit integers.

    Left to DuckDB, such an integer, as any `sum()` is, would silently become a DOUBLE.
    """

    def writable(found: re.Match[str]) -> str:
        return {None: found[0], "BIGNUM": "VARCHAR"}.get(found[1], wide)

    return _UNWRITABLE_TYPE.sub(writable, str(kind))


def _is_structured(kind: DuckDBPyType) -> bool:
    return kind.id in _NESTED or str(kind) == "JSON"


def _is_exact(kind: DuckDBPyType) -> bool:
    """Whether DuckDB's own JSON for the type needs no conversion."""
    if kind.id == "list":
        return _is_exact(kind.child)
    return kind.id in _SMALL or str(kind) == "VARCHAR"


_LONG = 1_000_000


@dataclass(frozen=True)
class BoundQuery:
    """A checked query that DuckDB has bound, on a cursor of its own. Nothing has been read yet.

    `query` is as the user gave it, and `text` is what runs, with `parameters` bound. `limit` is set
    if it cuts rows. `guard.Checked` defines `has_join` and `has_order`.
    """

    cursor: duckdb.DuckDBPyConnection
    query: Query
    text: str
    parameters: dict[str, int | str]
    columns: list[str]
    types: list[DuckDBPyType]
    tables: frozenset[str]
    coverage: dict[str, str]
    has_join: bool = False
    has_order: bool = False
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
        """Whether the query only selects rows and columns of one large table, and so streams."""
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
        """Return a query of our own with the same columns. It does not pass through the guards."""
        own = replace(self, query=Query(text, {}), text=text, parameters={})
        return replace(own, has_join=False, has_order=False, limit=None)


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
    row = ", ".join(for_json(*cell) for cell in bound.cells)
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
