"""The export formats that are plain lines of text: Markdown, the OEIS's b-file, GAP and Sage."""

import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import cast

from kb.core.errors import BadInput, quoted
from kb.query.execution import BoundQuery
from kb.query.export import rows
from kb.query.export.rows import Value
from kb.store.quoting import literal

# An underscore inside a word, as in nim_value, marks nothing.
_MARKUP = re.compile(r"[\\`*|~$]|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(\[]")
_RARE = r"[\\`~$_\]&<>\x00-\x1f]"
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": "&#10;", "\r": "&#13;"})


def write_markdown(bound: BoundQuery, path: Path) -> int:
    """Write the table, and return its number of rows."""
    rules = ["---:" if rows.is_number(kind) else "---" for kind in bound.types]
    heads = [[_cell(name), rule] for name, rule in zip(bound.columns, rules, strict=True)]
    bars, count = ["| "] + [" | "] * (len(rules) - 1), 0
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(rows.joined(heads, bars, " |"))
        for columns in rows.format_cells(bound, _CELL_FORMAT):
            file.write(rows.joined(columns, bars, " |"))
            count += len(columns[0])
        # Indented lines are code, in which nothing is markup.
        file.writelines(f"\n    {line}".rstrip(" ") for line in rows.provenance(bound))
        file.write("\n")
    return count


def _text_in_sql(text: str) -> str:
    """Return the SQL that escapes a text for Markdown.

    Nearly every text has no markup but the bars and stars of a form.
    """
    escaped = f"replace(replace({text}, '|', '\\|'), '*', '\\*')"
    return f"CASE WHEN NOT regexp_matches({text}, {literal(_RARE)}) THEN {escaped} END"


def _cell(value: Value, column: str = "") -> str:
    r"""A value as text in which nothing is markup.

    >>> print(_cell("{0|*} <b>"))
    {0\|\*} &lt;b&gt;
    """
    text = value if isinstance(value, str) else formatted(value)
    return _MARKUP.sub(r"\\\g<0>", text).translate(_ENTITIES)


def formatted(value: Value) -> str:
    """Write a value as JSON would, with integers of any size."""
    if isinstance(value, list):
        return f"[{', '.join(map(formatted, value))}]"
    if isinstance(value, dict):
        fields = (f"{formatted(name)}: {formatted(item)}" for name, item in value.items())
        return f"{{{', '.join(fields)}}}"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, int) and not isinstance(value, bool):
        return rows.digits(value)
    return json.dumps(value, ensure_ascii=False)


_CELL_FORMAT = rows.CellFormat(_cell, _text_in_sql, quote="", null="null")


def write_bfile(bound: BoundQuery, path: Path) -> int:
    """Write a b-file, and return its number of terms. It appears only if every row is accepted."""
    if (count := len(bound.columns)) != 2:
        raise BadInput(f"a b-file needs two columns, n and a(n), and this result has {count}")
    for name, kind in zip(bound.columns, bound.types, strict=True):
        if not rows.is_integer(kind):
            raise BadInput(
                f"a b-file needs two integer columns, and {quoted(name)} is {str(kind)[:40]}"
            )
    draft = path.with_suffix(".draft")
    # The OEIS takes ASCII alone.
    comments = (f"# {line}".encode("ascii", "backslashreplace") for line in rows.provenance(bound))
    count = rows.write_lines(draft, map(bytes.decode, comments), _terms(bound), ())
    draft.replace(path)
    return count


def _terms(bound: BoundQuery) -> Iterator[str]:
    before = None
    for number, row in enumerate(rows.rows(bound), 1):
        if None in row:
            name = quoted(bound.columns[row.index(None)])
            raise BadInput(f"a b-file holds no null, and {name} is null in row {number:,}")
        n, term = cast(list[int], row)
        if before is not None and n != before + 1:
            raise BadInput(
                f"a b-file needs consecutive indices, and in row {number:,} the index "
                f"{rows.digits(n)[:40]} follows {rows.digits(before)[:40]}; "
                "order by the first column, and fill any gap"
            )
        before = n
        yield f"{rows.digits(n)} {rows.digits(term)}"


@dataclass(frozen=True)
class _Language:
    """How a language spells values, as templates. A decimal becomes an exact fraction."""

    assignment: str
    end: str
    constants: Mapping[bool | None, str]
    text: Callable[[str], str]
    real: Callable[[float], str]
    record: str
    field: str

    def write(self, bound: BoundQuery, path: Path) -> int:
        head = [
            # Python would obey a comment that names an encoding, on either of the first two lines.
            "# Sets columns to the names of the columns, and data to a list of rows.",
            "#",
            # In GAP a backslash joins the next line to a comment.
            *(f"# {line}".rstrip("\\ ") for line in rows.provenance(bound)),
            f"columns {self.assignment} {self.spell(list(bound.columns))}{self.end}",
            f"data {self.assignment} [",
        ]
        body = (f"{self.spell(row)}," for row in rows.rows(bound))
        return rows.write_lines(path, head, body, [f"]{self.end}"])

    def spell(self, value: Value) -> str:
        if value is None or isinstance(value, bool):
            return self.constants[value]
        if isinstance(value, int):
            return rows.digits(value)
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, list):
            return f"[{', '.join(map(self.spell, value))}]"
        if isinstance(value, Decimal):
            return "{}/{}".format(*value.as_integer_ratio())
        if isinstance(value, float):
            return self.real(value)
        fields = (self.field.format(self.text(k), self.spell(item)) for k, item in value.items())
        return self.record.format(", ".join(fields))


def _gap_text(text: str) -> str:
    r"""A text as a GAP string.

    >>> print(_gap_text('a "b"\n'))
    "a \042b\042\012"
    """
    return '"' + re.sub(r'[\0-\37"\\\177]', lambda found: f"\\{ord(found[0]):03o}", text) + '"'


def _gap_real(number: float) -> str:
    if not math.isfinite(number):
        return {math.inf: "1./0.", -math.inf: "-1./0."}.get(number, "0./0.")
    # GAP reads 1e+20 as a name; it needs the point.
    return re.sub(r"^(-?[0-9]+)e", r"\1.e", repr(number))


def _sage_real(number: float) -> str:
    return repr(number) if math.isfinite(number) else f"float('{number}')"


write_gap = _Language(
    assignment=":=",
    end=";;",
    constants={None: "fail", True: "true", False: "false"},
    text=_gap_text,
    real=_gap_real,
    record="rec({})",
    field="({}) := {}",
).write

write_sage = _Language(
    assignment="=",
    end="",
    constants={None: "None", True: "True", False: "False"},
    text=ascii,
    real=_sage_real,
    record="{{{}}}",
    field="{}: {}",
).write
