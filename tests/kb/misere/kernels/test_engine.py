"""The engine against the definitions, interpreted and compiled, and its limits."""

import random
import re
import subprocess
import sys
from functools import cache
from itertools import product

import pytest

from kb import misere
from kb.core.errors import BadInput, OutOfMemory, TooLarge
from kb.misere import D1, B, D, E, Form, M, integer, universe_named
from kb.misere.forms import engine, normal, notation
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, RIGHT, ZERO, at_least
from kb.misere.forms.positions import Position
from kb.misere.lookups.sql_functions import FUNCTIONS
from kb.misere.plain import Plain
from tests.definitions import reference
from tests.misere_forms import members

SQL = {each.name: each.function for each in FUNCTIONS}


@pytest.fixture(params=["interpreted", "compiled"])
def _either_way(request, monkeypatch):
    engine.load_kernels()
    if request.param == "interpreted":
        monkeypatch.setattr(engine._Kernels, "compiled", None)
        monkeypatch.setattr(engine, "load_kernels", lambda: None)


def random_form(draw, day, stones=0.15):
    if not day or draw.random() < 0.15:
        return ZERO
    sides = ([random_form(draw, day - 1, stones) for _ in range(draw.randrange(3))] for _ in "LR")
    return Form(*sides, draw.random() < stones, draw.random() < stones)


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("name", ["M", "B", "E", "D1", "D"])
def test_columns_of_texts_get_the_answers_of_the_definitions(name):
    draw, plain = random.Random(name), Plain()
    gs = [random_form(draw, 4) for _ in range(40)] + members(name, 40, seed=5)
    hs = [draw.choice([Form([*g.left, x], g.right), x]) for g in gs for x in [draw.choice(gs)]]
    texts, others, names = [g.label for g in gs], [h.label for h in hs], [name] * len(gs)
    assert SQL["misere"](texts) == texts
    assert SQL["misere_conjugate"](texts) == [plain.conjugate(g).label for g in gs]
    assert SQL["misere_outcome"](texts, others) == list(map(plain.outcome, gs, hs))
    assert SQL["misere_p_free"](texts) == list(map(plain.p_free, gs))
    assert SQL["misere_member"](texts, names) == list(map(plain.is_member, gs, names))
    assert SQL["misere_ge"](others, texts, names) == list(map(plain.ge, hs, gs, names))
    assert SQL["misere_invertible"](texts, names) == [
        plain.is_invertible(g, name) if plain.is_member(g, name) else None for g in gs
    ]
    for g, text in zip(gs, SQL["misere_simplify"](texts, names), strict=True):
        assert plain.equal(g, Form.parse(text), name)
        assert plain.is_simplest(Form.parse(text), name)


@pytest.mark.parametrize("universe", [M, B, E, D1, D], ids=repr)
def test_simplifying_the_parts_of_a_sum_first_changes_nothing(universe):
    draw, plain = random.Random(2), Plain()
    parts = [random_form(draw, 3).label for _ in range(30)]
    parts += ["domineering(2,3)", "-domineering(.../.#.)", "maze(2,2)", "{*2|1/2}", "(1 + *)°"] * 6
    for _ in range(60):
        g, h = draw.choices(parts, k=2)
        total = plain.add(Form.parse(g), Form.parse(h))
        assert Form.parse(f"{g} + {h}") is total
        assert SQL["misere_outcome"]([f"{g} + {h}", g], ["0", h]) == [total.outcome] * 2
        simplest = SQL["misere_simplify"]([f"{g} + {h}"], [universe.name])[0]
        assert Form.parse(simplest) is universe.simplest(total)


def test_the_kernel_reads_a_text_as_the_parser_does_or_leaves_it():
    draw, work = random.Random(1), Workspace()
    pieces = ["{", "}", "|", ",", ".", "#", "*", "0", "1", "-", "-2", " ", "{0|}", "\n", "é"]
    texts = ["".join(draw.choices(pieces, k=draw.randrange(1, 6))) for _ in range(3_000)]
    texts += [f"{{{a}|{b}}}" for a, b in zip(texts, texts[::-1], strict=True)]
    read = {text: g for text, g in zip(texts, work.engine.read(texts), strict=True) if g}
    assert len(read) > 60
    for text, g in read.items():
        assert work.engine.form(g) is Form.parse(text)


def test_a_row_that_is_at_fault_has_its_own_error():
    found = SQL["misere_simplify"](["{0|", "1", "2000", "1/2"], ["E", "Z", "E", "D({.|0,-1})"])
    assert [*map(type, found[:3]), found[3]] == [BadInput, BadInput, TooLarge, "{0|1}"]


@pytest.mark.usefixtures("_either_way")
def test_no_form_is_too_deep():
    g = h = ZERO
    for _ in range(1_500):
        g, h = Form([ZERO], [g]), Form([h], [ZERO])
    assert (-g, (g + 1).birthday, M.ge(g, g + 0), integer(400) + 700) == (
        h,
        1501,
        True,
        integer(1100),
    )
    assert (M.compare(g, g.right[0]), M.simplest(g)) == ("incomparable", g)
    assert D1.is_left_strong(Form([integer(-40)])) == Plain().is_strong(Form([integer(-40)]), "D1")


@cache
def normal_ge(g, h):
    return not any(normal_ge(h, x) for x in g.right) and not any(normal_ge(x, g) for x in h.left)


