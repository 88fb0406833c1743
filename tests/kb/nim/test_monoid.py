import json

import pytest
import sympy

from kb.core import resources
from kb.nim import census, grid
from kb.nim.plain import Search, add
from kb.nim.quotient import checked, derive, names, quotient
from kb.quotients.plain import NotProved

PUBLISHED = json.loads(resources.read("data/nim/presentation.json"))
SHIPPED = json.loads(resources.read("data/nim/quotient.json"))


@pytest.fixture
def monoid():
    return quotient().monoid


def test_the_published_relations_define_the_same_multiplication(monoid):
    """A Gröbner basis decides which words the relations make equal."""
    letters = a, b, c, d = sympy.symbols("a b c d")
    relations = [a**2 - 1, b**3 - b, b**2 * c - c, c**3 - a * c**2]
    relations += [b**2 * d - d, c * d - a * d, d**2 - c**2]
    basis = sympy.groebner(relations, *letters)
    spelled = quotient().names
    word = {x: sympy.parse_expr(name, transformations="all") for x, name in sorted(spelled.items())}
    reduced = {x: basis.reduce(word[x])[1] for x in word}
    assert len(set(reduced.values())) == 18
    for x in word:
        for y in range(x + 1):
            assert basis.reduce(word[x] * word[y])[1] == reduced[monoid.table[x][y]]
    assert {spelled[x] for x in monoid.p_elements} == {"a", "b^2", "bc", "c^2"}


def test_the_shipped_quotient_is_what_the_search_finds():
    assert derive() == SHIPPED


def test_the_check_refuses_any_one_wrong_outcome():
    for x, outcome in SHIPPED["outcomes"].items():
        with pytest.raises(NotProved):
            checked(SHIPPED | {"outcomes": SHIPPED["outcomes"] | {x: "NP"[outcome == "N"]}})


def test_the_check_refuses_a_wrong_value_on_any_board():
    for board, value in SHIPPED["values"].items():
        with pytest.raises(NotProved):
            checked(SHIPPED | {"values": SHIPPED["values"] | {board: "1a"[value == "1"]}})


@pytest.mark.parametrize(
    "change",
    [
        {"order": 17},
        {"p_elements": ["a", "bb", "cc"]},
        {"relations": [*PUBLISHED["relations"], ["cc", "c"]]},
        {"boards": {".........": "c"}},
    ],
)
def test_a_presentation_that_fits_in_no_way_or_in_two_names_nothing(monoid, change):
    with pytest.raises(NotProved):
        names(monoid, PUBLISHED | change)


@pytest.mark.parametrize(
    ("moves", "size"), [(grid.numbered()[1], 3), ([range(n) for n in range(8)], 5)]
)
def test_the_census_equals_the_plain_search(moves, size):
    solved, search = census.solve(moves, size), Search(moves)
    sums = [add(*row) for row in solved.sums.tolist()]
    assert len(set(sums)) == sympy.binomial(len(moves) + size - 1, size)
    assert solved.nim_value.tolist() == list(map(search.nim_value, sums))
    assert solved.misere_p.tolist() == list(map(search.is_misere_p, sums))
