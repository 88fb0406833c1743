"""Outcomes that need no search: the ender theorem, Hutchings's Theorem, and a pairing strategy.

Hutchings's Theorem, as Sicherman's glossary states it, says that every coprime pair but {2,3} is N.
So a prime from 5 up is P.
"""

from typing import Literal, NamedTuple

from gmpy2 import remove

from kb.core.arithmetic import PROVED_BELOW, is_prime
from kb.sylver.position import Position

_LISTED_PRIMES = tuple(p for p in range(5, 1000) if is_prime(p))
_LEFT_TO_AUTOMATON = 256


class TheoremResult(NamedTuple):
    """What a theorem says of a position. `complete` says that no other move wins."""

    outcome: Literal["N", "P"]
    winning_moves: tuple[int, ...]
    complete: bool
    reason: str


def verdict(position: Position) -> TheoremResult | None:
    """What a theorem says of the position, or None if none applies.

    >>> verdict(Position.of(10, 15)).winning_moves
    (5,)
    """
    if _is_paired(position.generators):
        return TheoremResult("P", (), True, "every move has a mate that answers it, as in {8,12}")
    if position.gcd != 1:
        return _by_hutchings(position)
    if position.generators == (1,):
        return TheoremResult("N", (), True, "the game is over: the player who named 1 has lost")
    if position.generators == (2, 3):
        return TheoremResult("P", (), True, "only 1 is left to name")
    if position.is_ender:
        return TheoremResult("N", (), False, "every ender but {2,3} is N, by strategy stealing")
    return None


def _is_paired(generators: tuple[int, ...]) -> bool:
    """Whether a pairing strategy shows the position to be P.

    These are {8,12} and {8,12,8k+2,8k+6}; docs/sylver-method.md has the proof.

    The smaller ones are left to the automaton, so that its results test the theorem.
    """
    match generators:
        case (8, 12):
            return True
        case (8, 12, x, y):
            return x % 8 == 2 and y == x + 4 and x > _LEFT_TO_AUTOMATON
    return False


def _by_hutchings(position: Position) -> TheoremResult | None:
    """Apply Hutchings's Theorem.

    A move from a prime leaves a coprime pair, which is N unless it is {2,3}.
    """
    g, single = position.gcd, len(position.generators) == 1
    if g == 0:
        primes = tuple(p for p in _LISTED_PRIMES if p < 100)
        return TheoremResult(
            "N", primes, False, "every prime from 5 up wins, by Hutchings's Theorem"
        )
    if single and g in (2, 3):
        return TheoremResult(
            "N", (5 - g,), True, "by Hutchings's Theorem only the move to {2,3} wins"
        )
    if single and is_prime(g):
        return TheoremResult("P", (), True, "a prime from 5 up is P, by Hutchings's Theorem")
    if remove(remove(g, 2)[0], 3)[0] == 1:
        return None
    reason = "a prime factor of g from 5 up wins, by Hutchings's Theorem"
    return TheoremResult("N", _evident_factors(g), False, reason)


def _evident_factors(g: int) -> tuple[int, ...]:
    """The prime factors from 5 up that trial division finds, or leaves."""
    small = tuple(p for p in _LISTED_PRIMES if g % p == 0)
    for p in (2, 3, *small):
        g = int(remove(g, p)[0])
    return (*small, g) if g < PROVED_BELOW and is_prime(g) else small
