"""The bound of the dataset `misere_modulo`, and how its work is divided into shards."""

from collections.abc import Iterator

from kb.misere.universes.enumeration import count_leaning_right
from loaders.loader import Bound, Bounds, Shard

# Each brings its conjugate. The more forms a shard has, the more of their options they share.
FORMS_A_SHARD = 25_000

BOUNDS = (
    Bound("modulo_edges", "the most edges in a form", {"tiny": 5, "standard": 9, "full": 11}, 12),
)


def shards(bounds: Bounds) -> Iterator[Shard]:
    """Yield the shards of a build. The first word of a name is the shard's kind."""
    yield Shard("forms born by day 2", {"modulo_edges": 1}, 256)
    for edges in range(1, bounds["modulo_edges"] + 1):
        count = count_leaning_right(edges)
        for part, first in enumerate(range(0, count, FORMS_A_SHARD)):
            weight = min(FORMS_A_SHARD, count - first)
            yield Shard(f"edges {edges}, part {part + 1}", {"modulo_edges": edges}, weight, part)
