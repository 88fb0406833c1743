"""The pages, in a browser."""

import csv
import io
import re
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.documents import PHONE, argument, follow


def test_searching_offers_the_readings_and_leads_to_the_verdict(open_page, site):
    page = open_page("/")
    page.get_by_role("searchbox").fill("11 9 5 4")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="as a position of Sylver Coinage").click()
    expect(page).to_have_url(f"{site}/sylver/4,5,11")
    expect(page.get_by_role("region", name="Verdict")).to_contain_text("The player to move loses")
    page.get_by_role("searchbox").fill("D4")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/groups/8.3?as=D4")


def test_a_saved_query_is_run_and_downloaded_as_latex(open_page):
    page = open_page("/sql", scripted=False)
    saved = page.locator("details", has=page.get_by_text("P-positions by genus", exact=True))
    saved.locator("summary").click()
    saved.get_by_label("up_to").press("ControlOrMeta+a")
    page.keyboard.type("5")
    saved.get_by_role("button", name="Run").click()
    expect(page.get_by_role("heading", name="5 rows")).to_be_visible()
    with page.expect_download() as started:
        page.get_by_role("link", name="LaTeX").click()
    assert started.value.suggested_filename == "p-positions-by-genus.tex"
    table = started.value.path().read_text()
    assert "$5$ & $12$ & $6$ \\\\\n\\bottomrule\n\\end{tabular}" in table


def test_the_editor_inserts_names_runs_by_key_and_keeps_markup_as_text(open_page):
    markup = "<img src=x onerror=alert(1)>"
    page = open_page("/sql")
    editor = page.get_by_role("textbox", name="Query")
    editor.fill(f"SELECT '{markup}' FROM sylver_positions WHERE 1 = ")
    page.get_by_role("button", name="Insert genus").click()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("cell")).to_have_text([markup])
    editor.fill("SELECT genius FROM sylver_positions")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("did you mean genus?")
    editor.fill(f"SELECT 42 -- {'long ' * 4000}")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("cell")).to_have_text(["42"])
    expect(page).to_have_url(re.compile("/sql$"))


@pytest.mark.parametrize(
    ("address", "field", "typed"),
    [
        ("/sql?sql=SELECT+41", "textarea[name=sql]", "SELECT 42"),
        ("/sql/groups-of-order?order=4", ".question input[name=order]", "6"),
        ("/tables/groups?group_order=4", "input[name=_value] >> nth=0", "6"),
    ],
)
def test_after_back_a_form_shows_what_its_rows_answer(open_page, address, field, typed):
    page = open_page(address)
    asked, cells = page.locator(field).input_value(), page.get_by_role("cell").all_inner_texts()
    page.locator(field).fill(typed)
    with page.expect_event("load"):
        page.locator(field).evaluate("field => field.form.requestSubmit()")
    page.go_back()
    expect(page.get_by_role("cell")).to_have_text(cells)
    page.wait_for_timeout(200)  # a browser restores its fields after the load
    expect(page.locator(field)).to_have_value(asked)


def test_no_page_is_wider_than_a_phone(open_page):
    page = open_page("/", viewport=PHONE)
    for address in (
        "/",
        "/sylver/100003,100019",
        "/groups/24.12",
        "/misere?form=*3",
        "/nim?heaps=30,4",
        "/notakto?boards=3*.........",
        "/sql/p-positions-by-genus",
        "/tables/groups",
        "/batch",
        "/nim",
        "/api",
        "/quotient?of=0.123",
        "/misere/problems/notakto-4x4",
    ):
        page.goto(address)
        assert page.locator("html").evaluate("root => root.scrollWidth") <= 390, address


def test_lines_pasted_into_a_box_are_not_merged(open_page):
    page = open_page("/sylver")
    lines = "\n".join(f"{n} {n + 1}" for n in range(2, 22))
    page.get_by_role("searchbox").evaluate("box => box.after(document.createElement('textarea'))")
    page.locator("textarea").fill(lines)
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+c")
    page.locator("#lookup").press("ControlOrMeta+v")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("looks like a list of 20 inputs")
    expect(page.locator("#again-position")).to_have_value(lines)


@pytest.mark.parametrize(
    "address",
    [
        "/sylver/16?budget=0",
        "/sylver/4,6?from=1000000",
        "/sql/p-positions-by-genus?chart.y=positions",
    ],
)
def test_a_grids_digits_and_a_charts_axes_can_be_read_on_a_phone(open_page, address):
    page = open_page(address, viewport=PHONE)
    pixels = "all => all.map(each => each.getAttribute('font-size') * each.getScreenCTM().a)"
    assert min(page.locator(".picture svg:visible text").evaluate_all(pixels)) >= 11


def test_a_table_leads_with_its_values_and_a_sort_keeps_the_place(open_page):
    page = open_page("/tables/groups")
    expect(page.get_by_role("columnheader", name="dng_nim")).to_be_in_viewport(ratio=1)
    page.set_viewport_size(PHONE)
    heading = page.get_by_role("columnheader", name="frattini_order")
    heading.get_by_role("link").hover()
    before = heading.bounding_box()
    follow(page, heading.get_by_role("link"))
    expect(heading).to_have_attribute("aria-sort", "ascending")
    after = heading.bounding_box()
    assert (after["x"], after["y"]) == pytest.approx((before["x"], before["y"]), abs=2)
    expect(page.get_by_role("columnheader", name="label")).to_be_in_viewport(ratio=1)


