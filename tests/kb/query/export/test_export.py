import csv
import hashlib
import io
import json
import zipfile
from contextlib import closing
from decimal import Decimal
from itertools import pairwise

import pyarrow.parquet as pq
import pytest

import kb
from kb.query.export.download import save
from kb.query.export.formats import FORMATS, Export
from kb.query.jobs import query_pool
from kb.query.query import Query
from kb.workers.worker import ResourceLimits

BIG = 2**53 + 1
AWKWARD = f"""
    SELECT {BIG} AS big, sum({BIG}) AS total, [1, {BIG}] AS list, NULL::INTEGER AS nothing,
        true AS flag, 'a,"b"' || chr(10) || 'é' AS text, '{10**60}'::BIGNUM AS huge,
        {{n: {BIG}::HUGEINT}} AS object"""


def export(client, sql, form, **more):
    return client.post("/api/v1/export", data={"sql": sql, "format": form, **more}, buffered=True)


def read(response, form):
    if form == "csv":
        return list(csv.DictReader(io.StringIO(response.text, newline="")))
    if form == "tsv":
        return list(csv.DictReader(io.StringIO(response.text, newline=""), delimiter="\t"))
    if form == "jsonl":
        return [json.loads(line) for line in response.text.splitlines()]
    if form == "json":
        return json.loads(response.text, parse_constant=pytest.fail)
    return pq.read_table(io.BytesIO(response.data)).to_pylist()


@pytest.mark.parametrize("form", ["csv", "tsv", "json", "jsonl", "parquet"])
def test_a_whole_table_is_exported_in_order_with_its_coverage(client, tiny, form):
    sql = "FROM sylver_positions ORDER BY nim_value, position"
    response = export(client, sql, form)
    with kb.connect(tiny) as connection:
        expected = connection.sql(sql).to_arrow_table().to_pylist()
    if form in ("csv", "tsv"):
        expected = [
            {k: v if isinstance(v, str) else json.dumps(v, separators=",:") for k, v in row.items()}
            for row in expected
        ]
    assert read(response, form) == expected
    assert response.headers["X-Row-Count"] == "11769"
    assert response.headers["Content-Length"] == str(len(response.data))
    assert response.headers["Content-Disposition"] == f'attachment; filename="cgtkb.{form}"'
    assert "from 1 to 16" in json.loads(response.headers["X-Coverage"])["sylver_positions"]


@pytest.mark.parametrize(
    ("form", "values"),
    [
        ("csv", [str(BIG), str(BIG), f'[1,"{BIG}"]', "", "true", f'{{"n":"{BIG}"}}']),
        ("tsv", [str(BIG), str(BIG), f'[1,"{BIG}"]', "", "true", f'{{"n":"{BIG}"}}']),
        ("jsonl", [str(BIG), str(BIG), [1, str(BIG)], None, True, {"n": str(BIG)}]),
        ("json", [str(BIG), str(BIG), [1, str(BIG)], None, True, {"n": str(BIG)}]),
        ("parquet", [BIG, Decimal(BIG), [1, BIG], None, True, {"n": Decimal(BIG)}]),
    ],
)
def test_awkward_values_survive(client, form, values):
    (row,) = read(export(client, AWKWARD, form), form)
    assert (row.pop("text"), row.pop("huge")) == ('a,"b"\né', str(10**60))
    assert list(row.values()) == values


@pytest.mark.parametrize("form", ["csv", "tsv", "json", "jsonl", "parquet"])
def test_an_empty_result_is_a_valid_file(client, form):
    sql = "SELECT position FROM sylver_positions WHERE genus = $g"
    response = export(client, sql, form, **{"param.g": "99"})
    assert read(response, form) == []
    assert form != "csv" or response.text == "position\n"


def test_csv_keeps_a_spreadsheet_from_running_text(client):
    texts = ["=1+1", "+x", "-1+2", "@a", "\t=1", "-1", "-1.5e3", "{4,5}"]
    response = export(client, f'SELECT unnest({texts!r}) AS "=SUM(A1)"'.replace("\\t", "\t"), "csv")
    assert read(response, "csv") == [
        {"'=SUM(A1)": text}
        for text in ["'=1+1", "'+x", "'-1+2", "'@a", "'\t=1", "-1", "-1.5e3", "{4,5}"]
    ]


def test_repeated_column_names_lose_no_value(client):
    assert read(export(client, "SELECT 1 a, 2 a, 3 a_1", "json"), "json") == [
        {"a": 1, "a_2": 2, "a_1": 3}
    ]


def test_parquet_carries_the_coverage(client):
    data = export(client, "FROM sylver_enders", "parquet").data
    assert "sylver_enders" in json.loads(pq.read_metadata(io.BytesIO(data)).metadata[b"coverage"])


@pytest.mark.parametrize(
    ("sql", "form", "code"),
    [
        ("SELECT 1", "xls", "bad_input"),
        ("DROP VIEW sylver_enders", "csv", "sql_refused"),
        ("SELECT 1) TO 'x' --", "csv", "sql_error"),
        ("SELECT if(n < 400000, 1, error('late')) FROM range(500000) t(n)", "csv", "sql_error"),
    ],
)
def test_a_failure_is_an_error_and_never_a_short_file(client, sql, form, code):
    response = export(client, sql, form)
    assert (response.status_code, response.json["error"]["code"]) == (400, code)


