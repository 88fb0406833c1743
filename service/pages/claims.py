"""The claims. Testing them all can take minutes, so a page shows those that are done so far."""

from flask import Response

from kb.core.errors import NotFound, quoted
from kb.query.browse import editor
from kb.query.saved import claims
from kb.query.saved.files import OWN
from kb.registry import GAMES
from service.backend import Backend
from service.http import arguments
from service.pages import cells
from service.pages.addresses import Address, go_to
from service.pages.rendering import render

_TITLES = {OWN: "Your own"} | {route: game.title for route, game in GAMES.items()}


def index(backend: Backend) -> Response:
    """The page that lists the claims."""
    subject = arguments.read().get("subject") or None
    wanted = claims.chosen([subject] if subject else (), backend.store.folder)
    verdicts = backend.ready_verdicts(wanted)
    claimed = claims.subjects(backend.store.folder)
    groups = {
        route: listed
        for route in _TITLES
        if (listed := [claim for claim in wanted if claim.id.startswith(f"{route}/")])
    }
    return render(
        "claims.html",
        subject=subject,
        groups=groups,
        titles={route: title for route, title in _TITLES.items() if route in claimed},
        verdicts={claim.id: verdicts.get(claim.id) for claim in wanted},
        case=cells.case,
    )


def one(backend: Backend, name: str) -> Response:
    """The page of one claim."""
    wanted = claims.chosen([name], backend.store.folder)
    if "/" not in name:
        go_to(Address("/claims", {"subject": name}))
    if len(wanted) != 1:
        raise NotFound(f"there is no claim {quoted(name)}")
    (claim,) = wanted
    verdict, queries = backend.ready_verdicts(wanted).get(name), editor.queries_of(claim)
    return render("claim.html", claim=claim, verdict=verdict, queries=queries, case=cells.case)
