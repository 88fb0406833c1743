"""Verdicts modulo a universe that are true, false, or None for undecided.

Theorem 2.1 is monotone in strength: with more forms strong, more inequalities hold. So an
inequality that holds when only the forms proved strong count is true, and one that fails when
every undefeated form counts is false. With complete tests the two counts are the same.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import MINUS_ONE, ONE, SIDES, ZERO, Form, integer, oriented, subpositions
from kb.misere.kernels import play
from kb.misere.kernels.tables import GE
from kb.misere.universes import enumeration, witnesses
from kb.misere.universes.modulo import COMPILED, RELATIONS, Modulo, Relation, UniverseRules

# The test of whether a form is P-free modulo a universe (Definition 2.3).
# It is so when it equals some strictly P-free member.
# Each subposition of a simplest form equals a subposition of the form that it came from. So a
# simplest form with a P-position settles the matter one way. A member that is exhibited and
# compared settles it the other, and so does a theorem in some universes.


def is_p_free(modulo: Modulo, g: Form) -> bool | None:
    """Whether G equals a strictly P-free member, or None when that is not settled."""
    if g.is_p_free and modulo.member[g]:
        return True
    if not modulo.simplest[g].is_p_free:
        return False
    if not modulo.member[ONE]:
        # Every member but 0 has 1, -1 or * as a subposition, so 0 is the only P-free one.
        return modulo.simplest[g] is ZERO
    if modulo.universe.simplest_form_decides_p_free and modulo.member[g]:
        return True
    return True if equal_member(modulo, g) else None


def equal_member(modulo: Modulo, g: Form) -> Form | None:
    """Return a strictly P-free member that equals G, or None if none is found.

    It tries the simplest form, with an end-reversible option wherever the universe needs one.
    """
    if g.is_p_free and modulo.member[g]:
        return g
    members: dict[Form, Form] = {}
    for value in dict.fromkeys(map(modulo.simplest.__getitem__, g.subpositions())):
        if value.is_p_free and modulo.member[value]:
            members[value] = value
        elif value.is_p_free and all(option in members for option in value.options):
            member = modulo.work.meter.kept(_expanded(modulo, value, members))
            if member.is_p_free and modulo.member[member] and modulo.simplest[member] is value:
                members[value] = member
    return members.get(modulo.simplest[g])


def _expanded(modulo: Modulo, value: Form, members: dict[Form, Form]) -> Form:
    """Return a simplest form with an option in place of each tombstone or forbidden end.

    For Left, the option {-1|X} is never P, and reverses out through an end X <= G.
    """
    sides = [members[each] for each in value.left], [members[each] for each in value.right]
    bare = Form(*sides)
    for side in SIDES:
        may_stay = sides[side] or modulo.universe.admits(modulo.work, bare, side)
        if value.tombstones[side] or not may_stay:
            winner = (MINUS_ONE, ONE)[side]
            for end in chain([winner], members.values(), modulo.test_ends(side, value)):
                if end.is_p_free and not end.sides[side] and modulo.better(side, value, end):
                    sides[side].append(oriented(side, [winner], [end]))
                    break
    return Form(*sides)


class Verdicts:
    """What is proved, and what is refuted, modulo one universe."""

    def __init__(self, universe: UniverseRules, work: Workspace) -> None:
        self.work, self.exact = work, universe.tests_complete
        self.proved = work.shared(Modulo, universe)
        self.possible = self.proved if self.exact else Modulo(universe, work, optimistic=True)

    def searched(self) -> str:
        """Return the words for the search that left a verdict undecided."""
        universe = self.proved.universe
        proof = f"strong in {universe.within.name}" if universe.within else "end-like"
        return (
            f"no complete test for strength in {universe.name} is known: a form is proved strong "
            f"when it is {proof}, and was otherwise played against {universe.ends_tried(self.work)}"
        )

    def member(self, g: Form) -> bool:
        """Whether G is a member, which is always decided."""
        return self.proved.member[g]

    def strong(self, side: int, g: Form) -> bool | None:
        """Whether this player wins G + X moving first, for each of the player's ends X."""
        if self.proved.strong[side][g]:
            return True
        return None if self.possible.strong[side][g] else False

    def defeating_end(self, side: int, g: Form) -> Form | None:
        """Return a member that shows G not to be strong for this player, if one is found."""
        return None if self.proved.strong[side][g] else self.possible.defeating_end(side, g)

    def ge(self, g: Form, h: Form) -> bool | None:
        """Whether G >= H."""
        if self.proved.ge[g, h]:
            return True
        return None if self.possible.ge[g, h] else False

    def relation(self, g: Form, h: Form) -> Relation | None:
        """Return how G compares with H, if both inequalities are decided."""
        ge, le = self.ge(g, h), self.ge(h, g)
        return None if ge is None or le is None else RELATIONS[ge][le]

    def witness(self, g: Form, h: Form) -> Form | None:
        """Return a member X, checked by play, that refutes G >= H, if that is false."""
        modulo = self.possible
        if modulo.ge[g, h]:
            return None
        return witnesses.smallest(modulo, g, h) or witnesses.shrink(
            modulo, g, h, witnesses.WitnessBuilder(modulo).witness(g, h)
        )

    def simplest(self, g: Form) -> Form | None:
        """Return the form that proved reductions reach, if no other reduction can apply to it."""
        reduced = self.proved.simplest[g]
        return reduced if self.exact or self.possible.simplest[reduced] is reduced else None

    def difference(self, g: Form) -> Form:
        """Return G + Ḡ."""
        return self.work.add(g, self.work.conjugates[g])

    def is_invertible(self, g: Form) -> bool | None:
        """Whether G + Ḡ equals 0. It is also None when G is not a member."""
        if not self.member(g):
            return None
        if self.exact:
            return self.proved.is_invertible(g)
        return self.proved.cancels(g) or (None if self.possible.cancels(g) else False)

    def is_p_free(self, g: Form) -> bool | None:
        """Whether G equals a strictly P-free member."""
        if g.outcome == "P":
            return False
        if self.exact or self.simplest(g):
            return is_p_free(self.proved, g)
        return True if equal_member(self.proved, g) else None


