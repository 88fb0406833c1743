"""Steps that are left to the checker's own search, or to another certificate."""

import json

import pytest

from kb.core.errors import OutOfMemory
from kb.core.memory import Memory
from kb.sylver import Position, solve
from kb.sylver.certificates import files
from kb.sylver.certificates.certificate import certify, check
from kb.sylver.certificates.check import closed_set
from kb.sylver.certificates.check.result import Checked, Rejected, Unresolved
from kb.sylver.certificates.check.search import OwnSearch
from kb.sylver.certificates.collection import Collection
from kb.sylver.certificates.tree import knowledge_of
from kb.sylver.compute.computation import keeping_prover, prove
from kb.sylver.search.solver import Search
from tests import definitions

INNER, OUTER = Position.of(8, 10, 12, 14), Position.of(8, 10, 22)


def small(position, references=(), known=None):
    with keeping_prover() as provers:
        answer = prove(position, knowledge_of(references if known is None else known))
    return certify(position, answer, next(iter(provers), None), references)


def test_the_checkers_search_meets_the_definitions():
    search = OwnSearch(Memory())
    for legal in definitions.all_positions(8):
        if legal:
            reply = search.reply(closed_set.gaps(definitions.generators(legal)))
            assert reply in (definitions.winning_moves(legal) or [0])


@pytest.mark.parametrize(
    "numbers", [(13, 16, 140), (4, 6, 301, 303), (4, 10, 197, 199), (6, 9, 263), (8, 12, 129, 131)]
)
def test_the_checkers_search_agrees_with_the_solver_on_wide_positions(numbers):
    legal, search = closed_set.gaps(numbers), OwnSearch(Memory())
    for move in closed_set.moves(legal)[::-7]:
        option = closed_set.after(legal, move, "")
        assert bool(search.reply(option)) == bool(Search(compiled=True).reply(int(option)))


def test_the_checkers_search_keeps_within_its_memory():
    with pytest.raises(OutOfMemory):
        OwnSearch(Memory(100_000)).reply(closed_set.gaps([13, 16, 140]))


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        ({"outcome": "N", "winning_moves": [19, 24]}, None),
        ({"outcome": "N", "winning_moves": [19]}, "24 wins"),
        ({"outcome": "N", "winning_moves": [19, 20, 24]}, r"in \{7,9,20\}, search shows"),
        ({"outcome": "P"}, "(19|24) wins"),
    ],
)
def test_a_step_by_search_holds_only_with_the_true_winning_moves(step, fault):
    wins = step.get("winning_moves", [])
    steps = {f"{{7,9,{move}}}": {"outcome": "P", "others": "search"} for move in wins}
    proof = step | {"steps": steps | {"{7,9}": step | {"others": "search"}}, "members": {}}
    given = {"position": "{7,9}", "outcome": step["outcome"], "proof": proof}
    if fault:
        with pytest.raises(Rejected, match=fault):
            check(given)
    else:
        assert check(given)[1].winning_moves_complete


def test_a_large_position_with_g_1_gets_a_step_and_no_closed_set():
    position = Position.of(16, 21, 156)
    proof = certify(position, solve(position, budget=0))["proof"]
    assert proof["steps"] == {position.label: {"outcome": "P", "others": "search"}}


def test_a_certificate_is_written_from_the_prover_with_no_more_work():
    with keeping_prover() as provers:
        answer = prove(OUTER)
    before = provers[0].automaton.work
    assert check(certify(OUTER, answer, provers[0]))[1].outcome == "P"
    assert provers[0].automaton.work == before > 0


def test_what_a_prover_only_took_as_known_is_proved_in_the_certificate():
    _, checked = check(small(OUTER, known=[INNER, Position.of(4, 6)]))
    assert (checked.outcome, checked.rests_on) == ("P", ())


def test_a_reference_is_accepted_only_with_a_certificate_of_the_same_outcome():
    outer = small(OUTER, [INNER])
    assert outer["proof"]["steps"][INNER.label] == {"outcome": "P", "by": "certificate"}
    with pytest.raises(Unresolved, match=r"not found: \{8,10,12,14\}"):
        check(outer)
    with pytest.raises(Rejected, match="to be P, and it is N"):
        check(outer, lambda label: Checked("N"))
    _, checked = check(outer, lambda label: Checked("P", assumes=("{8,14}",)))
    assert (checked.rests_on, checked.assumes) == ((INNER.label,), ("{8,14}",))
    outer["proof"]["steps"] = {OUTER.label: {"outcome": "P", "by": "certificate"}}
    with pytest.raises(Rejected, match="rests on itself"):
        check(outer, lambda label: Checked("P"))


def test_a_reference_is_found_beside_the_file_under_any_name_and_is_checked(tmp_path):
    outer, inner = tmp_path / "outer.json", small(INNER)
    files.write(outer, small(OUTER, [INNER]))
    (tmp_path / "notes.json").write_text("[]")
    with pytest.raises(Unresolved):
        Collection([outer], 1 << 20).check(outer)
    files.write(tmp_path / "any name.json.gz", inner)
    assert Collection([outer], 1 << 20).check(outer)[1].rests_on == (INNER.label,)
    inner["proof"]["steps"][INNER.label]["automaton"]["period"] += 2
    files.write(tmp_path / "any name.json.gz", inner)
    with pytest.raises(Rejected, match=r"any name\.json\.gz: .* does not come again"):
        Collection([outer], 1 << 20).check(outer)


def test_the_command_checks_a_folder_and_names_what_is_missing(tmp_path, cgtkb):
    files.write(tmp_path / "a.json", small(OUTER, [INNER]))
    files.write(tmp_path / "b.json", small(Position.of(6, 9)))
    run = cgtkb("check", tmp_path)
    assert (run.returncode, "{6,9} is P" in run.stdout) == (1, True)
    assert "a.json: the certificate is neither accepted nor rejected" in run.stderr
    files.write(tmp_path / "c.json", small(INNER))
    run = cgtkb("check", tmp_path, "--json")
    said = [json.loads(line)["rests_on"] for line in run.stdout.splitlines()]
    assert (run.returncode, said) == (0, [[INNER.label], [], []])
