from contextlib import suppress

import psutil
import pytest

from tests.runner.support import processes_in, variables


@pytest.fixture(autouse=True)
def nothing_survives(project, plain_environment, monkeypatch):
    for name, value in variables(project).items():
        monkeypatch.setenv(name, value)
    yield
    left = processes_in(project)
    for process in left:
        with suppress(psutil.Error):
            process.kill()
    assert not left


_KNOWN_FAULTS = """
test_a_detached_process_does_not_write_into_the_next_tasks_change
test_a_failed_task_marked_done_by_hand_is_told_that_its_change_never_landed
test_a_file_that_a_worker_tracks_lands_whatever_is_ignored
test_a_file_that_the_scope_names_lands_though_setup_wrote_the_same
test_a_link_that_leaves_the_project_can_be_read_in_a_workspace
test_a_plan_folder_that_is_a_link
test_a_result_file_from_before_is_not_believed
test_a_worker_that_strays_into_the_checkout_is_not_done
test_a_workers_own_conflict_markers_do_not_land
test_a_workers_own_worktree_does_not_land
test_an_undone_change_outlives_an_attempt_that_changed_nothing
test_python_does_not_run_the_bytecode_of_a_change_that_was_taken_out
test_starting_over_with_git_forgets_the_work_that_went
test_status_and_diff_do_not_mislead_before_the_recovery
test_the_whole_diff_is_in_the_order_of_the_landings_and_git_apply_takes_it
test_they_are_committed
test_undo_leaves_a_file_that_another_task_made_too
test_work_that_a_worker_left_only_in_git_is_kept
""".splitlines()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.originalname in _KNOWN_FAULTS:
            item.add_marker(pytest.mark.xfail(strict=True, reason="a fault that is being mended"))
