import json
import random

import pytest
from lsprotocol import types

from tests.support import TASKS, Workspace, task

pytestmark = pytest.mark.asyncio(loop_scope="session")
SHARED = ["src/app.py (new)"]


async def test_a_finding_has_its_rule_help_and_related_place(editor, project):
    first, second = (project.task(name, file_scope=SHARED) for name in "ab")
    editor.open(first)
    [[file, [found]]] = (await editor.shown()).items()
    assert (file, found.code, found.source) == (second, "file-conflict", "plangate")
    assert found.severity == types.DiagnosticSeverity.Error
    assert found.message.endswith('\nhelp: add "a" to depends_on of b')
    [related] = found.related_information
    assert related.location.uri == first.as_uri()
    assert editor.words(first, related.location) == '"src/app.py (new)"'


async def test_an_unsaved_mend_clears_the_other_file_until_it_is_thrown_away(editor, project):
    first, second = (project.task(name, file_scope=SHARED) for name in "ab")
    editor.open(first)
    editor.open(second)
    assert await editor.rules() == {"b.json": ["file-conflict"]}
    editor.replace(first, "app.py", "other.py")
    assert await editor.rules() == {}
    assert "app.py" in first.read_text()
    editor.close(first)
    assert await editor.rules() == {"b.json": ["file-conflict"]}


async def test_open_change_and_save_are_each_answered_with_their_version(editor, project):
    file = project.task("a")
    for step in (editor.open, lambda f: editor.replace(f, "Build", "Make"), editor.save):
        step(file)
        await editor.shown()
    answers = [(each.version, list(each.diagnostics)) for each in editor.client.published]
    assert answers == [(1, []), (2, []), (2, [])]


async def test_a_related_place_follows_its_file(editor, project):
    first, second = (project.task(name, file_scope=SHARED) for name in "ab")
    editor.open(first)
    await editor.shown()
    editor.change(first, "\n\n" + editor.texts[first])
    [found] = (await editor.shown())[second]
    assert editor.words(first, found.related_information[0].location) == '"src/app.py (new)"'


async def test_a_task_that_was_never_saved_is_part_of_the_plan(editor, project):
    editor.open(project.task("a", depends_on=["b"]))
    assert await editor.rules() == {"a.json": ["unknown-dependency"]}
    editor.open(project.root / TASKS / "b.json", json.dumps(task("b")))
    assert await editor.rules() == {}


async def test_each_start_of_a_file_gives_one_finding(editor, project):
    file = project.task("a", title="Sign in 🔑")
    project.task("b", depends_on=["a"])
    whole = file.read_text().rstrip()
    editor.open(file)
    for length in range(0, len(whole), 3):
        editor.change(file, whole[:length])
        assert [each[:2] for each in await editor.findings()] == [(file, "invalid-file")]


async def test_a_burst_of_keystrokes_ends_on_the_last_text(editor, project):
    file = project.task("a", depends_on=["gone"])
    whole = file.read_text()
    editor.open(file, "")
    for length in range(len(whole) + 1):
        editor.change(file, whole[:length])
    assert await editor.findings() == editor.cold_findings(project.root) != []
    versions = [each.version for each in editor.client.published]
    assert versions == sorted(versions) and versions[-1] == editor.versions[file]


@pytest.mark.parametrize(
    "path",
    [
        "package.json",
        "src/tasks/a.json",
        "specs/api/notes.md",
        f"{TASKS}/a.result.json",
        ".oh-my-link/plans/worker-a.md",
    ],
)
async def test_other_files_get_no_message(editor, project, path):
    project.task("a", depends_on=["gone"])
    file = project.write(path, '{"depends_on": ["a", ')
    editor.open(file)
    editor.replace(file, "a", "aa")
    editor.save(file)
    assert await editor.completions(file, ", ‸") == {}
    assert await editor.actions(file, "‸{") == []
    assert editor.client.published == []


@pytest.mark.posix
async def test_a_folder_that_cannot_be_listed_is_no_error_in_another_file(editor, project):
    (project.root / "specs").symlink_to("specs")
    editor.open(project.write("README.md"))
    assert await editor.rules() == {}
    assert editor.client.messages == []


async def test_a_buffer_that_is_no_file_gets_no_message(editor):
    item = types.TextDocumentItem(f"untitled:/{TASKS}/a.json", "json", 1, "{")
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await editor.shown()
    assert editor.client.published == []


async def test_work_under_way_is_no_finding(editor, project):
    project.task("a", status="done", file_scope=SHARED)
    editor.open(project.task("b", status="in_progress", file_scope=SHARED))
    assert await editor.rules() == {}
    assert len(editor.client.published) == 1


