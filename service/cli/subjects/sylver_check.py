"""The command `check`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kb.core.budget import Stop, budget, checked_seconds, now
from kb.core.errors import OverBudget
from kb.sylver import Position
from kb.sylver.certificates.check.result import Checked, Rejected
from kb.text import jsontext
from service import bodies
from service.cli.options import MEMORY_MB, TableMemory
from service.cli.output import note, printable, reporting_errors
from service.cli.progress import solver_progress

_SECONDS = 3600.0
# Checking takes up to about this many bytes of memory for a byte of a certificate.
_BYTES_A_BYTE = 8


def check(
    file: Annotated[
        list[Path], typer.Argument(help="Certificates, folders of them, or - for standard input.")
    ],
    seconds: Annotated[float, typer.Option("--budget", help="Seconds to spend.")] = _SECONDS,
    citations: Annotated[
        bool, typer.Option(help="Whether to accept a proof that rests on published results.")
    ] = True,
    independent: Annotated[
        bool, typer.Option("--independent", help="No effect: no check uses a solver.")
    ] = False,
    memory: TableMemory = MEMORY_MB,
    as_json: Annotated[bool, typer.Option("--json", help="Print what is proved as JSON.")] = False,
    _: Annotated[Path | None, typer.Option("--dir", help="Not read: a proof stands alone.")] = None,
) -> None:
    """Check certificates from cgtkb solve, and say what each proves."""
    from kb.sylver.certificates.collection import Collection
    from kb.sylver.search.session import SearchSession, working_in

    with reporting_errors(as_json):
        seconds, cap = checked_seconds(seconds), memory << 20
        given = Collection(file, cap // _BYTES_A_BYTE)
    start, status, is_several = now(), 0, given.paths != file[:1]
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
    raise typer.Exit(status)


@contextmanager
def _giving_verdict(where: str, as_json: bool) -> Iterator[None]:
    try:
        yield
    except Rejected as error:
        message = f"{where}{error}"
        note(bodies.error(error.code, message) if as_json else f"rejected: {message}")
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
