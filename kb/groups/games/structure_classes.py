"""The structure classes of a group in plain Python: their types, and the moves of a position."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count, islice
from operator import and_
from typing import Literal, NamedTuple

from kb.core.basis import Basis
from kb.core.budget import tick
from kb.core.errors import OverBudget
from kb.core.limits import LIST_LENGTH
from kb.groups.algebra.group import Element, Group
from kb.groups.answers import GameVerdict, StructureClass

# The type of a structure class, from the types of its options.
# An intersection subgroup is an intersection of maximal subgroups; the least is the Frattini
# subgroup. A position's structure class is named by the least intersection subgroup that contains
# it. Positions of one class whose sizes have the same parity have the same nim-value (Ernst and
# Sieben, arXiv:1407.0784).


Game = Literal["gen", "dng"]
GAMES: tuple[Game, ...] = ("gen", "dng")


class Type(NamedTuple):
    """The type of a structure class: the nim-values of its even and odd positions, in each game.

    `deficiency` is the least number of further elements that generate the group.

    Wherever a type is expected, None stands for the class of the generating sets.
    """

    gen_even: int
    gen_odd: int
    dng_even: int
    dng_odd: int
    deficiency: int

    def value(self, game: Game, size: int) -> int:
        """The nim-value of a position of this class with `size` elements."""
        return self[2 * (game == "dng") + size % 2]


def mex(values: Collection[int]) -> int:
    """The minimum excluded value: the least natural number that is not among the values."""
    return next(value for value in count() if value not in values)


def type_from(options: Collection[Type | None], *, even: bool) -> Type:
    """The type of a class with these options. `even` is the parity of its subgroup's order.

    The whole subgroup has no move inside its class, and a position of the other parity has one.

    >>> type_from([None], even=False)
    Type(gen_even=2, gen_odd=1, dng_even=1, dng_odd=0, deficiency=1)
    """
    whole = 0 if even else 1
    values: list[int] = []
    for game in GAMES:
        ends = {0} if game == "gen" and None in options else set()
        evens, odds = ({o.value(game, size) for o in options if o} | ends for size in (0, 1))
        first = mex(evens if whole else odds)
        second = mex((odds if whole else evens) | {first})
        values += (second, first) if whole else (first, second)
    return Type._make([*values, 1 + min(o.deficiency if o else 0 for o in options)])


# Up to this order every element is tried as a move, and the legal moves are listed.
TRY_ALL_UP_TO = LIST_LENGTH
# Very long elements end a list before LIST_LENGTH does.
_LIST_CHARACTERS = 2_000_000

Wins = Callable[[Element], bool]


@dataclass(frozen=True)
class OptionTypes:
    """The types of a position and of its options, however they were found.

    `after` gives the type that an element leads to; for the identity, that is the position's own.
    `witness` is an element that meets Barnes's criterion, or None.

    `candidates` is for groups too large to try every element. Told which moves win, it gives
    elements to try, and says whether all the winning moves are among them.
    """

    after: Callable[[Element], Type | None]
    witness: Element | None
    basis: Basis
    candidates: Callable[[Wins], tuple[Iterable[Element], bool]] | None = None


class Opening(NamedTuple):
    """What is known of the empty position of a group that is too large to list."""

    gen: GameVerdict
    dng: GameVerdict
    barnes_witness: str | None
    basis: Basis


def written(group: Group, elements: Iterable[Element]) -> tuple[tuple[str, ...], bool]:
    """Elements as text in the group's order, as many as a list holds, and whether that is all."""
    texts: dict[Element, str] = {}
    characters, whole = 0, True
    for x in elements:
        if len(texts) == LIST_LENGTH or characters > _LIST_CHARACTERS:
            whole = False
            break
        if x not in texts:
            texts[x] = group.write(x)
            characters += len(texts[x])
    return tuple(texts[x] for x in sorted(texts)), whole


def with_move(nim_value: int | None, move: str | None, *, only: bool = False) -> GameVerdict:
    """The verdict on a position of which one move at most is known, and wins unless the value is 0.

    A `nim_value` of None is one that is not 0. `only` says that no other move wins.
    """
    if nim_value == 0:
        return GameVerdict(nim_value=0, outcome="P", winning_moves_complete=True, best_move=move)
    return GameVerdict(
        nim_value=nim_value,
        outcome="N",
        winning_moves=(move,) if move else (),
        winning_moves_complete=only,
        best_move=move,
    )


