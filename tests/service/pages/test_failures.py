"""An error's page gives back the form that was sent."""

from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect


def test_gaps_convention_survives_a_typing_mistake(open_page):
    page = open_page("/groups")
    page.get_by_text("Or give a name as GAP prints it").click()
    page.locator("#gap").fill("D8 x")
    page.get_by_role("button", name="Look up GAP").click()
    page.locator("#again-group").fill("D8")
    page.get_by_role("button", name="Try again").click()
    assert urlsplit(page.url).path == "/groups/8.3"


@pytest.mark.parametrize(
    ("path", "sent"),
    [
        ("/groups", {"table": "0,1\r\n1,1"}),
        ("/groups", {"group": "D4", "chosen": "q", "game": "dng", "budget": "10"}),
        ("/sylver", {"position": "4 five", "citations": "false", "vs": "service"}),
        ("/sylver/4,5", {"move": "8", "book": "false"}),
        ("/nim", {"heaps": "1 x", "play": "misere"}),
        ("/misere", {"form": "{0|", "universe": "pf(E)"}),
        ("/misere/compare", {"g": "{", "h": "0", "universe": "E"}),
        ("/misere/set", {"forms": "{", "terms": "3", "conjugates": "true"}),
        ("/misere/group", {"universe": "Q", "generators": "1", "terms": "2"}),
        ("/misere/universe", {"universe": "D({"}),
    ],
)
def test_trying_again_sends_all_that_was_sent(open_page, path, sent):
    page = open_page(f"{path}?{urlencode(sent)}")
    expect(page.get_by_role("alert")).to_be_visible()
    with page.expect_request(lambda request: request.is_navigation_request()) as again:
        page.get_by_role("button", name="Try again").click()
    address = urlsplit(again.value.url)
    assert address.path == path
    assert dict(parse_qsl(address.query)) == sent
