"""A pool of worker processes. One that overruns its time limit, or dies, is replaced.

ProcessPoolExecutor shares one pipe among its workers, and waits for ever if one is killed while it
writes there. Nor can it stop one job, or leave compiling out of a time limit.
"""

import math
import shutil
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from kb.core.budget import Clock
from kb.core.errors import Busy, OverBudget
from kb.workers import process
from kb.workers.ipc import Lease
from kb.workers.tempdir import TempDir, sweep
from kb.workers.worker import Compiling, JobContext, Notice, ResourceLimits, Retiring, serve

_T = TypeVar("_T")


class FairQueue(Generic[_T]):
    """A first-come, first-served queue of idle workers.

    With a plain queue, a thread that asks again at once would pass those that are waiting. The item
    that came back last is leased first, so a light load keeps to one of them.
    """

    def __init__(self, items: Iterable[_T], max_waiting: int) -> None:
        self._idle, self._max_waiting = list(items), max_waiting
        self._line: deque[object] = deque()
        self._changed = threading.Condition()

    @property
    def waiting(self) -> int:
        """The number of threads in line."""
        return len(self._line)

    def take(self, timeout: float | None) -> _T:
        """Borrow an item. Raises Empty at once if the line is full, or after this many seconds."""
        with self._changed:
            if len(self._line) >= self._max_waiting + len(self._idle):
                raise Empty
            self._line.append(ticket := object())
            try:
                if not self._changed.wait_for(
                    lambda: self._line.index(ticket) < len(self._idle), timeout
                ):
                    raise Empty
                return self._idle.pop()
            finally:
                self._line.remove(ticket)
                self._changed.notify_all()

    def give_back(self, item: _T) -> None:
        """Return a borrowed item."""
        with self._changed:
            self._idle.append(item)
            self._changed.notify_all()


_COMPILE_SECONDS = 300
_PENDING = object()


class WorkerDied(OverBudget):
    """The worker's process ended during a job."""


@contextmanager
def worker_may_die() -> Iterator[None]:
    """Raise WorkerDied when the pipe to a worker breaks."""
    try:
        yield
    except (EOFError, OSError):
        raise WorkerDied("the query ended its worker, most likely for lack of memory") from None


class Call(Generic[_T]):
    """A job that is running in a worker. Compiling does not count against its time limit.

    `notices` holds what the job has said so far.
    """

    def __init__(self, pipe: Connection, seconds: float | None) -> None:
        self.notices: list[object] = []
        self._pipe, self._seconds = pipe, math.inf if seconds is None else seconds
        self._clock = Clock()
        self._deadline = math.inf
        self._compile_deadline: float | None = None
        self._result: object = _PENDING
        self._is_retiring = False

    def send(self, job: Callable[..., _T], arguments: tuple[object, ...]) -> None:
        """Send the job to the worker, and start its clock."""
        self._pipe.send((job, arguments))
        self._deadline = self._clock.now() + self._seconds

    @property
    def left_the_worker_sound(self) -> bool:
        """Whether the job ended cleanly. One that ran out of memory may leave any state."""
        ended = self._result is not _PENDING and not isinstance(self._result, OverBudget)
        return ended and not self._is_retiring

    def finished(self, timeout: float | None = None) -> bool:
        """Wait at most this long for the result. Raises OverBudget at the job's time limit."""
        until = math.inf if timeout is None else time.monotonic() + timeout
        with worker_may_die():
            while self._result is _PENDING:
                allowed, wanted = self._time_left(), until - time.monotonic()
                wait = max(min(allowed, wanted), 0)
                if self._pipe.poll(None if wait == math.inf else wait):
                    self._receive(self._pipe.recv())
                elif allowed <= max(wanted, 0):
                    raise OverBudget(
                        f"the query was stopped at its time limit of {self._seconds:g} s"
                    )
                else:
                    return False
        return True

    def result(self) -> _T:
        """Wait for the job's result, or raise what it raised."""
        self.finished()
        if isinstance(self._result, Exception):
            raise self._result
        return cast(_T, self._result)

    def _time_left(self) -> float:
        if self._compile_deadline is not None:
            return self._compile_deadline - time.monotonic()
        return self._deadline - self._clock.now()

    def _receive(self, message: object) -> None:
        if isinstance(message, Notice):
            self.notices.append(message.content)
        elif isinstance(message, Retiring):
            self._is_retiring = True
        elif not isinstance(message, Compiling):
            self._result = message
        elif message.started:
            self._clock.pause()
            self._compile_deadline = time.monotonic() + _COMPILE_SECONDS
        else:
            self._clock.resume()
            self._compile_deadline = None


