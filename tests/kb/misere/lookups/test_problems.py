"""Lookups in any universe, the report on one, the group, and what survives a stop."""

import csv
import io
from dataclasses import replace

import pytest

from kb import misere
from kb.core.errors import OverBudget
from kb.misere import D1, Form, universe_named
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import ZERO
from kb.misere.lookups import compare, forms, sums
from kb.misere.monoids.groups import RelationSearch
from kb.misere.plain import Plain
from kb.misere.subject import SUM
from tests.definitions import reference
from tests.kb.misere.lookups.test_lookups import run

P = Form.parse
W2 = "D({.|0,-1})"


def test_a_form_is_described_in_one_more_universe_under_its_label(get):
    answer = get("misere", form="{0|0,-1}", universe="D({0,1|.})").json
    assert list(answer["universes"]) == ["M", "B", "E", "D1", "D", W2]
    assert [answer["universes"][name]["invertible"] for name in ("D1", W2)] == [True, False]
    g, x, plain = P("{0|0,-1}"), P(answer["refuted_by"]["invertible"]), Plain()
    assert x in universe_named(W2)
    assert plain.outcome(g - g, x) != plain.outcome(x)
    assert (answer["basis"]["kind"], answer["searched"]) == ("computed", None)
    assert get("misere", form="*", universe="D(-1)").json == get("misere", form="*").json


def test_an_undecided_verdict_is_null_and_says_how_far_the_search_went(get, ask):
    above = "D(B,{.|{{-1|.}|.}})"
    answer = get("misere", form="1", universe=above, budget=60).json
    assert (answer["universes"][above]["invertible"], answer["basis"]["kind"]) == (None, "unknown")
    assert "sums of up to" in answer["basis"]["detail"]
    answer = get("misere/compare", g="0", h="1", universe="pf(D1)", budget=60).json
    assert [answer[key] for key in ("relation", "ge", "le", "not_le")] == [None, None, False, "0"]
    assert "up to 6 edges" in answer["basis"]["detail"]
    assert ask(
        """SELECT misere_invertible(1, $1), misere_invertible('*', $1), misere_invertible(1, $2),
               misere_invertible('{.|1}', $2), misere_member('{.|1}', $1),
               misere_member('{.|1}', $2), misere_ge(0, 1, 'pf(D1)'),
               misere_simplify('1 + -1', $1), misere_universe('d(2)')""",
        above,
        W2,
    ) == [(None, False, True, None, True, False, None, None, "D1")]


def test_a_batch_takes_a_universe(cgtkb, tmp_path):
    (tmp_path / "forms.txt").write_text("{0|0,-1}\n")
    done = cgtkb("batch", "misere", tmp_path / "forms.txt", "--param", f"universe={W2}")
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert W2 in row["universes"]
    assert row["refuted_by_invertible"]


@pytest.mark.parametrize("row", reference("misere_universes.csv"), ids=lambda row: row["universe"])
def test_the_reference_universes_are_reported_whether_stored_or_not(row, folder, tmp_path):
    stored, computed = (
        misere.lookup_universe(row["universe"], folder=f) for f in (folder, tmp_path)
    )
    assert (stored.basis.kind, computed.basis.kind) == ("stored", "computed")
    assert replace(computed, basis=stored.basis) == stored
    assert (stored.exact, stored.edges_searched, stored.p_free_not_invertible) == (True, 7, None)
    assert str(stored.values_by_day_2) == row["values_by_day_2"]
    assert str(stored.invertible_by_day_2) == row["invertible_by_day_2"]
    found = P(stored.invertible_not_p_free)
    least = (str(found.edges), found.label) if found.edges <= 7 else ("", "")
    assert least == (row["least_edges"], row["invertible_not_p_free"])


def test_in_e_the_invertible_members_are_the_p_free_ones_and_in_m_they_are_not():
    e, m = map(misere.lookup_universe, "EM")
    assert (e.invertible_by_day_2, e.invertible_not_p_free, e.p_free_not_invertible) == (
        46,
        None,
        None,
    )
    assert (m.values_by_day_2, m.invertible_by_day_2, P(m.p_free_not_invertible).edges) == (
        256,
        1,
        1,
    )


def test_the_stored_question_on_the_group_has_only_its_upper_bound(get):
    answer = get("misere/group", universe="D(-1)").json
    assert (answer["upper_bound"], answer["basis"]["kind"]) == ("Z^16 × (Z/2)^3", "stored")
    assert (answer["lower_bound"], answer["orders"], len(answer["relations"])) == (None, None, 27)


