import json
import shutil

import duckdb
import pytest

from kb.registry import DATASET_OF_TABLE, DATASETS
from kb.store.datasets import NEWEST_FORMAT
from loaders.loader import loader_for
from loaders.runner.verify import verify

# The column that holds each table's verdict, where that is none of the usual ones.
VERDICTS = {
    "misere_options": "option",
    "misere_presentations": "free_rank",
    "misere_modulo": "left_strong",
    "misere_universes": "values_by_day_2",
    "misere_extensions": "p_free",
    "misere_counts": "count",
    "misere_clash_forms": "is_blocking",
    "notakto_products": "product",
    "group_classes": "gen_even",
    "dihedral_openings": "gen_nim",
    "quotients": "quotient_order",
    "quotient_values": "position",
}
USUAL = ("outcome", "misere_outcome", "gen_outcome", "invertible", "strong", "ge")
WRONG = {
    "VARCHAR": "CASE {0} WHEN 'N' THEN 'P' WHEN 'P' THEN 'N' WHEN 'L' THEN 'N' ELSE 'P' END",
    "BOOLEAN": "NOT {0}",
    "INTEGER": "{0} + 1",
    "BIGINT": "{0} + 1",
}
# The table `rulesets` holds statements of rules, and no verdict.
TABLES = [table for tables in DATASETS.values() for table in tables if table != "rulesets"]


def faults(folder, dataset, sample=0):
    reports = verify(folder, dataset, sample, seed=0)
    return {report.table: report.faults for report in reports if report.faults}


def changed(tiny, folder, dataset, statement):
    shutil.copy(tiny / f"{dataset}.duckdb", folder)
    with duckdb.connect(folder / f"{dataset}.duckdb") as file:
        file.execute(statement)


def spoil(tiny, folder, table, rows):
    dataset = DATASET_OF_TABLE[table]
    (storage,) = (
        each.storage or table for each in loader_for(dataset).tables if each.name == table
    )
    with duckdb.connect(tiny / f"{dataset}.duckdb", read_only=True) as file:
        kinds = {name: kind for name, kind, *_ in file.sql(f"DESCRIBE {storage}").fetchall()}
    column = VERDICTS.get(table) or next(name for name in USUAL if name in kinds)
    value = WRONG[kinds[column]].format(f'"{column}"')
    where = f'rowid IN (SELECT rowid FROM {storage} WHERE "{column}" IS NOT NULL LIMIT {rows})'
    changed(tiny, folder, dataset, f'UPDATE {storage} SET "{column}" = {value} WHERE {where}')
    return dataset


def test_a_sound_knowledge_base_has_no_fault(cgtkb):
    run = cgtkb("verify", "--json", "--sample", "10")
    body = json.loads(run.stdout)
    assert (run.returncode, body["ok"]) == (0, True), run.stdout
    checked = {report["table"]: report["checked"] for report in body["reports"]}
    assert [table for table in TABLES if "worked out again" not in checked[table]] == []
    assert body["claims"]


@pytest.mark.parametrize("table", TABLES)
def test_one_wrong_verdict_is_reported_by_its_table(tiny, tmp_path, table):
    found = faults(tmp_path, spoil(tiny, tmp_path, table, rows=1))
    assert found.keys() - {None} == {table}
    assert "its fingerprint is" in found[table][0]


@pytest.mark.parametrize("table", TABLES)
def test_the_sample_alone_would_show_a_solver_that_is_wrong(tiny, tmp_path, table):
    dataset = spoil(tiny, tmp_path, table, rows=10**9)
    (report,) = (each for each in verify(tmp_path, dataset, 2, seed=1) if each.table == table)
    assert any("the row" in fault for fault in report.faults)


def test_a_missing_row_is_reported(tiny, tmp_path, cgtkb):
    changed(tiny, tmp_path, "nim", "DELETE FROM nim_positions WHERE heaps = [1, 2]")
    run = cgtkb("verify", "--dir", tmp_path)
    assert run.returncode == 1
    assert "FAULT   nim_positions" in run.stdout
    assert "number of rows is 3,874, and coverage says 3,875" in run.stdout


def test_coverage_that_claims_more_than_was_built_is_reported(tiny, tmp_path):
    changed(tiny, tmp_path, "enders", """UPDATE coverage SET bounds = '{"frobenius": 31}'""")
    assert "does not follow from the shard log" in faults(tmp_path, "enders")[None][0]


def test_a_newer_format_is_reported(tiny, tmp_path):
    changed(tiny, tmp_path, "nim", f"UPDATE format SET version = {NEWEST_FORMAT + 1}")
    assert "upgrade cgtkb" in faults(tmp_path, "nim")[None][0]


@pytest.mark.parametrize("kept", [0, 0.001, 0.3, 0.6, 0.95])
def test_a_truncated_file_is_reported_and_the_rest_are_served(tiny, tmp_path, client_of, kept):
    shutil.copy(tiny / "nim.duckdb", tmp_path)
    whole = (tiny / "sylver.duckdb").read_bytes()
    (tmp_path / "sylver.duckdb").write_bytes(whole[: int(len(whole) * kept)])
    assert faults(tmp_path, "sylver")
    assert not faults(tmp_path, "nim")
    client = client_of(tmp_path)
    assert client.get("/api/v1/sql?sql=SELECT count(*) FROM nim_positions").json["rows"] == [[3875]]
    assert client.get("/api/v1/sylver?position=4,5,11").json["outcome"] == "P"
    assert client.get("/api/v1/datasets").status_code == 200


def test_a_solve_that_was_changed_or_damaged_is_reported(cgtkb, tmp_path):
    assert cgtkb("solve", "4 5 11", "--dir", tmp_path).returncode == 0
    assert not faults(tmp_path, "solves", sample=5)
    (record,) = (tmp_path / "solves").glob("*.json")
    record.write_text(record.read_text().replace('"outcome":"P"', '"outcome":"N"'))
    assert "hash" in faults(tmp_path, "solves", sample=5)[None][0]
    record.write_text("{")
    assert record.name in faults(tmp_path, "solves")[None][0]
