"""The engine: forms as integers, and the caller of the kernels that work on them.

It owns the kernels' tables, and answers their pauses. It checks the time budget, enlarges a table
within the memory cap, solves first a problem that lay too deep, or asks a universe's own code.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any

from kb.core.budget import CLOCK, tick
from kb.core.errors import OutOfMemory
from kb.misere.forms.form import ZERO as ZERO_FORM
from kb.misere.forms.form import Form
from kb.misere.forms.memo import MemoryCounter
from kb.misere.kernels import jobs, play, tables
from kb.misere.kernels.jobs import RESULTS
from kb.misere.kernels.labels import LENGTH, LENGTH_BITS
from kb.misere.kernels.play import FLAGS, SIDES, ZERO
from kb.misere.kernels.tables import (
    BUILD,
    CONJUGATE,
    DETAILS,
    FORMS,
    FUEL,
    HEADER,
    INTERNED,
    PLAY,
    READ,
    ROOM,
    STATE,
    SUM,
    TEXT,
    USED,
)

_WORD = array("q", [0])
# The steps between two looks at the clock. The first are done even when no time is left.
_FREE_STEPS, _STEPS = 1_500, 50_000
# Loading the compiled kernels takes about as long as this many interpreted steps.
_STEPS_WORTH_LOADING = 6_000
_FIRST_WORDS, _FIRST_BITS = 512, 7

_WEAKEST = play.NORMAL_CONTEXTS | play.NOTHING
_CONTEXTS = {
    play.INTEGERS: play.WAITING - 1,
    play.DICOT: _WEAKEST | play.STAR,
    play.ASKED: _WEAKEST,
    play.P_FREE_PART: play.NOTHING,
    play.NORMAL: play.NORMAL_CONTEXTS,
}


class _Kernels:
    """Whether this process has the compiled kernels, and how much it has done without them."""

    compiled: Any = None
    interpreted_steps = 0


def load_kernels() -> None:
    """Load the compiled kernels, in time that is charged to no budget."""
    if _Kernels.compiled is None:
        with CLOCK.paused():
            _Kernels.compiled = import_module("kb.misere.kernels.compiled")


def _hash_table(bits: int, about: Iterable[int] = (0, 0, 0, 0)) -> array[int]:
    table = _WORD * (HEADER + (2 << bits))
    table[:HEADER] = array("q", [0, (3 << bits) // 4, 64 - bits, (1 << bits) - 1, *about])
    return table


def _first_tables() -> list[array[int]]:
    """Return the tables of an engine that has only the form 0."""
    lists = [array("q", [HEADER, _FIRST_WORDS]) + _WORD * (_FIRST_WORDS - 2) for _ in range(3)]
    memo = _hash_table(_FIRST_BITS, (play.UNREDUCED, 0, 0, 0))
    first = [_WORD * HEADER, *lists, _hash_table(_FIRST_BITS), memo]
    play.close(first, HEADER, HEADER, 0)
    return first


_FIRST_TABLES, _FIRST_MEMO = _first_tables(), _hash_table(_FIRST_BITS)


class Graph:
    """A move graph with sums: a list of nodes, each after those that it refers to.

    A method returns the index of its new node. A form that the engine already has is referred to
    by the negative of its number. A graph belongs to one engine, and may grow between its builds.
    """

    def __init__(self) -> None:
        self.words, self.count = array("q"), 0
        # For each memo table, the forms of the nodes that are built, and the words that those take.
        self.built: dict[int, tuple[array[int], int]] = {}

    def options(self, left: Sequence[int], right: Sequence[int], stones: int = 0) -> int:
        """Add {left | right}. Bit 0 of `stones` is Left's tombstone, and bit 1 is Right's."""
        return self._node([stones, len(left), len(right), *left, *right])

    def sum(self, parts: Sequence[int]) -> int:
        """Add the sum of some nodes, unless there is just one."""
        total = parts[0] if parts else -ZERO
        for part in parts[1:]:
            total = self._node([SUM, total, part])
        return total

    def conjugate(self, g: int) -> int:
        """Add the conjugate of a node."""
        return self._node([CONJUGATE, g, 0])

    def _node(self, words: list[int]) -> int:
        self.words.fromlist(words)
        self.count += 1
        return self.count - 1


class Engine:
    """The forms of one workspace, each known by a number, and the memo tables about them.

    An operation is named in `kernels.tables`. It takes one form or two, and the number of a memo
    table: PLAY for forms as they are, or one from `table`. With a universe's table, SUM gives the
    simplest form of the sum, and so of one form plus 0.

    >>> engine = Engine(MemoryCounter())
    >>> g, h = engine.read(["{0|*}", "-1"])
    >>> engine.labels([engine.one(SUM, g, h)]), engine.form(h)
    (['{-1|{0|*},{-1|*,-1}}'], Form.parse('-1'))
    """

    def __init__(self, meter: MemoryCounter) -> None:
        self._meter = meter
        self._tables = [table[:] for table in _FIRST_TABLES]
        self._addresses = array("q", [table.buffer_info()[0] for table in self._tables])
        self._tables[STATE][FUEL] = _FREE_STEPS
        self._oracles: dict[int, Callable[[int, Form], bool]] = {}
        self._kinds = {play.UNREDUCED: PLAY}
        self._numbers, self._forms = {ZERO_FORM: ZERO}, {ZERO: ZERO_FORM}

    def clear(self) -> None:
        """Free every table. The engine cannot be used again."""
        vars(self).clear()

    def table(self, kind: int) -> int:
        """Return the one memo table of a kind other than ASKED."""
        if kind not in self._kinds:
            self._kinds[kind] = self.memo_table(kind)
        return self._kinds[kind]

    def memo_table(
        self, kind: int, within: int = 0, is_strong: Callable[[int, Form], bool] | None = None
    ) -> int:
        """Return a new memo table, of a kind from `kernels.play`.

        In one of kind ASKED, a form is strong if it is so in the table `within`, and otherwise
        `is_strong(side, g)` decides.
        """
        table = _FIRST_MEMO[:]
        table[tables.KIND], table[tables.WITHIN] = kind, within
        table[tables.CONTEXTS] = _CONTEXTS.get(kind, -1)
        if is_strong:
            self._oracles[len(self._tables)] = is_strong
        self._meter.take(8 * len(table))
        self._tables.append(table)
        self._addresses.append(table.buffer_info()[0])
        return len(self._tables) - 1

    def one(self, operation: int, g: int, h: int = ZERO, table: int = PLAY) -> int:
        """Apply an operation once."""
        return self._run(table, operation, array("q", (0, 1, RESULTS + 1, 0, g, h)))[RESULTS]

    def apply(self, operation: int, g: Form, h: Form = ZERO_FORM, table: int = PLAY) -> int:
        """Apply an operation once, to forms that are objects."""
        first, second = self._numbers.get(g), self._numbers.get(h)
        if first is None or second is None:
            first, second = self.numbers((g, h))
        return self.one(operation, first, second, table)

    def each(
        self, operation: int, gs: Sequence[int], hs: Sequence[int] | None = None, table: int = PLAY
    ) -> array[int]:
        """Apply an operation to each form, or each pair, in one call of the kernel."""
        pairs = array("q", [ZERO]) * (2 * len(gs))
        pairs[::2] = array("q", gs)
        if hs is not None:
            pairs[1::2] = array("q", hs)
        return self._job(table, operation, len(gs), pairs)

    def build(self, graph: Graph, table: int = PLAY) -> array[int]:
        """Return the form of each node of a graph, or with a universe's table its simplest form.

        The parts of a sum are simplified before they are added. That is right in normal play and
        modulo M, and modulo any other universe that holds the parts.
        """
        built, taken = graph.built.get(table, (array("q"), 0))
        if more := graph.count - len(built):
            with self._meter.holding(16 * (len(graph.words) - taken + graph.count)):
                built = self._job(table, BUILD, more, graph.words[taken:], built)
            self._meter.take(8 * more)
            graph.built[table] = built, len(graph.words)
        return built

    def read(self, texts: Sequence[str]) -> array[int]:
        """Return the form of each text, or 0 for one that needs the parser."""
        lines = "\n".join([*texts, ""])
        if lines.count("\n") != len(texts):
            lines = "\n".join([*("" if "\n" in text else text for text in texts), ""])
        items = array("q", (lines + " " * (-len(lines) % 8)).encode("ascii", "replace"))
        if len(lines) > 8 * _STEPS_WORTH_LOADING and self._meter.may_compile:
            load_kernels()
        return self._job(PLAY, READ, len(texts), items)

    def labels(self, gs: Sequence[int]) -> list[str]:
        """Return the label of each form, or "" for one that is too long or too deep."""
        found = self.each(tables.LABEL, gs)
        with tables.octets(self._tables[TEXT]) as text:
            return [
                str(text[(at := each >> LENGTH_BITS) : at + (each & LENGTH)], "ascii")
                for each in found
            ]

    @property
    def records(self) -> array[int]:
        """The table FORMS. No view of it may be kept while the engine works."""
        return self._tables[FORMS]

    def flags(self, g: int) -> int:
        """Return the flags of a form, which `kernels.play` names."""
        return self._tables[FORMS][g + FLAGS]

    def wins_normally(self, g: int, side: int) -> bool:
        """Whether this player wins a form moving first, in normal play."""
        return play.wins_against(self._tables[FORMS], g, side, play.NOTHING << play.NORMAL_SHIFT)

    def options(self, g: int, side: int) -> array[int]:
        """Return one player's options."""
        forms = self._tables[FORMS]
        return forms[forms[g + SIDES + side] : forms[g + SIDES + side + 1]]

    def number(self, g: Form) -> int:
        """Return the number of a form."""
        return self._numbers.get(g) or self.numbers([g])[0]

    def numbers(self, forms: Sequence[Form]) -> list[int]:
        """Return the number of each form."""
        known = self._numbers
        nodes: dict[Form, int] = {}
        words: list[int] = []
        stack = [g for g in forms if g not in known]
        while stack:
            g = stack[-1]
            if g not in nodes:
                height, node = len(stack), []
                for option in g.options:
                    if option in nodes:
                        node.append(nodes[option])
                    elif option in known:
                        node.append(-known[option])
                    else:
                        stack.append(option)
                if len(stack) > height:
                    continue
                (left, right), stones = g.sides, g.tombstones
                words += stones[0] + 2 * stones[1], len(left), len(right), *node
                nodes[g] = len(nodes)
            stack.pop()
        if nodes:
            built = self._job(PLAY, BUILD, len(nodes), array("q", words))
            known.update(zip(nodes, built, strict=True))
            self._forms.update(zip(built, nodes, strict=True))
            self._meter.spend(len(nodes))
        return [known[g] for g in forms]

    def form(self, number: int) -> Form:
        """Return a form as an object."""
        known, forms = self._forms, self._tables[FORMS]
        stack = [number]
        while stack:
            g = stack[-1]
            if g not in known:
                first, middle, stop = forms[g + SIDES : g + SIDES + 3]
                options = list(map(known.get, forms[first:stop]))
                if None in options:
                    stack += [option for option in forms[first:stop] if option not in known]
                    continue
                stones, middle = forms[g + FLAGS], middle - first
                left, right = options[:middle], options[middle:]
                form = Form(left, right, stones & 1 > 0, stones & 2 > 0)  # type: ignore[arg-type]
                known[g], self._numbers[form] = form, g
                self._meter.kept(form)
            stack.pop()
        return known[number]

    def _job(
        self, table: int, operation: int, count: int, items: array[int], done: Sequence[int] = ()
    ) -> array[int]:
        """Apply an operation to some items, and return the results after those that are `done`."""
        if count > _STEPS_WORTH_LOADING and self._meter.may_compile:
            load_kernels()
        stop = RESULTS + len(done) + count
        job = array("q", (len(done), stop - RESULTS, 8 * stop if operation == READ else stop))
        job.extend(done)
        job += _WORD * count
        job += items
        return self._run(table, operation, job)[RESULTS:stop]

    def _run(self, table: int, operation: int, job: array[int]) -> array[int]:
        """Run a job to its end. Before it go the jobs that it paused for, the latest first."""
        pending, state = [(table, operation, job)], self._tables[STATE]
        while pending:
            table, operation, items = pending[-1]
            try:
                if _Kernels.compiled:
                    addresses = self._addresses.buffer_info()[0]
                    _Kernels.compiled.run(addresses, table, operation, items.buffer_info()[0])
                else:
                    self._interpret(table, operation, items)
                pending.pop()
                continue
            except tables.Paused:
                reason = state[tables.REASON]
            table, operation, g, h = state[DETAILS : DETAILS + 4]
            if reason == tables.TIRED:
                tick()
                state[FUEL] = _STEPS if _Kernels.compiled else _FREE_STEPS
            elif reason == tables.FULL:
                self._enlarge(table, g)
            else:
                if reason == tables.ASKING:
                    is_strong = self._oracles[table](operation, self.form(g))
                    operation, h = tables.DECLARE, 2 * operation + is_strong
                pending.append((table, operation, array("q", (0, 1, RESULTS + 1, 0, g, h))))
        return job

    def _interpret(self, table: int, operation: int, job: array[int]) -> None:
        state = self._tables[STATE]
        fuel = state[FUEL]
        try:
            jobs.run(self._tables, table, operation, job)
        finally:
            if self._meter.may_compile:
                _Kernels.interpreted_steps += fuel - state[FUEL]
                if _Kernels.interpreted_steps > _STEPS_WORTH_LOADING:
                    load_kernels()

    def _enlarge(self, place: int, more: int) -> None:
        old = self._tables[place]
        if place < INTERNED:
            more += len(old) if len(old) < 1 << 20 else len(old) // 8
            if len(old) + more > 1 << tables.FORM_BITS:
                raise OutOfMemory("the forms outgrew the 4 GB that one computation can address")
            self._meter.take(8 * more)
            new = old
            new.frombytes(bytes(8 * more))
            new[ROOM] = len(new)
        else:
            bits = 64 - old[tables.SHIFT] + (2 if len(old) < 1 << 16 else 1)
            self._meter.take(16 << bits)
            new = self._tables[place] = _hash_table(bits, old[tables.KIND : HEADER])
            new[USED] = old[USED]
            if _Kernels.compiled:
                _Kernels.compiled.rehash(old.buffer_info()[0], new.buffer_info()[0])
            else:
                tables.rehash(old, new)
            self._meter.take(-8 * (len(old) - HEADER))
        self._addresses[place] = new.buffer_info()[0]
