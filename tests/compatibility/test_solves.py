"""Solves, lemmas and checkpoints as commit 4997b53 kept them, and in format 2."""

import shutil

import pytest

import kb
from kb.store import json_files
from kb.sylver import Position, lookup, solve
from kb.sylver.search.checkpoint import Checkpoint
from kb.sylver.search.packing import Layout
from kb.sylver.stored import user_results
from tests.compatibility.archives import unpacked

SOLVES = [("{10,26}", "P"), ("{4}", "N"), ("{5,7}", "N"), ("{6,16}", "N")]


def rows(folder, query="SELECT position, outcome FROM sylver_solves ORDER BY 1"):
    with kb.connect(folder) as connection:
        return connection.sql(query).fetchall()


def facts(folder):
    kept = user_results.kept_in(folder)
    assert kept.faults == []
    return {each.record for each in kept}


@pytest.fixture
def old(tmp_path):
    return unpacked("solves-1", tmp_path / "old")


def test_format_1_is_read_whole_and_reading_writes_nothing(old):
    before = {path: path.read_bytes() for path in old.rglob("*") if path.is_file()}
    assert rows(old) == SOLVES
    assert lookup("6 7 16", folder=old, budget=0, citations=False, book=False).outcome == "P"
    assert lookup("5 7", folder=old).proof.certificate
    assert ("{16,23,36}",) in rows(old, "SELECT position FROM sylver_replies")
    assert {path: path.read_bytes() for path in old.rglob("*") if path.is_file()} == before


def test_a_solve_migrates_every_file_and_old_files_may_be_copied_in_later(old, tmp_path):
    before, table = facts(old), rows(old, "FROM sylver_solves ORDER BY 1")
    solve("5 7", keep_in=old)
    assert all(json_files.is_sealed(path.name) for path in old.glob("solves/**/sylver-*"))
    assert (facts(old), rows(old, "FROM sylver_solves ORDER BY 1")) == (before, table)

    theirs = unpacked("solves-1", tmp_path / "theirs") / "solves"
    (theirs / "lemmas" / "sylver-6-16.json").write_text('{"version": 1, "facts": []}')
    shutil.copytree(theirs, old / "solves", dirs_exist_ok=True)
    assert (facts(old), rows(old)) == (before, SOLVES)


def test_a_checkpoint_is_read_and_is_not_discarded_by_a_solve_that_did_not_make_it(old):
    folder = old / "checkpoints" / "sylver-16-23-36"
    assert solve("16 23 36", budget=60, up_to=3, keep_in=old).stopped is None
    (log,) = folder.glob("*.log")
    size = log.stat().st_size
    assert sum(map(len, Checkpoint(folder).blocks(Layout(16, 1)))) > 0.99 * size > 0


def test_format_2_is_read_whole(tmp_path, cgtkb):
    new = unpacked("solves-2", tmp_path)
    assert rows(new) == [("{5,7,8}", "P"), ("{5,7}", "N"), ("{6,16}", "N")]
    (held,) = user_results.kept_in(new).solves(Position.of(5, 7, 8))
    assert [each.position.label for each in held.record.premises] == ["{5,7}"]
    assert cgtkb("check", new / "included.json").returncode == 0
