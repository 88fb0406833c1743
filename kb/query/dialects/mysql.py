"""What a query in MySQL's dialect needs to keep its meaning."""

from sqlglot import exp

from kb.query.dialects.rules import (
    ARITHMETIC,
    ZERO,
    LenientRules,
    call,
    cast_to,
    operands,
    truncated,
    with_escape,
    wrap,
)

_BITWISE = (
    *(exp.BitwiseAnd, exp.BitwiseOr, exp.BitwiseXor),
    *(exp.BitwiseLeftShift, exp.BitwiseRightShift),
)


class Mysql(LenientRules):
    """MySQL and MariaDB, where bits are unsigned and texts match in either case."""

    dialect = "mysql"
    # Its bits are unsigned, and its patterns ignore case.
    refused = (exp.BitwiseNot, exp.RegexpReplace, exp.RegexpExtract)
    printing = ("printed", "bit")

    def _is_float(self, node: exp.Expr) -> bool:
        has_exponent = isinstance(node, exp.Literal) and node.is_number and "e" in node.name.lower()
        return has_exponent or super()._is_float(node)

    def _is_refused(self, node: exp.Expr) -> bool:
        # sqlglot gives these operators one precedence, and MySQL does not.
        if isinstance(node, _BITWISE) and any(
            isinstance(each, _BITWISE + ARITHMETIC * isinstance(node, exp.BitwiseXor))
            and type(each) is not type(node)
            for each in (node.this, node.expression)
        ):
            return True
        # It trims a whole text, and DuckDB each of its characters.
        if isinstance(node, exp.Trim) and node.expression:
            return not node.expression.is_string or len(node.expression.name) != 1
        return super()._is_refused(node)

    def _mend(self, node: exp.Expr, parent: exp.Expr) -> exp.Expr | None:
        for value in operands(node):
            if value.is_string and value.name.lower() != value.name.upper():
                folded = exp.Collate(this=value.copy(), expression=exp.var("NOCASE"))
                value.replace(exp.paren(folded))
        if isinstance(node, (*_BITWISE, exp.BitwiseCount)):
            wrap(node, "this", "at_least", 0)
            wrap(node, "expression", "at_least", 0)
        match node:
            case exp.Like():
                return with_escape(exp.ILike(**node.args), parent)
            case exp.RegexpLike():
                node.set("flag", node.args.get("flag") or exp.Literal.string("i"))
            case exp.StrPosition():
                for key in "this", "substr":
                    node.set(key, call("lower", node.args[key]))
            case exp.Length() if node.args.get("binary"):
                return call("strlen", cast_to(node.this, "text"))
            case exp.Substring():
                wrap(node, "start", "start", node.this.copy())
                if length := node.args.get("length"):
                    node.set("length", exp.If(this=length < 0, true=ZERO.copy(), false=length))
            case exp.IntDiv():
                node.set("expression", call("nullif", node.expression, 0))
                return truncated(node)
        return super()._mend(node, parent)

    def _mend_cast(self, cast: exp.Cast) -> exp.Expr | None:
        if cast.to.is_type("decimal") and not cast.to.expressions:
            cast.set("to", exp.DataType.build("decimal(10, 0)"))
        elif cast.to.is_type("int"):
            cast.set("to", exp.DataType.build("bigint"))
        return super()._mend_cast(cast)
