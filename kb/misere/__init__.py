"""Partizan game forms in misère play, and their values modulo a universe.

The definitions are those of Davies, Miller and Milley, On sums of P-free forms under misère play
(arXiv:2506.05257). A numbered theorem, lemma or definition in this package is from that paper.

>>> g, h = Form.parse("{.|{1|1}}"), Form.parse("{-1|-1}")
>>> g.is_p_free, h.is_p_free, (g + h).outcome, g in B
(True, True, 'P', False)
>>> h.tipping_points, B.is_invertible(h), (h - h) % B == 0 % B
(Tipping(l=0, n=2, r=3), True, True)
"""

from kb.misere.answers import FormAnswer
from kb.misere.api import (
    lookup,
    lookup_comparison,
    lookup_group,
    lookup_quotient,
    lookup_set,
    lookup_sum,
    lookup_universe,
)
from kb.misere.forms.form import Form, integer, nimber
from kb.misere.universes.names import universe_named
from kb.misere.universes.standard import D1, B, D, E, M
from kb.misere.universes.universe import Universe, Value

__all__ = [
    "D1",
    "B",
    "D",
    "E",
    "Form",
    "FormAnswer",
    "M",
    "Universe",
    "Value",
    "integer",
    "lookup",
    "lookup_comparison",
    "lookup_group",
    "lookup_quotient",
    "lookup_set",
    "lookup_sum",
    "lookup_universe",
    "nimber",
    "universe_named",
]
