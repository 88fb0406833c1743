"""The command for a lookup whose subject has no commands of its own."""

from collections.abc import Callable
from typing import Annotated, Any

import typer

from kb.core.budget import DEFAULT_SECONDS
from kb.subject import Lookup
from kb.text import jsontext
from service.cli.lookups import look_up
from service.cli.options import Budget, Dir, Json, with_flags
from service.cli.output import print_columns


def generic_command(lookup: Lookup[Any, Any]) -> Callable[..., None]:
    """A command for a lookup: its first parameter is the argument, and the others are flags."""
    first, *others = lookup.parameters

    def command(
        text: list[str],
        budget: Budget = DEFAULT_SECONDS,
        as_json: Json = False,
        folder: Dir = None,
        **flags: str | None,
    ) -> None:
        arguments = {first.name: " ".join(text), **flags}
        look_up(lookup, arguments, _print_fields, budget, as_json, folder)

    help_text = f"{first.description}, as in {first.example}"
    argument = typer.Argument(metavar=first.name.upper(), help=help_text)
    command.__annotations__["text"] = Annotated[list[str], argument]
    command.__name__, command.__doc__ = lookup.route.replace("/", "_"), lookup.summary
    options = {
        each.name: Annotated[str | None, typer.Option(help=each.description)] for each in others
    }
    return with_flags(command, options)


def _print_fields(answer: Any) -> None:
    fields = vars(answer) | {"basis": f"{answer.basis.kind}: {answer.basis.detail}"}
    print_columns(
        [
            (name.replace("_", " "), value if isinstance(value, str) else jsontext.dumps(value))
            for name, value in fields.items()
        ]
    )
