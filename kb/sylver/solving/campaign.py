"""A campaign: a solve of every open move of a position up to a bound, which may last for hours.

Its whole state is the knowledge base. Each result is kept as a lemma, and the open moves are read
from the ledger again. So a P-position also closes its partner, and a later campaign goes on.
"""

import math
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import islice, takewhile

from kb.core import progress
from kb.core.budget import Stop, budget, now, remaining, tick
from kb.core.errors import BadInput, OverBudget
from kb.sylver.answer import Answer, CampaignReplies, NextTry, Replies, Reply
from kb.sylver.compute.answering import QUICK_SECONDS, find_answers, unanswered
from kb.sylver.compute.computation import Computation, work_out
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.halves import GREATEST_F
from kb.sylver.periodicity.jobs import spreading
from kb.sylver.position import Position
from kb.sylver.prover.prover import Prover
from kb.sylver.search.session import current
from kb.sylver.solving.blocks import Blocks
from kb.sylver.solving.log import SolveLog
from kb.sylver.solving.scheduler import ITSELF, ClusterScheduler, Scheduler
from kb.sylver.stored.replies import RepliesQuestion, deduced
from kb.workers.cluster import Cluster

# A review is due this often, and for no more than one part in so many of the time.
_SECONDS, _PARTS = 1.0, 20
_MOST_ANNOUNCED = 12


class Campaign:
    """The moves up to `up_to` that are still `open`, each with its option.

    A move that a citation settles is not open, unless the log refuses citations.
    `announce` is given a line for each move that is settled, and one for those that are left.
    """

    def __init__(self, log: SolveLog, up_to: int, announce: Callable[[str], None]) -> None:
        self.log, self.position, self.announce = log, log.position, announce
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
            self.log.keep_lemmas(self._found)
            self._found = []
            ledger = Ledger(self.log.knowledge(), self.position)
            settled = [each for each in map(ledger.reply, self.open) if each.status != "open"]
        for reply in settled:
            del self.open[reply.move]
            self.announce(_announcement(reply))
        if settled:
            self._announce_open()
        self._due = now() + max(_SECONDS, _PARTS * (now() - start))

    def unanswered(self) -> list[int]:
        """The losing moves that have no known answer."""
        return unanswered(self.log.knowledge(), self.position, self._question.up_to)

    def answer_moves(self, longest: float = math.inf) -> None:
        """Find and keep an answer to each of those, within the current budget."""
        up_to, log = self._question.up_to, self.log
        find_answers(log.knowledge(), self.position, up_to, log.keep_lemmas, longest)

    def ledger(self) -> Replies:
        """The ledger as it stands."""
        return deduced(self.log.knowledge(), self._question)

    def proved(self) -> Computation:
        """What is proved of the position itself, with no search."""
        # No index lists a P-position that a theorem gives, as {8,12} is for {12}.
        won = (each for each in self.ledger().replies if each.status == "wins")
        by_theorem = (each for each in won if each.basis.kind == "theorem")
        facts = [Fact(self.position.play(each.move), "P", (), each.basis) for each in by_theorem]
        known = self.log.proved().plus(facts)
        return Computation(work_out(self.position.generators, 0, known).answer).with_proved(known)

    def _announce_open(self) -> None:
        moves = list(self.open)
        more = f" and {len(moves) - _MOST_ANNOUNCED:,} more" if len(moves) > _MOST_ANNOUNCED else ""
        self.announce(
            f"Open moves: {', '.join(map(str, moves[:_MOST_ANNOUNCED])) or 'none'}{more}."
        )


def _announcement(reply: Reply) -> str:
    answer = f" to {reply.answer}" if reply.answer else ""
    return f"{reply.move} {reply.status}{answer}."


_FIRST_WORK, _GROWTH, _A_SECOND = 3_000, 2, 1_000_000
_WORTH_ANNOUNCING = 10 * _A_SECOND
# When g = 2, the run that settles all odd moves finds no replies to them, so they first share this.
_FOR_REPLIES = 2 * _A_SECOND
# When g is even, a move that outlasts this needs a long run, which no time limit should cut off.
_LONGEST_ON_WORKERS = 16.0
_MOST_ESTIMATED, _ESTIMATING_SECONDS = 20, 5.0


