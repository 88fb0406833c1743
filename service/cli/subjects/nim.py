"""The commands `nim` and `notakto`."""

from typing import Annotated

import typer

from kb.core.budget import DEFAULT_SECONDS
from kb.nim.lookups.question import NIM, NOTAKTO
from service.cli.lookups import look_up
from service.cli.options import Budget, Dir, Json
from service.cli.subjects.nim_text import print_nim, print_notakto

_Play = Annotated[
    str, typer.Option(help="normal (the last player to move wins) or misere (that player loses).")
]


def nim(
    heaps: Annotated[list[str], typer.Argument(help="The sizes of the heaps, as in 1 2 3.")],
    play: _Play = "normal",
    budget: Budget = DEFAULT_SECONDS,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Look up a position of Nim."""
    look_up(NIM, {"heaps": " ".join(heaps), "play": play}, print_nim, budget, as_json, folder)


def notakto(
    boards: Annotated[
        list[str],
        typer.Argument(help="Nine characters of X and . for each board, or X../.X./... by rows."),
    ],
    play: _Play = "misere",
    budget: Budget = DEFAULT_SECONDS,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Look up boards of Notakto, or with --play normal of X-only tic-tac-toe."""
    arguments = {"boards": " ".join(boards), "play": play}
    look_up(NOTAKTO, arguments, print_notakto, budget, as_json, folder)


COMMANDS = (nim, notakto)
