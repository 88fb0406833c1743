"""A knowledge base on a server, queried as a local one is."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self
from urllib.error import HTTPError
from urllib.parse import unquote_to_bytes, urlencode, urlsplit
from urllib.request import BaseHandler, HTTPRedirectHandler, Request, build_opener

import duckdb
import sqlglot
from sqlglot import TokenType
from sqlglot.errors import TokenError

from kb.core import errors
from kb.core.errors import BadInput, Error, NotFound, OverBudget, SqlError, quoted
from kb.store.datasets import host
from kb.store.quoting import literal

Parameters = Mapping[str, object] | Sequence[object] | None

_ERRORS = {each.code: each for each in Error.__subclasses__() if each.__module__ == errors.__name__}
_API = "/api/v1"
# Seconds of silence after which the server is given up.
_FIRST_TIMEOUT, _TIMEOUT = 30, 3600
# All from the scheme to the last @, so that no unescaped sign in a password hides part of it.
_CREDENTIALS = re.compile(r"(?<=://)(.*)@", re.DOTALL)


class _KeepingBody(HTTPRedirectHandler):
    """Follows a redirect with the same request. urllib would turn a POST into a GET, or fail."""

    def redirect_request(self, req: Request, *details: Any) -> Request:
        *_, address = details
        return Request(address, req.data)


class _Login(BaseHandler):
    """Sends a user's name and password to one origin, or to its host over HTTPS, and no other."""

    def __init__(self, url: str, credentials: str) -> None:
        self._origin = urlsplit(url)
        pair = unquote_to_bytes(credentials if ":" in credentials else f"{credentials}:")
        self._header = f"Basic {b64encode(pair).decode()}"

    def http_request(self, request: Request) -> Request:
        to, origin = urlsplit(request.full_url), self._origin
        is_upgrade = (to.scheme, to.netloc) == ("https", origin.hostname)
        if is_upgrade or to[:2] == origin[:2]:
            request.add_unredirected_header("Authorization", self._header)
        return request

    https_request = http_request


class Remote:
    """A connection to `cgtkb serve`. A query runs there, under its guards and limits.

    A name and password in the address are sent by basic authentication, and are never shown.
    """

    def __init__(self, url: str) -> None:
        login, url = _CREDENTIALS.search(url), _CREDENTIALS.sub("", url.strip())
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise BadInput(f"{quoted(url, 200)} is no address: {error}") from None
        path = parts.path.rstrip("/").removesuffix(_API)
        self.url = f"{parts.scheme}://{parts.netloc}{path}"
        self._opener = build_opener(_KeepingBody, *([_Login(url, login[1])] if login else []))
        if b'"cgtkb"' not in self._fetch("", None):
            raise NotFound(f"what answers at {self.url} is not cgtkb")

    def __repr__(self) -> str:
        return f"kb.connect({self.url!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Do nothing. It exists so that code written for a local connection runs unchanged."""

    def sql(self, query: str, *, params: Parameters = None) -> duckdb.DuckDBPyRelation:
        """Every row of a query, as a DuckDB relation in memory with the types that it had there."""
        return self._received(host(autoload_known_extensions="false"), query, params)

    def execute(self, query: str, parameters: Parameters = None) -> duckdb.DuckDBPyConnection:
        """The same rows as a result to fetch from, as DuckDB's own `execute` gives."""
        connection = host(autoload_known_extensions="false")
        return connection.execute(self._received(connection, query, parameters).sql_query())

    def _received(
        self, connection: duckdb.DuckDBPyConnection, query: str, params: Parameters
    ) -> duckdb.DuckDBPyRelation:
        text = _with_values(connection, query, params) if params else query
        data = self._fetch("/export", {"sql": text, "format": "parquet"})
        with TemporaryDirectory() as folder:
            (path := Path(folder) / "rows.parquet").write_bytes(data)
            connection.read_parquet(str(path), hive_partitioning=False).create("received")
            entries = connection.table_function("parquet_kv_metadata", [str(path)])
            metadata = dict(entries.select("key", "value").fetchall())
        rows = connection.table("received")
        typed = zip(rows.columns, json.loads(metadata[b"columns"]), strict=True)
        return rows.select(
            *(
                duckdb.ColumnExpression("received", held).cast(connection.sqltype(kind)).alias(name)
                for held, (name, kind) in typed
            )
        )

    def _fetch(self, route: str, form: dict[str, str] | None) -> bytes:
        body, timeout = (urlencode(form).encode(), _TIMEOUT) if form else (None, _FIRST_TIMEOUT)
        try:
            response = self._opener.open(f"{self.url}{_API}{route}", body, timeout)
        except HTTPError as error:
            with error:
                raise self._failure(error) from None
        except (OSError, ValueError, HTTPException) as error:
            cause = getattr(error, "reason", error)
            raise NotFound(f"no server answers at {self.url}: {cause}") from None
        try:
            with response:
                return bytes(response.read())
        except (OSError, HTTPException):
            raise OverBudget(
                "the answer was cut short: the query failed midway or passed one of the server's "
                "limits, or the connection was lost"
            ) from None

    def _failure(self, response: HTTPError) -> Error:
        try:
            problem = json.load(response)["error"]
            return _ERRORS.get(problem["code"], SqlError)(problem["message"])
        except (ValueError, LookupError, TypeError):
            if response.code in (401, 403):
                return NotFound(f"{self.url} answers {response.code}; check the name and password")
            return NotFound(f"{self.url} answers with HTTP {response.code}, and not as cgtkb does")


def _with_values(connection: duckdb.DuckDBPyConnection, query: str, given: Parameters) -> str:
    """The query with a literal for each parameter. Over HTTP a parameter would have no type.

    >>> _with_values(host(), "SELECT $a, '$a', $N", {"a": "16.10", "n": 2})
    "SELECT ('16.10'), '$a', CAST('2' AS INTEGER)"
    """
    pairs = given.items() if isinstance(given, Mapping) else enumerate(given or (), 1)
    values = {str(name).lower(): value for name, value in pairs}
    try:
        tokens = sqlglot.tokenize(query, read="duckdb")
    except TokenError:
        raise SqlError("the query has a quotation or a comment that is not closed") from None
    pieces, used, end = list[str](), list[str](), 0
    for token in tokens:
        is_sign = token.token_type in (TokenType.PARAMETER, TokenType.PLACEHOLDER)
        if is_sign and (found := re.compile(r"[$?](\w*)").match(query, token.start)):
            used.append(name := found[1].lower() or str(len(used) + 1))
            if name not in values:
                raise BadInput(f"no value was given for the parameter {quoted(name)} of the query")
            pieces += query[end : token.start], _literal(connection, values[name])
            end = found.end()
    for name in sorted(values.keys() - set(used)):
        raise BadInput(f"a value was given for {quoted(name)}, which the query does not use")
    return "".join(pieces) + query[end:]


def _literal(connection: duckdb.DuckDBPyConnection, value: object) -> str:
    if value is None or isinstance(value, str):
        return "(NULL)" if value is None else f"({literal(value)})"
    ((text, kind),) = connection.execute("SELECT $1::VARCHAR, typeof($1)", [value]).fetchall()
    # The type of an empty list cannot be written, and that of a NaN from pandas is NULL.
    return f"({text or 'NULL'})" if '"NULL"' in kind else f"CAST({literal(text)} AS {kind})"
