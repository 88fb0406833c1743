"""The command `claims`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb.text import jsontext
from kb.text.messages import counted
from service.cli.options import MEMORY_MB, Dir, Json, Memory
from service.cli.output import note, printable, reporting_errors

if TYPE_CHECKING:
    from kb.query.saved.claims import Verdict

_MARKS = {True: "ok", False: "NOT OK", None: "untold"}


def claims(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID]...",
            help="Claims by id or by subject, or files that end in .sql. [default: all]",
        ),
    ] = None,
    memory: Memory = MEMORY_MB,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Test published statements, or your own, on the stored data.

    Exits with 1 if one is not as expected, and else with 2 if a file is at fault.
    """
    from kb.query.saved.claims import chosen, in_file, run
    from kb.query.saved.files import is_file_name
    from kb.store.folder import locate
    from service.cli.results import one_worker

    verdicts = []
    with reporting_errors(as_json), one_worker(folder, memory) as pool:
        paths = [Path(name) for name in names or () if is_file_name(name)]
        ids = [name for name in names or () if not is_file_name(name)]
        wanted = [] if paths and not ids else chosen(ids, locate(folder))
        wanted += map(in_file, paths)
        width = max(len(claim.id) for claim in wanted)
        for claim in wanted:
            verdicts.append(verdict := run(pool, claim))
            if not as_json:
                print_verdict(verdict, width, in_full=len(wanted) == 1)
    tally = Counter(verdict.ok for verdict in verdicts if not verdict.error)
    faulty = len(verdicts) - tally.total()
    if as_json:
        print(jsontext.dumps({"claims": verdicts}))
    else:
        if failing := [verdict.id for verdict in verdicts if verdict.counterexamples]:
            note(printable(f"Refuted by a stored case: {', '.join(failing)}."))
        counts = f"{tally[True]} ok, {tally[False]} not ok, {tally[None]} that the data cannot tell"
        note(f"{counts}, {faulty} with an error." if faulty else f"{counts}.")
    if tally[False] or faulty:
        raise typer.Exit(1 if tally[False] else 2)


def print_verdict(verdict: Verdict, width: int = 1, *, in_full: bool = False) -> None:
    """Print a claim's verdict on one line, or `in_full` with its statement and query."""
    if verdict.error:
        print(*map(printable, f"error   {verdict.error}".splitlines()), sep="\n", flush=True)
        return
    parts = [verdict.note]
    if verdict.cases:
        parts.append(counted(verdict.cases, "case"))
    if verdict.counterexamples:
        parts.append(f"{counted(verdict.counterexamples, 'counterexample')}: {verdict.example}")
    print(
        printable(f"{_MARKS[verdict.ok]:6}  {verdict.id:{width}}  {'; '.join(parts)}"), flush=True
    )
    if in_full:
        print(f"\n{verdict.statement}\nSource: {verdict.source}")
        if verdict.examples:
            print(printable(f"Counterexamples, shortest first: {'; '.join(verdict.examples)}"))
        for table, statement in verdict.coverage.items():
            print(f"{table}: {statement}")
        print(f"\n{verdict.sql}")
