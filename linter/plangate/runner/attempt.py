"""One attempt at one task, from its brief to a change that is ready to land in the checkout."""

from functools import partial

from plangate.core.model import Node
from plangate.journal.history import Change, combined
from plangate.runner import brief, logs, result_file, setup
from plangate.runner.claims import lists_files
from plangate.runner.process import Exit
from plangate.runner.run_context import RunContext
from plangate.runner.steps import Steps
from plangate.runner.trees import apply
from plangate.runner.trees.origin import Origin
from plangate.runner.trees.store import FILE, Snapshot, difference
from plangate.runner.trees.workspace import Workspace
from plangate.syntax.text import join

_QUICK_EXIT = 30  # seconds; a worker that meets a usage limit or a lost login gives up sooner
_MAX_DIFF = 60_000  # characters in a brief
_MAX_ANSWER = 2**22  # bytes from the end of a validator's output


class Attempt:
    """Runs the worker and the validator in a workspace or, with none, in the checkout."""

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
        self._base: Snapshot = {}  # the files that the worker started from
        self._carried: Change = {}  # the last attempt's work, put back
        self.change: Change = {}  # what is to land; with no workspace, it is there already
        self.result: Change = {}  # the worker's result file, which lands with the change
        self.summary = ""
        self._result_text = ""  # the text of a result file that itself marks the task done
        self._says_done = False  # the worker's result file reports success
        self.notes: list[str] = []
        self.outside: list[str] = []  # changed paths outside the task's scope
        self.changed_tests: list[str] = []  # tests that are weakened, or changed outside its scope
        self.is_in_scope = False
        self.is_stale = False  # the worker added nothing to an attempt that failed
        self.only_checked = False  # the task needs no change, and the worker made none
        self.is_validated = False
        self.is_idle = False  # the worker ended quickly, with no change and no result file

    def prepare(self, origin: Origin) -> None:
        """Sets up the files that the worker starts from, and records them in the journal."""
        context, workspace = self._context, self.workspace
        if workspace is None:
            self._base = self._checkout.scan()
            tree = self._checkout.tree_of(self._base)
            context.record("baseline", self.node, snapshot=tree, left=context.not_done_at_start)
            return
        self._base = self._checkout.latest()
        if self._result_path in self._base:  # an old result must not pass for this worker's
            self._base = dict(self._base)
            del self._base[self._result_path]
        tree = workspace.reset(self._base, origin)
        kept = context.kept(self.node)
        if kept and not self._past.was_undone:
            self._put_back(workspace, kept)
        self._set_up(workspace, self._carried)
        workspace.packages.remember()
        context.record("baseline", self.node, snapshot=tree, **workspace.description())

    def work(self) -> None:
        """Runs the worker and any validator. Raises `Stopped` if the change may not land."""
        commands, steps = self._context.commands, self.steps
        result_file.expect(self._context.statuses, self._root, self.node)
        steps.brief("worker", brief.render(commands.worker_template, self._fields))
        exit = steps.run("worker", "working", commands.worker, self.workspace)
        objection = self._take_result()
        self.summary = self.summary or "\n".join(steps.tail(5, 1000))
        was_finished = self._past.finished
        if self.workspace:
            self._keep(self.workspace, finished=exit.ok and not objection)
        else:
            self._keep_in_checkout()
        adds_nothing = self.change == self._carried
        ended_quickly = exit.how == "exited" and exit.seconds < _QUICK_EXIT
        self.is_stale = adds_nothing and not was_finished
        self.is_idle = adds_nothing and ended_quickly and not (objection or self._says_done)
        if exit.how == "unstartable":
            raise steps.give_up(f"the worker {exit}")
        self._require_success("the worker", exit, objection)
        self._check_scope()
        self.is_idle = False
        if commands.validator:
            self._validate()

    def _put_back(self, workspace: Workspace, kept: Change) -> None:
        """Restores the last attempt's change, or shows it in the brief if it does not merge."""
        store = self._checkout.store
        try:
            self._carried = apply.merge(workspace.top, [kept], store)
        except apply.Conflict as conflict:
            paths = self._checkout.named(conflict.paths, 20)
            note = f"None of its change is in the files, since {paths} changed meanwhile. It was:"
            self._fields["last_failure"] += f"\n{note}\n{self._diff(kept, 'earlier.diff')}"
            return
        apply.write(workspace.top, self._carried, store)
        workspace.forget_scan()
        self._checkout.selection.add(self._carried)
        self._fields["last_failure"] += "\nWhat it changed is in the files, for you to finish."

    def _set_up(self, workspace: Workspace, change: Change) -> None:
        exit = self.steps.set_up(workspace, change)
        if exit.how == "interrupted":
            self._require_success("setup", exit)
        if not exit.ok and not setup.manifests(change):  # or else the task's edit may be the cause
            raise self.steps.give_up(f"setup {exit} in a workspace")

    def _take_result(self) -> str:
        """Reads the worker's result file. Returns why it does not report success, or ""."""
        statuses, checkout, path = self._context.statuses, self._checkout, self._result_path
        result = result_file.read(statuses, self._root, self.node)
        if result is None:
            return ""
        self.summary = result.summary
        if result.objection:
            return result.objection
        self._says_done = True
        if statuses.result_is_status:
            self._result_text = result.text
        elif not checkout.selection.is_ours(path):
            before = checkout.current(path)
            after = f"{FILE} {checkout.store.put(result.text.encode())}"
            self.result = {path: (before, after)}
        return ""

    def _keep_in_checkout(self) -> None:
        context = self._context
        whole = difference(self._base, self._checkout.scan())
        self.change = context.claims.in_checkout(self.node, whole)
        self.change.pop(self._result_path, None)
        context.record("kept", self.node, aside=self.change, account=self._result_text)
        context.note_manifests(self.change)

    def _keep(self, workspace: Workspace, finished: bool) -> None:
        """Records the workspace's change in the journal, so that no later failure loses it."""
        context, node = self._context, self.node
        whole = workspace.change()
        self.change = context.claims.without_plan(node, whole)
        self.change.pop(self._result_path, None)
        own = self._checkout.selection.prefix + node.path, self._result_path
        of_plan = {p: step for p, step in whole.items() if p not in self.change and p not in own}
        ignored = workspace.ignored_edits(partial(context.claims.covers_or_mentions, node))
        if self.change == self._carried:  # a worker that adds nothing has finished nothing
            finished = self._past.finished
        facts = {"aside": of_plan | ignored, "finished": finished, "account": self._result_text}
        context.record("kept", node, files=self.change, **facts)
        self._note_not_landed("the plan's own files", of_plan)
        self._note_not_landed("ignored files", ignored)
        saved = self.steps.path("git")
        if workspace.save_repository(f"{context.session.root}/{saved}"):
            self.notes.append(f"its worker left a stash or a branch, which is in {saved}")
        if setup.manifests(self.change):
            workspace.installed = None  # the worker may have installed something itself

    def _note_not_landed(self, what: str, change: Change) -> None:
        if change:
            names = self._checkout.named(change, 4)
            self.notes.append(f"its edits to {what} did not land: {names} (see `diff --all`)")

    def _check_scope(self) -> None:
        """Compares the work with the task's scope. Raises `Stopped` if no check could help."""
        context, node, steps = self._context, self.node, self.steps
        work = self._all_work()
        large = self.workspace.scanner.large if self.workspace else ()
        inside, self.outside, hold, self.changed_tests = context.claims.judge(node, work, large)
        if self.outside and not lists_files(node):
            self.notes.append(f"it skips or drops tests in {self._checkout.named(self.outside, 4)}")
        if hold:
            raise steps.hold(hold)
        only_checks = node.duty == "check" or (node.duty == "sign-off" and not any(node.scope))
        if not (work or only_checks or self._past.unrecorded):
            raise steps.fail(self._changed_nothing())
        self.is_in_scope = only_checks or bool(inside) or not work
        if not self.is_in_scope and not node.verify:
            names = self._checkout.named(work, 4)
            raise steps.fail(f"the worker changed nothing in its scope, only {names}")
        stale = "the worker added nothing to an attempt that did not succeed"
        self.only_checked = only_checks and not work
        if self.only_checked:
            self.is_stale = not self._says_done
            stale = "the worker changed nothing, and wrote no result file"
        if self.is_stale and not (node.verify or context.commands.validator):
            raise steps.fail(stale)

    def _changed_nothing(self) -> str:
        """The reason for an empty change. The worker may have edited the checkout instead."""
        edited = self._context.claims.edited_in_checkout(self.node, self._base)
        if not edited:
            return "the worker changed nothing"
        names = self._checkout.named(edited)
        return f"the worker changed nothing in its workspace, but {names} changed in the checkout"

    def _all_work(self) -> Change:
        """This attempt's change, plus what earlier attempts still have in the checkout."""
        past = self._past
        earlier = combined(change for at, change in past.landed.items() if at > past.done_at)
        still_there = {p: step for p, step in earlier.items() if self._base.get(p, "") == step[1]}
        return combined([still_there, self.change])

    def _validate(self) -> None:
        """Runs the validator. An agent exits 0 whatever it found, so it must also say PASS."""
        from plangate.prose import verdicts  # slow to load, and most runs have no validator

        commands, steps = self._context.commands, self.steps
        work = self._all_work()
        self._fields["changed"] = brief.bullets(self._checkout.shown(work)[:200])
        self._fields["diff"] = self._diff(work, "diff")
        if self.workspace:
            self._set_up(self.workspace, self.change)
        given = brief.render(commands.validator_template, self._fields)
        steps.brief("validator", given)
        exit = steps.run("validator", "validating", commands.validator, self.workspace)
        if self.workspace is None:  # in the checkout, the validator's own edits stay
            self._keep_in_checkout()
            self._check_scope()
        if exit.how == "unstartable":
            steps.give_up(f"the validator {exit}")
            raise steps.stop("not checked", None, "its validator did not start")
        self._require_success("the validator", exit)
        # Some agents print their brief first, with the verdicts that it names.
        output = logs.ending(logs.answer_or_log(steps.log_file), _MAX_ANSWER)
        said = output.replace(given.strip(), "")
        stated: set[str] = set(verdicts.in_output(said, self.node.criteria))
        if stated != {"PASS"}:
            raise steps.fail(_not_a_pass(stated))
        self.is_validated = True

    def _require_success(self, who: str, exit: Exit, objection: str = "") -> None:
        if exit.how == "interrupted":
            raise self.steps.interrupt(f"{who} {exit}")
        if objection and exit.how == "exited":
            raise self.steps.fail(objection)
        if not exit.ok:
            raise self.steps.fail(f"{who} {exit}")

    def _diff(self, change: Change, name: str) -> str:
        """The patch for a brief, indented so that nothing in it reads as part of the brief."""
        patch = self._checkout.store.diffs([change])[0] if change else ""
        rest = ""
        if len(patch) > _MAX_DIFF:
            path = f"{self._context.session.root}/{self.steps.write(name, patch)}"
            patch, rest = patch[:_MAX_DIFF], f"\nThe whole diff is in {path}."
        return "\n".join(f"    {line}" for line in patch.splitlines()) + rest


def _not_a_pass(stated: set[str]) -> str:
    if not stated:
        return "the validator gave no verdict; it must end with VERDICT: PASS"
    known = sorted(stated - {"PASS", "UNFILLED"})
    return f"the validator's verdict is {join(known) or 'not a plain PASS'}"
