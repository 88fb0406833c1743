import itertools
import subprocess
import sys

import pytest

from kb.groups import Position, lookup, solve
from kb.groups.lookups import compute
from kb.groups.lookups.stored import Question
from kb.groups.notation.groups import parse_group

M11 = "(1,2,3,4,5,6,7,8,9,10,11),(3,7,11,8)(4,10,5,6)"


@pytest.mark.parametrize(
    ("group", "moves", "generated"),
    [
        ("Z6", ["a^4", "a^3"], ["0 2 4", "0 1 2 3 4 5"]),
        ("D4", ["r^2", "e", "f", "r"], ["e r^2", "e r^2", "e r^2 f r^2f", None]),
        ("D5", ["e", "r^2", "f"], ["e", "e r r^2 r^3 r^4", None]),
    ],
)
def test_the_games_of_the_slides_replay(group, moves, generated):
    for count, members in enumerate(generated, 1):
        answer = solve(group, moves[:count])
        assert " ".join(answer.generated) == members or answer.generated_order == answer.group_order
        assert (answer.dng is None) == (count == len(moves))
    assert (answer.gen.nim_value, answer.gen.legal_moves, answer.structure.current) == (0, (), None)
    last = Position.parse(group, moves[-1]).chosen[0]
    assert last in solve(group, moves[:-1]).gen.winning_moves


@pytest.mark.parametrize("text", ["S7", "A7", M11])
def test_large_groups_are_computed_within_the_budget(text):
    answer = solve(text, budget=30)
    assert (answer.basis.kind, answer.group_id) == ("computed", None)
    assert (answer.gen.nim_value, answer.gen.winning_moves, answer.dng.nim_value) == (1, ("()",), 0)


@pytest.mark.parametrize("text", ["Z2^10 x S3", "Z2^6 x S5"])
def test_a_group_that_outlasts_the_budget_is_unknown(text):
    answer = solve(text, budget=0.5)
    assert (answer.basis.kind, answer.gen.outcome) == ("unknown", None)
    assert answer.group_order == parse_group(text).order


@pytest.mark.parametrize(
    "text", ["Z3 x A4 x Z2", "Z11 x S3", "Z2 x D17", "65.1", "Dic17", "Z5 x D7"]
)
def test_a_stored_row_is_told_in_the_notation_asked_for(built, text):
    stored, computed = lookup(text, folder=built), solve(text, budget=30)
    assert (stored.basis.kind, computed.basis.kind) == ("stored", "computed")
    assert (stored.gen, stored.dng, stored.label) == (computed.gen, computed.dng, computed.label)
    assert (stored.barnes_witness is None) == (computed.barnes_witness is None)


def test_a_stored_lookup_imports_no_numba(built):
    program = (
        "import sys; from kb.groups import lookup\n"
        "for text in 'D4', 'A5', 'Z11 x S3', '64.1':\n"
        "    assert lookup(text, folder=sys.argv[1]).basis.kind == 'stored'\n"
        "assert lookup('S4', '(1,2)').gen.outcome and 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, built], check=True)


def test_the_diagram_and_the_table_come_with_a_small_group(monkeypatch):
    answer = solve("S3", "(1,2)")
    assert [each.subgroup_order for each in answer.structure.classes] == [1, 2, 2, 2, 3]
    assert answer.structure.classes[answer.structure.current].generators == ("(1,2)",)
    names, products = answer.cayley_table.elements, answer.cayley_table.products
    assert names[products[names.index("(1,2)")][names.index("(1,3)")]] == "(1,2,3)"
    assert solve("D37").structure is None
    assert len(solve("D37", diagram=True, budget=30).structure.classes) == 39
    monkeypatch.setattr(compute, "MOST_DRAWN_CLASSES", 38)
    assert "more than 38 classes" in solve("D37", diagram=True, budget=30).basis.detail


@pytest.mark.parametrize(
    ("group", "chosen"),
    [("Z3 x S5", "[1,()]"), ("(1,2,3,4,5),(1,2)", "(1,2)"), ("M12", ""), ("SD128", "a")],
)
def test_a_later_stop_never_gives_less(group, chosen, monkeypatch):
    """The clock counts its readings, so that the budget ends at every stage in turn."""
    whole, known = solve(group, chosen, budget=60), set()
    monkeypatch.setattr(compute, "_READING_SECONDS", 0)
    for seconds in (1.5**k for k in range(30)):
        readings = itertools.count()
        monkeypatch.setattr("kb.core.budget.now", readings.__next__)
        monkeypatch.setattr(compute, "now", readings.__next__)
        answer = compute.compute(None, Question.parse(group, chosen), seconds)
        facts = {
            **vars(answer),
            "basis": None,
            "gen": answer.gen.outcome,
            "dng": answer.dng.outcome,
        }
        assert known <= (known := {item for item in facts.items() if item[1] is not None})
        if answer == whole:
            break
    assert (answer, seconds > 10) == (whole, True)


def test_cheap_facts_survive_any_stop(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    question = Question.parse("Z3 x S5", "[1,()]")
    stopped = [compute.compute(None, question, 0), compute.unfinished(question, "it was lost")]
    monkeypatch.setattr("kb.groups.kernels.pipeline.of_group", exhausted)
    for answer in *stopped, compute.compute(None, question, 60):
        assert (answer.basis.kind, answer.label) == ("unknown", "360.119")
        assert (answer.chosen, answer.generated_order) == (("[1,()]",), 3)
    solved = solve("D37", diagram=True, budget=60)
    assert solved.gen.nim_value == 3
    assert solved.basis.detail.endswith("; the diagram is left out, as the memory ran out")
