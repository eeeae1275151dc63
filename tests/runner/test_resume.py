"""What a second run makes of the journal and of the statuses in the task files."""

import json
import os
import re
import subprocess
import sys
import time

import pytest

from plangate import journal
from plangate.formats.ohmylink.status import Store
from tests.runner.support import (
    JOURNAL,
    WORK,
    background,
    configure,
    each,
    edit,
    files,
    run,
    status,
    trace,
    verdict,
    wait_for,
)
from tests.support import FIXTURES, TASKS, task


@pytest.fixture
def finished(project):
    project.task("a")
    configure(project)
    assert run(project).returncode == 0
    return project


@pytest.mark.parametrize(
    ("fields", "runs"),
    [
        ({"status": "done"}, 1),
        ({"status": "failed"}, 1),
        ({"status": "in_progress"}, 1),
        ({"status": "pending"}, 2),
        ({"status": "failed", "title": "Other work under the same id"}, 2),
    ],
)
def test_the_journal_and_the_file_together_decide_what_runs_again(finished, fields, runs):
    edit(finished, "a", **fields)
    assert run(finished).returncode == 0
    assert (len(trace(finished)), status(finished, "a")) == (runs, "done")


def test_a_task_put_back_needs_new_proof(finished):
    edit(finished, "a", status="pending")
    assert run(finished, "--worker", "true").returncode == 1


