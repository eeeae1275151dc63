"""Each task's state, and what to type next. `status` and a run's summary both print this."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from plangate.core.graph import Graph, bits
from plangate.core.model import Node, Plan
from plangate.journal import Journal
from plangate.journal.history import History, Past
from plangate.project.files import relative
from plangate.project.project import Project
from plangate.runner import missing_files, reaper
from plangate.runner.hints import Hints
from plangate.syntax.text import join, quote

FAILED = ("failed", "held")
NO_CHECK = "it has no check of its own"
_UNPROVED = "only its file says so"
_CUT_OFF = "its run was cut off; the next one keeps its work, and takes out a half landing"


class TaskState(NamedTuple):
    id: str
    title: str
    state: str  # done, failed, held, running, waiting, blocked or pending
    verified: bool = False
    reason: str = ""  # why it is not done, or why it is not verified
    seconds: float | None = None
    changed: Sequence[str] = ()
    landed: bool = False  # whether any of its change is in the checkout
    outside: Sequence[str] = ()
    notes: Sequence[str] = ()
    log: str = ""
    next: Sequence[str] = ()  # commands
    deleted: Sequence[str] = ()  # those of `changed` that it deletes
    position: int = 0  # in the plan

    def as_json(self) -> dict[str, object]:
        """The fields that the JSON schema of `status` has."""
        fields = self._asdict()
        del fields["deleted"], fields["position"]
        return fields

    def blocked_by(self, causes: Sequence[str]) -> "TaskState":
        return self._replace(state="blocked", reason=f"by {join(causes)}")


class TaskStates:
    def __init__(self, root: str, top: str, plan: Plan, history: History) -> None:
        self._root = root
        self._top = top
        self._plan = plan
        self._history = history
        self._hints = Hints(root, plan)

    def all(self, is_running: bool = False) -> list[TaskState]:
        """Every task's state, each after those of the tasks that it needs."""
        graph = Graph(self._plan.nodes)
        states = [self._of(node, is_running) for node in graph.nodes]
        self._note_missing_files(states)
        self._mark_waiting(graph, states)
        _mark_blocked(graph, states)
        return [states[vertex]._replace(position=vertex) for vertex in graph.order]

    def _note_missing_files(self, states: list[TaskState]) -> None:
        done = [node for node in self._plan.nodes if self._history.status(node) == "done"]
        notes = missing_files.notes(Project(self._root), self._plan, done)
        for vertex, task in enumerate(states):
            if task.state == "done" and task.id in notes:
                states[vertex] = task._replace(notes=[*task.notes, notes[task.id]])

    def _mark_waiting(self, graph: Graph, states: list[TaskState]) -> None:
        """Marks each task that a person must do as waiting, once all that it needs is done."""
        for vertex, node in enumerate(graph.nodes):
            if node.duty != "person" or states[vertex].state != "pending":
                continue
            if all(states[need].state == "done" for need in graph.neighbours(graph.edges, vertex)):
                reason, accept = _for_a_person(node), self._hints.command("accept", node.id)
                states[vertex] = states[vertex]._replace(
                    state="waiting", reason=reason, next=[accept]
                )

    def _of(self, node: Node, is_running: bool) -> TaskState:
        past, status = self._history.of(node), self._history.status(node)
        if past.is_open and is_running:
            seconds = round(time.time() - past.began, 3)
            return TaskState(node.id, node.title, "running", seconds=seconds)
        if past.is_open:
            run = self._hints.command("run")
            return TaskState(node.id, node.title, "pending", reason=_CUT_OFF, next=[run])
        has_kept_change = past.kept and not past.was_undone
        if status == "done" and past.state != "done" and not has_kept_change:
            return TaskState(node.id, node.title, "done", reason=_UNPROVED)
        state, reason, commands = self._state_of(node, past, status)
        change = past.change
        return TaskState(
            id=node.id,
            title=node.title,
            state=state,
            verified=past.verified and state == "done" and self._history.is_current(node),
            reason=reason,
            seconds=round(past.seconds, 3) if past.state not in ("", "undone") else None,
            changed=self._shown(change),
            landed=bool(past.landed),
            outside=self._shown(past.outside),
            notes=past.notes,
            log=past.log,
            next=[self._hints.command(name, node.id) for name in commands],
            deleted=self._shown(path for path, (_, after) in change.items() if not after),
        )

    def _state_of(self, node: Node, past: Past, status: str) -> tuple[str, str, list[str]]:
        """The state of a task with no open attempt, its reason, and the commands that fit."""
        if status == "done" and past.state == "done":
            return "done", past.reason, ["diff", "accept", "undo"] if past.outside else []
        if status == "done":
            return "done", _UNPROVED, ["diff", "accept"]
        if self._history.is_waiting(node):
            return "waiting", _for_a_person(node), ["diff", "accept", "undo"]
        if past.state == "done" and not self._history.is_current(node):
            commands = ["diff", "run", "accept", "undo"] if past.landed else ["run", "accept"]
            return "pending", "it was done, and has been edited since", commands
        if not node.is_recorded and (title := self._history.earlier_title(node)):
            return "pending", f"an earlier task with this id, {quote(title)}, was done", []
        if past.state == "done":
            return "pending", "it was done, and its file was set back", []
        has_failed = past.state in FAILED and self._history.is_current(node)
        if has_failed or status == "failed":
            commands = ["diff", "run", "accept"] if past.change else ["run", "accept"]
            if past.landed:
                commands.append("undo")
            return "held" if past.state == "held" else "failed", past.reason, commands
        return "pending", "undone" if past.state == "undone" else past.reason, []

    def _shown(self, paths: Iterable[str]) -> list[str]:
        return [relative(f"{self._top}/{path}", self._root) for path in paths]


def _mark_blocked(graph: Graph, states: list[TaskState]) -> None:
    failed = [vertex for vertex, task in enumerate(states) if task.state in FAILED]
    mask = graph.mask(graph.ids(failed))
    for vertex in graph.downstream(failed):
        if states[vertex].state == "pending":
            causes = graph.ids(bits(graph.upstream[vertex] & mask))
            states[vertex] = states[vertex].blocked_by(causes)


def _for_a_person(node: Node) -> str:
    return f"it needs a person, who then accepts it; see {node.path}"


def is_running(journal: Journal) -> bool:
    """Whether a run is under way, by its pid. Trying the lock could fail a run that is starting."""
    last = journal.last("run")
    pid, began = last.get("pid"), last.get("began")
    return isinstance(pid, int) and isinstance(began, float) and reaper.started_at(pid, began)


def last_verdict(journal: Journal) -> str | None:
    """The last run's verdict, or None if anything has been run, undone or accepted since."""
    last = journal.last("run", "verdict")
    return str(last["verdict"]) if "verdict" in last else None
