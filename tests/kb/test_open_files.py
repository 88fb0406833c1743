"""Files that another program has open. Windows is the strict system, so run these there too."""

import shutil
import subprocess
import sys
from contextlib import closing

import duckdb
import pytest

from kb.core import atomic
from kb.core.errors import NotBuilt
from kb.query.export import formats
from kb.query.export.download import Download
from kb.query.export.formats import Export
from kb.query.jobs import query_pool
from kb.query.query import Query
from kb.store.datasets import Damaged, DatasetFile, Store
from kb.workers.worker import ResourceLimits

HOLDER = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"


def test_a_dataset_that_another_program_holds_is_not_called_damaged(tiny, tmp_path):
    command = [sys.executable, "-c", HOLDER, shutil.copy(tiny / "nim.duckdb", tmp_path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(NotBuilt, match="open for writing in another program"):
            Store(tmp_path).open("nim")
        holder.communicate(b"\n")
    assert Store(tmp_path).open("nim").coverage


def test_a_file_that_the_system_will_not_open_is_not_called_damaged(tiny):
    class Refusing:
        def execute(self, _):
            raise duckdb.IOException('IO Error: Cannot open file "nim.duckdb": Zugriff verweigert')

    with pytest.raises(NotBuilt, match="cannot be opened") as raised:
        DatasetFile(Refusing(), tiny, "nim")
    assert not isinstance(raised.value, Damaged)


def test_a_dataset_is_replaced_under_its_reader(tmp_path):
    served, built = tmp_path / "served.duckdb", tmp_path / "built.duckdb"
    for path in served, built:
        with duckdb.connect(path) as connection:
            connection.execute("CREATE TABLE t AS SELECT $name", {"name": path.stem})
    with duckdb.connect(served, read_only=True) as reader:
        atomic.replace_under_readers(built, served)
        assert reader.sql("FROM t").fetchall() == [("served",)]
    with duckdb.connect(served) as connection:
        assert connection.sql("FROM t").fetchall() == [("built",)]
    assert list(tmp_path.iterdir()) == [served]


def test_a_replacement_that_fails_leaves_the_old_file(tmp_path):
    (served := tmp_path / "served").write_text("old")
    with pytest.raises(FileNotFoundError):
        atomic.replace_under_readers(tmp_path / "missing", served)
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(served, "old")]


def test_an_export_is_read_whole_and_leaves_no_file(tiny, tmp_path):
    export = Export(Query.of("SELECT range AS n FROM range(2000000)"), formats.named("csv"))
    with closing(query_pool(tiny, 1, ResourceLimits(), tmp_path)) as pool:
        with closing(Download(pool, export)) as download:
            assert b"".join(download.chunks()).count(b"\n") == 1 + 2_000_000
        assert len(list(tmp_path.rglob("*"))) == 1
    assert list(tmp_path.iterdir()) == []
