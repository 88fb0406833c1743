"""A command destroys nothing, and runs wherever it is started."""

import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner

from service.cli import app


@pytest.fixture
def folder(tiny, tmp_path, monkeypatch):
    (tmp_path / "kb" / "solves").mkdir(parents=True)
    shutil.copy(tiny / "nim.duckdb", tmp_path / "kb")
    (tmp_path / "kb" / "solves" / "sylver-4-5.json").write_text("{}")
    (tmp_path / "mine.sql").write_text("SELECT 1")
    (tmp_path / "table.tex").write_text("0,1\n1,0")
    (tmp_path / "link.csv").symlink_to("kb/nim.duckdb")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "export --file mine.sql --format csv --out kb/nim.duckdb",
        "export --file mine.sql --out link.csv",
        "export --file mine.sql --out kb/solves/sylver-4-5.json",
        "export --file mine.sql --format csv --out ./kb/../mine.sql",
        "query mine.sql --format csv --out mine.sql",
        "query mine.sql --format csv --out kb/groups.duckdb",
        "figure group --table table.tex --out table.tex",
        "solve 4 5 --certificate kb/nim.duckdb",
        "solve 4 5 --certificate kb/solves/sylver-4-5.json",
    ],
)
def test_no_command_writes_over_its_input_or_a_knowledge_base(folder, command):
    def contents():
        return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    before = contents()
    result = CliRunner().invoke(app, [*command.split(), "--dir", "kb"])
    assert result.exit_code == 2
    assert "write to another file" in result.stderr
    assert contents() == before


def test_no_worker_runs_a_file_of_the_current_folder(tiny, tmp_path):
    for name in "signal", "select", "struct", "multiprocessing":
        (tmp_path / f"{name}.py").write_text("open('ran', 'w').close()")
    command = [sys.executable, "-P", "-m", "service", "sql", "SELECT 7", "--dir", tiny]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert run.stdout.split() == ["7", "7"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="/proc is a folder that nobody can write to")
def test_a_kernel_runs_and_is_kept_where_numba_has_no_cache_of_its_own(tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "twice.py").write_text(
        "from kb.core.jit import kernel\n@kernel\ndef twice(n):\n    return 2 * n\nprint(twice(4))"
    )
    homeless = {"HOME": "/proc/none", "XDG_CACHE_HOME": "/proc/none", "TMPDIR": str(tmp_path)}
    environment = {**os.environ, **homeless, "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, tmp_path / "twice.py"]
    assert subprocess.check_output(command, env=environment, text=True) == "8\n"
    assert list(tmp_path.glob("cgtkb-kernels-*/*/*.nbi"))


def test_a_query_runs_for_a_user_who_has_no_temporary_folder(folder, tmp_path):
    # Tests may run as root, who can write anywhere, so every process forgets the usual places.
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(
        "import os, tempfile\n"
        "tempfile._candidate_tempdir_list = lambda: [os.environ.get('TMPDIR', '/no/such')]"
    )
    environment = {name: text for name, text in os.environ.items() if name != "TMPDIR"}
    environment["PYTHONPATH"] = str(tmp_path / "site")
    command = [sys.executable, "-m", "service", "sql", "SELECT 6 * 7", "--dir", tmp_path / "kb"]
    assert "42" in subprocess.check_output(command, env=environment, text=True)
    assert list((tmp_path / "kb" / ".tmp").iterdir()) == []
