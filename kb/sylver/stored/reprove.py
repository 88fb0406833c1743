"""Proving again the solves and lemmas in a bundle or a knowledge base, trusting none.

A statement stands if it follows from theorems, the book, a certificate that has been checked here,
or a search that has been done here. It may use the citations that it declares, and no others.
"""

from collections.abc import Iterator
from pathlib import Path

from kb.core.basis import Basis
from kb.core.budget import Stop, budget, now, remaining, tick
from kb.core.errors import BadInput, OutOfMemory, OverBudget, TooLarge
from kb.core.progress import report
from kb.own_results import Step
from kb.store.json_files import Unreadable
from kb.sylver.certificates import certificate, files
from kb.sylver.certificates.check.result import Rejected
from kb.sylver.compute.computation import work_out
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import EVERY, Contradiction, Fact, Outcome
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.notation import name_of
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import half_gaps
from kb.sylver.periodicity.run import Run
from kb.sylver.position import Position
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.stored import records, user_results
from kb.sylver.stored.records import Record
from kb.text.messages import counted

# Checking takes up to about this many bytes of memory for a byte of a certificate.
_BYTES_A_BYTE = 8
# Up to here, the odd moves of a position with g = 2 are searched one by one.
_FEW_MOVES = 300


def prove(folder: Path, memory: int) -> Iterator[Step]:
    """A step for each certificate in a folder, and for each file of records.

    Each gets a share of the time at first, so that a hard one holds up no other.
    """
    referee = _Referee(folder, memory)
    inner = user_results.CERTIFICATES, *user_results.FOLDERS
    found = {name: sorted((folder / name).glob("[!.]*.json*")) for name in inner}
    waiting = [f"{name}/{path.name}" for name, paths in found.items() for path in paths]
    waiting = [name for name in waiting if name.endswith((".json", ".json.gz"))]
    for is_last in False, True:
        names, waiting = waiting, []
        for place, name in enumerate(names):
            report(name)
            with budget(remaining() / (1 if is_last else len(names) - place), now()):
                step = referee.step(name)
            if step.status == "inconclusive" and not is_last and remaining() > 0:
                waiting.append(name)
            else:
                yield step


