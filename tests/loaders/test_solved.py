"""The dataset `solved`, and the lookups that it serves."""

import random
from dataclasses import replace
from itertools import combinations
from math import gcd

import pytest

import kb
from kb.store.datasets import Store
from kb.sylver import Position, cited, lookup, solve
from kb.sylver.certificates.check import replay
from loaders.loader import BuildFailed, loader_for
from loaders.runner.build import build
from loaders.solved import rows
from tests import definitions, keeping

LOADER = loader_for("solved")


@pytest.fixture(scope="module")
def table(tiny):
    with kb.connect(tiny) as connection:
        found = connection.sql("FROM sylver_solved").to_arrow_table().to_pylist()
    by_label = {row["position"]: row for row in found}
    assert len(by_label) == len(found)
    return by_label


def shard(name):
    bounds = {"half_genus": 8, "pair_limit": 12}
    return next(each for each in LOADER.plan(bounds) if each.name == name)


def test_every_small_half_is_there_with_all_its_winning_moves(table):
    halves = [definitions.generators(legal) for legal in definitions.all_positions(7)]
    doubled = [[2 * number for number in half] for half in halves]
    for generators in doubled:
        row = table[definitions.label(generators)]
        assert (row["basis"], row["assumes"], row["winning_moves_complete"]) == (
            "computed",
            [],
            True,
        )
    for generators in random.Random(1).sample(doubled, 8):
        wins = table[definitions.label(generators)]["winning_moves"]
        assert tuple(wins) == replay.winning_moves(generators)


def test_every_coprime_pair_is_played_out(table):
    for m, n in [pair for pair in combinations(range(2, 12), 2) if gcd(*pair) == 1]:
        row = table[f"{{{m},{n}}}"]
        assert (row["basis"], row["winning_moves_complete"]) == ("computed", True)
        if m * n < 60:
            legal = definitions.legal_moves([m, n])
            assert row["winning_moves"] == definitions.winning_moves(legal)
            assert row["nim_value"] == definitions.nim_value(legal)


def test_unsettled_openings_are_there_and_are_counted(table, tiny):
    unknown = [row for row in table.values() if row["outcome"] is None]
    smooth = [n for n in range(16, 101) if 6**10 % n == 0]
    assert sorted(row["generators"] for row in unknown) == [[n] for n in smooth]
    assert all(row["basis"] == "unknown" and row["open_above"] for row in unknown)
    assert all(f"{{{n}}}" in table for n in range(1, 101))
    (coverage,) = [c for c in Store(tiny).open("solved").coverage if "solved" in c.table_name]
    assert coverage.unknown_count == len(unknown)


def test_every_published_result_is_there_and_none_is_contradicted(table):
    for published in definitions.reference("sylver_published.csv"):
        row = table[Position.parse(published["position"]).label]
        assert row["outcome"] == published["outcome"]
        assert set(map(int, published["winning_moves"].split())) <= set(row["winning_moves"])


def test_what_a_row_assumes_has_a_source(table, tiny):
    with kb.connect(tiny) as connection:
        sources = dict(connection.execute("SELECT position, source FROM sylver_cited").fetchall())
    assert table["{16,26,88}"]["assumes"] == ["{16,26,88}"]
    for row in table.values():
        assert all("https://" in sources[name] for name in row["assumes"])
        assert row["assumes"] or row["basis"] != "cited"


def test_a_shard_has_the_same_rows_each_time():
    assert rows.rows(shard("halves 8")) == rows.rows(shard("halves 8"))


@pytest.mark.parametrize(
    "false", [("8 10 12", "P", ()), ("8 10 22", "N", ()), ("4 10", "N", (7,)), ("5 7", "N", (9,))]
)
def test_a_cited_result_that_is_contradicted_stops_the_build(tmp_path, monkeypatch, false):
    result = cited.Result(Position.parse(false[0]), *false[1:], "a test")
    monkeypatch.setattr(cited, "read", lambda _: {result.position.label: result})
    monkeypatch.setattr(cited, "results", lambda: cited.read("cited"))
    loader = replace(LOADER, plan=lambda bounds: [shard("cited 0")], prepare=lambda _: rows.rows)
    with pytest.raises(BuildFailed, match="a cited result contradicts a computed one"):
        build(tmp_path, loader, LOADER.requested("tiny", {}), workers=1)
    assert not (tmp_path / "solved.duckdb").exists()


@pytest.mark.parametrize("text", ["22 10 8 18", "8 10 12", "9 11", "12 15 18"])
def test_a_stored_answer_equals_a_computed_one(tiny, text):
    read, computed = lookup(text, folder=tiny, budget=0), solve(text, budget=60, book=False)
    assert (read.basis.kind, "sylver_solved" in read.basis.detail) == ("stored", True)
    assert replace(read, basis=computed.basis, proof=computed.proof) == computed


def test_a_row_keeps_the_kind_of_a_theorem_or_a_citation(client):
    def ask(text, **more):
        return client.get("/api/v1/sylver", query_string={"position": text, **more}).json

    assert ask("35")["basis"]["kind"] == "theorem"
    body = ask("16 26 88", book="false")
    assert (body["outcome"], body["basis"]["kind"]) == ("P", "cited")
    assert body["basis"]["assumes"] == ["{16,26,88}"]
    body = ask("16 26 88", citations="false", book="false", budget=0)
    assert (body["outcome"], body["basis"]["assumes"]) == (None, [])
    assert "citations must be true or false" in ask("4", citations="maybe")["error"]["message"]


def test_the_service_computes_without_citations_in_a_worker(client):
    query = {"position": "6 44 82", "citations": "false", "budget": 60}
    body = client.get("/api/v1/sylver", query_string=query).json
    assert (body["winning_moves"], body["winning_moves_complete"]) == ([4, 5993171], True)


def test_a_users_solve_is_served_before_a_citation(tiny, tmp_path):
    (tmp_path / "solved.duckdb").write_bytes((tiny / "solved.duckdb").read_bytes())
    assert lookup("6 44 82", folder=tmp_path).basis.assumes == ("{6,44,82}",)
    keeping.keep(tmp_path, solve("6 44 82", budget=60, citations=False, book=False))
    answer = lookup("6 44 82", folder=tmp_path, budget=0)
    assert (answer.winning_moves_complete, answer.basis.assumes) == (True, ())
    assert "sylver_solves" in answer.basis.detail


def test_the_command_line_shows_citations_and_open_moves(cgtkb):
    assert "the cited results on {16,26,88}" in cgtkb("sylver", 16, 26, 88, "--no-book").stdout
    refused = cgtkb("sylver", 16, 26, 88, "--no-citations", "--no-book", "--budget", 0).stdout
    assert refused.startswith("{16,26,88} has an unknown outcome.")
    assert "cited" not in refused


def test_a_stored_lookup_loads_no_kernel(cgtkb):
    done = cgtkb("sylver", 8, 10, 22, python=("-X", "importtime"))
    assert "sylver_solved" in done.stdout
    assert "numba" not in done.stderr