def conduct(campaign: Campaign, seconds: float, cluster: Cluster | None) -> CampaignReplies:
    """Work on the open moves for so many seconds, and return the ledger. Ctrl-C ends the work."""
    g, local = campaign.position.gcd, None
    blocks = Blocks(cluster, current().memory.cap) if cluster else None
    tries: list[NextTry] = []
    stopped = "what is left needs more memory than is allowed, or another method"
    try:
        with budget(seconds, now()), spreading(blocks):
            if campaign.open:
                with suppress(OverBudget), budget(seconds / 10, now()):
                    campaign.answer_moves(QUICK_SECONDS)
            local = (BySearch if g == 1 or not campaign.open else ByProver)(campaign)
            if cluster and g != 2:
                _OnCluster(campaign, cluster, math.inf if g % 2 else _LONGEST_ON_WORKERS).run()
                tick()
            if not (cluster and g % 2):
                local.run()
            campaign.answer_moves()
    except (OverBudget, MemoryError) as error:
        stopped = Stop.of(error).message
    except KeyboardInterrupt:
        stopped, campaign.is_interrupted = "the work was stopped", True
    if campaign.log.failed:
        stopped = "a result could not be kept"
    if local:
        with suppress(OverBudget, MemoryError), budget(_ESTIMATING_SECONDS, now()):
            tries += map(local.next_try, islice(campaign.open, _MOST_ESTIMATED))
    return CampaignReplies(
        **vars(campaign.ledger()),
        next_tries=tuple(sorted(tries, key=lambda each: each.seconds or math.inf)),
        stopped=stopped if campaign.open or campaign.unanswered() else None,
    )


class _OnCluster(ClusterScheduler):
    """A campaign on a cluster: one move to a worker, which is sent all that is then proved."""

    def __init__(self, campaign: Campaign, cluster: Cluster, longest: float) -> None:
        super().__init__(cluster, now() + remaining(), longest)
        self._campaign, self._has_news = campaign, False

    def run(self) -> None:
        """Work until the current budget ends."""
        with budget(math.inf, now()), closing(self.steps()) as steps:
            try:
                for _ in steps:
                    if self._has_news or self._campaign.is_due:
                        self._has_news = False
                        self._campaign.review()
            finally:
                self._campaign.review()

    def wanted(self) -> set[int]:
        return set() if self._campaign.log.failed else set(self._campaign.open)

    def task(self, move: int) -> tuple[tuple[int, ...], bool, tuple[Fact, ...]]:
        option = self._campaign.open[move]
        return option.generators, True, tuple(self._campaign.log.proved().following(option))

    def learn(self, move: int, found: Computation, lemmas: list[Fact]) -> None:
        self._campaign.add(found.answer, lemmas)
        self._has_news = True
        if found.answer.outcome:
            self.dropped.add(move)


