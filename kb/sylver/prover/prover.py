"""The prover: it settles a position with g > 1 by iterative deepening on effort.

In each round a position gets the automaton if the allowance pays for that. Otherwise its options
share the allowance, the most promising first. All that a round proves is kept for the next.

Most positions are N, and one cheap option that is P saves a dear run of the automaton. So such a
run waits until the options have had a fixed part of its price.
"""

from collections.abc import Iterator
from math import isqrt

from kb.core import progress
from kb.core.budget import tick
from kb.core.errors import OutOfMemory
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.periodicity import costs
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import Half, half_gaps
from kb.sylver.periodicity.schedule import Runs
from kb.sylver.position import Position
from kb.sylver.prover import order
from kb.sylver.prover.finite_options import FiniteOptions
from kb.sylver.prover.lemmas import Keep, LemmaCollector
from kb.sylver.prover.proof_graph import ProofNode
from kb.sylver.search import session

_FIRST_ALLOWANCE, _GROWTH, _LEAST_SHARE = 3_000, 3, 1_000
# The position asked about gets the automaton early, since that settles its options as well.
_EAGERNESS = 8
# Before a dear run, the options that might spare it get one part in so many of its price.
_PARTS_TO_SPARE = 3
# A search is tried at this many times the effort left: its price can be that far too high.
_HOPE = 1_000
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
        self._effort = 0
        # The price of the cheapest search that filled the memory by itself.
        self._too_dear = costs.ENDLESS

    @property
    def spent(self) -> int:
        """The effort so far, in the units of `costs`."""
        return self._effort + self.automaton.work + self._finite.work

    def node(self, position: Position) -> ProofNode:
        """The one node of this position."""
        if (node := self._nodes.get(position)) is None:
            numbers = position.generators
            self._effort += costs.POSITION + len(numbers)
            self._take(_NODE_BYTES + _NUMBER_BYTES * len(numbers))
            node = ProofNode(position)
            if position.gcd == 2 and not node.theorem and (gaps := half_gaps(numbers)):
                node.half = self.automaton.half(gaps)
            self._nodes[position] = node
        return node

    def rounds(
        self, root: ProofNode, *, every_move: bool, most: int = costs.ENDLESS
    ) -> Iterator[int]:
        """Work until the outcome is known, or `every_move` is, yielding each round's allowance.

        No round has more than `most`.
        """
        self.root, allowance = root, min(_FIRST_ALLOWANCE, most)
        while not (root.is_complete if every_move else root.outcome):
            self.work_on(root, allowance, every_move)
            yield allowance
            if allowance >= most:
                return
            allowance = min(_GROWTH * allowance, most)

    def option(self, node: ProofNode, move: int) -> ProofNode:
        """The node that a move leaves. It is settled at once if that is known."""
        if (option := node.options.get(move)) is None:
            self._take(_OPTION_BYTES)
            option = node.options[move] = self.node(Position.of(*node.position.generators, move))
            if option.outcome is None and self._proved:
                known = self._proved.of(option.position)
                option.outcome, option.stored = known.outcome, known.basis
        return option

    def price(self, node: ProofNode) -> int:
        """The effort of search for g = 1, or of the automaton's first stretch for g = 2."""
        tick()
        if node.half:
            refused = node.half in self._runs.refused and node.searched_to == 1
            return costs.ENDLESS if refused else self.automaton.price(node.half)
        if node.price is None:
            node.price = costs.of_search(node.position) if node.position.gcd == 1 else costs.ENDLESS
        return node.price if node.price < self._too_dear else costs.ENDLESS

    def _take(self, size: int) -> None:
        """Tables can be made again, so they give way to nodes. A node may need a new half."""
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

    def work_on(self, node: ProofNode, allowance: int, every_move: bool = False) -> None:
        """Spend about this much on a node with g > 1. Its automaton, if that is run, is extra."""
        tick()
        before, is_root, price = self.spent, node is self.root, self.price(node)
        affordable = min(allowance * (_EAGERNESS if is_root else 1), costs.ENDLESS - 1)
        is_dear, limit = order.DEAR <= price < costs.ENDLESS, before + allowance
        if is_dear:
            allowance = min(allowance, max(price // _EAGERNESS - node.effort, 0))
        if node.half and node.searched_to == 1 and price <= affordable:
            if is_dear:
                self._try_to_spare(node, node.half, every_move)
            if not (node.is_complete if every_move else node.outcome):
                self._runs.advance(node.half)
                limit += (self.spent - before) * is_dear
        if node.searched_to > 1:
            self._follow_odd_moves(node, limit, every_move)
        elif is_root or allowance > node.tried:
            node.tried = allowance
            self._try_options(node, allowance, every_move)
        node.effort += self.spent - before
        self.collect_lemmas(if_due=True)

    def _try_to_spare(self, node: ProofNode, half: Half, every_move: bool) -> None:
        """Settle the node without its automaton, if what is known or a cheap option does that."""
        self._list_options(node, 2 * half.f)
        self.review(node, every_move)
        if not (node.outcome or every_move):
            self._try_options(node, self.price(node) // _PARTS_TO_SPARE, False, only_wins=True)
            self.review(node)

    def search(self, node: ProofNode, allowance: int) -> None:
        """Try to settle a node with g = 1."""
        before = self.spent
        for alone in False, True:
            try:
                reply = self._finite.reply(node.position, allowance)
            except OutOfMemory:
                self._runs.clear()
                self._finite.clear()
                self._too_dear = self.price(node) if alone else self._too_dear
                continue
            if reply is not None:
                node.settle("N" if reply else "P", (reply,) if reply else ())
            break
        node.effort += self.spent - before
        self.collect_lemmas(if_due=True)

    def _follow_odd_moves(self, node: ProofNode, limit: int, every_move: bool) -> None:
        while (waiting := self.review(node, every_move)) and self.spent < limit:
            self.collect_lemmas(if_due=True)
            self._runs.take_turn(waiting, limit - self.spent)

    def review(self, top: ProofNode, every_move: bool = False) -> list[Half]:
        """Deduce what the automaton's results allow. Returns the halves that could tell more."""
        seen: set[ProofNode] = set()

        def deduce(node: ProofNode, whole: bool) -> None:
            tick()
            seen.add(node)
            node.deduce()
            if node.half and node.searched_to > 1 and (whole or not node.outcome):
                self._list_options(node, 2 * node.half.f)
                self._effort += costs.VISIT + len(node.options)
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
        self, node: ProofNode, allowance: int, every_move: bool, *, only_wins: bool = False
    ) -> None:
        """Share the allowance: first among the options with g = 1, and then among the others.

        With `only_wins`, none of it goes to an option that it could not show to be P.
        """
        start, aside = self.spent, order.aside(allowance)
        reach = min(isqrt(allowance) // 3, _GREATEST_LISTED)
        self._list_options(node, min(reach, node.horizon or reach))
        node.deduce()
        if node.outcome and not every_move:
            return
        prices = {option: self.price(option) for _, option in node.open_options()}
        waiting = order.by_promise(node, prices, allowance)
        self._effort += costs.VISIT * len(waiting)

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
        has_automaton = self.price(node) < costs.ENDLESS
        for_search = min(allowance // 2, aside) if has_automaton else allowance // 2
        for option, left in wanted(True, start + for_search):
            if self.price(option) <= min(_HOPE * left, costs.ENDLESS - 1):
                self.search(option, left)
        parts = min(1 + sum(option.position.gcd > 1 for _, option in waiting), _MOST_PARTS)
        for option, left in wanted(False, start + allowance):
            price, before = self.price(option), self.spent
            # Without the automaton, only a short position can be shown to be P.
            useful = not only_wins and (node is self.root or node.is_short or option.is_short)
            # When g = 3 there is no automaton to wait for.
            share = (left if option.position.gcd == 3 else min(left, aside)) // parts
            if price <= left and not (has_automaton and order.promise(option, price) > allowance):
                self.work_on(option, max(price, left // parts))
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
