"""A parsed form, held as the steps that build it.

Parsing is quick, but building a sum or a board may need a budget, or another process.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from kb.misere.forms.arithmetic import OUTCOME_OF_CODE, Workspace
from kb.misere.forms.engine import Graph
from kb.misere.forms.form import (
    LEFT,
    OUTCOMES,
    RIGHT,
    SIDES,
    STAR,
    ZERO,
    Form,
    Outcome,
    integer,
    nimber,
)
from kb.misere.forms.positions import Position, Positions
from kb.misere.kernels import play
from kb.misere.kernels.tables import CONJUGATE, OUTCOME, PLAY, SUM, WINS

_LONGEST_NAME, _MOST_TERMS = 2_000, 100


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

    position: Position


Step = (
    Known | Integer | Nimber | Number | Ups | Waiting | Options | Sum | Conjugate | Adjoint | Played
)

_NAMED = Known, Integer, Nimber, Number, Ups, Waiting

# For each player, the engine's number for each option, by the name of the position after the move.
Moves = tuple[dict[str, int], ...]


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
        if isinstance(step := self.steps[0], _NAMED) and self.results == (0,):
            return [_named_form(step, work)]
        built = _Builder(self, work).numbers
        return [work.engine.form(built[place]) for place in self.results]

    def form(self, work: Workspace | None = None) -> Form:
        """Build the first form that was asked for, in a new workspace if none is given."""
        if known := self.known:
            return known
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
    def is_written_out(self) -> bool:
        """Whether it has no sum and no position, so that building it is as quick as reading it."""
        return not any(isinstance(step, Sum | Played) for step in self.steps)

    @property
    def name(self) -> str | None:
        """The first form written with its rulesets' positions. None if it has none, or is long."""
        if not any(isinstance(step, Played) for step in self.steps):
            return None
        return self._names()[self.results[0]] or None

    @property
    def names(self) -> list[str]:
        """A text for each form that was asked for, with its positions by name, or "" if long."""
        names = self._names()
        return [names[place] for place in self.results]

    @property
    def rules(self) -> str | None:
        """The rules of the rulesets that it uses, if it uses any."""
        return rules_of([self])

    @property
    def terms(self) -> list[Position] | None:
        """The rulesets' positions whose sum the first form is, if it is such a sum."""
        found: list[Position] = []
        stack = [self.results[0]]
        while stack:
            match self.steps[stack.pop()]:
                case Played(position) if len(found) < _MOST_TERMS:
                    found.append(position)
                case Sum(g, h):
                    stack += h, g
                case Integer(0):
                    pass
                case _:
                    return None
        return found

    def number(self, work: Workspace, kind: int = play.UNREDUCED) -> int:
        """Return the engine's number for the first form, or for its simplest form of some kind.

        Where it is right to, the parts of a sum are simplified before they are added.
        """
        by_parts = kind == play.NORMAL or kind <= self._smallest_universe(work)
        g = _Builder(self, work, kind if by_parts else play.UNREDUCED).numbers[self.results[0]]
        return work.engine.one(SUM, g, table=work.engine.table(kind))

    def outcome(self, work: Workspace, is_misere: bool = True) -> Outcome:
        """Return the outcome of the first form, without building it.

        >>> from kb.misere.forms.notation import parse
        >>> [parse("maze(2,2) + *").outcome(Workspace(), misere) for misere in (True, False)]
        ['P', 'N']
        """
        step, engine = self.steps[self.results[0]], work.engine
        if position := self._position():
            return work.shared(Positions).outcome(position, is_misere)
        if not is_misere:
            g = self.number(work, play.NORMAL)
            return OUTCOMES[engine.wins_normally(g, LEFT)][engine.wins_normally(g, RIGHT)]
        if isinstance(step, Sum):
            earlier = self.steps[: self.results[0]]
            return outcome_of_sum(work, *(Expression(earlier, (place,)) for place in step))
        return OUTCOME_OF_CODE[engine.one(OUTCOME, self.number(work, self._kind_for_play(work)))]

    def winning_moves(self, work: Workspace, side: int) -> dict[str, bool] | None:
        """Return whether each of a player's moves wins, by name. None if the names are long."""
        engine = work.engine
        if position := self._position():
            wins = work.shared(Positions).wins_first
            return {x.label: not wins(x, 1 - side) for x in position.moves(side)}
        if not self._names()[self.results[0]]:
            return None
        moves = _Builder(self, work, self._kind_for_play(work)).moves()[side]
        return {name: not engine.one(WINS + 1 - side, g) for name, g in moves.items()}

    def played(self, work: Workspace) -> tuple[Form, tuple[dict[str, Form], ...]]:
        """Build the first form, and name its moves if it has a `name`.

        >>> from kb.misere.forms.notation import parse
        >>> parse("maze(2,1) + *").played(Workspace())[1][LEFT]
        {'maze(1,1) + *': Form.parse('*'), 'maze(2,1) + 0': Form.parse('1')}
        """
        if self.name is None:
            return self.form(work), ({}, {})
        builder, form = _Builder(self, work), work.engine.form
        moves = tuple({name: form(g) for name, g in side.items()} for side in builder.moves())
        return form(builder.numbers[self.results[0]]), moves

    def _position(self) -> Position | None:
        """Return the first form as a position of one ruleset, if it is best played as one."""
        if isinstance(step := self.steps[self.results[0]], Played):
            return step.position
        if not (terms := self.terms) or len({each.ruleset for each in terms}) > 1:
            return None
        # The kernel of Domineering lists the regions of each board faster.
        ruleset, values = terms[0].ruleset, tuple(each.terms[0] for each in terms)
        return None if ruleset.stem == "domineering" else Position(ruleset, values)

    def _smallest_universe(self, work: Workspace) -> int:
        """Return E if it is plain that every step is dead-ending, and otherwise M."""

        def is_dead_ending(step: Step) -> bool:
            match step:
                case Played(position):
                    return work.shared(Positions).is_dead_ending(position)
                case Known(form):
                    flags = work.engine.flags(work.engine.number(form))
                    return flags & play.MEMBER << play.DEAD_ENDING > 0
                case Options(left, right, left_stone, right_stone):
                    return bool(left) == bool(right) and not (left_stone or right_stone)
            return True

        return play.DEAD_ENDING if all(map(is_dead_ending, self.steps)) else play.ALL

    def _kind_for_play(self, work: Workspace) -> int:
        """Return the kind of form that is quickest to find, among those that keep the outcome."""
        splits = (
            isinstance(step, Sum)
            or (isinstance(step, Played) and work.shared(Positions).splits(step.position))
            for step in self.steps
        )
        return self._smallest_universe(work) if any(splits) else play.UNREDUCED

    def _names(self) -> list[str]:
        """Return a text for each step that the parser reads back, or "" where it would be long."""
        names: list[str] = []
        for step in self.steps:
            name = _name(step, names)
            names.append(name if len(name) <= _LONGEST_NAME else "")
        return names