class BySearch(Scheduler):
    """A campaign on this machine, when g = 1. A slice is an amount of work on one option."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self._campaign, self._has_news = campaign, False

    def run(self) -> None:
        """Work while that could settle a move. Raises OverBudget if the budget ends first."""
        try:
            for _ in self.steps():
                pass
        finally:
            with budget(math.inf, now()):
                self._review()

    def wanted(self) -> set[int]:
        return set() if self._campaign.log.failed else set(self._campaign.open)

    def first_size(self, move: int) -> float:
        return costs.WORTH_KEEPING

    def work(self, wanted: set[int]) -> dict[int, float | None]:
        tick()
        (move,) = self.least(wanted, 1)
        work = int(self.sizes[move])
        if self._campaign.is_due or (self._has_news and work >= costs.WORTH_KEEPING):
            self._review()
            self._has_news = False
        if not self._is_wanted(move):
            return {move: None}
        if move != ITSELF and work >= _WORTH_ANNOUNCING:
            self._announce(self.next_try(move), work)
        following = self._run_slice(move, work)
        self._has_news |= not following or move == ITSELF
        return {move: following if work < costs.ENDLESS else None}

    def next_try(self, move: int) -> NextTry:
        """The cheapest untried step that could settle an open move."""
        option = self._campaign.open[move]
        return _estimate(move, option, costs.of_search(option))

    def _announce(self, step: NextTry, work: int) -> None:
        if step.seconds and step.seconds * _A_SECOND <= work:
            self._campaign.announce(f"Next is {step.move}: {step}.")

    def _review(self) -> None:
        self._campaign.review()

    def _is_wanted(self, move: int) -> bool:
        return move in self._campaign.open

    def _run_slice(self, move: int, work: int) -> int | None:
        """Run one time slice, and return the next one's size, or None to drop the move."""
        campaign, seconds = self._campaign, min(work / _A_SECOND, remaining())
        lemmas: list[Fact] = []
        progress.report(f"trying the move {move}")
        numbers, known = campaign.open[move].generators, campaign.log.proved()
        done = work_out(numbers, seconds, known, outcome_only=True, keep=lemmas.extend)
        campaign.add(done.answer, lemmas)
        may_go_on = not done.answer.outcome and done.stop and done.stop.reason == "time"
        return _GROWTH * work if may_go_on else None


class ByProver(BySearch):
    """A campaign on this machine, when g is not 1. One prover does every slice, sharing results."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        log = campaign.log
        self._prover = Prover(knowledge=log.proved(), keep=log.keep_lemmas)
        self._root = self._prover.root = self._prover.node(campaign.position)

    def next_try(self, move: int) -> NextTry:
        """Return the option, or its least short option if no method can take it whole."""
        prover = self._prover
        node = prover.option(self._root, move)
        if (cost := prover.cost(node)) == costs.ENDLESS and node.position.gcd % 2 == 0:
            replies = takewhile(lambda reply: reply <= 2 * GREATEST_F, node.position.moves())
            options = (
                prover.option(node, x) for x in replies if math.gcd(x, node.position.gcd) == 2
            )
            untried = (x for x in options if x.is_short and not x.outcome and x.searched_to == 1)
            if first := next(untried, None):
                return _estimate(move, first.position, prover.cost(first))
        # What is left after an automaton's first level range has no cost.
        return _estimate(move, node.position, max(cost, node.work) if cost else costs.ENDLESS)

    def _review(self) -> None:
        self._prover.collect_lemmas()
        super()._review()

    def wanted(self) -> set[int]:
        return set() if self._campaign.log.failed else {ITSELF, *self._campaign.open}

    def first_size(self, move: int) -> float:
        if move != ITSELF:
            return _FIRST_WORK
        return 1 + _FOR_REPLIES // max(len(self._campaign.open), 1)

    def _is_wanted(self, move: int) -> bool:
        root = self._root
        if move != ITSELF:
            return move in self._campaign.open and not root.is_settled_by_half(move)
        return bool(root.half and self._odd_moves()) and self._prover.cost(root) < costs.ENDLESS

    def _odd_moves(self) -> list[int]:
        return [move for move in self._campaign.open if move % 2 and self._is_wanted(move)]

    def _run_slice(self, move: int, work: int) -> int | None:
        prover, following = self._prover, _GROWTH * work
        if move == ITSELF:
            work_limit = work * len(self._odd_moves())
            prover.work_on(self._root, min(work_limit, costs.ENDLESS), every_move=True)
            return following
        progress.report(f"trying the move {move}")
        node = prover.option(self._root, move)
        cost = prover.cost(node)
        if not node.outcome and node.position.gcd > 1:
            prover.work_on(node, work)
        elif not node.outcome:
            if cost == costs.ENDLESS:
                return None
            prover.search(node, work)
        if node.outcome:
            return None
        return cost if node.half and work < cost < following else following


def _estimate(move: int, position: Position, work: int) -> NextTry:
    seconds = math.ceil(work / _A_SECOND) if work < costs.ENDLESS else None
    return NextTry(move, position.label, seconds)