def test_on_a_phone_the_universes_are_read_without_scrolling_across(open_page):
    universes = open_page("/misere?form=*3", viewport=PHONE).get_by_role("region", name="Universes")
    assert universes.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_gaps_convention_survives_a_typing_mistake(open_page):
    page = open_page("/groups")
    page.get_by_text("Or give a name as GAP prints it").click()
    page.locator("#gap").fill("D8 x")
    page.get_by_role("button", name="Look up GAP").click()
    page.locator("#again-group").fill("D8")
    follow(page, page.get_by_role("button", name="Try again"))
    assert urlsplit(page.url).path == "/groups/8.3"


@pytest.mark.parametrize(
    ("path", "sent"),
    [
        ("/groups", {"table": "0,1\r\n1,1"}),
        ("/sylver/4,5", {"move": "8", "book": "false"}),
    ],
)
def test_trying_again_sends_all_that_was_sent(open_page, path, sent):
    page = open_page(f"{path}?{urlencode(sent)}")
    expect(page.get_by_role("alert")).to_be_visible()
    follow(page, page.get_by_role("button", name="Try again"))
    address = urlsplit(page.url)
    assert address.path == path
    assert dict(parse_qsl(address.query)) == sent


def test_back_keeps_a_query_that_was_never_run(open_page):
    page = open_page("/sql?sql=SELECT+41")
    page.get_by_role("textbox", name="Query").fill("SELECT 42 -- not run")
    follow(page, page.get_by_role("link", name="Glossary"))
    page.go_back()
    expect(page.get_by_role("textbox", name="Query")).to_have_value("SELECT 42 -- not run")


def test_a_query_that_is_run_again_keeps_its_chart_while_it_has_those_columns(open_page):
    sql = "SELECT range AS n, 2 * n AS twice, n * n AS square FROM range(4)"
    page = open_page("/sql?" + urlencode({"sql": sql, "chart.x": "n", "chart.y": "twice"}))
    caption = page.locator("figcaption").inner_text()
    follow(page, page.get_by_role("button", name="Run").first)
    expect(page.locator("figcaption")).to_have_text(caption)
    page.get_by_role("textbox", name="Query").fill("SELECT range AS m, m + 1 AS next FROM range(4)")
    follow(page, page.get_by_role("button", name="Run").first)
    expect(page.locator("figcaption")).to_contain_text("next")


def test_a_tables_page_and_its_download_order_tied_rows_alike(open_page, client):
    page = open_page("/tables/sylver_positions?_sort=-outcome&_size=200")
    shown = page.locator("tbody td:first-child").all_text_contents()
    with client.get(page.get_by_role("link", name="CSV").get_attribute("href")) as file:
        assert [row["position"] for row in csv.DictReader(io.StringIO(file.text))][:200] == shown


def test_what_gap_meant_is_not_taken_for_gaps_again(open_page):
    page = open_page("/groups?group=C2+x+D16")
    follow(page, page.locator(".notice").get_by_role("link", name="Z2 x D8"))
    assert urlsplit(page.url).path == "/groups/32.39"  # GAP's C2 x D16
    expect(page.locator("main")).not_to_contain_text("If GAP printed")


def test_a_link_keeps_the_readers_settings_or_those_of_its_row(open_page):
    universe = "D({.|0,-1})"
    page = open_page("/misere?" + urlencode({"form": "{0|*}", "universe": universe}))
    conjugate = page.locator("dl > div", has_text="Conjugate").locator("dd a")
    assert argument(conjugate.get_attribute("href"), "universe") == universe
    sql = "SELECT '{0|*}' AS form, unnest(['E', 'no such']) AS universe"
    page = open_page("/sql?" + urlencode({"sql": sql}))
    links = page.locator("td:first-child a").evaluate_all("all => all.map(a => a.href)")
    assert [argument(each, "universe") for each in links] == ["E", None]


def test_words_around_an_object_lead_to_its_page(open_page):
    page = open_page("/")
    page.get_by_role("searchbox").fill("who wins DO NOT GENERATE on D4?")
    with page.expect_event("load"):
        page.keyboard.press("Enter")
    expect(page.locator("#play [aria-current]")).to_have_text("DO NOT GENERATE")


def test_the_apis_page_shows_a_request_that_sends_a_list(open_page, client, site):
    command = open_page("/api").locator("pre", has_text="curl").inner_text()
    body, address = re.findall("'(.*?)'", command)
    with client.post(address.removeprefix(site), data=body.replace("\\n", "\n")) as file:
        assert [row["outcome"] for row in csv.DictReader(io.StringIO(file.text))] == ["P", "N"]


@pytest.mark.parametrize(
    ("address", "table"),
    [
        ("/misere/sum?g={0|0,-1}&h={-1|-1}", "misere_day2_sums"),
        ("/misere?form=domineering(2,3)", "misere_rulesets"),
    ],
)
def test_the_box_on_data_finds_what_is_stored(open_page, address, table):
    expect(open_page(address).locator("#data")).to_contain_text(f"This query finds it in {table}")


def test_a_report_on_a_universe_tells_a_theorem_from_a_search_and_from_none(open_page):
    for query, words in (
        ("E", "just the P-free ones, by a theorem of Milley and Renault"),
        ("B&budget=0", "just the P-free ones, by a theorem of Davies and Milley"),
        ("D(B,{.|2})&budget=0", "No member was tried"),
    ):
        page = open_page(f"/misere/universe?universe={query}")
        expect(page.get_by_role("region", name="Verdict")).to_contain_text(words)


def test_a_witness_is_shown_in_its_universe_and_an_added_universe_is_in_view(open_page):
    page = open_page("/misere/problems/5.5", viewport=PHONE)
    follow(page, page.locator("tbody tr").last.locator("td").nth(3).get_by_role("link"))
    expect(page.locator('#added [data-heading="Invertible"]')).to_have_text("yes")
    follow(page, page.get_by_role("button", name="Add this universe"))
    expect(page.locator("#added")).to_be_in_viewport()