@pytest.mark.parametrize("limit", [{"query_disk_mb": 1}, {"export_seconds": 0.3}])
def test_an_endless_export_is_stopped_and_leaves_no_file(
    client_of, tiny, tmp_path, monkeypatch, limit
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    client = client_of(tiny, **limit)
    response = export(client, "FROM range(1000000000000000)", "csv")
    assert (response.status_code, response.json["error"]["code"]) == (422, "over_budget")
    assert export(client, "SELECT 1 AS one", "csv").text == "one\n1\n"
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_a_lone_null_is_not_a_blank_line(client):
    rows = read(export(client, "SELECT unnest([1, NULL, 3]) AS n", "csv"), "csv")
    assert rows == [{"n": "1"}, {"n": ""}, {"n": "3"}]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT n % 2 AS odd, hash(n) % 1000 AS h FROM range(300000) t(n) ORDER BY odd",
        "(SELECT n % 2 AS odd, hash(n) % 1000 FROM range(300000) t(n) ORDER BY 1 LIMIT 9) -- a",
    ],
)
def test_the_ties_of_an_order_by_are_broken_by_the_columns(client, sql):
    rows = [tuple(row.values()) for row in read(export(client, sql, "parquet"), "parquet")]
    assert rows == sorted(rows)


@pytest.mark.parametrize("form", ["csv", "tsv", "jsonl", "parquet"])
def test_a_long_result_with_text_keeps_its_order(client, form):
    sql = "SELECT 'row ' || hash(n) AS text FROM range(300000) t(n) ORDER BY text"
    texts = [row["text"] for row in read(export(client, sql, form), form)]
    assert all(a < b for a, b in pairwise(texts))


@pytest.mark.parametrize("form", sorted(FORMATS.keys() - {"bfile"}))
def test_a_query_with_an_order_by_gives_the_same_bytes_again(client, form):
    sql = "SELECT position, count(*) FROM sylver_positions GROUP BY 1 ORDER BY 2"
    first, second = (export(client, sql, form) for _ in range(2))
    assert (first.status_code, first.data) == (200, second.data)


def test_a_bundle_holds_what_a_referee_needs(client):
    sql = "SELECT position, sum(genus) AS total FROM sylver_enders WHERE genus < $g GROUP BY 1"
    data = export(client, f"{sql} ORDER BY 1", "bundle", **{"param.g": "3"}).data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(files.pop("manifest.json"))
    assert manifest["sha256"] == {name: hashlib.sha256(b).hexdigest() for name, b in files.items()}
    assert files["data.csv"] == b'position,total\n"{2,3}",1\n"{2,5}",2\n"{3,4,5}",2\n'
    assert pq.read_table(io.BytesIO(files["data.parquet"]))["total"].to_pylist() == [1, 2, 2]
    assert files["query.sql"].decode() == f"{sql} ORDER BY 1\n"
    assert (manifest["row_count"], manifest["parameters"]) == (3, {"g": 3})
    assert manifest["version"] == kb.__version__
    tables = {each["table_name"]: each for each in client.get("/api/v1/datasets").json["tables"]}
    enders = tables["sylver_enders"]
    assert manifest["fingerprints"] == {"sylver_enders": enders["fingerprint"]}
    assert manifest["coverage"] == {"sylver_enders": enders["statement"]}
    assert b'sylver_enders,genus,INTEGER,"The number of legal moves' in files["columns.csv"]
    assert files["citation.bib"].startswith(b"@misc{cgtkb-")


@pytest.mark.parametrize(
    "sql", [AWKWARD, "SELECT 1 a, 2 a WHERE false", "SELECT (1, 'a') t, NULL n, [] e, map {1: 2} m"]
)
def test_the_csv_of_a_bundle_is_the_csv_of_the_query(client, sql):
    with zipfile.ZipFile(io.BytesIO(export(client, sql, "bundle").data)) as archive:
        assert archive.read("data.csv") == export(client, sql, "csv").data


@pytest.mark.parametrize("form", ["csv", "jsonl"])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT repeat(position, 20) AS text FROM sylver_positions, range(40)",
        "SELECT repeat(position, 20) AS text, unnest(range(40)) FROM sylver_positions",
        "SELECT repeat(position, 20) AS text FROM sylver_positions, range(50) LIMIT 470760",
        "SELECT repeat(position, 20) AS text FROM sylver_positions, range(40) ORDER BY genus",
    ],
)
def test_a_result_larger_than_the_memory_is_exported(tiny, tmp_path, sql, form):
    limits, path = ResourceLimits(memory=400 << 20, disk=1 << 30), tmp_path / "rows"
    with closing(query_pool(tiny, 1, limits, tmp_path)) as pool:
        written = save(pool, Export(Query(sql, {}), FORMATS[form]), path)
    path.unlink()
    assert written.row_count == 11_769 * 40


def test_a_long_sort_is_written_in_order(client_of, standard_with):
    sql = "SELECT frobenius FROM sylver_positions ORDER BY frobenius DESC"
    _, *numbers = export(client_of(standard_with("sylver")), sql, "csv").text.split()
    assert len(numbers) == 1_950_428
    assert numbers == sorted(numbers, key=int, reverse=True)


def test_a_long_scan_gives_every_row_once(client_of, standard_with):
    client = client_of(standard_with("sylver"))
    data = export(client, "SELECT genus, position FROM sylver_positions", "parquet").data
    positions = pq.read_table(io.BytesIO(data))["position"]
    assert len(positions) == len(positions.unique()) == 1_950_428
    first = export(client, "SELECT position FROM sylver_positions LIMIT 1", "csv").text
    assert first == 'position\n"{2,3}"\n'
