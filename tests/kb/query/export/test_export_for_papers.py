"""The formats that another program reads: LaTeX, Markdown, GAP, Sage and the OEIS."""

import html
import re
import subprocess
from collections import Counter

import pytest
from markdown_it import MarkdownIt

from kb.query.saved.queries import saved_queries
from kb.registry import DATASET_OF_TABLE

BIG = 2**53 + 1
HOSTILE = [
    r"\input{/etc/passwd} 50% & $x_1^2$ #1 ~",
    '[a] <b> | "q" -- `c` *d* [e](f) _g_ &amp;',
    "* misère Ḡ 1̄ ≥ ≠ 漢 \x1b",
    "two\nlines\\",
]
VALUES = f"""
    SELECT {BIG} AS big, sum(-{BIG}) AS total, [[1], [{BIG}, NULL]] AS list, NULL::INT AS nothing,
        true AS flag, '{10**60}'::BIGNUM AS huge, {{"a b": ['{10**60}'::BIGNUM]}} AS object,
        1.25 AS exact, 1e20 AS real, (1, 'x') AS pair, DATE '2020-01-02' AS "a_date%" """


def export(client, sql, form, **more):
    return client.post("/api/v1/export", data={"sql": sql, "format": form, **more}, buffered=True)


def hostile(client, form):
    """The texts are also in the comment that shows the query's parameters."""
    parameters = {f"param.t{i}": text for i, text in enumerate(HOSTILE)}
    sql = '-- coding: rot13\nSELECT unnest([$t0, $t1, $t2, $t3]) AS "[x_%" -- \\'
    return export(client, sql, form, **parameters).text


def body(text, comment):
    return [line for line in text.splitlines() if not line.startswith(comment)]


