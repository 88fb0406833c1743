"""Checking a published dataset against its own records, and a sample against the definitions."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kb.core.budget import budget, now
from kb.core.errors import Error, NotBuilt, OverBudget
from kb.own_results import Step
from kb.query import derived_tables
from kb.registry import DERIVED_TABLES, SUBJECT_OF_DATASET
from kb.store.datasets import Coverage, DatasetFile, Missing, Store, host
from kb.subject import Recheck, Row
from loaders.loader import BuildFailed, loader_for
from loaders.runner import staging

_MOST_NAMED = 5
_MEMORY = 4 << 30


@dataclass
class Report:
    """What was checked of a table, or of a whole dataset when `table` is None."""

    dataset: str
    table: str | None
    checked: str
    faults: list[str] = field(default_factory=list)


def verify(
    folder: Path, dataset: str, sample: int, seed: int, seconds: float = 0
) -> Iterator[Report]:
    """Check a dataset, and yield a report for each table. One that is not built is no fault.

    `seconds` is for each table whose rows are proved again, and not worked out by plain code.
    """
    # A limit keeps DuckDB from holding all that it has read.
    with host(memory_limit="1GB", temp_directory="") as connection:
        try:
            file = derived_tables.attach(connection, folder, dataset)
            faults = _faults_of_records(folder, file)
        except Missing:
            yield Report(dataset, None, "not built")
            return
        except NotBuilt as error:
            yield Report(dataset, None, "not read", [str(error)])
            return
        if faults:
            yield Report(dataset, None, "its own records", faults)
        rechecks = SUBJECT_OF_DATASET[dataset].rechecks()
        for coverage in file.coverage:
            table = coverage.table_name
            report = Report(dataset, table, "not read")
            chosen = random.Random(f"{seed} {table}").sample(
                range(coverage.row_count), min(sample, coverage.row_count)
            )
            try:
                rows = _read_through(file, coverage, chosen, report)
            except NotBuilt as error:
                report.faults.append(str(error))
            else:
                if table in rechecks:
                    with budget(seconds if rechecks[table].by_solver else math.inf, now()):
                        _recheck(rows, rechecks[table], report)
                own = SUBJECT_OF_DATASET[dataset].own_results
                if own and table in own.listed_by:
                    with budget(seconds, now()):
                        _prove_again(list(own.prove(folder, _MEMORY)), report)
            yield report


def _prove_again(steps: list[Step], report: Report) -> None:
    report.faults += [f"{each.part}: {each.detail}" for each in steps if each.status == "failed"]
    if steps:
        proved, left = sum(each.proved for each in steps), sum(each.left for each in steps)
        report.checked += (
            f"; of the kept results, {proved:,} proved again, and {left:,} beyond the budget"
        )


def _faults_of_records(folder: Path, file: DatasetFile) -> list[str]:
    """The ways in which coverage does not follow from the shard log, or a loader's check fails."""
    if file.name in DERIVED_TABLES:
        return list(derived_tables.derive(Store(folder), DERIVED_TABLES[file.name]).faults)
    loader = loader_for(file.name)
    try:
        entries = staging.read(file.rows)
        stored = {each.table_name: each for each in file.coverage}
        faults = [
            f"the coverage of {derived.table_name} does not follow from the shard log"
            for derived in staging.coverage_of(loader, entries)
            if _figures(stored.get(derived.table_name)) != _figures(derived)
        ]
        loader.check(file.rows)
    except (BuildFailed, NotBuilt) as error:
        return [str(error)]
    return faults


def _figures(coverage: Coverage | None) -> object:
    """A coverage row without its statement, which a later release may word differently."""
    return coverage and (
        coverage.bounds,
        coverage.row_count,
        coverage.unknown_count,
        coverage.fingerprint,
    )


def _read_through(
    file: DatasetFile, coverage: Coverage, chosen: list[int], report: Report
) -> list[Row]:
    """Count and hash every row, and return those at the places chosen."""
    from loaders.runner.fingerprint import fingerprint

    if file.name in DERIVED_TABLES:  # nothing was recorded to compare with
        report.checked = f"{coverage.row_count:,} rows derived afresh"
        rows = [row for batch in file.batches(coverage.table_name) for row in batch.to_pylist()]
        return [rows[place] for place in chosen if place < len(rows)]
    tables = loader_for(file.name).tables
    verdicts = {each.verdict for each in tables if each.name == coverage.table_name}
    count = unknown = digest = 0
    picked: list[Row] = []
    for batch in file.batches(coverage.table_name):
        for place in sorted(place for place in chosen if 0 <= place - count < len(batch)):
            picked += batch.slice(place - count, 1).to_pylist()
        count += len(batch)
        unknown += sum(batch[name].null_count for name in verdicts.intersection(batch.column_names))
        digest += fingerprint(batch)
    for what, found, recorded in (
        ("number of rows", f"{count:,}", f"{coverage.row_count:,}"),
        ("number of unknown rows", f"{unknown:,}", f"{coverage.unknown_count:,}"),
        ("fingerprint", f"{digest % 2**64:016x}", coverage.fingerprint),
    ):
        if found != recorded:
            report.faults.append(f"its {what} is {found}, and coverage says {recorded}")
    report.checked = f"{count:,} rows counted and hashed"
    return picked


def _recheck(rows: list[Row], recheck: Recheck, report: Report) -> None:
    wrong, beyond = [], 0
    for row in rows:
        name = ", ".join(str(row[column]) for column in recheck.key)
        try:
            expected = recheck.expected(row)
        except OverBudget:
            beyond += 1
            continue
        except (Error, LookupError, TypeError, ValueError) as error:
            wrong.append(f"the row {name} cannot be read: {error}")
            continue
        wrong += [
            f"in the row {name}, {column} is {row[column]} and should be {value}"
            for column, value in expected.items()
            if column in row and row[column] != value
        ]
    report.faults += wrong[:_MOST_NAMED]
    if len(wrong) > _MOST_NAMED:
        report.faults.append(f"{len(wrong) - _MOST_NAMED:,} more values are wrong")
    done, limit = ("proved", "budget") if recheck.by_solver else ("worked out", "plain methods")
    report.checked += f"; {len(rows) - beyond:,} {done} again"
    if beyond:
        report.checked += f", and {beyond:,} more sampled that are beyond the {limit}"
