"""What the writer of a query needs: its parameters, the schema, and queries to start from."""

import re
from dataclasses import dataclass
from functools import cache

from kb.core import resources
from kb.query.overview import Column
from kb.query.saved.claims import Claim
from kb.registry import DERIVED_TABLES
from kb.store.datasets import host

_MOST_PARAMETERS = 100
_SKIPPED = r"""'[^']*(?:'|\Z)|"[^"]*(?:"|\Z)|--[^\n]*|/\*.*?(?:\*/|\Z)|\$(\w*)\$.*?(?:\$\1\$|\Z)"""
_DOLLAR = re.compile(rf"{_SKIPPED}|(?<![\w$])\$(?P<name>[^\W\d]\w*)", re.DOTALL)
_ANY_SIGN = re.compile(rf"{_SKIPPED}|(?<![\w$:\]])[$:](?P<name>[^\W\d]\w*)", re.DOTALL)


def parameter_names(text: str, dialect: str = "duckdb") -> list[str]:
    """The names of a query's parameters, in order of first use. The query need not be valid.

    >>> parameter_names("SELECT $N, '$not', $n::INT + $m -- $nor")
    ['n', 'm']
    """
    pattern = _DOLLAR if dialect == "duckdb" else _ANY_SIGN
    names = (found["name"].lower() for found in pattern.finditer(text) if found["name"])
    return list(dict.fromkeys(names))[:_MOST_PARAMETERS]


def looks_like_a_query(text: str) -> bool:
    """Whether a text starts as a query does."""
    return bool(re.match(r"\s*(select|from|with|summarize|describe|pivot)\s", text, re.IGNORECASE))


@dataclass(frozen=True)
class Outline:
    """A table as its schema alone describes it."""

    table_name: str
    statement: str
    columns: list[Column]


@cache
def derived_tables() -> list[Outline]:
    """The derived tables. Their rows are not made, since that can take seconds."""
    return [
        Outline(each.table, each.statement, _columns(each.dataset, each.table))
        for each in DERIVED_TABLES.values()
    ]


@cache
def coverage_columns() -> list[Column]:
    """The columns of the table `coverage`."""
    return _columns("coverage", "coverage")


def _columns(schema: str, table: str) -> list[Column]:
    with host() as connection:
        connection.execute(resources.read(f"sql/schema/{schema}.sql"))
        listed = connection.execute(resources.read("sql/store/columns.sql"), {"table": table})
        return [Column(*row) for row in listed.fetchall()]


def first_query() -> str:
    """The query that an empty editor starts with."""
    return resources.read("sql/store/first_query.sql").strip()


@dataclass(frozen=True)
class ClaimQueries:
    """The queries that list a claim's cases, and its counterexamples."""

    cases: str
    counterexamples: str


def queries_of(claim: Claim) -> ClaimQueries:
    """The two queries that a claim's page offers."""
    return ClaimQueries(
        *(
            resources.read(f"sql/store/claim_{name}.sql").replace("{claim}", claim.sql).strip()
            for name in ("cases", "counterexamples")
        )
    )
