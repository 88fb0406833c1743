"""From an expression to its group: direct and wreath products, and structure descriptions.

`N : H` does not say how H acts on N. It is read as the one group that GAP describes so, or else as
the one semidirect product with an action that is not trivial. If several fit, it is refused.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import prod

from kb.core.arithmetic import is_prime
from kb.core.errors import BadInput, TooLarge, quoted
from kb.groups.algebra import constructions
from kb.groups.algebra.families import Cyclic, Dihedral, Metacyclic, Product
from kb.groups.algebra.group import Group, Number
from kb.groups.algebra.permutations import Permutations, Symmetric
from kb.groups.catalogue import names
from kb.groups.catalogue.isomorphism import number_of
from kb.groups.limits import LARGEST_LISTED, LARGEST_TABLE, SMALL
from kb.groups.notation import expressions, named
from kb.groups.notation.expressions import Expression, Operation
from kb.groups.notation.named import Convention

# Python writes no integer of more than 4,300 digits, and 1000! has 2,568.
_ORDER_DIGITS = 3_000

_Tree = Group | Operation[Group]


class SeveralGroups(BadInput):
    """A description fits several groups. Telling them apart takes far longer than listing them."""

    text: str
    numbers: Sequence[Number]

    @classmethod
    def fitting(cls, text: str, numbers: Sequence[Number], *, apart: bool = False) -> SeveralGroups:
        """The error that lists the groups, with invariants that tell them `apart` if asked."""
        labels = ", ".join("{}.{}".format(*number) for number in numbers)
        listed = names.told_apart(numbers) if apart else labels
        error = cls(f"{quoted(text, 80)} fits several groups: {listed}; write the label of one")
        error.text, error.numbers = text, numbers
        return error


def read(text: str, convention: Convention) -> Group:
    """The group that a plain text makes from named groups.

    >>> read("C3 : C4", "geometric").number, read("C2 x D8", "gap").text
    ((12, 1), 'Z2 x D4')
    """
    return _group(_tree(expressions.parse(text), convention))


def _tree(expression: Expression, convention: Convention) -> _Tree:
    """An expression with groups as its leaves, in which only the signs x, :, . and = are left."""
    found: _Tree
    if isinstance(expression, str):
        found = named.read(expression, convention)
    else:
        found = Operation(expression.sign, tuple(_tree(p, convention) for p in expression.parts))
        if expression.sign == "wr":
            base, top = map(_group, found.parts)
            found = _wreath(base, top, _text(found))
        elif expression.sign == "Dih":
            found = _generalised_dihedral(_group(found.parts[0]))
    if _order(found) >= 10**_ORDER_DIGITS:
        raise TooLarge(f"the group's order has more than {_ORDER_DIGITS:,} digits, the limit")
    return found


def _group(tree: _Tree) -> Group:
    if isinstance(tree, Group):
        return tree
    fitting = _described(_order(tree)).get(_key(tree), []) if _is_description(tree) else []
    if not fitting and tree.sign == "x":
        return Product(tuple(each for part in tree.parts for each in _factors(_group(part))))
    if not fitting and tree.sign == ":":
        normal, complement = map(_group, tree.parts)
        if _order(tree) <= SMALL:
            fitting = names.split_extensions(number_of(normal), number_of(complement))
            if not fitting:
                raise _only_direct(tree)
        elif isinstance(normal, Cyclic) and isinstance(complement, Cyclic):
            return _metacyclic(normal.n, complement.n, tree)
    if len(fitting) > 1:
        raise SeveralGroups.fitting(_text(tree), fitting)
    if not fitting:
        raise _undetermined(tree)
    return named.called(fitting[0], _text(tree))


def _factors(group: Group) -> Sequence[Group]:
    return group.factors if isinstance(group, Product) else [group]


def _order(tree: _Tree) -> int:
    if isinstance(tree, Group):
        return tree.order
    return _order(tree.parts[0]) if tree.sign == "=" else prod(map(_order, tree.parts))


def _text(tree: _Tree) -> str:
    if isinstance(tree, Group):
        return str(tree.text)
    texts = map(_text, tree.parts)
    bracketed = (f"({text})" if " " in text and tree.sign != "=" else text for text in texts)
    return f" {tree.sign} ".join(bracketed)


def _is_description(tree: _Tree) -> bool:
    return isinstance(tree, Operation) and (
        tree.sign != "x" or any(map(_is_description, tree.parts))
    )


def _key(tree: _Tree) -> str:
    """A text that is the same for descriptions that differ only in spelling or in order."""
    if isinstance(tree, Operation) and tree.sign != "x":
        keys = [f"({_key(part)})" for part in tree.parts]
        return f"({tree.sign.join(sorted(keys) if tree.sign == '=' else keys)})"
    pieces: list[str] = []
    for part in tree.parts if isinstance(tree, Operation) else [tree]:
        if isinstance(part, Operation):
            pieces.append(_key(part))
        else:
            pieces += names.factors_by_name(part) or [f"({part.text})"]
    return names.canonical(pieces)


@lru_cache(maxsize=LARGEST_LISTED)
def _described(order: int) -> dict[str, list[Number]]:
    """The groups of an order by the keys of their descriptions, and of each side of an `=`."""
    found: dict[str, list[Number]] = defaultdict(list)
    for text, numbers in names.of_order(order).items():
        if ":" in text or "." in text:
            tree = _tree(expressions.parse(text), "geometric")
            sides = tree.parts if isinstance(tree, Operation) and tree.sign == "=" else ()
            for key in {*map(_key, (tree, *sides))}:
                found[key] += numbers
    return {key: sorted(numbers) for key, numbers in found.items()}


def _metacyclic(m: int, n: int, tree: _Tree) -> Group:
    """Zm : Zn, if the units r with r^n = 1 are a group of prime order, so that all act alike."""
    if m > LARGEST_TABLE or n.bit_length() > 64:
        raise _undetermined(tree)
    actions = [r for r in range(2, m) if pow(r, n, m) == 1]
    if not actions:
        raise _only_direct(tree)
    if not is_prime(len(actions) + 1):
        raise _undetermined(tree)
    return Metacyclic(m, n, actions[0], _text(tree))


def _only_direct(tree: _Tree) -> BadInput:
    return BadInput(
        f"in {quoted(_text(tree))} the second factor can act on the first only trivially; write "
        "the normal subgroup first, or write x for the direct product"
    )


def _undetermined(tree: _Tree) -> BadInput:
    return BadInput(
        f"{quoted(_text(tree))} is no description that is known here, and may fit several groups; "
        "give a SmallGroup number, as in 20.3, or generators or a presentation"
    )


def _wreath(base: Group, top: Group, text: str) -> Group:
    """The wreath product, where Sn, An and Dn act on n points and an abelian group on itself."""
    acting: Permutations
    if all(isinstance(each, Cyclic) for each in _factors(top)) or top.order == 4:
        acting = constructions.regular(top)
    elif isinstance(top, (Symmetric, Dihedral)) and top.text != "A2":
        acting = constructions.as_permutations(top)
    else:
        raise BadInput(
            f"{quoted(text)} does not say on how many points {quoted(str(top.text))} acts; after "
            "wr write Sn, An, Dn or a product of cyclic groups, or else give generators"
        )
    return constructions.wreath(constructions.as_permutations(base), acting, text)


def _generalised_dihedral(abelian: Group) -> Group:
    given = [Cyclic(2)] * 2 if abelian.number == (4, 2) else _factors(abelian)
    factors = [each for each in given if isinstance(each, Cyclic)]
    if len(factors) < len(given):
        raise BadInput(f"Dih takes a product of cyclic groups, not {quoted(str(abelian.text))}")
    if len(factors) == 1:
        return Dihedral(factors[0].n)
    return constructions.generalised_dihedral(factors, f"Dih({abelian.text})")
