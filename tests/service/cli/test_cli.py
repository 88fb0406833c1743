import json
import signal
import subprocess
import sys
import time

import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from kb.registry import SUBJECTS
from kb.store.datasets import Store
from service.cli import app

BY_GENUS = "SELECT genus, count(*) AS n FROM sylver_positions GROUP BY 1 ORDER BY 1"


@pytest.mark.parametrize(
    ("arguments", "path"),
    [
        (["sylver", 11, 9, 5, 4], "/api/v1/sylver?position=4,5,11"),
        (["sylver", "⟨100003,", "100019⟩"], "/api/v1/sylver?position=100003,100019"),
        (["sql", BY_GENUS, "--limit", 3], f"/api/v1/sql?limit=3&sql={BY_GENUS}"),
        (["status"], "/api/v1/datasets"),
    ],
)
def test_json_prints_exactly_the_body_of_the_api(cgtkb, client, arguments, path):
    done = cgtkb(*arguments, "--json")
    assert (done.returncode, done.stdout, done.stderr) == (0, client.get(path).text, "")


def test_a_lookup_starts_with_its_verdict(cgtkb):
    lines = cgtkb("sylver", "{4, 5, 7}").stdout.splitlines()
    assert lines[0] == "{4,5,7} is N: the player to move wins."
    assert {"winning moves  6", "ender          yes, not quiet"} <= set(lines)
    assert cgtkb("sylver", 16).stdout.startswith("{16} has an unknown outcome.")


@pytest.mark.parametrize(
    "arguments", [["sylver", 4, 5, 11], ["sylver", 5, 7], ["build", "--profile", "tiny"]]
)
def test_a_stored_lookup_and_an_idle_build_import_no_heavy_library(cgtkb, arguments):
    done = cgtkb(*arguments, python=["-X", "importtime"])
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "stored" in done.stdout or "nothing to do" in done.stderr
    assert "duckdb" in imported
    assert not imported & {"numba", "llvmlite", "pyarrow", "flask", "sqlglot", "lark", "sympy"}


