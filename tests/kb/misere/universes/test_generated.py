"""Generated universes, pf(U) and incomplete tests, against play and the plain definitions."""

import pickle
import random
from dataclasses import replace
from functools import reduce
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kb import misere
from kb.core.errors import BadInput, TooLarge
from kb.misere import D1, B, D, E, Form, M, Universe, integer, universe_named
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, MINUS_ONE, ZERO, at_least
from kb.misere.plain import Plain, PlainClosure
from kb.misere.universes import enumeration
from kb.misere.universes.generated import from_ends, generated
from kb.misere.universes.modulo import Modulo
from tests.misere_forms import augmented_forms, forms

P = Form.parse
SMALL = list(enumeration.up_to_edges(5))
# Every Left dead end of day 3, simplest or not.
dead_ends = st.sets(st.sampled_from(list(map(P, ["0", "-1", "-2", "{.|0,-1}"]))), min_size=1).map(
    lambda options: Form([], options)
)


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        ("D1", [r"\mathcal{D}(\overline{1})", r"$\mathcal D\left(\bar 1\right)$", "𝒟(1̄)", "d(2)"]),
        ("D1", ["D(-1)", "D(D1)", "D({-1|1}, *)", r"D(\{1,-3\})", "D(b,a where a=1, b=*)"]),
        ("D", ["D()", "D(0)", "D(*2)", r"D(\emptyset)", "D({})", r"\mathcal{D}"]),
        (
            "D({.|0,-1})",
            ["D({0,1|.})", "D(-1, {.|-1,0})", "D({.|0,-1} + {.|0,-1})", "D(D(1),{0,1|})"],
        ),
        ("D({.|0,-2},{.|-1,-2})", ["D({1,2|}, {|0,-2})", "D({{1,2|}|{|0,-2}})"]),
        ("D({.|0,1})", ["D({0,-1|.})", "D({.|0,1}, -5)"]),
        ("E", ["D(E)", "D(E, domineering(2,3))", "ℰ"]),
        ("B", ["D(B, {.|1})", "D(E, B)", r"\mathcal{B}"]),
        ("M", ["D(M, {.|2})"]),
        (
            "D(B,{.|2})",
            ["D({-2|.}, blocking)", r"D(B \cup \{\{\cdot\mid 2\}\})", "D(B, {.|2} + -1)"],
        ),
        ("D(E,{.|1})", ["D(E, {-1|.}, {.|0,-1})"]),
        ("pf(E)", ["pf(dead-ending)", r"\operatorname{pf}(\mathcal{E})", r"\pf{E}", "pf(pf(E))"]),
        ("pf(D1)", ["pf(D(-1))"]),
    ],
)
def test_each_universe_has_one_label(label, spellings):
    universe = universe_named(label)
    assert {universe_named(text).name for text in spellings} == {label} == {universe.name}
    assert {universe_named(text) for text in spellings} == {pickle.loads(pickle.dumps(universe))}


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        ("D({0|)", BadInput, "list of forms"),
        ("D({#,0|0})", BadInput, "tombstone"),
        ("D(pf(E))", BadInput, "neither"),
        ("pf(Q)", BadInput, "no universe"),
        ("E(1)", BadInput, "no universe"),
        ("D(domineering(5,5))", TooLarge, "too large"),
        ("D(" * 20 + ")" * 20, TooLarge, "nested"),
    ],
)
def test_a_bad_universe_is_refused_with_the_cause(text, error, words):
    with pytest.raises(error, match=words):
        universe_named(text)


