"""The stored quotients of octal games: as answers, and as rows for `verify` to check."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from kb import rulesets
from kb.core.basis import Basis
from kb.core.errors import NotBuilt, OverBudget
from kb.core.memory import capped
from kb.misere.quotients import solving
from kb.misere.quotients.answer import QuotientAnswer
from kb.quotients.plain import NotProved
from kb.subject import Recheck, Row, provided

if TYPE_CHECKING:
    from kb.store.datasets import DatasetFile, Store

TABLES = "quotients", "quotient_values"
_COLUMNS = (
    *("octal_code", "up_to", "quotient_order", "period", "preperiod", "generators", "relations"),
    *("elements", "p_portion", "heap_values", "growth"),
)

# A game is followed until it has a period, or reaches one of these. None is a time.
_LAST_HEAP, _LARGE_ORDER, _MOST_CANDIDATES, _MEGABYTES = 200, 100, 40, 24
REACH = (
    f"heap {_LAST_HEAP}, the first whose order passes {_LARGE_ORDER}, or the last before one at "
    f"which {_MOST_CANDIDATES} candidates failed or the search needed {_MEGABYTES} MB"
)


def game(code: str) -> rulesets.Ruleset:
    """Return an octal game, under the name that the tables give it."""
    return rulesets.named("kayles" if code == "0.77" else f"octal({code})")


def followed(ruleset: rulesets.Ruleset) -> QuotientAnswer:
    """Find the quotient of an octal game, as far as the table takes it."""
    with capped(_MEGABYTES), suppress(OverBudget):
        solver = solving.Solver(ruleset, ruleset.name)
        for heap in solver.sizes(ruleset, _MOST_CANDIDATES):
            if heap == _LAST_HEAP or solver.search.order > _LARGE_ORDER:
                break
    return solver.answer()


def row_of(answer: QuotientAnswer, code: str) -> dict[str, Any]:
    """Return the row of `quotients` for a proved answer."""
    kept = "quotient_order", "period", "preperiod", "presentation"
    lists = "generators", "relations", "p_portion"
    return {
        "ruleset": answer.of,
        "octal_code": code,
        "up_to": answer.proved_up_to,
        "p_count": len(answer.p_portion or ()),
        "elements": list(answer.outcomes or ()),
        "heap_values": answer.heap_values(),
        "growth": list(map(list, answer.growth or ())),
        **{name: getattr(answer, name) for name in kept},
        **{name: list(getattr(answer, name)) for name in lists},
    }


def _answer(row: Row, ruleset: rulesets.Ruleset) -> QuotientAnswer:
    return QuotientAnswer(
        of=ruleset.name,
        rules=ruleset.rules,
        proved=True,
        quotient_order=row["quotient_order"],
        at_least=row["quotient_order"],
        proved_up_to=row["up_to"],
        proved_order=row["quotient_order"],
        growth=tuple(map(tuple, row["growth"])),
        generators=tuple(row["generators"]),
        relations=tuple(row["relations"]),
        p_portion=tuple(row["p_portion"]),
        outcomes={x: "P" if x in row["p_portion"] else "N" for x in row["elements"]},
        values={solving.heap_label(ruleset, n): x for n, x in enumerate(row["heap_values"], 1)},
        period=row["period"],
        preperiod=row["preperiod"],
        basis=Basis("stored", "read from the table quotients"),
    )


def _by_code(file: DatasetFile) -> dict[str, Row]:
    rows = file.columns("quotients", *_COLUMNS)
    return {row[0]: dict(zip(_COLUMNS, row, strict=True)) for row in rows}


def find(store: Store, ruleset: rulesets.Ruleset) -> QuotientAnswer | None:
    """Return the stored quotient of an octal game, as far as its `proved_up_to`."""
    if not (code := ruleset.octal_code):
        return None
    try:
        row = store.open("quotients").derived(_by_code).get(code)
    except NotBuilt:
        return None
    return _answer(row, ruleset) if row else None


def _quotient_row(row: Row) -> Row:
    ruleset = game(row["octal_code"])
    answer = _answer(row, ruleset)
    try:
        solving.check(answer, ruleset)
    except NotProved as error:
        return {"quotient_order": provided(False, None, str(error))}
    return row_of(answer, row["octal_code"])


def _value_row(row: Row) -> Row:
    """Check a heap's label. The loader's check compares its element with `quotients`."""
    return {"position": solving.heap_label(rulesets.named(row["ruleset"]), row["heap"])}


def rechecks() -> dict[str, Recheck]:
    """Return the recheck of each table."""
    return {
        "quotients": Recheck(("ruleset",), _quotient_row),
        "quotient_values": Recheck(("ruleset", "heap"), _value_row),
    }
