"""Checking a bundle: unpacking it safely, running its query again, and comparing the rows."""

import filecmp
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from lzma import LZMAError
from pathlib import Path

import duckdb
import msgspec

from kb.core import limits, resources
from kb.core.errors import BadInput, Error, OverBudget, TooLarge, quoted
from kb.own_results import Step
from kb.query import dialects, guard, own_tables
from kb.query.execution import BoundQuery, with_ties_broken
from kb.query.export import bundle, rules
from kb.query.jobs import QueryContext, QueryPool
from kb.query.query import Query
from kb.registry import DATASET_OF_TABLE, DERIVED_TABLES, SUBJECTS
from kb.store.datasets import FORMAT_CHANGES, Coverage
from kb.store.quoting import literal
from kb.text import encoding
from kb.text.messages import counted, short

MANIFEST, DATA = "manifest.json", ("data.csv", "data.parquet")

_MOST_FILES = 200_000
_LARGEST = {MANIFEST: 64 << 20, "query.sql": limits.TEXT_BYTES + 1}
_FIXED = (*_LARGEST, *DATA, "columns.csv", "citation.bib", "LICENSE.txt", "README.txt")
# What an archiver adds when a bundle is unpacked and packed again.
_ADDED = re.compile(r"__MACOSX/.*|(.*/)?(\.DS_Store|Thumbs\.db)?")
_OWN_TABLE = re.compile(rf"{bundle.TABLES}/([a-z0-9_]+)(\.[a-z0-9]+)")
_RULES = re.compile(rf"{rules.FOLDER}/([A-Za-z0-9_]{{3,40}})\.py")
_DAMAGE = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, RuntimeError, UnicodeError)


@dataclass(frozen=True)
class Manifest:
    """The fields of manifest.json that are used. Those with a default are absent in format 1."""

    version: str
    row_count: int
    truncated: bool
    dialect: str
    parameters: dict[str, int | str]
    sha256: dict[str, str]
    fingerprints: dict[str, str]
    bounds: dict[str, dict[str, int]]
    format_versions: dict[str, int]
    numerals: list[str] | None = None
    datasets: dict[str, dict[str, int]] = field(default_factory=dict)
    own_results: list[dict[str, str | None]] | None = None
    sheets: dict[str, str] = field(default_factory=dict)

    @property
    def dataset_bounds(self) -> dict[str, dict[str, int]]:
        """The bounds of each dataset that it names, itself or by a table."""
        read = {DATASET_OF_TABLE.get(table, table): each for table, each in self.bounds.items()}
        return self.datasets | read


@dataclass(frozen=True)
class Unpacked:
    """A bundle's files, in a folder. `needs` comes from the query, and not from the manifest."""

    folder: Path
    names: list[str]
    manifest: Manifest
    query: Query
    needs: bundle.Needs

    @property
    def rules(self) -> dict[str, Path]:
        """The file of each ruleset that it holds, by name. None is ever run."""
        found = filter(None, map(_RULES.fullmatch, self.names))
        return {each[1]: self.folder / each[0] for each in found}

    def hashes(self) -> Step:
        """Whether the files are as the manifest lists them. That finds accidents, not forgery."""
        listed, names = self.manifest.sha256, set(self.names) - {MANIFEST}
        both = sorted(names & listed.keys())
        faults = [f"{quoted(name, 200)} is missing" for name in sorted(listed.keys() - names)]
        faults += [f"{name} is not in the manifest" for name in sorted(names - listed.keys())]
        faults += [f"{n} was changed" for n in both if bundle.sha256(self.folder / n) != listed[n]]
        if faults:
            return Step("files", "failed", "; ".join(faults[:10]))
        return Step("files", "ok", f"{counted(len(names), 'file')}, each with the manifest's hash")


