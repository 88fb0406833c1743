"""The SQL tables that no loader builds. Each has its schema in sql/schema/."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from typing import TYPE_CHECKING, Any

from kb.core import resources
from kb.core.errors import NotBuilt, OverBudget
from kb.subject import DerivedTable, Included, Rows
from kb.sylver import cited, gaps
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge, Known, deducing
from kb.sylver.knowledge.facts import Contradiction, merged
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.position import Position
from kb.sylver.stored import sources
from kb.sylver.stored.records import Record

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
    kept, rows = sources.kept(store), []
    faults = list(kept.faults)
    for held in kept.records.values():
        if solves := [each for each in held if each.record.invariants]:
            with _noting(faults):
                reduce(merged, (each.fact for each in held))  # these name their files
                rows.append(_solve_row([each.record for each in solves]))
    return Rows(rows, faults=faults)


@contextmanager
def _noting(faults: list[str]) -> Iterator[None]:
    """Note a contradiction, so that it costs a table only the rows that it touches."""
    try:
        yield
    except Contradiction as error:
        faults.append(str(error))


def _solve_row(records: list[Record]) -> tuple[Any, ...]:
    fact = reduce(merged, (each.fact for each in records))
    lengths = (each.invariants.length for each in records if each.invariants)
    return (
        *_named(fact.position),
        next(filter(None, lengths), None),
        fact.outcome,
        None,
        _if_small(fact.winning_moves),
        fact.is_complete,
        fact.basis.kind,
        fact.basis.assumes,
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

    knowledge, rows, faults = sources.knowledge(store), [], list[str]()
    positions = dict.fromkeys(knowledge.positions())
    for position in sorted(positions, key=lambda each: each.generators):
        if is_included(position):
            continue
        with _noting(faults):
            known = best_known(knowledge, position)
            basis, wins = known.grounds().basis(), _if_small(tuple(known.wins))
            complete = known.completeness is not None
            said = known.outcome, wins, complete, basis.kind, basis.assumes, basis.book
            rows.append((*_named(position), *said))
    return Rows(rows, unknown=sum(row[3] is None for row in rows), faults=faults)


def _replies(store: Store) -> Rows:
    knowledge, rows, faults = sources.knowledge(store), [], list[str]()
    positions = []
    for opening in (Position((n,)) for n in range(1, _OPENINGS + 1)):
        with _noting(faults):
            positions += [] if best_known(knowledge, opening).outcome else [opening]
    unsettled = (each for each in sources.kept(store) if not each.fact.outcome)
    positions += [e.fact.position for e in unsettled if e.fact.position.label == e.solved]
    for position in dict.fromkeys(positions):
        with _noting(faults), suppress(OverBudget), deducing(position.generators):
            for each in Ledger(knowledge, position).replies(_MOVES):
                answer = each.answer if (each.answer or 0) < _INTEGERS else None
                how = each.basis.kind, each.basis.assumes, each.basis.book
                rows.append((position.label, each.move, each.status, answer, *how))
    return Rows(rows, unknown=sum(row[2] == "open" for row in rows), faults=faults)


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
    rows, faults = [], list[str]()
    for position in cited.listed():
        with _noting(faults):
            known = best_known(proved, position)
            rows.append((position.label, known.outcome, tuple(known.wins)))
    unproved = sum(row[1] is None for row in rows)
    return Rows(rows, unproved, faults, f"Still unproved: {unproved} of {len(rows)}.")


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