@given(dead_ends, st.lists(augmented_forms.filter(lambda g: g.birthday <= 4), min_size=4))
@settings(max_examples=15)
def test_strength_by_truncation_agrees_with_play_against_untruncated_sums(x, some):
    plain, universe = PlainClosure(x), generated([x], Workspace())
    sums = combinations_with_replacement([ZERO, *plain.ends], 4)
    ends = [reduce(plain.add, terms) for terms in sums]
    # Without its quick test, strength comes from the truncations alone.
    quick, slow = (
        Modulo(u, Workspace()) for u in (universe, replace(universe, strength_test=None))
    )
    # The sums are strong in D1 and not in E, so that neither of those tests decides them.
    for g in *some, *(P(text) - P(text) for text in ("{0|0,-1}", "{0,1|0,-1}")):
        by_play = all(plain.wins(g, end, LEFT) for end in ends)
        assert quick.strong[LEFT][g] == slow.strong[LEFT][g] == by_play == plain.is_strong(g, "")


@given(dead_ends, forms, forms)
@settings(max_examples=25)
def test_order_agrees_with_its_definition_over_the_small_members(x, g, h):
    plain, verdicts = PlainClosure(x), generated([x], Workspace()).verdicts(Workspace())
    members = [each for each in SMALL if plain.is_member(each, "")]
    assert members == list(filter(verdicts.member, SMALL))
    assert verdicts.member(x + x - x)
    for a, b in (g, h), (Form([*g.left, h], g.right), g), (P("{0|0,-1}") - P("{0|0,-1}"), ZERO):
        if verdicts.ge(a, b):
            assert all(at_least(plain.outcome(a, y), plain.outcome(b, y)) for y in members)
        else:
            y = verdicts.witness(a, b)
            assert verdicts.ge(a, b) is False
            assert verdicts.member(y)
            assert y.birthday > 6 or plain.is_member(y, "")
            assert not at_least(plain.outcome(a, y), plain.outcome(b, y))


@pytest.mark.parametrize(
    ("name", "text", "ends"), [("D1", "D(-1)", (MINUS_ONE,)), ("D", "D()", ())]
)
def test_the_closures_of_minus_one_and_of_nothing_give_the_stored_results(ask, name, text, ends):
    """Both by name, and by truncation, with no help from the universe's own test."""
    work = Workspace()
    modulo = Modulo(replace(from_ends(D, ends, work), strength_test=None), work)
    stored = "FROM misere_simplest WHERE universe = $1 AND edges <= 7"
    columns = "form, simplest, left_strong, right_strong, invertible"
    assert set(ask(f"SELECT {columns} {stored}", name)) == {
        (g.label, modulo.simplest[g].label, *(s[g] for s in modulo.strong), modulo.is_invertible(g))
        for g in enumeration.up_to_edges(7)
        if modulo.member[g]
    }
    same = "misere_simplify(form, $2) = simplest AND misere_invertible(form, $2) = invertible"
    assert ask(f"SELECT bool_and({same}) {stored}", name, text) == [(True,)]


def test_a_form_that_passes_against_short_sums_is_never_called_invertible():
    g, end, plain = P("{0|-4}"), P("{.|0,1}"), Plain()
    assert universe_named("D({.|0,1})").is_invertible(g) is False
    answer = misere.lookup(g, "D({.|0,1})", budget=60)
    x = P(answer.refuted_by.invertible)
    assert x in universe_named("D({.|0,1})")
    assert plain.outcome(g - g, x) != plain.outcome(x)
    # With those short sums as its test ends, a universe built by hand is wrong only if it says that
    # they suffice.
    sums = [sum([end] * a, integer(-b)) for a in range(5) for b in range(5 - a)]
    admits = universe_named("D({.|0,1})").admits_end
    short = Universe("W", "sums of up to 4 ends", admits, lambda work, g: sums)
    assert short.is_invertible(g) is None
    assert replace(short, tests_complete=True).is_invertible(g) is True
    honest = replace(short, within=B)
    assert honest.is_invertible(g) is None
    assert (honest.is_invertible(integer(3)), honest.is_invertible(P("*"))) == (True, False)
    assert replace(honest, within=None).is_invertible(integer(3)) is None
    compared = misere.lookup_comparison(g - g, 0, honest, budget=60)
    assert (compared.relation, compared.basis.kind) == (None, "unknown")
    assert "not declared complete" in compared.basis.detail
    with pytest.raises(ValueError, match="undecided"):
        (g - g) % honest


