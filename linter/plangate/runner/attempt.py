"""One attempt at one task, from its brief to a change that is fit to land."""

import os
from contextlib import suppress

from plangate.core.model import Node
from plangate.diagnostic import Unreadable
from plangate.journal.history import Change, combined
from plangate.project import files
from plangate.project.files import bytes_or_nothing
from plangate.prose import verdicts
from plangate.runner import brief, logs, setup
from plangate.runner.context import RunContext, Steps
from plangate.runner.process import Exit
from plangate.runner.trees import apply
from plangate.runner.trees.store import FILE, Snapshot, difference
from plangate.runner.trees.workspace import Origin, Workspace
from plangate.syntax.redact import redact
from plangate.syntax.text import join, quote

_QUICK = 30  # seconds; a worker that meets a usage limit or a lost login gives up sooner
_MAX_DIFF = 60_000  # characters in a brief
_MAX_ANSWER = 2**22  # bytes from the end of a validator's output


class Attempt:
    """With no workspace, the worker runs in the checkout."""

    def __init__(
        self,
        context: RunContext,
        node: Node,
        steps: Steps,
        fields: dict[str, str],
        workspace: Workspace | None,
    ) -> None:
        self.node = node
        self.steps = steps
        self.workspace = workspace
        self._context = context
        self._checkout = context.checkout
        self._fields = fields
        self._past = context.history.of(node)
        self._root = workspace.root if workspace else context.session.root
        self._result_path = context.checkout.selection.prefix + context.statuses.result_path(node)
        self._before: Snapshot = {}  # the checkout, where there is no workspace
        self._carried: Change = {}  # the last attempt's work, put back
        self.change: Change = {}  # for landing; with no workspace, it is there already
        self.result: Change = {}  # the worker's result file
        self.summary = ""
        self._account = ""  # the whole result file, where it is written only once the task is done
        self.notes: list[str] = []
        self.outside: list[str] = []
        self.is_in_scope = False
        self.is_stale = False  # it adds nothing to an attempt that failed
        self.is_validated = False
        self.says_done = False  # in its result file
        self.is_idle = False  # the worker gave up quickly, and changed nothing

    def prepare(self, origin: Origin) -> None:
        if self.workspace is None:
            self._before = self._checkout.scan()
            tree = self._checkout.tree_of(self._before)
            left = self._context.left
            self._context.record("baseline", self.node, snapshot=tree, left=left)
            return
        workspace = self.workspace
        settled = self._checkout.settled()
        if self._result_path in settled:  # an old result must not pass for this worker's
            settled = {path: entry for path, entry in settled.items() if path != self._result_path}
        tree = workspace.reset(settled, origin)
        if self._past.kept and not self._past.was_undone:
            self._put_back(workspace, self._past.kept)
        self._set_up(workspace, self._carried)
        self._context.record("baseline", self.node, snapshot=tree, **workspace.description())

    def work(self) -> None:
        """Raises `Stopped`, unless the change is fit to land."""
        commands, steps = self._context.commands, self.steps
        result = f"{self._root}/{self._context.statuses.result_path(self.node)}"
        os.makedirs(os.path.dirname(result), exist_ok=True)
        with suppress(FileNotFoundError):
            os.utime(result, (0, 0))  # so that an old one can be told from this worker's
        steps.brief("worker", brief.render(commands.worker_template, self._fields))
        exit = steps.run("worker", "working", commands.worker, self.workspace)
        has_result = os.path.isfile(result) and os.path.getmtime(result) != 0
        objection = self._read_result() if has_result else ""
        self.summary = self.summary or "\n".join(steps.tail(5, 1000))
        was_finished = self._past.finished
        self._keep(finished=exit.ok and not objection)
        adds_nothing = self.change == self._carried
        self.is_stale = adds_nothing and not was_finished
        self.is_idle = adds_nothing and not objection and exit.how == "exited"
        self.is_idle &= exit.seconds < _QUICK
        if exit.how == "unstartable":
            raise steps.give_up(f"the worker {exit}")
        self._require("the worker", exit, objection)
        self._judge()
        self.is_idle = False
        if commands.validator:
            self._validate()

    def _put_back(self, workspace: Workspace, kept: Change) -> None:
        store = self._checkout.store
        try:
            self._carried = apply.merge(workspace.top, [kept], store)
        except apply.Conflict as conflict:
            paths = join(self._checkout.shown(conflict.paths), 20)
            note = f"None of its change is in the files, since {paths} changed meanwhile. It was:"
            self._fields["last_failure"] += f"\n{note}\n{self._diff(kept, 'earlier.diff')}"
            return
        apply.write(workspace.top, self._carried, store)
        workspace.touched()
        self._checkout.selection.add(self._carried)
        self._fields["last_failure"] += "\nWhat it changed is in the files, for you to finish."

    def _set_up(self, workspace: Workspace, change: Change) -> None:
        command = self._context.commands.setup
        if not command:
            return
        wanted = {path: workspace.base[path] for path in setup.manifests(workspace.base)}
        wanted |= {path: change[path][1] for path in setup.manifests(change)}
        if wanted == workspace.installed:
            return
        before, workspace.installed = workspace.scan(), None
        exit = self.steps.run("setup", "installing", command, workspace)
        workspace.note_setup(before)
        if exit.ok:
            workspace.installed = wanted
        elif exit.how == "interrupted":
            self._require("setup", exit)
        elif not setup.manifests(change):  # or else the fault may be the task's own
            raise self.steps.give_up(f"setup {exit} in a workspace")

    def _read_result(self) -> str:
        """Takes the worker's own account. Gives its objection, unless that says done."""
        statuses, checkout = self._context.statuses, self._checkout
        path = statuses.result_path(self.node)
        try:
            status, summary = statuses.result(self._root, self.node)
            said = f"says {quote(redact(status), 40)}" if status else "gives no status"
            objection = "" if status == "done" else f"the worker's result file {said}"
        except Unreadable as unreadable:
            status, summary, objection = "", "", f"{path} {unreadable}"
        self.summary = redact(summary)[:2000]
        text = bytes_or_nothing(f"{self._root}/{path}").decode(errors="replace")
        if redact(text) != text or "\0" in text:
            text = statuses.masked_result(redact(text), redact(status), self.summary)
            files.write(f"{self._root}/{path}", text.encode())
        if objection:
            return f"{objection}: {quote(self.summary, 300)}" if self.summary else objection
        self.says_done = True
        if statuses.result_is_status:
            self._account = text
        elif not checkout.selection.is_ours(self._result_path):
            before = apply.current(checkout.top, self._result_path, checkout.store)
            self.result = {
                self._result_path: (before, f"{FILE} {checkout.store.put(text.encode())}")
            }
        return ""

    def _keep(self, finished: bool) -> None:
        """Whatever becomes of the attempt, its change is in the journal from here on."""
        context, node = self._context, self.node
        if self.workspace is None:
            whole = difference(self._before, self._checkout.scan())
            self.change = context.claims.in_checkout(node, whole)
            self.change.pop(self._result_path, None)
            context.record("kept", node, aside=self.change, account=self._account)
            context.note_manifests(self.change)
            return
        whole = self.workspace.change()
        self.change = context.claims.without_plan(node, whole)
        self.change.pop(self._result_path, None)
        own = self._checkout.selection.prefix + node.path, self._result_path
        of_plan = {p: step for p, step in whole.items() if p not in self.change and p not in own}
        ignored = self.workspace.ignored_edits(lambda path: context.claims.covers(node, path))
        if self.change == self._carried:  # a worker that adds nothing cannot vouch for it
            finished = self._past.finished
        facts = {"aside": of_plan | ignored, "finished": finished, "account": self._account}
        context.record("kept", node, files=self.change, **facts)
        for what, paths in (("the plan's own files", of_plan), ("ignored files", ignored)):
            if paths:
                names = join(self._checkout.shown(paths), 4)
                self.notes.append(f"its edits to {what} did not land: {names} (see `diff --all`)")
        saved = self.steps.path("git")
        if self.workspace.save_repository(f"{context.session.root}/{saved}"):
            self.notes.append(f"its worker left a stash or a branch, which is in {saved}")
        if setup.manifests(self.change):
            self.workspace.installed = None  # the worker may have installed something itself

    def _judge(self) -> None:
        context, steps = self._context, self.steps
        total = combined([*self._still_landed(), self.change])
        large = self.workspace.scanner.large if self.workspace else ()
        inside, self.outside, hold = context.claims.sort(self.node, total, large)
        self.is_in_scope = bool(inside) or (not total and self._past.unrecorded)
        if hold:
            raise steps.stop("held", False, hold)
        only_checks = self.node.duty == "check" or (
            self.node.duty == "sign-off" and not any(self.node.scope)
        )
        if only_checks and not total:
            self.is_in_scope, self.is_stale = True, not self.says_done
            if self.is_stale and not (self.node.verify or context.commands.validator):
                raise steps.fail("the worker changed nothing, and wrote no result file")
        elif not total and not self._past.unrecorded:
            base = self.workspace.base if self.workspace else self._before
            there = join(self._checkout.shown(context.claims.edited_in_checkout(self.node, base)))
            elsewhere = f" in its workspace, but {there} changed in the checkout" if there else ""
            raise steps.fail(f"the worker changed nothing{elsewhere}")
        elif only_checks:
            self.is_in_scope = True
        if not self.is_in_scope and not self.node.verify:
            names = join(self._checkout.shown(total), 4)
            raise steps.fail(f"the worker changed nothing in its scope, only {names}")
        if self.is_stale and not (self.node.verify or context.commands.validator):
            raise steps.fail("the worker added nothing to an attempt that did not succeed")

    def _still_landed(self) -> list[Change]:
        """Work of its earlier attempts counts while it is in the checkout."""
        now = self.workspace.base if self.workspace else self._before
        past = self._past
        earlier = combined(change for at, change in past.landed.items() if at > past.done_at)
        return [{path: step for path, step in earlier.items() if now.get(path, "") == step[1]}]

    def _validate(self) -> None:
        """An agent exits 0 whatever it found, so only its own word counts."""
        commands, steps = self._context.commands, self.steps
        total = combined([*self._still_landed(), self.change])
        self._fields["changed"] = brief.bullets(self._checkout.shown(total)[:200])
        self._fields["diff"] = self._diff(total, "diff")
        if self.workspace:
            self._set_up(self.workspace, self.change)
        given = brief.render(commands.validator_template, self._fields)
        steps.brief("validator", given)
        exit = steps.run("validator", "validating", commands.validator, self.workspace)
        if self.workspace is None:  # nothing is thrown away there, so it may have undone the work
            self._keep(finished=True)
            self._judge()
        if exit.how == "unstartable":
            steps.give_up(f"the validator {exit}")
            raise steps.stop("not checked", None, "its validator did not start")
        self._require("the validator", exit)
        # Some agents print their brief first, with the verdicts that it names.
        output = logs.ending(steps.said(), _MAX_ANSWER)
        said = output.replace(given.strip(), "")
        stated = set(verdicts.in_output(said, self.node.criteria))
        if stated != {"PASS"}:
            raise steps.fail(_not_a_pass(stated))
        self.is_validated = True

    def _require(self, who: str, exit: Exit, objection: str = "") -> None:
        if exit.how == "interrupted":
            raise self.steps.stop("interrupted", None, f"{who} {exit}")
        if objection and exit.how == "exited":
            raise self.steps.fail(objection)
        if not exit.ok:
            raise self.steps.fail(f"{who} {exit}")

    def _diff(self, change: Change, name: str) -> str:
        """Indented, so that nothing in it reads as part of the brief."""
        patch = self._checkout.store.diff(change) if change else ""
        rest = ""
        if len(patch) > _MAX_DIFF:
            path = f"{self._context.session.root}/{self.steps.write(name, patch)}"
            patch, rest = patch[:_MAX_DIFF], f"\nThe whole diff is in {path}."
        return "\n".join(f"    {line}" for line in patch.splitlines()) + rest


def _not_a_pass(stated: set[verdicts.Stated]) -> str:
    if not stated:
        return "the validator gave no verdict; it must end with VERDICT: PASS"
    known = sorted(stated - {"PASS", "UNFILLED"})
    return f"the validator's verdict is {join(known) or 'not a plain PASS'}"
