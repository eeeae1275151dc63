"""A quick, seeded pass over the fuzz targets, and every input that once broke one."""

from random import Random

import pytest

from tests.fuzz import plan_targets, project_targets, run_targets, targets

PIECES = [
    *"\"'`{}[]()<>*?,:|#-\\/.\n\r\t é😀",
    "---\n",
    "```\n",
    "<!--",
    "**",
    "../",
    "null",
    "1e999",
]
FOUND = [
    (plan_targets.manifests, "role: &a x\nmember: &a y\n"),
    (project_targets.ignore_files, "[[:up[:upper:]]"),
    (run_targets.journals, '{"version": 1, "event": "end", "id": "a", "seconds": -2}'),
    (run_targets.shell_pipelines, "f(\t) { a | tee out; }"),
    (run_targets.shell_scripts, "(cd app; make\n  make test)"),
    (run_targets.shell_scripts, "(npm start &\nsleep 1; curl a)"),
    (run_targets.shell_scripts, "{ a;\nb; }"),
    (run_targets.shell_scripts, "make;# build it\nmake test"),
    (run_targets.shell_scripts, "x=$(a || b\n)\ntest -n $x"),
]


def mutated(text: str, random: Random) -> str:
    for _ in range(random.randint(1, 4)):
        at = random.randint(0, len(text))
        text = text[:at] + random.choice(PIECES) + text[at + random.choice([0, 0, 1, 5, 40]) :]
    return text


@pytest.mark.parametrize("target", targets.TARGETS, ids=lambda target: target.__name__)
def test_mutated_input_keeps_every_promise(target):
    random = Random(0)
    assert targets.TARGETS[target]
    for _ in range(100):
        target(mutated(random.choice(targets.TARGETS[target]), random))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("target", "text"), FOUND)
def test_what_fuzzing_found_stays_mended(target, text):
    target(text)
