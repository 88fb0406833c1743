import codecs
import copy
import gzip
import json
import subprocess
import sys

import pytest

from kb.core.errors import BadInput, OverBudget, TooLarge
from kb.sylver import Position, gaps, solve
from kb.sylver.certificates import closed_set, files
from kb.sylver.certificates.certificate import certify, check
from kb.sylver.certificates.check import closed_set as finite
from kb.sylver.certificates.check.result import Rejected
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.search.solver import Search
from tests import definitions

LIMIT = 1 << 20


def certificate_of(text):
    return certify(Position.parse(text), solve(text))


@pytest.fixture(scope="module")
def sound():
    return certificate_of("7 9 19")


@pytest.fixture
def proof(sound):
    return copy.deepcopy(sound)


def rejected(certificate, why=None):
    with pytest.raises(Rejected, match=why):
        check(certificate)


def test_what_a_certificate_proves_meets_the_definitions():
    for legal in definitions.all_positions(7):
        _, checked = check(certificate_of(definitions.label(definitions.generators(legal))))
        assert (checked.outcome == "P") == definitions.is_p(legal)
        assert list(checked.winning_moves) == definitions.winning_moves(legal)
        assert checked.winning_moves_complete


def test_the_ends_of_the_game_have_certificates():
    assert certificate_of("2 3")["proof"] == {"outcome": "P", "members": {"{2,3}": []}}
    assert check(certificate_of("1"))[1].outcome == "N"
    rejected(certificate_of("2 3") | {"position": "{1}"})
    false = {"outcome": "N", "winning_moves": [1], "members": {"{1}": []}}
    rejected(certificate_of("2 3") | {"outcome": "N", "proof": false}, "not a legal move above 1")


@pytest.mark.parametrize("numbers", [(13, 16, 140), (4, 6, 301, 303), tuple(range(33, 66))])
def test_the_kernels_strategies_are_closed(numbers):
    position = Position.of(*numbers)
    with working_in(SearchSession()):
        reply = Search(compiled=True).reply(gaps.sieve(numbers, 999))
        checked = finite.check(position, closed_set.certify(position))
    assert checked.winning_moves == ((reply,) if reply else ())


def test_a_certificate_is_made_within_the_memory_cap():
    with working_in(SearchSession(3 << 20)), pytest.raises(OverBudget, match="3 MB"):
        closed_set.certify(Position.of(13, 16, 140))


def test_a_certificate_with_any_member_removed_is_rejected(proof):
    members = proof["proof"]["members"]
    assert len(members) > 10
    for name in list(members):
        replies = members.pop(name)
        rejected(proof, "closed set")
        members[name] = replies
    assert check(proof)[1].outcome == "P"


def test_a_certificate_with_a_member_forged_is_rejected(proof):
    members = proof["proof"]["members"]
    members["{2,5}"] = [3]
    rejected(proof, "no line of play reaches it")
    del members["{2,5}"]
    members["{4,5,7}"] = members.pop("{2,3}")
    rejected(proof, "needs a list of 3 replies")


def test_no_choice_of_replies_lets_an_n_position_pass_for_p(sound):
    """{4,5,7} has the moves 2, 3 and 6, and 6 wins."""
    others = {"{2,3}": [], "{4,5,6,7}": [3, 2]}
    for reply in range(-1, 9):
        part = {"outcome": "P", "members": {"{4,5,7}": [3, 2, reply], **others}}
        rejected(sound | {"position": "{4,5,7}", "proof": part})


def test_a_changed_reply_passes_only_if_it_wins_too(proof):
    legal, replies = definitions.legal_moves([7, 9, 19]), proof["proof"]["members"]["{7,9,19}"]
    for i, move in enumerate(sorted(legal - {1})):
        kept, wins = replies[i], definitions.winning_moves(definitions.play(legal, move))
        for replies[i] in set(range(40)) - set(wins):
            rejected(proof)
        replies[i] = kept


def test_a_certificate_with_the_root_changed_is_rejected(proof):
    for root in ["{7,9}", "{7,9,20}", "{7,9,24}", "{14,18,38}", *proof["proof"]["members"]]:
        if root != "{7,9,19}":
            rejected(proof | {"position": root})


