import io
import zipfile
from datetime import date

import odfdo
import openpyxl
import pytest
from click.testing import CliRunner
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from kb import BadInput, TooLarge
from kb.text import workbook
from service.cli import app
from tests.kb.batch.test_batch import post, rows


def xlsx(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, values in sheets.items():
        sheet = book.create_sheet(name)
        for row in values:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def ods(**sheets):
    document, file = odfdo.Document("spreadsheet"), io.BytesIO()
    document.body.clear()
    for name, values in sheets.items():
        table = odfdo.Table(name)
        table.set_values(values)
        document.body.append(table)
    document.save(file)
    return file.getvalue()


def rewritten(data, member, old, new):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        assert old.encode() in source.read(member)
        for name in source.namelist():
            part = source.read(name)
            copy.writestr(
                name, part.replace(old.encode(), new.encode()) if name == member else part
            )
    return file.getvalue()


def ods_of(markup):
    return rewritten(ods(S=[]), "content.xml", 'table:name="S"/>', f">{markup}</table:table>")


either = pytest.mark.parametrize("save", [xlsx, ods])


@either
def test_a_sheet_is_read_with_its_row_numbers(client, save):
    values = [["My list"], [], ["a", "b", "c"], [4, 5, 11], ["#N/A"], ["{4,5,7}"], [2.0, 3]]
    found = [(row["line"], row["position"]) for row in rows(post(client, save(S=values, Empty=[])))]
    assert found == [("4", "{4,5,11}"), ("5", ""), ("6", "{4,5,7}"), ("7", "{2,3}")]


@either
def test_a_number_is_flagged_only_where_it_could_be_another_label(client, save):
    # There are 14 groups of order 16, 5 of order 8, and 267 of order 64.
    values = [[16.1], [64.2], ["16.1"], ["16.10"], [16.2], [8.1], [64.27]]
    found = rows(post(client, save(S=values), "group"))
    assert [row["label"] for row in found] == ["", "", "16.1", "16.10", "16.2", "8.1", "64.27"]
    assert "may be 16.1 or 16.10;" in found[0]["error"]
    assert "may be 64.2 or 64.20 or 64.200;" in found[1]["error"]


@either
def test_a_cell_that_the_spreadsheet_changed_gets_an_error(client, save):
    values = [["when", "heaps"], [1, date(2024, 3, 8)], [2, 2**60], [date(2024, 1, 1), 10**14]]
    first, second, third = rows(post(client, save(S=values), "nim"))
    assert "2024-03-08 as a date" in first["error"]
    assert "only 15 digits" in second["error"]
    assert third["nim_value"] == str(10**14)


def test_a_formula_gives_its_value_or_an_error(client):
    pending = xlsx(S=[["=2+3"], [1]])
    assert "formula with no value" in rows(post(client, pending, "nim"))[0]["error"]
    done = rewritten(pending, "xl/worksheets/sheet1.xml", "<v></v>", "<v>5</v>")
    # The value is only a placeholder for as long as the workbook asks to be recalculated.
    assert "never calculated" in rows(post(client, done, "nim"))[0]["error"]
    done = rewritten(done, "xl/workbook.xml", ' fullCalcOnLoad="1"', "")
    assert [row["nim_value"] for row in rows(post(client, done, "nim"))] == ["5", "1"]


def styled(values, style):
    """A workbook of one sheet, after `style` has changed that sheet."""
    book, file = openpyxl.load_workbook(io.BytesIO(xlsx(S=values))), io.BytesIO()
    style(book.active)
    book.save(file)
    return file.getvalue()


def scripts_in_xlsx():
    sub, sup = (InlineFont(vertAlign=each) for each in ("subscript", "superscript"))
    return xlsx(S=[[CellRichText("C", TextBlock(sub, "2"), TextBlock(sup, "3"))]])


def scripts_in_ods():
    spans = "".join(f'<text:span text:style-name="T{n}">{n}</text:span>' for n in (2, 3))
    styles = "".join(
        f'<style:style style:name="T{n}" style:family="text">'
        f'<style:text-properties style:text-position="{position} 58%"/></style:style>'
        for n, position in ((2, "-33%"), (3, "super"))
    )
    cell = f'<table:table-cell office:value-type="string"><text:p>C{spans}</text:p>'
    data = ods_of(f"<table:table-row>{cell}</table:table-cell></table:table-row>")
    end = "</office:automatic-styles>"
    return rewritten(data, "content.xml", end, styles + end)


@pytest.mark.parametrize("make", [scripts_in_xlsx, scripts_in_ods])
def test_subscripts_and_superscripts_are_read_as_they_are_shown(client, make):
    (row,) = rows(post(client, make(), "group"))
    assert (row["input"], row["label"]) == ("C₂³", "8.5")


def test_a_superscript_never_runs_into_the_number_before_it(client):
    raised = CellRichText("4 5", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    assert rows(post(client, xlsx(S=[[raised]])))[0]["position"] in ("", "{4,25}")


@pytest.mark.parametrize(
    ("number", "code", "position"),
    [
        (5101, "#,##0", ""),
        (101, "#,##0", "{101}"),
        (5101, "0.00", "{5101}"),
        (5, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_)', "{5}"),
        (45, '0","0', ""),
        (5, "0%", ""),
        (4.6, "0", ""),
    ],
)
def test_a_number_is_refused_if_its_format_shows_something_else(client, number, code, position):
    data = styled([[number]], lambda sheet: setattr(sheet["A1"], "number_format", code))
    (row,) = rows(post(client, data))
    assert row["position"] == position
    assert position or "one number in a format" in row["error"]


@pytest.mark.parametrize("shown", ["5,101", "5.101", "5 101"])
def test_a_thousands_separator_is_refused_in_ods_too(client, shown):
    cell = f'<table:table-cell office:value-type="float" office:value="5101"><text:p>{shown}'
    data = ods_of(f"<table:table-row>{cell}</text:p></table:table-cell></table:table-row>")
    assert "thousands separator" in rows(post(client, data))[0]["error"]


def merged_in_xlsx():
    return styled([[4, 5, 11], [4, 9], [5, 9]], lambda sheet: sheet.merge_cells("C1:C2"))


def merged_in_ods():
    document = odfdo.Document(io.BytesIO(ods(S=[[4, 5, 11], [4, 9, 7], [5, 9]])))
    document.body.tables[0].set_span("C1:C2")
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("make", [merged_in_xlsx, merged_in_ods])
def test_a_merged_cell_belongs_to_each_row_that_it_spans(client, make):
    assert [row["input"] for row in rows(post(client, make()))] == ["4,5,11", "4,9,11", "5,9"]


def test_a_hidden_column_is_joined_only_on_request(client):
    data = styled([[4, 5, 11]], lambda sheet: setattr(sheet.column_dimensions["C"], "hidden", True))
    assert "column 3 is hidden" in rows(post(client, data))[0]["error"]
    assert rows(post(client, data, column="1,2,3"))[0]["position"] == "{4,5,11}"


def test_strict_open_xml_is_read(client):
    data, usual = xlsx(S=[["position"], ["4 5 11"]]), "http://schemas.openxmlformats.org"
    for member in "xl/workbook.xml", "xl/worksheets/sheet1.xml", "xl/styles.xml":
        strict = "http://purl.oclc.org/ooxml/spreadsheetml/main"
        data = rewritten(data, member, f"{usual}/spreadsheetml/2006/main", strict)
    for member in "xl/workbook.xml", "xl/_rels/workbook.xml.rels":
        strict = "http://purl.oclc.org/ooxml/officeDocument/relationships"
        data = rewritten(data, member, f"{usual}/officeDocument/2006/relationships", strict)
    assert [row["position"] for row in rows(post(client, data))] == ["{4,5,11}"]


def test_a_doubtful_cell_is_refused_in_a_cayley_table_too(client):
    response = client.post("/api/v1/groups", data=xlsx(S=[[0, 1], [1, "=A1"]]))
    assert "in row 2, the sheet holds a formula" in response.json["error"]["message"]


def test_a_wrong_extent_loses_no_row():
    data = rewritten(xlsx(S=[[1], [2, 3]]), "xl/worksheets/sheet1.xml", "A1:B2", "A1:A1")
    assert str(workbook.load(data)) == "1\n2\t3"


def test_libreoffices_errors_and_repeats_are_read():
    data = ods_of("""
        <table:table-row table:number-rows-repeated="2">
          <table:table-cell office:value-type="float" office:value="7"
            table:number-columns-repeated="2"/>
          <table:table-cell table:number-columns-repeated="16382"/></table:table-row>
        <table:table-row><table:table-cell office:value-type="string" office:string-value=""
          table:formula="of:=NA()"><text:p>#N/A</text:p></table:table-cell></table:table-row>
        <table:table-row table:number-rows-repeated="1048573">
          <table:table-cell table:number-columns-repeated="16384"/></table:table-row>""")
    assert str(workbook.load(data)) == "7\t7\n7\t7\n#N/A"


@either
def test_one_of_several_sheets_is_chosen_and_never_guessed(client, save, tmp_path):
    data = save(Notes=[["hello"]], Heaps=[[1, 2]])
    assert "'Notes, Heaps'; say which" in post(client, data, "nim").json["error"]["message"]
    assert "no sheet '3'" in post(client, data, "nim", sheet="3").json["error"]["message"]
    upload = {"file": (io.BytesIO(data), "list"), "sheet": "heaps"}
    answer = client.post("/api/v1/batch/nim", data=upload, buffered=True)
    assert [row["nim_value"] for row in rows(answer)] == ["3"]
    (tmp_path / "list").write_bytes(data)
    run = CliRunner().invoke(app, ["batch", "nim", str(tmp_path / "list"), "--sheet", "2"])
    assert run.stdout == answer.text


@either
def test_a_cayley_table_may_be_a_workbook(client, save):
    data = save(S=[[None, "e", "a,b"], ["e", "e", "a,b"], ["a,b", "a,b", "e"]])
    assert client.post("/api/v1/groups", data=data).json["label"] == "2.1"


def repeated(rows, columns, text="1"):
    return ods_of(
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
        f'table:number-columns-repeated="{columns}"><text:p>{text}</text:p>'
        "</table:table-cell></table:table-row>"
    )


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ods_of(" " * (20 << 20)), "20 MB when it is unpacked"),
        (lambda: ods_of("<a/>" * 2_000_000), "tags of XML"),
        (lambda: repeated(1, 1, '<text:s text:c="999999999"/>'), "when it is unpacked"),
        (lambda: repeated(100_001, 1), "100,000 rows"),
        (lambda: repeated(90_000, 1000), "cells"),
        (lambda: repeated(1, 10**12), "cells"),
        (lambda: repeated(1000, 100, "1" * 1000), "MB of text"),
        (lambda: xlsx(S=[*[[]] * 100_000, [1]]), "100,000 rows"),
    ],
)
def test_a_small_file_that_holds_too_much_is_refused(make, cause):
    with pytest.raises(TooLarge, match=cause):
        workbook.load(make())


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: xlsx(S=[[1]])[:-30], "damaged"),
        (lambda: rewritten(xlsx(S=[[1]]), "xl/worksheets/sheet1.xml", "</row>", ""), "damaged"),
        (lambda: ods_of("<"), "damaged"),
        (lambda: rewritten(ods(S=[]), "mimetype", "spreadsheet", "text"), "no workbook"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), r"an \.xls workbook"),
    ],
)
def test_a_file_that_is_no_whole_workbook_is_refused(make, cause):
    with pytest.raises(BadInput, match=cause):
        workbook.load(make())
