"""What a query's parameters and names stand for."""

import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb.core.errors import Error, OutOfMemory, SqlError
from kb.query import execution
from kb.query.export.bundle import recorded_query
from kb.query.query import Query
from kb.query.sandbox import Sandbox
from kb.registry import FUNCTIONS
from kb.subject import SqlFunction
from tests import definitions


def opened(folder, scratch):
    return Sandbox(folder, scratch, memory=1 << 29, disk=1 << 30, threads=1)


@pytest.fixture(scope="module")
def sandbox(tiny, tmp_path_factory):
    box = opened(tiny, tmp_path_factory.mktemp("scratch"))
    yield box
    box.close()


def page(sandbox, query):
    with sandbox.bind(query) as bound:
        return execution.page(bound, 100)


def rows(sandbox, sql, **parameters):
    return list(map(json.loads, page(sandbox, Query.of(sql, parameters.items())).rows))


def rows_or_error(sandbox, sql, **parameters):
    try:
        return rows(sandbox, sql, **parameters)
    except Error as error:
        return error.code


NUMERALS = st.from_regex(r"-?[0-9]{1,2}(\.[0-9]{1,3})?(e-?[01])?", fullmatch=True)
OF_GROUPS = "SELECT label FROM groups WHERE {} ORDER BY group_order, group_id"
NUMBER_PLACES = [
    "SELECT $x, typeof($x), $x * 2, 2-$x, $x ** 2, $x + $x, [$x, 1], -$x::INT, '$x' -- $x",
    "SELECT round($x), coalesce(NULL, $x) // 2, if(true, $x, 0), $x > 9, $x = 1.50",
    "SELECT count(*) FROM range($x)",
    "PIVOT (SELECT gen_nim FROM groups WHERE group_order <= $x + 200) ON gen_nim",
    "FROM (VALUES (2, 1), (1, 2)) ORDER BY $x LIMIT $x",
    "WITH given AS (SELECT $x AS n) SELECT n * 2 FROM given",
    *map(
        OF_GROUPS.format,
        [
            "group_order = $x",
            "group_order IN ($x, 3) AND label <> '3.1'",
            "group_order BETWEEN $x AND 2 * $x",
            "group_id > group_order * $x",
            "$x IN (SELECT group_id FROM groups)",
            "CASE group_order WHEN $x THEN true END",
        ],
    ),
]
TEXT_PLACES = [
    "SELECT length($x), $x || '!', concat($x, 1), $x::VARCHAR, upper($x)",
    *map(
        OF_GROUPS.format,
        [
            "label = $x",
            "($x) IS NOT DISTINCT FROM label",
            "label IN ($x, '8.3')",
            "label IN [$x]",
            "label = ANY([$x])",
            "label < $x",
            "label LIKE $x",
            "name = $x",
            "(label, true) = ($x, true)",
            "nullif(label, $x) IS NULL",
            "CASE label WHEN $x THEN true END",
            "label IN (SELECT $x)",
            "label = group_label($x)",
        ],
    ),
    "SELECT label FROM groups WHERE label = $x AND (group_id > 0) = 1",
    "WITH given AS (SELECT $x AS wanted) SELECT label FROM groups, given WHERE label = wanted",
    "SELECT groups.label FROM groups JOIN (VALUES ($x)) AS given(label) USING (label)",
]


@settings(max_examples=120)
@given(st.sampled_from(NUMBER_PLACES), NUMERALS | st.sampled_from(["1", "1.5", "2.0"]))
def test_where_a_number_fits_a_parameter_means_the_literal(sandbox, sql, numeral):
    literal = f"({numeral})" if numeral.startswith("-") else numeral
    written = sql.replace("$x", literal).replace(f"'{literal}'", "'$x'")
    assert rows_or_error(sandbox, sql, x=numeral) == rows_or_error(sandbox, written)


