import csv
import io
import json
from contextlib import redirect_stderr, redirect_stdout

import pytest
from click.testing import CliRunner

import kb
from service.cli import app

POSITIONS = ["{4,5,11}", "{4,5,7}", "{2,3}"]


def post(client, body, subject="sylver", **arguments):
    data = body.encode() if isinstance(body, str) else body
    return client.post(f"/api/v1/batch/{subject}", data=data, query_string=arguments, buffered=True)


def rows(response):
    assert response.status_code == 200, response.text
    return list(csv.DictReader(io.StringIO(response.text, newline="")))


@pytest.mark.parametrize(
    "body",
    [
        "4 5 11\n4 5 7\n2 3\n",
        "4 5 11\r\n4 5 7\r2 3",
        "```text\n4 5 11\n4 5 7\n2 3\n```\n",
        "４ ５ １１\n｛４，５，７｝\n２ ３",
        "4 5 11\n4 5 7\n2 3".encode("utf-8-sig"),
        "4 5 11\r\n4 5 7\r\n2 3".encode("utf-16"),
        "4 5 11\n4 5 7\n2 3".encode("utf-16-be"),
        "Liste für Zoë\n4\xa05\xa011\n4 5 7\n2 3".encode("cp1252"),
        '\n# mine\n4 5 11\n  \n,,\n4 5 7\n"# more, below",,\n2 3\n\n',
        "My positions, 2024\n\nposition\n4 5 11\n4 5 7\nposition\n2 3",
        '"4,5,11"\n"{4, 5, 7}"\n"2 3"',
        "{4,5,11}\n[4;5;7]\n⟨2,3⟩",
        "4,5,11\n4,5,7\n2,3,\n",
        '"4";"5";"11"\n"4";"5";"7"\n"2";"3";""',
        "a\tb\tc\n4\t5\t11\n4\t5\t7\n2\t3\t\n",
        "n1,n2,n3\n4,5,11.0\n4,5,7.0\n2,3,\n",
        "n1,n2,n3\n4E+00,5,1.100e+01\n4,5,7.0e+00\n2,3,\n",
        "position,,\n4,5,11\n4,5,7\n2,3,",
        "#mine\n4 5 11\n#5 7\n####\n4 5 7\n#\n2 3",
        'BMI,position\n21,"4,5,11"\n22,"4,5,7"\n23,"2,3"',
        "Positions\nposition,note\n4 5 11,a\n4 5 7,b\n2 3,c",
        "Table 1\n4 5 11\n4 5 7\n2 3",
        "Positions of genus 5\n4 5 11\n4 5 7\n2 3",
        "Trial 3\na,b,c\n4,5,11\n4,5,7\n2,3",
        ",a,b,c\n,4,5,11\n,4,5,7\n,2,3",
        "sep=|\n4|5|11\n4|5|7\n2|3",
        '="4,5,11"\n\'4 5 7\n2, 3',
        'id,Position,note\n1,"4,5,11","two\nlines"\n2,{4,5,7},a (stray\n3,2 3,5" disk',
        "Results;;\nid;position;genus\n7;4,5,11;5\n8;4,5,7;4\n9;2,3;1",
    ],
)
def test_a_list_gives_the_same_answers_however_it_was_saved(client, body):
    found = [(row["position"], row["outcome"], row["error"]) for row in rows(post(client, body))]
    assert found == list(zip(POSITIONS, "PNP", [""] * 3, strict=True))


@pytest.mark.parametrize(
    ("body", "column"),
    [
        ("Title\nid,Mine,x\n1,4 5 11,a\n2,4 5 7,b\n3,2 3,c", "mine"),
        ("id,mine\n1,4 5 11\n2,4 5 7\n3,2 3", "2"),
        ("first;4,5,11\nsecond;4,5,7\nthird;2,3", "2"),
        ("id,a,b,c\n1,4,5,11\n2,4,5,7\n3,2,3,", "a,b,c"),
        ("#,a,b,c\n1,4,5,11\n# a note\n#2,4,5,7\n3,2,3,", "a,b,c"),
        ("# id a b c\n1 4 5 11\n2 4 5 7\n3 2 3", "a,b,c"),
        ("who,mine\n#1 seed,4 5 11\n# a note, 2024\n#N/A,4 5 7\n#tag,2 3", "mine"),
    ],
)
def test_a_column_is_picked_by_heading_or_number(client, body, column):
    assert [row["position"] for row in rows(post(client, body, column=column))] == POSITIONS


