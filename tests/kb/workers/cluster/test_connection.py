import os
import socket
import sys
from functools import partial

import pytest

from kb import BadInput
from kb.workers import cluster as connection
from kb.workers import release
from kb.workers.cluster import ClusterFailed, connected


def connect(address):
    with connected(address, print):
        pass


def test_without_dask_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(BadInput, match=r"pip install '\.\[cluster\]'"):
        connect("127.0.0.1:1")


@pytest.mark.parametrize("text", ["", " ", "tcp://", "127.0.0.1:port", "what://127.0.0.1:1", ":0"])
def test_what_is_no_address_is_bad_input(text):
    with pytest.raises(BadInput, match="such as tcp://HOST:8786"):
        connect(text)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ClusterFailed, match=f"no Dask scheduler answers at '{address}'"):
            connect(address)


def test_a_cluster_without_workers_is_given_up(monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(connection, "_EMPTY_SECONDS", 0)
    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", **quiet) as empty,
        pytest.raises(ClusterFailed, match="has had no worker"),
    ):
        connect(empty.scheduler_address)


def test_a_lost_connection_is_said_to_be_lost(cluster):
    task = cluster.submit(os.getpid)
    cluster._client.close()
    with pytest.raises(ClusterFailed, match="was lost"):
        cluster.result(task)
    with pytest.raises(ClusterFailed, match="was lost"):
        cluster.submit(os.getpid)


@pytest.mark.parametrize("theirs", ["no cgtkb", "cgtkb 0.0.1"])
def test_a_worker_without_this_cgtkb_is_named_and_runs_nothing(dask, address, cluster, theirs):
    def spoil():
        import sys
        from types import SimpleNamespace

        other = SimpleNamespace(release=lambda: theirs)
        sys.modules["kb.workers.release"] = None if theirs == "no cgtkb" else other

    def mend():
        import sys

        del sys.modules["kb.workers.release"]

    dask.run(spoil)
    try:
        with pytest.raises(ClusterFailed, match=rf"the worker tcp://127\.0\.0\.1:\d+ has {theirs}"):
            connect(address)
        with pytest.raises(ClusterFailed, match=f"joined late has {theirs}"):
            cluster.result(cluster.submit(os.abort))
    finally:
        dask.run(mend)


def test_the_release_changes_with_the_code(tmp_path, monkeypatch):
    (tmp_path / "kb").mkdir()
    monkeypatch.setattr(release, "_INSTALLED", tmp_path)
    found = []
    for text in b"one\n", b"one\r\n", b"two\n":
        (tmp_path / "kb" / "module.py").write_bytes(text)
        found.append(release.release.__wrapped__())
    assert found[0] == found[1] != found[2]


def test_work_gives_its_result_or_raises_its_error(cluster):
    assert cluster.result(cluster.submit(os.getpid)) != os.getpid()
    with pytest.raises(ZeroDivisionError):
        cluster.result(cluster.submit(partial(divmod, 1, 0)))
