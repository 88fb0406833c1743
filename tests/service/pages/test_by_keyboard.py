"""The pages of rulesets, quotients and problems, on a phone's screen and by keyboard alone."""

import pytest
from playwright.sync_api import expect

from tests.documents import PHONE

_IN_FOCUS = """() => {
  const element = document.activeElement, box = element.getClientRects()[0];
  const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
  const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
  const onTop = document.elementFromPoint(x, y);
  const name = element.getAttribute("aria-label") || element.labels?.[0]?.textContent
    || (element.matches("a, button, summary") ? element.textContent : "");
  return [name.trim(), !!onTop && (element.contains(onTop) || onTop.contains(element))];
}"""


def _tab_to(page, words):
    """Every stop on the way must have a name, and be in view."""
    for _ in range(150):
        page.keyboard.press("Tab")
        name, is_in_view = page.evaluate(_IN_FOCUS)
        assert name
        assert is_in_view, name
        if name.startswith(words):
            return
    pytest.fail(f"Tab does not reach {words}")


def _press(page, words):
    _tab_to(page, words)
    page.keyboard.press("Enter")


def _leave_by(page, words, heading):
    _press(page, words)
    expect(page.locator("h1")).to_contain_text(heading)


@pytest.mark.parametrize(
    "address", ["/quotient?of=0.123", "/misere/problems/5.5", "/tables/rulesets"]
)
def test_every_stop_has_a_name_and_is_in_view(open_page, address):
    _tab_to(open_page(address, viewport=PHONE), "Cite this")


def test_a_ruleset_leads_to_its_quotient_and_that_to_another(open_page):
    page = open_page("/misere/rulesets", viewport=PHONE)
    _leave_by(page, "The quotient of kayles", "kayles")
    _press(page, "GAP")
    expect(page.get_by_text("FreeMonoid")).to_be_visible()
    _tab_to(page, "A ruleset, an octal code")
    page.keyboard.type("0.75")
    _leave_by(page, "Find", "octal(0.75)")
    expect(page.locator(".verdict")).to_contain_text("has order 8")


def test_a_stored_octal_game_leads_to_its_quotient(open_page):
    page = open_page("/tables/quotients", viewport=PHONE)
    rows = page.locator(".rows tbody tr")
    heights = rows.evaluate_all("rows => rows.map(row => row.offsetHeight)")
    assert max(heights) < 1.5 * min(heights)
    _leave_by(page, "0.123", "octal(0.123)")


def test_a_board_is_played(open_page):
    page = open_page("/misere?form=domineering(2,3)&vs=service#play", viewport=PHONE)
    _press(page, "Move to")
    expect(page.locator(".story")).to_contain_text("You moved to")


def test_a_game_tree_can_be_skipped(open_page):
    page = open_page("/misere?form=*2#play", viewport=PHONE)
    _press(page, "Skip the tree")
    page.keyboard.press("Tab")
    expect(page.locator("#past-the-tree a").first).to_be_focused()


def test_the_many_moves_of_a_large_sum_are_folded(open_page):
    page = open_page("/misere?form=kayles(100)+%2B+kayles(52)#play", viewport=PHONE)
    moves = page.locator("#play .elements a:visible")
    expect(moves).to_have_count(12)
    expect(page.locator("main")).not_to_contain_text("unknown")
    _press(page, "140 more moves")
    expect(moves).to_have_count(152)
