"""The first guard on ad hoc SQL: sqlglot must read it as one query over the public tables.

What runs is the user's own text, since regenerating it from the tree would rename columns.
"""

import logging
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from sqlglot import TokenType, exp
from sqlglot.dialects import DuckDB
from sqlglot.errors import ParseError, SqlglotError

from kb.core.errors import BadInput, SqlError, SqlRefused, quoted
from kb.text.messages import did_you_mean

# sqlglot logs a warning for each statement that it leaves opaque; here those are refused.
logging.getLogger("sqlglot").setLevel(logging.ERROR)

_QUERIES = (
    exp.Select,
    exp.SetOperation,
    exp.Subquery,
    exp.Values,
    exp.Pivot,
    exp.Summarize,
    exp.Describe,
    exp.Show,
)
_JOINS = (exp.Join, exp.Explode, exp.Unnest)
_ORDERS = (exp.Order, exp.Limit, exp.Offset, exp.Fetch, exp.SetOperation)
_WRITES = (exp.DML, exp.DDL, exp.Command, exp.Into, exp.Copy, exp.Drop, exp.Alter, exp.Pragma)
_TABLE_FUNCTIONS = frozenset(
    {"generate_series", "json_each", "json_tree", "range", "repeat", "repeat_row", "unnest"}
)
# These show the server's paths and settings, bind SQL given as text, or change state.
_REFUSED_FUNCTIONS = re.compile(
    r"current_setting|current_query|getenv|getvariable|json_(de)?serialize_(plan|sql)|write_log"
    r"|get_block_size|format_type|nextval|setval|pg_.*"
)
_SYSTEM_OR_PATH = re.compile(r"^(duckdb|pg|pragma|sqlite)_|[./\\:*?~]")
TOO_DEEP = (
    "the query is nested too deeply to be checked; about 40 levels of brackets are read, "
    "so remove some, or name inner parts with WITH"
)


class _Parser(DuckDB.Parser):  # type: ignore[misc]
    """sqlglot's parser for DuckDB, with the ORDER BY and LIMIT that may end a PIVOT or UNPIVOT."""

    def _parse_simplified_pivot(self, is_unpivot: bool | None = None) -> exp.Expr:
        pivot: exp.Expr = super()._parse_simplified_pivot(is_unpivot)
        if not self._match_set((TokenType.ORDER_BY, TokenType.LIMIT, TokenType.OFFSET), False):
            return pivot
        whole: exp.Expr = self._parse_query_modifiers(
            exp.select("*").from_(exp.Subquery(this=pivot), copy=False)
        )
        return whole


def parse(text: str) -> list[exp.Expr | None]:
    """Return the tree of each statement in a text of DuckDB's SQL. It raises sqlglot's errors."""
    dialect = DuckDB()
    return list(_Parser(dialect=dialect).parse(dialect.tokenize(text), text))


class NotAQuery(SqlRefused):
    """sqlglot does not read the text as a query. It may be a typing mistake."""


@dataclass(frozen=True)
class Checked:
    """A query that has passed: its text without a semicolon, and the public tables in it.

    It `has_join` if it may make many rows of one, and `has_order` if any part relies on an order.
    """

    text: str
    tables: frozenset[str]
    has_join: bool = False
    has_order: bool = False


def check(text: str, tables: Collection[str], system_names: Collection[str]) -> Checked:
    """Refuse a text unless it is one query over these tables. No CTE may take a system name."""
    statement, root = _one_statement(text)
    if not isinstance(root, _QUERIES):
        raise NotAQuery(f"only a query may run, and this is {_kind(root)}")
    if write := root.find(*_WRITES):
        raise SqlRefused(f"only a query may run, and this holds {_kind(write)}")
    local = {_cte_name(cte, system_names) for cte in root.find_all(exp.CTE)}
    named, listed = set(), ", ".join(sorted(tables))
    for node in root.walk():
        _check_node(node)
        if isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            name = node.name.lower()
            if node.db or node.catalog or not is_plain(name, system_names):
                whole = quoted(".".join(part.name for part in node.parts), 80)
                raise SqlRefused(
                    f"{whole} is not a public table, and files cannot be read; "
                    f"the tables are {listed}"
                )
            if name not in tables and name not in local:
                guess = did_you_mean(name, {*tables, *local})
                raise SqlError(
                    f"there is no table {quoted(node.name)}{guess} The tables are {listed}"
                )
            if not _names_a_cte(node):
                named.add(name)
    return Checked(
        statement,
        frozenset(named.intersection(tables)),
        bool(root.find(*_JOINS)),
        bool(root.find(*_ORDERS)),
    )