def test_the_p_free_subgroup_is_set_beside_the_group_of_all_invertible_values():
    answer, plain = misere.lookup_group("D1", 2, invertible=True), Plain()
    assert (len(answer.generators), answer.upper_bound) == (46, "Z^17 × (Z/2)^4")
    assert (answer.lower_bound, answer.p_free_subgroup.upper_bound) == (
        "Z^2 × (Z/2)^4",
        "Z^16 × (Z/2)^3",
    )
    orders = {each.generator: each.order for each in answer.orders if each.infinite is False}
    assert orders["{0,1|0,-1}"] == 2
    for g in map(P, orders):
        assert (plain.equal(g + g, ZERO, "D1"), plain.equal(g, ZERO, "D1")) == (True, False)
    # The basis is independent, as far as small coefficients can show.
    spanned = {ZERO}
    for g, many in zip(map(P, answer.lower_bound_basis), (2, 2, 1, 1, 1, 1), strict=True):
        for _ in range(many):
            spanned |= {D1.simplest(each + g) for each in spanned}
        if len(spanned) > 30:
            break
    assert len(spanned) == 3 * 3 * 2 * 2


def test_a_longer_relation_is_found_among_given_generators():
    """Five copies of 1 make 5, and no shorter sums of the two are equal."""
    short, long = (misere.lookup_group("E", terms, generators=[1, 5]) for terms in (4, 5))
    assert (short.upper_bound, short.lower_bound, short.relations) == ("Z^2", "Z", ())
    assert (long.upper_bound, long.relations) == ("Z", ("1 + 1 + 1 + 1 + 1 = 5",))
    assert "isomorphic to Z:" in long.statement
    assert [each.infinite for each in long.orders] == [True, True]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"universe": "E", "generators": "1,*"}, "in E, * is not invertible"),
        ({"universe": "E", "generators": "{.|1}"}, "not a member"),
        ({"universe": "D(B,{.|{{-1|.}|.}})", "generators": "1"}, "not known to be invertible"),
        ({"universe": "E", "generators": "1", "invertible": "true"}, "not both"),
        ({"universe": "pf(E)"}, "ask for E"),
    ],
)
def test_a_group_with_no_meaning_is_refused(get, given, words):
    response = get("misere/group", **given, budget=60)
    assert (response.status_code, words in response.json["error"]["message"]) == (400, True)


def test_a_group_that_is_stopped_keeps_the_bound_from_shorter_sums(monkeypatch):
    extend_to = RelationSearch.extend_to

    def stopped(search, terms):
        if terms > 1:
            raise OverBudget("stopped")
        extend_to(search, terms)

    monkeypatch.setattr(RelationSearch, "extend_to", stopped)
    answer = misere.lookup_group("D1")
    assert (answer.upper_bound, answer.terms_reached, answer.basis.kind) == ("Z^43", 1, "unknown")


def test_a_field_that_has_time_to_fill_the_memory_takes_nothing_from_the_others(monkeypatch):
    question = forms.parse(P("domineering(3,4)").label, None)
    monkeypatch.setattr(forms, "Workspace", lambda: Workspace(120_000))
    answer = forms.compute(question, 600)
    assert "memory" in answer.basis.detail
    # It is the last field to be found, and a quick one.
    assert answer.universes["M"].invertible is False


def test_cheap_facts_survive_the_loss_of_the_worker():
    assert forms.unfinished(forms.parse("{0|*}", W2), "lost").outcome == "R"
    assert sums.unfinished(SUM.question({"g": "*", "h": "*"}), "lost").outcome == "N"
    assert compare.unfinished(compare.parse("1 + -1", "0", "B"), "lost").ge is True


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["misere", "{0|0,-1}", "--universe", W2], "G + -G + X and X differ in outcome"),
        (["misere-universe", "D({.|0,-1,-2})"], "{0|0,{.|0,-1,-2}}"),
        (["misere-group", "D", "--invertible"], "is isomorphic to Z^2 × Z/2"),
    ],
)
def test_each_command_prints_its_verdict(folder, arguments, words):
    done = run(folder, *arguments)
    assert (done.returncode, words in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("/misere?form={0|0,-1}&universe=D({0,1|})", "differ in outcome"),
        ("/misere/compare?g=0&h=1&universe=pf(d1)", "modulo pf(D1) no test is known"),
        ("/misere/compare?g={0|1}&h=1&universe=pf(e)", "Recursive Comparison Test"),
        ("/misere?form=domineering(2,3)", "{2|-1/2}"),
        ("/misere/universe?universe=D({0,1|})", "{0|0,{.|0,-1}}"),
        *((f"/misere/problems/5.{n}", "Coverage") for n in range(1, 6)),
    ],
)
def test_each_page_shows_its_answer(client, address, words):
    response = client.get(f"{address}{'&budget=60' * ('?' in address)}", follow_redirects=True)
    assert (response.status_code, words in response.text) == (200, True)
