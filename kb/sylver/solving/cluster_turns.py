"""The turns that a campaign's open moves take on a cluster, one move to a worker.

Each turn is an attempt with four times the time of the last, and with all that is then proved.
"""

import math
from uuid import uuid4

from kb.core import progress
from kb.core.budget import budget, now, remaining
from kb.sylver.search.session import current
from kb.sylver.solving.attempt import Attempt, Result
from kb.sylver.solving.campaign import Campaign
from kb.sylver.solving.scheduler import GRACE_SECONDS, PATIENCE_SECONDS, seconds_of_turn
from kb.workers.cluster.connection import Cluster, Task


def run(campaign: Campaign, cluster: Cluster, most_turns: float) -> None:
    """Give each move up to so many turns, within the current budget. The least turn goes next."""
    name, deadline = uuid4().hex, now() + remaining()
    turns = dict.fromkeys(campaign.open, 1)
    running: dict[int, Task[Result]] = {}

    def send(move: int) -> None:
        option, seconds = campaign.open[move], min(seconds_of_turn(turns[move]), deadline - now())
        known = tuple(campaign.notebook.proved().following(option))
        attempt = Attempt(name, current().memory.cap, option.generators, seconds, True, known)
        running[move] = cluster.submit(attempt)

    def collect() -> bool:
        done = cluster.finished(running.values(), PATIENCE_SECONDS)
        for move in [move for move, task in running.items() if task in done]:
            computation, lemmas, may_go_on = cluster.result(running.pop(move))
            campaign.add(computation.answer, lemmas)
            turns[move] += 1
            if computation.answer.outcome or not may_go_on or turns[move] > most_turns:
                del turns[move]
        return bool(done)

    try:
        with budget(math.inf, now()):
            while now() < deadline + GRACE_SECONDS and not campaign.notebook.failed:
                for move in running.keys() - campaign.open.keys():
                    running.pop(move).cancel()
                waiting = sorted(turns.keys() & campaign.open.keys() - running.keys())
                for move in sorted(waiting, key=turns.__getitem__):
                    if len(running) < max(cluster.slots, 1) and now() < deadline:
                        send(move)
                if not running:
                    break
                progress.report(f"open moves: {len(campaign.open):,}; running: {len(running):,}")
                if collect() or campaign.is_due:
                    campaign.review()
    finally:
        for task in running.values():
            task.cancel()
        campaign.review()
