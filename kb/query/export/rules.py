"""The user's rulesets that a query's rows rest on, so that a bundle holds the files of no others.

Each is left out in turn, from a copy of the dataset `rulesets` and from those that are loaded, and
stays out if the rows are the same.
"""

import shutil
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path

from kb import rulesets
from kb.core import resources
from kb.core.errors import BadInput, Error, NotBuilt
from kb.store.datasets import DatasetFile, host
from kb.store.folder import SOLVES, dataset_path, link_file
from kb.store.quoting import literal

DATASET = "rulesets"
# The folder of a bundle that has the files.
FOLDER = "rules"


def needed(
    source: Path, copy: Path, datasets: Collection[str], rows_in: Callable[[Path], object]
) -> tuple[Path, dict[str, str]]:
    """Return a knowledge base with only the rulesets that are needed, and the file of each."""
    stored, keys = _stored(source) if DATASET in datasets else ({}, {})
    loaded = {each.name: each.source for each in rulesets.own()}
    if not (kept := sorted(stored | loaded)):
        return source, {}
    rows, folder = rows_in(source), source
    for name in list(kept):
        others = [each for each in kept if each != name]
        trial = copy / name
        _lay_out(source, trial, [key for each, key in keys.items() if each not in others])
        with suppress(Error), rulesets.only(others):
            if rows_in(trial) == rows:
                kept, folder = others, trial
    for name in kept:
        if name in stored and loaded.get(name, stored[name]) != stored[name]:
            raise BadInput(
                f"the file of {name} has changed since its rows were stored; tabulate it again"
            )
    return folder, {name: text for name in kept if (text := (loaded | stored)[name])}


def _stored(folder: Path) -> tuple[dict[str, str], dict[str, str]]:
    """Return the file of each of the user's stored rulesets, and its key among the bounds."""
    with suppress(NotBuilt), host() as connection:
        file = DatasetFile(connection, folder, DATASET)
        texts = dict(file.rows("rulesets/stored.sql"))
        return texts, {key.partition("@")[0]: key for key in file.bounds if "@" in key}
    return {}, {}


def _lay_out(source: Path, copy: Path, left_out: list[str]) -> None:
    copy.mkdir(parents=True)
    trimmed = dataset_path(copy, DATASET)
    for dataset in source.glob("*.duckdb"):
        is_changed = left_out and dataset.name == trimmed.name
        (shutil.copyfile if is_changed else link_file)(dataset, copy / dataset.name)
    if (source / SOLVES).is_dir():
        shutil.copytree(source / SOLVES, copy / SOLVES, copy_function=_link)
    for key in left_out:
        with host() as connection:
            connection.execute(f"ATTACH {literal(trimmed)} AS trimmed (TYPE duckdb); USE trimmed")
            connection.execute("SET VARIABLE name = ?", [key.partition("@")[0]])
            connection.execute("SET VARIABLE bound = ?", [key])
            connection.execute(resources.read("sql/rulesets/leave_out.sql"))


def _link(source: str, target: str) -> None:
    link_file(Path(source), Path(target))
