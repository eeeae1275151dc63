"""`plangate agent-hook` as a process, given the events that the coding agents send."""

import json
import os
import re
import subprocess
from datetime import UTC, datetime

import pytest

from plangate.hooks.conversation import Conversation
from tests.hooks_and_ci import plans
from tests.support import TASKS, Workspace

SILENT = (0, "", "")
VAGUE = ["It works correctly"]


def send(project, name, *arguments, **fields):
    event = {"cwd": str(project.root), "hook_event_name": name} | fields
    done = project.run("agent-hook", *arguments, input=json.dumps(event))
    return done.returncode, done.stdout, done.stderr


def wrote(project, path, tool="Write"):
    tool_input = {"file_path": str(project.root / path)}
    return send(project, "PostToolUse", tool_name=tool, tool_input=tool_input)


def stop(project, *arguments, **fields):
    return send(project, "Stop", *arguments, **{"stop_hook_active": False} | fields)


def transcript(project, began: float) -> str:
    moment = datetime.fromtimestamp(began, UTC).isoformat().replace("+00:00", "Z")
    entries = [{"type": "summary"}, {"type": "user", "timestamp": moment}]
    return str(project.write("../log.jsonl", "".join(json.dumps(e) + "\n" for e in entries)))


def test_the_documented_settings_reach_the_hook(project):
    hooks = json.loads(plans.snippets("agent-hook.md", "json")[0])["hooks"]
    written = project.task("a", acceptance_criteria=VAGUE)
    assert re.fullmatch(hooks["PostToolUse"][0]["matcher"], "Write")
    for name in ("PostToolUse", "Stop", "SubagentStop"):
        event = {"hook_event_name": name, "tool_input": {"file_path": str(written)}}
        event["agent_type"] = "gsd-planner"
        command = hooks[name][0]["hooks"][0]["command"]
        done = subprocess.run(
            command, shell=True, cwd=project.root, input=json.dumps(event).encode(), stderr=-1
        )
        assert done.returncode == 2 and b"vague-criterion" in done.stderr


def test_a_write_is_told_the_faults_of_that_file_only(project):
    project.task("a", acceptance_criteria=VAGUE)
    project.task("b", file_scope=["../out.py"])
    status, out, told = wrote(project, f"{TASKS}/b.json")
    assert (status, out) == (2, "")
    assert "unsafe-path" in told and "help:" in told and "vague" not in told


def test_a_half_written_plan_is_left_alone_until_the_stop(project):
    plans.oh_my_link(project, sound=False)
    path = project.task("c", depends_on=["not-yet"], risk="high")
    assert wrote(project, path) == wrote(project, f"{TASKS}/b.json") == SILENT
    status, _, told = stop(project)
    assert status == 2
    assert all(rule in told for rule in ("file-conflict", "unknown-dependency", "without-spike"))


def test_warnings_reach_the_model_without_blocking(project):
    status, out, _ = wrote(project, project.task("a", file_scope=["absent.py"]))
    reply = json.loads(out)["hookSpecificOutput"]
    assert (status, reply["hookEventName"]) == (0, "PostToolUse")
    assert "unknown-path" in reply["additionalContext"]
    assert stop(project) == SILENT


@pytest.mark.parametrize("write", plans.FORMATS)
def test_every_format(project, write):
    path = write(project, sound=True)
    assert wrote(project, path)[0] == 0 and stop(project) == SILENT
    write(project, sound=False)
    is_one_file = write in (plans.spec_kit, plans.task_master)
    assert wrote(project, path)[0] == (2 if is_one_file else 0)
    assert stop(project)[0] == 2
    project.touch("specs/001-routes/spec.md")
    project.write(path, b"\xff\xff not text")
    status, _, told = wrote(project, path)
    assert status == 2 and "invalid-file" in told


def test_the_same_faults_are_told_once_in_a_conversation(project):
    plans.oh_my_link(project, sound=False)
    session = str(project.root)
    assert stop(project, session_id=session)[0] == 2
    assert stop(project, session_id=session) == SILENT
    assert stop(project, session_id=f"{session} again")[0] == 2
    project.task("c", depends_on=["nobody"])
    assert stop(project, session_id=session)[0] == 2


@pytest.mark.parametrize("name", ["Stop", "AfterAgent"])
def test_a_stop_that_another_hook_has_refused_is_told_once(project, name):
    plans.oh_my_link(project, sound=False)
    fields = {"session_id": str(project.root), "stop_hook_active": True}
    assert send(project, name, **fields)[0] == 2
    assert send(project, name, **fields) == SILENT


