"""The lookup of one form: read from the tables if it is there, or else computed within a budget."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.core.basis import Basis
from kb.core.budget import budget, now, remaining
from kb.core.errors import OutOfMemory, OverBudget
from kb.misere.answers import FormAnswer, InUniverse, Option, Refutations, Shifts
from kb.misere.forms import notation, printing
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.expression import Expression, Moves
from kb.misere.forms.form import LEFT, RIGHT, ZERO, Form
from kb.misere.forms.tipping import Tipping
from kb.misere.universes.names import PFreePart, universe_named
from kb.misere.universes.standard import UNIVERSES
from kb.misere.universes.universe import Universe
from kb.misere.universes.verdicts import Verdicts
from kb.store.indexes import KeyedRows

if TYPE_CHECKING:
    from kb.store.datasets import Store

# Enough to build any stored form, and little enough for a server's own threads.
_QUICK_ROOM = 2_000
MOST_STORED_EDGES = 16  # of the largest form of day 2

_COMPUTED = Basis(
    "computed",
    "outcomes by play; strength, order and simplest forms by the tests for each universe",
)
_STORED = Basis("stored", "read from misere_forms, misere_simplest and misere_modulo")
_PARTLY_STORED = Basis(
    "stored",
    "read from misere_forms and misere_simplest; misere_modulo lacks the form, so strength, "
    "simplest forms and being P-free modulo a universe are computed",
)

FORMS = KeyedRows("misere", "misere/form.sql", ("edges", "form"))
MODULO = KeyedRows("misere_modulo", "misere/modulo.sql", ("edges", "form"))


def _text(g: Form | None) -> str | None:
    return printing.text(g) if g else None


def _not_invertible(verdicts: Verdicts, g: Form) -> Form | None:
    is_refuted = verdicts.is_invertible(g) is False
    return verdicts.witness(verdicts.difference(g), ZERO) if is_refuted else None


_Finder = Callable[[Verdicts, Form], object]
# In order of cost, so that a slow field in one universe keeps no quick one from another.
_FIELDS: dict[str, _Finder] = {
    "member": lambda verdicts, g: verdicts.member(g),
    "left_strong": lambda verdicts, g: verdicts.strong(LEFT, g),
    "right_strong": lambda verdicts, g: verdicts.strong(RIGHT, g),
    "simplest": lambda verdicts, g: _text(verdicts.simplest(g)),
    "p_free": lambda verdicts, g: verdicts.is_p_free(g),
    "invertible": lambda verdicts, g: verdicts.is_invertible(g),
}
_REFUTATIONS: dict[str, _Finder] = {
    "left_strong": lambda verdicts, g: _text(verdicts.defeating_end(LEFT, g)),
    "right_strong": lambda verdicts, g: _text(verdicts.defeating_end(RIGHT, g)),
    "invertible": lambda verdicts, g: _text(_not_invertible(verdicts, g)),
}

# A task is named by the part of the answer that it fills, and by a field of that part.
_Task = tuple[str, str]
_REFUTED_BY = "refuted_by"


class Question(NamedTuple):
    """A form, and perhaps a universe to describe it in besides the five."""

    form: Expression
    universe: Universe | None = None

    @property
    def extra(self) -> Universe | None:
        """The universe, unless it is one of the five."""
        return None if self.universe in UNIVERSES.values() else self.universe

    @property
    def universes(self) -> dict[str, Universe]:
        """The universes of the answer, by label."""
        return UNIVERSES | ({self.extra.name: self.extra} if self.extra else {})


def parse(form: str, universe: str | None) -> Question:
    """Read the question from its parameters."""
    is_given = universe and universe.strip()
    return Question(notation.parse(form), universe_named(universe) if is_given else None)


def small_form(expression: Expression) -> Form | None:
    """Return the form, if it is quick to build and small enough that a table could hold it."""
    if (g := expression.known) is None:
        with suppress(OverBudget), Workspace(_QUICK_ROOM) as work:
            g = expression.form(work)
    return g if g and g.edges <= MOST_STORED_EDGES else None


def stored(store: Store, question: Question) -> FormAnswer | None:
    """Return the answer from the tables, or None if misere_forms lacks the form."""
    if question.extra or (g := small_form(question.form)) is None or g.has_tombstone:
        return None
    if not (rows := FORMS.find(store, g.edges, label := g.label)):
        return None
    ((conjugate, strip, *tips, invertible_in),) = rows
    basis, modulo = _STORED, {row[0]: row[1:] for row in MODULO.find(store, g.edges, label)}
    if not modulo:
        basis, modulo = _PARTLY_STORED, _modulo_each(g)
    universes = {}
    for name in UNIVERSES:
        member, simplest, left, right, p_free = modulo[name]
        invertible = name in invertible_in if member else None
        universes[name] = InUniverse(member, simplest or label, left, right, invertible, p_free)
    moves: Moves = {}, {}
    if position := question.form.name:
        with Workspace() as work:
            _, moves = question.form.played(work)
    return FormAnswer(
        **_without_search(g, position, moves),
        conjugate=conjugate,
        tipping=Tipping(*tips),
        strip=Shifts(-(len(strip) // 2), strip),
        universes=universes,
        basis=basis,
    )


def _modulo_each(g: Form) -> dict[str, Sequence[Any]]:
    """Compute what misere_modulo would hold, which for a small form takes a millisecond or two."""
    keys = "member", "simplest", "left_strong", "right_strong", "p_free"
    with Workspace() as work:
        return {
            name: [_FIELDS[key](work.shared(universe.verdicts), g) for key in keys]
            for name, universe in UNIVERSES.items()
        }


def compute(question: Question, seconds: float) -> FormAnswer:
    """Compute as many fields of the answer as the budget allows."""
    with budget(seconds, now()):
        try:
            with Workspace() as work:
                g, moves = question.form.played(work)
        except OverBudget as error:
            basis = Basis("unknown", f"{error} while the form was being built")
            universes = dict.fromkeys(question.universes, InUniverse())
            return FormAnswer(position=question.form.name, universes=universes, basis=basis)
        carried = _without_search(g, question.form.name, moves)
        tasks = _tasks(question, g)
        found, trouble = _share_time(tasks)

    def part(name: str) -> dict[str, Any]:
        return {key: value for (owner, key), value in found.items() if owner == name}

    universes = {name: InUniverse(**part(name)) for name in question.universes}
    answer = FormAnswer(**carried, **part(""), universes=universes, basis=_COMPUTED)
    if question.extra:
        answer = replace(answer, refuted_by=Refutations(**part(_REFUTED_BY)))
    if trouble:
        missing = "; ".join(
            f"{key} in {names}" if names else key
            for key, group in groupby((task for task in tasks if task not in found), itemgetter(1))
            for names in [", ".join(name for name, _ in group)]
        )
        basis = Basis("unknown", f"{trouble} before finding {missing}")
        return replace(answer, searched=None, basis=basis)
    if answer.searched:
        return replace(answer, basis=Basis("unknown", answer.searched))
    return answer


def _tasks(question: Question, g: Form) -> dict[_Task, Callable[[Workspace], object]]:
    """Return the work for each field that needs any, with the quick ones first."""

    def modulo(universe: Universe, find: _Finder, work: Workspace) -> object:
        return find(work.shared(universe.verdicts), g)

    tasks: dict[_Task, Callable[[Workspace], object]] = {
        ("", "strip"): lambda work: Shifts(-g.birthday - 2, work.strip(g).text(g.birthday + 2)),
        ("", "tipping"): lambda work: work.strip(g).tipping,
        ("", "conjugate"): lambda work: printing.text(work.conjugates[g]),
    }
    for key, find in _FIELDS.items():
        for name, universe in reversed(question.universes.items()):
            tasks[name, key] = partial(modulo, universe, find)
    if extra := question.extra:
        for key, find in _REFUTATIONS.items():
            tasks[_REFUTED_BY, key] = partial(modulo, extra, find)
        has_simplest = not isinstance(extra, PFreePart)
        tasks["", "searched"] = partial(modulo, extra, partial(_searched, has_simplest))
    return tasks


def _searched(has_simplest: bool, verdicts: Verdicts, g: Form) -> str | None:
    """Return how far the search went, if it left a verdict undecided."""
    keys = ["left_strong", "right_strong", *["simplest"] * has_simplest]
    keys += ["invertible"] * verdicts.member(g)
    is_decided = all(_FIELDS[key](verdicts, g) is not None for key in keys)
    return None if is_decided else verdicts.searched()


def _share_time(
    tasks: dict[_Task, Callable[[Workspace], object]],
) -> tuple[dict[_Task, Any], str | None]:
    """Return the results of the tasks that finish, and what stopped the others.

    A task first has a third of the time left, and the memos keep its progress for the second round.
    Full memos are dropped, so that a task which had time to fill them takes nothing from the rest.
    """
    found: dict[_Task, Any] = {}
    trouble, work = None, Workspace()
    pending = [(key, 1 / 3) for key in tasks]
    while pending:
        key, share = pending.pop(0)
        had_all_the_memory = not work.meter.used
        try:
            with budget(remaining() * share, now()):
                found[key] = tasks[key](work)
        except OutOfMemory as error:
            work.clear()
            trouble, work = str(error), Workspace()
            if not had_all_the_memory:
                pending.insert(0, (key, share))
        except OverBudget:
            trouble = "the budget ran out"
            if share < 1:
                pending.append((key, 1))
    work.clear()
    return found, trouble if len(found) < len(tasks) else None


def unfinished(question: Question, why: str) -> FormAnswer:
    """Return the answer with only the facts that take no time."""
    return replace(compute(question, 0), basis=Basis("unknown", why))


def _without_search(g: Form, position: str | None, moves: Moves) -> dict[str, Any]:
    """Return the fields of the answer that a form carries with it."""

    def option(side: int, x: Form) -> Option:
        positions = tuple([name for name, after in moves[side].items() if after is x])
        return Option(printing.abridged(x), x.outcome, not x.wins_first[1 - side], positions)

    return {
        "form": printing.text(g),
        "position": position,
        "outcome": g.outcome,
        "birthday": g.birthday,
        "edges": g.edges,
        "p_free": g.is_p_free,
        "left_end_like": g.end_like[LEFT],
        "right_end_like": g.end_like[RIGHT],
        "left_tombstone": g.tombstones[LEFT],
        "right_tombstone": g.tombstones[RIGHT],
        "left_options": tuple([option(LEFT, x) for x in g.left]),
        "right_options": tuple([option(RIGHT, x) for x in g.right]),
    }