def test_latex_is_a_booktabs_table_with_positions_as_mathematics(client):
    sql = "SELECT position, genus, winning_moves, outcome FROM sylver_enders WHERE frobenius = 6"
    text = export(client, sql, "latex").text
    assert body(text, "%") == [
        r"\begin{tabular}{lrll}",
        r"\toprule",
        r"position & genus & winning\_moves & outcome \\",
        r"\midrule",
        r"$\{4,5,7\}$ & $4$ & $[6]$ & N \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
    assert "% sylver_enders: " in text


@pytest.mark.parametrize(
    ("column", "text", "typeset"),
    [
        ("name", "Z2 x D4", r"$Z_{2} \times D_{4}$"),
        ("label", "16.10", "$16.10$"),
        ("form", "{*,-1|.}", r"$\{\ast,\overline{1} \mid \cdot\}$"),
        ("form", "-2", r"$\overline{2}$"),
        ("note", "-2", "-2"),
        ("universe", "D1", "D1"),
        ("form", "{0|{0}", r"\{0\textbar{}\{0\}"),
    ],
)
def test_latex_sets_groups_and_forms_as_mathematics(client, column, text, typeset):
    lines = export(client, f"SELECT '{text}' AS \"{column}\"", "latex").text.splitlines()
    assert lines[-3] == rf"{typeset} \\"


def typeset(program, folder, tables, packages="booktabs,longtable"):
    """The log and the text of an article that holds the tables."""
    start = f"\\documentclass{{article}}\\usepackage{{{packages}}}\\begin{{document}}"
    paper = "\n\n".join([start, *tables, r"Tables: \thetable.\end{document}"])
    (folder / "paper.tex").write_text(paper, encoding="utf-8")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    for _ in "the widths of a longtable", "are known in the second run":
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout[-2000:]
    command = [program("pdftotext"), "-raw", "paper.pdf", "-"]
    return run.stdout, " ".join(subprocess.check_output(command, cwd=folder, text=True).split())


def test_latex_compiles_and_text_stays_text(client, program, tmp_path):
    tables = [hostile(client, "latex"), export(client, VALUES, "latex").text]
    tables.append(export(client, "SELECT 1 WHERE false", "latex").text)
    tables.append(export(client, "FROM range(50)", "latex").text)
    _, printed = typeset(program, tmp_path, tables, "booktabs")
    for text in (r"\input{/etc/passwd} 50% &", '[a] <b> | "q" --', "[U+6F22]", "48 49"):
        assert text in printed
    assert str(10**60) in printed.replace(" ", "")


def test_every_saved_query_and_every_table_fits_an_articles_page(client, program, tmp_path):
    saved = (f"/api/v1/queries/{name}?format=latex" for name in saved_queries())
    tables = [client.get(address, buffered=True).text for address in saved]
    for table in DATASET_OF_TABLE:
        tables.append(export(client, f"FROM {table} ORDER BY hash(#1) LIMIT 20", "latex").text)
    log, printed = typeset(program, tmp_path, tables)
    assert re.findall("Overfull.*", log) == []
    assert "Tables: 0." in printed


def test_a_table_that_is_too_wide_is_parted_with_no_cell_lost(client):
    sql = f"SELECT {', '.join(f'1000 * range + {i} AS c{i}' for i in range(30))} FROM range(1, 4)"
    fitted, whole = (export(client, sql, "latex", fit=fit).text for fit in ("true", "false"))
    parts, cells = fitted.count(r"\toprule"), Counter(re.findall(r"\$([0-9]+)\$", fitted))
    assert (parts > 1, whole.count(r"\toprule")) == (True, 1)
    assert cells == {str(1000 * n + i): 1 if i else parts for n in (1, 2, 3) for i in range(30)}


def test_a_heading_is_mathematics_only_when_asked(client):
    sql = 'SELECT 8 AS "$|G|$ in_all", 1 AS "5$"'
    assert r"\$\textbar{}G\textbar{}\$ in\_all & 5\$ \\" in export(client, sql, "latex").text
    assert r"$|G|$ in\_all & 5\$ \\" in export(client, sql, "latex", math_headings="true").text
    for heading in "$a}$", "$a & b$", "$5%$", r"$a\\b$":
        refused = export(client, f'SELECT 1 AS "{heading}"', "latex", math_headings="true")
        assert "cannot be set as mathematics" in refused.json["error"]["message"]


def test_a_label_is_set_alike_by_sql_and_by_python(client):
    """A text in a list is set by Python."""
    odd = ["{}", "{0,1}", "{0|", "{{0|}", "{#,-12|#}", "{4,5}\n", "{-|}", "{*|.}x", "\x01\x02"]
    sql = f"""SELECT t, [t] FROM (SELECT unnest([{", ".join(f"'{each}'" for each in odd)}])
        UNION ALL (SELECT form FROM misere_forms ORDER BY hash(#1) LIMIT 500)
        UNION ALL (SELECT position FROM sylver_solved LIMIT 100)) AS texts(t)"""
    lines = body(export(client, sql, "latex", fit="false").text, "%")[4:-2]
    assert len(lines) > 300
    for alone, listed in (line.removesuffix(r" \\").split(" & ") for line in lines):
        inner = alone[1:-1] if alone.startswith("$") else rf"\mbox{{{alone.removeprefix('{}')}}}"
        assert listed == f"$[{inner}]$"


def test_markdown_renders_each_text_as_it_was(client):
    page = MarkdownIt().enable("table").render(hostile(client, "markdown"))
    cells = re.findall("<td>(.*?)</td>", page, re.DOTALL)
    assert [html.unescape(cell) for cell in cells if "<" not in cell] == HOSTILE


def test_markdown_keeps_every_digit(client):
    row = export(client, VALUES, "markdown").text.splitlines()[2]
    assert row.startswith(f"| {BIG} | -{BIG} | [[1], [{BIG}, null]] |  | true | {10**60} |")


def read_in_gap(gap, folder, text, checks):
    (folder / "table.g").write_text(text, encoding="utf-8")
    script = f'Read("table.g");; Print({checks});; QUIT;'
    command = [gap, "-q", "-A", "--quitonbreak"]
    return subprocess.check_output(command, input=script, cwd=folder, encoding="utf-8").strip()


def test_gap_reads_its_file_back(client, program, tmp_path):
    gap = program("gap")
    row = (
        '[2^53+1, -2^53-1, [[1], [2^53+1, fail]], fail, true, 10^60, rec(("a b") := [10^60]), '
        '5/4, 1.e20, [1, "x"], "2020-01-02"]'
    )
    checks = f'data = [{row}] and columns[11] = "a_date%"'
    assert read_in_gap(gap, tmp_path, export(client, VALUES, "gap").text, checks) == "true"
    codes = [list(text.encode()) for text in HOSTILE]
    checks = f"List(data, row -> List(row[1], IntChar)) = {codes}"
    assert read_in_gap(gap, tmp_path, hostile(client, "gap"), checks) == "true"
    empty = export(client, "SELECT 1 WHERE false", "gap").text
    assert read_in_gap(gap, tmp_path, empty, "data = []") == "true"


def read_as_python(text):
    """Sage differs from Python here only in making 5/4 a fraction."""
    names = {}
    exec(compile(text.encode(), "table.sage", "exec"), names)
    return names["columns"], names["data"]


def test_sage_reads_its_file_back(client):
    _, (row,) = read_as_python(export(client, VALUES, "sage").text)
    assert row[:7] == [BIG, -BIG, [[1], [BIG, None]], None, True, 10**60, {"a b": [10**60]}]
    assert row[7:] == [1.25, 1e20, [1, "x"], "2020-01-02"]
    assert read_as_python(hostile(client, "sage")) == (["[x_%"], [[text] for text in HOSTILE])
    assert read_as_python(export(client, "SELECT 1 a WHERE false", "sage").text) == (["a"], [])


def test_a_b_file_lists_the_terms(client):
    sql = "SELECT genus, sum(1) FROM sylver_positions WHERE genus < 6 GROUP BY 1 ORDER BY 1 -- é"
    text = export(client, sql, "bfile").text
    assert body(text, "#") == ["1 1", "2 2", "3 4", "4 7", "5 12"]  # A007323
    assert text.isascii()
    huge = export(client, "SELECT -1, repeat('9', 5000)::BIGNUM", "bfile").text
    assert body(huge, "#") == ["-1 " + "9" * 5000]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT 1", "two columns, n and a(n), and this result has 1"),
        ("SELECT 1, 2, 3", "this result has 3"),
        ("SELECT 1, 2.5 AS a", "'a' is DECIMAL(2,1)"),
        ("SELECT '1' AS n, 2", "'n' is VARCHAR"),
        ("FROM (VALUES (1, 1), (2, NULL)) t(n, a)", "'a' is null in row 2"),
        ("VALUES (1, 1), (3, 1)", "in row 2 the index 3 follows 1"),
        ("VALUES (2, 1), (1, 1)", "the index 1 follows 2"),
    ],
)
def test_what_is_no_sequence_is_refused_with_the_reason(client, sql, reason):
    response = export(client, sql, "bfile")
    assert response.status_code == 400
    assert reason in response.json["error"]["message"]