@pytest.mark.parametrize(("is_active", "afterwards"), [(True, 0), (False, 2)])
def test_an_agent_that_keeps_making_new_faults_is_let_go(project, is_active, afterwards):
    statuses = []
    for number in range(7):
        project.task("a", depends_on=[f"nobody-{number}"])
        statuses.append(stop(project, session_id=str(project.root), stop_hook_active=is_active)[0])
    assert statuses == [2, 2, 2, 2, 2, 0, afterwards]


@pytest.mark.parametrize("path", ["PLAN.md", "notes/login-plan.md"])
def test_a_plan_that_no_search_finds_is_told_until_it_is_committed(project, path):
    project.git("init", "-q")
    project.write(path, "## Task 1: Store it\nDepends on: 7\n")
    assert "unknown-dependency" in stop(project)[2]
    project.commit()
    assert stop(project) == SILENT


def test_a_markdown_plan_is_told_until_it_is_committed(project):
    text = "## Task 1: Store it\n- Files: a.py (new)\n- Depends on: 7\n"
    path = project.write("docs/plans/store.md", text + "## Task 2: Show it\n- Files: b.py (new)\n")
    project.git("init", "-q")
    assert "unknown-dependency" in wrote(project, path)[2]
    assert "unknown-dependency" in stop(project)[2]
    project.commit()
    assert stop(project) == SILENT


@pytest.mark.parametrize("session", [None, "known"])
def test_with_nowhere_to_note_it_a_stop_is_never_refused_twice(project, monkeypatch, session):
    plans.oh_my_link(project, sound=False)
    monkeypatch.setenv("XDG_STATE_HOME", str(project.write("../a-file")))
    assert stop(project, session_id=session)[0] == 2
    assert stop(project, session_id=session, stop_hook_active=True) == SILENT


@pytest.mark.parametrize(
    ("kind", "tool", "path", "status"),
    [
        ("general-purpose", "Write", f"/work/{TASKS}/a.json", 2),
        ("general-purpose", "Edit", "C:\\work\\.oh-my-link\\tasks\\a.json", 2),
        ("general-purpose", "Read", f"/work/{TASKS}/a.json", 0),
        ("general-purpose", "Write", "/work/notes.md", 0),
        ("gsd-planner", "Bash", "", 2),
    ],
)
def test_a_subagent_is_told_only_if_it_plans(project, kind, tool, path, status):
    plans.oh_my_link(project, sound=False)
    call = {"type": "tool_use", "name": tool, "input": {"file_path": path}}
    log = str(project.write("../log.jsonl", json.dumps({"message": {"content": [call]}})))
    assert send(project, "SubagentStop", agent_type=kind, agent_transcript_path=log)[0] == status


def test_every_file_of_a_codex_patch_is_checked(project):
    for name in ("a", "b", "untouched"):
        project.task(name, acceptance_criteria=VAGUE)
    patch = [
        "*** Begin Patch",
        "*** Add File: README.md",
        f"+*** Add File: {TASKS}/untouched.json",
        f"*** Add File: {TASKS}/a.json\r",
        f"*** Update File: {TASKS}/old.json",
        f"*** Move to: {project.root}/{TASKS}/b.json",
        "*** End Patch",
    ]
    fields = {"tool_name": "apply_patch", "tool_input": {"command": "\n".join(patch)}}
    status, _, told = send(project, "PostToolUse", **fields)
    assert status == 2
    assert f"{TASKS}/a.json and {TASKS}/b.json were saved" in told
    assert told.count("(vague-criterion)") == 2


def test_gemini_keeps_its_tools_result_beside_the_faults(project):
    project.task("a", acceptance_criteria=VAGUE)
    fields = {"tool_name": "write_file", "tool_input": {"file_path": f"{TASKS}/a.json"}}
    status, out, _ = send(project, "AfterTool", **fields)
    assert status == 0
    assert "vague-criterion" in json.loads(out)["hookSpecificOutput"]["additionalContext"]


def test_a_draft_from_before_the_conversation_is_not_its_business(project):
    plans.oh_my_link(project, sound=False)
    project.task("c")
    for path in (project.root / TASKS, *(project.root / TASKS).iterdir()):
        os.utime(path, (1e9, 1e9))
    log = transcript(project, began=1e9 + 60)
    assert stop(project, transcript_path=log) == SILENT
    assert send(project, "SubagentStop", agent_type="planner", agent_transcript_path=log) == SILENT
    (project.root / TASKS / "c.json").unlink()
    assert stop(project, transcript_path=log)[0] == 2


