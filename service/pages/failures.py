"""A failure outside the API, as a page that says what to do next."""

from contextlib import suppress

from flask import Response, request

from kb.registry import GAMES, LOOKUPS
from kb.text.messages import nearest
from service.pages.addresses import Address
from service.pages.rendering import render

TITLES = {
    "bad_input": "That could not be read",
    "sql_refused": "That query is not allowed",
    "sql_error": "The query failed",
    "not_found": "Not found",
    "contradiction": "Two sources disagree",
    "too_large": "That is too large",
    "over_budget": "That took too long",
    "busy": "The service is busy",
    "not_built": "The data is not built yet",
    "internal": "Something went wrong",
}
_SECTIONS = ("batch", "sql", "tables", "claims", "glossary", "api")
_ALWAYS_SHOWN = ("budget", "up_to", "from", "q", "sql")
_MOVES = ("move", "heap", "leave")


def page(code: str, message: str, status: int) -> Response:
    """The page for an error. It gives back all that was sent, in a form, to be tried again."""
    section, _, rest = request.path.strip("/").partition("/")
    sent: dict[str, str] = {}
    with suppress(UnicodeDecodeError):
        sent = request.args.to_dict()
    game, action = GAMES.get(section), request.path
    moves = [name for name in _MOVES if name in sent]
    if game and not moves and request.view_args and "text" in request.view_args:
        # The object is named in the path, or by the spelling that `as` keeps.
        action, sent = f"/{section}", {game.parameter.name: sent.pop("as", rest)} | sent
    lookup = LOOKUPS.get(action.strip("/"))
    meanings = {each.name: each.description for each in lookup.parameters} if lookup else {}
    if lookup and not moves:
        sent = {each.name: "" for each in lookup.parameters if each.required} | sent
    editable = moves or [name for name in sent if name in meanings or name in _ALWAYS_SHOWN]
    return render(
        "failure.html",
        status,
        title="That move cannot be made" if moves and status == 400 else TITLES[code],
        message=message,
        game=game,
        action=Address(action),
        fields={name: (meanings.get(name, ""), sent[name]) for name in editable},
        unseen={name: text for name, text in sent.items() if name not in editable},
        is_move=bool(moves),
        is_page=request.url_rule is not None,
        section=nearest(section, [*GAMES, *_SECTIONS], likeness=0.6),
    )
