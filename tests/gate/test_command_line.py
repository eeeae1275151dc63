import functools
import inspect
import json
import os
import subprocess
import sys

import jsonschema
import pytest

import plangate
from plangate import cli
from plangate.cli import parser, shortcut
from plangate.syntax import schema
from tests.support import FIXTURES, PLANGATE, TASKS


@pytest.mark.parametrize(("example", "status"), [("ready", 0), ("blocked", 1)])
@pytest.mark.parametrize(
    "command",
    [
        "check --format text",
        "check --format json",
        "check --format markdown",
        "waves",
        "waves --format json",
        "waves --format mermaid",
    ],
)
def test_output_is_stable_and_the_status_follows_the_verdict(
    project, example, status, command, snapshot
):
    project.copy(FIXTURES / example)
    before = sorted(project.root.rglob("*"))
    for seed, locale in (("1", "C.UTF-8"), ("2", "POSIX")):
        environment = os.environ | {"PYTHONHASHSEED": seed, "LC_ALL": locale, "PYTHONUTF8": "0"}
        result = project.run(*command.split(), env=environment)
        assert (result.returncode, result.stderr) == (status, "")
        assert result.stdout == snapshot(name="output")
    assert sorted(project.root.rglob("*")) == before


@pytest.mark.parametrize(
    "fixture", sorted(FIXTURES.glob("rules/*/fires")), ids=lambda p: p.parent.name
)
def test_json_reports_follow_their_schema(project, fixture):
    project.copy(fixture)
    jsonschema.validate(project.check().to_dict(), json.loads(schema.source("report")))


@pytest.mark.parametrize("name", schema.names())
def test_schemas_are_valid(project, name):
    jsonschema.Draft7Validator.check_schema(json.loads(project.run("schema", name).stdout))


@pytest.mark.parametrize("path", [".", TASKS, f"{TASKS}/task-01.json", ".oh-my-link"])
def test_any_path_in_the_plan_means_the_whole_plan(project, path):
    project.copy(FIXTURES / "blocked")
    assert project.run(path).stdout == project.run(cwd=project.root / "src/auth").stdout != ""


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ((), "no plan found"),
        (("missing/folder",), "does not exist"),
        (("wavs",), "did you mean `plangate waves`?"),
        (("--stage", "later"), "'later' is not one of"),
        (("check", "--strikt"), "--strict"),
        (("explain", "file-conflicts"), "did you mean file-conflict?"),
        (("schema", "tasks"), "did you mean task?"),
    ],
)
def test_bad_usage_exits_2(project, arguments, says):
    project.write(f"{TASKS}/a.result.json", "{}")
    result = project.run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert says in result.stderr


def test_a_repository_inside_a_project_does_not_borrow_its_plan(project):
    project.task("a")
    project.touch("vendor/.git/HEAD")
    assert project.run("vendor").returncode == 2


def test_strict_lets_warnings_block(project):
    project.task("a", file_scope=["missing.py"])
    assert (project.run().returncode, project.run("--strict").returncode) == (0, 1)


def test_report_is_the_markdown_output(project):
    project.task("a")
    printed = project.run("--format", "markdown", "--report").stdout
    assert project.read(".oh-my-link/plans/validation-report.md") == printed


def test_version_help_and_explain(project):
    assert project.run("--version").stdout == f"plangate {plangate.__version__}\n"
    help = project.run("--help").stdout
    assert all(f"\n  {name} " in help for name in cli.COMMANDS)
    assert "Being in different" in project.run("explain", "file-conflict").stdout


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
@pytest.mark.posix
def test_colour_on_a_terminal(project, variables, coloured):
    project.task("a")
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm"} | variables
    subprocess.run(PLANGATE, cwd=project.root, stdout=theirs, env=environment, check=True)
    assert (b"\x1b[" in os.read(ours, 65536)) == coloured


def test_a_closed_pipe_keeps_the_verdict(project):
    project.copy(FIXTURES / "blocked")
    reading, writing = os.pipe()
    os.close(reading)
    result = project.run(capture_output=False, stdout=writing, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_to_a_full_disk_is_an_error(project):
    project.task("a")
    with open("/dev/full", "w") as full:
        result = project.run(capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, "error: No space left on device\n")


@pytest.mark.posix
def test_a_write_that_fails_midway_changes_no_file(project):
    for name, size in zip("abc", (1, 1, 5000), strict=True):
        project.task(name, file_scope=["x (new)"], description="Go. " * size)
    project.commit()
    resource = pytest.importorskip("resource")
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))  # noqa: E731
    result = project.run("fix", "--write", preexec_fn=limit)
    assert (result.returncode, project.git("status", "--short")) == (2, "")


