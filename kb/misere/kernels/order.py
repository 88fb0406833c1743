"""Strength, order, simplest forms and invertibility.

Each kernel takes `u`, the memo table of a universe, whose header says of which kind it is. Normal
play is one kind: its order has no proviso, and its canonical forms have no tombstones.
"""

from kb.misere.kernels.play import (
    ALL,
    ASKED,
    BIRTHDAY,
    BLOCKING,
    DEAD_ENDING,
    DICOT,
    END,
    END_LIKE,
    FLAGS,
    INTEGERS,
    NEGATIVES,
    NORMAL,
    NORMAL_CONTEXTS,
    NOTHING,
    P_FREE_PART,
    POSITIVES,
    REACH,
    WAITING,
    ZERO,
    add,
    conjugate,
    intern,
    keeps_up,
    ladder,
    push_options,
    start,
    sum_stones,
    wins,
    wins_against,
)
from kb.misere.kernels.tables import (
    ASKING,
    CANCELS,
    CONTEXTS,
    FORMS,
    GE,
    KIND,
    SIMPLEST,
    STACK,
    STRONG,
    SUM,
    USED,
    WITHIN,
    Tables,
    pause,
    push,
    recall,
    remember,
)


def strong(m: Tables, u: int, g: int, h: int, side: int, depth: int) -> int:
    """Whether this player wins G + H + X moving first, for each of the player's ends X."""
    forms, kind = m[FORMS], m[u][KIND]
    g, h = max(g, h), min(g, h)
    if forms[g + FLAGS] & forms[h + FLAGS] & END_LIKE << side:
        return 1
    if kind == ALL or not wins(m, g, h, side, depth):
        return 0
    if kind == DICOT:
        return 1
    birthday = (forms[g + FLAGS] >> BIRTHDAY) + (forms[h + FLAGS] >> BIRTHDAY)
    if h == ZERO and kind == DEAD_ENDING:
        return int(wins_against(forms, g, side, WAITING << side))
    if h == ZERO and kind == INTEGERS and birthday <= REACH:
        return int(wins_against(forms, g, side, POSITIVES if side else NEGATIVES))
    known = recall(m, u, STRONG + side, g, h, depth)
    if known >= 0:
        return known
    found = 0
    if kind == ASKED:
        if h != ZERO:
            found = strong(m, u, add(m, g, h, depth), min(g, ZERO), side, depth + 1)
        elif m[u][WITHIN] and strong(m, m[u][WITHIN], g, h, side, depth + 1):
            found = 1
        else:
            pause(m, ASKING, u, side, g, h)
    elif kind == BLOCKING:
        # Theorem 4.3: some move wins, and is strong, as it is after every reply.
        for part in range(2):
            moved, b = (g, h) if part else (h, g)
            for i in range(start(forms, moved, side), start(forms, moved, side + 1)):
                a = forms[i]
                if found or wins(m, a, b, 1 - side, depth):
                    continue
                found = strong(m, u, a, b, side, depth + 1)
                for j in range(start(forms, a, 1 - side), start(forms, a, 2 - side)):
                    found = found and strong(m, u, forms[j], b, side, depth + 1)
                for j in range(start(forms, b, 1 - side), start(forms, b, 2 - side)):
                    found = found and strong(m, u, a, forms[j], side, depth + 1)
    else:
        # Each integer must be tried, but the longest waiting game is the hardest.
        found, end = 1, ZERO
        for k in range(1, birthday + 1):
            end = ladder(m, end, side, kind == DEAD_ENDING)
            if found and (kind == INTEGERS or k == birthday):
                found = wins(m, g, add(m, h, end, depth), side, depth)
    return remember(m, u, STRONG + side, g, h, found)


def with_side(m: Tables, g: int, side: int, base: int, stones: int) -> int:
    """Return G with the top of the stack as this player's options, and with these tombstones."""
    top = m[STACK][USED]
    push_options(m, g, 1 - side)
    stop = m[STACK][USED]
    m[STACK][USED] = top
    if side:
        return intern(m, top, stop, base, top, stones)
    return intern(m, base, top, top, stop, stones)


