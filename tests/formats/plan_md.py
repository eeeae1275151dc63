"""A format that exists only in the tests, written as docs/contributing.md says.

Its plan is a PLAN.md at the root or in docs/, with one task on each line:

    - [ ] login: Add the form (files: src/app.py, src/form.py) (depends on setup)

`python -m tests.formats.plan_md` is plangate with this format added to its table.
"""

import re

from plangate import cli, formats
from plangate.core.model import Format, Node, Plan, SourceMap
from plangate.diagnostic import Edit, Place, Unreadable

FORMAT = Format(
    kind="plan-md",
    title="PLAN.md",
    module="tests.formats.plan_md",
    markers=("PLAN.md", "docs/PLAN.md"),
    endings=(".md",),
    states=("scope",),
    can_order=True,
)
_TASK = re.compile(
    r"(?m)^- \[(?P<box>[ x])\] (?P<id>[\w-]+): (?P<title>[^(\r\n]*)"
    r"\(files: (?P<scope>[^)]*)\)(?: \(depends on (?P<depends_on>[^)]*)\))?"
)


class Line(SourceMap):
    def __init__(self, match):
        super().__init__({"depends_on": "depends on"})
        self._match = match

    def items(self, field):
        start, end = self._match.span(field)
        return list(re.compile(r"[^\s,]+").finditer(self._match.string, start, end))

    def place(self, node, field, index):
        if index is not None:
            return Place(node.path, span=self.items(field)[index].span())
        is_written = self._match.groupdict().get(field) is not None
        return Place(node.path, span=self._match.span(field if is_written else "id"))

    def order(self, before, after):
        ids = ", ".join([*after.depends_on, *(node.id for node in before)])
        end = Place(after.path, span=(self._match.end("scope") + 1, self._match.end()))
        return [Edit("set", end, f" (depends on {ids})")]


def find(files):
    return [path for path in FORMAT.markers if files.exists(path)]


def load(files, path):
    try:
        text = files.text(path)
    except Unreadable as error:
        return [Plan(FORMAT, path, [], {"invalid-file": [error.fault(path)]})]
    return [Plan(FORMAT, path, [_node(path, match) for match in _TASK.finditer(text)])]


def _node(path, match):
    line = Line(match)
    return Node(
        match["id"],
        path,
        line,
        title=match["title"].strip(),
        scope=[item[0] for item in line.items("scope")],
        depends_on=[item[0] for item in line.items("depends_on")],
        status="done" if match["box"] == "x" else "pending",
    )


if __name__ == "__main__":
    formats.FORMATS += (FORMAT,)
    cli.console()
