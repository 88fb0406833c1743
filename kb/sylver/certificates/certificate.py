"""Making and checking a whole certificate, whatever the position's g.

>>> from kb.sylver import solve
>>> certificate = certify(Position.of(4, 5, 11), solve("4 5 11"))
>>> position, checked = check(certificate)
>>> position.label, checked.outcome
('{4,5,11}', 'P')
"""

from kb.core.errors import BadInput, OverBudget, TooLarge, quoted
from kb.core.version import __version__
from kb.sylver.answer import Answer
from kb.sylver.certificates import closed_set, tree
from kb.sylver.certificates.check import finite
from kb.sylver.certificates.check.result import Checked, Rejected
from kb.sylver.certificates.files import FORMAT, VERSION, Certificate
from kb.sylver.position import Position


def certify(position: Position, answer: Answer) -> Certificate:
    """A certificate for the answer, made within the current budget.

    It cites published results only if the answer does.
    """
    if answer.outcome is None:
        raise OverBudget("the outcome is unknown")
    if position.gcd == 1 and answer.basis.assumes:
        raise OverBudget("the outcome was not proved, but only cited")
    if tree.needs_tree(position):
        proof = tree.certify(position, answer, citations=bool(answer.basis.assumes))
    else:
        complete = answer.winning_moves_complete
        proof = closed_set.certify(position, answer.winning_moves, complete=complete)
    return {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"cgtkb {__version__}",
        "position": position.label,
        "outcome": answer.outcome,
        "proof": proof,
    }


def check(certificate: Certificate) -> tuple[Position, Checked]:
    """The position and what is proved of it. Raises Rejected at the first fault."""
    if not isinstance(text := certificate.get("position"), str):
        raise Rejected("the certificate names no position, as text such as {4,5,11}")
    try:
        position = Position.parse(text)
    except (BadInput, TooLarge) as error:
        raise Rejected(f"the certificate's position cannot be read: {error}") from None
    if (claimed := certificate.get("outcome")) not in ("N", "P"):
        raise Rejected(f"the certificate's outcome is {quoted(str(claimed))}, and not N or P")
    proof = certificate.get("proof")
    if position.gcd != 1 or (isinstance(proof, dict) and "steps" in proof):
        checked = tree.check(position, proof)
    else:
        checked = finite.check(position, proof)
    if checked.outcome != claimed:
        raise Rejected(f"{position} is claimed to be {claimed}, and proved to be {checked.outcome}")
    return position, checked
