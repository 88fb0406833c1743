"""The command `cgtkb figure`."""

from pathlib import Path
from typing import Annotated

import typer

from kb.core.budget import DEFAULT_SECONDS
from kb.core.errors import BadInput
from kb.registry import GAMES
from kb.store.folder import output_path
from kb.subject import Game, Parameter
from service.cli.options import Budget, Dir, with_flags
from service.cli.output import note, reporting_errors

_SMALLEST_READABLE = 6  # points
_DRAWN = {game.command or game.route: game for game in GAMES.values() if game.figures}
_KINDS = "; ".join(
    f"{name}: {' or '.join(kind.name for kind in game.figures)}" for name, game in _DRAWN.items()
)
_UPLOADS = {game.lookup.upload for game in _DRAWN.values()}


def figure(
    subject: Annotated[str, typer.Argument(help=f"One of {', '.join(_DRAWN)}.")],
    text: Annotated[
        list[str] | None, typer.Argument(metavar="INPUT", help="As for that subject's command.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A name that ends in .svg, .tex for TikZ, or .dot."),
    ] = None,
    form: Annotated[
        str | None, typer.Option("--format", help="Print svg, tikz or dot, in place of --out.")
    ] = None,
    kind: Annotated[str | None, typer.Option(help=f"The first by default. {_KINDS}.")] = None,
    no_legend: Annotated[bool, typer.Option("--no-legend", help="Leave out the legend.")] = False,
    colour: Annotated[
        bool | None,
        typer.Option(help="Or --no-colour. By default SVG has colour, and TikZ has none."),
    ] = None,
    budget: Budget = DEFAULT_SECONDS,
    folder: Dir = None,
    **options: object,
) -> None:
    """Draw a position, a group or a form for a paper: as SVG, TikZ or DOT."""
    from kb.drawing.figure import Figure, format_of
    from kb.figures import draw
    from kb.text import workbook

    with reporting_errors():
        if (out is None) == (form is None):
            raise BadInput("give either --out FILE to write the figure, or --format to print it")
        chosen = format_of(out) if out else form or ""
        if out:
            output_path(out, folder, [each for each in options.values() if isinstance(each, Path)])
        for name, value in options.items():
            if isinstance(value, Path):
                options[name] = workbook.read_text(value)
            elif isinstance(value, bool):
                options[name] = "false" if value else None
            elif isinstance(value, list):
                options[name] = ",".join(value)
        picture = draw(subject, " ".join(text) if text else None, kind, options, budget, folder)
        drawn = Figure(picture, not no_legend, colour)
        if out:
            drawn.save(out)
            note(f"Wrote {out}. {drawn.title}.")
        else:
            print(drawn.text(chosen), end="")
    if no_legend:
        for sentence in picture.notes:
            note(sentence)
    if chosen == "tikz" and drawn.font_size < _SMALLEST_READABLE:
        note(f"To fit a page it is shrunk, and its text is only {drawn.font_size:.1f} pt.")


def _flag(option: Parameter) -> object:
    users = (name for name, game in _DRAWN.items() if option.name in _options(game))
    help_text = f"For {' and '.join(users)}: {option.description}."
    if option.name in _UPLOADS:
        return Annotated[Path | None, typer.Option(metavar="FILE", help=help_text)]
    if option.example == "false":
        return Annotated[bool | None, typer.Option(f"--no-{option.name}", help=help_text)]
    return Annotated[list[str] | None, typer.Option(help=help_text)]


def _options(game: Game) -> dict[str, Parameter]:
    return {each.name: each for kind in game.figures for each in kind.options}


with_flags(
    figure, {name: _flag(each) for game in _DRAWN.values() for name, each in _options(game).items()}
)
