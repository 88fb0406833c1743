"""The prover, which settles a position with g > 1 by iterative deepening on its work limit.

In each round a position gets the automaton if the work limit pays for that. Otherwise its options
share the work limit, the most promising first. All that a round proves is kept for the next.

Most positions are N, and one cheap option that is P saves a costly run of the automaton. So such a
run waits until the options have had a fixed part of its cost.
"""

from collections.abc import Iterator, Mapping
from math import isqrt

from kb.core import progress
from kb.core.budget import tick
from kb.core.errors import OutOfMemory, OverBudget
from kb.sylver import gaps
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import Half, half_gaps
from kb.sylver.periodicity.run import Runs
from kb.sylver.position import Position
from kb.sylver.prover.proof_graph import Keep, LemmaCollector, ProofNode
from kb.sylver.search import session
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.search.solver import Search

# The order of the prover's work, and the work that each kind of work may have.
# Work is in the units of `costs`. No verdict depends on anything here.


# A run of the automaton with this cost is worth trying to avoid.
COSTLY = 300_000

_PARTS_ASIDE = 16
# A long position has infinitely many moves that might win, and so is less often P.
_ODDS_AGAINST_LONG = 8
# A round pays for about this many runs that do not pass through each other.
_RUNS_IN_A_ROUND = 4


