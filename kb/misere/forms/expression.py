"""A parsed form, held as the steps that build it.

Parsing is quick, but building a sum or a board may need a budget, or another process.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from kb.misere.forms import rulesets
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, SIDES, STAR, ZERO, Form, integer, nimber
from kb.misere.forms.memo import Recursion

_LONGEST_NAME = 2_000


class Known(NamedTuple):
    """The step that gives a form that is already built."""

    form: Form


class Integer(NamedTuple):
    """The step that builds the integer n."""

    n: int


class Nimber(NamedTuple):
    """The step that builds the nimber *n."""

    n: int


class Number(NamedTuple):
    """The step that builds the normal-play canonical form of a dyadic fraction x >= 0."""

    x: Fraction


class Ups(NamedTuple):
    """The step that builds the normal-play canonical form of n ups plus the nimber *star."""

    n: int
    star: int


class Waiting(NamedTuple):
    """The step that builds the waiting game W_n: W_0 is 0, and W_n is {.|0,W_(n-1)}."""

    n: int


class Options(NamedTuple):
    """The step that builds {left | right}. Each option is the index of an earlier step."""

    left: tuple[int, ...]
    right: tuple[int, ...]
    left_tombstone: bool
    right_tombstone: bool


class Sum(NamedTuple):
    """The step that adds the forms of two earlier steps, given by their indices."""

    g: int
    h: int


class Conjugate(NamedTuple):
    """The step that conjugates the form of an earlier step, given by its index."""

    g: int


class Adjoint(NamedTuple):
    """The step that takes the adjoint of the form of an earlier step, given by its index."""

    g: int


class Played(NamedTuple):
    """The step that builds the form of a position in a ruleset."""

    position: rulesets.Position


Step = (
    Known | Integer | Nimber | Number | Ups | Waiting | Options | Sum | Conjugate | Adjoint | Played
)

_Boards = Recursion[tuple[rulesets.Position], Form]
# For each player, the form that each move leads to, by the name of the position after it.
Moves = tuple[dict[str, Form], ...]


@dataclass(frozen=True, eq=False)
class Expression:
    """The steps that build one or more forms, each step after those that it uses.

    `results` has the indices of the steps that were asked for: one, unless the text was a list.

    >>> Expression((Integer(1), Conjugate(0), Sum(0, 1)), (2,)).form()
    Form.parse('{-1|1}')
    """

    steps: tuple[Step, ...]
    results: tuple[int, ...]

    def forms(self, work: Workspace) -> list[Form]:
        """Build the forms that were asked for."""
        built = self._built(work, rulesets.forms(work))
        return [built[place] for place in self.results]

    def form(self, work: Workspace | None = None) -> Form:
        """Build the first form that was asked for, in a new workspace if none is given."""
        if work is not None:
            return self.forms(work)[0]
        with Workspace() as own:
            return self.forms(own)[0]

    @property
    def known(self) -> Form | None:
        """The first form, if it needs no building."""
        step = self.steps[self.results[0]]
        return step.form if isinstance(step, Known) else None

    @property
    def name(self) -> str | None:
        """The first form written with its rulesets' positions. None if it has none, or is long."""
        if not any(isinstance(step, Played) for step in self.steps):
            return None
        return self._names()[self.results[0]] or None

    def played(self, work: Workspace) -> tuple[Form, Moves]:
        """Build the first form, and name its moves if it has a `name`.

        >>> from kb.misere.forms.notation import parse
        >>> parse("maze(2,1) + *").played(Workspace())[1][LEFT]
        {'maze(1,1) + *': Form.parse('*'), 'maze(2,1) + 0': Form.parse('1')}
        """
        boards = rulesets.forms(work)
        built = self._built(work, boards)
        if self.name is None:
            return built[self.results[0]], ({}, {})
        names = self._names()
        moves: list[Moves] = []

        def moves_of(step: Step, form: Form, side: int) -> Iterator[tuple[str, Form]]:
            match step:
                case Played(position):
                    yield from ((after.label, boards[after,]) for after in position.moves(side))
                case Options(left, right):
                    yield from ((names[i], built[i]) for i in (left if side == LEFT else right))
                case Sum(g, h):
                    for name, option in moves[g][side].items():
                        yield f"{name} + {names[h]}", work.add(option, built[h])
                    for name, option in moves[h][side].items():
                        yield f"{names[g]} + {name}", work.add(built[g], option)
                case Conjugate(g):
                    for name, option in moves[g][1 - side].items():
                        yield _negated(name), work.conjugates[option]
                case Nimber():
                    yield from ((_nimber_name(x.birthday), x) for x in form.sides[side])
                case _:
                    yield from ((str(x), x) for x in form.sides[side] if x.length <= _LONGEST_NAME)

        for step, form, name in zip(self.steps, built, names, strict=True):
            moves.append(tuple(dict(moves_of(step, form, s) if name else ()) for s in SIDES))
            work.meter.spend(sum(map(len, moves[-1])))
        return built[self.results[0]], moves[self.results[0]]

    def _built(self, work: Workspace, boards: _Boards) -> list[Form]:
        built: list[Form] = []
        for step in self.steps:
            built.append(_build(step, built, work, boards))
        return built

    def _names(self) -> list[str]:
        """Return a text for each step that the parser reads back, or "" where it would be long."""
        names: list[str] = []
        for step in self.steps:
            name = _name(step, names)
            names.append(name if len(name) <= _LONGEST_NAME else "")
        return names


