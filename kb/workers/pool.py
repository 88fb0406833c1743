"""A pool of worker processes. One that overruns its time limit, or dies, is replaced.

ProcessPoolExecutor shares one pipe among its workers, and waits for ever if one is killed while it
writes there. Nor can it stop one job, or leave compiling out of a time limit.
"""

import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from kb.core.errors import Busy
from kb.workers import process
from kb.workers.call import Call, worker_may_die
from kb.workers.fair_queue import FairQueue
from kb.workers.lending import Loan
from kb.workers.limits import ResourceLimits
from kb.workers.tempdir import TempDir, sweep
from kb.workers.worker import JobContext, serve

_P = ParamSpec("_P")
_T = TypeVar("_T")
_Context = TypeVar("_Context", bound=JobContext)

QUEUE_LENGTH = 16
_START_SECONDS = 60


@contextmanager
def _refused(what: str) -> Iterator[None]:
    """Raise Busy when the system is out of disk, memory or processes, since that may pass."""
    try:
        yield
    except OSError as error:
        # Python's own message on finding no temporary folder lists the paths that it tried.
        raise Busy(f"{what}: {str(error.strerror).partition(' in [')[0]}") from None


class Worker(Generic[_Context]):
    """A worker process, as its borrower sees it. It runs one job at a time."""

    def __init__(self, pipe: Connection, scratch: Path) -> None:
        self._pipe, self.scratch = pipe, scratch
        self._call: Call[Any] | None = None

    @property
    def is_sound(self) -> bool:
        """Whether its last job left it fit for another."""
        return self._call is None or self._call.left_the_worker_sound

    def call(
        self,
        seconds: float | None,
        job: Callable[Concatenate[_Context, _P], _T],
        *arguments: _P.args,
        **keywords: _P.kwargs,
    ) -> _T:
        """Run a module-level function in the worker, and raise what it raises."""
        return self.start(seconds, job, *arguments, **keywords).result()

    def start(
        self,
        seconds: float | None,
        job: Callable[Concatenate[_Context, _P], _T],
        *arguments: _P.args,
        **_: _P.kwargs,
    ) -> Call[_T]:
        """As `call`, without waiting. A worker whose call is left unfinished is not used again."""
        self._call = call = Call[_T](self._pipe, seconds)
        with worker_may_die():
            call.send(job, arguments)
        return call

    @contextmanager
    def folder(self) -> Iterator[Path]:
        """An empty folder that the worker may write, for the length of the block."""
        with _refused("a temporary folder cannot be made"):
            folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)


class _Process:
    """A worker process, as its parent sees it."""

    def __init__(
        self,
        make_context: Callable[[Connection, Path], JobContext],
        limits: ResourceLimits | None,
        temporary: Path | None,
        niceness: int,
    ) -> None:
        with _refused("a temporary folder cannot be made"):
            self._scratch = TempDir(temporary)
        with _refused("a worker cannot be started"):
            context = process.context()
            self._pipe, theirs = context.Pipe()
            self._process = context.Process(
                target=serve, args=(theirs, self._scratch.path, make_context, limits), daemon=True
            )
            self._process.start()
        theirs.close()
        process.lower_priority(self._process, niceness)
        self.niceness, self._is_ready, self._is_intact = niceness, False, True
        self._ending = threading.Lock()

    @property
    def usable(self) -> bool:
        return self._is_intact and self._process.is_alive() and self._scratch.path.is_dir()

    @property
    def lowered_pid(self) -> int | None:
        """Its process id, if it is ready and runs at a lower priority."""
        return self._process.pid if self.niceness and self._is_ready else None

    @contextmanager
    def lent(self) -> Iterator[Loan[Worker[Any]]]:
        loan = Loan(Worker[Any](self._pipe, self._scratch.path))
        try:
            if not self._is_ready:
                with worker_may_die():
                    if not self._pipe.poll(_START_SECONDS):
                        raise Busy("a worker took too long to start; try again")
                    self._pipe.recv()
                self._is_ready = True
            yield loan
        finally:
            self._is_intact = loan.is_intact

    def end(self) -> None:
        """Kill the process, and remove its folder."""
        with self._ending:
            self._process.kill()
            self._process.join()
            self._scratch.close()


class Workers(Generic[_Context]):
    """The workers of a pool, which may be another process's. `lend` is that pool's method."""

    def __init__(self, lend: Callable[[], AbstractContextManager[Loan[Worker[_Context]]]]) -> None:
        self._lend = lend

    @contextmanager
    def worker(self) -> Iterator[Worker[_Context]]:
        """Borrow a worker, after a short queue. Raises Busy if the queue is full or stuck."""
        with self._lend() as loan:
            try:
                yield loan.value
            finally:
                loan.is_intact = loan.value.is_sound


class Pool(Workers[_Context]):
    """At most `size` workers, each started when first needed.

    `make_context` runs once in each, before `limits` apply. `temporary` is where their private
    folders go. A request waits for a worker for at most `patience` seconds, if that is given.
    With a `niceness` the workers give way to this process when cores are short. A process cannot
    raise its priority, so when the niceness changes each is replaced before its next job.
    """

    def __init__(
        self,
        size: int,
        make_context: Callable[[Connection, Path], _Context],
        limits: ResourceLimits | None = None,
        temporary: Path | None = None,
        patience: float | None = None,
        niceness: Callable[[], int] = lambda: 0,
    ) -> None:
        super().__init__(self.lend)
        self._patience = patience
        self._settings, self._niceness = (make_context, limits, temporary), niceness
        self._idle = FairQueue[_Process | None]([None] * size, QUEUE_LENGTH)
        self._started: set[_Process] = set()
        self._closed = False
        self._lock = threading.Lock()
        sweep(temporary)

    def start_one(self) -> None:
        """Start a worker now, so that the first request does not wait for it."""
        with suppress(Busy), self._process():
            pass

    def lowered(self) -> list[int]:
        """The process ids of the workers that run at a lower priority."""
        return [pid for worker in list(self._started) if (pid := worker.lowered_pid)]

    @contextmanager
    def lend(self) -> Iterator[Loan[Worker[_Context]]]:
        """Lend a worker. One that does not come back intact is ended."""
        with self._process() as taken, taken.lent() as loan:
            yield loan

    @contextmanager
    def _process(self) -> Iterator[_Process]:
        worker = self._take()
        try:
            if worker is None or not worker.usable or worker.niceness != self._niceness():
                self._end(worker)
                worker = self._start()
            yield worker
        finally:
            try:
                if worker and not worker.usable:
                    ended, worker = worker, None
                    self._end(ended)
            finally:
                self._idle.give_back(worker)

    def _take(self) -> _Process | None:
        try:
            return self._idle.take(self._patience)
        except Empty:
            raise Busy(
                "every worker for this kind of request is taken; try again shortly"
            ) from None

    def _start(self) -> _Process:
        with self._lock:
            if self._closed:
                raise Busy("the workers have been shut down")
            self._started.add(worker := _Process(*self._settings, self._niceness()))
        return worker

    def _end(self, worker: _Process | None) -> None:
        if worker:
            worker.end()
            self._started.discard(worker)  # only now, so that `close` waits for it

    def close(self) -> None:
        """End every worker at once, which frees the threads that wait on them."""
        with self._lock:
            self._closed = True
        for worker in list(self._started):
            self._end(worker)
