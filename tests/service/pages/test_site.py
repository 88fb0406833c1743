"""What holds of every page."""

import re
from urllib.parse import quote, urljoin

import pytest

from kb.query.saved import claims
from kb.registry import GAMES
from service.pages import glossary
from tests.documents import Document, visit

MARKUP = "</textarea></title>\"'><script>alert(1)</script><img src=x onerror=alert(1)>"

PAGES = [
    "/",
    *(f"/{route}" for route in GAMES),
    "/search?q=4+5+11",
    "/sylver/5,7",
    "/sylver/8,10,22",
    "/groups/8.3",
    "/groups/6.2?as=Z6&chosen=1",
    "/groups/1.1",
    "/groups?table=0,1%0A1,0",
    "/misere?form=%7B%23,0%7C*%7D",
    "/misere/sum",
    "/misere/compare",
    "/misere/set",
    "/misere/group?universe=E&terms=2",
    "/misere/group?universe=D&terms=2&invertible=true",
    "/misere/universe",
    "/misere/problems/5.3",
    "/nim?heaps=1,2,2",
    "/nim?heaps=%7B%7D",
    "/notakto?boards=X...X....+XXX......",
    "/notakto?boards=%7B%7D",
    "/batch",
    "/nim?heaps=2,0&vs=service&start=2,3&moves=you:2:0",
    "/sql",
    "/sql/replies",
    "/tables",
    "/tables/groups",
    "/claims/nim/normal",
    "/glossary",
    "/api",
]


def assert_inert(page):
    policy = page.response.headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'; style-src 'self'" in policy
    assert page.response.content_type == "text/html; charset=utf-8"
    for tag, attributes in page.tags:
        assert tag not in ("img", "style", "iframe")
        assert not [name for name in attributes if name.startswith("on") or name == "style"]
        if tag in ("script", "link") and attributes.get("rel") != "canonical":
            assert attributes.get("src", attributes.get("href")).startswith("/static/")
    assert [tag for tag, _ in page.tags].count("script") == 2


@pytest.mark.parametrize("address", PAGES)
def test_a_page_is_inert_and_labelled_and_its_terms_are_defined(client, address):
    page = visit(client, address)
    assert page.status == 200
    assert_inert(page)
    assert [tag for tag, _ in page.tags].count("h1") == 1
    ids = [each["id"] for _, each in page.tags if "id" in each]
    assert len(ids) == len(set(ids))
    assert not re.search(r"[^.] None\b|&lt;|&#|Undefined", page.text)
    defined = {*glossary.terms(), *(f"section-{each.id}" for each in glossary.sections())}
    for link in page.links():
        path, _, fragment = link.partition("#")
        if fragment and path in ("", "/glossary"):
            assert fragment in (defined if path else ids)


def test_the_links_of_the_pages_lead_somewhere(client):
    """One of each shape, since those that differ only in their values take the same path."""
    shapes = {}
    for address in PAGES:
        for link in visit(client, address).links():
            target = urljoin(address, link).partition("#")[0]
            shape = re.sub(r"=[^&]*|(?<=^/sylver/)[^?]*|(?<=^/sql/)[^?]*", "", target)
            if target.startswith("/") and not re.search(
                "claims($|[?])|misere/group|budget", target
            ):
                shapes.setdefault(shape, target)
    for target in shapes.values():
        with client.get(target, follow_redirects=True) as response:
            assert response.status_code == 200, target


def test_every_example_has_a_page(client):
    examples = [(entry.route, text) for entry in GAMES.values() for text, _ in entry.examples]
    examples += [pair for term in glossary.terms().values() for pair in term.example.items()]
    for route, text in dict.fromkeys(examples):
        page = visit(client, f"/{route}", **{GAMES[route].parameter.name: text}, budget=0)
        assert page.status == 200, text


def test_the_glossary_refers_only_to_what_exists():
    known = {claim.id for claim in claims.chosen()}
    assert len(glossary.terms()) == sum(len(each.terms) for each in glossary.sections())
    for term in glossary.terms().values():
        assert {other for _, other in term.pieces()} <= {None, *glossary.terms()}
        assert term.claim in {None, *known}
        assert "[" not in term.plain


@pytest.mark.parametrize(
    "address",
    [
        "/@",
        "/search?q=@",
        "/sylver/@",
        "/sylver/4,5?move=@",
        "/sylver/4,5?vs=service&moves=you:@",
        "/sylver/4,5?svg=@",
        "/groups/@",
        "/groups/8.3?chosen=@",
        "/groups/8.3?vs=service&moves=service:@&start=@",
        "/misere?form=*&vs=service&moves=you:@&start=@",
        "/misere?form=@",
        "/misere/sum?g=@&h=@",
        "/misere/set?forms=1&@=@",
        "/nim?heaps=@",
        "/notakto?boards=@",
        "/sql?sql=@",
        "/sql?sql=SELECT+$x&param.x=@",
        "/sql/replies?position=@",
        "/sql/@",
        "/tables/@",
        "/tables/groups?name=@",
        "/tables/groups?@=@&_sort=@&_size=@",
        "/claims/@",
        "/claims?subject=@",
    ],
)
def test_markup_that_is_typed_stays_text(client, address):
    page = visit(client, address.replace("@", quote(MARKUP, safe="")))
    assert page.status < 500
    assert_inert(page)


