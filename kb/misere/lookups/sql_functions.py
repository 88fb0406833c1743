"""The SQL functions, which go from columns of texts to a column of answers.

The engine reads, answers and prints all the rows that are plain braces, in one call for each step.
Any other row goes through the parser by itself. A row that is at fault has its error as its answer.
"""

import re
from array import array
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from kb.core.errors import BadInput, OutOfMemory, TooLarge
from kb.misere.forms import expression, normal, notation, printing
from kb.misere.forms.arithmetic import OUTCOME_OF_CODE, Workspace
from kb.misere.forms.expression import Expression
from kb.misere.forms.form import LEFT, OUTCOMES, RIGHT, Form, Outcome
from kb.misere.forms.positions import Positions
from kb.misere.kernels import play
from kb.misere.kernels.tables import CANCELS, CONJUGATE, GE, INFO, OUTCOME, SUM
from kb.misere.quotients.heaps import Heaps
from kb.misere.universes.modulo import COMPILED
from kb.misere.universes.names import universe_named
from kb.misere.universes.universe import Universe
from kb.rulesets import Ruleset
from kb.subject import SqlFunction

_Numbers = Sequence[int]
_HEAP = re.compile("kayles|octal", re.IGNORECASE)


@dataclass(frozen=True)
class _Function:
    """A function of forms and perhaps a universe, for many rows and for one.

    `many` takes a workspace, a column of the engine's numbers for each form, and the kind of a
    compiled universe. `one` takes a workspace, expressions and any universe. A function that gives
    an outcome says under which rule, so that a ruleset's positions are searched together.
    """

    name: str
    parameters: tuple[str, ...]
    returns: str
    many: Callable[..., Sequence[object]]
    one: Callable[..., object]
    defaults: tuple[str, ...] = ()
    is_misere_outcome: bool | None = None

    def __call__(self, *columns: Sequence[str]) -> list[object]:
        """Answer each row. Rows that outgrow the memory together are answered in halves."""
        try:
            with Workspace() as work:
                return self._rows(work, columns)
        except OutOfMemory:
            if not (half := len(columns[0]) // 2):
                raise
        return self(*(each[:half] for each in columns)) + self(*(each[half:] for each in columns))

    def _rows(self, work: Workspace, columns: Sequence[Sequence[str]]) -> list[object]:
        has_universe = self.parameters[-1] == "universe"
        texts = columns[: len(columns) - has_universe]
        numbers = [work.engine.read(column) for column in texts]
        groups: dict[str | None, list[int]] = (
            {} if has_universe else {None: [*range(len(texts[0]))]}
        )
        for row, text in enumerate(columns[-1] if has_universe else ()):
            groups.setdefault(text, []).append(row)
        answers: list[object] = [None] * len(columns[0])
        for name, rows in groups.items():
            try:
                universe = [] if name is None else [universe_named(name)]
            except (BadInput, TooLarge) as error:
                for row in rows:
                    answers[row] = type(error)(str(error))
                continue
            kinds = [COMPILED.get(each) for each in universe]
            read = [] if None in kinds else rows
            if len(read) == len(answers) and not any(0 in column for column in numbers):
                return list(self.many(work, *numbers, *kinds))
            for column in numbers:
                read = [row for row in read if column[row]]
            if read:
                given = ([column[row] for row in read] for column in numbers)
                for row, answer in zip(read, self.many(work, *given, *kinds), strict=True):
                    answers[row] = answer
            rest = sorted(set(rows).difference(read))
            if self.is_misere_outcome:
                for row in rest:
                    answers[row] = _by_quotient(texts[0][row], texts[1][row])
                rest = [row for row in rest if answers[row] is None]
            if self.is_misere_outcome is not None:
                _search_families(work, texts, rest, self.is_misere_outcome, answers)
            for row in [row for row in rest if answers[row] is None]:
                try:
                    parsed = (notation.parse(column[row]) for column in texts)
                    answers[row] = self.one(work, *parsed, *universe)
                except (BadInput, TooLarge) as error:
                    answers[row] = error.with_traceback(None)
        return answers


def _by_quotient(g: str, h: str) -> str | None:
    """Return the misère outcome of G + H, if they are large heaps that a quotient solves."""
    if not _HEAP.search(g + h):
        return None
    with suppress(BadInput, TooLarge):
        terms = [notation.parse(text) for text in ((g,) if h == "0" else (g, h))]
        return heaps.outcome() if (heaps := Heaps.of(*terms)) else None
    return None


def _search_families(
    work: Workspace,
    texts: Sequence[Sequence[str]],
    rows: list[int],
    is_misere: bool,
    answers: list[object],
) -> None:
    """Fill in the outcome of each row that is one position of a ruleset, unless one is at fault."""
    families: dict[Ruleset, dict[int, object]] = {}
    for row in rows:
        is_alone = len(texts) == 1 or texts[1][row] == "0"
        if is_alone and (found := notation.plain_position(texts[0][row])):
            families.setdefault(found[0], {})[row] = found[1]
    for ruleset, family in families.items():
        with suppress(BadInput):
            outcomes = work.shared(Positions).outcomes(ruleset, list(family.values()), is_misere)
            for row, outcome in zip(family, outcomes, strict=True):
                answers[row] = outcome


def _written(work: Workspace, gs: _Numbers) -> list[str | TooLarge]:
    """Return a text for each form that the parser reads back."""
    texts: list[str | TooLarge] = [*work.engine.labels(gs)]
    for row in [row for row, text in enumerate(texts) if not text]:
        try:
            texts[row] = printing.exact(work.engine.form(gs[row]))
        except TooLarge as error:
            texts[row] = error.with_traceback(None)
    return texts


def _built(many: Callable[..., Sequence[object]]) -> Callable[..., object]:
    """Return the function for one row that builds its forms, and gives them to `many`."""

    def one(work: Workspace, *given: Expression) -> object:
        return many(work, *([each.number(work)] for each in given))[0]

    return one


def _add(work: Workspace, gs: _Numbers, hs: _Numbers) -> Sequence[object]:
    return _written(work, work.engine.each(SUM, gs, hs))


def _conjugate(work: Workspace, gs: _Numbers) -> Sequence[object]:
    return _written(work, work.engine.each(CONJUGATE, gs))


def _outcomes(work: Workspace, gs: _Numbers, hs: _Numbers) -> list[Outcome]:
    return [OUTCOME_OF_CODE[code] for code in work.engine.each(OUTCOME, gs, hs)]


def _has_flag(work: Workspace, gs: _Numbers, flag: int) -> list[bool]:
    return [flags & flag > 0 for flags in work.engine.each(INFO, gs)]


def _p_free(work: Workspace, gs: _Numbers) -> list[bool]:
    return _has_flag(work, gs, play.P_FREE)


def _members(work: Workspace, gs: _Numbers, kind: int) -> list[bool]:
    return _has_flag(work, gs, play.MEMBER << kind)


def _member(work: Workspace, g: Expression, universe: Universe) -> bool:
    return work.shared(universe.verdicts).member(g.form(work))


def _simplest(work: Workspace, gs: _Numbers, kind: int) -> "array[int]":
    return work.engine.each(SUM, gs, table=work.engine.table(kind))


def _simplified(work: Workspace, gs: _Numbers, kind: int) -> Sequence[object]:
    return _written(work, _simplest(work, gs, kind))


def _simplify(work: Workspace, g: Expression, universe: Universe) -> object:
    if universe in COMPILED:
        return _written(work, [g.number(work, COMPILED[universe])])[0]
    simplest = work.shared(universe.verdicts).simplest(g.form(work))
    return simplest and printing.exact(simplest)


def _each_ge(work: Workspace, gs: _Numbers, hs: _Numbers, kind: int) -> list[bool]:
    return list(map(bool, work.engine.each(GE, gs, hs, work.engine.table(kind))))


def _ge(work: Workspace, g: Expression, h: Expression, universe: Universe) -> bool | None:
    if (kind := COMPILED.get(universe)) is not None:
        return _each_ge(work, [g.number(work, kind)], [h.number(work, kind)], kind)[0]
    return work.shared(universe.verdicts).ge(g.form(work), h.form(work))


def _each_invertible(work: Workspace, gs: _Numbers, kind: int) -> list[bool | None]:
    engine, members = work.engine, _members(work, gs, kind)
    values = _simplest(work, [g for g, held in zip(gs, members, strict=True) if held], kind)
    cancel = iter(engine.each(CANCELS, values, engine.each(CONJUGATE, values), engine.table(kind)))
    return [bool(next(cancel)) if held else None for held in members]


def _invertible(work: Workspace, g: Expression, universe: Universe) -> bool | None:
    if universe in COMPILED:
        return _each_invertible(work, [g.number(work)], COMPILED[universe])[0]
    return work.shared(universe.verdicts).is_invertible(g.form(work))


def _latex(work: Workspace, gs: _Numbers) -> list[object]:
    labels = zip(gs, work.engine.labels(gs), strict=True)
    return [
        printing.latex(text) if text else _long_latex(work.engine.form(g)) for g, text in labels
    ]


def _long_latex(g: Form) -> str | TooLarge:
    try:
        return g.latex
    except TooLarge as error:
        return error.with_traceback(None)


def _normal_outcomes(work: Workspace, gs: _Numbers) -> list[Outcome]:
    wins = work.engine.wins_normally
    return [OUTCOMES[wins(g, LEFT)][wins(g, RIGHT)] for g in gs]


def _normal_values(work: Workspace, gs: _Numbers) -> list[str | TooLarge]:
    values = _simplest(work, gs, play.NORMAL)
    names = {value: normal.name(work.engine.form(value)) for value in set(values)}
    refusal = "the canonical form is too long to be written"
    return [TooLarge(refusal) if names[x].endswith("…") else names[x] for x in values]


def _normal_value(work: Workspace, g: Expression) -> object:
    return _normal_values(work, [g.number(work, play.NORMAL)])[0]


def _normal_outcome(work: Workspace, g: Expression) -> Outcome:
    return g.outcome(work, is_misere=False)


_FORM, _PAIR, _MODULO = ("form",), ("g", "h"), ("form", "universe")
_FUNCTIONS = (
    _Function("misere", ("text",), "VARCHAR", _written, _built(_written)),
    _Function("misere_add", _PAIR, "VARCHAR", _add, _built(_add)),
    _Function("misere_conjugate", _FORM, "VARCHAR", _conjugate, _built(_conjugate)),
    _Function(
        "misere_outcome",
        ("form", "plus"),
        "VARCHAR",
        _outcomes,
        expression.outcome_of_sum,
        ("0",),
        True,
    ),
    _Function("misere_p_free", _FORM, "BOOLEAN", _p_free, _built(_p_free)),
    _Function("misere_simplify", _MODULO, "VARCHAR", _simplified, _simplify),
    _Function("misere_ge", (*_PAIR, "universe"), "BOOLEAN", _each_ge, _ge),
    _Function("misere_member", _MODULO, "BOOLEAN", _members, _member),
    _Function("misere_invertible", _MODULO, "BOOLEAN", _each_invertible, _invertible),
    _Function("misere_latex", _FORM, "VARCHAR", _latex, _built(_latex)),
    _Function("normal_outcome", _FORM, "VARCHAR", _normal_outcomes, _normal_outcome, (), False),
    _Function("normal_value", _FORM, "VARCHAR", _normal_values, _normal_value),
)

FUNCTIONS = (
    *(
        SqlFunction(f.name, f.parameters, f.returns, f, f.defaults, takes_vectors=True)
        for f in _FUNCTIONS
    ),
    SqlFunction("misere_universe", ("text",), "VARCHAR", lambda text: universe_named(text).name),
)
