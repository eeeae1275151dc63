"""The rule undeclared-path. The tables in prose/examples hold the wording that it rests on."""

import pytest

from tests.support import FIXTURES


def undeclared(project) -> list[list[str]]:
    return [f.tasks for f in project.check().findings if f.rule == "undeclared-path"]


@pytest.mark.parametrize(("kind", "found"), [("fires", [["task-02", "task-01"]]), ("silent", [])])
def test_the_rule_fixtures(project, kind, found):
    project.copy(FIXTURES / "rules/undeclared-path" / kind)
    assert undeclared(project) == found


@pytest.mark.parametrize("scope", ["src/app.ts", "src/", "src/*.ts"])
def test_another_task_owns_the_file(project, scope):
    project.touch("src/app.ts")
    project.task("a", file_scope=[scope])
    project.task("b", file_scope=["lib/b.ts (new)"], description="Mount it in ./src/app.ts.")
    assert undeclared(project) == [["b", "a"]]


def test_a_short_name_means_the_one_path_that_ends_with_it(project):
    project.task("a", file_scope=["web/server.ts"])
    project.task("b", title="Update server.ts")
    assert undeclared(project) == [["b", "a"]]
    project.task("c", file_scope=["api/server.ts"])
    assert undeclared(project) == []


@pytest.mark.parametrize(
    ("other", "found"),
    [
        ("Add the route to src/app.ts.", [["a", "b"]]),
        ("The route goes in src/app.ts.", [["a", "b"]]),
        ("Mirror src/app.ts.", []),
        ("Nothing else.", []),
    ],
)
def test_both_texts_name_the_file(project, other, found):
    project.task("a", description="Update src/app.ts.")
    project.task("b", description=other)
    assert undeclared(project) == found


@pytest.mark.parametrize(
    "fields", [{"depends_on": ["a"]}, {"file_scope": ["src/"]}, {"file_scope": ["`src/app.ts`"]}]
)
def test_ordered_or_declared_is_no_finding(project, fields):
    project.task("a", file_scope=["src/app.ts"])
    project.task("b", description="Update src/app.ts.", **fields)
    assert undeclared(project) == []


def test_the_finding_points_at_the_name(project):
    project.copy(FIXTURES / "rules/undeclared-path/fires")
    (finding,) = project.check().findings
    at = finding.location
    line = project.read(at.path).splitlines()[at.line - 1]
    assert line[at.column - 1 : at.end_column - 1] == "src/router.ts"
    assert finding.severity == "warning"
