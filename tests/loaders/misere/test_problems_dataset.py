"""The tables on the open problems, and their saved queries, against references and plain play."""

import random
import shutil
from functools import reduce

import duckdb
import pytest

from kb.core import resources
from kb.misere import D1, B, E, Form, universe_named
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, subpositions
from kb.misere.plain import Plain
from kb.misere.problems.counting import ValueCounter
from kb.misere.problems.extensions import ExtensionSearch
from kb.misere.universes import enumeration
from kb.misere.universes.modulo import Modulo
from tests.definitions import reference
from tests.loaders.misere.conftest import add_functions

P = Form.parse


@pytest.fixture(scope="module")
def saved(ask):
    return lambda name: ask(resources.read(f"sql/queries/misere/{name}.sql"))


def test_each_dead_end_of_day_4_generates_a_universe_with_an_invertible_p_position(ask, saved):
    rows = {row[0]: row[1:] for row in saved("goldilocks-universes")}
    assert set(rows) == {form for (form,) in ask("SELECT form FROM misere_dead_ends")}
    assert len(rows) == 52
    assert all(P(row[3]) in P(x).subpositions() for x, row in rows.items())
    for row in reference("misere_universes.csv"):
        counts = int(row["values_by_day_2"]), int(row["invertible_by_day_2"])
        assert rows[row["universe"][2:-1]][:2] == counts


def test_the_least_ways_to_leave_b_are_counted_as_the_prototype_counted_them(saved):
    rows = saved("extensions-by-edges")
    assert [row[:5] for row in rows[:4]] == [
        (3, 1, 1, 0, 0),
        (4, 5, 4, 1, 0),
        (5, 20, 16, 4, 0),
        (6, 84, 67, 16, 1),
    ]
    assert (rows[-1][0], all(row[4] == row[5] for row in rows)) == (7, True)


def test_the_survivor_with_6_edges_equals_a_blocked_end_with_8(ask):
    ((x, equal),) = ask(
        "SELECT form, larger_equal FROM misere_extensions WHERE edges = 6 AND larger_equal NOTNULL"
    )
    assert (x, P(equal).edges) == ("{.|{{-1|0}|0}}", 8)
    assert Plain().is_member(P(equal), "B")
    assert Plain().equal(P(x), P(equal), "B")


def test_the_further_search_refutes_an_end_that_one_copy_of_it_does_not_show():
    x = P("{.|{{{*,0|0}|0}|.}}")
    g, terms = ExtensionSearch(Workspace())._further(x)
    assert (g.label, terms) == ("-1", (x, x, P("{.|0,1}")))
    assert [Plain().wins(g - g, end, LEFT) for end in (x, sum(terms))] == [True, False]


def test_each_refuting_form_is_the_least(ask):
    plain = Plain()
    gs = [g for g in enumeration.up_to_edges(4) if plain.p_free(g) and plain.is_member(g, "B")]
    for x, stored in ask("SELECT form, refuted_by FROM misere_extensions WHERE edges <= 5"):
        assert stored == next((g.label for g in gs if not plain.wins(g - g, P(x), LEFT)), None)


def test_b_is_not_maximal_as_far_as_play_can_tell():
    """The steps of the proof in docs/problems/5.4.md, for X = {.|{Z|.}} and Z = {-1|.}."""
    x, z, work = P("{.|{{-1|.}|.}}"), P("{-1|.}"), Workspace()
    member = universe_named(f"D(B,{x})").verdicts(work).member
    blocked = [e for e in enumeration.up_to_edges(4) if not e.left and e in B]
    ends = [reduce(work.add, [x] * k, e) for k in range(4) for e in blocked]
    assert x not in B
    assert all(work.wins_first(LEFT, z, end) for end in ends)
    members = [g for g in enumeration.up_to_edges(5) if member(g)] + [x + x, x - x, -x - x]
    for y in members + ends:
        assert work.outcome(z, y) == y.outcome
        assert work.outcome(x, y) == work.outcome(P("{.|1}"), y)
    for g in filter(lambda g: g.is_p_free, [g for g in members if g not in B][:-3] + members[:30]):
        assert all(work.outcome(g - g, y) == y.outcome for y in members[::7] + ends[::5])


def test_the_counts_are_those_of_the_listed_values(ask, saved):
    counted = {(universe, day): counts for universe, day, *counts in saved("value-counts")}
    listed = ask(
        """SELECT universe, day, count(*), count(*) FILTER (p_free)
           FROM misere_values JOIN range(1, 4) AS days(day) ON born <= day
           WHERE day < 3 OR universe = 'D' GROUP BY ALL"""
    )
    assert len(listed) == 11
    assert all(counted.pop((universe, day)) == counts for universe, day, *counts in listed)
    assert set(counted) == {("D1", 3), ("E", 3), ("B", 3)}
    assert all(everything is None and p_free > 10**11 for everything, p_free in counted.values())


