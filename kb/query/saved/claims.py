"""Statements as queries, published or the user's own, and what the stored data says of each.

A claim's query gives a row for each case that meets its hypothesis: `case` names it, and `holds`
says whether the conclusion is true of it.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from kb.core import resources
from kb.core.errors import BadInput, NotBuilt, NotFound, OverBudget, SqlError, SqlRefused, quoted
from kb.query.jobs import QueryContext, QueryPool
from kb.query.query import OwnTable, Query
from kb.query.saved import files
from kb.query.saved.files import OWN, SqlFile
from kb.registry import DATASET_OF_TABLE, DATASETS, GAME_OF_TABLE, GAMES
from kb.subject import Game
from kb.text.messages import did_you_mean

Expectation = Literal["holds", "fails"]

_HEADER: dict[str, type] = {"source": str, "statement": str, "expect": str, "visible_from": dict}


@dataclass(frozen=True)
class Claim:
    """A statement, with the query that tests it and whether it is expected to hold.

    `visible_from` gives the least bounds at which a claim that fails has a counterexample.
    `file` names the file if it is the user's own, and `error` says what is wrong with it.
    """

    id: str
    source: str
    statement: str
    expect: Expectation
    sql: str
    visible_from: dict[str, int] = field(default_factory=dict)
    file: str | None = None
    sql_line: int = 1
    error: str | None = None

    @property
    def game(self) -> Game | None:
        """The game of its folder, or else that of the first table that it reads."""
        read = (GAME_OF_TABLE.get(word) for word in re.findall(r"\w+", self.sql.lower()))
        return GAMES.get(self.id.partition("/")[0]) or next(filter(None, read), None)


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """What the stored data says of a claim.

    `ok` says whether the data agrees with `expect`, and is None when it cannot tell.

    `note` gives the reason in words. The counts are None when the query did not run. `error` is
    set when the cause is a fault in the user's file.
    """

    id: str
    source: str
    statement: str
    expect: Expectation
    cases: int | None = None
    counterexamples: int | None = None
    example: str | None = None
    ok: bool | None = None
    note: str
    examples: tuple[str, ...] = ()
    coverage: dict[str, str] = field(default_factory=dict)
    sql: str
    error: str | None = None


@cache
def _claims() -> list[Claim]:
    found = files.shipped("claims")
    return [_claim(name, found[name]) for name in sorted(found, key=_order)]


def _claim(name: str, file: SqlFile) -> Claim:
    header: dict[str, Any] = {"source": file.shown, "statement": "", "expect": "holds"}
    header |= file.checked(_HEADER)
    if header["expect"] not in ("holds", "fails"):
        raise file.fault('expect must be "holds" or "fails"', "expect")
    if "visible_from" in header:
        file.checked(dict.fromkeys(header["visible_from"], int), "visible_from")
    return Claim(id=name, sql=file.sql, sql_line=file.sql_line, **header)


def _own(name: str, file: SqlFile) -> Claim:
    try:
        return replace(_claim(name, file), file=file.shown)
    except BadInput as error:
        return Claim(name, file.shown, "", "holds", file.sql, file=file.shown, error=str(error))


def in_file(path: Path) -> Claim:
    """The claim in a user's file. Its id is the path."""
    return _own(str(path), files.read(path))


def _order(name: str) -> str:
    """The key that sorts 3.2 before 3.10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(4), name)


def chosen(names: Iterable[str] = (), folder: Path | None = None) -> list[Claim]:
    """The claims with these ids, or of these subjects; with no name, every claim.

    The user's own in the knowledge base in `folder` come last.
    """
    wanted, listed = set(names), _claims() + files.own(folder, "claims", _own)
    known = {name for claim in listed for name in _names(claim)}
    for name in sorted(wanted - known):
        if name == OWN:
            raise NotFound("the knowledge base has no claim of its own, in claims/NAME.sql")
        raise NotFound(f"there is no claim {quoted(name)}{did_you_mean(name, known)}")
    return [claim for claim in listed if not wanted or wanted & _names(claim)]


def subjects(folder: Path | None = None) -> set[str]:
    """The subjects that have a claim."""
    return {claim.id.partition("/")[0] for claim in chosen(folder=folder)}


def reading(tables: Collection[str]) -> list[Claim]:
    """The claims that read any of these tables."""
    return [claim for claim in _claims() if set(re.findall(r"\w+", claim.sql)) & set(tables)]


def _names(claim: Claim) -> set[str]:
    return {claim.id, claim.id.partition("/")[0]}


def run(
    pool: QueryPool, claim: Claim, seconds: float | None = None, tables: tuple[OwnTable, ...] = ()
) -> Verdict:
    """Test a claim on the stored data and the user's own tables, in a worker."""
    if claim.error:
        return _faulty(claim, claim.error)
    try:
        with pool.worker() as worker:
            return worker.call(seconds, _judge, claim, tables)
    except (NotBuilt, OverBudget) as error:
        return _verdict(claim, note=f"not tested: {error}")
    except (SqlError, SqlRefused, BadInput) as error:
        if claim.file:
            return _faulty(claim, files.located(error, claim.file, claim.sql_line))
        # The query runs on sound data, so this is a row that a function could not read.
        return _verdict(claim, ok=False, note=f"the query failed on the stored rows: {error}")


def _faulty(claim: Claim, error: str) -> Verdict:
    return _verdict(claim, note=f"not tested: {error}", error=error)


def _verdict(claim: Claim, **found: Any) -> Verdict:
    stated = ("id", "source", "statement", "expect", "sql")
    return Verdict(**{name: getattr(claim, name) for name in stated}, **found)


def _judge(context: QueryContext, claim: Claim, tables: tuple[OwnTable, ...]) -> Verdict:
    query = Query(files.in_place(claim.sql, claim.sql_line), {}, tables=tables)
    with context.sandbox().bind(query) as bound:
        names = [name.lower() for name in bound.columns]
        if (names.count("case"), names.count("holds")) != (1, 1):
            raise BadInput('the query must have one column named "case", and one named holds')
        if (kind := bound.types[names.index("holds")]).id != "boolean":
            raise BadInput(f"the column holds must be true or false, and its type is {kind}")
        tally = resources.read("sql/store/tally_claim.sql").replace("{claim}", bound.source)
        ((cases, against, examples),) = bound.execute(tally).fetchall()
    bounds: dict[str, int] = {}
    if claim.visible_from:
        for dataset in {DATASET_OF_TABLE[table] for table in bound.coverage} & DATASETS.keys():
            bounds |= context.store.open(dataset).bounds
    for name in sorted(claim.visible_from.keys() - bounds.keys()):
        raise BadInput(f"visible_from names {quoted(name)}, which bounds no table that is read")
    ok, note = _agreement(claim, cases, against, bounds)
    return _verdict(
        claim,
        cases=cases,
        counterexamples=against,
        example=examples[0] if examples else None,
        examples=tuple(examples or ()),
        ok=ok,
        note=note,
        coverage=bound.coverage,
    )


def _agreement(
    claim: Claim, cases: int, against: int, bounds: dict[str, int]
) -> tuple[bool | None, str]:
    if not cases:
        return None, "no stored case meets the hypothesis"
    if claim.expect == "holds":
        return (False, "a stored case refutes it") if against else (True, "it holds in every case")
    if against:
        return True, "it fails, as expected"
    for name, least in claim.visible_from.items():
        if bounds[name] < least:
            flag = name.replace("_", "-")
            return None, f"its counterexamples lie beyond the stored range; build --{flag} {least}"
    return False, "the counterexample that should be stored is not"
