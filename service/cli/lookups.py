"""The commands that look up one object, generated from the subjects' declarations.

A lookup's first parameter, and any other that is required, is an argument. The rest are flags.
"""

from copy import copy
from functools import partial
from pathlib import Path
from typing import Any

import click

from kb.core.budget import checked_seconds
from kb.core.errors import BadInput
from kb.core.memory import capped
from kb.subject import SUBJECT_NAMES, Lookup, Parameter, Subject, load
from kb.text import jsontext
from service.cli import options
from service.cli.output import print_report, reporting_errors

# Subjects are slow to import, so a command is sought first in the one that its name starts with,
# or in the one given here.
_SUBJECT_OF = {"replies": "sylver", "group": "groups", "quotient": "misere", "notakto": "nim"}


def names() -> list[str]:
    """The name of each lookup's command."""
    return [lookup.command_name for name in SUBJECT_NAMES for lookup in load(name).lookups]


def command_named(name: str) -> click.Command | None:
    """The command of a lookup."""
    likely = _SUBJECT_OF.get(name, name.partition("-")[0])
    for subject in map(load, sorted(SUBJECT_NAMES, key=lambda each: each != likely)):
        for lookup in subject.lookups:
            if lookup.command_name == name:
                return _command(subject, lookup)
    return None


def _command(subject: Subject, lookup: Lookup[Any, Any]) -> click.Command:
    first, *others = lookup.parameters
    later = [each for each in others if each.required]
    # An upload may stand in for the first argument, and a flag for a later one.
    is_needed = first.required and not lookup.upload
    count = 1 if later else -1
    declared = [click.argument(first.name, nargs=count, required=is_needed, help=_help(first))]
    declared += (
        click.argument(f"{x.name}_word", metavar=x.name.upper(), required=False, help=_help(x))
        for x in later
    )
    declared += (flag_for(each) for each in others if each.name != lookup.upload)
    if lookup.upload:
        name = "--file" if lookup.upload == first.name else f"--{lookup.upload}"
        meaning = (
            f"A file with the {lookup.upload}: text, CSV, .xlsx or .ods; - for standard input."
        )
        declared += click.option(name, "file", type=options.PATH, help=meaning), options.sheet
    if lookup.latex:
        declared.append(options.flag("--latex", "Print a LaTeX table."))
    if subject.memory_mb:
        meaning = f"Megabytes of memory to use at most; by default {subject.memory_mb}."
        kind = click.IntRange(min=1)
        declared.append(click.option("--memory", metavar="MB", type=kind, help=meaning))
    seconds = lookup.command_seconds or lookup.default_seconds
    meaning = "Seconds to spend when the answer is not stored." if seconds else "Seconds to search."
    declared += options.budget(meaning, seconds), options.as_json, options.folder
    callback = partial(_look_up, subject, lookup)
    command = options.FreeText(lookup.command_name, callback=callback, help=lookup.summary)
    for declare in declared:
        declare(command)
    return with_rules(command) if subject.reads_rulesets else command


def with_rules(command: click.Command) -> click.Command:
    """Return a copy of a command that takes --rules, and loads those files before all else."""

    def run(rules: tuple[Path, ...], **values: Any) -> Any:
        with reporting_errors(values.get("as_json", False)):
            for path in rules:
                from kb import rulesets

                rulesets.load(path)
        assert command.callback
        return command.callback(**values)

    meaning = "A Python file with a ruleset of your own, which is run. It may be repeated."
    flag = click.Option(
        ["--rules"], type=options.PATH, metavar="FILE.py", multiple=True, help=meaning
    )
    extended = copy(command)
    extended.params, extended.callback = [*command.params, flag], run
    return extended


def flag_for(parameter: Parameter, meaning: str | None = None) -> options.Decorator:
    """The flag for a parameter. `text_of` turns its value into what the lookup takes."""
    name, meaning = parameter.name.replace("_", "-"), meaning or _help(parameter)
    if parameter.is_flag:
        return click.option(f"--{name}/--no-{name}", default=None, help=meaning)
    return click.option(f"--{name}", multiple=bool(parameter.separator), help=meaning)


def text_of(parameter: Parameter, value: object) -> str | None:
    """The text of a flag's value or of an argument's words, or None if it was not given."""
    if isinstance(value, tuple):
        return (parameter.separator or " ").join(value) if value else None
    return None if value is None else str(value).lower() if parameter.is_flag else str(value)


def _help(parameter: Parameter) -> str:
    text = parameter.description[0].upper() + parameter.description[1:]
    is_plain = parameter.is_flag or parameter.example in parameter.description
    return f"{text}." if is_plain else f"{text}, as in '{parameter.example}'."


def _look_up(
    subject: Subject,
    lookup: Lookup[Any, Any],
    *,
    seconds: float,
    as_json: bool,
    folder: Path | None,
    latex: bool = False,
    memory: int | None = None,
    **values: Any,
) -> None:
    with reporting_errors(as_json), capped(memory):
        given = _arguments(lookup, values)
        question, seconds = lookup.question(given), checked_seconds(seconds)

        from kb.store.datasets import BriefStore

        answer = lookup.answer(question, BriefStore(folder), seconds)
        if as_json:
            print(jsontext.dumps(answer))
        elif latex and lookup.latex:
            print(lookup.latex(answer), end="")
        else:
            print_report(subject, answer, [name for name in given if given[name] == "true"])


def _arguments(lookup: Lookup[Any, Any], values: dict[str, Any]) -> dict[str, str]:
    """The lookup's arguments, from the values that click has read."""
    given = {}
    for each in lookup.parameters:
        texts = [text_of(each, values.get(key)) for key in (each.name, f"{each.name}_word")]
        if None not in texts:
            raise BadInput(f"the {each.name} is given twice")
        for text in texts:
            if text is not None:
                given[each.name] = text
    if lookup.upload and values["file"]:
        from kb.text import workbook

        typed = [given[lookup.upload]] if lookup.upload in given else []
        read = workbook.read_text(values["file"], values["sheet"])
        given[lookup.upload] = "\n".join([*typed, read])
    return given
