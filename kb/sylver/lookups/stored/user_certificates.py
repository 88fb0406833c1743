"""The certificates that are kept beside the user's solves, and the files that a bundle takes."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from kb.core.errors import BadInput
from kb.own_results import OwnResult
from kb.store.json_files import Unreadable
from kb.sylver.lookups.stored import user_lemmas, user_solves
from kb.text import jsontext

FOLDER = f"{user_solves.FOLDER}/certificates"
PATHS = r"solves/(lemmas/|certificates/)?sylver-[A-Za-z0-9 ()_.-]{1,150}\.json(\.gz)?"

_T = TypeVar("_T")


def path_of(folder: Path, position: str) -> Path:
    """Where a solve keeps a position's certificate, in the knowledge base in `folder`."""
    return folder / FOLDER / f"{user_solves.name_of(position)}.json.gz"


def gather(folder: Path, with_lemmas: bool) -> list[OwnResult]:
    """Each solve that can be read, with its certificate; and each lemma, if asked."""
    found = []
    for name, answers in _readable(folder, user_solves.FOLDER, user_solves.load):
        packed = path_of(Path(), position := answers[-1].position or "")
        kept = (each.as_posix() for each in (packed, packed.with_suffix("")))
        certificate = next((each for each in kept if (folder / each).is_file()), None)
        found.append(OwnResult(position, name, certificate))
    lemmas = _readable(folder, user_lemmas.FOLDER, user_lemmas.load) if with_lemmas else ()
    for name, facts in lemmas:
        if not re.fullmatch(PATHS, name):
            raise BadInput(f"a bundle cannot hold {name!a}; name it as sylver-16-26.json is named")
        labels = dict.fromkeys(fact.position.label for fact in facts)
        found += (OwnResult(label, name, None) for label in labels)
    return found


def copy(results: Sequence[OwnResult], source: Path, target: Path) -> None:
    """Copy these results to another folder. A record of lemmas keeps only those among them."""
    labels = defaultdict(set)
    for each in results:
        for name in filter(None, (each.file, each.certificate)):
            labels[name].add(each.about)
    for name, wanted in labels.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if name.startswith(user_lemmas.FOLDER):
            record = json.loads((source / name).read_bytes())
            facts = zip(record["facts"], user_lemmas.load(source / name), strict=True)
            record["facts"] = [held for held, fact in facts if fact.position.label in wanted]
            (target / name).write_bytes(f"{jsontext.dumps(record)}\n".encode())
        else:
            shutil.copyfile(source / name, target / name)


def _readable(
    folder: Path, inner: str, load: Callable[[Path], list[_T]]
) -> Iterator[tuple[str, list[_T]]]:
    for path in sorted((folder / inner).glob("[!.]*.json")):
        with suppress(Unreadable):
            if content := load(path):
                yield f"{inner}/{path.name}", content
