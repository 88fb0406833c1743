"""A list in every export format, and the format xlsx."""

import io
import json

import openpyxl
import pytest

from kb.query.export.formats import FORMATS
from tests.kb.batch.test_batch import post
from tests.kb.query.test_answers import workbook


def cells(data):
    sheet = openpyxl.load_workbook(io.BytesIO(data)).active
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    return [list(row) for row in sheet.values]


def export(client, sql):
    return client.get("/api/v1/export", query_string={"sql": sql, "format": "xlsx"}, buffered=True)


@pytest.mark.parametrize("form", FORMATS)
def test_a_list_is_written_in_every_format(client, form):
    reply = post(client, "1 2\n5 5\n1 2", "nim", format=form, select="line,nim_value")
    assert (reply.status_code, reply.content_type) == (200, FORMATS[form].media_type), reply.text
    assert reply.headers["X-Row-Count"] == "3"
    if form == "bfile":
        assert reply.text.endswith("1 3\n2 0\n3 3\n")


def test_the_columns_keep_their_types_and_a_bad_line_its_row(client):
    body = "group,n\n16.10,1\nDee 4,2\nS21,3\n,4"
    found = json.loads(post(client, body, "group", format="json", keep_columns="true").text)
    assert [(x["n"], x["label"], x["group_order"], x["dng_nim_value"]) for x in found] == [
        (1, "16.10", "16", 0),
        (2, None, None, None),
        (3, None, "51090942171709440000", 0),
        (4, None, None, None),
    ]
    assert [bool(x["error"]) for x in found] == [False, True, False, True]
    assert post(client, "# none", "group", format="json").json == []
    assert "did you mean gen_nim_value" in post(client, "S3", "group", select="gen_nim_val").text


def test_one_command_takes_a_spreadsheet_of_groups_to_latex(cgtkb, tmp_path):
    """GEN and DNG are 4 and 3 on Z6, and 3 and 3 on Dn for an odd n (Ernst and Sieben)."""
    (listed := tmp_path / "groups.xlsx").write_bytes(workbook(["Group"], ["Z6"], ["D1001"]))
    select = "--select", "input,gen_nim_value,dng_nim_value"
    assert cgtkb("batch", "group", listed, *select, "--out", tmp_path / "t.tex").returncode == 0
    text = (tmp_path / "t.tex").read_text()
    assert "$Z_{6}$ & $4$ & $3$ \\\\\n$D_{1001}$ & $3$ & $3$ \\\\\n" in text


def test_the_bundle_of_a_list_is_reproduced_by_looking_it_up_again(cgtkb, tmp_path):
    (listed := tmp_path / "list.txt").write_text("1 1\nfive\n3 4 5")
    cgtkb("batch", "nim", listed, "--play", "misere", "--out", bundle := tmp_path / "b.zip")
    run = cgtkb("reproduce", bundle)
    assert (run.returncode, "play := 'misere'" in run.stdout) == (0, True)
    assert cgtkb("batch", "nim", listed, "--out", listed, "--format", "csv").returncode == 2


def test_a_workbook_keeps_texts_as_texts_and_rounds_no_number(client):
    sql = """SELECT '16.10' AS "=a", '=1+1' AS b, ' <&>' AS c, 7 AS d, NULL AS e, true AS f,
        1.5 AS g, 1000000000000001 AS h, [1, 2] AS i, 'nan'::DOUBLE AS j, 'a' || chr(1) AS k"""
    assert cells(export(client, sql).data) == [
        ["=a", *"bcdefghijk"],
        [
            "16.10",
            "=1+1",
            " <&>",
            7,
            None,
            True,
            1.5,
            "1000000000000001",
            "[1, 2]",
            "NaN",
            "a_x0001_",
        ],
    ]


@pytest.mark.parametrize(
    ("sql", "limit"),
    [("FROM range(1048576)", "1,048,576 rows"), ("SELECT repeat('x', 32768)", "32,767 characters")],
)
def test_a_result_past_the_limits_of_excel_is_refused(client, sql, limit):
    error = export(client, sql).json["error"]
    assert (error["code"], limit in error["message"]) == ("too_large", True)
