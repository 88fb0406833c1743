"""The lookups as Python functions, which give the answers of the commands and the routes.

A form is given as a `Form`, a text or an integer. `budget` is in seconds, and `folder` is the
knowledge base.
"""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from kb.core.budget import DEFAULT_SECONDS, checked_seconds
from kb.misere import subject
from kb.misere.answers import (
    Comparison,
    FormAnswer,
    Presentation,
    SetAnswer,
    SumAnswer,
    UniverseAnswer,
)
from kb.misere.forms import printing
from kb.misere.forms.form import Form
from kb.misere.lookups import group, sets
from kb.misere.quotients.answer import QuotientAnswer
from kb.misere.quotients.lookup import QUOTIENT
from kb.misere.universes.names import is_named
from kb.misere.universes.universe import Universe
from kb.rulesets import Ruleset
from kb.subject import Answer, Lookup

_Given = Form | str | int
_Folder = str | PathLike[str] | None


def _ask(lookup: Lookup[Any, Answer], budget: float, folder: _Folder, **given: object) -> Answer:
    from kb.store.datasets import BriefStore

    texts = {name: _text(value) for name, value in given.items() if value is not None}
    store, seconds, universe = BriefStore(folder), checked_seconds(budget), given.get("universe")
    if isinstance(universe, Universe) and not is_named(universe):
        # One that was built by hand has no text that names it, and is in no table.
        question = lookup.question(texts | {"universe": "E"})._replace(universe=universe)
        return lookup.compute(store, question, seconds)
    return lookup.answer(lookup.question(texts), store, seconds)


def _text(value: object) -> str:
    return printing.exact(value) if isinstance(value, Form) else str(value)


def _listed(forms: Iterable[_Given] | str) -> str:
    if isinstance(forms, str):
        return forms
    return "; ".join(each.label if isinstance(each, Form) else str(each) for each in forms)


def lookup(
    form: _Given,
    universe: Universe | str | None = None,
    *,
    only: str | None = None,
    budget: float = DEFAULT_SECONDS,
    folder: _Folder = None,
) -> FormAnswer:
    """Return the outcome and the invariants of a form, and its value in each universe.

    Those are the five, and `universe` if it is given. With `only="outcome"` the form is not built,
    and the answer has just its outcomes in both plays and the winning moves.

    >>> lookup("{0|*}").outcome
    'R'
    """
    return _ask(subject.FORM, budget, folder, form=form, universe=universe, only=only)


def lookup_sum(
    g: _Given, h: _Given, *, budget: float = DEFAULT_SECONDS, folder: _Folder = None
) -> SumAnswer:
    """Return the outcome of G + H by play, and what the lemmas predict for it."""
    return _ask(subject.SUM, budget, folder, g=g, h=h)


def lookup_comparison(
    g: _Given,
    h: _Given,
    universe: Universe | str,
    *,
    budget: float = DEFAULT_SECONDS,
    folder: _Folder = None,
) -> Comparison:
    """Return how G compares with H modulo a universe, and a form for each inequality that fails."""
    return _ask(subject.COMPARE, budget, folder, g=g, h=h, universe=universe)


def lookup_set(
    forms: Iterable[_Given] | str,
    terms: int = sets.SET_TERMS,
    *,
    conjugates: bool = False,
    g: _Given | None = None,
    h: _Given | None = None,
    budget: float = DEFAULT_SECONDS,
) -> SetAnswer:
    """Test the paper's properties on the sums of up to `terms` subpositions of some forms.

    `conjugates` adds the conjugate of each form. With `g` and `h`, those two are also compared
    modulo the set.
    """
    return _ask(
        subject.SET,
        budget,
        None,
        forms=_listed(forms),
        terms=terms,
        conjugates=conjugates,
        g=g,
        h=h,
    )


def lookup_group(
    universe: Universe | str,
    terms: int = group.GROUP_TERMS,
    *,
    generators: Iterable[_Given] | str | None = None,
    invertible: bool = False,
    budget: float = 60,
    folder: _Folder = None,
) -> Presentation:
    """Return bounds on the group that the P-free values born by day 2 generate.

    `generators` takes other invertible forms instead, and `invertible` all those born by day 2.
    """
    given = {
        "terms": terms,
        "generators": generators and _listed(generators),
        "invertible": invertible,
    }
    return _ask(subject.GROUP, budget, folder, universe=universe, **given)


def lookup_quotient(
    of: Ruleset | Iterable[_Given] | str,
    up_to: int | None = None,
    *,
    check: bool = False,
    budget: float = DEFAULT_SECONDS,
    folder: _Folder = None,
) -> QuotientAnswer:
    """Return the misère quotient of a ruleset's positions up to a size, or of some forms."""
    text = of.name if isinstance(of, Ruleset) else _listed(of)
    return _ask(QUOTIENT, budget, folder, of=text, up_to=up_to, check=check)


def lookup_universe(
    universe: Universe | str, *, budget: float = 60, folder: _Folder = None
) -> UniverseAnswer:
    """Return the report on a universe: its values of day 2, and which members are invertible."""
    return _ask(subject.UNIVERSE, budget, folder, universe=universe)
