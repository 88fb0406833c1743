"""Streams, load and faults, on one real server with two web processes and two workers a pool."""

import csv
import io
import json
import re
import select
import shutil
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPResponse, IncompleteRead
from urllib.parse import urlencode

import psutil
import pytest

from kb.workers.pool import QUEUE_LENGTH
from loaders.loader import loader_for
from loaders.runner.build import build
from service.settings import LONG_REQUESTS, UPLOADS
from tests.running import ENDLESS, PATIENT, Server, gone, until

SQL, EXPORT, SYLVER, BATCH = (f"/api/v1/{r}" for r in ("sql", "export", "sylver", "batch/sylver"))
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
resource = pytest.importorskip("resource")
CUT_SHORT = (IncompleteRead, ConnectionError)
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="open files are read from /proc")


@pytest.fixture(scope="module")
def running(tiny, tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    shutil.copytree(tiny, root / "kb")
    flags = f"{PATIENT} --query-timeout 3600 --stall-timeout 3600"
    with Server(root / "kb", root / "tmp", flags) as started:
        yield started
    assert "Traceback" not in started.log


@pytest.fixture
def server(running):
    """Whatever a test did, no export's file is left, and queries are answered."""
    yield running
    running.hang_up()
    until(lambda: not running.open_files(running.temporary))
    until(lambda: not list(running.temporary.glob("*/tmp*")))
    until(lambda: running.get(SQL, sql="SELECT 1")[0] == 200)
    assert len(running.workers()) <= len(list(running.temporary.iterdir())) <= 4


def raw(server, request):
    """The answer to these bytes, from a client that then stops sending."""
    with socket.create_connection(("127.0.0.1", server.port), 180) as connection:
        connection.sendall(request)
        if b"HTTP/1.0" not in request:
            connection.shutdown(socket.SHUT_WR)
        response = HTTPResponse(connection)
        response.begin()
        return response, response.read()


def writing(server):
    """The worker that has an export's file open."""
    (worker,) = [
        worker
        for worker in server.workers()
        if any(file.path.endswith("/export") for file in worker.open_files())
    ]
    return worker


def test_rows_arrive_before_the_query_ends_and_hanging_up_ends_its_worker(server):
    connection = server.send(EXPORT, sql=ENDLESS)
    response = connection.getresponse()
    assert (response.status, response.headers["Transfer-Encoding"]) == (200, "chunked")
    assert [response.readline() for _ in range(3)] == [b"n\n", b"0\n", b"1\n"]
    worker = writing(server)
    connection.close()
    until(lambda: gone(worker))


def test_hanging_up_before_the_first_byte_ends_the_worker_too(server):
    exports = [server.send(EXPORT, sql=ENDLESS, format="bundle") for _ in range(2)]
    until(lambda: len(list(server.temporary.glob("*/tmp*/bundle"))) == 2)
    workers = server.workers()
    for connection in exports:
        connection.close()
    until(lambda: sum(map(gone, workers)) == 2)


def test_an_export_whose_worker_dies_is_seen_to_be_incomplete(server):
    response = server.send(EXPORT, sql=ENDLESS).getresponse()
    assert response.readline() == b"n\n"
    writing(server).kill()
    with pytest.raises(CUT_SHORT):
        response.read()


def test_an_export_whose_query_fails_late_is_never_a_short_file(server):
    late = "SELECT if(n < 3000000, n, error('late')) FROM range(4000000) t(n)"
    with suppress(*CUT_SHORT):
        assert server.get(EXPORT, sql=late)[0] == 400


@pytest.mark.parametrize("form", ["csv", "parquet", "bundle"])
def test_a_streamed_file_is_the_file_that_is_sent_whole(server, form):
    arguments = {"sql": "FROM sylver_positions, range(12) ORDER BY ALL", "format": form}
    whole, body = raw(server, f"GET {EXPORT}?{urlencode(arguments)} HTTP/1.0\r\n\r\n".encode())
    assert int(whole.headers["Content-Length"]) == len(body)
    assert int(whole.headers["X-Row-Count"]) == 12 * 11_769
    assert server.get(EXPORT, **arguments) == (200, body)


def test_a_batch_over_http_1_0_has_a_declared_length(server):
    response, body = raw(
        server, f"POST {BATCH} HTTP/1.0\r\nContent-Length: 7\r\n\r\n2 3\n4 5".encode()
    )
    assert int(response.headers["Content-Length"]) == len(body)
    assert [row["outcome"] for row in csv.DictReader(io.StringIO(body.decode()))] == ["P", "N"]


def test_head_gives_an_exports_headers_and_ends_its_query(server):
    connection = server.connect()
    connection.request("HEAD", f"{EXPORT}?{urlencode({'sql': ENDLESS})}")
    response = connection.getresponse()
    assert (response.status, response.headers["Content-Length"], response.read()) == (
        200,
        None,
        b"",
    )
    until(lambda: not list(server.temporary.glob("*/tmp*")))


def test_stalled_readers_hold_no_worker_and_lose_no_row(server):
    wide = "SELECT repeat('x', 999) AS x FROM range(40000)"
    stalled = [server.send(EXPORT, sql=wide).getresponse() for _ in range(3)]
    until(lambda: not list(server.temporary.glob("*/tmp*")))
    assert len(server.open_files(server.temporary)) == 3
    assert server.get(SQL, sql="SELECT 1")[0] == 200
    assert [len(response.read()) for response in stalled] == [2 + 40_000_000] * 3


def test_answers_that_nobody_reads_hold_no_memory(server):
    wide = {"sql": "SELECT repeat('x', 20000) FROM range(1000)"}

    def held():
        return sum(web.memory_info().rss for web in server.webs())

    _, whole = server.get(SQL, **wide)
    before = held()
    unread = [server.send(SQL, **wide).getresponse() for _ in range(20)]
    assert held() - before < 20 * len(whole) / 2
    assert unread[0].read() == whole


@pytest.mark.parametrize(("spare", "status"), [(0, 200), (1, 413)])
def test_a_body_is_read_whole_or_refused(server, spare, status):
    query = b"&sql=SELECT 123456"
    connection = server.connect()
    connection.request("POST", SQL, b"x=".ljust(2**20 + spare - len(query), b"x") + query, FORM)
    response = connection.getresponse()
    assert response.status == status
    assert json.loads(response.read()).get("rows") == ([[123456]] if status == 200 else None)


def test_a_body_that_is_declared_too_long_is_refused_before_it_is_sent(server):
    connection = server.connect()
    connection.request("POST", SQL, headers=FORM | {"Content-Length": str(2**20 + 5)})
    assert connection.getresponse().status == 413


@pytest.mark.parametrize("rest", ["1\r\n1\r\n0\r\n\r\n", "", "2\r\n1", "no size\r\n"])
def test_a_chunked_body_is_refused_since_it_may_have_been_cut_short(server, rest):
    head = f"POST {BATCH} HTTP/1.1\r\nHost: here\r\nTransfer-Encoding: chunked\r\n\r\n"
    with suppress(ConnectionError):  # granian may take the client for gone, and answer nothing
        response, body = raw(server, f"{head}5\r\n4 5 1\r\n{rest}".encode())
        assert response.status == 411
        assert b"Content-Length" in body


def test_idle_connections_hold_up_nobody(server):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 4096)), hard))
    idle = []
    for _ in range(1500):
        idle.append(connection := server.send("/healthz"))
        connection.getresponse().read()
    assert server.get("/healthz")[0] == 200
    # It was answered without waiting for the others to time out.
    idle[0].request("GET", "/healthz")
    assert idle[0].getresponse().status == 200


