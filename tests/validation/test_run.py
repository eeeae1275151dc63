"""`plangate run platforms`, with real processes."""

import json
import os
import shutil
import signal
import subprocess
import time

import jsonschema
import pytest

from plangate.syntax import schema
from tests.support import PLANGATE, Workspace
from tests.validation.support import STACK, evidence, manifest, report, stack, started, verdicts

P, C, F, B, X = "PASS", "CONDITIONAL", "FAIL", "BLOCKED", "INCOMPLETE"


def run(project, *arguments, mode="parallel"):
    done = project.run("run", "platforms", *arguments, "--mode", mode)
    assert done.returncode in (0, 1, 2), done.stderr
    return done


def start(project, *arguments):
    command = [*PLANGATE, "run", "platforms", "--mode", "parallel", *arguments]
    return subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True)


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def reason(project, name):
    return next(each["reason"] for each in report(project)["platforms"] if each["name"] == name)


@pytest.mark.parametrize(
    ("acts", "platforms", "waves", "overall"),
    [
        ({}, [P, P, P, P, P], [P, P, P], P),
        ({"db": C}, [C, P, P, P, P], [C, P, P], C),
        ({"db": F}, [F, P, B, B, B], [F, B, B], F),
        ({"design": F, "db": C}, [C, F, B, B, B], [F, B, B], F),
        ({"api": C}, [P, P, C, P, P], [P, C, P], C),
        ({"api": F}, [P, P, F, B, B], [P, F, B], F),
        ({"web": F}, [P, P, P, F, P], [P, P, F], F),
        ({"db": "crash", "design": F}, [X, F, B, B, B], [X, B, B], X),
    ],
)
def test_the_blocking_matrix_and_the_verdict_tables(project, acts, platforms, waves, overall):
    stack(project, **acts)
    done = run(project)
    assert verdicts(project) == dict(zip(STACK, platforms, strict=True))
    assert [wave["verdict"] for wave in report(project)["waves"]] == waves
    assert done.returncode == (overall in (F, X))
    assert f"\n**Overall verdict:** {overall}\n" in project.read(
        "e2e-evidence/coordinated-report.md"
    )
    assert set(started(project)) == {name for name, v in verdicts(project).items() if v != B}
    jsonschema.validate(report(project), json.loads(schema.source("coordinated-report")))
    assert ("CONDITIONAL after" in done.stdout) == (C in platforms)


def test_a_wave_runs_at_once_and_ends_before_the_next(project):
    stack(
        project,
        db="meet=design PASS",
        design="meet=db PASS",
        web="meet=ios PASS",
        ios="meet=web PASS",
    )
    assert run(project, "--timeout", "60s").returncode == 0
    assert started(project)[2] == "api"


def test_eagerly_only_dependants_are_blocked_and_audit_agrees(project):
    stack(project, design=F)
    run(project, "--schedule", "eager")
    assert list(verdicts(project).values()) == [P, F, P, P, P]
    assert project.run("audit").returncode == 1
    assert list(verdicts(project).values()) == [P, F, P, P, P]


@pytest.mark.parametrize(
    ("acts", "fields", "verdict", "why"),
    [
        ("PASS crash", {}, X, "killed by signal 9"),
        ("hang", {"timeout": "200ms"}, X, "timed out after 0.2 s"),
        ("exit=0", {}, X, "no report.md"),
        ("exit=3", {}, X, "status 3, and there is no report.md"),
        ("write=report.md", {}, X, "has no result for the journey"),
        ("write=step-01-a.txt echo", {}, X, "has no result for the journey"),
        ("", {"command": ["./no-such-program"]}, X, "cannot be started"),
        ("PASS exit=1", {}, F, "says PASS, but the command exited with status 1"),
        ("PASS remove=step-01-brief.txt", {}, F, "missing: step-01-brief.txt"),
        ("exit=4", {"verdict_from": "exit-code"}, F, "status 4"),
        ("crash", {"verdict_from": "exit-code"}, X, "killed by signal 9"),
    ],
)
def test_a_validator_that_does_not_deliver_blocks_the_rest(project, acts, fields, verdict, why):
    manifest(project, "db", *acts.split(), **fields)
    manifest(project, "api")
    evidence(project, "db")  # from an earlier run, which must not save it
    assert run(project).returncode == 1
    assert verdicts(project) == {"db": verdict, "api": B}
    assert why in reason(project, "db")
    assert report(project)["platforms"][1]["blocked_by"] == ["db"]


