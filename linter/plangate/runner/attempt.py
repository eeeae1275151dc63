"""One attempt at one task, and the proof that "done" needs."""

from collections.abc import Callable
from typing import NamedTuple

from plangate.core.model import Node, StatusStore, digest
from plangate.diagnostic import Unreadable
from plangate.journal.history import History
from plangate.prose import verdicts
from plangate.runner import brief, contents, logs
from plangate.runner.crew import Briefing, Crew
from plangate.runner.process import Command, Exit
from plangate.runner.scheduler import NOT_STARTED, Outcome
from plangate.runner.session import Session
from plangate.runner.territory import Territory
from plangate.syntax.text import join, quote


class Site(NamedTuple):
    """What all the attempts of a run share."""

    session: Session
    host: StatusStore
    crew: Crew
    briefing: Briefing
    history: History
    territory: Territory
    timeout: float
    record: Callable[..., None]  # into the journal and the history


class _Over(Exception):
    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Attempt:
    def __init__(self, site: Site, node: Node, number: int) -> None:
        self._site = site
        self._root = site.session.root
        self._node = node
        self._number = number
        self._fields = site.briefing.fields(node)
        self._log = ""  # of the latest step
        self.facts: dict[str, object] = {}  # for the journal

    def run(self) -> Outcome:
        site, node = self._site, self._node
        checked = bool(node.verify or site.crew.validator)
        try:
            verify_failed, origin, before = self._baseline()
            site.record("baseline", node, before=origin, verify_failed=verify_failed)
            self._build(before)
            if not verify_failed and self.facts["after"] == origin:
                passed = ", and verify passed before it started" if node.verify else ""
                raise self._failure(f"the worker changed nothing in its scope{passed}")
            if checked:
                self._check()
                if not verify_failed and _digest(site.territory.scope(node)) == origin:
                    raise self._failure("its work was undone while it was being checked")
        except _Over as over:
            return over.outcome
        self.facts["verified"] = checked
        return Outcome("done", True, "" if checked else "unverified", self._log)

    def _build(self, before: contents.Snapshot) -> None:
        site, node = self._site, self._node
        result = f"{self._root}/{site.host.result_path(node)}"
        old_result = contents.written(result)
        exit = self._step("worker", "working", site.crew.worker)
        after = site.territory.scope(node)
        changed = contents.differences(before, after)
        self._fields["changed"] = brief.bullets(changed[:200])
        self.facts |= {"after": _digest(after), "changed": join(changed, 20)}
        if exit.how == "exited":
            self._hear(contents.written(result) not in (None, old_result))
        self._require("the worker", exit)

    def _baseline(self) -> tuple[bool, str, contents.Snapshot]:
        """Only work that an earlier attempt did, and that is still there, counts for this one."""
        site, node = self._site, self._node
        past, before = site.history.of(node), site.territory.scope(node)
        carried = past.before not in ("", past.after, _digest(before))
        verify_failed = past.verify_failed
        if node.verify and not verify_failed:
            exit = self._step("before", "checking", node.verify)
            if exit.how == "interrupted":
                self._require("verify", exit)
            verify_failed = not exit.ok and exit.how != "timed out"
            before = site.territory.scope(node)  # what verify writes is not the worker's doing
        return verify_failed, past.before if carried else _digest(before), before

    def _hear(self, wrote_result: bool) -> None:
        """Takes the worker's own account: its result file, or else its last words."""
        host, node = self._site.host, self._node
        try:
            failed, summary = host.result(self._root, node) if wrote_result else (False, "")
        except Unreadable as unreadable:
            raise self._failure(f"{host.result_path(node)} {unreadable}") from None
        if failed:
            reason = f": {quote(summary, 300)}" if summary else ""
            raise self._failure(f"the worker's result file says failed{reason}")
        self.facts["summary"] = summary[:2000] or "\n".join(self._tail(5, 1000))

    def _check(self) -> None:
        if self._node.verify:
            self._require("verify", self._step("verify", "verifying", self._node.verify))
        if self._site.crew.validator:
            self._validate()

    def _validate(self) -> None:
        """An agent exits 0 whatever it found, so its last verdict counts too."""
        exit = self._step("validator", "validating", self._site.crew.validator)
        self._require("the validator", exit)
        given = brief.render(self._site.crew.validator_template, self._fields)
        echo = {line.strip() for line in given.splitlines()}  # some agents print their brief
        own = [line for line in self._tail(2**20, 2**20) if line.strip() not in echo]
        stated = verdicts.in_output("\n".join(own))
        if stated and stated[-1] != "PASS":
            raise self._failure("the validator's verdict is FAIL")

    def _step(self, name: str, state: str, command: Command) -> Exit:
        site, node, session = self._site, self._node, self._site.session
        lane, template = "worker", site.crew.worker_template
        if name == "validator":
            lane, template = name, site.crew.validator_template
        path = session.file(node, f"{self._number}.{lane}.md")
        session.write(path, brief.render(template, self._fields))
        self._log = session.file(node, f"{self._number}.{name}.log")
        note = f"attempt {self._number}" if self._number > 1 else ""
        session.board.update(node.id, state, f"{self._root}/{self._log}", note)
        variables = {**site.host.VARIABLES, "PLANGATE_ATTEMPT": str(self._number)}
        return session.execute(node, command, path, self._log, site.timeout, variables)

    def _require(self, who: str, exit: Exit) -> None:
        """A lane's command is the same for all tasks, so one that cannot start stops the run."""
        if exit.how == "interrupted":
            raise _Over(Outcome("interrupted", None, f"{who} {exit}", self._log))
        if exit.how == "unstartable" and who != "verify":
            self._site.session.halt.request(f"{who} {exit}", error=True)
            unchecked = Outcome("not checked", None, "its validator did not start")
            raise _Over(NOT_STARTED if who == "the worker" else unchecked)
        if not exit.ok:
            raise self._failure(f"{who} {exit}")

    def _failure(self, reason: str) -> _Over:
        return _Over(Outcome("failed", False, reason, self._log))

    def _tail(self, lines: int, size: int) -> list[str]:
        return logs.tail(f"{self._root}/{self._log}", lines, size)


def _digest(snapshot: contents.Snapshot) -> str:
    return digest(sorted(snapshot.items()))
