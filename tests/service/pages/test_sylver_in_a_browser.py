"""The ledger and the board of Sylver Coinage, in a browser."""

from playwright.sync_api import expect

from tests.documents import PHONE, follow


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
