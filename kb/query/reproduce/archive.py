"""Unpacking a bundle. Every name, size and field is checked before it is used."""

import re
import shutil
import zipfile
import zlib
from dataclasses import dataclass, field
from lzma import LZMAError
from pathlib import Path

import msgspec

from kb.core import limits
from kb.core.errors import BadInput, TooLarge, quoted
from kb.own_results import Step
from kb.query import dialects, guard
from kb.query.export import bundle
from kb.query.query import Query
from kb.registry import DATASET_OF_TABLE, SUBJECTS
from kb.text.messages import counted

MANIFEST, DATA = "manifest.json", ("data.csv", "data.parquet")

_MOST_FILES = 200_000
_LARGEST = {MANIFEST: 64 << 20, "query.sql": limits.TEXT_BYTES + 1}
_FIXED = (*_LARGEST, *DATA, "columns.csv", "citation.bib", "README.txt")
# What an archiver adds when a bundle is unpacked and packed again.
_ADDED = re.compile(r"__MACOSX/.*|(.*/)?(\.DS_Store|Thumbs\.db)?")
_DAMAGE = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, RuntimeError, UnicodeError)


@dataclass(frozen=True)
class Manifest:
    """The fields of manifest.json that are used. The first release wrote none with a default."""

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
    query = _query(text, manifest)
    return Unpacked(folder, list(members), manifest, query, _needs(query))


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files by name, without any one folder that holds them all."""
    listed = [each for each in archive.infolist() if not _ADDED.fullmatch(each.filename)]
    if len(listed) > _MOST_FILES:
        raise TooLarge(f"the bundle has more than {_MOST_FILES:,} files")
    tops = (re.fullmatch(rf"([^/.][^/]*/)?{MANIFEST}", each.filename) for each in listed)
    top = next((found[1] or "" for found in tops if found), "")
    own = [subject.own_results.paths for subject in SUBJECTS if subject.own_results]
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
    return bundle.needs(text, guard.check(text, {"coverage", *DATASET_OF_TABLE}, ()).tables)
