"""A table in GitHub's Markdown, followed by where it is from."""

import json
import re
from decimal import Decimal
from pathlib import Path

from kb.query.execution import BoundQuery
from kb.query.export import rows
from kb.query.export.rows import Value
from kb.store.quoting import literal

# An underscore inside a word, as in nim_value, marks nothing.
_MARKUP = re.compile(r"[\\`*|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]")
_RARE = r"[\\`~$_\]&<>\x00-\x1f]"
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "&#10;", "\r": "&#13;"})


def write(bound: BoundQuery, path: Path) -> int:
    """Write the table, and return its number of rows."""
    rules = ["---:" if rows.is_number(kind) else "---" for kind in bound.types]
    heads = [[_cell(name), rule] for name, rule in zip(bound.columns, rules, strict=True)]
    bars, count = ["| "] + [" | "] * (len(rules) - 1), 0
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(rows.joined(heads, bars, " |"))
        for columns in rows.spelled(bound, _SPELLING):
            file.write(rows.joined(columns, bars, " |"))
            count += len(columns[0])
        # Indented lines are code, in which nothing is markup.
        file.writelines(f"\n    {line}".rstrip(" ") for line in rows.provenance(bound))
        file.write("\n")
    return count


def _text_in_sql(text: str) -> str:
    """Nearly every text has no markup but the bars and stars of a form."""
    escaped = f"replace(replace({text}, '|', '\\|'), '*', '\\*')"
    return f"CASE WHEN NOT regexp_matches({text}, {literal(_RARE)}) THEN {escaped} END"


def _cell(value: Value, column: str = "") -> str:
    r"""A value as text in which nothing is markup.

    >>> print(_cell("{0|*} <b>"))
    {0\|\*} &lt;b&gt;
    """
    text = value if isinstance(value, str) else _spelled(value)
    return _MARKUP.sub(r"\\\g<0>", text).translate(_ENTITIES)


def _spelled(value: Value) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_spelled, value))}]"
    if isinstance(value, dict):
        fields = (f"{_spelled(name)}: {_spelled(item)}" for name, item in value.items())
        return f"{{{', '.join(fields)}}}"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return rows.digits(value)
    return json.dumps(value, ensure_ascii=False)


_SPELLING = rows.Spelling(_cell, _text_in_sql, quote="", null="null")
