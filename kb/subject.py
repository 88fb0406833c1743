"""What a subject declares to the rest of the system: its games, lookups, tables and checks.

A `Subject` is all that shared code knows of a game. From it come the routes, commands, pages,
search, batches and `cgtkb verify`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib import import_module
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from kb.core.budget import DEFAULT_SECONDS
from kb.core.errors import BadInput, Error
from kb.core.limits import check_text
from kb.text import jsontext
from kb.text.lists import SeveralInputs, separate_lines
from kb.text.report import Facts, Math, Report, basis_row

if TYPE_CHECKING:
    from pathlib import Path

    from kb.drawing.picture import Picture
    from kb.own_results import OwnResults
    from kb.store.datasets import DatasetFile, Store

# Each is a package of `kb`, with a module `subject`. Menus list them in this order.
SUBJECT_NAMES = ("sylver", "groups", "misere", "nim")

# An East Asian keyboard types digits, letters and brackets in their full-width forms.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

Question = TypeVar("Question")
Answer = TypeVar("Answer")
Row = Mapping[str, Any]


@dataclass(frozen=True)
class Parameter:
    """A named text that a lookup takes.

    On the command line one with a `separator` may be given in several pieces, which that joins.
    Unless it `affects_stored` answers, a lookup's join is used even when it is given.
    """

    name: str
    description: str
    example: str
    required: bool = True
    separator: str | None = None
    affects_stored: bool = True

    @property
    def is_flag(self) -> bool:
        """Whether its value is true or false."""
        return self.example in ("true", "false")


class Joined(NamedTuple):
    """The answers to some of many texts: their places among those, and a column for each field.

    A column holds the field's values, or is `jsontext.Written`. One that is left out holds None.
    """

    places: Sequence[int]
    fields: Mapping[str, Sequence[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Lookup(Generic[Question, Answer]):
    """One kind of question. Its answer is a dataclass with a `basis`.

    `parse` and `stored` are quick and run in the server's threads. `compute` may take the seconds
    that it is given, so the server sends it to a worker, and gives `unfinished` if that is lost.
    `upload` names the parameter, if any, that is the text of a file and may be sent by POST.
    Lines that could each be the first parameter are refused as a list, unless `parse` itself
    tells a list from one input on several lines, as `reads_lines` says.
    With `searches_on_request` the budget is 0 by default, and is spent whatever is stored.
    `joined` takes many distinct values of the first parameter, from a list or a column in SQL, and
    answers at once any that it can, as `stored` would. `kb.answers` asks for the rest one by one.

    Its command is named for its route and has the usual budget, unless `command` and
    `command_seconds` say otherwise. With `latex` the command can print an answer as LaTeX.
    """

    route: str
    summary: str
    parameters: tuple[Parameter, ...]
    answer_type: type[Answer]
    parse: Callable[..., Question]
    stored: Callable[[Store, Question], Answer | None]
    compute: Callable[[Store, Question, float], Answer]
    unfinished: Callable[[Question, str], Answer]
    upload: str | None = None
    reads_lines: bool = False
    searches_on_request: bool = False
    joined: Callable[[Store, Sequence[str]], Joined] | None = None
    command: str | None = None
    command_seconds: float | None = None
    latex: Callable[[Answer], str] | None = None

    @property
    def command_name(self) -> str:
        """Its name on the command line."""
        return self.command or self.route.replace("/", "-")

    @property
    def default_seconds(self) -> float:
        """The budget when none is given."""
        return 0 if self.searches_on_request else DEFAULT_SECONDS

    @property
    def example(self) -> dict[str, str]:
        """Arguments to try: the first parameter, and those that are required."""
        first, *rest = self.parameters
        return {each.name: each.example for each in (first, *filter(attrgetter("required"), rest))}

    def question(self, arguments: Mapping[str, str]) -> Question:
        """Check the arguments' sizes, and parse them."""
        for parameter in self.parameters:
            if parameter.required and parameter.name not in arguments:
                raise BadInput(
                    f"the parameter {parameter.name} is missing; it is {parameter.description}, "
                    f"as in {parameter.name}={parameter.example}"
                )
            if parameter.name in arguments and parameter.name != self.upload:
                check_text(arguments[parameter.name], f"the parameter {parameter.name}")
        first = self.parameters[0].name
        if not self.reads_lines and first != self.upload and "\n" in arguments.get(first, ""):
            lines = separate_lines(arguments[first])
            if len(lines) > 1 and sum(self.takes(line, arguments) for line in lines[:4]) > 1:
                raise SeveralInputs.counting(len(lines))
        texts = [arguments.get(parameter.name) for parameter in self.parameters]
        return self.parse(
            *[x.translate(_FULL_WIDTH) if x and not x.isascii() else x for x in texts]
        )

    def takes(self, text: str, others: Mapping[str, str] | None = None) -> bool:
        """Whether a text can be read as the first parameter."""
        try:
            self.question({**(others or {}), self.parameters[0].name: text})
        except Error:
            return False
        return True

    def read(self, question: Question, store: Store, seconds: float) -> Answer | None:
        """The stored answer, unless there is none or the budget asks for a search."""
        return None if self.searches_on_request and seconds > 0 else self.stored(store, question)

    def answer(
        self,
        question: Question,
        store: Store,
        seconds: float,
        elsewhere: Callable[[Lookup[Question, Answer], Question, float], Answer] | None = None,
    ) -> Answer:
        """Read the answer if it is stored. Else compute it, here or by `elsewhere`."""
        if (answer := self.read(question, store, seconds)) is not None:
            return answer
        if elsewhere:
            return elsewhere(self, question, seconds)
        return self.compute(store, question, seconds)


