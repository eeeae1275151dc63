"""Kills runs of unruly workers at random moments: `python -m tests.benchmarks.runner_soak`."""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tests.runner.support import JOURNAL, background, processes_in, status, trace, variables
from tests.runner.unruly import NAMES, Trial
from tests.support import Workspace

_APPLY = '"event": "apply"'


class Result(NamedTuple):
    faults: list[str]
    counts: Counter


def soak(project: Workspace, kills: int, seed: int) -> Result:
    """Only a kill that meets a live runner counts. A plan is killed up to five times."""
    chance, result = random.Random(seed), Result([], Counter())
    counts = result.counts
    while counts["kills"] < kills:
        trial = Trial(project, chance)
        finished: dict[str, int] = {}  # how often each had started when first seen done
        for _ in range(min(chance.randint(1, 5), kills - counts["kills"])):
            if not _kill_a_run(project, chance):
                continue
            counts["kills"] += 1
            counts["kills that left processes"] += bool(processes_in(project))
            counts["kills during a landing"] += _was_landing(project)
            result.faults.extend(trial.corrupt())
            done = [name for name in NAMES if status(project, name) == "done"]
            finished = {name: trace(project).count(name) for name in done} | finished
        result.faults.extend(trial.faults())
        again = [name for name, runs in finished.items() if trace(project).count(name) != runs]
        result.faults.extend(f"{name} ran again" for name in again)
        counts["plans"] += 1
        counts["tasks done before a kill"] += len(finished)
    return result


def _kill_a_run(project: Workspace, chance: random.Random) -> bool:
    """The moment follows the journal's growth, so that it falls inside the run on any machine.

    Landings are short, so half of the kills wait for one.
    """
    mark, more = chance.choice([(_APPLY, chance.randint(1, 3)), ("\n", chance.randrange(40))])
    target, delay = _journal(project).count(mark) + more, chance.random() * 0.003
    with background(project, "--mode", "parallel", stdout=subprocess.DEVNULL) as runner:
        while runner.poll() is None and _journal(project).count(mark) < target:
            time.sleep(0.002)
        time.sleep(delay)
    return runner.returncode == -signal.SIGKILL


def _was_landing(project: Workspace) -> bool:
    text = _journal(project)
    return text.rfind(_APPLY) > text.rfind('"event": "end"')


def _journal(project: Workspace) -> str:
    return project.read(JOURNAL) if (project.root / JOURNAL).exists() else ""


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        project = Workspace(Path(folder, "soak/project"))
        settings = Path(folder, "gitconfig")
        settings.write_text("[user]\nname = soak\nemail = soak@example.invalid\n")
        os.environ |= variables(project) | {"GIT_CONFIG_GLOBAL": str(settings)}
        faults, counts = soak(project, arguments.kills, arguments.seed)
    print(*faults, dict(counts), f"{len(faults)} faults", sep="\n")
    sys.exit(bool(faults))
