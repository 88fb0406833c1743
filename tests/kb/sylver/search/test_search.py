import os
import subprocess
import sys
from functools import cache

import pytest

from kb.core.budget import budget, now
from kb.core.errors import OutOfMemory, OverBudget
from kb.core.memory import Memory
from kb.sylver import gaps, plain
from kb.sylver.search import tables
from kb.sylver.search.checkpoint import Checkpoint, claimed
from kb.sylver.search.packing import Layout, best_for
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.search.solver import Search
from tests import definitions

# One of each kind of vector, and moduli that do and do not fill it.
LAYOUTS = [Layout(16, 1), Layout(9, 1), Layout(13, 2), Layout(17, 1), Layout(32, 1), Layout(19, 2)]
BOTH = pytest.mark.parametrize("compiled", [False, True], ids=["python", "kernels"])


def mask(*numbers):
    return gaps.sieve(numbers, 1 << 20)


def least(wins):
    return next(gaps.bits(wins), 0)


def unlimited(states):
    pass


@cache
def census():
    return plain.census(14)


@BOTH
def test_replies_and_nim_values_meet_the_definitions(compiled):
    search = Search(compiled=compiled)
    for legal in definitions.all_positions(8):
        wins = definitions.winning_moves(legal)
        assert search.reply(definitions.mask(legal)) == min(wins, default=0)
        assert search.nim_value(definitions.mask(legal)) == definitions.nim_value(legal)


@pytest.mark.parametrize("layout", LAYOUTS, ids=str)
def test_every_layout_agrees_with_the_plain_solver(layout):
    """The largest come first, so that each is searched and not looked up."""
    table = tables.Outcomes(layout, Memory(), None)
    held = [legal for legal in reversed(census()) if layout.fits(legal)]
    assert len(held) > 1000
    for legal in held:
        assert layout.mask(layout.counts(legal)) == legal
        assert table.reply(legal, unlimited) == least(census()[legal].wins)


@pytest.mark.parametrize("layout", [Layout(11, 1), Layout(23, 1)], ids=str)
def test_compiled_nim_values_agree_with_the_plain_solver(layout):
    table = tables.NimValues(layout, Memory())
    for legal in filter(layout.fits, reversed(census())):
        assert table.value(legal, unlimited) == census()[legal].nim_value


def test_a_nim_value_may_pass_one_word():
    """From {2,2k+1} the moves lead to each smaller such position, as from a heap of k - 1."""
    assert Search(compiled=True).nim_value(mask(2, 401)) == 199


@pytest.mark.parametrize(
    "numbers",
    [(4, 6, 301), (6, 9, 142), (5, 67), (4, 10, 275), (17, 18, 19, 20, 21), tuple(range(34, 68))],
    ids=str,
)
def test_wide_positions_get_the_same_reply_in_python_and_compiled(numbers):
    legal = mask(*numbers)
    assert Search(compiled=True).reply(legal) == Search(compiled=False).reply(legal)


@pytest.mark.parametrize("odd", [4077, 4079, 4081, 4083])
def test_counts_at_the_limit_of_a_byte_do_not_overflow(odd):
    """{4,6} is P by pairing 4k + 1 with 4k + 3, so one of those answers the other."""
    legal = mask(4, 6, odd)
    assert best_for(legal).lane_bytes == (1 if odd == 4077 else 2)
    assert Search(compiled=True).reply(legal) == odd ^ 2


@BOTH
def test_a_mask_too_wide_for_any_kernel_is_still_searched(compiled):
    legal = mask(2, 70_001)
    assert best_for(legal) is None
    assert Search(compiled=compiled).reply(legal) == 3


@pytest.mark.parametrize("numbers", [(13, 16, 140), (16, 23, 36)], ids=str)
def test_published_deep_positions_are_p(numbers):
    assert Search().reply(mask(*numbers)) == 0


@BOTH
def test_a_reply_that_eliminates_its_move_is_not_taken_for_a_pair(compiled):
    """In {5,7}, 8 answers 13 = 5 + 8. Skipping 8 for that would make the position P."""
    search, legal = Search(compiled=compiled), mask(5, 7)
    assert search.reply(gaps.play(legal, 13)) == 8
    assert search.reply(legal) == 8


@BOTH
def test_2_3_is_p_though_it_is_an_ender_and_1_is_never_a_reply(compiled):
    search = Search(compiled=compiled)
    assert (search.reply(mask(2, 3)), search.nim_value(mask(2, 3))) == (0, 0)
    assert (search.reply(mask(2, 5)), search.reply(mask(3, 4, 5))) == (3, 2)


