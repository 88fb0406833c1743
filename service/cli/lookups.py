"""What every command that looks up one object does."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from kb.core.budget import DEFAULT_SECONDS, checked_seconds
from kb.subject import Answer, Lookup
from kb.text import jsontext
from service.cli.output import reporting_errors


def look_up(
    lookup: Lookup[Any, Answer],
    arguments: Mapping[str, str | None],
    show: Callable[[Answer], None],
    budget: float = DEFAULT_SECONDS,
    as_json: bool = False,
    folder: Path | None = None,
) -> None:
    """Print the answer by `show`, or as JSON. An argument that is None was not given."""
    with reporting_errors(as_json):
        given = {name: text for name, text in arguments.items() if text is not None}
        question, seconds = lookup.question(given), checked_seconds(budget)

        from kb.store.datasets import BriefStore

        answer = lookup.answer(question, BriefStore(folder), seconds)
        if as_json:
            print(jsontext.dumps(answer))
        else:
            show(answer)
