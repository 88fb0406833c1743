import subprocess
import sys
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from kb.misere import figures
from kb.misere.forms.notation import parse
from tests import definitions, nim_rules
from tests.documents import argument, visit

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize(
    ("spelled", "canonical"),
    [
        ("/sylver/11 9 5 4", "/sylver/4,5,11"),
        ("/sylver/{4,5,11}?vs=service", "/sylver/4,5,11?vs=service"),
        ("/sylver?position=⟨4;5;11⟩&citations=no", "/sylver/4,5,11?citations=false"),
        ("/sylver/∅", "/sylver/%7B%7D"),
        ("/groups/SmallGroup(8,3)", "/groups/8.3"),
        ("/groups?group=Q8", "/groups/8.4"),
        ("/groups/D_4?chosen=frf", "/groups/8.3?as=D4&chosen=r%5E3"),
        ("/groups/Z/6Z", "/groups/6.2?as=Z6"),
        ("/groups/s12", "/groups/S12"),
        ("/misere?form={0 | 0}", "/misere?form=*"),
        ("/misere?form=1+1", "/misere?form=2"),
        ("/misere/sum?g={|}&h=*1", "/misere/sum?g=0&h=*"),
        ("/misere/compare?g=*&h=0&universe=dicot", "/misere/compare?g=*&h=0&universe=D"),
        ("/nim?heaps=(3 0 1)&play=normal", "/nim?heaps=3,0,1"),
        ("/nim?heaps=2&play=Misère", "/nim?heaps=2&play=misere"),
        ("/notakto?boards=x--/-x-/---,.........", "/notakto?boards=X...X....+........."),
    ],
)
def test_another_spelling_redirects_once_to_the_permanent_address(client, spelled, canonical):
    response = client.get(spelled)
    assert (response.status_code, response.location) == (301, canonical)
    assert client.get(canonical).status_code == 200


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("{11, 9, 5, 4}", "/sylver/4,5,11"),
        ("<4,6>", "/sylver/4,6"),
        ("{}", "/sylver/{}"),
        ("8.3", "/groups/8.3"),
        ("Z2 x Z4", "/groups/8.2"),
        ("{0|*}", "/misere"),
        ("X...X....", "/notakto"),
        ("nim 1 2 3", "/nim"),
        ("sylver: 4 5", "/sylver/4,5"),
        ("select 1", "/sql"),
    ],
)
def test_a_text_with_one_reading_goes_to_its_page(client, typed, target):
    page = visit(client, "/search", q=typed)
    assert (page.status, page.response.request.path) == (200, target)


@pytest.mark.parametrize(
    ("typed", "routes"),
    [
        ("4 5 11", ["/sylver", "/nim"]),
        ("[8,3]", ["/sylver", "/groups", "/nim"]),
        ("(8,3)", ["/sylver", "/groups", "/nim"]),
        ("2", ["/sylver", "/misere", "/nim"]),
        ("*2 + *3", ["/misere", "/nim"]),
    ],
)
def test_several_readings_are_offered(client, typed, routes):
    page = visit(client, "/search", q=typed)
    offered = [link for link in page.links() if "?" in link and not link.startswith("/static")]
    assert [link.partition("?")[0] for link in offered] == routes
    assert {visit(client, link).status for link in offered} == {200}


def test_a_word_finds_its_term_and_a_slip_is_explained(client):
    assert "/glossary#quiet-ender" in visit(client, "/search", q="Quiet ender").links()
    slip = visit(client, "/search", q="{4,5,x}")
    assert (slip.status, "'x' at character 6 is not a number" in slip.text) == (400, True)


@pytest.mark.parametrize("numbers", [(4, 5, 11), (5, 7), (2, 3), (3, 7), (6, 7, 15, 16, 17)])
def test_a_sylver_page_agrees_with_the_definitions(client, numbers):
    legal = definitions.legal_moves(numbers)
    page = visit(client, f"/sylver/{','.join(map(str, numbers))}")
    links, wins = page.moves()
    assert sorted(map(int, links)) == sorted(legal)
    assert sorted(map(int, wins)) == sorted(definitions.winning_moves(legal))
    verdict = "The player to move " + ("loses" if definitions.is_p(legal) else "wins")
    assert page.text.index(verdict) < page.text.index("Stored:") < page.text.index("Invariants")
    for move, leaves, outcome, _ in (row for row in page.rows if row):
        after = definitions.play(legal, int(move))
        assert leaves == definitions.label(definitions.generators(after))
        assert outcome == ("P wins" if definitions.is_p(after) else "N")


