"""What plangate finds in a Task Master file, and which files it leaves alone."""

import json

import pytest

from tests.formats.gsd_plans import marked

CURRENT, LEGACY = ".taskmaster/tasks/tasks.json", "tasks/tasks.json"


def item(name, *needs, **fields) -> dict:
    return {"id": name, "title": "Work", "status": "pending", "dependencies": needs, **fields}


def save(project, *tasks, path=CURRENT) -> None:
    project.write(path, json.dumps({"master": {"tasks": tasks}}, indent=2))


def waves(project, **options):
    (report,) = project.check(**options).plans
    return report.waves


@pytest.mark.parametrize("path", [CURRENT, LEGACY])
@pytest.mark.parametrize("shape", ['{"tasks": %s}', '{"a": {"tasks": %s}}', '{"a": %s}'])
def test_every_shape_and_place(project, path, shape):
    project.write(path, shape % json.dumps([item(1), item("2", "1"), item("docs", 2, 7)]))
    (finding,) = project.check().findings
    assert (finding.rule, marked(project, finding)) == ("unknown-dependency", "7")
    assert 'docs: dependencies names "7"' in finding.message


def test_each_tag_is_its_own_plan(project):
    tags = {"master": [item(1), item(2, 1)], "empty": [], "next": [item(1, 2)]}
    project.write(CURRENT, json.dumps({name: {"tasks": tasks} for name, tasks in tags.items()}))
    reports = project.check().plans
    assert [(r.plan.name, r.verdict) for r in reports] == [("master", "READY"), ("next", "BLOCKED")]


def test_files_are_not_checked(project):
    save(project, item(1))
    assert "Scope: NOT CHECKED" in project.run().stdout


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (LEGACY, ""),
        (CURRENT, '{"master": {"tasks": []}}'),
        (LEGACY, '{"version": "2.0.0", "tasks": [{"label": "build", "dependsOn": ["x"]}]}'),
        (LEGACY, '{"tasks": [{"id": 1, "title": "Buy milk", "status": "open"}]}'),
        (LEGACY, json.dumps({"tasks": [item("T01", "T09", subtasks=["Draft"])]})),
        (LEGACY, '[{"id": 1}]'),
        (LEGACY, '// tasks\n{"tasks": []}'),
    ],
)
def test_files_with_no_tasks_and_those_of_other_tools_are_no_plan(project, path, text):
    project.write(path, text)
    assert project.run().returncode == 2
    project.task("a")
    assert project.run().returncode == 0


def test_the_old_place_counts_only_without_the_new(project):
    save(project, item(1, 9), path=LEGACY)
    save(project, item(1))
    assert waves(project) == [["1"]]


def test_the_root_is_found_from_inside_the_folder(project):
    save(project, item(1))
    result = project.run("check", "--format", "json", cwd=project.root / ".taskmaster")
    assert json.loads(result.stdout)["plans"][0]["path"] == CURRENT


@pytest.mark.parametrize("text", ['{"master": {"tasks": [', "[1]", '{"master": 3}'])
def test_a_broken_file_blocks(project, text):
    project.write(CURRENT, text)
    assert (project.rules(), project.run().returncode) == (["invalid-file"], 1)


@pytest.mark.parametrize(
    "task", [3, {"title": "No id"}, item(2, dependencies="1"), item(2, None), item(2, subtasks=4)]
)
def test_a_misshapen_task_is_one_finding(project, task):
    save(project, item(1), task)
    assert project.rules() == ["schema"]


def test_ids_are_compared_as_written(project):
    tasks = (
        '{"id": 22.1}, {"id": 22.10, "dependencies": ["22.1"]}, {"id": 3, "dependencies": [22.10]}'
    )
    project.write(CURRENT, f'{{"tasks": [{tasks}]}}')
    assert waves(project) == [["22.1"], ["22.10"], ["3"]]


def test_subtasks_come_after_what_their_task_needs_and_before_it(project):
    subtasks = [item(1), item(2, 1, "1.1"), item(2.3, 2)]
    save(project, item(1, subtasks=[item(1)]), item(2, 1, subtasks=subtasks), item(3, 2))
    assert waves(project) == [["1.1"], ["1"], ["2.1"], ["2.2"], ["2.3"], ["2"], ["3"]]


def test_a_task_may_list_its_own_subtasks(project):
    save(project, item(1, "1.1", subtasks=[item(1), item(2)]))
    assert waves(project) == [["1.1", "1.2"], ["1"]]


def test_a_cycle_of_tasks_is_one_finding_whatever_their_subtasks(project):
    subtasks = [item(1), item(2)]
    save(project, item(1, 2, subtasks=subtasks), item(2, 1, subtasks=subtasks))
    assert [each.message for each in project.check().findings] == ["dependency cycle: 1 -> 2 -> 1"]


