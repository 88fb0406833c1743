"""The cache of the claims' verdicts, and the queue of claims that are still to be tested."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from kb.core.errors import Busy
from kb.query.saved.claims import Claim, Verdict
from kb.query.user_tables import identity_of
from kb.registry import READABLE

_PATIENCE_SECONDS = 2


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
                _PATIENCE_SECONDS,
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