class _Referee:
    """The checker of some results, with what it has proved so far.

    Each check raises Rejected, or says how it passed.
    """

    def __init__(self, folder: Path, memory: int) -> None:
        self._folder, self._memory = folder, memory
        self._proved: list[Fact] = []
        self._certified: set[Position] = set()
        self._views: dict[frozenset[str], Knowledge] = {}
        self._assumes: frozenset[str] = frozenset()
        self._searches = 0

    def step(self, name: str) -> Step:
        """Check one file."""
        path, left = self._folder / name, list[Record]()
        count = 0
        try:
            with working_in(SearchSession(self._memory)):
                if name.startswith(user_results.CERTIFICATES):
                    return Step(name, "ok", self._certificate(path))
                left += records.load(path).records
                count = len(left)
                return Step(name, "ok", self._records(left), count)
        except (Rejected, Contradiction, Unreadable, BadInput) as error:
            return Step(name, "failed", str(error).replace(str(path), "it"))
        except (OverBudget, MemoryError, TooLarge) as error:
            why = error if isinstance(error, TooLarge) else Stop.of(error).message
            detail = f"neither proved nor refuted: {why}"
            return Step(name, "inconclusive", detail, count - len(left), len(left))

    def _certificate(self, path: Path) -> str:
        tick()
        limit = self._memory // _BYTES_A_BYTE
        position, checked = certificate.check(files.read(path, limit))
        if not path.name.startswith(f"{name_of(position.label)}."):
            raise Rejected(f"it is about {position}, and its name says otherwise")
        basis = Basis("computed", "its certificate was checked", checked.assumes)
        listed_to = EVERY if checked.winning_moves_complete else 1
        self._add([Fact(position, checked.outcome, checked.winning_moves, basis, listed_to)])
        self._certified.add(position)
        return f"it proves that {position} is {checked.outcome}{_citing(checked.assumes)}"

    def _records(self, left: list[Record]) -> str:
        """Confirm the records in order, and take each off the list."""
        solves = [each.fact for each in left if each.invariants]
        lemmas, before = len(left) - len(solves), self._searches
        left.reverse()
        while left:
            tick()
            self._confirm(fact := left[-1].fact)
            length = left[-1].invariants and left[-1].invariants.length
            if length and length != fact.position.length:
                raise Rejected(f"{fact.position} is not {length}")
            left.pop()
        parts = [self._how(fact, self._searches > before) for fact in solves[-1:]]
        parts += [f"{counted(lemmas, 'lemma')} with no certificate, proved again"] * bool(lemmas)
        return "; ".join(parts)

    def _how(self, fact: Fact, is_searched: bool) -> str:
        if fact.position in self._certified:
            how = "by its certificate" + ", and by search for what that leaves out" * is_searched
        elif is_searched:
            how = "it has no certificate, and was solved again"
        else:
            how = "it has no certificate, and follows from what is proved"
        return f"{fact.position} is {fact.outcome}{_citing(fact.basis.assumes)}; {how}"

    def _confirm(self, fact: Fact) -> None:
        position, self._assumes = fact.position, frozenset(fact.basis.assumes)
        if Position.of(*position.generators) != position:
            raise Rejected(f"{position} is not a canonical representation")
        for move in fact.winning_moves:
            if not position.is_legal(move) or self._outcome(position.play(move)) != "P":
                raise Rejected(f"it says that {move} wins in {position}, which is false")
        if fact.outcome and self._outcome(position) != fact.outcome:
            raise Rejected(f"it says that {position} is {fact.outcome}, which is false")
        if fact.outcome != "P" and max(fact.listed_to, fact.odd_to) > 1:
            for move in self._winning_moves(fact):
                if fact.loses(move):
                    raise Rejected(f"it says that {move} loses in {position}, which is false")

    def _winning_moves(self, fact: Fact) -> Iterator[int]:
        """Some winning moves, with all those among the moves that the fact says lose."""
        position = fact.position
        known = self._ledger(position).known
        yield from known.wins
        if known.completeness:
            return
        is_far = fact.listed_to > _FEW_MOVES and position.gcd == 2 and not position.is_short
        odd_to = max(fact.odd_to, fact.listed_to if is_far else 1)
        if odd_to > max((each.odd_to for each in known.facts), default=1):
            yield from self._follow_odd_moves(position, odd_to)
        bound = fact.listed_to
        if bound == EVERY:
            bound = position.gcd and position.gcd * max(position.reduced.frobenius or 1, 1)
        doubtful, above = self._ledger(position).unsettled(bound)
        for each in doubtful:
            is_open = each.status != "loses" and fact.loses(each.move)
            if is_open and self._outcome(position.play(each.move)) == "P":
                yield each.move
        if above is not None and above < fact.listed_to:
            raise OverBudget(f"no method here settles the moves above {above} in {position}")

    def _follow_odd_moves(self, position: Position, odd_to: int) -> tuple[int, ...]:
        """The odd moves that win, up to this bound at least, by the periodicity automaton."""
        if position.gcd != 2 or not (gaps := half_gaps(position.generators)):
            raise OverBudget(f"no method here follows the odd moves in {position}")
        automaton = Automaton()
        if not automaton.count_ideals(half := automaton.half(gaps)):
            raise OutOfMemory(f"the automaton for {position} needs more memory than is allowed")
        run = Run(automaton, [half])
        while not half.finished and half.searched_to < odd_to:
            tick()
            run.advance()
        run.close()
        self._searches += 1
        basis = Basis("computed", "by the automaton")
        reached = EVERY if half.finished else half.searched_to
        self._add([Fact(position, "N" if half.wins else None, half.wins, basis, odd_to=reached)])
        return half.wins

    def _outcome(self, position: Position) -> Outcome:
        if outcome := self._ledger(position).known.outcome:
            return outcome
        self._searches += 1
        knowledge, seconds = self._knowledge(), remaining()
        done = work_out(position.generators, seconds, knowledge, outcome_only=True, keep=self._add)
        if (answer := done.with_known_facts(knowledge)).outcome is None:
            tick()
            raise OverBudget(done.stop.message if done.stop else f"{position} was not settled")
        self._add([Fact.of(answer)])
        return answer.outcome

    def _ledger(self, position: Position) -> Ledger:
        return Ledger(self._knowledge(), position)

    def _knowledge(self) -> Knowledge:
        """What is proved, with the citations that the fact in hand declares."""
        if (names := self._assumes) not in self._views:
            usable = [fact for fact in self._proved if names.issuperset(fact.basis.assumes)]
            if names:
                (book,) = shipped.indexes(citations=False, book=True)
                self._views[names] = shipped.citing(sorted(names)).plus([*book.facts, *usable])
            else:
                self._views[names] = shipped.knowledge(citations=False).plus(usable)
        return self._views[names]

    def _add(self, facts: list[Fact]) -> None:
        self._proved += facts
        self._views.clear()


def _citing(assumes: tuple[str, ...]) -> str:
    return f", if the cited results on {' '.join(assumes)} hold" if assumes else ""
