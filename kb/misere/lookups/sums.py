"""The lookup of a sum: its outcome by play, beside what the lemmas predict."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.core.errors import NotBuilt, OverBudget
from kb.misere import lemmas
from kb.misere.answers import SumAnswer, Summand
from kb.misere.forms import printing
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.expression import Expression, outcome_of_sum
from kb.misere.forms.form import Form
from kb.misere.lookups.forms import small_form
from kb.misere.universes.modulo import Modulo
from kb.misere.universes.standard import B

if TYPE_CHECKING:
    from kb.store.datasets import Store

Question = tuple[Expression, Expression]


def stored(store: Store, question: Question) -> SumAnswer | None:
    """Return the answer from misere_sums or misere_day2_sums, or None if it is in neither."""
    g, h = map(small_form, question)
    if g is None or h is None or g.has_tombstone or h.has_tombstone:
        return None
    # G + H is H + G, and only the first summand in misere_day2_sums must be born by day 2.
    first, second = (h, g) if g.birthday > 2 else (g, h)
    tables = {"p_free": g.is_p_free and h.is_p_free, "by_day_2": first.birthday <= 2}
    if not any(tables.values()):
        return None
    try:
        rows = store.open("misere").rows("misere/sum.sql", g=first.label, h=second.label, **tables)
    except NotBuilt:
        return None
    if not rows:
        return None
    ((outcome, p_free, table),) = rows
    with Workspace(quick=True) as work:
        basis = Basis("stored", f"read from {table}, which was solved by play")
        answer = _summands(work, g, h, basis)
        return replace(answer, sum=printing.text(work.add(g, h)), outcome=outcome, p_free=p_free)


def compute(question: Question, seconds: float) -> SumAnswer:
    """Play the sum, and then build it if the budget allows."""
    answer = SumAnswer(basis=Basis("unknown", ""))
    with budget(seconds, now()), Workspace() as work:
        try:
            outcome = outcome_of_sum(work, *question)
            answer = replace(answer, outcome=outcome)
            g, h = (expression.form(work) for expression in question)
            answer = replace(_summands(work, g, h, Basis("computed", "by play")), outcome=outcome)
            # Each part is a subposition of the sum, since the other can be played down to 0.
            if answer.outcome == "P" or any(map(_shows_p, (g, h), (h, g))):
                answer = replace(answer, p_free=False)
            total = work.add(g, h)
            return replace(answer, sum=printing.text(total), p_free=total.is_p_free)
        except OverBudget as error:
            return replace(answer, basis=Basis("unknown", str(error)))


def _shows_p(part: Form, other: Form) -> bool:
    """Whether one summand alone shows that the sum is not P-free.

    If the other has tombstones, it might never be played down to 0.
    """
    return not part.is_p_free and not other.has_tombstone


def unfinished(question: Question, why: str) -> SumAnswer:
    """Return the answer with only the facts that take no time."""
    return replace(compute(question, 0), basis=Basis("unknown", why))


def _summands(work: Workspace, g: Form, h: Form, basis: Basis) -> SumAnswer:
    """Return the answer with the two summands described, and the lemmas' prediction."""
    blocking = Modulo(B, work).member
    first, second = (
        Summand(printing.text(x), x.outcome, x.is_p_free, blocking[x], work.strip(x).tipping)
        for x in (g, h)
    )
    predicted = None
    if first.p_free and first.blocking and second.p_free and second.blocking:
        predicted = lemmas.predict((g.outcome, first.tipping), (h.outcome, second.tipping))
    return SumAnswer(g=first, h=second, predicted=predicted, basis=basis)
