"""Certificates for g = 1: a closed set of P-positions, and for N the moves that enter it.

>>> certify(Position.of(2, 5))
{'outcome': 'N', 'winning_moves': [3], 'members': {'{2,3}': []}}
"""

from collections.abc import Iterable, Sequence
from typing import Any

from kb.core.errors import OverBudget
from kb.core.progress import report
from kb.sylver import gaps
from kb.sylver.certificates.check.result import Rejected
from kb.sylver.notation import label
from kb.sylver.position import Position
from kb.sylver.search.solver import Search

_WIDEST = 1 << 16


def certify(
    position: Position, winning_moves: Sequence[int] = (), *, complete: bool = False
) -> dict[str, Any]:
    """Search the position, within the current budget, and write down the proof.

    The proof of N holds the winning moves given, or else the least. If they are `complete`, it also
    holds a reply to every other move.
    """
    legal, search = _mask(position), Search()
    if not legal:
        return {"outcome": "N", "winning_moves": [], "members": {}}
    if not winning_moves and not search.reply(legal):
        return {"outcome": "P", "members": _members(search, [legal])}
    wins = sorted(winning_moves) or [search.reply(legal)]
    part: dict[str, Any] = {"outcome": "N", "winning_moves": wins}
    roots = [gaps.play(legal, move) for move in wins]
    if complete:
        options = [gaps.play(legal, move) for move in gaps.bits(legal & ~2) if move not in wins]
        part["replies"] = [search.reply(option) for option in options]
        if not all(part["replies"]):
            raise Rejected(f"{position} has a winning move besides those given")
        roots += map(gaps.play, options, part["replies"])
    return part | {"members": _members(search, roots)}


def least_win(position: Position) -> int:
    """The least winning move, by search; 0 for a P-position."""
    return Search().reply(_mask(position))


def closed_set(positions: Iterable[Position]) -> dict[str, list[int]]:
    """One closed set that holds all these P-positions; far smaller than a set for each."""
    return _members(Search(), [_mask(position) for position in positions])


def _mask(position: Position) -> int:
    legal = gaps.sieve(position.generators, _WIDEST) if position.gcd == 1 else None
    if legal is None:
        raise OverBudget(f"a closed set needs g = 1 and t below {_WIDEST:,}")
    return legal


def _members(search: Search, roots: list[int]) -> dict[str, list[int]]:
    if any(map(search.reply, roots)):
        raise Rejected("search shows that a position which was taken to be P is N")
    members = {}
    for numbers, replies in search.strategy(roots):
        members[label(numbers)] = replies
        if len(members) % 1024 == 0:
            report(f"{len(members):,} P-positions in the closed set")
    return members