def test_markup_that_a_query_returns_stays_text(client):
    name = MARKUP.replace('"', '""')
    queries = [
        f"SELECT $x AS \"{name}\", [$x], {{'k': $x}}, repeat($x, 99), list_resize([$x], 20, $x)",
        f'SELECT $x || range, range AS "{name}" FROM range(3)',
    ]
    for sql in queries:
        page = visit(client, "/sql", sql=sql, **{"param.x": MARKUP})
        assert (page.status, page.rows[1][0].startswith(MARKUP)) == (200, True)
        assert_inert(page)
    chart = client.get("/sql", query_string={"sql": queries[1], "param.x": MARKUP, "svg": "chart"})
    assert (chart.status_code, "<script" in chart.text) == (200, False)


@pytest.mark.parametrize(
    ("method", "address", "status", "help"),
    [
        ("GET", "/glosary", 404, "Try /glossary"),
        ("GET", "/tables/sylver_position", 404, "did you mean sylver_positions?"),
        ("GET", "/groups/8.9", 404, "Examples"),
        ("GET", "/sylver/4,-5", 400, "is negative"),
        ("GET", "/sylver/" + "9" * 1001, 413, "the limit is 1,000"),
        ("GET", "/misere?form={0|", 400, "Examples"),
        ("GET", "/nim?heaps=1&heaps=2", 400, "given twice"),
        ("GET", "/static/none.css", 404, "There is no page"),
        ("POST", "/glossary", 405, "does not take the method"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_failure_is_a_page_with_its_status_and_some_help(client, method, address, status, help):
    page = Document(client.open(address, method=method))
    assert (page.status, help in page.text) == (status, True)
    assert_inert(page)


def test_with_nothing_built_the_pages_say_so_and_lookups_still_work(client_of, tmp_path):
    client = client_of(tmp_path)
    for address in "/", "/tables", "/sql":
        assert "run: cgtkb build sylver" in visit(client, address).text
    assert visit(client, "/tables/groups").status == 503
    for address in "/sylver/4,5,11", "/misere?form=*", "/nim?heaps=1,1":
        assert "loses" in visit(client, address).text
    assert "the second player wins" in visit(client, "/groups/8.3").text


def test_the_api_page_has_every_route_and_parameter(client):
    text = visit(client, "/api").text
    for path, methods in client.get("/api/v1/openapi.json").json["paths"].items():
        operation = next(iter(methods.values()))
        assert f"{path} {operation['summary']}" in text
        assert all(each["description"] in text for each in operation["parameters"])


@pytest.mark.parametrize("route", GAMES)
def test_each_games_worked_example_agrees_with_the_verdicts(client, route):
    steps = [each for _, each in visit(client, f"/{route}").tags if "data-outcome" in each]
    assert len(steps) >= 2
    for step in steps:
        tags = visit(client, step["href"]).tags
        verdicts = [each["class"] for _, each in tags if each.get("aria-label") == "Verdict"]
        assert verdicts[-1 if "dng" in step["href"] else 0] == f"verdict {step['data-outcome']}"


@pytest.mark.parametrize(
    "address",
    [
        "/search?q={4,5} {5,7}",
        "/groups/512.1",
        "/groups?group=C3 : D8 x",
        "/sylver/4 5%0A5 7%0A{2,3}",
    ],
)
def test_no_message_names_a_flag_or_a_command(client, address):
    assert not re.search(r" --[a-z]|cgtkb (batch|build)|convention=", visit(client, address).text)


@pytest.mark.parametrize(
    ("path", "sent"),
    [
        ("/groups", {"group": "D4", "chosen": "q", "game": "dng", "budget": "10"}),
        ("/sylver", {"position": "4 five", "citations": "false", "vs": "service"}),
        ("/nim", {"heaps": "1 x", "play": "misere"}),
        ("/misere", {"form": "{0|", "universe": "pf(E)"}),
        ("/misere/compare", {"g": "{", "h": "0", "universe": "E"}),
        ("/misere/set", {"forms": "{", "terms": "3", "conjugates": "true"}),
        ("/misere/group", {"universe": "Q", "generators": "1", "terms": "2"}),
        ("/misere/universe", {"universe": "D({"}),
    ],
)
def test_an_errors_form_holds_all_that_was_sent(client, path, sent):
    page = visit(client, path, **sent)
    fields = {
        each["name"]: each["value"] for tag, each in page.tags if tag == "input" and "value" in each
    }
    assert (page.status, fields) == (400, sent)
    assert ("form", {"class": "lookup again", "action": path}) in page.tags
