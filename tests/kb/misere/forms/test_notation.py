"""Reading and printing forms."""

import random
import re
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.core.errors import BadInput, Error, TooLarge
from kb.misere import Form, integer, nimber
from kb.misere.forms import notation, printing
from kb.misere.forms.arithmetic import Workspace
from kb.misere.plain import Plain
from tests.misere_forms import augmented_forms, forms


def plain_label(g):
    """The rule for labels, as the manual states it."""
    for n in range(-g.birthday, g.birthday + 1):
        if g is integer(n):
            return str(n)
    if g is nimber(1):
        return "*"
    left, right = (
        ["#"] * stone + sorted(map(plain_label, side), key=lambda text: (len(text), text))
        for side, stone in zip(g.sides, g.tombstones, strict=True)
    )
    return "{" + (",".join(left) or ".") + "|" + (",".join(right) or ".") + "}"


@given(augmented_forms, augmented_forms)
def test_printing_then_parsing_is_the_identity(g, h):
    for form in g, g + h:
        if form.length < 3_000:
            assert form.label == plain_label(form)
            assert len(form.label) == form.length
            assert notation.read(form.label) is form
            assert Form.parse(f" {form.label}") is form
            assert Form.parse(form.latex) is form
        assert Form.parse(printing.shared(form)) is form


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("{ -1, 0, *, # | }", "{#,*,0,-1|.}"),
        ("{·|·}", "0"),
        ("{|}", "0"),
        ("{0,0|0}", "*"),
        ("{{0|}|}", "2"),
        ("*2", "{*,0|*,0}"),
        ("*0 + *1", "*"),
        ("* 2", "{2,{*,1|1}|2}"),
        ("* + 2", "{2,{*,1|1}|2}"),
        ("1\u0304", "-1"),
        ("1\u03042\u0304", "-12"),
        ("−3", "-3"),
        ("-0", "0"),
        ("--1", "1"),
        ("1-1", "{-1|1}"),
        ("1+-1", "{-1|1}"),
        ("-{0|*}", "{*|0}"),
        ("-(1 + *)", "{-1|*,-1}"),
        ("{1+1,(1)|-(1+1)}", "{1,2|-2}"),
        (r"\{\cdot\mid\{1\mid\overline{1}\}\}", "{.|{1|-1}}"),
        (r"$\left\{\blacksquare,0 \,\middle|\, \ast\right\}$", "{#,0|*}"),
        (r"\overline{\{0\mid *\}} + \bar0", "{*|0}"),
        ("{a,b|a} where a = *, b = a + a", "{*,{*|*}|*}"),
        ("Domineering(2 x 2)", "{1|-1}"),
        ("{domineering(2,1)|cricket pitch(1|1)}", "{1|*}"),
        ("0 * 1", "{*,1|1}"),
        ("{0||0|-1}", "{0|{0|-1}}"),
        ("{3|||2||1|0,*||||-1}", "{{3|{2|{1|*,0}}}|-1}"),
        ("{0| ||#}", "{1|#}"),
        (r"\{0\|0\mid -1\}", "{0|{0|-1}}"),
        (r"\{1\mid 0\mid\mid 0\}", "{{1|0}|0}"),
        ("Tiny(1)", "{0|{0|-1}}"),
        ("Miny(1)", "{{1|0}|0}"),
        ("'{*|*}';", "{*|*}"),
        ("*[[2],0]", "{0,{{*,0|*,0}|{*,0|*,0}}|0,{{*,0|*,0}|{*,0|*,0}}}"),
        ("*[2#0]", "{0,{{*,0|*,0}|{*,0|*,0}}|0,{{*,0|*,0}|{*,0|*,0}}}"),
        ("*[2]", "{*,0|*,0}"),
        ("*[[1]]", "{*|*}"),
        ("*[]", "0"),
        ("^", "{0|*}"),
        ("v", "{*|0}"),
        ("{0|v*}", "{0|{0|*,0}}"),
        ("⇑", "{0|{*,0|0}}"),
        (r"\uparrow \ast", "{*,0|0}"),
        (r"\Downarrow", "{{0|*,0}|0}"),
        ("1/2", "{0|1}"),
        (r"-\frac{3}{2^{1}}", "{-2|-1}"),
        (r"\tfrac14", "{0|{0|1}}"),
        ("¾", "{{0|1}|1}"),
        ("4/2", "2"),
        ("+-1", "{1|-1}"),
        ("±1", "{1|-1}"),
        (r"{\pm 1|+-*}", "{{1|-1}|{*|*}}"),
        ("+-{1,*}", "{*,1|*,-1}"),
        ("±(1,*)", "{*,1|*,-1}"),
        ("+-{2|1}", "{{2|1}|{-1|-2}}"),
        ("{s,0|1,s}", "{#,0|#,1}"),
        (r"\{\Sigma^L,0\mid\Sigma^{R}\}", "{#,0|#}"),
        ("W_0", "0"),
        ("W_3", "{.|0,{.|0,-1}}"),
        ("W₂", "{.|0,-1}"),
        (r"\overline{W_{2}}", "{0,1|.}"),
        ("-1 + W_1", "-2"),
        (r"0^\circ", "*"),
        ("1°", "{0|*}"),
        (r"G^{\circ} where G={1|0}", "{*|{0|*}}"),
        (r"3\cdot\overline{1}", "-3"),
        (r"2\cdot*", "{*|*}"),
        ("0×*", "0"),
        (r"$G=\{\cdot\mid 2\}$.", "{.|2}"),
        (r"\[G_1 := \{a\mid a\}, \text{ where } a=0.\]", "*"),
        ("{a|b} where a=1 and b=2.", "{1|2}"),
        ("{s|v,W_4} where s=1, v=2, W_{4}=3", "{1|2,3}"),
        ("v* where v=0", "*"),
        ("domineering(..#|..#)", "{1|-1}"),
        ('game.grid.Domineering("..|..")', "{1|-1}"),
        ("domineering(..\n..)", "{1|-1}"),
        (r"domineering(2\times 2)", "{1|-1}"),
        (r"\{{-1}\mid{}\}", "{-1|.}"),
        (r"\left\{0 \left| 1\right.\right\}", "{0|1}"),
    ],
)
def test_what_people_type_is_read(text, label):
    assert Form.parse(text).label == label


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{0|", "ends after character 3"),
        ("{0|1|2}", "'|' at character 5"),
        ("{0,|}", "'|' at character 4"),
        ("{}", "'}' at character 2"),
        ("1,2", "',' at character 2"),
        ("1.5", "'.' at character 2"),
        ("0}", "'}' at character 2"),
        ("#", "'#' at character 1"),
        ("  ", "is empty"),
        (r"1 + \sqrt2", r"'\\sqrt' at character 5"),
        ("{0 -1|}", "character 4, which could be another option or a term of a sum"),
        ("2*3", "could mean copies of what follows, or a sum"),
        ("3{0|*}", "could mean copies of what follows, or a sum"),
        ("12\u0304", "the whole number, or of one digit"),
        ("1 + x", "'x' at character 5"),
        ("a where a=1, a=2", "'a' at character 14 of the form is defined twice"),
        ("a where a=a", "'a' at character 11"),
        ("chess(8,8)", "there is no ruleset 'chess'"),
        ("domineering(0,2)", "at least one row"),
        ("domineering(../.)", "rows of equal length"),
        ("cricket(1,2)", "| for the roller"),
        ("\x00", "NUL"),
        ("{0||1||2}", "{{a|b}|c} or {a|{b|c}}"),
        ("1*", "the sum 1 + *, or {1|1}"),
        ("{0|1/2*}", "the sum 1/2 + *, or {1/2|1/2}"),
        (r"1 \ast", "the sum 1 + *, or {1|1}"),
        (r"\overline{1}\ast", "a sum, or the normal-play canonical form"),
        ("-1*", "the sum -1 + *, or {-1|-1}"),
        ("v+-1", "G + -H, or G + ±H"),
        ("${1]$", "']' at character 4"),
        ("1v", "a sum, or the normal-play canonical form"),
        ("3±1", "a sum, or the normal-play canonical form"),
        ("3 +- 1", "G + -H, or G + ±H"),
        ("+-1+-2", "G + -H, or G + ±H"),
        ("2^3", "a power or a superscript, or a sum"),
        ("↑2", "one multiple of up"),
        ("1 1/2", "one number, or a sum"),
        (r"1\,000", "one number, or a sum"),
        ("$1 2$", "one number, or a sum"),
        (r"\bar{1}\bar{2}", "the whole number, or of one digit"),
        (r"2\left\{0|1\right\}", "copies of what follows, or a sum"),
        (r"2\overline{1}", "copies of what follows, or a sum"),
        ("2g where g=*", "copies of what follows, or a sum"),
        ("*_12", "one nimber, such as *12, or a sum"),
        ("*(3+5)", "one nimber, such as *12, or a sum"),
        (r"\ast\quad 2", "one nimber, such as *12, or a sum"),
        ("∗ 2", "one nimber, such as *12, or a sum"),
        ("*[20]", "*20 or *[2,0]"),
        ("2+W₃", "W₃ + 2, or W₃ + -2 as in gemau"),
        ("{0,W₂}", "gemau's Left dead end"),
        ("1/3", "a power of 2"),
        ("1/0", "a power of 2"),
        (r"{\Sigma^R|0}", "on the wrong side"),
        ("(1 + {#|0})°", "a tombstone has no adjoint"),
        ("v = {v|0}", "'v' at character 6"),
        ("domineering(.. ..)", "one row, or several"),
    ],
)
def test_an_error_names_the_cause_and_the_place(text, words):
    with pytest.raises(BadInput, match=re.escape(words)):
        notation.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "1000000",
        "9" * 60_000,
        "*201",
        "600 + 600",
        "{" * 10_000 + "|}" * 10_000,
        "{" * 201 + "*" + "|.}" * 201,
        "(" * 201 + "1" + ")" * 201,
        "1+" * 40_000 + "1",
        "domineering(999999999,999999999)",
        "cricket(2000|)",
        "1/2^9999",
        "1/2^1000",
        "1/" + "9" * 60_000,
        "1/999^999",
        "W_999999999",
        "^1001",
        "^*201",
        "501·2",
        "1000°",
        "{" + "|" * 30_000 + "}",
        "{" + "0|" * 30_000 + "}",
        "*" + "[" * 30_000,
        "0+" * 30_000 + "0",
    ],
    ids=lambda text: text[:12],
)
def test_what_passes_a_limit_is_refused_before_any_form_is_built(text):
    with pytest.raises(TooLarge):
        notation.parse(text)


