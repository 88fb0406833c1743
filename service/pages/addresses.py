"""The address of each page, and redirects to it from other spellings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NoReturn
from urllib.parse import quote, urlencode

from flask import abort, redirect, request

from kb.registry import GAMES, LOOKUPS
from kb.subject import Link

# Servers refuse a request line of 64 KB, and a page may hold thousands of links.
LONGEST_LINK = 8_000
LONGEST_ADDRESS = 60_000
# The arguments that say how any object is to be judged, and not which object it is.
SETTINGS = ("citations", "book", "universe", "play")


@dataclass(frozen=True)
class Address:
    """The path and the arguments of a URL on this site.

    >>> print(Address("/nim", {"heaps": "1,2"}).but(play="misere", move=None))
    /nim?heaps=1,2&play=misere
    """

    path: str
    arguments: Mapping[str, object] = field(default_factory=dict)

    def but(self, **changes: object) -> Address:
        """The address with other arguments. None leaves one out, and a list repeats it."""
        return Address(self.path, {**self.arguments, **changes})

    def __str__(self) -> str:
        given = [
            (name, str(each))
            for name, value in self.arguments.items()
            for each in (value if isinstance(value, list) else [value])
            if each is not None
        ]
        query = urlencode(given, safe=",*:;()/", errors="replace")
        return quote(self.path, safe="/,()", errors="replace") + f"?{query}" * bool(query)


def page_of(route: str, text: str) -> Address:
    """The page of the object that a label names.

    >>> print(page_of("sylver", "{4,5,11}"), page_of("notakto", "X........ ........."))
    /sylver/4,5,11 /notakto?boards=X........+.........
    """
    path = GAMES[route].path if route in GAMES else None
    return Address(f"/{route}/{path(text)}") if path else typed(route, text)


def address_of(link: Link) -> Address:
    """The page that answers a question."""
    if game := GAMES.get(link.route):
        others = dict(link.arguments)
        return page_of(link.route, others.pop(game.parameter.name)).but(**others)
    return Address(f"/{link.route}", link.arguments)


def typed(route: str, text: str) -> Address:
    """An address that leads to the page of an object, however it is spelled."""
    return Address(f"/{route}", {LOOKUPS[route].parameters[0].name: text})


def settings() -> dict[str, str]:
    """The reader's settings: those in the address of the page, if it is a game's."""
    if request.path.split("/")[1] not in GAMES:
        return {}
    return {name: request.args[name] for name in SETTINGS if request.args.get(name)}


def keeping(address: Address, chosen: Mapping[str, str] | None = None) -> Address:
    """An address with those of the settings that its page takes, unless it names them itself.

    They are the reader's own, if none are given.

    >>> print(keeping(page_of("sylver", "{16}"), {"citations": "false", "universe": "E"}))
    /sylver/16?citations=false
    """
    if not (chosen := settings() if chosen is None else chosen):
        return address
    route = address.path[1:] if address.path[1:] in LOOKUPS else address.path.split("/")[1]
    new = {name: value for name, value in chosen.items() if name not in address.arguments}
    return address.but(**{name: value for name, value in new.items() if _takes(route, name, value)})


@lru_cache(maxsize=256)
def _takes(route: str, name: str, value: str) -> bool:
    lookup = LOOKUPS.get(route)
    if not lookup or all(each.name != name for each in lookup.parameters[1:]):
        return False
    first = lookup.parameters[0]
    return len(value) <= LONGEST_LINK and lookup.takes(
        first.example, lookup.example | {name: value}
    )


def api(route: str, **arguments: object) -> Address:
    """The address of a route of the API."""
    return Address(f"/api/v1/{route}", arguments)


def insist_on(address: Address, given: Mapping[str, str]) -> None:
    """Redirect to this address unless it is the one requested. Other arguments are kept."""
    named = address.arguments
    if request.path == address.path and all(given.get(key) == named[key] for key in named):
        return
    target = str(address.but(**{key: text for key, text in given.items() if key not in named}))
    if len(target) <= LONGEST_ADDRESS:
        abort(redirect(target, 301))


def go_to(address: Address | str) -> NoReturn:
    """Abort the view with a redirect."""
    abort(redirect(str(address), 303))
