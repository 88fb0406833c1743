"""Builds that are killed, starved of disk, raced or interrupted."""

import os
import signal
import subprocess
import sys
from dataclasses import replace
from functools import partial

import pyarrow as pa
import pytest

import kb
from kb.core.progress import reporting
from kb.store.datasets import Store
from loaders.loader import BuildFailed, loader_for
from loaders.runner.build import build
from loaders.runner.fingerprint import fingerprint
from tests.running import Command, gone, spawned_by, until

SYLVER = loader_for("sylver")
# At this genus the rows are those of `tiny`.
BOUNDS = {"genus": 16}


def assert_whole(folder, tiny):
    """The rows themselves have the fingerprint of an uninterrupted build, and nothing is left."""
    (expected,) = Store(tiny).open("sylver").coverage
    assert Store(folder).open("sylver").coverage == [expected]
    with kb.connect(folder) as connection:
        rows = pa.table(connection.sql("FROM sylver_positions"))
    assert f"{fingerprint(rows):016x}" == expected.fingerprint
    assert [path.name for path in folder.glob("[!.]*")] == ["sylver.duckdb"]


def sabotaged(how, folder):
    """How each build ended. The published file is checked to be the old one after each."""
    command = [sys.executable, "-m", "tests.loaders.sabotage", how, folder, "16"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_a_build_killed_before_each_kind_of_write_in_turn_ends_with_the_same_data(tmp_path, tiny):
    build(tmp_path, SYLVER, {"genus": 14})
    assert sabotaged("killed", tmp_path).count("SIGKILL") > 10
    assert_whole(tmp_path, tiny)


def test_a_build_killed_in_the_middle_of_a_write_resumes(tmp_path, tiny):
    assert sabotaged("torn", tmp_path).count("SIGXFSZ") > 5
    assert_whole(tmp_path, tiny)


def test_a_full_disk_is_reported_and_the_build_resumes_with_more_room(tmp_path, tiny):
    build(tmp_path, SYLVER, {"genus": 5})
    failures = sabotaged("full", tmp_path)
    assert len(failures) > 5
    for message in failures:
        assert "sylver was not built: there is no room on the disk" in message
    assert_whole(tmp_path, tiny)


def deadly(deaths, shard):
    """At genus 9 the worker is killed, for as long as the folder has a file to take away."""
    if shard.bounds["genus"] == 9 and (left := list(deaths.iterdir())):
        left[0].unlink()
        os.kill(os.getpid(), signal.SIGKILL)
    return SYLVER.prepare(shard.bounds)(shard)


def test_a_killed_worker_is_replaced_but_not_for_ever(tmp_path, tiny):
    folder, deaths = tmp_path / "kb", tmp_path / "deaths"
    deaths.mkdir()
    for name in "abc":
        (deaths / name).touch()
    loader = replace(SYLVER, prepare=lambda _: partial(deadly, deaths), processes=True)
    with pytest.raises(BuildFailed, match="two workers in a row were killed"):
        build(folder, loader, BOUNDS, workers=2)
    assert not (folder / "sylver.duckdb").exists()
    stages = []
    with reporting(lambda stage, _: stages.append(stage)):
        build(folder, loader, BOUNDS, workers=2)
    assert (stages[0], list(deaths.iterdir())) == ("solving, with 8 shards kept", [])
    assert_whole(folder, tiny)


STOPS_AT_GENUS_9 = """
import os, signal, sys
from pathlib import Path
from kb.core.progress import reporting
from loaders.loader import loader_for
from loaders.runner.build import build

def report(stage, done):
    if stage.startswith("wrote genus 9"):
        print(flush=True)
        signal.pause()

with reporting(report):
    build(Path(sys.argv[1]), loader_for("sylver"), {"genus": 12})
"""


def test_a_build_waits_for_another_process_and_takes_over_when_that_is_killed(tmp_path, tiny):
    stages = []

    def report(stage, done):
        stages.append(stage)
        first.kill()

    command = [sys.executable, "-c", STOPS_AT_GENUS_9, tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as first:
        try:
            assert first.stdout.readline()
            with reporting(report):
                build(tmp_path, SYLVER, BOUNDS)
        finally:
            first.kill()
    assert stages[:2] == ["waiting for another build", "solving, with 9 shards kept"]
    assert_whole(tmp_path, tiny)


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_build_leaves_no_worker_and_no_traceback(tmp_path, how):
    arguments = "build", "misere", "--workers", 2, "--dir", tmp_path / "kb"
    with Command(*arguments, temporary=tmp_path / "tmp") as build:
        until(lambda: len(spawned_by(build.process)) == 2)
        family, number = build.process.children(recursive=True), getattr(signal, how)
        # Ctrl-C goes to the whole group, and finds the workers still importing.
        (os.killpg if how == "SIGINT" else os.kill)(build.process.pid, number)
        assert build.finish() == (-number if how == "SIGKILL" else 128 + number)
        until(lambda: all(map(gone, family)))
    assert not (tmp_path / "kb" / "misere.duckdb").exists()
    if how != "SIGKILL":
        assert build.log.split()[0] == "Interrupted."
        assert "Traceback" not in build.log
