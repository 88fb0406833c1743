"""A zip archive to cite: the rows, the query, and what a referee needs to regenerate them."""

import csv
import hashlib
import io
import json
import re
import shutil
import zipfile
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeVar, cast

from kb import citation
from kb.core import resources
from kb.core.errors import BadInput, NotBuilt, SqlError
from kb.core.version import __version__
from kb.own_results import OwnResult, OwnResults
from kb.query.execution import BoundQuery
from kb.query.export import duckdb_copy, rules
from kb.query.functions import answer_function
from kb.query.jobs import QueryContext
from kb.query.query import Numeral, Query, Written
from kb.registry import DATASET_OF_TABLE, DATASETS, SUBJECTS
from kb.store.datasets import Coverage, Store
from kb.store.folder import SOLVES, link_file
from kb.store.quoting import literal
from kb.text import jsontext
from kb.text.messages import counted
from kb.text.spreadsheet import as_text

# Finding which of the user's own results a query's rows rest on, so that a bundle holds no other.
# The query is run again on a copy of the knowledge base, with ever fewer results. One is left out
# whenever the rows stay the same without it. That needs no knowledge of what the query does.


_T = TypeVar("_T")

# If the rows name more results than this, those are taken without trying each.
_MOST_TRIED = 32

Wanted = Sequence[tuple[OwnResults, bool]]


def trimmed_copy(
    context: QueryContext, query: Query, wanted: Wanted, copy: Path
) -> list[OwnResult]:
    """Make a knowledge base in `copy` with only the results that the rows need, and list those."""
    source, snapshot = context.store.folder, copy.with_name(f"{copy.name}-all")
    copy.mkdir()
    for dataset in source.glob("*.duckdb"):
        link_file(dataset, copy / dataset.name)
    # A solve that is running may change the user's files meanwhile.
    for own, deduces in wanted:
        own.copy(own.gather(source, deduces), source, snapshot)
    owners = {each: own for own, deduces in wanted for each in own.gather(snapshot, deduces)}

    def lay_out(results: Sequence[OwnResult]) -> None:
        shutil.rmtree(copy / SOLVES, ignore_errors=True)
        for own, _ in wanted:
            own.copy([each for each in results if owners[each] is own], snapshot, copy)

    def digest(results: Sequence[OwnResult]) -> object:
        lay_out([each._replace(certificate=None) for each in results])
        return _digest(context, query, copy)

    def gives_the_rows(results: Sequence[OwnResult]) -> bool:
        try:
            return digest(results) == rows
        except SqlError:
            return False

    every, needed = list(owners), []
    owners |= {each._replace(certificate=None): own for each, own in owners.items()}
    rows = digest(every) if every else None
    if every and not gives_the_rows([]):
        if not gives_the_rows(every):
            raise BadInput(
                "the query's rows differ from run to run, so which of your own results they rest "
                "on cannot be told; end it with an ORDER BY, and leave out random()"
            )
        named = _named(context, query, copy, every)
        taken = [each for each in every if each.about in named and len(named) > _MOST_TRIED]
        rest = [each for each in every if not (taken and each.about in named)]
        needed = taken + fewest(rest, lambda some: gives_the_rows(taken + some))
    lay_out(needed)
    return sorted(needed, key=lambda each: each.file)


def _digest(context: QueryContext, query: Query, folder: Path) -> object:
    """Return a hash of the rows that a query gives in a knowledge base, whatever their order."""
    with context.sandbox(folder=folder).bind(query) as whole:
        bound = whole.repeatable()
        row = ", ".join(f"CAST({cell} AS VARCHAR)" for cell, _ in bound.cells)
        summed = f"SELECT count(*), sum(hash(to_json([{row}]))) FROM {bound.source}"
        return bound.columns, bound.execute(summed).fetchall()


def _named(context: QueryContext, query: Query, copy: Path, results: list[OwnResult]) -> set[str]:
    """Return the labels of these results that stand in a cell of the rows."""
    labels = ", ".join(literal(each.about) for each in results)
    with context.sandbox(folder=copy).bind(query) as bound:
        texts = ", ".join(cell for cell, kind in bound.cells if kind.id == "varchar") or "''"
        cells = f"SELECT unnest([{texts}]) AS cell FROM {bound.source}"
        found = bound.execute(f"SELECT DISTINCT cell FROM ({cells}) WHERE cell IN ({labels})")
        return {label for (label,) in found.fetchall()}


