"""`cgtkb serve` under granian, on a loopback port of the test's own."""

import json
import os
import select
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import IncompleteRead
from pathlib import Path

import pytest
from filelock import FileLock

from kb.registry import SUBJECTS
from tests.running import ENDLESS, PATIENT, Server, gone, until


@pytest.fixture
def server(tiny, tmp_path):
    """It has the census to build."""
    shutil.copytree(tiny, tmp_path / "kb", ignore=shutil.ignore_patterns("sylver.duckdb"))
    with Server(tmp_path / "kb", tmp_path / "tmp", "--profile tiny --query-timeout 2") as started:
        yield started


def test_one_command_builds_and_answers(server, cgtkb, tmp_path):
    status, body = server.get("/api/v1/sylver", position="11 9 5 4")
    assert (status, json.loads(body)["basis"]["kind"]) == (200, "stored")
    status, body = server.get("/api/v1/export", sql="FROM sylver_positions", format="csv")
    assert (status, body.count(b"\n")) == (200, 1 + 11_769)

    runaway = "SELECT sum(hash(range)) FROM range(100000000000000)"
    with ThreadPoolExecutor(8) as threads:
        stopped = threads.submit(server.get, "/api/v1/sql", sql=runaway)
        answers = threads.map(lambda n: server.get("/api/v1/sql", sql=f"SELECT {n}"), range(20))
        assert [json.loads(body)["rows"] for _, body in answers] == [[[n]] for n in range(20)]
        assert stopped.result()[0] == 422

    second = cgtkb("serve", "--port", server.port, "--dir", tmp_path / "other")
    assert (second.returncode, "already in use" in second.stderr) == (2, True)


@pytest.mark.parametrize("how", ["Ctrl-C", "SIGTERM", "SIGKILL"])
def test_stopping_aborts_an_export_and_leaves_no_process_or_temporary_file(tiny, tmp_path, how):
    with Server(tiny, tmp_path, PATIENT) as server:
        export = server.send("/api/v1/export", sql=ENDLESS).getresponse()
        assert export.readline() == b"n\n"
        assert server.get("/api/v1/sql", sql="SELECT 1")[0] == 200
        family = server.process.children(recursive=True)
        assert len(server.workers()) == 2
        if how == "Ctrl-C":
            os.killpg(server.process.pid, signal.SIGINT)
        else:
            server.process.send_signal(getattr(signal, how))
        with pytest.raises((IncompleteRead, ConnectionError)):
            export.read()
        until(lambda: all(map(gone, family)))
        assert server.process.wait(60) == (-signal.SIGKILL if how == "SIGKILL" else 0)
        assert list(tmp_path.iterdir()) == []
    assert "Traceback" not in server.log


def test_stopping_just_after_a_client_has_left_its_export_is_quiet(tiny, tmp_path):
    with Server(tiny, tmp_path, PATIENT) as server:
        connection = server.send("/api/v1/export", sql=ENDLESS)
        assert connection.getresponse().read(1 << 20).startswith(b"n\n")
        connection.close()
        server.process.terminate()
        assert server.process.wait(60) == 0
    assert "panic" not in server.log


def test_ctrl_c_while_the_web_process_starts_is_quiet(tiny, tmp_path):
    with Server(tiny, tmp_path).unready() as server:
        until(lambda: len(server.process.children()) > 1)  # one is multiprocessing's own
        os.killpg(server.process.pid, signal.SIGINT)
        server.finish()
    assert "Traceback" not in server.log
    assert list(tmp_path.iterdir()) == []


def test_web_processes_that_die_are_replaced_and_give_back_what_they_held(tiny, tmp_path):
    with Server(tiny, tmp_path, f"{PATIENT} --long-workers 1") as server:
        export = server.send("/api/v1/export", sql=ENDLESS).getresponse()
        assert export.readline() == b"n\n"
        workers, webs = server.workers(), server.webs()
        assert len(workers) == len(webs) == 2
        for web in webs:
            web.kill()
        until(lambda: sum(map(gone, workers)) == 1 and len(list(tmp_path.iterdir())) == 1)
        until(lambda: len(set(server.webs()) - set(webs)) == 2)
        assert server.get("/api/v1/export", sql="SELECT 1 AS n") == (200, b"n\n1\n")
        assert server.get("/api/v1/sylver", position="4 5")[0] == 200


