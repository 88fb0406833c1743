"""The reader of a universe's name: one of the five, D(G, H, ...), D(B, G, ...) or pf(U)."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

from kb.core.errors import BadInput, OutOfMemory, TooLarge, quoted
from kb.core.limits import check_text
from kb.misere.forms import notation
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import Form
from kb.misere.universes.generated import Generated, generated
from kb.misere.universes.standard import UNIVERSES, B, D, E, M
from kb.misere.universes.universe import Universe
from kb.misere.universes.verdicts import PFreeVerdicts, Verdicts

# A name is read in a server's own threads, so its forms must be quick to build.
_BYTES = 3 << 20
_DEEPEST = 8

_ALIASES = {
    **{name.lower(): universe for name, universe in UNIVERSES.items()},
    **dict.fromkeys(("all", "full", "misere", "misère"), M),
    "blocking": B,
    **dict.fromkeys(("dead-ending", "dead_ending", "deadending"), E),
    **dict.fromkeys(("d_1", "d_{1}", "d₁"), UNIVERSES["D1"]),
    "dicot": D,
}
_FONT = r"\\(?:math(?:cal|scr|rm|bf|sf)|operatorname|text)"
_RESPELLINGS = (
    (r"\$|\\(left|right)(?![a-zA-Z])|\\[,;:! ]", " "),
    (_FONT + r"\s*\{\s*(\w+)\s*\}", r"\1"),
    (_FONT + r"\s+(\w)", r"\1"),
    (r"\\pf\*?\s*\{(.*)\}", r"pf(\1)"),
    (r"\\([{}])", r"\1"),
    (r"\\cup(?![a-zA-Z])|∪", ","),
)
_SCRIPT_LETTERS = re.compile("[ℬℰℳ𝒟𝓑𝓓𝓔𝓜]")
_CALL = re.compile(r"(d|pf)\s*\((.*)\)", re.IGNORECASE | re.DOTALL)
_NOTHING = re.compile(r"\s*(\{\s*\}|∅|\\emptyset|\\varnothing)?\s*")


@dataclass(frozen=True, repr=False)
class PFreePart(Universe):
    """pf(U), the strictly P-free members of a universe, as a set to compare forms against."""

    whole: Universe = field(kw_only=True)

    def verdicts(self, work: Workspace) -> Verdicts:
        return PFreeVerdicts(self.whole, work)


def _p_free_part(whole: Universe) -> Universe:
    if isinstance(whole, PFreePart):
        return whole
    names = f"pf({whole.name})", f"the P-free members of {whole.name}"
    return PFreePart(*names, whole.admits_end, whole.test_ends, whole=whole)


def is_named(universe: Universe) -> bool:
    """Whether `universe_named` reads the universe's name, as against one built by hand."""
    return isinstance(universe, Generated | PFreePart) or universe in UNIVERSES.values()


@lru_cache(maxsize=256)
def universe_named(text: str) -> Universe:
    r"""Return the universe that a text names. Its `name` is its one label.

    >>> universe_named("dead-ending"), universe_named(r"\mathcal{D}(\overline{1})")
    (E, D1)
    >>> universe_named("D({0,1|.}, 2)"), universe_named("D(B, {.|2})"), universe_named("pf(e)")
    (D({.|0,-1}), D(B,{.|2}), pf(E))
    """
    check_text(text, "the universe")
    plain = _SCRIPT_LETTERS.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    for pattern, replacement in _RESPELLINGS:
        plain = re.sub(pattern, replacement, plain)
    try:
        with Workspace(_BYTES, quick=True) as work:
            universe = _read(plain, work, _DEEPEST)
    except OutOfMemory:
        raise TooLarge("the forms that generate the universe are too large") from None
    if universe is None:
        known = ", ".join(f"{each.name} ({each.description})" for each in UNIVERSES.values())
        raise BadInput(
            f"there is no universe {quoted(text)}; the universes are {known}, and those written "
            "as in D({.|0,-1}), D(B, {.|2}) and pf(E)"
        )
    return universe


def _read(text: str, work: Workspace, depth: int) -> Universe | None:
    """Return the universe that a text names, or None if it is not written as one."""
    if not (call := _CALL.fullmatch(text.strip())):
        return _ALIASES.get("".join(text.lower().split()))
    if not depth:
        raise TooLarge(f"the universe is nested more than {_DEEPEST} deep")
    if call[1].lower() == "pf":
        whole = _read(call[2], work, depth - 1)
        return whole and _p_free_part(whole)
    parts: list[Form | Universe] = []
    forms = []
    defined = re.findall(r"\b(\w+)\s*=", call[2])
    for part in _split(call[2]):
        inner = None if part.strip() in defined else _read(part, work, depth - 1)
        if isinstance(inner, PFreePart):
            raise BadInput(f"D(...) takes forms and universes, and {inner} is neither")
        if inner:
            parts.append(inner)
        else:
            forms.append(part)
    if not _NOTHING.fullmatch(listed := ",".join(forms)):
        parts += notation.parse_list(listed, "the universe's list of forms").forms(work)
    return generated(parts, work)


def _split(text: str) -> list[str]:
    """Split a text at the commas that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"[(){}\[\],]", text):
        depth += (mark[0] in "({[") - (mark[0] in ")}]")
        if mark[0] == "," and not depth:
            parts.append(text[start : mark.start()])
            start = mark.end()
    return [*parts, text[start:]]
