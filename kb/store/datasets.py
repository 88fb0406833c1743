"""Reading published dataset files, and noticing when a build replaces one."""

import json
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import duckdb

from kb.core import resources
from kb.core.errors import Error, NotBuilt, OutOfMemory
from kb.store import build_progress, mapped
from kb.store.folder import Folder, Identity, dataset_path, identity, locate
from kb.store.quoting import identifier, literal

if TYPE_CHECKING:
    import pyarrow as pa


class FormatChange(NamedTuple):
    """What a format changed in its dataset, and the last release that did not have it."""

    what: str
    last_release_before: str


# All datasets number their formats from one sequence. Each keeps its number until its own tables
# change, and then takes the next.
FORMAT_CHANGES = {
    2: FormatChange("the table groups gained the column description", "0.1.0 at commit 7a20d22"),
    3: FormatChange("the prover settles more positions", "0.1.0 at commit 7a20d22"),
    4: FormatChange(
        "the table groups gained the columns center_order, derived_order, exponent, "
        "is_supersolvable, sylow2_is_cyclic, sylow2_is_abelian and sylow2_is_normal",
        "0.1.0 at commit 4997b53",
    ),
}
NEWEST_FORMAT = max(FORMAT_CHANGES)

_T = TypeVar("_T")
_ROWS_AT_ONCE = 1 << 16


class Missing(NotBuilt):
    """The dataset has no file. `seconds_left` is about how long its build, if any, will take."""

    seconds_left: int | None = None

    @classmethod
    def of(cls, folder: Path, dataset: str) -> "Missing":
        """The error that says how to build a dataset, or how long to wait for it."""
        if progress := build_progress.read(folder, dataset):
            return cls.until(progress, f"the dataset {dataset} is being built")
        return cls(f"the dataset {dataset} is not built; run: cgtkb build {dataset}")

    @classmethod
    def until(cls, progress: build_progress.Progress, cause: str) -> "Missing":
        """The error that says how long to wait for a build."""
        error = cls(f"{cause}; try again in {progress.wait}")
        error.seconds_left = progress.seconds_left
        return error


class Damaged(NotBuilt):
    """The file is no dataset of any format, so a rebuild may replace it."""

    @classmethod
    def of(cls, dataset: str) -> "Damaged":
        """The error that names a dataset and the remedy."""
        return cls(
            f"the file of the dataset {dataset} cannot be read; "
            f"run: cgtkb build {dataset} --rebuild"
        )


@dataclass(frozen=True)
class Coverage:
    """A row of the table `coverage`."""

    table_name: str
    statement: str
    bounds: dict[str, int]
    row_count: int
    unknown_count: int
    version: int
    fingerprint: str


