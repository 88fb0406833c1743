"""The commands that check something: `claims`, `verify` and `reproduce`."""

import sys
from collections import Counter
from pathlib import Path

import click

from kb.core.budget import checked_seconds
from kb.core.errors import BadInput, NotBuilt, quoted
from kb.query.saved import claims as saved_claims
from kb.query.saved import files
from kb.registry import DATASETS, READABLE
from kb.store.folder import expanded, locate
from kb.text import jsontext
from kb.text.messages import counted
from service.cli import options, results
from service.cli.building import build_all
from service.cli.output import note, printable, reporting_errors
from service.cli.progress import solver_progress

_MARKS = {"failed": "FAILED"}
_VERDICTS = {True: "ok", False: "NOT OK", None: "inconclusive"}


@click.command()
@click.argument(
    "names",
    nargs=-1,
    metavar="[ID]...",
    help="Claims by id or by subject, or files that end in .sql. By default, all.",
)
@options.tables
@options.query_memory
@options.as_json
@options.folder
def claims(
    names: tuple[str, ...], tables: tuple[str, ...], memory: int, as_json: bool, folder: Path | None
) -> None:
    """Test published statements, or your own, on the stored data.

    Exits with 1 if one is not as expected, and else with 2 if a file is at fault.
    """
    verdicts = []
    with reporting_errors(as_json), results.one_worker(folder, memory) as pool:
        paths = [Path(name) for name in names if files.is_file_name(name)]
        ids = [name for name in names if not files.is_file_name(name)]
        wanted = [] if paths and not ids else saved_claims.chosen(ids, locate(folder))
        wanted += map(saved_claims.in_file, paths)
        width = max(len(claim.id) for claim in wanted)
        own = results.own_tables(tables)
        for claim in wanted:
            verdicts.append(verdict := saved_claims.run(pool, claim, tables=own))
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
        sys.exit(1 if tally[False] else 2)


def print_verdict(verdict: saved_claims.Verdict, width: int = 1, *, in_full: bool = False) -> None:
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
        printable(f"{_VERDICTS[verdict.ok]:6}  {verdict.id:{width}}  {'; '.join(parts)}"),
        flush=True,
    )
    if in_full:
        print(f"\n{verdict.statement}\nSource: {verdict.source}")
        if verdict.examples:
            print(printable(f"Counterexamples, shortest first: {'; '.join(verdict.examples)}"))
        for table, statement in verdict.coverage.items():
            print(f"{table}: {statement}")
        print(f"\n{verdict.sql}")


@click.command()
@click.argument("datasets", nargs=-1, help=f"Any of {', '.join(READABLE)}. By default, all.")
@click.option(
    "--sample",
    type=click.IntRange(0),
    default=20,
    help="Rows of each table to work out again by the definitions.",
)
@click.option("--seed", default=0, help="Chooses the sample.")
@options.budget(
    "Seconds for proving the sample of the book again, and as many for your own results.", 5.0
)
@options.flag("--no-claims", "Leave out the claims.")
@options.query_memory
@options.as_json
@options.folder
def verify(
    datasets: tuple[str, ...],
    sample: int,
    seed: int,
    seconds: float,
    no_claims: bool,
    memory: int,
    as_json: bool,
    folder: Path | None,
) -> None:
    """Check fingerprints, coverage, a sample of rows and the claims. Exits with 1 on a fault."""
    from loaders.runner import verify as checks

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
        with results.one_worker(folder, memory) as pool:
            for claim in [] if no_claims else saved_claims.reading(tables):
                verdicts.append(verdict := saved_claims.run(pool, claim))
                if not as_json and not verdict.ok:
                    print_verdict(verdict)
    faulty = [each.table or each.dataset for each in reports if each.faults]
    faulty += [verdict.id for verdict in verdicts if verdict.ok is False]
    if as_json:
        print(jsontext.dumps({"ok": not faulty, "reports": reports, "claims": verdicts}))
    elif faulty:
        is_built = any(each.faults and each.dataset in DATASETS for each in reports)
        advice = " To replace a dataset: cgtkb build NAME --rebuild" * is_built
        note(f"Faults in: {', '.join(faulty)}.{advice}")
    else:
        agreed = sum(verdict.ok is True for verdict in verdicts)
        note(f"No fault in {counted(len(tables), 'table')}; {agreed} of {len(verdicts)} claims ok.")
    if faulty:
        sys.exit(1)


def _print(name: str, checked: str, faults: list[str]) -> None:
    mark = "FAULT" if faults else "absent" if checked == "not built" else "ok"
    print(f"{mark:6}  {name}: {checked}", flush=True)
    for fault in faults:
        print(f"        {printable(fault[:500])}", flush=True)


@click.command()
@click.argument("file", type=options.PATH, metavar="BUNDLE", help="The zip archive of a bundle.")
@options.budget("Seconds for its proofs, and as many for its query.", 3600.0)
@options.megabytes("--memory", "For a proof, or the query.")
@options.megabytes("--max-size", "The most that it may take when unpacked.", least=1)
@options.workers()
@options.flag("--json", "Print the report as JSON.", "as_json")
@options.folder
def reproduce(
    file: Path,
    seconds: float,
    memory: int,
    max_size: int,
    workers: int | None,
    as_json: bool,
    folder: Path | None,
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
    ok = False if "failed" in statuses else None if "inconclusive" in statuses else True
    if as_json:
        print(jsontext.dumps({"ok": ok, "steps": [step._asdict() for step in steps]}))
    elif ok is None and steps[-1].part == "rules":
        note("Not confirmed: the bundle's rules are run only if you give them with --rules.")
    elif ok is None:
        note("Not confirmed: a part was inconclusive. More --budget or --memory may settle it.")
    elif ok:
        note("Reproduced: the rows are the same.")
    else:
        is_older = any(step.part == "release" for step in steps)
        note(f"NOT reproduced{' by this release, in which a table has changed' * is_older}.")
    if not ok:
        sys.exit(1)
