"""A label is never compared as a number, in which 16.10 would be 16.1."""

import duckdb
import pyarrow as pa
import pytest

import kb

REFUSED = [
    "FROM groups WHERE label = 16.10",
    "FROM groups WHERE 16.10 <> label AND true = 1",
    "FROM groups WHERE label = 16",
    "FROM groups WHERE label IN ('8.3', 16.10)",
    "SELECT '16.1' IN ('16.10', 16.2)",
    "FROM groups WHERE label NOT IN (SELECT 16.10)",
    "FROM groups WHERE label = ANY ([16.10])",
    "SELECT CASE label WHEN 16.10 THEN 1 END FROM groups",
    "WITH g AS (SELECT trim(label) AS id FROM groups) FROM g WHERE id = 1.61e1",
    "FROM groups JOIN (VALUES (16.10)) v(label) USING (label)",
    "FROM groups NATURAL JOIN (VALUES (16.10)) v(label)",
    "SELECT group_label('D4') = 8.3",
]


@pytest.fixture(scope="module")
def connection(tiny):
    with kb.connect(tiny) as opened:
        yield opened


@pytest.mark.parametrize("sql", REFUSED)
def test_a_label_compared_with_a_number_is_refused(client, connection, sql):
    response = client.get("/api/v1/sql", query_string={"sql": sql})
    assert response.status_code == 400
    for run in connection.sql, connection.execute, connection.cursor().execute:
        with pytest.raises(duckdb.BinderException):
            run(sql).fetchall()


def test_the_refusal_says_to_quote_the_label(client, connection):
    response = client.get("/api/v1/sql", query_string={"sql": REFUSED[0]})
    assert "label = '16.10'" in response.json["error"]["message"]
    with pytest.raises(duckdb.BinderException, match="put it in quotes"):
        connection.execute("FROM groups WHERE label = ?", [16.10])


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("label = '16.10'", 1),
        ("group_order = '16'", 14),
        ("split_part(label, '.', 1) = 16", 14),
        ("label::DOUBLE = 16.1", 2),
    ],
)
def test_texts_pieces_and_casts_are_compared_as_asked(client, connection, condition, count):
    sql = f"SELECT count(*) FROM groups WHERE {condition}"
    assert client.get("/api/v1/sql", query_string={"sql": sql}).json["rows"] == [[count]]
    assert connection.sql(sql).fetchall() == [(count,)]


def test_a_data_frame_is_still_found_by_its_name_and_its_numbers_are_refused(connection):
    mine = pa.table({"text": ["16.10"], "number": [16.1]})  # noqa: F841
    joined = "SELECT label FROM groups JOIN mine ON label = "
    assert connection.sql(joined + "text").fetchall() == [("16.10",)]
    with pytest.raises(duckdb.BinderException, match="put it in quotes"):
        connection.sql(joined + "number")
