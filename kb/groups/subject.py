"""The declaration of groups for the registry: the lookup, tables, labels and SQL function.

Every command imports this. The parsers and solvers are slow to import, with gmpy2 among them, so
each function here imports them on first use.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from kb.core.errors import Error
from kb.groups.answers import GroupAnswer
from kb.groups.tables import CLASSES, GROUPS, LABELS
from kb.subject import (
    LETTERS,
    ColumnReader,
    FigureKind,
    Game,
    Link,
    Lookup,
    Parameter,
    Recheck,
    SearchHints,
    SqlFunction,
    Subject,
)
from kb.text.flags import truth

if TYPE_CHECKING:
    from kb.drawing.picture import Picture
    from kb.groups.lookups.stored import Question
    from kb.store.datasets import DatasetFile, Store


def _structure(answer: GroupAnswer, given: Mapping[str, str]) -> Picture:
    from kb.groups import figures
    from kb.groups.lookups import facts

    game, merge = figures.game_of(given), truth(given.get("merge"), "merge", default=True)
    return figures.structure(facts.renamed(answer, answer.element_names), game, merge)


def _cayley(answer: GroupAnswer, given: Mapping[str, str]) -> Picture:
    from kb.groups import figures
    from kb.groups.lookups import facts

    return figures.cayley(facts.renamed(answer, answer.element_names))


_OPTIONS = (
    Parameter("chosen", "the elements chosen so far", "r^2,e", separator=","),
    Parameter("table", "a Cayley table in CSV, in place of INPUT", "0,1\n1,0"),
    Parameter("convention", "what Dn means: geometric for the order 2n, or gap for n", "geometric"),
)
_GAME = Parameter("game", "gen, the default, or dng", "dng")
_MERGE = Parameter("merge", "whether to merge like classes in a large diagram", "false")
FIGURES = (
    FigureKind("structure", _structure, (_GAME, _MERGE, *_OPTIONS), {"diagram": "true"}),
    FigureKind("cayley", _cayley, _OPTIONS),
)


def _parse(*texts: str | None) -> Question:
    from kb.groups.lookups.stored import Question

    return Question.parse(*texts)


def _stored(store: Store, question: Question) -> GroupAnswer | None:
    from kb.groups.lookups.compute import answer_without_kernels

    return answer_without_kernels(store, question)


def _prepare_small_groups(file: DatasetFile) -> None:
    from kb.groups.lookups.compute import prepare_small_groups

    prepare_small_groups(file.bounds["order"])


def _compute(store: Store, question: Question, seconds: float) -> GroupAnswer:
    from kb.groups.lookups.compute import compute

    return compute(store, question, seconds)


def _unfinished(question: Question, why: str) -> GroupAnswer:
    from kb.groups.lookups.compute import unfinished

    return unfinished(question, why)


LOOKUP = Lookup(
    route="groups",
    summary="GENERATE and DO NOT GENERATE on a group: nim-values and winning moves.",
    parameters=(
        Parameter(
            "group",
            "a name, a SmallGroup number, generators or a presentation",
            "D4",
            required=False,
        ),
        Parameter("chosen", "the elements chosen so far", "r^2,e", required=False, separator=","),
        Parameter("table", "a Cayley table in CSV, in place of group", "0,1\n1,0", required=False),
        Parameter(
            "diagram",
            "whether to list the structure classes; JSON always has them up to order 63",
            "false",
            required=False,
        ),
        Parameter(
            "convention",
            "what Dn means: geometric, the default, for the order 2n, or gap for the order n",
            "geometric",
            required=False,
        ),
    ),
    answer_type=GroupAnswer,
    parse=_parse,
    stored=_stored,
    compute=_compute,
    unfinished=_unfinished,
    upload="table",
    command="group",
)


_LABEL = re.compile(r"([1-9][0-9]{0,8})\.([1-9][0-9]{0,8})")
_WORTH_A_JOIN = 100


def _labels(texts: list[str], conventions: list[str]) -> list[str | Error | None]:
    """The SQL function `group_label`: each group's label, from any notation.

    It is NULL for a group whose order the catalogue lacks, unless it is given by its number.
    """
    from kb.groups.catalogue import names, small_groups
    from kb.groups.catalogue.isomorphism import number_of
    from kb.groups.notation.groups import parse_group
    from kb.groups.notation.named import Unlisted, parse_convention

    listed = names.labels_by_text() if len(texts) >= _WORTH_A_JOIN else {}

    def label(text: str, convention: str) -> str | Error | None:
        if convention == "geometric":
            if text in listed:
                return listed[text]
            given = _LABEL.fullmatch(text)
            if given and int(given[2]) <= (small_groups.count(int(given[1])) or 0):
                return text
        try:
            group = parse_group(text, parse_convention(convention), brief=True)
            number = group.number if isinstance(group, Unlisted) else number_of(group)
        except Error as error:
            return error.with_traceback(None)
        return number and "{}.{}".format(*number)

    return list(map(label, texts, conventions))


def _rechecks() -> Mapping[str, Recheck]:
    from kb.groups.recheck import rechecks

    return rechecks()


def _respell(text: str) -> str:
    """Write a search for (8,3) as 8.3. The parser refuses it, since it is also a transposition."""
    return re.sub(r"^\(\s*([0-9]+)\s*[, ]\s*([0-9]+)\s*\)$", r"\1.\2", text)


def _lost_zeros(number: str) -> list[str]:
    """The labels that a number such as 64.1 may have been, as far as there are such groups."""
    from kb.groups.catalogue.small_groups import count

    if not (label := _LABEL.fullmatch(number)):
        return []
    tenfold = int(label[2]) * 10
    most = count(int(label[1])) or tenfold
    return [number + "0" * (1 + k) for k in range(len(str(most))) if tenfold * 10**k <= most]


def _link_case(case: str, claim: str) -> Link | None:
    """The link to a claim's case such as `D12: r^2 then r^3`."""
    play = re.fullmatch(r"(\w+): (\S+) then (\S+)", case)
    return Link("groups", {"group": play[1], "chosen": f"{play[2]},{play[3]}"}) if play else None