def test_a_body_that_ends_early_is_refused(server):
    head = f"POST {BATCH} HTTP/1.1\r\nHost: here\r\nContent-Length: 6\r\n\r\n"
    with suppress(ConnectionError):  # granian may take the client for gone, and answer nothing
        response, body = raw(server, f"{head}4 5 1".encode())
        assert (response.status, b"ended after 5 of 6 bytes" in body) == (400, True)


def test_a_url_too_long_for_granian_is_refused(server):
    assert server.get(SYLVER, position="1" * 65_000)[0] == 413
    assert server.get(SYLVER, position="1" * 66_000)[0] == 414


def answered(connections):
    ready, _, _ = select.select([each.sock for each in connections], [], [], 0)
    return [each for each in connections if each.sock in ready]


def assert_busy(connection):
    response = connection.getresponse()
    assert (response.status, response.headers["Retry-After"]) == (503, "5")
    assert json.loads(response.read())["error"]["code"] == "busy"


def admitted(connections, places):
    """Those that are still waiting, once all the others have been turned away."""
    until(lambda: len(answered(connections)) >= len(connections) - places)
    refused = answered(connections)
    for connection in refused:
        assert_busy(connection)
    assert len(connections) - len(refused) == places
    return [each for each in connections if each not in refused]


def unfinished_upload(server):
    connection = server.connect()
    connection.request("POST", SQL, b"sql=SELECT ", {**FORM, "Content-Length": "12"})
    return connection


