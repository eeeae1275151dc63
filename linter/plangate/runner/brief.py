"""The text that a worker or a validator is given, from our template or the user's."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from textwrap import indent

from plangate.core.graph import Graph
from plangate.core.model import Node, Plan
from plangate.diagnostic import Place, Unreadable, UserError
from plangate.formats.status_store import RESULT, store_of
from plangate.journal.history import History
from plangate.project import config
from plangate.project.project import Project
from plangate.runner import logs
from plangate.syntax.spelling import nearest

WORKER = """\
# Task {{id}}: {{title}}

{{description}}

## Read first
{{documents}}

## Acceptance criteria
{{criteria}}

## Scope
Keep to these paths. Any other change is reported. Deleting another file, or changing a check,
holds all of your work back.
{{scope}}

## Locked decisions
These are settled. Follow them.
{{decisions}}

## Upstream results
{{upstream}}

## Verification
When you finish, this is run from the project root, and each command in it must pass:
{{verify}}

## The last attempt did not succeed
{{last_failure}}

## Where you work
{{git_rule}}

## When you finish
Do this one task, and start no other. Leave the plan's files alone: the runner keeps the status.
Delete no file unless the task calls for it, and weaken no test.
{{result_help}}
"""

VALIDATOR = """\
# Validate task {{id}}: {{title}}

Someone else has worked on this task. Find out for yourself whether it is done: run what you can,
and take nothing on trust. Change no file and mend nothing.

## The task
{{description}}

## Acceptance criteria
{{criteria}}

## Scope
{{scope}}

## Locked decisions
{{decisions}}

## The files that it changed
{{changed}}

## Its change
{{diff}}

## Your answer
Give your evidence for each criterion. If one does not hold, or you could not check it, say why and
end with the line `VERDICT: FAIL`. Only if every one holds, end with the line `VERDICT: PASS`.
State one verdict, once, with no reservation.
"""

_IN_WORKSPACE = """\
The working folder is your own copy of the project. Edit no other copy. When you finish, your
changes are taken from it, whether or not you commit them."""
_IN_CHECKOUT = """\
The working folder is the user's own, and may hold their unsaved work. Run no git command that
writes: no add, commit, stash, checkout, switch, restore, reset, clean, merge, rebase or pull."""

_FIELD = re.compile(r"\{\{ ?(\w+) ?\}\}")
FIELDS = sorted({*_FIELD.findall(WORKER + VALIDATOR), "result_file"})


class Briefing:
    """Fills a template's fields from the plan and from what has happened so far."""

    def __init__(self, root: str, plan: Plan, history: History, is_isolated: bool) -> None:
        self._root = root
        self._graph = Graph(plan.nodes)  # done tasks too, for their results
        self._history = history
        self._statuses = store_of(root, plan)
        self._is_isolated = is_isolated

    def fields(self, node: Node) -> dict[str, str]:
        graph = self._graph
        needs = graph.neighbours(graph.edges, graph.index[node.id])
        return {
            "id": node.id,
            "title": node.title,
            "description": _description(node),
            "criteria": bullets(node.criteria),
            "scope": bullets(dict.fromkeys([*node.scope, *node.new_files])),
            "decisions": bullets(node.decisions),
            "upstream": bullets(self._result(graph.nodes[vertex]) for vertex in needs),
            "verify": indent(node.verify, "    "),
            "last_failure": self._last_failure(node),
            "git_rule": _IN_WORKSPACE if self._is_isolated else _IN_CHECKOUT,
            "result_file": self._statuses.result_path(node),
            "result_help": self._statuses.result_help(node),
            "documents": bullets(node.documents),
            "changed": "",
            "diff": "",
        }

    def _result(self, node: Node) -> str:
        past = self._history.of(node)
        if past.state == "done":
            changed = f"Changed {past.changed}." if past.changed else ""
            return "\n".join(filter(None, [f"{node.id}: {node.title}", changed, past.summary]))
        if node.status != "done":
            return f"{node.id}: {node.title}\n(Its result will appear here.)"
        status, summary = "", ""
        if self._statuses.result_path(node) != RESULT:  # any task may have written that shared file
            with suppress(Unreadable):
                status, summary = self._statuses.result(self._root, node)
        return f"{node.id}: {node.title}\n{summary[:2000] if status == 'done' else ''}"

    def _last_failure(self, node: Node) -> str:
        past = self._history.of(node)
        if past.state in ("", "done", "undone") or not self._history.is_current(node):
            return ""
        ending = indent("\n".join(logs.failure(f"{self._root}/{past.log}", 30)), "    ")
        output = f"\nThe end of its last output:\n{ending}" if ending else ""
        return f"Reason: {past.reason}{output}"


def _description(node: Node) -> str:
    """The task's text, without an opening heading that only repeats the title."""
    text = (node.text or node.description).strip()
    first, _, rest = text.partition("\n")
    is_title = node.title and first.startswith("#") and first.rstrip().endswith(node.title)
    return rest.strip() if is_title else text


def template(project: Project, key: str, default: str) -> str:
    """The text of the file that a key of `[run]` names, or else the default."""
    if key not in project.config.run:
        return default
    path, files = project.config.run[key].replace("\\", "/"), project.files
    try:
        text = files.text(path).replace("\r\n", "\n")
    except Unreadable as unreadable:
        help = "name a text file, relative to the project root"
        place = Place(config.PATH, ("run", key))
        raise config.error(files, place, f"{path} {unreadable}", help) from None
    for name in _FIELD.findall(text):
        if name not in FIELDS:
            help = f"did you mean {nearest(name, FIELDS)}? The fields are {', '.join(FIELDS)}"
            raise UserError(f"{path}: {{{{{name}}}}} is not a field of a brief", help)
    return text


def render(template: str, fields: Mapping[str, str]) -> str:
    """Fills in a template in one pass, without the paragraphs whose fields are all empty."""
    kept = []
    for paragraph in template.split("\n\n"):
        names = _FIELD.findall(paragraph)
        if not names or any(fields[name] for name in names):
            kept.append(paragraph)
    return _FIELD.sub(lambda field: fields[field[1]], "\n\n".join(kept))


def bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + item.strip().replace("\n", "\n  ") for item in items)
