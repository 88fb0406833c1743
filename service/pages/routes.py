"""The address of each page."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Flask, Response, send_from_directory

from kb.registry import GAMES, LOOKUPS
from service.backend import Backend
from service.pages import batch, claims, console, home, problems, reference, tables
from service.pages.rendering import FOLDER, HEADERS
from service.pages.subjects import common, groups, misere, nim, quotient, sylver

_YEAR = 365 * 24 * 3600

_View = Callable[..., Response]

# By a lookup's route. Any other lookup gets the generic page.
_OWN_PAGES: dict[str, _View] = {
    "sylver": sylver.page,
    "sylver/replies": sylver.page,
    "groups": groups.page,
    "misere": misere.form,
    "misere/sum": misere.sum_,
    "misere/compare": misere.compare,
    "misere/set": misere.set_,
    "misere/group": misere.group,
    "misere/universe": misere.universe,
    "quotient": quotient.page,
    "nim": nim.nim,
    "notakto": nim.notakto,
}
_PAGES: dict[str, _View] = {
    "/": home.home,
    "/search": home.search,
    "/glossary": home.terms,
    "/misere/problems/<name>": problems.page,
    "/misere/rulesets": misere.rulesets,
    "/batch": batch.page,
    "/sql": console.sql_editor,
    "/sql/<name>": console.saved_query,
    "/sql/own/<name>": lambda backend, name: console.saved_query(backend, f"own/{name}"),
    "/tables": tables.index,
    "/tables/<name>": tables.table,
    "/claims": claims.index,
    "/claims/<path:name>": claims.one,
}


def register(app: Flask, backend: Backend, api: Callable[[], dict[str, Any]]) -> None:
    """Add every page to the application. `api` returns the OpenAPI description."""
    pages = _PAGES | {"/api": partial(reference.page, api)}
    for route, lookup in LOOKUPS.items():
        pages[f"/{route}"] = _OWN_PAGES.get(route) or partial(common.page, lookup)
        if route in GAMES and GAMES[route].path:
            pages[f"/{route}/<path:text>"] = pages[f"/{route}"]
    views: dict[str, _View] = {
        **{path: partial(view, backend) for path, view in pages.items()},
        "/static/<name>": _static,
        "/robots.txt": partial(_static, "robots.txt"),
    }
    for path, view in views.items():
        # A list, and a query too long for an address, are sent by POST.
        methods = ["GET", "POST"] if path in ("/batch", "/sql") else ["GET"]
        app.add_url_rule(path, f"page {path}", view, methods=methods, strict_slashes=False)


def _static(name: str) -> Response:
    response = send_from_directory(FOLDER / "static", name, max_age=_YEAR)
    response.headers.update(HEADERS)
    return response
