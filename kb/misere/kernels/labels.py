"""Forms from and to text, for forms that are written in braces, integers and stars.

Any other text, and any label that is too long or too deep, is left to `forms.notation` and
`forms.printing`.
"""

from typing import Any

from kb.core.limits import NESTING, TEXT_BYTES
from kb.misere.kernels.play import (
    BIRTHDAY,
    DICOT,
    END,
    FLAGS,
    INTEGERS,
    MEMBER,
    ZERO,
    close,
    ladder,
    start,
)
from kb.misere.kernels.tables import (
    FORMS,
    LABEL,
    PLAY,
    STACK,
    TEXT,
    USED,
    Tables,
    octets,
    push,
    recall,
    remember,
    reserve,
)

OPEN, BAR, CLOSE, COMMA, DOT, HASH, ASTERISK, MINUS, SPACE, NEWLINE, DIGIT = b"{|},.#*- \n0"
# A label is the place of its first byte in TEXT, shifted by this, with its length.
LENGTH_BITS = 20
LENGTH = (1 << LENGTH_BITS) - 1
# So that no form that is read passes the limit on its birthday.
GREATEST_INTEGER = 500

# What came last in a text: the start of a side, a comma, an entry, or the dot of an empty side.
SIDE_STARTED, SEPARATED, ENTERED, EMPTIED = range(4)


def read(m: Tables, text: Any, first: int) -> int:
    """Return the form that one line of a text spells, or 0 if that is for the parser to say."""
    stack, i, nesting, last = m[STACK], first, 0, SEPARATED
    base, middle, stones = stack[USED], 0, 0
    while text[i] != NEWLINE:
        mark, expects_entry = text[i], last < ENTERED
        i += 1
        if mark == OPEN and expects_entry and nesting < NESTING:
            push(m, base)
            push(m, middle << 2 | stones)
            base, middle, stones, nesting, last = stack[USED], 0, 0, nesting + 1, SIDE_STARTED
        elif mark == BAR and nesting and middle == 0 and last != SEPARATED:
            middle, last = stack[USED], SIDE_STARTED
        elif mark == CLOSE and middle and last != SEPARATED:
            g = close(m, base, middle, stones)
            stack[USED] = base - 2
            base, middle, stones = stack[base - 2], stack[base - 1] >> 2, stack[base - 1] & 3
            push(m, g)
            nesting, last = nesting - 1, ENTERED
        elif mark == COMMA and nesting and last == ENTERED:
            last = SEPARATED
        elif mark == DOT and last == SIDE_STARTED:
            last = EMPTIED
        elif mark == HASH and nesting and expects_entry:
            stones, last = stones | (2 if middle else 1), ENTERED
        elif mark == ASTERISK and expects_entry:
            push(m, ZERO)
            push(m, ZERO)
            push(m, close(m, stack[USED] - 2, stack[USED] - 1, 0))
            last = ENTERED
        elif mark == DIGIT and expects_entry:
            push(m, ZERO)
            last = ENTERED
        elif mark != SPACE:
            i -= mark != MINUS
            n, g = 0, ZERO
            if not (expects_entry and DIGIT < text[i] < DIGIT + 10):
                return 0
            while DIGIT <= text[i] < DIGIT + 10:
                n, i = 10 * n + text[i] - DIGIT, i + 1
                if n > GREATEST_INTEGER:
                    return 0
            for _ in range(n):
                g = ladder(m, g, int(mark != MINUS), False)
            push(m, g)
            last = ENTERED
    return stack[base] if nesting == 0 and last == ENTERED and i - first <= TEXT_BYTES else 0


def precedes(text: Any, first: int, second: int) -> bool:
    """Whether one label comes before another: by length, and then by code point."""
    if first & LENGTH != second & LENGTH:
        return first & LENGTH < second & LENGTH
    for i in range(first & LENGTH):
        a, b = text[(first >> LENGTH_BITS) + i], text[(second >> LENGTH_BITS) + i]
        if a != b:
            return bool(a < b)
    return False


def label(m: Tables, g: int, depth: int) -> int:
    """Write a form's label in TEXT and return it, or return 0 if it is too long or too deep."""
    known = recall(m, PLAY, LABEL, g, 0, depth)
    if known >= 0:
        return known
    forms, stack, base = m[FORMS], m[STACK], m[STACK][USED]
    flags, birthday = forms[g + FLAGS], forms[g + FLAGS] >> BIRTHDAY
    is_integer = flags & MEMBER << INTEGERS != 0 and flags & 3 * END != 0
    length = 12  # at most, besides the options
    if not is_integer:
        if birthday > NESTING:
            return 0
        for side in range(2):
            first = stack[USED]
            for i in range(start(forms, g, side), start(forms, g, side + 1)):
                option = label(m, forms[i], depth + 1)
                length += (option & LENGTH) + 1
                if option == 0 or length > TEXT_BYTES:
                    stack[USED] = base
                    return remember(m, PLAY, LABEL, g, 0, 0)
                place = stack[USED]
                push(m, option)
                while place > first and precedes(octets(m[TEXT]), option, stack[place - 1]):
                    stack[place] = stack[place - 1]
                    place -= 1
                stack[place] = option
    first = at = 8 * reserve(m, TEXT, length // 8 + 1)
    text = octets(m[TEXT])
    if is_integer:
        text[at] = MINUS
        at += birthday > 0 and flags & END != 0
        power = 1
        while 10 * power <= birthday:
            power *= 10
        while power:
            text[at] = DIGIT + birthday // power % 10
            at, power = at + 1, power // 10
    elif birthday == 1 and flags & MEMBER << DICOT:
        text[at] = ASTERISK
        at += 1
    else:
        place = base
        for side in range(2):
            text[at] = BAR if side else OPEN
            text[at + 1] = HASH if flags >> side & 1 else DOT
            is_started = (flags >> side & 1 | flags & END << side) != 0
            at += 1 + is_started
            for _ in range(start(forms, g, side), start(forms, g, side + 1)):
                text[at] = COMMA
                at += is_started
                for i in range(stack[place] & LENGTH):
                    text[at + i] = text[(stack[place] >> LENGTH_BITS) + i]
                at, place, is_started = at + (stack[place] & LENGTH), place + 1, True
        text[at] = CLOSE
        at += 1
    stack[USED] = base
    m[TEXT][USED] = (at + 7) // 8
    return remember(m, PLAY, LABEL, g, 0, first << LENGTH_BITS | at - first)
