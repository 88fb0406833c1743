"""A campaign: a solve of every open move of a position up to a bound, which may last for hours.

Its whole state is the knowledge base. Each result is kept as a lemma, and the open moves are read
from the ledger again. So a P-position also closes its partner, and a later campaign goes on.
"""

import math
from collections.abc import Callable

from kb.core.budget import budget, now
from kb.core.errors import BadInput
from kb.sylver.answer import Answer, Replies, Reply
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.lookups.compute import work_out
from kb.sylver.lookups.informed import Computation
from kb.sylver.lookups.replies import RepliesQuestion, deduced
from kb.sylver.solving.notebook import Notebook

# A review is due this often, and for no more than one part in so many of the time.
_SECONDS, _PARTS = 1.0, 20
_MOST_TOLD = 12


class Campaign:
    """The moves up to `up_to` that are still `open`, each with its option.

    A move that a citation settles is not open, unless the notebook refuses citations.
    `announce` is given a line for each move that is settled, and one for those that are left.
    """

    def __init__(self, notebook: Notebook, up_to: int, announce: Callable[[str], None]) -> None:
        self.notebook, self.position, self.announce = notebook, notebook.position, announce
        self._question = RepliesQuestion(self.position.generators, up_to)
        if (ledger := self.ledger()).position is None:
            raise BadInput(f"no campaign is possible: {ledger.basis.detail}")
        moves = (each.move for each in ledger.replies if each.status == "open")
        self.open = {move: self.position.play(move) for move in moves}
        self.is_interrupted = False
        self._found: list[Fact] = []
        self._due = now() + _SECONDS
        self._announce_open()

    @property
    def is_due(self) -> bool:
        """Whether it is time for a review."""
        return now() >= self._due

    def add(self, option: Answer, lemmas: list[Fact]) -> None:
        """Take the results of work on an option. The next review keeps them."""
        self._found += [*lemmas, Fact.of(option)] if option.outcome else lemmas

    def review(self) -> None:
        """Keep what was added, and close each move that the knowledge base now settles."""
        start = now()
        with budget(math.inf, start):
            self.notebook.keep_lemmas(self._found)
            self._found = []
            ledger = Ledger(self.notebook.knowledge(), self.position)
            settled = [each for each in map(ledger.reply, self.open) if each.status != "open"]
        for reply in settled:
            del self.open[reply.move]
            self.announce(_told(reply))
        if settled:
            self._announce_open()
        self._due = now() + max(_SECONDS, _PARTS * (now() - start))

    def ledger(self) -> Replies:
        """The ledger as it stands."""
        return deduced(self.notebook.knowledge(), self._question)

    def proved(self) -> Computation:
        """What is proved of the position itself, with no search."""
        # No index lists a P-position that a theorem gives, as {8,12} is for {12}.
        won = (each for each in self.ledger().replies if each.status == "wins")
        by_theorem = (each for each in won if each.basis.kind == "theorem")
        facts = [Fact(self.position.play(each.move), "P", (), each.basis) for each in by_theorem]
        known = self.notebook.proved().plus(facts)
        return Computation(work_out(self.position.generators, 0, known).answer).with_proved(known)

    def _announce_open(self) -> None:
        moves = list(self.open)
        more = f" and {len(moves) - _MOST_TOLD:,} more" if len(moves) > _MOST_TOLD else ""
        self.announce(f"Open moves: {', '.join(map(str, moves[:_MOST_TOLD])) or 'none'}{more}.")


def _told(reply: Reply) -> str:
    answer = f" to {reply.answer}" if reply.answer else ""
    return f"{reply.move} {reply.status}{answer}."
