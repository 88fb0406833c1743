import base64
import json
import re
import subprocess
from xml.etree import ElementTree

import pytest
from IPython.core.formatters import DisplayFormatter

import kb
from kb import groups, misere, nim, sylver
from kb.drawing.chart import Column, chart

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = r"\x%$<b>&_#"
TABLE = f"e,{HOSTILE}\n{HOSTILE},e"


def words(svg, tag="text"):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(svg).iter(SVG + tag)]


def drawn(*arguments, tag="text", **options):
    return words(kb.figure(*arguments, **options).text("svg"), tag)


def test_every_kind_compiles_within_the_page_of_an_article(program, tmp_path):
    figures = [
        kb.figure("misere", "{#,-2,{0|*}|*2}"),
        kb.figure("misere", "*4", levels=3),
        kb.figure("misere", "{0|*}", "strip"),
        kb.figure("group", "S4", chosen="(1,2)", colour=True),
        kb.figure("group", "D4", "cayley"),
        kb.figure("group", None, "cayley", table=TABLE),
        kb.figure("sylver", "16", budget=0),
        kb.figure("sylver", "6,44,82", budget=0),
        kb.figure("notakto", "X........ XXX...... X...X....", play="normal"),
        kb.figure("nim", "3 4 1000"),
        kb.Figure(chart(Column(HOSTILE, [HOSTILE, "b"], False), Column("y", [1, 1e12], True))[0]),
    ]
    for i, figure in enumerate(figures):
        figure.save(tmp_path / f"f{i}.tex")
    body = "".join(rf"\noindent\input{{f{i}}}\par " for i in range(len(figures)))
    paper = rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper)
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.search("Overfull|Warning", done.stdout)
    text = subprocess.check_output([program("pdftotext"), tmp_path / "paper.pdf", "-"], text=True)
    assert {"5993171", "tombstone", "dead"} <= set(text.split())
    assert r"\x%$<b>&" in text


def test_tikz_has_the_texts_of_the_svg_at_the_same_places():
    figure = kb.figure("sylver", "5,7", legend=False)
    texts = list(ElementTree.fromstring(figure.text("svg")).iter(SVG + "text"))
    nodes = re.findall(r"at \((.*),(.*)\) \{(?:\\bfseries )?(\d+)\};", figure.text("tikz"))
    assert [n for *_, n in nodes] == [each.text for each in texts] != []
    for (x, y, _), each in zip(nodes, texts, strict=True):
        place = [(float(each.get(axis)) + 4) * figure.font_size / 14 for axis in "xy"]
        assert [float(x), float(y)] == pytest.approx(place, abs=0.1)


@pytest.mark.parametrize(("form", "colour"), [("tikz", None), ("svg", False)])
def test_black_and_white_has_only_greys(form, colour):
    text = kb.figure("misere", "{0|*}", colour=colour).text(form)
    found = re.findall(r'(?:HTML\}\{|="#)(..)(..)(..)', text)
    assert found
    assert all(r == g == b for r, g, b in found)


def laid_out(program, figure):
    done = subprocess.run(
        [program("dot"), "-Tjson"], input=figure.text("dot").encode(), capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_graphviz_reads_the_tree_with_each_players_moves(program):
    graph = laid_out(program, kb.figure("misere", "{0|*}"))
    names = [node["label"].split(r"\n")[0] for node in graph["objects"]]
    edges = sorted((names[e["tail"]], names[e["head"]], e["style"]) for e in graph["edges"])
    assert edges == [
        ("*", "0", "dashed"),
        ("*", "0", "solid"),
        ("{0|*}", "*", "dashed"),
        ("{0|*}", "0", "solid"),
    ]


def test_graphviz_reads_a_structure_diagram_merged_or_not(program):
    # Z2^3 has 1 + 7 + 7 proper subgroups. Each line lies in three planes.
    graph = laid_out(program, kb.figure("group", "Z2^3", game="dng", merge=False))
    assert (len(graph["objects"]), len(graph["edges"])) == (15, 7 + 7 * 3)
    assert len(laid_out(program, kb.figure("group", "Z2^4", game="dng"))["objects"]) == 4


def test_a_grid_surrounds_a_far_winning_move_and_says_what_it_rests_on():
    figure = kb.figure("sylver", "6,44,82", budget=0)
    titles = words(figure.text("svg"), "title")
    assert [t for t in titles if "wins" in t] == ["Name 4, which wins", "Name 5993171, which wins"]
    assert {"Name 5993169", "5993172 is eliminated", "6 is named"} <= set(titles)
    assert (len(titles) < 100, figure.font_size > 8) == (True, True)
    assert "This rests on published results for {6,44,82}." in words(figure.text("svg"))


def test_a_grid_says_whether_other_moves_may_win():
    assert "No other move wins." in drawn("sylver", "4,5,7")
    assert "A legal move that is not ringed may still win." in drawn(
        "sylver", "100003,100019", budget=0
    )
    assert "These rows leave out 1 winning move." in drawn("sylver", "4,5,7", first=9, last=12)


def test_a_tree_is_cut_to_be_readable_unless_levels_are_asked_for():
    cut, whole = kb.figure("misere", "*4"), kb.figure("misere", misere.nimber(4), levels=4)
    assert cut.font_size >= 6 > whole.font_size
    assert "+n counts the options that are not drawn." in words(cut.text("svg"))
    assert len(words(whole.text("svg"), "title")) == 1 + 3**4
    assert drawn("misere", "{0|*}", labels=False, legend=False) == list("RNPNN")


@pytest.mark.parametrize(
    ("subject", "text", "others"),
    [
        ("sylver", "4 5 7", lambda: [sylver.Position.of(4, 5, 7), sylver.solve("4 5 7")]),
        ("groups", "D4", lambda: [groups.solve("D4")]),
        ("misere", "{0|*}", lambda: [misere.Form.parse("{0|*}"), misere.lookup("{0|*}")]),
        ("nim", "1 2", lambda: [nim.Heaps.of(1, 2), nim.solve_nim("1 2")]),
    ],
)
def test_a_text_an_object_and_an_answer_give_one_figure(subject, text, others):
    assert {kb.figure(subject, each).text("tikz") for each in others()} == {
        kb.figure(subject, text).text("tikz")
    }


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("chess", "1"), {}, "the subjects are sylver, group"),
        (("group", "D4", "tree"), {}, "only structure and cayley"),
        (("sylver", "4 5"), {"game": "dng"}, "no option 'game'; it has first"),
        (("sylver", "4 5"), {"first": 9, "last": 3}, "last must be from 9 to"),
        (("sylver", nim.Heaps.of(4, 5)), {}, "not this Heaps"),
        (("nim", nim.solve_nim("1 2")), {"play": "misere"}, "cannot change an answer"),
        (("group", "Z1"), {}, "the trivial group"),
        (("group", "S5", "cayley"), {"budget": 0}, "only up to order 63"),
        (("group", "Z2^5"), {"merge": False}, "not 373"),
        (("misere", "*9"), {"levels": 9}, "over 1,000 nodes"),
        (("notakto", "25*........."), {}, "at most 24 boards"),
    ],
)
def test_what_cannot_be_drawn_is_refused_with_its_cause(arguments, options, message):
    with pytest.raises(kb.Error, match=message):
        kb.figure(*arguments, **options)


