"""Reading one name, such as `D4`, `PSL(2,13)` or `AbelianGroup([2,4])`, or a SmallGroup number."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from kb.core.arithmetic import is_prime
from kb.core.errors import BadInput, TooLarge, quoted
from kb.groups.algebra import constructions
from kb.groups.algebra.families import Cyclic, Dicyclic, Dihedral, Metacyclic, Product
from kb.groups.algebra.group import Group, Number
from kb.groups.algebra.permutations import MOST_POINTS, Symmetric
from kb.groups.catalogue import names, small_groups
from kb.groups.catalogue.names import from_gap
from kb.groups.limits import LARGEST_TABLE, is_listed
from kb.groups.notation.expressions import MOST_FACTORS
from kb.groups.notation.plain_text import integer

Convention = Literal["geometric", "gap"]

_GAP_NAME = re.compile(r"\(*(?:(?:[CSAQ]|QD)[0-9]+|D([0-9]{1,9})|P?[SG]L\([0-9]+,[0-9]+\))\)*")


def parse_convention(text: str | None) -> Convention:
    """Read the name of a convention. Nothing means the geometric one."""
    word = (text or "").strip().lower()
    if word not in ("", "geometric", "gap"):
        raise BadInput(
            "convention must be geometric, where Dn has order 2n, or gap, where it has order n; "
            f"not {quoted(str(text))}"
        )
    return "gap" if word == "gap" else "geometric"


def gap_reading(text: str) -> str | None:
    """What GAP would mean by a text that is plainly its output and holds a Dn; else None.

    Such a text has several names, with GAP's letters and its spaces round each sign.

    >>> gap_reading("C2 x D8"), gap_reading("Z2 x D8"), gap_reading("C2xD8")
    ('C2 x D4', None, None)
    """
    text = text.strip().strip('"')
    names = [_GAP_NAME.fullmatch(piece) for piece in re.split(" [x:.=] ", text)]
    orders = [int(name[1]) for name in names if name and name[1]]
    if len(names) > 1 and all(names) and orders and all(n >= 8 and n % 2 == 0 for n in orders):
        return from_gap(text)
    return None


EXAMPLES = "Z6, D4, S4, A5, Q8, Dic3, PSL(2,7), Z2 x Z4, C3 : C4, 8.3 or (1,2,3),(1,2)"

_N = " ?([0-9]+) ?"
NUMBER = re.compile(
    rf"{_N}[.#,]{_N}|\[{_N},{_N}\]|<{_N},{_N}>"
    rf"|(?:smallgroup|sg) ?\((?:{_N},{_N}| ?\[{_N},{_N}\] ?)\)",
    re.IGNORECASE,
)
_TRANSITIVE = re.compile(rf"{_N}t{_N}|transitivegroup ?\({_N},{_N}\)", re.IGNORECASE)
_QUOTIENT = re.compile(rf"z ?/(?:{_N}z?| ?\({_N}\))", re.IGNORECASE)
_NUMBERS = r"(?: ?[0-9]+ ?(?:, ?[0-9]+ ?)*)"
# Letters, a subscript, and arguments. GAP allows a filter such as IsPermGroup before those.
_CALL = re.compile(
    rf"([a-z]+)(?:{_N})?"
    rf"(?: ?\((?: ?is[a-z]+ ?,)?(?:({_NUMBERS})| ?\[({_NUMBERS})\] ?| ?\[ ?1 ?\.\.{_N}\] ?| ?)\))?",
    re.IGNORECASE,
)
# Each family's other names, in lower case and without a closing `group`.
_SYNONYMS = {
    **dict.fromkeys(("c", "cyclic", "cyclicpermutation"), "z"),
    **dict.fromkeys(("sym", "symmetric"), "s"),
    **dict.fromkeys(("alt", "alternating"), "a"),
    **dict.fromkeys(("qd", "semidihedral", "quasidihedral"), "sd"),
    **dict.fromkeys(("k", "kleinfour"), "v"),
    "dih": "dihedral",
    "mathieu": "m",
    **dict.fromkeys(("suz", "suzuki"), "sz"),
    "l": "psl",
    "u": "psu",
    "specialunitary": "su",
    "projectivespecialunitary": "psu",
    "projectivespeciallinear": "psl",
    "projectivegenerallinear": "pgl",
    "symplectic": "sp",
    "generallinear": "gl",
    "speciallinear": "sl",
}
_CLASSICAL = {name.lower(): name for name in ("GL", "SL", "PGL", "PSL", "Sp", "PSp", "AGL")}


@dataclass(frozen=True)
class Unlisted:
    """A SmallGroup number of an order that the shipped catalogue lacks."""

    number: Number

    @property
    def text(self) -> str:
        """The label, such as `512.7`."""
        return "{}.{}".format(*self.number)


def numbered(match: re.Match[str]) -> Group | Unlisted:
    """The group with the SmallGroup number that NUMBER matched."""
    order, group_id = map(integer, filter(None, match.groups()))
    if is_listed(order):
        return small_groups.group((order, group_id))
    prime = order <= LARGEST_TABLE and is_prime(order)
    small_groups.check_exists((order, group_id), 1 if prime else small_groups.count(order))
    return Unlisted((order, group_id))


def called(number: Number, name: str) -> Group:
    """The catalogue's group of this number, under the name by which it was asked for."""
    return replace(small_groups.group(number), called=name)


