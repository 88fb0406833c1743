"""The answer functions, the user's own tables, and the hint for a misspelled label."""

import csv
import io
import json
import random
import zipfile
from contextlib import closing

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import kb
from kb.core.errors import BadInput, SqlError
from kb.query import execution, hints, jobs, own_tables
from kb.query.query import Query
from kb.registry import FUNCTIONS, GAMES
from kb.store.datasets import Store
from kb.subject import SqlFunction
from kb.text import jsontext
from kb.workers import worker as worker_module
from kb.workers.worker import ResourceLimits
from tests.kb.query import test_binding
from tests.kb.query.test_binding import opened, rows

sandbox = test_binding.sandbox

# For each game, a query of stored inputs, and some inputs that are not stored.
INPUTS = {
    "sylver": ("SELECT position FROM sylver_positions", ["{4,6}", "11 13", "100003 100019"]),
    "groups": ("SELECT label FROM groups", ["S5", "Z2 x D9", "(1,2,3),(1,2)", "D20000"]),
    "misere": ("SELECT form FROM misere_forms", ["*3 + 1", "domineering(2x3)"]),
    "nim": ("SELECT heaps::VARCHAR FROM nim_positions", ["100 200 300"]),
    "notakto": ("SELECT boards FROM notakto_positions", ["5*........."]),
}


@pytest.mark.parametrize("route", INPUTS)
def test_the_struct_the_row_and_the_lookup_are_equal(tiny, sandbox, tmp_path, route):
    lookup, (stored, others) = GAMES[route].lookup, INPUTS[route]
    sample = f"FROM ({stored}) t(x) ORDER BY hash(x) LIMIT 210"
    with sandbox.bind(Query(sample, {})) as bound:
        texts = [x for (x,) in bound.execute(sample).fetchall()] + others
    texts += texts[:5]
    random.Random(0).shuffle(texts)
    store, first = Store(tiny, resident=True), lookup.parameters[0].name
    answers = (lookup.answer(lookup.question({first: text}), store, 60) for text in texts)
    expected = [json.loads(jsontext.dumps(answer)) for answer in answers]

    (path := tmp_path / "list.csv").write_text("input\n" + "".join(f'"{x}"\n' for x in texts))
    call = f"SELECT {lookup.command_name}_answer(input, budget := 60) FROM mine"
    with sandbox.bind(Query(call, {}, tables=(own_tables.given(f"mine={path}"),))) as bound:
        assert [json.loads(row)[0] for row in execution.page(bound, 1000).rows] == expected

    listed = kb.answer_list(route, path, folder=tiny, budget=60)
    for row, answer in zip(csv.DictReader(io.StringIO(listed)), expected, strict=True):
        for name in answer.keys() - set(GAMES[route].not_in_batch):
            value, cell = answer[name], row[name].removeprefix("'")
            assert value == (cell if isinstance(value, str) else json.loads(cell or "null"))


def test_a_row_that_is_not_settled_in_time_has_nulls_and_says_so(tiny, client_of):
    sql = "SELECT a.gen.nim_value, a.basis FROM (SELECT group_answer('PSL(2,13)', budget := 99) a)"
    reply = client_of(tiny, max_budget=0).get("/api/v1/sql", query_string={"sql": sql})
    ((value, basis),) = reply.json["rows"]
    assert (value, basis["kind"], basis["detail"]) == (None, "unknown", "the budget of 0 s ran out")


def test_a_function_leaves_a_small_worker_its_memory(tiny):
    """With its own allocator, Arrow would take the whole cap at its first call."""
    with (
        closing(jobs.query_pool(tiny, 1, ResourceLimits(1 << 30))) as pool,
        pool.worker() as worker,
    ):
        assert worker.call(60, bytes_after_a_call) < 200 << 20


def bytes_after_a_call(context):
    before = worker_module._writable_bytes()
    with context.sandbox().bind(
        Query("SELECT nim_answer(i).outcome FROM range(300) t(i)", {})
    ) as bound:
        execution.page(bound, 300)
    return worker_module._writable_bytes() - before


def test_an_answer_takes_the_other_parameters_of_its_lookup(sandbox):
    sql = """SELECT nim_answer('1 1').outcome, nim_answer('1 1', play := 'misere').outcome,
        group_answer('D8', convention := 'gap').label, group_answer($g, 'g1').chosen,
        group_answer(NULL), TRY(group_answer('Dee 4'))"""
    assert rows(sandbox, sql, g="16.10") == [["P", "N", "8.3", ["g1"], None, None]]
    with pytest.raises(SqlError, match=r"^group_answer\('Dee 4'\): .* is no group"):
        rows(sandbox, "SELECT group_answer(x) FROM (VALUES ('D4'), ('Dee 4')) t(x)")


def test_an_integer_past_bigint_is_null_and_the_basis_says_so(sandbox):
    sql = "SELECT a.group_order, a.basis.detail FROM (SELECT group_answer($g) AS a)"
    assert rows(sandbox, sql, g="S20")[0][0] == "2432902008176640000"
    ((order, detail),) = rows(sandbox, sql, g="S21")
    assert (order, "in group_order, an integer past BIGINT is NULL" in detail) == (None, True)