def test_what_just_meets_a_limit_is_read():
    assert Form.parse("{" * 200 + "*" + "|.}" * 200).birthday == 201
    assert Form.parse("+".join(["1"] * 1000)) is integer(1000)
    assert Form.parse("1/2^999").birthday == 1000
    assert Form.parse("-" * 10_001 + "1000") is integer(-1000)


PIECES = [*"{}{}||,,.#*01-+() ;=g\u0304\n[]^v±sW_/°·\t$", r"\{", r"\overline{", " where ", "maze("]
PIECES += ["2,2)", r"\ast", r"\mid", r"\frac", "*[", "Tiny("]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8))
def test_any_text_is_read_or_refused_with_a_message(text):
    for parse in notation.parse, notation.parse_list:
        try:
            found = parse(text).forms(Workspace())
        except Error:
            continue
        assert found


@pytest.mark.parametrize(
    "text", ["1,-1,{0,1|*}", "{1, -1, {0,1|*}}", "[1; -1; {0,1|*}]", "\n1\n\n-1,\n{0,\n1|*}\n"]
)
def test_a_list_may_have_brackets_and_any_separator(text):
    assert [g.label for g in notation.parse_list(text).forms(Workspace())] == ["1", "-1", "{0,1|*}"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029"])
def test_every_kind_of_line_end_separates_the_forms_of_a_list(end):
    text = f"1{end}2{end}{{0,{end}1|*}}{end}"
    assert [g.label for g in notation.parse_list(text).forms(Workspace())] == ["1", "2", "{0,1|*}"]


def test_a_label_too_long_to_print_is_written_with_names_and_then_abridged():
    g = nimber(30)
    with pytest.raises(TooLarge):
        assert g.label
    assert " where g1=" in str(g)
    assert Form.parse(str(g)) is g
    assert str(nimber(200)).endswith("…")


@pytest.mark.parametrize("text", ["W_201", "W_1000", "1/2^300", "{W_2 + 300|.}", "^250"])
def test_a_form_nested_too_deeply_for_the_parser_is_printed_so_that_it_reads_back(text):
    g = Form.parse(text)
    assert Form.parse(printing.exact(g)) is g


@pytest.mark.parametrize(
    "text",
    [r"\ast 2", r"\star 2", r"\ast{2}", r"{\ast}2", r"\ast\,2", r"\mathord{*}2", "$* 2$", "*₂"],
)
def test_what_tex_sets_as_a_nimber_is_that_nimber(text):
    assert Form.parse(text) is nimber(2)
    assert Form.parse(rf"\{{{text}\mid\}}") is Form([nimber(2)])


@pytest.mark.parametrize(
    "text",
    [
        "1\t-1\t*\t2\t{1|-1}",
        "\t1\t\t-1 \r\n\\ast\t2\t+-1\t\r\n",
        "{1\t-1\t*\t1\t+\t1\t{1|\t-1}}",
        "a\t-a\t*\t2\t±a\twhere\ta\t=\t1",
        r"$\{1, \overline{1}, *[1], 2, \pm1\}$.",
        '"1","","-1",*,2,"{1,1|-1}"\r\n',
        "G=1, H=-1.\n*; 2 and ±1.",
    ],
)
def test_a_row_of_a_spreadsheet_and_a_set_from_a_paper_are_lists(text):
    found = notation.parse_list(text).forms(Workspace())
    assert [g.label for g in found] == ["1", "-1", "*", "2", "{1|-1}"]


@cache
def normal_ge(g, h):
    """Whether G >= H in normal play."""
    return not any(normal_ge(h, x) for x in g.right) and not any(normal_ge(x, g) for x in h.left)


def is_canonical_form_of(g, h):
    """Whether G equals H in normal play, and has no dominated or reversible option anywhere."""
    return (normal_ge(g, h) and normal_ge(h, g)) and not any(
        any(a is not b and normal_ge(a, b) for a in x.left for b in x.left)
        or any(normal_ge(x, reply) for option in x.left for reply in option.right)
        for x in g.subpositions() + (-g).subpositions()
    )


@pytest.mark.parametrize("n", range(1, 5))
@pytest.mark.parametrize("star", range(4))
def test_ups_are_their_normal_play_canonical_forms(n, star):
    g = Form.parse(f"^{n}*{star}")
    assert is_canonical_form_of(g, sum([Form.parse("{0|*}")] * n, nimber(star)))
    assert Form.parse(f"{'v' * n}*{star}") is -g


def test_fractions_are_their_normal_play_canonical_forms():
    for x in (Fraction(n, 8) for n in range(-19, 20)):
        g = Form.parse(str(x))
        assert is_canonical_form_of(Form.parse(str(2 * x)), g + g)
        assert is_canonical_form_of(g, g)


@given(forms, st.integers(0, 3))
def test_copies_are_a_sum_and_a_form_plus_its_adjoint_is_p(g, n):
    assert Plain().outcome(g, Form.parse(rf"{g.latex}^\circ")) == "P"
    if g.edges < 8:
        assert Form.parse(rf"{n}\cdot {g.latex}") is sum([g] * n, Form())


def test_every_stored_form_and_position_reads_back_as_itself(ask):
    stored = ask(
        """SELECT form FROM misere_forms WHERE edges <= 5 OR birthday <= 2
           UNION SELECT form FROM misere_dead_ends
           UNION SELECT simplest FROM misere_values WHERE has_tombstone AND born <= 2"""
    )
    assert len(stored) > 500
    for (label,) in stored:
        g = Form.parse(f"{label} ")  # the space keeps it from the reader of exact labels
        assert g.label == label
        assert Form.parse(g.latex) is g
    for (position,) in ask("SELECT DISTINCT position FROM misere_rulesets"):
        assert notation.parse(position).name == position


def test_the_quick_reader_takes_only_what_the_parser_reads_in_the_same_way():
    choice, taken = random.Random(0).choice, 0
    pieces = ["{", "{", "|", "}", "}", ",", ".", " ", "0", "1", "-1", "*", "#", "{|}", "{0|.}"]
    for _ in range(40_000):
        sides = ("".join(choice(pieces) for _ in range(choice(range(4)))) for _ in range(2))
        text = choice(["", "", "", *pieces]) + "{%s|%s}" % tuple(sides) + choice(["", "", *pieces])  # noqa: UP031
        if (form := notation.read(text)) is not None:
            assert notation._parse(text, "the form", "form").form() is form, text
            taken += 1
    assert taken > 200
