"""Drawing the figures that the games declare."""

from collections.abc import Mapping
from os import PathLike

from kb.core.budget import budget, checked_seconds, now
from kb.core.errors import BadInput, quoted
from kb.drawing.picture import Picture
from kb.registry import GAMES, SUBJECT_OF_GAME
from kb.store.datasets import Store
from kb.subject import FigureKind, Game

# How long the drawing may take after the lookup, however short the budget.
_LEAST_SECONDS = 2


def draw(
    subject: str,
    shown: object,
    kind: str | None,
    options: Mapping[str, object],
    seconds: float,
    folder: str | PathLike[str] | None,
) -> Picture:
    """Draw an answer, or an object given by its text or its label. An option of None is unset."""
    game = game_named(subject)
    chosen, lookup, seconds = _kind(game, kind), game.lookup, checked_seconds(seconds)
    given = {name: str(value) for name, value in options.items() if value is not None}
    known = [each.name for each in chosen.options]
    is_answer = isinstance(shown, lookup.answer_type)
    for name in given:
        if name not in known:
            raise BadInput(
                f"the figure {chosen.name} has no option {quoted(name)}; "
                f"it has {', '.join(known) or 'none'}"
            )
        if is_answer and name in (each.name for each in lookup.parameters):
            raise BadInput(f"{name} cannot change an answer; give it to the lookup instead")
    answer = shown
    if not is_answer:
        if shown is not None:
            given[game.parameter.name] = _text(game, shown)
        question = lookup.question({**chosen.asks, **given})
        answer = lookup.answer(question, Store(folder), seconds if chosen.needs_verdicts else 0)
    with budget(max(seconds, _LEAST_SECONDS), now()):
        return chosen.draw(answer, given)


def game_named(name: str) -> Game:
    """The game that has figures and goes by this name, as a route or as a command."""
    drawn = [game for game in GAMES.values() if game.figures]
    for game in drawn:
        if name.lower().replace("è", "e") in (game.route, game.lookup.command_name):
            return game
    names = ", ".join(game.lookup.command_name for game in drawn)
    raise BadInput(f"there are no figures of {quoted(name)}; the subjects are {names}")


def _kind(game: Game, name: str | None) -> FigureKind:
    for each in game.figures:
        if name is None or name.lower() == each.name:
            return each
    names = " and ".join(each.name for each in game.figures)
    raise BadInput(f"{game.noun} has no figure {quoted(name or '')}, only {names}")


def _text(game: Game, shown: object) -> str:
    is_own = type(shown).__module__.startswith(f"kb.{SUBJECT_OF_GAME[game.route].name}.")
    text = getattr(shown, "label", None) if is_own else shown
    if not isinstance(text, (str, int)):
        raise BadInput(
            f"give {game.noun} as a text, or the answer of its lookup, "
            f"and not this {type(shown).__name__}"
        )
    return str(text)
