"""SQL expressions that carry a value of any DuckDB type into JSON, CSV or Parquet unchanged."""

import re

from duckdb.sqltypes import DuckDBPyType

from kb.store.quoting import literal
from kb.subject import SqlFunction
from kb.text.formulas import FORMULA_STARTS, PLAIN_NUMBER
from kb.text.jsontext import EXACT

_SMALL = {"boolean", "tinyint", "smallint", "integer", "utinyint", "usmallint", "uinteger", "null"}
_WIDE = {"bigint", "ubigint", "hugeint", "uhugeint", "bignum"}
_NESTED = {"list", "array", "struct", "tuple", "map", "union", "variant"}

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[^\s,:\[\]{}"]+')
_JSON_SCALAR = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_UNWRITABLE_TYPE = re.compile(r"""'[^']*'|"[^"]*"|\b(U?HUGEINT|BIGNUM)(?=$|[\[,)])""")


def _exact_json(text: str) -> str:
    """Quote what DuckDB's JSON leaves bare but a reader would round or reject.

    >>> _exact_json('[1, 9007199254740993, NaN, "NaN"]')
    '[1, "9007199254740993", "NaN", "NaN"]'
    """

    def mend(token: re.Match[str]) -> str:
        word = token[0]
        digits = word.removeprefix("-")
        inexact = digits.isdigit() and (len(digits) > 16 or int(digits) > EXACT)
        bare = word[0] == '"' or (_JSON_SCALAR.fullmatch(word) and not inexact)
        return word if bare else f'"{word}"'

    return _JSON_TOKEN.sub(mend, text)


EXACT_JSON = SqlFunction("exact_json", ("text",), "VARCHAR", _exact_json)


def for_json(cell: str, kind: DuckDBPyType) -> str:
    """The expression for a cell in JSON. Integers past 2^53, NaN and infinities become strings."""
    if _is_structured(kind) and not _is_exact(kind):
        return f"CAST(exact_json(json(to_json({cell}))) AS JSON)"
    as_text = f"to_json(CAST({cell} AS VARCHAR))"
    if kind.id in _WIDE or (kind.id == "decimal" and dict(kind.children)["scale"] == 0):
        number = f"TRY_CAST({cell} AS BIGINT)"
        if kind.id == "bignum":
            number = f"TRY_CAST(CAST({cell} AS VARCHAR) AS BIGINT)"
        return f"if({number} BETWEEN -{EXACT} AND {EXACT}, to_json({number}), {as_text})"
    if kind.id == "decimal":
        same = f"TRY_CAST(CAST(CAST({cell} AS DOUBLE) AS VARCHAR) AS {kind}) = {cell}"
        return f"if({same}, to_json({cell}), {as_text})"
    if kind.id in ("float", "double"):
        spelled = f"to_json(CAST(to_json({cell}) AS VARCHAR))"
        return f"if(isfinite({cell}), to_json({cell}), {spelled})"
    return cell


def for_csv(cell: str, kind: DuckDBPyType) -> str:
    """The expression for a cell in CSV.

    A list or object becomes JSON, and text that a spreadsheet would run gets an apostrophe.
    """
    if kind.id in _SMALL | _WIDE or kind.id == "decimal":
        return cell
    if _is_structured(kind):
        return f"CAST(to_json({for_json(cell, kind)}) AS VARCHAR)"
    text = f"CAST({cell} AS VARCHAR)"
    starts = ", ".join(str(ord(character)) for character in FORMULA_STARTS)
    # DuckDB would plan IN as a join, after which it may write the rows in any order.
    has_start = f"list_position([{starts}], ascii({text})) > 0"
    formula = f"{has_start} AND NOT {text} SIMILAR TO {literal(PLAIN_NUMBER)}"
    return f"if({formula}, '''' || {text}, {text})"


def parquet_type(kind: DuckDBPyType, wide: str = "DECIMAL(38,0)") -> str:
    """The type in which Parquet holds a value, given that for its 128-bit integers.

    Left to DuckDB, such an integer, as any `sum()` is, would silently become a DOUBLE.
    """

    def writable(found: re.Match[str]) -> str:
        return {None: found[0], "BIGNUM": "VARCHAR"}.get(found[1], wide)

    return _UNWRITABLE_TYPE.sub(writable, str(kind))


def _is_structured(kind: DuckDBPyType) -> bool:
    return kind.id in _NESTED or str(kind) == "JSON"


def _is_exact(kind: DuckDBPyType) -> bool:
    """Whether DuckDB's own JSON for the type needs no mending."""
    if kind.id == "list":
        return _is_exact(kind.child)
    return kind.id in _SMALL or str(kind) == "VARCHAR"
