"""The declaration of Sylver Coinage: its lookups, figures, labels, datasets and SQL functions."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kb.core.budget import Stop
from kb.core.errors import BadInput, Error, NotBuilt, quoted
from kb.own_results import OwnResults, Step
from kb.subject import (
    LETTERS,
    ColumnReader,
    FigureKind,
    Game,
    Joined,
    Label,
    Lookup,
    Parameter,
    Recheck,
    SearchHints,
    SqlFunction,
    Subject,
)
from kb.sylver import reports
from kb.sylver.answer import Answer, Replies
from kb.sylver.compute.computation import compute, unfinished, work_out
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import is_small
from kb.sylver.notation import parse_numbers
from kb.sylver.position import Position
from kb.sylver.stored import built, derived, replies, sources, user_results
from kb.sylver.stored.answers import stored
from kb.sylver.stored.credit import credited
from kb.text.flags import truth

if TYPE_CHECKING:
    from kb.drawing.picture import Picture
    from kb.store.datasets import Store


def _grid(answer: Answer, given: Mapping[str, str]) -> Picture:
    from kb.sylver import figures

    return figures.figure(answer, given)


_OPTIONS = (
    Parameter("first", "the least number to draw", "61"),
    Parameter("last", "the greatest number to draw, with the rest of its row", "120"),
    Parameter("columns", "the numbers in a row", "8"),
    Parameter("citations", "whether published results may be used", "false"),
    Parameter("book", "whether to use the proved results that ship", "false"),
)
FIGURES = (FigureKind("grid", _grid, _OPTIONS),)


# A query that plays every move from a position passes the same text many times running.
_position = lru_cache(maxsize=64)(Position.parse)


def _label(text: str) -> str:
    return _position(text).label


def _play(text: str, move: str) -> str | None:
    """The label of the position after the move, or NULL when the move is not legal."""
    numbers = parse_numbers(move)
    if len(numbers) != 1:
        raise BadInput(f"a move is one positive integer, not {quoted(move)}")
    position = _position(text)
    after = Position.of(*position.generators, *numbers)
    return None if after == position else after.label


def _known(store: Store, texts: list[str], *, moves: bool) -> list[object]:
    """The outcome of each position, or its winning `moves`, as far as is known with no search."""
    played: Mapping[str, tuple[int, ...]] = {}
    if store.uses_indexes:
        from kb.sylver.stored.joined import winning_moves

        with suppress(NotBuilt):
            played = winning_moves(store.open("sylver"), texts)
    knowledge = cache(partial(sources.knowledge, store))

    def of(text: str) -> object:
        if (wins := played.get(text)) is not None:
            return wins if moves else "N" if wins else "P"
        try:
            # With indexes, an ender's row is far quicker to read than to deduce from.
            if store.uses_indexes and (row := built.played_out(store, parse_numbers(text))):
                return row.winning_moves if moves else row.outcome
            known = derived.best_known(knowledge(), _position(text))
        except Error as error:
            return error.with_traceback(None)
        if not moves:
            return known.outcome
        # The list is empty only if no move wins, and NULL if one is too large.
        if not known.wins:
            return [] if known.completeness else None
        return list(known.wins) if max(known.wins) < 2**31 else None

    return list(map(of, texts))


class Question(NamedTuple):
    """What a lookup asks: the numbers named, and whether citations and the book may be used."""

    numbers: tuple[int, ...]
    citations: bool = True
    book: bool = True


def _parse(position: str, citations: str | None = None, book: str | None = None) -> Question:
    flags = truth(citations, "citations", default=True), truth(book, "book", default=True)
    return Question(parse_numbers(position), *flags)


def _parse_replies(
    position: str, up_to: str | None = None, citations: str | None = None, book: str | None = None
) -> replies.RepliesQuestion:
    numbers, *flags = _parse(position, citations, book)
    return replies.RepliesQuestion(numbers, replies.checked_up_to(up_to), *flags)


def _stored(store: Store, question: Question) -> Answer | None:
    return stored(store, question.numbers, citations=question.citations, book=question.book)


def _joined(store: Store, texts: Sequence[str]) -> Joined:
    from kb.sylver.stored.joined import in_census

    return in_census(store.open("sylver"), texts)


def _compute(store: Store, question: Question, seconds: float) -> Answer:
    knowledge = sources.knowledge(store, citations=question.citations, book=question.book)
    answer = compute(question.numbers, seconds, knowledge)
    return credited(answer, store.folder, book=question.book)


def _unfinished(question: Question, reason: str) -> Answer:
    """Return the answer for a lookup whose worker was lost: all that needs no search."""
    if not is_small(question.numbers):
        return unfinished(question.numbers, reason)
    knowledge = shipped.knowledge(citations=question.citations, book=question.book)
    done = work_out(question.numbers, 0, knowledge)
    answer = replace(done, stop=Stop("limit", reason)).with_known_facts(knowledge)
    return credited(answer, book=question.book)


_SOURCES = (
    Parameter(
        "citations",
        "whether published results may fill in what is not proved; true by default",
        "true",
        required=False,
        affects_stored=False,
    ),
    Parameter(
        "book",
        "whether to use the proved results that ship; true by default",
        "true",
        required=False,
        affects_stored=False,
    ),
)

LOOKUP = Lookup(
    route="sylver",
    summary="A Sylver Coinage position: its invariants, outcome and winning moves.",
    parameters=(Parameter("position", "the numbers named so far", "4,5,11"), *_SOURCES),
    answer_type=Answer,
    parse=_parse,
    stored=_stored,
    joined=_joined,
    compute=_compute,
    unfinished=_unfinished,
    reads_lines=True,
)

REPLIES = Lookup(
    route="sylver/replies",
    summary="The ledger of a Sylver Coinage position: each move, its answer and its basis.",
    parameters=(
        Parameter("position", "the numbers named so far", "16"),
        Parameter("up_to", "the greatest move to list; by default 100", "100", required=False),
        *_SOURCES,
    ),
    answer_type=Replies,
    parse=_parse_replies,
    stored=replies.stored,
    compute=replies.compute,
    unfinished=replies.unfinished,
    reads_lines=True,
    searches_on_request=True,
    command="replies",
    latex=reports.latex,
)


_LABEL = re.compile(r"\{(?:[1-9][0-9]*(?:,[1-9][0-9]*)*)?\}")


def _latex(label: str) -> str:
    return rf"\{{{label[1:-1]}\}}"


LABELS = (
    Label(lambda text, _: bool(_LABEL.fullmatch(text)), _latex, "sylver", "sylver/latex.sql"),
)


def _rechecks() -> Mapping[str, Recheck]:
    from kb.sylver.recheck import rechecks

    return rechecks()


def _prove(folder: Path, memory: int) -> Iterator[Step]:
    from kb.sylver.stored.reprove import prove

    return prove(folder, memory)


_POSITIONS = ColumnReader("sylver", order="translate($label, '{}', '[]')::BIGINT[]")

GAME = Game(
    lookup=LOOKUP,
    short_title="Sylver",
    title="Sylver Coinage",
    noun="a position of Sylver Coinage",
    rules="Name a positive integer that is no sum of those already named. Whoever names 1 loses.",
    prompt="The numbers named, in any order",
    examples=(
        ("{4,5,11}", "a P-position whose moves come in pairs"),
        ("{5,7}", "a quiet ender"),
        ("{4,6}", "infinitely many moves, and none wins"),
        ("{100003,100019}", "settled by a theorem"),
        ("{16}", "the least opening whose outcome is unknown"),
        ("{}", "the start of a game"),
    ),
    first_game="{}",
    column_readers=dict.fromkeys(("position", "enclosure", "assumes", "book"), _POSITIONS)
    | dict.fromkeys(("outcome", "probably"), LETTERS)
    | {"generators": ColumnReader(through="position")},
    chief_columns=("position", "outcome", "winning_moves", "winning_moves_complete", "nim_value"),
    search=SearchHints(
        names="s[yi]lver(?: coinage)?|position|opening(?: move)?|(?:numerical )?semigroup",
        like=r"(\w+\s*:?=\s*)?(NumericalSemigroup|[-{\[(<⟨\\$]*[0-9])",
    ),
    figures=FIGURES,
    path=lambda label: label.strip("{}") or "{}",
)

SUBJECT = Subject(
    name="sylver",
    games=(GAME,),
    other_lookups=(REPLIES,),
    datasets={
        "sylver": ("sylver_positions",),
        "enders": ("sylver_enders",),
        "solved": ("sylver_solved", "sylver_cited"),
    },
    functions=(
        SqlFunction("sylver", ("text",), "VARCHAR", _label),
        SqlFunction("sylver_play", ("position", "move"), "VARCHAR", _play),
        *(
            SqlFunction(
                name,
                ("text",),
                kind,
                partial(_known, moves=moves),
                reads_store=True,
                takes_vectors=True,
            )
            for name, kind, moves in (
                ("sylver_outcome", "VARCHAR", False),
                ("sylver_winning_moves", "INTEGER[]", True),
            )
        ),
    ),
    preloads={
        "sylver": (built.CensusIndex,),
        "enders": (built.ENDERS,),
        "solved": (built.rows,),
    },
    derived_tables=derived.DERIVED_TABLES,
    own_results=OwnResults(
        listed_by=("sylver_solves",),
        deduced_by=(
            *("sylver_known", "sylver_replies", "sylver_listed_p"),
            *("sylver_outcome", "sylver_winning_moves"),
        ),
        paths=user_results.PATHS,
        gather=user_results.gather,
        copy=user_results.copy,
        prove=_prove,
        advice="cgtkb solve POSITION --certificate FILE keeps one for a solve.",
    ),
    rechecks=_rechecks,
    labels=LABELS,
    has_reports=True,
    glossary="data/glossary/sylver.toml",
)
