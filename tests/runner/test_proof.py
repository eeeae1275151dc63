"""What "done" needs, and when a done task counts as verified."""

import pytest

from tests.runner.support import (
    RESULT,
    WORK,
    after,
    configure,
    diff,
    each,
    edit,
    files,
    hear,
    run,
    say,
    states,
    status,
    summary,
    trace,
    verdict,
)
from tests.support import TASKS

SAY_FAILED = f"""echo '{{"status": "failed", "summary": "no API key"}}' >{RESULT}"""


def outcomes(project, cases: dict, **settings) -> dict:
    """One run, with a task for each case: a worker's shell, and further fields of the task."""
    shells = {}
    for number, (shell, fields) in enumerate(cases.values()):
        shells[f"t{number:02}"] = shell
        project.task(f"t{number:02}", **fields)
    configure(project, each(**shells), **settings)
    verdict(run(project))
    found = states(project)
    return {case: found[name] for case, name in zip(cases, shells, strict=True)}


@pytest.mark.parametrize(
    ("worker", "verify", "reason"),
    [
        ("touch src/a.py; cp src/a.py t; mv t src/a.py", ..., "changed nothing"),
        (f"sed -i s/pending/done/ {TASKS}/a.json", ..., "changed nothing"),
        ("true", "true", "changed nothing"),
        ("echo x >other.txt", ..., "nothing in its scope"),
        ("echo x >other.txt", "true", "nothing in its scope"),
        (f"{WORK}; exit 3", "true", "the worker exited with status 3"),
        (f"{WORK}; kill -9 $$", ..., "killed by signal 9"),
        (f"{WORK}; {SAY_FAILED}", ..., 'says "failed": "no API key"'),
        (f"{WORK}; echo '{{' >{RESULT}", ..., "a.result.json is not valid JSON"),
        (f"{WORK}; {SAY_FAILED}; echo Sorry. >>{RESULT}", ..., 'file says "failed"'),
        ("cd . && exit 127", ..., "the worker exited with status 127"),
        (f"{WORK}; echo All done.", "false", "verify exited with status 1"),
        (WORK, "no-such-check", "verify cannot be started"),
    ],
)
def test_a_task_that_is_not_done_leaves_nothing(project, worker, verify, reason):
    project.write("src/a.py", "old\n")
    project.task("a", verify=verify)
    configure(project, worker)
    result = run(project)
    assert (verdict(result), status(project, "a")) == ("FAIL", "failed")
    assert reason in summary(result)
    assert "`plangate run a`" in summary(result)
    assert files(project) == {"src/a.py": b"old\n"}


def test_a_result_file_must_say_done(project):
    said = [
        *(f'"status": "{word}"' for word in ("partial", "not done", "done, but", "in_progress")),
        '"status": ""',
        '"status": false',
        '"status": null',
        '"success": false',
        '"Status": "failed"',
        '"result": {"status": "done"}',
    ]
    write = f"{WORK}; echo '{{%s}}' >{TASKS}/$PLANGATE_ID.result.json"
    found = outcomes(project, {text: (write % text, {}) for text in said})
    assert [text for text in said if found[text]["state"] != "failed"] == []


def test_a_result_file_from_before_is_not_believed(project):
    project.task("a")
    project.write(RESULT, '{"status": "failed"}')
    configure(project, f"git reset -q --hard; {WORK}")
    assert verdict(run(project)) == "PASS"


def test_a_result_file_with_a_stray_quote_still_says_done(project):
    project.task("a")
    configure(project, f"""{WORK}; echo '{{"status": "done", "summary": "a "b""}}' >{RESULT}""")
    assert verdict(run(project)) == "PASS"