def test_the_command_writes_what_python_and_the_page_give(cgtkb, client, tmp_path):
    out = tmp_path / "tree.tex"
    assert cgtkb("figure", "misere", "-1", "+", "*", "--no-legend", "--out", out).returncode == 0
    page = client.get("/misere?form=-1%2B*&tikz=tree&legend=false", follow_redirects=True)
    assert out.read_text() == page.text == kb.figure("misere", "-1+*", legend=False).text("tikz")


def test_the_command_keeps_every_element_chosen(cgtkb):
    done = cgtkb("figure", "group", "D4", "--chosen", "r^2", "--chosen", "f", "--format", "svg")
    assert "the class of {r^2, f}" in words(done.stdout)


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.dot", "not a graph"), ("a.png", "ends in .svg"), ("no/a.svg", "no folder")],
)
def test_a_file_that_cannot_be_written_leaves_nothing(tmp_path, name, message):
    with pytest.raises(kb.BadInput, match=message):
        kb.figure("nim", "1 2").save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def shown(value):
    """The Markdown that Jupyter gets, and the titles in its picture."""
    text = DisplayFormatter().format(value)[0]["text/markdown"]
    image = re.search('base64,(.*)"', text)
    return text, words(base64.b64decode(image[1]), "title") if image else None


@pytest.mark.parametrize(
    ("make", "sentence", "title"),
    [
        (lambda: sylver.Position.of(4, 5, 7), r"$\{4,5,7\}$ of Sylver", "Name 6"),
        (lambda: sylver.solve("4 5 7"), r"$\{4,5,7\}$ is N", "Name 6, which wins"),
        (lambda: sylver.lookup("16", budget=0), "has an unknown outcome", "16 is named"),
        (lambda: sylver.replies("16"), r"| 26 | $\{16,26\}$ | loses | 88 |", None),
        (lambda: groups.Position.parse("D4", "r^2"), "$r^{2}$", "The generating sets, of value 0"),
        (lambda: groups.Position.parse("S100"), "$S_{100}$", None),
        (lambda: groups.solve("Z6"), "nim-value 4", "The structure diagram of GENERATE on Z6"),
        (lambda: misere.Form.parse("{-1|*}"), r"$\{\overline{1} \mid \ast\}$ is N", "* is P"),
        (lambda: misere.lookup("{0|*}"), "is R: Right wins", "{0|*} is R"),
        (lambda: (misere.integer(1) - 1) % misere.B, "$0$ modulo B", "0 is N"),
        (lambda: misere.lookup_sum(1, -1), r"**H:** $\overline{1}$: L", "{-1|1} is N"),
        (lambda: misere.lookup_comparison(0, "*", "M"), "are incomparable modulo M", None),
        (lambda: nim.Heaps.of(1, 2), "is N", "Take 1 from heap 2, leaving 1, which wins"),
        (lambda: nim.Boards.parse("........."), "$c$", "Mark square 5 of board 1, which wins"),
    ],
)
def test_a_notebook_shows_the_mathematics_and_the_picture(make, sentence, title):
    text, titles = shown(make())
    assert sentence in text
    assert title in titles if title else titles is None


def test_a_users_text_stays_text_in_a_notebook():
    text, _ = shown(groups.Position.from_table(TABLE, HOSTILE))
    assert "&#92;x%&#36;&#60;b&#62;" in text


def test_words_in_generators_are_set_as_mathematics():
    group = "<a,b | a^3, b^2, (ab)^2>"
    table = kb.figure("group", group, kind="cayley").text("tikz")
    assert ("{$a b$}" in table, "*" in table) == (True, False)
    assert r"\{a b\}$" in kb.figure("group", group, chosen="a*b").text("tikz")


@pytest.mark.parametrize("group", ["A4", "Dic3", "Z2 x Z6", "D6"])
def test_a_cayley_table_of_order_12_can_be_read_in_an_article(group):
    text = kb.figure("group", group, kind="cayley").text("tikz")
    assert min(10 * float(scale) for scale in re.findall("scale=([0-9.]+)", text)) >= 7
