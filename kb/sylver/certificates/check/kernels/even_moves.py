"""The even moves of all the shapes of a half, played forwards for 64 levels at once.

Step t is the level 2t + 1. A table has the bit t % 64 of table[t // 64, rank] for each shape.

At a level n with u in n + I + I, two odd members sum to 2u. The shape is then an *alias*: another
name for the position that the move 2u leaves. As f is at most 254, that is so only below step 128.
"""

import numpy as np

from kb.core.jit import bit, kernel
from kb.sylver.certificates.check.kernels.ideals import Array


@kernel
def pair_sums(kunz: Array, f: int) -> Array:
    """The members of each I + I as far as f, reversed and parted by parity.

    The 128 bits sums[p, :, rank] have bit 127 - y set if 2y + p is a member.
    """
    m, count = kunz.shape
    sums, least = np.zeros((2, 2, count), np.uint64), np.empty(count, np.uint8)
    for s in range(m):
        least[:] = 255
        for r in range(m):
            one, other, carry = kunz[r], kunz[(s - r) % m], np.uint8(r > s)
            for i in range(count):
                least[i] = min(least[i], np.uint8(one[i] + other[i] + carry))
        from_value = np.zeros((2, 2, 256), np.uint64)
        for k in range((f - s) // m, -1, -1):
            x = s + m * k
            for part in range(4):
                from_value[part >> 1, part & 1, k] = from_value[part >> 1, part & 1, k + 1]
            from_value[x % 2, 1 - x // 128, k] |= bit(63 - x // 2 % 64)
        for part in range(4):
            masks, into = from_value[part >> 1, part & 1], sums[part >> 1, part & 1]
            if masks[0]:
                for i in range(count):
                    into[i] |= masks[least[i]]
    return sums


@kernel
def play(u: int, ranks: Array, option: Array, sums: Array, settled: Array, is_p: Array) -> None:
    """Mark as `settled` each shape that 2u wins, and each that is an alias of what 2u leaves.

    `option` is the table of H + <u>, without its last words if they are empty. An alias of a
    P-position is marked in `is_p` too. `sums` is empty in a stretch that is past all aliases.
    """
    count = settled.shape[1]
    leaves = np.zeros(count, np.uint64)
    for word in range(len(settled)):
        done, own = settled[word], is_p[word]
        if word < len(option):
            row = option[word]
            for i in range(count):
                leaves[i] = row[ranks[i]]
                done[i] |= leaves[i]
        # Step t is an alias if u - 1 - 2t is in I + I, and that is bit t + shift of the sums.
        shift = 127 - (u - 1) // 2 + 64 * word
        if sums.size and shift < 128:
            lower, upper = sums[(u - 1) % 2, shift // 64], sums[(u - 1) % 2, 1]
            down, up = np.uint64(shift % 64), np.uint64(63 - shift % 64)
            spill = ~np.uint64(0) if shift < 64 else np.uint64(0)
            has_option = ~np.uint64(0) if word < len(option) else np.uint64(0)
            for i in range(count):
                alias = lower[i] >> down | (upper[i] << up << np.uint64(1)) & spill
                done[i] |= alias
                own[i] |= alias & leaves[i] & has_option
