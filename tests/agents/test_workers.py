"""`plangate run --agent`, with the real programs."""

import json
import re

import pytest

from tests.support import PLANGATE, Workspace

PLAN = "## Task 1: Answer\n- Files: src/answer.py (new)\n"
# It needs the task's file, a port, and to read and write at the top of the repository.
TEST = """\
import socket, pathlib
from src.answer import ANSWER
socket.create_server(("127.0.0.1", 0))
pathlib.Path("../../.cache").unlink()
print("the test saw", ANSWER, "in", pathlib.Path.cwd())
"""


def run(machine, package, turns, *options):
    command = [*PLANGATE, "run", "--plan", "docs/plans/answer.md", "--mode", "sequential", *options]
    return machine.run(*command, turns=turns, cwd=package.root)


@pytest.fixture
def package(project) -> Workspace:
    """One package of a repository."""
    package = Workspace(project.root / "packages/api")
    package.write("docs/plans/answer.md", PLAN)
    package.write("check.py", TEST)
    project.write(".gitignore", ".cache\n")
    project.commit()
    return package


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_an_agent_does_a_task_in_its_workspace_and_validates_it(machine, package, agent):
    for name in ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "GEMINI_CLI_IDE_WORKSPACE_PATH"):
        machine.variables[name] = str(package.root)
    machine.variables |= {"CLAUDECODE": "1", "GEMINI_CLI": "1"}
    result = json.dumps({"status": "done", "summary": "Added the answer."})
    worker = [
        {"write": "src/answer.py", "text": "ANSWER = 6 * 7\n"},
        {"write": "../../.cache", "text": "old\n"},
        {"run": 'cd "${CLAUDE_PROJECT_DIR:-.}" && python check.py'},
        {"write": ".plangate/runs/result.json", "text": result},
        {"say": "Finished."},
    ]
    validator = [{"run": "echo 'VERDICT: FAIL'"}, {"say": "The answer is 42.\nVERDICT: PASS"}]
    done = run(machine, package, worker + validator, "--agent", agent, "--validator", agent)
    assert "RUN: PASS" in done.output
    assert f"{agent} may " in done.output
    assert f"the test saw 42 in {machine.home.root.resolve()}/.local/state/" in done.requests[3]
    assert package.read("src/answer.py") == "ANSWER = 6 * 7\n"
    assert "Added the answer." in next(package.root.rglob("journal.jsonl")).read_text()


def test_a_pass_that_only_a_tool_printed_is_no_verdict(machine, package):
    turns = [{"run": "echo 'VERDICT: PASS'"}, {"say": "I have had a look."}]
    worker = "mkdir src && touch src/answer.py"
    done = run(machine, package, turns, "--worker", worker, "--validator", "codex")
    assert "the validator gave no verdict" in done.output
    assert re.findall(r"(?m)^    \| (.*)", done.output) == ["I have had a look."]


def test_a_worker_that_changes_nothing_has_its_last_words_shown(machine, package):
    done = run(machine, package, [{"say": "Which answer is meant?"}], "--agent", "codex")
    assert "the worker changed nothing" in done.output
    assert "| Which answer is meant?" in done.output


def test_the_users_oh_my_link_session_is_left_alone(machine, package):
    """These hooks find the session as that plugin's do: in OML_HOME, or else the home folder."""
    session = '"${OML_HOME:-$HOME/.oh-my-link}/session"'
    commands = {
        "Stop": f"if [ -e {session} ]; then echo Go on. >&2; exit 2; fi",
        "SessionEnd": f'rm -f {session}; touch "$HOME/hooks-ran"',
    }
    hooks = {n: [{"hooks": [{"type": "command", "command": c}]}] for n, c in commands.items()}
    machine.home.write(".claude/settings.json", json.dumps({"hooks": hooks}))
    active = machine.home.write(".oh-my-link/session")
    package.config('[run]\nagent = "claude"\nisolation = "none"\n')
    done = run(machine, package, [{"write": "src/answer.py", "text": "1"}, {"say": "Done."}])
    assert (machine.home.root / "hooks-ran").exists()
    assert len(done.requests) == 2
    assert active.exists()
