import sqlite3

import pytest

from scripts import compare_dialects


def ask(client, sql, dialect="duckdb", **more):
    return client.post("/api/v1/sql", data={"sql": sql, "dialect": dialect, **more}).json


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 7 / 2, -7 / 2, 7.0 / 2, 1 / 0, 100 / 7 / 2, 3 * 7 / 2, 2 * (9 / (5 / 2))",
        "SELECT 'ABC' LIKE 'a%', 'abc' NOT LIKE 'A%', 'a%' LIKE 'A!%' ESCAPE '!'",
        "SELECT CAST(2.7 AS INTEGER), CAST(-2.7 AS INTEGER), CAST(1 AS REAL) / 3",
        "SELECT CAST(9007199254740991 AS INTEGER), ifnull(NULL, 2), instr('abc', 'c')",
        "SELECT x FROM (SELECT 2 AS x UNION ALL SELECT NULL UNION ALL SELECT 1) ORDER BY x",
    ],
)
def test_a_query_in_sqlite_means_what_it_does_in_sqlite(client, sql):
    expected = [list(row) for row in sqlite3.connect(":memory:").execute(sql)]
    assert ask(client, sql, "sqlite")["rows"] == expected


@pytest.mark.parametrize(
    ("dialect", "sql"),
    [
        ("postgres", "SELECT position::text FROM sylver_enders WHERE frobenius / 2 = $h AND "
         "6 = ANY(winning_moves) AND position ~ '^.4' FETCH FIRST 1 ROWS ONLY;"),
        ("sqlite", "SELECT [position] FROM sylver_enders WHERE frobenius = 2 * :h"),
        ("mysql", "SELECT `position` FROM sylver_enders WHERE frobenius DIV 2 = @h && "
         'position = sylver("7 5 4") LIMIT 0, 1 # a comment'),
    ],
)  # fmt: skip
def test_each_dialect_reads_the_tables_with_its_own_parameters(client, dialect, sql):
    answer = ask(client, sql, dialect, **{"param.h": "3"})
    assert (answer["rows"], list(answer["coverage"])) == ([["{4,5,7}"]], ["sylver_enders"])


@pytest.mark.parametrize("dialect", ["postgres", "sqlite", "mysql"])
@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("DELETE FROM sylver_enders", "sql_refused"),
        ("SELECT 1; SELECT 2", "sql_refused"),
        ("SELECT * FROM read_csv('x.csv')", "sql_refused"),
        ("SELECT (1", "sql_error"),
        ("SELECT " + "(" * 5000 + "1" + ")" * 5000, "sql_error"),
        (";", "bad_input"),
    ],
    ids=lambda value: value[:20],
)
def test_a_translated_query_passes_the_same_guards(client, dialect, sql, code):
    assert ask(client, sql, dialect)["error"]["code"] == code


@pytest.mark.parametrize(
    ("sql", "hint"),
    [
        ("FROM sylver_position", "sylver_positions"),
        ("FROM enders", "sylver_enders"),
        ("SELECT frobenious FROM sylver_enders", "frobenius"),
        ("SELECT e.winning FROM sylver_enders e", "winning_moves"),
        ("FROM sylver_enders JOIN sylver_positions USING (postion)", "position"),
        ("FROM nim_positions ORDER BY nimvalue", "nim_value"),
    ],
)
@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
def test_an_unknown_name_gets_the_nearest_real_one(client, sql, hint, dialect):
    assert f"did you mean {hint}?" in ask(client, sql, dialect)["error"]["message"]


@pytest.mark.parametrize("dialect", compare_dialects.SERVERS)
def test_a_query_gives_what_the_real_server_gave_or_is_refused(dialect):
    same, refused, different = compare_dialects.compare(dialect)
    assert different == []
    assert len(same) > max(350, 7 * len(refused))


COUNTS = "(SELECT count(*) AS c FROM sylver_positions WHERE genus <= 4 GROUP BY genus) AS counts"


@pytest.mark.parametrize(
    ("dialect", "sql", "value"),
    [
        # The counts are 1, 2, 4 and 7: A007323.
        ("postgres", f"SELECT sum(c) / count(*) FROM {COUNTS}", 3.5),
        ("postgres", f"SELECT round(avg(c / 81.0)::numeric, 6) FROM {COUNTS}", 0.04321),
        (
            "postgres",
            r"SELECT 'sylver_x' LIKE 'sylver\_%' AND 'sylverx' NOT LIKE 'sylver\_%'",
            True,
        ),
        ("sqlite", f"SELECT round(count(*)) / 8 FROM {COUNTS}", 0.5),
        ("sqlite", "SELECT cast(1.23456 AS numeric)", 1.23456),
        ("mysql", f"SELECT avg(c) DIV 2 FROM {COUNTS}", 1),
        ("mysql", "SELECT count(*) FROM sylver_positions WHERE genus < 4 AND outcome = 'p'", 2),
    ],
)
def test_arithmetic_and_patterns_keep_their_meaning_on_the_tables(client, dialect, sql, value):
    answer = ask(client, sql, dialect)
    assert answer["rows"] == [[value]]
    assert "dialect_" not in answer["columns"][0]


@pytest.mark.parametrize("dialect", compare_dialects.SERVERS)
def test_a_label_compared_with_a_number_is_refused(client, dialect):
    answer = ask(client, "SELECT label FROM groups WHERE label = 16.10", dialect)
    assert "a text is compared with a number in label = " in answer["error"]["message"]
    sql = "SELECT label FROM groups WHERE label = :x AND group_order > 15 * :r"
    assert ask(client, sql, dialect, **{"param.x": "16.10", "param.r": "0.5"})["rows"] == [
        ["16.10"]
    ]


@pytest.mark.parametrize("dialect", ["duckdb", "postgres"])
@pytest.mark.parametrize("depth", [60, 200])
def test_deep_brackets_are_named_as_the_cause(client, dialect, depth):
    answer = ask(client, f"SELECT {'(' * depth}1{')' * depth}", dialect)
    assert "nested too deeply" in answer["error"]["message"]


@pytest.mark.parametrize("dialect", ["postgres", "sqlite"])
def test_nested_casts_and_long_joins_are_translated_without_blowing_up(client, dialect):
    sql = f"SELECT {'cast(' * 5}1000{' AS integer) / 2' * 5} % 17 % 5"
    assert ask(client, sql, dialect)["rows"] == [[31 % 17 % 5]]
    assert ask(client, "SELECT 'a'" + " || 1 || 'b'" * 9, dialect)["rows"] == [["a" + "1b" * 9]]
