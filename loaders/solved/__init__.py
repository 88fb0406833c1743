"""The dataset `solved`: positions with g = 2, coprime pairs, openings and the cited results."""

from loaders.loader import Bound, Bounds, Compute, Loader, RunSql, Table, check_counts
from loaders.solved.plan import MAX_HALF_GENUS, MAX_PAIR_LIMIT, OPENINGS, shards


def _prepare(bounds: Bounds) -> Compute:
    from loaders.solved import rows

    return rows.prepare()


def _check(run_sql: RunSql) -> None:
    """The halves of each genus are the positions with g = 1 of that genus."""
    check_counts(run_sql("sylver/count_solved.sql"), "A007323")


def _statement(bounds: Bounds) -> str:
    return (
        "Every Sylver Coinage position with g = 2 whose half has genus (half_genus) up to "
        f"{bounds['half_genus']}, every coprime {{m,n}} with 2 <= m < n <= {bounds['pair_limit']}, "
        f"every opening from 1 to {OPENINGS}, and every position in sylver_cited. outcome is NULL "
        "where a position was not settled (unknown_count says how many), and winning_moves is "
        "whole only where winning_moves_complete is true. A row rests on the cited results in its "
        "assumes. length, probably, half_genus, nim_value, pairs, open_moves and open_above are "
        "NULL where they do not apply or were not found."
    )


def _cited_statement(bounds: Bounds) -> str:
    return (
        "The published Sylver Coinage results that sylver_solved may assume, on their sources' "
        "word; sylver_citations has these and more. It is a selection, and complete for no family "
        "of positions. No column holds NULL."
    )


LOADER = Loader(
    name="solved",
    bounds=(
        Bound(
            "half_genus",
            "the greatest genus of the half of a position with g = 2",
            {"tiny": 7, "standard": 11, "full": 13},
            MAX_HALF_GENUS,
        ),
        Bound(
            "pair_limit",
            "the greatest n of a coprime pair {m,n}",
            {"tiny": 11, "standard": 17, "full": 19},
            MAX_PAIR_LIMIT,
        ),
    ),
    tables=(Table("sylver_solved", _statement), Table("sylver_cited", _cited_statement)),
    plan=shards,
    prepare=_prepare,
    check=_check,
    processes=True,
    standard_seconds=25,
    # The rows are what the prover reaches with a fixed work, so a better prover is a new format.
    format_version=3,
)
