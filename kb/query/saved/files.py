"""The files of saved queries and claims: a TOML header inside one comment, and then the SQL."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from kb.core import limits, resources
from kb.core.errors import BadInput, Error, quoted
from kb.store.folder import Identity, expanded, identity
from kb.text import encoding
from kb.text.messages import did_you_mean

# The user's own files are named own/NAME, and are listed as if this were their subject.
OWN = "own"

_T = TypeVar("_T")
# A header that has lines of its own ends at a line's start or end, since a form may hold a star.
_HEADER = re.compile(r"\s*/\*(.*?)(?:^[ \t]*\*/|\*/[ \t]*$)", re.DOTALL | re.MULTILINE)
_TOML_PLACE = re.compile(r"(.*) \(at (?:line ([0-9]+), column [0-9]+|end of document)\)")
_LATEX_AS_ESCAPE = re.compile(r"""^[^'"#\n]*=\s*"[^"\n]*?(?<!\\)\\[bfnrt][a-z]""", re.MULTILINE)
_FRAGMENT = re.compile(r"\$\{([a-z_]+)\}")
_BACKSLASH = "a text with a backslash goes in single quotes"
_KINDS = {str: "a text in quotes", int: "an integer", dict: "a table", list: "a list"}


@dataclass(frozen=True)
class SqlFile:
    """A file that has been read. `shown` is its name in messages.

    `error` says why it could not be read. The header is then empty.
    """

    shown: str
    text: str = ""
    header: dict[str, Any] = field(default_factory=dict)
    sql: str = ""
    sql_line: int = 1
    error: str | None = None

    def fault(self, message: str, *keys: str) -> BadInput:
        """An error at the line of the header that holds this path of keys."""
        lines, place = self.text.split("\n")[: self.sql_line], 0
        for key in keys:
            pattern = re.compile(rf"""(^|[{{,.\[*])\s*["']?{re.escape(key)}["']?\s*[=.\]]""")
            place = next((i for i in range(place, len(lines)) if pattern.search(lines[i])), place)
        return BadInput(f"{self.shown}, line {place + 1}: {message}")

    def checked(self, kinds: Mapping[str, type], *keys: str) -> dict[str, Any]:
        """The header, or its table at a path of keys. Each entry must be of its given kind."""
        if self.error:
            raise BadInput(self.error)
        table = self.header
        for key in keys:
            table = table[key]
        if not isinstance(table, dict):
            raise self.fault(f"{quoted(keys[-1])} must be a table, in braces", *keys)
        for key, value in table.items():
            if key not in kinds:
                hint = did_you_mean(key, kinds)
                raise self.fault(f"{quoted(key)} is none of {', '.join(kinds)}{hint}", *keys, key)
            if kinds[key] is not object and type(value) is not kinds[key]:
                raise self.fault(f"{key} must be {_KINDS[kinds[key]]}", *keys, key)
        return table


def parse(text: str, shown: str) -> SqlFile:
    r"""Split a file into its optional header and its SQL.

    >>> parse('/*\ntitle = "One"\n*/\nSELECT 1;', "one.sql").sql_line
    4
    >>> parse('/*\ntitle = One\n*/\nSELECT 1;', "one.sql").error
    'one.sql, line 2: the header is not TOML: Invalid value; write key = "text"'
    """

    def failed(line: int, message: str) -> SqlFile:
        return SqlFile(shown, text, error=f"{shown}, line {line}: {message}")

    found = _HEADER.match(text)
    start = found.end() if found else 0
    if not found and text.lstrip().startswith("/*") and "*/" not in text:
        return failed(text.count("\n", 0, text.index("/*")) + 1, "the header has no closing */")
    toml = "\n" * text.count("\n", 0, found.start(1)) + found[1] if found else ""
    if escape := _LATEX_AS_ESCAPE.search(toml):
        return failed(toml.count("\n", 0, escape.end()) + 1, _BACKSLASH)
    try:
        header = tomllib.loads(toml)
    except RecursionError:
        return failed(1, "the header is nested too deeply")
    except ValueError as error:
        place = _TOML_PLACE.fullmatch(str(error))
        cause, line = place.groups() if place else (str(error), None)
        hint = _BACKSLASH if "\\" in cause or "hex" in cause else 'write key = "text"'
        return failed(int(line or toml.count("\n")), f"the header is not TOML: {cause}; {hint}")
    sql = text[start:].lstrip()
    line = text.count("\n", 0, len(text) - len(sql)) + 1
    if not sql:
        return failed(text.rstrip().count("\n") + 1, "the file holds no query")
    return SqlFile(shown, text, header, sql.rstrip().removesuffix(";"), line)


def in_place(sql: str, line: int) -> str:
    """A query moved down to the line on which it starts, so that errors count as its file does."""
    return "\n" * (line - 1) + sql


def located(error: Error, shown: str, line: int) -> str:
    """The message of a query's error, with the file and the line on which the query starts."""
    return f"{shown}, in the query from line {line}: {error}"


def is_file_name(name: str) -> bool:
    """Whether a name that was given on the command line is that of a file."""
    return name.lower().endswith(".sql")


def read(path: Path, shown: str | None = None) -> SqlFile:
    """A user's file, in any encoding; standard input if the path is `-`."""
    shown = shown or str(path)
    try:
        text = encoding.decode(encoding.read_bytes(expanded(path)))
        limits.check_text(text, "the file")
    except Error as error:
        cause = error.__context__.strerror if isinstance(error.__context__, OSError) else error
        return SqlFile(shown, error=f"{shown} cannot be read: {cause}")
    return parse(text, shown)


def shipped(kind: str) -> dict[str, SqlFile]:
    """The files under this folder of sql/, each by its path without `.sql`.

    `${NAME}` in one stands for the text of sql/fragments/NAME.sql, which several files share.
    """
    root = resources.path(f"sql/{kind}")
    names = {path.relative_to(root).as_posix(): path for path in sorted(root.rglob("*.sql"))}
    return {
        name.removesuffix(".sql"): parse(_with_fragments(path), f"sql/{kind}/{name}")
        for name, path in names.items()
    }


def _with_fragments(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    return _FRAGMENT.sub(lambda m: resources.read(f"sql/fragments/{m[1]}.sql").rstrip(), text)


def own(folder: Path | None, kind: str, make: Callable[[str, SqlFile], _T]) -> list[_T]:
    """What `make` gives for the name and content of each file under a knowledge base's `kind`/.

    A run of characters that would need quoting in an address is a hyphen in the name.
    """
    root, found = (folder / kind if folder else None), {}
    for path in sorted(root.rglob("*.[sS][qQ][lL]")) if root else ():
        relative = path.relative_to(root or path)
        if path.is_file() and not any(part.startswith(".") for part in relative.parts):
            stem = unicodedata.normalize("NFC", relative.as_posix()[: -len(".sql")])
            name = f"{OWN}/" + re.sub(r"[^\w.-]+", "-", stem)
            while name in found:
                name += "_"
            shown = f"{kind}/{relative.as_posix()}".encode(errors="replace").decode()
            found[name] = make(name, _read_once(path, shown, identity(path)))
    return list(found.values())


@lru_cache(maxsize=1024)
def _read_once(path: Path, shown: str, state: Identity) -> SqlFile:
    return read(path, shown)
