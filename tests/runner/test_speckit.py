import pytest

from tests.runner.plans import FEATURE, done, ready
from tests.runner.support import configure, run, states, trace, verdict

SAY_DONE = """echo '{"status": "done"}' > .plangate/runs/result.json"""


def write(project, *lines: str) -> None:
    project.write(FEATURE, "\n".join(lines) + "\n")


def test_only_the_tasks_own_box_changes(project):
    text = "- [x] T001 Start\n- [{}] **T002** [P] Add `a[ ]` to src/T002.py\n  - [ ] and more\n"
    project.write(FEATURE, text.format(" ").encode("utf-16"))
    configure(project)
    assert verdict(run(project)) == "PASS"
    assert (project.root / FEATURE).read_bytes() == text.format("x").encode("utf-16")


def test_a_task_with_no_box_is_done_in_the_journal_alone(project):
    write(project, "### T001 Add src/T001.py")
    configure(project)
    run(project)
    assert verdict(run(project)) == "PASS"
    assert trace(project) == ["T001"]
    assert project.read(FEATURE) == "### T001 Add src/T001.py\n"


def test_the_brief_has_code_blocks_the_heading_and_the_documents(project):
    project.touch("specs/001-search/spec.md", "specs/001-search/contracts/api.yaml")
    write(project, "## Setup", "- [ ] T001 Add a.py", "  ```", "  x = 1", "  ```", "", "Later.")
    task = ready(project)["T001"]
    assert task.text == "Add a.py\n  ```\n  x = 1\n  ```\n\nIt stands under: Setup"
    assert [path.rpartition("/")[2] for path in task.documents] == [
        "spec.md",
        "api.yaml",
        "tasks.md",
    ]


def test_a_command_in_the_prose_is_never_run(project):
    write(project, "- [ ] T001 Run the tests: `touch $OUT/ran`")
    configure(project, SAY_DONE)
    assert verdict(run(project)) == "PASS"
    assert not (project.root.parent / "ran").exists()


def test_a_check_still_needs_the_workers_word(project):
    write(project, "- [ ] T001 Verify that it starts")
    configure(project, "true")
    assert verdict(run(project)) == "FAIL"


def test_a_manual_step_waits_for_a_person(project):
    write(project, "- [ ] T001 Manually verify the page", "- [ ] T002 Add src/T002.py")
    configure(project)
    assert verdict(run(project)) == "INCOMPLETE"
    assert trace(project) == []
    assert states(project)["T001"]["state"] == "waiting"
    project.run("accept", "T001")
    assert verdict(run(project)) == "PASS"
    assert done(project) == ["T001", "T002"]


@pytest.mark.parametrize("written", ["user.py", "models/user.py", "src/user.py", "shop/models/"])
def test_a_path_that_is_written_in_part_is_in_scope(project, written):
    write(project, f"- [ ] T001 Create the model in {written}")
    configure(project, "mkdir -p src/shop/models; echo 1 > src/shop/models/user.py")
    assert verdict(run(project)) == "PASS"
    assert states(project)["T001"]["notes"] == []


def test_deleting_a_file_that_is_named_in_part_is_not_held(project):
    project.write("src/shop/old/cart.py", "1")
    write(project, "- [ ] T001 Delete old/cart.py")
    configure(project, "rm src/shop/old/cart.py")
    assert verdict(run(project)) == "PASS"


def test_work_on_another_file_still_fails(project):
    write(project, "- [ ] T001 Create the model in models/user.py")
    configure(project, "mkdir views; echo 1 > views/user.py")
    assert verdict(run(project)) == "FAIL"


def test_status_names_a_ticked_task_whose_file_is_missing(project):
    write(project, "- [X] T001 Create src/a.py", "- [X] T002 Delete src/b.py")
    notes = [task["notes"] for task in states(project).values()]
    assert notes == [["named as its work, but not there: src/a.py"], []]
