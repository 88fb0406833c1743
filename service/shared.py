"""What the whole service has one of, however many web processes it has.

`cgtkb serve` holds it and lends from it, so each limit is a limit on the whole service.
"""

import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import IO, Literal

from kb.core.errors import Busy
from kb.query.context import QueryContext, query_pool
from kb.query.saved import claims
from kb.workers.courtesy import Courtesy
from kb.workers.lending import Loan
from kb.workers.limits import ResourceLimits
from kb.workers.pool import Worker
from service.concurrency import PLACES
from service.settings import Settings
from service.verdicts import ClaimQueue

Lane = Literal["short", "long"]


class Shared:
    """The workers, the places for slow requests, the claims' verdicts, and the large indexes.

    The short lane runs only what the time limit of a query bounds, so that long work cannot keep
    it waiting. The long lane runs all the rest.
    """

    def __init__(self, settings: Settings) -> None:
        limits = ResourceLimits(settings.query_memory_mb << 20, settings.query_disk_mb << 20)
        lane = partial(query_pool, settings.folder, limits=limits, patience=settings.queue_seconds)
        self.courtesy = Courtesy(settings.niceness)
        self._lanes = {
            "short": lane(settings.query_workers),
            "long": lane(settings.long_lane, niceness=self.courtesy.niceness),
        }
        self._places = {kind: threading.Semaphore(count) for kind, count in PLACES.items()}
        test = partial(claims.run, self._lanes["long"], seconds=settings.export_seconds)
        self._claims = ClaimQueue(settings.folder, test)
        self._indexes: dict[str, tuple[object, IO[bytes]]] = {}
        self._index_locks: dict[str, threading.Lock] = {}

    def start(self) -> None:
        """Start one worker in each lane, and the watch on how busy the machine is."""
        watch = partial(self.courtesy.watch, self._lanes["long"].lowered)
        threading.Thread(target=watch, daemon=True).start()
        for pool in self._lanes.values():
            pool.start_one()

    def close(self) -> None:
        """End every worker, and let go of the indexes."""
        for pool in self._lanes.values():
            pool.close()
        for _, file in list(self._indexes.values()):
            file.close()

    def worker(self, lane: Lane) -> AbstractContextManager[Loan[Worker[QueryContext]]]:
        """Lend a worker."""
        return self._lanes[lane].lend()

    @contextmanager
    def place(self, kind: str) -> Iterator[Loan[None]]:
        """Lend a place for one of the kinds of request in PLACES. Raises Busy if there is none."""
        if not self._places[kind].acquire(blocking=False):
            raise Busy(f"too many {kind} are under way; try again shortly")
        try:
            yield Loan(None)
        finally:
            self._places[kind].release()

    @contextmanager
    def index_file(self, name: str, source: object) -> Iterator[Loan[IO[bytes]]]:
        """Lend the file of an index, to one process at a time. A new source gets an empty file."""
        with self._index_locks.setdefault(name, threading.Lock()):
            made_from, file = self._indexes.pop(name, (None, None))
            if file and made_from != source:
                file.close()
            loan = Loan(file if file and not file.closed else tempfile.TemporaryFile())  # noqa: SIM115
            try:
                yield loan
            finally:
                if loan.is_intact:
                    self._indexes[name] = source, loan.value
                else:
                    loan.value.close()

    def verdict(self, claim: claims.Claim) -> claims.Verdict:
        """The verdict on a claim, however long that takes."""
        return self._claims.verdict(claim)

    def ready_verdicts(self, wanted: Sequence[claims.Claim]) -> dict[str, claims.Verdict]:
        """The verdicts that are ready after a short wait, by id."""
        return self._claims.ready(wanted)
