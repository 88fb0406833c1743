"""Reproducing a bundle: build what it needs, prove its own results again, and compare its rows.

The query runs in a folder of its own. That holds the datasets at just the bundle's bounds, and the
bundle's results, which never enter the user's knowledge base.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from kb import rulesets
from kb.core.budget import budget, now
from kb.core.errors import BadInput, NotBuilt
from kb.own_results import Step
from kb.query.export import rules
from kb.query.jobs import query_pool
from kb.query.reproduce import Unpacked, compare, unpack
from kb.registry import SUBJECTS
from kb.store.datasets import DatasetFile, host
from kb.store.folder import dataset_path, link_file
from kb.text.messages import short
from kb.workers.tempdir import TempDir, sweep
from kb.workers.worker import ResourceLimits
from loaders.loader import Bounds, Loader, loader_for, widest

_ANY_DISK = 1 << 50


@dataclass(frozen=True, kw_only=True)
class Reproduction:
    """The settings of `cgtkb reproduce`. Sizes are in bytes.

    The proofs together get `seconds`, and so does the query. `build` builds a dataset in a folder,
    and says whether it succeeded.
    """

    folder: Path
    seconds: float
    memory: int
    most_bytes: int
    build: Callable[[Path, Loader, Bounds], bool]

    def steps(self, path: Path) -> Iterator[Step]:
        """Each step as it ends. After a failure that leaves nothing to compare, no more follow."""
        self.folder.mkdir(parents=True, exist_ok=True)
        sweep(self.folder)
        with closing(TempDir(self.folder)) as temporary:
            given = unpack(path, temporary.path, self.most_bytes)
            yield _description(given)
            yield (step := given.hashes())
            if step.status != "failed" and (files := given.rules):
                yield (step := _rules(files))
                if step.status != "ok":
                    return
            # A dataset with no bound left had only rows that the query does not need.
            wanted = {
                name: bounds
                for name, bounds in given.manifest.dataset_bounds.items()
                if bounds or name != rules.DATASET
            }
            for dataset in given.needs.datasets:
                if dataset in wanted and step.status != "failed":
                    yield (step := self._provide(loader_for(dataset), wanted[dataset], given))
            if step.status == "failed":
                return
            yield from self._own_results(given)
            limits = ResourceLimits(self.memory, _ANY_DISK)
            with closing(query_pool(given.folder, 1, limits, given.folder)) as pool:
                yield from compare(pool, given, self.seconds)

    def _provide(self, loader: Loader, bounds: Bounds, given: Unpacked) -> Step:
        """Put the dataset in the bundle's folder. It is kept too, unless a larger one is there."""
        part = f"dataset {loader.name}"
        said = short(", ".join(f"{name} = {value}" for name, value in bounds.items()), 200)
        declared = bounds
        if (held := _bounds_in(self.folder, loader.name)) != bounds:
            try:
                declared = loader.requested("tiny", bounds)
                for name in bounds.keys() - declared.keys():
                    loader.accept(name, bounds[name])
                if not (loader.withdraw or declared.keys() <= bounds.keys()):
                    raise BadInput("they are not this release's")
            except BadInput as error:
                return Step(part, "failed", f"it cannot be built to the bounds {said}: {error}")
            # What its author tabulated must not enter the user's dataset, or replace rows there.
            is_larger = widest(held, bounds) != bounds or declared != bounds
            if not is_larger and not self.build(self.folder, loader, bounds):
                return Step(part, "failed", "it was not built")
        if _bounds_in(self.folder, loader.name) == bounds:
            link_file(
                dataset_path(self.folder, loader.name), dataset_path(given.folder, loader.name)
            )
            return Step(part, "ok", f"{'found with' if held == bounds else 'built to'} {said}")
        if not self.build(given.folder, loader, bounds):
            return Step(part, "failed", "it was not built")
        why = "yours is larger" if declared == bounds else "it has its author's own rows"
        return Step(part, "ok", f"built to {said} for this run alone, since {why}")

    def _own_results(self, given: Unpacked) -> Iterator[Step]:
        """Prove all that the bundle holds, whether or not its query seems to need it."""
        with budget(self.seconds, now()):
            for own in filter(None, (subject.own_results for subject in SUBJECTS)):
                yield from own.prove(given.folder, self.memory)
        for own, deduces in given.needs.own if given.manifest.own_results is None else ():
            for result in own.gather(self.folder, deduces):
                link_file(self.folder / result.file, given.folder / result.file)
            why = "the query reads its author's own, and a bundle of that release holds none"
            yield Step("solves", "note", f"{why}; those in your knowledge base are used instead")


def _description(given: Unpacked) -> Step:
    values = [f"with ${name} = {value!r}" for name, value in given.query.plain_parameters.items()]
    head = f"it says that cgtkb {short(given.manifest.version, 20)} made it by this query:"
    return Step("bundle", "ok", "\n".join([head, given.query.text, *values]))


def _rules(files: dict[str, Path]) -> Step:
    """Check that the user has named a copy of each ruleset's file. The bundle's never run."""
    loaded = {each.name: each.source for each in rulesets.own()}
    if missing := [f"{rules.FOLDER}/{name}.py" for name in files if name not in loaded]:
        flags = " ".join(f"--rules {each}" for each in missing)
        why = f"its rows rest on the Python code in {', '.join(missing)}, which was not run"
        return Step("rules", "inconclusive", f"{why}. Unzip it, read that, and then add {flags}")
    for name, file in files.items():
        if (loaded[name] or "").encode() != file.read_bytes():
            return Step("rules", "failed", f"your file of {name} is not the bundle's")
    return Step("rules", "ok", f"your file is the bundle's, for {', '.join(files)}")


def _bounds_in(folder: Path, dataset: str) -> Bounds:
    with suppress(NotBuilt), host() as connection:
        return DatasetFile(connection, folder, dataset).bounds
    return {}
