"""The command line. Each command imports what it needs when it runs, so a lookup starts quickly."""

import io
import sys
from typing import Annotated

import typer

from kb.core.version import __version__
from kb.registry import SUBJECTS
from service.cli import batch, building, claims, figure, queries, serving, status, verify
from service.cli.subjects import commands_of

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
# A position such as -3, or a query that starts with a comment, is not a flag.
_FREE_TEXT = {"ignore_unknown_options": True}

app.command()(serving.serve)
app.command()(building.build)
app.command()(status.status)
app.command()(verify.verify)
for subject in SUBJECTS:
    for command in commands_of(subject):
        app.command(context_settings=_FREE_TEXT)(command)
app.command(context_settings=_FREE_TEXT)(queries.sql)
app.command(context_settings=_FREE_TEXT)(queries.export)
app.command()(queries.query)
app.command()(claims.claims)
app.command()(verify.reproduce)
app.command()(batch.batch)
app.command(context_settings=_FREE_TEXT)(figure.figure)


def _version(asked: bool) -> None:
    if asked:
        print(f"cgtkb {__version__}")
        raise typer.Exit


@app.callback()
def _cgtkb(
    _: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A knowledge base of combinatorial games."""


def main() -> None:
    """Run the command that the process's arguments name."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write a pipe or a file in its code page, which JSON does not allow.
        encoding = "utf-8" if sys.platform == "win32" else None
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    app(prog_name="cgtkb")
