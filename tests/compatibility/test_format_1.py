"""A knowledge base as release 0.1.0 wrote it. `coverage.json` is what that release reported."""

from dataclasses import replace

import pytest

import kb
from kb.registry import DATASETS
from kb.store.datasets import Store
from loaders.loader import loader_for, widest
from loaders.runner.build import build
from tests.compatibility.archives import assert_rows_as_recorded, unpacked


@pytest.fixture
def old(tmp_path):
    return unpacked(1, tmp_path)


def solves_in(folder):
    with kb.connect(folder) as connection:
        query = "SELECT position, outcome FROM sylver_solves ORDER BY 1"
        return connection.sql(query).fetchall()


SOLVES = [("{13,16,140}", "P"), ("{4,5,7}", "N"), ("{8,10,22}", "P"), ("{8,30,34}", "N")]


def test_every_table_opens_with_every_row(old):
    assert assert_rows_as_recorded(old) >= 24


def test_it_verifies(old, cgtkb):
    run = cgtkb("verify", "--dir", old, "--sample", 3, "--no-claims", "--budget", 0.5)
    assert run.returncode == 0, run.stdout


def test_its_rows_and_the_users_solves_are_served(old, client_of):
    client = client_of(old)
    for address in (
        "sylver?position=4,5,11",
        "sylver?position=13,16,140&budget=0",
        "groups?group=8.3",
        "misere?form={0|*}",
    ):
        assert client.get(f"/api/v1/{address}").json["basis"]["kind"] == "stored"
    assert client.get("/api/v1/sylver?position=8,30,34&budget=0").json["winning_moves"] == [49337]
    assert solves_in(old) == SOLVES


@pytest.mark.parametrize("name", ["closed-set.json", "tree.json"])
def test_its_certificates_still_check(old, cgtkb, name):
    assert cgtkb("check", old / name).returncode == 0


def test_a_build_extends_it_to_the_rows_of_a_fresh_one(old, tiny):
    for loader in map(loader_for, DATASETS):
        bounds = loader.requested("tiny", {})
        # A dataset that the release lacked is built from nothing.
        if (old / f"{loader.name}.duckdb").exists():
            assert widest(bounds, Store(old).open(loader.name).bounds) == bounds
        build(old, loader, bounds)
        extended, fresh = (Store(folder).open(loader.name).coverage for folder in (old, tiny))
        # A statement may be worded differently by a later release.
        for one, other in zip(extended, fresh, strict=True):
            assert replace(one, statement=other.statement) == other
    assert solves_in(old) == SOLVES
