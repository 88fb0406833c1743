"""Forms, values, named universes and answers can be pickled."""

import pickle
import subprocess
import sys

from kb import misere
from kb.misere import D1, B, D, E, Form, M


def test_a_form_loads_in_a_process_that_has_imported_nothing():
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer))"
    pickled = pickle.dumps(Form.parse("{#,{0|*}|-1}"))
    assert subprocess.check_output([sys.executable, "-c", code], input=pickled).strip() == (
        b"{#,{0|*}|-1}"
    )


def test_a_round_trip_gives_an_equal_object(tmp_path):
    g, given = Form.parse("{#,{0|*}|-1}"), {"folder": tmp_path, "budget": 60}
    assert pickle.loads(pickle.dumps(g)) is g
    for each in (
        g.tipping_points,
        [M, B, E, D1, D],
        Form.parse("{-1|*}") % E,
        misere.lookup("1", **given),
        misere.lookup_sum(1, -1, **given),
        misere.lookup_comparison(1, 0, "B", **given),
        misere.lookup_set("{.|2},{-1|.}", 1, g=1, h=0, budget=60),
        misere.lookup_group("D1", 1, **given),
    ):
        assert pickle.loads(pickle.dumps(each)) == each
