"""A job's memory does not depend on what its worker did before."""

import mmap
import os
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from kb.core.budget import CLOCK
from kb.query import jobs
from kb.query.jobs import query_pool
from kb.query.query import Query
from kb.sylver.subject import LOOKUP
from kb.workers.worker import ResourceLimits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps memory")

ALLOWED_MB = 512
KEPT = []


@pytest.fixture
def workers(tiny):
    with closing(query_pool(tiny, 1, ResourceLimits(ALLOWED_MB << 20))) as one:
        yield one


def run(workers, job, *arguments):
    with workers.worker() as worker:
        return worker.call(180, job, *arguments)


def mapped(megabytes):
    return mmap.mmap(-1, megabytes << 20, mmap.MAP_PRIVATE)


def room(context):
    """The most megabytes that the job can get."""
    for megabytes in range(2 * ALLOWED_MB, 0, -1):
        try:
            mapped(megabytes).close()
        except OSError:
            continue
        return megabytes
    return 0


def keep(context, megabytes):
    KEPT.append(mapped(megabytes))
    return os.getpid()


def room_around_compiling(context):
    with mapped(room(context) - 50):
        before = room(context)
        CLOCK.pause()
        keep(context, 300)
        CLOCK.resume()
        return before, room(context)


def test_a_job_has_the_same_room_after_lookups_and_queries_in_either_order(workers):
    def look_up():
        answer = jobs.compute(workers, LOOKUP, LOOKUP.parse("10 17 23"), 180)
        assert answer.basis.kind == "computed"

    def query():
        sql = "SELECT count(DISTINCT hash(range)::VARCHAR) FROM range(1000000)"
        assert jobs.page(workers, Query.of(sql), 1).rows == ["[1000000]"]

    fresh = run(workers, room)
    assert ALLOWED_MB <= fresh < 1.5 * ALLOWED_MB
    for work in query, look_up, query:
        work()
        assert run(workers, room) == pytest.approx(fresh, abs=16)


def has_numba(*_):
    return "numba" in sys.modules


def test_a_workers_first_lookup_does_not_spend_its_budget_on_importing_numba(workers):
    assert (
        jobs.compute(workers, replace(LOOKUP, compute=has_numba), LOOKUP.parse("16"), 180) is True
    )


def test_what_jobs_leave_behind_is_not_charged_and_cannot_pile_up(workers):
    fresh, first = run(workers, room), run(workers, keep, 150)
    assert run(workers, room) == pytest.approx(fresh, abs=16)
    assert run(workers, keep, 150) == first
    assert run(workers, keep, 1) != first


def test_compiling_has_room_of_its_own(workers):
    before, after = run(workers, room_around_compiling)
    assert after == pytest.approx(before, abs=16)
