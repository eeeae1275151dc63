"""Turns findings into new file texts. Nothing is written until `write` is called."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plangate import engine
from plangate.core import conflict_order, conflicts, entries
from plangate.core.context import Context
from plangate.core.graph import Graph, bits, reachable
from plangate.core.model import Stage
from plangate.core.risk import high_risk_field, is_spike
from plangate.diagnostic import Edit, Fault, Fix, UserError
from plangate.engine import discover
from plangate.engine.report import Finding, PlanReport, Report
from plangate.project import files
from plangate.project.files import Files
from plangate.project.project import Project
from plangate.rules import unknown_dependency
from plangate.syntax.text import join

# One round can uncover work for the next: a new edge may call for a later wave.
_ROUNDS = 100


class FixResult(NamedTuple):
    before: Report
    after: Report
    titles: list[str]
    texts: dict[str, str]  # by path, for the files that change


def mend(before: Report) -> FixResult:
    """Fixes with one right answer come first, since a corrected id may settle a conflict."""
    report = before
    titles: list[str] = []
    texts: dict[str, str] = {}
    for _ in range(_ROUNDS):
        fixes = _certain(report) or [fix for p in report.plans for fix in _Orders(p).all()]
        changed = edited(report.project.files, fixes)
        if not changed:
            break
        titles += [fix.title for fix in fixes]
        texts |= changed
        report = _again(before, texts)
    return FixResult(before, report, titles, texts)


def offers(report: Report, findings: Iterable[Finding]) -> Iterator[tuple[Finding, Fix]]:
    """For an editor: the part of `mend`'s work that belongs to each of these findings."""
    orders = {plan.context: _Orders(plan) for plan in report.plans}
    for finding in findings:
        fix = finding.fault.fix
        if not fix and finding.context and finding.orderable:
            fix = orders[finding.context].of(finding)
        if fix:
            yield finding, fix


def edited(project: Files, fixes: Sequence[Fix]) -> dict[str, str]:
    """The new text of each file that the fixes change. Of two edits to one spot, the first wins."""
    edits: dict[str, dict[object, Edit]] = {}
    for edit in (edit for fix in fixes for edit in fix.edits if edit.action != "note"):
        place = edit.place
        item = edit.value if edit.action == "append" else None  # a list can take several
        spot = place.span or (place.route, item)
        edits.setdefault(place.path, {}).setdefault(spot, edit)
    texts = {path: project.document(path).edited(each.values()) for path, each in edits.items()}
    return {path: text for path, text in texts.items() if text != project.text(path)}


def write(mended: FixResult) -> None:
    """All the files, or none."""
    project = mended.before.project.files
    contents = {}
    for path, text in mended.texts.items():
        data = project.encoded(path, text)
        if data is None:
            raise UserError(f"{path} changed while it was being fixed", "run `plangate fix` again")
        contents[os.path.realpath(project.absolute(path))] = data
    files.write_all(contents)


def _certain(report: Report) -> list[Fix]:
    """Errors first: renaming `dependsOn` also settles the warning that `depends_on` is missing."""
    for severity in ("error", "warning"):
        faults = [finding.fault for finding in report.findings if finding.severity == severity]
        fixes = [fault.fix for fault in faults if fault.fix]
        if fixes:
            return fixes
    return [fix for plan in report.plans for fix in _tidying(plan.context) if fix.edits]


def _tidying(context: Context) -> Iterator[Fix]:
    """Repeats and odd spellings of paths are no findings here, but they trip up other tools."""
    for node in context.nodes:
        seen = set()
        for index, name in enumerate(node.depends_on):
            if name and name in seen:
                edits = node.source.change(node, "depends_on", index, None)
                yield Fix(f'Remove the repeated "{name}"', edits)
            seen.add(name)
        for field in ("scope", "new_files"):
            for index, text in enumerate(getattr(node, field)):
                clean = entries.respelt(text)
                if clean != text:
                    yield Fix(f"Write {clean}", node.source.change(node, field, index, clean))


def _again(first: Report, texts: dict[str, str]) -> Report:
    project = Project(first.project.root, {**first.project.files.unsaved, **texts})
    paths = {plan.plan.path for plan in first.plans}
    # A format with no gate is `running` even where the others are not.
    stages = (plan.context.stage for plan in first.plans if plan.context.stage != "running")
    stage: Stage = next(stages, "running")
    return engine.check_plans(project, discover.load(project, paths), stage=stage)


def _through_done(context: Context) -> Iterator[tuple[str, str]]:
    """A done task orders nothing now, but an edge against it would still close a cycle on disk."""
    if not context.done:
        return
    whole = Graph(context.plan.nodes)
    done = {whole.index[name] for name in context.done}
    # Barriers are not followed: a loader that makes wide steps orders past done tasks itself.
    onward = [
        dependants if vertex in done else () for vertex, dependants in enumerate(whole.back_edges)
    ]
    for vertex, node in enumerate(whole.nodes):
        if vertex not in done:
            later = reachable(onward, done.intersection(whole.back_edges[vertex])) - done
            yield from ((node.id, name) for name in whole.ids(later.difference(whole.barriers)))


class _Orders:
    """New dependencies for one plan, chosen for all its findings at once."""

    def __init__(self, report: PlanReport) -> None:
        self._context = report.context
        self._graph = report.context.graph
        self._faults = [finding.fault for finding in report.findings if finding.orderable]

    def all(self) -> list[Fix]:
        added = self._chosen.added if self._faults else {}
        return [self._fix({vertex: needs}) for vertex, needs in added.items()]

    def of(self, finding: Finding) -> Fix | None:
        """The fix for one finding, which holds whether or not the others are fixed."""
        added = self._chosen.only(self._demands([finding.fault]))
        return self._fix(added) if added else None

    @cached_property
    def _chosen(self) -> conflict_order.Ordering:
        demands = self._demands(self._faults)
        index = self._graph.index
        meant = [*_through_done(self._context), *unknown_dependency.meant_orders(self._context)]
        implied = [(index[a], index[b]) for a, b in meant if a in index and b in index]
        return conflict_order.Ordering(self._graph, demands, implied + self._started_first(demands))

    def _started_first(self, demands: conflict_order.Demands) -> list[tuple[int, int]]:
        """Work that has begun cannot wait for work that has not."""
        nodes = self._graph.nodes if self._context.stage != "replay" else ()
        begun = self._graph.mask(n.id for n in nodes if n.status in ("in_progress", "done"))
        return [(v, other) for v in bits(begun) for other in bits(demands.rivals[v] & ~begun)]

    def _demands(self, faults: Sequence[Fault]) -> conflict_order.Demands:
        index, nodes = self._graph.index, self._graph.nodes
        rivals = conflicts.rivals(self._graph, [fault.sides for fault in faults if fault.sides])
        steps = [(index[fault.order[0]], index[fault.order[1]]) for fault in faults if fault.order]
        for vertex, others in enumerate(rivals):
            if others and high_risk_field(nodes[vertex]) and not is_spike(nodes[vertex]):
                steps += [(other, vertex) for other in bits(others) if is_spike(nodes[other])]
        return conflict_order.Demands(rivals, steps)

    def _fix(self, added: dict[int, list[int]]) -> Fix:
        nodes = self._graph.nodes
        steps = [(nodes[vertex], [nodes[v] for v in needs]) for vertex, needs in added.items()]
        titles = [f"{node.id} after {join([n.id for n in needs])}" for node, needs in steps]
        edits = [edit for node, needs in steps for edit in node.source.order(needs, node)]
        return Fix(f"Run {join(titles, 3)}", edits)
