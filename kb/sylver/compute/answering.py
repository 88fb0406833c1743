"""Finding an answer to each losing move, since a theorem shows that one exists and names none."""

import math
from collections.abc import Callable

from kb.core import progress
from kb.core.budget import Stop, budget, now, remaining, tick
from kb.core.errors import OverBudget
from kb.sylver.compute.computation import prove
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.position import Position

# An answer that takes no longer is sought before the open moves, which may take any time.
QUICK_SECONDS = 0.5

_FIRST_SECONDS, _GROWTH = 0.1, 3


def unanswered(knowledge: Knowledge, position: Position, up_to: int) -> list[int]:
    """The moves up to the bound that are known to lose, and have no known answer."""
    replies = Ledger(knowledge, position).replies(up_to)
    return [each.move for each in replies if each.status == "loses" and not each.answer]


def find_answers(
    knowledge: Knowledge,
    position: Position,
    up_to: int,
    keep: Callable[[list[Fact]], None],
    longest: float = math.inf,
) -> None:
    """Give `keep` an answer to each losing move that lacks one. Raises OverBudget as time ends.

    The moves take ever longer turns, up to `longest` seconds, so a hard one holds up no other.
    """
    waiting, seconds = unanswered(knowledge, position, up_to), _FIRST_SECONDS
    while waiting and seconds <= longest:
        for move in list(waiting):
            tick()
            progress.report(f"answering the move {move}")
            option = position.play(move)
            turn = longest if len(waiting) == 1 else seconds
            try:
                with budget(min(turn, remaining()), now()):
                    found = [] if knowledge.of(option).wins else [prove(option, knowledge.proved)]
            except (OverBudget, MemoryError) as error:
                if Stop.of(error).reason == "time" and turn < longest:
                    continue
                found = []
            waiting.remove(move)
            with budget(math.inf, now()):
                keep(facts := list(map(Fact.of, found)))
                knowledge = knowledge.plus(facts)
        seconds *= _GROWTH
    tick()
