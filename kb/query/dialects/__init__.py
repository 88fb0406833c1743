"""Queries in other dialects of SQL, rewritten as DuckDB's. The result then passes every guard.

sqlglot carries over the spelling. The shared `rules`, and a module for each dialect, correct the
meaning or refuse. Where that depends on a type they call a macro of sql/store/dialects.sql.
scripts/compare_dialects.py tests them against real servers.
"""

from collections.abc import Callable

import sqlglot
from sqlglot import ErrorLevel, exp
from sqlglot.errors import ParseError, SqlglotError, UnsupportedError

from kb.core import resources
from kb.core.errors import BadInput, SqlError
from kb.query.dialects.mysql import Mysql
from kb.query.dialects.postgres import Postgres
from kb.query.dialects.rules import Rules
from kb.query.dialects.sqlite import Sqlite
from kb.query.guard import TOO_DEEP, is_too_deep

_RULES: dict[str, Callable[[exp.Expr], Rules]] = {
    rules.dialect: rules for rules in (Postgres, Sqlite, Mysql)
}


def macros() -> str:
    """The statements that define, for one connection, the macros that a translation calls."""
    return resources.read("sql/store/dialects.sql")


def to_duckdb(text: str, dialect: str) -> str:
    """Translate a query from another dialect into DuckDB's.

    >>> to_duckdb("SELECT `genus` / 2 FROM t LIMIT 2, 3", "mysql")
    'SELECT "genus" / NULLIF(2, 0) FROM t LIMIT 3 OFFSET 2'
    """
    try:
        parsed = sqlglot.parse(text, read=dialect)
        statements = [each for each in parsed if each and not isinstance(each, exp.Semicolon)]
        if not statements:
            raise BadInput("the query is empty")
        return ";\n".join(
            _RULES[dialect](statement)
            .rewritten()
            .sql("duckdb", unsupported_level=ErrorLevel.RAISE, comments=False)
            for statement in statements
        )
    except UnsupportedError as error:
        raise SqlError(f"the query cannot be translated from {dialect}: {error}") from None
    except (RecursionError, SqlglotError) as error:
        if is_too_deep(error):
            raise SqlError(TOO_DEEP) from None
        place = ""
        if isinstance(error, ParseError) and error.errors:
            place = " at line {line}, column {col}".format_map(error.errors[0])
        raise SqlError(f"the query cannot be read as {dialect}{place}") from None
