import pytest

from kb.registry import GAMES
from tests.documents import visit


@pytest.mark.parametrize(
    ("typed", "path", "arguments"),
    [
        ("opening 16", "/sylver/16", {}),
        ("Sylver Coinage position 4 5", "/sylver/4,5", {}),
        ("NumericalSemigroup(3,5,7)", "/sylver/3,5,7", {}),
        ("U={4,5}+11", "/sylver/4,5,11", {}),
        ("misère Nim 3 4 5", "/nim", {"heaps": "3,4,5", "play": "misere"}),
        ("Nim: 3 4 5, in misere play", "/nim", {"heaps": "3,4,5", "play": "misere"}),
        ("nim value of 3 4 5", "/nim", {"heaps": "3,4,5"}),
        ("normal notakto X........", "/notakto", {"boards": "X........", "play": "normal"}),
        ("  X      ", "/notakto", {"boards": "..X......"}),
        ("misère *", "/misere", {"form": "*"}),
        ("replies to 16", "/sylver/16", {}),
        ("the opening 16", "/sylver/16", {}),
        ("Frobenius number of 5 7", "/sylver/5,7", {}),
        ("who wins {4,5}?", "/sylver/4,5", {}),
        ("misere nim 3 4 5", "/nim", {"heaps": "3,4,5", "play": "misere"}),
        ("domineering 3x4", "/misere", {"form": "domineering(3,4)"}),
        ("GENERATE D4", "/groups/8.3", {"as": "D4"}),
        ("nim-value of D4 in DNG", "/groups/8.3", {"as": "D4", "game": "dng"}),
        ("D({.|0,-1})", "/misere/universe", {"universe": "D({.|0,-1})"}),
        ("universe B", "/misere/universe", {"universe": "B"}),
        ("open problem 5.5", "/misere/problems/5.5", {}),
    ],
)
def test_words_around_an_object_choose_its_page(client, typed, path, arguments):
    request = visit(client, "/search", q=typed).response.request
    assert (request.path, request.args.to_dict()) == (path, arguments)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("Sylver Coinage", ["/sylver", "/glossary#sylver-coinage"]),
        ("how to play", [f"/{route}" for route in GAMES]),
        ("How do I play Notakto?", ["/notakto"]),
        ("nim value", ["/glossary#nim-value"]),
        ("misère play", ["/glossary#misere-play"]),
        ("group table", ["/glossary#cayley-table"]),
        ("what is a quiet ender", ["/glossary#quiet-ender"]),
    ],
)
def test_words_find_their_pages_with_no_parse_error(client, typed, first):
    page = visit(client, "/search", q=typed)
    listed = page.response.text.partition('class="choices"')[2].split('<a href="')[1:]
    assert [link.partition('"')[0] for link in listed[: len(first)]] == first
    assert (page.status, "<strong>As " in page.response.text) == (200, False)


@pytest.mark.parametrize("typed", ["4 5\n5 7\n2 3", "{4,5} {5,7}", "D4\nS3", "{0|*}\n{1|1}"])
def test_a_pasted_list_is_said_to_be_one(client, typed):
    page = visit(client, "/search", q=typed)
    assert (page.status, page.text.count("looks like a list")) == (400, 1)


@pytest.mark.parametrize("typed", ["star 2", "genus 5", "normal play {0|*}", "4 5 11 misere"])
def test_words_that_change_the_question_are_not_dropped(client, typed):
    assert client.get("/search", query_string={"q": typed}).location is None