def _nimber_name(n: int) -> str:
    return f"*{n}" if n > 1 else "0*"[n]


def _negated(name: str) -> str:
    return f"-({name})" if " + " in name else f"-{name}"


def _name(step: Step, names: list[str]) -> str:
    match step:
        case Known(form):
            return str(form)
        case Integer(n):
            return str(n)
        case Nimber(n):
            return _nimber_name(n)
        case Number(x):
            return str(x)
        case Ups(n, star):
            arrows = ("v" if n < 0 else "^") + ("" if abs(n) == 1 else str(abs(n)))
            return arrows + (_nimber_name(star) if star else "")
        case Waiting(n):
            return f"(W_{n})"  # since 1 + W_4 has two readings
        case Options(left, right, left_stone, right_stone):
            sides = (
                ",".join(["#"] * stone + [names[i] for i in side]) or "."
                for side, stone in ((left, left_stone), (right, right_stone))
            )
            return f"{{{'|'.join(sides)}}}" if all(names[i] for i in left + right) else ""
        case Sum(g, h):
            return names[g] and names[h] and f"{names[g]} + {names[h]}"
        case Conjugate(g):
            return names[g] and _negated(names[g])
        case Adjoint(g):
            return names[g] and f"({names[g]})°"
        case Played(position):
            return position.label


def _build(step: Step, built: list[Form], work: Workspace, boards: _Boards) -> Form:
    match step:
        case Known(form):
            return form
        case Integer(n):
            work.meter.spend(2 * abs(n))
            return integer(n)
        case Nimber(n):
            work.meter.spend(n * n // 4)
            return nimber(n)
        case Number(x):
            work.meter.spend(2 * int(x))
            return _number(x, work)
        case Ups(n, star):
            work.meter.spend(star * star // 4)
            return _ups(n, star, work) if n >= 0 else work.conjugates[_ups(-n, star, work)]
        case Waiting(n):
            form = ZERO
            for _ in range(n):
                form = work.meter.kept(Form([], [ZERO, form]))
            return form
        case Options(left, right, left_stone, right_stone):
            work.meter.spend()
            of = built.__getitem__
            return Form(map(of, left), map(of, right), left_stone, right_stone)
        case Sum(g, h):
            return work.add(built[g], built[h])
        case Conjugate(g):
            return work.conjugates[built[g]]
        case Adjoint(g):
            return work.adjoints[built[g]]
        case Played(position):
            return boards[position,]


def _number(x: Fraction, work: Workspace) -> Form:
    """Return the canonical form of x, by halving the gap between the integers around it."""
    form = below = integer(int(x))
    above = Form([below])
    for place in reversed(range(x.denominator.bit_length() - 1)):
        form = work.meter.kept(Form([below], [above]))
        below, above = (form, above) if x.numerator >> place & 1 else (below, form)
    return form


def _ups(n: int, star: int, work: Workspace) -> Form:
    """Return the canonical form of n↑ + *star, which is {0|(n-1)↑ + *star + *} unless it is ↑*."""
    form = nimber(star ^ n % 2)
    for _ in range(n):
        form = work.meter.kept(Form([ZERO, STAR] if form is ZERO else [ZERO], [form]))
    return form
