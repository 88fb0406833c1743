"""The search for a distinguishing form among the stored members of a universe."""

import numpy as np

from kb.core.budget import remaining
from kb.misere.forms import notation, sum_matrix
from kb.misere.forms.form import Form, subpositions
from kb.misere.lookups.forms import MOST_STORED_EDGES
from kb.misere.universes import enumeration
from kb.store.datasets import DatasetFile

_FIRST_EDGES = 7
_MOST_CELLS = 200_000_000

# A stage cannot be interrupted, so it starts only when these rough rates say that it will fit.
_FORMS_READ_A_SECOND = 600_000
_MOVES_PLAYED_A_SECOND = 200_000_000


def least_stored(
    file: DatasetFile, universe: str, g: Form, h: Form, most_edges: int
) -> tuple[Form | None, int]:
    """Return the stored X of fewest edges, up to `most_edges`, with o(G + X) not >= o(H + X).

    X is None if none is found. With it comes the number of edges up to which every member was
    tried.
    """
    forms, most_edges = subpositions([g, h]), min(most_edges, MOST_STORED_EDGES)
    rows, bound, searched = sum_matrix.graph(forms), min(file.bounds["edges"], most_edges), 0
    for edges in range(min(_FIRST_EDGES, bound), bound + 1):
        count = sum(map(enumeration.count_with_edges, range(edges + 1)))
        moves = count * (4 * len(forms) + len(rows.options) // 8)
        seconds = count / _FORMS_READ_A_SECOND + moves / _MOVES_PLAYED_A_SECOND
        if count * len(forms) > _MOST_CELLS or seconds > remaining():
            break
        # The forms of day 2 are stored whatever their edges, and join the last stage.
        asked = {"universe": universe, "edges": most_edges if edges == bound else edges}
        cells = sum_matrix.sums(rows, _members(file, asked))
        searched = edges
        places = np.flatnonzero(sum_matrix.worse(cells[forms.index(g)], cells[forms.index(h)]))
        if len(places):
            ((label,),) = file.rows("misere/member_at.sql", **asked, place=int(places[0]))
            return notation.read(label), searched
    return None, searched


def _members(file: DatasetFile, asked: dict[str, object]) -> sum_matrix.MoveGraph:
    """Read the moves of the stored members, in order of edges."""
    moves = file.arrays("misere/member_moves.sql", **asked)
    # The last member has options, unless 0 is alone.
    count = int(moves["slot"].max(initial=0)) // 2 + 1
    sizes = np.bincount(moves["slot"], minlength=2 * count)
    ends = (sizes[::2] == 0) * sum_matrix.LEFT_LOSES + (sizes[1::2] == 0) * sum_matrix.RIGHT_LOSES
    starts = np.concatenate([[0], np.cumsum(sizes)])
    return sum_matrix.MoveGraph(
        starts.astype(np.uint32), moves["option"].astype(np.uint32), ends.astype(np.uint8)
    )
