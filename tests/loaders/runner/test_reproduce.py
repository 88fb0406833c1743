"""A bundle stands alone, and nothing in it is trusted."""

import gzip
import hashlib
import io
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from kb import Basis
from kb.core.errors import BadInput, Error, TooLarge
from kb.query.export.bundle import needs
from kb.query.export.formats import FORMATS, Export, LatexStyle
from kb.query.query import Query
from kb.registry import DERIVED_TABLES, FUNCTIONS
from kb.store.datasets import Store
from kb.sylver import Position, solve
from kb.sylver.knowledge.facts import Fact
from kb.sylver.solving.job import SolveJob
from loaders.loader import loader_for
from loaders.runner.build import build
from loaders.runner.reproduce import Reproduction
from service.cli.results import save
from tests import keeping
from tests.compatibility.archives import unpacked

FIRST_RELEASE = Path(__file__).parents[2] / "compatibility" / "bundle-1.zip"
SQL = """SELECT position, outcome, winning_moves FROM sylver_solves
UNION ALL SELECT position, outcome, winning_moves FROM sylver_positions WHERE genus <= $genus
ORDER BY position"""
SOLVE, CERTIFICATE = "solves/sylver-5-7.", "solves/certificates/sylver-5-7."


@pytest.fixture(scope="module")
def author(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author")
    build(folder, loader_for("sylver"), {"genus": 4})
    for numbers, certificate in ((5, 7), folder / "proof.json"), ((4, 5, 11), None):
        SolveJob(seconds=60, notify=print, folder=folder, certificate=certificate).run(numbers)
    save(folder, 1024, Query.of(SQL, [("genus", "3")]), folder / "bundle.zip", None, LatexStyle())
    return folder


@pytest.fixture
def files(author):
    return unzipped(author / "bundle.zip")


def named(files, start):
    """The one name that starts so, and goes on with a hash."""
    (name,) = (name for name in files if name.startswith(start))
    return name


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def forged(files, **fields):
    """The same files, with a manifest that has their hashes."""
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    manifest = json.loads(files["manifest.json"]) | {"sha256": hashes} | fields
    del hashes["manifest.json"]
    return files | {"manifest.json": json.dumps(manifest).encode()}


def reproduce(folder, files):
    """The steps that are not plainly ok, by part."""
    with zipfile.ZipFile(path := folder / "given.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    reproduction = Reproduction(
        folder=folder / "kb",
        seconds=60,
        memory=1 << 30,
        most_bytes=1 << 20,
        build=lambda *order: build(*order) or True,
    )
    return {step.part: step for step in reproduction.steps(path) if step.status != "ok"}


def failed(steps):
    return {part for part, step in steps.items() if step.status == "failed"}


def test_a_bundle_holds_the_solves_and_says_which_has_no_certificate(files):
    held = {each["about"]: each for each in json.loads(files["manifest.json"])["own_results"]}
    assert (held["{5,7}"]["certificate"], held["{4,5,11}"]["certificate"]) == (
        named(files, CERTIFICATE),
        None,
    )
    assert {held["{5,7}"]["file"], held["{4,5,11}"]["file"]} < files.keys()
    assert b"{4,5,11}: NO CERTIFICATE" in files["README.txt"]


def test_only_what_the_query_needs_is_built_and_no_solve_is_kept(files, tmp_path):
    packed_again = {f"bundle/{n}": data for n, data in forged(files, datasets={"nim": {}}).items()}
    assert reproduce(tmp_path, packed_again | {"__MACOSX/bundle/._data.csv": b""}) == {}
    assert [path.name for path in (tmp_path / "kb").glob("[!.]*")] == ["sylver.duckdb"]
    assert Store(tmp_path / "kb").open("sylver").bounds == {"genus": 4}


def test_a_larger_dataset_of_the_referees_is_neither_used_nor_shrunk(author, tmp_path):
    known = Query.of("SELECT count(*), sylver_outcome('5 7 8') FROM sylver_known")
    save(author, 1024, known, tmp_path / "known.zip", None, LatexStyle())
    build(tmp_path / "kb", loader_for("sylver"), {"genus": 5})
    assert reproduce(tmp_path, unzipped(tmp_path / "known.zip")) == {}
    assert Store(tmp_path / "kb").open("sylver").bounds == {"genus": 5}


def test_a_bundle_of_the_first_release_is_reproduced(tmp_path):
    steps = reproduce(tmp_path, unzipped(FIRST_RELEASE))
    assert {part: step.status for part, step in steps.items()} == {
        "groups": "note",
        "columns": "note",
    }


def test_a_bundle_with_solves_and_lemmas_of_format_1_is_reproduced(tmp_path):
    assert reproduce(tmp_path, unzipped(FIRST_RELEASE.with_name("bundle-2.zip"))) == {}


def test_a_bundle_that_holds_no_solves_says_so_and_takes_the_referees(author, files, tmp_path):
    shutil.copytree(author / "solves", tmp_path / "kb" / "solves")
    keeping.file_of(tmp_path / "kb", "{5,7}").unlink()
    bare = {name: data for name, data in files.items() if not name.startswith("solves/")}
    steps = reproduce(tmp_path, forged(bare, own_results=None))
    assert "holds none" in steps["solves"].detail
    assert steps["data.csv"].detail == "1 row only in the bundle:\n  ['{5,7}', N, '[8]']"


def test_a_changed_file_fails_by_its_hash(files, tmp_path):
    steps = reproduce(tmp_path, files | {"data.csv": files["data.csv"] + b"\n"})
    assert steps["files"].detail == "data.csv was changed"


def test_changed_rows_fail_though_the_hashes_agree(files, tmp_path):
    table, parquet = pq.read_table(io.BytesIO(files["data.parquet"])), io.BytesIO()
    pq.write_table(table.take(list(reversed(range(len(table))))), parquet)
    changed = {"data.csv": files["data.csv"].replace(b",P,", b",N,", 1)}
    steps = reproduce(tmp_path, forged(files | changed | {"data.parquet": parquet.getvalue()}))
    assert failed(steps) == {"data.csv", "data.parquet"}


def test_a_false_solve_fails_though_the_rows_follow_from_it(author, tmp_path):
    shutil.copytree(author, liar := tmp_path / "liar")
    shutil.rmtree(liar / "solves")
    keeping.keep(liar, replace(solve("5 7"), winning_moves=(8, 9)))
    keeping.keep(liar, replace(solve("4 5 11"), outcome="N", winning_moves=(6,)))
    save(liar, 1024, Query.of(SQL, [("genus", "3")]), liar / "lie.zip", None, LatexStyle())
    steps = reproduce(tmp_path, unzipped(liar / "lie.zip"))
    assert failed(steps) == {named(steps, SOLVE), named(steps, "solves/sylver-4-5-11.")}


def test_a_changed_certificate_fails(files, tmp_path):
    name = named(files, CERTIFICATE)
    other = gzip.decompress(files[name]).replace(b"{5,7}", b"{5,8}")
    renamed = {name: other, "solves/certificates/sylver-5-9.json": files[name]}
    assert failed(reproduce(tmp_path, forged(files | renamed))) == set(renamed)


def test_a_bundle_that_was_cut_short_is_not_reproduced(files, tmp_path):
    table, parquet = pq.read_table(io.BytesIO(files["data.parquet"])), io.BytesIO()
    pq.write_table(table.slice(0, 0), parquet)
    header = files["data.csv"].splitlines(keepends=True)[0]
    emptied = files | {"data.csv": header, "data.parquet": parquet.getvalue()}
    steps = reproduce(tmp_path, forged(emptied, row_count=0, truncated=True))
    assert steps["query"].status == "failed"
    assert "cut short" in steps["query"].detail


def test_no_bundle_is_written_with_a_limit():
    with pytest.raises(BadInput, match="put a LIMIT in the query"):
        Export(Query.of("SELECT 1"), FORMATS["bundle"], limit=3)


def test_a_failure_that_a_later_format_explains_names_the_release_to_use(tmp_path):
    """The archive holds `solved` as format 1 had it, so its bundle is one of that release's."""
    old = unpacked(1, tmp_path / "old")
    save(old, 1024, Query.of("FROM sylver_solved"), tmp_path / "old.zip", None, LatexStyle())
    files = unzipped(tmp_path / "old.zip")
    steps = reproduce(tmp_path, forged(files | {"data.csv": files["data.csv"] + b"more\n"}))
    assert "data.csv" in failed(steps)
    assert "in format 1" in steps["release"].detail
    assert "7a20d22" in steps["release"].detail


@pytest.mark.parametrize(
    ("sql", "held"),
    [
        ("SELECT sylver_outcome('4 5')", []),
        ("SELECT winning_moves_complete FROM sylver_known WHERE position = '{5,7}'", ["{5,7}"]),
        ("SELECT outcome FROM sylver_solves WHERE position = '{5,7}'", ["{5,7}"]),
        ("SELECT count(*) FROM sylver_solves", ["{4,5,11}", "{5,7}"]),
    ],
)
def test_a_bundle_holds_only_the_results_that_its_rows_rest_on(author, tmp_path, sql, held):
    save(author, 1024, Query.of(sql), tmp_path / "some.zip", None, LatexStyle())
    files = unzipped(tmp_path / "some.zip")
    assert [each["about"] for each in json.loads(files["manifest.json"])["own_results"]] == held
    assert sum(name.startswith("solves/") for name in files) == len(held) + ("{5,7}" in held)
    assert reproduce(tmp_path, files) == {}


def test_a_bundle_holds_only_the_lemmas_that_its_rows_rest_on(tmp_path):
    basis = Basis("computed", "by search")
    lemmas = [Fact(Position.of(4, n), "N", (win,), basis) for n, win in ((5, 11), (23, 57))]
    keeping.keep_lemmas(tmp_path, Position.of(4), lemmas)
    query = Query.of("SELECT sylver_winning_moves('4 23')")
    save(tmp_path, 1024, query, tmp_path / "some.zip", None, LatexStyle())
    files = unzipped(tmp_path / "some.zip")
    records = json.loads(files[named(files, "solves/")])["records"]
    assert [each["fact"]["position"]["generators"] for each in records] == [[4, 23]]
    assert reproduce(tmp_path, files) == {}


def test_bounds_that_no_build_takes_are_refused(files, tmp_path):
    steps = reproduce(tmp_path, forged(files, bounds={"sylver_positions": {"genus": 999}}))
    assert "--genus must be from 1" in steps["dataset sylver"].detail


@pytest.mark.parametrize(
    ("change", "kind", "message"),
    [
        ({"../outside.json": b""}, BadInput, "no file of a bundle"),
        ({"solves/../../sylver-1.json": b""}, BadInput, "no file of a bundle"),
        ({"sylver.duckdb": b""}, BadInput, "no file of a bundle"),
        ({"data.csv": bytes(2 << 20)}, TooLarge, "raise --max-size"),
        ({"query.sql": bytes(1 << 17)}, TooLarge, "query.sql has more"),
        ({"manifest.json": b"[]"}, BadInput, "manifest.json cannot be read"),
        ({"query.sql": b"FROM read_text('notes.txt')"}, Error, "files cannot be read"),
    ],
)
def test_paths_sizes_and_the_query_are_checked_first(files, tmp_path, change, kind, message):
    with pytest.raises(kind, match=message):
        reproduce(tmp_path, files | change)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["given.zip", "kb"]


def test_a_text_is_not_taken_for_a_number_on_the_manifests_word(files, tmp_path):
    with pytest.raises(BadInput, match="calls 'genus' a number"):
        reproduce(tmp_path, forged(files, parameters={"genus": "3 OR true"}))


def test_all_that_depends_on_the_users_files_brings_them_into_a_bundle(author):
    tables = [each.table for each in DERIVED_TABLES.values() if each.state(author) is not None]
    calls = [f"SELECT {name}(1)" for name, each in FUNCTIONS.items() if each.reads_store]
    assert all(needs("", [table]).own for table in [*tables, "coverage"])
    assert all(needs(call, []).own for call in calls)
    assert needs("FROM sylver_book, groups", ["sylver_book", "groups"]) == (["groups"], [])
