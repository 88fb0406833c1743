"""The SQL functions. A query calls them many times on related forms, so they share their memos."""

import gc
from collections.abc import Callable
from functools import partial
from inspect import signature

from kb.misere.forms import notation, printing
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import Form
from kb.misere.forms.memo import ROOM
from kb.misere.universes.names import universe_named
from kb.misere.universes.verdicts import Verdicts
from kb.subject import SqlFunction

# What may be kept from one call to the next, in the units of `MemoryCounter`.
_KEPT = 200_000
_CHARACTERS_A_UNIT = 100


class _Memory:
    """A workspace, with the forms that have been read from text or written to it."""

    def __init__(self, max_units: int) -> None:
        self.work = Workspace(max_units)
        self._verdicts: dict[str, Verdicts] = {}
        self._forms: dict[str, Form] = {}

    def modulo(self, universe: str) -> Verdicts:
        if universe not in self._verdicts:
            self._verdicts[universe] = universe_named(universe).verdicts(self.work)
            self.work.meter.spend(len(universe))
        return self._verdicts[universe]

    def read(self, text: str) -> Form:
        if (form := self._forms.get(text)) is None:
            form = self._forms[text] = notation.parse(text).form(self.work)
            self.work.meter.spend(len(text))
        return form

    def write(self, form: Form) -> str:
        """Return the text of a form, and remember it, since the next call is likely to read it."""
        text = printing.exact(form)
        self._forms[text] = form
        self.work.meter.spend(1 + len(text) // _CHARACTERS_A_UNIT)
        return text


class _Caller:
    """The owner of the memory that the functions share, which replaces it when it is full."""

    def __init__(self, max_units: int) -> None:
        self._room, self._memory = max_units, _Memory(max_units)

    def __call__(self, function: Callable[..., object], *texts: str) -> object:
        try:
            return function(self._memory, *texts)
        finally:
            if self._memory.work.meter.used > _KEPT:
                # It is dropped and not emptied, since another thread may be using it.
                self._memory = _Memory(self._room)
                gc.collect()


def _label(memory: _Memory, text: str) -> str:
    return printing.exact(memory.read(text))


def _add(memory: _Memory, g: str, h: str) -> str:
    return memory.write(memory.work.add(memory.read(g), memory.read(h)))


def _conjugate(memory: _Memory, form: str) -> str:
    return memory.write(memory.work.conjugates[memory.read(form)])


def _outcome(memory: _Memory, form: str, plus: str) -> str:
    return memory.work.outcome(memory.read(form), memory.read(plus))


def _p_free(memory: _Memory, form: str) -> bool:
    return memory.read(form).is_p_free


def _simplify(memory: _Memory, form: str, universe: str) -> str | None:
    simplest = memory.modulo(universe).simplest(memory.read(form))
    return memory.write(simplest) if simplest else None


def _ge(memory: _Memory, g: str, h: str, universe: str) -> bool | None:
    return memory.modulo(universe).ge(memory.read(g), memory.read(h))


def _member(memory: _Memory, form: str, universe: str) -> bool:
    return memory.modulo(universe).member(memory.read(form))


def _invertible(memory: _Memory, form: str, universe: str) -> bool | None:
    return memory.modulo(universe).is_invertible(memory.read(form))


def _universe(memory: _Memory, text: str) -> str:
    return universe_named(text).name


def _latex(memory: _Memory, form: str) -> str:
    return memory.read(form).latex


def functions(max_units: int = ROOM) -> tuple[SqlFunction, ...]:
    """Return the SQL functions, which share one memory of at most `max_units` units."""
    caller = _Caller(max_units)

    def declared(
        name: str, returns: str, function: Callable[..., object], *defaults: str
    ) -> SqlFunction:
        # DuckDB counts a function's parameters, so the memory is left out of the signature.
        call, shown = partial(caller, function), signature(partial(function, None))
        vars(call)["__signature__"] = shown
        return SqlFunction(name, tuple(shown.parameters), returns, call, defaults)

    return (
        declared("misere", "VARCHAR", _label),
        declared("misere_add", "VARCHAR", _add),
        declared("misere_conjugate", "VARCHAR", _conjugate),
        declared("misere_outcome", "VARCHAR", _outcome, "0"),
        declared("misere_p_free", "BOOLEAN", _p_free),
        declared("misere_simplify", "VARCHAR", _simplify),
        declared("misere_ge", "BOOLEAN", _ge),
        declared("misere_member", "BOOLEAN", _member),
        declared("misere_invertible", "BOOLEAN", _invertible),
        declared("misere_universe", "VARCHAR", _universe),
        declared("misere_latex", "VARCHAR", _latex),
    )
