"""The bounds of the dataset `misere`, and how its work is divided into shards."""

from collections.abc import Iterator
from math import ceil

from kb.misere.lookups.group import GROUP_UNIVERSES
from kb.misere.monoids.groups import TERMS_OF_ALL
from kb.misere.universes.enumeration import count_with_edges
from kb.misere.universes.standard import UNIVERSES
from loaders.loader import Bound, Bounds, Shard

# Memos are dropped after each shard, so this sets the memory that a build needs.
FORMS_A_SHARD = 10_000
_SUMS_A_SHARD = 1_000_000

BOUNDS = (
    Bound("edges", "the most edges in a form", {"tiny": 5, "standard": 9, "full": 11}, 12),
    Bound(
        "sum_edges",
        "the most edges in each form of a sum",
        {"tiny": 5, "standard": 6, "full": 7},
        8,
    ),
    Bound(
        "dead_end_day", "the last day of Left dead ends", {"tiny": 4, "standard": 4, "full": 5}, 5
    ),
    Bound(
        "relation_terms",
        "the most terms on each side of a relation",
        {"tiny": 2, "standard": 3, "full": 3},
        TERMS_OF_ALL,
    ),
)


def sum_parts(edges: int) -> int:
    """Return the number of shards of sums at this level. About half of all forms are P-free."""
    return ceil((sum(map(count_with_edges, range(edges + 1))) / 2) ** 2 / _SUMS_A_SHARD)


def shards(bounds: Bounds) -> Iterator[Shard]:
    """Yield the shards of a build.

    The first word of a name is the shard's kind. A unit of weight is about the work for one form.
    """
    least = {bound.name: 1 for bound in BOUNDS}
    yield Shard("forms born by day 2", least, 3_000)
    yield Shard("rulesets", least, 10_000)
    for place, universe in enumerate(UNIVERSES):
        yield Shard(f"order in {universe}", least, 3_000, place)
    for terms in range(1, bounds["relation_terms"] + 1):
        for place, universe in enumerate(GROUP_UNIVERSES):
            name = f"presentation in {universe} by {terms}"
            yield Shard(name, {"relation_terms": terms}, 30**terms, place)
    for day in range(1, bounds["dead_end_day"] + 1):
        yield Shard(f"ends of day {day}", {"dead_end_day": day}, 5**day)
    # Every form in a sum is also in misere_forms.
    for edges in range(1, max(bounds["edges"], bounds["sum_edges"]) + 1):
        count = count_with_edges(edges)
        for part in range(ceil(count / FORMS_A_SHARD)):
            weight = min(FORMS_A_SHARD, count - part * FORMS_A_SHARD)
            yield Shard(f"edges {edges}, part {part + 1}", {"edges": edges}, weight, part)
        if edges <= bounds["sum_edges"]:
            reach = {"edges": edges, "sum_edges": edges}
            yield Shard(f"plays of {edges} edges", reach, 5 * count)
            for part in range(sum_parts(edges)):
                yield Shard(f"sums of {edges} edges, part {part + 1}", reach, count, part)