def _names_a_cte(table: exp.Table) -> bool:
    """Whether a CTE of this name is in scope, and so hides any table of the name."""
    path: list[exp.Expr] = [table]
    while parent := path[-1].parent:
        path.append(parent)
    on_path = set(map(id, path))
    for clause in filter(None, (node.args.get("with_") for node in path)):
        for cte in clause.expressions:
            is_named = cte.alias.lower() == table.name.lower()
            if id(cte) in on_path:
                # It sees the CTEs before it, and itself only in the step of a recursion.
                body = cte.this.unnest()
                is_step = isinstance(body, exp.Union) and id(body.expression) in on_path
                if is_named and clause.recursive and is_step:
                    return True
                break
            if is_named:
                return True
    return False


def is_scan(statement: str) -> bool:
    """Whether a query that has passed only picks rows and whole columns of one table.

    >>> is_scan("SELECT a, b AS c FROM t WHERE a > 1"), is_scan("FROM t ORDER BY a")
    (True, False)
    """
    _, root = _one_statement(statement)
    clauses = {name for name, clause in root.args.items() if clause}
    return (
        isinstance(root, exp.Select)
        and clauses <= {"expressions", "from_", "where"}
        and all(isinstance(each.unalias(), (exp.Column, exp.Star)) for each in root.expressions)
        and len(list(root.find_all(exp.Query, exp.Table, exp.Pivot))) == 2
    )


def _one_statement(text: str) -> tuple[str, exp.Expr]:
    dialect = DuckDB()
    try:
        tokens = dialect.tokenize(text)
        words = [i for i, token in enumerate(tokens) if token.token_type != TokenType.SEMICOLON]
        if not words:
            raise BadInput("the query is empty")
        first, last = words[0], words[-1]
        if len(words) != last - first + 1:
            second = next(b for a, b in pairwise(words) if b != a + 1)
            raise SqlRefused(
                f"only one statement may run, and a second starts on line {tokens[second].line}"
            )
        (root,) = _Parser(dialect=dialect).parse(tokens[first : last + 1], text)
    except (RecursionError, SqlglotError) as error:
        if is_too_deep(error):
            raise NotAQuery(TOO_DEEP) from None
        raise NotAQuery(
            f"the query cannot be checked: {_describe(error)}; rephrase it, or quote a name there"
        ) from None
    if root is None:
        raise BadInput("the query is empty")
    start = tokens[first - 1].end + 1 if first else 0
    end = tokens[last + 1].start if last + 1 < len(tokens) else len(text)
    return text[start:end], root


def is_too_deep(error: BaseException | None) -> bool:
    """Whether sqlglot ran out of stack, which it may report as an error of syntax."""
    while error and not isinstance(error, RecursionError):
        error = error.__context__
    return error is not None


def _describe(error: Exception) -> str:
    if isinstance(error, ParseError) and error.errors:
        first = error.errors[0]
        return f"its syntax at line {first['line']}, column {first['col']} is not supported"
    return "its syntax is not supported"


def _check_node(node: exp.Expr) -> None:
    if isinstance(node, exp.Show) and node.name.upper() != "TABLES":
        raise SqlRefused("the only SHOW that may run is SHOW TABLES")
    if isinstance(node, exp.Func) and _REFUSED_FUNCTIONS.fullmatch(_function_name(node)):
        raise SqlRefused(f"the function {quoted(_function_name(node))} is not allowed")
    if isinstance(node, (exp.Table, exp.Lateral)):
        _check_source(node.this)
    takes_rows = isinstance(node, (exp.CTE, exp.Describe, exp.Summarize))
    if takes_rows and not isinstance(node.this, (*_QUERIES, exp.Table)):
        raise SqlRefused(f"{node.key.upper()} takes a query or a public table, and no file")


def _check_source(source: exp.Expr | None) -> None:
    """Refuse what follows FROM, JOIN or LATERAL, unless it is a name, a query or a row maker."""
    if isinstance(source, (exp.Identifier, exp.Subquery, exp.Unnest)):
        return
    name = _function_name(source) if isinstance(source, exp.Func) else None
    if name not in _TABLE_FUNCTIONS:
        what = f"the table function {quoted(name)}" if name else "that source of rows"
        raise SqlRefused(
            f"{what} is not allowed, and files cannot be read; "
            f"the table functions are {', '.join(sorted(_TABLE_FUNCTIONS))}"
        )


def _cte_name(cte: exp.CTE, system_names: Collection[str]) -> str:
    name = cte.alias.lower()
    if not is_plain(name, system_names):
        raise SqlRefused(f"{quoted(cte.alias)} cannot name a CTE; choose another plain name")
    return name


def is_plain(name: str, system_names: Collection[str]) -> bool:
    """Whether DuckDB could take the name neither for something of its own nor for a path."""
    return name not in system_names and not _SYSTEM_OR_PATH.search(name)


def _function_name(function: exp.Func) -> str:
    return (function.name if isinstance(function, exp.Anonymous) else function.sql_name()).lower()


def _kind(node: exp.Expr) -> str:
    if isinstance(node, exp.Command):
        return f"the statement {node.name.upper()[:20]}"
    return "an expression" if isinstance(node, exp.Condition) else node.key.upper()