class DatasetFile:
    """One dataset as it was when opened, attached read-only. Threads may share it.

    It is attached to an in-memory host because `duckdb.connect(path)` returns the old file after a
    rename, for as long as any connection to that one lives in the process.
    """

    def __init__(self, host: duckdb.DuckDBPyConnection, folder: Path, name: str) -> None:
        self.name, self.catalog = name, f"{name}_dataset"
        self._host = host
        # Where `mapped` keeps its columns, if other processes are to share them.
        self.index_files: mapped.IndexFiles | None = None
        self.identity = identity(dataset_path(folder, name))
        self._derived: dict[object, object] = {}
        self._locks: dict[object, threading.Lock] = {}
        self._attach(folder)
        self.version = self._format()
        self.coverage = [
            Coverage(table, statement, json.loads(bounds), *rest)
            for table, statement, bounds, *rest in self.rows("store/coverage.sql")
        ]
        if not self.coverage:
            raise Damaged.of(self.name)
        self.bounds = self.coverage[0].bounds

    def rows(self, statement: str, **parameters: object) -> list[tuple[Any, ...]]:
        """The rows of a statement, which is given by its path under sql/."""
        with self._run(statement, parameters) as result:
            return result.fetchall()

    def columns(self, table: str, *names: str) -> list[tuple[Any, ...]]:
        """Some columns of every row of a small table."""
        with self._reading(), self._host.cursor() as cursor:
            return cursor.table(f"{self.catalog}.{table}").select(*names).fetchall()

    def arrays(self, statement: str, **parameters: object) -> dict[str, Any]:
        """As `rows`, with a numpy array for each column."""
        with self._run(statement, parameters) as result:
            return result.fetchnumpy()

    def stream(self, sql: str, values: Sequence[object] = ()) -> Iterator[tuple[Any, ...]]:
        """The rows of a query that is given as text, with a value for each of its marks."""
        with self._cursor() as cursor:
            cursor.execute(sql, values)
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                yield from rows

    def mapped(
        self, statement: str, read: Callable[[], dict[str, Any]] | None = None
    ) -> dict[str, memoryview]:
        """Return a statement's numeric columns, which have no NULL, as memory-mapped arrays.

        `read` may give other arrays that it makes from the statement's rows. The processes of a
        server share one copy.
        """
        read = read or partial(self.arrays, statement)
        if self.index_files:
            source = self.identity, [each.fingerprint for each in self.coverage]
            # With no room in the temporary folder, each process keeps a copy of its own.
            with suppress(OSError), self.index_files(f"{self.name} {statement}", source) as file:
                return mapped.columns(file, read)
        return {name: memoryview(array) for name, array in read().items()}

    def batches(self, table: str) -> Iterator["pa.Table"]:
        """Every row of a table, in its stored order, a batch at a time."""
        import pyarrow as pa

        with self._reading(), self._host.cursor() as cursor:
            rows = cursor.sql(f"FROM {self.catalog}.{identifier(table)}")
            try:
                for batch in rows.to_arrow_reader(_ROWS_AT_ONCE):
                    yield pa.Table.from_batches([batch])
            except OSError as error:  # how Arrow passes on DuckDB's error
                raise Damaged.of(self.name) from error

    def derived(self, make: Callable[["DatasetFile"], _T]) -> _T:
        """The value of `make(self)`, such as an index, computed once and dropped with the file."""
        if make not in self._derived:
            with self._locks.setdefault(make, threading.Lock()):
                if make not in self._derived:
                    self._derived[make] = make(self)
        return cast(_T, self._derived[make])

    def _attach(self, folder: Path) -> None:
        _require(folder, self.name)
        path = literal(dataset_path(folder, self.name))
        with self._reading():
            self._host.execute(f"ATTACH {path} AS {self.catalog} (READ_ONLY, TYPE duckdb)")

    def _format(self) -> int:
        found = self.rows("store/format.sql")
        if len(found) != 1 or found[0][0] != self.name:
            raise Damaged.of(self.name)
        if (version := found[0][1]) > NEWEST_FORMAT:
            raise NotBuilt(
                f"the dataset {self.name} has format {version}, and this release reads up to "
                f"{NEWEST_FORMAT}; upgrade cgtkb"
            )
        return int(version)

    @contextmanager
    def _run(
        self, statement: str, parameters: dict[str, object]
    ) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._cursor() as cursor:
            yield cursor.execute(resources.read(f"sql/{statement}"), parameters)

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._reading(), self._host.cursor() as cursor:
            yield cursor.execute(f"USE {self.catalog}")

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except duckdb.OutOfMemoryException as error:
            raise OutOfMemory(f"reading the dataset {self.name} needs more memory") from error
        except duckdb.Error as error:
            if "Could not set lock" in str(error):
                raise NotBuilt(
                    f"the dataset {self.name} is open for writing in another program; "
                    "close it there, or open it there read-only"
                ) from error
            # Windows refuses a file that is in use, and words the cause in the user's language.
            if "Cannot open file" in str(error):
                raise NotBuilt(
                    f"the file of the dataset {self.name} cannot be opened: it is open for writing "
                    "in another program, or this user may not read it"
                ) from error
            raise Damaged.of(self.name) from error


