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
test_they_are_committed
""".splitlines()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.originalname in _KNOWN_FAULTS:
            item.add_marker(pytest.mark.xfail(strict=True, reason="a fault that is being mended"))
