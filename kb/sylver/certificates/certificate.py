"""Making and checking a whole certificate, whatever the position's g.

>>> from kb.sylver import solve
>>> certificate = certify(Position.of(4, 5, 11), solve("4 5 11"))
>>> position, checked = check(certificate)
>>> position.label, checked.outcome
('{4,5,11}', 'P')
"""

from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING

from kb.core.errors import BadInput, OverBudget, TooLarge, quoted
from kb.core.version import __version__
from kb.sylver.answer import Answer
from kb.sylver.certificates import closed_set
from kb.sylver.certificates.check.closed_set import check as check_closed_set
from kb.sylver.certificates.check.result import Checked, Rejected, Resolve
from kb.sylver.certificates.files import FORMAT, Certificate
from kb.sylver.periodicity import costs
from kb.sylver.position import Position
from kb.sylver.search import session

if TYPE_CHECKING:
    from kb.sylver.prover.prover import Prover


def certify(
    position: Position,
    answer: Answer,
    prover: "Prover | None" = None,
    references: Collection[Position] | None = None,
    *,
    checked: bool | None = None,
) -> Certificate:
    """A certificate for the answer, made within the current budget.

    It cites published results only if the answer does. What the `prover` of the answer holds is not
    proved again. Given `references`, P-positions that have certificates, it may rest on those, and
    it holds no closed set, so that it is small.

    A step for a large search only states its result. So a certificate is `checked` before it is
    returned if it took a result from the user's kept ones, as by default the answer's basis tells.
    """
    if answer.outcome is None:
        raise OverBudget("the outcome is unknown")
    if position.gcd == 1 and answer.basis.assumes:
        raise OverBudget("the outcome was not proved, but only cited")
    fits_closed_set = position.gcd == 1 and costs.of_search(position) <= costs.QUICK_SEARCH
    if is_tree := not fits_closed_set or references is not None:
        from kb.sylver.certificates import tree  # it loads the solvers, which a check must not

        proof = tree.certify(position, answer, prover=prover, references=references)
    else:
        complete = answer.winning_moves_complete
        proof = closed_set.certify(position, answer.winning_moves, complete=complete)
    certificate = {
        "format": FORMAT,
        "version": 2 if is_tree else 1,
        "written_by": f"cgtkb {__version__}",
        "position": position.label,
        "outcome": answer.outcome,
        "proof": proof,
    }
    if answer.basis.solves if checked is None else checked:
        check(certificate)
    return certificate


def check(certificate: Certificate, resolve: Resolve | None = None) -> tuple[Position, Checked]:
    """The position and what is proved of it. Raises Rejected at the first fault.

    Raises Unresolved if it rests on a certificate that `resolve` does not find.
    """
    if not isinstance(text := certificate.get("position"), str):
        raise Rejected("the certificate names no position, as text such as {4,5,11}")
    try:
        position = Position.parse(text)
    except (BadInput, TooLarge) as error:
        raise Rejected(f"the certificate's position cannot be read: {error}") from None
    if (claimed := certificate.get("outcome")) not in ("N", "P"):
        raise Rejected(f"the certificate's outcome is {quoted(str(claimed))}, and not N or P")
    proof = certificate.get("proof")
    if "includes" in certificate:
        resolve = _among(certificate["includes"], resolve)
    if position.gcd != 1 or (isinstance(proof, dict) and "steps" in proof):
        checked = check_tree(position, proof, resolve)
    else:
        checked = check_closed_set(position, proof)
    if checked.outcome != claimed:
        raise Rejected(f"{position} is claimed to be {claimed}, and proved to be {checked.outcome}")
    return position, checked


def _among(included: object, otherwise: Resolve | None) -> Resolve:
    """A resolver that looks first among the included certificates, and checks each once."""
    if not isinstance(included, dict):
        raise Rejected("includes must be an object, with a certificate for each label")

    @cache
    def resolve(label: str) -> Checked | None:
        if label not in included:
            return otherwise(label) if otherwise else None
        if not isinstance(part := included[label], dict) or part.get("position") != label:
            raise Rejected(f"what it includes for {label} is no certificate of that position")
        try:
            return check(part, resolve)[1]
        except Rejected as error:
            raise Rejected(f"it rests on {label}, and there: {error}") from None

    return resolve


def check_tree(position: Position, part: object, resolve: Resolve | None = None) -> Checked:
    """What a tree proves of the position. Raises Rejected at the first fault."""
    from kb.sylver.certificates.check.tree import TreeChecker

    if not isinstance(part, dict) or part.get("outcome") not in ("N", "P"):
        raise Rejected(f"the proof for {position} gives no outcome, N or P")
    if not isinstance(steps := part.get("steps"), dict) or position.label not in steps:
        raise Rejected(f"the proof has no step for {position}")
    checked = TreeChecker(steps).check(
        position.generators, part["outcome"], part.get("members"), session.current().memory, resolve
    )
    if part.get("winning_moves", []) != list(checked.winning_moves):
        raise Rejected(f"the winning moves claimed for {position} are not those of its step")
    return checked
