"""The inside of a worker process: it takes jobs from a pipe, under limits that the system holds."""

import mmap
import os
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from kb.core.budget import CLOCK
from kb.workers.process import leave_with_parent
from kb.workers.tempdir import remove

# The limits on a worker's memory and files, which the system enforces.
# A library may outgrow its own limit, so none is trusted to keep to one.


# Room for the libraries that a job imports, and for the stacks of the threads that it starts.
_LIBRARY_BYTES = 128 << 20
# The most that earlier jobs may have left in a worker that is used again.
_LEFT_OVER_BYTES = 256 << 20


@dataclass(frozen=True)
class ResourceLimits:
    """The bytes of memory, and of any one file or of spilled data, that a job may use."""

    memory: int = 1 << 30
    disk: int = 32 << 30


class Enforcer:
    """The enforcer of a worker's limits on memory and disk, which it resets for each job.

    An allocator keeps what is freed, and lends none of it to another library. So a job's memory is
    counted from its own start, and a worker that has kept much is replaced. Only writable memory
    counts: the address space also holds code and reservations, which grow with each library.
    """

    def __init__(self, limits: ResourceLimits) -> None:
        self._allowed = limits.memory + _LIBRARY_BYTES
        self._fresh = self._at_start = self._before_compiling = _writable_bytes()
        _set_limit("CORE", 0)
        _set_limit("FSIZE", limits.disk)

    @property
    def has_kept_too_much(self) -> bool:
        """Whether the process should be replaced before the next job."""
        return _writable_bytes() - self._fresh > _LEFT_OVER_BYTES

    def start_job(self) -> None:
        """Reset the limits, so that the next job gets them in full."""
        self._at_start = _writable_bytes()
        self._cap(self._at_start)

    def compiling(self, started: bool) -> None:
        """Lift the limits while a kernel loads. LLVM aborts the process if it lacks memory."""
        if started:
            self._before_compiling = _writable_bytes()
            self._cap(self._before_compiling + (1 << 30))
        else:
            grown = max(_writable_bytes() - self._before_compiling, 0)
            self._fresh += grown
            self._at_start += grown
            self._cap(self._at_start)

    def _cap(self, uncharged: int) -> None:
        if sys.platform == "linux":
            _set_limit("DATA", uncharged + self._allowed)


def _writable_bytes() -> int:
    """The process's private writable memory, which RLIMIT_DATA caps. It is 0 except on Linux."""
    if sys.platform != "linux":
        return 0
    return int(Path("/proc/self/statm").read_bytes().split()[5]) * mmap.PAGESIZE


def _set_limit(name: str, limit: int) -> None:
    if sys.platform != "win32":
        import resource

        kind = getattr(resource, f"RLIMIT_{name}")
        _, hard = resource.getrlimit(kind)
        resource.setrlimit(kind, (limit if hard < 0 else min(limit, hard), hard))


THREADS = min(os.cpu_count() or 1, 4)


@dataclass(frozen=True)
class Compiling:
    """The message that a kernel has started or stopped compiling, which no time limit counts."""

    started: bool


class Retiring:
    """The message that the worker holds too much memory to be given another job."""


@dataclass(frozen=True)
class Notice:
    """A message from a job to its caller, sent before the job has a result."""

    content: object


class JobContext:
    """The first argument of every job. A subclass adds what its jobs share in one worker.

    `scratch` is the worker's private folder.
    """

    def __init__(self, pipe: Connection, scratch: Path) -> None:
        self.scratch, self._pipe = scratch, pipe

    def notify(self, content: object) -> None:
        """Send the caller a `Notice`."""
        self._pipe.send(Notice(content))

    def failure(self, error: Exception) -> Exception:
        """The exception that the caller gets when a job raises this one."""
        error.add_note(traceback.format_exc())
        return error


def serve(
    pipe: Connection,
    scratch: Path,
    make_context: Callable[[Connection, Path], JobContext],
    limits: ResourceLimits | None,
) -> None:
    """Run a worker: say when it is ready, then answer each job with its result or its failure."""
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    leave_with_parent(partial(remove, scratch))
    context = make_context(pipe, scratch)
    enforcer = Enforcer(limits) if limits else None

    def on_compiling(started: bool) -> None:
        if enforcer:
            enforcer.compiling(started)
        pipe.send(Compiling(started))

    def run(job: Callable[..., object], arguments: tuple[object, ...]) -> object:
        if enforcer:
            enforcer.start_job()
        try:
            return job(context, *arguments)
        finally:
            if enforcer and enforcer.has_kept_too_much:
                pipe.send(Retiring())

    CLOCK.on_change = on_compiling
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        while True:
            job, arguments = pipe.recv()
            try:
                pipe.send(run(job, arguments))
            except Exception as error:
                pipe.send(context.failure(error))
    remove(scratch)
