"""The lookup of one form: read from the tables if it is there, or else computed within a budget."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.core.basis import Basis
from kb.core.budget import budget, now, remaining
from kb.core.errors import BadInput, OutOfMemory, OverBudget, quoted
from kb.misere.answers import FormAnswer, InUniverse, Option, Refutations, Shifts
from kb.misere.forms import normal, notation, printing
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.expression import Expression
from kb.misere.forms.form import LEFT, RIGHT, SIDES, ZERO, Form
from kb.misere.forms.normal import Normal
from kb.misere.forms.tipping import Tipping
from kb.misere.quotients.heaps import Heaps
from kb.misere.universes.names import PFreePart, universe_named
from kb.misere.universes.standard import UNIVERSES
from kb.misere.universes.universe import Universe
from kb.misere.universes.verdicts import Verdicts
from kb.store.indexes import KeyedRows

if TYPE_CHECKING:
    from kb.store.datasets import Store

# Enough to build any stored form, and little enough for a server's own threads.
_QUICK_BYTES = 100_000
MOST_STORED_EDGES = 16  # of the largest form of day 2

_COMPUTED = Basis(
    "computed",
    "outcomes by play; strength, order and simplest forms by the tests for each universe",
)
_SEARCHED = Basis("computed", "by search, without building the form")
STORED = Basis("stored", "read from misere_forms, misere_simplest and misere_modulo")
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
# Stored answers share most of their parts, and a frozen value is slow to make.
_shared = lru_cache(maxsize=1 << 13)
_in_universe, _option = _shared(InUniverse), _shared(Option)
_shifts, _tipping = _shared(Shifts), _shared(Tipping)
_Moves = tuple[dict[str, Form], ...]


class Question(NamedTuple):
    """A form, and perhaps a universe to describe it in besides the five, or a wish for less."""

    form: Expression
    universe: Universe | None = None
    only_outcome: bool = False

    @property
    def extra(self) -> Universe | None:
        """The universe, unless it is one of the five."""
        return self.universe if self.universe and self.universe not in UNIVERSES.values() else None

    @property
    def universes(self) -> dict[str, Universe]:
        """The universes of the answer, by label."""
        return UNIVERSES | ({self.extra.name: self.extra} if self.extra else {})


def parse(form: str, universe: str | None, only: str | None = None) -> Question:
    """Read the question from its parameters."""
    named = universe_named(universe) if universe and universe.strip() else None
    if (wish := (only or "").strip().lower()) not in ("", "outcome"):
        raise BadInput(f"only must be outcome, not {quoted(only or '')}")
    if wish and named:
        raise BadInput("an outcome is the same in every universe; give only=outcome or a universe")
    return Question(notation.parse(form), named, bool(wish))


def small_form(expression: Expression) -> Form | None:
    """Return the form, if it is quick to build and small enough that a table could hold it."""
    if (g := expression.known) is None:
        with suppress(OverBudget), Workspace(_QUICK_BYTES, quick=True) as work:
            g = expression.form(work)
    return g if g and g.edges <= MOST_STORED_EDGES else None


def stored(store: Store, question: Question) -> FormAnswer | None:
    """Return the answer from the tables, or None if misere_forms lacks the form."""
    if question.extra:
        return None
    if not question.form.known and (heaps := Heaps.of(question.form)):
        return heaps.stored(store, question.form.name)
    if question.only_outcome or (g := small_form(question.form)) is None or g.has_tombstone:
        return None
    if not (rows := FORMS.find(store, g.edges, label := g.label)):
        return None
    ((conjugate, strip, *tips, invertible_in),) = rows
    basis, modulo = STORED, {row[0]: row[1:] for row in MODULO.find(store, g.edges, label)}
    if not modulo:
        basis, modulo = _PARTLY_STORED, _modulo_each(g)
    universes = {}
    for name in UNIVERSES:
        member, simplest, left, right, p_free = modulo[name]
        invertible = name in invertible_in if member else None
        universes[name] = _in_universe(member, simplest or label, left, right, invertible, p_free)
    moves: _Moves = {}, {}
    if position := question.form.name:
        with Workspace(quick=True) as work:
            _, moves = question.form.played(work)
    return FormAnswer(
        **_without_search(g, position, moves),
        conjugate=conjugate,
        tipping=_tipping(*tips),
        strip=_shifts(-(len(strip) // 2), strip),
        universes=universes,
        normal=normal.of_small(g),
        basis=basis,
    )


def _modulo_each(g: Form) -> dict[str, Sequence[Any]]:
    """Compute what misere_modulo would hold, which for a small form takes a millisecond or two."""
    keys = "member", "simplest", "left_strong", "right_strong", "p_free"
    with Workspace(quick=True) as work:
        return {
            name: [_FIELDS[key](work.shared(universe.verdicts), g) for key in keys]
            for name, universe in UNIVERSES.items()
        }


def compute(question: Question, seconds: float) -> FormAnswer:
    """Compute as many fields of the answer as the budget allows, the outcome first."""
    with budget(seconds, now()):
        if seconds and not question.extra and (heaps := Heaps.of(question.form)):
            with budget(seconds * 3 / 4, now()):
                if answer := heaps.computed(question.form.name):
                    return answer
        if question.only_outcome:
            return _by_search(question, 1)
        is_quick = question.form.is_written_out
        searched = _nothing(question) if is_quick else _by_search(question, 1 / 4)
        try:
            with Workspace() as work:
                g, moves = question.form.played(work)
        except OverBudget as error:
            basis = Basis("unknown", f"{error} while the form was being built")
            return replace(
                searched, basis=basis if searched.outcome or is_quick else searched.basis
            )
        carried = _without_search(g, question.form.name, moves)
        tasks = _tasks(question, g)
        found, trouble = _share_time(tasks)

    def part(name: str) -> dict[str, Any]:
        return {key: value for (owner, key), value in found.items() if owner == name}

    universes = {name: InUniverse(**part(name)) for name in question.universes}
    fields = {"normal": searched.normal, **carried, **part("")}
    answer = FormAnswer(**fields, universes=universes, basis=_COMPUTED)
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


def _nothing(question: Question) -> FormAnswer:
    universes = dict.fromkeys(question.universes, InUniverse())
    return FormAnswer(position=question.form.name, universes=universes, basis=_SEARCHED)


def _by_search(question: Question, share: float) -> FormAnswer:
    """Return the outcome, and then the winning moves and the outcome in normal play.

    The outcome may take all the time that is left, and each of the others a share of it.
    """
    expression, answer = question.form, _nothing(question)

    def options(work: Workspace, side: int) -> tuple[Option, ...]:
        if expression.is_written_out or (moves := expression.winning_moves(work, side)) is None:
            return _options(expression.form(work), side, {})
        return tuple(Option(name, None, wins, (name,)) for name, wins in moves.items())

    sought = "the outcome"
    try:
        with Workspace() as work:
            answer = replace(answer, outcome=expression.outcome(work))
            with budget(remaining() * share, now()):
                sought = "the winning moves"
                left, right = (options(work, side) for side in SIDES)
                answer = replace(answer, left_options=left, right_options=right)
    except OverBudget as error:
        answer = replace(answer, basis=Basis("unknown", f"{error} before finding {sought}"))
    try:
        with budget(remaining() * share, now()), Workspace() as work:
            return replace(answer, normal=Normal(expression.outcome(work, is_misere=False)))
    except OverBudget as error:
        basis = Basis("unknown", f"{error} before finding the outcome in normal play")
        return replace(answer, basis=basis) if answer.basis is _SEARCHED else answer


def _tasks(question: Question, g: Form) -> dict[_Task, Callable[[Workspace], object]]:
    """Return the work for each field that needs any, with the quick ones first."""

    def modulo(universe: Universe, find: _Finder, work: Workspace) -> object:
        return find(work.shared(universe.verdicts), g)

    tasks: dict[_Task, Callable[[Workspace], object]] = {
        ("", "strip"): lambda work: Shifts(-g.birthday - 2, work.strip(g).text(g.birthday + 2)),
        ("", "tipping"): lambda work: work.strip(g).tipping,
        ("", "conjugate"): lambda work: printing.text(work.conjugates[g]),
        ("", "normal"): lambda work: normal.described(work, g),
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


def _options(g: Form, side: int, moves: dict[str, Form]) -> tuple[Option, ...]:
    """Return a player's options, each with the names of the moves that lead to it."""
    names: dict[Form, tuple[str, ...]] = {}
    for name, x in moves.items():
        names[x] = (*names.get(x, ()), name)
    make = Option if moves else _option
    options = [
        make(printing.abridged(x), x.outcome, not x.wins_first[1 - side], names.get(x, ()))
        for x in g.sides[side]
    ]
    return tuple(options)


def _without_search(g: Form, position: str | None, moves: _Moves) -> dict[str, Any]:
    """Return the fields of the answer that a form carries with it."""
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
        "left_options": _options(g, LEFT, moves[LEFT]),
        "right_options": _options(g, RIGHT, moves[RIGHT]),
    }
