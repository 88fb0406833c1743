"""The routes of the lookups, with a shortcut past Flask, which costs more than a stored answer."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, request
from werkzeug.http import parse_etags

from kb.subject import Lookup
from kb.text import jsontext
from service.backend import Backend
from service.http import arguments, responses

# The key under which the shortcut hands Flask a reply or an error, so that nothing is done twice.
_HANDED_OVER = "cgtkb.handed_over"


class _Reply(NamedTuple):
    status: str
    headers: list[tuple[str, str]]
    body: bytes


def look_up(lookup: Lookup[Any, Any], backend: Backend) -> Response:
    """The view of a lookup's route."""
    reply = request.environ.pop(_HANDED_OVER, None)
    if isinstance(reply, Exception):
        raise reply
    reply = reply or _reply(lookup, backend, arguments.read(lookup.upload), request.environ)
    return Response(reply.body, reply.status, reply.headers)


def shortcut(
    flask: WSGIApplication, backend: Backend, by_path: Mapping[str, Lookup[Any, Any]]
) -> WSGIApplication:
    """An application that answers a plain GET of a lookup itself, and leaves all else to Flask."""

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        lookup = by_path.get(environ.get("PATH_INFO", ""))
        if not lookup or (given := _plain_arguments(environ)) is None:
            return flask(environ, start_response)
        try:
            reply = _reply(lookup, backend, given, environ)
        except Exception as error:
            return flask(environ | {_HANDED_OVER: error}, start_response)
        if len(reply.body) > responses.PIECE_BYTES:
            return flask(environ | {_HANDED_OVER: reply}, start_response)
        start_response(reply.status, reply.headers)
        return [reply.body]

    return application


def _plain_arguments(environ: WSGIEnvironment) -> dict[str, str] | None:
    """The parameters of a GET, if they are escaped UTF-8 and no name is given twice."""
    query = environ.get("QUERY_STRING", "")
    if environ["REQUEST_METHOD"] != "GET" or not query.isascii():
        return None
    try:
        pairs = parse_qsl(query, keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        return None
    return given if len(given := dict(pairs)) == len(pairs) else None


def _reply(
    lookup: Lookup[Any, Any], backend: Backend, given: dict[str, str], environ: WSGIEnvironment
) -> _Reply:
    """A stored answer has an ETag. A computed one has none, since it may depend on the clock."""
    seconds, question = arguments.budget(given, lookup.default_seconds), lookup.question(given)
    stored = backend.stored(lookup, question, seconds)
    answer = backend.computed(lookup, question, seconds) if stored is None else stored
    body = jsontext.encoded(answer) + b"\n"
    headers = [responses.NO_SNIFFING]
    if stored is not None and environ["REQUEST_METHOD"] != "POST":
        tag = hashlib.blake2b(body, digest_size=12).hexdigest()
        headers += [("ETag", f'"{tag}"'), ("Cache-Control", "no-cache")]
        if (held := environ.get("HTTP_IF_NONE_MATCH")) and parse_etags(held).contains_weak(tag):
            return _Reply("304 NOT MODIFIED", headers, b"")
    headers += [("Content-Type", "application/json"), ("Content-Length", str(len(body)))]
    return _Reply("200 OK", headers, body)
