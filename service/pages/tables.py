"""Browsing a table. `?genus__ge=5&outcome=P&_sort=-genus` filters and sorts it."""

from flask import Response, request

from kb.core.errors import BadInput, Error, NotBuilt, NotFound, quoted
from kb.query.browse import paging
from kb.query.browse.filters import TESTS, Filter, Selection
from kb.query.export import formats
from kb.query.export.formats import Export
from kb.query.overview import TableInfo, overview
from kb.query.query import Query
from kb.registry import DATASET_OF_TABLE, GAME_OF_TABLE
from kb.text.flags import whole_number
from kb.text.messages import did_you_mean
from service.backend import Backend
from service.http import downloads
from service.http.responses import STATUS
from service.pages.addresses import Address, go_to
from service.pages.cells import Result
from service.pages.rendering import render

_SIZE, _LARGEST_SIZE = 50, 1_000
_FORM_FIELDS = ("_column", "_test", "_value")
_LAST = "end"


def index(backend: Backend) -> Response:
    """The page that lists the tables."""
    return render("tables.html", overview=overview(backend.store))


def table(backend: Backend, name: str) -> Response:
    """The page of one table's rows, or their download."""
    if name == "coverage":
        go_to("/tables")
    found, pairs = _table(backend, name), _pairs()
    given = {key: value for key, value in pairs if key.startswith("_")}
    filters = [_filter(key, value) for key, value in pairs if key not in given]
    sort = given.get("_sort", "").strip()
    kept = {"_sort": sort or None, "_size": given.get("_size") or None}
    if "_column" in given:
        go_to(_address(name, _from_the_form(pairs)).but(**kept))
    selection = Selection(found, tuple(filters), sort.removeprefix("-") or None, sort[:1] == "-")
    here, screen, sql, failure = _address(name, filters).but(**kept), None, None, None
    try:
        sql = selection.sql
        if "_format" in given:
            wanted = Export(Query(sql, {}), formats.named(given["_format"]))
            return downloads.export(backend, wanted, name)
        size = whole_number(given, "_size", _SIZE, _LARGEST_SIZE)
        seconds = backend.settings.query_seconds
        screen = paging.screen(backend.short_pool, selection, _place(given), size, seconds)
    except Error as error:
        failure = error

    def at(place: paging.Place) -> Address:
        if place.backward:
            return here.but(_before=_LAST if place.anchor is None else place.anchor)
        return here.but(_after=place.anchor)

    return render(
        "table.html",
        STATUS[failure.code] if failure else 200,
        table=found,
        selection=selection,
        here=here,
        screen=screen,
        result=screen and Result.of(screen.page),
        places=_places(found),
        at=at,
        last=here.but(_before=_LAST),
        sql=sql,
        error=failure,
        tests=TESTS,
        # No table is a sequence, which is all that a b-file can hold.
        formats=[each for each in formats.FORMATS.values() if each.name != "bfile"],
    )


def _table(backend: Backend, name: str) -> TableInfo:
    if name not in DATASET_OF_TABLE:
        raise NotFound(f"there is no table {quoted(name)}{did_you_mean(name, DATASET_OF_TABLE)}")
    backend.store.open(DATASET_OF_TABLE[name])
    for each in overview(backend.store, [DATASET_OF_TABLE[name]]).tables:
        if each.table_name == name:
            return each
    raise NotBuilt(f"the table {name} is not built; run: cgtkb build {DATASET_OF_TABLE[name]}")


def _places(found: TableInfo) -> list[int]:
    """The indices of a table's columns, with those first that say what a row is and who wins."""
    names = [each.name for each in found.columns]
    chief = GAME_OF_TABLE[found.table_name].chief(names, found.table_name)
    return [names.index(name) for name in dict.fromkeys([*chief, *names])]


def _pairs() -> list[tuple[str, str]]:
    """The URL's parameters as pairs, since a column may be tested more than once."""
    try:
        return list(request.args.items(multi=True))
    except UnicodeDecodeError:
        raise BadInput("the URL's parameters are not UTF-8") from None


def _filter(key: str, value: str) -> Filter:
    column, _, test = key.partition("__")
    return Filter(column, test or "eq", value)


def _from_the_form(pairs: list[tuple[str, str]]) -> list[Filter]:
    """The filters in the form. A row with no column, or without a needed value, is dropped."""
    fields = ([value for key, value in pairs if key == name] for name in _FORM_FIELDS)
    return [
        Filter(column, test, value.strip())
        for column, test, value in zip(*fields, strict=False)
        if column and (value.strip() or test in ("null", "notnull"))
    ]


def _address(name: str, filters: list[Filter]) -> Address:
    values: dict[str, list[str]] = {}
    for each in filters:
        key = each.column if each.test == "eq" else f"{each.column}__{each.test}"
        values.setdefault(key, []).append(each.value)
    return Address(f"/tables/{name}", values)


def _place(given: dict[str, str]) -> paging.Place:
    if given.get("_before") == _LAST:
        return paging.Place(backward=True)
    for name in "_after", "_before":
        if given.get(name):
            return paging.Place(whole_number(given, name, 0, 10**15, least=0), name == "_before")
    return paging.Place()
