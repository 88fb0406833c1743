"""What a query in SQLite's dialect needs to keep its meaning."""

from functools import partial, reduce

from sqlglot import exp

from kb.query.dialects.rules import ZERO, LenientRules, call, cast_to, truncated, wrap


class Sqlite(LenientRules):
    """SQLite, where a value has a type and a column has none."""

    dialect = "sqlite"
    refused = (exp.Hex, exp.LowerHex)
    refused_names = ("printf",)
    printing = ("printed_if_short", "bit")

    def __init__(self, root: exp.Expr) -> None:
        super().__init__(root)
        self._divides = bool(root.find(exp.Div))
        self._is_nested = len(list(root.find_all(exp.Select))) > 1

    def _is_refused(self, node: exp.Expr) -> bool:
        # SQLite takes any other name of a type for NUMERIC.
        if isinstance(node, exp.Cast):
            return not node.to.is_type(
                *exp.DataType.NUMERIC_TYPES, *exp.DataType.TEXT_TYPES, "boolean"
            )
        return super()._is_refused(node)

    def _mend(self, node: exp.Expr, parent: exp.Expr) -> exp.Expr | None:
        match node:
            case exp.Literal() if node.is_number and not node.is_int:
                return cast_to(node, "double")
            case exp.Like():
                wrap(node, "expression", "ascii")
                return exp.ILike(**node.args)
            case exp.Upper() | exp.Lower():
                wrap(node, "this", "ascii")
            case exp.Round():
                wrap(node, "decimals", "at_least", 0)
                node.set("this", cast_to(node.this, "double"))
                return None
            case exp.Floor() | exp.Ceil():
                return call("cast_to_type", node, node.this.copy())
            case exp.Mod():
                kind = call("coalesce", node.this.copy(), node.expression.copy())
                divisor = call("nullif", truncated(node.expression), 0)
                rest = exp.Mod(this=truncated(node.this), expression=divisor)
                return call("cast_to_type", rest, kind)
        is_divided = isinstance(parent, exp.Div) or parent.find_ancestor(exp.Div)
        if (is_divided or (self._divides and self._is_nested)) and not isinstance(parent, exp.Case):
            parts = [each.copy() for each in _choices(node) if each != ZERO]
            if parts:
                super()._mend(node, parent)
                return reduce(partial(call, "dialect_uniform"), parts, node)
        return super()._mend(node, parent)

    def _mend_cast(self, cast: exp.Cast) -> exp.Expr | None:
        if cast.to.is_type("float", "double"):
            return cast_to(cast.this, "double")
        if cast.to.is_type(*exp.DataType.INTEGER_TYPES):
            return truncated(call("dialect_whole", cast.this))
        if cast.to.is_type(*exp.DataType.TEXT_TYPES):
            cast.to.set("expressions", [])
            return super()._mend_cast(cast)
        return call("dialect_number", cast.this)


def _choices(node: exp.Expr) -> list[exp.Expr]:
    """The values of which a node gives one."""
    if isinstance(node, exp.Case):
        values = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
    elif isinstance(node, exp.If):
        values = [node.args["true"], node.args.get("false")]
    elif isinstance(node, (exp.Coalesce, exp.Greatest, exp.Least, exp.Max, exp.Min)):
        values = [node.this, *node.expressions] if node.expressions else []
    else:
        values = []
    return list(filter(None, values))
