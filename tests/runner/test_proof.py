"""What "done" needs, and what workers are told."""

import pytest

from tests.runner.support import WORK, configure, run, status, trace
from tests.support import TASKS

RESULT = f"{TASKS}/a.result.json"
SAY_FAILED = f"""echo '{{"status": "failed", "summary": "no API key"}}' >{RESULT}"""
CLAIM_DONE = f"sed s/in_progress/done/ {TASKS}/a.json >../t; cp ../t {TASKS}/a.json"


@pytest.mark.parametrize(
    ("worker", "verify", "validator", "reason"),
    [
        ("true", ..., "", "changed nothing"),
        ("touch src/a.py; cp src/a.py ../t; mv ../t src/a.py", ..., "", "changed nothing"),
        (CLAIM_DONE, ..., "", "changed nothing"),
        ("true", "true", "", "verify passed before it started"),
        ("true", "echo x >>src/a.py", "", "changed nothing"),
        (f"{WORK}; exit 3", ..., "", "the worker exited with status 3"),
        (f"{WORK}; kill -9 $$", ..., "", "killed by signal 9"),
        (f"{WORK}; {SAY_FAILED}", ..., "", 'says failed: "no API key"'),
        (f"{WORK}; echo '{{' >{RESULT}", ..., "", "a.result.json is not valid JSON"),
        (f"{WORK}; {SAY_FAILED}; echo Sorry. >>{RESULT}", ..., "", "result file says failed"),
        (WORK, ..., "echo old >src/a.py", "undone while it was being checked"),
        ("cd . && exit 127", ..., "", "the worker exited with status 127"),
        (WORK, "false", "", "verify exited with status 1"),
        (WORK, "no-such-check", "", "verify cannot be started"),
        (WORK, "true", "false", "the validator exited with status 1"),
        (WORK, ..., "echo 'VERDICT: PASS'; echo '**Verdict:** FAIL'", "verdict is FAIL"),
        (WORK, ..., r"""printf %s '{"result": "No.\nVERDICT: FAIL"}'""", "verdict is FAIL"),
    ],
)
def test_not_done(project, worker, verify, validator, reason):
    project.write("src/a.py", "old\n")
    project.task("a", verify=verify)
    configure(project, worker)
    result = run(project, "--validator", validator, "--retries", "1")
    assert (result.returncode, status(project, "a")) == (1, "failed")
    assert reason in result.stdout


@pytest.mark.parametrize(
    ("scope", "worker"),
    [
        ("src/old.py", "echo new >src/old.py; git commit -qam Work"),
        ("src/old.py", "rm src/old.py"),
        ("src/old.py", "chmod +x src/old.py"),
        ("src\\\\**\\\\*.py", "mkdir src/deep; echo x >src/deep/new.py"),
        ("lib (new)", "mkdir lib; echo x >lib/new.py"),
        ("dist/app.js (new)", "mkdir dist; echo x >dist/app.js"),
        ("dist/ (new)", "mkdir -p dist/js; echo x >dist/js/app.js"),
        (".oh-my-link/review.md (new)", "echo x >.oh-my-link/review.md"),
    ],
)
def test_any_real_change_in_scope_counts(project, scope, worker):
    project.write("src/old.py", "old\n")
    project.write(".gitignore", "dist/\n")
    project.task("a", file_scope=[scope])
    configure(project, worker)
    project.commit()
    result = run(project)
    assert "RUN: PASS" in result.stdout and "done but unverified: a" in result.stdout


@pytest.mark.parametrize("scope", ["./", "**", ".oh-my-link/"])
def test_caches_and_our_own_files_are_no_proof(project, scope):
    project.task("a", file_scope=[scope])
    configure(project, f"mkdir __pycache__; echo x >__pycache__/a.pyc; echo {{}} >{RESULT}")
    with open(project.root / "run.log", "w") as log:
        project.run("run", "--mode", "parallel", capture_output=False, stdout=log)
    assert "changed nothing" in project.read("run.log")