def adjusted(m: Tables, g: int, other: int, side: int) -> int:
    """Return the form that stands for G in the test modulo the P-free members.

    G is to be the better for `side`, read here as Left. Against 0 it loses its Right options that
    are Left ends. Otherwise, if it is a Left end, it gains the Left option -1.
    """
    forms, base, changed = m[FORMS], m[STACK][USED], g
    if other == ZERO:
        for i in range(start(forms, g, 1 - side), start(forms, g, 2 - side)):
            if not forms[forms[i] + FLAGS] & END << side:
                push(m, forms[i])
        changed = with_side(m, g, 1 - side, base, 0)
    elif g != ZERO and forms[g + FLAGS] & END << side:
        push(m, ladder(m, ZERO, side, False))
        changed = with_side(m, g, side, base, 0)
    m[STACK][USED] = base
    return changed


def may_be_ge(m: Tables, u: int, g: int, h: int) -> bool:
    """Whether G does as well as H in each of the signature's contexts that the universe holds."""
    return keeps_up(m[FORMS], g, h, m[u][CONTEXTS])


def ge(m: Tables, u: int, given_g: int, given_h: int, depth: int) -> int:
    """Decide G >= H by the proviso and the maintenance property.

    This is Theorem 2.1 of Davies, Miller and Milley, who credit Larsson, Nowakowski and Santos.
    The proviso has "end-like" for "end", so that it covers augmented forms.
    """
    if given_g == given_h:
        return 1
    if not may_be_ge(m, u, given_g, given_h):
        return 0
    known = recall(m, u, GE, given_g, given_h, depth)
    if known >= 0:
        return known
    forms, kind, g, h, holds = m[FORMS], m[u][KIND], given_g, given_h, 1
    if kind == P_FREE_PART:
        if (h == ZERO and not wins_against(forms, g, 1, NOTHING)) or (
            g == ZERO and not wins_against(forms, h, 0, NOTHING)
        ):
            return 1
        if g != ZERO and h != ZERO and forms[g + FLAGS] & END and forms[h + FLAGS] & END << 1:
            return 1
        g, h = adjusted(m, g, h, 0), adjusted(m, h, g, 1)
        if (forms[h + FLAGS] & END and not wins_against(forms, g, 0, NOTHING)) or (
            forms[g + FLAGS] & END << 1 and not wins_against(forms, h, 1, NOTHING)
        ):
            holds = 0
    elif kind != NORMAL:
        if forms[h + FLAGS] & END_LIKE:
            holds = strong(m, u, g, ZERO, 0, depth)
        if holds and forms[g + FLAGS] & END_LIKE << 1:
            holds = strong(m, u, h, ZERO, 1, depth)
    # Each G^R needs an H^R or a G^RL, and each H^L a G^L or an H^LR.
    for side in range(2):
        moved, other = (g, h) if side else (h, g)
        for i in range(start(forms, moved, side), start(forms, moved, side + 1)):
            if not holds:
                break
            option, holds = forms[i], 0
            for j in range(start(forms, other, side), start(forms, other, side + 1)):
                a, b = (option, forms[j]) if side else (forms[j], option)
                if may_be_ge(m, u, a, b) and ge(m, u, a, b, depth + 1):
                    holds = 1
                    break
            for j in range(start(forms, option, 1 - side), start(forms, option, 2 - side)):
                if holds:
                    break
                a, b = (forms[j], h) if side else (g, forms[j])
                if may_be_ge(m, u, a, b):
                    holds = ge(m, u, a, b, depth + 1)
    return remember(m, u, GE, given_g, given_h, holds)


def undominated(m: Tables, u: int, side: int, base: int, stop: int) -> int:
    """Move a run's best options to its start, and return where they stop. Skip any below 0."""
    stack, kept = m[STACK], base
    for i in range(base, stop):
        option = stack[i]
        for j in range(base, kept):
            a, b = (option, stack[j]) if side else (stack[j], option)
            if option > 0 and may_be_ge(m, u, a, b) and ge(m, u, a, b, 0):
                option = 0
        if option > 0:
            rivals, kept = kept, base
            for j in range(base, rivals):
                a, b = (stack[j], option) if side else (option, stack[j])
                if not (may_be_ge(m, u, a, b) and ge(m, u, a, b, 0)):
                    stack[kept] = stack[j]
                    kept += 1
            stack[kept] = option
            kept += 1
    return kept


