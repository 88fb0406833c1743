import re
import shutil
import socket
import threading
from base64 import b64encode

import duckdb
import pyarrow as pa
import pytest
from werkzeug import Request, Response
from werkzeug.serving import make_server

import kb
from kb.registry import DERIVED_TABLES
from kb.store.folder import locate
from tests.running import Server


@pytest.fixture(scope="module")
def one(tiny):
    with kb.connect(tiny) as connection:
        yield lambda sql: connection.execute(sql).fetchone()


def test_sylver_finds_the_stored_label(one):
    assert one("SELECT outcome FROM sylver_positions WHERE position = sylver('11 5 4 9')") == ("P",)
    assert one("SELECT sylver(7), sylver([9, 5, 4]), sylver(NULL)") == ("{7}", "{4,5}", None)


def test_sylver_play_is_null_for_a_move_that_is_not_legal(one):
    assert one(
        """SELECT sylver_play('{4,5}', 11), sylver_play('4 5', 9), sylver_play('{4,5}', 1),
               sylver_play('{}', 100000000000000000000), sylver_play(NULL, 3)"""
    ) == ("{4,5,11}", None, "{1}", "{100000000000000000000}", None)


def test_a_move_wins_exactly_when_sylver_play_leads_to_p(one):
    assert one(
        """WITH moves AS (
               SELECT position, winning_moves, unnest(legal_moves[2:]) AS move
               FROM sylver_positions WHERE genus <= 8)
           SELECT count(*), count(*) FILTER ((after.outcome = 'P') = (move IN m.winning_moves))
           FROM moves m JOIN sylver_positions after
               ON after.position = sylver_play(m.position, move)"""
    ) == (2 * (sum(g * n for g, n in enumerate([1, 2, 4, 7, 12, 23, 39, 67])),))


def test_the_datasets_cannot_be_changed(tiny):
    with kb.connect(tiny) as connection, pytest.raises(duckdb.Error, match="read-only"):
        connection.execute("DELETE FROM enders_dataset.sylver_enders")


def test_a_cursor_sees_the_tables_and_functions(tiny):
    with kb.connect(tiny) as connection:
        found = connection.cursor().execute("FROM sylver_enders WHERE position = sylver('7 5 4')")
        assert found.fetchone()[0] == "{4,5,7}"


def test_an_empty_folder_is_an_error_that_says_what_to_do(tmp_path):
    with pytest.raises(kb.NotBuilt, match="cgtkb build sylver"):
        kb.connect(tmp_path)


def test_a_damaged_dataset_is_left_out_with_a_warning(tmp_path, tiny):
    shutil.copy(tiny / "enders.duckdb", tmp_path)
    (tmp_path / "sylver.duckdb").write_bytes((tiny / "sylver.duckdb").read_bytes()[:20_000])
    with pytest.warns(UserWarning, match="sylver cannot be read"):
        connection = kb.connect(tmp_path)
    tables = connection.execute("SELECT table_name FROM coverage").fetchall()
    assert {name for (name,) in tables} == {
        "sylver_enders",
        *(r.table for r in DERIVED_TABLES.values()),
    }


def test_the_folder_is_the_one_given_then_the_variable_then_the_users(tmp_path, monkeypatch):
    monkeypatch.setenv("CGTKB_DIR", str(tmp_path / "variable"))
    assert locate(tmp_path / "given") == tmp_path / "given"
    assert locate() == tmp_path / "variable"
    monkeypatch.delenv("CGTKB_DIR")
    assert locate().name == "cgtkb"


def test_a_bad_value_in_a_join_names_itself(tiny):
    with kb.connect(tiny) as connection:
        connection.register("mine", pa.table({"typed": ["4 5", "4 five", "6 7"]}))
        with pytest.raises(duckdb.Error, match=r"sylver\('4 five'\): "):
            connection.execute("FROM mine JOIN sylver_positions ON position = sylver(typed)")


@pytest.fixture(scope="module")
def remote(tiny, tmp_path_factory):
    with (
        Server(tiny, tmp_path_factory.mktemp("remote")) as server,
        kb.connect(f"http://127.0.0.1:{server.port}/") as connection,
    ):
        yield connection


