"""What the routes and the pages share: the store, the workers, and the operator's limits.

Stored answers come from this process; all that may be slow goes to a worker.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from kb.core.errors import NotBuilt
from kb.query import jobs
from kb.query.context import query_pool
from kb.query.query import Page, Query
from kb.query.saved import claims
from kb.query.user_tables import KnowledgeBase
from kb.registry import SUBJECTS
from kb.subject import Answer, Lookup
from kb.workers.limits import ResourceLimits
from service.concurrency import LARGE_ANSWERS, LONG_REQUESTS, UPLOADS, ConcurrencyLimit
from service.settings import Settings
from service.verdicts import ClaimQueue


class Backend:
    """The state of one server: its knowledge base, its workers, and its limits on requests.

    The workers are in two lanes. `short_pool` runs only what the time limit of a query bounds, so
    that long work cannot keep it waiting. `pool` runs all the rest.
    """

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = KnowledgeBase(settings.folder, resident=True)
        limits = ResourceLimits(settings.query_memory_mb << 20, settings.query_disk_mb << 20)
        lane = partial(query_pool, settings.folder, limits=limits, patience=settings.queue_seconds)
        self.short_pool, self.pool = lane(settings.query_workers), lane(settings.long_lane)
        self.large_answers = ConcurrencyLimit(LARGE_ANSWERS, "large answers")
        self.long_requests = ConcurrencyLimit(LONG_REQUESTS, "exports, batches or claims")
        self.uploads = ConcurrencyLimit(UPLOADS, "uploads")
        test = partial(claims.run, self.pool, seconds=settings.export_seconds)
        self.claims = ClaimQueue(settings.folder, test)

    def close(self) -> None:
        """End every worker."""
        self.short_pool.close()
        self.pool.close()

    def preload(self) -> None:
        """Make the indexes that the subjects declare, so that no visitor waits for them."""
        for subject in SUBJECTS:
            for dataset, indexes in subject.preloads.items():
                with suppress(NotBuilt):
                    for index in indexes:
                        self.store.open(dataset).derived(index)

    def answer(self, lookup: Lookup[Any, Answer], question: object, seconds: float) -> Answer:
        """A lookup's answer: stored, or computed in a worker within the operator's cap."""
        capped = min(seconds, self.settings.max_budget)
        return lookup.answer(question, self.store, capped, partial(jobs.compute, self.pool))

    def page(self, query: Query, limit: int) -> Page:
        """The first rows of a query, within the operator's time limit."""
        return jobs.page(self.short_pool, query, limit, self.settings.query_seconds)

    def verdicts(self, names: Iterable[str] = ()) -> list[claims.Verdict]:
        """The verdicts on the claims with these ids, or of these subjects; by default on all."""
        with self.long_requests.place():
            return [self.claims.verdict(claim) for claim in claims.chosen(names, self.store.folder)]
