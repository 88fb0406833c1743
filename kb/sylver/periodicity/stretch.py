"""One stretch of levels as jobs, one for each half.

A job names all that it reads and writes, so it can be done in any thread or on any machine once
its options' jobs are done.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import reduce
from operator import or_
from typing import NamedTuple

from kb.core.memory import Account
from kb.sylver.periodicity import tables
from kb.sylver.periodicity.halves import Half, Options
from kb.sylver.periodicity.kernels.ideals import Words
from kb.sylver.periodicity.shelf import Key, Shelf
from kb.sylver.periodicity.tables import EvenMove, OddMoves
from kb.sylver.semigroup.gaps import bits

# The parts of a half's tables. The first one or two words of its rows are the parts 1 and 2.
ROWS, DIGESTS, RESULTS = 0, 3, 4
_CHAINS = 64


class Stretch(NamedTuple):
    """The steps from `start` to `end` - 1 of a run, which holds ideals modulo `modulus`.

    `low` is the part that holds the low words of rows, which only the first stretch reads.
    """

    owner: int
    start: int
    end: int
    modulus: int
    low: int

    @property
    def words(self) -> int:
        return (self.end - self.start) // 64

    def key(self, gaps: int, part: int) -> Key:
        return Key(self.owner, self.start, self.end, gaps, part)

    def chain(self, u: int) -> int:
        """The part that holds the chain table for the class of u."""
        return _CHAINS * self.modulus + u % self.modulus

    def read_by_move(self, u: int) -> tuple[int, ...]:
        """The parts of an option's tables that the move 2u reads."""
        return (self.chain(u),) if self.start else (self.chain(u), self.low)


class Job(NamedTuple):
    """The half with these `gaps` and so many `ideals`, to be solved for one stretch.

    Jobs are ordered by `counts`, the half's Kunz coordinates in an order of the run's choice.
    `options` pairs the greatest u of each class that leaves a live half with that half's gaps.
    `last` is the step after which every shape is N, if that is known. `parts` are to be kept, and
    if it has `lasting` rows, those are kept as long as the half is live.
    """

    gaps: int
    counts: tuple[int, ...]
    ideals: int
    options: tuple[tuple[int, int], ...]
    before: Key | None
    last: int | None
    parts: frozenset[int]
    lasting: bool

    def reads(self, stretch: Stretch) -> list[Key]:
        """The tables of its options that it needs."""
        return [stretch.key(g, part) for u, g in self.options for part in stretch.read_by_move(u)]


# Told of each job that is done, with the mask of the steps at which the half itself is P.
Done = Callable[[Job, int], None]


def plan(
    stretch: Stretch, previous: Stretch, roots: Collection[Half], live: Options, shelf: Shelf
) -> list[Job]:
    """A job for each half whose result or table is needed, and is not at hand.

    They are ordered by Kunz coordinates, the root's greatest first, so that few tables are
    waiting to be read at any time.
    """
    whole, m = reduce(or_, (half.gaps for half in roots), 0), stretch.modulus
    classes = [sum(1 << u for u in bits(whole) if u % m == r) for r in range(1, m)]
    classes.sort(reverse=True)
    wanted: dict[Half, set[int]] = defaultdict(set)
    jobs = []
    counts = {half: tuple((half.gaps & each).bit_count() for each in classes) for half in live}
    for half in sorted(live, key=counts.__getitem__, reverse=True):
        lasting = stretch.key(half.gaps, ROWS) not in shelf
        parts = {part for part in wanted[half] if stretch.key(half.gaps, part) not in shelf}
        parts |= {ROWS} if lasting and half in roots else set()
        is_new = half.searched_to < 2 * stretch.end - 1
        if parts or is_new or (lasting and half.is_live(stretch.end)):
            for u, option in live[half]:
                wanted[option].update(stretch.read_by_move(u))
            options = tuple((u, option.gaps) for u, option in live[half])
            before = previous.key(half.gaps, ROWS) if stretch.start else None
            job = half.gaps, counts[half], half.ideals, options, before, half.last_step
            jobs.append(Job(*job, frozenset(parts), lasting))
    return jobs[::-1]


def solve(
    stretch: Stretch, job: Job, moves: OddMoves, get: Callable[[Key], Words], account: Account
) -> tuple[int, dict[int, Words]]:
    """The steps at which the half itself is P, and the parts of its tables that are wanted."""
    options = [
        EvenMove(
            u,
            get(stretch.key(gaps, stretch.chain(u))),
            None if stretch.start else get(stretch.key(gaps, stretch.low)),
        )
        for u, gaps in job.options
    ]
    rows, chains, digests = tables.solve(
        moves,
        options,
        get(job.before) if job.before else None,
        stretch.words,
        None if job.last is None else job.last - stretch.start,
        [part % _CHAINS for part in job.parts if part >= _CHAINS],
        account,
    )
    own, parts = tables.as_number(rows[-1]), {stretch.chain(r): chains[r] for r in chains}
    if stretch.low in job.parts:
        parts[stretch.low] = rows[:, : stretch.low].copy()
    last = job.last
    if last is None and own:
        last = stretch.start + (own & -own).bit_length() - 1 + moves.f
    if ROWS in job.parts or (job.lasting and (last is None or last >= stretch.end)):
        parts[ROWS] = rows
        parts |= {DIGESTS: digests} if digests is not None and stretch.start else {}
    return own, parts