def side_share(work_limit: int) -> int:
    """Return the share of a work limit for attempts that seldom settle a position.

    A small limit is given whole.
    """
    return min(work_limit, COSTLY + work_limit // _PARTS_ASIDE)


def expected_work(option: ProofNode, cost: int) -> int:
    """The work that a win by this option is expected to take."""
    work = cost or option.work
    is_long = option.position.gcd > 1 and not option.is_short
    return min(work * (_ODDS_AGAINST_LONG if is_long and work >= COSTLY else 1), costs.ENDLESS)


def by_expected_work(
    node: ProofNode, estimates: Mapping[ProofNode, int], work_limit: int
) -> list[tuple[int, ProofNode]]:
    """A node's open moves with their options, the most promising first.

    A run solves every half that holds its own. So an option waits for a costlier one whose run will
    pass through it, if the work limit easily pays for that.
    """
    rank = {option: expected_work(option, cost) for option, cost in estimates.items()}
    easy = work_limit // _RUNS_IN_A_ROUND
    runs = {o: o.half.gaps for o in rank if o.half and estimates[o] >= COSTLY and rank[o] <= easy}
    for option, mask in runs.items():
        if any(mask != other and not mask & ~other for other in runs.values()):
            rank[option] = easy + 1
    return sorted(node.open_options(), key=lambda each: rank[each[1]])


class FiniteOptions:
    """The search of options with g = 1. `work` counts what it has done.

    One memo serves all the searches, so one that is cut short has not worked in vain.
    """

    def __init__(self, session: SearchSession) -> None:
        self._session, self.work = session, 0
        self._search: Search | None = None

    def reply(self, position: Position, work_limit: int) -> int | None:
        """The least winning move, 0 for P, or None if the work limit ends first.

        Raises OutOfMemory if the memory does.
        """
        legal = gaps.sieve(position.generators, costs.WIDEST_SEARCH)
        assert legal is not None
        if self._search is None:
            with working_in(self._session):
                self._search = Search(max_states=0)
        search, each = self._search, costs.of_state(legal)
        before = search.states
        search.max_states = before + work_limit // each
        try:
            return search.reply(legal)
        except OverBudget:
            if search.states <= search.max_states:
                raise
            return None
        finally:
            self.work += costs.POSITION + each * (search.states - before)

    def clear(self) -> None:
        """Free the memo."""
        self._session.save()
        self._session.tables.clear()
        self._search = None


_FIRST_WORK_LIMIT, _GROWTH, _LEAST_SHARE = 3_000, 3, 1_000
# The position asked about gets the automaton early, since that settles its options as well.
_EAGERNESS = 8
# Before a costly run, the options that might spare it get one part in so many of its cost.
_PARTS_TO_SPARE = 3
# A search is tried at this many times the work left: its cost can be that far too high.
_ESTIMATE_SLACK = 1_000
_GREATEST_LISTED, _MOST_PARTS = 20_000, 16
_NODE_BYTES, _OPTION_BYTES, _NUMBER_BYTES, _HEADROOM = 1_200, 100, 40, 1_000


class Prover:
    """A proof graph, with the automaton and the search that work on it.

    What `knowledge` proves of an option is not proved again. `keep` is given the lemmas, with
    every settled option of `root`, which is the position asked about.

    >>> prover = Prover()
    >>> root = prover.node(Position.of(6, 9))
    >>> _ = list(prover.rounds(root, every_move=False))
    >>> root.outcome
    'P'
    """

    def __init__(
        self,
        *,
        threads: int | None = None,
        knowledge: Knowledge | None = None,
        keep: Keep | None = None,
    ) -> None:
        shared = session.current()
        self.automaton, self._finite = Automaton(shared.memory, threads), FiniteOptions(shared)
        self._runs = Runs(self.automaton, self._finite.clear)
        self._proved = knowledge.proved if knowledge else None
        self._lemmas = LemmaCollector(keep) if keep else None
        self._nodes: dict[Position, ProofNode] = {}
        self.root: ProofNode | None = None
        self._work = 0
        # The cost of the cheapest search that filled the memory by itself.
        self._too_costly = costs.ENDLESS

    @property
    def spent(self) -> int:
        """The work so far, in the units of `costs`."""
        return self._work + self.automaton.work + self._finite.work

    @property
    def solves(self) -> set[str]:
        """The labels of the user's kept results that it took without proof."""
        return {name for node in self._nodes.values() if node.stored for name in node.stored.solves}

    def node(self, position: Position) -> ProofNode:
        """The one node of this position."""
        if (node := self._nodes.get(position)) is None:
            numbers = position.generators
            self._work += costs.POSITION + len(numbers)
            self._take(_NODE_BYTES + _NUMBER_BYTES * len(numbers))
            node = ProofNode(position)
            if position.gcd == 2 and not node.theorem and (gaps := half_gaps(numbers)):
                node.half = self.automaton.half(gaps)
            self._nodes[position] = node
        return node

    def rounds(
        self, root: ProofNode, *, every_move: bool, most: int = costs.ENDLESS
    ) -> Iterator[int]:
        """Work until the outcome is known, or `every_move` is, yielding each round's work limit.

        No round has more than `most`.
        """
        self.root, work_limit = root, min(_FIRST_WORK_LIMIT, most)
        while not (root.is_complete if every_move else root.outcome):
            self.work_on(root, work_limit, every_move)
            yield work_limit
            if work_limit >= most:
                return
            work_limit = min(_GROWTH * work_limit, most)

    def option(self, node: ProofNode, move: int) -> ProofNode:
        """The node that a move leaves. It is settled at once if that is known."""
        if (option := node.options.get(move)) is None:
            self._take(_OPTION_BYTES)
            option = node.options[move] = self.node(Position.of(*node.position.generators, move))
            if option.outcome is None and self._proved:
                known = self._proved.of(option.position)
                option.outcome, option.stored = known.outcome, known.basis
        return option

    def cost(self, node: ProofNode) -> int:
        """Estimate the work of search for g = 1, or of a first level range for g = 2."""
        tick()
        if node.half:
            refused = node.half in self._runs.refused and node.searched_to == 1
            return costs.ENDLESS if refused else self.automaton.cost(node.half)
        if node.cost is None:
            node.cost = costs.of_search(node.position) if node.position.gcd == 1 else costs.ENDLESS
        return node.cost if node.cost < self._too_costly else costs.ENDLESS

    def _take(self, size: int) -> None:
        """Reserve memory for the proof graph, freeing tables if need be.

        Tables can be made again, so they give way to nodes. A node may need a new half.
        """
        account = self.automaton.account
        try:
            account.take(size + _HEADROOM)
        except OutOfMemory:
            self._runs.clear()
            self._finite.clear()
            account.take(size + _HEADROOM)
        account.give_back(_HEADROOM)

    def collect_lemmas(self, *, if_due: bool = False) -> None:
        """Hand what has been settled since the last time to `keep`."""
        if self._lemmas and self.root and (self._lemmas.is_due or not if_due):
            self._lemmas.collect(self.root, self._nodes.values(), self.automaton.halves.values())

    def work_on(self, node: ProofNode, work_limit: int, every_move: bool = False) -> None:
        """Spend about this much on a node with g > 1. Its automaton, if that is run, is extra."""
        tick()
        before, is_root, cost = self.spent, node is self.root, self.cost(node)
        affordable = min(work_limit * (_EAGERNESS if is_root else 1), costs.ENDLESS - 1)
        is_costly, limit = COSTLY <= cost < costs.ENDLESS, before + work_limit
        if is_costly:
            work_limit = min(work_limit, max(cost // _EAGERNESS - node.work, 0))
        if node.half and node.searched_to == 1 and cost <= affordable:
            if is_costly:
                self._try_to_spare(node, node.half, every_move)
            if not (node.is_complete if every_move else node.outcome):
                self._runs.advance(node.half)
                limit += (self.spent - before) * is_costly
        if node.searched_to > 1:
            self._follow_odd_moves(node, limit, every_move)
        elif is_root or work_limit > node.tried:
            node.tried = work_limit
            self._try_options(node, work_limit, every_move)
        node.work += self.spent - before
        self.collect_lemmas(if_due=True)

    def _try_to_spare(self, node: ProofNode, half: Half, every_move: bool) -> None:
        """Settle the node without its automaton, if what is known or a cheap option does that."""
        self._list_options(node, 2 * half.f)
        self.review(node, every_move)
        if not (node.outcome or every_move):
            self._try_options(node, self.cost(node) // _PARTS_TO_SPARE, False, only_wins=True)
            self.review(node)

    def search(self, node: ProofNode, work_limit: int) -> None:
        """Try to settle a node with g = 1."""
        before = self.spent
        for alone in False, True:
            try:
                reply = self._finite.reply(node.position, work_limit)
            except OutOfMemory:
                self._runs.clear()
                self._finite.clear()
                self._too_costly = self.cost(node) if alone else self._too_costly
                continue
            if reply is not None:
                node.settle("N" if reply else "P", (reply,) if reply else ())
            break
        node.work += self.spent - before
        self.collect_lemmas(if_due=True)

    def _follow_odd_moves(self, node: ProofNode, limit: int, every_move: bool) -> None:
        while (waiting := self.review(node, every_move)) and self.spent < limit:
            self.collect_lemmas(if_due=True)
            self._runs.run_slice(waiting, limit - self.spent)

    def review(self, top: ProofNode, every_move: bool = False) -> list[Half]:
        """Deduce what the automaton's results allow. Returns the halves that could tell more."""
        seen: set[ProofNode] = set()

        def deduce(node: ProofNode, whole: bool) -> None:
            tick()
            seen.add(node)
            node.deduce()
            if node.half and node.searched_to > 1 and (whole or not node.outcome):
                self._list_options(node, 2 * node.half.f)
                self._work += costs.VISIT + len(node.options)
                node.deduce()
            for _, option in node.open_options():
                if option not in seen and option.position.gcd > 1 and (whole or not node.outcome):
                    deduce(option, False)
                    if option.outcome == "P":
                        node.deduce()
            node.deduce()

        deduce(top, every_move)
        doubtful = [top] if every_move or not top.outcome else []
        seen = set(doubtful)
        for node in doubtful:
            fresh = [option for _, option in node.open_options() if option not in seen]
            seen.update(fresh)
            doubtful += fresh
        halves = [node.half for node in doubtful if node.horizon is None]
        return [half for half in halves if half and half not in self._runs.refused]

    def _try_options(
        self, node: ProofNode, work_limit: int, every_move: bool, *, only_wins: bool = False
    ) -> None:
        """Share the work limit: first among the options with g = 1, and then among the others.

        With `only_wins`, none of it goes to an option that it could not show to be P.
        """
        start, aside = self.spent, side_share(work_limit)
        reach = min(isqrt(work_limit) // 3, _GREATEST_LISTED)
        self._list_options(node, min(reach, node.horizon or reach))
        node.deduce()
        if node.outcome and not every_move:
            return
        estimates = {option: self.cost(option) for _, option in node.open_options()}
        waiting = by_expected_work(node, estimates, work_limit)
        self._work += costs.VISIT * len(waiting)

        def wanted(finite: bool, until: int) -> Iterator[tuple[ProofNode, int]]:
            for move, option in waiting:
                if option.outcome is None and (option.position.gcd == 1) == finite:
                    if self.spent >= until or (node.outcome and not every_move):
                        return
                    if node is self.root:
                        progress.report(f"trying the move {move}")
                    yield option, until - self.spent
                    if option.outcome == "P":
                        node.deduce()

        # The node's own automaton would settle all its options, for far less than they cost apart.
        has_automaton = self.cost(node) < costs.ENDLESS
        for_search = min(work_limit // 2, aside) if has_automaton else work_limit // 2
        for option, left in wanted(True, start + for_search):
            if self.cost(option) <= min(_ESTIMATE_SLACK * left, costs.ENDLESS - 1):
                self.search(option, left)
        parts = min(1 + sum(option.position.gcd > 1 for _, option in waiting), _MOST_PARTS)
        for option, left in wanted(False, start + work_limit):
            cost, before = self.cost(option), self.spent
            # Without the automaton, only a short position can be shown to be P.
            useful = not only_wins and (node is self.root or node.is_short or option.is_short)
            # When g = 3 there is no automaton to wait for.
            share = (left if option.position.gcd == 3 else min(left, aside)) // parts
            if cost <= left and not (has_automaton and expected_work(option, cost) > work_limit):
                self.work_on(option, max(cost, left // parts))
            elif useful and share >= _LEAST_SHARE:
                self.work_on(option, share)
                aside -= self.spent - before
        node.deduce()

    def _list_options(self, node: ProofNode, bound: int) -> None:
        if bound > node.listed_to:
            for move in node.unlisted(bound):
                tick()
                self.option(node, move)
                node.listed_to = move
            node.listed_to = bound
