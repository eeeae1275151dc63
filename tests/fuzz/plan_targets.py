"""The readers of plans, manifests and validators' reports."""

import json
from contextlib import suppress
from functools import reduce
from operator import getitem

from plangate import engine, formats
from plangate.core import entries
from plangate.core.globs import Patterns
from plangate.diagnostic import Edit, Place, Unreadable
from plangate.engine import discover, fix
from plangate.formats.status_store import store_of
from plangate.output import json as json_report
from plangate.project.project import Project
from plangate.prose import citations, intent, paths
from plangate.prose.criteria import judge
from plangate.syntax import json_text
from plangate.syntax.document import Document
from plangate.validation import issues, requirements
from plangate.validation.evidence import report
from tests.formats.test_mutations import COMPOUND, HEADED, KIRO, SPEC_KIT
from tests.fuzz.support import fixture_texts
from tests.support import TASKS, task
from tests.validation.support import verdict_of

NOWHERE = "/no/such/project"  # every file is given as unsaved text
GSD = ".planning/phases/01-a"
_RUN_STEP = "Depends on: 1-2 (a), Task 3\nVerify: `a`\nRun:\n```sh\nb\n```\nExpected: PASS\n"
_GSD_PLAN = """\
---
wave: 1
depends_on: []
files_modified:
  - src/a.ts
autonomous: false
must_haves:
  truths: ["GET /a returns 200"]
---
<objective>Add the route</objective>
<task type="auto" tdd="true">
  <name>Task 1 (RED): Test it</name>
  <files>src/a.ts, `src/b.ts` (new)</files>
  <action>Delete src/c.ts</action>
  <verify><automated>cd app &amp;&amp; npm test | tail || true  # a note
  grep -c a src/a.ts</automated></verify>
  <done>It works correctly</done>
</task>
<task type="checkpoint:human-verify"><verify>Run `make test`</verify></task>
"""
_ODD_CHECKLIST = """\
- [ ] T001 [P] Edit a/b.py - [ ] T002 [P] Edit a/b.py
- T003 [P] Edit it in the same file (depends on T001)
- [ ] [P] Edit a/b.py
## Progress
- [x] T001 done
- T001 blocks T002-T003
## Parallel example
```sh
Task: "Edit it in the same file"
Task T002
- [ ] T004 Ship
"""


def _check(texts: dict[str, str]) -> None:
    """Loads, checks, locates and fixes."""
    project = Project(NOWHERE, texts)
    plans = [
        plan
        for path, loader in formats.find(project.files)
        for plan in loader.load(project.files, path)
    ]
    if plans:
        before = engine.check_plans(project, plans, stage="replay")
        json.loads(json_report.render(before))
        after = fix.mend(before).after
        assert len(after.plans) == len(plans)
        unreadable = [
            sum(each.rule == "invalid-file" for each in r.findings) for r in (before, after)
        ]
        assert unreadable[1] <= unreadable[0]


def json_positions(text: str) -> None:
    with suppress(Unreadable):
        value, repeats = json_text.parse(text)
        for route, member in {} if repeats else list(json_text.members(text).items())[:50]:
            assert json.loads(text[member.start : member.end]) == reduce(getitem, route, value)
            if route:
                json.loads(
                    Document("a.json", text).edited([Edit("remove", Place("a.json", route))])
                )
    other = json.dumps(task("b", file_scope=["src/"]))
    _check({f"{TASKS}/task-01.json": text, f"{TASKS}/b.json": other})
    _check({".taskmaster/tasks/tasks.json": text})


def globs(text: str) -> None:
    paths = []
    for entry in text.split("\n")[:6]:
        with suppress(entries.Refused):
            paths += entries.read(entry, NOWHERE).paths[:4]
            entries.respelt(entry)
    patterns = Patterns((path, number) for number, path in enumerate(paths))
    for a, b, example in patterns.overlaps():
        assert not example.isascii() or {a, b} <= set(patterns.covering(example))
    scopes = enumerate((text.split("\n")[:3], text.split("\n")[3:6]))
    _check({f"{TASKS}/t{n}.json": json.dumps(task(f"t{n}", file_scope=s)) for n, s in scopes})


def checklists(text: str) -> None:
    _check({"specs/001-a/tasks.md": text, ".specify/feature.json": "{}"})


def markdown_plans(text: str) -> None:
    for path in (".kiro/specs/a/tasks.md", "docs/plans/a.md"):
        _check({path: text})
        project = Project(NOWHERE, {path: text})
        for plan in discover.load(project, [path]):
            store = store_of(NOWHERE, plan)
            for node in store.prepared(project.files, plan).nodes[:3]:
                ticked = Document(path, text).edited(store.edits(project.files, node, "done"))
                assert abs(len(ticked) - len(text)) < 10


def markdown(text: str) -> None:
    _check({f"{TASKS}/a.json": json.dumps(task("a")), ".oh-my-link/plans/decisions.md": text})
    checklists(text)
    other = "---\nwave: 1\ndepends_on: []\nfiles_modified: [src/a.ts]\n---\n"
    _check({f"{GSD}/01-01-PLAN.md": other, f"{GSD}/01-02-PLAN.md": text})
    for start, end in paths.names(text)[:20]:
        intent.intent(text, start, end)
    for line in text.split("\n")[:10]:
        if judgement := judge(line):
            assert 0 <= judgement.start < judgement.end <= len(line)


def gsd_plans(text: str) -> None:
    path = f"{GSD}/01-01-PLAN.md"
    _check({path: text})
    read = []
    for saved in (text.replace("\r", ""), text.replace("\r", "").replace("\n", "\r\n")):
        project = Project(NOWHERE, {path: saved})
        [plan] = discover.load(project, [GSD])
        nodes = store_of(NOWHERE, plan).prepared(project.files, plan).nodes
        read.append([(node.scope, node.depends_on, bool(node.verify)) for node in nodes])
    assert read[0] == read[1]


def verdicts(text: str) -> None:
    lines = report.lines_of(text)
    journeys = [{"name": "List users"}]
    verdict_of(text, journeys)
    assert verdict_of(f"Overall verdict: FAIL\n\n{text}", journeys) != "PASS"
    report.summary(lines)
    known = ["step-01 a.png"]
    cited = [*citations.in_report(text, lines, known), *citations.in_inventory(text, known)]
    assert all(0 <= each.span[0] < each.span[1] <= len(text) for each in cited)
    issues.parse("issue.md", text)
    requirements.collect([("spec.md", text)])


def manifests(text: str) -> None:
    _check({".plangate/platforms/api.yaml": text})


TARGETS = {
    json_positions: fixture_texts("task*.json", "link*.json"),
    globs: ["src/**/*.ts\nsrc/auth/*\n`a\\b.ts` (new)\n{a,b}/?.c\n./x/../y/\n*a*, b/c.d"],
    markdown: fixture_texts("decisions.md", "CONTEXT.md", "tasks.md", "*PLAN.md"),
    gsd_plans: [_GSD_PLAN],
    checklists: [
        *fixture_texts("tasks.md"),
        SPEC_KIT,
        _ODD_CHECKLIST,
        _ODD_CHECKLIST.replace("T0", "JOB-"),
    ],
    markdown_plans: [KIRO, COMPOUND, HEADED, HEADED + _RUN_STEP],
    verdicts: fixture_texts("report.md", "evidence-inventory.txt", "issues/*.md", "spec*.md"),
    manifests: fixture_texts("platforms/*.yaml"),
}
