"""The packaged extension, used as a person would. Each test starts an editor, so there are few.

PLANGATE_SCREENSHOT=docs/images/vscode.png makes the manual's picture again.
"""

import json
import shutil

import pytest

pytest.importorskip("playwright")

from playwright.sync_api import expect, sync_playwright

from tests.support import TASKS
from tests.vscode.editor import CHROMIUM_FLAGS, PATIENCE, Editor

expect.set_options(timeout=PATIENCE * 1000)

pytestmark = [
    pytest.mark.skipif(not shutil.which(name), reason=f"{name} is not on PATH")
    for name in ("code-server", "chromium")
]


@pytest.fixture
def editor(vsix, tmp_path_factory):
    with sync_playwright() as driver:
        chromium = shutil.which("chromium")
        browser = driver.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 960, "height": 600})
        page.set_default_timeout(PATIENCE * 1000)
        with Editor(tmp_path_factory.mktemp("home"), page).serving(vsix) as editor:
            yield editor


def test_a_saved_conflict_is_a_problem_until_its_quick_fix(editor, project):
    project.touch("src/auth.ts", "src/login.ts")
    project.task("task-01", title="Add sessions", file_scope=["src/auth.ts"])
    second = project.task("task-02", title="Add login", file_scope=["src/login.ts"])
    editor.install_plangate()
    editor.open_folder(project.root)
    editor.open_file(second)
    editor.command("View: Toggle Primary Side Bar Visibility")
    editor.show_problems()
    page = editor.page

    page.locator(".view-line span span", has_text="src/login.ts").click()
    page.keyboard.press("End")
    page.keyboard.press("Shift+Home")
    page.keyboard.press("Backspace")
    page.keyboard.type('"src/auth.ts"')
    editor.save()
    assert project.rules() == ["file-conflict"]
    expect(editor.problems).to_contain_text(["src/auth.ts claimed by task-01 and task-02"])
    expect(editor.problems).to_have_count(1)

    fix = page.locator(".action-widget .focused", has_text="Run task-02 after task-01")
    editor.bring_up(fix, lambda: page.keyboard.press("Control+."))
    editor.screenshot()
    page.keyboard.press("Enter")
    expect(editor.problems).to_have_count(0)
    editor.save()
    assert json.loads(second.read_text())["depends_on"] == ["task-01"]

    # The names of the fields come from the schema, through VS Code's own JSON support.
    page.keyboard.press("Control+Home")
    page.keyboard.press("Control+Enter")
    page.keyboard.type('"estim')
    field = page.locator(".suggest-widget .monaco-list-row", has_text="estimate").first
    editor.bring_up(field, lambda: page.keyboard.press("Control+Space"))


def test_where_plangate_is_missing_only_a_plan_brings_the_message(editor, project):
    readme = project.write("README.md", "# A project with no plan\n")
    note = project.write("specs/login.md", "# Not a plan either\n")
    editor.open_folder(project.root)
    editor.open_file(readme)
    editor.until(editor.has_activated_plangate)
    editor.open_file(note)
    editor.until(lambda: "was not found" in editor.plangate_log())
    editor.show_problems()
    message = editor.messages.filter(has_text="plangate")
    assert message.count() == 0

    editor.open_file(project.task("a", depends_on=["gone"]))
    expect(message).to_contain_text('Plans are not checked: "plangate" was not found')
    expect(message).to_contain_text("uv tool install git+https://github.com/OWNER/plangate")

    editor.install_plangate()
    message.get_by_role("button", name="Try again").click()
    expect(editor.problems).to_contain_text(["unknown-dependency"])


def test_a_workspace_chooses_the_program_only_once_it_is_trusted(editor, project):
    was_run = project.root.parent / "was-run"
    own = project.write("tools/plangate", f'#!/bin/sh\n: > "{was_run}"\nexec plangate "$@"\n')
    own.chmod(0o755)
    project.write(".vscode/settings.json", json.dumps({"plangate.path": str(own)}))
    project.task("a", depends_on=["gone"])
    editor.install_plangate()
    editor.open_folder(project.root)
    editor.open_file(project.root / TASKS / "a.json")
    editor.show_problems()
    expect(editor.problems).to_contain_text(["unknown-dependency"])
    assert not was_run.exists()

    editor.trust_the_folder()
    editor.until(was_run.exists)
