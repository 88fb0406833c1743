"""The table of the API's routes, and the functions that answer them."""

from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

from flask import Flask, Response

from kb.batch.answers import SUBJECTS
from kb.core.budget import DEFAULT_SECONDS
from kb.core.version import __version__
from kb.misere.lookups.rulesets import Listing, listing
from kb.query.export.formats import FORMATS
from kb.query.overview import Overview, overview
from kb.query.query import DEFAULT_ROWS, DIALECTS, MOST_ROWS, Page
from kb.query.saved.claims import Verdict
from kb.query.saved.queries import SavedQuery, named, saved_queries
from kb.registry import DATASETS, LOOKUPS
from kb.store import build_progress
from kb.store.datasets import Missing
from kb.subject import Parameter
from kb.sylver.certificates import files
from kb.sylver.knowledge.deduction import deducing
from kb.sylver.position import Position
from kb.sylver.stored import credit
from kb.text import jsontext
from service.api import openapi
from service.api.lookups import look_up, shortcut
from service.api.openapi import Route
from service.backend import Backend
from service.http import arguments, downloads, responses

PREFIX = "/api/v1"

_BUDGET = Parameter(
    "budget",
    "seconds to spend when the answer is not stored, lowered to the server's cap",
    f"{DEFAULT_SECONDS:g}",
    required=False,
)
_SQL = Parameter(
    "sql",
    "one query; each $NAME in it takes its value from the parameter param.NAME",
    "SELECT * FROM coverage",
)
_LIMIT = Parameter(
    "limit", f"the most rows to return, up to {MOST_ROWS:,}", str(DEFAULT_ROWS), required=False
)
_FORMAT = (
    Parameter("format", f"one of {', '.join(FORMATS)}", "csv", required=False),
    Parameter("fit", "for latex: false for one plain tabular of any size", "true", required=False),
    Parameter(
        "math_headings", "for latex: set $...$ in a heading as mathematics", "false", required=False
    ),
)
_DIALECT = Parameter("dialect", f"one of {', '.join(DIALECTS)}", DIALECTS[0], required=False)
_CLAIM = Parameter(
    "id", "the claims to run, by id or by subject, with commas between", "nim", required=False
)
_SHEET = Parameter(
    "sheet", "the name or number of the sheet, if the body is a workbook", "1", required=False
)
_KEEP = Parameter(
    "keep_columns", "true keeps the table's own columns in the answer", "false", required=False
)
_SELECT = Parameter(
    "select", "the columns to write, with commas between", "line,input", required=False
)
_COLUMN = Parameter(
    "column",
    "the heading or number of the column that holds the inputs; several, with commas between, "
    "are joined into one input",
    "1",
    required=False,
)


@dataclass(frozen=True)
class _SavedQueries:
    queries: list[SavedQuery]


@dataclass(frozen=True)
class _Claims:
    claims: list[Verdict]


def register(app: Flask, backend: Backend) -> None:
    """Add every route of the API to the application."""
    for route in routes():
        view = partial(route.view, backend)
        app.add_url_rule(route.path, route.path, view, methods=route.methods)
    app.add_url_rule(f"{PREFIX}/healthz", "healthz", partial(_health, backend))
    app.add_url_rule(PREFIX, "index", _index, strict_slashes=False)
    by_path = {f"{PREFIX}/{route}": lookup for route, lookup in LOOKUPS.items()}
    app.wsgi_app = shortcut(app.wsgi_app, backend, by_path)  # type: ignore[method-assign, assignment]


def description() -> dict[str, Any]:
    """The OpenAPI description of the API."""
    return openapi.description(routes())


