"""The commands `sql`, `export` and `query`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from kb.core.errors import BadInput
from kb.query.export.formats import FORMATS, LatexStyle
from kb.query.query import DEFAULT_ROWS, DIALECTS, Query
from kb.query.saved import files
from kb.store.folder import locate
from kb.text import jsontext
from service.cli import options, results
from service.cli.output import note, print_columns, reporting_errors

_text = click.argument("text", metavar="QUERY", required=False, help="One query.")
_file = click.option(
    "--file", type=options.PATH, help="Read the query from this file, or from standard input for -."
)
_parameters = options.parameters("The value of $NAME. Repeat it for each.")
_dialect = click.option("--dialect", default=DIALECTS[0], help=f"One of {', '.join(DIALECTS)}.")
_format = click.option(
    "--format", "form", default="table", help=f"table, or one of {', '.join(FORMATS)}."
)
_limit = click.option(
    "--limit",
    metavar="N",
    show_default=f"{DEFAULT_ROWS} for a table or --json, else every row",
    help="The most rows.",
)
_OUT = "The file to write. Its extension gives the format."


@click.command(cls=options.FreeText)
@_text
@_file
@_format
@_parameters
@_dialect
@_limit
@options.tables
@options.fit
@options.math_headings
@options.query_memory
@options.as_json
@options.folder
def sql(
    form: str,
    limit: str | None,
    fit: bool,
    math_headings: bool,
    memory: int,
    as_json: bool,
    folder: Path | None,
    **asked: Any,
) -> None:
    """Run a query and print its rows."""
    style = LatexStyle(fit, math_headings)
    with reporting_errors(as_json):
        given = _given(**asked)
        with results.one_worker(folder, memory, query=given) as pool:
            results.show(pool, given, form, limit, as_json, style)


@click.command(cls=options.FreeText)
@_text
@click.option("--out", type=options.PATH, required=True, help=_OUT)
@_file
@click.option("--format", "form", help="The format, when the extension does not give it.")
@_parameters
@_dialect
@options.tables
@options.fit
@options.math_headings
@options.query_memory
@options.folder
def export(
    out: Path,
    form: str | None,
    fit: bool,
    math_headings: bool,
    memory: int,
    folder: Path | None,
    **asked: Any,
) -> None:
    """Write a query's whole result to a file. A failure leaves an existing file as it was."""
    style = LatexStyle(fit, math_headings)
    sources = [asked["file"], *results.files_of(asked["tables"])]
    with reporting_errors():
        results.save(folder, memory, _given(**asked), out, form, style, sources)


def _given(tables: tuple[str, ...], **asked: Any) -> Query:
    return replace(_typed(**asked), tables=results.own_tables(tables))


def _typed(
    text: str | None, file: Path | None, assignments: tuple[str, ...], dialect: str
) -> Query:
    if text is None and file:
        from kb.query.saved import queries  # It imports every subject, which a typed query spares.

        return queries.query_in(file, options.assigned(assignments), dialect)
    if text is None or file:
        raise BadInput("give the query either as an argument or in a --file")
    if files.is_file_name(text) and len(text.split()) == 1:
        raise BadInput(f"to run the query in a file, write --file {text}")
    return Query.of(text, options.assigned(assignments), dialect)


@click.command()
@click.argument(
    "name",
    required=False,
    help="A saved query, or a file that ends in .sql. Without it, they are listed.",
)
@_parameters
@_format
@click.option("--out", type=options.PATH, help=_OUT)
@_limit
@options.flag("--sql", "Print the query and its parameters, and run nothing.", "show_sql")
@options.tables
@options.fit
@options.math_headings
@options.query_memory
@options.as_json
@options.folder
def query(
    name: str | None,
    assignments: tuple[str, ...],
    form: str,
    out: Path | None,
    limit: str | None,
    show_sql: bool,
    tables: tuple[str, ...],
    fit: bool,
    math_headings: bool,
    memory: int,
    as_json: bool,
    folder: Path | None,
) -> None:
    """Run a saved query, or list them."""
    from kb.query.saved import queries

    style = LatexStyle(fit, math_headings)
    with reporting_errors(as_json):
        if name is None:
            _list_saved(locate(folder), as_json)
            return
        is_file = files.is_file_name(name)
        chosen = queries.in_file(Path(name)) if is_file else queries.named(name, locate(folder))
        bound = chosen.query(options.assigned(assignments))
        bound = replace(bound, tables=results.own_tables(tables))
        if show_sql:
            print(f"-- {chosen.title}. {chosen.description}")
            for each in chosen.parameters:
                print(f"-- ${each.name} ({each.type}, default {each.default}): {each.description}")
            print(chosen.sql)
        elif out is None:
            with results.one_worker(folder, memory, query=bound) as pool:
                results.show(pool, bound, form, limit, as_json, style)
        elif as_json or limit is not None:
            raise BadInput(
                "--out writes the whole result to a file, so it takes no --json or --limit"
            )
        else:
            asked, source = None if form == "table" else form, Path(name) if is_file else None
            results.save(
                folder, memory, bound, out, asked, style, [source, *results.files_of(tables)]
            )


def _list_saved(folder: Path, as_json: bool) -> None:
    from kb.query.saved import queries

    listed = list(queries.saved_queries(folder).values())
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
