"""The page of a misère quotient."""

from flask import Response

from kb.misere.forms.expression import Expression
from kb.misere.quotients.lookup import QUOTIENT
from kb.query.browse import object_query
from service.backend import Backend
from service.http import arguments
from service.pages.addresses import Address
from service.pages.rendering import render
from service.pages.subjects import common


def page(backend: Backend) -> Response:
    """Serve the page of the quotient of a ruleset, or of some forms."""
    given = {name: text for name, text in arguments.read().items() if text}
    given = given if "of" in given else QUOTIENT.example
    question = QUOTIENT.question(given)
    answer = backend.answer(QUOTIENT, question, common.seconds(backend, given))
    source, is_stored = question.source, answer.basis.kind == "stored"
    code = source.octal_code if is_stored and not isinstance(source, Expression) else None
    return render(
        "subjects/quotient.html",
        answer=answer,
        given=given,
        here=Address("/quotient", given),
        budgets=common.longer_budgets(backend, given),
        finding=code and object_query.tried(backend.store, "quotients", octal_code=code),
    )
