"""The manual says what the code does: its examples run, and print what it shows."""

import doctest
import re
import shlex
import sys
from importlib import import_module
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

import kb
from scripts import reference
from service.cli import app
from tests import tutorial

ROOT = Path(__file__).parents[1]
INDEX = ROOT / "docs" / "README.md"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
OPTIONS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
SERVER = "http://127.0.0.1:8000"
# These take minutes or need more than a tiny knowledge base, so only their flags are checked.
NOT_RUN = re.compile(r"cgtkb (build|serve|verify|reproduce|check)\b|--scheduler|--budget \d{3}")
# Other tests follow the first hour, and the page on rulesets, in order.
NOT_HERE = re.compile(r"\btoy|toppling|ends\.sql")


def blocks(page, *languages):
    text = page.read_text(encoding="utf-8")
    return re.findall(f"^```(?:{'|'.join(languages)})\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(page):
    """Each command of a page, with the output that the page shows for it."""
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            yield example.partition("\n")[::2]
    for block in blocks(page, "sh"):
        yield from ((line, "") for line in block.replace("\\\n", "").splitlines())


COMMANDS = {
    command: shown
    for page in PAGES
    if page != tutorial.TUTORIAL
    for command, shown in commands(page)
    if (command.startswith("cgtkb ") or (shown and SERVER in command))
    and not NOT_HERE.search(command)
}


@pytest.fixture
def workplace(tiny, tmp_path, monkeypatch):
    """A folder with the files that the examples name, and a knowledge base of its own."""
    folder = tmp_path / "kb"
    (folder / "claims").mkdir(parents=True)
    for file in tiny.glob("*.duckdb"):
        (folder / file.name).hardlink_to(file)
    monkeypatch.setenv("CGTKB_DIR", str(folder))
    monkeypatch.chdir(tmp_path)
    sql = [block for block in blocks(ROOT / "docs" / "sql.md", "sql") if block.startswith("/*")]
    claim = next(block for block in sql if "expect =" in block)
    files = {
        "positions.txt": "4 5 11\n4 5 7\n",
        "heaps.txt": "1 2 3\n",
        "klein.csv": "*,e,a,b,c\ne,e,a,b,c\na,a,e,c,b\nb,b,c,e,a\nc,c,b,a,e\n",
        "counts.sql": next(block for block in sql if "parameters." in block),
        "conjecture.sql": claim,
        "kb/claims/conjecture.sql": claim,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    book = openpyxl.Workbook()
    book.active.title = "Order 16"
    for row in ["Group"], ["D8"]:
        book.active.append(row)
    book.save(tmp_path / "survey.xlsx")
    return tmp_path


@pytest.mark.parametrize(("name", "text"), reference.pages().items(), ids=reference.pages())
def test_a_generated_page_is_current(name, text):
    assert (reference.DOCS / name).read_text(encoding="utf-8") == text, "run: make docs"


@pytest.mark.parametrize(("command", "shown"), COMMANDS.items(), ids=[c[:50] for c in COMMANDS])
def test_a_command_works_and_prints_what_is_shown(client, workplace, command, shown):
    program, *arguments = shlex.split(command, comments=True)
    given = None
    if arguments[-2:-1] in (["<"], [">"]):
        *arguments, sign, file = arguments
        given = Path(file).read_bytes() if sign == "<" else None
    if program == "curl":
        printed = client.get(arguments[-1].removeprefix(SERVER)).text
    elif NOT_RUN.search(command):
        printed = ""
        assert app.get_command(None, arguments[0]).make_context("cgtkb", arguments[1:]).params
    else:
        run = CliRunner().invoke(app, arguments, input=given)
        assert run.exit_code == 0, run.output
        printed = run.stdout + run.stderr
    assert not shown or doctest.OutputChecker().check_output(shown, printed, OPTIONS), printed


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python", "pycon")], ids=lambda page: page.name
)
def test_the_python_of_a_page_runs(workplace, page):
    names = {"kb": kb}
    for block in blocks(page, "python", "pycon"):
        if not block.startswith(">>>"):
            exec(block, names)
            continue
        test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
        failed, _ = doctest.DocTestRunner(optionflags=OPTIONS).run(test, clear_globs=False)
        assert not failed
        names = test.globs


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sql")], ids=lambda page: page.name
)
def test_the_sql_of_a_page_runs(tiny, page):
    with kb.connect(tiny) as connection:
        for block in blocks(page, "sql"):
            for statement in connection.extract_statements(block):
                if not statement.named_parameters:
                    assert connection.execute(statement.query).description


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_listed_and_its_links_lead_somewhere(page):
    if page.parent != ROOT and page != INDEX:
        listed = f"({page.relative_to(INDEX.parent).as_posix()})"
        assert listed in INDEX.read_text(encoding="utf-8")
    prose = re.sub("```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_tutorial_works_word_for_word(workplace):
    assert tutorial.follow(Path(sys.executable).parent) > 10


@pytest.mark.parametrize("package", ["kb", "kb.sylver", "kb.groups", "kb.misere", "kb.nim"])
def test_the_python_reference_lists_every_public_name(package):
    text = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    section = text.split(f"## `{package}`\n")[1].split("\n## ")[0]
    assert set(import_module(package).__all__) <= set(re.findall(r"\w+", section))
