"""Refusing a text that is compared with a number, as in `label = 16.10`.

DuckDB would turn each text into a number, so that 16.1 and 16.10 would be equal. To find such a
test, a copy of the query is bound in which its operands stand in a `coalesce`. That binds only if
they have a common type.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

import duckdb
from sqlglot import exp
from sqlglot.errors import SqlglotError

from kb.query import guard

_EQUALITIES = (exp.EQ, exp.NEQ, exp.NullSafeEQ, exp.NullSafeNEQ, exp.Nullif)
# These take a piece of a text, such as the order in a label, which may well be a whole number.
_PIECES = (exp.SplitPart, exp.Substring, exp.Left, exp.Right, exp.RegexpExtract, exp.Bracket)
_NUMBER = r"(?:DECIMAL\S*|DOUBLE|FLOAT|BIGNUM|U?[A-Z]*INT|U?INTEGER\w*)"
_MIXED = re.compile(rf"mix values of type (?:VARCHAR and {_NUMBER}|{_NUMBER} and VARCHAR)\b")
_MOST_TRIED = 100

# It binds a query, and raises DuckDB's error if it cannot.
Bind = Callable[[str], object]


def text_against_number(query: str, bind: Bind) -> str | None:
    """Return a message about the first test in a statement that compares a text with a number."""
    with suppress(SqlglotError, RecursionError):
        for statement in filter(None, guard.parse(query)):
            root = statement.find(exp.Query, exp.Pivot)
            if root and (test := _mixed_test(root, bind)):
                return (
                    f"a text is compared with a number in {test}; as a number the label 16.10 "
                    "would equal 16.1, so put it in quotes, as in label = '16.10', or write a cast"
                )
    return None


def _mixed_test(root: exp.Expr, bind: Bind) -> str | None:
    def fault(is_chosen: Callable[[exp.Expr], bool]) -> str | None:
        try:
            bind(strict(root, is_chosen))
        except duckdb.Error as error:
            return str(error)
        return None

    tests = list(_tests(root))
    # Usually one binding clears them all. Another fault may hide this one, so each is then tried.
    for test in tests[:_MOST_TRIED] if tests and fault(lambda _: True) else ():
        if _MIXED.search(fault(test.__eq__) or "") and not fault(lambda _: False):
            return test.transform(_as_typed).sql("duckdb", comments=False)[:200]
    return None


def _as_typed(node: exp.Expr) -> exp.Expr:
    """Take off the macros that the rewriting of another dialect has put round a value."""
    while isinstance(node, exp.Anonymous) and node.name.lower().startswith("dialect_"):
        node = node.expressions[0]
    return node


def _tests(root: exp.Expr) -> Iterator[exp.Expr]:
    """Yield the tests that might mix types. Quoted texts take the first operand's type."""
    for node in root.walk():
        found = operands(node)
        if not all(each.is_string for each in found[1:]):
            fractions = (each for each in node.find_all(exp.Literal) if each.is_number)
            is_whole = all(each.is_int for each in fractions)
            if not (is_whole and isinstance(found[0].unnest(), _PIECES)):
                yield node
        elif _joined_on(node):
            yield node


def operands(node: exp.Expr) -> list[exp.Expr]:
    """Return what a node tests for equality, or nothing if it is no such test."""
    if isinstance(node.parent, exp.Pivot):
        return []
    if isinstance(node, _EQUALITIES):
        return [node.this, node.expression]
    if isinstance(node, exp.In) and not node.args.get("field"):
        return [node.this, *node.expressions, *filter(None, [node.args.get("query")])]
    if isinstance(node, exp.Case) and node.this:
        return [node.this, *(branch.this for branch in node.args["ifs"])]
    return []


def _joined_on(node: exp.Expr) -> list[str]:
    """Return the columns of a join's USING. Of a natural join's, only `label` can be guessed."""
    if not isinstance(node, exp.Join):
        return []
    using = node.args.get("using") or ()
    return ["label"] if node.method == "NATURAL" else [name.name for name in using]


def strict(root: exp.Expr, is_chosen: Callable[[exp.Expr], bool]) -> str:
    """Return the text of a query in which the chosen tests bind only for a common type."""
    root = root.copy()
    for node in [each for each in root.walk() if operands(each) or _joined_on(each)][::-1]:
        if not is_chosen(node):
            continue
        if isinstance(node, exp.Join):
            _make_join_strict(node)
        else:
            _make_strict(node, operands(node))
    return root.sql("duckdb", comments=False)


def _make_join_strict(join: exp.Join) -> None:
    """Compare each column that a join is on with that of the joined table, in a `coalesce`."""
    if (select := join.parent_select) and (table := join.this.alias_or_name):
        for name in _joined_on(join):
            both = [exp.column(name, of, quoted=True) for of in (None, table)]
            select.where(_common(list(both)).is_(exp.null()), copy=False)


def _make_strict(node: exp.Expr, compared: list[exp.Expr]) -> None:
    """Put the operands of a test in a `coalesce`, which binds only if they have a common type."""
    if isinstance(compared[0], exp.Tuple):
        rows = [each.expressions for each in compared if isinstance(each, exp.Tuple)]
        if len(rows) == len(compared):
            columns = (_common(list(column)).is_(exp.null()) for column in zip(*rows, strict=False))
            node.replace(exp.paren(exp.and_(*columns)))
    elif isinstance(node, exp.Case):
        node.set("this", _common(compared))
    elif isinstance(node, exp.Nullif):
        node.replace(_common(compared))
    else:
        node.replace(exp.paren(_common(compared).is_(exp.null())))


def _common(compared: list[exp.Expr]) -> exp.Expr:
    return exp.Anonymous(this="coalesce", expressions=list(map(_one_value, compared)))


def _one_value(operand: exp.Expr) -> exp.Expr:
    """A copy of an operand; for ANY or ALL, one of the values that it ranges over."""
    if not isinstance(operand, (exp.Any, exp.All)):
        return operand.copy()
    values = operand.this.copy()
    if isinstance(values, exp.Query):
        return exp.paren(values)
    return exp.Anonymous(this="list_first", expressions=[values])
