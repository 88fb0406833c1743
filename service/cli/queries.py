"""The commands `sql`, `export` and `query`."""

from pathlib import Path
from typing import Annotated

import typer

from kb.core.errors import BadInput
from kb.query.export.formats import FORMATS, LatexStyle
from kb.query.query import DEFAULT_ROWS, DIALECTS, Query
from kb.store.folder import locate
from kb.text import jsontext
from service.cli.options import MEMORY_MB, Dir, Json, Memory, assigned
from service.cli.output import note, print_columns, reporting_errors

_Text = Annotated[str | None, typer.Argument(metavar="QUERY", help="One query.")]
_File = Annotated[
    Path | None, typer.Option(help="Read the query from this file, or from standard input for -.")
]
_Parameters = Annotated[
    list[str] | None,
    typer.Option("--param", metavar="NAME=VALUE", help="The value of $NAME. Repeat it for each."),
]
_Dialect = Annotated[str, typer.Option(help=f"One of {', '.join(DIALECTS)}.")]
_Format = Annotated[str, typer.Option("--format", help=f"table, or one of {', '.join(FORMATS)}.")]
_Limit = Annotated[
    str | None,
    typer.Option(
        metavar="N",
        help=f"The most rows. [default: {DEFAULT_ROWS} for a table or --json, else every row]",
    ),
]
_Fit = Annotated[
    bool, typer.Option(help="For LaTeX: whether to fit the table to an article's page.")
]
_MathHeadings = Annotated[
    bool, typer.Option("--math-headings", help="For LaTeX: set $...$ in a heading as mathematics.")
]
_OUT = "The file to write. Its extension gives the format."


def sql(
    text: _Text = None,
    file: _File = None,
    form: _Format = "table",
    parameters: _Parameters = None,
    dialect: _Dialect = DIALECTS[0],
    limit: _Limit = None,
    fit: _Fit = True,
    math_headings: _MathHeadings = False,
    memory: Memory = MEMORY_MB,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Run a query and print its rows."""
    from service.cli import results

    style = LatexStyle(fit, math_headings)
    with reporting_errors(as_json), results.one_worker(folder, memory) as pool:
        results.show(pool, _given(text, file, parameters, dialect), form, limit, as_json, style)


def export(
    out: Annotated[Path, typer.Option(help=_OUT)],
    text: _Text = None,
    file: _File = None,
    form: Annotated[
        str | None,
        typer.Option("--format", help="The format, when the extension does not give it."),
    ] = None,
    parameters: _Parameters = None,
    dialect: _Dialect = DIALECTS[0],
    fit: _Fit = True,
    math_headings: _MathHeadings = False,
    memory: Memory = MEMORY_MB,
    folder: Dir = None,
) -> None:
    """Write a query's whole result to a file. A failure leaves an existing file as it was."""
    from service.cli import results

    style = LatexStyle(fit, math_headings)
    with reporting_errors():
        given = _given(text, file, parameters, dialect)
        results.save(folder, memory, given, out, form, style, file)


def _given(
    text: str | None, file: Path | None, parameters: list[str] | None, dialect: str
) -> Query:
    from kb.query.saved import files, queries

    if text is None and file:
        return queries.query_in(file, assigned(parameters), dialect)
    if text is None or file:
        raise BadInput("give the query either as an argument or in a --file")
    if files.is_file_name(text) and len(text.split()) == 1:
        raise BadInput(f"to run the query in a file, write --file {text}")
    return Query.of(text, assigned(parameters), dialect)


def query(
    name: Annotated[
        str | None,
        typer.Argument(
            help="A saved query, or a file that ends in .sql. Without it, they are listed."
        ),
    ] = None,
    parameters: _Parameters = None,
    form: _Format = "table",
    out: Annotated[Path | None, typer.Option(help=_OUT)] = None,
    limit: _Limit = None,
    show_sql: Annotated[
        bool, typer.Option("--sql", help="Print the query and its parameters, and run nothing.")
    ] = False,
    fit: _Fit = True,
    math_headings: _MathHeadings = False,
    memory: Memory = MEMORY_MB,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Run a saved query, or list them."""
    from kb.query.saved import files, queries
    from service.cli import results

    style = LatexStyle(fit, math_headings)
    with reporting_errors(as_json):
        if name is None:
            _list_saved(locate(folder), as_json)
            return
        is_file = files.is_file_name(name)
        chosen = queries.in_file(Path(name)) if is_file else queries.named(name, locate(folder))
        bound = chosen.query(assigned(parameters))
        if show_sql:
            print(f"-- {chosen.title}. {chosen.description}")
            for each in chosen.parameters:
                print(f"-- ${each.name} ({each.type}, default {each.default}): {each.description}")
            print(chosen.sql)
        elif out is None:
            with results.one_worker(folder, memory) as pool:
                results.show(pool, bound, form, limit, as_json, style)
        elif as_json or limit is not None:
            raise BadInput(
                "--out writes the whole result to a file, so it takes no --json or --limit"
            )
        else:
            asked, source = None if form == "table" else form, Path(name) if is_file else None
            results.save(folder, memory, bound, out, asked, style, source)


def _list_saved(folder: Path, as_json: bool) -> None:
    from kb.query.saved.queries import saved_queries

    listed = list(saved_queries(folder).values())
    if as_json:
        print(jsontext.dumps({"queries": listed}))
        return
    print_columns(
        [
            (each.name, each.title, " ".join(f"{p.name}={p.default}" for p in each.parameters))
            for each in listed
            if not each.error
        ]
    )
    for each in listed:
        if each.error:
            note(f"error: {each.error}")
