"""The commands `solve` and `check`, for Sylver Coinage."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from kb.core.budget import Stop, budget, checked_seconds, now
from kb.core.errors import OverBudget
from kb.store.folder import locate, output_path
from kb.sylver.certificates import files
from kb.sylver.certificates.check.result import Checked, Rejected
from kb.sylver.knowledge.deduction import deducing
from kb.sylver.notation import parse_numbers
from kb.sylver.position import Position
from kb.sylver.search.checkpoint import Checkpoint
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.stored import credit
from kb.sylver.subject import SUBJECT
from kb.text import jsontext
from service.cli import options
from service.cli.output import note, print_report, printable, reporting_errors
from service.cli.progress import solver_progress

_INTERRUPTED = 130
# Checking takes up to about this many bytes of memory for a byte of a certificate.
_BYTES_A_BYTE = 8

_table_memory = options.megabytes("--memory", "The memory that its tables may use.", least=16)


@click.command(cls=options.FreeText)
@click.argument("position", nargs=-1, required=True, help="The numbers named, as in 16 23 36.")
@options.budget("Seconds to spend.", 600.0)
@click.option(
    "--certificate", type=options.PATH, metavar="FILE", help="Write a proof for cgtkb check."
)
@options.flag("--all-moves", "Go on until every winning move is known.")
@click.option(
    "--up-to", type=int, metavar="N", help="Settle every move up to N, and print the ledger."
)
@click.option(
    "--citations/--no-citations",
    default=True,
    help="Whether published results may fill in when no proof is found.",
)
@click.option(
    "--book/--no-book", default=True, help="Whether to use the proved results that ship with cgtkb."
)
@_table_memory
@options.scheduler
@options.as_json
@options.folder
def solve(
    position: tuple[str, ...], seconds: float, memory: int, as_json: bool, **settings: Any
) -> None:
    """Settle a Sylver Coinage position, and keep the result in sylver_solves."""
    from kb.sylver.solving.job import SolveJob

    with reporting_errors(as_json):
        job = SolveJob(
            seconds=checked_seconds(seconds),
            memory=memory << 20,
            notify=note,
            watching=solver_progress,
            announce=note,
            **settings,
        )
        report = job.run(parse_numbers(" ".join(position)))
        if written := report.certificate:
            note(f"The certificate is {written} ({written.stat().st_size:,} bytes).")
        _describe(report.checkpoint)
    if (result := report.ledger or report.answer) and as_json:
        print(jsontext.dumps(result))
    elif result:
        print_report(SUBJECT, result)
    if report.interrupted or report.failed:
        sys.exit(_INTERRUPTED if report.interrupted else 1)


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


@click.command(cls=options.FreeText)
@click.argument("position", nargs=-1, required=True, help="The numbers named, as in 16 26 88.")
@click.option(
    "--out", type=options.PATH, metavar="FILE", help="Where to write it; by default, to the screen."
)
@options.folder
def certificate(position: tuple[str, ...], out: Path | None, folder: Path | None) -> None:
    """Write the proof of a position in the book, or of a certified solve, as one file."""
    with reporting_errors(False):
        with deducing(numbers := parse_numbers(" ".join(position))):
            whole = credit.certificate(locate(folder), Position.of(*numbers))
        if out is None or str(out) == "-":
            print(files.as_text(whole), end="")
        else:
            files.write(output_path(files.destination(out), folder), whole)
            note(f"To check it: cgtkb check {shlex.quote(str(out))}")


@click.command()
@click.argument(
    "file",
    nargs=-1,
    required=True,
    type=options.PATH,
    help="Certificates, folders of them, or - for standard input.",
)
@options.budget("Seconds to spend.", 3600.0)
@click.option(
    "--citations/--no-citations",
    default=True,
    help="Whether to accept a proof that rests on published results.",
)
@_table_memory
@options.flag("--json", "Print what is proved as JSON.", "as_json")
@click.option("--dir", expose_value=False, metavar="PATH", help="Not read: a proof stands alone.")
def check(
    file: tuple[Path, ...], seconds: float, citations: bool, memory: int, as_json: bool
) -> None:
    """Check certificates from cgtkb solve, and say what each proves."""
    from kb.sylver.certificates.collection import Collection

    with reporting_errors(as_json):
        seconds, cap = checked_seconds(seconds), memory << 20
        given = Collection(list(file), cap // _BYTES_A_BYTE)
    start, status, is_several = now(), 0, given.paths != [file[0]]
    for path in given.paths:
        where = f"{path}: " * is_several
        try:
            with reporting_errors(as_json), _giving_verdict(where, as_json):
                with (
                    solver_progress("checking"),
                    budget(seconds, start),
                    working_in(SearchSession(cap)),
                ):
                    position, checked = given.check(path)
                if checked.assumes and not citations:
                    raise Rejected(f"it rests on the cited results on {' '.join(checked.assumes)}")
        except SystemExit as failure:
            status = max(status, int(failure.code or 0))
            continue
        if as_json:
            print(jsontext.dumps({"position": position.label, **vars(checked), "file": str(path)}))
        else:
            print(printable(where), end="")
            _print_checked(position, checked)
    sys.exit(status)


@contextmanager
def _giving_verdict(where: str, as_json: bool) -> Iterator[None]:
    try:
        yield
    except Rejected as error:
        message = f"{where}{error}"
        note(jsontext.error_body(error.code, message) if as_json else f"rejected: {message}")
        raise SystemExit(1) from None
    except (OverBudget, MemoryError) as error:
        cause = f"the certificate is neither accepted nor rejected: {Stop.of(error).message}"
        raise OverBudget(where + cause) from None


def _print_checked(position: Position, checked: Checked) -> None:
    condition = ", if the cited results below hold" * bool(checked.assumes)
    print(f"The certificate proves that {position} is {checked.outcome}{condition}.")
    if checked.winning_moves:
        others = "there is no other" if checked.winning_moves_complete else "there may be others"
        print(f"Winning moves: {', '.join(map(str, checked.winning_moves))}; {others}.")
    for title, lines in (
        ("Verified", checked.verified),
        ("Cited, and not verified", checked.assumes),
    ):
        if lines:
            print(f"{title}:", *(f"  {printable(line)}" for line in lines), sep="\n")
