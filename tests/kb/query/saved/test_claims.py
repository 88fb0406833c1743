import json
import shutil

import duckdb
import pytest

from kb.query.saved import claims
from loaders.loader import loader_for
from loaders.runner.build import build

NAMED = {
    "sylver": "enclosure-is-ender quiet-iff-odd enders-are-n hutchings sylvester roberts quiet-end "
    "single-win",
    "groups": "barnes dng-cyclic dng-dihedral gen-cyclic gen-dihedral gen-spectrum "
    "dng-classification dihedral-stalling",
    "misere": "3.2 3.3 3.6 3.7 3.8 3.9 3.10 3.11 3.13 3.14 3.15 3.17 3.18 4.1 4.2 4.4 4.5 4.6 4.7 "
    "4.8 4.9 4.10 4.12 2.1 4.3 invertible-iff-p-free only-zero-invertible minimal-birthday "
    "no-adjacent-p only-zero-dicot p-free-closed table-1-row-3.9 n-recursion",
    "nim": "normal misere",
    "notakto": "monoid centre",
}


def verdicts(client, names=""):
    answer = client.get("/api/v1/claims", query_string={"id": names}).json
    return {claim["id"]: claim for claim in answer["claims"]}


def test_every_published_statement_has_a_claim():
    wanted = {f"{subject}/{name}" for subject, names in NAMED.items() for name in names.split()}
    assert wanted <= {claim.id for claim in claims.chosen()}


def test_on_standard_every_claim_is_ok_and_those_that_fail_show_why(cgtkb, standard):
    run = cgtkb("claims", "--json", "--dir", standard)
    found = json.loads(run.stdout)["claims"]
    assert [(claim["id"], claim["note"]) for claim in found if claim["ok"] is not True] == []
    assert run.returncode == 0
    for claim in found:
        assert claim["cases"] > 0
        assert (claim["example"] is not None) == (claim["expect"] == "fails")


def corrupt(tiny, folder, dataset, statement):
    shutil.copytree(tiny, folder, dirs_exist_ok=True)
    with duckdb.connect(folder / f"{dataset}.duckdb") as file:
        assert file.execute(statement).fetchall() == [(1,)]


@pytest.mark.parametrize(
    ("claim", "dataset", "change", "example"),
    [
        (
            "sylver/hutchings",
            "sylver",
            "census SET outcome = 'P' WHERE position = '{4,5}'",
            "{4,5}",
        ),
        (
            "sylver/enders-are-n",
            "enders",
            "sylver_enders SET outcome = 'P' WHERE position = '{4,5,7}'",
            "{4,5,7}",
        ),
        (
            "sylver/sylvester",
            "sylver",
            "census SET frobenius = 9 WHERE position = '{4,5}'",
            "{4,5}",
        ),
        (
            "sylver/roberts",
            "sylver",
            "census SET frobenius = 9 WHERE position = '{5,7,9}'",
            "{5,7,9}",
        ),
        (
            "sylver/quiet-end",
            "sylver",
            "census SET is_quiet_ender = false WHERE position = '{4,6,9}'",
            "{4,6,9} and {2,3}",
        ),
        (
            "sylver/quiet-iff-odd",
            "sylver",
            "census SET is_quiet_ender = true WHERE position = '{4,5,7}'",
            "{4,5,7}",
        ),
        (
            "sylver/enclosure-is-ender",
            "sylver",
            "census SET enclosure = position WHERE position = '{4,5,11}'",
            "{4,5,11}",
        ),
        ("groups/barnes", "groups", "groups SET dng_outcome = 'N' WHERE label = '8.3'", "8.3"),
        ("groups/gen-cyclic", "groups", "groups SET gen_nim = 2 WHERE label = '6.2'", "6.2"),
        (
            "nim/misere",
            "nim",
            "nim_positions SET misere_outcome = 'P' WHERE heaps = [1, 1]",
            "[1, 1]",
        ),
        (
            "notakto/monoid",
            "nim",
            "notakto_positions SET misere_outcome = 'P' WHERE boards = '.........'",
            ".........",
        ),
    ],
)
def test_one_corrupt_row_makes_a_claim_fail(cgtkb, tiny, tmp_path, claim, dataset, change, example):
    corrupt(tiny, tmp_path, dataset, f"UPDATE {change}")
    run = cgtkb("claims", claim, "--json", "--dir", tmp_path)
    (verdict,) = json.loads(run.stdout)["claims"]
    assert (run.returncode, verdict["ok"]) == (1, False)
    assert example in verdict["examples"]


def test_a_range_too_small_to_tell_is_null_until_it_grows(client_of, tmp_path):
    build(tmp_path, loader_for("sylver"), {"genus": 1})
    client = client_of(tmp_path)
    found = verdicts(client, "sylver/roberts,nim")
    assert [(claim["ok"], claim["cases"]) for claim in found.values()] == [
        (None, None),
        (None, None),
        (None, 0),
    ]
    assert "not built" in found["nim/normal"]["note"]
    build(tmp_path, loader_for("sylver"), {"genus": 2})
    roberts = verdicts(client, "sylver/roberts")["sylver/roberts"]
    assert (roberts["ok"], roberts["cases"]) == (True, 1)  # {3,4,5}


def test_a_counterexample_beyond_the_range_is_null_and_not_true(client_of, tmp_path):
    client, stalling = client_of(tmp_path), "groups/dihedral-stalling"
    for order, ok in (23, None), (24, True):
        build(tmp_path, loader_for("groups"), {"order": order})
        verdict = verdicts(client, stalling)[stalling]
        assert (verdict["ok"], verdict["cases"] > 0) == (ok, True)
    assert "D12: r^2 then r^3" in verdict["examples"]


def test_an_unknown_claim_gets_the_nearest_id(client):
    response = client.get("/api/v1/claims?id=sylver/hutchins")
    assert response.status_code == 404
    assert "did you mean sylver/hutchings?" in response.json["error"]["message"]