_P = ParamSpec("_P")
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
        self._is_ready, self._is_intact = False, True
        self._ending = threading.Lock()

    @property
    def usable(self) -> bool:
        return self._is_intact and self._process.is_alive() and self._scratch.path.is_dir()

    @contextmanager
    def leased(self) -> Iterator[Lease[Worker[Any]]]:
        lease = Lease(Worker[Any](self._pipe, self._scratch.path))
        try:
            if not self._is_ready:
                with worker_may_die():
                    if not self._pipe.poll(_START_SECONDS):
                        raise Busy("a worker took too long to start; try again")
                    self._pipe.recv()
                self._is_ready = True
            yield lease
        finally:
            self._is_intact = lease.is_intact

    def end(self) -> None:
        """Kill the process, and remove its folder."""
        with self._ending:
            self._process.kill()
            self._process.join()
            self._scratch.close()


class Workers(Generic[_Context]):
    """The workers of a pool, in this process or another. `acquire` is that pool's method."""

    def __init__(
        self, acquire: Callable[[], AbstractContextManager[Lease[Worker[_Context]]]]
    ) -> None:
        self._acquire = acquire

    @contextmanager
    def worker(self) -> Iterator[Worker[_Context]]:
        """Borrow a worker, after a short queue. Raises Busy if the queue is full or stuck."""
        with self._acquire() as lease:
            try:
                yield lease.value
            finally:
                lease.is_intact = lease.value.is_sound


class Pool(Workers[_Context]):
    """At most `size` workers, each started when first needed.

    `make_context` runs once in each, before `limits` apply. `temporary` is where their private
    folders go. A request waits for a worker for at most `timeout` seconds, if that is given.
    With a `niceness` the workers give way to this process when cores are short.
    """

    def __init__(
        self,
        size: int,
        make_context: Callable[[Connection, Path], _Context],
        limits: ResourceLimits | None = None,
        temporary: Path | None = None,
        timeout: float | None = None,
        niceness: int = 0,
    ) -> None:
        super().__init__(self.acquire)
        self._timeout = timeout
        self._settings = make_context, limits, temporary, niceness
        self._idle = FairQueue[_Process | None]([None] * size, QUEUE_LENGTH)
        self._started: set[_Process] = set()
        self._closed = False
        self._lock = threading.Lock()
        sweep(temporary)

    def start_one(self) -> None:
        """Start a worker now, so that the first request does not wait for it."""
        with suppress(Busy), self._process():
            pass

    @contextmanager
    def acquire(self) -> Iterator[Lease[Worker[_Context]]]:
        """Lease a worker. One that does not come back intact is ended."""
        with self._process() as taken, taken.leased() as lease:
            yield lease

    @contextmanager
    def _process(self) -> Iterator[_Process]:
        worker = self._take()
        try:
            if worker is None or not worker.usable:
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
            return self._idle.take(self._timeout)
        except Empty:
            raise Busy(
                "every worker for this kind of request is taken; try again shortly"
            ) from None

    def _start(self) -> _Process:
        with self._lock:
            if self._closed:
                raise Busy("the workers have been shut down")
            self._started.add(worker := _Process(*self._settings))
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