@dataclass(frozen=True, eq=False, repr=False)
class SqlFunction:
    """A Python function on texts that SQL can call. An argument of another type is cast to text.

    `defaults` are the values of the last parameters, which a call may leave out. A function that
    `reads_store` is given the knowledge base's Store before them all. One that `takes_vectors` is
    given a list for each parameter, and returns a list with each row's value or Error. Either way
    it sees no NULL, and seldom the same row twice in one query.
    """

    name: str
    parameters: tuple[str, ...]
    returns: str
    function: Callable[..., object]
    defaults: tuple[str, ...] = ()
    reads_store: bool = False
    takes_vectors: bool = False

    @property
    def signatures(self) -> list[tuple[str, ...]]:
        """Each list of parameters that a call may give, the shortest first."""
        most = len(self.parameters)
        return [self.parameters[:n] for n in range(most - len(self.defaults), most + 1)]


class Included(NamedTuple):
    """Rows of a built table that a derived one shows too: their query, number and fingerprint."""

    select: str
    row_count: int
    fingerprint: str


class Rows(NamedTuple):
    """What a derived table holds now.

    `faults` name the files that it leaves out. `remark` ends its statement of coverage.
    """

    rows: Sequence[tuple[Any, ...]]
    unknown: int = 0
    faults: Sequence[str] = ()
    remark: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class DerivedTable:
    """A derived table, which no loader builds: it shows the user's own work, or what ships.

    `dataset` names its file in sql/schema/. `state` takes the knowledge base's folder, and gives a
    value that changes whenever the rows may have. It is asked before every query, so it is quick.
    """

    dataset: str
    table: str
    statement: str
    rows: Callable[[Store], Rows]
    state: Callable[[Path], object] = lambda folder: None
    included: Callable[[Store], Sequence[Included]] = lambda store: ()
    is_users: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Label:
    """A kind of text that names a subject's object in a query's result.

    `fits` takes a cell's text and its column's name. The text is then a value for the first
    parameter of the lookup at `route`, if that is set. `latex_sql` names a file under sql/ with an
    expression of `$text` that gives the same as `latex`, or NULL. Large exports are quicker by it.
    `notebook_latex` is for a notebook's formulas, if they need other commands than a paper does.
    """

    fits: Callable[[str, str], bool]
    latex: Callable[[str], str]
    route: str | None
    latex_sql: str | None = None
    notebook_latex: Callable[[str], str] | None = None


