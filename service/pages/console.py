"""The SQL editor and the saved queries. A query that fails is shown again with its error."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flask import Response

from kb.core.errors import Busy, Error
from kb.drawing.chart import Column, Picker, picker
from kb.query import functions
from kb.query.browse import editor
from kb.query.overview import overview
from kb.query.query import DEFAULT_ROWS, DIALECTS, Query
from kb.query.saved import claims, queries
from kb.registry import DATASETS
from kb.text.flags import whole_number
from service.backend import Backend
from service.http import arguments, downloads
from service.http.responses import STATUS
from service.pages.addresses import LONGEST_LINK, Address, api
from service.pages.cells import Result
from service.pages.failures import TITLES
from service.pages.rendering import PICTURE_FILES, download, render, wants_file

MOST_ROWS = 10_000
_LIMITS = (100, DEFAULT_ROWS, MOST_ROWS)
# The dots keep these apart from a saved query's parameters.
_CHART = "chart.x", "chart.y", "scale"
# These steer the page, and are no parameter of a saved query.
_OWN = (*queries.RESERVED, *PICTURE_FILES, *_CHART, "chart.kept")


@dataclass
class _Run:
    """One run of a query on a page, with its result or its error.

    `here` is the shareable address of the result, and `twin` that of its JSON. `chart` has the
    arguments that choose its chart.
    """

    here: Address
    twin: Address
    limit: int = DEFAULT_ROWS
    claim: claims.Claim | None = None
    result: Result | None = None
    chart: dict[str, str] = field(default_factory=dict)
    picker: Picker | None = None
    error: Error | None = None


def sql_editor(backend: Backend) -> Response:
    """The page /sql."""
    given = arguments.read()
    text = given.get("sql", "").replace("\r\n", "\n")
    dialect = given.get("dialect") or DIALECTS[0]
    lowered = {name.lower(): value for name, value in given.items()}
    names = editor.parameter_names(text, dialect)
    values = {name: lowered.get(f"param.{name}") for name in names}
    used = {f"param.{name}": value for name, value in values.items() if value is not None}
    asked = {"sql": text, **used, "dialect": None if dialect == DIALECTS[0] else dialect}
    # The query may list the cases of a claim, which are linked as that claim's page links them.
    claim = given.get("claim") or None
    known = claims.chosen(folder=backend.store.folder) if claim else ()
    listed = next((each for each in known if each.id == claim), None)
    run = _Run(Address("/sql", asked).but(claim=claim), api("sql", **asked), claim=listed)
    is_ready = bool(text.strip()) and None not in values.values()

    def query() -> Query:
        return arguments.query({"sql": text, "dialect": dialect, **used})

    if is_ready and (file := _execute(backend, query, given, run, "cgtkb")):
        return file
    return _page(
        backend,
        "sql.html",
        run,
        text=text if text.strip() else editor.first_query(),
        values=values,
        dialect=dialect,
        dialects=DIALECTS,
    )


def saved_query(backend: Backend, name: str) -> Response:
    """The page of a saved query."""
    given, found = arguments.read(), queries.named(name, backend.store.folder)
    declared = {each.name: given.pop(each.name) for each in found.parameters if each.name in given}
    asked = {key.removeprefix("param."): value for key, value in given.items() if key not in _OWN}
    asked |= declared
    run = _Run(Address(f"/sql/{name}", asked), Address(f"/api/v1/queries/{name}", asked))
    if file := _execute(backend, lambda: found.query(asked.items()), given, run, name):
        return file
    values = {each.name: asked.get(each.name, each.default) for each in found.parameters}
    # The editor gets each value as the query read it, so that it gives the same rows.
    read = found.query(asked.items()).parameters if run.result else values
    editable = Address("/sql", {"sql": found.sql} | {f"param.{k}": v for k, v in read.items()})
    return _page(backend, "saved.html", run, saved=found, values=values, editable=editable)


def _execute(
    backend: Backend, query: Callable[[], Query], given: dict[str, str], run: _Run, name: str
) -> Response | None:
    """Fill in the run, or return the file that was asked for."""
    run.chart = _chart(given, None)
    try:
        run.limit = whole_number(given, "limit", DEFAULT_ROWS, MOST_ROWS, least=0)
        if run.limit != DEFAULT_ROWS:
            run.here, run.twin = run.here.but(limit=run.limit), run.twin.but(limit=run.limit)
        if "format" in given:
            return downloads.export(backend, arguments.export(query(), given), name)
        run.result = Result.of(backend.page(query(), run.limit), run.claim)
        run.chart = _chart(given, run.result)
        run.picker = _picker(run.result, run.chart)
        run.here = run.here.but(**run.chart)
        if wants_file(given):
            drawn = run.picker and run.picker.chart
            return download({"chart": drawn.picture if drawn else None}, given)
    except Error as error:
        run.error = error
    return None


def _chart(given: dict[str, str], result: Result | None) -> dict[str, str]:
    """The choice of chart. One that is kept from the last run lapses if its columns have gone."""
    chosen = {key: given[key] for key in _CHART if given.get(key)}
    axes = {chosen[key] for key in _CHART[:2] if key in chosen}
    return {} if "chart.kept" in given and result and axes - set(result.columns) else chosen


def _picker(result: Result, given: dict[str, str]) -> Picker | None:
    columns = [
        Column(name, [row[place] for row in result.rows], result.numeric[place])
        for place, name in enumerate(result.columns)
    ]
    across, up, scale = map(given.get, _CHART)
    return picker(columns, across, up, scale, result.truncated)


def _page(backend: Backend, template: str, run: _Run, **context: object) -> Response:
    response = render(
        template,
        STATUS[run.error.code] if run.error else 200,
        run=run,
        is_linkable=len(str(run.here)) <= LONGEST_LINK,
        titles=TITLES,
        limits=sorted({*_LIMITS, run.limit}),
        formats=run.result.formats if run.result else (),
        overview=overview(backend.store, DATASETS),
        derived=editor.derived_tables(),
        coverage_columns=editor.coverage_columns(),
        functions=functions.declared().values(),
        queries=queries.saved_queries(backend.store.folder).values(),
        **context,
    )
    if isinstance(run.error, Busy):
        response.headers["Retry-After"] = "5"
    return response
