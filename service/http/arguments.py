"""A request's parameters as texts, whether they came in the URL, a form or JSON."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import IO

from flask import Request, current_app, request
from werkzeug.exceptions import LengthRequired, RequestEntityTooLarge
from werkzeug.utils import cached_property
from werkzeug.wsgi import get_input_stream

from kb.core.budget import DEFAULT_SECONDS, checked_seconds
from kb.core.errors import BadInput, quoted
from kb.core.limits import FILE_BYTES
from kb.query.export import formats
from kb.query.export.formats import Export
from kb.query.query import DEFAULT_ROWS, DIALECTS, Query, row_limit
from kb.query.saved import queries
from kb.text import workbook
from kb.text.flags import truth
from kb.text.spreadsheet import Grid


class WholeRequest(Request):
    """A request whose body is read whole, or refused.

    granian ends a body where its sender stopped, with no sign, which would make a different query
    or a shorter list. Only a declared length shows that, so a body without one is refused.
    """

    @cached_property
    def stream(self) -> IO[bytes]:
        limit, declared = self.max_content_length or 0, self.content_length or 0
        with current_app.extensions["cgtkb"].uploads.slot():
            body = get_input_stream(self.environ, max_content_length=limit + 1).read()
        if len(body) > limit:
            raise RequestEntityTooLarge
        if self.content_length is None and (body or "Transfer-Encoding" in self.headers):
            raise LengthRequired
        if len(body) < declared:
            raise BadInput(f"the request's body ended after {len(body):,} of {declared:,} bytes")
        return io.BytesIO(body)


_PARAMETER = "param."
# The file, with room for the form around it.
_LONGEST_UPLOAD = FILE_BYTES + (1 << 16)


def read(upload: str | None = None) -> dict[str, str]:
    """The request's parameters. A name that is given two values is ambiguous, and is refused.

    `upload` names the parameter that takes the text of a file sent by POST.
    """
    arguments, file = read_with_file(upload)
    if upload and file is not None:
        arguments[upload] = workbook.as_text(file)
    return arguments


def read_with_file(upload: str | None) -> tuple[dict[str, str], Grid | str | None]:
    """The request's other parameters, and the upload: a text, or a workbook's chosen `sheet`."""
    given: dict[str, str | bytes] = {}
    for name, value in _pairs(upload):
        if given.setdefault(name, value) != value:
            raise BadInput(f"the parameter {quoted(name)} is given twice, with different values")
    file = given.pop(upload, None) if upload else None
    arguments = {name: value for name, value in given.items() if isinstance(value, str)}
    if isinstance(file, bytes):
        with current_app.extensions["cgtkb"].uploads.slot():
            return arguments, workbook.load(file, arguments.get("sheet"))
    return arguments, file


def query(arguments: dict[str, str]) -> Query:
    """The ad hoc query in `sql`, `dialect` and each `param.NAME`."""
    if "sql" not in arguments:
        raise BadInput("the parameter sql is missing; it is the query, as in sql=SELECT 1")
    parameters = [
        (name.removeprefix(_PARAMETER), value)
        for name, value in arguments.items()
        if name.startswith(_PARAMETER)
    ]
    return Query.of(arguments["sql"], parameters, arguments.get("dialect") or DIALECTS[0])


def saved_query(saved: queries.SavedQuery, arguments: dict[str, str]) -> Query:
    """A saved query with its parameters, which go by their names, with or without `param.`."""
    return saved.query(
        (key.removeprefix(_PARAMETER), value)
        for key, value in arguments.items()
        if key not in queries.RESERVED
    )


def export(query: Query, arguments: dict[str, str]) -> Export:
    """The export of a query that `format`, `fit` and `math_headings` ask for."""
    fit = truth(arguments.get("fit"), "fit", default=True)
    math_headings = truth(arguments.get("math_headings"), "math_headings", default=False)
    form = formats.named(arguments.get("format", "csv"))
    return Export(query, form, style=formats.LatexStyle(fit, math_headings))


def limit(arguments: dict[str, str]) -> int:
    """The most rows to return."""
    return row_limit(arguments["limit"]) if "limit" in arguments else DEFAULT_ROWS


def budget(arguments: dict[str, str], default: float = DEFAULT_SECONDS) -> float:
    """The seconds that a lookup asks for."""
    return checked_seconds(arguments.get("budget", default))


def _pairs(upload: str | None) -> Iterator[tuple[str, str | bytes]]:
    try:
        yield from request.args.items(multi=True)
    except UnicodeDecodeError:
        raise BadInput("the URL's parameters are not UTF-8") from None
    if request.method != "POST":
        return
    if upload:
        request.max_content_length = request.max_form_memory_size = _LONGEST_UPLOAD
    if request.is_json:
        yield from _json_pairs()
    elif upload:
        yield from _upload_pairs(upload)
    else:
        yield from request.form.items(multi=True)


def _upload_pairs(upload: str) -> Iterator[tuple[str, str | bytes]]:
    """The parameters in a body that may be a file. curl labels any body as a form."""
    body = request.get_data()
    fields = (
        request.mimetype == "application/x-www-form-urlencoded"
        and b"\0" not in body
        and re.search(rf"(^|&){upload}=|^\w+=[^\r\n]*$".encode(), body)
    )
    if fields or request.mimetype == "multipart/form-data":
        # A browser also sends the text box and the file box that were left empty.
        yield from (pair for pair in request.form.items(multi=True) if pair != (upload, ""))
        for _, file in request.files.items(multi=True):
            if (data := file.read()) or file.filename:
                yield upload, data
    elif body:
        yield upload, body


def _json_pairs() -> Iterable[tuple[str, str]]:
    try:
        # Numbers stay as they were written, so 16.10 is not 16.1, and repeated names are kept.
        body = json.loads(
            request.get_data(), parse_int=str, parse_float=str, object_pairs_hook=tuple
        )
    except json.JSONDecodeError as error:
        raise BadInput(f"the body is not JSON: {error}") from None
    except (UnicodeDecodeError, RecursionError):
        raise BadInput("the body is not JSON in UTF-8, or is nested too deeply") from None
    if not isinstance(body, tuple):
        raise BadInput('the body must be a JSON object, as in {"sql": "SELECT 1"}')
    for name, value in body:
        if not isinstance(value, (str, bool)):
            raise BadInput(f"{quoted(name)} must be a string, a number or a boolean")
        yield name, value if isinstance(value, str) else json.dumps(value)
