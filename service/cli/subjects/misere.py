"""The commands of misère forms."""

from pathlib import Path
from typing import Annotated

import typer

from kb.core.budget import DEFAULT_SECONDS
from kb.core.errors import BadInput
from kb.misere.lookups.problems.group import GROUP_TERMS
from kb.misere.lookups.sets import SET_TERMS
from kb.misere.lookups.subject import COMPARE, FORM, GROUP, SET, SUM, UNIVERSE
from kb.text import workbook
from service.cli.lookups import look_up
from service.cli.options import Budget, Dir, Json
from service.cli.output import reporting_errors
from service.cli.subjects import misere_text

_G = Annotated[str, typer.Argument(help="A form, as in '{0|*}' or -2.")]
_UNIVERSES = "M, B, E, D1, D, or as in 'D({.|0,-1})', 'D(B, {.|2})' or 'pf(E)'."
_H = Annotated[str, typer.Argument(help="Another form.")]


def misere(
    form: Annotated[list[str], typer.Argument(help="As in '{0|*}', -1 or 'domineering(2,4)'.")],
    universe: Annotated[
        str | None, typer.Option(help="One more universe, as in 'D({.|0,-1})' or 'pf(E)'.")
    ] = None,
    budget: Budget = DEFAULT_SECONDS,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Look up a game form in misère play."""
    arguments = {"form": " ".join(form), "universe": universe}
    look_up(FORM, arguments, misere_text.print_form, budget, as_json, folder)


def misere_sum(
    g: _G, h: _H, budget: Budget = DEFAULT_SECONDS, as_json: Json = False, folder: Dir = None
) -> None:
    """Play the sum of two misère forms, and say which lemmas predict its outcome."""
    look_up(SUM, {"g": g, "h": h}, misere_text.print_sum, budget, as_json, folder)


def misere_compare(
    g: _G,
    h: _H,
    universe: Annotated[str | None, typer.Argument(help=_UNIVERSES)] = None,
    named: Annotated[str | None, typer.Option("--universe", help="The same, as a flag.")] = None,
    budget: Budget = DEFAULT_SECONDS,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Compare two misère forms modulo a universe."""
    with reporting_errors(as_json):
        if universe and named:
            raise BadInput("the universe is given twice")
    arguments = {"g": g, "h": h, "universe": universe or named}
    look_up(COMPARE, arguments, misere_text.print_comparison, budget, as_json, folder)


def misere_set(
    forms: Annotated[list[str] | None, typer.Argument(help="The forms of the set.")] = None,
    file: Annotated[Path | None, typer.Option(help="More forms, one a line; - for input.")] = None,
    terms: Annotated[int, typer.Option(help="The most terms in a sum.")] = SET_TERMS,
    conjugates: Annotated[bool, typer.Option("--conjugates", help="Add each conjugate.")] = False,
    g: Annotated[str | None, typer.Option("--g", help="A form to compare modulo the set.")] = None,
    h: Annotated[str | None, typer.Option("--h", help="The form to compare it with.")] = None,
    budget: Budget = DEFAULT_SECONDS,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Try outcome-stability, integer-invertibility, Property X and P-free closure on a set."""
    with reporting_errors(as_json):
        texts = [*(forms or []), *([workbook.read_text(file)] if file else [])]
    arguments = {"forms": "\n".join(texts), "terms": str(terms), "conjugates": str(conjugates)}
    look_up(SET, {**arguments, "g": g, "h": h}, misere_text.print_set, budget, as_json, folder)


def misere_group(
    universe: Annotated[str, typer.Argument(help="D1, E, B, or as in 'D({.|0,-1})'.")],
    terms: Annotated[int, typer.Option(help="The most terms in a sum.")] = GROUP_TERMS,
    generators: Annotated[
        list[str] | None,
        typer.Option(help="Invertible forms to take instead, with commas between."),
    ] = None,
    invertible: Annotated[
        bool, typer.Option("--invertible", help="Take all invertible values of day 2.")
    ] = False,
    budget: Budget = 60,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Bound the group that the P-free misère values of day 2, or others, generate."""
    arguments = {"universe": universe, "terms": str(terms), "invertible": str(invertible)}
    arguments["generators"] = "\n".join(generators or [])
    look_up(GROUP, arguments, misere_text.print_group, budget, as_json, folder)


def misere_universe(
    universe: Annotated[list[str], typer.Argument(help=_UNIVERSES)],
    budget: Budget = 60,
    as_json: Json = False,
    folder: Dir = None,
) -> None:
    """Report on a misère universe: its values of day 2, and whether invertible means P-free."""
    arguments = {"universe": " ".join(universe)}
    look_up(UNIVERSE, arguments, misere_text.print_universe, budget, as_json, folder)


COMMANDS = (misere, misere_sum, misere_compare, misere_set, misere_group, misere_universe)
