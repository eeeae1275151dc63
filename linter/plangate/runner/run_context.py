"""What all the attempts of a run share: its settings, its records and the checkout."""

from collections.abc import Iterable

from plangate import journal
from plangate.core.model import Node, Plan
from plangate.diagnostic import Unreadable
from plangate.formats.status_store import store_of
from plangate.journal.history import Change, History, Past, combined
from plangate.project.project import Project
from plangate.runner import commands, settings, setup
from plangate.runner.claims import Claims
from plangate.runner.hints import Hints
from plangate.runner.plan_edits import PlanEdits
from plangate.runner.session import Session
from plangate.runner.trees import apply
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.workspace import Workspace


class RunContext:
    def __init__(
        self, session: Session, project: Project, plan: Plan, options: settings.Options
    ) -> None:
        self.session = session
        self.limits = settings.limits(project, options)
        self.commands = commands.load(project, options)
        self.statuses = store_of(project.root, plan)
        self.history = History(session.journal)
        self.plan = plan
        self.hints = Hints(project.root, plan)
        self.not_done_at_start = [
            node.id for node in plan.nodes if self.history.status(node) != "done"
        ]
        self.checkout = Checkout(project, plan)
        self.checkout.open()
        self.claims = Claims(project, plan, self.checkout)
        self.warnings: dict[str, None] = {}  # as a set that keeps its order
        self.landings = 0
        self.spare: Workspace | None = None  # where checks are repeated, under the checkout's lock
        self.commits = settings.commits(project, options)
        self.is_isolated = settings.is_isolated(project)
        committed = [node.path for node in plan.nodes] if self.commits else []
        self.plan_edits = PlanEdits(project.root, committed)
        # This file exists while `setup` must run in the checkout, so a kill cannot lose that fact.
        self.setup_mark = f"{project.root}/{journal.RUNS}/setup-needed"

    def record(self, event: str, node: Node | None, **fields: object) -> None:
        self.history.add(self.session.record(event, node, **fields))

    def warn(self, trouble: str) -> None:
        if trouble:
            self.warnings[trouble] = None

    def apply(self, name: str, changes: Iterable[Change]) -> Change:
        """Writes to the checkout for a task. If no `end` follows, the next run takes it out."""

        def announce(steps: Change) -> None:
            self.record("apply", None, id=name, files=steps)
            self.note_manifests(steps)

        return self.checkout.apply(changes, announce)

    def restore(self, name: str) -> Change:
        """Takes out what an unfinished landing wrote. Gives the part that no longer merges."""
        written = [dict(steps) for steps in self.history.pasts.get(name, Past()).applying]
        left: Change = {}
        while True:
            try:
                self.apply(name, map(apply.reverse, reversed(written)))
            except apply.Conflict as conflict:
                for path in conflict.paths:
                    dropped = [steps.pop(path) for steps in written if path in steps]
                    left[path] = dropped[0]
            else:
                return left

    def kept(self, node: Node) -> Change:
        """The kept change, with any file that a crash left in and a person has since reverted."""
        past = self.history.of(node)
        is_cut_off = past.state == "interrupted" and past.landed_at > past.done_at
        left = past.landed[past.landed_at] if is_cut_off else {}
        reverted = {p: step for p, step in left.items() if self.checkout.current(p) == step[0]}
        return reverted | past.kept

    def is_gone(self, node: Node) -> bool:
        """Whether every file that the task landed is back as it was before."""
        landed = combined(self.history.of(node).landed.values())
        change = self.claims.without_plan(node, landed)
        return bool(change) and all(
            self.checkout.current(path) == before for path, (before, _) in change.items()
        )

    def note_rewrite(self, rewrite: Change) -> None:
        """Records that a check rewrote landed files, for `undo` and the next workspace."""
        if rewrite:
            self.record("rewritten", None, files=rewrite)
            self.checkout.add_to_latest(rewrite)

    def note_manifests(self, change: Change) -> None:
        if self.commands.setup and setup.manifests(change):
            self.session.write(self.setup_mark, "")

    def mark_done(self, node: Node, report: str) -> None:
        """Marks the task done in the plan. From then on, "pending" there is a person's edit."""
        trouble = self.write_status(node, "done", report)
        self.warn(trouble)
        if not trouble:
            self.record("marked", node)

    def set_status(self, node: Node, status: str, report: str = "") -> None:
        """Like `write_status`, but any trouble becomes a warning."""
        self.warn(self.write_status(node, status, report))

    def write_status(self, node: Node, status: str, report: str = "") -> str:
        """Records a status in the plan. Gives what went wrong, if anything."""
        past = self.history.of(node)
        summary = past.result_text if self.statuses.result_is_status else past.summary
        try:
            with self.plan_edits.own_write(node.path):
                if self.statuses.write_status(node, status, report, summary):
                    return ""
        except Unreadable as unreadable:
            return f"{node.path} {unreadable}"
        except OSError as error:
            return f"{node.path} cannot be written: {error.strerror}"
        return f"{node.id} was edited during the run, so it stays pending"
