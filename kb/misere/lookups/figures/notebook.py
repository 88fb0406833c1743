"""A form, a value or an answer as a notebook shows it."""

from dataclasses import replace

from kb.drawing import notebook
from kb.misere.answers import (
    Comparison,
    FormAnswer,
    Presentation,
    SetAnswer,
    SumAnswer,
    UniverseAnswer,
)
from kb.misere.forms import printing
from kb.misere.forms.form import Form, Outcome
from kb.misere.lookups.cells import LABELS
from kb.misere.lookups.figures import drawing
from kb.misere.universes.universe import Value

_WORDS = dict.fromkeys(("p_free", "is_p_free"), "P-free") | {
    "tipping": "tipping points",
    "left_strong": "Left strong",
    "right_strong": "Right strong",
    "g": "G",
    "h": "H",
    "ge": "G ≥ H",
    "le": "G ≤ H",
    "not_ge": "G ≥ H is refuted by",
    "not_le": "G ≤ H is refuted by",
    "not_ge_outcomes": "outcomes with it",
    "not_le_outcomes": "outcomes with it",
}
# A notebook's formulas have the tombstone's own symbol.
_SET = notebook.Typesetter([replace(LABELS[0], latex=printing.latex), *LABELS[1:]], _WORDS)
_RELATIONS = {"=": "equals", ">": "is greater than", "<": "is less than"}

_Answer = FormAnswer | SumAnswer | Comparison | SetAnswer | Presentation | UniverseAnswer


def markdown(shown: Form | Value | _Answer) -> str:
    """The display of an object. One that is a single form has its game tree."""
    match shown:
        case Form():
            facts = _SET.facts(shown, "birthday", "edges", "is_p_free")
            sentence = f"{_form(printing.abridged(shown))} {_verdict(shown.outcome)}"
            return notebook.markdown(sentence, facts, lambda: drawing.printed_tree(str(shown), {}))
        case Value(simplest=g, universe=universe):
            sentence = f"{_form(printing.abridged(g))} modulo {notebook.plain(universe.name)}"
            return notebook.markdown(sentence, (), lambda: drawing.printed_tree(str(g), {}))
        case FormAnswer():
            text = shown.position or shown.form
            facts = _SET.facts(shown, "birthday", "p_free", "conjugate", "tipping")
            for name, modulo in shown.universes.items():
                facts.append(
                    (f"modulo {notebook.plain(name)}", _SET.value(modulo, "") or "unknown")
                )
            facts += _SET.facts(shown, "refuted_by", "searched")
            sentence = f"{_form(text or 'The form')} {_verdict(shown.outcome)}"
            return notebook.markdown(
                sentence, facts, lambda: drawing.printed_tree(text, {}), shown.basis
            )
        case SumAnswer():
            terms = (
                f"{_form(shown.g.form)} + {_form(shown.h.form)}"
                if shown.g and shown.h
                else "The sum"
            )
            sentence, facts = f"{terms} {_verdict(shown.outcome)}", _SET.facts(shown)
            return notebook.markdown(
                sentence, facts, lambda: drawing.printed_tree(shown.sum, {}), shown.basis
            )
    return notebook.markdown(_sentence(shown), _SET.facts(shown), None, shown.basis)


def _sentence(answer: Comparison | SetAnswer | Presentation | UniverseAnswer) -> str:
    if isinstance(answer, SetAnswer):
        return "The sums of a set of forms"
    universe = notebook.plain(answer.universe)
    if isinstance(answer, Presentation):
        return f"A group of invertible values modulo {universe}"
    if isinstance(answer, UniverseAnswer):
        return f"The universe {universe}"
    g, h = _form(answer.g or "G"), _form(answer.h or "H")
    if answer.relation is None:
        return f"How {g} and {h} compare modulo {universe} is unknown"
    return f"{g} {_RELATIONS.get(answer.relation, 'is incomparable with')} {h} modulo {universe}"


def _form(text: str) -> str:
    return _SET.value(text, "form")


def _verdict(outcome: Outcome | None) -> str:
    return f"is {outcome}: {drawing.WINNERS[outcome]}" if outcome else "has an unknown outcome"