@lru_cache(maxsize=1024)
def read(text: str, convention: Convention = "geometric") -> Group:
    """The group with this name or number.

    >>> read("L2(7)").text, read("D8", "gap").text, read("Sym([1..4])").text
    ('PSL(2,7)', 'D4', 'S4')
    """
    if match := NUMBER.fullmatch(text):
        if isinstance(group := numbered(match), Unlisted):
            raise BadInput(f"the factor {quoted(text)} has an order that the catalogue lacks")
        return group
    if match := _TRANSITIVE.fullmatch(text):
        degree, number = (each[:9] for each in filter(None, match.groups()))
        raise BadInput(
            f"{quoted(text)} is a label in the library of transitive groups, which is not here; "
            f"paste the group's generators in its place, as GAP prints them for "
            f"GeneratorsOfGroup(TransitiveGroup({degree},{number})), or its SmallGroup number"
        )
    if text == "1":
        return Cyclic(1)
    if match := _QUOTIENT.fullmatch(text):
        match = _CALL.fullmatch(f"Z{match[1] or match[2]}")
    if match := match or _CALL.fullmatch(re.sub("(?i)(?<=[a-z]) (?=[a-z])", "", text)):
        family = match[1].lower().removesuffix("group")
        family = _SYNONYMS.get(family, family)
        digits = re.findall("[0-9]+", " ".join(filter(None, match.groups()[1:])))
        numbers = [integer(each) for each in digits]
        if 0 in numbers:
            raise BadInput(f"{quoted(text)} is no finite group; the number must be 1 or more")
        fits = family == "abelian" if match[4] else not match[5] or family in ("s", "a")
        if fits and (found := _member(family, numbers, text, convention == "gap")):
            return found
    raise BadInput(f"{quoted(text)} is no group that is known here; give one such as {EXAMPLES}")


