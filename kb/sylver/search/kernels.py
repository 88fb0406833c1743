"""Depth-first search in Kunz coordinates. `kb.sylver.plain` is the version that it must agree with.

Only P-positions are remembered for good. A finished N-position has a move to one of them, so
playing its moves against the set finds it again. The searches return after so much work, to be
called again at the depth that they reached.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import ONE, kernel, trailing_zeros
from kb.core.simd import (
    Vector,
    Vectors,
    above,
    digest,
    equal,
    first,
    greatest,
    inlined,
    load,
    prefetch,
    store,
    with_first,
)
from kb.sylver.search.kunz import (
    FINISHED,
    MOVE,
    ROW,
    SERIAL,
    UNTRIED,
    Rules,
    Stack,
    bound,
    classes,
    eliminators,
    move_in,
    next_move,
    play,
    push,
)

# The cells of `Positions.tally`: the keys held, the options looked at, and the frames entered.
HELD, VISITED, ENTERED = range(3)


class Positions(NamedTuple):
    """An open-addressed hash set, with a Bloom filter in front of it.

    `keys` are in the order found, and each open-addressed slot is 0 or 1 + a key's index.

    Each key sets three bits in one word of the `sieve`, so most misses touch nothing else.
    """

    keys: Vectors
    slots: NDArray[np.uint32]
    sieve: NDArray[np.uint64]
    tally: NDArray[np.int64]


@inlined
def scaled(hashed: np.uint64, size: int) -> np.uint64:
    """An index below the size, from the upper half of the hash."""
    return (hashed >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)


@inlined
def find(positions: Positions, counts: Vector) -> int:
    """The index of the position, or -1."""
    hashed = digest(counts)
    if _marks(hashed) & ~positions.sieve[scaled(hashed, len(positions.sieve))]:
        return -1
    slot = scaled(hashed, len(positions.slots))
    while positions.slots[slot]:
        index = np.int64(positions.slots[slot]) - 1
        if equal(load(positions.keys, index), counts):
            return int(index)
        slot = _next(positions, slot)
    return -1


@inlined
def add(positions: Positions, counts: Vector) -> None:
    """Add a position that is not in the set. There must be room for it."""
    store(positions.keys, positions.tally[HELD], counts)
    _enter(positions, positions.tally[HELD])
    positions.tally[HELD] += 1


@kernel
def index(positions: Positions, start: int, stop: int) -> None:
    """Make these keys findable."""
    for each in range(start, stop):
        _enter(positions, each)


@inlined
def _enter(positions: Positions, each: int) -> None:
    hashed = digest(load(positions.keys, each))
    positions.sieve[scaled(hashed, len(positions.sieve))] |= _marks(hashed)
    slot = scaled(hashed, len(positions.slots))
    while positions.slots[slot]:
        slot = _next(positions, slot)
    positions.slots[slot] = each + 1


@inlined
def _next(positions: Positions, slot: np.uint64) -> np.uint64:
    return slot + ONE if slot + ONE < np.uint64(len(positions.slots)) else np.uint64(0)


@inlined
def _marks(hashed: np.uint64) -> np.uint64:
    low = np.uint64(63)
    first, second, third = hashed >> np.uint64(14), hashed >> np.uint64(20), hashed >> np.uint64(26)
    return ONE << (first & low) | ONE << (second & low) | ONE << (third & low)


PAIRED_DEPTHS = 16


class Shortcuts(NamedTuple):
    """The caches of a search. Any part of them may be forgotten at any time.

    `recent` holds N-positions, each with a winning move in the lane of class 0, which is otherwise
    0. `hints[x]` is the reply that last won against x, which is tried first. `paired[d, y]` is
    the serial number of a frame in which y answered a smaller move.
    """

    recent: Vectors
    hints: NDArray[np.int64]
    paired: NDArray[np.int64]


@kernel
def search(
    rules: Rules, known: Positions, stack: Stack, shortcuts: Shortcuts, depth: int, work: int
) -> int:
    """Search for the least winning move of the root, for so much `work`.

    Returns FINISHED, with the least winning move of the root or 0 as its MOVE; or a depth.

    Below the root, a position is entered only if no move from it reaches a known P-position. Its
    moves are tried ascending, and play after one never reaches the position left by a greater one,
    so none of its options becomes known before its turn.
    """
    frames = stack.frames
    if depth == 0 and find(known, load(stack.positions, 0)) >= 0:
        frames[0, MOVE] = 0
        return FINISHED
    while work > 0 and known.tally[HELD] < len(known.keys):
        counts = load(stack.positions, depth)
        if not frames[depth, UNTRIED]:
            _fetch_ahead(rules, shortcuts, counts, frames[depth, ROW] + 2)
        move = next_move(rules, stack, depth, counts)
        if not move:
            add(known, counts)
            if depth < 2:
                frames[depth, MOVE] = 0
                return FINISHED
            depth -= 2
            move, reply = frames[depth, MOVE], frames[depth + 1, MOVE]
            _remember(shortcuts, move, load(stack.positions, depth + 1), reply)
        elif shortcuts.paired[depth % PAIRED_DEPTHS, move] == frames[depth, SERIAL]:
            continue
        else:
            beyond = bound(rules, counts)
            option = play(rules, counts, move, beyond)
            if depth == 0 and find(known, option) >= 0:
                return FINISHED
            work -= beyond
            known.tally[VISITED] += 1
            reply = _known_reply(rules, known, shortcuts, counts, move, option)
            if not reply:
                depth += 1
                push(stack, depth, option)
                known.tally[ENTERED] += 1
                frames[depth, SERIAL] = known.tally[ENTERED]
                continue
        # Only a greater reply is sure to leave the move legal, and so to lose to it in turn.
        if reply > move:
            shortcuts.paired[depth % PAIRED_DEPTHS, reply] = frames[depth, SERIAL]
    return depth


@inlined
def _fetch_ahead(rules: Rules, shortcuts: Shortcuts, counts: Vector, row: int) -> None:
    beyond = bound(rules, counts)
    ahead = classes(counts, row) if row < greatest(counts) else 0
    while ahead:
        option = play(rules, counts, move_in(rules, row, ahead), beyond)
        prefetch(shortcuts.recent, scaled(digest(option), len(shortcuts.recent)))
        ahead &= ahead - 1


@inlined
def _known_reply(
    rules: Rules, known: Positions, shortcuts: Shortcuts, counts: Vector, move: int, option: Vector
) -> int:
    """A move from the option, which is not in the set, into the set; or 0 when there is none.

    It is 1 for a move that was too great to be remembered in a byte.
    """
    entry = load(shortcuts.recent, scaled(digest(option), len(shortcuts.recent)))
    if equal(with_first(entry, 0), option):
        return int(first(entry))
    # A hint that is not legal leaves the option as it is.
    reply, beyond = int(shortcuts.hints[move]), bound(rules, counts)
    if not reply or find(known, play(rules, option, reply, beyond)) < 0:
        # A reply that eliminates the move leaves what it would have left alone. It is the smaller
        # move, so that position has been tried already, and is N.
        reply = _great_reply(rules, known, option, eliminators(rules, counts, move))
    if reply:
        _remember(shortcuts, move, option, reply)
    return reply


@inlined
def _remember(shortcuts: Shortcuts, move: int, option: Vector, reply: int) -> None:
    shortcuts.hints[move] = reply
    in_a_byte = reply if reply < 256 else 1
    place = scaled(digest(option), len(shortcuts.recent))
    store(shortcuts.recent, place, with_first(option, in_a_byte))


@inlined
def _great_reply(rules: Rules, known: Positions, counts: Vector, skipped: Vector) -> int:
    """Find a known reply among the large moves.

    The upper rows come first: their moves take one pass to play, and they give pairs.
    """
    beyond = bound(rules, counts)
    for row in range(greatest(counts) - 1, -1, -1):
        untried = classes(counts, row) & ~above(skipped, row)
        while untried:
            move = move_in(rules, row, untried)
            untried &= untried - 1
            if find(known, play(rules, counts, move, beyond)) >= 0:
                return move
    return 0


@kernel
def evaluate(
    rules: Rules,
    known: Positions,
    stack: Stack,
    values: NDArray[np.uint16],
    reached: NDArray[np.uint64],
    depth: int,
    work: int,
) -> int:
    """Compute the nim-value of the root by the mex rule, for so much `work`.

    Returns FINISHED, with the nim-value of the root as its MOVE; or a depth.

    Here the set holds every finished position. `reached` is the mask of a frame's options' values.
    """
    root = find(known, load(stack.positions, 0))
    if root >= 0:
        stack.frames[0, MOVE] = values[root]
        return FINISHED
    while work > 0 and known.tally[HELD] < len(known.keys):
        work -= 64
        counts = load(stack.positions, depth)
        move = next_move(rules, stack, depth, counts)
        if move:
            option = play(rules, counts, move, bound(rules, counts))
            found = find(known, option)
            if found < 0:
                depth += 1
                push(stack, depth, option)
                for word in range(reached.shape[1]):
                    reached[depth, word] = 0
                continue
            value = np.int64(values[found])
        else:
            word = 0
            while not ~reached[depth, word]:
                word += 1
            value = 64 * word + trailing_zeros(~reached[depth, word])
            values[known.tally[HELD]] = value
            add(known, counts)
            known.tally[ENTERED] += 1
            if depth == 0:
                stack.frames[0, MOVE] = value
                return FINISHED
            depth -= 1
        reached[depth, value >> 6] |= ONE << np.uint64(value & 63)
    return depth


@kernel
def answer(
    rules: Rules,
    known: Positions,
    stack: Stack,
    hints: NDArray[np.int64],
    used: NDArray[np.bool_],
    replies: NDArray[np.int64],
    fresh: NDArray[np.int64],
) -> int:
    """Fill in a reply to each move from the root, a known P-position.

    Returns how many of the positions that they reach were not `used` before; their indexes are in
    `fresh`, and they are used now.
    """
    counts, needed = load(stack.positions, 0), 0
    beyond = bound(rules, counts)
    for answered in range(len(replies)):
        move = next_move(rules, stack, 0, counts)
        option = play(rules, counts, move, beyond)
        found = find(known, play(rules, option, hints[move], beyond)) if hints[move] else -1
        if found < 0 or not used[found]:
            hints[move], found = _thrifty_reply(rules, known, used, option)
        replies[answered] = hints[move]
        if found >= 0 and not used[found]:
            used[found], fresh[needed] = True, found
            needed += 1
    return needed


@inlined
def _thrifty_reply(
    rules: Rules, known: Positions, used: NDArray[np.bool_], counts: Vector
) -> tuple[int, int]:
    """Return a move into the set and the index that it reaches, preferring one already used."""
    reply, chosen, beyond = 0, -1, bound(rules, counts)
    for row in range(greatest(counts)):
        untried = classes(counts, row)
        while untried:
            move = move_in(rules, row, untried)
            untried &= untried - 1
            found = find(known, play(rules, counts, move, beyond))
            if found >= 0:
                if used[found]:
                    return move, found
                if chosen < 0 or found < chosen:
                    reply, chosen = move, found
    return reply, chosen
