"""The rules that all dialects share, and the pieces from which a dialect's own are made."""

import re
from functools import reduce

from sqlglot import exp

from kb.core.errors import SqlError, quoted

ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod)
_COMPARISONS = (
    *(exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE),
    *(exp.NullSafeEQ, exp.NullSafeNEQ, exp.Nullif, exp.Between, exp.In),
)
_PARTIAL = (exp.Sqrt, exp.Ln, exp.Log, exp.Pow)
_FLOATING = (*_PARTIAL, exp.Exp, exp.Pi, exp.Rand)
_JOINS = (exp.DPipe, exp.Concat, exp.ConcatWs)
ZERO = exp.Literal.number(0)


def call(name: str, *arguments: exp.Expr | int) -> exp.Expr:
    """A call that sqlglot writes as it is."""
    return exp.Anonymous(this=name, expressions=list(map(exp.convert, arguments)))


def cast_to(value: exp.Expr, kind: str) -> exp.Expr:
    """A cast to one of DuckDB's types."""
    return exp.Cast(this=value, to=exp.DataType.build(kind, dialect="duckdb"))


def wrap(node: exp.Expr, key: str, macro: str, *more: exp.Expr | int) -> None:
    """Pass a node's argument through a macro."""
    if given := node.args.get(key):
        node.set(key, call(f"dialect_{macro}", given, *more))


def as_printed(value: exp.Expr, macros: tuple[str, ...]) -> None:
    """Pass a value that is turned into text through macros, unless it is plainly a text."""
    if not (value.is_string or isinstance(value, _JOINS) or _is_parameter(value)):
        value.replace(reduce(lambda x, name: call(f"dialect_{name}", x), macros, value.copy()))


def _is_parameter(node: exp.Expr) -> bool:
    is_named = isinstance(node, exp.Column) and node.name.startswith("$")
    return is_named or isinstance(node, (exp.Placeholder, exp.Parameter))


def _is_number(node: exp.Expr) -> bool:
    return node.is_number or (isinstance(node, exp.Cast) and node.to.is_type("double"))


def _is_fraction_in_quotes(node: exp.Expr) -> bool:
    return node.is_string and bool(re.fullmatch(r"\s*[-+]?[0-9]*\.[0-9]+\s*", node.name))


def operands(node: exp.Expr) -> list[exp.Expr]:
    """The values that a comparison or an arithmetic operation brings to one type."""
    if isinstance(node, exp.Case) and node.this:
        return [node.this, *(branch.this for branch in node.args["ifs"])]
    if not isinstance(node, _COMPARISONS + ARITHMETIC):
        return []
    others = map(node.args.get, ("expression", "low", "high"))
    return [node.this, *node.expressions, *filter(None, others)]


def _part_texts_from_numbers(node: exp.Expr) -> None:
    """Refuse a text that meets a number, since DuckDB would round it to the number's type."""
    values = operands(node)
    if any(map(_is_fraction_in_quotes, values)):
        macro = "dialect_not_number"
    elif any(map(_is_number, values)) and not isinstance(node, ARITHMETIC):
        macro = "dialect_number"
    else:
        return
    for value in values:
        if not isinstance(value, (exp.Literal, exp.Any, exp.All)) and not _is_parameter(value):
            value.replace(call(macro, value.copy()))


def with_escape(like: exp.Expr, parent: exp.Expr) -> exp.Expr:
    """LIKE with the backslash as its escape, which PostgreSQL and MySQL assume."""
    pattern = like.expression
    if isinstance(parent, exp.Escape) or (pattern.is_string and "\\" not in pattern.name):
        return like
    return exp.Escape(this=like, expression=exp.Literal.string("\\"))


def truncated(value: exp.Expr) -> exp.Expr:
    """The integer part of a number."""
    return cast_to(call("dialect_truncated", value), "bigint")


