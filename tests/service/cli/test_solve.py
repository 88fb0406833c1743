"""The commands `solve` and `check`, and the table sylver_solves, as a user meets them."""

import json
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from click.testing import CliRunner

import kb
from kb.core.basis import Basis
from kb.query.derived_tables import KnowledgeBase
from kb.query.overview import overview
from kb.sylver import lookup, solve
from kb.sylver.knowledge.facts import Contradiction
from kb.sylver.stored import user_results
from loaders.runner.fingerprint import fingerprint
from service.cli import app
from tests import definitions, keeping

COLUMNS = (
    "position generators gcd length outcome probably winning_moves winning_moves_complete basis "
    "assumes"
)
OUT_OF_REACH = "16 31 90"


@pytest.fixture
def run(tmp_path):
    """A command in this process, on an empty knowledge base. A solve uses no book."""

    def invoke(*arguments, status=0):
        words = [*map(str, arguments), "--dir", str(tmp_path)]
        words += ["--no-book"] * (arguments[0] == "solve")
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def start(tmp_path):
    """A solve in a process of its own."""
    started = []

    def begin(*arguments):
        command = [sys.executable, "-m", "service", "solve", *arguments, "--dir", tmp_path]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen(command, **pipes))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.communicate()


def kept(folder, columns="position"):
    with kb.connect(folder) as connection:
        return connection.execute(f"SELECT {columns} FROM sylver_solves ORDER BY 1").fetchall()


def wait_for_a_checkpoint(folder, process):
    deadline = time.monotonic() + 120
    while not any(log.stat().st_size > 10_000 for log in folder.glob("checkpoints/*/*.log")):
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_solve_is_kept_served_and_checked(run, tmp_path):
    proof = tmp_path / "proof.json"
    solved = json.loads(run("solve", 140, 13, 16, "--certificate", proof, "--json").stdout)
    assert (solved["outcome"], solved["basis"]["kind"]) == ("P", "computed")
    served = json.loads(run("sylver", "{13,16,140}", "--budget", 0, "--json").stdout)
    assert served["basis"]["kind"] == "stored"
    assert served | {"basis": None, "proof": None} == solved | {"basis": None, "proof": None}
    row = ("{13,16,140}", [13, 16, 140], 1, None, "P", None, [], True, "computed", [])
    assert kept(tmp_path, "*") == [row]
    assert not list(tmp_path.glob("checkpoints/*"))
    assert "proves that {13,16,140} is P." in run("check", proof).stdout


def test_check_exits_with_1_for_a_false_proof_and_2_for_no_proof(run, tmp_path):
    proof = tmp_path / "proof.json"
    run("solve", 7, 9, "--certificate", proof)
    checked = json.loads(run("check", proof, "--json").stdout)
    assert (checked["position"], checked["winning_moves"]) == ("{7,9}", [19, 24])
    assert "neither accepted nor rejected" in run("check", proof, "--budget", 0, status=1).stderr
    proof.write_text(proof.read_text().replace('"{7,9}"', '"{7,10}"'))
    refused = run("check", proof, status=1)
    assert (refused.stdout, refused.stderr[:9]) == ("", "rejected:")
    assert json.loads(run("check", proof, "--json", status=1).stderr)["error"]["code"] == "rejected"
    assert "cannot be read" in run("check", tmp_path / "absent", status=2).stderr


def test_a_position_with_g_2_is_solved_and_checked(run, tmp_path):
    run("solve", 8, 10, 22, "--no-citations", "--certificate", tmp_path / "proof")
    assert kept(tmp_path, "position, length, outcome, assumes") == [("{8,10,22}", "long", "P", [])]
    assert "proves that {8,10,22} is P." in run("check", tmp_path / "proof").stdout


def test_what_is_only_cited_is_shown_and_not_kept(run, tmp_path):
    cited = json.loads(run("solve", 12, 15, 18, "--budget", 0, "--json").stdout)
    assert (cited["outcome"], cited["basis"]["kind"]) == ("P", "cited")
    assert "unknown" in run("solve", 12, 15, 18, "--budget", 0, "--no-citations").stdout
    assert not any(each.record.invariants for each in user_results.kept_in(tmp_path))


def test_an_ender_gets_a_winning_move_and_then_all_of_them(run, tmp_path, monkeypatch):
    monkeypatch.setattr("kb.sylver.solving.stages.DEFAULT_SECONDS", 0)
    wins = definitions.winning_moves(definitions.legal_moves([7, 9]))
    columns = "winning_moves, winning_moves_complete"
    run("solve", 7, 9)
    assert kept(tmp_path, columns) == [(wins[:1], False)]
    run("solve", 7, 9, "--all-moves")
    assert kept(tmp_path, columns) == [(wins, True)]


