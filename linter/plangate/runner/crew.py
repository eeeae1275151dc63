"""Who works on the tasks, and what they are told."""

from textwrap import indent
from typing import NamedTuple

from plangate.core.graph import Graph
from plangate.core.model import Node, Plan, StatusStore
from plangate.diagnostic import Unreadable, UserError
from plangate.journal.history import History
from plangate.project import config
from plangate.project.project import Project
from plangate.runner import brief, logs
from plangate.runner.process import Command
from plangate.runner.settings import Options


class Crew(NamedTuple):
    worker: Command
    validator: Command  # empty if there is none
    worker_template: str
    validator_template: str


def hire(project: Project, options: Options) -> Crew:
    """An option outranks the configuration, so `--validator ""` turns that lane off."""
    table = project.config.run
    worker = table.get("worker", "") if options.worker is None else options.worker.strip()
    validator = table.get("validator", "") if options.validator is None else options.validator
    if not (worker or options.dry_run):
        help = f'add worker = ["my-agent", "--headless"] under [run] in {config.PATH}'
        raise UserError("no worker command is set", f"{help}, or pass --worker")
    return Crew(
        worker,
        validator,
        brief.template(project, "worker_brief", brief.WORKER),
        brief.template(project, "validator_brief", brief.VALIDATOR),
    )


class Briefing:
    """Fills a template from the plan and from what has happened so far."""

    def __init__(
        self, root: str, plan: Plan, history: History, host: StatusStore, parallel: bool
    ) -> None:
        self._root = root
        self._graph = Graph(plan.nodes)  # done tasks too, for their results
        self._history = history
        self._host = host
        self._parallel = parallel

    def fields(self, node: Node) -> dict[str, str]:
        graph = self._graph
        upstream = [graph.nodes[vertex] for vertex in sorted(graph.needs[graph.index[node.id]])]
        return {
            "id": node.id,
            "title": node.title,
            "description": node.description.strip(),
            "criteria": brief.bullets(node.criteria),
            "scope": brief.bullets(dict.fromkeys([*node.scope, *node.new_files])),
            "decisions": brief.bullets(node.decisions),
            "upstream": brief.bullets(map(self._result, upstream)),
            "verify": indent(node.verify, "    "),
            "last_failure": self._last_failure(node),
            "git_rule": brief.GIT_RULE if self._parallel else "",
            "result_file": self._host.result_path(node),
            "changed": "",
        }

    def _result(self, node: Node) -> str:
        past = self._history.of(node)
        if past.state == "done":
            changed = past.changed and f"Changed {past.changed}."
            return "\n".join(filter(None, [f"{node.id}: {node.title}", changed, past.summary]))
        if node.status != "done":
            return f"{node.id}: {node.title}\n(Its result will stand here.)"
        try:
            failed, summary = self._host.result(self._root, node)
        except Unreadable:
            failed, summary = False, ""
        return f"{node.id}: {node.title}\n{'' if failed else summary[:2000]}"

    def _last_failure(self, node: Node) -> str:
        past = self._history.of(node)
        if past.state in ("", "done"):
            return ""
        ending = indent("\n".join(logs.tail(f"{self._root}/{past.log}", 30)), "    ")
        return f"Reason: {past.reason}" + (ending and f"\nThe end of {past.log}:\n{ending}")
