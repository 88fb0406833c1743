"""The lookup of a report on a universe: read from misere_universes, or else computed."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import TYPE_CHECKING, NamedTuple

from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.core.errors import NotBuilt, OverBudget
from kb.misere.answers import UniverseAnswer
from kb.misere.forms.arithmetic import Workspace
from kb.misere.problems import goldilocks
from kb.misere.universes.names import universe_named
from kb.misere.universes.universe import Universe

if TYPE_CHECKING:
    from kb.store.datasets import Store

# The fields of the answer that are columns of misere_universes.
COLUMNS = tuple(each.name for each in fields(UniverseAnswer) if each.name != "basis")

_SEARCH = (
    "the values born by day 2 were counted; the members with up to "
    f"{goldilocks.SEARCHED_EDGES} edges, and the forms {{0|0,Y}}, were tried"
)


class Question(NamedTuple):
    """The universe to report on."""

    universe: Universe


def parse(universe: str) -> Question:
    """Read the question from its parameter."""
    return Question(universe_named(universe))


def stored(store: Store, question: Question) -> UniverseAnswer | None:
    """Return the answer from misere_universes, or None if it is not there."""
    try:
        file = store.open("misere_problems")
    except NotBuilt:
        return None
    for row in file.rows("misere/universe.sql", universe=question.universe.name):
        basis = Basis("stored", f"read from misere_universes: {_SEARCH}")
        return UniverseAnswer(**dict(zip(COLUMNS, row, strict=True)), basis=basis)
    return None


def compute(question: Question, seconds: float) -> UniverseAnswer:
    """Compute as much of the report as the budget allows."""
    with budget(seconds, now()), Workspace() as work:
        return report(question.universe, work)


def report(universe: Universe, work: Workspace) -> UniverseAnswer:
    """Compute the report in a workspace, which several universes may share."""
    answer = unfinished(Question(universe), "")
    try:
        for fuller in goldilocks.reports(universe, work, answer):
            answer = fuller
        if answer.exact or not (answer.undecided or answer.invertible_by_day_2 is None):
            return replace(answer, basis=Basis("computed", _SEARCH))
        why = f"{_SEARCH}; {universe.verdicts(work).searched()}"
    except OverBudget as error:
        why = str(error)
    return replace(answer, basis=Basis("unknown", why))


def unfinished(question: Question, why: str) -> UniverseAnswer:
    """Return the answer with only the facts that take no time."""
    universe, basis = question.universe, Basis("unknown", why)
    return UniverseAnswer(universe=universe.name, exact=universe.tests_complete, basis=basis)
