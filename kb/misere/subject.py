"""The declaration of misère forms to the registry: the lookups, the game and the tables."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from kb.misere import tables
from kb.misere.answers import (
    Comparison,
    FormAnswer,
    Presentation,
    SetAnswer,
    SumAnswer,
    UniverseAnswer,
)
from kb.misere.forms import notation
from kb.misere.forms.expression import Expression, rules_of
from kb.misere.forms.memo import MEMORY_MB
from kb.misere.lookups import compare, forms, group, joined, sets, sql_functions, sums, universe
from kb.misere.lookups.group import GROUP_TERMS
from kb.misere.lookups.sets import SET_TERMS
from kb.misere.problems import stability
from kb.misere.quotients import tables as quotient_tables
from kb.misere.quotients.lookup import QUOTIENT
from kb.misere.universes.names import universe_named
from kb.misere.universes.standard import UNIVERSES
from kb.rulesets.registry import NoRuleset
from kb.subject import (
    LETTERS,
    Answer,
    ColumnReader,
    FigureKind,
    Game,
    Lookup,
    Parameter,
    Question,
    Recheck,
    SearchHints,
    Subject,
)

if TYPE_CHECKING:
    from kb.drawing.picture import Picture
    from kb.store.datasets import Store


def _rechecks() -> Mapping[str, Recheck]:
    from kb.misere.recheck import rechecks

    return rechecks()


def _tree(answer: FormAnswer, given: Mapping[str, str]) -> Picture:
    from kb.misere import figures

    return figures.printed_tree(given.get("form") or answer.position or answer.form, given)


def _strip(answer: FormAnswer, given: Mapping[str, str]) -> Picture:
    from kb.misere import figures

    return figures.strip(answer, answer.position or answer.form or "G")


def _board(answer: FormAnswer, given: Mapping[str, str]) -> Picture:
    from kb.misere import grids

    return grids.board(answer.position or "0")[0]


_OPTIONS = (
    Parameter("levels", "the moves to follow down the tree; by default, as many as fit", "2"),
    Parameter("labels", "whether each node shows its form beside its outcome", "false"),
)
FIGURES = (
    FigureKind("tree", _tree, _OPTIONS, needs_verdicts=False),
    FigureKind("strip", _strip),
    FigureKind("board", _board, needs_verdicts=False),
)


def _without_store(
    compute: Callable[[Question, float], Answer], store: Store, question: Question, seconds: float
) -> Answer:
    return compute(question, seconds)


def _with_rules(find: Callable[..., Any], place: int, *arguments: Any) -> Any:
    """Find an answer, and add the rules and names of the positions in the question at `place`."""
    answer, question = find(*arguments), arguments[place]
    given = [
        x
        for each in question
        for x in (each if type(each) is tuple else [each])
        if isinstance(x, Expression)
    ]
    if answer is None or not (rules := rules_of(given)):
        return answer
    if isinstance(answer, FormAnswer):
        return replace(answer, rules=rules)
    return replace(answer, rules=rules, positions=tuple(x for each in given for x in each.names))


def _stating_rules(lookup: Lookup[Question, Answer]) -> Lookup[Question, Answer]:
    return replace(
        lookup,
        stored=partial(_with_rules, lookup.stored, 1),
        compute=partial(_with_rules, lookup.compute, 1),
        unfinished=partial(_with_rules, lookup.unfinished, 0),
    )


def _never_stored(store: Store, question: object) -> None:
    return None


_OTHERS = "D(G, ...), D(B, G, ...) or pf(U)"

FORM = Lookup(
    route="misere",
    summary="A misère form: its outcome and tipping points, and its value in each universe.",
    parameters=(
        Parameter("form", "a game form", "{0|*}"),
        Parameter(
            "universe", f"one more universe to describe it in: {_OTHERS}", "D({.|0,-1})", False
        ),
        Parameter(
            "only", "outcome, to search for the outcomes and winning moves alone", "outcome", False
        ),
    ),
    answer_type=FormAnswer,
    parse=forms.parse,
    stored=forms.stored,
    joined=joined.stored,
    compute=partial(_without_store, forms.compute),
    unfinished=forms.unfinished,
)
SUM = Lookup(
    route="misere/sum",
    summary="A sum of two misère forms: its outcome by play, and the lemmas that predict it.",
    parameters=(Parameter("g", "a form", "{-1|-1}"), Parameter("h", "another form", "2")),
    answer_type=SumAnswer,
    parse=notation.parse_pair,
    stored=sums.stored,
    compute=partial(_without_store, sums.compute),
    unfinished=sums.unfinished,
)
COMPARE = Lookup(
    route="misere/compare",
    summary="Two misère forms compared modulo a universe, with forms that tell them apart.",
    parameters=(
        Parameter("g", "a form", "{.|0,1}"),
        Parameter("h", "another form", "0"),
        Parameter("universe", f"M, B, E, D1, D, {_OTHERS}", "B"),
    ),
    answer_type=Comparison,
    parse=compare.parse,
    stored=compare.stored,
    compute=compare.compute,
    unfinished=compare.unfinished,
)
SET = Lookup(
    route="misere/set",
    summary="A set of misère forms, closed under options and short sums: the properties it has.",
    parameters=(
        Parameter("forms", "the forms, separated by commas", "{.|2},{-1|.}", separator="\n"),
        Parameter("terms", f"the most terms in a sum; {SET_TERMS} if not given", "2", False),
        Parameter("conjugates", "whether to add the conjugate of each form", "false", False),
        Parameter("g", "a form to compare with h, modulo the set", "{-1|1}", False),
        Parameter("h", "the form to compare with g", "0", False),
    ),
    answer_type=SetAnswer,
    parse=sets.parse,
    stored=_never_stored,
    compute=partial(_without_store, sets.compute),
    unfinished=sets.unfinished,
    upload="forms",
)
GROUP = Lookup(
    route="misere/group",
    summary="Bounds on the group that the P-free misère values of day 2, or others, generate.",
    parameters=(
        Parameter("universe", "D1, E, B or D(G, ...)", "D1"),
        Parameter("terms", f"the most terms in a sum; {GROUP_TERMS} if not given", "2", False),
        Parameter(
            "generators",
            "invertible forms to take instead, separated by commas",
            "1,{0|1}",
            False,
            "\n",
        ),
        Parameter(
            "invertible", "whether to take all invertible values born by day 2", "false", False
        ),
    ),
    answer_type=Presentation,
    parse=group.parse,
    stored=group.stored,
    compute=partial(_without_store, group.compute),
    unfinished=group.unfinished,
    command_seconds=60,
)
UNIVERSE = Lookup(
    route="misere/universe",
    summary="A misère universe: its values of day 2, and whether invertible means P-free in it.",
    parameters=(Parameter("universe", f"M, B, E, D1, D, {_OTHERS}", "D({.|0,-1})"),),
    answer_type=UniverseAnswer,
    parse=universe.parse,
    stored=universe.stored,
    compute=partial(_without_store, universe.compute),
    unfinished=universe.unfinished,
    command_seconds=60,
)
FORM, SUM, COMPARE = _stating_rules(FORM), _stating_rules(SUM), _stating_rules(COMPARE)
SET, GROUP = _stating_rules(SET), _stating_rules(GROUP)


def _universe(text: str) -> str:
    return universe_named(text).name


def _position(text: str) -> str:
    # A ruleset's rows are read without its file.
    with suppress(NoRuleset):
        return notation.parse(text).name or text
    return text.strip()


_UNIVERSES = ColumnReader(
    spell=_universe, meanings={name: each.description for name, each in UNIVERSES.items()}
)
GAME = Game(
    lookup=FORM,
    short_title="Misère",
    title="Misère forms",
    noun="a misère form",
    rules="Left and Right each have their own moves, written {Left’s | Right’s}. "
    "Whoever cannot move wins.",
    prompt="A form, a sum, or LaTeX",
    examples=(
        ("{0|*}", "a form that is not P-free"),
        ("{-1|-1}", "a P-free form"),
        ("*2 + 1", "a sum"),
        ("{.|{1|1}} + {-1|-1}", "two P-free forms whose sum is P"),
        ("domineering(2x3)", "a board of Domineering"),
    ),
    first_game="*2 + -1",
    # These hold sums as they are written, such as 1 + -2.
    column_readers=dict.fromkeys(("misere_stability.g", "misere_stability.h"), ColumnReader())
    | dict.fromkeys(("form", "conjugate", "option", "simplest", "example"), "misere")
    | dict.fromkeys(("g", "h", "options", "left_options", "right_options"), "misere")
    | dict.fromkeys(("not_ge", "defeated_by", "generators"), "misere")
    | dict.fromkeys(("generator", "y", "invertible_not_p_free", "p_free_not_invertible"), "misere")
    | dict.fromkeys(("refuted_by", "equal_to", "larger_equal", "further_g"), "misere")
    | dict.fromkeys(("*outcome", "side", "strip"), LETTERS)
    | {"universe": _UNIVERSES, "position": ColumnReader(spell=_position)},
    chief_columns=(
        *("ruleset_positions.*", "rulesets.ruleset", "rulesets.up_to", "rulesets.rules"),
        *("octal_code", "quotients.up_to", "quotient_order", "period", "preperiod"),
        *("misere_values.simplest", "form", "position", "generator", "g", "h", "universe", "side"),
        *("outcome", "relation", "simplest", "p_free", "invertible"),
    ),
    search=SearchHints(
        names="mis[eè]re|form",
        # Nobody writes a sum without a plus.
        unlike=r"[0-9]+(\s+[0-9]+)+|\{\}",
        like=r".*(\||\\mid|\*|\\overline)",
    ),
    figures=FIGURES,
    link_case=tables.link_case,
    case_column="form",
)

SUBJECT = Subject(
    name="misere",
    games=(GAME,),
    other_lookups=(SUM, COMPARE, SET, GROUP, UNIVERSE, QUOTIENT),
    datasets={
        "misere": (
            "misere_forms",
            "misere_options",
            "misere_simplest",
            "misere_values",
            "misere_sums",
            "misere_day2_sums",
            "misere_order",
            "misere_strength",
            "misere_dead_ends",
            "misere_rulesets",
            "misere_presentations",
        ),
        "misere_modulo": ("misere_modulo",),
        "rulesets": ("ruleset_positions", "rulesets"),
        "misere_stability": stability.TABLES,
        "quotients": quotient_tables.TABLES,
        "misere_problems": (
            "misere_universes",
            "misere_extensions",
            "misere_counts",
            "misere_clashes",
            "misere_clash_forms",
        ),
    },
    preloads={"misere": (forms.FORMS,), "misere_modulo": (forms.MODULO,)},
    functions=sql_functions.FUNCTIONS,
    rechecks=_rechecks,
    labels=tables.LABELS,
    has_reports=True,
    memory_mb=MEMORY_MB,
    reads_rulesets=True,
    glossary="data/glossary/misere.toml",
)