def fewest(items: list[_T], suffice: Callable[[list[_T]], bool]) -> list[_T]:
    """Return some of the items that suffice, given that all do, by dropping ever smaller runs.

    >>> fewest(list(range(100)), lambda some: {7, 60} <= set(some))
    [7, 60]
    """
    kept, runs = dict.fromkeys(range(len(items))), [range(len(items))] if items else []
    while runs:
        run = runs.pop()
        others = dict.fromkeys(place for place in kept if place not in run)
        if suffice([items[place] for place in others]):
            kept = others
        elif len(run) > 1:
            runs += run[: len(run) // 2], run[len(run) // 2 :]
    return [items[place] for place in kept]


# Every member has the earliest date that zip can hold, so that two bundles can be compared.
_DATE = (1980, 1, 1, 0, 0, 0)
_MOST_NAMED = 10
# The folder of the user's own tables.
TABLES = "tables"


class _Appending(io.RawIOBase):
    """A file that cannot seek, so that zipfile never goes back to mend a header."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file

    def write(self, data: Any) -> int:
        return self._file.write(data)


class Needs(NamedTuple):
    """The datasets and own results that a query depends on, and whether it reads deductions."""

    datasets: list[str]
    own: list[tuple[OwnResults, bool]]


def needs(text: str, tables: Collection[str]) -> Needs:
    """What a query that reads these tables depends on. The table `coverage` depends on all."""
    read = DATASET_OF_TABLE if "coverage" in tables else tables
    used = {*read, *re.findall(r"(\w+)\W*\(", text.lower())}
    datasets, own = {DATASET_OF_TABLE.get(table) for table in read}, []
    for subject in SUBJECTS:
        # An answer's basis says whether it was stored.
        answers = any(answer_function(game.lookup) in used for game in subject.games)
        datasets.update(subject.datasets if answers else ())
        if results := subject.own_results:
            deduces = answers or not used.isdisjoint(results.deduced_by)
            datasets.update(subject.datasets if deduces else ())
            if deduces or not used.isdisjoint(results.listed_by):
                own.append((results, deduces))
    return Needs([name for name in DATASETS if name in datasets], own)


def write(context: QueryContext, query: Query, path: Path) -> Written:
    """Write a bundle of a query. Of the user's results and rulesets it holds those it needs."""
    with context.sandbox().bind(query) as bound:
        needed = needs(bound.text, bound.tables)
    (folder := path.parent / "bundle").mkdir()
    source, results = context.store.folder, []
    if needed.own:
        results = trimmed_copy(context, query, needed.own, source := path.parent / "trimmed")
    rows_in = partial(_digest, context, query)
    source, files = rules.needed(source, path.parent / "trials", needed.datasets, rows_in)
    for name, text in files.items():
        (folder / rules.FOLDER).mkdir(exist_ok=True)
        (folder / rules.FOLDER / f"{name}.py").write_bytes(text.encode())
    with context.sandbox(folder=source).bind(query) as bound:
        context.notify(bound.coverage)
        if results:
            shutil.copytree(source / SOLVES, folder / SOLVES, ignore=shutil.ignore_patterns(".*"))
        written = _write_files(bound.repeatable(), folder, Store(source), needed, results)
    _pack(folder, path)
    return written


def _write_files(
    bound: BoundQuery, folder: Path, store: Store, needed: Needs, results: list[OwnResult]
) -> Written:
    count, tables = write_data(bound, folder), tables_read(bound)
    texts = {
        "query.sql": f"{bound.query.text.strip()}\n",
        "columns.csv": _definitions(bound, tables),
        "citation.bib": _citation(tables, sha256(folder / "data.csv")),
        "LICENSE.txt": citation.terms(set(re.findall(r"\w+", bound.query.text.lower()))),
        **({"README.txt": _readme(results)} if results else {}),
    }
    for name, text in texts.items():
        (folder / name).write_bytes(text.encode())
    more: dict[str, object] = {
        "datasets": _bounds(store, needed),
        "own_results": [each._asdict() for each in results],
    }
    # A file that the query does not read is none of the referee's business.
    if own := [each for each in bound.query.tables if each.name in bound.tables]:
        (folder / TABLES).mkdir()
        for each in own:
            (folder / TABLES / f"{each.name}{each.suffix}").write_bytes(each.file)
        more["sheets"] = {each.name: each.sheet for each in own if each.sheet}
    (folder / "manifest.json").write_bytes(_manifest(bound, tables, count, folder, more).encode())
    return Written(count, False, bound.coverage, _warning(results, needed))


def _members(folder: Path) -> list[str]:
    files = filter(Path.is_file, folder.rglob("*"))
    return sorted(path.relative_to(folder).as_posix() for path in files)


def _pack(folder: Path, path: Path) -> None:
    with path.open("wb") as file, zipfile.ZipFile(cast(BinaryIO, _Appending(file)), "w") as archive:
        for name in _members(folder):
            entry, member = zipfile.ZipInfo(name, _DATE), folder / name
            entry.file_size, entry.external_attr = member.stat().st_size, 0o100644 << 16
            entry.create_system, entry.compress_type = 3, zipfile.ZIP_DEFLATED
            with member.open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target, 1 << 20)