@pytest.mark.skipif(sys.platform != "linux", reason="mappings are read from /proc")
def test_the_web_processes_map_the_same_indexes(tiny, tmp_path):
    def indexes(web):
        lines = Path(f"/proc/{web.pid}/maps").read_text().splitlines()
        return {line.split()[4] for line in lines if str(tmp_path) in line}  # the inodes

    with Server(tiny, tmp_path) as server:
        first, second = server.webs()
        wanted = sum(len(makers) for each in SUBJECTS for makers in each.preloads.values())
        # All are mapped but that of sylver_solved, and the tables of the small groups.
        until(lambda: len(indexes(first)) == len(indexes(second)) == wanted - 2)
        assert indexes(first) == indexes(second)


def test_it_serves_while_it_builds_and_is_healthy_only_afterwards(tiny, tmp_path):
    """The build waits for a lock that the test holds."""
    folder = tmp_path / "kb"
    shutil.copytree(tiny, folder, ignore=shutil.ignore_patterns("sylver.duckdb", "enders.duckdb"))

    def basis():
        return json.loads(server.get("/api/v1/sylver", position="4 5 11")[1])["basis"]["kind"]

    def is_building():
        with suppress(ConnectionError):
            return json.loads(server.get("/api/v1/datasets")[1])["building"]

    with Server(folder, tmp_path / "tmp", "--profile tiny").unready() as server:
        with FileLock(folder / ".sylver.lock"):
            until(lambda: len(is_building() or ()) == 2)
            assert server.get("/")[1].count(b"<progress") == 2
            assert basis() != "stored"
            assert server.get("/api/v1/sql", sql="FROM groups")[0] == 200
            for path in "/healthz", "/api/v1/sql", "/api/v1/export", "/tables/sylver_positions":
                asked = {"sql": "FROM sylver_positions"} if "api" in path else {}
                response = server.send(path, **asked).getresponse()
                assert (response.status, int(response.headers["Retry-After"]) > 0) == (503, True)
                assert b"being built; try again in about" in response.read()
        server.wait_until_ready()
        assert (basis(), is_building()) == ("stored", [])
        assert server.get("/api/v1/sql", sql="FROM sylver_enders")[0] == 200


@pytest.mark.parametrize("how", ["Ctrl-C", "SIGKILL"])
def test_stopping_the_server_stops_its_build(tiny, tmp_path, how):
    folder = tmp_path / "kb"
    shutil.copytree(tiny, folder, ignore=shutil.ignore_patterns("nim.duckdb"))
    progress = folder / ".nim.progress"
    with (
        FileLock(folder / ".nim.lock"),
        Server(folder, tmp_path / "tmp", "--profile tiny").unready() as server,
    ):
        until(progress.exists)
        announced = progress.stat().st_mtime_ns
        until(lambda: progress.stat().st_mtime_ns > announced + 10**8)
        if how == "Ctrl-C":
            os.killpg(server.process.pid, signal.SIGINT)
        else:
            server.process.kill()
        server.finish()
    assert "Traceback" not in server.log
    assert (progress.exists(), "Interrupted" in server.log) == (how != "Ctrl-C", how == "Ctrl-C")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a limit on a stalled write")
def test_a_reader_that_stalls_too_long_is_dropped_and_its_file_freed(tiny, tmp_path):
    with Server(tiny, tmp_path, "--no-build --stall-timeout 1") as server:
        wide = "SELECT repeat('x', 1000) FROM range(60000)"
        export = server.send("/api/v1/export", sql=wide)
        until(lambda: select.select([export.sock], [], [], 0)[0])
        until(lambda: not (server.open_files(tmp_path) or list(tmp_path.glob("*/tmp*"))))
        with pytest.raises((IncompleteRead, ConnectionError)):
            export.getresponse().read()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
def test_only_the_long_pool_runs_at_a_lower_priority(tiny, tmp_path):
    with Server(tiny, tmp_path, "--no-build --nice 1") as server:
        lowered = [each.nice() - os.nice(0) for each in (*server.webs(), *server.workers())]
    assert sorted(lowered) == [0, 0, 0, min(1, 19 - os.nice(0))]
