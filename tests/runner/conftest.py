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
