"""What a query in PostgreSQL's dialect needs to keep its meaning."""

from sqlglot import exp

from kb.query.dialects.rules import Rules, as_printed, call, cast_to, with_escape, wrap


class Postgres(Rules):
    """The rules for PostgreSQL, whose sums, lengths and series have other types than DuckDB's."""

    dialect = "postgres"

    def _is_refused(self, node: exp.Expr) -> bool:
        # A char is padded with spaces that comparisons ignore.
        return (isinstance(node, exp.Cast) and node.to.is_type("char")) or super()._is_refused(node)

    def _mend(self, node: exp.Expr, parent: exp.Expr) -> exp.Expr | None:
        match node:
            case exp.Sum() if isinstance(node.this, exp.Distinct):
                node.this.set("expressions", [call("dialect_summand", *node.this.expressions)])
            case exp.Sum() if node.this.find(exp.AggFunc) and not node.this.find(exp.Query):
                if node.this.find(exp.Count, exp.Sum):
                    wrap(node, "this", "numeric")
            case exp.Sum():
                wrap(node, "this", "summand")
            case (
                exp.Round() | exp.Trunc() | exp.Sign() | exp.Floor() | exp.Ceil() | exp.Factorial()
            ):
                super()._mend(node, parent)
                return call("dialect_numeric", node)
            # These are integers there, and bigints here.
            case exp.ArraySize() if node.expression:
                return cast_to(call("nullif", node, 0), "integer")
            case exp.Length() | exp.StrPosition() | exp.ArraySize():
                return cast_to(node, "integer")
            case exp.Table(this=exp.GenerateSeries() as series) if node.alias:
                return _typed_series(node, series)
            case exp.Substring():
                wrap(node, "start", "at_least", 0)
            case exp.Bracket(expressions=[index]) if not isinstance(
                index, (exp.Slice, exp.Literal)
            ):
                # A negative index finds nothing there.
                return call("list_extract", node.this, call("greatest", index, 0))
            case exp.Like() | exp.ILike():
                return with_escape(node, parent)
            case exp.Concat() | exp.ConcatWs():
                for value in list(node.expressions):
                    as_printed(value, ("printed", "letter"))
                return None
        return super()._mend(node, parent)

    def _mend_cast(self, cast: exp.Cast) -> exp.Expr | None:
        if cast.to.is_type("decimal") and not cast.to.expressions:
            is_text = cast.this.is_string or isinstance(cast.this, exp.JSONExtractScalar)
            return call("dialect_numeric", cast_to(cast.this, "double") if is_text else cast.this)
        return super()._mend_cast(cast)


def _typed_series(table: exp.Table, series: exp.GenerateSeries) -> exp.Expr | None:
    """A series that starts at a plain integer as integers, where DuckDB's holds bigints."""
    start, end = series.args["start"], series.args["end"]
    if not start.is_int or any(each.is_int and abs(each.to_py()) >= 2**31 for each in (start, end)):
        return None
    names = table.alias_column_names or [table.alias]
    numbers = exp.select(cast_to(exp.column("generate_series"), "integer").as_(names[0]))
    rows = numbers.from_(exp.Table(this=series))
    return exp.Subquery(this=rows, alias=table.args["alias"], joins=table.args.get("joins"))
