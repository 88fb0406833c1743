"""Checking what a certificate says of the odd moves of positions with g = 2.

The claims are checked together, and each half is solved only to the highest level that some claim
needs of it.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from kb.core.memory import Memory
from kb.sylver.certificates.check.result import Rejected

if TYPE_CHECKING:
    from kb.sylver.certificates.check.lattice import Lattice, State


class Claim(NamedTuple):
    """What a step of a certificate says of the odd moves of one position.

    `wins` win, and if the claim is `exact` no other odd move up to `end` does.

    With a period, the automaton's state after `level` comes again after `end`. With an `ideal`,
    the claim is only that this shape is P at `level`.
    """

    position: str
    gaps: int
    wins: tuple[int, ...]
    exact: bool
    level: int
    period: int
    ideal: int | None = None

    @property
    def end(self) -> int:
        return self.level + self.period


def check_claims(claims: Sequence[Claim], memory: Memory) -> list[str]:
    """Reject the first false claim, or say what was run."""
    if not claims:
        return []
    from kb.sylver.certificates.check.lattice import Lattice

    left = sorted(claims, key=lambda claim: -claim.gaps.bit_count())
    while left:
        modulus = next(m for m in range(2, 512) if not left[0].gaps >> m & 1)
        with Lattice(modulus, memory) as lattice:
            _follow(lattice, [claim for claim in left if not claim.gaps >> modulus & 1])
        left = [claim for claim in left if claim.gaps >> modulus & 1]
    names = ", ".join(claim.position for claim in claims[:3])
    more = f" and {len(claims) - 3:,} more" if len(claims) > 3 else ""
    return [
        f"odd moves (of {names}{more}; to level {max(claim.end for claim in claims):,}; periods: "
        f"{sum(claim.period > 0 for claim in claims):,}): replayed by the checker's automaton, "
        "which shares no code with the solver, and compares the two ends of a period bit for bit"
    ]


def _follow(lattice: "Lattice", pending: list[Claim]) -> None:
    states: dict[Claim, State | None] = {}
    while pending:
        needs: dict[int, int] = {}
        for claim in pending:
            needs[claim.gaps] = max(needs.get(claim.gaps, 0), claim.end // 2)
        next_read = min(claim.end if claim in states else claim.level for claim in pending)
        read = {claim.gaps for claim in pending if claim.period or claim.ideal is not None}
        lattice.advance(needs, read, next_read // 2)
        waiting = []
        for claim in pending:
            half = lattice.half(claim.gaps)
            if claim.period and claim not in states and claim.level // 2 < lattice.end:
                states[claim] = lattice.state(half, claim.level // 2)
            _compare(claim, [2 * step + 1 for step in half.wins], 2 * lattice.end - 1)
            if claim.end // 2 >= lattice.end and half.is_live(lattice.end):
                waiting.append(claim)
                continue
            _compare(claim, [2 * step + 1 for step in half.wins], claim.end)
            if claim.ideal is not None and not lattice.is_p(half, claim.ideal, claim.level // 2):
                raise Rejected(f"the automaton shows that {claim.position} is N")
            if claim.period and not (
                states.get(claim) and states.pop(claim) == lattice.state(half, claim.end // 2)
            ):
                raise Rejected(
                    f"in {claim.position}, the automaton's state after level {claim.level:,} "
                    f"does not come again {claim.period:,} later"
                )
        pending = waiting


def _compare(claim: Claim, found: Sequence[int], level: int) -> None:
    """Reject the claim unless it agrees with the odd winning moves that were found to a level."""
    for move in claim.wins:
        if move <= level and move not in found:
            raise Rejected(f"in {claim.position}, the automaton shows that {move} does not win")
    for move in found:
        if claim.exact and move not in claim.wins and move <= claim.end:
            raise Rejected(f"in {claim.position}, the automaton shows that {move} wins")