GAME = Game(
    lookup=LOOKUP,
    short_title="Groups",
    title="Games on groups",
    noun="a group",
    rules="Choose elements of a finite group in turn. Generating it wins GENERATE, "
    "and loses DO NOT GENERATE.",
    prompt="A name, a SmallGroup number, generators in cycles, or a presentation",
    examples=(
        ("D4", "the symmetries of a square"),
        ("Z6", "a cyclic group"),
        ("24.12", "SmallGroup(24,12), which is S4"),
        ("Z2 x Z4", "a direct product"),
        ("C7 : C3", "a semidirect product"),
        ("(1,2,3,4,5),(1,2,3)", "generators in cycles"),
        ("<a,b | a^4, b^2, (ab)^2>", "a presentation"),
    ),
    first_game="D5",
    column_readers={
        "label": ColumnReader("group_label", order="string_split($label, '.')::BIGINT[]"),
        "name": ColumnReader(through="label"),
        "*outcome": LETTERS,
    },
    chief_columns=(
        *(
            "label",
            "name",
            "groups.description",
            "group_classes.group_*",
            "class_id",
            "n",
            "first_move",
            "reply",
        ),
        *("gen_outcome", "gen_nim*", "dng_outcome", "dng_nim*", "???_winning_move*"),
    ),
    search=SearchHints(
        names="groups?",
        like=r"[A-Za-z]{1,10}[_({/]*[0-9]|[0-9]+\.[0-9]+$|.*\)\s*,?\s*\("
        r"|(?i:(the )?((di)?cyclic|\w*dihedral|symmetric|alternating|quaternion|klein|monster)\b)",
        respell=_respell,
        own_phrases={r"(?:in )?gap|convention=gap": {"convention": "gap"}},
    ),
    figures=FIGURES,
    path=str,
    lost_zeros=_lost_zeros,
    not_in_batch=("structure", "cayley_table", "element_names"),
    link_case=_link_case,
    case_column="label",
)

SUBJECT = Subject(
    name="groups",
    games=(GAME,),
    datasets={"groups": ("groups", "group_classes", "dihedral_openings")},
    functions=(
        SqlFunction(
            "group_label",
            ("text", "convention"),
            "VARCHAR",
            _labels,
            ("geometric",),
            takes_vectors=True,
        ),
    ),
    preloads={"groups": (GROUPS, CLASSES, _prepare_small_groups)},
    rechecks=_rechecks,
    labels=LABELS,
    has_reports=True,
    glossary="data/glossary/groups.toml",
)
