"""The test of whether a form is P-free modulo a universe (Definition 2.3).

It is so when it equals some strictly P-free member.

Each subposition of a simplest form equals a subposition of the form that it came from. So a
simplest form with a P-position settles the matter one way. A member that is exhibited and compared
settles it the other, and so does a theorem in some universes.
"""

from itertools import chain

from kb.misere.forms.form import MINUS_ONE, ONE, SIDES, ZERO, Form, oriented
from kb.misere.universes.modulo import Modulo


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
