"""Kept results that are damaged, false, merged or corrected, and their proofs and credit."""

import html
import json
import re
import shutil
from dataclasses import replace

import pytest

import kb
from kb.core.basis import Basis
from kb.store.datasets import Store
from kb.sylver import Position, lookup, replies, solve
from kb.sylver.certificates import certificate
from kb.sylver.certificates.check.result import Rejected
from kb.sylver.knowledge.facts import Contradiction
from kb.sylver.solving.job import SolveJob
from kb.sylver.stored import credit, sources, user_results
from kb.text import jsontext
from tests import definitions, keeping

BARE = {"citations": False, "book": False}
# In {17,25,38}, 41 wins. 44 does not, so {17,25,38,44} is N.
TRUE = replace(
    solve("17 25 38", budget=0, **BARE),
    outcome="N",
    winning_moves=(41,),
    basis=Basis("computed", "by search"),
)


def in_format_1(folder, answer):
    (
        path := folder / "solves" / f"sylver-{'-'.join(map(str, answer.generators))}.json"
    ).parent.mkdir(exist_ok=True)
    path.write_text(jsontext.dumps({"version": 1, "answers": [answer]}))
    return path


def outcome(folder, text):
    return lookup(text, folder=folder, budget=0, **BARE).outcome


def rows(folder, query):
    with kb.connect(folder) as connection:
        return connection.sql(query).fetchall()


def test_a_changed_move_is_detected_and_what_rests_on_it_goes_too(tmp_path, cgtkb):
    keeping.keep(tmp_path, TRUE)
    resting = solve("17 25 38 41", budget=0, keep_in=tmp_path, **BARE)
    assert (resting.outcome, resting.basis.solves) == ("P", ("{17,25,38}",))
    path = keeping.file_of(tmp_path, "{17,25,38}")
    sound = path.read_text()
    path.write_text(sound.replace("[41]", "[44]"))
    assert outcome(tmp_path, "17 25 38 44") is outcome(tmp_path, "17 25 38 41") is None
    run = cgtkb("verify", "solves", "--no-claims", "--budget", 0, "--dir", tmp_path)
    assert (run.returncode, path.name in run.stdout) == (1, True)
    path.write_text(sound)
    assert len(rows(tmp_path, "FROM sylver_solves")) == 2


def test_a_false_result_with_no_hash_gets_no_certificate_and_nothing_outlives_it(tmp_path):
    in_format_1(tmp_path, replace(TRUE, winning_moves=(44,)))
    job = SolveJob(seconds=0, notify=print, folder=tmp_path, **BARE)
    assert job.run((17, 25, 38, 44)).answer.basis.solves == ("{17,25,38}",)
    keeping.file_of(tmp_path, "{17,25,38}").unlink()
    assert outcome(tmp_path, "17 25 38 44") is None
    in_format_1(tmp_path, TRUE)
    assert rows(tmp_path, "SELECT position FROM sylver_solves") == [("{17,25,38}",)]


def test_a_certificate_takes_no_kept_result_on_trust(tmp_path, monkeypatch):
    # So that it is written as a large position's is, with a step that only says "search".
    monkeypatch.setattr("kb.sylver.periodicity.costs.QUICK_SEARCH", 0)
    monkeypatch.setattr("kb.sylver.certificates.tree._SMALL_SEARCH", -1)
    assert definitions.winning_moves(definitions.legal_moves([5, 7, 9]))
    in_format_1(tmp_path, replace(solve("5 7"), winning_moves=(9,)))
    notes, proof = [], tmp_path / "proof.json"
    job = SolveJob(seconds=0, notify=notes.append, folder=tmp_path, certificate=proof, **BARE)
    assert (job.run((5, 7, 9)).failed, proof.exists()) == (True, False)
    assert "search shows" in notes[-1]


