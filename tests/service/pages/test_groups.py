"""Groups as people write them, through the pages, the API, the search box and the command."""

import html
import json
import re

import pytest

from tests.documents import visit


def shown(client, address):
    """The address that a page ends at, its heading and its words."""
    response = client.get(address, follow_redirects=True)
    assert response.status_code == 200
    heading = re.search("<h1.*?</h1>", response.text, re.S)[0]
    words = (html.unescape(re.sub("<[^>]*>", "", part)) for part in (heading, response.text))
    return response.request.full_path.rstrip("?"), *(" ".join(each.split()) for each in words)


def test_a_label_shows_the_elements_of_its_name_and_the_api_keeps_its_own(client):
    _, heading, text = shown(client, "/groups/24.12")
    assert (heading, "(1,2)(3,4)" in text, "g1*g2" in text) == ("S4", True, False)
    assert shown(client, "/groups/24.12?move=(1,2)")[1] == "S4, after (1,2)"
    assert "1 -1 i -i j -j k -k" in shown(client, "/groups/Q8")[2]
    assert shown(client, "/groups/100.4?move=r")[1] == "D50, after r"
    answer = client.get("/api/v1/groups?group=24.12").json
    assert "g1*g2^2*g3*g4" in answer["cayley_table"]["elements"]
    assert set(answer["element_names"]) == set(answer["cayley_table"]["elements"])


@pytest.mark.parametrize(
    ("typed", "heading", "words"),
    [
        ("Z6xZ2", "Z6 x Z2", "Isomorphic to Z2 x Z6."),
        ("C3:C4", "Z3 : Z4", "Isomorphic to Dic3."),
        ("16.3", "Group 16.3", "Its structure is (C4 x C2) : C2."),
        ("F5", "F5", "Its structure is C5 : C4."),
        ("<a,b|a^4,b^2,abab>", "<a,b | a^4,b^2,abab>", "Isomorphic to D4."),
        ("C2 x D8", "Z2 x D8", "If GAP printed this name, it meant C2 x D4,"),
        ("A19", "A19", "arXiv:1209.5169"),
    ],
)
def test_a_page_is_titled_as_typed(client, typed, heading, words):
    _, found, text = shown(client, f"/groups?group={typed}&budget=30")
    assert (found, words in text) == (heading, True)


@pytest.mark.parametrize(
    "address",
    [
        "/groups?group=D8&convention=gap",
        "/groups/D8?convention=GAP",
        "/search?q=GAP D8",
        "/search?q=group D8 in GAP",
        "/search?q=D8&convention=gap",
    ],
)
def test_gaps_convention_leads_to_an_address_in_ours(client, address):
    assert shown(client, address)[:2] == ("/groups/8.3?as=D4", "D4")


def test_gaps_convention_reaches_the_api_the_command_and_a_batch(client, cgtkb, tmp_path):
    assert client.get("/api/v1/groups?group=D8&convention=gap").json["label"] == "8.3"
    assert (
        json.loads(cgtkb("group", "D8", "--convention", "gap", "--json").stdout)["label"] == "8.3"
    )
    assert "GAP would mean C2 x D4" in cgtkb("group", "C2 x D8").stdout
    (tmp_path / "names.txt").write_text("C2 x D8\n")
    batch = cgtkb("batch", "group", tmp_path / "names.txt", "--param", "convention=gap")
    assert ",16.11," in batch.stdout, batch.stderr


def test_a_table_shows_the_description_where_there_is_no_name(client):
    for address in "/sql/groups-of-order?order=20", "/tables/groups?group_order=20":
        assert ">C5 : C4<" in client.get(address).text


def test_a_group_shows_its_invariants(client):
    text = visit(client, "/groups", group="Z7 x S4").text.replace(" ", "")
    # S4 has a trivial centre, the derived subgroup A4, and three Sylow 2-subgroups D4.
    for words in (
        "not supersolvable",
        "Exponent 84",
        "Centre of order 7",
        "Derived subgroup of order 12",
        "Sylow 2-subgroup not abelian, not normal",
    ):
        assert words.replace(" ", "") in text
