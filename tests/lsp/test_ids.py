"""Completion, go-to-definition and hover."""

import pytest
from lsprotocol import types

from tests.lsp.client import CURSOR
from tests.support import TASKS

pytestmark = pytest.mark.asyncio(loop_scope="session")
HEAD = '{"link_id": "new", "title": "🚀 \\"depends_on\\"", '


@pytest.fixture
def fresh(project):
    """A file that is not on disk, in a plan of two tasks."""
    project.task("api-1", title="<b>Serve</b> *users*")
    project.task("db")
    return project.root / TASKS / "new.json"


@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ('"depends_on": [‸', '"depends_on": ["api-1"'),
        ('"depends_on": [‸]}', '"depends_on": ["api-1"]}'),
        ('"depends_on": ["‸', '"depends_on": ["api-1"'),
        ('"depends_on": ["‸"]}', '"depends_on": ["api-1"]}'),
        ('"depends_on": ["ap‸], "status": "x"}', '"depends_on": ["api-1"], "status": "x"}'),
        ('"depends_on": ["ap‸i-9", "db"]', '"depends_on": ["api-1", "db"]'),
        ('"depends_on": ["a‸, "db"]', '"depends_on": ["api-1", "db"]'),
        ('"depends_on":[ap‸]', '"depends_on":["api-1"]'),
        ('"depends_on": [\r\n "a:b]",\r\n "‸\r\n]', '"depends_on": [\r\n "a:b]",\r\n "api-1"\r\n]'),
    ],
)
async def test_completion_in_a_half_typed_file(editor, fresh, typed, completed):
    editor.open(fresh, HEAD + typed.replace(CURSOR, ""))
    offered = await editor.completions(fresh, typed)
    assert list(offered) == ["api-1", "db"]
    assert offered["api-1"] == HEAD + completed


@pytest.mark.parametrize(
    "typed",
    [
        '"file_scope": ["‸',
        '"depends_on": [], "file_scope": ["‸',
        '"depends_on": ["db", "file_scope": ["‸',
        '"depends_on": ["db"‸',
        '"depends_on‸',
        '"not_depends_on": ["‸',
    ],
)
async def test_no_completion_elsewhere(editor, fresh, typed):
    editor.open(fresh, HEAD + typed.replace(CURSOR, ""))
    assert await editor.completions(fresh, typed) == {}


async def test_itself_and_what_is_listed_are_left_out_and_cycles_come_last(editor, project):
    for name, needs in {"a": ["c"], "b": [], "d": []}.items():
        project.task(name, depends_on=needs)
    file = project.task("c", depends_on=["b"])
    editor.open(file)
    editor.replace(file, '"b"', '"b", "')
    assert list(await editor.completions(file, '"b", "‸')) == ["d", "a"]


@pytest.mark.parametrize("ending", ["]}", ", "])
async def test_definition_and_hover(editor, fresh, ending):
    editor.open(fresh, HEAD + '"depends_on": ["api-1", "gone"' + ending)
    assert await editor.definitions(fresh, "ap‸i-1") == [(fresh.with_stem("api-1"), '"api-1"')]
    assert await editor.definitions(fresh, "go‸ne") == []
    assert await editor.definitions(fresh, "tit‸le") == []
    request = types.HoverParams(*editor.at(fresh, "api-1‸"))
    shown = (await editor.client.text_document_hover_async(request)).contents
    assert (shown.kind, shown.value) == ("plaintext", "api-1 (pending) <b>Serve</b> *users*")


async def test_definition_finds_a_finished_task_in_its_unsaved_text(editor, project):
    first, second = project.task("a", status="done"), project.task("b", depends_on=["a"])
    editor.open(first, "\n\n" + first.read_text())
    editor.open(second)
    assert await editor.definitions(second, '"‸a"') == [(first, '"a"')]
