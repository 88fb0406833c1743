"""Checking a certificate for g = 1: a closed set of P-positions, and for N the moves that win.

>>> proof = {"outcome": "N", "winning_moves": [3], "members": {"{2,3}": []}}
>>> check(Position.of(2, 5), proof).outcome
'N'

A set is closed when, in each member, every legal move but 1 has a reply other than 1 that leads
back into the set. Play is finite, so whoever moves from a member must in the end name 1: every
member is P. No search and no theorem is used, and no code of the solvers is imported.

The set is written {label: replies}, with a reply for each legal move above 1, in ascending order:

>>> members = {"{4,5,6,7}": [3, 2], "{2,3}": []}
>>> check_closed(members, [gaps([4, 5, 6, 7])])
2
"""

import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeGuard

from gmpy2 import bit_mask, xmpz

from kb.core.budget import tick
from kb.core.errors import quoted
from kb.core.progress import report
from kb.sylver.certificates.check.result import Checked, Rejected
from kb.sylver.position import Position

# An mpz in which bit x is set when x is a legal move.
Gaps = Any

WIDEST = 1 << 20
_LABEL = re.compile(r"\{[1-9][0-9]{0,8}(,[1-9][0-9]{0,8})*\}")


def gaps(numbers: Sequence[int]) -> Gaps:
    """The legal moves once these numbers are named."""
    if math.gcd(*numbers) != 1:
        raise Rejected(f"{_shown(numbers)} has infinitely many legal moves")
    width = 256
    while width <= WIDEST:
        legal = bit_mask(width) - 1
        for number in numbers:
            legal = _name(legal, number)
        # After as many sums in a row as the least number, everything is a sum.
        if legal.bit_length() + min(numbers) <= width:
            return legal
        width *= 4
    raise Rejected(f"{_shown(numbers)} is too large to check: its moves reach about {WIDEST:,}")


def _name(legal: Gaps, number: int) -> Gaps:
    """Strike out each sum plus the number, then plus twice it, four times it, and so on."""
    while number < legal.bit_length():
        legal &= ~(~legal << number)
        number += number
    return legal


def moves(legal: Gaps) -> list[int]:
    """The legal moves above 1."""
    return list(xmpz(legal).iter_set(2))


def after(legal: Gaps, move: object, where: str) -> Gaps:
    """The position after a move, which must be legal and not 1."""
    if not _is_move(move, legal):
        raise _no_move(move, where)
    return _name(legal, move)


def _is_move(move: object, legal: Gaps) -> TypeGuard[int]:
    return type(move) is int and 1 < move < legal.bit_length() and legal.bit_test(move)


def _no_move(move: object, where: str) -> Rejected:
    if type(move) is not int:
        return Rejected(f"{where}, {quoted(json.dumps(move))} is not written as a whole number")
    return Rejected(f"{where}, {quoted(str(move))} is not a legal move above 1")


def check_closed(members: object, roots: Iterable[Gaps]) -> int:
    """Reject the set unless it is closed, holds the roots, and holds nothing that they never reach.

    Returns the number of moves answered.
    """
    listed = _read(members)
    waiting = list(set(roots))
    if not all(root in listed for root in waiting):
        raise Rejected("a position that is claimed to be P is not in the closed set")
    reached, answered = set(waiting), 0
    for done, legal in enumerate(waiting):
        tick()
        if done % 1024 == 0:
            report(f"checking {len(listed):,} P-positions", done / len(listed))
        label, replies = listed[legal]
        for move, reply in zip(moves(legal), replies, strict=True):
            option = _name(legal, move)
            if not _is_move(reply, option):
                raise _no_move(reply, f"in {label} after {move}")
            answer = _name(option, reply)
            if answer not in reached:
                if answer not in listed:
                    raise Rejected(f"in {label}, {move} and the reply {reply} leave the closed set")
                reached.add(answer)
                waiting.append(answer)
        answered += len(replies)
    for legal, (label, _) in listed.items():
        if legal not in reached:
            raise Rejected(f"{label} is in the closed set, but no line of play reaches it")
    return answered


def _read(members: object) -> dict[Gaps, tuple[str, list[Any]]]:
    if not isinstance(members, dict):
        raise Rejected("the closed set is missing, or is not an object of labels and replies")
    listed: dict[Gaps, tuple[str, list[Any]]] = {}
    for label, replies in members.items():
        tick()
        if not isinstance(label, str) or not _LABEL.fullmatch(label):
            raise Rejected(f"{quoted(str(label))} in the closed set is not a position's label")
        legal = gaps([int(number) for number in label[1:-1].split(",")])
        if not legal:
            raise Rejected(f"{label} is in the closed set, but whoever named 1 has lost")
        if legal in listed:
            raise Rejected(f"{listed[legal][0]} is in the closed set twice")
        if not isinstance(replies, list) or len(replies) != legal.bit_count() - 1:
            count = legal.bit_count() - 1
            raise Rejected(f"{label} needs a list of {count} replies, one for each move above 1")
        listed[legal] = label, replies
    return listed


def _shown(numbers: Sequence[int]) -> str:
    text = ",".join(map(str, numbers))
    return "{" + (text if len(text) <= 60 else text[:60] + "...") + "}"


def check(claimed: Position, part: object) -> Checked:
    """What the part proves of the position. Raises Rejected at the first fault."""
    if not isinstance(part, dict) or part.get("outcome") not in ("N", "P"):
        raise Rejected(f"the proof for {claimed} gives no outcome, N or P")
    legal, members = gaps(claimed.generators), part.get("members")
    if part["outcome"] == "P":
        if part.get("winning_moves"):
            raise Rejected(f"{claimed} is claimed to be P, and also to have a winning move")
        lines = [_verify(members, [legal]), f"{claimed} is in that set"]
        return Checked("P", verified=tuple(lines), winning_moves_complete=True)
    wins = part.get("winning_moves")
    if not isinstance(wins, list) or (legal and not wins):
        raise Rejected(f"{claimed} is claimed to be N, but no list of winning moves is given")
    roots = [after(legal, move, f"in {claimed}") for move in wins]
    if not legal:
        over = ("the game is over: the player who named 1 has lost",)
        return Checked("N", verified=over, winning_moves_complete=True)
    wins = sorted(set(wins))
    lines = [f"each winning move ({', '.join(map(str, wins))}) leads from {claimed} into that set"]
    if complete := "replies" in part:
        others, replies = [x for x in moves(legal) if x not in wins], part["replies"]
        if not isinstance(replies, list) or len(replies) != len(others):
            raise Rejected(f"{claimed} needs {len(others)} replies, one for each losing move")
        roots += [
            after(after(legal, move, ""), reply, f"in {claimed} after {move}")
            for move, reply in zip(others, replies, strict=True)
        ]
        lines.append(f"every other move ({len(others):,} above 1) has a reply into that set")
    verified = (_verify(members, roots), *lines)
    return Checked("N", tuple(wins), verified, winning_moves_complete=complete)


def _verify(members: Any, roots: list[Gaps]) -> str:
    answered = check_closed(members, roots)
    return (
        f"a set of P-positions with g = 1 is closed (members: {len(members):,}; moves answered: "
        f"{answered:,}): every move and reply was played by the rules, with no search or theorem"
    )
