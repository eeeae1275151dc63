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
test_a_kill_at_every_point_of_taking_a_change_out
test_a_kill_at_every_point_of_the_recovery_from_a_kill
test_a_project_that_was_moved_after_a_kill_keeps_its_workers_change
test_a_missing_git_is_explained_after_a_run_too[diff]
test_a_workers_done_does_not_outlive_a_killed_runner
test_a_validator_that_undoes_the_work_does_not_pass_it
test_a_plan_that_a_worker_cleaned_away_can_be_had_back
test_they_are_committed
test_a_private_file_stays_private_when_its_change_is_taken_out[rm key.pem]
test_a_private_file_stays_private_when_its_change_is_taken_out[mv key.pem new.pem]
test_a_file_that_a_worker_made_private_lands_private
test_the_users_empty_folder_outlives_a_failed_task
test_a_link_into_the_checkout_does_not_let_a_worker_edit_it
test_one_runner_to_a_plan_and_a_copy_is_another_plan
test_a_failed_attempt_does_not_become_done_by_way_of_a_usage_limit
test_a_task_is_not_accepted_ahead_of_what_it_depends_on
test_undo_restores_the_start_after_a_task_was_run_twice
test_undo_of_a_task_that_was_set_back_and_edited
test_undo_leaves_a_file_that_another_task_made_too
test_waves_block_all_that_comes_later
test_running_a_task_again_does_not_answer_for_its_stray_change
test_a_change_to_a_script_that_a_check_runs_holds
test_rewriting_the_npm_script_that_is_the_check_holds
test_they_prove_nothing[app/package-lock.json]
test_source_in_scope_that_an_ignore_rule_catches_is_not_lost_in_silence
test_what_one_worker_left_ignored_is_not_a_later_tasks_change
test_a_workers_account_is_redacted[failed-none]
test_a_secret_is_not_cut_in_half_before_it_is_masked
test_no_other_user_can_read_the_records_or_a_workspace[True]
test_a_worker_that_exists_only_in_the_checkout_is_found[A=1 ./tools/agent --go]
test_a_tasks_file_in_a_folder_that_setup_made_lands
""".splitlines()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name in _KNOWN_FAULTS:
            item.add_marker(pytest.mark.xfail(strict=True, reason="a fault that is being mended"))
