"""Reading kept solves back from their files, and from the index."""

import json
from dataclasses import replace

import pytest

from kb.store import json_files
from kb.store.datasets import Store
from kb.sylver import Position, lookup, solve
from kb.sylver.stored import records, sources, user_results
from kb.text import jsontext
from tests import keeping


@pytest.mark.parametrize(
    "odd", [7, 2**53 + 1, 2**63 + 1, 2**64 + 1, 10**999 + 1], ids=int.bit_length
)
def test_an_answer_is_read_back_whole_whatever_the_size_of_its_numbers(tmp_path, odd):
    answer = solve(Position.of(odd, odd + 2), budget=0)
    keeping.keep(tmp_path, answer)
    assert keeping.read(tmp_path, Position.of(odd, odd + 2), citations=True, book=True) is not None
    found = lookup(Position.of(odd, odd + 2), folder=tmp_path, budget=0)
    assert replace(found, basis=answer.basis) == answer


@pytest.mark.parametrize(
    "damage",
    [
        {"genus": "x"},
        {"genus": 4.5},
        {"genus": 1e30},
        {"genus": True},
        {"outcome": "Q"},
        {"winning_moves": None},
        {"winning_moves_complete": "perhaps"},
        {"pairs": [[2, 3, 4]]},
        {"basis": {"kind": "computed"}},
    ],
    ids=str,
)
def test_a_value_of_the_wrong_kind_is_reported_as_damage(tmp_path, damage):
    (path := tmp_path / "solves" / "sylver-4-5-7.json").parent.mkdir()
    record = {"version": 1, "answers": [json.loads(jsontext.dumps(solve("4 5 7", budget=60)))]}
    record["answers"][0] |= damage
    path.write_text(json.dumps(record))
    assert keeping.read(tmp_path, Position.of(4, 5, 7), citations=True, book=True) is None
    (notice,) = user_results.kept_in(tmp_path).faults
    assert "it is damaged" in notice


def test_a_new_process_reads_only_the_records_that_its_index_lacks(tmp_path, monkeypatch):
    load, loaded = records.load, []
    monkeypatch.setattr(json_files, "_WORTH_SAVING", 0)
    monkeypatch.setattr(
        records, "load", lambda path: loaded.append(path.name.split(".")[0]) or load(path)
    )

    def keep(*numbers):
        keeping.keep(tmp_path, solve(Position.of(*numbers), budget=60))

    def afresh():
        user_results.files_in.cache_clear()
        loaded.clear()
        knowledge = sources.knowledge(Store(tmp_path), citations=False, book=False)
        return {each.label: knowledge.of(each) for each in knowledge.positions()}

    keep(4, 5)
    keep(4, 7)
    keeping.keep(tmp_path, solve(Position.of(2**64 + 1, 2**64 + 3), budget=0))
    (tmp_path / ".solves.index").unlink()
    known = afresh()
    assert (known["{4,5,11}"].outcome, len(loaded)) == ("P", 3)
    assert (afresh(), loaded) == (known, [])

    keep(5, 6)
    keeping.file_of(tmp_path, "{4,5}").unlink()
    keeping.file_of(tmp_path, "{4,7}").write_text("damaged")
    known = afresh()
    assert loaded == ["sylver-4-7", "sylver-5-6"]
    assert {"{4,5}", "{4,5,11}", "{4,7}", "{5,6}", "{5,6,19}"} & set(known) == {"{5,6}", "{5,6,19}"}

    index = tmp_path / ".solves.index"
    index.write_bytes(index.read_bytes().replace(b'"P"', b'"N"'))
    assert (afresh(), len(loaded)) == (known, 3)
