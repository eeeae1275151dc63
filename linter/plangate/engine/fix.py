"""Turns findings into new file texts. Nothing is written until `write` is called."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from plangate import engine
from plangate.core import entries
from plangate.core.context import Context
from plangate.diagnostic import Edit, Fix, Location, UserError
from plangate.engine import damage, discover
from plangate.engine.orders import AdvisedOrder, Orders
from plangate.engine.report import Finding, Report
from plangate.project import files
from plangate.project.project import Project

# One round can uncover work for the next: a new edge may call for a later wave.
_ROUNDS = 100

Note = tuple[Location, str]


class Refusal(NamedTuple):
    fix: Fix
    reason: str


class FixResult(NamedTuple):
    before: Report
    after: Report
    titles: list[str]
    texts: dict[str, str]  # by path, for the files that change
    notes: list[Note]  # what the fixes leave for the author
    refused: list[Refusal]


class Trial:
    """The plans as some fixes would leave them, read again from the new texts."""

    def __init__(self, report: Report, fixes: Sequence[Fix]) -> None:
        self._fixes = fixes
        self._old = report.project.files
        edits = _by_file(fixes)
        texts = {path: self._old.document(path).edited(each) for path, each in edits.items()}
        self.texts = {path: text for path, text in texts.items() if text != self._old.text(path)}
        self.project = Project(report.project.root, {**self._old.unsaved, **self.texts})
        plans = discover.load(self.project, {each.plan.path for each in report.plans})
        by_label = {plan.label: plan for plan in plans}
        self.contexts: list[Context] = []
        self.damage = {} if self.texts else dict.fromkeys(edits, "change nothing")
        for each in report.plans:
            plan = by_label.get(each.plan.label)
            self.damage |= damage.to_files(each.plan, plan, edits)
            if plan:
                self.contexts.append(Context(plan, self.project, each.context.stage))
                self.damage = dict(damage.to_order(self.contexts[-1], fixes)) | self.damage

    def notes(self) -> list[Note]:
        places = [edit.place for fix in self._fixes for edit in fix.edits if edit.action == "note"]
        return [(self._old.locate(place), place.note) for place in dict.fromkeys(places)]


def mend(before: Report) -> FixResult:
    """Applies every safe fix in memory, in rounds, and checks the plans again after each."""
    advice = {p.plan.label: Orders(p.context, p.findings).advised_order() for p in before.plans}
    report = before
    titles: list[str] = []
    texts: dict[str, str] = {}
    notes: list[Note] = []
    refused: dict[object, Refusal] = {}
    fixes: list[Fix] = []
    for _ in range(_ROUNDS):
        fixes = fixes or _next_batch(report, advice, refused)
        if not fixes:
            break
        trial = Trial(report, fixes)
        if trial.damage or not trial.texts:
            fixes, refusals = _sort_out(fixes, trial.damage)
            refused |= {_key(refusal.fix): refusal for refusal in refusals}
            continue
        titles += [fix.title for fix in fixes if _paths(fix)]
        texts |= trial.texts
        notes += trial.notes()
        report, fixes = engine.check_contexts(trial.project, trial.contexts), []
    notes = list(dict.fromkeys(notes))
    return FixResult(before, report, titles, texts, notes, list(refused.values()))


def offers(report: Report, findings: Iterable[Finding]) -> Iterator[tuple[Finding, Fix, Trial]]:
    """For an editor: the part of `mend`'s work that belongs to each of these findings."""
    plans = {plan.context: plan for plan in report.plans}
    orders = {plan.context: Orders(plan.context, plan.findings) for plan in report.plans}
    for finding in findings:
        if not finding.context:
            continue
        fix = finding.fault.fix
        if not fix and finding.orderable:
            fix = orders[finding.context].of(finding)
        if fix:
            trial = Trial(Report(report.project, [plans[finding.context]], []), [fix])
            if trial.texts and not trial.damage:
                yield finding, fix, trial


def write(mended: FixResult) -> None:
    """Writes all of the changed files, or none."""
    project = mended.before.project.files
    contents = {}
    for path, text in mended.texts.items():
        data = project.encoded(path, text)
        if data is None:
            raise UserError(f"{path} changed while it was being fixed", "run `plangate fix` again")
        contents[os.path.realpath(project.absolute(path))] = data
    files.write_all(contents)


def _next_batch(
    report: Report, advice: Mapping[str, AdvisedOrder], refused: Mapping[object, Refusal]
) -> list[Fix]:
    for batch in _batches(report, advice):
        fixes = [fix for fix in batch if _key(fix) not in refused]
        if fixes:
            return fixes
    return []


def _batches(report: Report, advice: Mapping[str, AdvisedOrder]) -> Iterator[list[Fix]]:
    """The fixes in the order in which to try them. New dependencies come last.

    An earlier fix may make a later one needless: a corrected id may end a conflict, and renaming
    `dependsOn` ends the warning that `depends_on` is missing.
    """
    for severity in ("error", "warning"):
        faults = [finding.fault for finding in report.findings if finding.severity == severity]
        yield [fault.fix for fault in faults if fault.fix]
    yield [fix for plan in report.plans for fix in _tidying(plan.context) if fix.edits]
    orders = [Orders(p.context, p.findings, advice[p.plan.label]) for p in report.plans]
    yield [fix for each in orders for fix in each.all()]


def _sort_out(fixes: Sequence[Fix], by_path: Mapping[str, str]) -> tuple[list[Fix], list[Refusal]]:
    """After a trial that damaged files: the fixes to try again, and those to refuse.

    Of several fixes to a damaged file, only the first is tried again. The rest get a later round.
    """
    sharers = Counter(path for fix in fixes for path in _paths(fix))
    again, refusals = [], []
    taken: set[str] = set()
    for fix in fixes:
        damaged = [path for path in _paths(fix) if path in by_path]
        own = [path for path in damaged if sharers[path] == 1]
        if own:
            refusals.append(Refusal(fix, f"in {own[0]}, it would {by_path[own[0]]}"))
        elif not _paths(fix):
            refusals.append(Refusal(fix, "the way that the plan is written allows no safe edit"))
        elif taken.isdisjoint(damaged):
            again.append(fix)
            taken.update(damaged)
    return again, refusals


def _key(fix: Fix) -> object:
    """Identifies a fix from one round to the next, although its offsets change."""
    return fix.title, *_paths(fix)


def _paths(fix: Fix) -> list[str]:
    return sorted({edit.place.path for edit in fix.edits if edit.action != "note"})


def _by_file(fixes: Sequence[Fix]) -> dict[str, list[Edit]]:
    """The edits by path. Of two edits to one spot, the first wins."""
    edits: dict[str, dict[object, Edit]] = {}
    for edit in (edit for fix in fixes for edit in fix.edits if edit.action != "note"):
        place = edit.place
        item = edit.value if edit.action == "append" else None  # a list can take several
        spot = place.span or (place.route, item)
        edits.setdefault(place.path, {}).setdefault(spot, edit)
    return {path: list(each.values()) for path, each in edits.items()}


def _tidying(context: Context) -> Iterator[Fix]:
    """Fixes for repeats and oddly spelled paths, which are no findings but trip other tools."""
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
