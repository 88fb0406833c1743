"""What one solve reads from its knowledge base, and writes to it."""

from collections.abc import Callable
from pathlib import Path

from kb.store.datasets import Store
from kb.sylver.answer import Answer
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.position import Position
from kb.sylver.stored import sources, user_results


class SolveLog:
    """A solve's access to its knowledge base: it reads facts, and saves each result at once.

    `notify` is told of a result that could not be kept, and `failed` is then set.
    """

    def __init__(
        self,
        store: Store,
        position: Position,
        notify: Callable[[str], None],
        *,
        citations: bool = True,
        book: bool = True,
    ) -> None:
        self.position, self.citations, self.failed = position, citations, False
        self._store, self._notify, self._book = store, notify, book
        self.writer = user_results.Writer(store.folder, position)

    def knowledge(self) -> Knowledge:
        """All that the solve may use now, with what other solves have kept meanwhile."""
        return sources.knowledge(self._store, citations=self.citations, book=self._book)

    def proved(self) -> Knowledge:
        """The facts available to the solve that assume no citation."""
        return sources.knowledge(self._store, citations=False, book=self._book)

    def keep_answer(self, answer: Answer) -> None:
        """Keep the position's outcome, or while that is unknown, its ledger."""
        self._write(lambda: self.writer.keep_answer(answer))

    def keep_lemmas(self, facts: list[Fact]) -> None:
        """Keep what was settled on the way."""
        if facts:
            self._write(lambda: self.writer.keep(facts))

    def keep_solves_in(self, folder: Path) -> None:
        """Keep as lemmas the results in another folder, which is left as it is."""
        self.keep_lemmas([each.record.fact for each in user_results.kept_in(folder)])

    def _write(self, keep: Callable[[], None]) -> None:
        try:
            keep()
        except OSError as error:
            if not self.failed:
                self._notify(f"error: the result was not kept: {error}")
            self.failed = True