@pytest.mark.parametrize("exact", [B, E, D1], ids=repr)
def test_with_too_few_test_ends_every_verdict_is_the_true_one_or_none(exact):
    few = replace(exact, test_ends=lambda work, g: [ZERO, MINUS_ONE], tests_complete=False)
    bounded, true = few.verdicts(Workspace()), exact.verdicts(Workspace())
    draw, seen = random.Random(1), set()
    for _ in range(400):
        g, h = draw.choices(SMALL, k=2)
        for ask in (
            lambda v, g=g, h=h: v.ge(g, h),
            lambda v, g=g: v.strong(LEFT, g),
            lambda v, g=g: v.simplest(g),
            lambda v, g=g: v.is_invertible(g),
            lambda v, g=g: v.is_p_free(g),
        ):
            assert ask(bounded) in (None, ask(true))
            seen.add(ask(bounded))
    assert {True, False, None} <= seen


@pytest.mark.parametrize("text", ["D({.|0,1})", "D(E,{.|1})", "D(B,{.|2})", "D({.|2})", "pf(D1)"])
def test_without_a_test_a_verdict_is_proved_or_refuted_by_a_member_or_none(text):
    universe, plain, draw = universe_named(text), Plain(), random.Random(2)
    verdicts, seen = universe.verdicts(Workspace()), set()
    larger = getattr(universe, "whole", universe.within or M).name
    pairs = [draw.choices(SMALL, k=2) for _ in range(25)]
    for g, h in pairs + [(g - g, ZERO) for g in SMALL[:20]] + [(ZERO, integer(1))]:
        seen.add(ge := verdicts.ge(g, h))
        assert (ge is True) == plain.ge(g, h, larger)
        if ge is False:
            x = verdicts.witness(g, h)
            assert verdicts.member(x)
            assert not at_least(plain.outcome(g, x), plain.outcome(h, x))
    assert {True, False} <= seen


def test_the_members_above_b_are_those_whose_ends_are_sums():
    universe, x = universe_named("D(B,{.|2})"), P("{.|2}")
    members = x, -x, x + x + P("{.|*,1}"), Form([x], [-x]), x - x, P("{.|1}")
    assert all(g in universe for g in members)
    assert not any(g in universe for g in (P("{.|3}"), Form([], [x]), P("{.|0,2}")))
    assert universe.is_invertible(integer(1)) is False


def test_modulo_the_p_free_members_more_forms_are_equal():
    part = universe_named("pf(E)")
    assert (E.compare(integer(1), P("{0|1}")), part.compare(integer(1), P("{0|1}"))) == (">", "=")
    assert (part.ge(ZERO, integer(1)), part.ge(integer(1), ZERO)) == (True, False)
    assert universe_named("pf(D1)").ge(ZERO, integer(1)) is None
    assert part.witness(integer(3), integer(2)).is_p_free
    assert (P("*") in part, P("{-1|1}") in part, part.simplest(ZERO)) == (False, True, None)


def test_a_universe_built_by_hand_gives_no_false_verdict_by_default():
    few = Universe("W", "B, with two test ends", B.admits_end, lambda work, g: [ZERO, MINUS_ONE])
    small = [ZERO, MINUS_ONE, -MINUS_ONE, Form.parse("*"), Form.parse("-2"), Form.parse("2")]
    forms = [
        Form.parse(f"{{{a.label}|{b.label},{c.label}}}") for a, b, c in product(small, repeat=3)
    ]
    verdicts = [(few.is_invertible(g), B.is_invertible(g)) for g in forms]
    assert all(ours in (None, true) for ours, true in verdicts)
    assert any(ours is None and true is False for ours, true in verdicts)
