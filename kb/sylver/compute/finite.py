"""Playing out a position with g = 1, by search or by the automaton, whichever is cheaper."""

import math
from collections.abc import Callable
from contextlib import suppress

from kb.core.basis import Basis
from kb.core.budget import budget, now, tick
from kb.core.errors import OutOfMemory, OverBudget
from kb.sylver import gaps
from kb.sylver.answer import Answer
from kb.sylver.knowledge.facts import Fact
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.halves import shape_of
from kb.sylver.position import Position
from kb.sylver.search.solver import Search

# The reply to a move is kept if the search's memo gives it within this many states.
_STATES_FOR_A_REPLY, _MOST_MISSES, _SECONDS_FOR_REPLIES = 2_000, 3, 0.5
_BY_SEARCH = Basis("computed", "the outcome was found by search")


def play(
    position: Position,
    answer: Answer,
    *,
    outcome_only: bool,
    keep: Callable[[list[Fact]], None] | None = None,
) -> None:
    """Solve the position, and write each result into the answer as it is found.

    `keep` is given the answers to its losing moves, if the search was long.
    """
    if position.generators == (1,):
        answer.pairs = ()
        return
    cost = costs.of_search(position)
    if cost > costs.QUICK_SEARCH:
        with suppress(OutOfMemory):
            _by_automaton(position, cost, answer, outcome_only)
        if answer.basis.kind == "computed" and outcome_only:
            return
        if answer.winning_moves_complete and cost > costs.SLOW_SEARCH:
            return
    if (legal := gaps.sieve(position.generators, costs.WIDEST_SEARCH)) is None:
        return
    search = Search()
    try:
        find_outcome(search, legal, answer)
        if not outcome_only:
            find_winning_moves(search, legal, answer)
    finally:
        if keep and cost >= costs.WORTH_KEEPING and search.states:
            keep(_replies(search, legal))
    if not outcome_only:
        find_the_rest(search, legal, answer)


def searched(option: int, reply: int) -> Fact:
    """The result of a search, as a fact. The reply is 0 for a P-position."""
    position = Position(gaps.generators(option))
    return Fact(position, "N" if reply else "P", (reply,) if reply else (), _BY_SEARCH)


def _replies(search: Search, legal: int) -> list[Fact]:
    """Return the replies that the memo already holds, ascending. It stops after a few misses."""
    found, misses, start = [], 0, now()
    for move in gaps.bits(legal & ~2):
        option = gaps.play(legal, move)
        search.max_states = search.states + _STATES_FOR_A_REPLY
        try:
            with budget(_SECONDS_FOR_REPLIES, start):
                found.append(searched(option, search.reply(option)))
        except OverBudget:
            if (misses := misses + 1) == _MOST_MISSES:
                break
    search.max_states = math.inf
    return found


def find_outcome(search: Search, legal: int, answer: Answer) -> None:
    """Search for the outcome and the least winning move, unless play has given them already."""
    if answer.basis.kind == "computed":
        return
    if move := search.reply(legal):
        answer.outcome, answer.winning_moves = "N", (move,)
    else:
        answer.outcome, answer.winning_moves_complete, answer.nim_value = "P", True, 0
    answer.basis = _BY_SEARCH


def find_winning_moves(search: Search, legal: int, answer: Answer) -> None:
    """Search every move that is not yet known to win."""
    for move in () if answer.winning_moves_complete else gaps.bits(legal & ~2):
        if move not in answer.winning_moves and not search.reply(gaps.play(legal, move)):
            answer.winning_moves = tuple(sorted((*answer.winning_moves, move)))
    answer.winning_moves_complete = True


def find_the_rest(search: Search, legal: int, answer: Answer) -> None:
    """Search for the pairs, and then for the nim-value, which costs far more."""
    pairs = []
    for x in gaps.bits(legal & ~2):
        option = gaps.play(legal, x)
        greater = gaps.bits(option >> x << x)
        pairs += [(x, y) for y in greater if not search.reply(gaps.play(option, y))]
    answer.pairs = tuple(pairs)
    if answer.nim_value is None:
        answer.nim_value = search.nim_value(legal)


def _by_automaton(position: Position, search: int, answer: Answer, outcome_only: bool) -> None:
    """Solve the position by the automaton, if it fits and is cheaper than `search`."""
    if (shape := shape_of(position.generators)) is None:
        return
    tick()

    from kb.sylver.periodicity import run
    from kb.sylver.periodicity.automaton import Automaton

    automaton = Automaton()
    if run.cost(shape, automaton) >= search:
        return
    basis = Basis("computed", "the outcome was found by the periodicity automaton")
    for move in run.winning_moves(shape, automaton):
        answer.outcome, answer.basis = "N", basis
        answer.winning_moves = tuple(sorted((*answer.winning_moves, move)))
        if outcome_only:
            return
    answer.winning_moves_complete = True
    if not answer.winning_moves:
        answer.outcome, answer.nim_value, answer.basis = "P", 0, basis