def verdict(
    group: Group, chosen: Sequence[Element], types: OptionTypes, game: Game
) -> GameVerdict | None:
    """The nim-value and moves of a position in one game, or None if DNG forbids the position."""
    here, taken = types.after(group.identity), set(chosen)
    if here is None:
        over = GameVerdict(nim_value=0, outcome="P", winning_moves_complete=True, legal_moves=())
        return over if game == "gen" else None

    def wins(x: Element) -> bool:
        there = types.after(x)
        return there.value(game, len(taken) + 1) == 0 if there else game == "gen"

    def fresh(elements: Iterable[Element]) -> Iterator[Element]:
        for x in elements:
            tick()
            if x not in taken:
                yield x

    def legal(x: Element) -> bool:
        return game == "gen" or types.after(x) is not None

    def likely_legal() -> Iterator[Element]:
        yield from islice(group.elements(), 1000)
        if types.candidates:
            yield from types.candidates(legal)[0]

    value, listable = here.value(game, len(taken)), group.order <= TRY_ALL_UP_TO
    tried: Iterable[Element] = group.listed if listable else ()
    exhaustive = True
    if value and not listable and types.candidates:
        tried, exhaustive = types.candidates(wins)
    winning, whole = written(group, filter(wins, fresh(tried if value else ())))
    moves = filter(legal, fresh(group.listed if listable else likely_legal()))
    allowed, all_allowed = written(group, moves if listable else islice(moves, 1))
    return GameVerdict(
        nim_value=value,
        outcome="N" if value else "P",
        winning_moves=winning,
        winning_moves_complete=whole and exhaustive,
        legal_moves=allowed if listable and all_allowed else None,
        best_move=next(iter(winning or allowed), None),
    )


class StructureDigraph:
    """The structure classes of a group and the moves between them (Ernst and Sieben).

    An element's mask has a bit for each maximal subgroup that contains it, and `masks` follows
    `group.listed`. A class is the bitwise AND of the masks of a position's elements, so 0 is the
    class of the generating sets. The maximal subgroups of Z6 are {0, 3} and {0, 2, 4}:

    >>> from kb.groups.algebra.families import Cyclic
    >>> Z6 = StructureDigraph(Cyclic(6), [0b11, 0, 0b10, 0b01, 0b10, 0])
    >>> Z6.type_of(Z6.class_of([])).gen_even, Z6.class_of([2, 3])
    (4, 0)
    """

    def __init__(self, group: Group, masks: Sequence[int]) -> None:
        self._group, self._masks = group, masks
        self._atoms = Counter(masks)
        self._types: dict[int, Type | None] = {0: None}

    def class_of(self, elements: Iterable[object]) -> int:
        """The mask of a position's structure class."""
        numbers = self._group.numbers
        return reduce(and_, (self._masks[numbers[x]] for x in elements), self._masks[0])

    def type_of(self, mask: int) -> Type | None:
        """The type of a class, or None for the class of the generating sets."""
        if mask not in self._types:
            tick()
            options = {self.type_of(option) for option in self._options(mask)}
            order = sum(count for atom, count in self._atoms.items() if atom & mask == mask)
            self._types[mask] = type_from(options, even=order % 2 == 0)
        return self._types[mask]

    def diagram(self, most: int | None = None) -> dict[int, StructureClass]:
        """The structure diagram: each class but that of the generating sets, by its mask.

        They are numbered by their subgroups' orders, and then by their elements. Raises OverBudget
        if there are more than `most`.
        """
        found, waiting = {0, self._masks[0]}, [self._masks[0]]
        for mask in waiting:
            tick()
            waiting += (new := self._options(mask) - found)
            found |= new
            if most and len(waiting) > most:
                raise OverBudget(f"it has more than {most:,} classes")
        self.type_of(self._masks[0])
        members = {
            mask: [x for x, own in enumerate(self._masks) if own & mask == mask]
            for mask in waiting
            if mask
        }
        ordered = sorted(members, key=lambda mask: (len(members[mask]), members[mask]))
        ids = {mask: class_id for class_id, mask in enumerate(ordered)}
        return {mask: self._described(mask, members[mask], ids) for mask in ordered}

    def _options(self, mask: int) -> set[int]:
        return {mask & atom for atom in self._atoms} - {mask}

    def _described(self, mask: int, members: list[int], ids: dict[int, int]) -> StructureClass:
        group, options, own = self._group, self._options(mask), self._types[mask]
        assert own
        needed, _ = group.span(group.listed[x] for x in members)
        return StructureClass(
            class_id=ids[mask],
            subgroup_order=len(members),
            generators=tuple(map(group.write, needed)),
            **own._asdict(),
            options=tuple(sorted(ids[option] for option in options if option)),
            can_generate=0 in options,
        )
