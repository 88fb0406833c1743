"""Depth-first search of positions with g = 1, on the bit masks of their gaps.

Only P-positions are kept. Each is in the `pool` as its number of words and then the words. `slots`
is a hash table of places in the pool, and `hints` has a bit set for the hash of each.
"""

import numpy as np

from kb.core.jit import ONE, bit, highest_bit, kernel, trailing_zeros
from kb.sylver.certificates.check.kernels.automaton import Array

UNFINISHED = -1
HINTS_A_SLOT = 16

# So many of the last replies to each move are tried first.
_RECENT = 3
_index = np.uint64
_Number = int | np.int64
_MIXER, _STEP = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD1B54A32D192ED02)


@kernel
def _mixed(word: np.uint64, place: np.uint64) -> np.uint64:
    """A word's part in a hash. It is 0 for an empty word."""
    product = word * (_MIXER + place * _STEP)
    return (product ^ product >> _index(29)) * _MIXER


@kernel
def index(pool: Array, start: int, end: int, slots: Array, hints: Array) -> None:
    """Enter the positions in a part of the pool."""
    shift = _index(64 - highest_bit(_index(64 * len(hints))))
    while start < end:
        code, words = _index(0), np.int64(pool[start])
        for i in range(words):
            code += _mixed(pool[start + 1 + i], _index(i))
        hint = np.int64(code >> shift)
        hints[hint >> 6] |= bit(hint & 63)
        slot = hint // HINTS_A_SLOT
        while slots[slot]:
            slot = (slot + 1) % len(slots)
        slots[slot] = start
        start += int(words) + 1


@kernel
def search(
    path: Array, pool: Array, used: int, stop: int, slots: Array, hints: Array
) -> tuple[int, int]:
    """A winning move of path[0], or 0 if it is P; and how much of the pool is then used.

    Once more than `stop` is used the move is UNFINISHED. To start again repeats little.
    """
    untried, played = np.empty_like(path), np.zeros(len(path), np.int64)
    recent = np.zeros((64 * path.shape[1], _RECENT), np.int64)
    shift, width = _index(64 - highest_bit(_index(64 * len(hints)))), _index(path.shape[1])

    def length(depth: np.uint64, words: np.uint64) -> np.uint64:
        while not path[depth, words - ONE]:
            words -= ONE
        return words

    def play(depth: np.uint64, words: np.uint64, t: _Number, move: _Number) -> None:
        """Write the option into the next row: each sum plus the move, plus twice it, and so on."""
        row = depth + ONE
        for word in range(width):
            path[row, word] = path[depth, word]
        while move <= t:
            whole, part, i = _index(move >> 6), _index(move & 63), words - ONE
            while i > whole:
                carried = ~path[row, i - whole - ONE] >> ONE >> _index(63) - part
                path[row, i] &= ~(~path[row, i - whole] << part | carried)
                i -= ONE
            path[row, whole] &= ~(~path[row, 0] << part)
            move += move

    def is_hinted(code: np.uint64) -> bool:
        return bool(hints[code >> shift >> _index(6)] >> (code >> shift & _index(63)) & ONE)

    def is_kept(row: np.uint64, words: np.uint64, code: np.uint64) -> bool:
        slot, is_same = (code >> shift) // _index(HINTS_A_SLOT), False
        while slots[slot] and not is_same:
            place = _index(slots[slot])
            is_same = pool[place] == words
            for i in range(words):
                is_same = is_same and pool[place + ONE + i] == path[row, i]
            slot = slot + ONE & _index(len(slots) - 1)
        return is_same

    def leaves_p(depth: np.uint64, words: np.uint64, t: _Number, move: _Number) -> bool:
        """Whether the move leaves a P-position that is kept. Two words are played in registers."""
        row = depth + ONE
        if t < 128:
            lower, upper, multiple = path[depth, 0], path[depth, 1], move
            while multiple < 64:
                part = _index(multiple)
                upper &= ~(~upper << part | ~lower >> _index(64) - part)
                lower &= ~(~lower << part)
                multiple += multiple
            upper &= ~(~lower << _index(multiple - 64))
            code = _mixed(lower, _index(0)) + _mixed(upper, ONE)
            path[row, 0], path[row, 1] = lower, upper
        else:
            play(depth, words, t, move)
            code = _index(0)
            for i in range(words):
                code += _mixed(path[row, i], _index(i))
        return is_hinted(code) and is_kept(row, length(row, words), code)

    def known_reply(depth: np.uint64) -> int:
        """A move to a P-position that is kept, or 0. The last replies to the same move go first."""
        words, last = length(depth, width), _index(played[depth - ONE] if depth else 0)
        t = 64 * np.int64(words - ONE) + highest_bit(path[depth, words - ONE])
        reply, age = 0, 0
        while not reply and age < _RECENT:
            move = recent[last, age]
            if path[depth, _index(move >> 6)] & bit(move & 63) and leaves_p(depth, words, t, move):
                reply = move
            age += 1
        word, moves = _index(0), path[depth, 0] & ~_index(2)
        while not reply and word < words:
            while moves and not reply:
                move = 64 * np.int64(word) + trailing_zeros(moves)
                moves &= moves - ONE
                reply = int(move) if leaves_p(depth, words, t, move) else 0
            word += ONE
            moves = path[depth, min(word, width - ONE)]
        if reply:
            for i in range(age - 1, 0, -1):
                recent[last, i] = recent[last, i - 1]
            recent[last, 0] = reply
        return reply

    depth = _index(0)
    while True:
        reply = known_reply(depth)
        for i in range(width):
            untried[depth, i] = path[depth, i]
        untried[depth, 0] &= ~_index(2)
        while True:
            if reply:
                if not depth:
                    return reply, used
                depth -= ONE
                # A greater reply leaves the move legal, so the move answers it in turn.
                if reply > played[depth]:
                    untried[depth, _index(reply >> 6)] &= ~bit(reply & 63)
            words, word = length(depth, width), _index(0)
            while word < words and not untried[depth, word]:
                word += ONE
            if word < words:
                played[depth] = 64 * np.int64(word) + trailing_zeros(untried[depth, word])
                untried[depth, word] &= untried[depth, word] - ONE
                t = 64 * np.int64(words - ONE) + highest_bit(path[depth, words - ONE])
                play(depth, words, t, played[depth])
                depth += ONE
                break
            pool[used] = words
            for i in range(words):
                pool[_index(used + 1) + i] = path[depth, i]
            index(pool, used, used + 1, slots, hints)
            used += 1 + int(np.int64(words))
            if not depth or used > stop:
                return UNFINISHED if depth else 0, used
            depth -= ONE
            reply = played[depth]
