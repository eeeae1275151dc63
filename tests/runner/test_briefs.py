"""What workers and validators are told."""

from tests.runner.support import RESULT, WORK, configure, run, trace, verdict


def test_each_lane_gets_its_own_brief(project):
    project.task("a")
    title = "$(touch $OUT/ran) {{id}}"
    project.task("b", depends_on=["a"], title=title, locked_decisions=["D1: x"])
    account = f"""echo '{{"status": "done", "summary": "uses port 81"}}' >{RESULT}"""
    worker = f'cat >$OUT/brief; cmp $OUT/brief "$PLANGATE_BRIEF" || exit; {WORK}; {account}'
    validator = "cat >$OUT/review; echo VERDICT: PASS"
    configure(project, f"echo $OML_TEAM_WORKER >$OUT/env; {worker}", validator=validator)
    assert verdict(run(project, mode="parallel")) == "PASS"
    brief, review = project.read("../brief"), project.read("../review")
    for words in (title, "GET /health returns 200", "src/b.py", "D1: x"):
        assert words in brief
        assert words in review
    for words in ("uses port 81", "Changed src/a.py", "your own copy"):
        assert words in brief
    for words in ("Validate task b", "+work"):
        assert words in review
        assert words not in brief
    assert trace(project, "env") == ["1"]
    assert not (project.root.parent / "ran").exists()


def test_a_worker_in_the_checkout_is_told_to_leave_git_alone(project):
    project.task("a")
    configure(project, isolation="none")
    assert "no git command" in run(project, "--dry-run").stdout


def test_the_template_can_be_replaced(project):
    project.task("a")
    template = "Do {{id}} for $USER.\r\n\r\nMind: {{decisions}}\r\n\r\n{{criteria}}"
    project.write("brief.md", template.encode("utf-16"))
    configure(project, f"cat >$OUT/brief; {WORK}", worker_brief="brief.md")
    run(project)
    assert project.read("../brief") == "Do a for $USER.\n\n- GET /health returns 200"