def test_earlier_evidence_is_kept_aside(project):
    stack(project, db=F)
    evidence(project, "web")
    assert (
        "Moved earlier evidence to .plangate/runs/platforms/0001/previous/" in run(project).stdout
    )
    kept = ".plangate/runs/platforms/0001/previous/e2e-evidence/web/step-01-users.txt"
    assert project.read(kept) == "3 users\n"
    assert not (project.root / "e2e-evidence/web").exists()


def test_an_earlier_report_on_all_platforms_is_moved_aside_too(project):
    manifest(project, "db")
    project.write("e2e-evidence/Report.md", "**Overall verdict:** FAIL")
    assert run(project).returncode == 0


def test_evidence_that_a_validator_brings_back_is_stale(project):
    manifest(project, "db", "restore=old")
    evidence(project, "db")
    shutil.move(project.root / "e2e-evidence/db", project.root / "old")
    assert run(project).returncode == 0
    shutil.copytree(project.root / "e2e-evidence/db", project.root / "old", dirs_exist_ok=True)
    assert run(project).returncode == 1
    assert "stale" in reason(project, "db")


def test_a_plain_command_has_its_output_as_evidence(project):
    command = "echo out; echo 'Verdict: FAIL step-09-x.png' >&2"
    manifest(project, "cli", command=command, verdict_from="exit-code", journeys=...)
    assert run(project).returncode == 0
    kept = project.read("e2e-evidence/cli/step-01-command-output.log")
    assert kept.startswith(f"$ {command}\nout\nVerdict: FAIL")
    assert kept.endswith("exited with status 0.\n")
    assert report(project)["findings"] == []


def test_the_brief_has_the_journeys_and_the_real_upstream_results(project):
    stack(project, db="users=3 CONDITIONAL")
    manifest(project, "web", "users=2", "PASS", member="Agent D")
    done = run(project, "web")
    brief = project.read("e2e-evidence/web/step-01-brief.txt")
    for expected in (
        "**Platform:** web\n**Wave:** 2\n**Role:** web-validator\n**Member:** Agent D",
        "**Dependency context:** db is CONDITIONAL and api is PASS",
        "**Evidence Directory:** e2e-evidence/web/",
        "It observed user_count = 3",
        "It reported: All of api was looked at.",
        "### List users\nAcceptance criteria:\n- GET /users returns 200",
    ):
        assert expected in brief
    assert "bundle.json" not in brief
    assert "user_count  MISMATCH (db: 3, web: 2)" in done.stdout
    assert (started(project), report(project)["left_out"]) == (
        ["db", "api", "web"],
        ["design", "ios"],
    )


def test_a_dry_run_shows_briefs_and_touches_nothing(project):
    manifest(project, "web", bundle=True)
    assert "Write bundle.json" in project.run("run", "--dry-run").stdout
    assert sorted(os.listdir(project.root)) == [".plangate"]
    assert os.listdir(project.root / ".plangate") == ["platforms"]


@pytest.mark.parametrize(
    "act",
    [
        "write=../db/step-01-brief.txt",
        "write=../db/issues/a.md",
        "remove=../db/plangate-stamp.json",
    ],
)
def test_a_change_to_finished_evidence_is_caught(project, act):
    stack(project, api=f"{act} PASS")
    assert run(project).returncode == 1
    assert "while api ran" in reason(project, "db")
    assert "web" not in started(project)
    assert (project.run("audit").returncode, verdicts(project)["db"]) == (1, F)


