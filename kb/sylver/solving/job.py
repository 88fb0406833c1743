"""A whole solve: it runs the stages, keeps each result, writes the certificate and tidies up."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path

from kb.core.atomic import write_whole
from kb.core.budget import Stop, budget, now
from kb.core.errors import BadInput, Error
from kb.store import json_files
from kb.store.datasets import Store
from kb.store.folder import output_path
from kb.sylver.answer import Answer, CampaignReplies
from kb.sylver.certificates import files
from kb.sylver.certificates.certificate import certify
from kb.sylver.certificates.check.result import Rejected
from kb.sylver.compute.computation import Computation, keeping_prover
from kb.sylver.knowledge.facts import Contradiction
from kb.sylver.notation import name_of
from kb.sylver.position import Position
from kb.sylver.search.checkpoint import Checkpoint, claimed
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.solving import stages
from kb.sylver.solving.campaign import Campaign, conduct
from kb.sylver.solving.log import SolveLog
from kb.sylver.stored import user_results
from kb.sylver.stored.credit import credited
from kb.sylver.stored.replies import checked_up_to
from kb.workers.cluster import Cluster, connected

# Reading a position, and writing a certificate, get this long however small the budget.
_LEAST_SECONDS = 10.0
_MOST_FAULTS = 3


@dataclass
class SolveReport:
    """How a solve ended.

    `answer` is None only after a contradiction, or if Ctrl-C came before the outcome. `proved` is
    that answer before citations are added to it. `failed` says that a result was not kept or the
    certificate was not written; `certificate` is where it was written. A campaign has a `ledger`.
    """

    checkpoint: Checkpoint
    answer: Answer | None = None
    proved: Answer | None = None
    ledger: CampaignReplies | None = None
    certificate: Path | None = None
    contradiction: Contradiction | None = None
    failed: bool = False
    interrupted: bool = False


@dataclass(frozen=True, kw_only=True)
class SolveJob:
    """The settings of a solve, which are the flags of `cgtkb solve`. `memory` is in bytes.

    `notify` is given each warning or error at once, since the solve may go on for hours.
    `watching` is entered for each part of the work, with its name, and may show its progress.
    With `up_to` the solve is a campaign, which tells `announce` how it stands.
    """

    seconds: float
    notify: Callable[[str], None]
    folder: str | PathLike[str] | None = None
    memory: int = 4 << 30
    citations: bool = True
    book: bool = True
    all_moves: bool = False
    up_to: int | None = None
    certificate: Path | None = None
    scheduler: str | None = None
    watching: Callable[[str], AbstractContextManager[object]] = nullcontext
    announce: Callable[[str], None] = lambda _: None

    def __post_init__(self) -> None:
        if self.up_to is not None:
            checked_up_to(self.up_to)
            if self.all_moves:
                raise BadInput("--up-to settles the moves up to a bound; leave out --all-moves")

    def run(self, numbers: tuple[int, ...]) -> SolveReport:
        """Solve the position. A folder that cannot be written to is refused before any work."""
        with budget(_LEAST_SECONDS, now()):
            position = Position.of(*numbers)
        target = self.certificate and output_path(files.destination(self.certificate), self.folder)
        store = Store(self.folder)
        user_results.prepare(store.folder)
        for fault in user_results.kept_in(store.folder).faults[:_MOST_FAULTS]:
            self.notify(f"warning: left out: {fault}")
        log = SolveLog(store, position, self.notify, citations=self.citations, book=self.book)
        logs = store.folder / stages.CHECKPOINTS / name_of(position.label)
        with (
            connected(self.scheduler, self.notify) as cluster,
            claimed(logs) as checkpoint,
            working_in(SearchSession(self.memory, checkpoint)),
            keeping_prover() as provers,
        ):
            report = SolveReport(checkpoint)
            checkpoint.begin(self._task)
            self._solve(log, store, cluster, report)
            if report.answer and target and not report.interrupted:
                own = report.proved if report.proved and report.proved.outcome else report.answer
                prover = next(iter(provers), None)
                taken = {*own.basis.solves, *(prover.solves if prover else ())}
                unproved = bool(log.writer.from_others(taken))
                make = partial(certify, position, own, prover, checked=unproved)
                self._certify(make, target, store.folder, report)
            if self._has_all(report):
                checkpoint.finish(self._covers)
        if answer := report.answer:
            basis = replace(answer.basis, solves=log.writer.from_others(answer.basis.solves))
            report.answer = credited(replace(answer, basis=basis), store.folder, book=self.book)
        return report

    @property
    def _task(self) -> str:
        """What the solve is asked for, as words for a file's name."""
        goal = f"up-to-{self.up_to}" if self.up_to else "all-moves" if self.all_moves else "outcome"
        return goal + "+citations" * self.citations + "+book" * self.book

    def _covers(self, task: str) -> bool:
        """Whether to finish this solve is to finish that one, which may use as much or more."""
        (own, *used), (goal, *allowed) = self._task.split("+"), task.split("+")
        lesser = [f"up-to-{n}" for n in range(self.up_to)] if self.up_to else ["outcome"]
        return goal in (own, *lesser) and set(used) <= set(allowed)

    def _solve(
        self, log: SolveLog, store: Store, cluster: Cluster | None, report: SolveReport
    ) -> None:
        last, results = None, user_results.kept_in(store.folder)
        try:
            kept = results.answer(log.position, citations=False, book=self.book)
            stages_of = partial(
                stages.answers, kept=kept, all_moves=self.all_moves, cluster=cluster
            )
            # Format 1 kept the moves that a cluster had settled beside the checkpoint.
            log.keep_solves_in(Path(f"{report.checkpoint.folder}.moves"))
            try:
                with self.watching("solving"):
                    if self.up_to:
                        stages_of = partial(self._campaign, cluster=cluster, report=report)
                    for last in stages_of(log, self.seconds):
                        log.keep_answer(last.answer)
            except KeyboardInterrupt:
                self.notify("Stopped.")
                report.interrupted = True
            if last and (last.answer.outcome or not report.interrupted):
                report.proved = last.answer
                report.answer = last.with_known_facts(log.knowledge())
        except Contradiction as error:
            report.contradiction = error
            self._fail(str(error), report)
        report.failed |= log.failed

    def _campaign(
        self, log: SolveLog, seconds: float, *, cluster: Cluster | None, report: SolveReport
    ) -> Iterator[Computation]:
        """Yield what is proved of the position before the campaign, and after it."""
        campaign = Campaign(log, checked_up_to(self.up_to), self.announce)
        yield campaign.proved()
        report.ledger = conduct(campaign, seconds, cluster)
        yield campaign.proved()
        if campaign.is_interrupted:
            raise KeyboardInterrupt

    def _certify(
        self, make: Callable[[], files.Certificate], target: Path, folder: Path, report: SolveReport
    ) -> None:
        try:
            with self.watching("certifying"), budget(max(self.seconds, _LEAST_SECONDS), now()):
                files.write(target, certificate := make())
                self._keep_copy(certificate, folder / user_results.CERTIFICATES)
        except (Error, OSError, MemoryError) as error:
            cause = Stop.of(error).message if isinstance(error, MemoryError) else error
            if isinstance(error, Rejected):
                cause = f"{cause}. If a kept result is false, cgtkb verify solves names it"
            self._fail(f"no certificate was written: {cause}", report)
        except KeyboardInterrupt:
            self.notify("Stopped: no certificate was written.")
            report.interrupted = True
        else:
            report.certificate = target

    def _keep_copy(self, certificate: files.Certificate, folder: Path) -> None:
        """Keep the certificate in the knowledge base too, where a bundle finds it."""
        try:
            folder.mkdir(exist_ok=True)
            content = files.compressed(certificate)
            name = json_files.hashed_name(f"{name_of(certificate['position'])}.json.gz", content)
            write_whole(folder / name, [content])
        except OSError as error:
            self.notify(f"warning: no copy of the certificate was kept: {error}")

    def _fail(self, message: str, report: SolveReport) -> None:
        self.notify(f"error: {message}")
        report.failed = True

    def _has_all(self, report: SolveReport) -> bool:
        """Whether all that was asked for is proved and kept, so that the checkpoint is needless."""
        answer = report.proved
        if answer is None or report.failed or report.interrupted:
            return False
        if report.ledger:
            return not report.ledger.stopped
        is_proved = answer.outcome and not answer.basis.assumes
        return bool(is_proved) and not stages.lacks_moves(answer, self.all_moves)
