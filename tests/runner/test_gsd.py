import pytest

from tests.formats.gsd_plans import PHASE, plan
from tests.runner.plans import Gsd, done, ready, step
from tests.runner.support import WORK, configure, run, states, trace, verdict

SUMMARY = f"{PHASE}/03-01-SUMMARY.md"
SUMMARISE = f"{WORK}; echo 'In my own words.' > {SUMMARY}"
LOOK = step("Look at the page", kind="checkpoint:human-verify")
DECIDE = step("Pick a provider", kind="checkpoint:decision")


def verify(project, *commands, name="Build it") -> str:
    plan(project, "03-01", body=step(name, *commands))
    return ready(project)["03-01"].verify


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a &amp;&amp; b 2&gt;&amp;1", "a && b 2>&1"),
        ("a && grep '&amp;' b", "a && grep '&amp;' b"),
        ("curl 'x?a=1&copy=2'", "curl 'x?a=1&copy=2'"),
        ("`npm test`", "npm test"),
        ("\n```bash\nnpm test\n```\n", "npm test"),
        ("<![CDATA[a && b]]>", "a && b"),
        ("MISSING — Wave 0 must create tests/a.py first", ""),
        ("Open the page and look", ""),
        ("cd /home/kim/shop && npm test", "npm test"),
    ],
)
def test_what_an_automated_element_means(project, written, meant):
    assert verify(project, written) == meant


@pytest.mark.parametrize(
    ("commands", "passes"),
    [
        (["false", "true"], False),
        (["true", "false"], False),
        (["exit 0", "false"], False),
        (["cd .planning", "test -d .planning"], True),
        (["cd .planning\ntest -d phases"], True),
        (["false\ntrue"], False),
        (["false\nfalse || true\ntest 1"], False),
        (["# why\ntrue # because\ntest 1 &&\n  test \\\n 2", "true"], True),
        (['test "a\nb" != ""\ntrue'], True),
        (["for a in 1 2; do\ntest $a\ndone", "true"], True),
        (["[[ -d .planning ]]", "test -d .planning"], True),
    ],
)
def test_the_verify_passes_only_if_every_command_does(project, commands, passes):
    plan(project, "03-01", body=step("Build it", *commands))
    configure(project, WORK)
    assert run(project).returncode == (0 if passes else 1)


def test_the_failing_step_is_named_and_the_script_is_shown_as_written(project):
    verify(project, "test -f none.txt\necho done")
    configure(project, WORK)
    shown = run(project).stdout
    assert "    | test -f none.txt\n    | echo done\n" in shown
    assert 'verify had a step that exited 1: "test -f none.txt"' in shown


@pytest.mark.parametrize(
    "script",
    [
        "mv mine.cfg saved && test -d src && mv saved mine.cfg",
        "cp mine.cfg saved; echo a >mine.cfg; cd src; cd ..; cp saved mine.cfg",
        "cd src && touch mine.cfg\nrm -f mine.cfg 2>/dev/null",
    ],
)
def test_a_check_that_moves_files_is_not_made_to_fail_before_the_change(project, script):
    project.write("mine.cfg", "mine")
    verify(project, script)
    configure(project, WORK)
    assert "verify moves or deletes files, so it was not tried" in run(project).stdout
    assert project.read("mine.cfg") == "mine"


@pytest.mark.parametrize(
    "damage", ["mv ./mine.cfg saved", "cp mine.cfg saved && echo other >mine.cfg"]
)
def test_a_file_that_a_failing_check_does_not_put_back_is_named_and_kept(project, damage):
    project.write("mine.cfg", "my settings\n")
    verify(project, f"{damage} && false && mv saved mine.cfg")
    configure(project, WORK)
    said = run(project).stdout
    advice = said.partition("failed, and left mine.cfg changed or gone; `")[2].partition("`")[0]
    assert "\n-my settings\n" in project.run(*advice.split()[1:]).stdout


def test_a_check_that_only_deletes_temporary_files_can_verify(project):
    verify(project, 'out=$(mktemp); ls src >"$out"; test -s "$out"; rm -f "$out"')
    configure(project, WORK)
    assert "unverified" not in run(project).stdout


def test_a_check_that_only_prints_its_failure_fails(project):
    verify(project, "test -f none.txt && echo PASS || echo FAIL")
    configure(project, WORK)
    ran = run(project)
    assert ran.returncode == 1
    assert 'verify gave its own result as a failure: "test -f none.txt' in ran.stdout


def test_a_check_that_is_meant_to_fail_is_left_out(project):
    assert verify(project, "pytest", name="Task 1 (RED): tests") == ""


def test_a_verify_in_prose_or_in_an_action_is_no_command(project):
    body = '<task type="auto"><action><automated>a</automated></action><verify>b</verify></task>'
    plan(project, "03-01", body=body)
    assert ready(project)["03-01"].verify == ""


def test_gate_3_shows_every_line(project):
    verify(project, "make one", 'python -c "\nprint(2)\n"')
    shown = run(project, "--dry-run").stdout
    assert '    | (make one) &&\n    | (python -c "\n    | print(2)\n    | ")\n' in shown


