"""The shards of the dataset `rulesets`: each holds a run of sizes of one ruleset, or its rules.

Besides the level, the bounds have a size for each ruleset that was tabulated. Its key is the
ruleset's `key`, so the rows of a file that has changed belong to no plan, and are withdrawn.
"""

from collections.abc import Iterator

from loaders.loader import Bounds, Shard

LEVEL = "ruleset_level"
GREATEST_SIZE = 1_000_000

# The greatest size at the levels 0 to 3.
_SIZES = {
    "domineering": (0, 4, 16, 24),
    "cricket": (0, 3, 7, 10),
    "maze": (0, 3, 6, 9),
    "partizan_kayles": (0, 4, 19, 31),
    "toads": (0, 3, 7, 10),
    "clobber": (0, 3, 8, 12),
    "hackenbush": (0, 3, 6, 9),
    "kayles": (0, 4, 19, 31),
    "octal(0.123)": (0, 4, 19, 47),
}


def shards(bounds: Bounds) -> list[Shard]:
    """Return the shards for these bounds. A ruleset's last one has its rules, and its bound."""
    level = bounds.get(LEVEL, 0)
    sizes = {key: each[level] for key, each in _SIZES.items() if level}
    asked = {key: size for key, size in bounds.items() if key != LEVEL}
    plan = []
    for key in sizes | asked:
        size = max(sizes.get(key, 0), asked.get(key, 0))
        plan += [Shard(f"{key} sizes {a} to {b}", {}, b * (b - a + 1)) for a, b in _runs(size)]
        own = {key: asked[key]} if key in asked else {}
        plan.append(Shard(f"{key} up to {size}{f' for {own[key]}' if own else ''}", own))
    return plan + [Shard(f"level {level}", {LEVEL: level})] * (level > 0)


def _runs(greatest: int) -> Iterator[tuple[int, int]]:
    """Yield runs of sizes. They grow, since a game that reaches large sizes has few positions.

    >>> list(_runs(25))[:2], list(_runs(25))[-4:]
    ([(1, 4), (5, 5)], [(15, 15), (16, 19), (20, 23), (24, 25)])
    """
    first = 1
    while first <= greatest:
        width = 4 if first == 1 else 1 if first < 16 else 1 << first.bit_length() - 3
        yield first, min(first + width - 1, greatest)
        first += width