async def test_a_decisions_file_is_part_of_the_plan(editor, project):
    project.task("a")
    file = project.write(".oh-my-link/plans/decisions.md", "- [ ] Which queue do we use?\n")
    editor.open(file)
    assert await editor.rules() == {"decisions.md": ["open-question"]}
    editor.replace(file, "[ ] Which queue do we use?", "[x] Use the existing queue")
    assert await editor.rules() == {}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " "])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_any_saved_form_has_the_findings_of_a_cold_check(editor, project, newline, encoding):
    for name in "ab":
        fields = task(name, title="𝒳\u2028é\x85", depends_on=["🚀 việc", "gone"])
        text = json.dumps(fields, indent=1, ensure_ascii=False).replace("\n", newline)
        file = project.write(f"{TASKS}/{name}.json", text.encode(encoding))
    editor.open(file)
    assert await editor.findings() == editor.cold_findings(project.root)
    for file, found in (await editor.shown()).items():
        assert [editor.words(file, each) for each in found[:2]] == ['"🚀 việc"', '"gone"']


async def test_a_mark_that_the_editor_sends_takes_a_column(editor, project):
    file = project.task("a")
    editor.open(file, "\ufeff" + json.dumps(task("a", depends_on=["gone"])))
    [found] = (await editor.shown())[file]
    assert editor.words(file, found) == '"gone"'


async def test_a_file_that_only_the_editor_can_decode_is_not_clean(editor, project):
    text = json.dumps(task("a", title="Café"), ensure_ascii=False)
    editor.open(project.write(f"{TASKS}/a.json", text.encode("latin-1")), text)
    assert await editor.rules() == {"a.json": ["invalid-file"]}


async def test_users_text_stays_text(editor, project):
    editor.open(project.task("a", depends_on=["\x1b[2Jgone"]))
    [[found]] = (await editor.shown()).values()
    assert "\\x1b[2Jgone" in found.message and "\x1b" not in found.message


async def test_projects_are_kept_apart(editor, project):
    inner, beside = Workspace(project.root / "apps/web"), Workspace(project.root.parent / "other")
    files = [project.task("a"), inner.task("b", depends_on=["a"]), beside.task("c", title=1)]
    for file in files:
        editor.open(file)
    assert await editor.rules() == {"b.json": ["unknown-dependency"], "c.json": ["schema"]}
    editor.close(files[1])
    assert await editor.rules() == {"c.json": ["schema"]}


@pytest.mark.posix
async def test_a_project_behind_a_link_keeps_the_editors_spelling(editor, project, tmp_path):
    for name in "ab":
        project.task(name, file_scope=SHARED)
    link = tmp_path / "my link (é) #1"
    link.symlink_to(project.root)
    editor.open(link / TASKS / "a.json")
    assert list(await editor.shown()) == [link / TASKS / "b.json"]
    editor.open(project.root / TASKS / "b.json")
    editor.replace(link / TASKS / "a.json", "app.py", "other.py")
    assert await editor.rules() == {}


@pytest.mark.posix
async def test_a_plan_folder_that_is_a_link_stays_in_its_project(editor, project, tmp_path):
    Workspace(tmp_path / "store").task("a", file_scope=["src/app.py"], depends_on=["gone"])
    (project.root / ".oh-my-link").symlink_to(tmp_path / "store/.oh-my-link")
    project.touch("src/app.py")
    editor.open(project.root / TASKS / "a.json")
    assert await editor.rules() == {"a.json": ["unknown-dependency"]}


@pytest.mark.parametrize(
    "broken", ['[rules]\nlarge-scope = "of', '[rules]\nlarge-scop = "off"', "["]
)
async def test_a_broken_configuration_is_shown_and_recovered_from(editor, project, broken):
    config, file = project.config(broken), project.task("a", depends_on=["gone"])
    editor.open(file)
    shown = await editor.shown()
    assert shown[config][0].range.start.line == broken.count("\n")
    assert shown[file][0].message.startswith("not checked: .plangate/config.toml:")
    editor.open(config)
    editor.change(config, '[[waive]]\nrule = "large-scope"\nreason = "Agreed"\n')
    expected = {"a.json": ["unknown-dependency"], "config.toml": ["unused-waiver"]}
    assert await editor.rules() == expected


async def test_a_broken_configuration_is_not_shown_on_other_files(editor, project):
    project.config("[")
    project.task("a")
    editor.open(project.write("README.md"))
    assert await editor.rules() == {}


async def test_random_edits_always_match_a_cold_check(editor, project):
    choose = random.Random(7)
    names = "abcde"
    files = {name: project.task(name) for name in names}
    editor.open(files["a"])
    for _ in range(40):
        name = choose.choice(names)
        scope = [f"src/{choose.choice('xyz😀')}.py"]
        fields = task(name, depends_on=choose.sample(names + "q", 1), file_scope=scope)
        text = json.dumps(fields, indent=choose.choice([None, 2]), ensure_ascii=False)
        if files[name] not in editor.texts:
            editor.open(files[name])
        editor.change(files[name], text[: choose.choice([None, None, None, 30])])
        unsaved = await editor.findings()
        editor.save(files[name])
        assert unsaved == editor.cold_findings(project.root)
        if name != "a" and choose.random() < 0.5:
            editor.close(files[name])