@pytest.mark.parametrize("status", ["in_progress", "done", "failed"])
def test_work_under_way_is_not_sent_back_to_planning(project, status):
    plans.oh_my_link(project, sound=False)
    begun = project.task("c", status=status, acceptance_criteria=VAGUE)
    assert stop(project) == wrote(project, begun) == SILENT
    assert wrote(project, project.task("d", acceptance_criteria=VAGUE))[0] == 2
    begun.write_text("{")
    assert wrote(project, begun)[0] == 2


def test_ticking_a_box_is_not_planning(project):
    path = plans.spec_kit(project, sound=False)
    project.write(path, project.read(path) + "- [x] T003 Write docs/a.md\n")
    assert wrote(project, path, "Edit") == stop(project) == SILENT


@pytest.mark.parametrize(("name", "value"), [("PLANGATE_ID", "a"), ("OML_TEAM_WORKER", "1")])
def test_a_worker_is_told_nothing(project, monkeypatch, name, value):
    path = project.task("a", acceptance_criteria=VAGUE)
    monkeypatch.setenv(name, value)
    assert wrote(project, path) == stop(project) == SILENT


@pytest.mark.parametrize("path", ["src/app.py", "package.json", "README.md", "specs/a.spec.ts"])
def test_another_file_does_not_load_the_engine(project, monkeypatch, path):
    project.task("a", acceptance_criteria=VAGUE)
    assert wrote(project, project.write(path)) == SILENT
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = wrote(project, path)[2]
    assert "plangate.hooks.agent" in imported and "plangate.engine" not in imported


@pytest.mark.parametrize(
    "path", [f"{TASKS}/a.result.json", ".oh-my-link/plans/plan.md", "tasks/notes.md"]
)
def test_a_file_near_the_plan_is_not_part_of_it(project, path):
    project.task("a", acceptance_criteria=VAGUE)
    assert wrote(project, project.write(path, "{")) == SILENT


def test_no_plan_and_other_events_are_silent(project):
    assert stop(project) == SILENT
    path = project.task("a", acceptance_criteria=VAGUE)
    assert wrote(project, path, "Read") == SILENT
    assert send(project, "PreToolUse", tool_input={"file_path": str(path)}) == SILENT


@pytest.mark.parametrize(
    "data",
    ["", "{", "[]", "\0", '{"hook_event_name": "PostToolUse", "tool_input": {"file_path": 3}}'],
)
def test_a_bad_event_blocks_nothing(project, data):
    project.task("a", acceptance_criteria=VAGUE)
    done = project.run("agent-hook", input=data)
    assert (done.returncode, done.stdout) == (0, "") and "Traceback" not in done.stderr


def test_a_bad_configuration_is_shown_to_the_user_and_blocks_nothing(project):
    path = project.task("a", acceptance_criteria=VAGUE)
    project.config("[rules\n")
    for status, out, _ in (wrote(project, path), stop(project)):
        assert status == 0 and "config.toml" in json.loads(out)["systemMessage"]


def test_a_long_report_fits_the_hosts_limit(project):
    for number in range(100):
        project.task(f"t{number}", depends_on=["😀" * 900])
    status, _, told = stop(project)
    assert status == 2 and len(told.encode("utf-16-le")) < 20_000
    assert "more findings than fit" in told


def test_the_plan_is_found_wherever_the_agent_stands(project, tmp_path, monkeypatch):
    plans.oh_my_link(project, sound=False)
    below = project.write("src/deep/a.py").parent
    status, _, told = stop(project, cwd=str(below))
    assert status == 2 and f"Paths start at {project.root.resolve()}." in told
    above = Workspace(tmp_path)
    assert stop(above) == SILENT and stop(above, "project")[0] == 2
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    assert stop(above)[0] == 2


def test_a_project_reached_through_a_link(project, tmp_path):
    project.task("a", acceptance_criteria=VAGUE)
    (tmp_path / "link").symlink_to(project.root)
    assert wrote(project, tmp_path / "link" / TASKS / "a.json")[0] == 2


def test_a_conversation_begins_with_its_earliest_entry(tmp_path):
    transcript = tmp_path / "transcript.jsonl"
    times = "1970-01-01T00:00:09.000Z", "1970-01-01T00:00:05.000Z"
    transcript.write_text("".join(json.dumps({"timestamp": time}) + "\n" for time in times))
    event = {"hook_event_name": "Stop", "transcript_path": str(transcript)}
    assert Conversation(event).start_time() == 5
