"""The command that writes the book, and proving the book again."""

import json
from dataclasses import replace
from pathlib import Path

from kb.core import resources
from kb.sylver import Position, cited, lookup, replies
from kb.sylver.certificates.collection import Collection
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge import shipped as book
from loaders.runner.verify import verify
from scripts import book as command
from tests import definitions


def test_the_command_writes_what_it_proves_and_says_how_it_was_checked(tmp_path):
    path = tmp_path / "book.csv"
    assert command.main(["5 7", "8 10 22", "--check", "0", "--file", str(path)]) == 0
    assert command.main(["5 7", "16", "--budget", "0.3", "--file", str(path)]) == 1
    small, long = book.read(path).values()
    assert list(small.winning_moves) == definitions.winning_moves(definitions.legal_moves([5, 7]))
    assert (small.command, small.checked) == ("python -m scripts.book 5,7", "independent")
    assert (long.position, long.outcome, long.checked) == (Position.of(8, 10, 22), "P", None)


def test_an_entry_rests_on_checked_ones_and_is_checked_later_with_no_second_proof(
    tmp_path, monkeypatch
):
    chosen = ["--file", str(tmp_path / "book.csv")]
    command.main(["8 10 12 14", *chosen])
    command.main(["8 10 22", "--check", "0", *chosen])
    monkeypatch.delattr(command, "proved")
    assert command.main(["--unchecked", "100", *chosen]) == 0
    assert {entry.checked for entry in book.read(tmp_path / "book.csv").values()} == {"independent"}
    path = tmp_path / "certificates" / "sylver-8-10-22.json"
    assert Collection([path], 1 << 20).check(path)[1].rests_on == ("{8,10,12,14}",)


def test_an_answer_from_the_book_says_so_and_can_be_refused(tmp_path):
    answer = lookup("16 38", folder=tmp_path, budget=0)
    assert (answer.winning_moves, answer.basis.kind) == ((72,), "stored")
    assert (answer.basis.book, answer.basis.assumes) == (("{16,38,72}",), ())
    assert "book" in answer.basis.detail
    cited = lookup("16 38", folder=tmp_path, budget=0, book=False).basis
    assert (cited.kind, cited.book, len(cited.assumes)) == ("cited", (), 1)
    assert lookup("16 38", folder=tmp_path, budget=0, book=False, citations=False).outcome is None


def test_verify_proves_a_sample_again_within_its_budget(tmp_path, monkeypatch):
    held = {name: book.entries()[name] for name in ("{8,10,22}", "{5,16}", "{16,40,68,86}")}
    false = {"{5,16}": replace(held["{5,16}"], winning_moves=(17,))}
    for name, entries, faults in ("true", held, 0), ("false", held | false, 1):
        monkeypatch.setattr(book, "entries", entries.copy)
        (report,) = verify(tmp_path / name, "book", sample=3, seed=0, seconds=120)
        assert "2 proved again, and 1 more sampled that are beyond the budget" in report.checked
        assert len(report.faults) == faults


def test_each_shipped_certificate_is_of_an_entry_and_rests_only_on_checked_ones():
    folder = resources.path(book.FILE).parent / "certificates"
    shipped = Collection([folder], 1 << 24)
    proofs = {
        each["position"]: each for each in map(json.loads, map(Path.read_text, shipped.paths))
    }
    for label, proof in proofs.items():
        assert proof["outcome"] == book.entries()[label].outcome
        for name, step in proof["proof"]["steps"].items():
            if "by" in step:
                assert (name in proofs, book.entries()[name].checked) == (True, "independent")
    assert shipped.check(folder / "sylver-10-26.json")[1].outcome == "P"


def test_every_reply_to_16_below_40_loses_by_proofs_that_were_checked_independently(tmp_path):
    ledger = replies("16", folder=tmp_path, citations=False, up_to=39)
    # The odd ones lose by Hutchings's Theorem.
    used = {label for each in ledger.replies if each.move % 2 == 0 for label in each.basis.book}
    assert ledger.first_open >= 40
    assert "{16,38,72}" in used
    checks = {book.entries()[label].checked for label in (*used, "{16,40,68,86}")}
    assert checks == {"independent"}


def test_the_book_contradicts_no_cited_result():
    proved = shipped.knowledge(citations=False)
    for result in cited.results().values():
        assert proved.of(result.position).outcome in (None, result.outcome)
        for move in result.winning_moves:
            assert proved.of(result.position.play(move)).outcome != "N"
