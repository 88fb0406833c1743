"""Universes against the definitions, by play, and against the paper's examples."""

import random
from dataclasses import astuple
from itertools import product

import pytest
from hypothesis import given, settings

from kb.misere import D1, B, D, E, Form, M, Universe, integer
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, RIGHT, ZERO, at_least
from kb.misere.plain import Plain
from kb.misere.universes import enumeration, witnesses
from kb.misere.universes.modulo import Modulo
from tests.definitions import reference
from tests.misere_forms import augmented_forms, forms, members

UNIVERSES = M, B, E, D1, D
CONTEXTS = {universe: members(universe.name, 60, seed=1) for universe in UNIVERSES}
MIRROR = str.maketrans("LR", "RL")


@pytest.mark.parametrize("row", reference("misere_examples.csv"), ids=lambda row: row["form"])
def test_the_reference_examples_hold(row):
    g = Form.parse(row["form"])
    assert (g.outcome, str(g.birthday)) == (row["outcome"], row["birthday"])
    assert str(g.is_p_free).lower() == row["p_free"]
    assert astuple(g.tipping_points) == tuple(int(row[f"tip_{each}"]) for each in "lnr")
    assert [u.name for u in UNIVERSES if g in u] == row["member_of"].split()
    assert [u.name for u in UNIVERSES if u.is_invertible(g)] == row["invertible_in"].split()
    for universe, simplest in (E, row["simplest_e"]), (B, row["simplest_b"]):
        assert simplest in ("", universe.simplest(g).label)


@pytest.mark.parametrize("universe", UNIVERSES, ids=repr)
class TestInEachUniverse:
    @given(augmented_forms)
    @settings(max_examples=60)
    def test_a_form_equals_its_simplest_form_in_play(self, universe, g):
        plain, simplest = Plain(), universe.simplest(g)
        for x in CONTEXTS[universe]:
            assert plain.outcome(g, x) == plain.outcome(simplest, x)
        assert plain.equal(g, simplest, universe.name)
        assert plain.is_simplest(simplest, universe.name)

    @given(augmented_forms)
    @settings(max_examples=60)
    def test_membership_and_strength_follow_the_definitions(self, universe, g):
        plain = Plain()
        assert (g in universe) == plain.is_member(g, universe.name)
        assert universe.is_left_strong(g) == plain.is_strong(g, universe.name)
        if universe.is_left_strong(g):
            assert all(plain.wins(g, x, LEFT) for x in CONTEXTS[universe] if not x.left)
        else:
            end = Modulo(universe, Workspace()).defeating_end(LEFT, g)
            assert plain.is_member(end, universe.name)
            assert not end.left
            assert not plain.wins(g, end, LEFT)

    @given(augmented_forms, augmented_forms)
    @settings(max_examples=60)
    def test_a_comparison_holds_in_play_or_a_built_form_refutes_it(self, universe, g, h):
        plain, modulo = Plain(), Modulo(universe, Workspace())
        # An extra option makes a pair that is comparable, or nearly so.
        for a, b in (g, h), (Form([*g.left, h], g.right), g), (g, Form([*g.left, h], g.right)):
            assert modulo.ge[a, b] == plain.ge(a, b, universe.name)
            assert (modulo.relation(a, b) == "=") == (modulo.simplest[a] is modulo.simplest[b])
            if modulo.ge[a, b]:
                for x in CONTEXTS[universe]:
                    assert at_least(plain.outcome(a, x), plain.outcome(b, x))
            else:
                x = witnesses.WitnessBuilder(modulo).witness(a, b)
                assert plain.is_member(x, universe.name)
                assert not at_least(plain.outcome(a, x), plain.outcome(b, x))

    @given(augmented_forms, augmented_forms)
    @settings(max_examples=30)
    def test_conjugation_mirrors_everything(self, universe, g, h):
        mirror = -g
        assert -mirror is g
        assert -(g + h) is mirror - h
        assert mirror.outcome == g.outcome.translate(MIRROR)
        assert (mirror.is_p_free, mirror.end_like) == (g.is_p_free, g.end_like[::-1])
        assert astuple(mirror.tipping_points) == astuple(g.tipping_points)[::-1]
        assert (mirror in universe) == (g in universe)
        assert universe.is_right_strong(mirror) == universe.is_left_strong(g)
        assert universe.simplest(mirror) is -universe.simplest(g)
        assert universe.ge(-h, mirror) == universe.ge(g, h)
        assert universe.is_invertible(mirror) == universe.is_invertible(g)

    def test_invertibility_and_being_p_free_follow_the_definitions(self, universe):
        plain = Plain()
        for g in members(universe.name, 150, seed=2):
            assert universe.is_invertible(g) == plain.is_invertible(g, universe.name)
            equal = universe.p_free_form(g)
            assert universe.is_p_free(g) == (equal is not None)
            if equal:
                assert plain.p_free(equal)
                assert plain.is_member(equal, universe.name)
                assert plain.equal(g, equal, universe.name)


def test_a_form_with_a_p_position_can_be_p_free_modulo_a_universe():
    g = Form.parse("{{0,-1|0},*|.}")
    assert (g.is_p_free, M.is_p_free(g)) == (False, True)
    assert M.p_free_form(g).label == "{{0,-1|0}|.}"
    assert (D.is_p_free(integer(1)), D.is_p_free(Form.parse("{*|*}"))) == (False, True)
    assert D.is_p_free(Form.parse("{-1|1}"))


def test_a_sixth_universe_is_one_definition():
    """The closure of {.|0,-1}: every Left end is a sum of that form and of -1."""

    def ends(birthday):
        base = Form.parse("{.|0,-1}")
        sizes = product(range(birthday + 1), repeat=2)
        return [sum([base] * a, integer(-b)) for a, b in sizes if a + b <= birthday]

    sixth = Universe(
        "W",
        "the closure of W_2",
        admits_end=lambda end, side: (-end if side == RIGHT else end) in ends(end.birthday),
        test_ends=lambda work, g: ends(g.birthday + 1),
        tests_complete=True,
    )
    assert Form.parse("{0,1|.}") in sixth
    assert Form.parse("{.|0,-2}") not in sixth
    draw = random.Random(3)
    for _ in range(100):
        g, h = draw.choices(enumeration.born_by(2), k=2)
        assert E.ge(g, h) <= sixth.ge(g, h) <= D1.ge(g, h)
    assert sixth.is_invertible(Form.parse("{0,1|0}")) is False
    assert D1.is_invertible(Form.parse("{0,1|0}")) is True


def test_values_have_the_natural_operators():
    zero, g = 0 % B, Form.parse("{-1|-1}") % B
    assert g - g == zero == Form.parse("{-1|.}") % B != 0 % E
    assert zero < Form.parse("{-1|*}") % B >= zero
    assert not 1 % B <= 2 % B
    assert not 1 % B >= 2 % B
    assert len({zero, g - g, g}) == 2
    with pytest.raises(ValueError, match="not in B"):
        Form.parse("{.|2}") % B + zero
    with pytest.raises(TypeError):
        assert zero <= 0 % E


@given(forms)
def test_a_witness_is_none_only_when_the_inequality_holds(g):
    x, plain = B.witness(g, ZERO), Plain()
    assert (x is None) == plain.ge(g, ZERO, "B")
    assert x is None or not at_least(plain.outcome(g, x), plain.outcome(x))
