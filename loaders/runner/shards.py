"""Computing shards side by side, and handing them over in the order of the plan."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from kb.workers.pool import Pool, WorkerDied
from kb.workers.worker import JobContext
from loaders.loader import BuildFailed, Compute, GatherThenCompute, Shard
from loaders.runner.staging import Entry

if TYPE_CHECKING:
    import pyarrow as pa

    from kb.workers.cluster import Cluster

# The shards that go to other processes take very unequal times, so they run well ahead of the
# writer. On a cluster the finished ones wait in its workers' memory.
_AHEAD_A_SLOT = 4
_TRIES = 2
# Workers give way to the build's own process, whose compiling and writing cannot be shared out.
_NICENESS = 5
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Layout:
    """A public table's columns, and where and in which columns its rows are stored."""

    columns: list[str]
    verdict: str
    storage: str
    stored_columns: list[str]


@dataclass(frozen=True)
class Finished:
    """A computed shard: its rows by storage table, and its entries for the shard log."""

    shard: Shard
    rows: dict[str, pa.Table]
    entries: list[Entry]


def worker_pool(workers: int) -> Pool[JobContext]:
    """The worker processes of a build. None starts before it is needed."""
    return Pool(workers, JobContext, niceness=_NICENESS)


def run_local(
    compute: Compute,
    layouts: Mapping[str, Layout],
    shards: Sequence[Shard],
    *,
    workers: int,
    processes: bool,
    pool: Pool[JobContext] | None = None,
) -> Generator[Finished]:
    """Compute shards on this machine: in threads, or with `processes` in worker processes.

    Those come from `pool`, if several builds share one. Only a few shards for each worker wait for
    the writer, which bounds the memory.
    """
    with ExitStack() as held:
        threads = ThreadPoolExecutor(workers)
        held.callback(threads.shutdown, cancel_futures=True)
        if processes and workers > 1:
            pool = pool or held.enter_context(closing(worker_pool(workers)))
        else:
            pool = None

        def finish(shard: Shard) -> Finished:
            if pool:
                return _in_worker(pool, _portable(compute, layouts, shard))
            return _finish(compute, layouts, shard)

        ahead = workers * (_AHEAD_A_SLOT if pool else 1)
        yield from _in_order(
            lambda shard: threads.submit(finish, shard).result, shards, lambda: ahead
        )


def run_on_cluster(
    cluster: Cluster,
    compute: Compute,
    layouts: Mapping[str, Layout],
    shards: Sequence[Shard],
    *,
    processes: bool,
) -> Generator[Finished]:
    """Compute shards on a Dask cluster."""

    def start(shard: Shard) -> Callable[[], Finished]:
        work = _portable(compute, layouts, shard)
        return partial(cluster.result, cluster.submit(partial(_alone, work) if processes else work))

    yield from _in_order(start, shards, lambda: _AHEAD_A_SLOT * max(cluster.slots, 1))


def _in_worker(pool: Pool[JobContext], work: Callable[[], Finished]) -> Finished:
    for _ in range(_TRIES):
        with suppress(WorkerDied), pool.worker() as worker:
            return worker.call(None, _run, work)
    raise BuildFailed(
        "two workers in a row were killed on one shard, most likely for lack of memory; "
        "build again with fewer --workers to resume"
    )


def _run(_: JobContext, work: Callable[[], Finished]) -> Finished:
    return work()


def _in_order(
    start: Callable[[Shard], Callable[[], Finished]],
    shards: Sequence[Shard],
    ahead: Callable[[], int],
) -> Iterator[Finished]:
    results: deque[Callable[[], Finished]] = deque()
    for shard in shards:
        results.append(start(shard))
        while len(results) > ahead():
            yield results.popleft()()
    while results:
        yield results.popleft()()


def _portable(
    compute: Compute, layouts: Mapping[str, Layout], shard: Shard
) -> Callable[[], Finished]:
    if isinstance(compute, GatherThenCompute):
        compute = partial(compute.finish, compute.gather(shard))
    return partial(_finish, compute, layouts, shard)


def _alone(work: Callable[[], Finished]) -> Finished:
    """Run one shard at a time, since more threads would only compete for the GIL and the memory."""
    with _one_at_a_time:
        return work()


def _finish(compute: Compute, layouts: Mapping[str, Layout], shard: Shard) -> Finished:
    from loaders.runner.fingerprint import fingerprint

    done = Finished(shard, {}, [])
    for table, rows in compute(shard).items():
        layout = layouts[table]
        unknown = rows[layout.verdict].null_count if layout.verdict in layout.columns else 0
        digest = fingerprint(rows.select(layout.columns))
        done.entries.append(Entry(shard.name, shard.bounds, table, len(rows), unknown, digest))
        done.rows[layout.storage] = rows.select(layout.stored_columns)
    return done
