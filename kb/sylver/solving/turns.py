"""The turns that a campaign's open moves take, the cheapest first.

What a move will cost is not known beforehand. So its first turn is brief, each later one has twice
the effort, and the least turn goes next.
"""

import math
from contextlib import suppress
from itertools import islice, takewhile

from kb.core import progress
from kb.core.budget import Stop, budget, now, remaining, tick
from kb.core.errors import OverBudget
from kb.sylver.answer import CampaignReplies, NextTry
from kb.sylver.knowledge.facts import Fact
from kb.sylver.lookups.compute import work_out
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.crew import spreading
from kb.sylver.periodicity.halves import GREATEST_F
from kb.sylver.position import Position
from kb.sylver.prover.prover import Prover
from kb.sylver.search.session import current
from kb.sylver.solving import cluster_turns
from kb.sylver.solving.blocks import Blocks
from kb.sylver.solving.campaign import Campaign
from kb.workers.cluster.connection import Cluster

_FIRST_EFFORT, _GROWTH, _A_SECOND = 3_000, 2, 1_000_000
_WORTH_TELLING = 10 * _A_SECOND
# In place of a move: when g = 2, one run for the position itself settles all its odd moves.
_ITSELF = 0
# That run finds no replies to them, so they first share this much.
_FOR_REPLIES = 2 * _A_SECOND
# When g is even, a move that outlasts these needs a long run, which no time limit should cut off.
_TURNS_ON_WORKERS = 3
_MOST_ESTIMATED, _ESTIMATING_SECONDS = 20, 5.0


def conduct(campaign: Campaign, seconds: float, cluster: Cluster | None) -> CampaignReplies:
    """Work on the open moves for so many seconds, and return the ledger. Ctrl-C ends the work."""
    g, turns = campaign.position.gcd, None
    blocks = Blocks(cluster, current().memory.cap) if cluster else None
    tries: list[NextTry] = []
    stopped = "what is left needs more memory than is allowed, or another method"
    try:
        with budget(seconds, now()), spreading(blocks):
            turns = Turns(campaign) if g == 1 or not campaign.open else ProverTurns(campaign)
            if cluster and g != 2:
                cluster_turns.run(campaign, cluster, math.inf if g % 2 else _TURNS_ON_WORKERS)
                tick()
            if not (cluster and g % 2):
                turns.run()
    except (OverBudget, MemoryError) as error:
        stopped = Stop.of(error).message
    except KeyboardInterrupt:
        stopped, campaign.is_interrupted = "the work was stopped", True
    if campaign.notebook.failed:
        stopped = "a result could not be kept"
    if turns:
        with suppress(OverBudget, MemoryError), budget(_ESTIMATING_SECONDS, now()):
            tries += map(turns.next_try, islice(campaign.open, _MOST_ESTIMATED))
    return CampaignReplies(
        **vars(campaign.ledger()),
        next_tries=tuple(sorted(tries, key=lambda each: each.seconds or math.inf)),
        stopped=stopped if campaign.open else None,
    )