def reduce(m: Tables, u: int, base: int, middle: int, stones: int) -> int:
    """Return Siegel's simplest form of a form whose options, all simplest, are on the stack.

    Each step keeps the value, so the two sides are reduced in turn. Bypassing an option that
    reverses through an end-like form leaves a tombstone, unless the form is strong without it.
    """
    forms, stack, is_misere = m[FORMS], m[STACK], m[u][KIND] != NORMAL
    left_stop = undominated(m, u, 0, base, middle)
    right_stop = undominated(m, u, 1, middle, stack[USED])
    given = g = intern(m, base, left_stop, middle, right_stop, stones * is_misere)
    stack[USED] = base
    known = recall(m, u, SIMPLEST, given, 0, 0)
    if known >= 0:
        return known
    for side in range(2):
        stones, place, is_changed = forms[g + FLAGS] & 3, base, False
        push_options(m, g, side)
        while place < stack[USED]:
            option = stack[place]
            for i in range(start(forms, option, 1 - side), start(forms, option, 2 - side)):
                reply = forms[i]
                a, b = (reply, g) if side else (g, reply)
                if may_be_ge(m, u, a, b) and ge(m, u, a, b, 0):
                    stack[place], is_changed = -option, True
                    stones |= forms[reply + FLAGS] >> 2 & is_misere << side
                    for j in range(start(forms, reply, side), start(forms, reply, side + 1)):
                        seen = base
                        while seen < stack[USED] and abs(stack[seen]) != forms[j]:
                            seen += 1
                        if seen == stack[USED]:
                            push(m, forms[j])
                    break
            place += 1
        if is_changed or stones >> side & 1:
            stack[USED] = undominated(m, u, side, base, stack[USED])
            g = with_side(m, g, side, base, stones & ~(1 << side))
            if stones >> side & 1 and not strong(m, u, g, ZERO, side, 0):
                g = with_side(m, g, side, base, stones)
        stack[USED] = base
    return remember(m, u, SIMPLEST, given, 0, g)


def simplest_sum(m: Tables, u: int, g: int, h: int, depth: int) -> int:
    """Return the simplest form of G + H, without building the sum. H may be 0."""
    g, h = max(g, h), min(g, h)
    known = recall(m, u, SUM, g, h, depth)
    if known >= 0:
        return known
    forms, base, middle = m[FORMS], m[STACK][USED], 0
    for side in range(2):
        middle = m[STACK][USED]
        for part in range(2):
            moved, other = (g, h) if part else (h, g)
            for i in range(start(forms, moved, side), start(forms, moved, side + 1)):
                push(m, simplest_sum(m, u, forms[i], other, depth + 1))
    return remember(m, u, SUM, g, h, reduce(m, u, base, middle, sum_stones(forms, g, h)))


def cancels(m: Tables, u: int, g: int, h: int, depth: int) -> int:
    """Whether G + H >= 0: it is Left strong, and Left can answer each move with such a sum.

    This is Theorem 2.1 on pairs of subpositions. With H = Ḡ it says that G is invertible, since
    the sum is then its own conjugate. Strength costs the most, so it comes last. Before all, the
    signatures must allow G >= H̄ in normal play.
    """
    forms = m[FORMS]
    g, h = max(g, h), min(g, h)
    if not keeps_up(forms, g, conjugate(m, h, depth), NORMAL_CONTEXTS):
        return 0
    known = recall(m, u, CANCELS, g, h, depth)
    if known >= 0:
        return known
    holds = strong(m, u, g, h, 0, depth) if m[u][KIND] == ALL else 1
    for part in range(2):
        moved, b = (g, h) if part else (h, g)
        for i in range(start(forms, moved, 1), start(forms, moved, 2)):
            if not holds:
                break
            a, holds = forms[i], 0
            for j in range(start(forms, b, 0), start(forms, b, 1)):
                holds = holds or cancels(m, u, a, forms[j], depth + 1)
            for j in range(start(forms, a, 0), start(forms, a, 1)):
                holds = holds or cancels(m, u, forms[j], b, depth + 1)
    return remember(m, u, CANCELS, g, h, holds and strong(m, u, g, h, 0, depth))
