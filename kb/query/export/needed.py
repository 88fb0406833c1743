"""Finding which of the user's own results a query's rows rest on, so that a bundle holds no other.

The query is run again on a copy of the knowledge base, with ever fewer results. One is left out
whenever the rows stay the same without it. That needs no knowledge of what the query does.
"""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from kb.core.errors import BadInput, SqlError
from kb.own_results import OwnResult, OwnResults
from kb.query.context import QueryContext
from kb.query.query import Query
from kb.store.folder import SOLVES, link_file
from kb.store.quoting import literal

_T = TypeVar("_T")

# If the rows name more results than this, those are taken without trying each.
_MOST_TRIED = 32

Wanted = Sequence[tuple[OwnResults, bool]]


def trimmed_copy(
    context: QueryContext, query: Query, wanted: Wanted, copy: Path
) -> list[OwnResult]:
    """Make a knowledge base in `copy` with only the results that the rows need, and list those."""
    source, snapshot = context.store.folder, copy.with_name(f"{copy.name}-all")
    copy.mkdir()
    for dataset in source.glob("*.duckdb"):
        link_file(dataset, copy / dataset.name)
    # A solve that is running may change the user's files meanwhile.
    for own, deduces in wanted:
        own.copy(own.gather(source, deduces), source, snapshot)
    owners = {each: own for own, deduces in wanted for each in own.gather(snapshot, deduces)}

    def lay_out(results: Sequence[OwnResult]) -> None:
        shutil.rmtree(copy / SOLVES, ignore_errors=True)
        for own, _ in wanted:
            own.copy([each for each in results if owners[each] is own], snapshot, copy)

    def digest(results: Sequence[OwnResult]) -> object:
        lay_out([each._replace(certificate=None) for each in results])
        with context.sandbox(folder=copy).bind(query) as whole:
            bound = whole.repeatable()
            row = ", ".join(f"CAST({cell} AS VARCHAR)" for cell, _ in bound.cells)
            summed = f"SELECT count(*), sum(hash(to_json([{row}]))) FROM {bound.source}"
            return bound.columns, bound.execute(summed).fetchall()

    def gives_the_rows(results: Sequence[OwnResult]) -> bool:
        try:
            return digest(results) == rows
        except SqlError:
            return False

    every, needed = list(owners), []
    owners |= {each._replace(certificate=None): own for each, own in owners.items()}
    rows = digest(every) if every else None
    if every and not gives_the_rows([]):
        if not gives_the_rows(every):
            raise BadInput(
                "the query's rows differ from run to run, so which of your own results they rest "
                "on cannot be told; end it with an ORDER BY, and leave out random()"
            )
        named = _named(context, query, copy, every)
        taken = [each for each in every if each.about in named and len(named) > _MOST_TRIED]
        rest = [each for each in every if not (taken and each.about in named)]
        needed = taken + fewest(rest, lambda some: gives_the_rows(taken + some))
    lay_out(needed)
    return sorted(needed, key=lambda each: each.file)


def _named(context: QueryContext, query: Query, copy: Path, results: list[OwnResult]) -> set[str]:
    """Return the labels of these results that stand in a cell of the rows."""
    labels = ", ".join(literal(each.about) for each in results)
    with context.sandbox(folder=copy).bind(query) as bound:
        texts = ", ".join(cell for cell, kind in bound.cells if kind.id == "varchar") or "''"
        cells = f"SELECT unnest([{texts}]) AS cell FROM {bound.source}"
        found = bound.execute(f"SELECT DISTINCT cell FROM ({cells}) WHERE cell IN ({labels})")
        return {label for (label,) in found.fetchall()}


def fewest(items: list[_T], suffice: Callable[[list[_T]], bool]) -> list[_T]:
    """Return some of the items that suffice, given that all do, by dropping ever smaller runs.

    >>> fewest(list(range(100)), lambda some: {7, 60} <= set(some))
    [7, 60]
    """
    kept, runs = dict.fromkeys(range(len(items))), [range(len(items))] if items else []
    while runs:
        run = runs.pop()
        others = dict.fromkeys(place for place in kept if place not in run)
        if suffice([items[place] for place in others]):
            kept = others
        elif len(run) > 1:
            runs += run[: len(run) // 2], run[len(run) // 2 :]
    return [items[place] for place in kept]
