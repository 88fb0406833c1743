"""The page /batch, in a browser and as a plain form."""

import csv
import io

import pytest
from playwright.sync_api import expect

from kb.query.export.formats import FORMATS
from tests.documents import PHONE, Document, follow
from tests.kb.batch.test_batch import post
from tests.kb.batch.test_workbooks import xlsx
from tests.service.pages.test_site import MARKUP, assert_inert

# Sicherman's tables have {4,5,11} as P, and 8 as the winning move in {5,7}.
TABLE = "id,mine,note\n1,4 5 11,first\n2,5 7,second\n3,0,a slip\n"


def press(page, name):
    page.get_by_role("button", name=name).click()


def downloaded(page):
    with page.expect_download() as started:
        press(page, "Download CSV")
    return started.value.path().read_text()


def upload(page, name, data):
    page.get_by_label("Or a file").set_input_files({"name": name, "mimeType": "", "buffer": data})


def send(client, **fields):
    return Document(client.post("/batch", data=fields, content_type="multipart/form-data"))


@pytest.mark.parametrize(("how", "scripted"), [("pasted", True), ("uploaded", False)])
def test_a_column_is_picked_and_its_answers_are_shown_and_downloaded(
    open_page, client, how, scripted
):
    page = open_page("/batch", scripted=scripted, viewport=PHONE)
    if how == "pasted":
        page.get_by_label("The list").fill(TABLE)
    else:
        upload(page, "list.csv", TABLE.encode("utf-16"))
    press(page, "Answer")
    page.get_by_label("mine").check()
    page.get_by_label("Keep my columns").check()
    press(page, "Use these columns")
    answers = page.get_by_role("region", name="Answers")
    expect(answers.locator(".badge")).to_have_text(["P", "N"])
    expect(answers.get_by_role("row").last).to_contain_text("is not positive")
    expect(answers.get_by_role("row").last).to_contain_text("a slip")
    assert page.locator("html").evaluate("root => root.scrollWidth") <= PHONE["width"]
    assert downloaded(page) == post(client, TABLE, column="mine", keep_columns="true").text


def test_a_workbook_is_chosen_once_for_its_sheet_its_columns_and_the_download(open_page):
    page = open_page("/batch")
    page.get_by_label("Game").select_option("nim")
    page.get_by_label("Rule of Nim").select_option("misere")
    expect(page.get_by_label("The book")).to_be_hidden()
    games = [["id", "m", "n"], [7, 1, 1], [8, 2, 2]]
    upload(page, "book.xlsx", xlsx(Notes=[["words"]], Games=games))
    press(page, "Answer")
    page.get_by_label("Sheet").select_option("Games")
    press(page, "Use this sheet")
    page.get_by_label("m", exact=True).check()
    page.get_by_label("n", exact=True).check()
    press(page, "Use these columns")
    expect(page.locator(".badge")).to_have_text(["N", "P"])  # Bouton's rule for misère play
    rows = csv.DictReader(io.StringIO(downloaded(page)))
    assert [(row["input"], row["outcome"]) for row in rows] == [("1,1", "N"), ("2,2", "P")]
    # A pasted list replaces the file, and what was picked from it.
    page.get_by_label("The list").fill("1")
    press(page, "Answer")
    expect(page.locator(".badge")).to_have_text(["P"])


def test_another_sheet_does_not_get_the_columns_of_the_last(open_page):
    page = open_page("/batch")
    one, two = [["id", "mine"], [1, "4 5 11"], [2, "2 3"]], [["position"], ["5 7"]]
    upload(page, "book.xlsx", xlsx(One=one, Two=two))
    press(page, "Answer")
    press(page, "Use this sheet")
    page.get_by_label("mine").check()
    press(page, "Use these columns")
    expect(page.locator(".badge")).to_have_text(["P", "P"])
    page.get_by_label("Sheet").fill("Two")
    press(page, "Use this sheet")
    expect(page.locator(".badge")).to_have_text(["N"])
    # Back restores the answers, and the file and the sheet that the download needs.
    follow(page, page.get_by_role("link", name="5 7"))
    page.go_back()
    expect(page.locator(".badge")).to_have_text(["N"])
    assert [row["outcome"] for row in csv.DictReader(io.StringIO(downloaded(page)))] == ["N"]