def test_the_count_of_day_3_is_the_same_for_other_representatives(ask):
    draw, counter = random.Random(1), ValueCounter(Modulo(D1, Workspace()), 3, p_free=True)
    draw.shuffle(counter.values)
    count = counter.count(lambda *both: draw.choice(both))
    assert ask("SELECT count FROM misere_counts WHERE universe = 'D1' AND day = 3") == [(count,)]


@pytest.mark.parametrize("universe", [D1, E, B], ids=repr)
def test_on_a_few_values_the_count_of_day_3_is_that_of_listing_them(universe):
    modulo = Modulo(universe, Workspace())
    counter = ValueCounter(modulo, 3, p_free=True)
    some = [P(text) for text in ("{-1|-1}", "{.|0,-1}")]
    counter.values = [g for g in subpositions(some + [-g for g in some]) if g in counter.values]
    sides = [
        (side, stone) for side in enumeration.antichains(modulo, counter.values) for stone in (0, 1)
    ]
    forms = (Form(a, b, bool(s), bool(t)) for a, s in sides for b, t in sides)
    assert counter.count() == sum(map(counter.is_counted, forms))


def test_the_stored_p_free_values_of_day_3_are_among_those_counted(ask):
    for universe in D1, E, B:
        counter = ValueCounter(Modulo(universe, Workspace()), 3, p_free=True)
        where = "universe = $1 AND born <= 3 AND p_free"
        values = ask(f"SELECT simplest FROM misere_values WHERE {where}", universe.name)
        assert len(values) > 500
        assert all(counter.is_counted(P(label)) for (label,) in values)


def test_the_clashes_are_the_stored_sums_that_are_not_p_free(ask):
    small = "(SELECT form FROM misere_clash_forms WHERE edges <= 6)"
    among = f"g IN {small} AND h IN {small}"
    assert sorted(ask(f"FROM misere_clashes WHERE {among}")) == sorted(
        ask(f"SELECT g, h, outcome FROM misere_sums WHERE NOT p_free AND {among}")
    )
    assert ask("SELECT count(*) - count(DISTINCT (g, h)) FROM misere_clashes") == [(0,)]
    assert not ask("SELECT g, h FROM misere_clashes EXCEPT SELECT h, g FROM misere_clashes")
    assert sorted(ask("FROM misere_clash_forms")) == sorted(
        ask("SELECT form, edges, is_blocking FROM misere_forms WHERE p_free AND edges <= 7")
    )


def test_the_least_forms_that_can_and_cannot_join_b_are_those_of_plain_play(saved):
    plain = Plain()
    p_free = [g for g in enumeration.up_to_edges(5) if plain.p_free(g)]
    blocking = [g for g in p_free if plain.is_member(g, "B")]
    outside = [g for g in p_free if g.edges <= 4 and g not in blocking]
    clash = {
        g.label: next((h.label for h in blocking if not plain.p_free(g, h)), None) for g in outside
    }
    barred = [
        (form, other) for form, edges, other, _ in saved("cannot-join-blocking") if edges <= 4
    ]
    assert barred == [pair for pair in clash.items() if pair[1]]
    free = [form for form, edges in saved("no-clash-found") if edges <= 4]
    assert (
        free == [form for form in clash if not clash[form]] == ["{.|{{-1|.}|.}}", "{{.|{.|1}}|.}"]
    )
    # The manual's example of a clash beyond the table.
    assert not plain.p_free(P("{.|6}"), P("{-1|-5}"))


def test_the_group_bounds_are_those_of_the_longest_sums(saved):
    assert [(row[0], row[1], row[4]) for row in saved("group-bounds")] == [
        ("D1", 3, "Z^16 × (Z/2)^3"),
        ("E", 3, "Z^17 × (Z/2)^3"),
        ("B", 3, "Z^20 × (Z/2)^3"),
    ]


@pytest.mark.parametrize(
    ("claim", "change"),
    [
        ("invertible-p-position", "misere_universes SET y = '-1' WHERE generator = '{.|0,-1}'"),
        ("extension-refuted-or-equal", "misere_extensions SET refuted_by = NULL WHERE edges = 3"),
    ],
)
def test_one_changed_row_refutes_each_claim(tiny, tmp_path, claim, change):
    shutil.copy(tiny / "misere_problems.duckdb", tmp_path)
    refuted = f"FROM ({resources.read(f'sql/claims/misere/{claim}.sql')}) WHERE holds IS NOT TRUE"
    with duckdb.connect(tmp_path / "misere_problems.duckdb") as file:
        add_functions(file)
        assert not file.execute(refuted).fetchall()
        file.execute(f"UPDATE {change}")
        assert len(file.execute(refuted).fetchall()) == 1