@pytest.mark.parametrize(
    "bad",
    [
        "#NAME?",
        "#N/A",
        "#DIV/0!,5",
        "#1 seed",
        "NaN",
        "four 5",
        "0",
        "4 5 x",
        "{4,5",
        '"4,5',
        '"4,5,11",7',
        "4 5;7",
        "4.5",
        "=1+1",
        "9" * 2000,
    ],
)
@pytest.mark.parametrize("place", [0, 1])
def test_a_bad_line_gets_its_error_and_the_rest_are_answered(client, bad, place):
    lines = ["4 5 11", "2 3"]
    lines.insert(place, bad)
    found = rows(post(client, "\n".join(lines)))
    assert [row["line"] for row in found] == ["1", "2", "3"]
    failed = found.pop(place)
    assert failed["error"]
    assert not failed["outcome"]
    assert not failed["input"].startswith("=")
    assert [row["outcome"] for row in found] == ["P", "P"]


@pytest.mark.parametrize(
    "body",
    [
        "m,n\n4,\n2,3",
        "m,n\n4\n2,3",
        "m,n\n1,4,5\n2,3",
        "m,n\nfour,five\n2,3",
        "m,n\nNaN,5\n2,3",
        "m,n,k\n,5,11\n2,3",
        "x\nerror,5,11\n2,3",
        "x\n4,,11\n2,3",
    ],
)
def test_a_bad_first_row_is_an_error_and_no_heading(client, body):
    assert [(row["line"], row["outcome"]) for row in rows(post(client, body))] == [
        ("2", ""),
        ("3", "P"),
    ]


@pytest.mark.parametrize(
    ("body", "skipped", "comments", "joined", "said"),
    [
        ("# a\nm,n\n4,5\n# b\nm,n\n5,7", [2, 5], [1, 4], ["m", "n"], "input: m, n."),
        ("8,1\n8,2\n8,3", [], [], ["1", "2"], "input: 1, 2."),
        ("#1 2\n4 5", [], [1], [], "comments: 1."),
    ],
)
def test_how_a_list_was_read_is_reported(client, body, skipped, comments, joined, said):
    headers = post(client, body, "nim").headers
    names = "X-Skipped-Lines", "X-Comment-Lines", "X-Joined-Columns"
    assert [json.loads(headers[name]) for name in names] == [skipped, comments, joined]
    assert said in CliRunner().invoke(app, ["batch", "nim", "-"], input=body).stderr


@pytest.mark.parametrize(
    ("body", "column"),
    [
        ("1,4,5,11\n2,4,5,7\n3,2,3,", "2,3,4"),
        ("1 4 5 11\n2 4 5 7\n3 2 3", "2,3,4"),
        ("4,5,11,0\n4,5,7,1\n2,3,5,2", "1,2,3"),
        ("Positions\n1,4,5,11\n2,4,5,7\n3,2,3,", "2,3,4"),
        ("Positions\nNo.,a,b,c\n1,4,5,11\n2,4,5,7\n3,2,3,", "a,b,c"),
    ],
)
def test_row_numbers_are_never_joined_into_the_inputs(client, tiny, tmp_path, body, column):
    (path := tmp_path / "list.csv").write_text(body)
    with pytest.raises(kb.BadInput, match="say which columns hold the input"):
        kb.answer_list("sylver", path, folder=tiny)
    assert [row["position"] for row in rows(post(client, body, column=column))] == POSITIONS


def test_the_columns_are_the_answers_fields(client):
    (row,) = rows(post(client, "# one\n11 9 5 4"))
    fields = list(client.get("/api/v1/sylver?position=4,5,11").json)
    assert [name for name in row if name in fields] == fields
    assert (next(iter(row)), list(row)[-1]) == ("line", "error")
    assert (row["line"], row["input"], row["pairs"]) == ("2", "11 9 5 4", "[[2,3],[6,7]]")
    assert (row["is_ender"], row["length"], row["basis_kind"]) == ("false", "", "stored")


