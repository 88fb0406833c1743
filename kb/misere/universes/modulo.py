"""Forms modulo one universe: membership, strength, order, simplest forms and invertibility."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from kb.misere.forms.arithmetic import Pair, Workspace
from kb.misere.forms.form import LEFT, RIGHT, SIDES, Form
from kb.misere.kernels import play
from kb.misere.kernels.tables import CANCELS, CONJUGATE, GE, STRONG, SUM

Relation = Literal["=", ">", "<", "incomparable"]

# By whether G >= H, and then H >= G.
RELATIONS: tuple[tuple[Relation, Relation], ...] = (("incomparable", "<"), (">", "="))


@dataclass(frozen=True, repr=False)
class UniverseRules:
    """The definition of a universe by its ends, which is all that `Modulo` needs to know of it.

    `admits_end(end, side)` says whether a form whose options are members, and in which `side` has
    none, is a member. `test_ends(work, g)` lists Left ends of the universe to try against G.
    The next three fields are theorems that save work, and may be left out.

    By default the test ends can only refute strength. A form is then proved strong by being
    end-like, or strong in `within`, a larger universe. `tests_complete=True` asserts a theorem: if
    Left loses G + X moving first for some Left end X of the universe, she does for a test end.
    """

    name: str
    description: str
    admits_end: Callable[[Form, int], bool]
    test_ends: Callable[[Workspace, Form], Iterable[Form]]
    strength_test: Callable[[Modulo, Form, int], bool] | None = None
    only_end_like_are_strong: bool = False
    simplest_form_decides_p_free: bool = False
    tests_complete: bool = False
    within: UniverseRules | None = None

    def admits(self, work: Workspace, end: Form, side: int) -> bool:
        """Apply `admits_end`. A subclass may keep memos for it in the workspace."""
        return self.admits_end(end, side)

    def ends_tried(self, work: Workspace) -> str:
        """Return the words for how far the test ends go, when they are not complete."""
        return "its test ends, which are not declared complete"


# The universes whose ends and tests the kernels know, each with its kind in `kernels.play`.
COMPILED: dict[UniverseRules, int] = {}


class Modulo:
    """The engine's answers for forms modulo one universe, as objects in one workspace.

    For a universe that is not compiled, the engine asks here whether each new form is strong.

    Each table is read by indexing: `member[g]`, `strong[side][g]`, `ge[g, h]` and `simplest[g]`.
    `add[g, h]` is the simplest form of G + H, and `table` the engine's memo table.

    If the universe's tests are not complete, only a true `strong` or `ge` is certain. With
    `optimistic`, a form that no test end defeats counts as strong, and only a false one is certain.
    `Verdicts` puts the two together.

    >>> from kb.misere import E
    >>> modulo, g = Modulo(E, Workspace()), Form.parse("{0|0,2}")
    >>> modulo.member[g], modulo.simplest[g]
    (True, Form.parse('{0|#,0}'))
    """

    def __init__(self, universe: UniverseRules, work: Workspace, optimistic: bool = False) -> None:
        self.universe, self.work, self._optimistic = universe, work, optimistic
        engine, kind = work.engine, COMPILED.get(universe)
        self.member: dict[Form, bool]
        self.table: int
        if kind is None:
            within = work.shared(Modulo, universe.within).table if universe.within else 0
            self.table = engine.memo_table(play.ASKED, within, self._is_strong)
            self.member = work.fold(self._member)
        else:
            self.table, flag = engine.table(kind), play.MEMBER << kind
            self.member = work.memo(lambda g: engine.flags(engine.number(g)) & flag > 0)
        apply = partial(engine.apply, table=self.table)

        def is_strong(side: int, g: Form) -> bool:
            return g.end_like[side] or (g.wins_first[side] and bool(apply(STRONG + side, g)))

        def ge(pair: Pair) -> bool:
            return bool(apply(GE, *pair))

        self.strong = [work.memo(partial(is_strong, side)) for side in SIDES]
        self.ge = work.memo(ge)
        self.simplest: dict[Form, Form] = work.memo(lambda g: engine.form(apply(SUM, g)))
        self.add: dict[Pair, Form] = work.memo(lambda pair: engine.form(apply(SUM, *pair)))

    def relation(self, g: Form, h: Form) -> Relation:
        """Return how G compares with H."""
        return RELATIONS[self.ge[g, h]][self.ge[h, g]]

    def better(self, side: int, g: Form, h: Form) -> bool:
        """Whether G is at least as good as H for this player."""
        return self.ge[g, h] if side == LEFT else self.ge[h, g]

    def test_ends(self, side: int, g: Form) -> Iterator[Form]:
        """Yield ends for this player, of which one defeats G if any end of the universe does."""
        if side == LEFT:
            return iter(self.universe.test_ends(self.work, g))
        conjugate = self.work.conjugates.__getitem__
        return map(conjugate, self.universe.test_ends(self.work, conjugate(g)))

    def defeating_end(self, side: int, g: Form) -> Form | None:
        """Return the first test end X for which this player loses G + X moving first, if any."""
        ends = self.test_ends(side, g)
        return next((x for x in ends if not self.work.wins_first(side, g, x)), None)

    def cancels(self, g: Form) -> bool:
        """Whether G + Ḡ equals 0, by play on pairs of subpositions."""
        engine = self.work.engine
        number = engine.number(g)
        return bool(engine.one(CANCELS, number, engine.one(CONJUGATE, number), self.table))

    def is_invertible(self, g: Form) -> bool | None:
        """Whether G + Ḡ equals 0, or None when G is not a member."""
        if not self.member[g]:
            return None
        return self.cancels(self.simplest[g])

    def _member(self, g: Form) -> bool:
        if g.has_tombstone or not all(map(self.member.__getitem__, g.options)):
            return False
        admits, work = self.universe.admits, self.work
        return bool((g.left or admits(work, g, LEFT)) and (g.right or admits(work, g, RIGHT)))

    def _is_strong(self, side: int, g: Form) -> bool:
        """Decide a form that this player wins moving first, and that nothing else settles."""
        if self.universe.only_end_like_are_strong:
            return False
        if not self.universe.tests_complete:
            return self._optimistic and self.defeating_end(side, g) is None
        if self.universe.strength_test:
            return self.universe.strength_test(self, g, side)
        return self.defeating_end(side, g) is None
