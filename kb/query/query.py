"""An ad hoc query as a person gives it, and the answers to one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from kb.core import limits
from kb.core.errors import BadInput, TooLarge, quoted
from kb.text import jsontext

DEFAULT_ROWS = 1_000
MOST_ROWS = 100_000
DIALECTS = ("duckdb", "postgres", "sqlite", "mysql")

_DIGITS = "[0-9]++(?:_[0-9]++)*+"
_NUMERAL = re.compile(
    rf"\s*[-+]?(?:{_DIGITS}(?:\.(?:{_DIGITS})?)?|\.{_DIGITS})(?:[eE][-+]?{_DIGITS})?\s*", re.ASCII
)


class Numeral(str):
    """A parameter typed as a number. It is that number, or this text where a text is wanted."""

    __slots__ = ()

    @property
    def plain(self) -> int | str:
        """The integer that is written in just this way, if there is one, and else the text."""
        return int(self) if re.fullmatch("0|-?[1-9][0-9]{0,38}", self) else str(self)


@dataclass(frozen=True)
class OwnTable:
    """A table that a query brings with it: `select` over its `rows`, in Parquet, named `file`.

    If it was read from a `file` of the user's, a bundle holds that, with the same `suffix`.
    """

    name: str
    rows: bytes = field(repr=False)
    select: str = "FROM file"
    file: bytes = field(default=b"", repr=False)
    suffix: str = ""
    sheet: str | None = None


@dataclass(frozen=True)
class Query:
    """The text of a query, with its parameters, its dialect and the user's own tables.

    An `int` binds as an integer and a `str` as text, except that a Numeral depends on its place.
    """

    text: str
    parameters: dict[str, int | str]
    dialect: str = DIALECTS[0]
    tables: tuple[OwnTable, ...] = ()

    @classmethod
    def of(
        cls, text: str, parameters: Iterable[tuple[str, str]] = (), dialect: str = DIALECTS[0]
    ) -> "Query":
        """Check and read a query as it was typed.

        Names are in lower case, since DuckDB matches them in either.

        >>> Query.of("SELECT $r, $group", [("R", "1.5"), ("group", "D4")]).numerals
        ['r']
        """
        limits.check_text(text, "the query")
        values: dict[str, int | str] = {}
        for name, given in parameters:
            if name.lower() in values:
                raise BadInput(f"the parameter {quoted(name)} is given twice")
            values[name.lower()] = _value(name, given)
        return cls(text, values, _dialect(dialect))

    @property
    def numerals(self) -> list[str]:
        """The names of the parameters that were typed as numbers."""
        return [name for name, value in self.parameters.items() if isinstance(value, Numeral)]

    @property
    def plain_parameters(self) -> dict[str, int | str]:
        """The parameters as an export records them."""
        return {
            name: value.plain if isinstance(value, Numeral) else value
            for name, value in self.parameters.items()
        }


def _dialect(given: str) -> str:
    name = given.lower().replace("postgresql", "postgres")
    if name not in DIALECTS:
        raise BadInput(f"there is no dialect {quoted(given)}; they are {', '.join(DIALECTS)}")
    return name


def _value(name: str, given: str) -> str:
    limits.check_text(given, f"the parameter {quoted(name)}")
    return Numeral(given) if _NUMERAL.fullmatch(given) else given


def row_limit(given: str) -> int:
    """Read a limit on rows as it was typed."""
    if not (given.isascii() and given.isdigit()):
        raise BadInput(f"limit must be a whole number from 0 to {MOST_ROWS:,}, not {quoted(given)}")
    if len(given) > limits.DIGITS or int(given) > MOST_ROWS:
        raise TooLarge(f"limit is at most {MOST_ROWS:,} rows; an export has no such limit")
    return int(given)


@dataclass(frozen=True)
class Page:
    """The first rows of a result, each already a JSON array. `hint` says why none may be found."""

    columns: list[str]
    rows: list[str]
    truncated: bool
    coverage: dict[str, str]
    hint: str | None = field(default=None, metadata={"optional": True})

    def json(self) -> str:
        """The body of the API's answer."""
        dumps = jsontext.dumps
        hint = f',"hint":{dumps(self.hint)}' if self.hint else ""
        return (
            f'{{"columns":{dumps(self.columns)},"rows":[{",".join(self.rows)}],'
            f'"truncated":{dumps(self.truncated)},"coverage":{dumps(self.coverage)}{hint}}}'
        )


@dataclass(frozen=True)
class Written:
    """The summary of an exported file: what it holds, and any notes for the user."""

    row_count: int
    truncated: bool
    coverage: dict[str, str]
    warning: str | None = None
