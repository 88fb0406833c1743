import copy
import json
import subprocess
import sys
from dataclasses import replace
from functools import cache

import pytest

from kb.core.errors import OverBudget
from kb.sylver import Position, solve
from kb.sylver.certificates import certificate, tree
from kb.sylver.certificates.check.result import Rejected
from kb.sylver.search.session import SearchSession, working_in


@cache
def _certified(text, seconds):
    answer = solve(text, budget=seconds, book=False)
    return answer, json.dumps(tree.certify(Position.parse(text), answer))


def proof(text, seconds=60):
    return json.loads(_certified(text, seconds)[1])


def check(text, part):
    return certificate.check_tree(Position.parse(text), part)


@pytest.mark.parametrize(
    "text",
    [
        *("{}", "2", "3", "7", "35", "10 15", "4", "8 12", "6 9", "12 15 18", "4 6", "8 10 12"),
        *("8 10 22", "10 16 24 28", "8 30 34 52", "10 14", str(1009 * 1013), "4 6 100001 100003"),
    ],
)
def test_a_certificate_proves_all_that_its_answer_says(text):
    answer, checked = _certified(text, 60)[0], check(text, proof(text))
    assert (checked.outcome, checked.winning_moves) == (answer.outcome, answer.winning_moves)
    assert checked.winning_moves_complete == answer.winning_moves_complete
    assert checked.assumes == ()


def test_a_check_says_what_it_verified_and_how():
    said = " ".join(check("8 10 12", proof("8 10 12")).verified)
    assert all(
        words in said for words in ("closed set", "checker's automaton", "Quiet End Theorem")
    )


def test_a_check_keeps_within_its_memory():
    part = proof("8 10 22")
    with working_in(SearchSession(1000)), pytest.raises(OverBudget, match="memory"):
        check("8 10 22", part)


def test_a_check_loads_no_solver(tmp_path):
    (tmp_path / "proof.json").write_text(json.dumps(proof("8 10 22")))
    code = (
        "import json, sys; from kb.sylver import Position;"
        "from kb.sylver.certificates.certificate import check_tree as check;"
        "check(Position.of(8, 10, 22), json.load(open(sys.argv[1])));"
        "sys.exit(any(f'kb.sylver.{each}.kernels' in sys.modules"
        " for each in ('search', 'periodicity')))"
    )
    subprocess.run([sys.executable, "-c", code, tmp_path / "proof.json"], check=True)


def test_a_cited_step_is_reported_and_must_be_true():
    part = proof("16 26", 0)
    assert check("16 26", part).assumes == ("{16,26,88}",)
    part["steps"]["{16,26,88}"]["cited"] = "{8,14}"
    with pytest.raises(Rejected, match="no cited result"):
        check("16 26", part)
    forged = {"outcome": "P", "steps": {"{16}": {"outcome": "P", "cited": "{16}"}}, "members": {}}
    with pytest.raises(Rejected, match="no cited result"):
        check("16", forged)


@pytest.mark.parametrize("text", ["8 10 22", "12 15 18"])
@pytest.mark.parametrize("kind", ["steps", "members"])
def test_a_certificate_with_anything_removed_is_rejected(text, kind):
    for name in proof(text)[kind]:
        part = proof(text)
        del part[kind][name]
        with pytest.raises(Rejected):
            check(text, part)


def test_a_certificate_with_anything_added_is_rejected():
    part = proof("6 9")
    part["steps"]["{16}"] = {"outcome": "P", "theorem": "hutchings"}
    with pytest.raises(Rejected, match="no part of the proof"):
        check("6 9", part)


@pytest.mark.parametrize(
    ("old", "new"),
    [("8 10 22", "8 10 14"), ("4 6", "4 10"), ("6 9", "6 15"), ("7", "49"), ("8 12", "8 20")],
)
def test_a_certificate_with_its_root_changed_is_rejected(old, new):
    part = proof(old)
    with pytest.raises(Rejected, match="no step"):
        check(new, part)
    part["steps"][Position.parse(new).label] = part["steps"].pop(Position.parse(old).label)
    with pytest.raises(Rejected):
        check(new, part)


