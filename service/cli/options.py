"""The flags that several commands share."""

import inspect
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from kb.core.errors import BadInput, quoted

Dir = Annotated[
    Path | None,
    typer.Option(
        "--dir", help="The knowledge base's folder. [default: CGTKB_DIR, else your data folder]"
    ),
]
SheetName = Annotated[
    str | None,
    typer.Option("--sheet", metavar="NAME|N", help="The sheet to read, if a workbook has several."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the body that the HTTP API returns.")]
Workers = Annotated[
    int | None,
    typer.Option(min=1, max=1024, help="Shards to compute at once. [default: the cores]"),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Spread the work over the Dask cluster at this address."),
]
Budget = Annotated[float, typer.Option(help="Seconds to spend when the answer is not stored.")]
Memory = Annotated[
    int, typer.Option(metavar="MB", min=128, max=1 << 30, help="The memory that a query may use.")
]
TableMemory = Annotated[
    int, typer.Option(metavar="MB", min=16, max=1 << 30, help="The memory that its tables may use.")
]
MEMORY_MB = 4096


def with_flags(command: Callable[..., None], flags: Mapping[str, object]) -> Callable[..., None]:
    """Replace the `**keywords` of a command by flags with these annotations, for typer to find."""
    signature = inspect.signature(command)
    *own, _ = signature.parameters.values()
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in flags.items()
    ]
    vars(command)["__signature__"] = signature.replace(parameters=[*own, *added])
    return command


def assigned(assignments: list[str] | None) -> list[tuple[str, str]]:
    """The name and the value in each --param NAME=VALUE."""
    parameters = []
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not (name and equals):
            raise BadInput(f"--param takes NAME=VALUE, not {quoted(assignment)}")
        parameters.append((name.removeprefix("$"), value))
    return parameters