def test_verify_proves_kept_results_again_and_counts_the_rest(tmp_path, cgtkb):
    verify = "verify", "solves", "--no-claims", "--sample", 0, "--dir", tmp_path, "--budget"
    in_format_1(tmp_path, TRUE)
    assert "0 proved again, and 1 beyond the budget" in cgtkb(*verify, 0).stdout
    keeping.file_of(tmp_path, "{17,25,38}").unlink()
    in_format_1(tmp_path, solve("4 5 11"))
    in_format_1(tmp_path, replace(solve("5 7"), winning_moves=(9,)))
    run = cgtkb(*verify, 60)
    assert (run.returncode, "1 proved again, and 0 beyond" in run.stdout) == (1, True)
    assert "9 wins in {5,7}, which is false" in run.stdout


def test_copying_a_colleagues_folder_loses_nothing(tmp_path):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    full = solve("7 9", budget=60, keep_in=ours, **BARE)
    keeping.keep(theirs, replace(full, winning_moves=(19,), winning_moves_complete=False))
    before = keeping.contents(ours)
    shutil.copytree(theirs / "solves", ours / "solves", dirs_exist_ok=True)
    assert keeping.contents(ours) == before | keeping.contents(theirs)
    query = "SELECT winning_moves, winning_moves_complete FROM sylver_solves"
    assert rows(ours, query) == [(definitions.winning_moves(definitions.legal_moves([7, 9])), True)]
    for each in user_results.kept_in(ours):
        assert re.match(
            r"20..-..-..T.* cgtkb \d", f"{each.record.proved_at} {each.record.proved_by}"
        )


def test_a_contradiction_names_both_files_and_stops_nothing_else(tmp_path):
    keeping.keep(tmp_path, TRUE)
    keeping.keep(tmp_path, solve("7 9"))
    one = keeping.file_of(tmp_path, "{17,25,38}").name
    other = in_format_1(tmp_path, replace(TRUE, outcome="P", winning_moves=())).name
    with pytest.raises(Contradiction, match=f"(?=.*{one})(?=.*{other})"):
        outcome(tmp_path, "17 25 38")
    assert solve("4 5 11", keep_in=tmp_path).outcome == "P"
    assert len(rows(tmp_path, "FROM sylver_solves")) == 2
    assert rows(tmp_path, "SELECT outcome FROM sylver_known WHERE position = '{7,9}'") == [("N",)]


def test_a_server_sees_a_file_corrected_in_place_among_many(tmp_path, client_of):
    for n in range(40):
        in_format_1(tmp_path, solve(Position.of(3, 3 * n + 100), budget=0))
    in_format_1(tmp_path, replace(TRUE, winning_moves=(44,)))
    client, address = client_of(tmp_path), "/api/v1/sylver?position=17,25,38&budget=0&citations=no"
    assert client.get(address).json["winning_moves"] == [44]
    in_format_1(tmp_path, TRUE)
    assert client.get(address).json["winning_moves"] == [41]


def test_a_checkpoint_goes_only_when_the_work_that_it_serves_is_done(tmp_path):
    def run(**asked):
        return SolveJob(notify=print, folder=tmp_path, **asked).run((16, 28))

    log = tmp_path / "checkpoints" / "sylver-16-28" / "v1-mod99-u8.log"
    log.parent.mkdir(parents=True)
    (log.parent / "up-to-75+citations+book.task").touch()
    log.write_bytes(b"hours of work")
    assert run(seconds=0).answer.outcome == "N"
    assert not run(seconds=5, up_to=8).ledger.stopped
    assert log.exists()
    (log.parent / "up-to-75+citations+book.task").rename(log.parent / "up-to-7+citations+book.task")
    run(seconds=5, up_to=8)
    assert not log.parent.exists()


