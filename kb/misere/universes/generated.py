"""The universe D(A): the least one that holds some forms, and perhaps all of E or B.

Sums are the only way to make a new end. So the Left ends of D(A) are the sums of the Left ends
among the subpositions of A and of its conjugates, and a form is a member when each of its ends is
such a sum, or the conjugate of one.

When those ends are dead, strength is decided by truncation (Siegel, On the general dead-ending
universe of partizan games, arXiv:2312.16259). Otherwise short sums of ends can only refute it.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial, reduce

from kb.core.errors import BadInput, TooLarge
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, MINUS_ONE, ZERO, Form, subpositions
from kb.misere.universes.enumeration import by_size
from kb.misere.universes.modulo import Modulo
from kb.misere.universes.standard import D1, B, D, E, M
from kb.misere.universes.universe import Universe

LONGEST_LABEL = 10_000

# Sums of ends gain a term until they have this many terms, or this many subpositions in all.
_MOST_TERMS = 12
_ENOUGH_POSITIONS = 600

_Ends = tuple[Form, ...]


@dataclass(frozen=True, repr=False, eq=False)
class Generated(Universe):
    """The least universe that holds `base`, which is D, E or B, and the Left ends `ends`.

    Those are the Left ends of the universe that are neither in `base` nor sums of two others.
    """

    base: Universe = D
    ends: _Ends = ()

    def admits(self, work: Workspace, end: Form, side: int) -> bool:
        return _admits(self.base, self.ends, end, side, work)

    def ends_tried(self, work: Workspace) -> str:
        terms, sums = work.shared(_EndSums, self.base, self.ends).short
        own = f"the {len(sums):,} sums of up to {terms} generating ends"
        if self.base is D:
            return f"its dead ends, and {own}"
        return f"the test ends of {self.base}, alone and plus one generating end, and {own}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Generated) and (self.base, self.ends) == (other.base, other.ends)

    def __hash__(self) -> int:
        return hash(self.name)

    def __reduce__(self) -> tuple[Callable[..., Universe], tuple[object, ...]]:
        return _unpickled, (self.base.name, self.ends)


def _unpickled(base: str, ends: _Ends) -> Universe:
    with Workspace() as work:
        return from_ends({"D": D, "E": E, "B": B}[base], ends, work)


def generated(parts: Iterable[Form | Universe], work: Workspace) -> Universe:
    """Return the least universe that holds some forms and universes, under its one label.

    >>> generated([Form.parse("{0,1|*}"), Form.parse("{0,1|.}")], Workspace())
    D({.|0,-1})
    >>> generated([Form.parse("2")], Workspace()), generated([B, Form.parse("{.|1}")], Workspace())
    (D1, B)
    """
    forms: list[Form] = []
    bases: list[Universe] = [D]
    for part in parts:
        if isinstance(part, Form):
            forms.append(part)
        elif isinstance(part, Generated):
            forms += part.ends
            bases.append(part.base)
        elif part is D1:
            forms.append(MINUS_ONE)
        else:
            bases.append(part)
    if any(g.has_tombstone for g in forms):
        raise BadInput("no universe holds a form with a tombstone")
    base = max(bases, key=(D, E, B, M).index)
    in_base = work.shared(Modulo, base).member
    ends = tuple(x for x in _with_conjugates(forms, work) if not x.left and not in_base[x])
    if sum(x.length for x in ends) > LONGEST_LABEL:
        raise TooLarge(f"the ends of the universe take more than {LONGEST_LABEL:,} characters")
    sums = _EndSums(base, ends, work)
    ends = tuple(sorted((x for x in ends if not sums.splits(x)), key=by_size))
    if not ends:
        return base
    return D1 if ends == (MINUS_ONE,) else from_ends(base, ends, work)


def _with_conjugates(forms: Iterable[Form], work: Workspace) -> list[Form]:
    return subpositions(each for g in forms for each in (g, work.conjugates[g]))


def from_ends(base: Universe, ends: _Ends, work: Workspace) -> Generated:
    """Return the universe with these fields. Its label lists the ends that are in no other."""
    inner = set(_with_conjugates((option for x in ends for option in x.options), work))
    named = [base.name] * (base is not D) + [x.label for x in ends if x not in inner]
    holding = (u for u in (E, B) if all(work.shared(Modulo, u).member[x] for x in ends))
    within = None if base is B else next(holding, None)
    is_dead = within is E
    return Generated(
        f"D({','.join(named)})",
        f"the closure of {' and '.join(named)}",
        partial(_admits, base, ends),
        partial(_dead_test_ends, ends) if is_dead else partial(_some_ends, base, ends),
        partial(_beats_truncations, ends) if is_dead else None,
        tests_complete=is_dead,
        within=within,
        base=base,
        ends=ends,
    )


def _admits(
    base: Universe, ends: _Ends, end: Form, side: int, work: Workspace | None = None
) -> bool:
    work = work or Workspace()
    return work.shared(_EndSums, base, ends).holds[end if side == LEFT else work.conjugates[end]]


class _EndSums:
    """The sums of some Left ends and of one Left end of a base universe."""

    def __init__(self, base: Universe, ends: _Ends, work: Workspace) -> None:
        self._base, self._ends, self._work = base, ends, work
        self._in_base = work.shared(Modulo, base).member
        self.holds = work.fold(self._holds)

    def _holds(self, x: Form) -> bool:
        return not x.left and (x in self._ends or self._in_base[x] or self.splits(x))

    def splits(self, x: Form) -> bool:
        """Whether X is one of the ends plus a sum that is not 0.

        That sum is a subposition of X, since the end can be played down to 0, and birthdays add.
        """
        if x.as_integer is not None:
            return x.birthday > 1 and MINUS_ONE in self._ends
        return any(
            self.holds[rest] and self._work.add(rest, end) is x
            for rest in x.subpositions()[1:-1]
            for end in self._ends
            if rest.birthday + end.birthday == x.birthday
        )

    @cached_property
    def short(self) -> tuple[int, list[Form]]:
        """The most terms in the sums that are tried against a form, and those sums."""
        ends = self._ends if self._base is D else (MINUS_ONE, *self._ends)
        terms, newest, sums = 0, [ZERO], {ZERO: None}
        while terms < _MOST_TERMS and len(subpositions(sums)) < _ENOUGH_POSITIONS:
            newest = list(dict.fromkeys(self._work.add(x, end) for x in newest for end in ends))
            sums |= dict.fromkeys(newest)
            terms += 1
        return terms, list(sums)


def _some_ends(base: Universe, ends: _Ends, work: Workspace, g: Form) -> Iterator[Form]:
    """Yield the test ends of a smaller universe that has a test, and some sums of the others."""
    if base is D:
        yield from work.shared(_EndSums, base, ends).short[1]
        dead = tuple(filter(work.shared(Modulo, E).member.__getitem__, ends))
        yield from _dead_test_ends(dead, work, g)
    else:
        yield from base.test_ends(work, g)
        yield from work.shared(_EndSums, base, ends).short[1]
        yield from (work.add(x, end) for x in base.test_ends(work, g) for end in ends)


def _dead_test_ends(ends: _Ends, work: Workspace, g: Form) -> Iterator[Form]:
    """Yield a member for each truncation, since a truncation need not be a member itself."""
    for terms in work.shared(_Truncations, ends).hardest(g.birthday).values():
        yield reduce(work.add, terms, ZERO)


def _beats_truncations(ends: _Ends, modulo: Modulo, g: Form, side: int) -> bool:
    """Decide strength in a universe of dead ends. The test of D1 settles many forms."""
    work = modulo.work
    if MINUS_ONE in ends and not work.shared(Modulo, D1).strong[side][g]:
        return False
    g = g if side == LEFT else work.conjugates[g]
    hardest = work.shared(_Truncations, ends).hardest(g.birthday)
    return all(work.wins_first(LEFT, g, x) for x in hardest)


class _Truncations:
    """The sums of some Left dead ends, cut off after a number of moves.

    The truncation τ_n(X) is 0 for n = 0, and otherwise {.|τ_(n-1)(X^R)}. For G born by day n, Left
    wins G + X moving first exactly when she wins G + τ_n(X), since Right's moves in X alternate
    with hers in G.
    """

    def __init__(self, ends: _Ends, work: Workspace) -> None:
        self._ends, self._modulo = ends, work.shared(Modulo, M)
        self._sum = work.recursion(self._truncated_sum)
        self._hardest: dict[int, dict[Form, _Ends]] = {}

    def _truncated_sum(
        self, n: int, x: Form, y: Form
    ) -> Generator[tuple[int, Form, Form], Form, Form]:
        """Return the simplest form of τ_n(X + Y), modulo all forms."""
        options = []
        for pair in [(xr, y) for xr in x.right] + [(x, yr) for yr in y.right] if n else ():
            options.append((yield min(n - 1, pair[0].birthday + pair[1].birthday), *pair))
        return self._modulo.simplest[self._modulo.work.meter.kept(Form((), options))]

    def hardest(self, n: int) -> dict[Form, _Ends]:
        """Map some truncations to the terms of their sums. Every τ_n of a sum is >= one of them.

        Adding an end and truncating both keep the order, so a sum that is no better for Right than
        one already found need not be extended.
        """
        if n not in self._hardest:
            ge = self._modulo.ge
            # An end's options are smaller than it, so the larger ends tend to be the harder.
            ends = self._ends[::-1]
            found: list[tuple[Form, _Ends]] = [(ZERO, ())]
            for x, terms in found:
                for end in ends:
                    total = self._sum[n, x, end]
                    if not any(ge[total, earlier] for earlier, _ in found):
                        found.append((total, (*terms, end)))
            self._hardest[n] = dict(found)
        return self._hardest[n]
