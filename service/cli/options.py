"""The flags that several commands share, and the commands that take free text."""

import re
from collections.abc import Callable, Iterable
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from kb.core.budget import DEFAULT_SECONDS
from kb.core.errors import BadInput, quoted

PATH = click.Path(path_type=Path, readable=False)
MEMORY_MB = 4096

# Two hyphens and a word. A board such as --X------ is none.
_FLAG = re.compile(r"--(?![xX-]+$)[A-Za-z][\w-]*(?==|$)")

Decorator = Callable[[Any], Any]


class FreeText(click.Command):
    """A command whose arguments may start with a hyphen, as -3 and a comment in SQL do."""

    ignore_unknown_options = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Refuse an unknown flag, which would otherwise be read as a part of the text."""
        known = [name for each in self.get_params(ctx) for name in each.opts + each.secondary_opts]
        for word in takewhile(lambda each: each != "--", args):
            if (flag := _FLAG.match(word)) and flag[0] not in known:
                raise click.NoSuchOption(flag[0], possibilities=known, ctx=ctx)
        return super().parse_args(ctx, args)


def flag(name: str, meaning: str, *more: str) -> Decorator:
    """A flag that takes no value."""
    return click.option(name, *more, is_flag=True, help=meaning)


def budget(meaning: str, seconds: float = DEFAULT_SECONDS) -> Decorator:
    """The flag --budget."""
    return click.option("--budget", "seconds", type=float, default=seconds, help=meaning)


def megabytes(name: str, meaning: str, default: int = MEMORY_MB, least: int = 128) -> Decorator:
    """A flag that takes a size."""
    sizes = click.IntRange(least, 1 << 30)
    return click.option(name, metavar="MB", type=sizes, default=default, help=meaning)


def workers(meaning: str = "Shards to compute at once.") -> Decorator:
    """The flag --workers."""
    return click.option(
        "--workers", type=click.IntRange(1, 1024), show_default="the cores", help=meaning
    )


def parameters(meaning: str) -> Decorator:
    """The flag --param. `assigned` reads its values."""
    return click.option("--param", "assignments", metavar="NAME=VALUE", multiple=True, help=meaning)


folder = click.option(
    "--dir",
    "folder",
    type=PATH,
    show_default="CGTKB_DIR, else your data folder",
    help="The knowledge base's folder.",
)
sheet = click.option(
    "--sheet", metavar="NAME|N", help="The sheet to read, if a workbook has several."
)
tables = click.option(
    "--table",
    "tables",
    metavar="NAME=FILE",
    multiple=True,
    help="Your CSV, workbook or Parquet file as a table. FILE#SHEET picks a sheet.",
)
fit = click.option(
    "--fit/--no-fit", default=True, help="For LaTeX: whether to fit the table to an article's page."
)
math_headings = flag("--math-headings", "For LaTeX: set $...$ in a heading as mathematics.")
as_json = flag("--json", "Print the body that the HTTP API returns.", "as_json")
scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Spread the work over the Dask cluster at this address."
)
query_memory = megabytes("--memory", "The memory that a query may use.")


def assigned(assignments: Iterable[str]) -> list[tuple[str, str]]:
    """The name and the value in each --param NAME=VALUE."""
    pairs = []
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not (name and equals):
            raise BadInput(f"--param takes NAME=VALUE, not {quoted(assignment)}")
        pairs.append((name.removeprefix("$"), value))
    return pairs
