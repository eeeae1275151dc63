"""`plangate init`."""

import json
import resource
import signal

import pytest

from plangate.project.project import Project
from plangate.validation import init as starter


def package(*dependencies, **fields):
    return json.dumps({"dependencies": dict.fromkeys(dependencies, "1"), **fields})


def init(project, files):
    for path, text in files.items():
        project.write(path, text)
    starter.start(Project(str(project.root)))
    report = project.check()
    assert report.findings == []
    return report.plans[-1]


@pytest.mark.parametrize(
    ("files", "waves"),
    [
        ({"package.json": package("express", "pg", "react-dom")}, "db; api; web"),
        ({"package.json": package("next"), "app/api/users/route.ts": ""}, "api; web"),
        ({"package.json": package(name="tool", bin="cli.js")}, "cli"),
        ({"package.json": package("expo", "react-dom")}, "ios"),
        ({"pyproject.toml": '[project]\ndependencies = ["FastAPI>=1", "alembic"]'}, "db; api"),
        ({"pyproject.toml": '[project.scripts]\ntool = "a:b"'}, "cli"),
        (
            {"requirements.txt": "Django==5\r\n".encode("utf-16"), "a/migrations/1.py": ""},
            "db; api",
        ),
        ({"go.mod": "require (\n\tgithub.com/labstack/echo/v4 v4.1.0\n)\n"}, "api"),
        ({"go.mod": "require github.com/spf13/cobra v1.0.0 // indirect\n"}, "app"),
        ({"Cargo.toml": '[dependencies]\nclap = "4"\nsqlx = "1"'}, "db cli"),
        ({"Gemfile": "gem 'rails'", "db/schema.rb": ""}, "db; api"),
        ({"pom.xml": "<artifactId>spring-boot-starter-web</artifactId>"}, "api"),
        ({"Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web">'}, "api"),
        ({"compose.yaml": "services:\n  a:\n    image: postgres:17\n"}, "db"),
        ({"App.xcodeproj/project.pbxproj": "iphoneos", ".storybook/main.js": ""}, "design ios"),
        ({"App.xcodeproj/project.pbxproj": "SDKROOT = macosx"}, "app"),
        ({"app/src/main/AndroidManifest.xml": "", "openapi.yaml": ""}, "api; android"),
        ({"index.html": "", "blog/index.html": "", "blog/a/index.html": ""}, "web"),
        ({"node_modules/a/package.json": package("express"), "docs/index.html": ""}, "app"),
        ({"package.json": "{", "pyproject.toml": "project = 3", "composer.json": "[]"}, "app"),
    ],
)
def test_detects(project, files, waves):
    assert init(project, files).waves == [wave.split() for wave in waves.split("; ")]


def test_a_monorepo_gets_a_platform_for_each_application(project):
    files = {
        "package.json": package(workspaces=["apps/*"]),
        "pnpm-lock.yaml": "",
        "openapi.yaml": "",
        "apps/web/package.json": package("next", scripts={"test": "vitest"}),
        "apps/Admin $(x)/package.json": package("vue", scripts={"test:e2e": "playwright test"}),
        "services/orders/package.json": package("fastify", "@prisma/client"),
        "packages/ui/package.json": package("react-dom", exports="./index.js"),
        "packages/db/prisma/schema.prisma": "",
    }
    plan = init(project, files)
    assert plan.waves == [["db"], ["api"], ["web", "web-admin-x"]]
    assert {node.id: node.details["command"] for node in plan.plan.nodes} == {
        "db": "",
        "api": "",
        "web": "cd ./apps/web && pnpm run test",
        "web-admin-x": "cd './apps/Admin $(x)' && pnpm run test:e2e",
    }


def test_says_what_it_saw_and_overwrites_nothing(project):
    project.write("package.json", package("express", "pg"))
    mine = {
        ".plangate/platforms/backend.yml": "platform: API\n",
        ".plangate/config.toml": "# mine\n",
    }
    for path, text in mine.items():
        project.write(path, text)
    first = project.run("init").stdout
    assert "  db   pg in package.json\n  api  express in package.json\n" in first
    assert first.count("Wrote") == 1
    assert "Wrote" not in project.run("init").stdout
    assert {path: project.read(path) for path in mine} == mine


def test_a_project_with_only_tasks_gets_no_invented_platform(project):
    project.task("task-01")
    assert init(project, {}).plan.noun == "task"


@pytest.mark.parametrize(
    ("script", "file", "command"),
    [
        ('echo "Error: no test specified" && exit 1', "test/a.js", ""),
        ("echo 'later; maybe' && exit 0", "test/a.js", ""),
        ("tsc --noEmit && npm run lint", "test/a.js", ""),
        ("node scripts/all.js", "src/a.js", ""),
        ("playwright test --pass-with-no-tests", "src/a.js", ""),
        ("node scripts/all.js", "src/a.test.js", "npm run test"),
        ("tsc && ava", "test/unit/a.js", "npm run test"),
        ("node --test", "src/a.js", "npm run test"),
    ],
)
def test_a_script_is_the_validator_only_if_it_cannot_pass_without_tests(
    project, script, file, command
):
    files = {"package.json": package("express", scripts={"test": script}), file: ""}
    assert init(project, files).plan.nodes[0].command == command


def test_a_failed_write_leaves_no_file(project):
    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (350, 350))  # room for one of the files

    project.write("package.json", package("express"))
    assert project.run("init", preexec_fn=fill_the_disk).returncode == 2
    assert [path for path in (project.root / ".plangate").rglob("*") if path.is_file()] == []


def test_setup_is_proposed_and_not_turned_on(project):
    project.touch("pnpm-lock.yaml")
    proposal = 'setup = "pnpm install --frozen-lockfile"'
    assert proposal in project.run("init").stdout
    assert f"\n# {proposal}" in project.read(".plangate/config.toml")
