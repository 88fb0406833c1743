"""Forms as records in the table FORMS, with their sums, conjugates and outcomes.

A form is the place of its record, and isomorphic forms have one record. It follows those of its
options, and holds all that can be read from theirs at once.

Two of its words are its signature. Each bit stands for a small context X, and says whether Left
wins G + X: moving first in one word, and moving second in the other. G >= H needs every bit that H
has, among the contexts that the universe holds, so most comparisons end there.
"""

from kb.misere.kernels.tables import (
    CONJUGATE,
    FORMS,
    GOLDEN,
    HEADER,
    INTERNED,
    PLAY,
    STACK,
    SUM,
    USED,
    WINS,
    Tables,
    Words,
    push,
    recall,
    remember,
    reserve,
    slot,
)

# A record. The options of side s lie between the places in words SIDES + s and SIDES + s + 1.
FIRST, SECOND, FLAGS, SIDES, OPTIONS = 0, 1, 2, 3, 6
ZERO = HEADER

# The kinds of memo table: the five universes, one whose strength the caller decides, the P-free
# members of a blocking universe, normal play, and forms as they are.
ALL, BLOCKING, DEAD_ENDING, INTEGERS, DICOT, ASKED, P_FREE_PART, NORMAL, UNREDUCED = range(9)

# The flags. The first four are shifted by a side, and MEMBER by a universe. The birthday is above.
TOMBSTONE, END_LIKE, END, REACHES_END, P_FREE, MEMBER = 1, 4, 16, 64, 256, 512
BIRTHDAY = 16

# The contexts: the integers up to REACH on each side of 0, and *, in misère and in normal play;
# and for each player the end in which the other can wait for ever, or move to 0.
REACH = 14
NOTHING = 1 << REACH
NEGATIVES = NOTHING - 1
POSITIVES = NEGATIVES << REACH + 1
STAR = 1 << 2 * REACH + 1
NORMAL_SHIFT = 2 * REACH + 2
WAITING = 1 << 2 * NORMAL_SHIFT
NORMAL_CONTEXTS = WAITING - (1 << NORMAL_SHIFT)
BOTH_PLAYS = 1 | 1 << NORMAL_SHIFT


def start(forms: Words, g: int, side: int) -> int:
    """Return the place of this player's first option. That of `side + 1` is past the last."""
    place: int = forms[g + SIDES + side]
    return place


def wins_against(forms: Words, g: int, side: int, contexts: int) -> bool:
    """Whether this player wins G + X moving first, for each X of some contexts."""
    lost: int = forms[g + SECOND] if side else ~forms[g + FIRST]
    return lost & contexts == 0


def keeps_up(forms: Words, g: int, h: int, contexts: int) -> bool:
    """Whether Left wins G + X whenever she wins H + X, for each X of some contexts."""
    lost: int = forms[h + FIRST] & ~forms[g + FIRST] | forms[h + SECOND] & ~forms[g + SECOND]
    return lost & contexts == 0


def intern(m: Tables, left: int, left_stop: int, right: int, right_stop: int, stones: int) -> int:
    """Return the form whose options are two runs of the stack, with these tombstones."""
    g = reserve(m, FORMS, OPTIONS + left_stop - left + right_stop - right)
    forms, stack, interned = m[FORMS], m[STACK], m[INTERNED]
    stop, key = g + OPTIONS, stones
    for side in range(2):
        first = forms[g + SIDES + side] = stop
        for i in range(right if side else left, right_stop if side else left_stop):
            option, place = stack[i], stop
            while place > first and forms[place - 1] > option:
                place -= 1
            if place == first or forms[place - 1] != option:
                for j in range(stop, place, -1):
                    forms[j] = forms[j - 1]
                forms[place] = option
                stop += 1
                key += ((2 * option + side) * GOLDEN >> 24 & 0xFFFFFFFFFF) * (option & 0xFF | 1)
    forms[g + SIDES + 2] = stop
    key = (key & (1 << 56) - 1) + 1
    while True:
        place = slot(interned, key)
        known: int = interned[place + 1]
        if known == 0:
            break
        is_same = forms[known + FLAGS] & 3 == stones
        for i in range(SIDES + 1, stop - g):
            is_same = is_same and forms[known + i] - forms[g + i] == (known - g) * (i < OPTIONS)
        if is_same:
            return known
        key += 1
    interned[USED] = reserve(m, INTERNED, 1) + 1
    interned[place] = key
    interned[place + 1] = g
    forms[USED] = stop
    describe(forms, g, stones)
    return g


