"""The proof that the quotient of 4×4 boards is infinite, against play from the definition."""

import re
from functools import cache
from itertools import product

import pytest

from kb.core import resources
from kb.nim import infinite, solve_notakto
from kb.quotients.plain import NotProved

PAGE = resources.path("docs/problems/notakto-4x4.md").read_text(encoding="utf-8")
BOARDS = re.findall(r"^\| `([X./]+)` \|", PAGE, re.MULTILINE)


def _nim(n):
    return frozenset(map(_nim, range(n)))


# A game is the set of its options.
D = frozenset([_nim(4)])
E, F = frozenset([_nim(1), _nim(3), _nim(5), D]), frozenset([_nim(1), D])
FORMS = [_nim(1), _nim(2), _nim(4), D, E, F]


@cache
def _tree(board):
    lines = [board[4 * k : 4 * k + 4] for k in range(4)] + [board[k::4] for k in range(4)]
    if "XXXX" in [*lines, board[::5], board[3:-1:3]]:
        return frozenset()
    marked = (f"{board[:k]}X{board[k + 1 :]}" for k in range(16) if board[k] == ".")
    return frozenset(map(_tree, marked))


@cache
def _is_p(*terms):
    options = (
        sorted(filter(None, (*terms[:k], option, *terms[k + 1 :])), key=hash)
        for k, term in enumerate(terms)
        for option in term
    )
    return any(terms) and not any(_is_p(*each) for each in options)


@cache
def _are_equal(g, h):
    """Conway's test of equality in misère play."""
    if any(_are_linked(x, h) for x in g) or any(_are_linked(g, x) for x in h):
        return False
    return bool(g and h) or not (_is_p(g) or _is_p(h))


def _are_linked(g, h):
    return not any(_are_equal(x, h) for x in g) and not any(_are_equal(g, x) for x in h)


def test_each_board_equals_its_own_form_and_no_other():
    trees = [_tree(board.replace("/", "")) for board in BOARDS]
    assert [[h for h in FORMS if _are_equal(g, h)] for g in trees] == [[h] for h in FORMS]


def _add(g, h):
    return frozenset([*(_add(x, h) for x in g), *(_add(g, x) for x in h)])


@pytest.mark.parametrize(("n", "total"), [(1, 0), (2, 3), (4, 5)])
def test_the_identities_of_the_proof_hold(n, total):
    assert _are_equal(_add(_nim(n), _nim(1)), _nim(total))
    assert not _are_equal(_nim(n), _nim(total))


def test_the_marked_sums_are_the_p_positions():
    """The counts pass every threshold, and play uses none of Conway's identities."""
    by_two_and_four = product(range(2), range(5), range(7), range(2), range(2), range(2))
    by_d = product(range(2), range(2), range(2), range(6), range(2), range(2))
    by_e_and_f = ((s, 0, 0, 0, e, f) for s in range(2) for e in range(9) for f in range(10 - e))
    for counts in [*by_two_and_four, *by_d, *by_e_and_f, (1, 0, 0, 0, 4, 4)]:
        terms = [form for form, n in zip(FORMS, counts, strict=True) for _ in range(n)]
        assert infinite.is_p(infinite.Copies(*counts)) == _is_p(*sorted(terms, key=hash)), counts


@pytest.mark.parametrize(("copies", "outcome"), [(1, "P"), (2, "P"), (3, "N")])
def test_a_lookup_tells_the_multiples_apart(copies, outcome):
    star, *_, e, f = BOARDS
    assert solve_notakto(f"{star} 5*{e} {copies}*{f}", budget=60).outcome == outcome


@pytest.mark.parametrize("place", range(len(infinite.THRESHOLDS)))
def test_the_check_refuses_any_lower_threshold(place):
    lower = tuple(n - (k == place) for k, n in enumerate(infinite.THRESHOLDS))
    with pytest.raises(NotProved):
        infinite.prove(lower)
