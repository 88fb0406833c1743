"""The entry point of the kernels: one operation, applied to each item of a job.

A job is an array: its progress, a place for each result, and the items. An item is a pair of forms,
or for READ a line of text, or for BUILD a node of a move graph.
"""

from typing import Any

from kb.misere.kernels.labels import NEWLINE, label, read
from kb.misere.kernels.order import cancels, ge, reduce, simplest_sum, strong
from kb.misere.kernels.play import FLAGS, UNREDUCED, ZERO, add, close, conjugate, wins
from kb.misere.kernels.tables import (
    BUILD,
    CANCELS,
    CONJUGATE,
    DECLARE,
    FORMS,
    GE,
    HEADER,
    KIND,
    LABEL,
    OUTCOME,
    READ,
    STACK,
    STRONG,
    SUM,
    USED,
    addressed,
    all_addressed,
    burn,
    octets,
    push,
    remember,
)

# The words of a job: the items done, their number, the place of the next, and the results.
DONE, COUNT, CURSOR, RESULTS = range(4)

# A node is [tombstones, Left's count, Right's count, options...], [SUM, g, h] or [CONJUGATE, g, 0].
# It refers to an earlier node by its index, and to a form that the engine has by its negative.
NODE = 3


def run(tables: Any, u: int, asked: int, items: Any) -> None:
    """Do what is left of a job."""
    m, job = all_addressed(tables), addressed(items)
    stack, is_reduced = m[STACK], m[u][KIND] != UNREDUCED
    while job[DONE] < job[COUNT]:
        stack[USED] = HEADER
        operation, at = asked, job[CURSOR]
        if asked == READ:
            g, h = 0, 0
        elif asked != BUILD:
            g, h, at = job[at], job[at + 1], at + 2
        else:
            g, h = job[at], HEADER + job[at + 1]
            is_braces = g < SUM
            first = at + NODE if is_braces else at + 1
            at += NODE + (job[at + 1] + job[at + 2] if is_braces else 0)
            for i in range(first, at - (g == CONJUGATE)):
                if job[i] >= 0:
                    push(m, job[RESULTS + job[i]])
                else:
                    push(m, simplest_sum(m, u, -job[i], ZERO, 0) if is_reduced else -job[i])
            if not is_braces:
                operation, g, h = g, stack[HEADER], stack[stack[USED] - 1]
        if operation == BUILD:
            result = reduce(m, u, HEADER, h, g) if is_reduced else close(m, HEADER, h, g)
        elif operation == READ:
            text = octets(job)
            result = read(m, text, at)
            while text[at] != NEWLINE:
                at += 1
            at += 1
        elif operation < STRONG:
            result = wins(m, g, h, operation, 0)
        elif operation < SUM:
            result = strong(m, u, g, h, operation - STRONG, 0)
        elif operation == SUM:
            result = simplest_sum(m, u, g, h, 0) if is_reduced else add(m, g, h, 0)
        elif operation == CONJUGATE:
            result = conjugate(m, g, 0)
        elif operation == GE:
            result = ge(m, u, g, h, 0)
        elif operation == CANCELS:
            result = cancels(m, u, g, h, 0)
        elif operation == LABEL:
            result = label(m, g, 0)
        elif operation == OUTCOME:
            result = 2 * wins(m, g, h, 0, 0) + wins(m, g, h, 1, 0)
        elif operation == DECLARE:
            result = remember(m, u, STRONG + (h >> 1), g, ZERO, h & 1)
        else:
            result = m[FORMS][g + FLAGS]
        job[RESULTS + job[DONE]] = result
        job[DONE] += 1
        job[CURSOR] = at
        burn(m)
