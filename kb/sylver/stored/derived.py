"""The SQL tables that no loader builds. Each has its schema in sql/schema/."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from kb.core import resources
from kb.core.errors import NotBuilt, OverBudget
from kb.subject import DerivedTable, Included, Rows
from kb.sylver import cited, gaps
from kb.sylver.answer import Answer
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge, Known, deducing
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.position import Position
from kb.sylver.stored import sources

if TYPE_CHECKING:
    from kb.store.datasets import Store

_INTEGERS = 2**31
_OPENINGS, _MOVES = 100, 200


def best_known(knowledge: Knowledge, position: Position) -> Known:
    """What is known of a position with no search. It is nothing if the numbers are too large."""
    with suppress(OverBudget), deducing(position.generators):
        return Ledger(knowledge, position).known
    return Known(None, None, {}, (), ())


def _solves(store: Store) -> Rows:
    answers, _, lemmas = sources.user_records(store.folder)
    contents = answers.read()
    rows = [_solve_row(record[-1]) for record in contents.values if record]
    return Rows(rows, faults=contents.faults + lemmas.read().faults)


def _solve_row(answer: Answer) -> tuple[Any, ...]:
    return (
        *_named(Position(answer.generators or ())),
        answer.length,
        answer.outcome,
        None,
        _if_small(answer.winning_moves),
        answer.winning_moves_complete,
        answer.basis.kind,
        answer.basis.assumes,
    )


def _named(position: Position) -> tuple[Any, ...]:
    g = position.gcd
    return position.label, _if_small(position.generators), g if g < _INTEGERS else None


def _if_small(numbers: tuple[int, ...]) -> tuple[int, ...] | None:
    return numbers if all(number < _INTEGERS for number in numbers) else None


def _bound(store: Store, dataset: str, name: str) -> int:
    with suppress(NotBuilt):
        return store.open(dataset).bounds[name]
    return 0


def _played_out(store: Store) -> list[Included]:
    """Return the census and the enders as rows of sylver_known.

    The census and the enders are shown as they are: nothing can add to a row of theirs.
    """
    included, genus = [], _bound(store, "sylver", "genus")
    with suppress(NotBuilt):
        (coverage,) = store.open("sylver").coverage
        select = resources.read("sql/sylver/known_census.sql")
        included.append(Included(select, coverage.row_count, coverage.fingerprint))
    with suppress(NotBuilt):
        file = store.open("enders")
        ((count,),) = file.rows("sylver/count_enders_above.sql", genus=genus)
        select = resources.read("sql/sylver/known_enders.sql").replace("$genus", str(genus))
        included.append(Included(select, count, file.coverage[0].fingerprint))
    return included


def _known(store: Store) -> Rows:
    genus, t = _bound(store, "sylver", "genus"), _bound(store, "enders", "frobenius")

    def is_included(position: Position) -> bool:
        legal = gaps.sieve(position.generators, max(2 * genus, t + 1)) if position.gcd == 1 else 0
        if not legal:
            return False
        return legal.bit_count() <= genus or (legal.bit_length() - 1 <= t and position.is_ender)

    knowledge, rows = sources.knowledge(store), []
    positions = dict.fromkeys(knowledge.positions())
    for position in sorted(positions, key=lambda each: each.generators):
        if not is_included(position):
            known = best_known(knowledge, position)
            basis, wins = known.grounds().basis(), _if_small(tuple(known.wins))
            complete = known.completeness is not None
            said = known.outcome, wins, complete, basis.kind, basis.assumes, basis.book
            rows.append((*_named(position), *said))
    return Rows(rows, unknown=sum(row[3] is None for row in rows))


def _replies(store: Store) -> Rows:
    knowledge, rows = sources.knowledge(store), []
    openings = (Position((n,)) for n in range(1, _OPENINGS + 1))
    left_open = (each.left_open for each in sources.user_records(store.folder).lemmas.read().values)
    positions = [each for each in openings if not best_known(knowledge, each).outcome]
    for position in dict.fromkeys(
        [*positions, *(Position(each) for each in left_open if each is not None)]
    ):
        with suppress(OverBudget), deducing(position.generators):
            for each in Ledger(knowledge, position).replies(_MOVES):
                answer = each.answer if (each.answer or 0) < _INTEGERS else None
                how = each.basis.kind, each.basis.assumes, each.basis.book
                rows.append((position.label, each.move, each.status, answer, *how))
    return Rows(rows, unknown=sum(row[2] == "open" for row in rows))


def _book(store: Store) -> Rows:
    published = shipped.knowledge(book=False)
    rows = []
    for label, entry in shipped.entries().items():
        names = (fact.basis.assumes for fact in published.of(entry.position).facts)
        source = next((cited.results()[name].source for each in names for name in each), None)
        if source is None and entry.outcome == "P" and entry.position in cited.listed():
            source = cited.LISTED_SOURCE
        how = entry.command, entry.cpu_seconds, entry.memory_mb, entry.checked
        rows.append((label, entry.outcome, entry.winning_moves, *how, source))
    return Rows(rows)


def _citations(store: Store) -> Rows:
    return Rows(
        [
            (name, each.position.generators, each.outcome, each.winning_moves, each.source)
            for name, each in cited.results().items()
        ]
    )


def _listed_p(store: Store) -> Rows:
    proved = sources.knowledge(store, citations=False)
    found = ((position, best_known(proved, position)) for position in cited.listed())
    rows = [(position.label, known.outcome, tuple(known.wins)) for position, known in found]
    unproved = sum(row[1] is None for row in rows)
    return Rows(rows, unknown=unproved, remark=f"Still unproved: {unproved} of {len(rows)}.")


DERIVED_TABLES = (
    DerivedTable(
        "solves",
        "sylver_solves",
        "The positions that cgtkb solve has settled in this knowledge base: complete for no "
        "family. winning_moves lists all of them only where winning_moves_complete is true. length "
        "is NULL unless g is prime, probably is always NULL, and generators, gcd and winning_moves "
        "are NULL where they would hold a number from 2^31 up.",
        _solves,
        sources.user_state,
        is_users=True,
    ),
    DerivedTable(
        "known",
        "sylver_known",
        "The best that is known of each Sylver Coinage position that a table, the book, a solve or "
        "a citation holds. It is complete for what those are. outcome is NULL where it is unknown, "
        "and generators, gcd and winning_moves where they would hold a number from 2^31 up.",
        _known,
        sources.state,
        _played_out,
    ),
    DerivedTable(
        "replies",
        "sylver_replies",
        f"Every legal move from 2 to {_MOVES} in each opening up to {_OPENINGS} whose outcome is "
        "unknown, and in each position that a solve left open. answer is NULL unless the move "
        "loses and a winning reply is known.",
        _replies,
        sources.state,
    ),
    DerivedTable(
        "book",
        "sylver_book",
        "The Sylver Coinage results that cgtkb has proved and ships: complete for no family. "
        "checked is NULL where no certificate was checked, and published where we know of no "
        "source.",
        _book,
    ),
    DerivedTable(
        "citations",
        "sylver_citations",
        "Every published Sylver Coinage result that an answer may assume, on its source's word. It "
        "is a selection, and complete for no family of positions. No column holds NULL.",
        _citations,
    ),
    DerivedTable(
        "listed",
        "sylver_listed_p",
        "Every position of Sicherman's list Some P-Positions With g>1, as Cilibrasi extracted it. "
        "outcome is what cgtkb has proved with no citation, and is NULL where it has not.",
        _listed_p,
        sources.state,
    ),
)
