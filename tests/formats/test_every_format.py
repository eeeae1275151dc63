"""What every format must give: positions, fixes, both hooks and the editor.

Each row of `formats.FORMATS` needs a sample here. One more format, which the product has never
heard of, shows that nothing outside the table depends on the list.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

import pytest
import pytest_lsp
from lsprotocol import types

import plangate
from plangate import engine, formats
from plangate.diagnostic import Fault, Place
from plangate.engine import discover, fix
from tests.formats import plan_md
from tests.lsp.client import CURSOR
from tests.lsp.conftest import editor, recording_client  # noqa: F401 (a fixture)
from tests.support import ROOT, TASKS, task

FORMATS = (*formats.FORMATS, plan_md.FORMAT)
COMMAND = [sys.executable, "-m", "tests.formats.plan_md"]
UNKNOWN = "unknown-dependency"


class Sample(NamedTuple):
    """Two tasks, which claim one file if the format lists files."""

    first: str
    second: str
    unknown: str  # looks like an id, and is none
    path: str  # the second task's file
    texts: Callable[[list[str]], dict[str, str]]  # the files, from the second task's dependencies


def oh_my_link(needs):
    tasks = [task("one"), task("two", depends_on=needs)]
    shared = {"file_scope": ["src/app.py"]}
    return {f"{TASKS}/{t['link_id']}.json": json.dumps(t | shared, indent=2) for t in tasks}


def platforms(needs):
    journey = {"name": "Health", "acceptance_criteria": ["GET /health returns 200"]}
    text = "platform: {}\nmanual: true\ndepends_on: {}\njourneys: [{}]\n"
    return {
        f".plangate/platforms/{name}.yaml": text.format(name, json.dumps(its), journey)
        for name, its in (("one", []), ("two", needs))
    }


def gsd(needs):
    text = "---\ndepends_on: {}\nfiles_modified: [src/app.py]\n---\n<objective>Build</objective>\n"
    return {
        f".planning/phases/01-app/{name}-PLAN.md": text.format(json.dumps(its))
        for name, its in (("01-01", []), ("01-02", needs))
    }


def _note(needs):
    return f" (depends on {', '.join(needs)})" if needs else ""


def spec_kit(needs):
    text = "## Phase 1\n\n- [ ] T001 [P] Create src/app.py\n- [ ] T002 [P] Update src/app.py"
    return {"specs/001-app/tasks.md": f"{text}{_note(needs)}\n"}


def task_master(needs):
    sound = {"title": "Build", "status": "pending", "testStrategy": "GET /health returns 200"}
    tasks = [{"id": 1, "dependencies": []}, {"id": 2, "dependencies": list(map(int, needs))}]
    data = {"master": {"tasks": [each | sound for each in tasks]}}
    return {".taskmaster/tasks/tasks.json": json.dumps(data, indent=2)}


def kiro(needs):
    waves = json.dumps({"waves": [{"id": 0, "tasks": ["1.1", "1.2"]}]})
    text = "- [ ] 1.1 Create `src/app.py`\n- [ ] 1.2 Update `src/app.py`\n"
    text += f"  - _Depends on:_ {', '.join(needs)}\n" if needs else ""
    return {".kiro/specs/app/tasks.md": f"{text}\n## Graph\n\n```json\n{waves}\n```\n"}


def headed(path, opening, word):
    def texts(needs):
        files = "**Files:** `src/app.py`\n"
        second = f"### {word}2: Finish\n**Depends on:** {', '.join(needs) or 'none'}\n{files}"
        return {path: f"{opening}\n\n### {word}1: Start\n{files}\n{second}"}

    return path, texts


def plan_md_text(needs):
    text = "# Plan\n\n- [ ] one: Start (files: src/app.py)\n- [ ] two: Finish (files: src/app.py)"
    return {"docs/PLAN.md": f"{text}{_note(needs)}\n"}


SAMPLES = {
    "oh-my-link": Sample("one", "two", "nowhere", f"{TASKS}/two.json", oh_my_link),
    "platforms": Sample("one", "two", "nowhere", ".plangate/platforms/two.yaml", platforms),
    "gsd": Sample("01-01", "01-02", "01-77", ".planning/phases/01-app/01-02-PLAN.md", gsd),
    "spec-kit": Sample("T001", "T002", "T077", "specs/001-app/tasks.md", spec_kit),
    "task-master": Sample("1", "2", "77", ".taskmaster/tasks/tasks.json", task_master),
    "kiro": Sample("1.1", "1.2", "7.7", ".kiro/specs/app/tasks.md", kiro),
    "compound-engineering": Sample(
        "U1", "U2", "U77", *headed("docs/plans/app.md", "## Implementation Units", "U")
    ),
    "superpowers": Sample(
        "1", "2", "77", *headed("docs/superpowers/plans/app.md", "# App", "Task ")
    ),
    "markdown": Sample("1", "2", "77", *headed("docs/plans/app.md", "# App", "Task ")),
    "plan-md": Sample("one", "two", "nowhere", "docs/PLAN.md", plan_md_text),
}


@pytest.fixture(autouse=True)
def one_more_format(monkeypatch):
    monkeypatch.setattr(formats, "FORMATS", FORMATS)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


@pytest.fixture(params=FORMATS, ids=lambda format: format.kind)
def format(request):
    return request.param


@pytest.fixture
def sample(format) -> Sample:
    assert format.kind in SAMPLES, f"add a sample of {format.title} to SAMPLES"
    return SAMPLES[format.kind]


def write(project, sample, *needs):
    project.touch("src/app.py")
    for path, text in sample.texts(list(needs)).items():
        project.write(path, text)


def run(project, command, input=""):
    options = {"cwd": project.root, "capture_output": True, "text": True, "timeout": 120}
    return subprocess.run([*COMMAND, command], input=input, **options)


def test_a_sound_plan_is_ready(project, format, sample):
    write(project, sample, sample.first)
    (report,) = project.check().plans
    assert report.plan.format == format
    assert report.waves == [[sample.first], [sample.second]]


def test_a_file_of_the_plan_leads_to_the_project_s_root(project, sample):
    write(project, sample, sample.first)
    assert plangate.check(project.root / sample.path).project.root == str(project.root.resolve())


def test_a_finding_points_at_its_words(project, sample):
    write(project, sample, sample.unknown)
    (at,) = [each.location for each in project.check().findings if each.rule == UNKNOWN]
    line = project.read(at.path).splitlines()[at.line - 1]
    assert at.path == sample.path
    assert line[at.column - 1 : at.end_column - 1].strip('"') == sample.unknown


def test_can_order_says_whether_the_source_map_gives_edits(project, format, sample):
    write(project, sample)
    first, second = project.check().plans[0].plan.nodes
    assert bool(second.source.order([first], second)) == format.can_order


def test_fix_mends_what_is_called_fixable_and_no_more(project, format, sample):
    write(project, sample)
    before = project.check()
    conflicts = [each.fixable for each in before.findings if each.rule == "file-conflict"]
    assert conflicts == ([format.can_order] if "scope" in format.states else [])
    fix.write(fix.mend(before))
    left = [each.message for each in project.check().findings]
    assert left == [each.message for each in before.findings if not each.fixable]


def test_the_commit_hook_refuses_only_a_commit_to_the_blocked_plan(project, sample):
    write(project, sample, sample.unknown)
    project.commit()
    project.write("notes.txt")
    project.git("add", "-A")
    assert run(project, "hook").returncode == 0
    project.write(sample.path, project.read(sample.path) + "\n")
    project.git("add", "-A")
    refused = run(project, "hook")
    assert refused.returncode == 1
    assert UNKNOWN in refused.stdout


def test_the_agent_is_told_after_a_write(project, sample):
    write(project, sample, sample.second)
    written = {"file_path": str(project.root / sample.path)}
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": written}
    told = run(project, "agent-hook", json.dumps(event))
    assert told.returncode == 2
    assert "self-dependency" in told.stderr


def test_the_agent_is_told_before_it_stops(project, sample, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    write(project, sample, sample.unknown)
    event = {"hook_event_name": "Stop", "cwd": str(project.root)}
    told = run(project, "agent-hook", json.dumps(event))
    assert told.returncode == 2
    assert UNKNOWN in told.stderr


@pytest_lsp.fixture(
    config=pytest_lsp.ClientServerConfig(
        [*COMMAND, "lsp"],
        client_factory=recording_client,
        server_env=os.environ | {"PYTHONPATH": str(ROOT)},
    ),
    scope="session",
)
async def client(lsp: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp.initialize_session(types.InitializeParams(capabilities))
    lsp.encoding = "utf-16"
    yield
    await lsp.shutdown_session()


@pytest.mark.asyncio(loop_scope="session")
async def test_the_editor_checks_and_completes_unsaved_text(project, sample, editor):  # noqa: F811
    write(project, sample, sample.first)
    file = project.root / sample.path
    editor.open(file, sample.texts([sample.unknown])[sample.path])
    (shown,) = [each for each in (await editor.shown())[file] if each.code == UNKNOWN]
    assert editor.words(file, shown).strip('"') == sample.unknown
    completed = await editor.completions(file, sample.unknown + CURSOR)
    assert completed == {sample.first: project.read(sample.path)}


@pytest.mark.asyncio(loop_scope="session")
async def test_the_editor_offers_the_fixes_of_the_command(project, sample, editor):  # noqa: F811
    write(project, sample)
    file = project.root / sample.path
    editor.open(file)
    for action in await editor.actions(file, CURSOR, ["source.fixAll"]):
        await editor.take(action)
    fix.write(fix.mend(project.check(stage="running")))
    assert editor.texts[file] == project.read(sample.path)


@pytest.mark.parametrize("path", plan_md.FORMAT.markers)
def test_a_plan_in_one_file_has_its_root_above_its_whole_marker(project, path, monkeypatch):
    file = project.write(path, plan_md_text(["one"])["docs/PLAN.md"])
    monkeypatch.chdir(file.parent)
    assert [report.plan.path for report in plangate.check().plans] == [path]


def test_a_tool_s_hidden_folder_is_not_the_root(project):
    file = project.write(".kiro/specs/app/tasks.md", spec_kit([])["specs/001-app/tasks.md"])
    project.git("init", "-q")
    assert discover.root(str(file)) == str(project.root.resolve())


def recheck(project, sample, **changes):
    """The report on a sound plan, as if its loader had returned something else."""
    write(project, sample, sample.first)
    found = discover.plans(str(project.root), {})
    return engine.check_plans(found.project, [found.plans[0]._replace(**changes)])


def test_a_load_fault_under_an_unknown_rule_is_a_loud_failure(project, sample):
    faults = {"invalid_file": [Fault("is odd", "mend it", Place(sample.path))]}
    with pytest.raises(LookupError, match="invalid_file"):
        recheck(project, sample, faults=faults)


def test_a_load_fault_is_reported_even_if_its_rule_is_not_run(project, sample):
    faults = {"dependency-spelling": [Fault("is odd", "mend it", Place(sample.path))]}
    assert "is odd" in [each.message for each in recheck(project, sample, faults=faults).findings]


def test_a_plan_with_no_tasks_is_never_ready(project, sample):
    assert recheck(project, sample, nodes=[]).verdict == "BLOCKED"
