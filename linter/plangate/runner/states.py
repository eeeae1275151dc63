"""How each task stands, and what to type next. `status` and a run's summary both print this."""

import shlex
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from plangate.core.graph import Graph, bits
from plangate.core.model import Node, Plan
from plangate.core.scopes import Area, Scopes
from plangate.engine import discover
from plangate.journal import Journal
from plangate.journal.history import History
from plangate.output.terminal import Colour, Paint
from plangate.project.files import relative
from plangate.project.project import Project
from plangate.prose import duties
from plangate.runner import logs, reaper
from plangate.runner.shortened import is_shortened
from plangate.syntax.duration import spoken
from plangate.syntax.text import count, fold, join

_COLOURS: dict[str, Colour] = {"done": "green", "failed": "red", "held": "red", "running": "cyan"}
_LISTED = 50  # for each state that needs nothing done, in a run's summary


class TaskState(NamedTuple):
    id: str
    title: str
    state: str  # done, failed, held, running, waiting, blocked or pending
    verified: bool = False
    reason: str = ""  # why it is not done, or the weaker thing that is known of it
    seconds: float | None = None
    changed: Sequence[str] = ()
    landed: bool = False  # whether any of its change is in the checkout
    outside: Sequence[str] = ()
    notes: Sequence[str] = ()
    log: str = ""
    next: Sequence[str] = ()  # commands


class States:
    def __init__(self, root: str, top: str, plan: Plan, history: History) -> None:
        self._root = root
        self._top = top
        self._plan = plan
        self._history = history
        # What a command needs to find this plan from the working folder.
        self._option = ""
        if discover.root(None) != root or not plan.format.home:
            self._option = f"--plan {shlex.quote(plan.argument(root))}"

    def command(self, name: str, task: str = "") -> str:
        words = ["plangate", name, self._option]
        if name == "run" and task in ("tasks", "platforms"):
            words.append("tasks")
        words += ["--" if task.startswith("-") else "", task and shlex.quote(task)]
        return " ".join(filter(None, words))

    def all(self, is_running: bool = False) -> list[TaskState]:
        graph = Graph(self._plan.nodes)
        states = [self._of(node, is_running) for node in graph.nodes]
        never_made = self._never_made()
        for vertex, node in enumerate(graph.nodes):
            task = states[vertex]
            if task.state == "done" and node.id in never_made:
                said = "declared as new" if "tree" in self._plan.states else "named as its work"
                note = f"{said}, but not there: {join(never_made[node.id])}"
                states[vertex] = task._replace(notes=[*task.notes, note])
            elif task.state == "pending" and node.duty == "person":
                needs = graph.neighbours(graph.edges, vertex)
                if all(states[need].state == "done" for need in needs):
                    accept = [self.command("accept", node.id)]
                    states[vertex] = task._replace(
                        state="waiting", reason=_for_a_person(node), next=accept
                    )
        failed = [v for v, each in enumerate(states) if each.state in ("failed", "held")]
        mask = graph.mask(graph.ids(failed))
        for vertex in graph.downstream(failed):
            if states[vertex].state == "pending":
                causes = graph.ids(bits(graph.upstream[vertex] & mask))
                states[vertex] = states[vertex]._replace(
                    state="blocked", reason=f"by {join(causes)}"
                )
        return [states[vertex] for vertex in graph.order]

    def _never_made(self) -> dict[str, list[str]]:
        """By task, the files that it says it creates, and that are not there."""
        done = [node for node in self._plan.nodes if self._history.status(node) == "done"]
        found: dict[str, list[str]] = {}
        project = Project(self._root)
        areas = Scopes(done, project).areas.values()
        missing = [area for area in areas if area.kind == "file" and not area.exists]
        if missing and self._plan.format.scope_is_prose:
            missing = _not_even_in_part(project, missing)
        for area in missing:
            if area.new or ("tree" not in self._plan.states and _is_expected(area)):
                found.setdefault(area.claims[0][0].id, []).append(area.path)
        return found

    def _of(self, node: Node, is_running: bool) -> TaskState:
        past, status = self._history.of(node), self._history.status(node)
        if past.is_open and is_running:
            seconds = round(time.time() - past.began, 3)
            return TaskState(node.id, node.title, "running", seconds=seconds)
        state, reason, wanted = "pending", past.reason, []
        if status == "done" and past.state == "done":
            state, wanted = "done", ["diff", "accept", "undo"] if past.outside else []
        elif status == "done" and past.kept and not past.was_undone:
            state, reason, wanted = "done", "only its file says so", ["diff", "accept"]
        elif status == "done":
            return TaskState(node.id, node.title, "done", reason="only its file says so")
        elif past.is_open:
            reason = (
                "its run was cut off; the next one keeps its work, and takes out a half landing"
            )
            return TaskState(node.id, node.title, state, reason=reason, next=[self.command("run")])
        elif self._history.is_waiting(node):
            state, reason, wanted = "waiting", _for_a_person(node), ["diff", "accept", "undo"]
        elif past.state == "done":
            reason = "it was done, and its file was set back"
        elif status == "failed" or (
            past.state in ("failed", "held") and self._history.is_current(node)
        ):
            state = "held" if past.state == "held" else "failed"
            wanted = ["diff", "run", "accept"] if past.change else ["run", "accept"]
            wanted += ["undo"] if past.landed else []
        elif past.state == "undone":
            reason = "undone"
        return TaskState(
            id=node.id,
            title=node.title,
            state=state,
            verified=past.verified and state == "done" and self._history.is_current(node),
            reason=reason,
            seconds=round(past.seconds, 3) if past.state not in ("", "undone") else None,
            changed=self._shown(past.change),
            landed=bool(past.landed),
            outside=self._shown(past.outside),
            notes=past.notes,
            log=past.log,
            next=[self.command(name, node.id) for name in wanted],
        )

    def _shown(self, paths: Iterable[str]) -> list[str]:
        return [relative(f"{self._top}/{path}", self._root) for path in paths]