def test_an_unknown_outcome_is_not_kept_and_has_no_certificate(run, tmp_path):
    proof = tmp_path / "proof"
    result = run("solve", OUT_OF_REACH, "--budget", 0.1, "--certificate", proof, status=1)
    assert "unknown: the budget of 0.1 s ran out" in result.stdout
    assert "no certificate was written" in result.stderr
    assert not proof.exists()
    assert not any(each.record.invariants for each in user_results.kept_in(tmp_path))


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["4", "x"], "x"),
        (["4", "-5"], "-5"),
        (["4", "5", "--budget", "nan"], "budget"),
        (["4", "5", "--memory", "1"], "memory"),
        (["4", "5", "--certificate", "."], "not a plain file"),
        (["4", "5", "--certificate", "no/such/folder/proof"], "cannot be written"),
    ],
)
def test_bad_input_is_refused_before_any_work(run, tmp_path, arguments, why):
    assert why in run("solve", *arguments, status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_checkpoint_survives_a_kill(run, tmp_path):
    """The process is killed a few slices into the search, however fast the machine."""
    program = """
import itertools, os, signal
from kb.sylver.search import session, tables
from service.cli import main
session.CHECKPOINT_SECONDS, slices = 0, itertools.count()
tables.report = lambda *_: next(slices) == 9 and os.kill(os.getpid(), signal.SIGKILL)
main()
"""
    command = [sys.executable, "-c", program, "solve", "16 23 36", "--no-book", "--dir", tmp_path]
    assert subprocess.run(command, timeout=120).returncode == -signal.SIGKILL
    assert not any(each.record.invariants for each in user_results.kept_in(tmp_path))
    assert "went on from a checkpoint of" in run("solve", 16, 23, 36, "--no-citations").stderr
    assert kept(tmp_path, "position, outcome") == [("{16,23,36}", "P")]


def test_ctrl_c_stops_a_solve_and_names_its_checkpoint(start, tmp_path):
    process = start(OUT_OF_REACH)
    wait_for_a_checkpoint(tmp_path, process)
    process.send_signal(signal.SIGINT)
    output, errors = process.communicate(timeout=60)
    assert (process.returncode, output) == (130, "")
    assert "go on from the checkpoint" in errors
    assert "Traceback" not in errors


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_process_grows_by_no_more_than_the_memory_cap(tmp_path):
    program = f"""
from pathlib import Path
from kb.sylver.gaps import sieve
from kb.sylver.search.solver import Search
from service.cli import app

def solve(position):
    app(["solve", position, "--memory", "24", "--dir", {str(tmp_path)!r}], standalone_mode=False)

def megabytes(name):
    return int(Path("/proc/self/status").read_text().split(name + ":")[1].split()[0]) / 1024

solve("4 5")
Search(compiled=True).reply(sieve((13, 16, 140), 256))  # loads every kernel
Path("/proc/self/clear_refs").write_text("5")
before = megabytes("VmRSS")
solve({OUT_OF_REACH!r})
print(megabytes("VmHWM") - before)
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "the search filled its 24 MB of memory" in done.stdout, done.stderr
    assert 12 < float(done.stdout.split()[-1]) <= 24 + 3  # for the modules that it imports


def test_solves_at_once_all_land(start, tmp_path):
    processes = [start(position) for position in ("4 5 11", "5 7", "5 7")]
    assert [process.wait(120) for process in processes] == [0, 0, 0]
    assert kept(tmp_path) == [("{4,5,11}",), ("{5,7}",)]


def test_what_writers_of_one_position_know_is_added_up(tmp_path):
    primes, answer = [5, 7, 11, 13, 17, 19, 23, 29], solve("{}")
    with ThreadPoolExecutor(len(primes)) as threads:
        answers = [replace(answer, winning_moves=(prime,)) for prime in primes]
        assert not any(threads.map(keeping.keep, [tmp_path] * len(primes), answers))
    assert kept(tmp_path, "winning_moves") == [(primes,)]


def test_a_poorer_or_contrary_answer_replaces_nothing(tmp_path):
    full = solve("7 9")
    keeping.keep(tmp_path, full)
    before = keeping.contents(tmp_path)
    keeping.keep(tmp_path, solve("7 9", budget=0))
    for wrong in replace(full, outcome="P", winning_moves=()), replace(full, winning_moves=(19,)):
        with pytest.raises(Contradiction):
            keeping.keep(tmp_path, wrong)
    assert keeping.contents(tmp_path) == before


def test_an_answer_that_assumes_a_citation_is_recalled_only_with_citations(tmp_path):
    proved = solve("7 9")
    keeping.keep(tmp_path, replace(proved, basis=Basis("computed", "helped", ("{8,12}",))))
    assert lookup("7 9", folder=tmp_path).basis.assumes == ("{8,12}",)
    assert lookup("7 9", folder=tmp_path, budget=0, citations=False).winning_moves == ()
    keeping.keep(tmp_path, proved)
    assert kept(tmp_path, "assumes") == [([],)]


def test_no_build_or_rebuild_loses_a_solve(run, tmp_path):
    run("solve", 9, 11)
    before = kept(tmp_path, "*")
    run("build", "enders", "--profile", "tiny", "--workers", 1)
    run("build", "enders", "--profile", "tiny", "--rebuild", "--workers", 1)
    assert "no dataset" in run("build", "solves", "--rebuild", status=2).stderr
    assert kept(tmp_path, "*") == before


def test_a_record_of_the_first_format_is_read_for_ever(tmp_path):
    """With only the fields that cannot be left out, and one that this release does not know."""
    answer = {"position": "{4,5,11}", "generators": [4, 5, 11], "gcd": 1, "outcome": "P", "new": 0}
    record = {"version": 1, "answers": [answer | {"basis": {"kind": "computed", "detail": ""}}]}
    (tmp_path / "solves").mkdir()
    (tmp_path / "solves/sylver-4-5-11.json").write_text(json.dumps(record))
    assert kept(tmp_path, "position, outcome") == [("{4,5,11}", "P")]


def test_a_damaged_or_later_record_is_reported_and_never_overwritten(run, tmp_path):
    run("solve", 4, 5)
    damaged, later = (
        tmp_path / "solves/sylver-5-7.json",
        tmp_path / "solves/sylver-5-8.json",
    )
    damaged.write_text('{"version": 1, "answers": [{"gcd": "x"')
    later.write_text('{"version": 99}')
    assert kept(tmp_path) == [("{4,5}",)]
    status = run("status").stdout
    assert "solves/sylver-5-7.json (it is damaged" in status
    assert "solves/sylver-5-8.json (it has format 99" in status
    assert "left out: solves/sylver-5-7.json" in run("solve", 5, 7).stderr
    run("solve", 5, 8)
    assert kept(tmp_path) == [("{4,5}",), ("{5,7}",), ("{5,8}",)]
    assert later.read_text() == '{"version": 99}'


def test_numbers_too_large_for_a_column_keep_their_label(run, tmp_path):
    prime = 2**61 - 1
    run("solve", 2 * prime, 10**200 * prime + prime, "--budget", 0)
    assert kept(tmp_path, "generators, gcd, outcome, winning_moves") == [(None, None, "N", None)]
    answer = lookup(f"{2 * prime} {10**200 * prime + prime}", folder=tmp_path)
    assert answer.winning_moves == (prime,)


def test_the_table_is_described_and_fingerprinted_like_any_other(run, tmp_path):
    for position in "4 5 11", "5 7", "10 15":
        run("solve", position, "--budget", 0.2)
    table = overview(KnowledgeBase(tmp_path)).tables[0]
    assert [column.name for column in table.columns] == COLUMNS.split()
    assert all(column.description for column in table.columns)
    with kb.connect(tmp_path) as connection:
        rows = connection.sql("FROM sylver_solves").to_arrow_table()
    assert (table.row_count, table.fingerprint) == (3, f"{fingerprint(rows):016x}")


def test_a_running_server_sees_a_new_solve(run, tmp_path, client_of):
    client = client_of(tmp_path)

    def seen():
        query = {"sql": "SELECT position FROM sylver_solves"}
        body = client.get("/api/v1/sql", query_string=query).json
        assert "cgtkb solve" in body["coverage"]["sylver_solves"]
        export = client.get("/api/v1/export", query_string=query | {"format": "json"}).json
        table = client.get("/api/v1/datasets").json["tables"][0]
        lookup = client.get("/api/v1/sylver?position=7,9,19&budget=0").json
        return body["rows"], export, table["row_count"], lookup["outcome"]

    assert seen() == ([], [], 0, None)
    run("solve", 7, 9, 19)
    assert seen() == ([["{7,9,19}"]], [{"position": "{7,9,19}"}], 1, "P")


def test_a_servers_worker_can_load_the_kernels(client_of, tmp_path):
    client = client_of(tmp_path)
    asked = {"position": "13,16,140", "budget": 60, "book": "false"}
    answer = client.get("/api/v1/sylver", query_string=asked).json
    assert (answer["outcome"], answer["basis"]["kind"]) == ("P", "computed")
