"""Setting the lone files aside changes no report."""

from random import Random

import pytest

from plangate.core import context
from plangate.core.lone_files import lone_files
from plangate.output import text

pytestmark = pytest.mark.posix

FILES = [f"{folder}/{name}.py" for folder in ("api", "lib", "lib/db", "Web") for name in "abcd"]
ODD_FILES = ["api/A.py", "API/b.py", "pkg/package.json", "pkg/app/package.json", "pkg/yarn.lock"]
ODD_FILES += ["odd/a*.py", "odd/ab.py", "odd/[ab].py", "odd/a.py", "odd/.git/config", "top.py"]
SPELLINGS = ["./api/a.py", "lib\\a.py", "web/a.py", "lib/{a,b}.py", "lib/db", "api/", "*/c.py"]
SPELLINGS += ["linked/a.py", "links/a.py", "api/a.py/inner", "api/new.py", "/top.py", "lib/e.py"]


def write_plan(project, random: Random) -> None:
    entries = random.sample(FILES, 8) + random.choices(FILES + ODD_FILES + SPELLINGS, k=3)
    random.shuffle(entries)
    for number in range(4):
        project.task(
            f"t{number}",
            description=f"Edit {random.choice(FILES)}, and import {random.choice('abcd')}.py.",
            file_scope=entries[number::4],
            new_files=random.sample(FILES, random.random() < 0.1),
        )


def test_a_report_is_the_same_with_every_entry_read_carefully(project, monkeypatch):
    project.touch(*FILES, *ODD_FILES, "links/other.py")
    (project.root / "linked").symlink_to("api")
    (project.root / "links/a.py").symlink_to("../lib/a.py")
    for seed in range(300):
        write_plan(project, Random(seed))
        quick = text.render(project.check())
        with monkeypatch.context() as patch:
            patch.setattr(context, "lone_files", lambda nodes, tree: frozenset())
            assert quick == text.render(project.check()), seed


def test_only_a_plain_file_with_one_claim_is_lone(project):
    project.touch("api/a.py", "api/b.py", "pkg/package.json", "lib/a.py")
    project.task("one", file_scope=["api/a.py", "api/b.py", "pkg/package.json"])
    project.task("two", file_scope=["api/b.py", "lib/new.py"])
    report = project.check()
    assert lone_files(report.plans[0].plan.nodes, report.project.tree) == {"api/a.py"}