def test_a_certificate_with_the_outcome_changed_is_rejected(proof):
    rejected(proof | {"outcome": "N"}, "claimed to be N, and proved to be P")
    proof["proof"]["outcome"] = "N"
    rejected(proof | {"outcome": "N"}, "no list of winning moves")


def test_a_list_of_winning_moves_can_be_neither_padded_nor_cut():
    proof = certificate_of("7 9")
    assert proof["proof"]["winning_moves"] == [19, 24]
    for wins in [19], [19, 20], [19, 20, 24], [19, 24, 14]:
        rejected(proof | {"proof": proof["proof"] | {"winning_moves": wins}})


@pytest.mark.parametrize("junk", [None, True, 3.0, -3, 10**400, "3", "", [], [[]], {}, {"a": []}])
def test_junk_in_any_place_is_rejected(junk):
    proof = certificate_of("4 5 7")
    part, members = proof["proof"], proof["proof"]["members"]
    places = [(proof, key) for key in ("position", "outcome", "proof")]
    places += [(part, key) for key in part] + [(members, "{4,5,6,7}"), (members["{4,5,6,7}"], 0)]
    for holder, key in [*places, (part["winning_moves"], 0), (part["replies"], 0)]:
        kept, holder[key] = holder[key], junk
        rejected(proof)
        holder[key] = kept


@pytest.mark.parametrize("name", ["{4,6}", "{}", "{0,1}", "{99999,100000}", "{2,3,4}", "{1}"])
def test_a_member_that_is_no_new_finite_position_is_rejected(proof, name):
    proof["proof"]["members"][name] = []
    rejected(proof)


def test_the_checker_of_closed_sets_uses_no_solver():
    program = """
import sys
from kb.sylver import Position
from kb.sylver.certificates import closed_set
from kb.sylver.certificates.check.closed_set import check
from kb.sylver.search.solver import Search
from kb.sylver import gaps
position = Position.of(7, 9, 19)
part = closed_set.certify(position)
gaps.play.__code__ = Search.reply.__code__ = (lambda *_: sys.exit(1)).__code__
assert check(position, part).outcome == "P" and "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


@pytest.mark.parametrize("name", ["proof.json", "proof.json.gz"])
def test_a_file_reads_back_as_it_was_written(tmp_path, sound, name):
    files.write(tmp_path / name, sound)
    assert files.read(tmp_path / name, LIMIT) == sound
    with (gzip.open if name.endswith(".gz") else open)(tmp_path / name) as file:
        assert json.load(file) == sound


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    ],
    ids=["bom", "powershell", "sorted"],
)
def test_a_file_may_be_saved_again_by_other_programs(tmp_path, sound, saved):
    (tmp_path / "proof").write_bytes(saved(json.dumps(sound, indent=2)))
    assert check(files.read(tmp_path / "proof", LIMIT))[1].outcome == "P"


@pytest.mark.parametrize(
    ("change", "why"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: data[:200], "ends too soon, at line 1"),
        (lambda data: data + data, "not JSON, at line 1"),
        (lambda data: b"[1, 2]", "is no certificate"),
        (lambda data: b"[" * 100_000, "nesting"),
        (lambda data: b"9" * 100_000, "numbers"),
        (lambda data: b"PK\x03\x04", "zip archive"),
        (lambda data: gzip.compress(data)[:-20], "cut short"),
        (lambda data: data.replace(b'"version": 1', b'"version": 4'), "upgrade cgtkb"),
        (lambda data: data.replace(b'"outcome"', b'"outcome": "N", "outcome"'), "'outcome' twice"),
    ],
)
def test_what_is_no_certificate_gets_the_reason(tmp_path, sound, change, why):
    (tmp_path / "proof").write_bytes(change(json.dumps(sound).encode()))
    with pytest.raises(BadInput, match=why):
        files.read(tmp_path / "proof", LIMIT)


def test_a_small_file_cannot_unpack_past_the_limit(tmp_path):
    (tmp_path / "proof").write_bytes(gzip.compress(b" " * 3 * LIMIT))
    with pytest.raises(TooLarge, match="raise --memory"):
        files.read(tmp_path / "proof", LIMIT)