class PFreeVerdicts(Verdicts):
    """The verdicts against only the strictly P-free members of a universe.

    Those are no universe, so Theorem 2.1 does not apply. What holds modulo the whole universe is
    true, and only play against a P-free member makes anything false. Between two P-free members
    of B or E, the order has a recursive test of its own.
    """

    def __init__(self, universe: UniverseRules, work: Workspace) -> None:
        super().__init__(universe, work)
        self.exact = False

    def searched(self) -> str:
        name = self.proved.universe.name
        return (
            f"modulo pf({name}) no test is known for this: what holds modulo {name} is proved, and "
            f"the rest was played against the P-free members with up to {witnesses.SMALL_EDGES} "
            "edges and the integers up to one past the birthday"
        )

    def member(self, g: Form) -> bool:
        return g.is_p_free and self.proved.member[g]

    def _tried(self, birthday: int) -> Iterable[Form]:
        integers = (integer(sign * n) for n in range(birthday + 2) for sign in (-1, 1))
        return filter(self.member, chain(enumeration.up_to_edges(witnesses.SMALL_EDGES), integers))

    def strong(self, side: int, g: Form) -> bool | None:
        if self.proved.strong[side][g]:
            return True
        return False if self.defeating_end(side, g) else None

    def defeating_end(self, side: int, g: Form) -> Form | None:
        ends = (x for x in self._tried(g.birthday) if not x.sides[side])
        return next((x for x in ends if not self.work.wins_first(side, g, x)), None)

    def has_test(self, g: Form, h: Form) -> bool:
        """Whether the recursive test applies to these two."""
        is_blocking = COMPILED.get(self.proved.universe) in (play.BLOCKING, play.DEAD_ENDING)
        return is_blocking and self.member(g) and self.member(h)

    def _is_proved(self, g: Form, h: Form) -> bool:
        if not self.has_test(g, h):
            return self.proved.ge[g, h]
        return bool(self.work.engine.apply(GE, g, h, self.work.engine.table(play.P_FREE_PART)))

    def ge(self, g: Form, h: Form) -> bool | None:
        return self._is_proved(g, h) or (False if self.witness(g, h) else None)

    def witness(self, g: Form, h: Form) -> Form | None:
        if self._is_proved(g, h):
            return None
        tried = self._tried(max(g.birthday, h.birthday))
        if self.has_test(g, h):
            tried = chain(tried, self._inverses(g, h))
        return next((x for x in tried if witnesses.separates(self.proved, g, h, x)), None)

    def _inverses(self, g: Form, h: Form) -> Iterator[Form]:
        """Yield P-free members made from the conjugates of subpositions, which are inverses."""
        inverses = [self.work.conjugates[x] for x in subpositions([h, g])]
        yield from inverses
        for y in self._tried(g.birthday + h.birthday):
            yield from filter(self.member, (self.work.add(x, y) for x in inverses))

    def is_invertible(self, g: Form) -> bool | None:
        if not self.member(g):
            return None
        return self.proved.cancels(g) or self.ge(self.difference(g), ZERO)

    def simplest(self, g: Form) -> None:
        """Return None, since simplest forms are defined only modulo a universe."""

    def is_p_free(self, g: Form) -> bool | None:
        if g.outcome == "P":
            return False
        return True if equal_member(self.proved, g) else None
