"""A directed graph in Graphviz's DOT language. Graphviz does the layout."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

Attributes = Mapping[str, object]


class Graph(NamedTuple):
    """Nodes, and edges between their places in the list, each with its attributes in DOT.

    `key` has lines that say how to read it, in place of the picture's legend.
    """

    nodes: Sequence[Attributes]
    edges: Sequence[tuple[int, int, Attributes]]
    key: Sequence[str]
    attributes: Attributes


def file(graph: Graph, title: str, legend: Iterable[str]) -> str:
    """The graph as a file, with the lines of a legend under it."""
    wrapped = [line for sentence in legend for line in textwrap.wrap(sentence, 70)]
    whole = {
        "fontname": "Helvetica",
        "fontsize": 11,
        "label": "".join(f"\n{line}" for line in wrapped),
    }
    lines = [
        f"graph {_listed({**whole, **graph.attributes})}",
        'node [fontname="Helvetica"]',
        *(f"{i} {_listed(node)}" for i, node in enumerate(graph.nodes)),
        *(f"{tail} -> {head} {_listed(edge)}".strip() for tail, head, edge in graph.edges),
    ]
    return f"digraph {_quoted(title)} {{\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _listed(attributes: Attributes) -> str:
    pairs = ", ".join(f"{name}={_quoted(str(value))}" for name, value in attributes.items())
    return pairs and f"[{pairs}]"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n") + '"'