@pytest.mark.parametrize(
    ("subject", "arguments"),
    [
        ("sylver", ["sylver", "4", "--json", "5", "11"]),
        ("sylver", ["sylver", "-3", "--json"]),
        ("groups", ["group", "Z2", "x", "Z4"]),
        ("misere", ["misere", "-1", "+", "*"]),
        ("misere", ["misere-sum", "{0|*}", "-2"]),
        ("misere", ["misere-compare", "1", "0", "B", "--json"]),
        ("nim", ["nim", "1", "2", "3"]),
        ("nim", ["notakto", "X........"]),
    ],
)
def test_a_lookup_loads_only_its_own_subject(cgtkb, tiny, subject, arguments):
    done = cgtkb(*arguments, "--dir", tiny, python=["-X", "importtime"])
    lines = done.stderr.splitlines(keepends=True)
    imported = {line.rpartition("|")[2].strip() for line in lines if line.startswith("import time")}
    subjects = {f"kb.{each.name}" for each in SUBJECTS}
    imported |= {".".join(name.split(".")[:2]) for name in imported}
    assert imported & {*subjects, "numpy", "loaders"} == {f"kb.{subject}"}
    in_process = CliRunner().invoke(app, [*arguments, "--dir", str(tiny)])
    said = "".join(line for line in lines if not line.startswith("import time"))
    assert (done.stdout, said) == (in_process.stdout, in_process.stderr)
    assert done.returncode == in_process.exit_code


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sylver", "-3"], "'-3' at character 1 is negative"),
        (["sylver", "abc"], "not a number"),
        (["sylver"], "Missing argument"),
        (["group", "S4", "--play", "misere"], "--play"),
        (["misere", "*", "--univrse", "B"], "--univrse"),
        (["sylver", 4, "--budget", "-1"], "budget must be"),
        (["sql", "DROP VIEW coverage"], "only a query"),
        (["sql", "SELECT $a", "--param", "a"], "NAME=VALUE"),
        (["sql", "SELECT 1", "--format", "xls"], "no format 'xls'"),
        (["export", "SELECT 1", "--out", "x.xls"], ".csv, .tsv, .json"),
        (["export", "SELECT 1", "--out", "no/such/x.csv"], "no folder"),
        (["build", "chess"], "no dataset 'chess'"),
        (["build", "--genus", 33], "from 1 to 32"),
        (["build", "enders", "--genus", 5], "--genus bounds none"),
        (["build", "--profile", "huge"], "huge"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(cgtkb, arguments, cause):
    done = cgtkb(*arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_sql_prints_rows_and_says_what_it_cut_and_covered(cgtkb):
    done = cgtkb("sql", f"-- a comment\n{BY_GENUS}", "--limit", 2)
    assert done.stdout == "genus  n\n1      1\n2      2\n"
    assert "Truncated at 2 rows" in done.stderr
    assert "genus from 1 to 16" in done.stderr


def test_a_terminal_is_sent_no_control_characters(cgtkb):
    assert cgtkb("sql", "SELECT chr(27) || '[2J' AS t").stdout == "t\n\\x1b[2J\n"


def test_sql_in_a_file_format_gives_every_row_unless_limited(cgtkb):
    sql = "SELECT position FROM sylver_positions WHERE genus = $g"
    whole = cgtkb("sql", sql, "--param", "g=16", "--format", "csv")
    assert (len(whole.stdout.splitlines()), "Truncated" in whole.stderr) == (1 + 4806, False)
    for limit, truncated in (11, True), (12, False):
        cut = cgtkb("sql", sql, "--param", "g=5", "--format", "json", "--limit", limit)
        assert (len(json.loads(cut.stdout)), "Truncated" in cut.stderr) == (limit, truncated)


def test_export_takes_its_format_from_the_extension(cgtkb, tmp_path):
    done = cgtkb("export", "FROM sylver_positions", "--out", tmp_path / "all's [1].PARQUET")
    assert (done.returncode, done.stdout) == (0, "")
    assert "11,769 rows" in done.stderr
    (written,) = tmp_path.iterdir()
    assert pq.read_metadata(written).num_rows == 11_769


def test_a_failed_export_leaves_an_existing_file_as_it_was(cgtkb, tmp_path):
    (tmp_path / "kept.csv").write_text("earlier work")
    sql = "SELECT if(n < 400000, 1, error('late')) FROM range(500000) t(n)"
    done = cgtkb("export", sql, "--out", tmp_path / "kept.csv")
    assert (done.returncode, "late" in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier work"]


def test_build_then_status_in_a_new_folder(cgtkb, tmp_path):
    folder = tmp_path / "new" / "kb"
    missing = cgtkb("sql", "FROM sylver_enders", "--dir", folder)
    assert (missing.returncode, "cgtkb build enders" in missing.stderr) == (1, True)
    built = cgtkb("build", "enders", "--frobenius", 7, "--dir", folder)
    assert (built.returncode, built.stdout, "rows ready" in built.stderr) == (0, "", True)
    status = cgtkb("status", "--dir", folder).stdout
    assert "sylver_enders: 10 rows" in status
    assert "the dataset sylver is not built" in status


def test_a_folder_that_cannot_be_made_fails_the_build_with_its_cause(cgtkb, tmp_path):
    (tmp_path / "file").touch()
    done = cgtkb("build", "--profile", "tiny", "--dir", tmp_path / "file" / "kb")
    assert (done.returncode, "Not a directory" in done.stderr) == (1, True)
    assert "Traceback" not in done.stderr


def test_ctrl_c_ends_a_build_with_a_message_and_the_next_resumes(cgtkb, standard, tmp_path):
    command = [sys.executable, "-m", "service", "build", "sylver", "--dir", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as build:
        while not (tmp_path / "sylver.staging").exists() and build.poll() is None:
            time.sleep(0.005)
        build.send_signal(signal.SIGINT)
        message = build.stderr.read()
    assert (build.returncode, message.split()[0]) == (130, "Interrupted.")
    assert cgtkb("build", "sylver", "--dir", tmp_path).returncode == 0
    assert Store(tmp_path).open("sylver").coverage == Store(standard).open("sylver").coverage
