"""Forms in the cells of a query's result: how to recognise them, and their LaTeX and links."""

import re

from kb import rulesets
from kb.misere.forms import printing
from kb.rulesets.registry import BUILT_IN
from kb.subject import Label, Link
from kb.text.latex import escaped

_BRACED = re.compile(r"(?=.*\|)\{[-0-9{}|.,#*]+\}")
_SHORT = re.compile(r"\*|0|-?[1-9][0-9]{0,8}")
_POSITION = re.compile(r"(?P<stem>[A-Za-z]{2}\w{1,38})\(.*\)", re.ASCII)
_FAMILY = re.compile(r"octal\([^,]*\)")
_OCTAL_CODE = re.compile(r"[04]\.[0-7]+")
_PLAIN = re.compile(r"[\w(),./|#]*", re.ASCII)
# A star or the text of an integer is a form only in a column that is named as one that holds forms.
_FORM_COLUMN = re.compile(
    r"(.*_)?(forms?|conjugate|options?|simplest|example|g|h|x|sum|not_ge|defeated_by|generators?"
    r"|y|refuted_by|equal_to|larger_equal|further_end|invertible_not_p_free|p_free_not_invertible)"
    r"(_[0-9]+)?|misere(_add|_simplify)?\(.*"
)


def _is_form(text: str, column: str) -> bool:
    """Whether the text of a cell in this column is the label of a form."""
    if _SHORT.fullmatch(text):
        return bool(_FORM_COLUMN.fullmatch(column))
    return bool(_BRACED.fullmatch(text)) and text.count("{") == text.count("}")


def form_latex(label: str) -> str:
    """Return a label in LaTeX that needs no package.

    A rule stands for the tombstone, whose symbol would need the package amssymb.
    """
    return printing.latex(label).replace(r"\blacksquare", r"\rule{0.5em}{0.5em}")


def _is_position(text: str, column: str) -> bool:
    """Whether a cell names a ruleset's position. In a column `position`, its file may be absent."""
    if not (found := _POSITION.fullmatch(text)):
        return False
    stems = *BUILT_IN, *(each.stem for each in rulesets.own())
    return column == "position" or (found["stem"] in stems and not _FAMILY.fullmatch(text))


def _is_octal_code(text: str, column: str) -> bool:
    return column == "octal_code" and bool(_OCTAL_CODE.fullmatch(text))


def _ruleset_latex(position: str) -> str:
    if not _PLAIN.fullmatch(position):
        return rf"\mbox{{{escaped(position)}}}"
    return r"\mathrm{" + re.sub("[_#]", r"\\\g<0>", position).replace("|", r"{\mid}") + "}"


LABELS = (
    Label(_is_form, form_latex, "misere", "misere/latex.sql", printing.latex),
    Label(_is_position, _ruleset_latex, "misere"),
    Label(_is_octal_code, str, "quotient"),
)


def link_case(case: str, claim: str) -> Link | None:
    """Return the link to the sum that a claim's case names, if the case is `G + H`."""
    terms = re.fullmatch(r"(\S+) \+ (\S+)", case)
    return Link("misere/sum", {"g": terms[1], "h": terms[2]}) if terms else None
