"""A connection to a Dask scheduler. Every failure has a clear message, and no wait is endless."""

from __future__ import annotations

import logging
import pickle
import sys
import threading
import time
import warnings
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import uuid4

from kb.core.errors import BadInput, Busy, quoted
from kb.workers import cluster_task
from kb.workers.release import release

_T = TypeVar("_T")

_CONNECT_SECONDS = 10
# How long the cluster may have no worker at all.
_EMPTY_SECONDS = 60
_POLL_SECONDS, _LOOK_SECONDS = 0.01, 1.0


class ClusterFailed(Busy):
    """The cluster cannot do the work now."""


class Task(NamedTuple, Generic[_T]):
    """Work that was sent. Dask runs it again elsewhere if its worker dies."""

    future: Any

    def cancel(self) -> None:
        """Tell the cluster that the result is no longer wanted."""
        self.future.release()


class Cluster:
    """A connected Dask cluster.

    `slots` is the number of tasks that its workers can run at once, when last seen.
    """

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._name = client, f"the cluster at {quoted(address, 80)}"
        self._run = cluster_task.guard(release())
        self.slots = 0
        self._looked_at, self._staffed_at = -_LOOK_SECONDS, time.monotonic()

    def check_workers(self, notify: Callable[[str], None]) -> None:
        """Wait for a worker, and refuse a cluster with another Python or another cgtkb."""
        self._look()
        if not self.slots:
            notify(f"Waiting up to {_EMPTY_SECONDS} s for a worker to join {self._name}.")
        while not self.slots:
            time.sleep(_POLL_SECONDS)
            self._look()
        with self._explained():
            versions = self._client.get_versions()
        ours = "{}.{}".format(*sys.version_info)
        for name, each in {"scheduler": versions["scheduler"], **versions["workers"]}.items():
            if not (theirs := each.get("host", {}).get("python", ours)).startswith(ours):
                raise ClusterFailed(f"in {self._name}, {name} has Python {theirs}; it needs {ours}")
        with self._explained():
            found = self._client.run(cluster_task.probe(), on_error="ignore")
        for worker, theirs in sorted(found.items()):
            self._require_release(f"the worker {worker}", theirs)

    def submit(self, work: Callable[..., _T], *after: Task[Any]) -> Task[_T]:
        """Send work to the cluster. It must be picklable, and must carry all that it needs.

        It is called with the results of the tasks that it comes `after`, which pass from worker to
        worker.
        """
        with self._explained(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            key = f"cgtkb-{uuid4().hex}"
            earlier = (task.future for task in after)
            return Task(self._client.submit(self._run, pickle.dumps(work), *earlier, key=key))

    def finished(self, tasks: Collection[Task[_T]], timeout: float) -> list[Task[_T]]:
        """The tasks that have ended, as soon as one has; none if that takes longer than this."""
        until = time.monotonic() + timeout
        while not (done := [task for task in tasks if task.future.done()]):
            if time.monotonic() >= until:
                break
            time.sleep(_POLL_SECONDS)
            self._look()
        return done

    def result(self, task: Task[_T]) -> _T:
        """Wait for a task's result, or raise what it raised.

        Dask alone would wait for ever on a cluster with no workers.
        """
        fetched: Future[tuple[str, _T]] = Future()

        def fetch() -> None:
            try:
                fetched.set_result(task.future.result())
            except BaseException as error:
                fetched.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        while not wait([fetched], _LOOK_SECONDS).done:
            self._look()
        with self._explained():
            theirs, result = fetched.result()
        task.cancel()
        self._require_release("a worker that joined late", theirs)
        return result

    def _look(self) -> None:
        if (now := time.monotonic()) - self._looked_at < _LOOK_SECONDS:
            return
        with self._explained():
            self.slots = sum(self._client.nthreads().values())
        if self.slots or self._looked_at < now - 3 * _LOOK_SECONDS:
            self._staffed_at = now
        elif now - self._staffed_at > _EMPTY_SECONDS:
            raise ClusterFailed(f"{self._name} has had no worker for {_EMPTY_SECONDS} s")
        self._looked_at = time.monotonic()

    def _require_release(self, who: str, theirs: str) -> None:
        if theirs != release():
            raise ClusterFailed(
                f"in {self._name}, {who} has {theirs}, and this machine has {release()}; "
                "install the same on every worker, and restart them"
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        import asyncio

        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        try:
            yield
        except KilledWorker:
            raise ClusterFailed(
                f"in {self._name}, one worker after another died on the same task, most likely "
                "for lack of memory"
            ) from None
        except (Exception, asyncio.CancelledError) as error:
            lost = isinstance(error, (CommClosedError, CancelledError, asyncio.CancelledError))
            if lost or self._client.status != "running":
                raise ClusterFailed(f"the connection to {self._name} was lost") from None
            raise


@contextmanager
def connected(address: str | None, notify: Callable[[str], None]) -> Iterator[Cluster | None]:
    """The cluster, once its workers are seen to be fit; None for no address."""
    if address is None:
        yield None
        return
    client = _client(address)
    try:
        cluster = Cluster(client, address)
        cluster.check_workers(notify)
        yield cluster
    finally:
        with suppress(Exception):
            client.close(timeout=_CONNECT_SECONDS)


def _client(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import get_address_host_port
        from distributed.versions import VersionMismatchWarning
    except ImportError:
        raise BadInput(
            "--scheduler needs Dask, the extra cgtkb[cluster]; "
            "in a clone, run: pip install '.[cluster]'"
        ) from None
    # They log a traceback for each failure that is explained here.
    for name in "distributed", "distributed.client", "tornado", "tornado.application", "asyncio":
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", category=VersionMismatchWarning)
    try:
        host, port = get_address_host_port(address)
        if not (host and 0 < port < 1 << 16):
            raise ValueError
    except Exception:
        raise BadInput(
            f"--scheduler takes an address such as tcp://HOST:8786, not {quoted(address, 80)}"
        ) from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False, name="cgtkb")
    except Exception as error:
        cause = error.__cause__ or error
        raise ClusterFailed(
            f"no Dask scheduler answers at {quoted(address, 80)}: "
            f"{str(cause).rpartition(': ')[2] or type(cause).__name__}"
        ) from None