def test_a_failed_task_marked_done_by_hand_is_skipped(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    configure(project, f"[ $PLANGATE_ID != a ] || exit 1; {WORK}")
    run(project)
    edit(project, "a", status="done")
    assert (run(project).returncode, trace(project)) == (0, ["a", "b"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_status_is_spliced_in_and_the_rest_kept(project, encoding):
    fields = task("a", note="tiếng Việt", completion_report="mine")
    text = json.dumps(fields, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    file = project.write(f"{TASKS}/a.json", text.encode(encoding))
    configure(project)
    assert run(project).returncode == 0
    rest = re.sub(
        r',\r\n\t"(claimed|completed)_at": "[^"]+"', "", file.read_bytes().decode(encoding)
    )
    assert rest == text.replace("pending", "done")
    assert os.listdir(file.parent) == ["a.json"]


def test_the_hosts_lock_is_waited_for_and_a_stale_one_broken(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    held, stale = (project.root / f"{TASKS}/{name}.json.mutex" for name in "ab")
    held.mkdir()
    stale.mkdir()
    os.utime(stale, (0, 0))
    configure(project)
    with background(project, "--mode", "parallel") as runner:
        wait_for(lambda: (project.root / JOURNAL).exists() and '"start"' in project.read(JOURNAL))
        assert (status(project, "a"), trace(project)) == ("pending", [])
        held.rmdir()
        assert runner.wait() == 0
    assert not stale.exists()


def test_a_lock_that_a_killed_runner_held_is_not_waited_for(project, monkeypatch):
    file = project.task("a")
    die = f"with status._mutex({str(file)!r}): os._exit(0)"
    script = f"import os; from plangate.formats.ohmylink import status\n{die}"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert os.path.isdir(f"{file}.mutex")
    monkeypatch.setattr(time, "sleep", lambda _: os.path.isdir(f"{file}.mutex") and pytest.fail())
    plan = project.check().plans[0].plan
    assert Store(str(project.root), plan).write_status(plan.nodes[0], "done")


def test_a_torn_journal_still_opens(finished):
    finished.write(JOURNAL, finished.read(JOURNAL) + '\n["end"]\n{"version": 1, "event": "start')
    edit(finished, "a", status="failed")
    assert (run(finished).returncode, trace(finished)) == (0, ["a"])


@pytest.mark.parametrize("event", ["end", "a new kind"])
def test_a_newer_journal_is_refused_and_kept(finished, event):
    text = finished.read(JOURNAL) + "\n" + json.dumps({"version": 2, "event": event})
    finished.write(JOURNAL, text)
    edit(finished, "a", status="pending")
    result = run(finished)
    assert (result.returncode, "newer plangate (version 2)" in result.stderr) == (2, True)
    assert (finished.read(JOURNAL), trace(finished)) == (text, ["a"])


def test_a_stored_journal_of_version_1_is_resumed(project):
    """The sample stands for users' journals: never write it again."""
    project.copy(FIXTURES / "runner/greeter")
    project.write(JOURNAL, (FIXTURES / "runner/journal-v1.jsonl").read_bytes())
    for name in ("greet", "shout", "usage"):
        edit(project, name, status="failed")
    briefs = run(project, "--dry-run").stdout
    assert re.findall(r"Brief for the worker of (\w+)", briefs) == ["shout", "command"]
    assert "Reason: verify exited with status 1" in briefs and "Finished greet." in briefs
    assert "done but unverified: usage" in run(project).stdout
    assert (project.root / JOURNAL).with_name("0002").is_dir()


def test_the_first_journal_format_still_opens(project):
    project.task("a", status="failed")
    end = {"version": 1, "event": "end", "id": "a", "definition": "f1c0aabdcb2f7dff"}
    project.write(JOURNAL, json.dumps(end | {"state": "done"}))
    configure(project)
    assert (run(project).returncode, trace(project)) == (0, [])


def test_durations_are_known_for_what_is_still_the_same_task(finished):
    def known():
        return journal.durations(str(finished.root), finished.check(stage="replay").plans[0].plan)

    assert list(known()) == ["a"]
    edit(finished, "a", title="Other work")
    assert known() == {}


def test_check_and_waves_still_pass_after_a_run(finished):
    assert [finished.run(command).returncode for command in ("check", "waves")] == [0, 0]


@pytest.mark.parametrize(("verify", "word"), [("test -s src/a.py", "PASS"), (..., "FAIL")])
def test_a_run_of_the_first_release_that_was_killed_resumes(project, verify, word):
    """Its workers wrote to the checkout itself, and it kept no snapshots."""
    project.task("a", status="in_progress", verify=verify)
    project.write("src/a.py", "left by its worker\n")
    about = {"version": 1, "run": 1, "time": 1.0, "id": "a"}
    about["definition"] = project.check(stage="replay").plans[0].plan.nodes[0].fingerprint()
    records = [
        {"version": 1, "run": 1, "time": 1.0, "event": "run", "plan": "0" * 16},
        about | {"event": "start", "attempt": 1},
        about | {"event": "baseline", "before": "0" * 16, "verify_failed": verify is not ...},
    ]
    project.write(JOURNAL, "".join(f"\n{json.dumps(record)}" for record in records))
    configure(project, "true")
    assert verdict(run(project)) == word
    assert files(project) == {"src/a.py": b"left by its worker\n"}


def test_a_failed_task_marked_done_by_hand_is_told_that_its_change_never_landed(project):
    project.task("a")
    configure(project, f"{WORK}; exit 1")
    run(project)
    edit(project, "a", status="done")
    assert "`plangate accept a`" in run(project).stdout
    assert (project.run("accept", "a").returncode, files(project)) == (0, {"src/a.py": b"work\n"})


def test_tasks_whose_workers_gave_up_go_last_in_the_next_run(project):
    for name in "abcd":
        project.task(name)
    configure(project, each(a="true", b="true", c="true"))
    assert verdict(run(project)) == "INCOMPLETE"
    run(project)
    assert status(project, "d") == "done"


def test_a_worker_that_stands_by_its_held_change_has_not_given_up(project):
    project.write("LICENSE", "text\n")
    for name in "abc":
        project.task(name)
    configure(project, 'mkdir -p src; echo work >"src/$PLANGATE_ID.py"; rm -f LICENSE')
    run(project)
    printed = run(project).stdout
    assert "gave up" not in printed
    assert "kept, and not in the checkout: LICENSE (deleted) and src/a.py" in printed
