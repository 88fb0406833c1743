"""Games played in a browser, and the Sylver ledger."""

import pytest
from playwright.sync_api import expect

from kb.registry import GAMES
from tests.documents import PHONE, argument, follow, visit


def click(page, name):
    follow(page, page.get_by_role("link", name=name).first)


def moves(page):
    return page.get_by_role("list", name="Moves").get_by_role("listitem")


def win(page):
    while "Your move" in page.get_by_role("status").inner_text():
        click(page, "which wins")
    expect(page.get_by_role("status")).to_contain_text("You win.")


def test_sylver_coinage_is_played_to_a_win_without_javascript(open_page):
    page = open_page("/sylver/5,7", scripted=False)
    follow(page, page.get_by_role("link", name="Play against the service"))
    while "Your move" in page.get_by_role("status").inner_text():
        follow(page, page.get_by_role("link", name="which wins").first)
    expect(page.get_by_role("status")).to_contain_text("The service named 1. The game is over.")
    expect(page.get_by_role("status")).to_contain_text("You win.")


def test_notakto_is_played_to_a_loss_by_keyboard_alone(open_page):
    page = open_page("/notakto?boards=....X....&vs=service")
    while "Your move" in page.get_by_role("status").inner_text():
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator("svg a:focus").count():
                break
        assert page.locator(":focus").evaluate("a => getComputedStyle(a).outlineStyle") != "none"
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("The service wins.")


def test_every_game_is_started_from_the_home_page_and_its_own(open_page, client):
    page = open_page("/")
    for game in GAMES.values():
        name = f"Play {game.title}"
        (address,) = visit(client, f"/{game.route}").links(**{"aria-label": name})
        expect(page.get_by_role("link", name=name, exact=True)).to_have_attribute("href", address)
        assert "Your move." in visit(client, address).text
    click(page, "Play Nim")
    expect(page.get_by_role("link", name="which wins")).to_be_in_viewport()


def test_a_change_of_rule_keeps_the_opponent_and_the_moves(open_page):
    page = open_page("/nim?heaps=2,2,3&vs=service")
    expect(page.locator("#play")).to_contain_text("Whoever takes the last stone wins.")
    click(page, "Take 3 from heap 3")
    click(page, "Change to misère play")
    expect(page.locator("#play")).to_contain_text("Whoever takes the last stone loses.")
    expect(moves(page)).to_have_count(2)
    win(page)
    expect(moves(page).first).to_have_text("You took all of heap 3.")
    expect(moves(page).last).to_contain_text("The service took all")


def test_more_time_keeps_the_opponent_and_the_moves(open_page):
    page = open_page("/sylver/100003,100019?vs=service&budget=0&moves=you:100003;service:100019")
    click(page, "10 s")
    assert argument(page.url, "budget") == "10"
    expect(page.get_by_role("status")).to_contain_text("Your move.")
    expect(moves(page)).to_have_text(["You named 100003.", "The service named 100019."])


def test_during_one_game_on_a_group_no_link_moves_in_the_other(open_page):
    page = open_page("/groups/6.2?as=Z6&game=dng&vs=service")
    click(page, "Choose 2")
    row = page.locator("dl > div", has_text="Winning moves in GENERATE")
    expect(row.locator(".label").first).to_be_visible()
    expect(row.get_by_role("link")).to_have_count(0)


def test_switching_games_after_the_end_starts_again_or_names_the_winner(open_page):
    page = open_page("/groups/10.1?as=D5&vs=service")
    win(page)
    chosen = argument(page.url, "chosen")
    follow(page, page.locator("#play").get_by_role("link", name="DO NOT GENERATE"))
    expect(page.get_by_role("status")).to_contain_text("Your move.")
    assert (argument(page.url, "game"), argument(page.url, "chosen")) == ("dng", None)
    # With no opponent the position stays, and whoever generated the group has lost.
    page.goto(f"/groups/10.1?as=D5&chosen={chosen}")
    expect(page.get_by_role("status")).to_contain_text("The player who moved last has won.")
    follow(page, page.locator("#play").get_by_role("link", name="DO NOT GENERATE"))
    expect(page.get_by_role("status")).to_contain_text("The player to move has won.")


