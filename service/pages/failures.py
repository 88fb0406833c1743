"""A failure outside the API, as a page that says what to do next."""

from contextlib import suppress

from flask import Response, request

from kb.registry import GAMES
from kb.text.messages import nearest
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


def page(code: str, message: str, status: int) -> Response:
    """The page for an error, with the form or the link that lets the visitor try again."""
    section, _, rest = request.path.strip("/").partition("/")
    arguments: dict[str, str] = {}
    with suppress(UnicodeDecodeError):
        arguments = request.args.to_dict()
    game = GAMES.get(section)
    is_own = bool(request.view_args and "text" in request.view_args)
    typed = rest if is_own else arguments.get(game.parameter.name, "") if game else ""
    moves = [name for name in ("move", "heap", "leave") if name in arguments]
    return render(
        "failure.html",
        status,
        title="That move cannot be made" if moves and status == 400 else TITLES[code],
        message=message,
        game=game,
        entered=typed,
        arguments=arguments,
        before={key: text for key, text in arguments.items() if key not in moves}
        if moves
        else None,
        section=nearest(section, [*GAMES, *_SECTIONS], likeness=0.6),
    )
