"""The command `solve`, which prints what `kb.sylver.solving` does."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kb.core.budget import checked_seconds
from kb.sylver.notation import parse_numbers
from kb.text import jsontext
from service.cli.options import MEMORY_MB, Dir, Json, Scheduler, TableMemory
from service.cli.output import note, reporting_errors
from service.cli.progress import solver_progress
from service.cli.subjects.sylver_text import print_campaign, print_sylver

if TYPE_CHECKING:
    from kb.sylver.search.checkpoint import Checkpoint

_SECONDS = 600.0
_INTERRUPTED = 130

Book = Annotated[bool, typer.Option(help="Whether to use the proved results that ship with cgtkb.")]


def solve(
    position: Annotated[list[str], typer.Argument(help="The numbers named, as in 16 23 36.")],
    seconds: Annotated[float, typer.Option("--budget", help="Seconds to spend.")] = _SECONDS,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a proof for cgtkb check.")
    ] = None,
    all_moves: Annotated[
        bool, typer.Option("--all-moves", help="Go on until every winning move is known.")
    ] = False,
    up_to: Annotated[
        int | None,
        typer.Option(metavar="N", help="Settle every move up to N, and print the ledger."),
    ] = None,
    citations: Annotated[
        bool, typer.Option(help="Whether published results may fill in when no proof is found.")
    ] = True,
    book: Book = True,
    memory: TableMemory = MEMORY_MB,
    scheduler: Scheduler = None,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Settle a Sylver Coinage position, and keep the result in sylver_solves."""
    from kb.sylver.solving.job import SolveJob

    with reporting_errors(as_json):
        job = SolveJob(
            seconds=checked_seconds(seconds),
            notify=note,
            folder=folder,
            memory=memory << 20,
            citations=citations,
            book=book,
            all_moves=all_moves,
            up_to=up_to,
            certificate=certificate,
            scheduler=scheduler,
            watching=solver_progress,
            announce=note,
        )
        report = job.run(parse_numbers(" ".join(position)))
        if written := report.certificate:
            note(f"The certificate is {written} ({written.stat().st_size:,} bytes).")
        _describe(report.checkpoint)
    if (result := report.ledger or report.answer) and as_json:
        print(jsontext.dumps(result))
    elif report.ledger:
        print_campaign(report.ledger)
    elif report.answer:
        print_sylver(report.answer)
    raise typer.Exit(_INTERRUPTED if report.interrupted else int(report.failed))


def _describe(checkpoint: Checkpoint) -> None:
    if checkpoint.restored:
        note(f"The search went on from a checkpoint of {checkpoint.restored:,} P-positions.")
    if checkpoint.restored_halves:
        note(f"The automaton went on from a checkpoint of {checkpoint.restored_halves:,} halves.")
    if checkpoint.problem:
        note(f"warning: {checkpoint.problem}")
    elif size := checkpoint.size:
        note(
            f"Solve it again to go on from the checkpoint in {checkpoint.folder} "
            f"({size / 2**20:,.1f} MB), or delete that."
        )