class Link(NamedTuple):
    """A question to link to: a lookup's route, and its arguments."""

    route: str
    arguments: Mapping[str, str]


class Recheck(NamedTuple):
    """A way to work out a table's rows again from the definitions, for `cgtkb verify`.

    The columns in `key` name a row. `expected` gives the value that each column should have, for
    as many columns as plain code can afford. It raises OverBudget when that leaves out the verdict.
    One that is `by_solver` proves the row again instead, within the current time budget.
    """

    key: tuple[str, ...]
    expected: Callable[[Row], Row]
    by_solver: bool = False


def provided(condition: bool, stored: object, otherwise: str) -> object:
    """Return the stored value if `condition` holds, and else a text that will not match it.

    It is the expected value of a column that a recheck tests but does not compute.
    """
    return stored if condition else otherwise


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SearchHints:
    """How the search box tells one game's objects from another's. Each is a regular expression.

    A text that starts with one of `names` is for this game alone. One that `unlike` matches in full
    is not offered to its parser, which may be lenient. When no parser takes a text that starts as
    `like` does, this game's refusal is shown first. `respell` is applied before parsing.
    One of `phrases` may stand first or last in a text that names the game, and sets arguments.
    One of `own_phrases` does so too, and itself names the game.
    """

    names: str | None = None
    unlike: str | None = None
    like: str | None = None
    respell: Callable[[str], str] = str
    phrases: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    own_phrases: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class ColumnReader:
    """How a filter or a saved query reads a column's value, in any spelling that a lookup takes.

    `function` names an SQL function that gives the stored spelling. `spell` does so in Python, and
    must be quick. `through` names a column that identifies the same object, on which equality is
    tested instead. `order` is SQL for the key that labels are sorted by, with `$label` in it.
    `meanings` say in a menu what each of its usual values stands for.
    """

    function: str | None = None
    spell: Callable[[str], str] = str
    through: str | None = None
    order: str | None = None
    meanings: Mapping[str, str] = field(default_factory=dict)


# For a column of capital letters, such as outcomes.
LETTERS = ColumnReader(spell=str.upper)


def _is_named(pattern: str, table: str, column: str) -> bool:
    return fnmatchcase(f"{table}.{column}" if "." in pattern else column, pattern)


