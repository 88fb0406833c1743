"""The even moves of a half, looked up in its options' finished tables, 64 levels to a word.

A half's *chain table* for a residue class marks the steps at which a shape is P, or has an even
move 2u with u in that class that leaves a P-position. So one table answers a whole chain of moves.
"""

import numpy as np
from numpy.typing import NDArray

from kb.core.jit import ONE, kernel, trailing_zeros
from kb.core.simd import Vectors, above, equal, load, saturating_difference
from kb.sylver.periodicity.kernels.ideals import Numbers, Words, translated
from kb.sylver.search.kunz import Rules

_TWO, _THREE, _FOUR = np.uint64(2), np.uint64(3), np.uint64(4)


@kernel
def play_even(rules: Rules, ideals: Vectors, up: Numbers, u: int, reached: Numbers) -> int:
    """Write the number that I + ⟨u⟩ has among the ideals of H + ⟨u⟩, and return how many they are.

    They are the ideals of H that adding u keeps, in the same order. Any other ideal reaches the
    same one as an earlier ideal, which has gained one of the gaps that u would fill.
    """
    kept = 0
    for i in range(len(ideals)):
        ideal = load(ideals, i)
        filled = above(saturating_difference(ideal, translated(rules, ideal, u)), 0)
        earlier = reached[up[np.uint64(trailing_zeros(filled) & 63), i]] if filled else 0
        reached[i] = earlier if filled else kept
        kept += filled == 0
    return kept


@kernel
def join(rows: Words, chain: Words, reached: Numbers, out: Words) -> None:
    """Write each row joined with that of the ideal reached. Rows have a multiple of four words."""
    for i in range(len(rows)):
        j = reached[i]
        for word in range(np.uint64(0), np.uint64(rows.shape[1]), _FOUR):
            w = np.uint64(word)
            out[i, w] = rows[i, w] | chain[j, w]
            out[i, w + ONE] = rows[i, w + ONE] | chain[j, w + ONE]
            out[i, w + _TWO] = rows[i, w + _TWO] | chain[j, w + _TWO]
            out[i, w + _THREE] = rows[i, w + _THREE] | chain[j, w + _THREE]


@kernel
def mask_doubles(doubles: Vectors, counts: NDArray[np.uint8], classes: Words, masks: Words) -> None:
    """Write each I + I as masks: bit b of the words 2p and 2p + 1 stands for 254 + p - 2b.

    `counts` is `doubles` as bytes, and `classes[r, c]` holds the masks of class r from row c on.
    """
    first = second = third = fourth = np.uint64(0)
    for i in range(len(doubles)):
        if i == 0 or not equal(load(doubles, i), load(doubles, i - 1)):
            first = second = third = fourth = np.uint64(0)
            for r in range(len(classes)):
                c = counts[i, r]
                first, second = first | classes[r, c, 0], second | classes[r, c, 1]
                third, fourth = third | classes[r, c, 2], fourth | classes[r, c, 3]
        masks[i, 0], masks[i, 1], masks[i, 2], masks[i, 3] = first, second, third, fourth


@kernel
def copy_aliases(
    masks: Words, u: int, option: Words, reached: Numbers, lost: Words, copied: Words
) -> None:
    """Settle the steps at which two odd members sum to the move 2u, as u ∈ n + I + I.

    The shape is then another name of its option. Such steps are marked in `lost`, which keeps the
    sweep off them, and in `copied` if the option is P. If any gap is such a sum, then so is the
    greatest of its class.
    """
    parity = (u - 1) & 1
    shift, low_word = np.uint64((255 + parity - u) >> 1), np.uint64(2 * parity)
    for i in range(len(masks)):
        low, high = masks[i, low_word], masks[i, low_word + ONE]
        if shift >= np.uint64(64):
            named = high >> shift - np.uint64(64)
        else:
            named = low >> shift | high << np.uint64(64) - shift
            lost[i, 1] |= high >> shift
            copied[i, 1] |= option[reached[i], 1] & high >> shift
        lost[i, 0] |= named
        copied[i, 0] |= option[reached[i], 0] & named
