"""Manifests through `check` and `waves`."""

import json

import pytest

from tests.support import FIXTURES
from tests.validation.support import manifest

DB = ".plangate/platforms/db.yaml"
SOUND = "platform: db\ncommand: [true]\nverdict_from: exit-code\n"


def waves(project):
    return project.check().plans[-1].waves


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("db api web ios cli design", [["db", "design", "cli"], ["api"], ["web", "ios"]]),
        ("DB Web", [["DB"], ["Web"]]),
        ("api iOS", [["api"], ["iOS"]]),
        ("web worker", [["web", "worker"]]),
    ],
)
def test_the_standard_rules_apply_to_what_is_present(project, names, expected):
    for name in names.split():
        manifest(project, name)
    assert waves(project) == expected


def test_depends_on_replaces_the_standard_rule(project):
    manifest(project, "db")
    manifest(project, "api", depends_on=[])
    manifest(project, "cli", depends_on="API")
    assert waves(project) == [["db", "api"], ["cli"]]


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"depends_on": ["queue"]}, "unknown-dependency"),
        ({"depends_on": ["db"]}, "self-dependency"),
        ({"depends_on": ["api"]}, "dependency-cycle"),
        ({"platform": "API"}, "duplicate-id"),
        ({"evidence_dir": "e2e-evidence/API/"}, "evidence-conflict"),
        ({"evidence_dir": ".\\e2e-evidence\\api\\db"}, "evidence-conflict"),
        ({"evidence_dir": "../elsewhere"}, "unsafe-path"),
        ({"evidence_dir": "/tmp/evidence"}, "unsafe-path"),
        ({"evidence_dir": "e2e-evidence"}, "unsafe-path"),
        ({"evidence_dir": "e2e-evidence/../src"}, "unsafe-path"),
        ({"evidence_dir": "e2e-evidence/coordinated-report.md"}, "unsafe-path"),
        ({"platform": "../src"}, "unsafe-path"),
        ({"depend_on": ["api"]}, "schema"),
        ({"command": ..., "comand": "x"}, "schema"),
        ({"command": ...}, "schema"),
        ({"command": []}, "schema"),
        ({"manual": True}, "schema"),
        ({"journeys": []}, "schema"),
        ({"journeys": [{"name": "A", "acceptance_criteria": [{"a": "b"}]}]}, "schema"),
        ({"timeout": "soon"}, "schema"),
        ({"timeout": 0}, "schema"),
        ({"verdict_from": "exit"}, "schema"),
        ({"version": 2}, "schema"),
    ],
)
def test_one_fault_is_one_finding(project, fields, rule):
    manifest(project, "api")
    manifest(project, "db", **fields)
    [finding] = project.check().findings
    assert (finding.rule, finding.blocks) == (rule, True)


def test_a_link_out_of_the_project_is_unsafe(project, tmp_path):
    manifest(project, "db")
    (project.root / "e2e-evidence").symlink_to(tmp_path)
    assert project.rules() == ["unsafe-path"]


def test_a_vague_criterion_is_found_in_its_own_journey(project):
    journey = "  - name: {}\n    acceptance_criteria:\n      - GET / returns 200\n"
    project.write(DB, f"{SOUND}journeys:\n{journey}{journey}      - Works correctly\n".format(1, 2))
    [finding] = project.check().findings
    assert (finding.rule, str(finding.location)) == ("vague-criterion", f"{DB}:11:9")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("platform: db\ncommand: [a\nrole: x\n", 3),
        ("platform: db\n\tcommand: a\n", 2),
        ("platform: db\nplatform: api\n", 2),
        ("platform: db\n---\nplatform: api\n", 3),
        (BOMB, None),
        ("a: &a [*a]\n", None),
        ("[" * 5000, None),
        ("- db\n", 1),
        ("", 1),
        (b"\xff\xfe\xfd", 1),
    ],
    ids=range(10),
)
def test_bad_yaml_is_a_located_finding_and_causes_no_other(project, text, line):
    project.write(DB, text)
    manifest(project, "api", depends_on=["db"])
    [finding] = project.check().findings
    assert (finding.rule, finding.location.path) == ("invalid-file", DB)
    assert line in (None, finding.location.line)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_as_windows_saves_it(project, encoding):
    project.write(".plangate/platforms/DB.YML", SOUND.replace("\n", "\r\n").encode(encoding))
    assert waves(project) == [["db"]]


def test_platforms_are_checked_beside_tasks(project):
    project.task("task-01")
    manifest(project, "db", depends_on=["task-01"])
    assert [plan.verdict for plan in project.check().plans] == ["READY", "BLOCKED"]


def test_the_protocols_example_takes_five_and_a_half_minutes(project):
    project.copy(FIXTURES / "platforms")
    printed = project.run("waves").stdout
    assert "Estimate: 5.5 min by waves" in printed
    assert "  2     iOS       ios-validator     e2e-evidence/ios/     Agent E\n" in printed
    [plan] = json.loads(project.run("waves", "--format", "json").stdout)["plans"]
    assert plan["estimate"]["waves"] == 330
    assert plan["assignments"][2] == {
        "wave": 1,
        "platform": "API",
        "role": "api-validator",
        "evidence_dir": "e2e-evidence/api",
        "member": "Agent C",
    }
