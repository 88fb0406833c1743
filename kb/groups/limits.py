"""The limits on a group's order: which method solves it, and whether the catalogue has it."""

# Up to this order a group is solved in plain Python, and its diagram and table are always given.
SMALL = 63
# How many such groups keep their tables and names in memory. The catalogue has 319.
SMALL_KEPT = 512
# The largest order for which a Cayley table is made. One of this order takes 200 MB.
LARGEST_TABLE = 10_000

# The shipped catalogue ends here, and leaves out two orders, whose counts are those of its source.
LARGEST_LISTED = 1000
LEFT_OUT = {512: 10_494_213, 768: 1_090_235}
# Followed by an order, this names the bound that counts the groups from a user's catalogue.
LOADED = "catalogue_"


def is_listed(order: int) -> bool:
    """Whether the shipped catalogue has the groups of this order."""
    return 1 <= order <= LARGEST_LISTED and order not in LEFT_OUT