@pytest.mark.parametrize("sql", TEXT_PLACES)
@settings(max_examples=3)
@given(numeral=NUMERALS)
def test_where_a_text_is_wanted_a_parameter_is_the_text_as_typed(sandbox, sql, numeral):
    assert rows(sandbox, sql, x="16.10") == rows(sandbox, sql.replace("$x", "'16.10'"))
    written = sql.replace("$x", f"'{numeral}'")
    assert rows_or_error(sandbox, sql, x=numeral) == rows_or_error(sandbox, written)


def test_a_ratio_counts_what_the_definition_does(sandbox):
    sql = "SELECT count(*) FROM sylver_positions WHERE genus <= 7 AND frobenius > genus * $r"
    wide = [
        legal for legal in definitions.all_positions(7) if max(legal, default=0) > 1.5 * len(legal)
    ]
    assert rows(sandbox, sql, r="1.5") == [[len(wide)]]


def test_each_place_is_judged_apart_and_the_column_keeps_its_name(sandbox):
    sql = "SELECT label, $x * 2 FROM groups WHERE label = $x AND group_order = $n AND name <> $t"
    found = page(sandbox, Query.of(sql, [("x", "16.10"), ("n", "16"), ("t", "D4")]))
    assert (found.columns, json.loads(*found.rows)) == (["label", "($x * 2)"], ["16.10", 32.2])


def test_a_bundle_gives_back_the_query_that_made_it(sandbox, client):
    sql = "SELECT $r * 2, $n::TEXT, $n, $t"
    asked = {"sql": sql, "format": "bundle", "param.r": "0.5", "param.n": "007", "param.t": "x"}
    with client.get("/api/v1/export", query_string=asked) as response:
        manifest = json.loads(zipfile.ZipFile(io.BytesIO(response.data)).read("manifest.json"))
    assert json.loads(*page(sandbox, recorded_query(sql, manifest)).rows) == [1, "007", 7, "x"]


def test_a_bundle_that_lists_no_numerals_keeps_its_meaning(sandbox):
    manifest = {"dialect": "duckdb", "parameters": {"x": "16.10", "n": 3, "wide": str(2**60)}}
    query = recorded_query("SELECT $x, $n + 1, typeof($wide)", manifest)
    assert json.loads(*page(sandbox, query).rows) == ["16.10", 4, "BIGINT"]


@pytest.mark.parametrize(
    ("sql", "is_read"),
    [
        ("WITH groups AS (SELECT 1) FROM groups", False),
        ("WITH Groups AS (SELECT 1), b AS (FROM GROUPS) SELECT (FROM groups) FROM b", False),
        ("WITH groups AS (SELECT 1) FROM groups UNION FROM groups", False),
        ("WITH RECURSIVE groups(n) AS (SELECT 1 UNION SELECT n FROM groups) FROM groups", False),
        ("WITH groups AS (FROM groups LIMIT 1) FROM groups", True),
        ("WITH a AS (FROM groups), groups AS (SELECT 1) FROM a", True),
        ("FROM (WITH groups AS (SELECT 1) FROM groups) AS a, groups", True),
        ("WITH RECURSIVE groups AS (SELECT label FROM groups UNION FROM groups) FROM groups", True),
    ],
)
def test_a_table_is_covered_only_if_it_is_read(sandbox, sql, is_read):
    assert list(page(sandbox, Query.of(sql)).coverage) == ["groups"] * is_read


def test_the_error_of_a_function_keeps_its_class(tiny, tmp_path, monkeypatch):
    def exhaust(text):
        raise OutOfMemory("the memo is full")

    monkeypatch.setitem(FUNCTIONS, "exhaust", SqlFunction("exhaust", ("text",), "VARCHAR", exhaust))
    box = opened(tiny, tmp_path)
    with pytest.raises(OutOfMemory, match=r"^the memo is full$"):
        rows(box, "SELECT exhaust(label) FROM groups")
    with pytest.raises(SqlError, match="is not a number"):
        rows(box, "SELECT sylver('4 x')")
    box.close()
