"""The address of each page, and redirects to it from other spellings."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NoReturn
from urllib.parse import quote, urlencode

from flask import abort, redirect, request

from kb.registry import GAMES, LOOKUPS
from kb.subject import Link

# Servers refuse a request line of 64 KB, and a page may hold thousands of links.
LONGEST_LINK = 8_000
LONGEST_ADDRESS = 60_000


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
    path = GAMES[route].path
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