def test_the_answers_are_printed_and_an_error_names_no_flag(open_page):
    page = open_page("/batch")
    page.get_by_label("The list").fill("4 5 11\n{4,5} {5,7}")
    press(page, "Answer")
    expect(page.locator(".fault")).to_contain_text("on the page Lists")
    # Firefox cannot be told to lay a page out for print, so the rules for print are switched on.
    page.evaluate("""() => [...document.styleSheets].flatMap(sheet => [...sheet.cssRules])
        .filter(rule => rule.media?.mediaText === "print")
        .forEach(rule => rule.media.mediaText = "all")""")
    expect(page.get_by_label("The list")).to_be_hidden()
    expect(page.locator(".badge")).to_be_visible()


def test_changing_an_option_takes_the_old_answers_away(open_page):
    page = open_page("/batch")
    page.get_by_label("Game").select_option("nim")
    page.get_by_label("The list").fill("1 1")
    press(page, "Answer")
    expect(page.locator(".badge")).to_have_text(["P"])
    page.get_by_label("Rule of Nim").select_option("misere")
    expect(page.locator(".badge")).to_have_count(0)
    expect(page.get_by_role("button", name="Download CSV")).to_have_count(0)


def test_without_a_script_a_download_never_differs_from_the_answers_in_view(open_page):
    page = open_page("/batch", scripted=False)
    page.get_by_label("Game").select_option("nim")
    page.get_by_label("The list").fill("1 1")
    press(page, "Answer")
    page.get_by_label("Rule of Nim").select_option("misere")
    press(page, "Download CSV")
    expect(page.locator(".badge")).to_have_text(["N"])
    assert next(csv.DictReader(io.StringIO(downloaded(page))))["outcome"] == "N"


def test_a_list_given_to_a_lookup_is_offered_to_this_page(open_page):
    page = open_page("/nim?heaps=" + "%0A".join(f"{n} {n}" for n in range(2, 10)))
    press(page, "Answer each line")
    expect(page.locator(".badge")).to_have_text(["P"] * 8)


def test_each_format_that_is_offered_is_downloaded(client):
    fields = {"subject": "nim", "file": "1 2\n3 3"}
    tags = send(client, **fields).tags
    offered = [each["value"] for _, each in tags if each.get("name") == "download"]
    assert {"csv", "xlsx", "latex"} <= {each.partition(":")[0] for each in offered}
    for each in offered:
        with client.post("/batch", data=fields | {"download": each}) as response:
            extension = FORMATS[each.partition(":")[0]].extension
            assert response.headers["Content-Disposition"].rstrip('"').endswith(extension)


def test_a_long_list_is_shown_in_part_and_downloaded_whole(client):
    fields = {"subject": "nim", "file": "1 2\n" * 600}
    assert "The first 500 of 600 lines" in send(client, **fields).text
    with client.post("/batch", data=fields | {"download": "csv"}) as response:
        assert response.text.count("\n") == 601


@pytest.mark.parametrize(
    ("fields", "status", "said"),
    [
        ({"file": ""}, 400, "There is no list"),
        ({"file": "# nothing\n"}, 200, "holds no input"),
        ({"file": "1,4,5\n2,4,7\n3,5,7"}, 200, "Which column holds the inputs?"),
        ({"file": "4 5", "budget": "soon"}, 400, "budget must be"),
        ({"file": "1", "subject": "nim", "play": "x"}, 400, "play must be"),
        ({"file": "2 3\n" * 100_001}, 413, "100,000 lines"),
        ({"file": ["4 5", (io.BytesIO(b"5 7"), "list.txt")]}, 400, "both a pasted list and a file"),
        ({"file": (io.BytesIO(b"PK\3\4"), "book.xlsx")}, 400, "damaged"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_explained_beside_the_form(client, fields, status, said):
    page = send(client, **fields)
    assert (page.status, said in page.text, "Or a file" in page.text) == (status, True, True)


def test_markup_in_a_list_stays_text(client):
    text = f"{MARKUP}\tposition\n{MARKUP}\t{MARKUP}\n{MARKUP}\t4 5"
    page = send(client, file=text, keep_columns="true", sheet=MARKUP, universe=MARKUP)
    assert "2 lines" in page.text
    assert_inert(page)
