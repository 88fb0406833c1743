"""The checker of a certificate for g > 1. docs/sylver-method.md describes the steps of its tree.

Each step rests on options of its position, and play is finite, so no step can rest on itself.
Moves are played by `rules`. Only citations are read by code that the solver uses too.

>>> play((8, 12), 4), by_theorem("hutchings", (7,))
((4,), 'P')
"""

import math
from collections import Counter
from collections.abc import Sequence
from heapq import heappop, heappush
from typing import Any, Literal

from gmpy2 import bit_mask, is_bpsw_prp, mpz, remove

from kb.core.budget import tick
from kb.core.errors import quoted
from kb.core.memory import Memory
from kb.sylver import cited
from kb.sylver.certificates.check import closed_set
from kb.sylver.certificates.check.odd_moves import Claim, check_claims
from kb.sylver.certificates.check.result import Checked, Rejected, Resolve, Unresolved

Numbers = tuple[int, ...]

THEOREMS = {
    "hutchings": "Hutchings's Theorem, that a prime from 5 up is P",
    "prime factor": "Hutchings's Theorem, by which a prime factor of g from 5 up wins",
    "ender": "the theorem that every ender but {2,3} is N",
    "pairing": "the pairing strategy of {8,12}",
    "short": "the Quiet End Theorem, which leaves a short position finitely many moves to try",
}
_GREATEST_MODULUS = 1 << 12


def by_theorem(theorem: object, numbers: Numbers) -> str | None:
    """The outcome that the named theorem gives, or None if its conditions do not hold."""
    g = math.gcd(*numbers)
    match theorem, numbers:
        case "hutchings", (p,) if p >= 5 and is_prime(p):
            return "P"
        case "prime factor", (_, *rest) if remove(remove(g, 2)[0], 3)[0] > 1:
            return "N" if rest or not is_bpsw_prp(g) else None
        case "ender", _ if g == 1 and numbers != (2, 3):
            if len(numbers) == 2:  # Sylvester: half the numbers up to t are legal
                return "N"
            gaps = closed_set.gaps(numbers)
            return "N" if gaps.bit_count() == (gaps.bit_length() + 1) // 2 else None
        case "pairing", (8, 12):
            return "P"
        case "pairing", (8, 12, x, y) if x % 8 == 2 and y == x + 4:
            return "P"
    return None


def is_prime(n: int) -> bool:
    """Whether n is a prime below 2^64, where the Baillie-PSW test is a proof."""
    return 1 < n < 1 << 64 and bool(is_bpsw_prp(n))


def is_sum(target: int, numbers: Sequence[int]) -> bool:
    """Whether the target is a sum, with repeats, of the ascending numbers."""
    smaller = [number for number in numbers if number <= target]
    if not smaller or target % (g := math.gcd(*smaller)):
        return False
    target, smaller = target // g, [number // g for number in smaller]
    if target > closed_set.WIDEST:
        return _is_large_sum(target, smaller)
    sums, every = mpz(1), bit_mask(target + 1)
    for number in smaller:
        while number <= target:
            sums, number = (sums | sums << number) & every, 2 * number
    return bool(sums.bit_test(target))


def _is_large_sum(target: int, numbers: Sequence[int]) -> bool:
    """Find the least sum in each residue class of the least number, as shortest paths."""
    m, found = numbers[0], set()
    if m > _GREATEST_MODULUS:
        raise Rejected(f"the sums of {quoted(label(tuple(numbers)))} are too large to check")
    waiting = [0]
    while waiting:
        tick()
        least = heappop(waiting)
        if least % m == target % m:
            return least <= target
        if least % m not in found:
            found.add(least % m)
            for number in numbers:
                if (least + number) % m not in found:
                    heappush(waiting, least + number)
    return False


def play(numbers: Numbers, move: int) -> Numbers:
    """The canonical representation after a move."""
    kept: list[int] = []
    for number in sorted((*numbers, move)):
        tick()
        if not is_sum(number, kept):
            kept.append(number)
    return tuple(kept)


def label(numbers: Numbers) -> str:
    """The label of a canonical representation."""
    return "{" + ",".join(mpz(number).digits() for number in numbers) + "}"


Step = dict[str, Any]

_WIDEST_HALF, _GREATEST_LEVEL = 255, 1 << 40


