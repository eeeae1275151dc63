"""The server knows no format, so each is tried through the same steps."""

import json
import re
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.lsp.client import CURSOR
from tests.support import Workspace

pytestmark = pytest.mark.asyncio(loop_scope="session")
PHASE = ".planning/phases/01-auth"
TASK_MASTER = ".taskmaster/tasks/tasks.json"


def manifest(name: str, needs: str) -> str:
    journey = "  - name: 🚀\n    acceptance_criteria: [GET /users returns 200]\n"
    return f"platform: {name}\ncommand: [check]\njourneys:\n{journey}depends_on:{needs}\n"


def gsd(needs: str, file: str) -> str:
    return f"---\nphase: 01-auth\ndepends_on:{needs}\nfiles_modified: [{file}]\n---\n"


def tag(*tasks: dict) -> dict:
    return {"tasks": [{"title": "🚀", "dependencies": [], **task} for task in tasks]}


class Case(NamedTuple):
    files: dict[str, str]  # the last has a dependency on `known`
    known: str
    unknown: str
    half_typed: tuple[str, str, str]  # a piece of the last file, as typed, and as completed
    target: str  # what the definition shows in the first file


CASES = {
    "platforms": Case(
        {
            ".plangate/platforms/db.yaml": manifest("db", " []"),
            ".plangate/platforms/api.yaml": manifest("api", " [db]"),
        },
        "db",
        "cache",
        ("[db]", "[d‸", "[db"),
        "db",
    ),
    "platforms in dashes": Case(
        {
            ".plangate/platforms/db.yaml": manifest("db", " []"),
            ".plangate/platforms/api.yaml": manifest("api", " # first\n  - db"),
        },
        "db",
        "cache",
        ("- db", "- x\n  - 'd‸", "- x\n  - 'db'"),
        "db",
    ),
    "gsd": Case(
        {
            f"{PHASE}/01-01-PLAN.md": gsd(" []", "a.py"),
            f"{PHASE}/01-02-PLAN.md": gsd(' ["01-01"]', "b.py"),
        },
        "01-01",
        "01-09",
        ('["01-01"]', '["01‸', '["01-01"'),
        "---",
    ),
    "spec kit": Case(
        {
            "specs/001-auth/tasks.md": "- [ ] T001 Create src/a.py\n"
            "- [ ] T002 🚀 Create src/b.py (depends on T001)\n"
        },
        "T001",
        "T009",
        ("on T001)", "on T‸", "on T001"),
        "T001",
    ),
    "task master": Case(
        {
            TASK_MASTER: json.dumps(
                {"old": tag({"id": 5}), "new": tag({"id": 71}, {"id": 8, "dependencies": [71]})},
                ensure_ascii=False,
            )
        },
        "71",
        "99",
        ("[71]", "[‸", "[71"),
        "71",
    ),
}


@pytest.fixture(params=CASES)
def case(request) -> Case:
    return CASES[request.param]


@pytest.fixture(params=["\n", "\r\n"])
def files(request, case, project):
    return [project.write(p, text.replace("\n", request.param)) for p, text in case.files.items()]


async def test_diagnostics_definition_and_completion(editor, project, case, files):
    file = files[-1]
    editor.open(file)
    assert await editor.rules() == {}
    head, _, tail = editor.texts[file].rpartition(case.known)
    marked = f"{head}{CURSOR}{case.known}"
    assert await editor.definitions(file, marked) == [(files[0], case.target)]

    whole, typed, completed = case.half_typed
    before = editor.texts[file].partition(whole)[0]
    editor.replace(file, whole, typed.replace(CURSOR, ""))
    offered = await editor.completions(file, before + typed)
    assert offered == {case.known: (head + case.known + tail).replace(whole, completed)}

    editor.change(file, head + case.unknown + tail)
    [found] = (await editor.shown())[file]
    assert found.code == "unknown-dependency"
    assert editor.words(file, found).strip('"') == case.unknown
    editor.save(file)
    assert await editor.findings() == editor.cold_findings(project.root)


async def test_no_start_of_a_file_upsets_the_server(editor, case, project):
    *_, file = (project.write(path, text) for path, text in case.files.items())
    whole = editor.text(file)
    editor.open(file)
    # The two editors share the lengths between them.
    for length in range(0 if editor.encoding == "utf-8" else 1, len(whole), 2):
        editor.change(file, whole[:length])
        await editor.completions(file, whole[:length] + CURSOR)
        assert all(each.code for found in (await editor.shown()).values() for each in found)


@pytest.mark.parametrize(
    "texts",
    [
        {f"{PHASE}/01-0{n}-PLAN.md": gsd(" []", "a.py") for n in (1, 2)},
        {"specs/1/tasks.md": "- [ ] T001 [P] Create src/a.py\n- [ ] T002 [P] Update src/a.py\n"},
    ],
)
async def test_a_conflict_in_markdown_has_a_quick_fix(editor, project, texts):
    first, *_ = (project.write(path, text) for path, text in texts.items())
    editor.open(first)
    assert list((await editor.rules()).values()) == [["file-conflict"]]
    await editor.take((await editor.actions(first, "a‸.py"))[0])
    assert await editor.rules() == {}


async def test_only_plans_with_an_open_file_are_shown(editor, project):
    first = project.write(f"{PHASE}/01-01-PLAN.md", gsd(" [01-09]", "a.py"))
    project.write(".planning/phases/02-ui/02-01-PLAN.md", gsd(" [02-09]", "a.py"))
    editor.open(first)
    editor.open(project.write(".planning/phases/02-ui/02-RESEARCH.md", "# Notes"))
    editor.open(project.write(".planning/ROADMAP.md", "# Phases"))
    assert await editor.rules() == {first.name: ["unknown-dependency"]}


async def test_a_subtask_is_offered_only_ids_that_mean_what_they_say(editor, project):
    subtasks = tag({"id": 1}, {"id": 2, "dependencies": [99]})["tasks"]
    text = json.dumps({"master": tag({"id": 1}, {"id": 2, "subtasks": subtasks})}, indent=2)
    file = project.write(TASK_MASTER, text)
    editor.open(file, text.replace("99", '"'))
    offered = await editor.completions(file, '[\n              "‸\n')
    assert offered == {"2.1": text.replace("99", '"2.1"')}


async def test_a_range_leads_to_each_of_its_tasks(editor, project):
    lines = [f"- [ ] T00{n} Create src/{n}.py" for n in (1, 2, 3)]
    file = project.write("specs/1/tasks.md", "\n".join(lines) + " (depends on T001-T002)\n")
    editor.open(file)
    assert await editor.definitions(file, "T001‸-") == [(file, "T001"), (file, "T002")]


def unfinish(root: Path) -> None:
    """Most real plans are finished, and so have no findings."""
    for summary in root.rglob("*SUMMARY.md"):
        summary.unlink()
    for file in root.rglob("tasks.*"):
        text = re.sub(rb"\[[xX]\]", b"[ ]", file.read_bytes())
        file.write_bytes(text.replace(b'"done"', b'"pending"'))


@pytest.mark.parametrize("kind", ["gsd", "speckit", "taskmaster", "oh-my-link"])
async def test_real_plans_show_what_a_cold_check_finds(editor, tmp_path, shared, kind):
    compared = 0
    for source in sorted(filter(Path.is_dir, (shared / "corpus" / kind).iterdir()))[:4]:
        project = Workspace(tmp_path / source.name)
        project.copy(source)
        unfinish(project.root)
        config = project.config("")
        editor.open(config)
        cold = editor.cold_findings(project.root)
        assert await editor.findings() == cold
        editor.close(config)
        compared += len(cold)
    assert compared
