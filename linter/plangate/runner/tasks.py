"""`plangate run tasks`: show the commands, run what is left, check it all, and say how it went."""

from collections.abc import Sequence

from plangate import journal
from plangate.core.context import Context
from plangate.core.graph import Graph, reachable
from plangate.core.model import Node, Plan
from plangate.diagnostic import UserError
from plangate.engine.report import PlanReport
from plangate.journal.history import History
from plangate.output.terminal import Colour, emit, lines
from plangate.project.project import Project
from plangate.runner import agents, brief, commands, commit, final, recovery, setup, states
from plangate.runner.confirm import Mode
from plangate.runner.context import RunContext
from plangate.runner.process import shown
from plangate.runner.run import Run, vertex_named
from plangate.runner.scheduler import Outcome
from plangate.runner.session import Session
from plangate.runner.settings import Options
from plangate.runner.task_runner import TaskRunner
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.snapshot import LARGE
from plangate.runner.trees.store import Store
from plangate.syntax.text import count, join

_COLOURS: dict[str, Colour] = {"PASS": "green", "CONDITIONAL": "yellow"}


class TaskRun(Run):
    """Of the tasks with these names and what they need, or of all."""

    def __init__(
        self, project: Project, plan: Plan, options: Options, names: Sequence[str]
    ) -> None:
        super().__init__(project, plan, options)
        self._names = names
        self._commands = commands.load(project, options)
        table = project.config.run
        self._schedule = options.schedule or table.get("schedule", "eager")
        self._is_isolated = table.get("isolation") != "none"
        self._commits = options.commit or table.get("commit", False)

    def with_progress(self, plan: Plan) -> Plan:
        self._history = History(journal.Journal(self.project.root, plan))
        return self._history.applied(plan)

    def prepare(self, report: PlanReport) -> bool:
        if not self.options.dry_run:
            Store(self.project.root)  # says so now, if git is missing
        whole, left = Graph(report.plan.nodes), report.context.graph
        named = [whole.nodes[vertex_named(whole, name, "task")].id for name in self._names]
        starts = [left.index[name] for name in named if name in left.index]
        chosen = (
            reachable(left.edges, starts).difference(left.barriers)
            if named
            else range(len(left.nodes))
        )
        self._chosen = [left.nodes[vertex] for vertex in sorted(chosen)]
        self._done = [node for node in report.plan.nodes if node.status == "done"]
        needs_worker = any(node.duty not in ("person", "group") for node in self._chosen)
        if needs_worker and not (self._commands.worker or self.options.dry_run):
            self.options = self.options._replace(agent=agents.offer())
            self._commands = commands.load(self.project, self.options)
        return True

    def has_commands(self) -> bool:
        return bool(self._chosen or self._commands.verify or any(n.verify for n in self._done))

    def present(self, report: PlanReport) -> None:
        paint, given = self.paint, self._commands
        listed: list[str] = []
        for label, command in (
            ("worker, for each task", (given.worker or "(not set)") if self._chosen else ""),
            ("setup, and again when a manifest changes", given.setup),
            ("validator, for each task", given.validator if self._chosen else ""),
            ("verify the project, after each task and at the end", given.verify),
            *((f"verify {_titled(node)}", node.verify) for node in self._chosen),
            *((f"verify {_titled(node)}, at the end", node.verify) for node in self._done),
        ):
            listed += _listed(label, shown(command)) if command else []
        emit(lines(["", paint("Commands:", "bold"), *(f"  {paint(line)}" for line in listed), ""]))
        remarks = [paint(remark, "yellow") for remark in self._remarks()] if self._chosen else []
        emit(lines([*remarks, ""] if remarks else []))

    def briefs(self, report: PlanReport) -> dict[str, str]:
        briefing = brief.Briefing(self.project.root, report.plan, self._history, self._is_isolated)
        graph, lanes = Graph(self._chosen), {"worker": self._commands.worker_template}
        if self._commands.validator:
            lanes["validator"] = self._commands.validator_template
        return {
            f"the {lane} of {node.id}": brief.render(template, briefing.fields(node))
            for node in (graph.nodes[vertex] for vertex in graph.order)
            for lane, template in lanes.items()
            if node.duty not in ("person", "group")
        }

    def execute(self, opened: Session, report: PlanReport, mode: Mode) -> int:
        context = RunContext(opened, self.project, self.plan, self.options)
        with context.checkout.locked():
            recovery.recover(context)
            if self._commits and self._chosen:
                commit.refuse_unclean(context.checkout)
            context.checkout.scan()
        try:
            outcomes = self._run_tasks(context, report, mode) if self._chosen else {}
        finally:
            recovery.remove_workspaces(context)
        return self._conclude(context, outcomes)

    def _remarks(self) -> list[str]:
        """What the person at Gate 3 should know besides the commands."""
        history, given, chosen = self._history, self._commands, self._chosen
        worked = [node for node in chosen if node.duty not in ("person", "group")]
        by_hand = [node for node in chosen if node.duty in ("person", "sign-off")]
        checkout = Checkout(self.project, self.plan)
        if self._commits and not any(past.is_open for past in history.pasts.values()):
            commit.refuse_unclean(checkout)
        for _ in checkout.scanner.walk():
            pass
        unchecked = [] if given.validator or given.verify else [n for n in worked if not n.verify]
        taken = [
            n for n in self.plan.nodes if n.status == "in_progress" and n.id not in history.pasts
        ]
        unproved = [n for n in self.plan.nodes if n.status == "done" and history.of(n).is_open]
        share = f"{len(unchecked)} of {count(len(worked), 'task')}"
        large = checkout.shown(checkout.scanner.large)
        named = {
            f"No check at all for {share}": list(map(_titled, unchecked)),
            "To be signed off by a person": list(map(_titled, by_hand)),
            "In progress, but not started by plangate, so taken over": [n.id for n in taken],
            "Marked done in an attempt that was cut off, so run again": [n.id for n in unproved],
            f"Untracked and over {LARGE >> 20} MiB, so not copied or kept": large,
        }
        remarks = [f"{remark}: {join(names)}" for remark, names in named.items() if names]
        remarks += agents.permissions(given.worker, given.validator)
        proposal = setup.proposal(checkout.root, checkout.top)
        if proposal and not given.setup:
            remarks.append(
                f"Nothing installs what a task adds. To have that, {setup.advice(proposal)}."
            )
        if not self._is_isolated:
            remarks.append("Workers edit the checkout itself, one at a time.")
        if self._commits:
            remarks.append("Each task is committed, with your git hooks.")
        return remarks

    def _run_tasks(self, context: RunContext, report: PlanReport, mode: Mode) -> dict[str, Outcome]:
        left = (
            Context(report.plan._replace(nodes=self._chosen), self.project, "running")
            if self._names
            else report.context
        )
        jobs = self.limits.jobs if mode == "parallel" and self._is_isolated else 1
        folder = recovery.new_workspaces(context) if self._is_isolated else ""
        committer = commit.Committer(context) if self._commits else None
        runner = TaskRunner(context, report.context.graph, jobs, folder, committer)
        outcomes = context.session.schedule(
            left.graph, left.exclusions, runner.run, self._schedule, jobs
        )
        runner.spare_idle()
        return outcomes

    def _conclude(self, context: RunContext, outcomes: dict[str, Outcome]) -> int:
        """By the plan as it is now, which someone may have edited meanwhile."""
        paint, halt, root = self.paint, context.session.halt, self.project.root
        plan = final.plan_now(context, self._is_isolated)
        view = states.States(root, context.checkout.top, plan, context.history)
        failures = final.failures(context, plan, view)
        tasks = view.all()
        for at, each in enumerate(tasks):  # by waves, a failure blocks more than its dependants
            causes = outcomes[each.id].blocked_by if each.id in outcomes else ()
            if causes and each.state == "pending" and not halt.reason:
                tasks[at] = each._replace(state="blocked", reason=f"by {join(causes)}")
        asked = [each for each in tasks if not self._names or each.id in outcomes]
        if failures or any(each.state in ("failed", "held") for each in asked):
            word = "FAIL"
        elif halt.reason or any(each.state != "done" for each in asked):
            word = "INCOMPLETE"
        else:
            word = (
                "CONDITIONAL" if context.warnings or any(each.outside for each in tasks) else "PASS"
            )
        context.session.record("verdict", verdict=word)
        head = f"{paint(f'RUN: {word}', _COLOURS.get(word, 'red'))} ({states.tally(tasks)})"
        closing = [paint(f"Warning: {warning}", "yellow") for warning in context.warnings]
        if halt.reason and not halt.error:
            closing.append(paint(f"Stopped: {halt.reason}."))
        if any(each.state != "done" for each in tasks):
            closing.append(paint(f"`{view.command('run')}` resumes, and skips what is done."))
        if any(each.landed for each in tasks):
            closing.append(paint(f"`{view.command('diff')}` shows what the tasks changed."))
        blocks = (
            [head, *states.listing(root, tasks, paint, whole=False)],
            [paint(line) for line in failures],
            closing,
        )
        for block in filter(None, blocks):
            emit(lines(["", *block]))
        if halt.error:
            raise UserError(halt.reason, "mend the command, and run again")
        return 128 + halt.signal if halt.signal else int(word in ("FAIL", "INCOMPLETE"))


def _listed(label: str, command: str) -> list[str]:
    """The bar shows where a command's lines end, so that none can pass for a line of ours."""
    if "\n" not in command:
        return [f"{label}: {command}"]
    return [f"{label}:", *(f"  | {line}" for line in command.split("\n"))]


def _titled(node: Node) -> str:
    return f"{node.id} ({node.title})" if node.title else node.id
