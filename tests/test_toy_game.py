"""A game that is added as docs/architecture.md says appears in every interface."""

import csv
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.running import Server

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the project with the toy's files, and the line that the manual gives."""
    root = tmp_path_factory.mktemp("project")
    for folder in "kb", "loaders", "service", "sql", "data", "docs/problems":
        shutil.copytree(ROOT / folder, root / folder)
    shutil.copy(ROOT / "CITATION.cff", root)
    shutil.copytree(ROOT / "examples" / "toy", root, dirs_exist_ok=True)
    manual = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    names = re.compile("^SUBJECT_NAMES = .*$", re.MULTILINE)
    (line,), file = names.findall(manual), root / "kb" / "subject.py"
    file.write_text(names.sub(line, file.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        patch.setenv("PYTHONPATH", str(root))
        patch.setenv("CGTKB_DIR", str(root / "store"))
        assert cgtkb("build", "toy", "--stones", "12").returncode == 0
        yield root


@pytest.fixture(scope="module")
def server(project):
    with Server(project / "store", project / "tmp") as running:
        yield running


def cgtkb(*arguments, **options):
    command = [sys.executable, "-m", "service", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def page(server, path, **arguments):
    status, body = server.get(path, **arguments)
    assert status == 200, body
    return " ".join(re.sub("<[^>]*>", " ", body.decode()).split()), body.decode()


def test_it_has_a_command(project):
    assert re.search(r"outcome +N\nwinning moves +\[1,3\]", cgtkb("toy", "10", "stones").stdout)


def test_it_has_a_route_that_reads_the_table_and_computes_beyond_it(server):
    for heap, basis in ("7 stones", "stored"), ("700 stones", "computed"):
        answer = json.loads(server.get("/api/v1/toy", heap=heap)[1])
        assert (answer["outcome"], answer["basis"]["kind"]) == ("P", basis)


def test_it_is_on_the_home_page_and_has_an_introduction(server):
    assert 'href="/toy"' in page(server, "/")[1]
    text, markup = page(server, "/toy")
    assert "Take 1, 3 or 4 stones" in text
    assert "Every heap of 1 to 12 stones" in text
    for link in set(re.findall('<a[^>]* href="(/[^"#]*)', markup)):
        connection = server.connect()
        connection.request("GET", link)
        assert connection.getresponse().status == 200, link


def test_its_table_is_listed_and_its_cells_link_to_its_page(server):
    assert "Subtraction toy_heaps 12 rows" in page(server, "/tables")[0]
    assert 'href="/toy?heap=10+stones"' in page(server, "/tables/toy_heaps", outcome="n")[1]
    assert "Outcome N Winning moves [1, 3]" in page(server, "/toy", heap="10 stones")[0]


def test_search_finds_it(server):
    response = server.send("/search", q="9 stones").getresponse()
    assert (response.status, response.headers["Location"]) == (303, "/toy?heap=9+stones")


def test_a_batch_answers_it(project):
    run = cgtkb("batch", "toy", "-", input="2 stones\n3 stones\n")
    assert [row["outcome"] for row in csv.DictReader(run.stdout.splitlines())] == ["P", "N"]


def test_verify_works_out_its_rows_again(project):
    run = cgtkb("verify", "toy")
    assert run.returncode == 0, run.stderr
    assert "toy_heaps: 12 rows counted and hashed; 12 worked out again" in run.stdout