def rules_of(expressions: Iterable[Expression]) -> str | None:
    """Return the rules of each ruleset that some expressions use, or None if they use none."""
    used = [step for each in expressions for step in each.steps if isinstance(step, Played)]
    return " ".join(dict.fromkeys(step.position.ruleset.rules for step in used)) if used else None


def outcome_of_sum(work: Workspace, g: Expression, h: Expression) -> Outcome:
    """Return the misère outcome of G + H, by play on the simplest forms of the two."""
    if h.known is ZERO:
        return g.outcome(work)
    universe = min(each._smallest_universe(work) for each in (g, h))
    first, second = (
        each.number(work, play.UNREDUCED if kind == play.UNREDUCED else universe)
        for each in (g, h)
        for kind in [each._kind_for_play(work)]
    )
    return OUTCOME_OF_CODE[work.engine.one(OUTCOME, first, second)]


class _Builder:
    """The engine's `numbers` for the steps of an expression: their forms, or simplest forms."""

    def __init__(self, expression: Expression, work: Workspace, kind: int = play.UNREDUCED) -> None:
        self._expression, self._work, self._table = expression, work, work.engine.table(kind)
        self.numbers: list[int] = []
        for step in expression.steps:
            self.numbers.append(self._number(step))

    def _number(self, step: Step) -> int:
        engine, built, table = self._work.engine, self.numbers, self._table
        match step:
            case Played(position):
                return self._work.shared(Positions).numbers([position], table)[0]
            case Sum(g, h):
                return engine.one(SUM, built[g], built[h], table)
            case Conjugate(g):
                return engine.one(CONJUGATE, built[g])
            case Options(left, right, left_stone, right_stone):
                graph, stones = Graph(), left_stone + 2 * right_stone
                graph.options([-built[i] for i in left], [-built[i] for i in right], stones)
                return engine.build(graph, table)[0]
        return engine.apply(SUM, self._form(step), table=table)

    def _form(self, step: Step) -> Form:
        """Return the form of a step that is built as an object."""
        if not isinstance(step, Adjoint):
            return _named_form(step, self._work)
        # Equal forms may have unequal adjoints.
        steps, work = self._expression.steps[: step.g + 1], self._work
        if self._table == PLAY:
            return work.adjoints[work.engine.form(self.numbers[step.g])]
        return work.adjoints[Expression(steps, (step.g,)).form(work)]

    def moves(self) -> Moves:
        """Return the moves of the first form that was asked for."""
        engine, built, table = self._work.engine, self.numbers, self._table
        names = self._expression._names()
        moves: list[Moves] = []

        def moves_of(step: Step, side: int) -> Iterator[tuple[str, int]]:
            match step:
                case Played(position):
                    after = position.moves(side)
                    numbers = self._work.shared(Positions).numbers(after, table)
                    yield from zip((x.label for x in after), numbers, strict=True)
                case Options(left, right):
                    yield from ((names[i], built[i]) for i in (left if side == LEFT else right))
                case Sum(g, h):
                    for name, option in moves[g][side].items():
                        yield f"{name} + {names[h]}", engine.one(SUM, option, built[h], table)
                    for name, option in moves[h][side].items():
                        yield f"{names[g]} + {name}", engine.one(SUM, built[g], option, table)
                case Conjugate(g):
                    for name, option in moves[g][1 - side].items():
                        yield _negated(name), engine.one(CONJUGATE, option)
                case _:
                    for x in self._form(step).sides[side]:
                        name = nimber_name(x.birthday) if isinstance(step, Nimber) else str(x)
                        yield name, engine.apply(SUM, x, table=table)

        for step, name in zip(self._expression.steps, names, strict=True):
            moves.append(tuple(dict(moves_of(step, s) if name else ()) for s in SIDES))
            self._work.meter.spend(sum(map(len, moves[-1])))
        return moves[self._expression.results[0]]


def nimber_name(n: int) -> str:
    """Return 0, * or *n."""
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
            return nimber_name(n)
        case Number(x):
            return str(x)
        case Ups(n, star):
            arrows = ("v" if n < 0 else "^") + ("" if abs(n) == 1 else str(abs(n)))
            return arrows + (nimber_name(star) if star else "")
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


def _named_form(step: Step, work: Workspace) -> Form:
    """Return the form of a step that refers to no other step, and to no ruleset."""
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
    raise AssertionError(step)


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
