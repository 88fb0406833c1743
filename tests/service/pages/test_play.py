import random
from urllib.parse import urlsplit

import pytest

from tests.documents import argument, visit

# In each the player to move loses, by a published result or, in the last, at once.
LOST = [
    "/sylver/4,5,11",
    "/sylver/5,7,8",
    "/sylver/4,6",
    "/nim?heaps=1,2,3",
    "/nim?heaps=2,2&play=misere",
    "/notakto?boards=.........+.........",
    "/notakto?boards=....X....",
    "/groups/8.3?as=D4",
    "/groups/12.4?game=dng",
    "/misere?form=*2%2B*2",
    "/misere?form=1",
]
WON = [
    "/sylver/5,7",
    "/nim?heaps=3,4,5&play=misere",
    "/notakto?boards=.........&play=normal",
    "/groups/10.1?as=D5",
    "/groups/6.2?as=Z6&game=dng",
    "/misere?form=*3",
    "/misere?form=%7B0%7C*%7D&turn=right",
]


def played_out(client, start, choose):
    page = visit(client, f"{start}{'&' if '?' in start else '?'}vs=service")
    for _ in range(60):
        if "The game is over." in page.text:
            return page
        links, wins = page.moves()
        page = visit(client, links[choose(list(links), sorted(wins))])
    pytest.fail("the game did not end")


@pytest.mark.parametrize("start", LOST)
def test_the_service_wins_whatever_is_played_from_a_lost_position(client, start):
    chance = random.Random(start)
    for _ in range(3):
        page = played_out(client, start, lambda legal, _: chance.choice(legal[1:8] or legal))
        assert "The service wins." in page.text
        assert page.moves()[0] == {}


@pytest.mark.parametrize("start", WON)
def test_following_the_marked_moves_beats_the_service(client, start):
    assert "You win." in played_out(client, start, lambda _, wins: wins[0]).text


@pytest.mark.parametrize(
    ("address", "target"),
    [
        ("/sylver/5,7?move=best", "/sylver/5,7,8"),
        ("/sylver/5,7?move=4", "/sylver/4,5,7"),
        ("/sylver/2,3?move=best", "/sylver/1"),
        ("/sylver/%7B%7D?move=best", "/sylver/5"),
        ("/nim?heaps=500,3&heap=1&leave=7", "/nim?heaps=7,3"),
        ("/notakto?boards=.........&move=best", "/notakto?boards=....X...."),
        ("/groups/8.3?as=D4&chosen=r%5E2&move=best", "/groups/8.3?as=D4&chosen=r%5E2,e"),
    ],
)
def test_a_move_leads_to_the_permanent_address_of_what_it_leaves(client, address, target):
    response = client.get(address)
    assert (response.status_code, response.location) == (303, target)


def test_the_service_admits_to_having_no_winning_move(client):
    page = visit(client, "/sylver/5,7", vs="service", move=8)
    assert "You named 8. The service named 11. It had no winning move." in page.text


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("/sylver/5,7?move=12", "12 = 5 + 7"),
        ("/sylver/5,7?move=2,3", "one positive integer"),
        ("/sylver/1?move=best", "game is over"),
        ("/nim?heaps=3&move=1:3", "at least one stone"),
        ("/notakto?boards=XXX......+X........&move=1:9", "out of play"),
        ("/misere?form=%7B0%7C*%7D&move=*", "no option of Left"),
        ("/groups/6.2?as=Z6&game=dng&move=1", "would generate the group"),
        ("/groups/6.2?as=Z6&chosen=2&move=a%5E2", "chosen only once"),
    ],
)
def test_an_illegal_move_is_explained_with_a_way_back(client, address, cause):
    page = visit(client, address)
    assert (page.status, cause in page.text) == (400, True)
    (back,) = page.links(**{"class": "button"})
    assert (argument(back, "move"), client.get(back).status_code) == (None, 200)


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("/sylver/%7B%7D?move=16&budget=0", "The service named 40. It found no winning move."),
        ("/sylver/16?move=38&budget=0", "The service named 72. Your move."),
        ("/sylver/16,38?move=72&budget=0", "It had no winning move."),
        ("/sylver/16,38?move=72&budget=0&book=false", "It found no winning move."),
    ],
)
def test_the_service_uses_the_book_and_is_lost_only_in_a_proved_p_position(client, address, said):
    assert said in visit(client, f"{address}&vs=service").text


@pytest.mark.parametrize(
    "address",
    [
        "/sylver/16?move=38&budget=0",
        "/sylver/5,7?move=8&citations=false&book=false",
        "/groups/6.2?move=e",
        "/nim?heaps=5,4,3&move=1:4",
        "/notakto?boards=2*.........&move=1:1",
    ],
)
def test_only_the_button_that_stops_a_game_drops_the_opponent(client, address):
    page = visit(client, f"{address}&vs=service")
    path = page.response.request.path
    here = [link for link in page.links() if urlsplit(link).path == path]
    files = ("svg", "tikz", "dot", "tex")
    dropping = [link for link in here if not any(argument(link, x) for x in ("vs", *files))]
    assert [link for link in dropping if "?" in link or "#" in link] == [
        link for link in page.links(**{"class": "button"}) if link in dropping
    ]


@pytest.mark.parametrize("start", ["/sylver/5,7", "/groups/10.1?as=D5&chosen=e", "/misere?form=*"])
def test_a_new_game_begins_where_the_last_one_did(client, start):
    page = played_out(client, start, lambda legal, _: legal[0])
    (again,) = page.links(**{"class": "button primary"})
    assert again == f"{start}{'&' if '?' in start else '?'}vs=service#play"


def test_a_long_game_forgets_its_first_moves_and_says_so(client):
    moves = ";".join(["you:1:9", "service:2:9"] * 300)
    page = visit(client, "/nim", heaps="9,9", vs="service", moves=moves, move="1:0")
    assert ("The latest moves" in page.text, "The service wins." in page.text) == (True, True)
    assert len(page.response.request.args["moves"]) < len(moves) / 2