def routes() -> list[Route]:
    """The table of routes."""
    page = openapi.schema(Page)
    page["properties"]["rows"] = {"type": "array", "items": {"type": "array"}}
    media = tuple(each.media_type for each in FORMATS.values())
    both, anything = ("GET", "POST"), {"type": "object"}
    lookups = [
        Route(
            f"{PREFIX}/{each.route}",
            each.summary,
            partial(look_up, each),
            each.answer_type,
            (*each.parameters, _BUDGET),
            both,
        )
        for each in LOOKUPS.values()
    ]
    return [
        *lookups,
        Route(
            f"{PREFIX}/rulesets",
            "The rulesets, each with its rules and an example.",
            lambda backend: _json(listing(backend.store)),
            Listing,
        ),
        Route(
            f"{PREFIX}/sylver/certificate",
            "The proof of a position in the book, or of a certified solve, for cgtkb check.",
            _certificate,
            anything,
            (Parameter("position", "the numbers named so far", "16,26,88"),),
        ),
        Route(
            f"{PREFIX}/sql",
            "The first rows of a query.",
            _sql,
            page,
            (_SQL, _DIALECT, _LIMIT),
            both,
        ),
        Route(
            f"{PREFIX}/export",
            "A query's whole result, as a file.",
            _export,
            parameters=(_SQL, _DIALECT, *_FORMAT),
            methods=both,
            files=media,
        ),
        Route(
            f"{PREFIX}/batch/<subject>",
            "An answer for each line of the body, in any export format. It also takes the other "
            "parameters of the subject's own route.",
            downloads.batch,
            parameters=(_COLUMN, _SHEET, _KEEP, _SELECT, *_FORMAT[:2], _BUDGET),
            methods=("POST",),
            files=media,
            choices=tuple(SUBJECTS),
            takes_text=True,
        ),
        Route(f"{PREFIX}/queries", "The saved queries.", _saved_queries, _SavedQueries),
        Route(
            f"{PREFIX}/queries/<name>",
            "A saved query's rows, or with format its whole result as a file. It also takes the "
            "parameters that /queries lists.",
            _saved_query,
            {"anyOf": [page, {"type": "array"}]},
            (_LIMIT, *_FORMAT),
            files=media,
            choices=tuple(saved_queries()),
        ),
        Route(
            f"{PREFIX}/queries/own/<name>",
            "The same for a query in the knowledge base's own folder queries/.",
            lambda backend, name: _saved_query(backend, f"own/{name}"),
            {"anyOf": [page, {"type": "array"}]},
            (_LIMIT, *_FORMAT),
            files=media,
        ),
        Route(
            f"{PREFIX}/claims",
            "Published statements and the knowledge base's own, each tested on the stored data.",
            _claims,
            _Claims,
            (_CLAIM,),
        ),
        Route(f"{PREFIX}/datasets", "The tables, and their coverage.", _datasets, Overview),
        Route(f"{PREFIX}/openapi.json", "This description.", _description, anything),
        Route(
            "/healthz",
            "Whether the service is ready: 503 until the build that it started with has ended.",
            _health,
            anything,
        ),
    ]


def _json(body: object) -> Response:
    return responses.json(jsontext.dumps(body))


def _certificate(backend: Backend) -> Response:
    numbers = LOOKUPS["sylver"].question(arguments.read()).numbers
    with deducing(numbers):
        position = Position.of(*numbers)
    response = responses.json(files.as_text(credit.certificate(backend.store.folder, position)))
    response.headers.set("Content-Disposition", "attachment", filename=credit.file_name(position))
    return response


def _sql(backend: Backend) -> Response:
    given = arguments.read()
    return responses.json(backend.page(arguments.query(given), arguments.limit(given)).json())


def _export(backend: Backend) -> Response:
    given = arguments.read()
    return downloads.export(backend, arguments.export(arguments.query(given), given))


def _saved_queries(backend: Backend) -> Response:
    return _json({"queries": list(saved_queries(backend.store.folder).values())})


def _saved_query(backend: Backend, name: str) -> Response:
    given = arguments.read()
    query = arguments.saved_query(named(name, backend.store.folder), given)
    if "format" in given:
        return downloads.export(backend, arguments.export(query, given), name)
    return responses.json(backend.page(query, arguments.limit(given)).json())


def _claims(backend: Backend) -> Response:
    return _json(
        {"claims": backend.verdicts(arguments.read().get("id", "").replace(",", " ").split())}
    )


def _datasets(backend: Backend) -> Response:
    return _json(overview(backend.store))


def _health(backend: Backend) -> Response:
    if not backend.is_built():
        left = filter(None, (build_progress.read(backend.store.folder, name) for name in DATASETS))
        last = max(left, key=attrgetter("seconds_left"), default=build_progress.Progress("", 1, 1))
        raise Missing.until(last, "the datasets are being built")
    return _json({"status": "ok"})


def _description(backend: Backend) -> Response:
    return _json(description())


def _index() -> Response:
    plain = (route for route in routes() if not route.variable)
    listed = [{"summary": route.summary, "example": route.example} for route in plain]
    return _json({"name": "cgtkb", "version": __version__, "routes": listed})
