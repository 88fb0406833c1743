"""The commands `verify` and `reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from kb.core.budget import checked_seconds
from kb.core.errors import BadInput, NotBuilt, quoted
from kb.registry import READABLE
from kb.store.folder import expanded, locate
from kb.text import jsontext
from kb.text.messages import counted
from service.cli.building import build_all
from service.cli.claims import print_verdict
from service.cli.options import MEMORY_MB, Dir, Json, Memory, Workers
from service.cli.output import note, printable, reporting_errors
from service.cli.progress import solver_progress

_MARKS = {"failed": "FAILED"}


def verify(
    datasets: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(READABLE)}. [default: all]")
    ] = None,
    sample: Annotated[
        int, typer.Option(min=0, help="Rows of each table to work out again by the definitions.")
    ] = 20,
    seed: Annotated[int, typer.Option(help="Chooses the sample.")] = 0,
    seconds: Annotated[
        float, typer.Option("--budget", help="Seconds for proving the sample of the book again.")
    ] = 5.0,
    no_claims: Annotated[bool, typer.Option("--no-claims", help="Leave out the claims.")] = False,
    memory: Memory = MEMORY_MB,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Check fingerprints, coverage, a sample of rows and the claims. Exits with 1 on a fault."""
    from kb.query.saved import claims
    from loaders.runner import verify as checks
    from service.cli.results import one_worker

    reports, verdicts = [], []
    with reporting_errors(as_json):
        chosen = list(dict.fromkeys(datasets or READABLE))
        for name in set(chosen) - set(READABLE):
            raise BadInput(f"there is no dataset {quoted(name)}; they are {', '.join(READABLE)}")
        if not locate(folder).is_dir():
            raise NotBuilt(f"there is no knowledge base in {locate(folder)}")
        for dataset in chosen:
            for report in checks.verify(
                locate(folder), dataset, sample, seed, checked_seconds(seconds)
            ):
                reports.append(report)
                if not as_json:
                    _print(report.table or f"dataset {dataset}", report.checked, report.faults)
        tables = {report.table for report in reports if report.table}
        with one_worker(folder, memory) as pool:
            for claim in [] if no_claims else claims.reading(tables):
                verdicts.append(verdict := claims.run(pool, claim))
                if not as_json and not verdict.ok:
                    print_verdict(verdict)
    faulty = [each.table or each.dataset for each in reports if each.faults]
    faulty += [verdict.id for verdict in verdicts if verdict.ok is False]
    if as_json:
        print(jsontext.dumps({"ok": not faulty, "reports": reports, "claims": verdicts}))
    elif faulty:
        note(f"Faults in: {', '.join(faulty)}. To replace a dataset: cgtkb build NAME --rebuild")
    else:
        agreed = sum(verdict.ok is True for verdict in verdicts)
        note(f"No fault in {counted(len(tables), 'table')}; {agreed} of {len(verdicts)} claims ok.")
    if faulty:
        raise typer.Exit(1)


def _print(name: str, checked: str, faults: list[str]) -> None:
    mark = "FAULT" if faults else "absent" if checked == "not built" else "ok"
    print(f"{mark:6}  {name}: {checked}", flush=True)
    for fault in faults:
        print(f"        {printable(fault[:500])}", flush=True)


def reproduce(
    file: Annotated[Path, typer.Argument(metavar="BUNDLE", help="The zip archive of a bundle.")],
    seconds: Annotated[
        float, typer.Option("--budget", help="Seconds for its proofs, and as many for its query.")
    ] = 3600.0,
    memory: Annotated[
        int, typer.Option(metavar="MB", min=128, max=1 << 30, help="For a proof, or the query.")
    ] = MEMORY_MB,
    max_size: Annotated[
        int, typer.Option(metavar="MB", min=1, help="The most that it may take when unpacked.")
    ] = 4096,
    workers: Workers = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    folder: Dir = None,
) -> None:
    """Build what a bundle needs, check its proofs, run its query, and compare the rows."""
    from loaders.runner.reproduce import Reproduction

    steps = []
    with reporting_errors(as_json), solver_progress("proving"):
        reproduction = Reproduction(
            folder=locate(folder),
            seconds=checked_seconds(seconds),
            memory=memory << 20,
            most_bytes=max_size << 20,
            build=lambda place, loader, bounds: build_all(place, [(loader, bounds)], workers),
        )
        for step in reproduction.steps(expanded(file)):
            steps.append(step)
            if not as_json:
                lines = f"{_MARKS.get(step.status, step.status):6}  {step.part}: {step.detail}"
                print(
                    *map(printable, lines.expandtabs().splitlines()), sep="\n        ", flush=True
                )
    statuses = {step.status for step in steps}
    ok = False if "failed" in statuses else None if "untold" in statuses else True
    if as_json:
        print(jsontext.dumps({"ok": ok, "steps": [step._asdict() for step in steps]}))
    elif ok is None:
        note("Not confirmed: a part was left untold. More --budget or --memory may settle it.")
    elif ok:
        note("Reproduced: the rows are the same.")
    else:
        is_older = any(step.part == "release" for step in steps)
        note(f"NOT reproduced{' by this release, in which a table has changed' * is_older}.")
    if not ok:
        raise typer.Exit(1)
