"""Times a run of each format: `python -m tests.benchmarks.formats [TASKS…]`.

Every task writes a file of its own, and has no check.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

from tests.formats import gsd_plans
from tests.runner import plans
from tests.runner.support import WORK
from tests.support import Workspace

TEXT = "Keep the index in memory, and write it out on each change. " * 8


def oh_my_link(project: Workspace, numbers: range) -> None:
    for number in numbers:
        project.task(f"t{number}", description=TEXT)


def gsd(project: Workspace, numbers: range) -> None:
    for number in numbers:
        gsd_plans.plan(project, f"03-{number:03}", body=TEXT)


def spec_kit(project: Workspace, numbers: range) -> None:
    lines = (f"- [ ] T{n:03} [P] Create the index in src/T{n:03}.py\n" for n in numbers)
    project.write(plans.FEATURE, "".join(lines))


def task_master(project: Workspace, numbers: range) -> None:
    plans.write_tag(project, *(plans.item(number, details=TEXT) for number in numbers))


def processor_time() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main() -> None:
    for tasks in map(int, sys.argv[1:] or (20, 500)):
        for write in (oh_my_link, gsd, spec_kit, task_master):
            with tempfile.TemporaryDirectory() as folder:
                project = Workspace(Path(folder, "project"))
                write(project, range(1, tasks + 1))
                began, used = time.monotonic(), processor_time()
                options = "--mode", "parallel", "--jobs", "2", "--worker", WORK
                result = project.run("run", *options, timeout=None)
                assert f"RUN: PASS ({tasks} done)" in result.stdout, result.stdout + result.stderr
                times = f"{time.monotonic() - began:.1f} s, {processor_time() - used:.1f} s of CPU"
                print(f"{write.__name__}, {tasks} tasks: {times}", flush=True)


if __name__ == "__main__":
    main()