def unpack(path: Path, folder: Path, most_bytes: int) -> Unpacked:
    """Unpack a bundle into an empty folder. Raises BadInput or TooLarge for any other file."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file; give the bundle's zip archive")
    try:
        with zipfile.ZipFile(path) as archive:
            members = _members(archive)
            _check_sizes(members, most_bytes, shutil.disk_usage(folder).free)
            for name, member in members.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                # zipfile gives no more bytes than the size that was checked.
                with archive.open(member) as source, (folder / name).open("xb") as target:
                    shutil.copyfileobj(source, target, 1 << 20)
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
        text = (folder / "query.sql").read_bytes().decode().removesuffix("\n")
    except _DAMAGE as error:
        raise BadInput(f"{path} is no bundle, or is damaged or cut short: {error}") from None
    except msgspec.DecodeError as error:
        raise BadInput(f"the bundle's {MANIFEST} cannot be read: {error}") from None
    if manifest.row_count not in range(2**63):
        raise BadInput(f"the bundle's {MANIFEST} has a row_count that is no count")
    tables = (
        own_tables.read(
            found[1],
            encoding.read_bytes(folder / found[0]),
            manifest.sheets.get(found[1]),
            found[2],
        )
        for found in filter(None, map(_OWN_TABLE.fullmatch, members))
    )
    query = replace(_query(text, manifest), tables=tuple(tables))
    return Unpacked(folder, list(members), manifest, query, _needs(query))


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files by name, without any one folder that holds them all."""
    listed = [each for each in archive.infolist() if not _ADDED.fullmatch(each.filename)]
    if len(listed) > _MOST_FILES:
        raise TooLarge(f"the bundle has more than {_MOST_FILES:,} files")
    tops = (re.fullmatch(rf"([^/.][^/]*/)?{MANIFEST}", each.filename) for each in listed)
    top = next((found[1] or "" for found in tops if found), "")
    own = [subject.own_results.paths for subject in SUBJECTS if subject.own_results]
    own += _OWN_TABLE.pattern, _RULES.pattern
    members: dict[str, zipfile.ZipInfo] = {}
    for member in listed:
        name = member.filename.removeprefix(top)
        if name not in _FIXED and not any(re.fullmatch(pattern, name) for pattern in own):
            raise BadInput(f"the archive holds {quoted(name, 200)}, which is no file of a bundle")
        if members.setdefault(name, member) is not member:
            raise BadInput(f"the archive holds {name} twice")
    for name in sorted({*_LARGEST, *DATA} - members.keys()):
        raise BadInput(f"the archive is no bundle: it has no {name}")
    return members


def _check_sizes(members: dict[str, zipfile.ZipInfo], most: int, free: int) -> None:
    for name, largest in _LARGEST.items():
        if members[name].file_size > largest:
            raise TooLarge(f"the bundle's {name} has more than {largest:,} bytes")
    if (size := sum(each.file_size for each in members.values())) > min(most, free):
        remedy = "raise --max-size" if size > most else f"the disk has only {free >> 20:,} MB free"
        raise TooLarge(f"the bundle takes {size / 2**20:,.1f} MB when unpacked; {remedy}")


def _query(text: str, manifest: Manifest) -> Query:
    """The recorded query, within the limits of one that is typed."""
    typed = [(name, str(value)) for name, value in manifest.parameters.items()]
    recorded = {name: value for name, value in vars(manifest).items() if value is not None}
    checked = Query.of(text, typed, manifest.dialect)
    # A numeral is written into the query.
    for name in sorted(set(manifest.numerals or ()) - set(checked.numerals)):
        raise BadInput(f"the bundle's {MANIFEST} calls {quoted(name)} a number, and it is none")
    return bundle.recorded_query(text, recorded | {"dialect": checked.dialect})


def _needs(query: Query) -> bundle.Needs:
    is_ours = query.dialect == "duckdb"
    text = query.text if is_ours else dialects.to_duckdb(query.text, query.dialect)
    names = {"coverage", *DATASET_OF_TABLE, *(each.name for each in query.tables)}
    return bundle.needs(text, guard.check(text, names, ()).tables)


_MOST_SHOWN = 5


def compare(pool: QueryPool, given: Unpacked, seconds: float) -> list[Step]:
    """A step for each table that is read, and for each file of rows. Those files are moved away."""
    try:
        with pool.worker() as worker, worker.folder() as folder:
            for name in DATA:
                (given.folder / name).rename(folder / name)
            return worker.call(seconds, _compare, given.query, given.manifest, folder)
    except Error as error:
        return [
            Step("query", "inconclusive" if isinstance(error, OverBudget) else "failed", str(error))
        ]


def _compare(context: QueryContext, query: Query, manifest: Manifest, theirs: Path) -> list[Step]:
    (ours := theirs / "again").mkdir()
    with context.sandbox().bind(query) as whole:
        bound = whole.repeatable()
        count, tables = bundle.write_data(bound, ours), bundle.tables_read(bound)
        steps = [_fingerprint(table, manifest) for table in tables]
        gives = f"it gives {counted(count, 'row')}"
        if count == manifest.row_count:
            steps.append(Step("query", "ok", gives))
        elif manifest.truncated:
            cut = "the bundle was cut short, and a part of a result is no reproduction of it"
            steps.append(Step("query", "failed", f"{gives}, not {manifest.row_count:,}: {cut}"))
        else:
            steps.append(Step("query", "failed", f"{gives}, not {manifest.row_count:,}"))
        formats = manifest.format_versions
        older = [t for t in tables if formats.get(t.table_name, t.version) < t.version]
        steps += _rows(bound, theirs, ours, bool(older))
    if any(step.status == "failed" for step in steps):
        steps += (_changed_since(table, formats[table.table_name]) for table in older)
    return steps


