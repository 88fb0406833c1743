"""The commands of each subject: its own, or else a generic one for each of its lookups.

A subject's module is imported only when it is needed, since each takes a while.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from kb.subject import Lookup, Subject
from service.cli.lookups import look_up

_Command = Callable[..., None]

_FLAG = re.compile("-(?![0-9])")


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
    from service.cli.subjects.generic import generic_command

    return _own(subject.name) or [generic_command(lookup) for lookup in subject.lookups]


def _plain(name: str) -> tuple[Lookup[Any, Any], Callable[[Any], None], int | None] | None:
    """A command's lookup, its printer, and how many words it takes if they are not one text."""
    match name:
        case "sylver":
            from kb.sylver.lookups.subject import LOOKUP as POSITION
            from service.cli.subjects.sylver_text import print_sylver

            return POSITION, print_sylver, None
        case "group":
            from kb.groups.lookups.subject import LOOKUP as GROUP
            from service.cli.subjects.groups_text import print_group

            return GROUP, print_group, None
        case "misere" | "misere-sum" | "misere-compare":
            from kb.misere.lookups.subject import COMPARE, FORM, SUM
            from service.cli.subjects.misere_text import print_comparison, print_form, print_sum

            if name == "misere":
                return FORM, print_form, None
            return (SUM, print_sum, 2) if name == "misere-sum" else (COMPARE, print_comparison, 3)
        case "nim" | "notakto":
            from kb.nim.lookups.question import NIM, NOTAKTO
            from service.cli.subjects.nim_text import print_nim, print_notakto

            return (NIM, print_nim, None) if name == "nim" else (NOTAKTO, print_notakto, None)
    return None


def plain_lookup(arguments: Sequence[str]) -> Callable[[], None] | None:
    """The call that some arguments mean, if they are a lookup with no flag but --json and --dir.

    Loading typer, and pydantic with it, takes longer than such a lookup.
    """
    words, rest = [], iter(arguments[1:])
    as_json, folder = False, None
    for word in rest:
        if word == "--json":
            as_json = True
        elif word == "--dir" and (named := next(rest, None)):
            folder = Path(named)
        elif _FLAG.match(word):
            return None
        else:
            words.append(word)
    if not words or not (found := _plain(arguments[0])):
        return None
    lookup, show, count = found
    if count not in (None, len(words)):
        return None
    names = (parameter.name for parameter in lookup.parameters)
    given = dict(zip(names, words if count else [" ".join(words)], strict=False))
    return partial(look_up, lookup, given, show, as_json=as_json, folder=folder)