@pytest.mark.parametrize(
    ("subject", "body", "arguments", "column", "expected"),
    [
        (
            "group",
            "Name\nD4\n(1,2,3),(1,2)\n[8,4]\n16.10",
            {},
            "label",
            ["8.3", "6.1", "8.4", "16.10"],
        ),
        ("groups", '"Z2 x Z3"\n8.99\nZ4', {}, "gen_nim_value", ["4", "", "1"]),
        ("group", "Dihedral 4\nZ2", {}, "line", ["1", "2"]),
        ("group", "Name\nDihedral 4\nMonster\nZ2", {}, "line", ["2", "3", "4"]),
        ("group", "Dihedral groups\nD4", {}, "line", ["2"]),
        ("sylver", "id,m,n\n1,4,\n2,,5\n3,4,5", {"column": "m,n"}, "position", ["", "", "{4,5}"]),
        ("sylver", "x1,x2,x3\n5,,\n2,3,", {}, "position", ["{5}", "{2,3}"]),
        ("sylver", ",5,11\n4,5\n,7\n\t2 3", {}, "position", ["", "{4,5}", "", "{2,3}"]),
        ("sylver", "# Positions with m and n\n4 5 8 9 10", {}, "position", ["{4,5}"]),
        ("sylver", "# by J R Smith\n4 5 8 9\n# id m n\n2 3 4", {}, "position", ["{4,5}", "{2,3}"]),
        ("notakto", '["","","","","X","","","",""]', {}, "outcome", ["P"]),
        ("group", "Z2 x Z4\n" * 21, {}, "label", ["8.2"] * 21),
        ("nim", "a,b,c\n1,2,3\n2,4,7", {}, "outcome", ["P", "N"]),
        ("notakto", 'X        \n    X    \n"   / X /   "', {}, "outcome", list("NPP")),
        ("group", "Z0\nZ2", {}, "label", ["", "2.1"]),
        ("misere", "form\n-1\n*\n{0,1|0}\n'-{0|*}\n{0|", {}, "outcome", ["L", "P", "P", "L", ""]),
        ("nim", "heaps\n1,2,3\n1;1", {}, "outcome", ["P", "P"]),
        ("nim", "1,2,3\n1;1", {"play": "misere"}, "outcome", ["P", "N"]),
        ("nim", str(2**70), {}, "nim_value", [str(2**70)]),
        (
            "notakto",
            "Boards\n.........\n....X....\n.........,.........",
            {},
            "outcome",
            list("NPP"),
        ),
        ("notakto", "XXXXXXXX\n....X....", {}, "outcome", ["", "P"]),
    ],
)
def test_each_subject_takes_a_list(client, subject, body, arguments, column, expected):
    assert [row[column] for row in rows(post(client, body, subject, **arguments))] == expected