class TreeChecker:
    """One check of a tree, whose `steps` are keyed by their positions' labels."""

    def __init__(self, steps: dict[str, Any]) -> None:
        self._steps = steps
        self._outcomes: dict[Numbers, str] = {}
        self._waiting: list[Numbers] = []
        self._leaves: list[Numbers] = []
        self._searched: list[tuple[Numbers, list[int]]] = []
        self._referred: list[Numbers] = []
        self._claims: list[Claim] = []
        self._theorems: Counter[str] = Counter()
        self._assumes: set[str] = set()
        self._moves = 0

    def check(
        self, root: Numbers, outcome: str, members: object, memory: Memory, resolve: Resolve | None
    ) -> Checked:
        """What the steps prove of the root."""
        self._require(root, outcome)
        for numbers in self._waiting:
            tick()
            self._check_step(numbers, self._outcomes[numbers])
        if spare := self._steps.keys() - map(label, self._waiting):
            raise Rejected(f"the step for {quoted(str(min(spare)))} is no part of the proof")
        if root in self._referred:
            raise Rejected(f"the certificate of {label(root)} rests on itself")
        rests_on = self._check_references(resolve)
        answered = closed_set.check_closed(members, map(closed_set.gaps, self._leaves))
        lines = [
            f"the tree (positions with a step: {len(self._steps):,}; moves: {self._moves:,}): "
            "every move was played by the rules, and leads to the outcome that its step needs"
        ]
        if self._leaves:
            lines.append(
                f"its P-positions with g = 1 lie in a closed set (moves answered: {answered:,}): "
                "every move and reply was played by the rules, with no search or theorem"
            )
        lines += check_claims(self._claims, memory)
        lines += self._check_by_search(memory)
        if rests_on:
            lines.append(
                f"what it rests on was checked by its own certificate: {' '.join(rests_on)}"
            )
        lines += [
            f"the conditions of {THEOREMS[name]} (uses: {count:,}); the theorem is not proved here"
            for name, count in sorted(self._theorems.items())
        ]
        if self._assumes:
            lines.append("each citation is among the results that ship; these are not verified")
        step = self._steps[label(root)]
        wins, assumes = tuple(sorted(set(step.get("winning_moves", ())))), sorted(self._assumes)
        complete = outcome == "P" or "others" in step
        proved: Literal["N", "P"] = "P" if outcome == "P" else "N"
        return Checked(proved, wins, tuple(lines), tuple(assumes), complete, rests_on=rests_on)

    def _check_references(self, resolve: Resolve | None) -> tuple[str, ...]:
        missing = []
        for numbers in sorted(self._referred):
            name, needed = label(numbers), self._outcomes[numbers]
            if not resolve or not (checked := resolve(name)):
                missing.append(name)
            elif checked.outcome != needed:
                raise Rejected(
                    f"the proof needs {name} to be {needed}, and it is {checked.outcome}"
                )
            else:
                self._assumes.update(checked.assumes)
        if missing:
            raise Unresolved(f"it rests on certificates that were not found: {' '.join(missing)}")
        return tuple(map(label, sorted(self._referred)))

    def _check_by_search(self, memory: Memory) -> list[str]:
        if not self._searched:
            return []
        from kb.sylver.certificates.check.search import OwnSearch

        search = OwnSearch(memory)
        for numbers, wins in self._searched:
            name, legal = label(numbers), closed_set.gaps(numbers)
            if not legal:
                raise Rejected(f"{name} is not P: whoever named 1 has lost")
            if not wins and (reply := search.reply(legal)):
                raise Rejected(f"in {name}, search shows that {reply} wins")
            for move in closed_set.moves(legal) if wins else ():
                if move not in wins and not search.reply(closed_set.after(legal, move, name)):
                    raise Rejected(f"in {name}, search shows that {move} wins")
        return [
            f"positions with g = 1 ({len(self._searched):,}): settled by the checker's own search, "
            "which uses no theorem and shares no code with the solver"
        ]

    def _require(self, numbers: Numbers, outcome: str) -> None:
        if numbers not in self._outcomes:
            self._outcomes[numbers] = outcome
            is_leaf = outcome == "P" and math.gcd(*numbers) == 1
            is_leaf = is_leaf and label(numbers) not in self._steps
            (self._leaves if is_leaf else self._waiting).append(numbers)
        elif self._outcomes[numbers] != outcome:
            raise Rejected(f"the proof needs {label(numbers)} to be both N and P")

    def _check_step(self, numbers: Numbers, outcome: str) -> None:
        name = label(numbers)
        step = self._steps.get(name)
        if not isinstance(step, dict) or step.get("outcome") != outcome:
            raise Rejected(f"the proof needs {name} to be {outcome}, and has no step that says so")
        if step.keys() == {"outcome", "cited"}:
            if outcome not in _by_citation(step["cited"], numbers):
                raise Rejected(f"no cited result of that name says that {name} is {outcome}")
            self._assumes.add(step["cited"])
        elif step.keys() == {"outcome", "theorem"}:
            if by_theorem(step["theorem"], numbers) != outcome:
                raise Rejected(f"the theorem that is named does not make {name} {outcome}")
            self._theorems[step["theorem"]] += 1
        elif step == {"outcome": "P", "shape": "automaton"}:
            self._claims.append(_shape_claim(numbers))
        elif step == {"outcome": outcome, "by": "certificate"}:
            self._referred.append(numbers)
        elif step.keys() <= {"outcome", "winning_moves", "others", "automaton"}:
            self._check_moves(numbers, step)
        else:
            raise Rejected(f"the step for {name} is of no known kind")

    def _check_moves(self, numbers: Numbers, step: Step) -> None:
        name, wins = label(numbers), step.get("winning_moves", [])
        if not isinstance(wins, list) or bool(wins) != (step["outcome"] == "N"):
            raise Rejected(f"{name} needs a list of winning moves exactly if it is N")
        for move in wins:
            if type(move) is not int or move < 2 or is_sum(move, numbers):
                raise Rejected(f"in {name}, {quoted(str(move))} is not a legal move above 1")
        claim = _claim(numbers, step) if "automaton" in step else None
        others: list[int] = []
        if step.get("others") == "search" and math.gcd(*numbers) == 1:
            self._searched.append((numbers, wins))
        elif "others" in step or not wins:
            others = self._moves_in_doubt(numbers, step.get("others"), claim)
        for move in sorted({*wins, *others}):
            if not (claim and move % 2 and move <= claim.level):
                self._moves += 1
                self._require(play(numbers, move), "P" if move in wins else "N")
        self._claims += [claim] if claim else []

    def _moves_in_doubt(self, numbers: Numbers, rule: object, claim: Claim | None) -> list[int]:
        """Finitely many moves, outside which the rule shows that none wins."""
        name, g = label(numbers), math.gcd(*numbers)
        if rule not in ("short", "automaton") or not is_prime(g):
            raise Rejected(f"{name} has no rule that leaves it finitely many moves to try")
        gaps = closed_set.gaps([number // g for number in numbers])
        inside = [1, *closed_set.moves(gaps)] if gaps else []
        multiples = [g * u for u in inside]
        if rule == "short":
            if 2 * len(inside) != gaps.bit_length():
                raise Rejected(f"{name} is not short")
            self._theorems["short"] += 1
            # {2,3} is the one quiet ender that is P, and only {2} and {3} move to it.
            exception = [5 - g] if numbers in ((2,), (3,)) else []
            return [z for z in inside if z > 1 and z % g] + multiples + exception
        f = max(gaps.bit_length() - 1, 0)
        if not claim or not (claim.period or (claim.wins and claim.level >= claim.wins[0] + 2 * f)):
            raise Rejected(f"the odd moves of {name} are not followed to a period or past a win")
        return multiples


def _by_citation(name: object, numbers: Numbers) -> set[str]:
    """What the cited result says of the position, directly or from one move away."""
    if not isinstance(name, str) or (result := cited.results().get(name)) is None:
        return set()
    own = result.position.generators
    said: set[str] = {result.outcome} if own == numbers else set()
    for p in [own] if result.outcome == "P" else [play(own, x) for x in result.winning_moves]:
        if p == numbers:
            said.add("P")
        elif _is_option(p, numbers) or _is_option(numbers, p):
            said.add("N")
    return said


def _is_option(after: Numbers, before: Numbers) -> bool:
    return any(not is_sum(move, before) and play(before, move) == after for move in after)


def _claim(numbers: Numbers, step: Step) -> Claim:
    name, given = label(numbers), step["automaton"]
    gaps = closed_set.gaps([number // 2 for number in numbers]) if math.gcd(*numbers) == 2 else None
    if gaps is None or gaps.bit_length() > _WIDEST_HALF or not isinstance(given, dict):
        raise Rejected(f"the automaton does not apply to {name}")
    level, period = given.get("level"), given.get("period", 0)
    if (
        type(level) is not int
        or type(period) is not int
        or not (3 <= level < _GREATEST_LEVEL and level % 2)
        or not (0 <= period < _GREATEST_LEVEL and period % 2 == 0)
    ):
        raise Rejected(f"the automaton of {name} needs an odd level, and an even period if any")
    odd = sorted(move for move in step.get("winning_moves", []) if move % 2)
    if period and odd:
        raise Rejected(f"{name} is claimed to have both a period and an odd winning move")
    wins = tuple(move for move in odd if move <= level)
    return Claim(name, int(gaps), wins, "others" in step, level, period)


def _shape_claim(numbers: Numbers) -> Claim:
    """Return the claim about odd moves that decides a position with g = 1.

    A position with g = 1 is 2H ∪ (n + 2I). No generator of a narrow H is past twice its f.
    """
    odd = [number for number in numbers if number % 2]
    small = [number for number in odd if number < 8 * _WIDEST_HALF]
    halves = {(a + b) // 2 for a in small for b in small} | {n // 2 for n in numbers if n % 2 == 0}
    gaps = int(closed_set.gaps(sorted(halves))) if odd and math.gcd(*halves) == 1 else -1
    if gaps < 0 or gaps.bit_length() > _WIDEST_HALF or odd[0] == 1:
        raise Rejected(f"the automaton does not apply to {label(numbers)}")
    ideal = gaps
    for number in odd:
        ideal &= ~(~gaps << min((number - odd[0]) // 2, _WIDEST_HALF))
    return Claim(label(numbers), gaps, (), False, odd[0], 0, ideal)
