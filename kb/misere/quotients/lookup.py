"""The lookup of a misère quotient: read from the tables, or else sought within a budget."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from kb import rulesets
from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.core.errors import BadInput, Error, OverBudget
from kb.core.memory import capped, current_cap
from kb.misere.forms import notation
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.expression import Expression
from kb.misere.forms.memo import MEMORY_MB
from kb.misere.quotients import solving, tables
from kb.misere.quotients.answer import QuotientAnswer, latex
from kb.subject import Lookup, Parameter
from kb.text.flags import truth, whole_number

if TYPE_CHECKING:
    from kb.misere.forms.form import Form
    from kb.store.datasets import Store

GREATEST_SIZE = 10_000

_CODE = re.compile(r"[0-9]*[.·][0-9]+")
_RULESET = re.compile(r"[a-z][\w -]{2,}|octal\s*\([^,;()]*\)", re.IGNORECASE)


class Question(NamedTuple):
    """A ruleset or some forms, their name, the greatest size, and whether to check the answer."""

    source: rulesets.Ruleset | Expression
    of: str
    up_to: int | None = None
    check: bool = False


def parse(of: str, up_to: str | None, check: str | None) -> Question:
    """Read the question from its parameters. A decimal such as 0.77 is an octal code."""
    size = whole_number({"up_to": up_to or ""}, "up_to", 0, GREATEST_SIZE) or None
    checks, text = truth(check, "check", default=False), of.strip()
    text = f"octal({text})" if _CODE.fullmatch(text) else text
    if _RULESET.fullmatch(text) and (ruleset := _ruleset(text)):
        if ruleset.name == "octal":
            raise BadInput("octal is a family of games; name one, as in octal(0.123)")
        return Question(ruleset, ruleset.name, size, checks)
    forms = notation.parse_list(of, "the list of forms")
    if size:
        raise BadInput("up_to is the size of a ruleset's positions, so it does not go with forms")
    return Question(forms, "; ".join(filter(None, map(str.strip, text.splitlines()))), None, checks)


def _ruleset(name: str) -> rulesets.Ruleset | None:
    """Return the ruleset with a name, or None if that is the name of a form, as `W_4` is."""
    try:
        return rulesets.named(name)
    except BadInput:
        with suppress(Error):
            notation.parse(name)
            return None
        raise


def stored(store: Store, question: Question) -> QuotientAnswer | None:
    """Return the answer from the table quotients, if it is there and no check is asked for."""
    ruleset, up_to = question.source, question.up_to
    if question.check or isinstance(ruleset, Expression):
        return None
    if not (found := tables.find(store, ruleset)):
        return None
    last = found.proved_up_to or 0
    if up_to == last or (found.period and (up_to or last) >= last):
        return solving.continued(replace(found, up_to=up_to), ruleset)
    return None


def compute(store: Store, question: Question, seconds: float) -> QuotientAnswer:
    """Seek the quotient, and check it if that is asked for."""
    source: rulesets.Ruleset | list[Form]
    with budget(seconds, now()), capped(current_cap(MEMORY_MB << 20) >> 20):
        try:
            if isinstance(question.source, Expression):
                with Workspace() as work:
                    source = question.source.forms(work)
                answer = solving.Solver(source, question.of).of_forms()
            else:
                source = question.source
                answer = _of_ruleset(store, question, source)
        except OverBudget as error:
            return unfinished(question, str(error))
        if not (question.check and answer.proved):
            return answer
        try:
            solving.check(answer, source)
            remark, is_checked = "the plain checker accepts it", True
        except OverBudget as error:
            remark, is_checked = f"{error} before the plain checker was done", False
    basis = replace(answer.basis, detail=f"{answer.basis.detail}; {remark}")
    return replace(answer, checked=is_checked, basis=basis)


def _of_ruleset(store: Store, question: Question, ruleset: rulesets.Ruleset) -> QuotientAnswer:
    """Return the stored answer or the search's, whichever goes further."""
    if answer := stored(store, question._replace(check=False)):
        return answer
    answer = solving.Solver(ruleset, question.of, question.up_to).of_ruleset(ruleset)
    if not answer.proved and (found := tables.find(store, ruleset)):
        last = found.proved_up_to or 0
        if (answer.proved_up_to or 0) < last < (question.up_to or GREATEST_SIZE):
            why = "the search did not pass the table quotients"
            return solving.partial(replace(found, up_to=question.up_to), why, answer.at_least)
    return answer


def unfinished(question: Question, why: str) -> QuotientAnswer:
    """Return the answer in which nothing is known."""
    return QuotientAnswer(of=question.of, up_to=question.up_to, basis=Basis("unknown", why))


QUOTIENT = Lookup(
    route="quotient",
    summary="The misère quotient of a ruleset or of some forms, with its proof or a lower bound.",
    parameters=(
        Parameter("of", "a ruleset, an octal code, or forms separated by semicolons", "0.123"),
        Parameter("up_to", "the greatest size of a ruleset's positions", "30", False),
        Parameter("check", "whether to check a proved quotient by plain code", "false", False),
    ),
    answer_type=QuotientAnswer,
    parse=parse,
    stored=stored,
    compute=compute,
    unfinished=unfinished,
    reads_lines=True,
    latex=latex,
)
