"""What a knowledge base holds: the body of /datasets and of `cgtkb status`."""

from collections.abc import Iterable
from dataclasses import dataclass

from kb.core.errors import NotBuilt
from kb.registry import READABLE
from kb.store import build_progress
from kb.store.build_progress import Progress
from kb.store.datasets import Coverage, DatasetFile, Store


@dataclass(frozen=True)
class Column:
    """A column of a public table, with its comment from the schema."""

    name: str
    type: str
    description: str


@dataclass(frozen=True)
class TableInfo(Coverage):
    """A table as it is built: its coverage, its dataset and its columns."""

    dataset: str
    columns: list[Column]


@dataclass(frozen=True)
class Unavailable:
    """A dataset that cannot be read, and why."""

    dataset: str
    reason: str


@dataclass(frozen=True)
class Overview:
    """The tables that can be read, the datasets that cannot, and those that are being built."""

    tables: list[TableInfo]
    unavailable: list[Unavailable]
    building: list[Progress]


def overview(store: Store, datasets: Iterable[str] = READABLE) -> Overview:
    """What a knowledge base holds now. A derived table among `datasets` may be slow to make."""
    result = Overview([], [], [])
    for dataset in datasets:
        if progress := build_progress.read(store.folder, dataset):
            result.building.append(progress)
        try:
            result.tables.extend(store.open(dataset).derived(_tables))
        except NotBuilt as error:
            result.unavailable.append(Unavailable(dataset, str(error)))
    return result


def _tables(file: DatasetFile) -> list[TableInfo]:
    """A dataset's tables, in its subject's order, which has the chief table first."""
    places = {name: place for place, name in enumerate(READABLE[file.name])}
    return [
        TableInfo(
            **vars(coverage),
            dataset=file.name,
            columns=[
                Column(*row) for row in file.rows("store/columns.sql", table=coverage.table_name)
            ],
        )
        for coverage in sorted(file.coverage, key=lambda each: places.get(each.table_name, 0))
    ]