def test_any_real_change_in_scope_counts(project):
    project.touch("edited.py", "deleted.py", "run.sh", "out/.gitkeep")
    project.commit()
    project.write(".gitignore", "dist/\nbuild/\nout/*\n*.pb.go\n.env\n")
    cases = {
        "edited.py": "echo new >edited.py; git commit -qam Work",
        "deleted.py": "rm deleted.py",
        "run.sh": "chmod +x run.sh",
        "deep\\**\\*.py (new)": "mkdir -p deep/er; echo x >deep/er/new.py",
        "lib (new)": "mkdir lib; echo x >lib/new.py",
        "dist/app.js (new)": "mkdir -p dist; echo x >dist/app.js",
        "build/ (new)": "mkdir -p build/js; echo x >build/js/app.js",
        "out/": "echo x >out/app.js",
        "gen/*.pb.go (new)": "mkdir gen; echo x >gen/api.pb.go",
        ".env (new)": "echo x >.env",
        ".oh-my-link/review.md (new)": "echo x >.oh-my-link/review.md",
    }
    found = outcomes(project, {s: (w, {"file_scope": [s]}) for s, w in cases.items()})
    assert [scope for scope in cases if found[scope]["state"] != "done"] == []
    assert [scope for scope in cases if not found[scope]["landed"]] == []


@pytest.mark.parametrize("scope", ["./", "**", ".oh-my-link/"])
def test_caches_and_our_own_files_are_no_proof(project, scope):
    project.task("a", file_scope=[scope])
    done = f"""echo '{{"status": "done"}}' >{RESULT}"""
    configure(project, f"mkdir __pycache__; echo x >__pycache__/a.pyc; {done}", isolation="none")
    with open(project.root / "run.log", "w") as log:
        run(project, capture_output=False, stdout=log)
    assert "changed nothing" in project.read("run.log")


def test_caches_are_no_proof_where_all_but_source_is_ignored(project):
    project.write(".gitignore", "*\n!*/\n!*.py\n")
    project.task("a", file_scope=["src/ (new)"])
    configure(project, "mkdir src; touch src/a.pyc")
    assert "changed nothing" in summary(run(project))


def test_a_change_elsewhere_that_mends_verify_is_proof(project):
    project.task("a", verify="test -e right.txt")
    configure(project, "touch right.txt")
    result = run(project)
    assert verdict(result) == "CONDITIONAL"
    assert "  done: a" in summary(result)


def test_only_a_check_that_went_from_failing_to_passing_verifies(project):
    cases = {
        "mended": (WORK, {"verify": "test -s src/t00.py"}),
        "green all along": (WORK, {"verify": "true"}),
        "no check": (WORK, {}),
    }
    found = outcomes(project, cases)
    assert [task["verified"] for task in found.values()] == [True, False, False]
    assert "passed before" in found["green all along"]["reason"]
    assert "no check" in found["no check"]["reason"]


def test_a_check_proves_only_what_its_tests_prove(project):
    failing = "(echo '1 failed, 2 passed in 0.1s'; exit 1)"
    empty = "echo 'test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; 4 filtered out'"
    checks = {
        "piped": f"{failing} 2>&1 | tail -1",
        "no test": f"test -e src/t01.py && {empty}",
        "searched": "(cat src/t02.py; exit 1) | grep -q work",
    }
    found = outcomes(project, {name: (WORK, {"verify": check}) for name, check in checks.items()})
    assert found["piped"]["state"] == "failed"
    assert not found["no test"]["verified"]
    assert found["searched"]["verified"]


@pytest.mark.parametrize("effort", ["true", "touch scratch.txt"])
def test_a_siblings_work_is_not_a_lazy_tasks_proof(project, effort):
    for name in ("busy", "lazy"):
        project.task(name, verify="test -s src/busy.py")
    lazy = f"{say('lazy')}; {after('busy')}; {effort}"
    configure(project, each(busy=f"{hear('lazy')}; {WORK}", lazy=lazy))
    assert verdict(run(project, mode="parallel")) == "FAIL"
    assert (status(project, "busy"), status(project, "lazy")) == ("done", "failed")


def test_a_retry_hears_the_failure_and_starts_from_the_earlier_work(project):
    project.task("a")
    configure(project, f"{WORK}; grep -q 'out of ideas' || {{ echo out of ideas; exit 1; }}")
    assert verdict(run(project, "--retries", "3")) == "PASS"
    assert (trace(project), project.read("src/a.py")) == (["a", "a"], "work\nwork\n")


@pytest.mark.parametrize(("verify", "word"), [(..., "FAIL"), ("test -s src/a.py", "PASS")])
def test_adding_nothing_to_a_failed_attempt_needs_a_check(project, verify, word):
    project.task("a", verify=verify)
    configure(project, f"{WORK}; exit 1")
    run(project)
    assert verdict(run(project, "--worker", "echo Try again later.")) == word


