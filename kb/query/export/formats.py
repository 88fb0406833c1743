"""The export formats."""

from dataclasses import dataclass
from pathlib import Path

from kb.core.errors import BadInput, quoted
from kb.query.query import Query


@dataclass(frozen=True)
class Format:
    """An export format."""

    name: str
    extension: str
    media_type: str
    title: str

    @property
    def is_text(self) -> bool:
        """Whether it can be printed on a terminal."""
        return self.name not in ("parquet", "xlsx", "bundle")


@dataclass(frozen=True)
class LatexStyle:
    """Whether a LaTeX table is fitted to a page, and `$...$` in a heading is mathematics."""

    fit: bool = True
    math_headings: bool = False


@dataclass(frozen=True)
class Export:
    """A request for a query's result as a file, with at most `limit` rows."""

    query: Query
    form: Format
    limit: int | None = None
    style: LatexStyle = LatexStyle()

    def __post_init__(self) -> None:
        if self.form.name == "bundle" and self.limit is not None:
            raise BadInput(
                "a bundle holds every row of its query; put a LIMIT in the query instead"
            )


_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS = {
    each.name: each
    for each in (
        Format("csv", ".csv", "text/csv; charset=utf-8", "CSV"),
        Format("tsv", ".tsv", "text/tab-separated-values; charset=utf-8", "TSV"),
        Format("json", ".json", "application/json", "JSON"),
        Format("jsonl", ".jsonl", "application/jsonl", "JSON Lines"),
        Format("parquet", ".parquet", "application/vnd.apache.parquet", "Parquet"),
        Format("xlsx", ".xlsx", _WORKBOOK, "Excel"),
        Format("latex", ".tex", "application/x-tex; charset=utf-8", "LaTeX"),
        Format("markdown", ".md", "text/markdown; charset=utf-8", "Markdown"),
        Format("bfile", ".txt", "text/plain; charset=utf-8", "OEIS b-file"),
        Format("gap", ".g", "text/x-gap; charset=utf-8", "GAP"),
        Format("sage", ".sage", "text/x-sage; charset=utf-8", "Sage"),
        Format("bundle", ".zip", "application/zip", "citable bundle"),
    )
}


def named(name: str) -> Format:
    """The format with this name."""
    if name.lower() not in FORMATS:
        raise BadInput(f"there is no format {quoted(name)}; the formats are {', '.join(FORMATS)}")
    return FORMATS[name.lower()]


def of_file(path: Path) -> Format:
    """The format that a file's extension stands for."""
    for each in FORMATS.values():
        if path.suffix.lower() == each.extension:
            return each
    extensions = ", ".join(each.extension for each in FORMATS.values())
    raise BadInput(f"the name {quoted(path.name)} gives no format; end it with one of {extensions}")
