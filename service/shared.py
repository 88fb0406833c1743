"""The state that a server's web processes share: workers, slots, verdicts and indexes.

The first process of `cgtkb serve` owns it, so each limit is a limit on the whole service.
"""

import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Literal

from kb.core.errors import Busy
from kb.query.derived_tables import identity_of
from kb.query.jobs import QueryContext, query_pool
from kb.query.saved import claims
from kb.query.saved.claims import Claim, Verdict
from kb.registry import READABLE
from kb.workers.ipc import Lease
from kb.workers.pool import Worker
from kb.workers.worker import ResourceLimits
from service.settings import SLOTS, Settings

_TIMEOUT_SECONDS = 2


class ClaimQueue:
    """Verdicts for the API and the pages. A claim is tested once for each state of the files.

    Claims are tested one at a time, by `test`.
    """

    def __init__(self, folder: Path, test: Callable[[Claim], Verdict]) -> None:
        self._folder, self._test = folder, test
        self._testing, self._changed = threading.Lock(), threading.Condition()
        # Each verdict, with the state of the files and the claim that it is about.
        self._cache: dict[str, tuple[object, Verdict]] = {}
        self._waiting: dict[str, Claim] = {}
        self._is_working = False

    def verdict(self, claim: Claim) -> Verdict:
        """The verdict on a claim, however long that takes. One that did not run is tried again."""
        with self._testing:
            files = self._files()
            verdict = self._cached([claim], files).get(claim.id)
            if verdict is None or verdict.cases is None:
                verdict = self._test(claim)
                with self._changed:
                    self._cache[claim.id] = (files, claim), verdict
                    self._changed.notify_all()
            return verdict

    def ready(self, wanted: Sequence[Claim]) -> dict[str, Verdict]:
        """The verdicts that are ready after a short wait, by id.

        A thread goes on to test the others, the latest request first.
        """
        files = self._files()
        with self._changed:
            done = self._cached(wanted, files)
            self._waiting = {
                each.id: each for each in wanted if each.id not in done
            } | self._waiting
            if self._waiting and not self._is_working:
                self._is_working = True
                threading.Thread(target=self._work, daemon=True).start()
            self._changed.wait_for(
                lambda: not self._is_working or len(self._cached(wanted, files)) == len(wanted),
                _TIMEOUT_SECONDS,
            )
            return self._cached(wanted, files)

    def _files(self) -> object:
        return [identity_of(self._folder, name) for name in READABLE]

    def _cached(self, claims: Sequence[Claim], files: object) -> dict[str, Verdict]:
        found = ((claim, *self._cache[claim.id]) for claim in claims if claim.id in self._cache)
        return {claim.id: verdict for claim, seen, verdict in found if seen == (files, claim)}

    def _work(self) -> None:
        try:
            with suppress(Busy):  # the next visit starts the work again
                while claim := self._next():
                    self.verdict(claim)
        finally:
            with self._changed:
                self._is_working = False
                self._changed.notify_all()

    def _next(self) -> Claim | None:
        with self._changed:
            return self._waiting.pop(next(iter(self._waiting))) if self._waiting else None


PoolName = Literal["short", "long"]


class Shared:
    """The workers, the slots for slow requests, the claims' verdicts, and the large indexes.

    The short pool runs only what the time limit of a query bounds, so that long work cannot keep
    it waiting. The long pool runs all the rest.
    """

    def __init__(self, settings: Settings) -> None:
        limits = ResourceLimits(settings.query_memory_mb << 20, settings.query_disk_mb << 20)
        pool = partial(
            query_pool,
            settings.folder,
            limits=limits,
            timeout=settings.queue_seconds,
            max_budget=settings.max_budget,
        )
        self._pools = {
            "short": pool(settings.query_workers),
            "long": pool(settings.long_pool_size, niceness=settings.niceness),
        }
        self._slots = {kind: threading.Semaphore(count) for kind, count in SLOTS.items()}
        test = partial(claims.run, self._pools["long"], seconds=settings.export_seconds)
        self._claims = ClaimQueue(settings.folder, test)
        self._indexes: dict[str, tuple[object, IO[bytes]]] = {}
        self._index_locks: dict[str, threading.Lock] = {}

    def start(self) -> None:
        """Start one worker in each pool."""
        for pool in self._pools.values():
            pool.start_one()

    def close(self) -> None:
        """End every worker, and let go of the indexes."""
        for pool in self._pools.values():
            pool.close()
        for _, file in list(self._indexes.values()):
            file.close()

    def worker(self, name: PoolName) -> AbstractContextManager[Lease[Worker[QueryContext]]]:
        """Lease a worker."""
        return self._pools[name].acquire()

    @contextmanager
    def slot(self, kind: str) -> Iterator[Lease[None]]:
        """Lease a slot for one of the kinds of request in SLOTS. Raises Busy if there is none."""
        if not self._slots[kind].acquire(blocking=False):
            raise Busy(f"too many {kind} are under way; try again shortly")
        try:
            yield Lease(None)
        finally:
            self._slots[kind].release()

    @contextmanager
    def index_file(self, name: str, source: object) -> Iterator[Lease[IO[bytes]]]:
        """Lease the file of an index, to one process at a time. A new source gets an empty file."""
        with self._index_locks.setdefault(name, threading.Lock()):
            made_from, file = self._indexes.pop(name, (None, None))
            if file and made_from != source:
                file.close()
            lease = Lease(file if file and not file.closed else tempfile.TemporaryFile())  # noqa: SIM115
            try:
                yield lease
            finally:
                if lease.is_intact:
                    self._indexes[name] = source, lease.value
                else:
                    lease.value.close()

    def verdict(self, claim: claims.Claim) -> claims.Verdict:
        """The verdict on a claim, however long that takes."""
        return self._claims.verdict(claim)

    def ready_verdicts(self, wanted: Sequence[claims.Claim]) -> dict[str, claims.Verdict]:
        """The verdicts that are ready after a short wait, by id."""
        return self._claims.ready(wanted)
