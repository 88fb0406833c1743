"""Who proved a result, who published it, and the certificate that a referee can check."""

from dataclasses import replace
from pathlib import Path

from kb.core.errors import NotFound
from kb.sylver import cited
from kb.sylver.answer import Answer, Proof
from kb.sylver.certificates import files
from kb.sylver.knowledge import shipped
from kb.sylver.notation import name_of
from kb.sylver.position import Position
from kb.sylver.stored import user_results

_ANY_SIZE = 1 << 40


def credited(answer: Answer, folder: Path | None = None, *, book: bool = True) -> Answer:
    """The answer with `published` and `proof`. `folder` is the knowledge base, if one was used."""
    if not (answer.outcome and answer.position):
        return answer
    published = cited.published(answer.position, answer.outcome)
    proof = shipped.proof(answer.position) if book else None
    if not proof and folder and answer.generators is not None:
        is_certified = user_results.certificates_of(folder, answer.position)
        proof = _of_solve(folder, Position(answer.generators), published) if is_certified else None
    return replace(answer, published=published, proof=proof) if published or proof else answer


def _of_solve(folder: Path, position: Position, published: str | None) -> Proof | None:
    if not (solves := [each.record for each in user_results.kept_in(folder).solves(position)]):
        return None
    first = min(solves, key=lambda each: each.proved_at or "")
    by = f"a solve with {first.proved_by or 'cgtkb'}"
    return Proof(by, first.proved_at, None, published, True)


def file_name(position: Position) -> str:
    """The name under which a position's certificate is downloaded."""
    return f"{name_of(position.label)}.json"


def certificate(folder: Path, position: Position) -> files.Certificate:
    """A certificate that holds all those that it rests on. Raises NotFound if there is none."""
    label = position.label
    path = shipped.certificate(label) or user_results.sound_certificate(folder, label)
    if path is None:
        numbers = " ".join(map(str, position.generators)) or "{}"
        raise NotFound(
            f"there is no certificate of {label}, in the book or among the solves; "
            f"cgtkb solve {numbers} --certificate proof.json makes one"
        )
    whole, included = files.read(path, _ANY_SIZE), {}
    waiting = [whole]
    for each in waiting:
        for name, step in each.get("proof", {}).get("steps", {}).items():
            found = shipped.certificate(name)
            if step.get("by") == "certificate" and name not in included and found:
                included[name] = files.read(found, _ANY_SIZE)
                waiting.append(included[name])
    return whole | {"version": files.VERSION, "includes": included} if included else whole
