"""Solving a position with g = 1 by the automaton, as one shape of a narrow half at one level.

The automaton then finds all its winning moves in a time that grows only with its least odd number,
and not at all past a cycle.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from kb.sylver.periodicity import costs
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import Half, Shape
from kb.sylver.periodicity.run import Run
from kb.sylver.semigroup.gaps import bits, play


class _Option(NamedTuple):
    move: int
    ideal: int
    drop: int


def price(shape: Shape, automaton: Automaton) -> int:
    """The effort of solving a shape.

    Few halves outlast the first stretches, so the level counts for little.
    """
    return min(automaton.price(automaton.half(shape.half)) + 50_000, costs.ENDLESS)


def winning_moves(shape: Shape, automaton: Automaton) -> Iterator[int]:
    """Yield every winning move of a shape, as it is found."""
    own, step = automaton.half(shape.half), shape.level // 2
    options = _options(shape, own, automaton)
    told = 0
    with closing(Run(automaton, options)) as run:
        while run.end <= step:
            run.advance()
            # A move far below the level leaves the half with that move alone.
            yield from (move for move in own.wins[told:] if move < shape.level - 2 * own.f)
            told = len(own.wins)
            if (cycle := run.detector.cycle) and step - own.f >= run.end:
                step = run.end + own.f + (step - own.f - run.end) % (cycle.period // 2)
            for half, moves in options.items() if step - own.f < run.end else ():
                table = run.table(half)
                for move, ideal, drop in moves:
                    at = step - drop
                    if table and run.start <= at < run.end and table.is_p(ideal, at - run.start):
                        yield move


def _options(shape: Shape, own: Half, automaton: Automaton) -> dict[Half, list[_Option]]:
    gaps, ideal, level = shape
    options = defaultdict(list)
    options[own] = [_Option(level + 2 * d, ideal & ~(~gaps << d), 0) for d in bits(ideal)]
    for d in range(1, min(own.f + 1, level // 2)):
        options[own].append(_Option(level - 2 * d, gaps & ~(~ideal << d), d))
    for u in bits(gaps):
        options[automaton.half(play(gaps, u))].append(_Option(2 * u, play(ideal, u), 0))
    return options
