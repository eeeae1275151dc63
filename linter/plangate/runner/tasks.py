"""`plangate run tasks`: show the commands, run what is left, check it all, and say how it went."""

from collections.abc import Sequence

from plangate import journal
from plangate.core.context import Context
from plangate.core.graph import Graph, reachable
from plangate.core.model import Node, Plan
from plangate.engine.report import PlanReport
from plangate.journal import paths
from plangate.journal.history import History
from plangate.output.terminal import emit, lines
from plangate.project.project import Project
from plangate.runner import agents, brief, commands, commit, recovery, settings, setup
from plangate.runner.conclusion import conclude
from plangate.runner.confirm import Mode
from plangate.runner.process import shown
from plangate.runner.run import Run, vertex_named
from plangate.runner.run_context import RunContext
from plangate.runner.scheduler import Outcome
from plangate.runner.session import Session
from plangate.runner.settings import Options
from plangate.runner.task_runner import TaskRunner
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.snapshot import LARGE
from plangate.runner.trees.store import Store
from plangate.syntax.text import count, join


class TaskRun(Run):
    """Runs the tasks with these names and what they need. With no names, it runs all."""

    def __init__(
        self, project: Project, plan: Plan, options: Options, names: Sequence[str]
    ) -> None:
        super().__init__(project, plan, options)
        self._names = names
        self._commands = commands.load(project, options)
        self._schedule = options.schedule or project.config.run.get("schedule", "eager")
        self._is_isolated = settings.is_isolated(project)
        self._commits = settings.commits(project, options)

    def with_progress(self, plan: Plan) -> Plan:
        self._history = History(journal.Journal(self.project.root, plan))
        return self._history.applied(plan)

    def prepare(self, report: PlanReport) -> bool:
        if not self.options.dry_run:
            Store(self.project.root)  # fails early if git is missing
        self._chosen = self._choose(report)
        self._done = [node for node in report.plan.nodes if node.status == "done"]
        needs_worker = any(map(_needs_worker, self._chosen))
        if needs_worker and not (self._commands.worker or self.options.dry_run):
            self.options = self.options._replace(agent=agents.offer())
            self._commands = commands.load(self.project, self.options)
        return True

    def has_commands(self) -> bool:
        return bool(self._chosen or self._commands.verify or any(n.verify for n in self._done))

    def present(self, report: PlanReport) -> None:
        paint, given = self.paint, self._commands
        listed: list[str] = []
        worker = given.worker or "(not set)"
        for label, command in (
            ("worker, for each task", worker if self._chosen else ""),
            ("setup, and again when a manifest changes", given.setup),
            ("validator, for each task", given.validator if self._chosen else ""),
            ("verify the project, after each task and at the end", given.verify),
            *((f"verify {_titled(node)}", node.verify) for node in self._chosen),
            *((f"verify {_titled(node)}, at the end", node.verify) for node in self._done),
        ):
            if command:
                listed += _listed(label, shown(command))
        emit(lines(["", paint("Commands:", "bold"), *(f"  {paint(line)}" for line in listed), ""]))
        remarks = self._remarks() if self._chosen else []
        if remarks:
            emit(lines([*(paint(remark, "yellow") for remark in remarks), ""]))

    def briefs(self, report: PlanReport) -> dict[str, str]:
        briefing = brief.Briefing(self.project.root, report.plan, self._history, self._is_isolated)
        graph = Graph(self._chosen)
        templates = {"worker": self._commands.worker_template}
        if self._commands.validator:
            templates["validator"] = self._commands.validator_template
        return {
            f"the {role} of {node.id}": brief.render(template, briefing.fields(node))
            for node in (graph.nodes[vertex] for vertex in graph.order)
            for role, template in templates.items()
            if _needs_worker(node)
        }

    def execute(self, opened: Session, report: PlanReport, mode: Mode) -> int:
        context = RunContext(opened, self.project, self.plan, self.options)
        with context.checkout.locked():
            recovery.recover(context)
            if self._commits and self._chosen:
                commit.refuse_unclean(context.checkout, context.history)
            context.checkout.scan()
        try:
            outcomes = self._run_tasks(context, report, mode) if self._chosen else {}
            return conclude(context, outcomes, is_whole_plan=not self._names)
        finally:
            recovery.remove_workspaces(context)

    def _choose(self, report: PlanReport) -> list[Node]:
        """The tasks that this run is for, less those that are done."""
        left = report.context.graph
        if not self._names:
            return list(left.nodes)
        whole = Graph(report.plan.nodes)
        named = [whole.nodes[vertex_named(whole, name, "task")].id for name in self._names]
        starts = [left.index[name] for name in named if name in left.index]
        needed = reachable(left.edges, starts).difference(left.barriers)
        return [left.nodes[vertex] for vertex in sorted(needed)]

    def _remarks(self) -> list[str]:
        """What the person at Gate 3 should know besides the commands."""
        given, checkout = self._commands, Checkout(self.project, self.plan)
        if self._commits and not any(past.is_open for past in self._history.pasts.values()):
            commit.refuse_unclean(checkout, self._history)
        remarks = self._remarks_on_tasks()
        large = checkout.shown(checkout.scanner.find_large())
        if large:
            remark = f"Untracked and over {LARGE >> 20} MiB, so not copied or kept"
            remarks.append(f"{remark}: {join(large)}")
        if renamed := paths.renaming_note(self.project.files, self.plan):
            remarks.append(renamed)
        remarks += agents.permissions(given.worker, given.validator)
        proposal = setup.proposal(checkout.root, checkout.top)
        if proposal and not given.setup:
            advice = setup.advice(proposal)
            remarks.append(f"Nothing installs what a task adds. To have that, {advice}.")
        if not self._is_isolated:
            remarks.append("Workers edit the checkout itself, one at a time.")
        if self._commits:
            remarks.append("Each task is committed, with your git hooks.")
        return remarks

    def _remarks_on_tasks(self) -> list[str]:
        history, given, nodes = self._history, self._commands, self.plan.nodes
        worked = list(filter(_needs_worker, self._chosen))
        unchecked = [
            node for node in worked if not (node.verify or given.verify or given.validator)
        ]
        by_hand = [node for node in self._chosen if node.duty in ("person", "sign-off")]
        taken = [n.id for n in nodes if n.status == "in_progress" and n.id not in history.pasts]
        unproved = [n.id for n in nodes if n.status == "done" and history.of(n).is_open]
        share = f"{len(unchecked)} of {count(len(worked), 'task')}"
        named = {
            f"No check at all for {share}": list(map(_titled, unchecked)),
            "To be signed off by a person": list(map(_titled, by_hand)),
            "In progress, but not started by plangate, so taken over": taken,
            "Marked done in an attempt that was cut off, so run again": unproved,
        }
        return [f"{remark}: {join(names)}" for remark, names in named.items() if names]

    def _run_tasks(self, context: RunContext, report: PlanReport, mode: Mode) -> dict[str, Outcome]:
        left = report.context
        if self._names:
            left = Context(report.plan._replace(nodes=self._chosen), self.project, "running")
        jobs = self.limits.jobs if mode == "parallel" and self._is_isolated else 1
        folder = recovery.new_workspaces(context) if self._is_isolated else ""
        committer = commit.Committer(context) if self._commits else None
        runner = TaskRunner(context, report.context.graph, jobs, folder, committer)
        # Tasks whose workers gave up go last, or they could stop every run before the others start.
        pasts = map(context.history.of, left.graph.nodes)
        turns = [past.began if past.state == "not done" else 0 for past in pasts]
        outcomes = context.session.schedule(
            left.graph, left.exclusions, runner.run, self._schedule, jobs, turns=turns
        )
        runner.reset_idle_tasks()
        return outcomes


def _needs_worker(node: Node) -> bool:
    return node.duty not in ("person", "group")


def _listed(label: str, command: str) -> list[str]:
    """The lines that show a command. Bars keep its lines from passing for plangate's own."""
    if "\n" not in command:
        return [f"{label}: {command}"]
    return [f"{label}:", *(f"  | {line}" for line in command.split("\n"))]


def _titled(node: Node) -> str:
    return f"{node.id} ({node.title})" if node.title else node.id
