"""Every subject, and what they declare, by name."""

from kb.subject import SUBJECT_NAMES, Label, load

SUBJECTS = tuple(map(load, SUBJECT_NAMES))

GAMES = {game.route: game for subject in SUBJECTS for game in subject.games}
LOOKUPS = {lookup.route: lookup for subject in SUBJECTS for lookup in subject.lookups}
FUNCTIONS = {function.name: function for subject in SUBJECTS for function in subject.functions}
LABELS = tuple(label for subject in SUBJECTS for label in subject.labels)

DATASETS = {name: tables for subject in SUBJECTS for name, tables in subject.datasets.items()}
DERIVED_TABLES = {each.dataset: each for subject in SUBJECTS for each in subject.derived_tables}
# All that can be read: the datasets that loaders build, and the derived ones.
READABLE = DATASETS | {name: (each.table,) for name, each in DERIVED_TABLES.items()}
DATASET_OF_TABLE = {table: name for name, tables in READABLE.items() for table in tables}
SUBJECT_OF_DATASET = {name: subject for subject in SUBJECTS for name in subject.readable}
SUBJECT_OF_GAME = {game.route: subject for subject in SUBJECTS for game in subject.games}
GAME_OF_TABLE = {
    table: SUBJECT_OF_DATASET[name].game_of(table) for table, name in DATASET_OF_TABLE.items()
}


def label_in(text: str, column: str) -> Label | None:
    """The kind of label that a cell of a result holds, if it holds one."""
    return next((label for label in LABELS if label.fits(text, column.lower())), None)
