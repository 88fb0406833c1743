"""Reading a group in any notation: a name, a SmallGroup number, generators or a presentation."""

from __future__ import annotations

import re

from kb.core.errors import BadInput, quoted
from kb.core.limits import check_text
from kb.groups.algebra import permutations
from kb.groups.algebra.group import Group
from kb.groups.algebra.permutations import Generated
from kb.groups.catalogue import small_groups
from kb.groups.notation import composite, named, presentations
from kb.groups.notation.named import Convention, Unlisted, gap_reading
from kb.groups.notation.plain_text import integer, plain_text
from kb.text.brackets import inside

_SAGE = re.compile(
    r"permutationgroup ?\( ?(?:gens ?= ?)?\[(.*)\] ?\)|permutation group with generators \[(.*)\]",
    re.IGNORECASE,
)
_MAGMA = re.compile(
    r"(?:permutationgroup ?< ?([0-9]+)|sub ?< ?sym(?:metricgroup)? ?\( ?([0-9]+) ?\)) ?\|(.*)>",
    re.IGNORECASE,
)


def read(text: str) -> Generated | None:
    """The group that a list of permutations generates, or None if the text is no such list.

    >>> read("PermutationGroup([[(1,2,3),(4,5)], [2,1,3]])").text
    '<(1,2,3)(4,5),(1,2)>'
    """
    if match := _SAGE.fullmatch(text):
        return _generated(match[1] or match[2] or "")
    if match := _MAGMA.fullmatch(text):
        group, degree = _generated(match[3]), integer(match[1] or match[2])
        if group.degree > degree:
            raise BadInput(f"{quoted(text)} moves the point {group.degree}, of only {degree}")
        return group
    listed = inside(re.sub("(?i)^group ?", "", text), "(") if text[0] in "Gg" else text
    listed = inside(listed or "", "<[{") or listed or ""
    if listed.startswith("g1="):  # as the column `presentation` has them
        listed = re.sub("g[0-9]{1,4}=", "", listed)
    if re.match(r"\( ?(?:\)|[0-9]+(?:[ ,)]|$))", listed):
        return Generated(*permutations.generators(listed))
    return None


def _generated(listed: str) -> Generated:
    """Each entry is cycles, which may be in quotes or in a list, or else a list of images."""
    cycles = re.sub(r"\[([^][]*)\]", lambda entry: _in_cycles(entry[1]), listed)
    return Generated(*permutations.generators(re.sub("['\"‘’“”]", "", cycles).strip() or "()"))


def _in_cycles(entry: str) -> str:
    if not re.fullmatch("[0-9, ]*", entry):
        return re.sub(r"\) ?, ?\(", ")(", entry)
    images = [integer(digits) - 1 for digits in re.findall("[0-9]+", entry)]
    if sorted(images) != list(range(len(images))):
        raise BadInput(
            f"{quoted(f'[{entry}]')} is no permutation: a list gives the images of 1 to n, and a "
            "cycle goes in round brackets"
        )
    return permutations.write(tuple(images))


_PAIR = re.compile(r"\( ?([0-9]+) ?, ?([0-9]+) ?\)")
# As in `G := Sym(4);`, or in the quotes that GAP prints round a description.
_SURROUNDINGS = re.compile(r'(?:[A-Za-z] ?:?= ?)?(?:"(.*)"|(.*))')


def parse_group(
    text: str, convention: Convention = "geometric", *, brief: bool = False
) -> Group | Unlisted:
    """Read a group. A SmallGroup number of an order that the catalogue lacks gives `Unlisted`.

    A `brief` error lists the groups that fit a description, and does not tell them apart.

    >>> parse_group("c2^2 × Z/3Z").text, parse_group("SmallGroup(16, 10)").text
    ('Z2 x Z2 x Z3', '16.10')
    """
    check_text(text, "the group")
    if match := named.NUMBER.fullmatch(text):  # the commonest text needs no tidying
        return named.numbered(match)
    bare = _SURROUNDINGS.fullmatch(plain_text(text).rstrip("; "))
    if not (text := ((bare and (bare[1] or bare[2])) or "").strip()):
        raise BadInput(f"the group is empty; give one such as {named.EXAMPLES}")
    if match := named.NUMBER.fullmatch(text):
        return named.numbered(match)
    if match := _PAIR.fullmatch(text):
        _refuse_two_readings(text, integer(match[1]), integer(match[2]))
    if group := read(text) or presentations.read(text):
        return group
    try:
        return composite.read(text, convention)
    except BadInput as raised:
        error = raised
        if isinstance(raised, composite.SeveralGroups) and not brief:
            error = raised.fitting(raised.text, raised.numbers, apart=True)
        if convention != "gap" and (meant := gap_reading(text)):
            raise BadInput(
                f"{error}. If GAP printed this, give convention=gap: it means {quoted(meant, 80)}"
            ) from None
        raise error from None


def _refuse_two_readings(text: str, a: int, b: int) -> None:
    if a and b and (b <= a or b <= (small_groups.count(a) or 0)):
        raise BadInput(
            f"{quoted(text)} has two readings: the SmallGroup {quoted(f'{a}.{b}')}, and the group "
            f"that a transposition generates, {quoted(f'<({a},{b})>')}; write one of those"
        )
