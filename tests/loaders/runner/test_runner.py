import os
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import duckdb
import pytest

from kb import BadInput
from kb.core.progress import reporting
from kb.store.datasets import Store
from loaders import loader as published_counts
from loaders.loader import BuildFailed, loader_for
from loaders.runner.build import build as build_dataset

SYLVER, ENDERS = loader_for("sylver"), loader_for("enders")

KILLED_AT = """
import os, signal, sys
from pathlib import Path
from kb.core.progress import reporting
from loaders.loader import loader_for
from loaders.runner.build import build

def report(stage, done):
    if stage.startswith(sys.argv[3]):
        os.kill(os.getpid(), signal.SIGKILL)

with reporting(report):
    build(Path(sys.argv[1]), loader_for("sylver"), {"genus": int(sys.argv[2])})
"""


def build_and_kill(folder, genus, stage):
    done = subprocess.run([sys.executable, "-c", KILLED_AT, folder, str(genus), stage])
    assert done.returncode == -signal.SIGKILL


def build(folder, genus, loader=SYLVER, **options):
    """The names of the shards that were written."""
    stages = []
    with reporting(lambda s, _: stages.append(s)):
        build_dataset(folder, loader, {"genus": genus}, **options)
    return [stage.removeprefix("wrote ") for stage in stages if stage.startswith("wrote ")]


def coverage(folder, dataset="sylver"):
    return Store(folder).open(dataset).coverage


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def test_a_second_build_does_nothing(tmp_path):
    assert len(build(tmp_path, 8)) == 8
    before = (tmp_path / "sylver.duckdb").stat()
    assert not build_dataset(tmp_path, replace(SYLVER, prepare=None), {"genus": 8})
    assert (tmp_path / "sylver.duckdb").stat().st_mtime_ns == before.st_mtime_ns
    assert visible(tmp_path) == ["sylver.duckdb"]


def test_growing_adds_only_the_new_shards_and_equals_one_build(tmp_path, tiny):
    build(tmp_path, 14, workers=1)
    assert build(tmp_path, 16) == ["genus 15 part 1/1", "genus 16 part 1/1"]
    assert coverage(tmp_path) == coverage(tiny)
    for t in 17, 30:
        build_dataset(tmp_path, ENDERS, {"frobenius": t})
    assert coverage(tmp_path, "enders") == coverage(tiny, "enders")


def test_only_a_rebuild_shrinks(tmp_path):
    build(tmp_path, 9)
    assert build(tmp_path, 5) == []
    assert coverage(tmp_path)[0].bounds == {"genus": 9}
    assert len(build(tmp_path, 5, rebuild=True)) == 5
    assert coverage(tmp_path)[0].row_count == 1 + 2 + 4 + 7 + 12


@pytest.mark.parametrize(("stage", "left"), [("solving", 16), ("wrote genus 11", 5), ("check", 0)])
def test_a_killed_build_resumes_to_the_same_data(tmp_path, tiny, stage, left):
    build_and_kill(tmp_path, 16, stage)
    assert not (tmp_path / "sylver.duckdb").exists()
    assert len(build(tmp_path, 16)) == left
    assert coverage(tmp_path) == coverage(tiny)
    assert visible(tmp_path) == ["sylver.duckdb"]


def test_the_published_file_is_untouched_until_the_rename(tmp_path):
    build(tmp_path, 9)
    before = (tmp_path / "sylver.duckdb").read_bytes()
    build_and_kill(tmp_path, 16, "checking")
    assert (tmp_path / "sylver.duckdb").read_bytes() == before


def test_a_smaller_build_finishes_the_genus_that_a_larger_one_began(tmp_path):
    build_and_kill(tmp_path, 26, "wrote genus 25 part 1")
    assert build(tmp_path, 10) == ["genus 25 part 2/2"]
    (row,) = coverage(tmp_path)
    assert (row.bounds, row.row_count) == ({"genus": 25}, 1_950_428 - 770_832)
    assert "from 1 to 25" in row.statement


def test_an_unreadable_staging_file_is_started_again(tmp_path):
    (tmp_path / "sylver.staging").write_bytes(b"cut short")
    (tmp_path / "sylver.staging.wal").write_bytes(b"cut short")
    assert len(build(tmp_path, 6)) == 6


