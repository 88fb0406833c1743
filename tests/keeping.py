"""Keeping results as a solve would, for tests of what is then read."""

from kb.sylver import Position
from kb.sylver.notation import name_of
from kb.sylver.stored import user_results


def keep(folder, answer):
    user_results.Writer(folder, Position(answer.generators)).keep_answer(answer)


def keep_lemmas(folder, solved, facts):
    user_results.Writer(folder, solved).keep(facts)


def read(folder, position, **sources):
    return user_results.kept_in(folder).answer(position, **sources)


def file_of(folder, label):
    (path,) = (folder / "solves").glob(f"{name_of(label)}.*json")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in (folder / "solves").glob("*.json")}
