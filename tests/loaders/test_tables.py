"""What the loaders store, against published counts and the definitions."""

import json

import duckdb
import pytest

import kb
from kb.registry import DATASETS
from loaders.loader import loader_for
from tests import definitions


@pytest.fixture(scope="module")
def ask(standard):
    with kb.connect(standard) as connection:
        yield lambda sql: connection.execute(sql).fetchall()


def dictionaries(connection, sql):
    result = connection.execute(sql)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def test_positions_by_genus_equal_a007323(ask):
    counted = dict(ask("SELECT genus, count(*) FROM sylver_positions GROUP BY 1"))
    assert counted == {n: definitions.oeis("A007323")[n] for n in range(1, 27)}
    assert sum(counted.values()) == 1_950_428


def test_outcomes_and_winning_moves_by_genus_equal_the_reference(ask):
    expected = [tuple(map(int, r.values())) for r in definitions.reference("sylver_by_genus.csv")]
    assert expected == ask(
        """SELECT genus, count(*), count(*) FILTER (outcome = 'P'),
               count(*) FILTER (len(winning_moves) = 1), sum(len(winning_moves)), max(nim_value)
           FROM sylver_positions WHERE genus <= 22 GROUP BY 1 ORDER BY 1"""
    )


def test_the_census_is_complete_by_t_as_far_as_its_coverage_says(ask):
    counted = dict(ask("SELECT frobenius, count(*) FROM sylver_positions GROUP BY 1"))
    published = definitions.oeis("A124506")
    assert [t for t in published if counted[t] == published[t]] == list(range(1, 27))
    ((statement,),) = ask("SELECT statement FROM coverage WHERE table_name = 'sylver_positions'")
    assert "complete only up to 26" in statement


def test_enders_by_t_equal_a158206(ask):
    counted = dict(ask("SELECT frobenius, count(*) FROM sylver_enders GROUP BY 1"))
    assert counted == definitions.oeis("A158206")


@pytest.mark.parametrize(("quiet", "sequence"), [(True, "A158278"), (False, "A158279")])
def test_quiet_and_other_enders_equal_their_sequences(ask, quiet, sequence):
    counted = ask(
        f"""SELECT count(*) FROM sylver_enders WHERE is_quiet_ender = {quiet}
            GROUP BY frobenius ORDER BY frobenius"""
    )
    published = list(definitions.oeis(sequence).values())
    assert [count for (count,) in counted[: len(published)]] == published


def test_play_finds_2_3_to_be_the_only_ender_that_is_p(ask):
    assert ask("SELECT position FROM sylver_enders WHERE outcome = 'P'") == [("{2,3}",)]


def test_the_two_tables_agree_where_they_overlap(ask):
    columns = "position, generators, genus, frobenius, is_quiet_ender, winning_moves, nim_value"
    census = ask(f"SELECT {columns} FROM sylver_positions WHERE is_ender ORDER BY 1")
    assert census == ask(f"SELECT {columns} FROM sylver_enders WHERE genus <= 26 ORDER BY 1")


def test_every_column_meets_its_definition(standard):
    with kb.connect(standard) as connection:
        rows = dictionaries(
            connection,
            """FROM sylver_positions
               WHERE genus <= 10 OR (multiplicity <= 7 AND hash(position) % 500 = 0)""",
        )
    assert max(row["genus"] for row in rows) == 26
    for row in rows:
        assert row == definitions.row(definitions.legal_moves(row["generators"]))


def test_coverage_gives_the_bounds_and_counts(ask):
    rows = ask("SELECT table_name, bounds, row_count, unknown_count, version FROM coverage")
    found = {name: (json.loads(bounds), *rest) for name, bounds, *rest in rows}
    enders = sum(definitions.oeis("A158206").values())
    assert found["sylver_positions"] == ({"genus": 26}, 1_950_428, 0, 1)
    assert found["sylver_enders"] == ({"frobenius": 60}, enders, 0, 1)


@pytest.mark.parametrize("dataset", DATASETS)
def test_a_file_opens_alone_with_its_tables_described(tiny, dataset):
    assert tuple(table.name for table in loader_for(dataset).tables) == DATASETS[dataset]
    with duckdb.connect(tiny / f"{dataset}.duckdb", read_only=True) as plain:
        for table in (*DATASETS[dataset], "coverage"):
            assert plain.execute(f"FROM {table} LIMIT 1").fetchall()
            for kind, comment in plain.execute(
                "SELECT data_type, comment FROM duckdb_columns() WHERE table_name = ?", [table]
            ).fetchall():
                assert kind.rstrip("[]") in {"VARCHAR", "BOOLEAN", "INTEGER", "BIGINT", "JSON"}
                assert comment