def test_a_statement_works_on_each_input_once_even_under_try(tiny, tmp_path, monkeypatch):
    asked = []

    def even(texts):
        asked.append(len(texts))
        return [BadInput("odd") if int(text) % 2 else text for text in texts]

    declared = SqlFunction("halved", ("text",), "VARCHAR", even, takes_vectors=True)
    monkeypatch.setitem(FUNCTIONS, "halved", declared)
    box = opened(tiny, tmp_path)
    for _ in range(2):
        assert rows(box, "SELECT count(TRY(halved(i % 100))) FROM range(3000) t(i)") == [[1500]]
    box.close()
    assert asked == [100, 100]


@pytest.mark.parametrize("table", ["sylver_positions", "sylver_enders"])
def test_a_column_of_outcomes_agrees_with_its_table(sandbox, table):
    sql = f"""SELECT count(*), bool_and(sylver_outcome(position) = outcome
        AND sylver_winning_moves(position) = winning_moves) FROM {table}"""
    ((count, agree),) = rows(sandbox, sql)
    assert (count > 200, agree) == (True, True)


def read(data):
    table = own_tables.read("mine", data.encode() if isinstance(data, str) else data)
    return pq.read_table(io.BytesIO(table.rows)).to_pydict()


def workbook(*lines):
    book = openpyxl.Workbook()
    for line in lines:
        book.active.append(line)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "label,n\n16.10,1\n8.3,\n",
        "My groups\r\n\r\nlabel;n\r\n'16.10;1\r\n# a note\r\n8.3;".encode("utf-16"),
        'sep=;\nlabel;n;\n="16.10";1;\nlabel;n;\n8.3;;\n',
        "label\tn\n16.10\t1.0\n8.3",
        workbook(["Groups"], ["label", "n"], ["16.10", 1], [8.3]),
    ],
)
def test_a_table_is_read_as_it_was_meant(data):
    assert read(data) == {"label": ["16.10", "8.3"], "n": [1, None]}


def test_a_list_with_no_header_loses_no_row():
    assert read("S4\nD4") == {"column_1": ["S4", "D4"]}
    assert read("S4,mine\nD4,hers") == {"column_1": ["S4", "D4"], "column_2": ["mine", "hers"]}
    assert read("position\n4,5,11\n{2,3}") == {"position": ["4,5,11", "{2,3}"]}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (workbook(["G", "n"], [16.1, 1]), "may be 16.1 or 16.10"),
        (workbook(["G", "n"], ["S4", "=1+1"]), "in row 2, the sheet holds a formula"),
        ("position,note\n4,5,mine", "line 2 has more cells than the header"),
        (b"PAR1 cut short", "damaged"),
        ("", "no rows"),
    ],
)
def test_a_table_in_doubt_is_refused(data, message):
    with pytest.raises(BadInput, match=message):
        read(data)


def test_a_table_belongs_to_one_query(sandbox):
    pq.write_table(pa.table({"x": [1.5]}), file := io.BytesIO())
    for data, value in (file.getvalue(), "[1.5]"), (b"x\n7", "[7]"):
        query = Query("FROM mine", {}, tables=(own_tables.read("mine", data),))
        with sandbox.bind(query) as bound:
            assert execution.page(bound, 9).rows == [value]
    with pytest.raises(SqlError, match="there is no table 'mine'"):
        rows(sandbox, "FROM mine")
    with pytest.raises(BadInput, match="cannot name your table"):
        own_tables.read("groups", b"x\n1")


def test_a_bundle_holds_the_table_and_a_claim_may_read_it(cgtkb, tmp_path):
    (mine := tmp_path / "mine.csv").write_text("label,guess\n6.2,4\n6.1,0\n")
    sql = 'SELECT label AS "case", guess = gen_nim AS holds FROM mine JOIN groups USING (label)'
    (claim := tmp_path / "guess.sql").write_text(sql)
    run = cgtkb("claims", claim, "--table", f"mine={mine}")
    assert "2 cases; 1 counterexample: 6.1" in run.stdout
    tables = "--table", f"mine={mine}", "--table", f"unread={mine}"
    assert cgtkb("export", sql, *tables, "--out", mine).returncode == 2
    bundle = tmp_path / "b.zip"
    assert cgtkb("export", sql, *tables, "--out", bundle).returncode == 0
    with zipfile.ZipFile(bundle) as archive:
        held = {name: archive.read(name) for name in archive.namelist() if "/" in name}
    assert held == {"tables/mine.csv": mine.read_bytes()}
    mine.unlink()
    assert cgtkb("reproduce", bundle).returncode == 0


@pytest.mark.parametrize(
    ("sql", "hint"),
    [
        ("FROM sylver_positions WHERE position = '{4, 5, 11}'", "position = sylver('{4, 5, 11}')"),
        ("FROM groups g WHERE 'C6' IN (g.name)", "label = group_label('C6')"),
        ("FROM sylver_positions WHERE outcome = 'p'", "'p' is stored as 'P'"),
        ("FROM sylver_positions WHERE position = '{40,51}'", None),
        ("FROM sylver_positions WHERE position = 'nonsense'", None),
    ],
)
def test_a_label_in_another_spelling_gets_a_hint(sandbox, sql, hint):
    with sandbox.bind(Query(sql, {})) as bound:
        found = hints.misspelled_label(bound)
    assert hint in found if hint else found is None


def test_the_hint_comes_only_when_nothing_is_found(client):
    def hint(test):
        sql = f"SELECT count(*) FROM sylver_positions WHERE position = '{{2, 3}}' {test}"
        return client.get("/api/v1/sql", query_string={"sql": sql}).json.get("hint")

    assert (hint("OR genus = 1"), "sylver('{2, 3}')" in hint("")) == (None, True)
