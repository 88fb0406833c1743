import re
import time

import pytest

from kb.query.export.formats import FORMATS
from kb.query.saved import claims
from kb.query.saved.queries import saved_queries
from tests.documents import Document, argument, visit

BY_GENUS = (
    "SELECT genus, count(*) AS n FROM sylver_positions WHERE genus <= $g GROUP BY 1 ORDER BY 1"
)


def body(page):
    return [row for row in page.rows if row]


def test_a_result_has_its_coverage_a_chart_and_a_link_that_repeats_it(client):
    page = visit(client, "/sql", sql=BY_GENUS, **{"param.G": 4, "param.unused": 1})
    assert body(page) == [["1", "1"], ["2", "2"], ["3", "4"], ["4", "7"]]  # A007323
    assert "genus from 1 to 16" in page.text
    assert [tag for tag, _ in page.tags].count("circle") == 4
    (shared,) = (each["href"] for _, each in page.tags if "data-copy" in each)
    assert body(visit(client, shared)) == body(page)
    (chart,) = (link for link in page.links() if argument(link, "svg"))
    assert client.get(chart).mimetype == "image/svg+xml"


def test_every_format_is_offered_and_holds_the_whole_result(client):
    page = visit(client, "/sql", sql=BY_GENUS, limit=2, **{"param.g": 5})
    assert (len(body(page)), "The result is cut short" in page.text) == (2, True)
    offered = {argument(link, "format"): link for link in page.links() if argument(link, "format")}
    assert list(offered) == list(FORMATS)
    for name, link in offered.items():
        with client.get(link) as response:
            assert response.headers["X-Row-Count"] == "5"
            assert response.content_type == FORMATS[name].media_type


def test_a_parameter_without_a_value_is_asked_for(client):
    page = visit(client, "/sql", sql=BY_GENUS)
    assert (page.status, body(page)) == (200, [])
    assert "param.g" in [each.get("name") for _, each in page.tags]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ({"sql": "SELECT genius FROM sylver_positions"}, 400, "did you mean genus?"),
        ({"sql": "DROP TABLE groups"}, 400, "Only a query may run"),
        ({"sql": "SELECT 'a', 'b', 'c'", "format": "bfile"}, 400, "b-file"),
        ({"sql": "SELECT 1", "limit": "many"}, 400, "limit must be a whole number"),
        ({"sql": "SELECT 1", "dialect": "cobol"}, 400, "no dialect"),
    ],
)
def test_an_error_is_shown_beside_the_query(client, arguments, status, cause):
    page = visit(client, "/sql", **arguments)
    assert (page.status, cause in page.text, arguments["sql"] in page.text) == (status, True, True)


def test_labels_link_to_their_pages_and_other_text_does_not(client):
    sql = """SELECT '{4,5,11}', '8.3' AS label, '{0|*}', '-1' AS form, ['X........'],
        [1, 2] AS heaps, '7' AS word, 8.3 AS number, 'D1' AS universe"""
    links = visit(client, "/sql", sql=sql).links()
    assert [link for link in links if link.count("/") > 1 or "?" in link][-200:].count(
        "/groups/8.3"
    ) == 1
    assert {
        "/sylver/4,5,11",
        "/misere?form=%7B0%7C*%7D&universe=D1",
        "/misere?form=-1&universe=D1",
        "/notakto?boards=X........",
        "/nim?heaps=1,2",
    } <= set(links)
    assert not {"/misere?form=7&universe=D1", "/groups/D1"} & set(links)


@pytest.mark.parametrize(
    ("sql", "shapes"),
    [
        ("SELECT * FROM (VALUES ('a', 1), ('b', -2), (NULL, 0))", "rect"),
        ("SELECT range, 2 ** range FROM range(300)", "circle"),
        ("SELECT 5, 5 FROM range(3)", "circle"),
        ("SELECT range, (2::HUGEINT << 70) + range FROM range(3)", "circle"),
        ("SELECT range, 1e300 * range FROM range(3)", None),
        ("SELECT range, 'inf'::DOUBLE FROM range(3)", None),
        ("SELECT 1, 2, 3 FROM range(3)", None),
    ],
)
def test_a_chart_is_drawn_when_two_columns_allow_one(client, sql, shapes):
    page = visit(client, "/sql", sql=sql)
    assert page.status == 200
    assert {tag for tag, _ in page.tags} & {"rect", "circle"} == {shapes} - {None}


