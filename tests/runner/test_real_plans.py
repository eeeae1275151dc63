"""Other people's plans, set back to the start and run by a script. None of them has a command."""

import re

import pytest

from tests.runner.plans import TASKS_JSON, Gsd, TaskMaster, done, ready
from tests.runner.support import configure, kill_a_run, run, say, states, verdict

# It writes the first file of its scope, and hangs once, in the second task.
WORKER = rf"""
[ "$(wc -l <"$OUT/started")" != 2 ] || {{ {say("ready")}; sleep 60; }}
file=$(sed -n '/^holds all of your work back/,/^$/s/^- \([^ *]*[.][a-z]*\)$/\1/p' | head -n 1)
file=${{file:-work/$PLANGATE_ID.txt}}
mkdir -p "$(dirname "$file")"; echo "$PLANGATE_ID" >>"$file"
"""


def run_to_the_end(project) -> set[str]:
    """Gives the ids of the plan's tasks."""
    tasks = ready(project)
    assert not any(task.verify for task in tasks.values())
    assert done(project) == []
    configure(project, WORKER, jobs=1)
    kill_a_run(project)
    assert len(done(project)) <= 1
    while (word := verdict(run(project))) == "INCOMPLETE":
        waiting = [name for name, task in states(project).items() if task["state"] == "waiting"]
        assert project.run("accept", waiting[0]).returncode == 0
    assert word == "PASS"
    assert set(done(project)) == set(tasks)
    return set(tasks)


@pytest.fixture
def corpus(shared):
    return shared / "corpus"


def test_gsd(project, corpus):
    phase = ".planning/phases/04-output-testing"
    for file in (corpus / "gsd/ArchAstro__aster" / phase).glob("*-PLAN.md"):
        project.write(f"{phase}/{file.name}", file.read_bytes())
    ids = run_to_the_end(project)
    for theirs in Gsd().done_in_its_tool(project, "04"):
        assert theirs == ids


def test_spec_kit(project, corpus):
    path = "specs/099-describe-check-mode/tasks.md"
    text = (corpus / "speckit/smart-mcp-proxy__mcpproxy-go" / path).read_text(encoding="utf-8")
    project.write(path, re.sub(r"- \[[xX]\]", "- [ ]", text))
    run_to_the_end(project)


def test_task_master(project, corpus):
    text = (corpus / "taskmaster/AAStarCommunity__coinJar" / TASKS_JSON).read_text(encoding="utf-8")
    project.write(TASKS_JSON, re.sub(r'"status": "[\w-]+"', '"status": "pending"', text))
    ids = run_to_the_end(project)
    assert TaskMaster().done_in_its_tool(project) == [ids]
