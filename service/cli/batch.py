"""The command `batch`, which looks up every line of a file."""

import io
import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import click

from kb.batch import inputs, local
from kb.batch.answers import SUBJECTS
from kb.core import atomic
from kb.core.errors import BadInput, quoted
from kb.query.export import formats
from kb.store.folder import output_path
from kb.text.messages import counted
from service.cli import options
from service.cli.output import note, printable, reporting_errors
from service.cli.progress import line_progress

_MOST_NAMED = 25


@click.command()
@click.argument("subject", help=f"One of {', '.join(SUBJECTS)}.")
@click.argument(
    "file",
    type=options.PATH,
    help="One input on each line, as text, .xlsx or .ods; - for standard input.",
)
@click.option(
    "--column",
    "columns",
    metavar="HEADING|N",
    multiple=True,
    help="The column of a wider table that holds the inputs. Several are joined into one.",
)
@options.sheet
@options.flag("--keep-columns", "Keep the table's own columns in the answer.")
@click.option(
    "--select",
    metavar="COLUMNS",
    multiple=True,
    show_default="the chief ones for LaTeX and Markdown, else all",
    help="The columns to write, with commas between.",
)
@click.option("--out", type=options.PATH, help="The file to write. Its extension gives the format.")
@click.option("--format", "form", show_default="csv", help=f"One of {', '.join(formats.FORMATS)}.")
@options.fit
@click.option("--play", help="For nim and notakto: normal or misere.")
@options.flag("--no-citations", "For sylver: rest on no cited result.")
@options.flag("--no-book", "For sylver: use no result from the book.")
@click.option("--convention", help="For group: gap reads Dn as the group of order n.")
@options.parameters("Another parameter of the subject's lookup.")
@options.budget("Seconds to spend on each line whose answer is not stored.")
@options.folder
@options.workers("Lines to compute at once.")
def batch(
    subject: str,
    file: Path,
    columns: tuple[str, ...],
    sheet: str | None,
    keep_columns: bool,
    select: tuple[str, ...],
    out: Path | None,
    form: str | None,
    fit: bool,
    play: str | None,
    no_citations: bool,
    no_book: bool,
    convention: str | None,
    assignments: tuple[str, ...],
    seconds: float,
    folder: Path | None,
    workers: int | None,
) -> None:
    """Answer a list of inputs. A bad line gets its error in its row, and exit status 1."""
    with reporting_errors(), ExitStack() as held:
        flags = {
            "play": play,
            "citations": "false" if no_citations else None,
            "book": "false" if no_book else None,
            "convention": convention,
        }
        given = {name: value for name, value in flags.items() if value is not None}
        for name, value in options.assigned(assignments):
            if given.setdefault(name, value) != value:
                raise BadInput(f"{name} is given two values")
        chosen = formats.of_file(out) if out and not form else formats.named(form or "csv")
        target = output_path(out, folder, [file]) if out else None
        if not (out or chosen.is_text) and sys.stdout.isatty():
            raise BadInput(f"{chosen.name} is not text; redirect the output, or give --out FILE")
        sheets = local.prepare(
            subject,
            file,
            given,
            columns=columns,
            sheet=sheet,
            keep_columns=keep_columns,
            select=select,
            budget=seconds,
            folder=folder,
            workers=workers or os.cpu_count() or 1,
        )
        found, table = held.enter_context(sheets)
        _say_how_it_was_read(found)
        if table.streams(chosen):
            with line_progress(len(found.inputs)) as progress:
                _write(table.lines(found.inputs, progress), target)
            if out:
                note(f"Wrote {counted(len(found.inputs), 'row')} to {out}.")
        else:
            from service.cli import results

            with line_progress(len(found.inputs)) as progress:
                query = table.query(found.inputs, chosen, seconds, progress)
            style = formats.LatexStyle(fit)
            if out:
                results.save(folder, options.MEMORY_MB, query, out, chosen.name, style)
            else:
                with results.one_worker(folder, options.MEMORY_MB, query=query) as pool:
                    results.show(pool, query, chosen.name, None, False, style)
    if not found.inputs:
        note("The file holds no input.")
    if table.failures:
        note(f"{table.failures:,} of {counted(len(found.inputs), 'line')} failed; see their rows.")
        sys.exit(1)


def _write(lines: Iterable[str], target: Path | None) -> None:
    """Write to standard output, or to a file that is replaced only once it is whole."""
    if target:
        atomic.write_whole(target, (line.encode(errors="backslashreplace") for line in lines))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    sys.stdout.writelines(lines)
    sys.stdout.flush()


def _say_how_it_was_read(found: inputs.Inputs) -> None:
    for heading in found.skipped[:_MOST_NAMED]:
        note(f"Line {heading.line} is taken for a title or header: {quoted(heading.text, 60)}")
    if found.comments:
        note(f"Lines skipped as comments: {_some(map(str, found.comments))}.")
    if found.joined:
        note(f"Columns joined into one input: {_some(map(printable, found.joined))}.")


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    rest = len(listed) - _MOST_NAMED
    return ", ".join(listed[:_MOST_NAMED]) + (f", and {rest:,} more" if rest > 0 else "")
