"""A build of several datasets, in two queues that run side by side.

One queue mostly compiles kernels, which keeps one core busy at most. The other has the subjects
whose shards all go to worker processes, and fills the other cores.
"""

import math
import os
import time
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from kb.core.progress import reporting
from kb.registry import SUBJECT_OF_DATASET
from kb.store import build_progress
from kb.workers.cluster import Cluster
from loaders.loader import Bounds, BuildFailed, Loader, loader_for
from loaders.runner.build import build
from loaders.runner.shards import worker_pool

_TICK_SECONDS = 0.25
# Once this much of a dataset is written, its own pace says how long the rest will take.
_TELLING = 0.2


@dataclass(eq=False)
class Task:
    """One dataset of a build, and how far it has got."""

    loader: Loader
    bounds: Bounds
    stage: str = "waiting"
    done: float | None = None
    started: float | None = None
    seconds: float | None = None
    # Once it has ended: whether there was any work to do, or else why it failed.
    result: bool | BuildFailed | None = None

    def __post_init__(self) -> None:
        wanted, standard = (
            sum(shard.weight for shard in self.loader.plan(bounds))
            for bounds in (self.bounds, self.loader.requested("standard", {}))
        )
        # About half of a first build of `standard` is compiling, which the bounds do not change.
        self._expected = self.loader.standard_seconds * (1 + wanted / standard) / 2
        self._first_written: tuple[float, float] | None = None

    def run(self, build: Callable[[Loader, Bounds], bool]) -> None:
        """Build the dataset."""
        self.started = time.monotonic()
        with reporting(self._note):
            try:
                result: bool | BuildFailed = build(self.loader, self.bounds)
            except BuildFailed as error:
                result = error
        self.seconds, self.result = time.monotonic() - self.started, result

    def seconds_left(self) -> float:
        """A rough estimate."""
        now = time.monotonic()
        if self.done and self._first_written and self.done - self._first_written[1] > _TELLING:
            since, then = self._first_written
            return (now - since) * (1 - self.done) / (self.done - then)
        spent = now - (self.started or now)
        return max(self._expected - spent, spent / 3)  # one that is late may be far later

    def _note(self, stage: str, done: float | None) -> None:
        self.stage, self.done = stage, done
        if done and not self._first_written:
            self._first_written = time.monotonic(), done


def run(
    folder: Path,
    tasks: Sequence[Task],
    workers: int | None = None,
    rebuild: bool = False,
    cluster: Cluster | None = None,
) -> Generator[list[Task]]:
    """Run the tasks in threads. Several times a second, yield those that have just ended.

    Closing the iterator does not stop them: a kernel cannot be stopped, except by exiting.
    """
    workers = workers or os.cpu_count() or 1
    # A cluster has the cores, and one dataset's shards fill them.
    at_once = 1 if cluster else workers
    queues = _queues(tasks, at_once)
    threads, pools = ThreadPoolExecutor(len(queues)), [worker_pool(workers) for _ in queues]
    build_here = partial(build, folder, workers=workers, rebuild=rebuild, cluster=cluster)
    running: dict[Future[None], list[Task]] = {}
    try:
        while waiting := [task for queue in queues for task in queue]:
            announce(folder, waiting, at_once)
            for queue, pool in zip(queues, pools, strict=True):
                if not queue:
                    pool.close()
                elif queue not in running.values():
                    running[threads.submit(queue[0].run, partial(build_here, pool=pool))] = queue
            ended = []
            for future in wait(running, _TICK_SECONDS, FIRST_COMPLETED).done:
                future.result()
                ended.append(running.pop(future).pop(0))
                build_progress.remove(folder, ended[-1].loader.name)
            yield ended
    finally:
        threads.shutdown(wait=False)
        for queue, pool in zip(queues, pools, strict=True):
            pool.close()
            for task in queue:
                build_progress.remove(folder, task.loader.name)


def announce(folder: Path, tasks: Sequence[Task], workers: int | None) -> None:
    """Tell readers of the folder how far each task has got, and how long it will take."""
    for queue in _queues(tasks, workers or os.cpu_count() or 1):
        left = 1.0
        for task in queue:
            left += task.seconds_left()
            build_progress.write(
                folder, build_progress.Progress(task.loader.name, task.done or 0, math.ceil(left))
            )


def _queues(tasks: Sequence[Task], workers: int) -> list[list[Task]]:
    queues: list[list[Task]] = [[], []]
    for task in tasks:
        siblings = map(loader_for, SUBJECT_OF_DATASET[task.loader.name].datasets)
        queues[workers > 1 and all(each.processes for each in siblings)].append(task)
    return queues
