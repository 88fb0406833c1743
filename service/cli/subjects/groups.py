"""The command `cgtkb group`, for GENERATE and DO NOT GENERATE."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kb.core.budget import DEFAULT_SECONDS
from kb.core.errors import BadInput
from kb.groups.lookups.subject import LOOKUP
from kb.text import workbook
from service.cli.lookups import look_up
from service.cli.options import Budget, Dir, Json, SheetName
from service.cli.output import reporting_errors
from service.cli.subjects.groups_text import print_group


def group(
    group: Annotated[
        list[str] | None,
        typer.Argument(help="As in S4, D4 (of order 8), Z2 x Z4, C3:C4, 8.3 or '(1,2,3),(1,2)'."),
    ] = None,
    chosen: Annotated[
        list[str] | None, typer.Option(help="The elements chosen so far, as in 'r^2,e'.")
    ] = None,
    table: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A Cayley table in CSV, .xlsx or .ods; - for input."),
    ] = None,
    sheet: SheetName = None,
    diagram: Annotated[bool, typer.Option("--diagram", help="List the structure classes.")] = False,
    convention: Annotated[
        str, typer.Option(help="What Dn means: geometric for the order 2n, or gap for the order n.")
    ] = "geometric",
    budget: Budget = DEFAULT_SECONDS,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Look up GENERATE and DO NOT GENERATE on a group."""
    with reporting_errors(as_json):
        if not (group or table):
            raise BadInput("name a group, as in cgtkb group D4, or give --table FILE")
        arguments = {
            "group": " ".join(group) if group else None,
            "chosen": ",".join(chosen or ()),
            "table": workbook.read_text(table, sheet) if table else None,
            "diagram": str(diagram),
            "convention": convention,
        }
    look_up(LOOKUP, arguments, partial(print_group, diagram=diagram), budget, as_json, folder)


COMMANDS = (group,)