def test_every_move_of_a_large_position_is_reached_by_turning_the_grid(client):
    found, address = [], "/sylver/20,21?budget=0"
    while address:
        page = visit(client, address)
        found += map(int, page.moves()[0])
        later = (link for link in page.links() if int(argument(link, "from") or 0) > found[-1])
        address = next(later, None)
    assert found == sorted(definitions.legal_moves((20, 21)))


def test_a_grid_far_out_marks_the_sums(client):
    links, _ = visit(client, "/sylver/4,6", **{"from": 10**9}).moves()
    assert list(map(int, links)) == list(range(10**9 + 1, 10**9 + 72, 2))


def test_an_unknown_outcome_is_never_given_a_winner(client):
    page = visit(client, "/sylver/16", budget=0)
    assert "The outcome is unknown" in page.text
    assert "The player to move" not in page.text
    assert "/sylver/16?budget=10" in page.links()


def test_a_citation_is_named_with_its_source(client):
    page = visit(client, "/sylver/16,40,59,330")
    assert "It assumes published results" in page.text
    assert "/sylver/16,40,59,330?citations=false" in page.links()


@pytest.mark.parametrize("play", ["normal", "misere"])
def test_a_nim_page_agrees_with_the_rules(client, play):
    heaps = (1, 0, 4, 1)
    links, wins = visit(client, "/nim", heaps="1,0,4,1", play=play).moves()
    reached = {
        move: tuple(map(int, argument(client.get(link).location, "heaps").split(",")))
        for move, link in links.items()
    }
    assert sorted(reached.values()) == sorted(nim_rules.heap_options(heaps))
    expected = nim_rules.winning_moves(nim_rules.heap_options, heaps, play)
    assert sorted(reached[move] for move in wins) == sorted(expected)


@pytest.mark.parametrize("play", ["normal", "misere"])
def test_a_notakto_page_agrees_with_the_rules(client, play):
    boards = ("XX..X..X.", "X....X...", "XX.....X.")
    links, wins = visit(client, "/notakto", boards=" ".join(boards), play=play).moves()
    reached = {
        move: tuple(argument(client.get(link).location, "boards").split())
        for move, link in links.items()
    }
    assert sorted(reached.values()) == sorted(nim_rules.board_options(boards))
    expected = nim_rules.winning_moves(nim_rules.board_options, boards, play)
    assert sorted(reached[move] for move in wins) == sorted(expected)


def test_a_group_page_offers_the_moves_of_the_game_in_hand(client):
    links, wins = visit(client, "/groups/Z6").moves()
    assert (set(links), wins) == (set("012345"), {"1", "5"})
    links, wins = visit(client, "/groups/Z6", game="dng").moves()
    assert (set(links), wins) == (set("0234"), {"2", "4"})
    assert "the second player wins" in visit(client, "/groups/D4").text


def test_a_notation_must_be_of_the_group_in_the_path(client):
    page = visit(client, "/groups/8.3", **{"as": "Z8"})
    assert (page.status, "is the group 8.1" in page.text) == (400, True)


@pytest.mark.parametrize(
    ("address", "label"),
    [
        ("/sylver/4,5,11", "{4,5,11}"),
        ("/sylver/4,6", "{4,6}"),
        ("/sylver/5,11", "{5,11}"),
        ("/groups/16.10", "16.10"),
        ("/misere?form={0|*}", "{0|*}"),
        ("/misere/sum?g=1&h=-1", "-1"),
        ("/misere/compare?g=1&h=0&universe=E", "E"),
        ("/nim?heaps=3,0,1", [1, 3]),
        ("/notakto?boards=........X", "X........"),
        ("/sylver/100003,100019", None),
        ("/nim?heaps=99", None),
        ("/groups/40.1", None),
    ],
)
def test_the_sql_finds_the_object_exactly_when_the_page_says_so(client, address, label):
    page = visit(client, address)
    (query,) = (link for link in page.links() if link.startswith("/sql?"))
    rows = client.get(f"/api/v1{query}").json["rows"]
    assert [label in row for row in rows] == [True] * (label is not None)
    assert ("This query finds it" in page.text) == bool(rows)
    (twin,) = (
        link for link in page.links() if link.startswith("/api/v1/") and "/certificate" not in link
    )
    assert client.get(twin).json["basis"]["kind"] != "unknown"


def picture(client, address):
    response = client.get(address, follow_redirects=True)
    assert response.headers["Content-Disposition"].endswith('.svg"')
    root = ElementTree.fromstring(response.data)
    assert not any({"class", "href", "style"} & set(each.attrib) for each in root.iter())
    return root


