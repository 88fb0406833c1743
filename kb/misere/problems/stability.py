"""The searches for Open problems 3.5 and 3.22, on outcome-stable sets and on Property X."""

from __future__ import annotations

from kb.core.basis import Basis
from kb.misere.answers import SetAnswer
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import MINUS_ONE, ONE, Form
from kb.misere.monoids import closure
from kb.misere.plain import Plain
from kb.subject import Recheck, Row, provided

TABLES = "misere_stability", "misere_unstable_pairs"
PROPERTIES = "outcome_stable", "integer_invertible", "property_x", "p_free_closed"
TERMS, MOST_TERMS = 2, 4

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


def _form_row(row: Row) -> Row:
    plain, form, is_shown = Plain(), Form.parse(row["form"]), True
    if row["fails_outcome_stable"] or row["fails_integer_invertible"]:
        g, h = Form.parse(row["g"]), Form.parse(row["h"])
        differs = plain.outcome(g, h) != plain.outcome(h)
        is_shown = _is_unstable(plain, g, h) if row["fails_outcome_stable"] else differs
    return {
        "form": provided(plain.p_free(form), row["form"], "a P-free form"),
        "edges": plain.edges(form),
        "outcome": plain.outcome(form),
        "is_blocking": plain.is_member(form, "B"),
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
