import json
import os

import pytest

from plangate import UserError
from tests.support import TASKS, task

SOUND = json.dumps(task("a"), indent=2)


@pytest.mark.parametrize(
    "field", ["link_id", "title", "description", "acceptance_criteria", "file_scope", "status"]
)
@pytest.mark.parametrize("value", [..., "", " ", [], [""], [[]], None, {}, True])
def test_a_bad_field_is_one_finding_that_names_it(project, field, value):
    project.task("a", **{field: value})
    [finding] = project.check().findings
    assert finding.rule == "schema"
    assert finding.message.startswith(f"a: {field}")


@pytest.mark.parametrize(
    "fields",
    [
        {"risk": "extreme"},
        {"risk": 3},
        {"kind": "spiek"},
        {"estimate": "soon"},
        {"estimate": -5},
        {"estimate": []},
        {"verify": ["pytest"]},
        {"new_files": "a.py"},
        {"depends_on": {}},
        {"dependencies": ["b"]},
        {"depends_on": ..., "dependsOn": ["b"]},
        {"files_in_scope": ["other.py"]},
        {"risk_level": "HIGH"},
    ],
)
def test_optional_fields_are_checked(project, fields):
    project.task("a", **fields)
    assert [each.rule for each in project.check().findings if each.blocks] == ["schema"]