def words(root, tag):
    return ["".join(each.itertext()) for each in root.iter(SVG + tag)]


def test_the_grid_says_what_each_number_is(client):
    assert words(picture(client, "/sylver/3,4?svg=grid"), "title")[1:] == [
        "Name 1",
        "Name 2, which wins",
        "3 is named",
        "4 is named",
        "Name 5",
        "6 is eliminated",
    ]


def test_the_cayley_table_of_z5_is_addition(client):
    entries = words(picture(client, "/groups/Z5?svg=cayley&legend=no"), "text")
    assert entries == [str(x) for i in range(5) for x in (i, i, *((i + j) % 5 for j in range(5)))]


def test_the_structure_diagram_of_z6_has_its_known_values_at_the_top(client):
    for game, value, classes in ("gen", 4, 4), ("dng", 3, 3):
        titles = words(picture(client, f"/groups/Z6?game={game}&svg=structure"), "title")[1:]
        assert f"of order 1: even positions have value {value}" in titles[0]
        assert len(titles) == classes


def test_a_large_diagram_is_merged_and_says_so(client):
    assert "there are 373 in all" in visit(client, "/groups/32.51").text  # 1 + 31 + 155 + 155 + 31
    assert len(words(picture(client, "/groups/32.51?svg=structure"), "title")) == 1 + 5 + 1


def test_the_tree_and_the_strip_give_each_outcome_as_a_letter(client):
    assert words(picture(client, "/misere?form={0|*}&svg=tree&legend=no"), "text") == [
        "{0|*}",
        *"R0N*P0N0N",
    ]
    titles = words(picture(client, "/misere?form={0|*}&svg=strip"), "title")
    assert titles[5:9] == ["G + 0 is R", "G + 1 is P", "G + 2 is N", "G + 3 is R"]
    assert len(words(picture(client, "/misere?form=500&svg=strip"), "title")) < 12


@pytest.mark.parametrize("form", ["{0,1|*,{-1|2}}", "*4", "{#,-2,*|.}", "domineering(3x4)", "40"])
def test_in_a_tree_left_moves_go_left_and_no_nodes_touch(form):
    level = [(figures.lay_out_tree(parse(form)).root, 0)]
    while level:
        assert all(b - a > (g.width + h.width) / 2 for (g, a), (h, b) in pairwise(level))
        level = [(child, x + child.x) for node, x in level for child in node.children]
        assert all((child.x < 0) == (child.side == 0) for child, _ in level)


def test_boards_and_heaps_download(client):
    assert "Board 2: dead" in words(
        picture(client, "/notakto?boards=X........,XXX......&svg=boards"), "text"
    )
    assert (
        len(list(picture(client, "/nim?heaps=3,4&svg=heaps&legend=no").iter(SVG + "circle"))) == 7
    )


@pytest.mark.parametrize(
    "address",
    [
        f"/sylver/{10**999 + 1},{10**999 + 2}",
        "/sylver/" + ",".join(map(str, range(1000, 2000))) + "?budget=0",
        "/nim?heaps=" + ",".join(["9" * 900] * 60),
        "/nim?heaps=" + ",".join(["100"] * 1000),
        "/notakto?boards=1000*.........",
        "/groups/S1000",
        f"/groups/D{10**999}",
        "/groups/Z2^64",
        "/misere?form=*30&budget=0.2",
    ],
    ids=lambda address: address[:24],
)
def test_a_huge_object_gets_a_page_of_modest_size(client, address):
    page = visit(client, address)
    assert (page.status, len(page.response.data) < 3_000_000) == (200, True)


def test_pages_of_stored_answers_import_no_kernel(tiny):
    script = """
import pathlib, sys
from service.app import create_app
from service.settings import Settings
client = create_app(Settings(pathlib.Path(sys.argv[1]))).test_client()
for address in sys.argv[2:]:
    assert client.get(address, follow_redirects=True).status_code == 200
print("numba" in sys.modules)
"""
    addresses = "/ /sylver/5,7 /sylver/4,6 /groups/8.3 /groups/D4 /misere?form=* /nim?heaps=1,2"
    done = subprocess.run(
        [sys.executable, "-c", script, tiny, *addresses.split()], capture_output=True, text=True
    )
    assert done.stdout == "False\n", done.stderr


@pytest.mark.parametrize(("form", "listed"), [("{#|0}", "a tombstone"), ("{.|#,0}", "none")])
def test_a_side_with_only_a_tombstone_is_not_called_empty(client, form, listed):
    assert f"Left’s options {listed}" in visit(client, "/misere", form=form).text