class Turns:
    """The turns in a position with g = 1. Each is a stretch of time for one option."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    def run(self) -> None:
        """Take turns while one could settle a move. Raises OverBudget if the budget ends first."""
        campaign, efforts, has_news = self._campaign, self._first_efforts(), False
        try:
            while efforts and not campaign.notebook.failed:
                tick()
                effort = efforts.pop(move := min(efforts, key=efforts.__getitem__))
                if campaign.is_due or (has_news and effort >= costs.WORTH_KEEPING):
                    self._review()
                    has_news = False
                if not self._is_wanted(move):
                    continue
                if move != _ITSELF and effort >= _WORTH_TELLING:
                    self._announce(self.next_try(move), effort)
                following = self._take_turn(move, effort)
                if following and effort < costs.ENDLESS:
                    efforts[move] = following
                has_news |= not following or move == _ITSELF
        finally:
            with budget(math.inf, now()):
                self._review()

    def next_try(self, move: int) -> NextTry:
        """The cheapest untried step that could settle an open move."""
        option = self._campaign.open[move]
        return _estimate(move, option, costs.of_search(option))

    def _announce(self, step: NextTry, effort: int) -> None:
        if step.seconds and step.seconds * _A_SECOND <= effort:
            self._campaign.announce(f"Next is {step.move}: {step}.")

    def _review(self) -> None:
        self._campaign.review()

    def _first_efforts(self) -> dict[int, int]:
        return dict.fromkeys(self._campaign.open, costs.WORTH_KEEPING)

    def _is_wanted(self, move: int) -> bool:
        return move in self._campaign.open

    def _take_turn(self, move: int, effort: int) -> int | None:
        """Returns the effort of the next turn, or None if the move needs none or is hopeless."""
        campaign, seconds = self._campaign, min(effort / _A_SECOND, remaining())
        lemmas: list[Fact] = []
        progress.report(f"trying the move {move}")
        numbers, known = campaign.open[move].generators, campaign.notebook.proved()
        done = work_out(numbers, seconds, known, outcome_only=True, keep=lemmas.extend)
        campaign.add(done.answer, lemmas)
        may_go_on = not done.answer.outcome and done.stop and done.stop.reason == "time"
        return _GROWTH * effort if may_go_on else None


class ProverTurns(Turns):
    """The turns in any other position. One prover takes them all, so they share what it finds."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        notebook = campaign.notebook
        self._prover = Prover(knowledge=notebook.proved(), keep=notebook.keep_lemmas)
        self._root = self._prover.root = self._prover.node(campaign.position)

    def next_try(self, move: int) -> NextTry:
        """That is the option itself or, if no method can take it whole, its least short option."""
        prover = self._prover
        node = prover.option(self._root, move)
        if (price := prover.price(node)) == costs.ENDLESS and node.position.gcd % 2 == 0:
            replies = takewhile(lambda reply: reply <= 2 * GREATEST_F, node.position.moves())
            options = (
                prover.option(node, x) for x in replies if math.gcd(x, node.position.gcd) == 2
            )
            untried = (x for x in options if x.is_short and not x.outcome and x.searched_to == 1)
            if first := next(untried, None):
                return _estimate(move, first.position, prover.price(first))
        # What is left after an automaton's first stretch has no price.
        return _estimate(move, node.position, max(price, node.effort) if price else costs.ENDLESS)

    def _review(self) -> None:
        self._prover.collect_lemmas()
        super()._review()

    def _first_efforts(self) -> dict[int, int]:
        moves = self._campaign.open
        return dict.fromkeys(moves, _FIRST_EFFORT) | {
            _ITSELF: 1 + _FOR_REPLIES // max(len(moves), 1)
        }

    def _is_wanted(self, move: int) -> bool:
        root = self._root
        if move != _ITSELF:
            return move in self._campaign.open and not root.is_settled_by_half(move)
        return bool(root.half and self._odd_moves()) and self._prover.price(root) < costs.ENDLESS

    def _odd_moves(self) -> list[int]:
        return [move for move in self._campaign.open if move % 2 and self._is_wanted(move)]

    def _take_turn(self, move: int, effort: int) -> int | None:
        prover, following = self._prover, _GROWTH * effort
        if move == _ITSELF:
            allowance = effort * len(self._odd_moves())
            prover.work_on(self._root, min(allowance, costs.ENDLESS), every_move=True)
            return following
        progress.report(f"trying the move {move}")
        node = prover.option(self._root, move)
        price = prover.price(node)
        if not node.outcome and node.position.gcd > 1:
            prover.work_on(node, effort)
        elif not node.outcome:
            if price == costs.ENDLESS:
                return None
            prover.search(node, effort)
        if node.outcome:
            return None
        return price if node.half and effort < price < following else following


def _estimate(move: int, position: Position, effort: int) -> NextTry:
    seconds = math.ceil(effort / _A_SECOND) if effort < costs.ENDLESS else None
    return NextTry(move, position.label, seconds)