@pytest.mark.parametrize(
    ("content", "cause", "line"),
    [
        (SOUND[:60], "ends too early", 4),
        ("", "is empty", 1),
        ("[]", "not a JSON object", 1),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "not UTF-8", 1),
        (b"{}\x00\x00\x00\x00\x00\x00 ", "binary", 1),
        (SOUND.replace("Build", "Café").encode("latin-1"), "not UTF-8", 1),
        ("[" * 100_000, "nested", 1),
        ('{"a":' * 80 + "1" + "}" * 80, "nested", 1),
        (SOUND.replace('"pending"', '"pending",'), "trailing comma", 12),
        (SOUND.replace('  "title"', '  // why\n  "title"'), "comment", 3),
        (SOUND.replace('"title"', "'title'"), "quotes", 3),
        (SOUND.replace("src/", "src\\"), "backslash", 9),
        (f"```json\n{SOUND}\n```", "code fence", 1),
        ('{"a": NaN}', "NaN", 1),
        ('{"a": ' + "9" * 5000 + "}", "too long", 1),
        (SOUND.replace('"status"', '"title": "Again",\n  "status"'), 'key "title" twice', 12),
        (" " * (17 << 20), "larger than 16 MiB", 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_one_finding_and_the_rest_is_checked(project, content, cause, line):
    project.write(f"{TASKS}/a.json", content)
    project.task("b", depends_on=["a"])
    project.task("c", depends_on=["c"])
    bad, other = project.check().findings
    assert (bad.rule, other.rule) == ("invalid-file", "self-dependency")
    assert cause in bad.message
    assert bad.location[:2] == (f"{TASKS}/a.json", line)


@pytest.mark.parametrize(
    "make",
    [
        os.mkdir,
        pytest.param(lambda p: os.mkfifo(p), marks=pytest.mark.posix),
        pytest.param(lambda p: os.symlink(p, p), marks=pytest.mark.posix),
        pytest.param(lambda p: os.symlink("/dev/zero", p), marks=pytest.mark.posix),
        pytest.param(lambda p: os.symlink("gone", p), marks=pytest.mark.posix),
    ],
)
def test_what_is_not_a_file_is_one_finding(project, make):
    project.task("b")
    make(project.root / TASKS / "a.json")
    assert project.rules() == ["invalid-file"]


def test_endless_repeats_of_a_key_are_cut_short(project):
    project.write(f"{TASKS}/a.json", SOUND.replace("{", "{" + '"x": 1, ' * 5000))
    assert project.rules() == ["invalid-file"] * 100


def test_a_half_written_file_in_a_chain_causes_nothing_else(project):
    project.task("a", file_scope=["x.py (new)"], kind="spike")
    project.write(f"{TASKS}/b.json", '{"link_id": "b", "depends_on": ["a"')
    project.task("c", file_scope=["x.py"], depends_on=["b"], risk="high")
    assert project.rules() == ["invalid-file"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_other_encodings_are_read_with_one_warning(project, encoding):
    for name in "ab":
        text = json.dumps(task(name, title="Tạo"), indent="\t", ensure_ascii=False)
        project.write(f"{TASKS}/{name}.json", text.replace("\n", "\r\n").encode(encoding))
    report = project.check()
    assert [finding.rule for finding in report.findings] == ["host-incompatible"]
    assert report.plans[0].waves == [["a", "b"]]


def test_the_architects_form_is_checked_in_full(project):
    for name in "ab":
        project.task(
            name, link_id=..., status=..., file_scope=..., id=name, files_in_scope=["x (new)"]
        )
    assert project.rules() == ["host-incompatible", "file-conflict"]


def test_null_leaves_an_optional_field_out(project):
    optional = "locked_decisions", "new_files", "risk", "kind", "verify", "estimate"
    project.task("a", **dict.fromkeys(optional))
    assert project.rules() == []


def test_an_unknown_status_is_not_taken_for_done(project):
    project.task("a", status="todo")
    assert '"pending"' in project.check().findings[0].help


def test_a_file_that_no_one_would_read_is_reported(project):
    project.task("a")
    project.write(f"{TASKS}/b.jsonc", SOUND)
    assert project.rules() == ["host-incompatible"]


def test_an_unknown_stage_is_an_error(project):
    project.task("a")
    with pytest.raises(UserError, match="no stage"):
        project.check(stage="runing")


def test_ids_that_differ_by_case_are_duplicates(project):
    project.task("login")
    project.task("other", link_id="Login")
    assert project.rules() == ["duplicate-id"]


def test_a_number_is_quoted_as_it_was_written(project):
    project.task("22.10")
    project.write(f"{TASKS}/a.json", SOUND.replace('"depends_on": []', '"depends_on": [22.10]'))
    [finding] = project.check().findings
    assert "the number 22.10" in finding.message
    assert '"22.10"' in finding.help


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("01", "03-01"),
        ("1", "03-01"),
        ("3-1", "03-01"),
        ("03-01.json", "03-01"),
        ("setpu-db", "setup-db"),
        ("SETUP_DB", "setup-db"),
        ("setup", "setup-db"),
        ("03-01, setup-db", "setup-db"),
    ],
)
def test_an_unknown_dependency_blocks_with_the_id_meant(project, written, meant):
    project.task("03-01")
    project.task("setup-db")
    project.task("last", depends_on=[written])
    report = project.check()
    assert f'"{meant}"' in report.findings[0].help
    assert report.plans[0].waves is None


def test_a_chain_of_10000_tasks_overflows_nothing(project):
    for number in range(10_000):
        project.task(
            f"t{number}", file_scope=["a.py (new)"], depends_on=[f"t{number - 1}"][:number]
        )
    assert len(project.check().plans[0].waves) == 10_000
    project.task("t0", depends_on=["t9999"])
    [finding] = project.check().findings
    assert len(finding.tasks) == 10_000
    assert len(finding.message) < 1000


def test_too_many_tasks_are_refused(project, monkeypatch):
    monkeypatch.setattr("plangate.formats.MAX_NODES", 1)
    project.task("a")
    project.task("b")
    with pytest.raises(UserError, match="more than 1 tasks"):
        project.check()


def test_stages(project):
    project.task("a", status="done", file_scope=["x.py (new)"], acceptance_criteria=["It works"])
    project.task("b", status="in_progress", file_scope=["x.py (new)"])
    assert project.rules(stage="running") == []
    assert project.rules(stage="replay") == ["file-conflict", "vague-criterion"]
    assert project.rules().count("status-not-pending") == 2


def test_a_done_task_orders_nothing(project):
    project.task("a", file_scope=["x.py (new)"])
    project.task("b", status="done", depends_on=["a"])
    project.task("c", file_scope=["x.py"], depends_on=["b"])
    assert project.rules(stage="running") == ["file-conflict"]


def test_a_finished_plan_is_ready_with_no_waves(project):
    project.task("a", status="done", title="")
    assert project.check(stage="running").plans[0].waves == []


def test_the_fingerprint_follows_the_definition_alone(project):
    def fingerprint(**fields):
        project.task("a", **fields)
        return project.check().to_dict()["plans"][0]["fingerprint"]

    assert fingerprint() == fingerprint(
        status="done", completion_report="Shipped", assigned_to="w1"
    )
    assert fingerprint() != fingerprint(verify="pytest")


@pytest.mark.parametrize(
    "texts",
    [
        # Joined by commas, each of these groups would be as many values as files.
        [
            f"{SOUND}, {SOUND}",
            SOUND.replace('"pending"\n}', '"pending", "new_files": ["x"'),
            '"y"]}',
        ],
        [f"{SOUND}, 0, {SOUND}", ""],
        [SOUND.removesuffix("}") + ', "verify": "a', 'b"}'],
    ],
)
def test_broken_files_do_not_complete_each_other(project, texts):
    for name, text in zip("abc", texts, strict=False):
        project.write(f"{TASKS}/{name}.json", text)
    assert project.rules() == ["invalid-file"] * len(texts)
