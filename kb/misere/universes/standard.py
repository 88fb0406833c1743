"""The universes M, B (blocking), E (dead-ending), D1 and D (dicot).

Each is defined by the ends that it admits and by its test ends. The kernels have quicker tests of
membership and strength. Saved pickles of a universe name these functions, so their names must stay.
"""

from collections.abc import Iterator
from functools import partial

from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import ZERO, Form
from kb.misere.kernels import play
from kb.misere.universes.modulo import COMPILED, Modulo
from kb.misere.universes.universe import Universe


def _any_end(end: Form, side: int) -> bool:
    return True


def _is_blocked(end: Form, side: int) -> bool:
    """Whether, after each move by the opponent, the player has no move or can return to none."""
    return all(
        not option.sides[side] or any(not reply.sides[side] for reply in option.sides[side])
        for option in end.options
    )


def _is_dead(end: Form, side: int) -> bool:
    return not any(option.sides[side] for option in end.options)


def _is_integer(end: Form, side: int) -> bool:
    return end.as_integer is not None


def _is_zero(end: Form, side: int) -> bool:
    return end is ZERO


def _ladder(steps: int, *exits: Form) -> Iterator[Form]:
    """Yield X_0 = 0, and X_k = {.|X_(k-1), exits} up to k = steps."""
    end = ZERO
    for _ in range(steps + 1):
        yield end
        end = Form((), (end, *exits))


def _adjoint_end(work: Workspace, g: Form) -> Iterator[Form]:
    yield ZERO
    yield Form((), [work.adjoints[option] for option in g.left])


def _blocked_ends(work: Workspace, g: Form) -> Iterator[Form]:
    """Yield ends in which Left must block at once, or meet the adjoint of what G has become."""
    threat = Form([ZERO], [work.adjoints[each] for each in g.subpositions()])
    return _ladder(g.birthday + 1, ZERO, threat)


def _waiting_games(work: Workspace, g: Form) -> Iterator[Form]:
    return _ladder(g.birthday, ZERO)


def _integers(work: Workspace, g: Form) -> Iterator[Form]:
    return _ladder(g.birthday)


def _zero(work: Workspace, g: Form) -> Iterator[Form]:
    return _ladder(0)


def _has_safe_move(modulo: Modulo, g: Form, side: int) -> bool:
    """Decide strength in B, by Theorem 4.3, which the paper credits to Davies and Milley."""
    return modulo.work.shared(Modulo, B).strong[side][g]


def _beats_waiting_games(modulo: Modulo, g: Form, side: int) -> bool:
    return modulo.work.shared(Modulo, E).strong[side][g]


def _beats_integers(modulo: Modulo, g: Form, side: int) -> bool:
    return modulo.work.shared(Modulo, D1).strong[side][g]


def _beats_zero(modulo: Modulo, g: Form, side: int) -> bool:
    return g.wins_first[side]


# Each of the five has a theorem by which its test ends suffice.
_Exact = partial(Universe, tests_complete=True)

M = _Exact("M", "all forms", _any_end, _adjoint_end, only_end_like_are_strong=True)
# Section 5 of the paper: in these two, a member with a P-free simplest form equals a P-free member.
B = _Exact(
    "B", "blocking", _is_blocked, _blocked_ends, _has_safe_move, simplest_form_decides_p_free=True
)
E = _Exact(
    "E",
    "dead-ending",
    _is_dead,
    _waiting_games,
    _beats_waiting_games,
    simplest_form_decides_p_free=True,
)
D1 = _Exact("D1", "the closure of -1", _is_integer, _integers, _beats_integers)
D = _Exact("D", "dicot", _is_zero, _zero, _beats_zero)

UNIVERSES = {universe.name: universe for universe in (M, B, E, D1, D)}
COMPILED.update({M: play.ALL, B: play.BLOCKING, E: play.DEAD_ENDING})
COMPILED.update({D1: play.INTEGERS, D: play.DICOT})
