"""Reading a search: the words that pick a page, around an object to look up.

Words are taken off the two ends of the text until a lookup's own parser accepts what is left. They
come from what is declared anyway: a game's names and phrases, a lookup's route, and the glossary.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from kb.core import limits
from kb.core.errors import BadInput, Error, NotFound, TooLarge
from kb.registry import GAMES, SUBJECTS
from kb.subject import Game, Lookup, SearchHints
from service.pages import glossary

_GAP = r"(?:\s*+[:,]\s*+|\s++)"
# The words that any question may have, which pick no page.
_FILLER = (
    "the|an?|of|to|in|on|for|is|are|what(?:['’]s)?|who|wins?|winning|moves?|after|game|solve"
    "|show|find|look up|report"
)
_MOST_PHRASES, _LONGEST_PHRASE = 8, 80


@dataclass(frozen=True)
class Reading:
    """A lookup that takes a text: it is a value for the first parameter of the lookup at `route`.

    `others` are the other arguments that the text's words set, as `misère` does before `Nim`.
    """

    route: str
    text: str
    others: Mapping[str, str]
    question: object


@dataclass(frozen=True)
class Refusal:
    """A lookup that rejects a search text. `is_likely` says that the text seems meant for it."""

    route: str
    error: Error
    is_likely: bool


class _Phrase(NamedTuple):
    """Words that may stand first or last, whether they pick a page, and the arguments they set."""

    pattern: str
    picks: bool
    sets: Mapping[str, str] = {}


@dataclass(frozen=True)
class _Rest:
    """What is left of a text once some phrases are taken off, and what those phrases said."""

    text: str
    is_picked: bool = False
    others: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _Page:
    """The page of a lookup that takes one text, with the phrases that may stand around that."""

    lookup: Lookup[Any, Any]
    hints: SearchHints
    phrases: tuple[_Phrase, ...]

    def is_unlike(self, text: str) -> bool:
        """Whether a text is one that the parser might take, but that nobody would mean for it."""
        return bool(self.hints.unlike and re.fullmatch(self.hints.unlike, text.strip()))

    def read(self, rest: _Rest, asked: Mapping[str, str], is_likely: bool) -> Reading | Refusal:
        """Give a text to the parser, with those of the arguments `asked` that phrases could set."""
        lookup, spelling = self.lookup, self.hints.respell(rest.text.strip())
        # Spaces at the ends may be the empty squares of a board. A name may lack its brackets.
        respelled = [each for each in (rest.text, *_calls(spelling)) if each != spelling]
        if respelled and not lookup.takes(spelling):
            spelling = next(filter(lookup.takes, respelled), spelling)
        settable = {name for each in self.hints.own_phrases.values() for name in each}
        given = {name: value for name, value in asked.items() if name in settable}
        given |= rest.others
        try:
            question = lookup.question({**given, lookup.parameters[0].name: spelling})
        except (BadInput, NotFound, TooLarge) as error:
            return Refusal(lookup.route, error, is_likely)
        return Reading(lookup.route, spelling, given, question)


def readings(
    typed: str, asked: Mapping[str, str] | None = None, *, has_words: bool = True
) -> tuple[list[Reading], list[Refusal]]:
    """What the lookups' parsers say of a text. Unless it `has_words`, all of it is the object.

    >>> [each.route for each in readings("4 5 11")[0]], readings("nim 4 5 11")[0][0].text
    (['sylver', 'nim'], '4 5 11')
    """
    limits.check_text(typed, "the text")
    asked, text = asked or {}, typed.strip().rstrip("? ")
    picked, refused = _by_words(text, asked) if has_words else ([], [])
    if picked:
        return picked, []
    unnamed = [rest.text for rest in _rests(text, _merged(_common_phrases()))] if has_words else []
    first = _by_look(typed, asked)
    for each in [] if first[0] else [text] * (text != typed.strip()) + unnamed:
        if found := _by_look(each, asked)[0]:
            return found, []
    return first if first[0] or not refused else ([], refused)


def _by_words(text: str, asked: Mapping[str, str]) -> tuple[list[Reading], list[Refusal]]:
    """The readings of the pages that the text's words pick, or else the refusal of the likeliest.

    In `misère Nim 3 4 5` two games are named, and the one that leaves the least is meant.
    """
    tried: list[tuple[int, Reading | Refusal]] = []
    for page in _pages().values():
        for rest in _rests(text, page.phrases):
            # Only a name in front forces a text on a game: `4 5 11 misère` is no sum of integers.
            is_unlike = text.startswith(rest.text) and page.is_unlike(rest.text)
            if rest.is_picked and not is_unlike:
                tried.append((len(rest.text), page.read(rest, asked, is_likely=True)))
                if isinstance(tried[-1][1], Reading):
                    break
    tried.sort(key=lambda each: each[0])
    found = [(size, each) for size, each in tried if isinstance(each, Reading)]
    least = [each for size, each in found if size == found[0][0]]
    return least, [each for _, each in tried if isinstance(each, Refusal)][:1]


def _by_look(text: str, asked: Mapping[str, str]) -> tuple[list[Reading], list[Refusal]]:
    """What each game says of a text that names none. If all refuse, it may be another object."""
    # The first game has the look of any number, so a later one overrides it.
    alike = [g for g in GAMES.values() if g.search.like and re.match(g.search.like, text.strip())]
    tried = [
        page.read(_Rest(text), asked, is_likely=[game] == alike[-1:])
        for route, game in GAMES.items()
        if not (page := _pages()[route]).is_unlike(text)
    ]
    if has_words_only(text) or any(isinstance(each, Reading) for each in tried):
        others = []
    else:
        # The page of a universe is the lookup that is named for its parameter.
        others = [
            page.read(_Rest(text), asked, is_likely=False)
            for route, page in _pages().items()
            if route.endswith(f"/{page.lookup.parameters[0].name}")
        ]
    found = [each for each in tried + others if isinstance(each, Reading)]
    return found, [each for each in tried if isinstance(each, Refusal)]


def has_words_only(text: str) -> bool:
    """Whether a text is short, and has no sign but those of a sentence."""
    return bool(re.fullmatch(r"[\w\s'’./,?-]{1,200}", text))


def _rests(text: str, phrases: tuple[_Phrase, ...]) -> Iterator[_Rest]:
    """Take phrases off one at a time, the longest first, and yield what each leaves."""
    rest = _Rest(text)
    for _ in range(_MOST_PHRASES):
        if not (cuts := [(left, each) for each in phrases if (left := _without(each, rest.text))]):
            return
        left, phrase = min(cuts, key=lambda cut: (len(cut[0]), not cut[1].sets, not cut[1].picks))
        rest = _Rest(left, rest.is_picked or phrase.picks, {**rest.others, **phrase.sets})
        yield rest


def _without(phrase: _Phrase, text: str) -> str:
    """What is left of a text that starts or ends with a phrase, or else the empty text."""
    if found := re.match(rf"(?i)(?:{phrase.pattern}){_GAP}", text):
        return text[found.end() :]
    ending = re.compile(rf"(?i)(?<![\s,]){_GAP}(?:{phrase.pattern})$")
    found = ending.search(text, max(0, len(text) - _LONGEST_PHRASE))
    return text[: found.start()] if found else ""


def _calls(text: str) -> list[str]:
    """The ways to write a name that is followed by numbers, with those in brackets.

    >>> _calls("domineering 3 4")
    ['domineering(3 4)', 'domineering(3,4)']
    """
    if not (found := re.fullmatch(r"([A-Za-z_]{2,}) +(\S.{0,200})", text)):
        return []
    return [f"{found[1]}({inside})" for inside in (found[2], re.sub(r"\b +\b", ",", found[2]))]


@cache
def _common_phrases() -> tuple[_Phrase, ...]:
    """The fillers, and the terms of all games. A rule of play is neither: it changes the answer."""
    rules = "|".join(phrase for game in GAMES.values() for phrase in game.search.phrases)
    return (_Phrase(_FILLER, picks=False), *_terms("games", picks=False, but=rules))


def _terms(section: str, picks: bool, but: str = "") -> list[_Phrase]:
    """A phrase for each name of each term, unless it matches `but`.

    `genus of 4 5` asks about an object, but `genus 5` and `star 2` do not. So a term needs its
    preposition, unless it says which game is to be played on the object.
    """
    return [
        _Phrase(
            "[- ]".join(map(re.escape, re.split("[- ]", name)))
            + ("" if term.sets else "s? (?:of|for|in)"),
            picks,
            term.sets,
        )
        for each in glossary.sections()
        if each.id == section
        for term in each.terms
        for name in (term.name, *term.also)
        if not re.fullmatch(but, name.lower())
    ]


def _merged(phrases: Iterable[_Phrase]) -> tuple[_Phrase, ...]:
    """Join the phrases that mean the same into one pattern, in which the longest comes first."""
    alike: dict[tuple[bool, tuple[tuple[str, str], ...]], list[str]] = {}
    for each in sorted(phrases, key=lambda each: (each.pattern == _FILLER, -len(each.pattern))):
        alike.setdefault((each.picks, tuple(each.sets.items())), []).append(each.pattern)
    return tuple(
        _Phrase("|".join(all_), picks, dict(sets)) for (picks, sets), all_ in alike.items()
    )


def _names(game: Game, picks: bool) -> _Phrase:
    return _Phrase(game.search.names or re.escape(game.route), picks)


@cache
def _pages() -> dict[str, _Page]:
    """Each page that a search can lead to, by its lookup's route."""
    pages = {}
    for subject in SUBJECTS:
        terms = _terms(subject.name, picks=True)
        for game in subject.games:
            hints = game.search
            phrases = [
                _names(game, picks=True),
                *(_Phrase(words, False, sets) for words, sets in hints.phrases.items()),
                *(_Phrase(words, True, sets) for words, sets in hints.own_phrases.items()),
            ]
            pages[game.route] = _Page(
                game.lookup, hints, _merged([*phrases, *terms, *_common_phrases()])
            )
        for lookup in subject.other_lookups:
            if not any(each.required for each in lookup.parameters[1:]):
                own = _Phrase(re.escape(lookup.route.rpartition("/")[2]), picks=True)
                phrases = [own, _names(subject.games[0], picks=False), *_common_phrases()]
                pages[lookup.route] = _Page(lookup, SearchHints(), _merged(phrases))
    return pages
