"""The dataset `groups` in formats 2 and 4, and the upgrades to format 4.

Each archive has the groups to order 12 and, from a user's catalogue, those of order 1006. That of
format 2 also has them in `format-1/`, as release 0.1.0 first wrote them.
"""

import shutil

import duckdb
import pytest

import kb
from kb.groups import lookup
from kb.store.datasets import Store
from loaders.groups import LOADER, rows
from loaders.loader import loader_for
from loaders.runner.build import build
from loaders.runner.verify import verify
from tests.compatibility.archives import assert_rows_as_recorded, unpacked


@pytest.fixture
def new(tmp_path):
    return unpacked(4, tmp_path / "new")


@pytest.fixture(params=["format-1", "."], ids=["format 1", "format 2"])
def old(request, tmp_path):
    return unpacked(2, tmp_path / "old") / request.param


def faults(folder):
    return [fault for report in verify(folder, "groups", 0, seed=0) for fault in report.faults]


def coverage(folder):
    return [vars(row) | {"statement": ""} for row in Store(folder).open("groups").coverage]


@pytest.mark.parametrize(("version", "tables"), [(2, 4), (4, 3)])
def test_a_format_opens_whole_and_verifies(version, tables, tmp_path):
    folder = unpacked(version, tmp_path)
    assert (assert_rows_as_recorded(folder), faults(folder)) == (tables, [])
    assert lookup("1006.1", folder=folder).basis.kind == "stored"


def test_a_column_of_a_later_format_is_explained(old, cgtkb):
    run = cgtkb("query", "values-by-sylow", "--dir", old)
    assert (run.returncode, "run: cgtkb build groups" in run.stderr) == (1, True)


def test_a_build_upgrades_an_old_format_to_the_rows_of_a_fresh_build(old, new):
    before = [lookup(text, folder=old, budget=60) for text in ("12.1", "1006.1")]
    assert ([each.basis.kind for each in before], faults(old)) == (["stored"] * 2, [])
    assert build(old, LOADER, {"order": 4})
    assert (coverage(old), faults(old)) == (coverage(new), [])
    assert [lookup(text, folder=old, budget=60) for text in ("12.1", "1006.1")] == before
    with kb.connect(old) as connection:
        found = connection.sql("SELECT description FROM groups WHERE label = '12.1'").fetchall()
    assert found == [("C3 : C4",)]
    assert not build(old, LOADER, {"order": 4})


def test_an_upgrade_does_not_hide_a_row_that_was_changed(old):
    with duckdb.connect(old / "groups.duckdb") as file:
        file.execute("UPDATE groups SET frattini_order = 7 WHERE label = '1006.1'")
    build(old, LOADER, {"order": 4})
    assert "its fingerprint is" in faults(old)[0]


def test_an_interrupted_upgrade_changes_nothing_and_loses_no_row(old, new, monkeypatch):
    def interrupted(table, some, version):
        if table != "groups":
            raise KeyboardInterrupt
        return upgraded(table, some, version)

    before, upgraded = (old / "groups.duckdb").read_bytes(), rows.upgraded
    with monkeypatch.context() as patch:
        patch.setattr(rows, "upgraded", interrupted)
        with pytest.raises(KeyboardInterrupt):
            build(old, LOADER, {"order": 4})
    assert (old / "groups.duckdb").read_bytes() == before
    build(old, LOADER, {"order": 4})
    assert coverage(old) == coverage(new)


def test_a_staging_file_of_an_old_format_is_discarded(old, new):
    shutil.copy(old / "groups.duckdb", old / "groups.staging")
    shutil.copy(old / "groups.duckdb", new / "groups.staging")
    for folder in old, new:
        build(folder, LOADER, {"order": 13})
        assert (faults(folder), list(folder.glob("*.staging*"))) == ([], [])
    assert coverage(old) == coverage(new)


def test_the_other_datasets_are_left_at_format_1(tmp_path):
    file = Store(unpacked(1, tmp_path)).open("sylver")
    assert not build(tmp_path, loader_for("sylver"), file.bounds)
    assert file.version == 1
