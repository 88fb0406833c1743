"""What the pages of all objects share, and the page of a lookup that has none of its own."""

import json
from collections.abc import Mapping
from typing import Any

from flask import Response

from kb.core.budget import DEFAULT_SECONDS
from kb.query.overview import overview
from kb.query.saved.queries import saved_queries
from kb.registry import GAME_OF_TABLE, GAMES, SUBJECT_OF_GAME
from kb.subject import Lookup
from kb.text import jsontext
from service.backend import Backend
from service.http import arguments
from service.pages.rendering import render

_BUDGETS = (10, 60)


def introduction(backend: Backend, route: str, **more: object) -> Response:
    """The page of a game itself: its rules, examples, saved queries and tables."""
    game, subject = GAMES[route], SUBJECT_OF_GAME[route]
    tables = overview(backend.store, subject.readable).tables
    queries = [each for each in saved_queries().values() if each.subject == subject.name]
    # Where a subject has two games, a query is listed under the one whose tables it reads.
    others = [
        name for name, each in GAME_OF_TABLE.items() if each in subject.games and each is not game
    ]
    return render(
        [f"subjects/{route}_introduction.html", "subjects/introduction.html"],
        200,
        **more,
        game=game,
        subject=subject,
        tables=[each for each in tables if GAME_OF_TABLE[each.table_name] is game],
        queries=[each for each in queries if not any(name in each.sql for name in others)],
    )


def seconds(backend: Backend, given: Mapping[str, str]) -> float:
    """The budget that a page asks for, lowered to the operator's cap."""
    return min(arguments.budget(dict(given)), backend.settings.max_budget)


def own_budget(given: Mapping[str, str]) -> str | None:
    """The budget, to be carried into links, if it is not the default."""
    return given["budget"] if arguments.budget(dict(given)) != DEFAULT_SECONDS else None


def longer_budgets(backend: Backend, given: Mapping[str, str]) -> list[str]:
    """The greater budgets that a page may offer."""
    offered = {min(each, backend.settings.max_budget) for each in _BUDGETS}
    return [f"{each:g}" for each in sorted(offered) if each > seconds(backend, given)]


def page(lookup: Lookup[Any, Any], backend: Backend, text: str | None = None) -> Response:
    """The answer to the question in the address. With none, a game's introduction."""
    first = lookup.parameters[0].name
    given = {name: value for name, value in arguments.read().items() if value}
    if text is not None:
        given[first] = text
    if first not in given:
        if lookup.route in GAMES:
            return introduction(backend, lookup.route)
        given = lookup.example
    answer = backend.answer(lookup, lookup.question(given), arguments.budget(given))
    fields = json.loads(jsontext.dumps(answer))
    del fields["basis"]
    return render(
        "subjects/generic.html",
        lookup=lookup,
        given=given,
        name=given[first],
        basis=answer.basis,
        fields=fields,
        budgets=longer_budgets(backend, given) if answer.basis.kind == "unknown" else [],
    )
