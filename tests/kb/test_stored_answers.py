"""On every subject a stored answer is the computed one, whether a query or an index reads it."""

import json
import shutil
from dataclasses import replace

import pytest

import kb
from kb.registry import LOOKUPS
from kb.store import indexes
from kb.store.datasets import Store
from kb.text import jsontext

SAMPLES = [
    ("sylver", "SELECT position FROM sylver_positions"),
    ("sylver", "SELECT position FROM sylver_enders"),
    ("groups", 'SELECT label AS "group" FROM groups WHERE group_order > 1'),
    ("groups", 'SELECT name AS "group" FROM groups WHERE name NOTNULL AND group_order > 1'),
    ("misere", "SELECT form FROM misere_forms"),
    ("misere/sum", "SELECT g, h FROM misere_sums"),
    ("misere/sum", "SELECT g, h FROM misere_day2_sums"),
    ("misere/sum", "SELECT h AS g, g AS h FROM misere_day2_sums"),
    ("misere/compare", "SELECT g, h, universe FROM misere_order WHERE relation IN ('=', '>')"),
    ("misere/compare", "SELECT g, h, universe FROM misere_order"),
    ("misere/compare", "SELECT form AS g, '*' AS h, 'E' AS universe FROM misere_forms"),
]


def sample(folder, query):
    with kb.connect(folder) as connection:
        rows = connection.execute(f"FROM ({query}) AS t ORDER BY hash(t) LIMIT 25")
        names = [column[0] for column in rows.description]
        return [dict(zip(names, row, strict=True)) for row in rows.fetchall()]


@pytest.mark.parametrize(("route", "query"), SAMPLES)
def test_a_stored_answer_has_the_fields_of_a_computed_one(tiny, tmp_path, route, query):
    folder = tiny
    if "sylver_enders" in query:  # The census would answer first.
        (folder := tmp_path / "enders").mkdir()
        shutil.copy(tiny / "enders.duckdb", folder)
    lookup, queried, indexed = LOOKUPS[route], Store(folder), Store(folder, resident=True)
    questions = list(map(lookup.question, sample(tiny, query)))
    held = [(each, answer) for each in questions if (answer := lookup.stored(queried, each))]
    # A comparison is computed if a value is born after day 2, or the stored witness is large.
    assert len(held) > 5 if route == "misere/compare" else len(held) == len(questions) > 5
    for question, stored in held:
        computed = lookup.compute(Store(tmp_path), question, 60)
        assert (stored.basis.kind, computed.basis.kind == "stored") == ("stored", False)
        assert replace(computed, basis=stored.basis) == stored == lookup.stored(indexed, question)
        assert jsontext.encoded(stored).decode() == jsontext.dumps(stored)


def test_an_index_tells_apart_keys_with_one_hash(tiny, monkeypatch):
    monkeypatch.setattr(indexes, "crc32", len)
    rows = indexes.KeyedRows("groups", "groups/row.sql", ("group_order", "group_id"))
    queried, indexed = Store(tiny), Store(tiny, resident=True)
    for key in (8, 1), (8, 5), (16, 11), (1, 1):
        assert list(map(tuple, rows.find(indexed, *key))) == rows.find(queried, *key) != []
    assert not rows.find(indexed, 8, 6)


@pytest.mark.parametrize("value", [[2**53, -(2**53) - 1, 10**30], "é\ud800\n", {"a": (None, True)}])
def test_the_quick_encoder_writes_the_same_json(value):
    assert jsontext.encoded(value) == jsontext.dumps(value).encode()
    assert len(json.loads(jsontext.encoded(value))) == len(value)
