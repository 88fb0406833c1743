"""The command `cgtkb figure`."""

from pathlib import Path
from typing import Any

import click

from kb.core.errors import BadInput
from kb.registry import GAMES
from kb.store.folder import output_path
from service.cli import options
from service.cli.lookups import flag_for, text_of
from service.cli.output import note, reporting_errors

_SMALLEST_READABLE = 6  # points
_DRAWN = {game.lookup.command_name: game for game in GAMES.values() if game.figures}
_KINDS = "; ".join(
    f"{name}: {' or '.join(kind.name for kind in game.figures)}" for name, game in _DRAWN.items()
)
_UPLOADS = {game.lookup.upload for game in _DRAWN.values()}
_OPTIONS = {
    each.name: each for game in _DRAWN.values() for kind in game.figures for each in kind.options
}


def _with_options(command: Any) -> Any:
    """Give the command a flag for each option of any game's figures."""
    for name, option in reversed(_OPTIONS.items()):
        users = [
            subject
            for subject, game in _DRAWN.items()
            if any(each.name == name for kind in game.figures for each in kind.options)
        ]
        meaning = f"For {' and '.join(users)}: {option.description}."
        as_file = click.option(f"--{name}", type=options.PATH, metavar="FILE", help=meaning)
        command = (as_file if name in _UPLOADS else flag_for(option, meaning))(command)
    return command


@click.command(cls=options.FreeText)
@click.argument("subject", help=f"One of {', '.join(_DRAWN)}.")
@click.argument("text", nargs=-1, metavar="INPUT", help="As for that subject's command.")
@click.option(
    "--out",
    type=options.PATH,
    metavar="FILE",
    help="A name that ends in .svg, .tex for TikZ, or .dot.",
)
@click.option("--format", "form", help="Print svg, tikz or dot, in place of --out.")
@click.option("--kind", help=f"The first by default. {_KINDS}.")
@options.flag("--no-legend", "Leave out the legend.")
@click.option(
    "--colour/--no-colour", default=None, help="By default SVG has colour, and TikZ has none."
)
@options.budget("Seconds to spend when the answer is not stored.")
@options.folder
@_with_options
def figure(
    subject: str,
    text: tuple[str, ...],
    out: Path | None,
    form: str | None,
    kind: str | None,
    no_legend: bool,
    colour: bool | None,
    seconds: float,
    folder: Path | None,
    **values: object,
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
            output_path(out, folder, [each for each in values.values() if isinstance(each, Path)])
        given = {
            name: workbook.read_text(x) if isinstance(x, Path) else text_of(_OPTIONS[name], x)
            for name, x in values.items()
        }
        picture = draw(subject, " ".join(text) if text else None, kind, given, seconds, folder)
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
