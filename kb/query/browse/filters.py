"""The filters and the sort of a table's page, and the query that they amount to."""

import re
from dataclasses import dataclass

from kb.core import limits
from kb.core.errors import BadInput, TooLarge, quoted
from kb.query.overview import Column, TableInfo
from kb.registry import FUNCTIONS, GAME_OF_TABLE
from kb.store.quoting import identifier, literal
from kb.subject import ColumnReader
from kb.text import brackets
from kb.text.flags import truth
from kb.text.messages import did_you_mean

MOST_FILTERS = 20

TESTS = {
    "eq": "=",
    "ne": "≠",
    "lt": "<",
    "le": "≤",
    "gt": ">",
    "ge": "≥",
    "in": "is one of",
    "has": "contains",
    "lacks": "does not contain",
    "size": "has length",
    "null": "is null",
    "notnull": "is not null",
}
_OPERATORS = {"eq": "=", "ne": "IS DISTINCT FROM", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_PLAIN_NAME = re.compile("[a-z_][a-z0-9_]*")
_RESERVED = ("group", "order", "left", "right", "table", "column", "case", "check", "end")


@dataclass(frozen=True)
class Filter:
    """A test on one column. `test` is a key of TESTS, and `value` is as it was typed."""

    column: str
    test: str
    value: str = ""


@dataclass(frozen=True)
class Selection:
    """The rows of a table that pass some filters, in some order."""

    table: TableInfo
    filters: tuple[Filter, ...] = ()
    sort: str | None = None
    descending: bool = False

    def column(self, name: str) -> Column:
        """The table's column of this name. Raises BadInput if there is none."""
        known = {each.name: each for each in self.table.columns}
        if name not in known:
            raise BadInput(
                f"the table {self.table.table_name} has no column {quoted(name)}"
                f"{did_you_mean(name, known)}"
            )
        return known[name]

    @property
    def conditions(self) -> list[str]:
        """The filters as SQL conditions. Raises BadInput for one that does not suit its column."""
        if len(self.filters) > MOST_FILTERS:
            raise TooLarge(f"there are more than {MOST_FILTERS} filters, which is the limit")
        return [self._condition(each) for each in self.filters]

    @property
    def sql(self) -> str:
        """The query as a person would write it."""
        lines = ["SELECT *", f"FROM {_name(self.table.table_name)}"]
        if conditions := self.conditions:
            lines.append("WHERE " + "\n  AND ".join(conditions))
        if self.sort:
            # Ties keep the stored order, as they do on the page.
            order = f"{self.sort_key}{' DESC' * self.descending}"
            lines.append(f"ORDER BY {order}, row_number() OVER ()")
        return "\n".join(lines)

    @property
    def sort_key(self) -> str:
        """The SQL expression that the rows are sorted by."""
        column = self.column(self.sort or "")
        return self._key(column, _name(column.name))

    def _reader(self, column: Column) -> ColumnReader:
        return GAME_OF_TABLE[self.table.table_name].reader(self.table.table_name, column.name)

    def _key(self, column: Column, label: str) -> str:
        order = self._reader(column).order if column.type == "VARCHAR" else None
        return order.replace("$label", label) if order else label

    def _inequality(self, column: Column, operator: str, text: str) -> str:
        reader, name = self._reader(column), _name(column.name)
        value = self._value(column, column.type, text)
        if column.type == "VARCHAR" and (reader.function or reader.through):
            if not reader.order:
                raise BadInput(
                    f"the values of {column.name} have no order, so only equality is tested"
                )
            unknown = literal(f"{quoted(text)} has no label to compare with")
            value = f"coalesce({value}, error({unknown}))"
        return f"{self._key(column, name)} {operator} {self._key(column, value)}"

    def _condition(self, wanted: Filter) -> str:
        column, test = self.column(wanted.column), wanted.test
        through = self._reader(column).through
        if test in ("eq", "ne", "in") and any(each.name == through for each in self.table.columns):
            column = self.column(through or "")
        name, kind, text = _name(column.name), column.type, wanted.value.strip()
        limits.check_text(text, f"the value for {column.name}")
        if test not in TESTS:
            raise BadInput(f"there is no test {quoted(test)}; they are {', '.join(TESTS)}")
        if test in ("null", "notnull"):
            return f"{name} IS {'NOT ' * (test == 'notnull')}NULL"
        if test in ("lt", "le", "gt", "ge"):
            return self._inequality(column, _OPERATORS[test], text)
        if test in _OPERATORS:
            return f"{name} {_OPERATORS[test]} {self._value(column, kind, text)}"
        if test == "in":
            values = (self._value(column, kind, item) for item in _items(text, kind) or [""])
            return f"{name} IN ({', '.join(values)})"
        if not kind.endswith("[]") and kind != "VARCHAR":
            raise BadInput(f"the test “{TESTS[test]}” is for lists and texts, and not for {name}")
        if test == "size":
            return f"len({name}) = {_integer(text, f'the length of {name}')}"
        if kind == "VARCHAR":
            return f"{'NOT ' * (test == 'lacks')}contains({name}, {literal(text)})"
        items = [self._value(column, kind[:-2], item) for item in _items(text, kind[:-2]) or [""]]
        negation = "NOT " * (test == "lacks")
        return " AND ".join(f"{negation}list_contains({name}, {item})" for item in items)

    def _value(self, column: Column, kind: str, text: str) -> str:
        """A constant of the column's own type, so that no filter fails to match in silence."""
        reader = self._reader(column)
        if reader.function and FUNCTIONS[reader.function].returns == kind:
            return f"{reader.function}({literal(text)})"
        if kind.endswith("[]"):
            inside = text[1:-1] if re.fullmatch(r"\[.*\]|\{[0-9,\s]*\}|\(.*\)", text) else text
            items = (self._value(column, kind[:-2], item) for item in _items(inside, kind[:-2]))
            return f"[{', '.join(items)}]"
        if "INT" in kind:
            return _integer(text, f"a value of {column.name}")
        if kind == "BOOLEAN":
            return str(truth(text, f"a value of {column.name}")).lower()
        return literal(reader.spell(text))


def _name(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) and name not in _RESERVED else identifier(name)


def _integer(text: str, what: str) -> str:
    if not re.fullmatch("[-+]?[0-9]{1,18}", text):
        raise BadInput(f"{what} is an integer of at most 18 digits, not {quoted(text)}")
    return str(int(text))


def _items(text: str, kind: str) -> list[str]:
    """The entries of a list. A comma inside brackets separates nothing, and a space only numbers.

    >>> _items("{2,3}, {4,5,11}", "VARCHAR"), _items("2 3,4", "INTEGER")
    (['{2,3}', '{4,5,11}'], ['2', '3', '4'])
    """
    items = brackets.split(text, ",; \t\n" if kind.endswith(("INTEGER", "INT")) else ",;")
    if len(items) > limits.NUMBERS:
        raise TooLarge(f"a filter lists more than {limits.NUMBERS:,} values, which is the limit")
    return list(filter(None, items))
