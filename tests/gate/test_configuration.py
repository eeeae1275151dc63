import pytest


def waive(rule: str, **fields: object) -> str:
    lines = [
        f"{key} = {value!r}" for key, value in {"rule": rule, "reason": "Agreed", **fields}.items()
    ]
    return "\n".join(["[[waive]]", *lines, ""])


@pytest.mark.parametrize(
    ("text", "where", "says"),
    [
        ("max_files = 3\n", "1:1", "move it under scope"),
        ("[rule]\n", "1:1", "did you mean rules?"),
        ("[scope]\nmax_file = 3\n", "2:1", "did you mean max_files?"),
        ("[scope]\nmax_files = 'many'\n", "2:13", "must be a whole number"),
        ("[rules]\nlarge_scpe = 'off'\n", "2:1", "did you mean large-scope?"),
        ("[rules]\nlarge-scope = 'warn'\n", "2:15", "did you mean warning?"),
        ("[rules]\nschema = 'warning'\n", "2:1", "cannot be waived or turned down"),
        ("\n[[waive]]\nrule = 'large-scope'\n", "2:1", "reason is missing"),
        (waive("large-scope", reason=" "), "3:10", "reason is empty"),
        (waive("large-scope", task=[]), "4:8", "task is empty"),
        (waive("large-scope") + waive("dependency-cycle"), "5:8", "cannot be waived"),
        (waive("vague"), "2:8", "did you mean vague-criterion?"),
        ("[rules]\nlarge-scope = off\n", "2:15", "not valid TOML"),
        ("# note\n" * 100_000, "1:1", "more than 500,000 characters"),
        ("a = " + "[" * 5000, "1:1", "nested"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_configuration_is_a_located_error(project, text, where, says):
    project.task("a")
    project.config(text)
    result = project.run()
    assert (result.returncode, result.stdout) == (2, "")
    assert f".plangate/config.toml:{where}: " in result.stderr
    assert says in result.stderr


@pytest.mark.parametrize(
    ("level", "severities"), [("off", []), ("warning", ["warning"]), ("error", ["error"])]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_severity_and_the_file_limit(project, level, severities, encoding):
    project.task("a")
    text = f"[scope]\r\nmax_files = 0\r\n[rules]\r\nlarge-scope = '{level}'\r\n"
    project.config(text.encode(encoding))
    assert [finding.severity for finding in project.check().findings] == severities


def test_a_waiver_covers_only_its_task(project):
    project.task("a", acceptance_criteria=["It works"])
    project.task("b", acceptance_criteria=["It works"])
    project.config(waive("vague-criterion", task="a"))
    report = project.check()
    assert [each.tasks for each in report.findings] == [["b"]]
    assert [(each["tasks"], each["reason"]) for each in report.to_dict()["waived"]] == [
        (["a"], "Agreed")
    ]


@pytest.mark.parametrize(
    ("fields", "rules"),
    [
        ({"task": "a"}, ["file-conflict"]),
        ({"task": ["a", "b"]}, []),
        ({"path": "docs\\*.md"}, []),
        ({"path": "src/"}, ["file-conflict", "unused-waiver"]),
        ({"plan": ".oh-my-link"}, []),
        ({"plan": "specs"}, ["file-conflict", "unused-waiver"]),
    ],
)
def test_waiving_one_task_hides_nothing_between_the_others(project, fields, rules):
    for name in "abc":
        project.task(name, file_scope=["docs/news.md (new)"])
    project.config(waive("file-conflict", **fields).replace("\\\\", "\\"))
    assert project.rules() == rules


def test_the_summary_does_not_say_no_conflicts_when_one_was_waived(project):
    for name in "ab":
        project.task(name, file_scope=["x (new)"])
    project.config(waive("file-conflict"))
    assert "Scope: PASS (1 file, 1 waived conflict)" in project.run().stdout


def test_a_waiver_for_a_done_task_is_not_unused(project):
    project.task("a", status="done", acceptance_criteria=["It works"])
    project.config(waive("vague-criterion", task="a"))
    assert project.rules(stage="running") == []
