"""What the routes and the pages share: the store, the workers, and the operator's limits.

Stored answers come from this process; all that may be slow goes to a worker.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from socket import socket
from typing import IO, Any

from kb.query import jobs
from kb.query.derived_tables import KnowledgeBase
from kb.query.query import Page, Query
from kb.query.saved import claims
from kb.subject import Answer, Lookup
from kb.workers.ipc import Proxy
from kb.workers.pool import Workers
from service.settings import SLOTS, ConcurrencyLimit, Settings
from service.shared import Shared


class Backend:
    """The state of one web process: its knowledge base, and a proxy for what is `Shared`.

    `shared` is a socket to the process that holds that; by default this one does. `is_built` says
    whether the build that started with the server has ended.
    """

    def __init__(
        self,
        settings: Settings,
        shared: socket | None = None,
        is_built: Callable[[], bool] = lambda: True,
    ) -> None:
        self.settings, self.is_built = settings, is_built
        owner = shared or Shared(settings)
        self.close = owner.close
        self.shared = Proxy[Shared](owner)
        self.store = KnowledgeBase(settings.folder, resident=True)
        self.store.index_files = self._index_file
        self.short_pool = Workers(partial(self.shared.borrow, Shared.worker, "short"))
        self.pool = Workers(partial(self.shared.borrow, Shared.worker, "long"))
        self.long_requests, self.uploads, self.large_answers = (
            ConcurrencyLimit(partial(self.shared.borrow, Shared.slot, kind)) for kind in SLOTS
        )

    @contextmanager
    def _index_file(self, name: str, source: object) -> Iterator[IO[bytes]]:
        with self.shared.borrow(Shared.index_file, name, source) as lease:
            yield lease.value
            lease.is_intact = True

    def answer(self, lookup: Lookup[Any, Answer], question: object, seconds: float) -> Answer:
        """A lookup's answer: stored, or computed in a worker within the operator's cap."""
        stored = self.stored(lookup, question, seconds)
        return self.computed(lookup, question, seconds) if stored is None else stored

    def stored(
        self, lookup: Lookup[Any, Answer], question: object, seconds: float
    ) -> Answer | None:
        """The answer, if it needs no worker."""
        return lookup.read(question, self.store, min(seconds, self.settings.max_budget))

    def computed(self, lookup: Lookup[Any, Answer], question: object, seconds: float) -> Answer:
        """The answer, from a worker."""
        return jobs.compute(self.pool, lookup, question, min(seconds, self.settings.max_budget))

    def page(self, query: Query, limit: int) -> Page:
        """The first rows of a query, within the operator's time limit."""
        return jobs.page(self.short_pool, query, limit, self.settings.query_seconds)

    def verdicts(self, names: Iterable[str] = ()) -> list[claims.Verdict]:
        """The verdicts on the claims with these ids, or of these subjects; by default on all."""
        with self.long_requests.slot():
            return [
                self.shared.call(Shared.verdict, claim)
                for claim in claims.chosen(names, self.store.folder)
            ]

    def ready_verdicts(self, wanted: Sequence[claims.Claim]) -> dict[str, claims.Verdict]:
        """The verdicts that are ready after a short wait, by id. The others go on being tested."""
        return self.shared.call(Shared.ready_verdicts, wanted)