def test_evidence_planted_for_a_later_platform_does_not_count(project):
    evidence(project, "planted")
    manifest(
        project,
        "db",
        command="cp -r e2e-evidence/planted e2e-evidence/api",
        verdict_from="exit-code",
    )
    manifest(project, "api", "exit=0")
    run(project)
    assert verdicts(project) == {"db": P, "api": X}


def test_a_person_gets_the_brief_and_is_waited_for(project):
    manifest(project, "design", command=..., manual=True, member="The designer")
    with start(project, "--wait") as process:
        wait_for((project.root / "e2e-evidence/design/plangate-stamp.json").exists)
        evidence(project, "design", "PASS | FAIL")
        time.sleep(1.5)
        assert process.poll() is None
        evidence(project, "design", C)
        output = process.communicate(timeout=90)[0]
    assert "GET /users returns 200" in output
    assert "for The designer to write e2e-evidence/design/report.md" in output
    assert (process.returncode, verdicts(project)) == (0, {"design": C})
    # With nobody to make it again, it stays for as long as it is current.
    assert run(project).returncode == 0
    project.write("app.py", "new")
    project.commit()
    assert run(project).returncode == 1


def test_a_person_who_never_reports_times_out(project):
    manifest(project, "design", command=..., manual=True, timeout="100ms")
    assert run(project, "--wait").returncode == 1
    assert "timed out" in reason(project, "design")


def test_with_no_terminal_nobody_is_waited_for(project):
    project.write("schema.sql", "CREATE TABLE t (id int);")
    project.run("init")
    assert (run(project).returncode, verdicts(project)) == (1, {"db": X})
    assert "add --wait" in reason(project, "db")


def check(project, command, name="cli"):
    manifest(project, name, command=command, verdict_from="exit-code", journeys=...)


@pytest.mark.parametrize(
    ("command", "verdict", "why"),
    [
        ('python -B -m unittest 2>&1 | tee "$PLANGATE_EVIDENCE_DIR/step-02-a.log"', F, "status 1"),
        ("echo '1 failed in 0.1s'", F, "1 failed"),
        ("echo 'no tests ran in 0.1s'", X, "ran no test"),
        ("echo '<testsuite/>' > junit.xml", X, "ran no test"),
        ("echo '2 skipped in 0.1s'", X, "skipped every test"),
        ("yes | head -1", X, "cut off by head"),
    ],
)
def test_a_command_passes_only_by_what_it_proves(project, command, verdict, why):
    failing = "import unittest\nclass A(unittest.TestCase):\n  def test_a(self): self.fail()"
    project.write("test_a.py", failing)
    check(project, command)
    run(project)
    assert verdicts(project) == {"cli": verdict}
    assert why in reason(project, "cli")


def test_a_platform_is_not_judged_by_its_neighbours_results(project):
    project.write(
        "a.sh", "until [ -e b-began ]; do sleep .02; done; echo '<testsuite/>' >junit.xml"
    )
    check(project, "sh a.sh", "a")
    check(project, "touch b-began; until [ -s ./juni?.xm? ]; do sleep .02; done", "b")
    run(project)
    assert verdicts(project)["b"] == P


def test_saved_and_printed_output_has_no_secret(project, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "hunter2-hunter2")
    project.write("show.sh", "echo denied $SHOP_TOKEN; printf '\\033[1mghp_%020d' 0; exit 1")
    check(project, 'sh show.sh | tee "$PLANGATE_EVIDENCE_DIR/step-02-copy.log"')
    printed = run(project).stdout
    saved = [path.read_text() for path in (project.root / "e2e-evidence").rglob("*.*")]
    assert "denied ***" in printed
    assert [text for text in (printed, *saved) if "hunter2" in text or "ghp_" in text] == []


