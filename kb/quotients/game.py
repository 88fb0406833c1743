"""A game as numbered components with their options, and misère play of its sums."""

from collections.abc import Generator, Iterable, Iterator

from kb.core.budget import tick
from kb.core.memory import DEFAULT_BYTES, Memory, current_cap

# The numbers of some components, ascending. The empty sum is the game 0.
Sum = tuple[int, ...]
Options = tuple[frozenset[Sum], frozenset[Sum]]

LEFT, RIGHT = 0, 1
# By the bits 1 << side of the players who win when they move first.
OUTCOMES = "PLRN"

_BYTES_PER_SUM = 250


def add(*sums: Iterable[int]) -> Sum:
    """Return the disjunctive sum of some sums."""
    return tuple(sorted(component for each in sums for component in each))


class Game:
    """Components, each with a set of Left options and one of Right options, sums of earlier ones.

    Components with the same options are one. In an impartial game they are also simplified by
    Conway's rule, which does not hold beside a partizan position: there {*|*} is not 0.

    >>> game = Game(is_impartial=True)
    >>> one = game.component([()])
    >>> game.component([one]), game.component([(), one]), game.outcome(add(one, one))
    ((), (1,), 'N')
    """

    def __init__(self, *, is_impartial: bool) -> None:
        self.options: list[Options] = []
        self.is_impartial = is_impartial
        self.memory = Memory(current_cap(DEFAULT_BYTES))
        self._sums: dict[Options, Sum] = {(frozenset(), frozenset()): ()}
        self._wins: dict[tuple[Sum, int], bool] = {}

    def component(self, left: Iterable[Sum], right: Iterable[Sum] | None = None) -> Sum:
        """Return the position with these options, which is impartial if `right` is left out."""
        lefts = frozenset(left)
        options = lefts, lefts if right is None else frozenset(right)
        if (found := self._sums.get(options)) is None:
            if not self.is_impartial or (found := self._simpler(lefts)) is None:
                found = (len(self.options),)
                self.options.append(options)
            self._sums[options] = found
        return found

    def _simpler(self, options: frozenset[Sum]) -> Sum | None:
        """Return the H that an impartial G simplifies to, if any (On Numbers and Games, ch. 12).

        G has the options of H, and others that each have a move to H. If H is 0, G must be N.
        """
        replies: dict[Sum, frozenset[Sum]] = {
            each: self.options[each[0]][LEFT] for each in options if len(each) == 1
        }
        for h in sorted(each for each in set().union(*replies.values()) if len(each) <= 1):
            kept = self.options[h[0]][LEFT] if h else frozenset()
            reverses = kept <= options and all(h in replies.get(x, ()) for x in options - kept)
            if reverses and (h or not all(self.wins_first(each) for each in options)):
                return h
        return None

    def copy(self) -> "Game":
        """Return the same components, with nothing played yet, under the current memory cap."""
        game = Game(is_impartial=self.is_impartial)
        game.options, game._sums = list(self.options), dict(self._sums)
        return game

    def by_birthday(self) -> list[int]:
        """Return the components in order of the length of their longest games."""
        days: list[int] = []
        for left, right in self.options:
            days.append(1 + max(sum(days[k] for k in option) for option in left | right))
        return sorted(range(len(days)), key=days.__getitem__)

    def only(self, components: Iterable[int]) -> tuple["Game", dict[Sum, Sum]]:
        """Return a game of some components, each after its options, and what each has become."""
        game = Game(is_impartial=self.is_impartial)
        new: dict[Sum, Sum] = {(): ()}
        for k in components:
            sides = ([add(*(new[j,] for j in x)) for x in side] for side in self.options[k])
            new[k,] = game.component(*sides)
        return game, new

    def moves(self, position: Sum, side: int = LEFT) -> Iterator[Sum]:
        """Yield each sum that one move of a player reaches."""
        for place, component in enumerate(position):
            if place == 0 or component != position[place - 1]:
                rest = position[:place] + position[place + 1 :]
                for option in self.options[component][side]:
                    yield tuple(sorted(rest + option))

    def outcome(self, position: Sum) -> str:
        """Return the misère outcome of a sum, by play."""
        return OUTCOMES[self.wins_first(position, LEFT) + 2 * self.wins_first(position, RIGHT)]

    def is_known(self, position: Sum) -> bool:
        """Whether a sum of an impartial game has been played already."""
        return (position, LEFT) in self._wins

    def wins_first(self, position: Sum, side: int = LEFT) -> bool:
        """Whether a player wins a sum in misère play, moving first."""
        known, turn = self._wins, not self.is_impartial

        def solve(position: Sum, side: int) -> Generator[tuple[Sum, int], None, None]:
            options = [(each, side ^ turn) for each in self.moves(position, side)]
            wins = not options or False in map(known.get, options)
            for option in () if wins else sorted(options):
                if option not in known:
                    yield option
                if wins := not known[option]:
                    break
            known[position, side] = wins

        asked = position, side & turn
        # A stack of its own, since a game may be longer than Python's recursion limit.
        stack = [] if asked in known else [solve(*asked)]
        while stack:
            if needed := next(stack[-1], None):
                stack.append(solve(*needed))
            else:
                stack.pop()
                if len(known) % 256 == 0:
                    tick()
                    self.memory.require(len(known) * _BYTES_PER_SUM)
        return known[asked]