def test_the_brief_has_the_plan_and_its_documents(project):
    project.touch(".planning/STATE.md", f"{PHASE}/03-CONTEXT.md")
    plan(project, "03-01", body="<action>Use a trie.</action>" + step("Build") + LOOK)
    shown = run(project, "--dry-run").stdout
    assert "Use a trie." in shown
    assert f"- .planning/STATE.md\n  - {PHASE}/03-CONTEXT.md" in shown
    assert "Look at the page" not in shown


@pytest.mark.parametrize("isolation", ["workspace", "none"])
def test_the_workers_own_summary_is_the_record(project, isolation):
    plan(project, "03-01")
    configure(project, SUMMARISE, isolation=isolation)
    assert verdict(run(project)) == "PASS"
    assert project.read(SUMMARY) == "In my own words.\n"


def test_a_summary_that_says_blocked_fails_the_task(project):
    plan(project, "03-01")
    configure(project, rf"{WORK}; printf -- '---\nstatus: blocked\n---\nNo key.' > {SUMMARY}")
    assert verdict(run(project)) == "FAIL"
    assert states(project)["03-01"]["reason"].endswith('says "blocked": "No key."')


def test_undo_keeps_an_edited_summary_and_restores_a_stopped_one(project):
    stopped = "---\nstatus: blocked\n---\n"
    plan(project, "03-01")
    project.write(SUMMARY, stopped)
    configure(project)
    assert verdict(run(project)) == "PASS"
    project.write(SUMMARY, "My notes.")
    project.run("undo", "03-01")
    assert project.read(SUMMARY) == stopped
    kept = (project.root / ".plangate/runs/summaries" / PHASE).iterdir()
    assert "My notes." in [file.read_text() for file in kept]


def test_a_workers_edit_to_the_state_file_does_not_land(project):
    plan(project, "03-01")
    project.write(".planning/STATE.md", "before")
    configure(project, f"{WORK}; echo after > .planning/STATE.md")
    assert verdict(run(project)) == "PASS"
    assert project.read(".planning/STATE.md") == "before"


def test_a_checkpoint_holds_back_the_summary_and_the_dependants(project):
    plan(project, "03-01", body=step("Build") + LOOK)
    plan(project, "03-02", 2, '["03-01"]')
    configure(project, SUMMARISE)
    assert verdict(run(project)) == "INCOMPLETE"
    assert verdict(run(project)) == "INCOMPLETE"
    assert trace(project) == ["03-01"]
    assert done(project) == []
    project.run("accept", "03-01")
    assert project.read(SUMMARY) == "In my own words.\n"
    assert verdict(run(project)) == "PASS"


@pytest.mark.parametrize(
    ("body", "more", "duty"),
    [
        (LOOK, "", "person"),
        (DECIDE + step("Build"), "", "person"),
        (step("Build") + DECIDE, "", "sign-off"),
        (step("Build") + LOOK + step("Polish"), "", "sign-off"),
        (step("Build"), "autonomous: false", "sign-off"),
        (step("Build"), "autonomous: true", "work"),
    ],
)
def test_who_does_a_plan(project, body, more, duty):
    plan(project, "03-01", body=body, more=more)
    assert ready(project)["03-01"].duty == duty


def test_a_plan_with_no_files_needs_no_change(project):
    project.write(
        f"{PHASE}/03-01-PLAN.md", "---\nfiles_modified: []\n---\n" + step("Audit", "true")
    )
    configure(project, f"echo Fine. > {SUMMARY}")
    assert verdict(run(project)) == "PASS"


def test_gsd_sees_the_same_plans_done(project):
    Gsd().write(project)
    configure(project)
    run(project, "03-02")
    for theirs in Gsd().done_in_its_tool(project):
        assert theirs == {"03-01", "03-02"}


def test_a_run_warns_of_no_more_than_check_does(project):
    plan(project, "03-01")
    plan(project, "03-02", body="<action>Update src/03-01.py with the new name.</action>")
    assert project.rules() == []
    assert "Warnings" not in run(project, "--dry-run").stdout


def test_plans_that_share_a_file_run_by_their_declared_waves(project):
    for name, wave in (("03-01", 2), ("03-02", 1)):
        front = f"phase: 03\nplan: {name[3:]}\nwave: {wave}\nfiles_modified: [log.txt]"
        project.write(f"{PHASE}/{name}-PLAN.md", f"---\n{front}\n---\n{step('Build it')}\n")
    configure(project, "echo $PLANGATE_ID >>log.txt")
    assert verdict(run(project, mode="parallel")) == "PASS"
    assert project.read("log.txt") == "03-02\n03-01\n"


def test_an_empty_summary_is_replaced(project):
    plan(project, "03-01")
    project.write(SUMMARY, "")
    configure(project)
    assert verdict(run(project)) == "PASS"
    assert "Recorded by plangate" in project.read(SUMMARY)
