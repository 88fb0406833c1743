"""The tables of the engine, and the pauses by which a kernel asks its caller for something.

A table is an array of 64-bit words that starts with a header. Each kernel takes `m`, the list of
all tables. A kernel cannot allocate, read a clock or call Python. When it needs one of those it
raises `Paused`, and is called again afterwards: all that it had finished is in the memo tables.
"""

from typing import Any, TypeAlias

Words: TypeAlias = Any  # an array.array, or a pointer once compiled
Tables: TypeAlias = Any  # a list of those

# The tables. PLAY is the memo table of what needs no universe, and one for each universe follows.
STATE, STACK, FORMS, TEXT, INTERNED, PLAY = range(6)

# A header. USED and ROOM count words, or in a hash table its entries, which are two words each.
USED, ROOM, SHIFT, MASK, KIND, CONTEXTS, WITHIN = range(7)
HEADER = 8

# The words of STATE: the steps left before a pause, the reason for one, and its details.
FUEL, REASON, DETAILS = range(3)
TIRED, FULL, DEEP, ASKING = range(4)

# No recursion goes deeper than this. The caller solves the deeper problem first, and tries again.
DEEPEST = 100

# The operations. Those of one player come in pairs, with Left's first.
WINS, STRONG, SUM, CONJUGATE, GE, SIMPLEST, CANCELS = 0, 2, 4, 5, 6, 7, 8
LABEL, READ, BUILD, INFO, OUTCOME, DECLARE = 9, 10, 11, 12, 13, 14

# A memo's key has room for two forms of this many bits.
FORM_BITS = 29
GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)


class Paused(Exception):
    """The signal that a kernel has stopped, for the reason in STATE."""


def addressed(table: Any) -> Words:
    """Return a table. Compiled, it is given the address, and returns a pointer."""
    return table


def all_addressed(tables: Any) -> Tables:
    """Return the list of tables. Compiled, it is given the address of their addresses."""
    return tables


def octets(table: Words) -> Any:
    """Return a table as bytes."""
    return memoryview(table).cast("B")


def pause(m: Tables, reason: int, table: int, operation: int, g: int, h: int) -> None:
    """Stop, and leave the reason with the table and the problem that it concerns."""
    state = m[STATE]
    state[REASON] = reason
    state[DETAILS] = table
    state[DETAILS + 1] = operation
    state[DETAILS + 2] = g
    state[DETAILS + 3] = h
    raise Paused


def burn(m: Tables) -> None:
    """Count one step. It follows the step's result, so that every run makes progress."""
    m[STATE][FUEL] -= 1
    if m[STATE][FUEL] < 0:
        pause(m, TIRED, 0, 0, 0, 0)


def reserve(m: Tables, table: int, more: int) -> int:
    """Make sure that a table has room for more, and return how much of it is used."""
    used: int = m[table][USED]
    if used + more > m[table][ROOM]:
        pause(m, FULL, table, 0, more, 0)
    return used


def push(m: Tables, word: int) -> None:
    """Put a word on the stack."""
    top = reserve(m, STACK, 1)
    m[STACK][top] = word
    m[STACK][USED] = top + 1


def slot(table: Words, key: int) -> int:
    """Return the place of a key in a hash table, or the empty place where it belongs."""
    i: int = (key * GOLDEN >> table[SHIFT]) & table[MASK]
    while table[HEADER + 2 * i] != key and table[HEADER + 2 * i] != 0:
        i = (i + 1) & table[MASK]
    return HEADER + 2 * i


def recall(m: Tables, table: int, operation: int, g: int, h: int, depth: int) -> int:
    """Return the result of an operation, or -1 if it is yet to be found at this depth."""
    memo = m[table]
    known: int = memo[slot(memo, (g << FORM_BITS | h) << 4 | operation) + 1] - 1
    if known < 0 and depth > DEEPEST:
        pause(m, DEEP, table, operation, g, h)
    return known


def remember(m: Tables, table: int, operation: int, g: int, h: int, result: int) -> int:
    """Keep the result of an operation, and return it."""
    memo, key = m[table], (g << FORM_BITS | h) << 4 | operation
    memo[USED] = reserve(m, table, 1) + 1
    place = slot(memo, key)
    memo[place] = key
    memo[place + 1] = result + 1
    burn(m)
    return result


def rehash(old_table: Any, new_table: Any) -> None:
    """Copy the entries of a hash table into a larger one."""
    old, new = addressed(old_table), addressed(new_table)
    for i in range(old[MASK] + 1):
        key = old[HEADER + 2 * i]
        if key:
            place = slot(new, key)
            new[place] = key
            new[place + 1] = old[HEADER + 2 * i + 1]
