"""The manual's page on Sylver Coinage's openings 16 and 18, from the book and the citations."""

from collections.abc import Iterable, Iterator
from functools import cache

from kb.core.basis import Basis
from kb.sylver import Position, cited, reports
from kb.sylver.answer import Reply
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.ledger import Ledger

HEADINGS = "move", "answer", "proved by cgtkb", "published by"
NO_SOURCE = "**no source that we know of**"

Row = tuple[int, str, str, str]

_SECTIONS = {
    "The opening 16": Position.of(16),
    "The reply 40 to 16": Position.of(16, 40),
    "The opening 18": Position.of(18),
}
_UP_TO, _MOST_OPEN = 400, 12
# In place of the name of a cited result.
_LISTED = "Sicherman's list"
_CHECKS = {
    None: "yes, with no certificate checked",
    "independent": "yes, checked independently",
}


def blocks() -> Iterator[str | list[Row]]:
    """The page's headings and paragraphs, and the rows of its tables."""
    yield "# Sylver Coinage: the openings 16 and 18"
    yield (
        "These are the two least openings that cgtkb cannot settle. An opening wins if every reply "
        "to it has an *answer*, a move that leaves a P-position. A move is *open* if neither "
        "[the book](sylver.md#the-book) nor a published result that we know of settles it. "
        "`cgtkb replies 16` prints the same from your own knowledge base, and "
        "[a campaign](solving.md#campaigns) works on the open moves."
    )
    yield (
        f"Each table has the settled moves up to {_UP_TO}, less those that lose by a theorem. "
        "*Published by* credits those who published a P-position that settles the move before we "
        "proved one. Each name leads to where we read it, and Sicherman's and Blok's results were "
        "read [at second hand](../data/sylver/README.md). We have not read all that was published, "
        "so a result with no source here may have one."
    )
    for title, position in _SECTIONS.items():
        yield f"## {title}"
        yield _state(position)
        yield rows(position)
    for position in filter(_is_refuted, cited.listed()):
        move = min(shipped.knowledge(citations=False).of(position).wins)
        yield f"Sicherman's list has {position} as P. It is not credited above, since {move} wins."


def rows(position: Position) -> list[Row]:
    """A row for each move that is settled, unless a theorem says that it loses."""
    own, by_theorems, found = _by_the_book(position), Ledger(Knowledge(), position), []
    for reply in Ledger(shipped.knowledge(), position).replies(_UP_TO):
        if reply.status != "open" and by_theorems.reply(reply.move).status != "loses":
            answer = "none: it wins" if reply.status == "wins" else str(reply.answer or "not known")
            proof = _proof(own.reply(reply.move))
            found.append((reply.move, answer, proof, _credit(position.play(reply.move), reply)))
    return found


def _by_the_book(position: Position) -> Ledger:
    return Ledger(shipped.knowledge(citations=False), position)


def _state(position: Position) -> str:
    ledger = Ledger(shipped.knowledge(), position)
    outcome = f"is {ledger.known.outcome}" if ledger.known.outcome else "has an unknown outcome"
    sentences = [f"{position} {outcome}"]
    sentences += [f"{reports.sentence(x)}: {x.basis.detail}" for x in ledger.families()]
    if moves := [str(each.move) for each in ledger.replies(_UP_TO) if each.status == "open"]:
        sentences.append(f"The least open moves are **{', '.join(moves[:_MOST_OPEN])}**")
    if first := _by_the_book(position).first_open:
        sentences.append(f"The book alone settles every move below {first}")
    return " ".join(f"{each}." for each in sentences)


def _proof(reply: Reply) -> str:
    """The weakest check among the entries of the book that settle the move."""
    if reply.status == "open":
        return "no"
    checks = [shipped.entries()[label].checked for label in reply.basis.book]
    return _CHECKS[min(checks, key=list(_CHECKS).index)] if checks else "yes, by a theorem"


def _credit(option: Position, reply: Reply) -> str:
    """Who published our answer, or else another one, or else the option's outcome."""
    known = _published().of(option)
    if not known.basis:
        return NO_SOURCE
    if not known.wins:
        return _links(known.basis.assumes)
    answer = reply.answer if reply.answer and reply.answer in known.wins else min(known.wins)
    facts = _published().of(option.play(answer)).facts
    names = [name for fact in facts for name in fact.basis.assumes]
    return _links(names) + f", with the answer {answer}" * (answer != reply.answer)


def _links(names: Iterable[str]) -> str:
    """The first source of each author, Sicherman's list before the others."""
    names, addresses = list(names), dict[str, str]()
    sources = [cited.LISTED_SOURCE] * (_LISTED in names)
    for source in sources + [cited.results()[name].source for name in names if name != _LISTED]:
        author = source.split()[0].removesuffix(",").removesuffix("'s")
        addresses.setdefault(author, source.split()[-1])
    return ", ".join(f"[{author}]({address})" for author, address in addresses.items())


def _is_refuted(listed: Position) -> bool:
    return shipped.knowledge(citations=False).of(listed).outcome == "N"


@cache
def _published() -> Knowledge:
    """The citations, and Sicherman's list less what the book refutes."""
    listed = (each for each in cited.listed() if not _is_refuted(each))
    facts = (Fact(each, "P", (), Basis("cited", "", (_LISTED,))) for each in listed)
    return shipped.knowledge(book=False).plus(facts)
