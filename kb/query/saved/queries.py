"""The saved queries: those under sql/queries/, and the user's own."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal, get_args

from kb.core import limits
from kb.core.errors import BadInput, Error, NotFound, quoted
from kb.query.query import Query
from kb.query.saved import files
from kb.query.saved.files import OWN, SqlFile
from kb.registry import GAME_OF_TABLE
from kb.text.messages import did_you_mean

_Type = Literal["integer", "text", "choice", "position", "group", "form"]

_GREATEST = 2**31 - 1
_HEADER: dict[str, type] = {"title": str, "description": str, "parameters": dict}
_PARAMETER = {"type": str, "default": object, "description": str, "choices": list, "column": str}
# In an address these stand beside a saved query's parameters.
RESERVED = ("limit", "format", "fit", "math_headings")


@dataclass(frozen=True)
class SavedParameter:
    """A typed parameter of a saved query, with its default.

    Only an `integer` binds as a number. The query itself reads a position, group or form. Any other
    text is spelled as `column`, a TABLE.COLUMN, holds it.
    """

    name: str
    type: _Type
    default: int | str
    description: str = ""
    choices: list[str] | None = None
    column: str | None = None

    def value(self, given: str) -> int | str:
        """Read the parameter's value as it was typed."""
        limits.check_text(given, f"the parameter {self.name}")
        word = given.strip()
        if self.type == "integer":
            if not re.fullmatch("[-+]?[0-9]{1,10}", word) or abs(int(word)) > _GREATEST:
                raise BadInput(
                    f"{self.name} must be an integer of at most {_GREATEST:,}, not {quoted(given)}"
                )
            return int(word)
        table, _, column = (self.column or "").partition(".")
        if table in GAME_OF_TABLE:
            given = word = GAME_OF_TABLE[table].reader(table, column).spell(word)
        if self.choices is None:
            return given
        for choice in self.choices:
            if choice.lower() == word.lower():
                return choice
        raise BadInput(f"{self.name} must be one of {', '.join(self.choices)}, not {quoted(given)}")


@dataclass(frozen=True)
class SavedQuery:
    """A named query with a description and parameters.

    `error` says what is wrong with the user's file, which then cannot be run.
    """

    name: str
    title: str
    subject: str
    description: str
    parameters: list[SavedParameter]
    sql: str
    sql_line: int = 1
    error: str | None = None

    def query(self, given: Iterable[tuple[str, str]] = ()) -> Query:
        """The query with these parameters. One that is not given takes its default."""
        if self.error:
            raise BadInput(self.error)
        known = {each.name: each for each in self.parameters}
        values: dict[str, int | str] = {}
        for typed, text in given:
            name = typed.lower()
            if name not in known:
                others = f"its parameters are {', '.join(known)}" if known else "it has none"
                raise BadInput(f"the query {self.name} has no parameter {quoted(name)}; {others}")
            if name in values:
                raise BadInput(f"the parameter {name} is given twice")
            values[name] = known[name].value(text)
        defaults = {name: each.default for name, each in known.items()}
        line = self.sql_line if self.subject == OWN else 1
        return Query(files.in_place(self.sql, line), defaults | values)


def saved_queries(folder: Path | None = None) -> dict[str, SavedQuery]:
    """Every saved query by name, with the user's own in the knowledge base in `folder` last."""
    return {each.name: each for each in _shipped() + files.own(folder, "queries", _own)}


def named(name: str, folder: Path | None = None) -> SavedQuery:
    """The saved query with this name."""
    known = saved_queries(folder)
    if name not in known:
        raise NotFound(f"there is no saved query {quoted(name)}{did_you_mean(name, known)}")
    return known[name]


def in_file(path: Path) -> SavedQuery:
    """The saved query in a user's file. Its name is the path."""
    return _own(str(path), files.read(path))


def query_in(path: Path, given: list[tuple[str, str]], dialect: str) -> Query:
    """The query in any file of SQL. If a header declares parameters, they have their defaults."""
    file = files.read(path)
    if file.error and not file.text:
        raise BadInput(file.error)
    if "parameters" not in file.header:
        return Query.of(file.text, given, dialect)
    return replace(_own(str(path), file).query(given), dialect=Query.of("", (), dialect).dialect)


@cache
def _shipped() -> list[SavedQuery]:
    """Read a saved query that ships with cgtkb.

    A file's folder is its subject, and its stem is its name.
    """
    return [_saved(*path.split("/"), file=file) for path, file in files.shipped("queries").items()]


def _own(name: str, file: SqlFile) -> SavedQuery:
    try:
        return _saved(OWN, name, file=file)
    except BadInput as error:
        return SavedQuery(name, name, OWN, str(error), [], file.sql, error=str(error))


def _saved(subject: str, name: str, *, file: SqlFile) -> SavedQuery:
    header = file.checked(_HEADER)
    parameters = [_parameter(key, file) for key in header.get("parameters", ())]
    title, description = header.get("title", name), header.get("description", "")
    return SavedQuery(name, title, subject, description, parameters, file.sql, file.sql_line)


def _parameter(name: str, file: SqlFile) -> SavedParameter:
    declared = file.checked(_PARAMETER, "parameters", name)
    kind, default, choices = map(declared.get, ("type", "default", "choices"))
    try:
        if not name.isidentifier() or name.lower() in RESERVED:
            raise BadInput(f"{quoted(name)} cannot name a parameter")
        if kind not in get_args(_Type):
            raise BadInput(f"the type of {name} must be one of {', '.join(get_args(_Type))}")
        if type(default) is not (int if kind == "integer" else str):
            wanted = "an integer" if kind == "integer" else "a text in quotes"
            raise BadInput(f"{name} needs a default, which is {wanted}")
        if (kind == "choice" or choices is not None) and set(map(type, choices or ())) != {str}:
            raise BadInput(f"{name} needs choices, which is a list of texts in quotes")
        parameter = SavedParameter(name=name.lower(), **declared)
        return replace(parameter, default=parameter.value(str(default)))
    except Error as error:
        raise file.fault(str(error), "parameters", name) from None
