"""A user's ruleset: its notation, its faults, and its outcomes against the definition."""

import pickle
import random
from functools import cache

import pytest

import kb
from kb import misere, rulesets
from kb.misere import Form
from kb.misere.forms import normal, positions
from kb.misere.forms import notation as forms
from kb.misere.forms.arithmetic import Workspace
from kb.rulesets import notation


@pytest.fixture(autouse=True)
def _no_ruleset_outlives_its_test():
    with rulesets.only([]):
        yield


def saved(folder, text, name="mine"):
    (path := folder / f"{name}.py").write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "position", [0, -3, "", "10", "010", "a b", "a,b)", "x|o", (), (5,), ((1, 2), ("", ())), "é#"]
)
def test_the_name_of_any_position_reads_back(position):
    game = rulesets.define("my_game2", moves=lambda p: [])
    assert notation.read(notation.write(position)) == position
    assert forms.parse(f"1 + {game.label(position)}").name == f"1 + {game.label(position)}"


@pytest.mark.parametrize("has_sums", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_outcomes_and_forms_of_a_random_game_follow_the_definition(seed, has_sums):
    """The seeds give games that are dicots, that are dead-ending, and that are neither."""
    draw = random.Random(seed)

    def options(n, side):
        count = draw.randint(seed % 3 == 0, 3) if n else 0
        count = max(count, n > 0 and side == 0 and seed % 3 == 1)
        pairs = [(a, draw.randrange(n - a)) for a in draw.choices(range(n), k=count)]
        return [[a, b] if has_sums else a for a, b in pairs]

    table = [[options(n, side) for n in range(9)] for side in (0, 1)]
    rulesets.define("drawn", left=table[0].__getitem__, right=table[1].__getitem__)

    @cache
    def form(n):
        sides = ([sum(map(form, x if has_sums else [x]), Form()) for x in t[n]] for t in table)
        return Form(*sides)

    with Workspace() as work:
        for n in reversed(range(9)):
            assert forms.parse(f"drawn({n})").outcome(work) == form(n).outcome
            assert forms.parse(f"drawn({n}) + {{*|1}}").outcome(work) == work.outcome(
                form(n), Form.parse("{*|1}")
            )
            assert Form.parse(f"drawn({n})") is form(n)


def test_a_game_may_be_far_longer_than_the_stack_of_python(tmp_path):
    rulesets.define("take", moves=lambda n: [n - k for k in (1, 2) if k <= n])
    answer = misere.lookup("take(30001)", only="outcome", budget=30, folder=tmp_path)
    assert (answer.outcome, answer.normal.outcome) == ("P", "N")


@pytest.mark.parametrize("only", [None, "outcome"])
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return [(n + 1) % 4]", r"need not end: it can go mine\(3\) → mine\(0\) → .* → mine\(3\)"),
        (
            "return [n - 1, 0 // (n - 1)]",
            r"on mine\(1\), at line 2 of mine.py, raised ZeroDivision",
        ),
        ("return [n - 1 if n > 1 else 0.5]", r"on mine\(1\) \(line 1 of mine.py\), gave 0.5"),
        ("return [n - 1] if n else None", r"on mine\(0\) .* gave None; it must return a list"),
        ("return [n - 1] if n > 2 else 'ab'", r"on mine\(2\) .* gave 'ab'; it must return a list"),
        ("return [(n, [1])]", r"on mine\(3\) .* gave \(3, \[1\]\)"),
        ("raise SystemExit", "raised SystemExit"),
    ],
)
def test_a_fault_names_its_position_and_its_line(tmp_path, body, message, only):
    rulesets.load(saved(tmp_path, f"def moves(n):\n    {body}\n"))
    with pytest.raises(kb.BadInput, match=message):
        misere.lookup("mine(3)", only=only, folder=tmp_path)


def test_a_function_that_never_returns_is_stopped_by_the_budget(tmp_path):
    text = "def moves(n):\n    while n == 1: pass\n    return range(n)\n"
    rulesets.load(saved(tmp_path, text))
    answer = misere.lookup("mine(3)", only="outcome", budget=0.1, folder=tmp_path)
    assert (answer.outcome, answer.basis.kind) == (None, "unknown")
    assert "mine(1), at line 2 of mine.py" in answer.basis.detail


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("Kayles", "def moves(n): return []", "taken by the built-in kayles; rename Kayles.py"),
        ("go", "def moves(n): return []", "cannot name a ruleset"),
        ("mine", "", "must define left and right, or else moves"),
        ("mine", "x = 1\ndef moves(n) return []", "line 2 of mine.py raised SyntaxError"),
        ("mine", "\n\nimport nothing_here", "line 3 of mine.py raised ModuleNotFoundError"),
    ],
)
def test_a_file_that_is_no_ruleset_is_refused(tmp_path, name, text, message):
    with pytest.raises(kb.BadInput, match=message):
        rulesets.load(saved(tmp_path, text, name))
    assert not rulesets.own()


def test_a_file_is_the_same_however_it_is_saved_and_only_it_may_take_its_name(tmp_path):
    text = '"""Misère."""\ndef moves(n):\n    return range(n)\n'
    first = rulesets.load(path := saved(tmp_path, text))
    for encoding in "utf-8-sig", "utf-16":
        path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert rulesets.load(path).key == first.key
    with pytest.raises(kb.BadInput, match=r"taken by .*mine\.py"):
        rulesets.define("Mine", moves=range)


def test_a_ruleset_pickles_whole(tmp_path):
    loaded = rulesets.load(path := saved(tmp_path, "def moves(n): return range(n)"))
    sent = pickle.dumps([loaded, rulesets.define("other", moves=lambda n: range(n))])
    path.unlink()
    with rulesets.only([]):
        pickle.loads(sent)
        assert Form.parse("mine(3)") is Form.parse("other(3)") is Form.parse("*3")


@pytest.mark.parametrize("is_misere", [False, True])
@pytest.mark.parametrize("right", [(2, 3), (1, 4), None])
def test_the_compiled_search_of_sums_agrees_with_the_forms(monkeypatch, right, is_misere):
    def taking(counts):
        def moves(n):
            rests = [n - t for t in counts if t <= n]
            return [[k, r - k] for r in rests for k in range(r + 1)] + [[1, 1, n - 5]] * (n > 5)

        return moves

    sides = {"left": taking([1, 3]), "right": taking(right)} if right else {"moves": taking([2])}
    game = rulesets.define("heaps", **sides)
    with Workspace() as work:
        expected = [Form.parse(f"heaps({n})") for n in range(15)]
        expected = [g.outcome if is_misere else normal.described(work, g).outcome for g in expected]
        monkeypatch.setattr(positions.Positions, "_added", positions.Positions._searched)
        assert work.shared(positions.Positions).outcomes(game, range(15), is_misere) == expected


def test_sql_searches_a_family_and_keeps_a_fault_to_its_own_row(tiny):
    rulesets.define("take", moves=lambda n: [n - k for k in (1, 2) if k <= n + 0 // (n - 50)])
    query = "SELECT {0}(format('take({{}})', n)) FROM (SELECT unnest({1}) AS n)"
    with kb.connect(tiny) as connection:
        for function, expected in ("misere_outcome", "NPNNPN"), ("normal_outcome", "PNNPNN"):
            rows = connection.sql(query.format(function, "range(6)")).fetchall()
            assert "".join(outcome for (outcome,) in rows) == expected
        with pytest.raises(Exception, match=r"take\(50\), at line"):
            connection.sql(query.format("misere_outcome", "[3, 50]")).fetchall()
