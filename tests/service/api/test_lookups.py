import shutil

import pytest

from kb.registry import DATASETS
from loaders.loader import loader_for
from loaders.runner.build import build


def look_up(client, position, **more):
    return client.get("/api/v1/sylver", query_string={"position": position, **more})


def test_a_stored_answer_has_every_field(client):
    response = look_up(client, "11 9 5 4")
    assert response.content_type == "application/json"
    body = response.json
    assert body.pop("basis") == {
        "kind": "stored",
        "detail": "read from sylver_positions, which was solved by play",
        "assumes": [],
        "book": [],
        "solves": [],
    }
    assert body == {
        "position": "{4,5,11}",
        "generators": [4, 5, 11],
        "gcd": 1,
        "frobenius": 7,
        "genus": 5,
        "legal_moves": [1, 2, 3, 6, 7],
        "outcome": "P",
        "winning_moves": [],
        "winning_moves_complete": True,
        "nim_value": 0,
        "is_ender": False,
        "is_quiet_ender": False,
        "enclosure": "{4,5,6}",
        "pairs": [[2, 3], [6, 7]],
        "length": None,
        "probably": None,
        "open_moves": None,
        "open_above": None,
        "first_open": None,
        "published": None,
        "proof": None,
    }


def test_4_5_7_is_an_ender_that_is_not_quiet_and_is_won_by_6(client):
    body = look_up(client, "{4,5,7}").json
    assert (body["is_ender"], body["is_quiet_ender"]) == (True, False)
    assert (body["outcome"], body["winning_moves"]) == ("N", [6])


@pytest.mark.parametrize(
    "query", ["4+5+11", "4;5;11", "%E2%9F%A84,5,11%E2%9F%A9", "%5C{4,5,11%5C}"]
)
def test_notations_survive_a_url(client, query):
    assert client.get(f"/api/v1/sylver?position={query}").json["position"] == "{4,5,11}"


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("position=0", "'0' at character 1 is not positive"),
        ("position=-3", "'-3' at character 1 is negative"),
        ("position=4.5", "'4.5' at character 1 is not written as a whole number"),
        ("position=abc", "'abc' at character 1 is not a number"),
        ("", "the parameter position is missing"),
        ("position=", "blank"),
        ("position=%FF", "is not a number"),
        ("position=4&position=5", "given twice"),
        *[(f"position=4&budget={bad}", "budget must be") for bad in ("-1", "nan", "inf", "x", "")],
    ],
)
def test_bad_input_gets_a_400_that_names_the_cause(client, query, cause):
    response = client.get(f"/api/v1/sylver?{query}")
    assert (response.status_code, response.json["error"]["code"]) == (400, "bad_input")
    assert cause in response.json["error"]["message"]


def test_a_number_past_the_limit_gets_a_413(client):
    response = look_up(client, "9" * 1001)
    assert (response.status_code, response.json["error"]["code"]) == (413, "too_large")


def test_a_position_outside_the_table_is_computed(client):
    body = look_up(client, "9 16 46", budget=60).json
    assert (body["basis"]["kind"], body["outcome"]) == ("computed", "N")
    assert 10 in body["winning_moves"]  # it leaves the published P-position {9,10,16}


def test_an_unknown_answer_is_a_200_and_the_budget_is_capped(client_of, tiny):
    response = look_up(client_of(tiny, max_budget=0.1), "16 31 90", budget=1000, citations="false")
    body = response.json
    assert (response.status_code, body["outcome"], body["is_ender"]) == (200, None, False)
    assert body["basis"] == {
        "kind": "unknown",
        "detail": "the budget of 0.1 s ran out",
        "assumes": [],
        "book": [],
        "solves": [],
    }


def test_an_integer_beyond_2_53_is_a_string(client):
    m, n = 2**53, 2**53 + 1
    body = look_up(client, f"{m} {n}").json
    assert body["generators"] == [m, str(n)]
    assert (body["frobenius"], body["legal_moves"]) == (str(m * n - m - n), None)
    assert (body["outcome"], body["basis"]["kind"]) == ("N", "theorem")


def test_the_longest_numbers_are_answered(client):
    m = 10**999
    assert look_up(client, f"{m} {m + 1}").json["frobenius"] == str(m * m - m - 1)


def test_a_running_service_picks_up_a_new_file(client_of, tmp_path):
    client = client_of(tmp_path)

    def count():
        return client.get("/api/v1/sql?sql=SELECT count(*) FROM sylver_positions")

    assert (count().status_code, count().json["error"]["code"]) == (503, "not_built")
    for genus, rows, kind in (4, 14, "computed"), (5, 26, "stored"):
        build(tmp_path, loader_for("sylver"), {"genus": genus})
        assert look_up(client, "4 5 11").json["basis"]["kind"] == kind
        assert count().json["rows"] == [[rows]]
        assert f"from 1 to {genus}," in count().json["coverage"]["sylver_positions"]
        assert client.get("/api/v1/datasets").json["tables"][0]["row_count"] == rows


def test_a_damaged_dataset_does_not_stop_the_others(client_of, tmp_path, tiny):
    shutil.copy(tiny / "enders.duckdb", tmp_path)
    (tmp_path / "sylver.duckdb").write_bytes(b"not a database")
    client = client_of(tmp_path)
    assert look_up(client, "4 5 7").json["basis"]["kind"] == "stored"
    assert look_up(client, "4 5 11").json["outcome"] == "P"
    assert client.get("/api/v1/sql?sql=FROM sylver_enders").status_code == 200
    listing = client.get("/api/v1/datasets")
    assert {each["dataset"] for each in listing.json["unavailable"]} == set(DATASETS) - {"enders"}
    assert (
        str(tmp_path) not in listing.text + client.get("/api/v1/sql?sql=FROM sylver_positions").text
    )