def test_verify_going_from_failing_to_passing_is_proof(project):
    project.task("a", verify="test -e ../deployed")
    configure(project, "touch ../deployed")
    result = run(project)
    assert (result.returncode, "  done: a" in result.stdout) == (0, True)


def test_a_result_file_from_before_is_not_believed(project):
    project.task("a")
    project.write(RESULT, '{"status": "failed"}')
    configure(project)
    assert run(project).returncode == 0


def test_a_result_file_with_a_stray_quote_still_says_done(project):
    project.task("a")
    configure(project, f"""{WORK}; echo '{{"status": "done", "summary": "a "b""}}' >{RESULT}""")
    assert run(project).returncode == 0


@pytest.mark.parametrize("pattern", ["dist/", "dist/*"])
def test_work_in_a_claimed_folder_of_ignored_files_counts(project, pattern):
    project.touch("dist/.gitkeep")
    project.task("a", file_scope=["dist/"])
    project.commit()
    project.write(".gitignore", f"{pattern}\n")
    configure(project, "echo x >dist/app.js")
    assert "RUN: PASS" in run(project).stdout


def test_caches_are_no_proof_where_all_but_source_is_ignored(project):
    project.write(".gitignore", "*\n!*/\n!*.py\n")
    project.task("a", file_scope=["src/ (new)"])
    configure(project, "mkdir src; touch src/a.pyc")
    assert "changed nothing" in run(project).stdout


def test_a_retry_hears_the_failure_and_keeps_the_earlier_work(project):
    project.task("a")
    configure(project, f"grep -q 'disk is full' || {{ {WORK}; echo disk is full; exit 1; }}")
    assert run(project, "--retries", "3").returncode == 0
    assert trace(project) == ["a", "a"]


@pytest.mark.parametrize("undone", [False, True])
def test_an_earlier_runs_work_counts_while_it_is_there(project, undone):
    project.task("a")
    configure(project, f"{WORK}; exit 1")
    run(project)
    if undone:
        (project.root / "src/a.py").unlink()
    assert run(project, "--worker", "true").returncode == undone


@pytest.mark.parametrize("first", ["true", "no-such-agent"])
def test_an_edit_between_runs_is_not_the_workers(project, first):
    project.task("a")
    configure(project, "true")
    run(project, "--worker", first)
    project.write("src/a.py", "by hand\n")
    assert run(project).returncode == 1


def test_each_lane_gets_its_own_brief(project):
    project.task("a")
    project.task("b", depends_on=["a"], title="$(touch ../run) {{id}}", locked_decisions=["D1: x"])
    summary = f"""echo '{{"status": "done", "summary": "uses port 81"}}' >{RESULT}"""
    worker = f'cat >../brief; cmp ../brief "$PLANGATE_BRIEF" || exit; {WORK}; {summary}'
    configure(project, f"echo $OML_TEAM_WORKER >../env; {worker}", validator="tee ../review")
    assert "  done: a and b" in run(project, mode="parallel").stdout
    brief, review = project.read("../brief"), project.read("../review")
    for words in ("$(touch ../run) {{id}}", "GET /health returns 200", "src/b.py", "D1: x"):
        assert words in brief and words in review
    assert "uses port 81" in brief and "Changed src/a.py" in brief and "no git command" in brief
    assert "Validate task b" in review and "Validate" not in brief
    assert trace(project, "env") == ["1"]


def test_the_template_can_be_replaced(project):
    project.task("a")
    template = "Do {{id}} for $USER.\r\n\r\nMind: {{git_rule}}\r\n\r\n{{criteria}}"
    project.write("brief.md", template.encode("utf-16"))
    configure(project, f"cat >../brief; {WORK}", worker_brief="brief.md")
    run(project)
    assert project.read("../brief") == "Do a for $USER.\n\n- GET /health returns 200"
