"""The command line. Each command imports what it needs when it runs, so a lookup starts quickly."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Annotated

from kb.core.version import __version__
from service.cli.subjects import commands_of, plain_lookup

if TYPE_CHECKING:
    from typer import Typer

# A position such as -3, or a query that starts with a comment, is not a flag.
_FREE_TEXT = {"ignore_unknown_options": True}
_OBJECTS_A_COLLECTION = 100_000


@cache
def _app() -> "Typer":
    """Every command. This imports typer and all the subjects, which a plain lookup does without."""
    import typer

    from kb.registry import SUBJECTS
    from service.cli import batch, building, claims, figure, queries, serving, status, verify

    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )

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

    option = typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")

    @app.callback()
    def cgtkb(_: Annotated[bool, option] = False) -> None:
        """A knowledge base of combinatorial games."""

    return app


def __getattr__(name: str) -> "Typer":
    """`app` is made on first use."""
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _app()


def _version(asked: bool) -> None:
    if asked:
        print(f"cgtkb {__version__}")
        sys.exit()


def main() -> None:
    """Run the command that the process's arguments name."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write a pipe or a file in its code page, which JSON does not allow.
        encoding = "utf-8" if sys.platform == "win32" else None
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    # Nothing here uses the threads that numpy would start, and they spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and little garbage. Collecting it took a sixth of a lookup.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # Nor need anything be collected as the process ends.
    if lookup := plain_lookup(sys.argv[1:]):
        sys.exit(_status_of(lookup))
    _app()(prog_name="cgtkb")


def _status_of(command: Callable[[], None]) -> int:
    """Run a command as typer would, and return its exit status."""
    try:
        command()
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0
