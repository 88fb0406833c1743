"""The rows of the dataset `rulesets`.

Whether a form is too large is decided by a cap on memory, from a fresh start in each shard, and
never by a time. So a shard has the same rows on every machine.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import pyarrow as pa

from kb import rulesets
from kb.core.budget import budget, now
from kb.core.errors import OutOfMemory, OverBudget
from kb.misere.forms import normal
from kb.misere.forms.arithmetic import OUTCOME_OF_CODE, Workspace
from kb.misere.forms.positions import Position, Positions
from kb.misere.kernels import play
from kb.misere.kernels.tables import OUTCOME
from kb.rulesets import Ruleset
from kb.rulesets.ruleset import Endless
from loaders.loader import Shard

_FORM_BYTES, _SEARCH_BYTES = 64 << 20, 2 << 30
_AT_ONCE, _MOST_TOO_LARGE = 2048, 3

_NAME = re.compile(r"(\S+) (?:sizes (\d+) to|up to) (\d+)")
_POSITIONS = pa.schema(
    [("ruleset", pa.string()), ("position", pa.string()), ("size", pa.int32())]
    + [(name, pa.string()) for name in ("misere_outcome", "normal_outcome", "normal_value")]
    + [(name, pa.bool_()) for name in ("is_dead_ending", "is_blocking", "p_free")]
)
_RULES = pa.schema(
    [("ruleset", pa.string()), ("up_to", pa.int32())]
    + [(name, pa.string()) for name in ("rules", "sha256", "source")]
)
_FLAGS = play.MEMBER << play.DEAD_ENDING, play.MEMBER << play.BLOCKING, play.P_FREE

_Cells = tuple[Any, ...]


def of_shard(own: Mapping[str, Ruleset], seconds: float, shard: Shard) -> dict[str, pa.Table]:
    """Return a shard's rows. `own` has the user's rulesets, and each position gets `seconds`."""
    if not (found := _NAME.match(shard.name)):
        return {"rulesets": _RULES.empty_table()}
    ruleset, last = own.get(found[1]) or rulesets.named(found[1]), int(found[3])
    if not found[2]:
        row = ruleset.name, last, ruleset.rules, ruleset.digest or None, ruleset.source
        return {"rulesets": _table(_RULES, [row])}
    sizes, positions = [], []
    for size in range(int(found[2]), last + 1):
        with budget(seconds, now()):
            values = ruleset.positions(size)
        sizes += [size] * len(values)
        positions += [Position(ruleset, (value,)) for value in values]
    forms, canonical = (_within_cap(find, positions, seconds) for find in (_forms, _values))
    rows = []
    for position, size, misere, normally in zip(positions, sizes, forms, canonical, strict=True):
        outcome, *flags = misere or (_searched(position, True, seconds), None, None, None)
        normally = normally or (_searched(position, False, seconds), None)
        rows.append((ruleset.name, position.label, size, outcome, *normally, *flags))
    return {"ruleset_positions": _table(_POSITIONS, rows)}


def _table(schema: pa.Schema, rows: Sequence[_Cells]) -> pa.Table:
    return pa.table(list(zip(*rows, strict=True)), schema) if rows else schema.empty_table()


def _forms(work: Workspace, positions: Sequence[Position]) -> list[_Cells]:
    """Return the misère outcome of each position, and the properties of its form."""
    engine, numbers = work.engine, work.shared(Positions).numbers(positions)
    return [
        (OUTCOME_OF_CODE[code], *(flags & flag > 0 for flag in _FLAGS))
        for code, flags in zip(
            engine.each(OUTCOME, numbers), map(engine.flags, numbers), strict=True
        )
    ]


def _values(work: Workspace, positions: Sequence[Position]) -> list[_Cells]:
    """Return the outcome and the value of each position in normal play."""
    engine = work.engine
    numbers = work.shared(Positions).numbers(positions, engine.table(play.NORMAL))
    found = {g: normal.of_canonical(work, g)[1] for g in dict.fromkeys(numbers)}
    return [(found[g].outcome, found[g].value) for g in numbers]


def _within_cap(
    find: Callable[[Workspace, Sequence[Position]], list[_Cells]],
    positions: Sequence[Position],
    seconds: float,
) -> list[_Cells | None]:
    """Return what `find` gives for each position, or None if that alone passes the cap.

    After a few such, the rest of the shard is not tried.
    """
    found: list[_Cells | None] = []
    work, is_fresh, step, failures = Workspace(_FORM_BYTES), True, _AT_ONCE, 0
    while (some := positions[len(found) : len(found) + step]) and failures < _MOST_TOO_LARGE:
        try:
            with budget(seconds, now()):
                found += find(work, some)
            is_fresh = False
        except OverBudget as error:
            work.clear()
            is_alone = is_fresh and len(some) == 1
            if isinstance(error, Endless):
                raise
            if is_alone and not isinstance(error, OutOfMemory):
                raise _stopped(error, some[0]) from None
            found += [None] * is_alone
            failures += is_alone
            step = max(len(some) // 16, 1) if is_fresh else step
            work, is_fresh = Workspace(_FORM_BYTES), True
    work.clear()
    return found + [None] * (len(positions) - len(found))


@lru_cache(maxsize=1)
def _searches(key: str) -> Workspace:
    """Return the workspace that this process's shards of one ruleset share for their outcomes."""
    return Workspace(_SEARCH_BYTES)


def _searched(position: Position, is_misere: bool, seconds: float) -> str:
    for is_last in False, True:
        positions = _searches(position.ruleset.key).shared(Positions)
        try:
            with budget(seconds, now()):
                return positions.outcome(position, is_misere)
        except OverBudget as error:
            _searches(position.ruleset.key).clear()
            _searches.cache_clear()
            if is_last or not isinstance(error, OutOfMemory):
                raise _stopped(error, position) from None
    raise AssertionError


def _stopped(error: OverBudget, position: Position) -> OverBudget:
    advice = "ask for a smaller size" + ", or give a larger --budget" * (error.reason == "time")
    return OverBudget(f"{position.label} was not solved, as {error}; {advice}")
