"""The parser of forms as people type them. The grammar is data/misere/forms.lark."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, cast

from kb import rulesets
from kb.core import resources
from kb.core.errors import BadInput, Error, TooLarge, quoted
from kb.core.limits import NESTING, TEXT_BYTES, check_text
from kb.misere.forms import tokens
from kb.misere.forms.expression import (
    Adjoint,
    Conjugate,
    Expression,
    Integer,
    Known,
    Nimber,
    Number,
    Options,
    Played,
    Step,
    Sum,
    Ups,
    Waiting,
)
from kb.misere.forms.form import STAR, Form, integer
from kb.misere.forms.positions import Position
from kb.rulesets import Ruleset
from kb.rulesets.notation import Value

if TYPE_CHECKING:
    from lark import Lark, Token, Tree, UnexpectedInput
    from lark.parsers.lalr_interactive_parser import InteractiveParser


_ATOMS = {"*": STAR, **{str(n): integer(n) for n in range(-20, 21)}}
_TOKEN = re.compile(r"-?[0-9]+|[^,. ]")
# Two options side by side, or a stray comma or dot.
_MISPLACED = re.compile(
    r"[0-9*#}.] ++[-0-9*#{.]|[*#}.][-0-9*#{.]|[0-9][-*#{.]"
    r"|(?:^|[{|,.]) *+,|, *+(?:[|}.]|$)|^ *+\."
)
_SHORT = 100


def _of_sides(left: tuple[Form | None, ...], right: tuple[Form | None, ...]) -> Form:
    return Form(filter(None, left), filter(None, right), None in left, None in right)


_remembered = lru_cache(maxsize=1 << 14)(_of_sides)


def read(text: str) -> Form | None:
    """Return the form that a text gives in plain braces, or None to leave the text to the parser.

    It is many times quicker than the parser, and most texts in a list are of this kind.

    >>> read("{#,*,-1|.}"), read("{-1, * | }"), read("{0|"), read("{0 1|.}")
    (Form.parse('{#,*,-1|.}'), Form.parse('{*,-1|.}'), None, None)
    """
    if len(text) > TEXT_BYTES or _MISPLACED.search(text):
        return None
    # For each open brace, its sides so far. None in a side is a tombstone.
    stack: list[list[list[Form | None]]] = [[[]]]
    for token in _TOKEN.findall(text):
        if token in _ATOMS or token == "#":
            stack[-1][-1].append(_ATOMS.get(token))
        elif token == "{" and len(stack) <= NESTING:
            stack.append([[]])
        elif token == "|":
            stack[-1].append([])
        elif token == "}" and len(stack) > 1 and len(stack[-1]) == 2:
            left, right = stack.pop()
            # Short texts share their few options, so those are remembered.
            make = _remembered if len(stack) > 1 and len(text) < _SHORT else _of_sides
            stack[-1][-1].append(make(tuple(left), tuple(right)))
        else:
            return None
    is_one_form = len(stack) == len(stack[0]) == len(stack[0][0]) == 1
    return stack[0][0][0] if is_one_form else None


GREATEST_BIRTHDAY = 1_000
GREATEST_NIMBER = 200
# A quotient solves heaps of an octal game without building them, so their limit is so much higher.
_STONES_A_DAY = 20

# Those of `str.splitlines`. One that was taken for a space would add the forms on each side of it.
_LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_SET = re.compile(r"[\s$]*+(?:\\left)?(\\?\{|\[).*(\\\}|(?<!\\)\}|\])[\s$.]*+", re.DOTALL)
_QUOTED_CELL = re.compile(r'(?<![^\s,;])"([^"]*+)"(?![^\s,;])')
_MOST_DIGITS = 400
_PLAIN_POSITION = re.compile(r"[A-Za-z]{2}\w{1,38}\([\w,./|#-]*\)", re.ASCII)
_LONGEST_PLAIN = 1_000
_EXPECTED = {
    "INTEGER": "a form",
    "_COMMA": "a comma",
    "BARS": "|",
    "_CLOSE": "}",
    "_RPAR": ")",
    "_RSQB": "]",
    "_EQUALS": "=",
}


def parse(text: str, what: str = "the form") -> Expression:
    r"""Read one form. `what` names it in an error.

    >>> parse(r"\{\cdot\mid\{1\mid\overline{1}\}\}").form(), parse("* 1").form()
    (Form.parse('{.|{1|-1}}'), Form.parse('{*,1|1}'))
    """
    if (form := read(text)) is not None:
        return Expression((Known(form),), (0,))
    if found := plain_position(text):
        return Expression((Played(Position(found[0], found[1:])),), (0,))
    return _parse(text, what, "form")


def plain_position(text: str) -> tuple[Ruleset, Value] | None:
    """Return the ruleset and the position that a text plainly names, or leave it to the parser."""
    if len(text) < _LONGEST_PLAIN and _PLAIN_POSITION.fullmatch(text):
        try:
            ruleset, value = rulesets.read(text)
        except Error:
            return None
        if ruleset.longest_play(value) <= GREATEST_BIRTHDAY:
            return ruleset, value
    return None


def parse_pair(g: str, h: str) -> tuple[Expression, Expression]:
    """Read two forms, which an error calls g and h."""
    return parse(g, "the form g"), parse(h, "the form h")


def parse_list(text: str, what: str = "the set") -> Expression:
    """Read forms separated by commas, semicolons, tabs or line ends, perhaps inside brackets."""
    check_text(text, what)
    # Every replacement keeps the length, so that an error points at the right place.
    text = _QUOTED_CELL.sub(lambda cell: f"({cell[1]})" if cell[1] else "  ", text)
    whole = _SET.fullmatch(text)
    if whole and tokens.brackets(text, what).barless.get(whole.end(1) - 1) == whole.end(2) - 1:
        is_paired = (whole[1] == "[") == (whole[2] == "]")
        text = " " * whole.end(1) + text[whole.end(1) : whole.start(2)] if is_paired else text
    text = re.sub(r"\s+", _without_idle_tabs, text)
    depths = tokens.brackets(text, what).depths
    marks = (
        ";" if c in f"\t{_LINE_ENDS}" and not depth else c
        for c, depth in zip(text, depths, strict=True)
    )
    return _parse("".join(marks).rstrip("; "), what, "forms")


def _without_idle_tabs(spaces: re.Match[str]) -> str:
    """Return a run of spaces, with no tab in it if it is beside a mark that joins its two sides."""
    text, (start, end) = spaces.string, spaces.span()
    after = text.startswith(("+", "=", ",", "where"), end) and not text.startswith("+-", end)
    is_joined = after or text.endswith(("+", "=", ",", "where"), 0, start)
    return spaces[0].replace("\t", " ") if is_joined else spaces[0]


def _parse(text: str, what: str, start: str) -> Expression:
    check_text(text, what)
    if not text.strip():
        raise BadInput(f"{what} is empty; a form is written as in 0, *, -2 or {{0|*}}")
    reader = tokens.Reader(text, what)

    from lark import UnexpectedInput

    parser: Any = _parser().parse_interactive(text, start)
    try:
        for token in reader.settled(parser.lexer_thread.lex(parser.parser_state)):
            parser.feed_token(token)
        tree = parser.feed_eof()
    except UnexpectedInput as error:
        raise BadInput(_syntax_error(error, parser, text, what)) from None
    return _Compiler(what).expression(tree)


@cache
def _parser() -> Lark:
    from lark import Lark

    grammar = resources.read("data/misere/forms.lark")
    return Lark(grammar, parser="lalr", lexer="basic", start=["form", "forms"])


def _syntax_error(error: UnexpectedInput, parser: InteractiveParser, text: str, what: str) -> str:
    """Return a message that says what was found, where, and what was expected."""
    token: Token | None = getattr(error, "token", None)
    place = error.pos_in_stream or 0
    if token is None:
        word = re.match(r"\\[a-zA-Z]+|.", text[place:], re.DOTALL)
        odd = quoted(word[0] if word else "")
        return f"{what} has {odd} at character {place + 1}, which is no part of a form"
    accepted: set[str] = cast(Any, parser).accepts()
    wanted = [words for kind, words in _EXPECTED.items() if kind in accepted]
    if "$END" in accepted:
        wanted = ["+", "the end"]
    expected = " or ".join(wanted or ["a name"])
    if token.type == "$END":
        return f"{what} ends after character {len(text.rstrip())}, where {expected} should follow"
    found = f"{what} has {quoted(str(token))} at character {place + 1}"
    if token.type == "_CLOSE" and "BARS" in accepted:
        return (
            f"{found}, where {expected} should be; a form needs a bar, and gemau's Left dead end "
            "{0,2} is written {.|0,-2}"
        )
    if token.type in tokens.STARTS_A_TERM and {"_COMMA", "_PLUS"} <= accepted:
        return f"{found}, which could be another option or a term of a sum; put , or + before it"
    return f"{found}, where {expected} should be"


class _Compiler:
    """A translator of a parse tree into steps, which bounds the birthday of each.

    A method that builds a form returns the index of its step.
    """

    def __init__(self, what: str) -> None:
        self._what = what
        self._steps: list[Step] = []
        self._birthdays: list[int] = []
        self._augmented: list[bool] = []
        self._places: dict[tuple[type, Step], int] = {}
        self._names: dict[str, int] = {}

    def expression(self, tree: Tree[Any]) -> Expression:
        # A token here is a title, as in G = *, and names nothing.
        parts = [part for part in tree.children if not isinstance(part, str)]
        for definition in parts.pop().children if parts[-1].data == "definitions" else ():
            name, body = cast("tuple[Token, Tree[Any]]", definition.children)
            if tokens.spelling(name) in self._names:
                raise BadInput(f"{self._where(name)} is defined twice")
            self._names[tokens.spelling(name)] = self._compile(body)
        results = tuple(map(self._compile, parts))
        return Expression(tuple(self._steps), results)

    def _where(self, token: Token) -> str:
        return f"{quoted(str(token))} at character {(token.start_pos or 0) + 1} of {self._what}"

    def _compile(self, tree: Tree[Any]) -> int:
        places: dict[int, int] = {}
        for node in tree.iter_subtrees():
            children = [places.get(id(child), child) for child in node.children]
            places[id(node)] = self._node(node.data, children)
        return places[id(tree)]

    def _node(self, kind: str, children: list[Any]) -> int:
        """Build one node. Each child is a token, or the index of a step."""
        match kind, children:
            case "options", _:
                return self._braces(children)
            case "add", [g, h]:
                return self._sum(g, h)
            case "conjugate", [g]:
                return self._conjugate(g)
            case "switch", _:
                mirror = [self._conjugate(e) if isinstance(e, int) else e for e in children]
                return self._options(children, mirror)
            case "impartial", [g]:  # CGSuite reads *[3] as *3
                return int(g)
            case "impartial" | "heaps", _:
                return self._options(children, children)
            case "tiny", [token, g]:
                zero = [self._options([], [])]
                tiny = self._options(zero, [self._options(zero, [self._conjugate(g)])])
                return tiny if token == "Tiny(" else self._conjugate(tiny)
            case "adjoint", [g, token]:
                if self._augmented[g]:
                    raise BadInput(f"{self._where(token)}: a form with a tombstone has no adjoint")
                return self._add(Adjoint(g), self._birthdays[g] + 1)
        try:
            return self._leaf(kind, *children)
        except Error as error:
            raise type(error)(f"{self._where(children[0])}: {error}") from None

    def _leaf(self, kind: str, token: Token, *parts: int) -> int:
        match kind:
            case "name":
                if (name := tokens.spelling(token)) not in self._names:
                    raise BadInput(
                        "that is no form; a ruleset needs its position, as in domineering(2,4), "
                        "and any other name a definition, as in {g|g} where g=*"
                    )
                return self._names[name]
            case "position":
                position = Position.read(str(token))
                is_heap = position.ruleset.stem in ("octal", "kayles")
                days = -(-position.longest_play // (_STONES_A_DAY if is_heap else 1))
                return self._add(Played(position), days)
            case "fraction":
                x = _fraction(token)
                birthday = int(x) + x.denominator.bit_length() * (x.denominator > 1)
                return self._add(Number(x), birthday)
            case "ups":
                ups = _ups(token)
                return self._add(ups, abs(ups.n) + (ups.star | 1))
            case "sharps":
                return self._sharps(token[2:-1])
            case "nimber":
                return self._nimber(_count(token, GREATEST_NIMBER))
        n = _count(token, GREATEST_BIRTHDAY)
        if kind == "copies":
            return self._copies(n, *parts)
        step = Waiting(n) if kind == "waiting" else Integer(n if token.isdigit() else -n)
        return self._add(step, n)

    def _braces(self, entries: list[Any]) -> int:
        """Build a form from its options, tombstones and bars. The longest run of bars divides."""
        runs = {i: _bars(e) for i, e in enumerate(entries) if getattr(e, "type", "") == "BARS"}
        longest = max(runs.values())
        middle, *others = (i for i, length in runs.items() if length == longest)
        if others:
            raise BadInput(
                f"{self._where(entries[others[0]])} is a second bar of its length, and {{a|b|c}} "
                "could mean {{a|b}|c} or {a|{b|c}}; write one of those"
            )
        left, right = entries[:middle], entries[middle + 1 :]
        return self._options(
            [self._braces(left)] if min(runs) < middle else left,
            [self._braces(right)] if max(runs) > middle else right,
        )

    def _options(self, left: list[Any], right: list[Any]) -> int:
        """Build {left | right}. Each entry is the index of a step, or a tombstone's token."""
        for side, other in (left, "[Rᴿ]"), (right, "[Lᴸ]"):
            for entry in side:
                if isinstance(entry, str) and re.search(other, entry):
                    raise BadInput(f"{self._where(cast('Token', entry))} is on the wrong side")
        ours, theirs = (tuple(e for e in side if isinstance(e, int)) for side in (left, right))
        step = Options(ours, theirs, len(ours) < len(left), len(theirs) < len(right))
        birthday = max((self._birthdays[i] + 1 for i in ours + theirs), default=0)
        is_augmented = any(step[2:]) or any(self._augmented[i] for i in ours + theirs)
        return self._add(step, birthday, is_augmented)

    def _sum(self, g: int, h: int) -> int:
        birthday = self._birthdays[g] + self._birthdays[h]
        return self._add(Sum(g, h), birthday, self._augmented[g] or self._augmented[h])

    def _conjugate(self, g: int) -> int:
        return self._add(Conjugate(g), self._birthdays[g], self._augmented[g])

    def _nimber(self, n: int) -> int:
        return self._add(Nimber(n), n)

    def _copies(self, n: int, g: int) -> int:
        """Build the sum of n copies of a form, by doubling."""
        if n < 2:
            return g if n else self._nimber(0)
        half = self._copies(n // 2, g)
        return self._sum(self._sum(half, half), g) if n % 2 else self._sum(half, half)

    def _sharps(self, text: str) -> int:
        """Build an impartial form as CGSuite prints it: a digit is a nimber, and G# is {G}."""
        if "#" not in text:
            raise BadInput(
                "that could mean one nimber, or a form with an option for each digit; "
                "write it as in *20 or *[2,0]"
            )
        options: list[int] = []
        for mark in text:
            only = [options.pop()] if mark == "#" else []
            options.append(self._options(only, only) if only else self._nimber(int(mark)))
        return options[0] if len(options) == 1 else self._options(options, options)

    def _add(self, step: Step, birthday: int, is_augmented: bool = False) -> int:
        if birthday > GREATEST_BIRTHDAY:
            raise TooLarge(
                f"{self._what} could last for more than {GREATEST_BIRTHDAY:,} moves, the limit"
            )
        key = type(step), step
        if key not in self._places:
            self._places[key] = len(self._steps)
            self._steps.append(step)
            self._birthdays.append(birthday)
            self._augmented.append(is_augmented)
        return self._places[key]


def _count(text: str, greatest: int) -> int:
    """Return the number that the digits of a text spell, or 1 if it has none."""
    digits = re.sub("[^0-9]", "", unicodedata.normalize("NFKC", text)) or "1"
    if (n := int(digits.lstrip("0")[:9] or 0)) > greatest:
        raise TooLarge(f"the limit for such a number is {greatest:,}")
    return n


def _bars(run: str) -> int:
    """Return the number of bars in a run. TeX's double bars count twice."""
    if run == "|":
        return 1
    return len(re.findall("[|∣‖∥]|mid|ert|parallel", run) + re.findall(r"\\\||[‖∥V]|parallel", run))


def _fraction(text: str) -> Fraction:
    r"""Read a dyadic fraction.

    >>> _fraction("6/2^3"), _fraction(r"\frac34"), _fraction("¾")
    (Fraction(3, 4), Fraction(3, 4), Fraction(3, 4))
    """
    text = re.sub(r"frac\s*([0-9])", r"\1/", unicodedata.normalize("NFKC", text))
    above, below, *power = (digits.lstrip("0") or "0" for digits in re.findall("[0-9]+", text))
    exponent = _count(power[0], GREATEST_BIRTHDAY) if power else 1
    if max(len(above), len(below)) > _MOST_DIGITS or (len(below) - 1) * exponent > _MOST_DIGITS:
        raise TooLarge(f"the parts of a fraction have at most {_MOST_DIGITS} digits")
    denominator = int(below) ** exponent
    if not denominator or (x := Fraction(int(above), denominator)).denominator.bit_count() > 1:
        raise BadInput("a fraction is a form only when its denominator is a power of 2")
    return x


def _ups(text: str) -> Ups:
    """Read a multiple of up or down, perhaps with a nimber, such as ^, vv or ^3*2."""
    arrows, *star = re.split(r"[*∗⋆]|\\ast|\\star", text)
    if re.search("[0-9]", arrows):
        n = _count(arrows, GREATEST_BIRTHDAY)
    else:
        n = 2 if re.search("[⇑⇓UD]", arrows) else 1 if "\\" in arrows else len(arrows)
    is_down = re.search("[v↓⇓]|own", arrows)
    return Ups(-n if is_down else n, _count(star[0], GREATEST_NIMBER) if star else 0)
