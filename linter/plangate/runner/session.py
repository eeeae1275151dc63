"""One run of one plan: its number, folder, journal, processes and board."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from threading import Lock
from urllib.parse import quote

from plangate import journal
from plangate.core.graph import Graph
from plangate.core.model import Node, Plan, digest
from plangate.core.timing import costs_of
from plangate.journal import paths
from plangate.output.terminal import emit
from plangate.runner import agents, lock, reaper
from plangate.runner.halt import Halt
from plangate.runner.process import Command, Exit, Processes
from plangate.runner.progress import Board
from plangate.runner.scheduler import Outcome, Schedule, Scheduler
from plangate.syntax.text import count


class Session:
    """Made by `opened`. Paths are relative to the project root."""

    def __init__(self, root: str, plan: Plan, grace: float) -> None:
        self.root = root
        self.plan = plan
        self.journal = journal.Journal(root, plan)
        self.number = self._next_number()
        self.folder = f"{journal.folder(plan)}/{self.number:04}"
        self.halt = Halt()
        self.board = Board(())
        self._recording = Lock()
        # The mark depends on the path, so a copy of the project never ends the original's workers.
        self._mark = digest([root, plan.noun if plan.format.home else plan.label]) + "."
        self.processes = Processes(self._mark, grace, self.halt, self._started)

    def record(self, event: str, node: Node | None = None, **fields: object) -> journal.Record:
        about = {"id": node.id, "definition": node.fingerprint()} if node else {}
        record = {"event": event, "run": self.number, **about, **fields}
        with self._recording:
            self._in_folder(lambda: self.journal.append(record))
        return record

    def file(self, node: Node, name: str) -> str:
        """The path for one of a node's files in this run, such as `1.worker.log`."""
        stem = quote(node.id, safe="", errors="replace")
        return f"{self.folder}/{stem if len(stem) < 100 else digest(node.id)}.{name}"

    def write(self, path: str, text: str | bytes) -> None:
        data = text.encode(errors="backslashreplace") if isinstance(text, str) else text

        def write() -> None:
            with open(os.path.join(self.root, path), "wb", opener=journal.private) as file:
                file.write(data)

        self._in_folder(write)

    def execute(
        self,
        node: Node,
        command: Command,
        brief: str,
        log: str,
        timeout: float | None,
        variables: Mapping[str, str],
        folder: str = "",
        environment: Mapping[str, str] | None = None,
        spared: float = 0,
    ) -> Exit:
        """Runs a command on a brief that `write` saved, by default in the project's root."""
        self.write(log, "")
        brief, log = os.path.join(self.root, brief), os.path.join(self.root, log)
        folder = folder or self.root
        variables = {
            **agents.without_outer_session(environment or os.environ, self.root),
            **variables,
            "PLANGATE_ID": node.id,
            "PWD": folder,
        }
        return self.processes.run(command, folder, brief, log, variables, timeout, spared)

    def schedule(
        self,
        graph: Graph,
        exclusions: list[int],
        job: Callable[[Node], Outcome],
        schedule: Schedule,
        jobs: int,
        live: bool = True,
        turns: Sequence[float] = (),
    ) -> dict[str, Outcome]:
        """Calls the job for each node, on threads, and gives every node's outcome by id."""

        def shown(vertex: int) -> Outcome:
            outcome = job(graph.nodes[vertex])
            self.board.finish(graph.nodes[vertex].id, outcome)
            return outcome

        measured = journal.durations(self.root, self.plan)
        known = [measured.get(n.id) if n.estimate is None else n.estimate for n in graph.nodes]
        scheduler = Scheduler(graph, exclusions, costs_of(known), schedule, self.halt, turns)
        self.board = Board([graph.nodes[vertex] for vertex in graph.order])
        with self.board.shown(live):
            return dict(zip(graph.index, scheduler.run(shown, jobs), strict=True))

    def end_survivors(self) -> None:
        """Ends the processes that a killed run left. Needs the plan's lock."""
        leaders = [
            record["pid"]
            for record in self.journal.records("process")
            if record.get("mark") == self._mark
            and record.get("run") == self.number - 1
            and reaper.started_at(record["pid"], record["time"])
        ]
        if ended := self.processes.end(self._mark, leaders):
            emit(f"Ended {count(ended, 'leftover program')} of an earlier run.\n")

    def _started(self, pid: int) -> None:
        self.record("process", pid=pid, mark=self._mark)

    def _next_number(self) -> int:
        names = os.listdir(f"{self.root}/{journal.folder(self.plan)}")
        numbers = [int(name) for name in names if name.isdecimal()]
        numbers += [r["run"] for r in self.journal.records("run") if isinstance(r.get("run"), int)]
        return max(numbers, default=0) + 1

    def _in_folder(self, write: Callable[[], None]) -> None:
        """Calls `write`, first making the run's folder if it is new or `git clean` removed it."""
        try:
            write()
        except FileNotFoundError:
            _make_folder(self.root, self.folder)
            write()


@contextmanager
def opened(root: str, plan: Plan, grace: float) -> Iterator[Session]:
    """Locks the plan, ends an earlier run's processes and catches signals. Main thread only."""
    _make_folder(root, journal.folder(plan))
    with lock.exclusive(f"{root}/{journal.folder(plan)}"):
        session = Session(root, plan, grace)
        with session.halt.on_signals(), session.processes.watched():
            session.end_survivors()
            pid = os.getpid()
            session.record("run", plan=plan.fingerprint(), pid=pid, began=reaper.start_of(pid))
            paths.remember(root, plan)
            try:
                yield session
            finally:
                with suppress(OSError):  # `git clean` may have removed the ignore file
                    _make_folder(root, journal.folder(plan))


def _make_folder(root: str, folder: str) -> None:
    os.makedirs(f"{root}/{folder}", exist_ok=True)
    with suppress(PermissionError):  # it is someone else's
        os.chmod(f"{root}/{journal.RUNS}", 0o700)
    ignore = f"{root}/{journal.RUNS}/.gitignore"
    with suppress(FileNotFoundError):
        if os.path.getsize(ignore):
            return
    with open(ignore, "w") as file:
        file.write("*\n")