def test_a_cycle_through_subtasks_is_found(project):
    save(project, item(1, subtasks=[item(1, "2.1")]), item(2, 1, subtasks=[item(1)]))
    (finding,) = project.check().findings
    assert (sorted(finding.tasks), marked(project, finding)) == (["1", "1.1", "2.1"], '"2.1"')


def test_a_repeated_task_is_one_finding(project):
    save(project, *[item(1, subtasks=[item(1), item(2)])] * 2)
    assert project.rules() == ["duplicate-id"]


def test_edges_grow_with_the_file_and_not_with_its_square(project):
    ids = range(1, 301)
    save(project, *map(item, ids), item("last", *ids, subtasks=[item(n) for n in ids]))
    (report,) = project.check().plans
    assert sum(map(len, report.context.graph.edges)) <= 4 * len(ids)
    assert report.waves == [[str(n) for n in ids], [f"last.{n}" for n in ids], ["last"]]


@pytest.mark.parametrize("status", ["done", "Completed"])
def test_finished_tasks_and_their_subtasks_stay_quiet(project, status):
    save(project, item(1, 9, status=status, subtasks=[item(1, 2)]), item(2, 1, status="deferred"))
    assert (project.rules(), waves(project)) == ([], [["2"]])
    assert project.rules(stage="replay") == ["unknown-dependency"] * 2


def test_a_bare_id_in_a_subtask_is_a_sibling(project):
    save(project, item(4), item(6, subtasks=[item(1, 4)]))
    (finding,) = project.check().findings
    assert finding.message == "6.1 waits for subtask 6.4, which does not exist"
    assert finding.help.endswith("move it to dependencies of task 6")


def test_ids_joined_in_one_string(project):
    save(project, item(5, subtasks=[item(1), item(2), item(3, "5.1,5.2"), item(4, "5.2, 5.3")]))
    (finding,) = project.check().findings
    assert (finding.tasks, marked(project, finding)) == (["5.3", "5.4"], '"5.1,5.2"')


def test_a_vague_test_strategy_only_warns(project):
    save(project, item(1, testStrategy="Everything works correctly"))
    (finding,) = project.check().findings
    assert (finding.rule, finding.blocks) == ("weak-criterion", False)
    assert "works correctly" in marked(project, finding)


@pytest.mark.parametrize("blank", ["", " \r\n", "\ufeff"])
def test_an_empty_file_blocks(project, blank):
    project.write(CURRENT, blank)
    (finding,) = project.check().findings
    assert (finding.message, finding.blocks) == ("tasks.json is empty", True)


def test_those_that_wait_for_a_cancelled_task_are_one_warning(project):
    over = [item(4, 1, status="done"), item(5, 1, status="cancelled")]
    save(project, item(1, status="Cancelled"), item(2, 1), item(3, 1), *over)
    (finding,) = project.check().findings
    assert finding.message == "1 is cancelled, so Task Master will never offer 2 and 3"
    assert not finding.blocks


def test_a_subtask_may_wait_for_a_cancelled_sibling(project):
    save(project, item(1, subtasks=[item(1, status="cancelled"), item(2, 1)]))
    (finding,) = project.check().findings
    assert finding.tasks == ["1.2"]


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"dependsOn": [1]}, "dependsOn"),
        ({"Dependencies": "1"}, "Dependencies"),
        ({"subTasks": [item(1)]}, "subTasks"),
        ({"subtasks": [item(1, subtasks=[item(1)])]}, "subtasks"),
    ],
)
def test_a_field_that_is_not_read_warns(project, fields, key):
    save(project, item(1), item(2, **fields))
    (finding,) = project.check().findings
    assert (marked(project, finding), finding.blocks) == (f'"{key}"', False)


def test_a_second_name_for_the_same_dependencies_is_harmless(project):
    save(project, item(1), item(2, 1, depends_on=["1"]))
    assert project.rules() == []


@pytest.mark.parametrize("tag", [{"tasks": {"1": item(1)}}, {"Tasks": [item(1)]}])
def test_a_tag_whose_tasks_cannot_be_read_is_a_finding(project, tag):
    project.write(CURRENT, json.dumps({"master": {"tasks": [item(1)]}, "next": tag}))
    assert project.rules() == ["invalid-file"]


def test_too_many_values_are_refused(project):
    project.write(CURRENT, '{"tasks": [' + "[]," * 400_000 + "[]]}")
    (finding,) = project.check().findings
    assert finding.message == "tasks.json has more than 500,000 values"


def test_commas_inside_quotes_are_no_values(project):
    save(project, item(1, details='\\", ' + "," * 1_000_000))
    assert project.rules() == []


def test_too_many_tags_are_refused(project):
    project.write(CURRENT, json.dumps({f"tag-{n}": [item(1)] for n in range(1001)}))
    (finding,) = project.check().findings
    assert finding.message == "tasks.json has more than 1,000 tags"