@pytest.mark.parametrize(
    ("sql", "params"),
    [
        ("FROM groups WHERE label = $label", {"label": "16.10"}),
        ("FROM sylver_enders WHERE false", None),
        ("SELECT sum(genus) AS n, avg(genus) AS n, count(*) FROM sylver_positions", None),
        (
            """SELECT (10::BIGNUM - 11) AS "a.b", [2::HUGEINT] AS "it's", {'x': 1.50} AS s,
                (1, 'x') AS pair, 'a'::ENUM('a', 'b') AS e, DATE '2020-01-02' AS d""",
            None,
        ),
        (f"SELECT {2**127 - 1} AS a, [{2**128 - 1}, NULL] AS b, {'9' * 39} AS c", None),
        ("PIVOT groups ON gen_nim USING count(*) GROUP BY dng_nim ORDER BY 1 LIMIT 3", None),
        ("SELECT ? AS a, ? AS b, '?' AS c, ?::INT AS d LIMIT ?", ["16.10", 0.1, None, 2]),
        ("SELECT $a AS a, 3-$N AS b, $c AS c", {"a": ["x, y", "it's", "NULL"], "n": -2, "c": True}),
        ("SELECT $1 AS a, len($2) AS b, $1 || '!' AS c", ("' OR 1 --", [])),
    ],
)
def test_a_server_gives_the_rows_and_types_of_a_local_connection(remote, tiny, sql, params):
    with kb.connect(tiny) as local:
        here, there = (each.sql(sql, params=params) for each in (local, remote))
        assert (there.columns, there.types) == (here.columns, here.types)
        assert repr(there.fetchall()) == repr(here.fetchall())
        assert remote.execute(sql, params).fetchone() == local.execute(sql, params).fetchone()


def test_a_server_gives_every_row_as_arrow(remote):
    table = remote.sql("SELECT '16.10' AS label FROM range(200000)").arrow().read_all()
    assert (len(table), table["label"][-1].as_py()) == (200_000, "16.10")


def test_a_servers_errors_are_raised_as_ours(remote):
    with pytest.raises(kb.Error, match="did you mean groups"):
        remote.sql("FROM grups")
    with pytest.raises(kb.BadInput, match="'m', which the query does not use"):
        remote.sql("SELECT $n", params={"n": 1, "m": 2})
    with pytest.raises(kb.NotFound, match="not as cgtkb does"):
        kb.connect(f"{remote.url}/elsewhere")
    with pytest.raises(kb.BadInput, match="no folder"):
        locate(remote.url)


def test_an_address_with_no_server_is_an_error():
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(kb.NotFound, match="no server answers"):
            kb.connect(f"http://127.0.0.1:{silent.getsockname()[1]}")


def test_winning_moves_are_null_when_none_is_known(one):
    """{4,101} is N by Hutchings's Theorem, which names no move. {4,5,11} is P."""
    assert one("SELECT sylver_outcome('4 101'), sylver_winning_moves('4 101')") == ("N", None)
    assert one("SELECT sylver_winning_moves('16'), sylver_winning_moves('4 5 11')") == (None, [])


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_login_is_sent_to_its_own_server_alone_and_a_redirect_is_followed(client, status):
    logins = []

    @Request.application
    def proxy(request):
        logins.append((request.path, request.headers.get("Authorization")))
        _, place, rest = request.full_path.split("/", 2)
        if place == "moved":
            return Response(status=status, headers={"Location": f"{addresses[1]}/here/{rest}"})
        answer = client.open(f"/{rest}", method=request.method, data=request.form, buffered=True)
        return Response(answer.data, answer.status_code)

    servers = [make_server("127.0.0.1", 0, proxy, threaded=True) for _ in range(2)]
    addresses = [f"http://127.0.0.1:{each.port}" for each in servers]
    for each in servers:
        threading.Thread(target=each.serve_forever, args=(0.01,), daemon=True).start()
    try:
        connection = kb.connect(addresses[0].replace("//", "//ann:se%2Fcret@") + "/moved")
        assert connection.sql("SELECT 7").fetchall() == [(7,)]
    finally:
        for each in servers:
            each.shutdown()
    assert "cret" not in repr(connection) + connection.url
    basic = f"Basic {b64encode(b'ann:se/cret').decode()}"
    assert {(path.split("/")[1], login) for path, login in logins} == {
        ("moved", basic),
        ("here", None),
    }


@pytest.mark.parametrize("rest", ["127.0.0.1:{}", "127.0.0.1:port", "[127.0.0.1"])
def test_no_error_shows_a_password(rest):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        with pytest.raises(kb.Error) as raised:
            kb.connect(f"http://ann:top/se#c@ret@{rest.format(silent.getsockname()[1])}")
    assert not {"top", "ret"} & set(re.findall("[a-z]+", str(raised.value)))
