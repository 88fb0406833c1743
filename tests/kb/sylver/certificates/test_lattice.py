"""The checker's compiled automaton, against the plain one."""

import pytest

from kb.core.errors import OutOfMemory
from kb.core.memory import Memory
from kb.sylver.certificates.check import closed_set, lattice
from kb.sylver.certificates.check.lattice import Lattice
from kb.sylver.certificates.check.odd_moves import Claim, check_claims
from kb.sylver.certificates.check.replay import Replay
from kb.sylver.certificates.check.result import Rejected


def gaps(*numbers):
    return int(closed_set.gaps(numbers))


@pytest.mark.parametrize(
    ("numbers", "modulus", "steps"),
    [
        ((1,), 2, 10),
        ((2, 255), 2, 132),
        ((4, 5, 11), 4, 900),
        ((4, 15, 17, 26), 4, 300),
        ((5, 8, 12, 14), 8, 70),
        ((8, 10, 11, 13), 8, 70),
        ((9, 10, 12, 14, 16, 17), 9, 70),
    ],
)
def test_every_shape_of_every_half_has_the_plain_automatons_outcome(
    monkeypatch, numbers, modulus, steps
):
    monkeypatch.setattr(lattice, "_WORTH_THREADS", 20)
    replay = Replay()
    halves = replay.needed([replay.half(gaps(*numbers))])
    replay.follow(halves)
    needs = {half.gaps: steps for half in halves}
    sampled = [(half, half.ideals()[:: -1 - half.f]) for half in halves[:: -1 - len(halves) // 9]]
    with Lattice(modulus, Memory()) as compiled:
        for step in range(1, steps + 1):
            replay.step()
            if step >= compiled.end:
                compiled.advance(needs, needs)
            for half, ideals in sampled:
                own = compiled.half(half.gaps)
                assert [compiled.is_p(own, ideal, step) for ideal in ideals] == [
                    replay.is_p(half, ideal) for ideal in ideals
                ]
        for half in halves:
            found = [2 * step + 1 for step in compiled.half(half.gaps).wins if step <= steps]
            assert found == half.wins


def test_a_state_comes_again_exactly_when_the_plain_one_does():
    replay, plain, own = Replay(), [], []
    root = replay.half(gaps(4, 5, 11))
    replay.follow([root])
    with Lattice(4, Memory()) as compiled:
        for step in range(1, 300):
            replay.step()
            if step >= compiled.end:
                compiled.advance({root.gaps: 300}, [root.gaps])
            plain.append(replay.state(root))
            own.append(compiled.state(compiled.half(root.gaps), step))
    settled = [i for i, state in enumerate(own) if state]
    assert len(settled) > 200
    assert all(plain[i] for i in settled)
    assert [plain.index(plain[i], settled[0]) for i in settled] == [
        own.index(own[i]) for i in settled
    ]


@pytest.mark.parametrize(
    ("wins", "exact", "level", "period", "fault"),
    [
        ((393,), False, 393, 0, None),
        ((393, 405), True, 501, 0, None),
        ((391,), False, 391, 0, "391 does not win"),
        ((393, 1001), False, 1001, 0, "1001 does not win"),
        ((393,), True, 501, 0, "405 wins"),
        ((), True, 391, 0, None),
        ((), True, 393, 0, "393 wins"),
        ((), True, 101, 16, "does not come again"),
        ((), False, 1001, 16, "does not come again"),
    ],
)
def test_a_claim_is_accepted_only_if_it_is_true(wins, exact, level, period, fault):
    other = Claim("{10,16,24,28}", gaps(5, 8, 12, 14), (5,), False, 5, 0)
    claims = [other, Claim("{8,30,34,52}", gaps(4, 15, 17, 26), wins, exact, level, period)]
    if fault:
        with pytest.raises(Rejected, match=fault):
            check_claims(claims, Memory())
    else:
        assert check_claims(claims, Memory())


@pytest.mark.parametrize("numbers", [(15, 16), tuple(range(40, 80))])
def test_a_half_that_cannot_fit_is_refused_at_once(numbers):
    memory = Memory(50 << 20)
    with pytest.raises(OutOfMemory):
        check_claims([Claim("", gaps(*numbers), (), True, 3, 0)], memory)
    assert memory.free > 49 << 20