def _changed_since(table: Coverage, recorded: int) -> Step:
    """Explain a failure that may be no fault of the bundle's."""
    change = FORMAT_CHANGES[table.version]
    return Step(
        "release",
        "note",
        f"the bundle read {table.table_name} in format {recorded}. In format {table.version} "
        f"{change.what}, so an honest bundle may differ. Reproduce it with cgtkb "
        f"{change.last_release_before}, the last release to write the earlier format",
    )


def _fingerprint(table: Coverage, manifest: Manifest) -> Step:
    """Compare a table's fingerprint with the manifest's.

    The step has our own statement of coverage, since the bundle's could say anything.
    """
    name, recorded = table.table_name, manifest.fingerprints.get(table.table_name)
    if recorded == table.fingerprint:
        return Step(name, "ok", f"its fingerprint is {recorded}, as recorded. {table.statement}")
    differs = f"its fingerprint is {table.fingerprint}, not {short(recorded, 20)}"
    if (version := manifest.format_versions.get(name, table.version)) != table.version:
        differs += f", since it has format {table.version} here and had {version}"
    is_held = manifest.own_results is not None and any(
        each.is_users and each.table == name for each in DERIVED_TABLES.values()
    )
    return Step(name, "failed" if is_held else "note", f"{differs}. {table.statement}")


def _rows(bound: BoundQuery, theirs: Path, ours: Path, is_older: bool) -> Iterator[Step]:
    """Compare the rows of the Parquet file.

    A table of a later format may have gained columns, which are then left out.
    """
    held, made = (bound.cursor.sql(f"FROM {_parquet(each)}").columns for each in (theirs, ours))
    places = [i for i, name in enumerate(made) if name in held or not is_older]
    if held != [made[i] for i in places]:
        yield Step("columns", "failed", f"the bundle has {short(held, 400)}, the query {made}")
        return
    if added := [name for name in made if name not in held]:
        yield Step("columns", "note", f"added since the bundle's release: {', '.join(added)}")
    is_ordered = with_ties_broken(bound.text, 1) != bound.text
    for name in DATA:
        if filecmp.cmp(theirs / name, ours / name, shallow=False):
            yield Step(name, "ok", "the same, byte for byte")
            continue
        sides = [
            _select(_csv(folder, len(names)) if name.endswith("csv") else _parquet(folder), some)
            for folder, names, some in ((theirs, held, range(len(held))), (ours, made, places))
        ]
        try:
            yield _difference(bound.cursor, name, *sides, is_ordered=is_ordered)
        except (duckdb.InvalidInputException, duckdb.ConversionException):
            yield Step(name, "failed", f"it is no table of {counted(len(held), 'column')}")


def _difference(
    cursor: duckdb.DuckDBPyConnection, name: str, theirs: str, ours: str, *, is_ordered: bool
) -> Step:
    def run(statement: str, one: str, other: str) -> list[tuple[int, str]]:
        text = resources.read(f"sql/store/{statement}.sql").format(one=one, other=other)
        return cursor.execute(text).fetchmany(_MOST_SHOWN)

    lines = []
    for where, sides in ("the bundle", (theirs, ours)), ("the result here", (ours, theirs)):
        if rows := run("rows_not_in", *sides):
            lines += [f"{counted(rows[0][0], 'row')} only in {where}:"]
            lines += [f"  {short(row, 200)}" for _, row in rows]
    if lines:
        return Step(name, "failed", "\n".join(lines))
    if run("rows_out_of_place", theirs, ours):
        return Step(name, "failed" if is_ordered else "ok", "the same rows, in another order")
    return Step(name, "ok", "the same rows")


def _select(source: str, places: range | list[int]) -> str:
    """A query with one column, `cells`: the list of the texts in these places of a row."""
    cells = ", ".join(f"CAST(#{place + 1} AS VARCHAR)" for place in places)
    return f"SELECT [{cells}] AS cells FROM {source}"


def _parquet(folder: Path) -> str:
    return f"read_parquet({literal(folder / 'data.parquet')}, hive_partitioning = false)"


def _csv(folder: Path, width: int) -> str:
    """Compare the rows of the CSV file, including its header."""
    columns = ", ".join(f"c{place}: 'VARCHAR'" for place in range(width))
    form = "auto_detect = false, header = false, allow_quoted_nulls = false, escape = '\"'"
    more = f"hive_partitioning = false, max_line_size = {1 << 24}, columns = {{{columns}}}"
    return f"read_csv({literal(folder / 'data.csv')}, {form}, {more})"
