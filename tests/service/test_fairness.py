"""No request is harmed by another: the two pools of workers, and answers that nobody reads."""

import errno
import tempfile
from contextlib import ExitStack

import pytest

from service.settings import LARGE_ANSWERS

SHORT = ["/api/v1/sql?sql=select 1", "/sql?sql=select 1", "/tables/groups"]
LONG = [
    "/api/v1/sylver?position=16&budget=0",
    "/api/v1/export?sql=select 1",
    "/api/v1/claims?id=nim",
    "/tables/groups?_format=csv",
]
WIDE = "sql=SELECT repeat('x', 1000) FROM range(300)"


def test_short_queries_have_a_pool_that_no_long_work_enters(client_of, tiny):
    client = client_of(tiny, query_workers=1, queue_seconds=0)
    backend = client.application.extensions["cgtkb"]

    def statuses(addresses):
        return {client.get(address, buffered=True).status_code for address in addresses}

    with backend.pool.worker():
        assert (statuses(SHORT), statuses(LONG)) == ({200}, {503})
    with backend.short_pool.worker():
        assert (statuses(SHORT), statuses(LONG)) == ({503}, {200})


@pytest.mark.parametrize("address", [f"/api/v1/sql?{WIDE}", f"/sql?{WIDE}"])
def test_only_so_many_large_answers_wait_for_their_readers(client_of, tiny, address):
    client = client_of(tiny)
    with ExitStack() as unread:
        waiting = [unread.enter_context(client.get(address)) for _ in range(LARGE_ANSWERS)]
        assert {each.status_code for each in waiting} == {200}
        refused = client.get(address)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert refused.mimetype == waiting[0].mimetype
        assert client.get("/api/v1/sql?sql=select 1").status_code == 200
        assert waiting[0].data.count(b"x" * 1000) == 300
        assert len(waiting[0].data) == waiting[0].content_length
        assert client.head(address, buffered=True).content_length > 300_000
        assert client.get(address, buffered=True).status_code == 200


def test_a_large_answer_with_no_room_on_the_disk_says_so(client, monkeypatch):
    def full():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    error = client.get(f"/api/v1/sql?{WIDE}").json["error"]
    assert error == {"code": "busy", "message": "the disk that holds the temporary folder is full"}
