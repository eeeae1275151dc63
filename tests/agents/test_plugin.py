"""The plugin and the extension, installed from this repository's files into the real programs."""

import json
import re
import shutil
import subprocess

import pytest

import plangate
from tests.support import ROOT, TASKS, task

INSTALL = {
    "claude": "claude plugin install plangate --marketplace ./",
    "codex": "codex plugin marketplace add . && codex plugin add plangate@plangate",
    "gemini": "gemini extensions install ./plugin/gemini --consent",
}
START = {
    "claude": "claude -p --permission-mode acceptEdits",
    # A person would review the hooks once, with /hooks. These are our own.
    "codex": "codex exec --sandbox workspace-write --dangerously-bypass-hook-trust",
    "gemini": "gemini --skip-trust --approval-mode auto_edit",
}
PLUGIN = ROOT / "plugin"
SKILL = PLUGIN / "gemini/skills/check-plan/SKILL.md"


def write_task(name, **fields):
    return {"write": f"{TASKS}/{name}.json", "text": json.dumps(task(name, **fields))}


def plan_with(agent, machine, project, turns) -> list[str]:
    installed = machine.run("sh", "-c", INSTALL[agent], cwd=ROOT, input="y\n")
    assert installed.status == 0, installed.output
    project.commit()
    done = machine.run(*START[agent].split(), turns=turns, cwd=project.root, input="Plan.")
    assert done.status == 0, done.output
    return done.requests


@pytest.mark.parametrize("agent", INSTALL)
def test_an_agent_is_told_of_its_faulty_plan(machine, project, agent):
    faulty = write_task("a", acceptance_criteria=["It works correctly"], depends_on=["nobody"])
    turns = [faulty, {"say": "Planned."}, {"say": "I will leave it as it is."}]
    first, after_write, after_stop = plan_with(agent, machine, project, turns)
    assert "check-plan" in first
    assert "vague-criterion" in after_write
    assert "unknown-dependency" not in after_write
    assert "unknown-dependency" in after_stop


def test_an_architect_with_no_type_is_told(machine, project):
    turns = [{"delegate": "[OML:architect] Plan"}, write_task("a", depends_on=["nobody"])]
    requests = plan_with("claude", machine, project, [*turns, {"say": "Planned."}])
    assert "[OML:architect]" not in requests[3]  # so this is still the subagent
    assert "unknown-dependency" in requests[3]


def test_another_plugins_refusal_does_not_silence_the_hook(machine, project):
    once = 'if mkdir "$HOME/refused"; then echo Go on. >&2; exit 2; fi'
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": once}]}]}
    machine.home.write(".claude/settings.json", json.dumps({"hooks": hooks}))
    turns = [{"say": "Ready."}, write_task("a", depends_on=["nobody"]), {"say": "Planned."}]
    *_, last = requests = plan_with("claude", machine, project, turns)
    assert len(requests) == 4
    assert "unknown-dependency" in last


def test_claude_code_finds_the_marketplace_and_the_plugin_valid(machine):
    for path in (ROOT, PLUGIN):
        done = machine.run("claude", "plugin", "validate", "--strict", path)
        assert done.status == 0, done.output


@pytest.mark.parametrize("path", [".claude-plugin/plugin.json", "gemini/gemini-extension.json"])
def test_a_manifest_has_the_packages_version(path):
    assert json.loads((PLUGIN / path).read_text())["version"] == plangate.__version__


@pytest.mark.parametrize("path", ["hooks/hooks.json", "gemini/hooks/hooks.json"])
def test_a_missing_plangate_is_mentioned_once(project, path):
    for program in ("sh", "cat"):
        (project.root / program).symlink_to(shutil.which(program))
    variables = {
        "CLAUDE_PLUGIN_ROOT": PLUGIN,
        "extensionPath": PLUGIN / "gemini",
        "PATH": project.root,
    }
    said = {}
    for event, [group] in json.loads((PLUGIN / path).read_text())["hooks"].items():
        command = group["hooks"][0]["command"]
        said[event] = subprocess.check_output(command, shell=True, env=variables, input=b"{}")
    assert "uv tool install" in json.loads(said.pop("SessionStart"))["systemMessage"]
    assert set(said.values()) == {b""}


def test_an_installed_plangate_is_not_mentioned():
    assert subprocess.check_output(["sh", PLUGIN / "gemini/hook.sh", "start"], input=b"{}") == b""


def test_the_skills_example_passes_without_a_finding(project):
    [example] = re.findall(r"(?ms)^```markdown\n(.*?)^```$", SKILL.read_text())
    report = plangate.check(project.write("docs/plans/reset.md", example))
    assert report.verdict == "READY"
    assert report.findings == []
