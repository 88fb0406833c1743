"""The lookups, through the library, the routes and the commands."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from kb import misere
from kb.core.errors import OverBudget
from kb.core.memory import capped
from kb.misere import Form
from kb.misere.forms import notation
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import at_least
from kb.misere.lookups import forms, sql_functions, sums
from kb.misere.plain import Plain
from kb.store.datasets import Store
from tests.misere_forms import living_forms

HUGE = "domineering(4,4) + domineering(4,4) + domineering(4,4)"


def test_a_form_has_the_fields_of_the_paper(get):
    answer = get("misere", form="{ 0 | * }").json
    assert (answer["form"], answer["outcome"], answer["conjugate"]) == ("{0|*}", "R", "{*|0}")
    assert (answer["tipping"], answer["basis"]["kind"]) == ({"l": 2, "n": 1, "r": 0}, "stored")
    assert answer["strip"]["outcomes"][-answer["strip"]["first"] :][:4] == "RPNR"
    assert answer["right_options"] == [
        {"form": "*", "outcome": "P", "winning": True, "positions": []}
    ]
    assert [name for name, each in answer["universes"].items() if each["invertible"]] == ["D"]


def test_outside_a_universe_there_is_a_simplest_form_and_no_verdict_on_invertibility(get):
    for text, kind, simplest in ("{-1|.}", "stored", "0"), ("{.|#,1}", "computed", "0"):
        answer = get("misere", form=text).json
        inside = answer["universes"]["E"]
        assert (inside["member"], inside["simplest"], inside["invertible"]) == (
            False,
            simplest,
            None,
        )
        assert answer["basis"]["kind"] == kind


def test_stored_and_computed_answers_agree(ask, folder):
    store = Store(folder)
    for (label,) in ask("SELECT form FROM misere_forms ORDER BY hash(form) LIMIT 30"):
        stored = forms.stored(store, forms.parse(label, None))
        assert "computed" not in stored.basis.detail
        assert replace(forms.compute(forms.parse(label, None), 60), basis=stored.basis) == stored


def test_without_misere_modulo_a_stored_form_has_the_same_fields(folder, tmp_path):
    shutil.copy(folder / "misere.duckdb", tmp_path)
    for text in "{0|*}", "{.|{.|{1,{-2|0}|.}}}", "domineering(2,2)":
        whole, partly = misere.lookup(text, folder=folder), misere.lookup(text, folder=tmp_path)
        assert (partly.basis.kind, "computed" in partly.basis.detail) == ("stored", True)
        assert replace(partly, basis=whole.basis) == whole


def test_misere_modulo_agrees_with_misere_simplest_on_every_member(ask):
    columns = "form, universe, simplest, left_strong, right_strong"
    members = f"SELECT {columns} FROM misere_modulo WHERE member"
    others = f"SELECT {columns} FROM misere_simplest"
    assert ask(f"({members} EXCEPT ALL {others}) UNION ALL ({others} EXCEPT ALL {members})") == []


def test_with_nothing_built_every_lookup_is_computed(tmp_path):
    answers = (
        misere.lookup(-1, folder=tmp_path),
        misere.lookup_sum(1, "-1", folder=tmp_path),
        misere.lookup_comparison("{*,0,1,-1|*,0,1,-1}", "{*,0,1,-1|0,1,-1}", "B", folder=tmp_path),
        misere.lookup_group(misere.E, 2, folder=tmp_path),
    )
    assert {answer.basis.kind for answer in answers} == {"computed"}
    assert "upper bound" in answers[-1].statement


def test_a_sum_names_the_lemmas_that_predict_it(get):
    answer = get("misere/sum", g="-2", h="{0|1}").json
    assert (answer["outcome"], answer["p_free"]) == ("L", True)
    assert (answer["predicted"]["outcomes"], answer["predicted"]["lemmas"]) == (
        ["L"],
        ["3.15", "3.17"],
    )
    answer = get("misere/sum", g="{.|{1|1}}", h="{-1|-1}").json
    assert (answer["outcome"], answer["p_free"], answer["predicted"]) == ("P", False, None)


@pytest.mark.parametrize(
    ("g", "h", "universe", "relation"),
    [
        ("1 -1", "0", "B", "="),
        ("1 -1", "0", "M", "incomparable"),
        ("{-1|*}", "0", "E", ">"),
        ("{.|0,1}", "0", "B", "<"),
        ("{*,0,1,-1|*,0,1,-1}", "{*,0,1,-1|0,1,-1}", "B", "<"),
        ("{#,0|*}", "{0|*}", "D", ">"),
        ("12", "13", "D1", "incomparable"),
    ],
)
def test_a_failed_comparison_comes_with_a_form_that_tells_the_two_apart(
    get, g, h, universe, relation
):
    answer, plain = get("misere/compare", g=g, h=h, universe=universe, budget=60).json, Plain()
    assert answer["relation"] == relation
    assert (answer["not_ge"] is None, answer["not_le"] is None) == (
        relation in "=>",
        relation in "=<",
    )
    for name, order in ("not_ge", 1), ("not_le", -1):
        if answer[name]:
            x = Form.parse(answer[name])
            outcomes = [plain.outcome(Form.parse(each), x) for each in (g, h)]
            assert plain.is_member(x, universe)
            assert outcomes == list(answer[f"{name}_outcomes"].values())
            assert not at_least(*outcomes[::order])


def test_the_witness_is_the_smallest_stored_form_that_serves(ask, folder):
    members = ask("SELECT form FROM misere_simplest WHERE universe = 'E' ORDER BY edges")
    members, plain = [Form.parse(label) for (label,) in members], Plain()
    sizes = set()
    for pair in ask(
        """SELECT g, h FROM misere_order WHERE universe = 'E' AND length(not_ge) > 20
           ORDER BY md5(g || h) LIMIT 6"""
    ):
        g, h = map(Form.parse, pair)
        serving = (x for x in members if not at_least(plain.outcome(g, x), plain.outcome(h, x)))
        least = next(serving, None)
        found = Form.parse(misere.lookup_comparison(g, h, "E", folder=folder, budget=60).not_ge)
        assert least is None or found.edges <= least.edges
        sizes.add(least and least.edges)
    assert sizes & {7, 8, 9}


@pytest.mark.parametrize(
    ("route", "given", "status", "words"),
    [
        ("misere", {"form": "{0|"}, 400, "after character 3"),
        ("misere", {"form": "{0|1|2}"}, 400, "'|' at character 5"),
        ("misere", {"form": "1000000"}, 413, "1,000"),
        ("misere", {"form": "{" * 10_000 + "|}" * 10_000}, 413, "200 deep at character 201"),
        ("misere/sum", {"g": "1", "h": "{"}, 400, "the form h ends"),
        ("misere/sum", {"g": "1"}, 400, "h is missing"),
        ("misere/compare", {"g": "1", "h": "1", "universe": "Z"}, 400, "no universe 'Z'"),
        ("misere/set", {"forms": "1, {0|"}, 400, "after character 6"),
        ("misere/set", {"forms": "1", "terms": "0"}, 400, "terms must be"),
        ("misere/set", {"forms": "1", "conjugates": "maybe"}, 400, "conjugates must be"),
        ("misere/set", {"forms": "1", "g": "1"}, 400, "both g and h"),
        ("misere/group", {"universe": "M"}, 400, "D1, E or B"),
    ],
)
def test_bad_input_is_refused_with_its_place(get, route, given, status, words):
    response = get(route, **given)
    assert response.status_code == status
    assert words in response.json["error"]["message"]


def test_what_outgrows_the_budget_is_unknown_and_what_is_cheap_is_still_given(get):
    for route, given, field in (
        ("misere", {"form": HUGE}, "outcome"),
        ("misere/sum", {"g": HUGE, "h": HUGE}, "outcome"),
        ("misere/compare", {"g": HUGE, "h": "0", "universe": "B"}, "relation"),
        ("misere/set", {"forms": HUGE}, "outcome_stable"),
    ):
        answer = get(route, **given, budget=0.05).json
        assert (answer["basis"]["kind"], answer[field]) == ("unknown", None)
    answer = get("misere", form="1000", budget=0).json
    assert (answer["basis"]["kind"], answer["outcome"], answer["edges"]) == ("unknown", "R", 1000)


def test_a_sum_that_outgrows_the_memory_is_unknown_and_leaves_nothing_behind(monkeypatch):
    monkeypatch.setattr(sums, "Workspace", lambda: Workspace(5 << 20))
    question = notation.parse("domineering(3,4)"), notation.parse("domineering(3,4) + *9")
    sums.compute(question, 60)
    alive, blocks = living_forms(), sys.getallocatedblocks()
    answer = sums.compute(question, 60)
    assert (answer.basis.kind, answer.sum) == ("unknown", None)
    assert "memory" in answer.basis.detail
    assert living_forms() <= alive
    assert sys.getallocatedblocks() < blocks + 5_000


def test_an_sql_function_that_outgrows_the_memory_fails_as_over_budget():
    add = next(each.function for each in sql_functions.FUNCTIONS if each.name == "misere_add")
    with pytest.raises(OverBudget) as raised, capped(1):
        add(["1", "*40"], ["1", "*40"])
    assert raised.value.reason == "memory"


def run(folder, *arguments, python=()):
    command = [sys.executable, *python, "-m", "service", *arguments, "--dir", str(folder)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)


def test_a_negative_integer_is_a_form_and_a_stored_lookup_loads_no_heavy_library(folder, get):
    done = run(folder, "misere", "-1", "--json", python=["-X", "importtime"])
    assert json.loads(done.stdout) == get("misere", form="-1").json
    assert not {"numba", "sympy", "lark"} & set(done.stderr.split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["misere", "*", "+", "*"], "{*|*} is N: the player to move wins."),
        (["misere-sum", "-2", "{0|1}"], "Lemma 3.17: o(G) = L, o(H) = R and n(G) = 2 = 2 = l(H)"),
        (["misere-compare", "{.|0,1}", "0", "B"], "G < H modulo B."),
        (["misere-set", "{.|2}", "{-1|.}", "--g", "-1", "--h", "0"], "FAILS: the sum is not N"),
        (["misere-set", "0"], "generators             none"),
        (["misere-group", "D1", "--terms", "1"], "44, which take 44 values"),
        (["misere-group", "D1"], "is a quotient of Z^16 × (Z/2)^3. This is an upper bound"),
    ],
)
def test_each_command_prints_its_verdict(folder, arguments, words):
    done = run(folder, *arguments)
    assert (done.returncode, words in done.stdout) == (0, True)
