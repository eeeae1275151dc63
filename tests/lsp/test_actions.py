import json

import pytest

from tests.lsp.test_diagnostics import SHARED
from tests.support import TASKS, task

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_quick_fix_changes_only_what_is_wrong(editor, project):
    project.task("login")
    file = project.task("b")
    editor.open(file, json.dumps(task("b", title="🚀", depends_on=["Login"]), ensure_ascii=False))
    [action] = await editor.actions(file, "Lo‸gin", ["quickfix"])
    assert (action.title, action.diagnostics[0].code) == ('Write "login"', "unknown-dependency")
    [edit] = (await editor.take(action))[file]
    assert edit.new_text == "l"
    assert await editor.rules() == {}
    assert "login" not in file.read_text()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
async def test_a_quick_fix_can_edit_a_closed_file(editor, project, encoding):
    first = project.task("a", file_scope=SHARED)
    text = json.dumps(task("b", file_scope=SHARED), indent=4).replace("\n", "\r\n")
    second = project.write(f"{TASKS}/b.json", text.encode(encoding))
    editor.open(first)
    [action] = await editor.actions(first, "src/‸app", ["quickfix"])
    assert list(await editor.take(action)) == [second]
    assert editor.texts[second] == text.replace('"depends_on": []', '"depends_on": ["a"]')


async def test_a_fix_fits_a_closed_file_that_has_just_changed(editor, project):
    first, second = (project.task(name, file_scope=SHARED) for name in "ab")
    editor.open(first)
    await editor.shown()
    second.write_text("\n\n" + second.read_text())
    await editor.take((await editor.actions(first, "src/‸app"))[0])
    assert json.loads(editor.texts[second])["depends_on"] == ["a"]


async def test_nothing_is_offered_without_a_fix(editor, project):
    file = project.task("a", depends_on=["gone"])
    editor.open(file)
    assert await editor.actions(file, "go‸ne") == []


async def test_fix_all_does_to_unsaved_text_what_the_command_does(editor, project):
    files = [project.task(name, file_scope=SHARED) for name in "abc"] + [project.task("d")]
    unsaved = json.dumps(task("d", file_scope=SHARED, depends_on=["A"]), indent=2)
    editor.open(files[3], unsaved)
    [action] = await editor.actions(files[3], "‸{")
    assert await editor.actions(files[3], "‸{", ["source.fixAll"]) == [action]
    assert await editor.actions(files[3], "‸{", ["refactor"]) == []
    await editor.take(action)
    assert await editor.rules() == {}
    mended = [editor.text(file) for file in files]
    files[3].write_text(unsaved)
    assert project.run("fix", "--write", "--stage", "running").returncode == 0
    assert mended == [file.read_text() for file in files]