def describe(forms: Words, g: int, stones: int) -> None:
    """Fill in the signature and the flags of a new form."""
    first, second, birthday, flags = 0, -1, 0, stones
    shared = -1  # the flags that every option has
    for side in range(2):
        for i in range(start(forms, g, side), start(forms, g, side + 1)):
            option = forms[i]
            if side:
                second &= forms[option + FIRST]
            else:
                first |= forms[option + SECOND]
            theirs = forms[option + FLAGS]
            birthday = max(birthday, (theirs >> BIRTHDAY) + 1)
            shared &= theirs
            if theirs & END << side:
                flags |= REACHES_END << side
    members = 0 if stones else shared & MEMBER * 31
    count = start(forms, g, 2) - start(forms, g, 0)
    for side in range(2):
        if start(forms, g, side) == start(forms, g, side + 1):
            flags |= (END | END_LIKE | REACHES_END) << side
            is_dead = shared & END << side != 0
            members &= MEMBER * (
                1 << ALL
                | (shared & REACHES_END << side != 0) << BLOCKING
                | is_dead << DEAD_ENDING
                | (is_dead and count < 2) << INTEGERS
                | (count == 0) << DICOT
            )
    flags |= stones * END_LIKE
    if flags & END_LIKE:
        first |= NEGATIVES | NOTHING | WAITING
    if flags & END_LIKE << 1:
        second &= ~(POSITIVES | NOTHING | WAITING << 1)
    # The moves in the contexts.
    first |= second << 1 & POSITIVES * BOTH_PLAYS | (second & NOTHING * BOTH_PLAYS) << REACH + 1
    second &= first >> 1 | ~(NEGATIVES * BOTH_PLAYS)
    second &= ~((~first & NOTHING * BOTH_PLAYS) << REACH + 1)
    if ~first & (NOTHING | WAITING):
        second &= ~WAITING
    if second & (NOTHING | WAITING << 1):
        first |= WAITING << 1
    if (first | ~second) & NOTHING:
        flags |= shared & P_FREE
    forms[g + FIRST] = first
    forms[g + SECOND] = second
    forms[g + FLAGS] = birthday << BIRTHDAY | members | flags


def close(m: Tables, base: int, middle: int, stones: int) -> int:
    """Return the form whose options are on top of the stack, Left's first, and take them off."""
    g = intern(m, base, middle, middle, m[STACK][USED], stones)
    m[STACK][USED] = base
    return g


def push_options(m: Tables, g: int, side: int) -> None:
    """Put one player's options on the stack."""
    forms = m[FORMS]
    for i in range(start(forms, g, side), start(forms, g, side + 1)):
        push(m, forms[i])


def ladder(m: Tables, below: int, side: int, is_waiting: bool) -> int:
    """Return the end for `side` in which the other can move to `below`, and if waiting, to 0."""
    base = m[STACK][USED]
    push(m, below)
    if is_waiting:
        push(m, ZERO)
    return close(m, base, m[STACK][USED] if side else base, 0)


def sum_stones(forms: Words, g: int, h: int) -> int:
    """Return the tombstones of G + H: where both are end-like, and either has one."""
    stones: int = (forms[g + FLAGS] & forms[h + FLAGS]) >> 2 & (forms[g + FLAGS] | forms[h + FLAGS])
    return stones & 3


def add(m: Tables, g: int, h: int, depth: int) -> int:
    """Return the disjunctive sum G + H."""
    g, h = max(g, h), min(g, h)
    if h == ZERO:
        return g
    known = recall(m, PLAY, SUM, g, h, depth)
    if known >= 0:
        return known
    forms, base, middle = m[FORMS], m[STACK][USED], 0
    for side in range(2):
        middle = m[STACK][USED]
        # Between two integers of one sign, every move leaves the same form.
        alike = forms[g + FLAGS] & forms[h + FLAGS]
        if not (alike & MEMBER << INTEGERS and alike & END << 1 - side):
            for i in range(start(forms, g, side), start(forms, g, side + 1)):
                push(m, add(m, forms[i], h, depth + 1))
        for i in range(start(forms, h, side), start(forms, h, side + 1)):
            push(m, add(m, g, forms[i], depth + 1))
    return remember(m, PLAY, SUM, g, h, close(m, base, middle, sum_stones(forms, g, h)))


def conjugate(m: Tables, g: int, depth: int) -> int:
    """Return the form in which Left and Right have changed places."""
    known = recall(m, PLAY, CONJUGATE, g, 0, depth)
    if known >= 0:
        return known
    forms, base, middle = m[FORMS], m[STACK][USED], 0
    for side in range(1, -1, -1):
        middle = m[STACK][USED]
        for i in range(start(forms, g, side), start(forms, g, side + 1)):
            push(m, conjugate(m, forms[i], depth + 1))
    stones = forms[g + FLAGS] >> 1 & 1 | (forms[g + FLAGS] & 1) << 1
    return remember(m, PLAY, CONJUGATE, g, 0, close(m, base, middle, stones))


def wins(m: Tables, g: int, h: int, side: int, depth: int) -> int:
    """Whether this player wins G + H moving first, by play on pairs of subpositions."""
    forms = m[FORMS]
    g, h = max(g, h), min(g, h)
    if h == ZERO:
        return int(wins_against(forms, g, side, NOTHING))
    if forms[g + FLAGS] & forms[h + FLAGS] & END_LIKE << side:
        return 1
    known = recall(m, PLAY, WINS + side, g, h, depth)
    if known >= 0:
        return known
    for part in range(2):
        moved, other = (g, h) if part else (h, g)
        for i in range(start(forms, moved, side), start(forms, moved, side + 1)):
            if not wins(m, forms[i], other, 1 - side, depth + 1):
                return remember(m, PLAY, WINS + side, g, h, 1)
    return remember(m, PLAY, WINS + side, g, h, 0)
