import pytest

from tests.runner.plans import TASKS_JSON, TaskMaster, done, item, ready, write_tag
from tests.runner.support import WORK, configure, hear, run, say, states, trace, verdict


@pytest.fixture
def family(project):
    parent = item(1, "Add search", details="Use a trie.", subtasks=[item(1), item(2)])
    write_tag(project, parent, item(2, dependencies=[1]))
    configure(project)


def test_a_parent_is_done_with_its_subtasks_and_no_other_byte_changes(project, family):
    before = project.read(TASKS_JSON)
    project.commit()
    assert verdict(run(project, "1", "--commit")) == "PASS"
    assert trace(project) == ["1.1", "1.2"]
    assert project.read(TASKS_JSON) == before.replace('"pending"', '"done"', 3)
    assert project.git("status", "--porcelain") == ""


def test_a_subtasks_brief_has_its_parents_text(project, family):
    assert "1, Add search\n\nDo it.\n\nUse a trie." in ready(project)["1.2"].text


@pytest.mark.parametrize(("undone", "left"), [("1", []), ("1.2", ["1.1"])])
def test_undo_goes_through_a_family(project, family, undone, left):
    run(project)
    assert "Warning" not in project.run("undo", undone).stdout
    assert done(project) == left


def test_tasks_run_together_and_a_collision_is_done_again(project):
    write_tag(project, item(1), item(2))
    meet = f"{say('$PLANGATE_ID')}; {hear('1')}; {hear('2')}"
    configure(project, f"{meet}; echo $PLANGATE_ID >> shared.txt")
    assert verdict(run(project, mode="parallel")) == "PASS"
    assert sorted(project.read("shared.txt").split()) == ["1", "2"]


@pytest.mark.parametrize("status", ["deferred", "blocked", "review"])
def test_what_task_master_would_not_offer_waits(project, status):
    write_tag(project, item(1, status=status), item(2))
    configure(project, WORK)
    run(project)
    assert trace(project) == ["2"]
    assert states(project)["1"]["state"] == "waiting"


def test_task_master_sees_the_same_tasks_done(project, family):
    run(project, "1")
    assert TaskMaster().done_in_its_tool(project) == [{"1", "1.1", "1.2"}]


def test_a_status_follows_its_task_when_the_file_is_reordered(project):
    write_tag(project, item("3", status="cancelled"), item("2"), item("1", status="in-progress"))
    project.write("../reordered.json", project.read(TASKS_JSON))
    write_tag(project, item(1), item(2))
    configure(project, f'{WORK}; cp "$OUT/reordered.json" "$PLANGATE_CHECKOUT/{TASKS_JSON}"')
    run(project, "1")
    assert sorted(done(project)) == ["1", "3"]


def test_a_status_is_added_where_a_task_has_none(project):
    project.write(TASKS_JSON, '{"tasks":[{"id":1,"title":"Say \\"status\\": \\"pending\\"]"}]}')
    configure(project)
    run(project)
    assert project.read(TASKS_JSON).endswith('\\"pending\\"]","status":"done"}]}')