def heavy_imports(project, *arguments):
    command = [sys.executable, "-X", "importtime", "-m", "plangate", *arguments]
    log = subprocess.run(command, cwd=project.root, capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "plangate.engine" in loaded
    return loaded & {"typer", "networkx", "jsonschema", "rich", "ruamel.yaml", "dataclasses"}


@pytest.mark.parametrize("arguments", [[], ["check", "--format=json", "--strict"], ["waves"]])
def test_a_sound_plan_loads_no_heavy_library(project, arguments):
    project.copy(FIXTURES / "ready")
    assert not heavy_imports(project, *arguments)


@pytest.mark.parametrize(
    "fields", [{"depends_on": ["b"]}, {"title": ["x"]}, {"status": "todo"}, {"file_scope": []}]
)
def test_nor_does_a_cycle_or_a_bad_field(project, fields):
    project.task("a", **fields)
    project.task("b", depends_on=["a"])
    assert project.check().verdict == "BLOCKED"
    assert not heavy_imports(project)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "a",
        "--strict a",
        "a --stage=replay --format json",
        "--report --stage gate --stage running",
    ],
)
def test_the_shortcut_binds_what_typer_would(line, monkeypatch):
    real, calls = cli.function("check"), []

    @functools.wraps(real)
    def record(**values):
        calls.append(values)
        return 0

    monkeypatch.setattr(cli, "function", lambda name: record)
    parser.run(["check", *line.split()])
    bound = inspect.signature(real).bind(**shortcut.parse(real, line.split()))
    bound.apply_defaults()
    assert calls == [bound.arguments]


@pytest.mark.parametrize(
    "line", ["a b", "--stage", "--strict=no", "--path a", "-h", "--format x", "-- a"]
)
def test_the_shortcut_leaves_the_rest_to_typer(line):
    assert shortcut.parse(cli.function("check"), line.split()) is None


def test_a_check_of_no_plan_does_not_say_ready(project):
    project.write("docs/plans/old.md", "## Task 1: Add the form\nFiles: a.py\n")
    project.commit()
    assert project.run("check").stdout.startswith("VALIDATION: NO PLAN CHECKED\n")


RIVALS = "## Task 1\nFiles: a.py\n## Task 2\nFiles: a.py\nDepends on: none\n"


@pytest.mark.parametrize("name", ["PLAN.md", "plan.md", "login-plan.md"])
def test_the_only_plan_is_found_at_the_root(project, name):
    project.write(name, RIVALS)
    assert project.rules() == ["file-conflict"]


def test_a_plan_at_the_root_must_be_named_beside_a_tools_tasks(project):
    project.write("PLAN.md", RIVALS)
    project.task("a")
    assert project.rules() == []


def test_a_committed_plan_at_the_root_is_only_counted(project):
    project.write("PLAN.md", RIVALS)
    project.commit()
    assert project.check().resting == ["PLAN.md"]


def test_the_hook_refuses_a_blocked_plan_at_the_root(project):
    project.commit()
    project.write("PLAN.md", RIVALS)
    project.git("add", "PLAN.md")
    assert project.run("hook").returncode == 1


def test_a_plan_with_no_tasks_at_the_root_is_explained(project):
    project.write("PLAN.md", "We will add a form.\n")
    assert "PLAN.md has no numbered task" in project.run("check").stderr


def test_the_offered_fix_names_a_plan_that_may_not_be_found(project):
    project.write("my notes/next.md", RIVALS)
    assert "`plangate fix 'my notes/next.md'`" in project.run("my notes/next.md").stdout


def test_a_range_of_tasks_never_spans_a_done_one(project):
    boxes = (f"- [{'x' if n == 3 else ' '}] {n}. Step\n" for n in range(1, 7))
    project.write("PLAN.md", "".join(boxes))
    assert "1, 2, 4, 5, 6, one at a time" in project.run().stdout


def test_rivals_that_are_only_numbered_are_called_tasks(project):
    project.write("PLAN.md", "## Task 1\nFiles: a.py\n## Task 2\nFiles: a.py\nDepends on: none\n")
    assert "claimed by tasks 1 and 2" in project.run("check", "PLAN.md").stdout
