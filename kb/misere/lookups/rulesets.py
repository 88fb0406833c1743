"""The list of rulesets: those that can be played here, and those that only have stored rows."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from kb import rulesets
from kb.core.errors import NotBuilt

if TYPE_CHECKING:
    from kb.store.datasets import Store


@dataclass(frozen=True)
class Listed:
    """A ruleset. Unless it is `playable`, its file is not loaded, and only its rows can be read.

    `up_to` is the greatest size that ruleset_positions has, if it has any.
    """

    name: str
    rules: str
    example: str | None
    built_in: bool
    playable: bool
    up_to: int | None = None


@dataclass(frozen=True)
class Listing:
    """The built-in rulesets, then those that were loaded, and then the others that have rows."""

    rulesets: list[Listed]


def listing(store: Store) -> Listing:
    """Return every ruleset. No user's function is called."""
    found = {
        each.name: Listed(each.name, each.rules, each.example, each.is_built_in, True)
        for each in rulesets.every()
    }
    with suppress(NotBuilt):
        for name, up_to, rules, is_built_in, example in store.open("rulesets").rows(
            "rulesets/listed.sql"
        ):
            known = found.get(name, Listed(name, rules, None, is_built_in, is_built_in))
            found[name] = replace(known, example=known.example or example, up_to=up_to)
    return Listing(list(found.values()))
