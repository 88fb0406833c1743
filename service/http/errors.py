"""Every failure of the API as {"error": {"code", "message"}}, and every other as a page."""

from collections.abc import Callable
from functools import partial

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from kb.core.errors import Busy, Error, quoted
from kb.store.datasets import Missing
from service import bodies
from service.http import responses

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
    return responses.json(bodies.error(code, message), status)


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