class FigureKind(NamedTuple):
    """One of the figures of a game's objects.

    `draw` takes an answer and the arguments given, and runs within a budget. `options` are the
    arguments that it or the lookup reads. `asks` are what the lookup needs for the figure.
    Unless it `needs_verdicts`, the lookup is given no time.
    """

    name: str
    draw: Callable[[Any, Mapping[str, str]], Picture]
    options: tuple[Parameter, ...] = ()
    asks: Mapping[str, str] = {}
    needs_verdicts: bool = True


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Game:
    """A kind of object that one text names: a position, a group, a form.

    Each game has a page and a place in the menu, and is known to search and to batches.
    """

    lookup: Lookup[Any, Any]
    title: str
    # As in "a position of Sylver Coinage".
    noun: str
    rules: str
    # Texts to try, each with a remark.
    examples: tuple[tuple[str, str], ...]
    # The position from which its Play button starts, if its page can be played on.
    first_game: str | None = None
    # The name in the menu, and the words above the text box.
    short_title: str | None = None
    prompt: str | None = None
    # A table that no game lists belongs to its subject's first game.
    tables: tuple[str, ...] = ()
    # By COLUMN or TABLE.COLUMN, with * for any text. A function's name is short for its reader.
    column_readers: Mapping[str, ColumnReader | str] = field(default_factory=dict)
    # The columns that a page shows first, of a table or of a batch's answer, named in the same way.
    chief_columns: tuple[str, ...] = ()
    search: SearchHints = SearchHints()
    # The first is the one that `cgtkb figure` draws by default.
    figures: tuple[FigureKind, ...] = ()
    # What follows /ROUTE/ in the address of a label's page, if it is not given as an argument.
    path: Callable[[str], str] | None = None
    # Fields of the answer that are longer than a spreadsheet's cell.
    not_in_batch: tuple[str, ...] = ()
    # The other labels that a spreadsheet would have turned into a number, such as 16.10 for 16.1.
    lost_zeros: Callable[[str], list[str]] = lambda number: []
    # The question that a list of integers in a named column stands for, if any.
    link_list: Callable[[list[int], str], Link | None] = lambda numbers, column: None
    # The same for a case of the claim with some id. Else its words are read as `case_column`'s.
    link_case: Callable[[str, str], Link | None] = lambda case, claim: None
    case_column: str = "case"

    @property
    def route(self) -> str:
        """The route of its lookup, and of its page."""
        return self.lookup.route

    @property
    def parameter(self) -> Parameter:
        """The parameter that takes the text of an object."""
        return self.lookup.parameters[0]

    def chief(self, columns: Sequence[str], table: str = "") -> list[str]:
        """Return the columns that a page shows first, in order."""
        found = (
            column
            for pattern in self.chief_columns
            for column in columns
            if _is_named(pattern, table, column)
        )
        return list(dict.fromkeys(found))

    def reader(self, table: str, column: str) -> ColumnReader:
        """The reader of a column of one of its tables. By default a value is taken as typed."""
        for pattern, found in self.column_readers.items():
            if _is_named(pattern, table, column):
                return ColumnReader(found) if isinstance(found, str) else found
        return ColumnReader()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Subject:
    """One package of `kb`, with all that it offers.

    Its saved queries are in sql/queries/NAME/, and a game's claims in sql/claims/ROUTE/.
    """

    name: str
    games: tuple[Game, ...]
    # Each dataset's public tables, the chief one first.
    datasets: Mapping[str, tuple[str, ...]]
    # It returns a Recheck for each table, and is called only by `verify`.
    rechecks: Callable[[], Mapping[str, Recheck]]
    # The lookups that are no game's own, such as the sum of two forms.
    other_lookups: tuple[Lookup[Any, Any], ...] = ()
    functions: tuple[SqlFunction, ...] = ()
    labels: tuple[Label, ...] = ()
    derived_tables: tuple[DerivedTable, ...] = ()
    own_results: OwnResults | None = None
    # By dataset, the indexes that a server makes before anyone asks. Each is a function
    # that the lookups pass to `DatasetFile.derived`.
    preloads: Mapping[str, Sequence[Callable[[DatasetFile], object]]] = field(default_factory=dict)
    # A file of terms, by its path from the root of the project.
    glossary: str | None = None
    # Whether its package has a module `reports`. Otherwise an answer is shown field by field.
    has_reports: bool = False
    # The cap that its lookups work under, if they read `kb.core.memory.current_cap`.
    memory_mb: int | None = None
    # Whether its lookups take positions of rulesets, so that their commands take --rules.
    reads_rulesets: bool = False

    def report(self, shown: Any, math: Math) -> Report:
        """Return the report on one of the subject's objects or answers."""
        if self.has_reports:
            report: Report = import_module(f"kb.{self.name}.reports").report(shown, math)
            return report
        fields = vars(shown) | dict([basis_row(shown.basis)])
        texts = {name: x if isinstance(x, str) else jsontext.dumps(x) for name, x in fields.items()}
        return Report([Facts([(name.replace("_", " "), text) for name, text in texts.items()])])

    @property
    def lookups(self) -> tuple[Lookup[Any, Any], ...]:
        """Every lookup, the games' own first."""
        return (*(game.lookup for game in self.games), *self.other_lookups)

    @property
    def readable(self) -> dict[str, tuple[str, ...]]:
        """The tables of each dataset, whether a loader builds it or it is derived."""
        return {**self.datasets, **{each.dataset: (each.table,) for each in self.derived_tables}}

    def game_of(self, table: str) -> Game:
        """The game that one of its tables is listed under."""
        return next((game for game in self.games if table in game.tables), self.games[0])


def load(name: str) -> Subject:
    """The declaration of one subject, without importing the others."""
    subject: Subject = import_module(f"kb.{name}.subject").SUBJECT
    return subject
