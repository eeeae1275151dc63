"""The manual's examples are run, so they cannot go stale."""

import json
import os
import re
import shlex
import subprocess
import sys
import tomllib

import pytest

from plangate.runner import brief
from plangate.syntax import schema
from tests import rule_reference
from tests.support import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("fixtures/*/README.md")])


def blocks(language: str, start: str = "") -> list:
    return [
        pytest.param(block, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, block in enumerate(
            re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())
        )
        if re.match(start, block)
    ]


@pytest.mark.parametrize("block", blocks("console", r"\$ cd fixtures/"))
def test_a_session_prints_what_the_page_shows(project, block):
    (first, _), *steps = re.findall(r"(?ms)^\$ ([^\n]*)\n(.*?)(?=^\$ |\Z)", block)
    project.copy(ROOT / first.removeprefix("cd "))
    assert steps
    for command, shown in steps:
        program, *arguments = shlex.split(command)
        assert program == "plangate"
        merged = {"capture_output": False, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        assert project.run(*arguments, **merged).stdout == shown


@pytest.mark.parametrize("block", blocks("toml", r"\[(rules|run|audit|scope|\[waive)"))
def test_a_configuration_is_accepted(project, block):
    assert tomllib.loads(block)
    project.task("a")
    project.config(block)
    assert project.check().verdict == "READY"


@pytest.mark.parametrize("block", blocks("json", r'\{\s*"link_id"'))
def test_a_task_is_valid(block):
    assert schema.problems("task", json.loads(block)) == []


@pytest.mark.parametrize("block", blocks("python", "import plangate"))
def test_python_runs(block, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(block, {})
    assert "file-conflict" in capsys.readouterr().out


@pytest.mark.posix
def test_the_readme_leads_a_new_user_from_a_plan_to_undo(project, monkeypatch):
    path = (ROOT / "README.md").read_text().split("## Check automatically")[0]
    project.write("PLAN.md", re.findall(r"(?ms)^```markdown\n(.*?)^```$", path)[0])
    worker = """mkdir -p src tests
        case $PLANGATE_ID in
        1) touch src/db.py; echo 'def test_table(): pass' >tests/test_db.py ;;
        *) echo "# $PLANGATE_ID" >>src/form.py ;;
        esac"""
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)  # for pytest
    stand_in = f"--mode parallel --worker {shlex.quote(worker)}"
    for line in re.findall(r"(?m)^plangate (.*)", path.partition("```markdown")[2]):
        done = project.run(*shlex.split(line.replace("--agent claude", stand_in), comments=True))
        assert done.returncode == 0, done.stdout + done.stderr
    assert project.read("src/form.py") == "# 2\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_the_rule_reference_is_current():
    assert (ROOT / "docs/rules.md").read_text() == rule_reference.page()


def test_the_fixtures_and_tests_that_the_pages_name_exist():
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    named = re.findall(r"`((?:fixtures|tests/prose|tests/formats)/[\w./-]+)`", manual)
    missing = {path for path in named if not (ROOT / path).exists()}
    assert missing == {"fixtures/rules/my-rule/fires"}  # the one that a contributor is to add


def test_the_page_on_workers_lists_every_field_of_a_brief():
    page = (ROOT / "docs/agents.md").read_text()
    assert [field for field in brief.FIELDS if f"`{field}`" not in page] == []
