"""Tabulating a user's ruleset, and the manual's path from an empty file to a reproduced bundle."""

import doctest
import json
import re
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

import kb
from kb import rulesets
from kb.store.datasets import Store
from loaders.loader import BuildFailed, loader_for
from loaders.rulesets import rows, tabulating
from loaders.runner.build import build
from loaders.runner.verify import verify

MANUAL = (Path(__file__).parents[2] / "docs/rulesets.md").read_text(encoding="utf-8")
TAKING = '"""Take up to {0}."""\ndef moves(n):\n    return range(max(n - {0}, 0), n)\n'


@pytest.fixture
def folder(tiny, tmp_path, monkeypatch):
    """A knowledge base with only the tiny dataset `rulesets`. The work is done beside it."""
    (folder := tmp_path / "kb").mkdir()
    shutil.copy(tiny / "rulesets.duckdb", folder)
    monkeypatch.chdir(tmp_path)
    with rulesets.only([]):
        yield folder


def tabulate(folder, text, up_to, name="taking", **more):
    Path(f"{name}.py").write_text(text)
    with rulesets.only([]):
        rulesets.load(f"{name}.py")
        return build(folder, *tabulating(name, up_to, **more), workers=1)


def p_heaps(folder):
    query = "SELECT size FROM ruleset_positions WHERE ruleset = 'taking' AND misere_outcome = 'P'"
    with kb.connect(folder) as connection:
        return sorted(size for (size,) in connection.sql(query).fetchall())


def faults(folder):
    return [fault for report in verify(folder, "rulesets", 40, 0) for fault in report.faults]


def test_the_manual_goes_from_an_empty_file_to_a_reproduced_bundle(folder, cgtkb):
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    for kind, text in blocks:
        if kind in ("python", "sql"):
            Path("toppling.py" if kind == "python" else "ends.sql").write_text(text)
        for example in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            with rulesets.only([]):
                place = [] if "--dir" in command else ["--dir", folder]
                done = cgtkb(*shlex.split(command)[1:], *place)
            assert done.returncode == 0, done.stdout + done.stderr
            flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            printed = done.stdout + done.stderr
            assert not shown or doctest.OutputChecker().check_output(shown, printed, flags), printed
    assert r"\mathrm{toppling(LRL)}" in Path("toppling.tex").read_text()
    assert not list(Path("referee").glob("*.duckdb"))


def test_rows_are_extended_kept_by_a_rebuild_replaced_with_their_file_and_removed(folder):
    loader, before = loader_for("rulesets"), Store(folder).open("rulesets").coverage
    tabulate(folder, TAKING.format(2), 3)
    tabulate(folder, TAKING.format(2), 17)
    assert not tabulate(folder, TAKING.format(2), 10)
    build(folder, loader, loader.requested("tiny", {}), workers=1, rebuild=True)
    assert p_heaps(folder) == [1, 4, 7, 10, 13, 16]
    assert (
        "[taking, to size 17] Take up to 2." in Store(folder).open("rulesets").coverage[0].statement
    )
    tabulate(folder, TAKING.format(3), 9)
    assert (p_heaps(folder), faults(folder)) == ([1, 5, 9], [])
    build(folder, *tabulating("taking", 0, again=True), workers=1)
    assert Store(folder).open("rulesets").coverage == before


def test_a_failed_change_leaves_the_rows_and_verify_finds_other_rules(folder):
    tabulate(folder, TAKING.format(2), 7)
    with pytest.raises(BuildFailed, match=r"taking\(6\), at line 2 of taking.py"):
        tabulate(folder, "def moves(n):\n    return range(n + 0 // (n - 6))\n", 9)
    build(folder, *tabulating("kayles", 5), workers=1)
    assert (p_heaps(folder), faults(folder)) == ([1, 4, 7], [])
    rulesets.define("taking", moves=range)
    assert any(each.faults for each in verify(folder, "rulesets", 1000, 0))


def test_a_form_that_is_too_large_leaves_the_outcomes(folder, monkeypatch):
    monkeypatch.setattr(rows, "_FORM_BYTES", 30_000)
    build(folder, *tabulating("partizan_kayles", 15), workers=1)
    query = "FROM ruleset_positions WHERE position = 'partizan_kayles(15)'"
    with kb.connect(folder) as connection:
        (row,) = connection.sql(query).fetchall()
    assert (row[3:5], row[6:]) == (("N", "L"), (None, None, None))


def test_a_bundle_holds_only_the_files_that_it_needs_and_never_runs_them(folder, cgtkb):
    tabulate(folder, TAKING.format(2), 4, "secret")
    tabulate(folder, "open('ran', 'w').close()\n" + TAKING.format(2), 4)
    query = "FROM ruleset_positions WHERE ruleset = 'taking'"
    assert cgtkb("export", query, "--out", "b.zip", "--dir", folder).returncode == 0
    with zipfile.ZipFile("b.zip") as archive:
        assert [name for name in archive.namelist() if ".py" in name] == ["rules/taking.py"]
        assert b"secret" not in archive.read("manifest.json")
    Path("ran").unlink()
    done = cgtkb("reproduce", "b.zip", "--dir", "theirs", "--json")
    assert (json.loads(done.stdout)["ok"], Path("ran").exists()) == (None, False)
    Path("taking.py").write_text(TAKING.format(3))
    done = cgtkb("reproduce", "b.zip", "--dir", "theirs", "--rules", "taking.py")
    assert "your file of taking is not the bundle's" in done.stdout


def test_stored_rows_are_served_without_their_file(folder, client_of):
    tabulate(folder, TAKING.format(2), 4)
    client = client_of(folder)
    listed = {each["name"]: each for each in client.get("/api/v1/rulesets").json["rulesets"]}
    assert (listed["taking"]["rules"], listed["taking"]["playable"]) == ("Take up to 2.", False)
    assert "Take up to 2." in client.get("/misere/rulesets").text
    assert "1 row" in client.get("/tables/ruleset_positions?position=taking(4)").text
    assert client.get("/api/v1/misere?form=taking(4)").status_code == 400


def test_a_servers_pages_and_workers_play_a_loaded_ruleset(folder, client_of):
    rulesets.define("eating", moves=lambda row: [row[:i] for i in range(len(row))], rules="Eat.")
    client = client_of(folder)
    page = client.get("/misere?form=eating(abc)").text
    assert "Eat." in page
    assert "Move to eating(a), which wins" in page
    assert "tikzpicture" in client.get("/misere?form=eating(abc)&tikz=board").text
    for route in "sum?", "compare?universe=D&":
        page = client.get(f"/misere/{route}g=eating(abc)&h=domineering(2,3)", follow_redirects=True)
        assert page.request.args["h"] == "domineering(2,3)"
        assert "Eat. Domineering: Left covers" in page.text


def test_a_rebuild_keeps_a_damaged_file_since_it_may_hold_the_users_rows(folder):
    (folder / "rulesets.duckdb").write_bytes(b"what is left")
    loader = loader_for("rulesets")
    build(folder, loader, loader.requested("tiny", {}), rebuild=True, workers=1)
    assert [path.read_bytes() for path in folder.glob("*.damaged")] == [b"what is left"]
    assert faults(folder) == []
