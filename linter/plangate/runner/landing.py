"""Puts an attempt's change into the checkout, checks it there, and takes it out if it fails."""

import os
import posixpath

from plangate.journal.history import Change, combined
from plangate.runner import check_scripts, checks, rewrites, setup
from plangate.runner.attempt import Attempt
from plangate.runner.claims import lists_files
from plangate.runner.process import Command, shown
from plangate.runner.run_context import RunContext
from plangate.runner.steps import Stopped
from plangate.runner.task_states import NO_CHECK
from plangate.runner.trees import apply
from plangate.runner.trees.store import Snapshot, difference


class Landing:
    """One attempt's landing, which needs the checkout's lock.

    With no workspace, the change is in the checkout already, and stays there even if it fails.
    """

    def __init__(self, context: RunContext, attempt: Attempt, has_dependants: bool) -> None:
        self._context = context
        self._attempt = attempt
        self._node = attempt.node
        self._steps = attempt.steps
        self._has_dependants = has_dependants  # that are not done yet
        self._verify_failed_before = False
        self._before = "passed before its change too"  # why else a pass proves nothing
        self._project_failed_before = False
        self._left_files_moved = False  # by the latest check
        self.landed: Change = {}  # what this attempt has in the checkout now
        self.rewritten: Change = {}  # what the checks have done to the changed files
        self.was_rewritten_before = False  # `verify` edited those files before the landing
        self.verified = False
        self.why_unverified = ""
        self.rollback_error = ""  # why a change that failed could not be taken out

    def check_before(self) -> None:
        """Finds out which checks fail just before the change."""
        context, steps = self._context, self._steps
        if trouble := steps.set_up_checkout():
            raise steps.give_up(trouble)
        # Without the change it is bound to fail half-way, perhaps before it puts a file back.
        if check_scripts.moved(self._node.verify):
            self._before = "moves or deletes files, so it was not tried before its change"
        elif self._node.verify:
            files = {path: context.checkout.current(path) for path in self._attempt.change}
            proof = steps.check("before", "checking", self._node.verify)
            self.was_rewritten_before = bool(rewrites.found(context.checkout, files))
            self._verify_failed_before = proof.result != "passed" and steps.exit.how != "timed out"
        if self._attempt.workspace is None and context.commands.verify:
            self._project_failed_before = self._project_fails_before()

    def land(self) -> None:
        """Applies the change and checks it. Raises `Stopped` unless the task is done."""
        attempt = self._attempt
        if not attempt.is_in_scope and not self._verify_failed_before:
            reason = f"the worker changed nothing in its scope, and verify {self._before}"
            raise self._steps.fail(reason)
        try:
            self._put_in()
            self._verify()
            self._verify_project()
        except Stopped:
            self._take_out()
            raise

    def _put_in(self) -> None:
        context, attempt = self._context, self._attempt
        changes = [attempt.change, attempt.result] if attempt.workspace else [attempt.result]
        try:
            self.landed = context.apply(self._node.id, changes)
        except apply.Denied as denied:
            names = context.checkout.named(denied.paths)
            reason = f"its change cannot land: permission denied for {names}"
            raise self._steps.hold(reason) from None
        except apply.Conflict as conflict:
            context.restore(self._node.id)
            context.checkout.scan()  # the next attempt must start from the conflicting edit
            names = context.checkout.named(conflict.paths)
            reason = f"its change does not merge, since {names} changed meanwhile"
            raise self._steps.stop("conflict", None, reason) from None
        if trouble := self._steps.set_up_checkout():
            if context.session.halt.now:
                raise self._steps.interrupt(trouble)
            raise self._steps.fail(trouble)

    def _verify(self) -> None:
        attempt, steps = self._attempt, self._steps
        doubt, passed = NO_CHECK, False
        if self._node.verify:
            proof = self._check("verify", self._node.verify)
            if proof.result == "failed":
                raise self._failure(f"verify {proof.reason}")
            passed = proof.result == "passed"
            doubt = f"verify {self._before if passed else proof.reason}"
        is_proof = passed
        if passed and self._verify_failed_before and attempt.changed_tests:
            names = self._context.checkout.named(attempt.changed_tests, 4)
            doubt, is_proof = f"verify passes, but the task also changed {names}", False
        if not is_proof and not attempt.is_in_scope:
            raise steps.fail(f"the worker changed nothing in its scope, and {doubt}")
        if not passed and attempt.is_stale and not attempt.is_validated:
            raise steps.fail(f"this worker changed nothing, and {doubt}")
        self.verified = attempt.is_validated or (is_proof and self._verify_failed_before)
        self.why_unverified = "" if self.verified else doubt
        if attempt.only_checked:
            if attempt.is_stale and not self.verified and lists_files(self._node):
                raise steps.fail(f"the worker changed none of the task's files, and {doubt}")
            attempt.notes.append("it changed nothing, and was taken for a step that only checks")

    def _at_risk(self, command: Command) -> Snapshot:
        """The user's files that a check moves by name, as they are now."""
        checkout = self._context.checkout
        names = check_scripts.moved(shown(command))
        paths = {posixpath.normpath(checkout.selection.prefix + name) for name in names}
        inside = [path for path in paths if not path.startswith(("/", "../"))]
        files = [path for path in inside if os.path.isfile(f"{checkout.top}/{path}")]
        return {path: checkout.current(path) for path in files if path not in self._attempt.change}

    def _keep_what_is_missing(self, at_risk: Snapshot, proof: checks.Proof) -> None:
        """A failing check may stop between moving a file away and putting it back."""
        context = self._context
        left = difference(at_risk, {path: context.checkout.current(path) for path in at_risk})
        self._left_files_moved = bool(left) and proof.result == "failed"
        if self._left_files_moved:
            result_text = context.history.of(self._node).result_text
            context.record("kept", self._node, aside=left, account=result_text)
            names, see = context.checkout.named(left, 4), context.hints.command("diff")
            context.warn(
                f"a check of {self._node.id} failed, and left {names} changed or gone;"
                f" `{see} --all` shows what was there"
            )

    def _verify_project(self) -> None:
        if not self._context.commands.verify:
            return
        proof = self._check("project", self._context.commands.verify)
        if proof.result != "failed":
            return
        failure = self._failure(f"the project's verify {proof.reason}")
        notes = self._attempt.notes
        if self._has_dependants:  # the task may add tests that a later task makes pass
            notes.append("it leaves the project's verify failing, for its dependants to mend")
        elif self._failed_without_it():
            notes.append("the project's verify fails, as it did before its change")
        else:
            raise failure

    def _failed_without_it(self) -> bool:
        """Whether the project's check fails without the change too. If so, the change stays in."""
        if self._attempt.workspace is None:
            return self._project_failed_before
        if self._left_files_moved:  # a second run would overwrite its backup, or fail for that
            return False
        self._take_out()
        if self.landed or not self._project_fails_before():
            return False
        self._put_in()
        return True

    def _take_out(self) -> None:
        context = self._context
        if self._attempt.workspace is None or not self.landed:
            return
        if self.rewritten:  # keep it for `diff --all`
            version = combined([self.landed, self.rewritten])
            result_text = context.history.of(self._node).result_text
            context.record("kept", self._node, aside=version, account=result_text)
        reversal = rewrites.reversal(self.landed, [self.rewritten], context.checkout.store)
        try:
            context.apply(self._node.id, [reversal])
        except apply.Conflict as conflict:
            why = "cannot be written" if isinstance(conflict, apply.Denied) else "changed meanwhile"
            names = context.checkout.named(conflict.paths)
            self.rollback_error = f"its change is still in the checkout, since {names} {why}"
            context.session.halt.request(f"the change of {self._node.id} could not be taken out")
            return
        names = context.checkout.named(rewrites.removed(self.landed, reversal), 4)
        if names:
            note = f"its lines in {names} {rewrites.REMOVED} (see `diff --all`)"
            self._attempt.notes.append(note)
        self.landed, self.rewritten = {}, {}
        context.warn(self._steps.set_up_checkout())

    def _check(self, name: str, command: Command) -> checks.Proof:
        """Runs a check with the change in the checkout, and notes how it rewrites the change."""
        change = self.landed if self._attempt.workspace else self._attempt.change
        try:
            return self._check_with_care(name, command, combined([change, self.rewritten]))
        finally:  # also if it is interrupted
            self.rewritten = combined([self.rewritten, self._steps.rewritten])

    def _check_with_care(self, name: str, command: Command, change: Change) -> checks.Proof:
        at_risk = self._at_risk(command)
        proof = self._steps.check(name, "verifying", command, change)
        self._keep_what_is_missing(at_risk, proof)
        return proof

    def _project_fails_before(self) -> bool:
        proof = self._check_with_care("project-before", self._context.commands.verify, {})
        return proof.result == "failed"

    def _failure(self, reason: str) -> Stopped:
        """A failed check, with advice where a missing install may be the cause."""
        context = self._context
        manifests = setup.manifests(self._attempt.change)
        if manifests and not context.commands.setup:
            command = setup.proposal(context.session.root, context.checkout.top)
            note = f"it changed {context.checkout.named(manifests, 3)}, and nothing installs that"
            self._attempt.notes.append(f"{note}: {setup.advice(command)}")
        return self._steps.fail(reason)