@pytest.mark.parametrize(
    ("body", "arguments", "status", "cause"),
    [
        ("#,m,n\n1,4,5\n2,5,7", {}, 400, "column=, as in 'm,n'"),
        ("Number,m,n\n1,4,5\n2,5,7", {}, 400, "--column"),
        ("Laufnummer,m,n\n17,4,5\n3,5,7", {}, 400, "--column"),
        ("Lfd,first,second\n1,4,5\n2,5,7", {}, 400, "--column"),
        ("i,m,n\n0,4,5\n1,5,7", {}, 400, "--column"),
        ("m,n,score\n4,5,90", {}, 400, "--column"),
        ("# id,m,n\n1,4,5\n2,5,7", {}, 400, "--column"),
        ("# m n\n1 4 5\n2 5 7", {}, 400, "--column"),
        ("id m n\n1 4 5\n2 5 7", {}, 400, "--column"),
        ('"id,m,n"\n"1,4,5"', {}, 400, "--column"),
        ("id,m,n\n1,4,5", {}, 400, "--column"),
        (",m,n\n0,4,5", {}, 400, "--column"),
        ("a,b\n4,5", {"column": "c"}, 400, "no header has the column 'c'"),
        ("a,a\n4,5", {"column": "a"}, 400, "two columns"),
        ("", {}, 400, "the list is missing"),
        ("2 3\n" * 100_001, {}, 413, "100,000 lines"),
        ("1 1", {"subject": "nim", "play": "x"}, 400, "play must be"),
        ("2 3", {"subject": "chess"}, 404, "the subjects are"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_list_that_cannot_be_read_is_refused_with_the_cause(
    client, body, arguments, status, cause
):
    response = post(client, body, **arguments)
    assert response.status_code == status
    assert cause in response.json["error"]["message"]


def test_a_list_may_come_as_a_form_or_labelled_as_one(client):
    upload = {"file": (io.BytesIO("2 3".encode("utf-16")), "list.csv")}
    as_curl_sends = {"data": "2 3", "content_type": "application/x-www-form-urlencoded"}
    for request in {"data": upload}, as_curl_sends:
        (row,) = rows(client.post("/api/v1/batch/sylver", buffered=True, **request))
        assert row["position"] == "{2,3}"


def test_lines_past_the_time_limit_say_so(client_of, tiny):
    found = rows(post(client_of(tiny, export_seconds=0), "2 3\n4 5"))
    assert ["send this line again" in row["error"] for row in found] == [True, True]


def test_the_command_prints_the_same_csv_and_fails_with_a_bad_line(client, cgtkb, tmp_path):
    for text, status in ("Title here\n4 5 11\n", 0), ("Title here\n4 5 11\n0\n", 1):
        (tmp_path / "list.txt").write_text(text)
        run = cgtkb("batch", "sylver", tmp_path / "list.txt")
        assert (run.returncode, run.stdout) == (status, post(client, text).text)
        assert "Line 1 is taken for a title" in run.stderr
    assert cgtkb("batch", "sylver", tmp_path / "none.txt").returncode == 2


@pytest.mark.parametrize(
    ("options", "status", "expected"),
    [
        ("--param play=misere", 0, "misere,N"),
        ("--no-book", 2, "no choice of book"),
        ("--convention gap", 2, "no choice of convention"),
        ("--sheet 2", 2, "no workbook"),
        ("--param heaps=5", 2, "no choice of heaps"),
        ("--play normal --param play=misere", 2, "two values"),
    ],
)
def test_a_parameter_is_used_or_refused_and_never_ignored(tmp_path, options, status, expected):
    (tmp_path / "list.txt").write_text("1 1\n")
    command = ["batch", "nim", str(tmp_path / "list.txt"), "--dir", str(tmp_path)]
    result = CliRunner().invoke(app, command + options.split())
    assert result.exit_code == status
    assert expected in result.output


@pytest.mark.parametrize(
    ("body", "column", "kept"),
    [
        (
            'id,mine,Genus,note\n7,4 5 11,5,"a, b"\n8,0,=1+1',
            "mine",
            [
                ["id", "mine", "Genus_3", "note"],
                ["7", "4 5 11", "5", "a, b"],
                ["8", "0", "'=1+1", ""],
            ],
        ),
        (
            "Title\nfirst;4,5,11;x",
            "2",
            [["column_1", "column_2", "column_3"], ["first", "4,5,11", "x"]],
        ),
        (",m,n,,\n0,4,5,,", "m,n", [["column_1", "m", "n"], ["0", "4", "5"]]),
        ("position,id\n2 3,1,more", "", [["position_1", "id", "column_3"], ["2 3", "1", "more"]]),
        ("position\n4,5,11", "", [[], []]),
    ],
)
def test_a_table_may_keep_its_own_columns_beside_the_answers(client, body, column, kept):
    def table(**more):
        return list(csv.reader(io.StringIO(post(client, body, column=column, **more).text)))

    expected = [[line, *own, *rest] for (line, *rest), own in zip(table(), kept, strict=True)]
    assert table(keep_columns="true") == expected


def test_a_terminal_shows_a_bar_and_the_rows_still_go_to_the_file(
    client, tiny, tmp_path, monkeypatch
):
    text = "id,heaps\n7,1 2 3\n8,4 5\n"
    (tmp_path / "list.csv").write_text(text)
    monkeypatch.setattr("service.cli.progress._REDRAW_SECONDS", 0)
    monkeypatch.setenv("FORCE_COLOR", "1")
    out, terminal = io.StringIO(), io.StringIO()
    terminal.isatty = lambda: True
    with redirect_stdout(out), redirect_stderr(terminal):
        command = ["batch", "nim", str(tmp_path / "list.csv"), "--keep-columns", "--dir", str(tiny)]
        app(command, standalone_mode=False)
    assert "2 of 2 lines" in terminal.getvalue()
    assert out.getvalue() == post(client, text, "nim", keep_columns="true").text


def test_python_gives_the_same_csv(client, tiny, tmp_path):
    text, path = "id;mine\n7;1 1\n8;x\n", tmp_path / "list.csv"
    path.write_text(text, encoding="utf-16")
    options = {"column": "mine", "keep_columns": True, "play": "misere"}
    assert (
        kb.answer_list("nim", path, folder=tiny, **options)
        == post(client, text, "nim", **options).text
    )
    with pytest.raises(kb.BadInput, match="no choice of book"):
        kb.answer_list("nim", path, folder=tiny, book=False)
