"""A figure for a paper: one picture, as SVG, TikZ or DOT."""

import os
from os import PathLike
from pathlib import Path

from kb.core.atomic import write_whole
from kb.core.errors import BadInput, quoted
from kb.core.version import __version__
from kb.drawing import dot, svg, tikz
from kb.drawing.picture import Picture

_EXTENSIONS = {".svg": "svg", ".tex": "tikz", ".tikz": "tikz", ".dot": "dot", ".gv": "dot"}


def format_of(path: Path) -> str:
    """The format that a file's name asks for."""
    if (found := _EXTENSIONS.get(path.suffix.lower())) is None:
        raise BadInput(
            f"a figure's file ends in .svg, or .tex for TikZ, or .dot for a graph, "
            f"and {quoted(path.name)} does not"
        )
    return found


class Figure:
    """A picture that can be saved as SVG or TikZ, and as DOT if it is a graph.

    `kb.figure` makes one. Unless `colour` says otherwise, SVG is in colour and TikZ is not.
    """

    def __init__(self, picture: Picture, legend: bool = True, colour: bool | None = None) -> None:
        self._picture, self._legend, self._colour = picture.framed(legend), legend, colour
        self._printed = picture.compact.framed(legend) if picture.compact else self._picture

    @property
    def title(self) -> str:
        """What it shows, in words that could start a caption."""
        return self._picture.title

    @property
    def font_size(self) -> float:
        """The size in points of its ordinary text in TikZ, where it is shrunk to fit a page."""
        return 14 * tikz.scale(self._printed.width, self._printed.height)

    def text(self, format: str) -> str:
        """The text of a file in the format `svg`, `tikz` or `dot`."""
        picture = self._printed if format == "tikz" else self._picture
        drawn = picture.shapes, picture.width, picture.height
        if format == "svg":
            return svg.file(*drawn, picture.title, self._colour is not False)
        if format == "tikz":
            comments = f"{picture.title}. Drawn by cgtkb {__version__}.", *picture.notes
            return tikz.file(*drawn, comments, bool(self._colour))
        if format != "dot":
            raise BadInput(f"a figure's format is svg, tikz or dot, not {quoted(format)}")
        if picture.graph is None:
            raise BadInput("this figure is not a graph, so it has no DOT; use SVG or TikZ")
        legend = picture.graph.key if self._legend else ()
        return dot.file(picture.graph, picture.title, legend)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a file in the format that its name gives: .svg, .tex or .dot."""
        named = Path(path)
        target = Path(os.path.realpath(os.path.expanduser(named)))  # noqa: PTH111
        text = self.text(format_of(named))
        if not target.parent.is_dir():
            raise BadInput(f"there is no folder {named.parent} to write into")
        if target.exists() and not target.is_file():
            raise BadInput(f"{named} is a folder or a device")
        write_whole(target, [text.encode(errors="replace")])

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.text("svg")
