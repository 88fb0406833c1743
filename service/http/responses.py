"""Responses: JSON, files, large bodies that wait on disk, and errors."""

import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from typing import IO

from flask import Flask, Response, current_app, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from kb.core.errors import Busy, DiskFull, Error, OverBudget, is_disk_full, quoted
from kb.query.export.formats import Format
from kb.store.datasets import Missing
from kb.text import jsontext
from service.settings import ConcurrencyLimit

NO_SNIFFING = ("X-Content-Type-Options", "nosniff")


def json(body: str, status: int = 200) -> Response:
    """A response of JSON text."""
    return Response(body + "\n", status, [NO_SNIFFING], content_type="application/json")


def file(chunks: Iterable[bytes], name: str, form: Format, headers: Mapping[str, str]) -> Response:
    """A response to be saved as a file. Only the plain characters of its name are kept."""
    plain = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII)
    disposition = ("Content-Disposition", f'attachment; filename="{plain}{form.extension}"')
    listed = [NO_SNIFFING, disposition, *headers.items()]
    return Response(chunks, 200, listed, content_type=form.media_type)


# The largest body that is handed to the server whole, and the pieces in which others are sent.
PIECE_BYTES = 128 << 10


def large_answer(slots: ConcurrencyLimit, response: Response) -> Response:
    """The same response, with a large body moved to a file. It is the last step of every request.

    Sending a file holds a thread, and so one of the `slots`. With none free the answer is `busy`.
    """
    body = response.response
    if not isinstance(body, list) or sum(map(len, body)) <= PIECE_BYTES:
        return response
    try:
        with ExitStack() as opening:
            opening.enter_context(slots.slot())
            file = saved(response.iter_encoded(), opening)
            held = opening.pop_all()
    except Error as error:
        return current_app.make_response(current_app.handle_user_exception(Busy(str(error))))
    response.response = _pieces(file, held)
    response.call_on_close(held.close)
    return response


def saved(chunks: Iterable[bytes], held: ExitStack, most_bytes: int | None = None) -> IO[bytes]:
    """The chunks in a file without a name, to be read from its start. `held` closes it."""
    too_large = OverBudget("the answers are larger than the disk space that they are allowed")
    try:
        with ExitStack() as opened:
            file = opened.enter_context(tempfile.TemporaryFile())
            for chunk in chunks:
                file.write(chunk)
                if most_bytes is not None and file.tell() > most_bytes:
                    raise too_large
            file.seek(0)
            held.push(opened.pop_all())
    except OSError as error:
        if is_disk_full(error):
            raise DiskFull from None
        raise Busy("a file cannot be written in the temporary folder") from None
    return file


def _pieces(file: IO[bytes], held: ExitStack) -> Iterator[bytes]:
    with held:
        while piece := file.read(PIECE_BYTES):
            yield piece


STATUS = {
    "bad_input": 400,
    "sql_refused": 400,
    "sql_error": 400,
    "not_found": 404,
    "contradiction": 409,
    "too_large": 413,
    "over_budget": 422,
    "busy": 503,
    "not_built": 503,
}

# It takes the code, the message and the status.
_Show = Callable[[str, str, int], Response]


def register(app: Flask, page: _Show) -> None:
    """Add the error handlers. `page` shows a failure outside the API."""
    app.register_error_handler(Error, partial(_ours, page))
    app.register_error_handler(HTTPException, partial(_protocol, page))


def _is_for_a_program() -> bool:
    return f"{request.path}/".startswith(("/api/v1/", "/healthz/"))


def _json(code: str, message: str, status: int) -> Response:
    return json(jsontext.error_body(code, message), status)


def _ours(page: _Show, error: Error) -> Response:
    show = _json if _is_for_a_program() else page
    response = show(error.code, str(error), STATUS[error.code])
    if isinstance(error, Busy):
        response.headers["Retry-After"] = "5"
    elif isinstance(error, Missing) and error.seconds_left:
        response.headers["Retry-After"] = str(error.seconds_left)
    return response


def _protocol(page: _Show, error: HTTPException) -> Response:
    """The response to an HTTP error. Flask logs an unexpected exception, and brings it as a 500."""
    status, path = error.code or 500, quoted(request.path, 80)
    show, missing = page, f"there is no page {path}"
    if _is_for_a_program():
        show, missing = _json, f"there is no route {path}; /api/v1 lists the routes"
    code, message = {
        404: ("not_found", missing),
        405: ("bad_input", f"{path} does not take the method {quoted(request.method)}"),
        411: (
            "bad_input",
            "the body must come with a Content-Length, since a chunked one that was cut short "
            "would look whole",
        ),
        413: ("too_large", f"the request's body is over {request.max_content_length:,} bytes"),
        500: ("internal", "the service failed; its log has the cause"),
    }.get(status, ("bad_input", f"the request is malformed: {error.name}"))
    response = show(code, message, status)
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(error.valid_methods or ())
    return response