def run_python(program, **environment):
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_the_kernels_need_no_vector_extension():
    program = """
from numba.core.registry import cpu_target
from kb.sylver import plain
from kb.sylver import gaps
from kb.sylver.search.solver import Search
search = Search(compiled=True)
print(all(
    search.reply(legal) == next(gaps.bits(value.wins), 0)
    for legal, value in reversed(plain.census(12).items()) if not legal >> 16 & 1
), search.reply(gaps.sieve((13, 16, 140), 256)), cpu_target.target_context.codegen().magic_tuple())
"""
    said = run_python(program, NUMBA_CPU_NAME="generic", NUMBA_CPU_FEATURES="")
    assert said[:2] + said[3:] == ["True", "0", "'generic',", "'')"]


def test_a_small_search_does_not_load_numba_and_a_large_one_does():
    program = """
import sys
from kb.sylver import gaps
from kb.sylver.search.solver import Search
for numbers in (7, 9), (13, 16, 140):
    print(Search().reply(gaps.sieve(numbers, 256)), "numba" in sys.modules)
"""
    assert run_python(program) == ["19", "False", "0", "True"]


def test_a_search_that_is_stopped_again_and_again_still_gets_it_right():
    search, stops = Search(max_states=0), 0
    while True:
        search.max_states = search.states + 500
        try:
            assert search.reply(mask(13, 16, 140)) == 0
            break
        except OverBudget:
            stops += 1
    assert stops > 3


def test_a_deep_search_ends_with_its_budget():
    with pytest.raises(OverBudget, match="budget"), budget(0.05, now()):
        Search(compiled=True).reply(mask(16, 31, 90))


def test_a_full_table_stays_within_the_cap_and_stays_true():
    with working_in(SearchSession(2 << 20)) as session:
        with pytest.raises(OutOfMemory, match="filled its 2 MB"):
            Search(compiled=True).reply(mask(16, 23, 36))
        assert 1.5 * 2**20 < session.tables[0].bytes <= 2 << 20
        session.memory.cap = 100 << 20
        assert Search().reply(mask(16, 23, 36)) == 0


def test_the_memory_of_a_finished_search_is_free_again():
    with working_in(SearchSession(50 << 20)) as session:
        search = Search(compiled=True)
        search.nim_value(mask(11, 13))
        assert session.memory.free < 50 << 20
        del search
        assert session.memory.free == 50 << 20


def solved_with(folder, legal):
    """The reply, the states entered, and the P-positions that were read back."""
    with claimed(folder) as checkpoint, working_in(SearchSession(checkpoint=checkpoint)):
        search = Search(compiled=True)
        return search.reply(legal), search.states, checkpoint.restored


@pytest.mark.parametrize(
    "harm",
    [
        lambda data: data[:-5],
        lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
        lambda data: data[:-4096] + bytes(4096),
    ],
    ids=["torn", "flipped", "zeroed"],
)
def test_a_damaged_checkpoint_is_used_up_to_the_damage_and_mended(tmp_path, harm):
    deep = mask(13, 16, 140)
    solved_with(tmp_path, gaps.play(deep, 50))
    _, _, first_block = solved_with(tmp_path, deep)
    (log,) = tmp_path.glob("*.log")
    log.write_bytes(harm(log.read_bytes()))
    reply, states, restored = solved_with(tmp_path, deep)
    assert (reply, restored) == (0, first_block)
    assert min(states, restored) > 0
    assert solved_with(tmp_path, deep)[:2] == (0, 0)


def test_a_checkpoint_of_another_modulus_is_not_believed(tmp_path):
    Checkpoint(tmp_path).append(Layout(15, 1), memoryview(bytes(range(16))))
    (log,) = tmp_path.glob("*.log")
    log.rename(log.with_name(log.name.replace("15", "16")))
    assert list(Checkpoint(tmp_path).blocks(Layout(16, 1))) == []


def test_a_checkpoint_that_is_taken_or_cannot_be_written_does_not_stop_a_search(tmp_path):
    legal = mask(13, 16, 140)
    solved_with(tmp_path / "taken", legal)
    with claimed(tmp_path / "taken") as first, claimed(tmp_path / "taken") as second:
        second.discard()
        assert "another solve" in second.problem
        assert first.size > 0
        assert solved_with(tmp_path / "taken", legal)[::2] == (0, 0)
    (tmp_path / "file").touch()
    assert solved_with(tmp_path / "file" / "inside", legal)[0] == 0