class Rules:
    """What all three dialects need. A rule changes a node, or returns the one to replace it."""

    dialect: str
    # Functions whose counterpart gives another value.
    refused: tuple[type[exp.Expr], ...] = ()
    refused_names: tuple[str, ...] = ()
    # The macros that a value passes through when it is turned into text.
    printing: tuple[str, ...] = ("printed",)

    def __init__(self, root: exp.Expr) -> None:
        self._root = root
        self._has_floats = any(map(self._is_float, root.walk()))

    def rewritten(self) -> exp.Expr:
        """The tree, with inner nodes rewritten first. No column is named after a macro."""
        names = [each.sql(self.dialect, comments=False) for each in self._columns]
        nodes = list(self._root.walk())
        for node in filter(self._is_refused, nodes):
            raise SqlError(
                f"{quoted(node.sql(self.dialect))} cannot keep the meaning that it has in "
                f"{self.dialect}; rephrase it, or use the dialect duckdb"
            )
        for node in reversed(nodes[1:]):
            # The node is taken out, so that its replacement may hold it.
            parent, place = node.parent, node.replace(exp.Null())
            place.replace(self._mend(node, parent or node) or node)
        for column, name in zip(self._columns, names, strict=True):
            if not column.alias and not column.is_star and "dialect_" in column.sql().lower():
                column.replace(exp.alias_(column, name, quoted=True))
        return self._root

    @property
    def _columns(self) -> list[exp.Expr]:
        return list(self._root.selects) if isinstance(self._root, exp.Query) else []

    def _is_refused(self, node: exp.Expr) -> bool:
        if isinstance(node, exp.Anonymous):
            return node.name.lower() in self.refused_names
        values = operands(node)
        if any(map(_is_number, values)) and any(map(_is_fraction_in_quotes, values)):
            return True
        return isinstance(node, (exp.Format, exp.HexString, exp.Typeof, *self.refused))

    def _is_float(self, node: exp.Expr) -> bool:
        is_cast = isinstance(node, exp.Cast) and node.to.is_type("float", "double")
        return is_cast or isinstance(node, _FLOATING)

    def _mend(self, node: exp.Expr, parent: exp.Expr) -> exp.Expr | None:
        _part_texts_from_numbers(node)
        match node:
            case exp.Div() if node.args.get("typed"):
                # DuckDB's // truncates two integers and divides anything else, as / does there.
                divisor = node.expression
                if node.args.get("safe"):
                    divisor = call("nullif", divisor, 0)
                return exp.IntDiv(this=node.this, expression=divisor)
            case exp.Round() if self._has_floats:
                wrap(node, "this", "no_tie", (node.args.get("decimals") or ZERO).copy())
            case exp.Cast() if not isinstance(node.this, exp.Null):
                return self._mend_cast(node)
            case exp.DPipe() | exp.Concat() | exp.ConcatWs():
                for value in list(node.iter_expressions()):
                    as_printed(value, self.printing)
        return None

    def _mend_cast(self, cast: exp.Cast) -> exp.Expr | None:
        if cast.to.is_type(*exp.DataType.INTEGER_TYPES):
            if self._has_floats:
                wrap(cast, "this", "no_tie", 0)
            wrap(cast, "this", "whole")
            wrap(cast, "this", "rounded")
        elif cast.to.is_type("float"):
            # Arithmetic on it is done in double precision.
            return cast_to(cast, "double")
        elif cast.to.is_type(*exp.DataType.TEXT_TYPES):
            as_printed(cast.this, self.printing)
            if cast.to.expressions:
                return call("left", cast_to(cast.this, "text"), cast.to.expressions[0].this)
        return None


class LenientRules(Rules):
    """SQLite and MySQL, where an undefined value is NULL and a truth value is 0 or 1."""

    def _mend(self, node: exp.Expr, parent: exp.Expr) -> exp.Expr | None:
        if isinstance(node, _PARTIAL):
            return call("dialect_finite", node)
        if isinstance(node, exp.Mod):
            node.set("expression", call("nullif", node.expression, 0))
        return super()._mend(node, parent)
