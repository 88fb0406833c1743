"""The declaration of a dataset for the runner: its bounds, shards and tables."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from kb.core import resources
from kb.core.errors import BadInput, quoted
from kb.registry import DATASETS

if TYPE_CHECKING:
    import pyarrow as pa


# What a dataset tells the runner.
# A loader's module is imported by every build, so it leaves numba and pyarrow until `prepare`.


Profile = Literal["tiny", "standard", "full"]
Bounds = Mapping[str, int]
_Input = TypeVar("_Input")


class BuildFailed(Exception):
    """The build stopped, and the published dataset is as it was."""


@dataclass(frozen=True)
class Bound:
    """A bound on a dataset's size, such as the greatest genus. It is never a time.

    Its name, which no other dataset may use, gives `build` and `serve` a flag.
    """

    name: str
    meaning: str
    profiles: Mapping[Profile, int]
    greatest: int

    @property
    def flag(self) -> str:
        """Its flag in `build` and `serve`."""
        return "--" + self.name.replace("_", "-")

    def choose(self, profile: Profile, given: int | None) -> int:
        """The value given, once checked, or else the profile's."""
        if given is None:
            return self.profiles[profile]
        if not 1 <= given <= self.greatest:
            raise BadInput(f"{self.flag} must be from 1 to {self.greatest}, not {given}")
        return given


@dataclass(frozen=True)
class Shard:
    """Rows that are computed and committed together.

    `name` goes into the shard log, so it must mean the same rows in every release of one format.
    `bounds` are the least whose plan holds the shard. `weight` is its share of a progress bar.
    """

    name: str
    bounds: Bounds
    weight: float = 1
    part: int = 0


@dataclass(frozen=True)
class Table:
    """A public table.

    `storage` is where its rows go, when it is a view. `statement` says what it is complete for at
    some bounds. A row counts as unknown when its column `verdict` is NULL. `prune` names a file
    under sql/ that deletes, and returns, the rows that those of other shards supersede. `details`
    names one that selects the end of the statement, from the rows.
    """

    name: str
    statement: Callable[[Bounds], str]
    storage: str | None = None
    verdict: str = "outcome"
    prune: str | None = None
    details: str | None = None


Compute = Callable[[Shard], Mapping[str, "pa.Table"]]
RunSql = Callable[[str], list[tuple[int, ...]]]


@dataclass(frozen=True)
class GatherThenCompute(Generic[_Input]):
    """A shard's computation in two steps: one that reads local data, and one that can run anywhere.

    Only `finish` and one shard's input are sent to another process.
    """

    gather: Callable[[Shard], _Input]
    finish: Callable[[_Input, Shard], Mapping[str, pa.Table]]

    def __call__(self, shard: Shard) -> Mapping[str, pa.Table]:
        return self.finish(self.gather(shard), shard)


def _refuse(bound: str, value: int) -> None:
    raise BadInput("they are not this release's; a --catalogue must be built first")


@dataclass(frozen=True)
class Loader:
    """How to build one dataset.

    `plan` lists the shards in the order of storage; larger bounds only add shards at the end.

    `prepare` does the work that all shards share, and returns the function that computes one: for
    each public table, its columns and those of its storage. That function runs in threads, unless
    `processes` is set, for shards that hold the interpreter's lock. It must be picklable, or be
    `GatherThenCompute`, since it may be sent to another process or to a cluster.
    `solves_in_prepare` says that the shards only write out what `prepare` found, so that a cluster
    is of little help. `standard_seconds` is about how long it takes in a first build of `standard`
    on two cores, from which visitors are told how long to wait.

    `check` gets a way to run a file under sql/ on the finished data, and raises BuildFailed.

    `supplies` says whether a shard of the plan for some bounds can be computed. One that needs a
    user's file cannot be when a later build, without that file, finds it unfinished.

    `keeps` takes the bounds of a file and whether it is being rebuilt, and gives those that stay.
    A loader that keeps only some needs `withdraw`, which names a file under sql/ that deletes the
    rows of one `{shard}`; its plans then need not only grow. `accept` checks a bound that is not
    among `bounds`, and raises BadInput unless a build can meet it with no file of data.

    `format_version` is the format that it writes. When its columns or their values change, it takes
    the next `kb.store.datasets.NEWEST_FORMAT`, and `upgrade` must then turn the rows of any older
    format into those that a fresh build would write. It gets a storage table's name, some of its
    rows, and their format. With no `upgrade`, the rows are computed again to the same bounds.
    """

    name: str
    bounds: tuple[Bound, ...]
    tables: tuple[Table, ...]
    plan: Callable[[Bounds], list[Shard]]
    prepare: Callable[[Bounds], Compute]
    check: Callable[[RunSql], None] = lambda run_sql: None
    processes: bool = False
    solves_in_prepare: bool = False
    standard_seconds: float = 5
    supplies: Callable[[Bounds, Shard], bool] = lambda bounds, shard: True
    keeps: Callable[[Bounds, bool], Bounds] = lambda held, rebuild: {} if rebuild else held
    withdraw: str | None = None
    accept: Callable[[str, int], None] = _refuse
    format_version: int = 1
    upgrade: Callable[[str, pa.Table, int], pa.Table] | None = None

    def requested(self, profile: Profile, given: Mapping[str, int | None]) -> Bounds:
        """The bounds to build to: those given, and the profile's for the rest."""
        return {bound.name: bound.choose(profile, given.get(bound.name)) for bound in self.bounds}


def widest(*all_bounds: Bounds) -> dict[str, int]:
    """The greatest value of each bound.

    >>> widest({"genus": 16}, {"genus": 26}, {})
    {'genus': 26}
    """
    names = dict.fromkeys(name for bounds in all_bounds for name in bounds)
    return {name: max(bounds.get(name, 0) for bounds in all_bounds) for name in names}


def check_counts(counted: Iterable[tuple[int, ...]], sequence: str) -> None:
    """Compare each (n, count) with the sequence, as far as its terms are known."""
    rows = csv.DictReader(resources.read("data/sylver_counts.csv").splitlines())
    cited = {int(row["n"]): int(row["count"]) for row in rows if row["sequence"] == sequence}
    for n, count in counted:
        if cited.get(n, count) != count:
            raise BuildFailed(f"{count:,} rows were found where {sequence}({n}) is {cited[n]:,}")


def loader_for(dataset: str) -> Loader:
    """The loader that builds a dataset. It is in the module of `loaders` that has that name."""
    if dataset not in DATASETS:
        raise BadInput(
            f"there is no dataset {quoted(dataset)}; the datasets are {', '.join(DATASETS)}"
        )
    loader: Loader = import_module(f"loaders.{dataset}").LOADER
    return loader
