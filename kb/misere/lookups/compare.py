"""The lookup of a comparison, with a distinguishing form for each inequality that fails."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.core.basis import Basis
from kb.core.budget import budget, now, remaining
from kb.core.errors import NotBuilt, OverBudget
from kb.misere.answers import Comparison, Outcomes
from kb.misere.forms import notation, printing
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.expression import Expression
from kb.misere.forms.form import Form
from kb.misere.lookups.forms import small_form
from kb.misere.universes import witnesses
from kb.misere.universes.modulo import RELATIONS, Modulo
from kb.misere.universes.names import universe_named
from kb.misere.universes.standard import UNIVERSES
from kb.misere.universes.universe import Universe
from kb.misere.universes.verdicts import PFreeVerdicts, Verdicts

if TYPE_CHECKING:
    from kb.store.datasets import Store

_BY_THEOREM = "the test of Theorem 2.1 in Davies, Miller and Milley"
_BY_P_FREE_TEST = (
    "the Recursive Comparison Test for Invertible Subgroups of Blocking Universes, "
    "as cgt-tools states and credits it"
)


class Question(NamedTuple):
    """Two forms, and the universe to compare them in."""

    g: Expression
    h: Expression
    universe: Universe


def parse(g: str, h: str, universe: str) -> Question:
    """Read the question from its parameters."""
    return Question(*notation.parse_pair(g, h), universe_named(universe))


def stored(store: Store, question: Question) -> Comparison | None:
    """Return the answer from misere_order, for small forms that equal values born by day 2.

    A stored witness with over SMALL_EDGES edges may not be the least, so that pair is computed.
    """
    g, h, universe = small_form(question.g), small_form(question.h), question.universe
    if g is None or h is None or universe not in UNIVERSES.values():
        return None
    with Workspace(quick=True) as work:
        simplest = Modulo(universe, work).simplest
        first, second = simplest[g], simplest[h]
    if max(first.birthday, second.birthday) > 2:
        return None
    try:
        pair = {"universe": universe.name, "g": first.label, "h": second.label}
        rows = {row[0]: row[1:] for row in store.open("misere").rows("misere/order.sql", **pair)}
    except NotBuilt:
        return None
    if not rows:
        return None
    (not_ge, *ge_outcomes), (not_le, *le_outcomes) = rows[first.label], rows[second.label]
    if any(Form.parse(x).edges > witnesses.SMALL_EDGES for x in (not_ge, not_le) if x):
        return None
    notes = [f"read from misere_order, which was found by {_BY_THEOREM}"]
    notes += [_note(name, least=True) for name, x in (("ge", not_ge), ("le", not_le)) if x]
    return Comparison(
        g=printing.text(g),
        h=printing.text(h),
        universe=universe.name,
        relation=RELATIONS[not not_ge][not not_le],
        ge=not not_ge,
        le=not not_le,
        not_ge=not_ge,
        not_ge_outcomes=not_ge and Outcomes(*ge_outcomes),
        not_le=not_le,
        not_le_outcomes=not_le and Outcomes(*reversed(le_outcomes)),
        basis=Basis("stored", "; ".join(notes)),
    )


def _note(inequality: str, least: bool) -> str:
    size = "the least in edges" if least else "perhaps not the least"
    against = "g >= h" if inequality == "ge" else "g <= h"
    return f"the form that refutes {against} was checked by play, and is {size}"


def compute(store: Store | None, question: Question, seconds: float) -> Comparison:
    """Compare two forms by Theorem 2.1, and confirm each failed inequality by play."""
    answer = Comparison(universe=question.universe.name, basis=Basis("unknown", ""))
    fields: dict[str, Any] = {}
    found: dict[str, tuple[Form, Form, _Witness]] = {}
    notes, stop = [_BY_THEOREM], None
    with budget(seconds, now()):
        try:
            with Workspace() as work:
                verdicts = question.universe.verdicts(work)
                g, h = question.g.form(work), question.h.form(work)
                fields |= {"g": printing.text(g), "h": printing.text(h)}
                if isinstance(verdicts, PFreeVerdicts) and verdicts.has_test(g, h):
                    notes = [_BY_P_FREE_TEST]
                failed = {}
                for name, pair in ("ge", (g, h)), ("le", (h, g)):
                    if holds := verdicts.ge(*pair):
                        fields[name] = True
                    elif holds is False:
                        failed[name] = pair
                # A failure is given only once a form has confirmed it.
                for name, pair in failed.items():
                    found[name] = *pair, _any_witness(verdicts, *pair)
                    fields[name] = False
                if not {"ge", "le"} <= fields.keys():
                    fields["searched"] = verdicts.searched()
        except OverBudget as error:
            stop = str(error)
        for done, (name, (first, second, (x, outcomes, least))) in enumerate(found.items()):
            if not least and not isinstance(verdicts, PFreeVerdicts):
                with budget(remaining() / (len(found) - done), now()):
                    x, outcomes, least = _improved(
                        store, question.universe, first, second, x, outcomes
                    )
            fields[f"not_{name}"] = printing.text(x)
            fields[f"not_{name}_outcomes"] = Outcomes(*outcomes[:: 1 if name == "ge" else -1])
            notes.append(_note(name, least))
    answer = replace(answer, **fields)
    if answer.ge is None or answer.le is None:
        return replace(answer, basis=Basis("unknown", stop or fields["searched"]))
    relation = RELATIONS[answer.ge][answer.le]
    return replace(answer, relation=relation, basis=Basis("computed", "; ".join(notes)))


# X, the outcomes of G + X and H + X, and whether no member with fewer edges serves.
_Witness = tuple[Form, tuple[Any, Any], bool]


def _played(modulo: Modulo, g: Form, h: Form, x: Form, least: bool) -> _Witness:
    if not witnesses.separates(modulo, g, h, x):
        raise AssertionError("a witness failed in play")
    return x, (modulo.work.outcome(g, x), modulo.work.outcome(h, x)), least


def _any_witness(verdicts: Verdicts, g: Form, h: Form) -> _Witness:
    """Return the least distinguishing form if it is small, or else one that is built."""
    modulo, free = verdicts.possible, verdicts.work.meter.free
    if isinstance(verdicts, PFreeVerdicts) and (x := verdicts.witness(g, h)):
        return _played(modulo, g, h, x, least=x.edges <= witnesses.SMALL_EDGES + 1)
    # The search has memos of its own, so that it cannot use up the room for building a form.
    with suppress(OverBudget), budget(remaining() / 4, now()), Workspace(free) as work:
        search = Modulo(modulo.universe, work)
        if x := witnesses.smallest(search, g, h):
            return _played(search, g, h, x, least=True)
    return _played(modulo, g, h, witnesses.WitnessBuilder(modulo).witness(g, h), least=False)


def _improved(
    store: Store | None, universe: Universe, g: Form, h: Form, x: Form, outcomes: tuple[Any, Any]
) -> _Witness:
    """Shrink the form that was built, and then look for a stored form that is smaller still.

    Each step has memos of its own, so that one which had time to fill them does not stop the next.
    """
    best: _Witness = x, outcomes, False
    with suppress(OverBudget), budget(remaining() / 3, now()), Workspace() as work:
        modulo = Modulo(universe, work)
        for smaller in witnesses.shrink_steps(modulo, g, h, x):
            best = _played(modulo, g, h, smaller, least=False)
    with suppress(OverBudget, NotBuilt), Workspace() as work:
        if store and remaining() and universe in UNIVERSES.values():
            from kb.misere.lookups import stored_witnesses

            file, name = store.open("misere"), universe.name
            found, searched = stored_witnesses.least_stored(file, name, g, h, best[0].edges - 1)
            x = found or best[0]
            best = _played(Modulo(universe, work), g, h, x, least=x.edges <= searched + 1)
    return best


def unfinished(question: Question, why: str) -> Comparison:
    """Return the answer with only the facts that take no time."""
    return replace(compute(None, question, 0), basis=Basis("unknown", why))