def _member(family: str, numbers: Sequence[int], text: str, in_gap: bool) -> Group | None:
    match family, numbers:
        case "trivial", []:
            return Cyclic(1)
        case "z", [n]:
            return Cyclic(n)
        case "v", [] | [4]:
            return called((4, 2), "V4")
        case "abelian", [_, *_]:
            if len(numbers) > MOST_FACTORS:
                raise TooLarge(f"{quoted(text)} has more than {MOST_FACTORS} factors, the limit")
            return Product(tuple(map(Cyclic, numbers))) if numbers[1:] else Cyclic(numbers[0])
        case "elementaryabelian", [n] if n < 2**32 and (power := constructions.prime_power(n)):
            return _member("abelian", [power[0]] * power[1], text, in_gap)
        case "s" | "a", [n]:
            if n > MOST_POINTS:
                raise TooLarge(f"{quoted(text)} has more than {MOST_POINTS:,} points, the limit")
            return Symmetric(n, family == "a")
        case "d" | "dihedral", [n]:
            return _dihedral(n, text, in_gap, is_letter=family == "d")
        case "dic", [n]:
            return _dicyclic(n)
        case "quaternion", []:
            return _dicyclic(2)
        case "q" | "quaternion" | "dicyclic", [n]:
            is_plain = family == "quaternion" or (family == "q" and n >= 8 and n.bit_count() == 1)
            return _dicyclic_of_order(n, text, is_plain or in_gap)
        case "sd", [n]:
            if n < 16 or n.bit_count() > 1:
                raise BadInput(f"{quoted(text)} needs an order that is a power of 2, from 16 on")
            return Metacyclic(n // 2, 2, n // 4 - 1, f"SD{n}")
        case "m", [n] if n in constructions.MATHIEU:
            return constructions.mathieu(n)
        case "m", [n, p]:
            return _modular(n, p, text)
        case "he", [p] if p > MOST_POINTS or is_prime(p):
            return constructions.heisenberg(p)
        case "f", [n]:
            return _frobenius(n, text)
        case "sz", [q]:
            return called((20, 3), "Sz(2)") if q == 2 else constructions.suzuki(q)
        case "su" | "psu", [n, q]:
            return _unitary(family.upper(), n, q)
        case _, [n, q] if family in _CLASSICAL:
            return _classical(_CLASSICAL[family], n, q)
    return None


def _dihedral(n: int, text: str, in_gap: bool, *, is_letter: bool) -> Group:
    if in_gap and n % 2:
        raise BadInput(f"{quoted(text)} is no group in GAP's convention, where the order is even")
    if not (in_gap or is_letter):
        raise BadInput(
            f"{quoted(text)} has two readings: the dihedral group of that order, as in GAP, and "
            "that of twice the order, as in Sage and Magma; write Dn for the order 2n, or give "
            "convention=gap"
        )
    return Dihedral(n // 2 if in_gap else n)


def _dicyclic(n: int) -> Group:
    number, _ = names.recognise(Dicyclic(n))
    return called(number, "Q8" if n == 2 else f"Dic{n}") if number else Dicyclic(n)


def _dicyclic_of_order(n: int, text: str, is_order: bool) -> Group:
    if not is_order:
        raise BadInput(
            f"{quoted(text)} has two readings: the dicyclic group of that order, and that of "
            "four times the order; write Dicn, as in Dic3, for the order 4n"
        )
    if n % 4:
        raise BadInput(f"{quoted(text)} is no group: the order must be a multiple of 4")
    return _dicyclic(n // 4)


def _modular(n: int, p: int, text: str) -> Group:
    """Mn(p), the modular maximal-cyclic group of order p^n."""
    if max(n, p) > MOST_POINTS:
        raise TooLarge(f"{quoted(text)} has a number past {MOST_POINTS:,}, the limit")
    if not is_prime(p) or n < (4 if p == 2 else 3):
        raise BadInput(
            f"{quoted(text)} is no modular group: Mn(p) has order p^n, for a prime p and an n of "
            "3 or more, or 4 or more if p is 2"
        )
    return Metacyclic(p ** (n - 1), p, p ** (n - 2) + 1, f"M{n}({p})")


def _frobenius(n: int, text: str) -> Group:
    """Fq is AGL(1,q) for a prime power q. Any other Fn is a Frobenius group of order n."""
    if n > MOST_POINTS**2:
        raise TooLarge(f"{quoted(text)} would act on more than {MOST_POINTS:,} points, the limit")
    if n >= 5 and constructions.prime_power(n):
        return replace(constructions.classical("AGL", 1, n), called=f"F{n}")
    for d in range(2, MOST_POINTS):
        if n % d == 0 and is_prime(p := n // d) and (p - 1) % d == 0:
            return constructions.frobenius(p, d)
    raise BadInput(
        f"{quoted(text)} is no Frobenius group that is known here: Fq is AGL(1,q) for a prime "
        "power q from 5 on, and any other Fn has order n = pd, where d divides the prime p less 1"
    )


def _classical(family: str, n: int, q: int) -> Group:
    name = f"{family}({n},{q})"
    # In dimension 2 the symplectic group is the special linear one.
    number = names.number_of(name.replace("Sp", "SL") if n == 2 else name)
    return called(number, name) if number else constructions.classical(family, n, q)


def _unitary(family: str, n: int, q: int) -> Group:
    name = f"{family}({n},{q})"
    if (n, q) == (3, 2):  # the one case that transvections do not generate
        return called((72, 41) if family == "PSU" else (216, 88), name)
    if n == 2:
        return _classical(family.replace("U", "L"), n, q)
    return constructions.unitary(family, n, q)
