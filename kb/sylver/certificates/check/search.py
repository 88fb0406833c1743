"""The checker's own search, for a position with g = 1 that is too large for a closed set.

>>> from kb.sylver.certificates.check.closed_set import gaps
>>> search = OwnSearch(Memory())
>>> search.reply(gaps([4, 5, 7])), search.reply(gaps([4, 5, 11]))
(6, 0)
"""

import numpy as np

from kb.core.budget import tick
from kb.core.memory import Account, Memory
from kb.core.progress import report
from kb.sylver.certificates.check.closed_set import Gaps
from kb.sylver.certificates.check.kernels import masks

_FIRST_WORDS, _WORDS_A_TURN, _MOST_WORDS = 1 << 12, 1 << 14, 1 << 32


class OwnSearch:
    """A search that uses no theorem. The P-positions that it finds serve all its later roots."""

    def __init__(self, memory: Memory) -> None:
        self._account, self._used = Account(memory), 1
        self._pool, self._hints = np.zeros(1, np.uint64), np.zeros(0, np.uint64)
        self._slots = np.zeros(0, np.uint32)

    def reply(self, legal: Gaps) -> int:
        """A winning move, or 0 if the position is P. 1 must be legal."""
        width, depth = max(-(-legal.bit_length() // 64), 2), legal.bit_count() + 1
        with self._account.borrowed(16 * width * depth):
            path = np.zeros((depth, width), np.uint64)
            path[0] = np.frombuffer(int(legal).to_bytes(8 * width, "little"), "<u8")
            reply = masks.UNFINISHED
            while reply == masks.UNFINISHED:
                tick()
                while self._used + 2 * width + 2 > len(self._pool):
                    self._grow()
                stop = min(self._used + _WORDS_A_TURN, len(self._pool) - width - 2)
                reply, self._used = masks.search(
                    path, self._pool, self._used, stop, self._slots, self._hints
                )
                report(f"checking by search: {self._used >> 17:,} MB of P-positions")
        return reply

    def _grow(self) -> None:
        """Double the tables. A position has two words or more, so at most half the slots fill."""
        words = max(2 * len(self._pool), _FIRST_WORDS)
        if words > _MOST_WORDS:
            raise self._account.memory.full()
        self._account.take((12 + masks.HINTS_A_SLOT // 8) * (words - len(self._slots)))
        self._slots = np.zeros(words, np.uint32)
        self._hints = np.zeros(words * masks.HINTS_A_SLOT // 64, np.uint64)
        old, self._pool = self._pool, np.zeros(words, np.uint64)
        self._pool[: len(old)] = old
        del old
        masks.index(self._pool, 1, self._used, self._slots, self._hints)