def _is_expected(area: Area) -> bool:
    """For a format that marks no file as new: a task plainly writes it, and none removes it."""
    node, _, index = area.claims[0]
    name = area.path.rpartition("/")[2]
    texts = (f"{each.title}\n{each.text}" for each, _, _ in area.claims)
    return index not in node.guessed and not any(duties.may_remove(text, name) for text in texts)


def _not_even_in_part(project: Project, missing: list[Area]) -> list[Area]:
    by_name: dict[str, list[str]] = {}
    for listing in project.tree.walk():
        for name in listing.entries:
            by_name.setdefault(fold(name), []).append(f"{listing.path}/{name}")
    return [
        area
        for area in missing
        if not any(
            is_shortened(area.path, path)
            for path in by_name.get(fold(area.path.rpartition("/")[2]), ())
        )
    ]


def _for_a_person(node: Node) -> str:
    return f"it needs a person, who then accepts it; see {node.path}"


def is_running(journal: Journal) -> bool:
    """Asked without the lock, which a run that is starting must find free."""
    for record in list(journal.records("run"))[-1:]:
        pid, began = record.get("pid"), record.get("began")
        return isinstance(pid, int) and isinstance(began, float) and reaper.started_at(pid, began)
    return False


def last_verdict(journal: Journal) -> str | None:
    """None if anything has been run, undone or accepted since."""
    last = list(journal.records("run", "verdict"))[-1:]
    return str(last[0]["verdict"]) if last and "verdict" in last[0] else None


def tally(states: Sequence[TaskState]) -> str:
    counts = Counter(each.state for each in states)
    return ", ".join(f"{number} {state}" for state, number in counts.items())


def listing(root: str, states: Sequence[TaskState], paint: Paint, whole: bool) -> list[str]:
    """What needs a person comes last. Unless `whole`, the rest is cut short and has no files."""
    printed: list[str] = []
    shown: Counter[str] = Counter()
    for each in sorted(states, key=lambda each: (bool(each.next), each.state != "done")):
        shown[each.state] += 1
        if whole or each.next or each.notes or shown[each.state] <= _LISTED:
            printed += _lines(root, each, paint, whole)
        else:
            shown["unlisted"] += 1
    if shown["unlisted"]:
        printed.append(f"  and {count(shown['unlisted'], 'more task')}; see `plangate status`")
    return printed


def _lines(root: str, task: TaskState, paint: Paint, whole: bool) -> Iterator[str]:
    label, reason = task.state, task.reason
    if task.state == "done" and not task.verified:
        label = "done but unverified"
    elif task.state == "blocked":
        label, reason = f"BLOCKED {reason}", ""
    title = f" ({task.title})" if task.title else ""
    time = f", {spoken(task.seconds)}" if whole and task.seconds is not None else ""
    yield f"  {paint(label, _COLOURS.get(task.state, 'yellow'))}: {paint(task.id + title + time)}"
    details = [reason, *task.notes]
    if task.changed and (whole or task.state != "done" or not task.landed):
        where = "changed" if task.landed else "kept, and not in the checkout"
        details.append(f"{where}: {join(task.changed, 12)}")
    if task.outside:
        details.append(f"outside its scope: {join(task.outside, 50)}")
    yield from (f"    {paint(line)}" for line in details if line)
    if task.log and task.state not in ("done", "held"):
        ending = logs.tail(f"{root}/{task.log}", 3)
        yield from (paint(f"    | {line[:200]}", "dim") for line in ending)
        yield f"    log: {paint(task.log, 'cyan')}"
    if task.next:
        yield f"    next: {paint(join([f'`{command}`' for command in task.next], word='or'))}"
