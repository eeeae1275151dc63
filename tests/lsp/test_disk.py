"""Changes that happen outside the editor."""

import shutil

import pytest
from lsprotocol import types

from tests.lsp.test_diagnostics import SHARED

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_only_an_editor_that_can_watch_is_asked_to(editor):
    await editor.shown()
    asked = [
        w["globPattern"] for r in editor.client.registered for w in r.register_options["watchers"]
    ]
    can = editor.client.capabilities.workspace.did_change_watched_files.dynamic_registration
    assert ("**/.oh-my-link/tasks/**" in asked) == bool(can)


@pytest.mark.parametrize("is_open", [False, True])
async def test_a_reported_deletion_clears_the_conflict_at_once(editor, project, is_open):
    first, second = (project.task(name, file_scope=SHARED) for name in "ab")
    for file in (second, first)[: 1 + is_open]:
        editor.open(file)
    assert await editor.rules() == {"b.json": ["file-conflict"]}
    first.unlink()
    editor.tell_of(first, types.FileChangeType.Deleted)
    assert await editor.rules() == {}


async def test_typing_in_a_deleted_file_brings_it_back(editor, project):
    first = project.task("a")
    project.task("b", depends_on=["a"])
    editor.open(first)
    await editor.shown()
    first.unlink()
    editor.tell_of(first, types.FileChangeType.Deleted)
    assert await editor.rules() == {"b.json": ["unknown-dependency"]}
    editor.replace(first, "Build", "Make")
    assert await editor.rules() == {}


async def test_unreported_changes_are_noticed(editor, project):
    first, second = project.task("a"), project.task("b", file_scope=["lib/deep/app.py"])
    editor.open(second)
    assert await editor.rules() == {"b.json": ["unknown-path"]}
    project.touch("lib/deep/app.py")
    await editor.comes_to_show({})
    project.task("a", depends_on=["gone"])
    await editor.comes_to_show({"a.json": ["unknown-dependency"]})
    first.unlink()
    await editor.comes_to_show({})
    project.write(".oh-my-link/plans/decisions.md", "- [ ] Which queue do we use?\n")
    await editor.comes_to_show({"decisions.md": ["open-question"]})
    shutil.rmtree(project.root)
    await editor.comes_to_show({})