def test_the_reader_picks_a_charts_columns_and_the_copied_link_keeps_them(client):
    sql = "SELECT 'row' || range AS name, range AS n, 10 ** range AS power FROM range(6)"
    offered = visit(client, "/sql", sql=sql)
    assert {"chart.x", "chart.y"} <= {each.get("name") for _, each in offered.tags}
    page = visit(client, "/sql", sql=sql, **{"chart.x": "n", "chart.y": "power"})
    assert "power (logarithmic)" in page.text
    page = visit(client, "/sql", sql=sql, scale="linear", **{"chart.x": "n", "chart.y": "power"})
    (shared,) = (each["href"] for _, each in page.tags if "data-copy" in each)
    again = visit(client, shared).text
    assert ("power by n" in again, "(logarithmic)" in again) == (True, False)
    assert r"\begin{tikzpicture}" in client.get(f"{shared}&tikz=chart").text


@pytest.mark.parametrize(
    ("rows", "chosen", "reason"),
    [
        (61, {}, "at most 60 bars, and this would have 61"),
        (3, {"chart.y": "name"}, "does not hold numbers"),
        (3, {"chart.x": "gone"}, "has no column"),
        (3, {"scale": "cubic"}, "linear or log"),
    ],
)
def test_a_missing_chart_is_explained_and_the_rows_stay(client, rows, chosen, reason):
    sql = f"SELECT 'row' || range AS name, range FROM range({rows})"
    page = visit(client, "/sql", sql=sql, **chosen)
    assert (len(body(page)), reason in page.text) == (rows, True)


def test_a_charts_labels_are_rounded(client):
    sql = "FROM (VALUES ('a third of the whole, or thereabouts', 1 / 3), ('b', 2000 / 3))"
    svg = client.get("/sql", query_string={"sql": sql, "svg": "chart"}).text
    assert all(f">{each}<" in svg for each in ("0.3333", "666.7", "a third of the whole,…"))


def test_a_query_too_long_for_a_link_is_posted(client):
    sql = f"SELECT 42 -- {'long ' * 4000}"
    page = Document(client.post("/sql", data={"sql": sql}))
    assert (body(page), "too long to share" in page.text) == ([["42"]], True)
    with client.post("/sql", data={"sql": sql, "format": "csv"}) as response:
        assert response.text.split() == ["42", "42"]


def test_each_saved_query_has_a_form_with_its_parameters(client):
    forms, action = {}, None
    for tag, each in visit(client, "/sql").tags:
        if tag == "form":
            forms[action := each["action"]] = []
        elif tag in ("input", "select"):
            forms[action].append(each["name"])
    for name, query in saved_queries().items():
        assert forms[f"/sql/{name}"] == [each.name for each in query.parameters]


def test_a_saved_query_runs_and_opens_in_the_editor(client):
    page = visit(client, "/sql/p-positions-by-genus", up_to=3)
    assert body(page) == [["1", "1", "1"], ["2", "2", "0"], ["3", "4", "1"]]
    (editor,) = (link for link in page.links() if link.startswith("/sql?"))
    assert body(visit(client, editor)) == body(page)
    wrong = visit(client, "/sql/p-positions-by-genus", up_to="three")
    assert (wrong.status, "up_to must be an integer" in wrong.text) == (400, True)


def settled(client, address):
    deadline = time.monotonic() + 300
    while "data-pending" in (page := visit(client, address)).response.text:
        assert time.monotonic() < deadline
    return page


def test_the_claims_page_gives_each_statement_with_its_counts(client):
    page = settled(client, "/claims")
    for verdict in client.get("/api/v1/claims").json["claims"]:
        start = verdict["statement"].partition("^")[0]
        entry = page.text.partition(f"{verdict['id']} {start}")[2]
        assert f" {verdict['cases']:,} case" in re.search(r" [0-9,]+ cases? ", entry)[0]
    assert "n(G<sup>L</sup>)" in page.response.text
    assert len({link for link in page.links() if link.startswith("/claims/")}) == len(
        claims.chosen()
    )


def test_a_claim_that_fails_lists_its_counterexamples(client):
    page = settled(client, "/claims/misere/table-1-row-3.9")
    assert "fails, as expected" in page.text
    assert "/misere?form=0" in page.links()
    (listing,) = (link for link in page.links() if "IS+NOT+TRUE" in link)
    count = client.get("/api/v1/claims?id=misere/table-1-row-3.9").json["claims"][0]
    assert len(body(visit(client, listing))) == count["counterexamples"]