def test_no_text_that_a_validator_leaves_has_a_secret(project, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "hunter2&hunter2")
    monkeypatch.setenv("DB_PASSWORD", "password")
    project.write("out/report.md", "It sent hunter2&hunter2 along.\n\nReset password token: PASS")
    project.write("out/step-01-a.json", '{"access_token": "hunter2abcdef012", "url": "http://a"}')
    case = "<testcase name='a'><system-out>token=hunter2&amp;hunter2</system-out></testcase>"
    project.write("out/junit.xml", f"<testsuite>{case}</testsuite>")
    journeys = [{"name": "Reset password token", "acceptance_criteria": ["It returns 200"]}]
    command = 'echo "$SHOP_TOKEN"; mv out/* "$PLANGATE_EVIDENCE_DIR"'
    manifest(project, "api", command=command, journeys=journeys)
    assert run(project).returncode == 0
    left = [*project.root.glob("e2e-evidence/**/*.*"), *project.root.glob(".plangate/**/*.log")]
    assert [path.name for path in left if "hunter2" in path.read_text()] == []
    assert json.loads(project.read("e2e-evidence/api/step-01-a.json"))["access_token"] == "***"


def test_an_audit_copies_no_secret_into_its_report(project, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "hunter2_hunter2")
    body = "It was sent hunter2_hunter2 and refused."
    evidence(project, "api", "PASS (with hunter2_hunter2)", body, sent="hunter2_hunter2")
    printed = project.run("audit").stdout
    written = [path.read_text() for path in project.root.glob("e2e-evidence/coordinated-*")]
    assert len(written) == 2
    assert [text for text in (printed, *written) if "hunter2" in text] == []


def test_an_interrupted_run_is_incomplete(project):
    stack(project, api="PASS hang")
    with start(project) as process:
        wait_for((project.root / "e2e-evidence/api/report.md").exists)
        assert json.loads(project.run("audit", "--format", "json").stdout)["verdict"] == X
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=90)
    assert process.returncode == 143
    assert list(verdicts(project).values()) == [P, P, X, B, B]


def test_alone_needs_upstream_evidence_and_leaves_it_as_it_is(project):
    stack(project)
    assert run(project, "API", "--alone").returncode == 1
    assert (verdicts(project), started(project)) == ({"db": X, "api": B}, [])
    evidence(project, "db")
    assert run(project, "api", "--alone").returncode == 0
    assert started(project) == ["api"]
    assert len(os.listdir(project.root / "e2e-evidence/db")) == 3


@pytest.mark.parametrize("acts", [{}, {"db": "PASS crash"}, {"design": F}, {"api": "PASS exit=1"}])
def test_separate_checkouts_give_the_verdicts_of_one_run(project, tmp_path, acts):
    stack(project, **acts)
    (project.root / ".plangate/platforms/ios.yaml").unlink()
    project.commit()
    artifacts = Workspace(tmp_path / "artifacts")

    def checkout(name):
        project.git("clone", "-q", ".", str(tmp_path / name))
        clone = Workspace(tmp_path / name)
        clone.copy(artifacts.root)  # which loses the modification times
        return clone

    for name in STACK[:4]:
        job = checkout(name)
        status = run(job, name, "--alone", mode="sequential").returncode
        assert status == (verdicts(job)[name] != P)
        Workspace(artifacts.root / "e2e-evidence" / name).copy(job.root / "e2e-evidence" / name)
    final = checkout("final")
    assert final.run("audit").returncode == run(project).returncode
    assert verdicts(final) == verdicts(project)


def test_if_changed_skips_only_what_has_passed_on_this_tree(project):
    manifest(project, "db")
    project.write(".gitignore", "*.cache\n")

    def runs(*arguments):
        before = len(started(project))
        done = run(project, "--if-changed", *arguments)
        assert ("Skipped" in done.stdout) == (len(started(project)) == before)
        return "Skipped" not in done.stdout

    assert runs()
    project.write("a.cache", "ignored")
    assert not runs()
    project.write("src/app.py", "new")
    assert runs()
    assert runs("--build", "1.0")
    project.write("src/app.py", "newer")
    assert not runs("--build", "1.0")
    assert runs("--build", "1.1")
    manifest(project, "db", F)
    assert runs("--build", "1.1")
    assert runs("--build", "1.1")