def test_a_second_build_waits_for_the_first_and_finds_nothing_to_do(tmp_path):
    waiting, outcomes = threading.Event(), []

    def second():
        with reporting(lambda *_: waiting.set()):
            outcomes.append(build_dataset(tmp_path, SYLVER, {"genus": 9}))

    def report(stage, done):
        if stage == "solving":
            thread.start()
            assert waiting.wait(60)

    thread = threading.Thread(target=second)
    with reporting(report):
        assert build_dataset(tmp_path, SYLVER, {"genus": 9})
    thread.join()
    assert outcomes == [False]


def census_rows_and_pid(shard):
    rows = SYLVER.prepare(shard.bounds)(shard)
    assert str(os.getpid()) != os.environ["RUNNER_PID"]
    return rows


def test_shards_computed_in_other_processes_give_the_same_data(tmp_path, tiny, monkeypatch):
    monkeypatch.setenv("RUNNER_PID", str(os.getpid()))
    build(
        tmp_path,
        16,
        replace(SYLVER, prepare=lambda _: census_rows_and_pid, processes=True),
        workers=2,
    )
    assert coverage(tmp_path) == coverage(tiny)


def test_rows_that_contradict_a_published_count_are_not_published(tmp_path):
    def prepare(bounds):
        compute = SYLVER.prepare(bounds)
        return lambda shard: {"sylver_positions": compute(shard)["sylver_positions"][:20]}

    build(tmp_path, 5)
    with pytest.raises(BuildFailed, match=r"20 rows were found where A007323\(6\) is 23"):
        build(tmp_path, 6, replace(SYLVER, prepare=prepare))
    assert coverage(tmp_path)[0].bounds == {"genus": 5}
    assert build(tmp_path, 6) == ["genus 6 part 1/1"]


def test_counts_past_the_published_terms_are_not_judged():
    published_counts.check_counts([(60, 1857), (61, 1)], "A158206")
    with pytest.raises(BuildFailed):
        published_counts.check_counts([(60, 1856)], "A158206")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("DELETE FROM census WHERE position = '{4,5,7}'", "25 rows, and its shard log says 26"),
        ("UPDATE ledger SET shard = 'other' WHERE row_count = 7", None),
    ],
)
def test_a_staging_file_that_disagrees_with_its_ledger_is_not_published(tmp_path, change, cause):
    build_and_kill(tmp_path, 5, "checking")
    with duckdb.connect(tmp_path / "sylver.staging") as staging:
        staging.execute(change)
    with pytest.raises(BuildFailed, match=cause or "shard log and the plan disagree"):
        build(tmp_path, 5)
    assert visible(tmp_path) == []


def test_a_file_of_a_newer_format_is_never_replaced(tmp_path, tiny):
    path = shutil.copy(tiny / "sylver.duckdb", tmp_path)
    with duckdb.connect(path) as connection:
        connection.execute("UPDATE format SET version = 2")
    with pytest.raises(BuildFailed, match=r"format 2.*upgrade"):
        build(tmp_path, 5, rebuild=True)


def test_a_damaged_file_is_replaced_only_by_a_rebuild(tmp_path):
    (tmp_path / "sylver.duckdb").write_text("someone's notes")
    with pytest.raises(BuildFailed, match="--rebuild"):
        build(tmp_path, 5)
    assert len(build(tmp_path, 5, rebuild=True)) == 5


def test_a_folder_may_have_quotes_and_patterns_in_its_name(tmp_path):
    folder = tmp_path / 'o\'brien "é" [*] %41#'
    build(folder, 4)
    assert coverage(folder)[0].row_count == 14


def test_a_folder_that_duckdb_would_misread_is_refused(tmp_path):
    with pytest.raises(BuildFailed, match="question mark"):
        build(tmp_path / "what?", 4)
    assert visible(tmp_path) == []


@pytest.mark.parametrize("genus", [0, 33])
def test_a_bound_out_of_range_is_refused(genus):
    with pytest.raises(BadInput, match="from 1 to 32"):
        SYLVER.requested("tiny", {"genus": genus})
