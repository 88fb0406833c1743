"""Answering lines one by one and in order, with those that must be computed on all cores."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from kb.core.errors import Error

if TYPE_CHECKING:
    from kb.store.datasets import Store

_SECONDS_A_RUN = 0.2
# How many lines may be under way for each worker, so that a slow one keeps no other worker idle.
_LINES_A_WORKER = 64


@dataclass(frozen=True)
class Answerer:
    """Where the answers of a batch come from.

    `read` runs in the caller's thread, and returns None to leave a question to `compute`. That runs
    in up to `workers` threads at once. Either may raise an Error, which is then the line's answer.
    """

    store: Store
    read: Callable[[Any], Any]
    compute: Callable[[Any], Any]
    workers: int

    def runs(
        self, lines: Sequence[Any], parse: Callable[[Any], Any]
    ) -> Generator[list[Any], None, None]:
        """Yield each line's answer or Error, in order, in runs of a fraction of a second's work."""
        threads = ThreadPoolExecutor(self.workers)
        waiting, begun = deque(lines), deque[Any]()

        def begin(line: object) -> Any:
            question = parse(line)
            answer = self.read(question)
            return threads.submit(_or_error, self.compute, question) if answer is None else answer

        try:
            under_way, most = 0, _LINES_A_WORKER * self.workers
            while waiting or begun:
                due = time.monotonic() + _SECONDS_A_RUN
                while waiting and under_way < most and time.monotonic() < due:
                    begun.append(_or_error(begin, waiting.popleft()))
                    under_way += isinstance(begun[-1], Future)
                run: list[Any] = []
                while begun:
                    if isinstance(job := begun[0], Future):
                        # It waits only when it has nothing to send, and nothing else to begin.
                        if not job.done() and (run or (waiting and under_way < most)):
                            break
                        begun[0], under_way = job.result(), under_way - 1
                    run.append(begun.popleft())
                if run:
                    yield run
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


def _or_error(work: Callable[[Any], Any], given: object) -> Any:
    try:
        return work(given)
    except Error as error:
        return error.with_traceback(None)
