"""Forms modulo one universe: membership, strength, order, simplest forms and invertibility."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from kb.misere.forms.arithmetic import Pair, Workspace
from kb.misere.forms.form import LEFT, RIGHT, SIDES, ZERO, Form, oriented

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


class Modulo:
    """The algorithms for forms modulo one universe, with their memo tables in one workspace.

    Each table is read by indexing: `member[g]`, `strong[side][g]`, `ge[g, h]` and `simplest[g]`.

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
        self.member = work.fold(self._member)
        self.strong = [work.fold(partial(self._strong, side)) for side in SIDES]
        self.ge = work.recursion(self._ge)
        self.simplest = work.fold(self._simplest)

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

    def difference(self, g: Form) -> tuple[bool, bool]:
        """Return whether G + Ḡ is Left strong, and whether it equals 0, for a member G."""
        g = self.simplest[g]
        if self.universe.only_end_like_are_strong and not all(g.end_like):
            return False, False
        total = self.work.add(g, self.work.conjugates[g])
        # The sum is its own conjugate, so one inequality gives the other.
        return self.strong[LEFT][total], self.ge[total, ZERO]

    def is_invertible(self, g: Form) -> bool | None:
        """Whether G + Ḡ equals 0, or None when G is not a member."""
        return self.difference(g)[1] if self.member[g] else None

    def _member(self, g: Form) -> bool:
        if g.has_tombstone or not all(map(self.member.__getitem__, g.options)):
            return False
        admits, work = self.universe.admits, self.work
        return bool((g.left or admits(work, g, LEFT)) and (g.right or admits(work, g, RIGHT)))

    def _strong(self, side: int, g: Form) -> bool:
        if g.end_like[side]:
            return True
        if self.universe.only_end_like_are_strong or not g.wins_first[side]:
            return False
        if not self.universe.tests_complete:
            within = self.universe.within
            if within and self.work.shared(Modulo, within).strong[side][g]:
                return True
            return self._optimistic and self.defeating_end(side, g) is None
        if self.universe.strength_test:
            return self.universe.strength_test(self, g, side)
        return self.defeating_end(side, g) is None

    def _ge(self, g: Form, h: Form) -> Generator[Pair, bool, bool]:
        """Decide G >= H by the proviso and the maintenance property.

        This is Theorem 2.1 of Davies, Miller and Milley, who credit Larsson, Nowakowski and Santos.
        The proviso has "end-like" for "end", so that it covers augmented forms.
        """
        if g is h:
            return True
        # 0 is in every universe, so the outcomes alone settle most pairs.
        if g.wins_first[LEFT] < h.wins_first[LEFT] or g.wins_first[RIGHT] > h.wins_first[RIGHT]:
            return False
        if h.end_like[LEFT] and not self.strong[LEFT][g]:
            return False
        if g.end_like[RIGHT] and not self.strong[RIGHT][h]:
            return False
        (g_left, g_right), (h_left, h_right) = g.sides, h.sides
        for gr in g_right:
            for hr in h_right:
                if (yield gr, hr):
                    break
            else:
                for grl in gr.sides[LEFT]:
                    if (yield grl, h):
                        break
                else:
                    return False
        for hl in h_left:
            for gl in g_left:
                if (yield gl, hl):
                    break
            else:
                for hlr in hl.sides[RIGHT]:
                    if (yield g, hlr):
                        break
                else:
                    return False
        return True

    def _simplest(self, g: Form) -> Form:
        """Return Siegel's simplest form (see Section 2 of Davies, Miller and Milley).

        Each step keeps the value, so the two sides are reduced in turn.
        """
        of = self.simplest.__getitem__
        if tuple(map(of, g.options)) != g.options:
            g = Form(map(of, g.sides[LEFT]), map(of, g.sides[RIGHT]), *g.tombstones)
        for side in SIDES:
            own, tombstone = self._reduced(g, side)
            other, other_tombstone = g.sides[1 - side], g.tombstones[1 - side]
            if tombstone and self.strong[side][oriented(side, own, other, False, other_tombstone)]:
                tombstone = False
            if own != g.sides[side] or tombstone != g.tombstones[side]:
                g = self.work.meter.kept(oriented(side, own, other, tombstone, other_tombstone))
        return g

    def _reduced(self, g: Form, side: int) -> tuple[tuple[Form, ...], bool]:
        """Return a player's options with none dominated or reversible, and the tombstone.

        Bypassing an option that reverses through an end-like form leaves a tombstone.
        """
        better, tombstone = self.better, g.tombstones[side]
        kept: list[Form] = []
        pending = list(g.sides[side])
        seen = set(pending)
        for option in pending:
            if kept and any(better(side, rival, option) for rival in kept):
                continue
            for reply in option.sides[1 - side]:
                if better(side, g, reply):
                    tombstone = tombstone or reply.end_like[side]
                    pending += [each for each in reply.sides[side] if each not in seen]
                    seen.update(reply.sides[side])
                    break
            else:
                if kept:
                    kept = [rival for rival in kept if not better(side, option, rival)]
                kept.append(option)
        return tuple(kept), tombstone