def damage_behind(error: Exception, datasets: Collection[str]) -> Damaged | None:
    """The error for a damaged file, if that is why DuckDB failed to read these datasets.

    DuckDB checks a block only when it reads it, and its message names no file.
    """
    if "Corrupt database file" not in str(error):
        return None
    if len(datasets) == 1:
        return Damaged.of(*datasets)
    return Damaged("the file of a dataset cannot be read; to learn which, run: cgtkb verify")


def _require(folder: Path, dataset: str) -> Identity:
    if (current := identity(dataset_path(folder, dataset))) is None:
        raise Missing.of(folder, dataset)
    return current


def host(**settings: str) -> duckdb.DuckDBPyConnection:
    """Open an empty in-memory database to attach files to, with no extensions or progress bar."""
    connection = duckdb.connect(config={"autoinstall_known_extensions": "false", **settings})
    # In Jupyter without ipywidgets the bar is off, and DuckDB refuses even to turn it off.
    with suppress(duckdb.InvalidInputException):
        connection.execute("SET enable_progress_bar = false")
    return connection


_TRUSTED_SECONDS = 0.001


class Store:
    """The dataset files in a folder. Each is opened on first use, and again once replaced.

    A `resident` store lives long enough to repay holding indexes in memory. It keeps the large
    ones in `index_files`, if that is set, and may take a millisecond to see a file replaced.
    """

    def __init__(self, folder: Folder = None, *, resident: bool = False) -> None:
        self.folder, self.resident = locate(folder), resident
        # Whether lookups read indexes. While `preload` makes those, they query the files instead.
        self.uses_indexes = resident
        self.index_files: mapped.IndexFiles | None = None
        self._open: dict[str, tuple[Identity, DatasetFile]] = {}
        self._seen: dict[str, tuple[Identity, float]] = {}
        self._lock = threading.Lock()

    def open(self, dataset: str) -> DatasetFile:
        """The current file of a dataset. Raises NotBuilt when it is missing or cannot be read."""
        current = self._identity(dataset)
        with self._lock:
            if dataset not in self._open or self._open[dataset][0] != current:
                self._open.pop(dataset, None)
                self._open[dataset] = current, self._attach(dataset)
            return self._open[dataset][1]

    def preload(self, makers_of: Mapping[str, Iterable[Callable[[DatasetFile], object]]]) -> None:
        """Make these indexes of each dataset, and let go of the files that have been replaced."""
        with self._lock:
            for dataset, (_, file) in list(self._open.items()):
                if file.identity != identity(dataset_path(self.folder, dataset)):
                    del self._open[dataset]
        self.uses_indexes = False
        try:
            for dataset, makers in makers_of.items():
                with suppress(Error):
                    for make in makers:
                        self.open(dataset).derived(make)
        finally:
            self.uses_indexes = self.resident

    def _identity(self, dataset: str) -> Identity:
        # A system call hands the interpreter's lock to another thread, which a busy server feels.
        current, until = self._seen.get(dataset, (None, 0.0))
        if (moment := time.monotonic()) >= until:
            current = _require(self.folder, dataset)
            self._seen[dataset] = current, moment + _TRUSTED_SECONDS * self.resident
        return current

    def _attach(self, dataset: str) -> DatasetFile:
        file = DatasetFile(host(), self.folder, dataset)
        file.index_files = self.index_files
        return file


class BriefStore(Store):
    """A store for a single lookup.

    Its files are attached to one DuckDB instance, since starting an instance takes 20 ms.
    """

    def __init__(self, folder: Folder = None) -> None:
        super().__init__(folder)
        self._host, self._attached = cache(host), set[str]()

    def _attach(self, dataset: str) -> DatasetFile:
        if dataset in self._attached:  # Its name is taken there.
            return super()._attach(dataset)
        self._attached.add(dataset)
        return DatasetFile(self._host(), self.folder, dataset)