def test_a_new_game_of_nim_has_the_heaps_that_were_chosen(open_page):
    page = open_page("/nim")
    page.locator("#lookup").fill("2 1")
    follow(page, page.get_by_role("button", name="Play it"))
    win(page)
    click(page, "Start a new game")
    assert argument(page.url, "heaps") == "2,1"
    win(page)
    page.get_by_label("choose the heaps").fill("6 7")
    follow(page, page.get_by_role("button", name="Play"))
    assert argument(page.url, "heaps") == "6,7"
    expect(page.get_by_role("status")).to_contain_text("Your move.")


@pytest.mark.parametrize("opponent", ["", "&vs=service"])
def test_on_a_phone_a_move_leaves_the_board_where_it_was(open_page, opponent):
    address = f"/notakto?boards=6*.........{opponent}"
    page = open_page(address, viewport=PHONE)
    square = page.get_by_role("link", name="Mark square 5 of board 6")
    square.scroll_into_view_if_needed()
    before = page.locator("#play figure").bounding_box()["y"]
    follow(page, square)
    assert page.locator("#play figure").bounding_box()["y"] == pytest.approx(before, abs=2)
    page = open_page(address, viewport=PHONE, scripted=False)
    click(page, "Mark square 5 of board 1")
    expect(page.get_by_role("heading", name="Play")).to_be_in_viewport()


@pytest.mark.parametrize("group", ["S8", "A8"])
def test_play_is_not_offered_where_the_service_could_not_go_on(open_page, group):
    page = open_page(f"/groups?group={group}&vs=service")
    expect(page.locator("#play")).to_contain_text("the service cannot play this game")
    expect(page.locator('a[href*="move="], input[name=move]')).to_have_count(0)


def test_a_large_group_is_played_once_parity_settles_the_game(open_page):
    page = open_page("/groups/S8?chosen=(1,2)&game=dng&vs=service")
    page.get_by_label("Any element").fill("(3,4,5)")
    follow(page, page.get_by_role("button", name="Choose it"))
    expect(moves(page)).to_have_count(2)


def test_an_illegal_move_says_why(open_page):
    page = open_page("/groups/8.3?as=D4&chosen=r&game=dng&move=f")
    expect(page.get_by_role("alert")).to_contain_text("⟨r, f⟩ is all of it")
    page.get_by_label("Move").fill("r")
    follow(page, page.get_by_role("button", name="Try again"))
    expect(page.get_by_role("alert")).to_contain_text("is chosen already")


def test_a_finished_game_names_the_winner_and_offers_another_under_its_rule(open_page):
    page = open_page("/nim?heaps=0,0&play=misere")
    expect(page.get_by_role("status")).to_contain_text("The player to move has won.")
    click(page, "Start a new game")
    expect(page.get_by_role("status")).to_contain_text("Your move.")
    assert argument(page.url, "play") == "misere"
    page = open_page("/nim")
    expect(page.get_by_role("heading", name="How to play")).to_be_in_viewport()


def test_the_ledger_fits_a_phone_and_its_download_is_near_by_keyboard(open_page):
    page = open_page("/sylver/16?budget=0", viewport=PHONE)
    ledger = page.get_by_role("region", name="Ledger of replies")
    assert ledger.evaluate("box => box.scrollWidth <= box.clientWidth")
    download = page.get_by_role("link", name="Download LaTeX")
    for _ in range(30):
        page.keyboard.press("Tab")
        if download.evaluate("link => link === document.activeElement"):
            break
    expect(download).to_be_focused()


def test_a_move_in_the_ledger_goes_on_with_the_game_and_the_settings(open_page):
    page = open_page("/sylver/16?budget=0&citations=false&vs=service")
    ledger = page.get_by_role("region", name="Ledger of replies")
    follow(page, ledger.get_by_role("link", name="26", exact=True).first)
    expect(page.get_by_role("status")).to_contain_text("You named 26. The service named 88.")
    assert "citations=false" in page.url


def test_advice_goes_on_after_a_ringed_move_on_the_first_board(open_page):
    page = open_page("/sylver/{}?vs=service&from=97")
    follow(page, page.get_by_role("link", name="Name 101, which wins").first)
    expect(page.get_by_role("link", name="which wins").first).to_be_visible()
