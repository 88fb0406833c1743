"""Paths as people type them."""

import pytest
from click.testing import CliRunner

import kb
from service.cli import app

NOBODY = "~no-such-user"
COMMANDS = [
    "serve",
    "build",
    "status",
    "verify",
    "sylver 4,5",
    "solve 4,5",
    "group D4",
    "misere *",
    "nim 1,2",
    "sql FROM(groups)",
    "export FROM(groups) --out unwritten.csv",
    "query first-group-by-values",
    "claims",
    "batch sylver -",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_folder_in_nobodys_home_is_refused(command):
    done = CliRunner().invoke(app, [*command.split(), "--dir", NOBODY], input="4 5")
    assert (done.exit_code, "names no user's home folder" in done.stderr) == (2, True)


@pytest.mark.parametrize("folder", [NOBODY, "a\0b"])
def test_python_gets_bad_input_for_a_folder_that_cannot_be(folder):
    with pytest.raises(kb.BadInput):
        kb.connect(folder)


def test_an_export_goes_to_the_home_folder_when_the_shell_left_the_tilde(tiny, tmp_path):
    command = ["export", "SELECT 1 AS n", "--out=~/one.csv", f"--dir={tiny}"]
    assert CliRunner().invoke(app, command, env={"HOME": str(tmp_path)}).exit_code == 0
    assert (tmp_path / "one.csv").read_text() == "n\n1\n"