def test_a_failed_attempt_does_not_become_done_by_way_of_a_usage_limit(project):
    project.task("a")
    configure(project, f"{WORK}; exit 1")
    run(project)
    limited = "--worker", "echo Try again later."
    assert verdict(run(project, *limited, "--retries", "2")) == "INCOMPLETE"
    assert verdict(run(project, *limited)) == "FAIL"


def test_an_edit_between_runs_is_not_the_workers(project):
    project.task("a")
    configure(project, "true")
    run(project)
    project.write("src/a.py", "by hand\n")
    assert verdict(run(project)) == "FAIL"


def test_a_task_whose_scope_was_wrong_finishes_once_that_is_mended(project):
    project.task("a")
    configure(project, "grep -q usage README.rst || echo usage >>README.rst")
    assert "`plangate accept a`" in summary(run(project))
    edit(project, "a", file_scope=["README.rst (new)"])
    assert verdict(run(project)) == "PASS"
    assert project.read("README.rst") == "usage\n"


def test_a_declared_file_that_never_appeared_is_named(project):
    project.task("a", file_scope=["src/a.py (new)", "tests/test_a.py (new)"])
    configure(project)
    assert "tests/test_a.py" in summary(run(project))


def test_three_idle_workers_stop_the_run_and_their_tasks_stay_pending(project):
    for name in "abcdef":
        project.task(name)
    configure(project, "echo Out of credit.; exit 1", retries=1)
    result = run(project)
    assert (verdict(result), len(trace(project))) == ("INCOMPLETE", 3)
    assert "Out of credit." in summary(result)
    assert {status(project, name) for name in "abcdef"} == {"pending"}


def test_failures_that_changed_something_do_not_stop_the_run(project):
    for name in "abcd":
        project.task(name)
    configure(project, f"{WORK}; exit 1")
    assert (verdict(run(project)), len(trace(project))) == ("FAIL", 4)


def test_only_a_plain_pass_from_the_validator_is_one(project):
    answers = [
        "true",
        "echo Looks fine to me.",
        "echo '## VERDICT: REQUEST_CHANGES'",
        "echo VERDICT: REJECTED",
        "echo Verdict: NOT PASSED",
        "echo The verdict is FAIL.",
        "echo VERDICT: PASS; exit 1",
        "echo VERDICT: PASS with reservations",
        "echo 'VERDICT: PASS (tests not run)'",
        "echo VERDICT: CONDITIONAL PASS",
        "echo VERDICT: PASS; echo '**Verdict:** FAIL'",
        "echo VERDICT: FAIL; echo Once mended I would say VERDICT: PASS.",
        "echo VERDICT: REJECTED; echo VERDICT: PASS",
        "echo I cannot give VERDICT: PASS",
        r"""printf %s '{"result": "No.\nVERDICT: FAIL"}'""",
        "cat",  # the brief names both verdicts
        "echo VERDICT: PASS",
        "cat; echo '**VERDICT: PASS**'",
    ]
    validator = each(**{f"t{number:02}": answer for number, answer in enumerate(answers)})
    found = outcomes(project, dict.fromkeys(answers, (WORK, {})), validator=validator)
    assert [answer for answer in answers if found[answer]["state"] == "done"] == answers[-2:]
    assert [answer for answer in answers if found[answer]["verified"]] == answers[-2:]


def test_what_the_validator_changes_is_thrown_away(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    meddle = "grep -q work src/$PLANGATE_ID.py && git stash -qu && touch review.txt"
    configure(project, validator=f"{meddle} && echo VERDICT: PASS")
    assert verdict(run(project)) == "PASS"
    assert files(project) == {"src/a.py": b"work\n", "src/b.py": b"work\n"}


def test_a_rejected_change_is_kept_and_not_landed(project):
    project.task("a")
    configure(project, validator="rm -r src; echo VERDICT: FAIL")
    assert (verdict(run(project)), files(project)) == ("FAIL", {})
    assert "+work" in diff(project, "a")


def test_a_validator_that_cannot_start_leaves_the_work_to_be_checked_later(project):
    project.task("a")
    configure(project, validator=["no-such-reviewer"])
    assert (run(project).returncode, status(project, "a")) == (2, "pending")
    assert verdict(run(project, "--worker", "true", "--validator", "echo VERDICT: PASS")) == "PASS"