def test_if_changed_sees_the_whole_repository(project):
    project.write("shared/flag", "good")
    package = Workspace(project.root / "app")
    check(package, "grep -q good ../shared/flag && date +%N > generated.txt")
    project.commit()
    run(package, "--if-changed")
    assert "Skipped" in run(package, "--if-changed").stdout
    project.write("shared/flag", "bad")
    assert run(package, "--if-changed").returncode == 1


def test_a_pass_of_some_platforms_skips_no_others(project):
    stack(project)
    run(project, "db")
    assert "Skipped" in run(project, "db", "--if-changed").stdout
    assert "Skipped" not in run(project, "--if-changed").stdout


def test_the_estimate_comes_from_the_last_run(project):
    manifest(project, "db")
    assert "Estimate" not in project.run("waves").stdout
    run(project)
    [plan] = json.loads(project.run("waves", "--format", "json").stdout)["plans"]
    assert plan["estimate"]["waves"] == report(project)["platforms"][0]["seconds"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("platforms", "Gate 3 needs an answer"),
        ("platforms apo --mode parallel", "did you mean api?"),
        ("platforms --alone --mode parallel", "--alone needs"),
        ("platforms --retries 2 --mode parallel", "--retries is for tasks"),
        ("tasks --if-changed", "is for `plangate run platforms`"),
    ],
)
def test_bad_usage_starts_nothing(project, arguments, message):
    stack(project)
    done = project.run("run", *arguments.split())
    assert (done.returncode, started(project)) == (2, [])
    assert message in done.stderr


def test_with_neither_word_tasks_run_first_and_only_beside_sound_manifests(project):
    project.task("task-01")
    worker = "echo task >> $PLANGATE_CHECKOUT/../started; mkdir -p src; echo x > src/task-01.py"
    manifest(project, "db", depends_on=["nothing"])
    assert project.run("run", "--mode", "parallel", "--worker", worker).returncode == 1
    manifest(project, "db")
    assert project.run("run", "--mode", "parallel", "--worker", worker).returncode == 0
    assert started(project) == ["task", "db"]


def test_an_unsafe_folder_is_never_moved(project):
    project.write("src/app.py", "mine")
    manifest(project, "db", evidence_dir="src")
    assert run(project).returncode == 1
    project.config('[rules]\nunsafe-path = "off"\n')
    assert run(project).returncode == 2
    assert (project.read("src/app.py"), started(project)) == ("mine", [])


def test_a_fact_from_far_upstream_is_told_and_compared(project):
    for number, acts in enumerate(["PASS users=3", "PASS users=3", "PASS", "PASS users=2"]):
        needs = [f"p{number - 1}"] if number else []
        manifest(project, f"p{number}", *acts.split(), depends_on=needs)
    assert "p3: CONDITIONAL" in run(project).stdout.replace("  ", ": ")
    assert "It observed user_count = 3" in project.read("e2e-evidence/p3/step-01-brief.txt")


def test_a_warning_reaches_the_end_of_a_long_chain(project):
    for number in range(22):
        needs = [f"p{number - 1}"] if number else []
        manifest(project, f"p{number}", "PASS" if number else "CONDITIONAL", depends_on=needs)
    run(project)
    assert "p0 is CONDITIONAL" in project.read("e2e-evidence/p21/step-01-brief.txt")


def test_the_brief_of_a_long_chain_tells_of_the_nearest_platforms(project):
    for number in range(25):
        manifest(project, f"p{number}", depends_on=[f"p{number - 1}"] if number else [])
    last = run(project, "--dry-run").stdout.rpartition("## Upstream Context")[2]
    told = [number for number in range(25) if f"p{number} has not run." in last]
    assert told == list(range(4, 24))
