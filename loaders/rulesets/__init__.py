"""The dataset `rulesets`: the positions of the built-in rulesets, and of any that are tabulated.

`plan` divides it into shards, and `rows` computes a shard.
"""

from dataclasses import replace
from functools import partial

from kb import rulesets
from kb.core.errors import BadInput, quoted
from kb.rulesets import Ruleset
from loaders.loader import Bound, Bounds, BuildFailed, Compute, Loader, RunSql, Shard, Table
from loaders.rulesets.plan import GREATEST_SIZE, LEVEL, shards

POSITION_SECONDS = 60.0

_LEVEL = Bound(
    LEVEL, "how far the built-in rulesets go, from 1 to 3", {"tiny": 1, "standard": 2, "full": 3}, 3
)


def _prepare(seconds: float, bounds: Bounds) -> Compute:
    from loaders.rulesets import rows

    return partial(rows.of_shard, {each.key: each for each in rulesets.own()}, seconds)


def _supplies(bounds: Bounds, shard: Shard) -> bool:
    key = shard.name.partition(" ")[0]
    return "@" not in key or any(each.key == key for each in rulesets.own())


def _keeps(held: Bounds, rebuild: bool) -> Bounds:
    """Keep all that was tabulated, even in a rebuild, which may lack the rules to compute it."""
    return {key: size for key, size in held.items() if key != LEVEL or not rebuild}


def _keeps_beside(ruleset: Ruleset, again: bool, held: Bounds, rebuild: bool) -> Bounds:
    def stays(key: str) -> bool:
        return key.partition("@")[0] != ruleset.name or (key == ruleset.key and not again)

    return {key: size for key, size in held.items() if stays(key)}


def _check(run_sql: RunSql) -> None:
    if strays := run_sql("rulesets/count_strays.sql")[0][0]:
        raise BuildFailed(f"{strays:,} rows are repeats, or are of a size that was not tabulated")


def _accept(key: str, size: int) -> None:
    if rulesets.named(key.partition("@")[0]).key != key:
        raise BadInput(f"{quoted(key)} is not the ruleset of that name here")
    if not 1 <= size <= GREATEST_SIZE:
        raise BadInput(f"a size must be from 1 to {GREATEST_SIZE:,}, not {size}")


LOADER = Loader(
    name="rulesets",
    bounds=(_LEVEL,),
    tables=(
        Table(
            "ruleset_positions",
            lambda bounds: (
                "Every position of each of these rulesets, from size 1 to the size given, solved "
                "by play under the rules given. The columns after the two outcomes are NULL where "
                "a form is too large for 64 MB, and may be for larger positions too."
            ),
            verdict="misere_outcome",
            details="rulesets/sizes_and_rules.sql",
        ),
        Table(
            "rulesets",
            lambda bounds: (
                "Every ruleset that was tabulated. sha256 and source are NULL for a built-in one."
            ),
        ),
    ),
    plan=shards,
    prepare=partial(_prepare, POSITION_SECONDS),
    check=_check,
    processes=True,
    supplies=_supplies,
    keeps=_keeps,
    withdraw="rulesets/withdraw.sql",
    accept=_accept,
    standard_seconds=4,
)


def tabulating(
    name: str, up_to: int, seconds: float = POSITION_SECONDS, again: bool = False
) -> tuple[Loader, Bounds]:
    """Return the loader and the bounds that add a ruleset's positions up to a size.

    Rows from another version of its file are replaced. With `again`, so are those from this one,
    and then the size 0 only removes them. `seconds` is the budget for each position.
    """
    if not up_to and not again:
        raise BadInput("--up-to must be at least 1; with --rebuild, 0 removes the ruleset's rows")
    # Rows can be removed when their file is lost.
    ruleset = rulesets.named(name) if up_to or "(" in name else Ruleset(name, {"moves": list})
    if up_to:
        _accept(ruleset.key, up_to)
        if ruleset.is_built_in:
            ruleset.positions(1)  # A family with no game named is refused now.
    keeps = partial(_keeps_beside, ruleset, again)
    loader = replace(LOADER, prepare=partial(_prepare, seconds), keeps=keeps)
    return loader, {ruleset.key: up_to} if up_to else {}
