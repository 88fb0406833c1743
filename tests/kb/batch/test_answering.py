"""A batch gives the rows of single lookups, in order, whether it joins, reads or computes them."""

import csv
import io
import json
import random
import threading

import pytest

import kb
from kb.answers import Answerer, Answers, as_json
from kb.batch import answers, local
from kb.core.errors import BadInput
from kb.registry import LOOKUPS
from kb.store.datasets import Store
from kb.text import jsontext, spreadsheet


def positions(tiny):
    """Stored positions in many spellings, among lines that no join can answer."""
    query = "SELECT generators FROM sylver_positions ORDER BY genus > 4, hash(position) LIMIT 600"
    with kb.connect(tiny) as connection:
        stored = [numbers for (numbers,) in connection.execute(query).fetchall()]
    chance, lines = random.Random(0), ["1 5", "{4,6}", "4 x", "=2,3", "2 3 100", "2 35", "0 2 3"]
    for numbers in stored:
        more = [sum(chance.choices(numbers, k=chance.randint(1, 2))) for _ in range(3)]
        named = numbers + more[: chance.choice((0, 0, 3))]
        text = chance.choice((",", " ")).join(map(str, chance.sample(named, len(named))))
        lines.append(chance.choice(("{{{}}}", '"{}"', "<{}>")).format(text))
    chance.shuffle(lines)
    return ["2 3", *lines]


def test_a_join_gives_the_rows_of_single_lookups(tiny, tmp_path, monkeypatch):
    lines = positions(tiny)
    (path := tmp_path / "list.txt").write_text("\n".join(lines))
    places, _ = LOOKUPS["sylver"].joined(Store(tiny, resident=True), lines)
    assert 150 < len(places) < len(lines)
    monkeypatch.setattr(answers, "_LINES_A_JOIN", 300)
    joined = kb.answer_list("sylver", path, folder=tiny, budget=60)
    monkeypatch.setattr("kb.answers.WORTH_AN_INDEX", 10**6)
    assert joined == kb.answer_list("sylver", path, folder=tiny, budget=60)
    rows = list(csv.DictReader(io.StringIO(joined)))
    assert [int(row["line"]) for row in rows] == list(range(1, len(lines) + 1))
    assert {row["input"] for row in rows if row["error"]} >= {"4 x", "0 2 3"}


def test_a_join_of_forms_gives_the_answers_of_single_lookups(standard_with):
    store, lookup = (
        Store(standard_with("misere", "misere_modulo"), resident=True),
        LOOKUPS["misere"],
    )
    stored = store.open("misere").columns("misere_forms", "form")
    texts = ["{0|", "*9", *{x for (x,) in stored[:50] + random.Random(0).sample(stored, 400)}]
    places, fields = lookup.joined(store, texts)
    assert sorted(places) == list(range(2, len(texts)))
    for place, text in zip(places, as_json(Answers(places, fields, [])), strict=True):
        alone = lookup.stored(store, lookup.question({"form": texts[place]}))
        expected = json.loads(jsontext.dumps(alone))
        assert dict.fromkeys(expected) | json.loads(text) == expected


@pytest.mark.parametrize("count", [1, 7, 8, 9])
def test_a_join_answers_a_few_stored_lines_as_it_does_many(tiny, count):
    """Positions are packed eight to a byte, and {2,3} has no option to search for."""
    store, join = Store(tiny, resident=True), LOOKUPS["sylver"].joined
    stored = ["2 3", "4 5", "3 4", "2 7", "3 5 7", "4 5 6", "2 5", "3 5", "4 6 7", "4 5 11"]
    _, many = join(store, stored)
    places, few = join(store, [*stored[:count], "31 37"])
    assert (places, join(store, ["31 37"]).places) == (list(range(count)), [])
    assert {x: list(few[x]) for x in few} == {x: list(many[x])[:count] for x in many}


@pytest.mark.parametrize(
    "line",
    [
        "{4,5,11}",
        '"{4, 5}"',
        "4  5 11",
        "16.10",
        "{,}",
        "{4, 5}",
        "4 ",
        "{*,{.|0}|-1}",
        "{0|},{|0}",
    ],
)
def test_a_line_that_is_plainly_one_cell_is_read_as_any_other(line):
    assert list(spreadsheet.Sheet(line).records()) == [spreadsheet._record(1, line, ",")]


def test_lines_are_computed_side_by_side_and_come_back_in_order():
    last_is_done = threading.Event()

    def compute(number):
        if number == 1:
            assert last_is_done.wait(60)
        if number == 9:
            last_is_done.set()
        if number == 5:
            raise BadInput("five")
        return f"computed {number}"

    answerer = Answerer(None, lambda n: None if n % 2 else f"read {n}", compute, workers=2)
    first, *rest = answerer.runs("0123456789", int)
    assert first[0] == "read 0"
    expected = ["five" if n == 5 else f"{'computed' if n % 2 else 'read'} {n}" for n in range(10)]
    assert [str(each) for run in (first, *rest) for each in run] == expected


def test_worker_processes_give_the_same_rows(tiny, tmp_path, monkeypatch):
    (path := tmp_path / "list.txt").write_text("0\n*3 + 1\n{0|\n{#|2}\n*\ndomineering(2,4)")
    alone = kb.answer_list("misere", path, folder=tiny, budget=60)
    monkeypatch.setattr(local, "_SECONDS_TO_START", 0)
    assert kb.answer_list("misere", path, folder=tiny, budget=60, workers=2) == alone
    kinds = [row["basis_kind"] for row in csv.DictReader(io.StringIO(alone))]
    assert kinds == ["stored", "computed", "", "computed", "stored", "computed"]
