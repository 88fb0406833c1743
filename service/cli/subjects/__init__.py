"""The commands of each subject: its own, or else a generic one for each of its lookups.

A subject's module is imported only when it is needed, since each takes a while.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kb.subject import Subject
from service.cli.lookups import generic_command

_Command = Callable[..., None]

_FLAG = re.compile("-(?![0-9])")
# The lookups that can start without typer: each one's subject, and how many words it takes, if it
# does not take a list.
_PLAIN = {
    "sylver": ("sylver", None),
    "group": ("groups", None),
    "misere": ("misere", None),
    "misere-sum": ("misere", 2),
    "misere-compare": ("misere", 3),
    "nim": ("nim", None),
    "notakto": ("nim", None),
}


def _own(subject: str) -> Sequence[_Command]:
    match subject:
        case "sylver":
            from service.cli.subjects import sylver

            return sylver.COMMANDS
        case "groups":
            from service.cli.subjects import groups

            return groups.COMMANDS
        case "misere":
            from service.cli.subjects import misere

            return misere.COMMANDS
        case "nim":
            from service.cli.subjects import nim

            return nim.COMMANDS
    return ()


def commands_of(subject: Subject) -> Sequence[_Command]:
    """The functions that typer makes into a subject's commands."""
    return _own(subject.name) or [generic_command(lookup) for lookup in subject.lookups]


def plain_lookup(arguments: Sequence[str]) -> Callable[[], None] | None:
    """The call that some arguments mean, if they are a lookup with no flag but --json and --dir.

    typer loads pydantic to read any argument, and that takes longer than such a lookup.
    """
    if not arguments or arguments[0] not in _PLAIN:
        return None
    name, rest = arguments[0], iter(arguments[1:])
    words: list[Any] = []
    flags: dict[str, object] = {}
    for word in rest:
        if word == "--json":
            flags["as_json"] = True
        elif word == "--dir" and (folder := next(rest, None)):
            flags["folder"] = Path(folder)
        elif _FLAG.match(word):
            return None
        else:
            words.append(word)
    subject, count = _PLAIN[name]
    if not words or count not in (None, len(words)):
        return None
    (command,) = (each for each in _own(subject) if each.__name__ == name.replace("-", "_"))
    return partial(command, *(words if count else [words]), **flags)
