"""Playing by following links. The whole state of a game is in the address.

`move` asks for a move, and is answered by a redirect to the position that it leaves. With
`vs=service` the best reply is made as well. `start` then recalls where the game began, `moves` the
moves so far, and `lost` whether the service's last move was from a proved P-position.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self, TypeVar

from kb.core.errors import BadInput, quoted
from kb.registry import GAMES
from service.pages.addresses import Address, go_to, keeping, typed

BEST = "best"
_PLAYERS = {"you": "You", "service": "The service"}
_UNNAMED = "The player to move", "The player who moved last"
# Each link repeats the position and the moves, so a long position gets fewer links, and a long
# game forgets its first moves.
_LINK_CHARACTERS = 1_000_000
_LONGEST_RECALLED = 2_000
_FORGOTTEN = "..."


class Playable(Protocol):
    """A position that a page can play from. A move is a short text.

    `outcome` is N if the player to move wins, and P if that player loses.
    """

    @property
    def address(self) -> Address: ...
    @property
    def label(self) -> str: ...
    @property
    def rule(self) -> str: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def outcome(self) -> str | None: ...
    def best(self) -> str: ...
    def after(self, move: str) -> Self:
        """Return the position after a move. Raises BadInput unless the move is legal."""

    def words(self, move: str) -> str:
        """What a player did, as in `named 6`."""

    def at(self, label: str) -> Address:
        """The address of the position with another `label`, under the same rule."""


_Game = TypeVar("_Game", bound=Playable)


class _Move(NamedTuple):
    player: str
    text: str


@dataclass(frozen=True)
class GameInPlay:
    """What a page shows of a game in play, and the links to move by.

    `address` is the position's alone, and `here` adds the opponent and the moves so far. `start`
    is where the game began, if that is known. `story` tells the last round, and `moves` them all.
    """

    address: Address
    here: Address
    start: Address | None
    against_service: bool
    is_over: bool
    rule: str
    story: str
    moves: list[str]
    is_recalled_whole: bool
    ending: str

    @property
    def room(self) -> int:
        """The most moves that may be links."""
        return _LINK_CHARACTERS // (len(str(self.here)) + 25)

    @property
    def first(self) -> Address | None:
        """The position that the game's Play button starts from, under the reader's settings."""
        game = GAMES[self.address.path.split("/")[1]]
        return keeping(typed(game.route, game.first_game)) if game.first_game else None

    def move(self, move: object) -> str:
        """The address that makes a move, and stays at the board."""
        return f"{self.here.but(move=move)}#play"

    def afresh(self, address: Address) -> str:
        """The address of another position: a new game there, if one is being played."""
        return f"{address.but(vs='service')}#play" if self.against_service else str(address)

    def under(self, **rule: object) -> Address:
        """The address of this game under another rule. One that has ended starts again."""
        if self.is_over and self.start:
            return self.start.but(**rule, vs="service")
        return self.here.but(**rule, lost=None)


def play(
    game: _Game,
    given: Mapping[str, str],
    is_proved: Callable[[_Game], bool] = lambda game: True,
    players: tuple[str, str] = _UNNAMED,
) -> GameInPlay:
    """The state of play for a page. If a move is asked for, make it and redirect.

    `is_proved` says whether a position's outcome is more than a source's word. `players` names
    the player to move, and the other.
    """
    names = ("vs", "start", "moves", "lost") if _against_service(given) else ()
    state = {name: given[name] for name in names if name in given}
    if "move" in given:
        go_to(_after(game, given["move"].strip(), state, is_proved))
    moves = _moves(state.get("moves", ""))
    told = [f"{_PLAYERS[player]} {game.words(text)}." for player, text in moves]
    story = told[-2:] if [each.player for each in moves[-2:]] == list(_PLAYERS) else told[-1:]
    if "lost" in state and not game.is_over and game.outcome != "P":
        story.append(f"It {'had' if state['lost'] == 'true' else 'found'} no winning move.")
    return GameInPlay(
        address=game.address,
        here=game.address.but(**state),
        start=game.at(state["start"]) if "start" in state else None,
        against_service=bool(state),
        is_over=game.is_over,
        rule=game.rule,
        story=" ".join(story),
        moves=told,
        is_recalled_whole=not state.get("moves", "").startswith(_FORGOTTEN),
        ending=_ending(game.outcome, moves, players) if game.is_over and game.outcome else "",
    )


def _against_service(given: Mapping[str, str]) -> bool:
    if (opponent := given.get("vs", "")) not in ("", "service"):
        raise BadInput(f"vs must be service, or be left out, not {quoted(opponent)}")
    return bool(opponent)


def _ending(outcome: str, moves: list[_Move], players: tuple[str, str]) -> str:
    if not moves:
        return f"{players[outcome == 'P']} has won."
    return "You win." if (outcome == "P") == (moves[-1].player == "you") else "The service wins."


def _moves(text: str) -> list[_Move]:
    """Read the argument `moves`.

    >>> _moves("...;you:1:0;service:2:3")
    [_Move(player='you', text='1:0'), _Move(player='service', text='2:3')]
    """
    found = re.findall(r"(?s)(?:^|;)(you|service):(.*?)(?=;you:|;service:|\Z)", text)
    return [_Move(*each) for each in found]


def _recalled(before: str, made: list[_Move]) -> str:
    """Return the argument `moves` with the latest round added."""
    earlier = [":".join(each) for each in _moves(before)]
    is_cut = before.startswith(_FORGOTTEN)
    while sum(map(len, earlier)) > _LONGEST_RECALLED:
        earlier, is_cut = earlier[1:], True
    return ";".join([*[_FORGOTTEN] * is_cut, *earlier, *map(":".join, made)])


def _after(
    game: _Game, move: str, state: Mapping[str, str], is_proved: Callable[[_Game], bool]
) -> str:
    """Make a move, and the service's reply if it is playing. Return the address that they leave."""
    if game.is_over:
        raise BadInput("the game is over, so there is no move to make")
    start = state.get("start")
    if "moves" not in state and len(game.label) <= _LONGEST_RECALLED:
        start = game.label
    made, lost = [], None
    if move != BEST:
        game = game.after(move)
        made.append(_Move("you", move))
    if move == BEST or (state and not game.is_over):
        lost = "true" if game.outcome == "P" and is_proved(game) else "false"
        made.append(_Move("service", game.best()))
        game = game.after(made[-1].text)
    if not state:
        return str(game.address)
    moves = _recalled(state.get("moves", ""), made)
    return f"{game.address.but(vs='service', start=start, moves=moves, lost=lost)}#play"
