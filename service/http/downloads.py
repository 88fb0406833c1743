"""The routes that answer with a file, which is sent while it is being made."""

import logging
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import Any

from flask import Response, request

from kb.answers import Answerer
from kb.batch import inputs
from kb.batch.answers import AnswerSheet, lookup_for
from kb.core.errors import BadInput, Busy, Error, OverBudget
from kb.query.export.download import Download
from kb.query.export.formats import Export
from kb.query.query import Query
from kb.subject import Lookup
from kb.text import flags, jsontext
from kb.text.spreadsheet import Grid
from service.backend import Backend
from service.http import arguments, responses

_FLUSH_SECONDS = 0.2
_CHUNK_BYTES = 1 << 20
# Proxies refuse a response whose headers pass a few kilobytes.
_MOST_NAMED = 25


class CutShort(Exception):
    """An export failed midway. The server then drops the connection without the closing chunk."""


def export(backend: Backend, wanted: Export, name: str = "cgtkb") -> Response:
    """The response that carries an export."""
    with ExitStack() as held:
        held.enter_context(backend.long_requests.slot())
        download = Download(backend.pool, wanted, backend.settings.export_seconds)
        held.enter_context(closing(download))
        # An export that is ready this soon is sent with its length and its number of rows.
        written = download.wait(backend.settings.stream_after_seconds if _is_chunked() else None)
        headers = {"X-Coverage": jsontext.dumps(download.coverage)}
        if written and download.file:
            headers["X-Row-Count"] = str(written.row_count)
            headers["Content-Length"] = str(os.fstat(download.file.fileno()).st_size)
        response = responses.file(_aborting(download.chunks()), name, wanted.form, headers)
        response.call_on_close(held.pop_all().close)
    return response


def batch(backend: Backend, subject: str) -> Response:
    """The response that answers an uploaded list."""
    lookup = lookup_for(subject)
    given, listed = arguments.read_with_file("file")
    if listed is None:
        raise BadInput("the list is missing; send it as the body, with one input on each line")
    return answers(backend, lookup, given, listed, inputs.column_names([given.get("column", "")]))


def answers(
    backend: Backend,
    lookup: Lookup[Any, Any],
    given: dict[str, str],
    listed: Grid | str,
    columns: list[str],
) -> Response:
    """The file that answers a list, in the `format` that is asked for.

    Every line gets its row. Those left when the time for an export has passed get an error.
    """
    seconds, allowed = arguments.budget(given), backend.settings.export_seconds
    deadline, wanted = time.monotonic() + allowed, arguments.export(Query("", {}), given)

    def in_time(answer: Callable[[Lookup[Any, Any], Any, float], Any], question: object) -> Any:
        while (left := deadline - time.monotonic()) > 0:
            try:
                return answer(lookup, question, min(seconds, left))
            except Busy:
                time.sleep(1)
        raise OverBudget(f"the batch passed its limit of {allowed:g} s; send this line again")

    read, compute = partial(in_time, backend.stored), partial(in_time, backend.computed)
    answerer = Answerer(backend.store, read, compute, backend.settings.long_pool_size)
    with ExitStack() as held:
        held.enter_context(backend.long_requests.slot())
        found = inputs.read(listed, lookup, columns)
        keep = flags.truth(given.get("keep_columns"), "keep_columns", default=False)
        select = inputs.column_names([given.get("select", "")])
        table = AnswerSheet(lookup, given, answerer, found.headings if keep else (), select)
        headers = {
            "X-Row-Count": str(len(found.inputs)),
            "X-Skipped-Lines": jsontext.dumps([each.line for each in found.skipped[:_MOST_NAMED]]),
            "X-Comment-Lines": jsontext.dumps(found.comments[:_MOST_NAMED]),
            "X-Joined-Columns": jsontext.dumps(found.joined[:_MOST_NAMED]),
        }
        if not table.streams(wanted.form):
            query = table.query(
                found.inputs, wanted.form, min(seconds, backend.settings.max_budget)
            )
            held.close()
            response = export(backend, replace(wanted, query=query), lookup.route)
            response.headers.update(headers)
            return response
        chunks = _gathered(table.lines(found.inputs))
        if not _is_chunked():
            file = responses.saved(chunks, held, backend.settings.query_disk_mb << 20)
            headers["Content-Length"] = str(os.fstat(file.fileno()).st_size)
            chunks = iter(partial(file.read, _CHUNK_BYTES), b"")
        response = responses.file(chunks, lookup.route, wanted.form, headers)
        response.call_on_close(held.pop_all().close)
    return response


def _is_chunked() -> bool:
    """Whether the response may be chunked. In HTTP/1.0 only a length shows a transfer cut short."""
    return request.environ.get("SERVER_PROTOCOL") not in ("HTTP/1.0", "HTTP/1")


def _aborting(chunks: Iterable[bytes]) -> Iterator[bytes]:
    try:
        yield from chunks
    except Error as error:
        logging.getLogger(__name__).warning("an export was cut short: %s", error)
        raise CutShort from None


def _gathered(lines: Iterable[str]) -> Iterator[bytes]:
    """Join lines into chunks, since sending each row alone would cost more than making it."""
    waiting, sent = [], time.monotonic()
    for line in lines:
        waiting.append(line)
        if time.monotonic() - sent > _FLUSH_SECONDS:
            yield "".join(waiting).encode(errors="backslashreplace")
            waiting, sent = [], time.monotonic()
    yield "".join(waiting).encode(errors="backslashreplace")
