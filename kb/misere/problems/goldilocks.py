"""The evidence on whether the invertible values of a universe are just its P-free ones.

This is Open problem 5.5. A member that is one and not the other settles it for that universe, and
finding none settles nothing.
"""

from collections.abc import Iterator
from dataclasses import replace

from kb.misere.answers import UniverseAnswer
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import MINUS_ONE, ZERO, Form, subpositions
from kb.misere.universes import enumeration
from kb.misere.universes.generated import Generated
from kb.misere.universes.modulo import Modulo, UniverseRules
from kb.misere.universes.standard import M
from kb.misere.universes.universe import Universe
from kb.misere.universes.verdicts import Verdicts

SEARCHED_EDGES = 7


def reports(
    universe: Universe, work: Workspace, answer: UniverseAnswer
) -> Iterator[UniverseAnswer]:
    """Yield `answer` with more and more filled in, so that a stop loses only the last step."""
    verdicts = universe.verdicts(work)
    if y := _least_y(universe, verdicts):
        yield (answer := replace(answer, y=y.label, invertible_not_p_free=_with_y(y).label))
    values = {verdicts.simplest(g): g for g in enumeration.born_by(2) if verdicts.member(g)}
    if None not in values:
        yield (answer := replace(answer, values_by_day_2=len(values)))
        inverses = [verdicts.is_invertible(g) for g in values.values()]
        if None not in inverses:
            yield (answer := replace(answer, invertible_by_day_2=inverses.count(True)))
    # The least member found of each kind, by whether it is P-free.
    least: dict[bool, Form] = {}
    tried: dict[Form, bool] = {}
    undecided = 0
    for edges in range(SEARCHED_EDGES + 1):
        members = filter(verdicts.member, work.shared(_members, universe.within or M, edges))
        for g in sorted(members, key=lambda g: len(g.left)):
            value = verdicts.proved.simplest[g]
            if value not in tried:
                tried[value] = _is_settled(verdicts, g, least)
            undecided += not tried[value]
        answer = replace(answer, edges_searched=edges, undecided=undecided)
        if False in least:
            answer = replace(answer, invertible_not_p_free=least[False].label)
        if True in least:
            answer = replace(answer, p_free_not_invertible=least[True].label)
        yield answer


def _members(universe: UniverseRules, edges: int, work: Workspace) -> list[Form]:
    """Return the members with this many edges, which the smaller universes of a build share."""
    member = work.shared(Modulo, universe).member
    return [g for g in enumeration.cached_with_edges(edges) if member[g]]


def _is_settled(verdicts: Verdicts, g: Form, least: dict[bool, Form]) -> bool:
    """Whether G's status is known or irrelevant. The first example found is added to `least`."""
    p_free = verdicts.is_p_free(g)
    if p_free in least:
        return True
    # What is invertible in a larger universe is so here, and the memos of that one are shared.
    within = verdicts.proved.universe.within
    if p_free and within and verdicts.work.shared(Modulo, within).is_invertible(g):
        return True
    if p_free is None or (invertible := verdicts.is_invertible(g)) is None:
        return False
    if invertible != p_free:
        least[p_free] = g
    return True


def _with_y(y: Form) -> Form:
    """Return {0|0,Y}. Its outcome is P when Y is a Left end."""
    return Form([ZERO], [ZERO, y])


def _least_y(universe: Universe, verdicts: Verdicts) -> Form | None:
    """Return the least Left end Y among the generators' subpositions with {0|0,Y} invertible."""
    generators = universe.ends if isinstance(universe, Generated) else [MINUS_ONE]
    ends = sorted((y for y in subpositions(generators) if not y.left), key=enumeration.by_size)
    return next((y for y in ends if verdicts.is_invertible(_with_y(y))), None)
