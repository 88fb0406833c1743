"""Rulesets: games given by their moves, as Python functions. docs/rulesets.md has the format.

>>> halving = define("halving", moves=lambda n: [n - 1, n // 2] if n else [])
>>> halving.options(6, 0), halving.label(3)
([(5,), (3,)], 'halving(3)')
>>> forget("halving")
"""

from kb.rulesets.registry import define, every, forget, load, named, only, own, read
from kb.rulesets.ruleset import Ruleset

__all__ = ["Ruleset", "define", "every", "forget", "load", "named", "only", "own", "read"]