def test_the_claims_page_leads_with_the_statements_that_fail(client):
    top = settled(client, "/claims").text.partition("in every stored case")[0]
    verdicts = client.get("/api/v1/claims").json["claims"]
    named = {each["id"] for each in verdicts if f" {each['id']} fails at " in top}
    assert named == {each["id"] for each in verdicts if each["counterexamples"]}
    assert f"{len(named)} statements fail" in top


@pytest.mark.parametrize(
    ("claim", "target"),
    [
        ("groups/dihedral-stalling", "/groups/D12?chosen="),
        ("misere/p-free-closed", "/misere/sum?"),
        ("misere/table-1-row-3.9", "/misere?form="),
        ("nim/misere", "/nim?heaps="),
    ],
)
def test_every_case_in_a_claims_full_list_is_a_link(client, claim, target):
    listings = [link for link in settled(client, f"/claims/{claim}").links() if "/sql?" in link]
    page = visit(client, f"{listings[1]}&limit=100")
    linked = [link for link in page.links() if link.startswith(target)]
    assert len(linked) >= len(body(page)) > 0


@pytest.mark.parametrize(
    ("sql", "is_offered"),
    [
        ("SELECT range + 5, 2::HUGEINT << (range * 30) FROM range(4)", True),
        ("SELECT 2 * range, range FROM range(4)", False),
        ("SELECT range, range / 1 FROM range(4)", False),
        ("SELECT range, nullif(range, 2) FROM range(4)", False),
        ("SELECT range, range, range FROM range(4)", False),
    ],
)
def test_a_b_file_is_offered_exactly_where_it_can_be_made(client, sql, is_offered):
    assert ("OEIS b-file" in visit(client, "/sql", sql=sql).text) == is_offered
    with client.get("/sql", query_string={"sql": sql, "format": "bfile"}) as response:
        assert (response.status_code == 200) == is_offered


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT '5.4' AS lemma, '8.3' AS section, 'A4' AS paper, '*' AS mark",
        "SELECT '5.4' AS label",
        "SELECT * FROM notakto_products WHERE x = '1'",
    ],
)
def test_a_text_that_only_looks_like_a_label_is_no_link(client, sql):
    page = visit(client, "/sql", sql=sql)
    assert body(page)
    assert not [link for link in page.links() if link.startswith(("/groups/", "/misere?"))]


def test_the_editor_and_search_derive_no_table(client_of, tiny, monkeypatch):
    monkeypatch.setattr("kb.query.derived_tables.derive", pytest.fail)
    client = client_of(tiny)
    assert "sylver_known position varchar" in visit(client, "/sql").text
    assert "/tables/sylver_known" in visit(client, "/search", q="sylver_known").links()


@pytest.mark.parametrize("address", ["/sql/equal-forms", "/misere/compare", "/misere/universe"])
def test_a_menu_of_universes_names_them(client, address):
    assert re.search("E[,:] dead-ending.*D[,:] dicot", visit(client, address).text)


def test_a_page_shows_null_where_the_query_returned_it(client):
    joined = "FROM groups a, groups b WHERE a.label = '16.7' AND b.label = '16.3'"
    page = client.get("/sql", query_string={"sql": f"SELECT a.label, b.name {joined}"}).text
    (row,) = re.findall("<tbody>(.*?)</tbody>", page, re.DOTALL)
    assert re.sub("<[^>]*>", " ", row).lower().split() == ["16.7", "null"]


@pytest.mark.parametrize("name", ["groups-of-order", "different-winners", "first-group-by-values"])
def test_a_saved_query_returns_a_name_for_every_group(client, name):
    answer = client.get(f"/api/v1/queries/{name}").json
    assert all(row[answer["columns"].index("name")] for row in answer["rows"])


def test_a_pivot_may_be_ordered(client):
    """DNG has the values 0, 1 and 3 (Benesh, Ernst and Sieben), and none on the trivial group."""
    sql = "PIVOT groups ON gen_nim USING count(*) GROUP BY dng_nim ORDER BY 1"
    rows = client.get("/api/v1/sql", query_string={"sql": sql}).json["rows"]
    assert [row[0] for row in rows] == [0, 1, 3, None]
    assert client.get("/api/v1/export", query_string={"sql": sql}, buffered=True).status_code == 200


def test_a_label_in_another_spelling_gets_a_hint_and_every_function_is_listed(client):
    page = visit(client, "/sql", sql="FROM sylver_positions WHERE position = '{5,4}'")
    assert ("{4,5}" in page.text, "group_answer" in page.text) == (True, True)
