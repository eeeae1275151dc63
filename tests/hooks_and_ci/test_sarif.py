import json
import re
from urllib.parse import unquote

import jsonschema
import pytest

import plangate
from plangate.output import sarif
from tests.hooks_and_ci import plans
from tests.support import FIXTURES, TASKS, Workspace, task

FIRING = sorted(FIXTURES.glob("rules/*/fires"))


def results(project, **options) -> list[dict]:
    return json.loads(plans.sarif_log(project.check(**options)))["runs"][0]["results"]


def fingerprints(project) -> set[str]:
    return {each["partialFingerprints"]["primaryLocationLineHash"] for each in results(project)}


@pytest.fixture(scope="module")
def logs() -> list[dict]:
    roots = [*FIRING, FIXTURES / "ready"]
    return [json.loads(plans.sarif_log(plangate.check(root))) for root in roots]


def test_every_rules_log_is_valid_sarif(logs, node_package):
    (file,) = node_package("@microsoft/jest-sarif").glob("lib/schemas/sarif-2.1.0*.json")
    schema = json.loads(file.read_text())
    validator = jsonschema.validators.validator_for(schema)(schema)
    for log in logs:
        validator.validate(log)
    assert not validator.is_valid({"version": "2.1.0", "runs": [{}]})


def test_every_rules_log_meets_githubs_demands(logs):
    pairs = [(log["runs"][0], result) for log in logs for result in log["runs"][0]["results"]]
    assert len(pairs) > 15
    for run, result in pairs:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"] and rule["help"]["text"]
        assert all(
            0 < len(rule[k]["text"]) <= 1024 for k in ("shortDescription", "fullDescription")
        )
        assert result["partialFingerprints"]["primaryLocationLineHash"]
        at = result["locations"][0]["physicalLocation"]
        assert min(at["region"].values()) >= 1 and at["artifactLocation"]["uri"][0] != "/"
        links = re.findall(r"(?<!\\)\]\((\d+)\)", result["message"]["text"])
        assert links == [str(related["id"]) for related in result["relatedLocations"]]


def test_the_exit_status_follows_the_verdict(project):
    for sound in (True, False):
        plans.oh_my_link(project, sound)
        done = project.run("--format", "sarif")
        assert done.returncode == len(json.loads(done.stdout)["runs"][0]["results"]) == 1 - sound


def test_uris_are_coded_and_start_at_the_top_of_the_repository(project):
    inner = Workspace(project.root / "apps/my äpp #1")
    plans.oh_my_link(inner, sound=False)
    project.commit()
    (result,) = results(inner)
    places = result["locations"] + result["relatedLocations"]
    uris = [place["physicalLocation"]["artifactLocation"]["uri"] for place in places]
    assert uris == [f"apps/my%20%C3%A4pp%20%231/{TASKS}/{name}.json" for name in "ba"]
    assert (project.root / unquote(uris[0])).is_file()


def test_fingerprints_survive_moved_lines_and_differ_between_findings(project):
    criteria = ["It works correctly", "It looks good", "It looks good"]
    fields = {"acceptance_criteria": criteria, "depends_on": ["x", "y"], "risk": "high"}
    project.task("a", **fields)
    before = fingerprints(project)
    assert len(before) == len(results(project)) >= 5
    criteria.insert(0, "GET /a returns 200")
    project.write(f"{TASKS}/a.json", "\r\n\r\n" + json.dumps(task("a", **fields), sort_keys=True))
    assert fingerprints(project) == before
    criteria.remove("It works correctly")
    project.task("a", **fields)
    assert fingerprints(project) < before


def test_fingerprints_survive_moved_lines_in_markdown(project):
    path = plans.spec_kit(project, sound=False)
    before = fingerprints(project)
    project.write(path, "# Tasks\n\nA new paragraph.\n\n" + project.read(path))
    assert before and fingerprints(project) == before


def test_waived_findings_raise_no_alert_and_strict_raises_the_level(project):
    plans.oh_my_link(project, sound=False)
    project.task("c", file_scope=["absent.py"])
    project.config('[[waive]]\nrule = "file-conflict"\nreason = "Merged by hand"\n')
    assert [each["level"] for each in results(project)] == ["warning"]
    assert [each["level"] for each in results(project, strict=True)] == ["error"]


def test_past_githubs_limit_errors_are_kept_first(project):
    project.task("a", file_scope=["absent.py"], acceptance_criteria=["It works correctly"])
    report = project.check()
    warning, error = report.findings
    (run,) = json.loads(sarif.log([warning] * 25_000 + [error], report.project, "BLOCKED"))["runs"]
    assert (len(run["results"]), run["results"][0]["level"]) == (25_000, "error")
    assert run["properties"]["omittedResults"] == 1


def test_errors_come_first_where_warnings_block_too(project):
    project.task("a", file_scope=["absent.py"], acceptance_criteria=["It works correctly"])
    (run,) = json.loads(project.run("check", "--strict", "--format", "sarif").stdout)["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["vague-criterion", "unknown-path"]
