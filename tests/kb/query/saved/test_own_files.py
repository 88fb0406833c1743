"""The user's own claims and saved queries, from a file and from the knowledge base's folders."""

import json
import shutil

import pytest

from kb.core.errors import BadInput
from kb.query.saved import claims, queries
from service.app import create_app
from service.settings import Settings
from tests.documents import visit

# {2,3} is the one ender that is P, by Hutchings's argument.
CONJECTURE = """/*
statement = "Every ender of genus up to 5 is N, à la <b>Hutchings</b>."
*/
SELECT position AS "case", outcome = 'N' AS holds
FROM sylver_positions WHERE is_ender AND genus <= 5;
"""
COUNTS = """/*
title = "Positions by genus"
parameters.N = { type = "integer", default = 3 }
*/
SELECT genus, count(*) AS n FROM sylver_positions WHERE genus <= $N GROUP BY 1 ORDER BY 1
"""
A007323 = [[1, 1], [2, 2], [3, 4], [4, 7]]
FAULTY = {
    "toml": ("/*\nstatement = oops\n*/\nSELECT 1", "claims/toml.sql, line 2"),
    "column": (CONJECTURE.replace("is_ender", "is_endr"), "LINE 5"),
    "files": ("FROM read_text('notes.txt')", "not allowed"),
    "shape": ("SELECT 1 AS holds", 'one column named "case"'),
    "number": ('SELECT 1 AS "case", 2 AS holds', "must be true or false"),
    "bound": (CONJECTURE.replace("/*", "/*\nvisible_from = { order = 9 }"), "names 'order'"),
}


@pytest.fixture(scope="module")
def folder(tiny, tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    shutil.copy(tiny / "sylver.duckdb", folder)
    files = {f"claims/{name}": text for name, (text, _) in FAULTY.items()}
    files |= {"claims/my enders": CONJECTURE, "queries/counts": COUNTS, "queries/bad": "/*\n"}
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.sql").write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def served(folder):
    app = create_app(Settings(folder))
    yield app.test_client()
    app.extensions["cgtkb"].close()


def test_a_faulty_claim_names_its_fault_and_stops_no_other(served, folder):
    response = served.get("/api/v1/claims?id=own")
    found = {each["id"]: each for each in response.json["claims"]}
    good = found.pop("own/my-enders")
    assert (good["ok"], good["examples"], good["error"]) == (False, ["{2,3}"], None)
    assert list(good["coverage"]) == ["sylver_positions"]
    for name, (_, cause) in FAULTY.items():
        assert found[f"own/{name}"]["ok"] is None
        assert cause in found[f"own/{name}"]["error"]
    assert str(folder) not in response.text


def test_an_edited_claim_is_tested_again(served, folder):
    path = folder / "claims" / "edited.sql"
    for text, ok in (CONJECTURE, False), (CONJECTURE.replace("<= 5", "BETWEEN 2 AND 5"), True):
        path.write_text(text, encoding="utf-8")
        assert served.get("/api/v1/claims?id=own/edited").json["claims"][0]["ok"] is ok
    path.unlink()
    assert served.get("/api/v1/claims?id=own/edited").status_code == 404


def test_a_saved_query_is_served_with_its_parameters(served, folder):
    assert served.get("/api/v1/queries/own/counts?n=4").json["rows"] == A007323
    file = served.get("/api/v1/queries/own/counts?format=csv", buffered=True)
    assert 'filename="own-counts.csv"' in file.headers["Content-Disposition"]
    listed = {each["name"]: each for each in served.get("/api/v1/queries").json["queries"]}
    assert listed["own/bad"]["error"] == "queries/bad.sql, line 1: the header has no closing */"
    assert served.get("/api/v1/queries/own/bad").status_code == 400
    assert served.get("/api/v1/queries/queries/counts.sql").status_code == 404


def test_they_have_pages(served):
    served.get("/api/v1/claims?id=own")
    assert "/claims/own/my-enders" in visit(served, "/claims", subject="own").links()
    page = visit(served, "/claims/own/my-enders")
    assert "/sylver/2,3" in page.links()
    assert "à la <b>Hutchings</b>" in page.text
    assert "line 2" in visit(served, "/claims/own/toml").text
    assert "no closing" in visit(served, "/sql").text
    assert visit(served, "/sql/own/counts", n=2).rows[1:] == [["1", "1"], ["2", "2"]]
    assert "/sql/own/counts" in visit(served, "/search", q="positions by genus").links()


def test_the_command_line_takes_files(cgtkb, folder):
    run = cgtkb("claims", folder / "claims/toml.sql", "sylver/roberts")
    assert (run.returncode, run.stdout.split()[0]) == (2, "ok")
    assert "toml.sql, line 2" in run.stdout
    counts = folder / "queries/counts.sql"
    assert json.loads(cgtkb("query", counts, "--param", "n=4", "--json").stdout)["rows"] == A007323
    assert json.loads(cgtkb("sql", "--file", counts, "--json").stdout)["rows"] == A007323[:3]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_windows_saves_it(tmp_path, encoding):
    clean, saved = tmp_path / "clean.sql", tmp_path / "saved.sql"
    clean.write_text(CONJECTURE, encoding="utf-8")
    saved.write_text("\n" + CONJECTURE.replace("*/", "  */ "), encoding, newline="\r\n")
    first, second = map(claims.in_file, (clean, saved))
    assert (second.statement, second.sql, second.error) == (first.statement, first.sql, None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('titel = "a"', "did you mean title"),
        ("description = 3", "must be a text"),
        (r'description = "$G \times H$"', "single quotes"),
        (r'description = "$G \le H$"', "single quotes"),
        ("parameters.x = 3", "must be a table"),
        ('parameters.x = { type = "int", default = 3 }', "one of integer"),
        ('parameters.x = { type = "group", default = 16.10 }', "a text in quotes"),
        ('parameters.x = { type = "choice", default = "a" }', "needs choices"),
        ('parameters.x = { type = "choice", default = "a", choices = ["b"] }', "one of b"),
        ('parameters.limit = { type = "integer", default = 3 }', "cannot name"),
    ],
)
def test_a_bad_header_is_refused_at_its_line(tmp_path, line, message):
    (path := tmp_path / "q.sql").write_text(COUNTS.replace("*/", f"{line}\n*/"))
    with pytest.raises(BadInput, match=f"q.sql, line 4: .*{message}"):
        queries.in_file(path).query()
