"""Queries on the command line that are stopped, cut off or starved of disk."""

import os
import resource
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from click.testing import CliRunner

from kb.core.errors import DiskFull
from kb.query.export import download
from kb.query.export.writers import WRITERS
from kb.query.query import Query
from kb.query.sandbox import Sandbox
from service.cli import app
from tests.running import ENDLESS, Command, until


@pytest.fixture
def target(tmp_path):
    (tmp_path / "paper").mkdir()
    (kept := tmp_path / "paper" / "table.csv").write_text("earlier work")
    return kept


def exporting(sql, target, tiny, **options):
    temporary = target.parent.with_name("tmp")
    return Command("export", sql, "--out", target, "--dir", tiny, temporary=temporary, **options)


def until_written(target):
    def is_written():
        with suppress(FileNotFoundError):  # the worker's folder is renamed once it is locked
            return any(path.stat().st_size for path in target.parent.glob(".*/*/export"))

    until(is_written)


def assert_untouched(target):
    assert list(target.parent.iterdir()) == [target]
    assert target.read_text() == "earlier work"


@pytest.mark.parametrize(
    ("send", "how"),
    [(os.killpg, "SIGINT"), (os.killpg, "SIGHUP"), (os.kill, "SIGTERM"), (os.kill, "SIGKILL")],
)
def test_a_stopped_export_leaves_the_old_file_and_nothing_else(tiny, target, send, how):
    with exporting(ENDLESS, target, tiny) as export:
        until_written(target)
        send(export.process.pid, getattr(signal, how))
        assert export.finish() != 0
    assert_untouched(target)
    assert "Traceback" not in export.log


def test_the_next_export_clears_up_after_one_that_was_killed_with_its_worker(tiny, target):
    with exporting(ENDLESS, target, tiny) as first:
        until_written(target)
        (folder,) = target.parent.glob(".*")
        with exporting("SELECT 1 AS n", target, tiny) as second:
            assert second.finish() == 0
        assert folder.exists()
        for process in first.process, *first.process.children():
            process.suspend()
        os.killpg(first.process.pid, signal.SIGKILL)
        first.finish()
    assert folder.exists()
    with exporting("SELECT 2 AS n", target, tiny) as third:
        assert third.finish() == 0
    assert [path.read_text() for path in target.parent.iterdir()] == ["n\n2\n"]


def test_an_export_past_the_limit_on_a_file_leaves_the_old_file(tiny, target):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with exporting("FROM sylver_positions", target, tiny, preexec_fn=limit) as export:
        assert export.finish() == 1
    assert_untouched(target)
    assert "disk space" in export.log


def test_a_reader_that_leaves_early_ends_the_query_quietly(tiny, tmp_path):
    with Command("sql", ENDLESS, "--format", "csv", "--dir", tiny, temporary=tmp_path) as query:
        assert query.process.stdout.readline() == b"n\n"
        query.process.stdout.close()
        query.process.wait(180)
        assert list(tmp_path.iterdir()) == []
    assert query.log == ""


@pytest.mark.skipif(sys.platform != "linux", reason="/dev/full is a disk that is always full")
@pytest.mark.parametrize("form", ["csv", "parquet", "latex"])
def test_a_full_disk_is_told_from_an_allowance(tiny, form):
    sandbox = Sandbox(tiny, Path("/dev"), memory=1 << 28, disk=0, threads=1)
    with pytest.raises(DiskFull), sandbox.bind(Query.of("FROM groups")) as bound:
        WRITERS[form](bound, Path("/dev/full"))


def test_an_export_names_the_disk_that_is_full(tiny, target, monkeypatch):
    def full(*_):
        raise DiskFull

    monkeypatch.setattr(download, "save", full)
    done = CliRunner().invoke(app, ["export", "SELECT 1", f"--out={target}", f"--dir={tiny}"])
    assert (done.exit_code, done.stderr) == (
        1,
        f"error: the disk that holds {target.parent} is full\n",
    )


INTERRUPTED_IMPORT = """
import runpy, signal, sys

class Finder:
    def find_spec(self, name, *_):
        if name == "{module}":
            try:
                signal.raise_signal(signal.{how})
            except KeyboardInterrupt:
                raise ImportError("as an extension module does") from None

sys.meta_path.insert(0, Finder())
runpy.run_module("service", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("module", "how"), [("click", "SIGINT"), ("duckdb", "SIGINT"), ("duckdb", "SIGTERM")]
)
def test_a_stop_during_an_import_is_quiet(tiny, module, how):
    program = INTERRUPTED_IMPORT.format(module=module, how=how)
    command = [sys.executable, "-c", program, "status", "--dir", tiny]
    done = subprocess.run(command, capture_output=True, text=True, timeout=180)
    number = getattr(signal, how)
    assert (done.returncode in (-number, 128 + number), done.stderr) == (True, "")
