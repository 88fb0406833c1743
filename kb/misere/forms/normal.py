"""Normal play, in which whoever cannot move loses: canonical forms, and their usual names.

A tombstone is no move, and counts for nothing here.
"""

import math
import threading
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial

from kb.core.limits import NESTING, TEXT_BYTES
from kb.misere.forms import printing
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.engine import Graph
from kb.misere.forms.form import LEFT, OUTCOMES, RIGHT, STAR, ZERO, Form, Outcome
from kb.misere.kernels.play import NORMAL
from kb.misere.kernels.tables import SUM

# The parser's limits.
_GREATEST_NIMBER, _MOST_DIGITS = 200, 400

_LOCK = threading.Lock()
_KEPT_BYTES = 8 << 20


@dataclass(frozen=True)
class Normal:
    """A form's outcome in normal play, and its canonical form there, by its usual name."""

    outcome: Outcome | None = None
    value: str | None = None


def described(work: Workspace, g: Form) -> Normal:
    """Return the outcome and the value of a form.

    >>> described(Workspace(), Form.parse("{0,-1|1} + {0|1}"))
    Normal(outcome='L', value='1')
    """
    return of_canonical(work, work.engine.apply(SUM, g, table=work.engine.table(NORMAL)))[1]


def of_canonical(work: Workspace, number: int) -> tuple[Form, Normal]:
    """Return a canonical form that the engine has, with its outcome and its name."""
    engine = work.engine
    outcome = OUTCOMES[engine.wins_normally(number, LEFT)][engine.wins_normally(number, RIGHT)]
    return (value := engine.form(number)), Normal(outcome, name(value))


def of_small(g: Form) -> Normal:
    """Return `described` for a stored form. Few of those differ once their options are reduced."""
    return _small(g)[1]


def _small(g: Form) -> tuple[Form, Normal]:
    left, right = g.sides
    return _reduced(frozenset(map(_small_value, left)), frozenset(map(_small_value, right)))


@lru_cache(maxsize=1 << 14)
def _small_value(g: Form) -> Form:
    return _small(g)[0]


@lru_cache(maxsize=1 << 14)
def _reduced(left: frozenset[Form], right: frozenset[Form]) -> tuple[Form, Normal]:
    with _LOCK:
        work = _small_workspace()
        if work.meter.used > _KEPT_BYTES:
            _small_workspace.cache_clear()
        engine, graph = work.engine, Graph()
        graph.options([-engine.number(x) for x in left], [-engine.number(x) for x in right])
        return work.shared(_described_once)[engine.build(graph, engine.table(NORMAL))[0]]


def _described_once(work: Workspace) -> dict[int, tuple[Form, Normal]]:
    return work.memo(partial(of_canonical, work))


@cache
def _small_workspace() -> Workspace:
    """Return the workspace that stored forms share, since they share most of their options."""
    return Workspace(math.inf, quick=True)


def name(value: Form) -> str:
    """Return a text for a canonical form, with numbers, nimbers and multiples of up by name.

    >>> [name(Form.parse(text)) for text in ("{0|1}", "{*,0|0}", "{{0|*}|-3/4}", "{*2|0}")]
    ['1/2', '^*', '{^|-3/4}', 'v*3']
    """
    numbers: dict[Form, Fraction] = {}
    # The n and the m of each n↑ + *m.
    small: dict[Form, tuple[int, int]] = {ZERO: (0, 0)}
    texts: dict[Form, str] = {}
    depths: dict[Form, int] = {}
    for g in value.subpositions():
        depths[g] = 0
        if g.as_integer is not None:
            numbers[g], texts[g] = Fraction(g.as_integer), g.head
        elif (x := _number(g, numbers)) is not None:
            numbers[g], texts[g] = x, str(x)
        elif found := _ups_and_star(g, small):
            n, star = small[g] = found
            arrows = ("^" if n > 0 else "v") * (abs(n) if abs(n) < 3 else 1)
            texts[g] = (
                arrows + str(abs(n)) * (abs(n) > 2) + "*" * (star > 0) + str(star) * (star > 1)
            )
        else:
            sides = (sorted(sorted(map(texts.__getitem__, side)), key=len) for side in g.sides)
            texts[g] = "{" + "|".join(map(",".join, sides)) + "}"
            depths[g] = 1 + max(map(depths.__getitem__, g.options))
            if len(texts[g]) > TEXT_BYTES or depths[g] > NESTING:
                return printing.text(value)
    return texts[value]


def _number(g: Form, numbers: dict[Form, Fraction]) -> Fraction | None:
    """Return the number that a canonical form is, if any. It lies halfway between its options."""
    if len(g.options) != 2 or not all(option in numbers for option in g.options):
        return None
    below, above = map(numbers.__getitem__, g.options)
    x = (below + above) / 2
    return x if below < above and len(str(x)) <= _MOST_DIGITS else None


def _ups_and_star(g: Form, small: dict[Form, tuple[int, int]]) -> tuple[int, int] | None:
    """Return n and m if a canonical form is n↑ + *m, which is {0|(n-1)↑ + *m + *} unless ↑*."""
    if not all(option in small for option in g.options):
        return None
    if g.left == g.right:
        heaps = {small[option] for option in g.left}
        is_nimber = heaps == {(0, m) for m in range(len(heaps))}
        return (0, len(heaps)) if is_nimber and len(heaps) <= _GREATEST_NIMBER else None
    for sign, (own, other) in (1, g.sides), (-1, g.sides[::-1]):
        if own == (STAR, ZERO) and other == (ZERO,):
            return sign, 1
        if own == (ZERO,) and len(other) == 1:
            n, star = small[other[0]]
            if n * sign >= 0 and star ^ 1 <= _GREATEST_NIMBER:
                return n + sign, star ^ 1
    return None