@pytest.mark.parametrize(
    ("text", "change", "fault"),
    [
        ("8 10 22", {"others": "short"}, "not short"),
        ("8 10 22", {"automaton": {"level": 100_001}}, "not followed to a period"),
        ("8 10 22", {"automaton": {"level": 2039, "period": 7}}, "even period"),
        ("8 10 22", {"others": None}, "no rule"),
        ("10 16 24 28", {"automaton": {"level": 23}}, "past a win"),
        ("10 16 24 28", {"winning_moves": [5]}, "13 wins"),
        ("10 16 24 28", {"winning_moves": [5, 7, 13]}, "7 does not win"),
        ("10 16 24 28", {"winning_moves": [5, 13, 20]}, "not a legal move"),
    ],
)
def test_a_forged_step_is_rejected(text, change, fault):
    part = proof(text)
    step = part["steps"][Position.parse(text).label]
    step |= change
    part["winning_moves"] = step.get("winning_moves", [])
    with pytest.raises(Rejected, match=fault):
        check(text, part)


def test_a_wrong_period_is_rejected():
    part = proof("8 10 22")
    part["steps"]["{8,10,22}"]["automaton"]["period"] += 2
    with pytest.raises(Rejected, match="does not come again"):
        check("8 10 22", part)


def test_a_period_cannot_hide_a_late_winning_move():
    part = proof("8 30 34 52")
    assert 393 in part["winning_moves"]
    forged = {"outcome": "P", "others": "automaton", "automaton": {"level": 101, "period": 16}}
    part["steps"]["{8,30,34,52}"] = forged
    with pytest.raises(Rejected, match=r"393 wins|does not come again"):
        check("8 30 34 52", part | {"outcome": "P", "winning_moves": []})


def test_a_shape_that_is_n_is_rejected():
    steps = {"{4,6,1003,1005}": {"outcome": "P", "shape": "automaton"}}
    with pytest.raises(Rejected, match="is N"):
        check("4 6 1003 1005", {"outcome": "P", "steps": steps, "members": {}})


@pytest.mark.parametrize(
    ("text", "outcome", "theorem"),
    [
        ("3", "P", "hutchings"),
        ("25", "P", "hutchings"),
        (str(2**89 - 1), "P", "hutchings"),
        (str(2**89 - 1), "N", "prime factor"),
        ("16", "N", "prime factor"),
        ("2 3", "N", "ender"),
        ("4 5 11", "N", "ender"),
        ("8 12 14 18", "P", "pairing"),
    ],
)
def test_a_theorem_is_not_applied_outside_its_conditions(text, outcome, theorem):
    steps = {Position.parse(text).label: {"outcome": outcome, "theorem": theorem}}
    with pytest.raises(Rejected, match="does not make"):
        check(text, {"outcome": outcome, "steps": steps, "members": {}})


@pytest.mark.parametrize("text", ["2", "3"])
def test_2_and_3_are_not_p_for_being_short(text):
    steps = {f"{{{text}}}": {"outcome": "P", "others": "short"}}
    with pytest.raises(Rejected, match=r"\{2,3\}"):
        check(text, {"outcome": "P", "steps": steps, "members": {}})


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


@pytest.mark.parametrize("junk", [None, True, -1, 1.5, "x", [[]], {"a": []}])
def test_junk_anywhere_is_rejected(junk):
    original = proof("8 10 12")
    for path in places(original):
        if path and (path[0] != "members" or len(path) == 1):
            holder = part = copy.deepcopy(original)
            for key in path[:-1]:
                holder = holder[key]
            holder[path[-1]] = junk
            with pytest.raises(Rejected):
                check("8 10 12", part)


def test_a_false_answer_gets_no_certificate():
    position, answer = Position.of(8, 10, 12), solve("8 10 12", budget=60)
    for false in {"outcome": "P", "winning_moves": ()}, {"winning_moves": (7,)}:
        with pytest.raises(Rejected):
            tree.certify(position, replace(answer, **false))


def test_a_position_with_g_1_that_is_too_wide_for_a_closed_set_gets_a_tree():
    position = Position.of(4, 10, 10**20 + 1)
    _, checked = certificate.check(certificate.certify(position, solve(position, budget=60)))
    assert checked.winning_moves == (10**20 - 1,)


def test_a_period_is_checked_at_the_level_that_is_claimed_however_high():
    part = proof("8 10 12 14")
    claim = part["steps"]["{8,10,12,14}"]["automaton"]
    claim["level"] = 1_000_000_001
    assert "1,000,000,0" in " ".join(check("8 10 12 14", part).verified)
    claim["period"] += 2
    with pytest.raises(Rejected, match="does not come again"):
        check("8 10 12 14", part)