def _bounds(store: Store, needed: Needs) -> dict[str, dict[str, int]]:
    found = {}
    for dataset in needed.datasets:
        with suppress(NotBuilt):
            found[dataset] = store.open(dataset).bounds
    return found


def _warning(results: list[OwnResult], needed: Needs) -> str | None:
    if not (bare := [each.about for each in results if not each.certificate]):
        return None
    more = f", and {len(bare) - _MOST_NAMED:,} more" if len(bare) > _MOST_NAMED else ""
    return (
        f"the bundle holds {counted(len(results), 'result')} of your own, and no certificate for "
        f"{', '.join(bare[:_MOST_NAMED])}{more}. To reproduce it, those must be solved again. "
        + " ".join(own.advice for own, _ in needed.own)
    )


def _readme(results: list[OwnResult]) -> str:
    lines = [
        "The query reads results of the author's own, which are in this bundle.",
        "`cgtkb reproduce BUNDLE.zip` checks each certificate, and solves again what has none.",
        "",
        *(f"{each.about}: {each.certificate or 'NO CERTIFICATE'}" for each in results),
    ]
    return "\n".join(lines) + "\n"


def write_data(bound: BoundQuery, folder: Path) -> int:
    """Write the rows. The CSV is made from the Parquet file, so the two always agree."""
    parquet = folder / "data.parquet"
    count = duckdb_copy.write_parquet(bound, parquet)
    # Parquet has no type for some values, which get their own back here.
    columns = ", ".join(f"CAST({cell} AS {kind})" for cell, kind in bound.cells)
    again = f"SELECT {columns} FROM read_parquet({literal(parquet)}, hive_partitioning = false)"
    duckdb_copy.write_csv(bound.reading(again), folder / "data.csv")
    return count


def tables_read(bound: BoundQuery) -> list[Coverage]:
    """The coverage of each table that the query reads."""
    rows = bound.cursor.execute(resources.read("sql/store/coverage.sql")).fetchall()
    return [
        Coverage(name, statement, json.loads(bounds), *rest)
        for name, statement, bounds, *rest in rows
        if name in bound.coverage
    ]


def _definitions(bound: BoundQuery, tables: list[Coverage]) -> str:
    """The text of columns.csv: the result's columns, then those of each table that it reads."""
    text = io.StringIO()
    rows = [("table", "column", "type", "description")]
    columns_of = resources.read("sql/store/described_columns.sql")
    defined = [
        (table.table_name, *column)
        for table in tables
        for column in bound.cursor.execute(columns_of, {"table": table.table_name}).fetchall()
    ]
    for name, kind in zip(duckdb_copy.distinct(bound.columns), bound.types, strict=True):
        sources = [f"{table}.{name}" for table, column, *_ in defined if column == name]
        meaning = f"Named as {' and '.join(sources)}, below." if sources else "See query.sql."
        rows.append(("result", as_text(name), str(kind), meaning))
    csv.writer(text, lineterminator="\n").writerows(rows + defined)
    return text.getvalue()


def _citation(tables: list[Coverage], digest: str) -> str:
    read = [f"{each.table_name} (fingerprint {each.fingerprint})" for each in tables]
    note = f"Query over {', '.join(read)}. " if read else ""
    return citation.bibtex(f"cgtkb-{digest[:8]}", f"{note}SHA-256 of data.csv: {digest}")


def _manifest(
    bound: BoundQuery, tables: list[Coverage], count: int, folder: Path, more: Mapping[str, object]
) -> str:
    manifest = {
        "version": __version__,
        "row_count": count,
        "truncated": False,
        "dialect": bound.query.dialect,
        "parameters": bound.query.plain_parameters,
        "numerals": bound.query.numerals,
        "sha256": {name: sha256(folder / name) for name in _members(folder)},
        "coverage": bound.coverage,
        "fingerprints": {table.table_name: table.fingerprint for table in tables},
        "bounds": {table.table_name: table.bounds for table in tables},
        "format_versions": {table.table_name: table.version for table in tables},
        **more,
    }
    return json.dumps(json.loads(jsontext.dumps(manifest)), indent=2) + "\n"


def recorded_query(text: str, manifest: Mapping[str, Any]) -> Query:
    """The query that made a bundle, from its query.sql and its manifest.

    A manifest with no `numerals` is from a release that bound integers as such and all else as
    text. JSON holds an integer past 2^53 as a string.
    """

    def value(name: str, recorded: int | str) -> int | str:
        if "numerals" in manifest:
            return Numeral(recorded) if name in manifest["numerals"] else recorded
        number = Numeral(recorded).plain
        is_wide = isinstance(number, int) and jsontext.EXACT < abs(number) < 2**127
        return number if is_wide else recorded

    values = {name: value(name, each) for name, each in manifest["parameters"].items()}
    return Query(text, values, manifest["dialect"])


def sha256(path: Path) -> str:
    """The hash of a file, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