def test_lookups_and_queries_are_answered_while_all_else_is_full_and_the_excess_is_busy(server):
    exports = [server.send(EXPORT, sql=ENDLESS) for _ in range(2)]
    assert [each.getresponse().status for each in exports] == [200, 200]
    hard = [server.send(SYLVER, position="16", budget=0) for _ in range(2 * QUEUE_LENGTH)]
    queued = admitted(hard, QUEUE_LENGTH)
    batches = [
        server.send(BATCH, b"16", budget=0).getresponse()
        for _ in range(LONG_REQUESTS - len(exports))
    ]
    assert_busy(server.send(BATCH, b"4 5"))
    uploads = admitted([unfinished_upload(server) for _ in range(2 * UPLOADS)], UPLOADS)

    for _ in range(20):
        assert server.get("/healthz")[0] == server.get("/api/v1/datasets")[0] == 200
        assert json.loads(server.get(SYLVER, position="4 5 11")[1])["basis"]["kind"] == "stored"
    assert server.get(SQL, sql="SELECT 1")[0] == server.get("/tables/groups")[0] == 200
    for path in EXPORT, "/api/v1/claims":
        assert_busy(server.send(path, sql="SELECT 1"))
    assert answered(queued + uploads) == []

    for connection in exports:
        connection.close()
    assert {each.getresponse().status for each in queued} == {200}
    for response in batches:
        (row,) = csv.DictReader(io.StringIO(response.read().decode()))
        assert (row["position"], row["error"]) == ("{16}", "")
    for connection in uploads:
        connection.send(b"7")
        assert json.loads(connection.getresponse().read())["rows"] == [[7]]


def test_a_worker_that_dies_costs_only_its_own_request(server):
    def killed(connection):
        def kill_and_look():
            for worker in server.workers():
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
            return answered([connection])

        until(kill_and_look)
        response = connection.getresponse()
        return response.status, json.loads(response.read())

    status, body = killed(server.send(SQL, sql="SELECT sleep_ms(86400000)"))
    assert (status, body["error"]["code"]) == (422, "over_budget")
    status, body = killed(server.send(SYLVER, position="100 101 102 1001 1777", budget=60))
    assert (status, body["outcome"], body["basis"]["kind"]) == (200, None, "unknown")


def test_no_request_sees_half_of_a_dataset_that_is_being_replaced(server):
    """By A007323 there are these many positions up to each genus. {4,5,11} is P, of genus 5."""
    counts, seen, stop = {4: 14, 8: 155, 12: 1412, 16: 11_769}, {}, threading.Event()
    counting = "SELECT count(*), max(genus) FROM sylver_positions"

    def stated(coverage):
        return int(re.search(r"genus from 1 to (\d+)", coverage["sylver_positions"])[1])

    def query():
        body = json.loads(server.get(SQL, sql=counting)[1])
        genus = stated(body["coverage"])
        assert body["rows"] == [[counts[genus], genus]]
        return genus

    def export():
        response = server.send(EXPORT, sql="SELECT genus FROM sylver_positions").getresponse()
        genus = stated(json.loads(response.headers["X-Coverage"]))
        assert response.read().count(b"\n") == 1 + counts[genus]
        return genus

    def lookup():
        answer = json.loads(server.get(SYLVER, position="4 5 11")[1])
        assert (answer["outcome"], answer["nim_value"], answer["genus"]) == ("P", 0, 5)
        tables = json.loads(server.get("/api/v1/datasets")[1])["tables"]
        (table,) = [each for each in tables if each["table_name"] == "sylver_positions"]
        assert table["row_count"] == counts[table["bounds"]["genus"]]
        return table["bounds"]["genus"]

    def repeat(ask):
        while not stop.is_set():
            seen[ask] = ask()

    with ThreadPoolExecutor() as threads:
        askers = [threads.submit(repeat, ask) for ask in (query, export, lookup)]
        try:
            for genus in counts:
                build(server.folder, loader_for("sylver"), {"genus": genus}, rebuild=genus == 4)
                until(
                    lambda genus=genus: (
                        list(seen.values()) == [genus] * 3 or any(each.done() for each in askers)
                    )
                )
        finally:
            stop.set()
    assert [each.result() for each in askers] == [None] * 3
    until(lambda: not any("deleted" in name for name in server.open_files(server.folder)))
