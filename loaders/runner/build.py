"""A build of one dataset: plan, resume, compute, commit, check, publish."""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import duckdb

from kb.core.errors import Error, NotBuilt
from kb.core.progress import report
from kb.store.datasets import Damaged, DatasetFile, Missing, host
from kb.store.folder import dataset_path
from kb.workers.cluster import Cluster
from kb.workers.pool import Pool
from kb.workers.worker import JobContext
from loaders.loader import Bounds, BuildFailed, Loader, Shard, widest
from loaders.runner import shards
from loaders.runner.staging import Staging, begun, is_disk_full


def build(
    folder: Path,
    loader: Loader,
    requested: Bounds,
    *,
    workers: int | None = None,
    rebuild: bool = False,
    cluster: Cluster | None = None,
    pool: Pool[JobContext] | None = None,
) -> bool:
    """Grow the dataset to the bounds, and say whether that took any work.

    It never shrinks unless `rebuild` is set, which starts from what the loader `keeps`. A file of
    an older format is upgraded. With a `cluster` the shards are computed there, and all else here.
    Progress goes to `kb.core.progress`. Builds that follow one another may share a `pool` of
    `workers` processes.
    """
    if _published(folder, loader, rebuild).serves(requested):
        return False
    if "?" in str(folder):
        # DuckDB takes what follows for a URL's query, and would put its log in the wrong place.
        raise BuildFailed(f"DuckDB cannot write under {folder}, whose name has a question mark")
    workers = workers or os.cpu_count() or 1
    with _failures(loader), _lock(folder, loader):
        published = _published(folder, loader, rebuild)
        if published.serves(requested):
            return False
        wanted, is_damaged = widest(requested, published.bounds), published.is_damaged
        with closing(Staging(folder, loader, workers)) as staging:
            if rebuild or not (staging.resume() and _can_finish(staging, loader, wanted)):
                if published.bounds and (published.is_current or loader.upgrade):
                    try:
                        staging.start_from_published()
                    except Damaged:
                        if not rebuild:
                            raise
                        wanted, is_damaged = dict(requested), True
                        staging.start_empty()
                else:
                    staging.start_empty()
            # What the loader does not keep goes first, to be computed again if it is wanted.
            if (kept := loader.keeps(held := begun(staging.entries()), rebuild)) != held:
                staging.withdraw(loader.plan(kept))
            # An interrupted larger build may have begun a level, which is then finished too.
            bounds = widest(wanted, kept)
            staging.withdraw(loader.plan(bounds))
            _fill(staging, loader, bounds, workers, cluster, pool)
            report("checking", 1)
            if is_damaged and loader.withdraw:
                # It may hold rows of the user's, which this build could not carry over.
                damaged = dataset_path(folder, loader.name)
                shutil.copyfile(damaged, damaged.with_suffix(f".{time.time_ns()}.damaged"))
            staging.publish()
            report("published", 1)
    return True


def is_needed(folder: Path, loader: Loader, requested: Bounds) -> bool:
    """Whether a build would have work to do, or a failure to report."""
    with suppress(BuildFailed):
        return not _published(folder, loader, rebuild=False).serves(requested)
    return True


class _Published(NamedTuple):
    """The bounds that the published file is to be kept at, and whether its format is today's."""

    bounds: Bounds
    is_current: bool
    is_kept_whole: bool = True
    is_damaged: bool = False

    def serves(self, requested: Bounds) -> bool:
        is_sound = self.is_current and self.is_kept_whole
        return is_sound and widest(self.bounds, requested) == self.bounds


def _published(folder: Path, loader: Loader, rebuild: bool) -> _Published:
    """What is kept of the published file: no bounds if it is missing or is to be replaced."""
    try:
        with host() as connection:
            file = DatasetFile(connection, folder, loader.name)
    except NotBuilt as error:
        if isinstance(error, Missing) or (rebuild and isinstance(error, Damaged)):
            return _Published({}, True, is_damaged=isinstance(error, Damaged))
        raise BuildFailed(str(error)) from error
    if file.version > loader.format_version:
        raise BuildFailed(
            f"the dataset {loader.name} has format {file.version}, and this release writes "
            f"{loader.format_version}; upgrade cgtkb"
        )
    kept = loader.keeps(file.bounds, rebuild)
    return _Published(kept, file.version == loader.format_version, kept == file.bounds)


def _can_finish(staging: Staging, loader: Loader, requested: Bounds) -> bool:
    bounds = widest(requested, loader.keeps(begun(staging.entries()), False))
    return all(loader.supplies(bounds, shard) for shard in _pending(staging, loader.plan(bounds)))


def _pending(staging: Staging, plan: Sequence[Shard]) -> list[Shard]:
    done = {entry.shard for entry in staging.entries()}
    return [shard for shard in plan if shard.name not in done]


def _fill(
    staging: Staging,
    loader: Loader,
    bounds: Bounds,
    workers: int,
    cluster: Cluster | None,
    pool: Pool[JobContext] | None,
) -> None:
    plan = loader.plan(bounds)
    if not (pending := _pending(staging, plan)):
        return
    kept = len(plan) - len(pending)
    report(f"solving, with {kept} shards kept" if kept else "solving", None)
    layouts = {
        table.name: shards.Layout(
            staging.columns(table.name), table.verdict, storage, staging.columns(storage)
        )
        for table in loader.tables
        for storage in [table.storage or table.name]
    }
    # Off the main thread, a long kernel does not keep Ctrl-C waiting.
    with ThreadPoolExecutor(1) as thread:
        compute = thread.submit(loader.prepare, bounds).result()
    whole, left = _weight(plan), _weight(pending)
    spread = (
        partial(shards.run_on_cluster, cluster)
        if cluster
        else partial(shards.run_local, workers=workers, pool=pool)
    )
    with closing(spread(compute, layouts, pending, processes=loader.processes)) as finished:
        for each in finished:
            staging.commit(each.rows, each.entries)
            left -= each.shard.weight
            report(f"wrote {each.shard.name}", 1 - left / whole)


def _weight(some: Sequence[Shard]) -> float:
    return sum(shard.weight for shard in some)


@contextmanager
def _lock(folder: Path, loader: Loader) -> Iterator[None]:
    """Hold the dataset's lock. The system frees it when its process dies."""
    from filelock import FileLock, Timeout

    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / f".{loader.name}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        report("waiting for another build", None)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _failures(loader: Loader) -> Iterator[None]:
    try:
        yield
    except (BuildFailed, Error, OSError, MemoryError, duckdb.Error) as error:
        cause = "there is not enough memory" if isinstance(error, MemoryError) else error
        if is_disk_full(error):
            cause = "there is no room on the disk; make some, and the next build resumes"
        raise BuildFailed(
            f"the dataset {loader.name} was not built: {cause}. What was published is unchanged"
        ) from error
