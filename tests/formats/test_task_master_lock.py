"""A status is written under Task Master's own lock."""

import json
import os
from threading import Thread

import pytest

from plangate.engine import discover
from plangate.formats.status_store import store_of

TASKS = ".taskmaster/tasks/tasks.json"


@pytest.fixture
def finish(project):
    task = {"id": 1, "title": "Add it", "status": "pending", "dependencies": []}
    project.write(TASKS, json.dumps({"master": {"tasks": [task]}}))
    found, (plan,), _ = discover.plans(str(project.root), {})
    store = store_of(found.root, plan)
    node = store.ready(found.files, plan).nodes[0]
    return lambda: store.write_status(node, "done")


def test_a_write_waits_for_the_lock(project, finish):
    lock = project.root / f"{TASKS}.lock"
    lock.touch()
    writer = Thread(target=finish)
    writer.start()
    writer.join(0.2)
    assert '"done"' not in project.read(TASKS)
    lock.unlink()
    writer.join()
    assert '"done"' in project.read(TASKS)


@pytest.mark.parametrize("make", ["touch", "mkdir"])
def test_a_stale_lock_is_broken(project, finish, make):
    lock = project.root / f"{TASKS}.lock"
    getattr(lock, make)()
    os.utime(lock, (1, 1))
    assert finish()
    assert not lock.exists()
