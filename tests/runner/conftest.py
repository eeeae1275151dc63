from contextlib import suppress

import psutil
import pytest

from tests.runner.support import processes_in


@pytest.fixture(autouse=True)
def nothing_survives(project):
    yield
    left = processes_in(project)
    for process in left:
        with suppress(psutil.Error):
            process.kill()
    assert not left
