"""The saved queries and the claims of Sylver Coinage, against published values and the rules."""

from dataclasses import replace
from itertools import combinations
from math import gcd

import numpy as np
import pytest

import kb
from kb.query.saved import claims
from kb.sylver import Position, theorems
from kb.sylver.census import by_genus
from kb.sylver.compute.computation import prove
from kb.sylver.knowledge import shipped
from loaders.loader import loader_for
from loaders.runner.build import build
from tests import definitions


def run(client, name, **parameters):
    answer = client.get(f"/api/v1/queries/{name}", query_string=parameters).json
    return [dict(zip(answer["columns"], row, strict=True)) for row in answer["rows"]]


def test_replies_follows_the_rules_in_the_census(client):
    legal = definitions.legal_moves([5, 6, 19])
    rows = run(client, "replies")
    assert [row["move"] for row in rows] == sorted(legal - {1})
    for row in rows:
        after = definitions.play(legal, row["move"])
        assert row["leaves"] == definitions.label(definitions.generators(after))
        assert row["winning_replies"] == definitions.winning_moves(after)
        assert row["complete"]
        assert row["outcome"] == ("N" if row["winning_replies"] else "P")


def test_replies_lists_the_replies_to_16(client):
    rows = {row["move"]: row for row in run(client, "replies", position="16", up_to=44)}
    assert [move for move, row in rows.items() if row["outcome"] is None] == [40, 44]
    assert (rows[26]["winning_replies"], rows[38]["winning_replies"]) == ([88], [72])


def test_the_grid_holds_every_pair_that_is_stored(client):
    grid = {row.pop("m"): row for row in run(client, "two-number-grid", up_to=25)}
    assert list(grid[2]) == [str(n) for n in range(3, 26)]
    assert (grid[2]["19"], grid[2]["25"], grid[2]["3"], grid[2]["4"]) == ([3], [3], [], None)
    for m, n in combinations(range(2, 9), 2):
        if gcd(m, n) == 1:
            assert grid[m][str(n)] == definitions.winning_moves(definitions.legal_moves([m, n]))
    assert list(run(client, "two-number-grid")[0]) == ["m", *map(str, range(3, 20))]


def test_the_openings_are_the_published_ones(client):
    rows = {row["opening"]: row for row in run(client, "openings", up_to=18)}
    assert [n for n, row in rows.items() if row["outcome"] == "P"] == [5, 7, 11, 13, 17]
    assert {n: row["first_open"] for n, row in rows.items() if not row["outcome"]} == {
        16: 40,
        18: 39,
    }
    assert (rows[6]["known_replies"], rows[10]["known_replies"]) == ([4, 9], [5, 14, 26])


def test_the_list_of_p_positions_fails_at_18_24_39_alone(client):
    (verdict,) = client.get("/api/v1/claims?id=sylver/listed-p").json["claims"]
    assert (verdict["ok"], verdict["examples"]) == (True, ["{18,24,39}"])
    assert (
        f"Still unproved: {264 - verdict['cases']} of 264" in verdict["coverage"]["sylver_listed_p"]
    )
    assert definitions.is_p(definitions.legal_moves([10, 18, 24, 39]))


def counterexamples(folder, name):
    (claim,) = claims.chosen([f"sylver/{name}"])
    with kb.connect(folder) as connection:
        return {case for case, holds in connection.sql(claim.sql).fetchall() if not holds}


def _all_p(solve):
    def faulty(genus):
        census = solve(genus)
        return replace(census, wins=census.wins * np.uint64(0), nim_value=census.nim_value * 0)

    return faulty


def _one_too_great(lists):
    return lambda masks, first: lists(masks, first or 1)


def _all_quiet(enders):
    return lambda legal: (enders(legal)[0],) * 2


def _none_quiet(enders):
    return lambda legal: (enders(legal)[0], np.zeros(len(legal), np.bool_))


@pytest.mark.parametrize(
    ("module", "function", "fault", "names"),
    [
        (by_genus, "solve", _all_p, "hutchings enders-are-n single-win"),
        (by_genus, "enclosures", lambda _: np.copy, "enclosure-is-ender"),
        (by_genus, "enders", _all_quiet, "quiet-iff-odd"),
        (by_genus, "enders", _none_quiet, "quiet-end"),
    ],
)
def test_a_fault_in_the_census_code_makes_a_claim_fail(
    tmp_path, monkeypatch, module, function, fault, names
):
    monkeypatch.setattr(module, function, fault(getattr(module, function)))
    build(tmp_path, loader_for("sylver"), {"genus": 7})
    build(tmp_path, loader_for("enders"), {"frobenius": 1})
    assert all(counterexamples(tmp_path, name) for name in names.split())


def test_a_fault_in_finding_t_makes_the_formulas_fail(tmp_path, monkeypatch):
    """The build compares nothing with t, so the fault reaches the table."""
    monkeypatch.setattr(by_genus, "lists", _one_too_great(by_genus.lists))
    build(tmp_path, loader_for("sylver"), {"genus": 7})
    build(tmp_path, loader_for("enders"), {"frobenius": 1})
    assert "{4,5}" in counterexamples(tmp_path, "sylvester") & counterexamples(tmp_path, "roberts")


def test_the_list_is_tested_by_our_proofs_and_not_by_any_citation(tmp_path, monkeypatch):
    """{8,10,22} is cited as P, and here a faulty prover writes the only entry of the book."""
    position, true = Position.of(8, 10, 22), theorems.verdict
    false = theorems.TheoremResult("P", (), True, "a fault")
    with monkeypatch.context() as patch:
        patch.setattr(theorems, "verdict", lambda p: false if p.label == "{6,8,10}" else true(p))
        answer = prove(position)
    entry = shipped.Entry(position, answer.outcome, answer.winning_moves, "", 0, 0, None)
    monkeypatch.setattr(shipped, "entries", lambda: {position.label: entry})
    monkeypatch.setattr(shipped, "_book", shipped._book.__wrapped__)
    monkeypatch.setattr(shipped, "_citations", lambda: shipped._index_of(["{16,26,88}", "{8,14}"]))
    build(tmp_path, loader_for("enders"), {"frobenius": 1})
    assert "{8,10,22}" in counterexamples(tmp_path, "listed-p")
    with kb.connect(tmp_path) as connection:
        query = "SELECT outcome FROM sylver_listed_p WHERE position = '{8,14}'"
        assert connection.sql(query).fetchall() == [(None,)]