def test_a_normal_value_is_equal_to_its_form_and_cannot_be_reduced():
    draw = random.Random(3)
    gs = [random_form(draw, 4, stones=0.05) for _ in range(200)]
    texts = [g.label for g in gs]
    for g, text, outcome in zip(
        gs, SQL["normal_value"](texts), SQL["normal_outcome"](texts), strict=True
    ):
        value = Form.parse(text)
        assert (normal_ge(g, value), normal_ge(value, g)) == (True, True)
        assert outcome == "NRLP"[2 * normal_ge(g, ZERO) + normal_ge(ZERO, g)]
        assert normal.of_small(g) == normal.Normal(outcome, text)
        for x in [*value.subpositions(), *(-value).subpositions()]:
            assert not any(a is not b and normal_ge(a, b) for a, b in product(x.left, repeat=2))
            assert not any(normal_ge(x, reply) for option in x.left for reply in option.right)


def test_normal_values_have_their_usual_names():
    sums = {"1/2 + 1/4": "3/4", "^ + *": "^*", "^ + ^": "^^", "v + vv + *2": "v3*2", "*2 + *": "*3"}
    sums |= {"domineering(2,2)": "{1|-1}", "domineering(2,3)": "{2|-1/2}", "1 + *": "{1|1}"}
    assert SQL["normal_value"](list(sums)) == list(sums.values())
    for n, star in product(range(-4, 5), range(4)):
        g = Form.parse(f"{'^' if n > 0 else 'v'}{abs(n)}*{star}" if n else f"*{star}")
        assert (Form.parse(normal.name(g)), "{" in normal.name(g)) == (g, False)


@pytest.mark.parametrize("row", reference("misere_domineering.csv"), ids=lambda x: x["position"])
def test_the_reference_boards_have_their_outcomes(row):
    rows, columns = map(int, re.findall("[0-9]+", text := row["position"]))
    if rows * columns <= 32:
        assert SQL["misere_outcome"]([text], ["0"]) == [row["misere_outcome"]]
    if row["normal_outcome"]:
        assert SQL["normal_outcome"]([text]) == [row["normal_outcome"]]
    if row["normal_value"]:
        assert Form.parse(SQL["normal_value"]([text])[0]) is Form.parse(row["normal_value"])


def test_a_board_with_holes_has_the_form_and_the_winning_moves_of_its_rules(tmp_path):
    @cache
    def form(position):
        return Form(*(map(form, position.moves(side)) for side in (LEFT, RIGHT)))

    draw = random.Random(4)
    for rows, columns in [(4, 4), (3, 6), (6, 3), (2, 9), (1, 15), (15, 1), (3, 3), (2, 31)] * 4:
        marks = draw.choices(".#", [12, max(rows * columns - 12, 1)], k=rows * columns)
        grid = "/".join("".join(marks[i * columns :][:columns]) for i in range(rows))
        position = Position.read(f"domineering({grid})")
        g = form(position)
        answer = misere.lookup(position.label, only="outcome", budget=60, folder=tmp_path)
        assert (Form.parse(position.label), answer.outcome, answer.form) == (g, g.outcome, None)
        assert answer.basis.kind == "computed"
        assert answer.normal.outcome == "NRLP"[2 * normal_ge(g, ZERO) + normal_ge(ZERO, g)]
        for side, options in enumerate([answer.left_options, answer.right_options]):
            moves = position.moves(side)
            expected = {x.label: not form(x).wins_first[1 - side] for x in moves}
            assert {x.form: x.winning for x in options} == expected


def test_a_lookup_whose_form_is_out_of_reach_still_has_its_outcome(tmp_path):
    answer = misere.lookup("domineering(2,16)", budget=1, folder=tmp_path)
    assert (answer.outcome, answer.form, answer.basis.kind) == ("R", None, "unknown")


@pytest.mark.parametrize("row", reference("misere_pf.csv"), ids=lambda row: row["g"] + row["h"])
def test_the_reference_relations_modulo_the_p_free_blocking_forms_hold(row):
    g, h = Form.parse(row["g"]), Form.parse(row["h"])
    assert universe_named("pf(B)").compare(g, h) == row["relation"]


@pytest.mark.parametrize("name", ["B", "E"])
def test_between_p_free_members_an_inequality_holds_in_play_or_has_a_witness(name):
    plain, draw = Plain(), random.Random(6)
    forms = [g for g in members(name, 200, seed=7, birthday=5) if g.is_p_free]
    verdicts = universe_named(f"pf({name})").verdicts(Workspace())
    assert verdicts.relation(Form.parse("{0|1}"), integer(1)) == "="
    for _ in range(150):
        g, h = draw.choices(forms, k=2)
        if verdicts.ge(g, h):
            assert all(at_least(plain.outcome(g, x), plain.outcome(h, x)) for x in forms[:40])
        else:
            x = verdicts.witness(g, h)
            assert (plain.p_free(x), plain.is_member(x, name)) == (True, True)
            assert not at_least(plain.outcome(g, x), plain.outcome(h, x))


def test_the_tables_never_pass_the_cap():
    work = Workspace(4 << 20)
    with pytest.raises(OutOfMemory, match="4 MB"):
        notation.parse("*60 + *60 + {0|*60}").number(work)
    assert 1 << 20 < sum(map(sys.getsizeof, work.engine._tables)) < 4.3 * (1 << 20)


def test_the_command_takes_a_cap_in_megabytes(tmp_path):
    command = ["misere", "domineering(3,7)", "--memory", "3", "--budget", "60", "--dir", tmp_path]
    shown = subprocess.check_output([sys.executable, "-m", "service", *command], text=True)
    assert "3 MB of memory" in shown
    assert "is unknown" not in shown.splitlines()[0]
