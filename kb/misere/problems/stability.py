"""The searches for Open problems 3.5 and 3.22, on outcome-stable sets and on Property X."""

from __future__ import annotations

from functools import reduce
from itertools import combinations_with_replacement, product

from kb.core.basis import Basis
from kb.core.errors import OverBudget
from kb.misere.answers import SetAnswer
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, MINUS_ONE, ONE, RIGHT, Form, integer
from kb.misere.monoids import closure
from kb.misere.plain import Plain
from kb.subject import Recheck, Row, provided

TABLES = "misere_stability", "misere_unstable_pairs"
PROPERTIES = "outcome_stable", "integer_invertible", "property_x", "p_free_closed"
TERMS, MOST_TERMS = 2, 4
_MOST_PLAIN_SUMS = 200

# By the outcomes of G and H in alphabetical order, those that Definition 3.4 allows G + H.
_ALLOWED = {"LL": "L", "RR": "R", "LN": "LN", "NR": "NR"}


def is_stable(g: str, h: str, total: str) -> bool:
    """Whether P-free forms with two outcomes may have a sum with a third in an outcome-stable set.

    >>> is_stable("N", "L", "P"), is_stable("N", "N", "P")
    (False, True)
    """
    return total in _ALLOWED.get(min(g, h) + max(g, h), total)


def monoid_properties(g: Form) -> list[object]:
    """Test the hereditary monoid that G, its conjugate, 1 and -1 generate, on its short sums.

    Returns the most terms tried, whether each property fails, and a pair that shows the first of
    the first two to do so. Longer sums are tried only while it might answer Problem 3.22.
    """
    from kb.misere.monoids.properties import check_properties

    answer = SetAnswer(terms=MOST_TERMS, basis=Basis("computed", ""))
    with Workspace() as work:
        for closed in closure.closures(work, [g, work.conjugates[g], ONE, MINUS_ONE], MOST_TERMS):
            if closed.terms >= TERMS:
                answer = check_properties(work, closed, (), answer)
                fails = [getattr(answer, name).verdict == "fails" for name in PROPERTIES]
                if any(fails[:2]) or not any(fails[2:]):
                    break
    found = [getattr(answer, name).counterexample for name in PROPERTIES[:2]]
    pair = next(((each.g, each.h) for each in found if each), (None, None))
    return [answer.terms_reached, *fails, *pair]


def _is_unstable(plain: Plain, g: Form, h: Form) -> bool:
    outcomes = plain.outcome(g), plain.outcome(h), plain.outcome(g, h)
    return plain.p_free(g) and plain.p_free(h) and not is_stable(*outcomes)


def _plain_failures(plain: Plain, g: Form, terms: int) -> list[bool]:
    """Return whether each of `PROPERTIES` fails on the short sums of G's monoid, by plain play."""
    generators = set[Form]().union(
        *map(plain.subpositions, (g, plain.conjugate(g), ONE, MINUS_ONE))
    )
    sums = {reduce(plain.add, each) for each in combinations_with_replacement(generators, terms)}
    if len(sums) > _MOST_PLAIN_SUMS:
        raise OverBudget("the monoid has too many short sums")
    p_free = list(filter(plain.p_free, sums))
    zeros = [plain.add(integer(n), integer(-n)) for n in range(1, terms + 1)]
    # Property X is on an N-position with r = 1 and one with l = 1, as they tip towards each side.
    tips = {x: plain.tipping(x) for x in p_free if plain.outcome(x) == "N"}
    r_is_1, l_is_1 = ([x for x in tips if tips[x][place] == 1] for place in (2, 0))
    x_pairs = [
        (x, y)
        for side, firsts, seconds in ((LEFT, r_is_1, l_is_1), (RIGHT, l_is_1, r_is_1))
        for x, y in product(firsts, seconds)
        if plain.end_like(x, side) and not plain.end_like(y, side)
    ]
    return [
        any(_is_unstable(plain, x, y) for x, y in product(p_free, p_free)),
        any(plain.outcome(zero, x) != plain.outcome(x) for zero, x in product(zeros, sums)),
        any(plain.outcome(x, y) != "N" for x, y in x_pairs),
        not all(plain.p_free(x, y) for x, y in product(p_free, p_free)),
    ]


def _form_row(row: Row) -> Row:
    plain, form, is_shown = Plain(), Form.parse(row["form"]), True
    failures = _plain_failures(plain, form, row["terms"]) if row["terms"] else [None] * 4
    if row["fails_outcome_stable"] or row["fails_integer_invertible"]:
        g, h = Form.parse(row["g"]), Form.parse(row["h"])
        differs = plain.outcome(g, h) != plain.outcome(h)
        is_shown = _is_unstable(plain, g, h) if row["fails_outcome_stable"] else differs
    return {
        "form": provided(plain.p_free(form), row["form"], "a P-free form"),
        "edges": plain.edges(form),
        "outcome": plain.outcome(form),
        "is_blocking": plain.is_member(form, "B"),
        **{f"fails_{name}": fails for name, fails in zip(PROPERTIES, failures, strict=True)},
        "h": provided(is_shown, row["h"], "one that shows the failure"),
    }


def _pair_row(row: Row) -> Row:
    plain, g, h = Plain(), Form.parse(row["g"]), Form.parse(row["h"])
    unstable = provided(_is_unstable(plain, g, h), row["h"], "one that is unstable with g")
    return {"outcome": plain.outcome(g, h), "h": unstable}


RECHECKS = {
    "misere_stability": Recheck(("form",), _form_row),
    "misere_unstable_pairs": Recheck(("g", "h"), _pair_row),
}
