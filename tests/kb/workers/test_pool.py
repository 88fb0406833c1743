import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from queue import Empty

import psutil
import pytest

from kb.core.errors import Busy, OverBudget
from kb.query import jobs
from kb.query.jobs import query_pool
from kb.query.query import Query
from kb.sylver.subject import LOOKUP
from kb.workers import pool
from kb.workers.pool import FairQueue
from kb.workers.worker import ResourceLimits
from tests.running import until


@pytest.fixture
def workers(tiny, tmp_path):
    with closing(query_pool(tiny, 1, ResourceLimits(), tmp_path, timeout=0.01)) as one:
        yield one


def pid(context):
    return os.getpid()


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)


def pid_of(workers):
    with workers.worker() as worker:
        return worker.call(60, pid)


def test_a_worker_is_kept_between_jobs(workers):
    assert pid_of(workers) == pid_of(workers) != os.getpid()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has priority classes")
def test_a_worker_runs_at_the_priority_of_its_pool(tiny, tmp_path):
    with closing(query_pool(tiny, 1, ResourceLimits(), tmp_path, niceness=19)) as one:
        assert psutil.Process(pid_of(one)).nice() == 19


def test_a_worker_that_overruns_is_ended_and_its_folder_removed(workers, tmp_path):
    before = pid_of(workers)
    with pytest.raises(OverBudget, match=r"time limit of 0\.3 s"):
        jobs.page(workers, Query.of("SELECT sum(hash(range)) FROM range(10000000000000)"), 1, 0.3)
    assert not psutil.pid_exists(before)
    assert list(tmp_path.iterdir()) == []
    assert jobs.page(workers, Query.of("SELECT 1"), 1).rows == ["[1]"]


def test_a_worker_that_dies_is_replaced(workers):
    with pytest.raises(OverBudget, match="ended its worker"), workers.worker() as worker:
        worker.call(60, die)
    assert jobs.page(workers, Query.of("SELECT 1"), 1).rows == ["[1]"]


def test_a_lookup_whose_worker_dies_is_unknown(workers):
    answer = jobs.compute(workers, replace(LOOKUP, compute=die), LOOKUP.parse("16 31 90"), 1)
    assert (answer.outcome, answer.basis.kind, answer.gcd) == (None, "unknown", 1)


def test_a_queue_that_stands_still_is_busy_until_a_worker_is_free(workers):
    with workers.worker(), ExitStack() as stack:
        for _ in range(pool.QUEUE_LENGTH + 2):
            with pytest.raises(Busy):
                stack.enter_context(workers.worker())
    assert pid_of(workers)


def test_a_thread_that_asks_again_waits_behind_those_in_line():
    queue, served = FairQueue(["thing"], max_waiting=2), []

    def borrow(name):
        thing = queue.take(180)
        served.append(name)
        queue.give_back(thing)

    thing = queue.take(0)
    with ThreadPoolExecutor() as threads:
        for number in 1, 2:
            threads.submit(borrow, number)
            until(lambda number=number: queue.waiting == number)
        with pytest.raises(Empty):
            queue.take(3600)
        queue.give_back(thing)
        borrow("again")
    assert served == [1, 2, "again"]


def test_without_a_temporary_folder_the_pool_is_busy_and_recovers(tiny, tmp_path):
    with closing(query_pool(tiny, 1, ResourceLimits(), tmp_path / "later")) as one:
        with pytest.raises(Busy, match=r"cannot be made: No such file or directory$"):
            pid_of(one)
        (tmp_path / "later").mkdir()
        assert pid_of(one)