def test_the_certificate_on_a_page_passes_the_command_shown(tmp_path, client_of, cgtkb):
    client = client_of(tmp_path / "kb")
    page = html.unescape(client.get("/sylver/10,26?budget=0").text)
    address, command = re.search(r'href="([^"]*certificate\?[^"]*)".*?<code>(.*?)<', page).groups()
    _, verb, name = command.split()
    (tmp_path / name).write_text(client.get(address).text)
    assert "proves that {10,26} is P" in cgtkb(verb, tmp_path / name).stdout
    missing = client.get("/api/v1/sylver/certificate?position=5,7")
    assert (missing.status_code, "cgtkb solve 5 7 --certificate" in missing.text) == (404, True)

    cgtkb("solve", 5, 7, "--certificate", tmp_path / "own.json", "--dir", tmp_path / "kb")
    cgtkb("certificate", 5, 7, "--out", tmp_path / "again.json", "--dir", tmp_path / "kb")
    assert (tmp_path / "again.json").read_text() == (tmp_path / "own.json").read_text()
    assert client.get("/api/v1/sylver?position=5,7").json["proof"]["certificate"]


def test_an_included_certificate_is_checked_too(tmp_path):
    whole = json.loads(json.dumps(credit.certificate(tmp_path, Position.of(10, 26))))
    first, second, *_ = whole["includes"].values()
    first["proof"] = second["proof"]
    with pytest.raises(Rejected, match="it rests on"):
        certificate.check(whole)


def test_a_published_result_is_credited_however_it_is_known(tmp_path):
    proof = lookup("16 26 88", folder=tmp_path, budget=0).proof
    assert (proof.checked, proof.certificate, "Cilibrasi" in proof.published) == (
        "independent",
        True,
        True,
    )
    assert "Sicherman" in lookup("8 30 34", folder=tmp_path, budget=0).published
    again = solve("4 7", **BARE)
    assert ("Sicherman" in again.published, again.proof, again.basis.assumes) == (True, None, ())
    assert solve("9 10 11").published is None


@pytest.mark.parametrize("opening", [4, 6])
def test_a_budget_finds_an_answer_to_each_losing_move(tmp_path, opening):
    ledger = replies(str(opening), up_to=23, budget=60, folder=tmp_path)
    assert all(each.answer for each in ledger.replies if each.status == "loses")
    for each in ledger.replies:
        if each.answer and each.move in (5, 7, 11):
            assert each.answer in definitions.winning_moves(
                definitions.legal_moves([opening, each.move])
            )
    kept = solve(str(opening), up_to=23, budget=60, keep_in=tmp_path)
    assert (kept.stopped, all(each.answer or each.status == "wins" for each in kept.replies)) == (
        None,
        True,
    )
    assert sources.knowledge(Store(tmp_path)).of(Position.of(4, 23)).wins.keys() <= {57}


def test_an_open_move_is_described_as_on_the_page_that_it_leaves(tmp_path):
    (forty,) = (m for m in lookup("16", folder=tmp_path, budget=0).open_moves if m.move == 40)
    assert f"below {replies('16 40', folder=tmp_path).first_open} loses" in forty.detail


def test_the_grid_has_the_known_pairs_that_are_not_coprime(tmp_path, client_of):
    page = client_of(tmp_path).get("/api/v1/queries/two-number-grid?up_to=10").json
    grid = {row[0]: row for row in page["rows"]}
    assert (grid[4][6 - 2], grid[4][10 - 2], grid[6][9 - 2]) == ([], [6], [])


def test_the_pages_keep_their_word(tmp_path, client_of):
    def text(address):
        return html.unescape(client.get(address, follow_redirects=True).text)

    client = client_of(tmp_path)
    assert "Name 101, which wins" in text("/sylver/{}?budget=0&from=97")
    assert "Name 49337, which wins" in text("/sylver/8,30,34?budget=0")
    assert "8 = 4 + 4" in text("/sylver/4,5?move=8")
    assert "by naming" in text("/sylver/{}?vs=service&move=97")
    links = re.findall(
        r'href="(/sylver/[^"]+)"',
        text("/sylver/16?budget=0&citations=false&vs=service")
        .partition('id="replies"')[2]
        .partition("</table>")[0],
    )
    assert len(links) > 90
    assert all(
        "citations=false" in each and ("vs=service" in each or "tex=" in each) for each in links
    )
