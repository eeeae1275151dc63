"""Which files prose names, what it wants done with them, and the rule that rests on both."""

import pytest

from plangate.prose import paths
from plangate.prose.intent import intent
from tests.support import FIXTURES


def named(text: str) -> list[str]:
    return [text[start:end] for start, end in paths.names(text)]


def judged(text: str, name: str = "src/a.py") -> str:
    start = text.rindex(name)
    assert (start, start + len(name)) in paths.names(text)
    return intent(text, start, start + len(name))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Edit src/a.py.", "src/a.py"),
        ("Edit (src/a.py), then rest", "src/a.py"),
        ("Edit **src/a.py**", "src/a.py"),
        ("Edit `src/a.py:10-20`", "src/a.py"),
        ("Add tests/test_a.py::test_empty", "tests/test_a.py"),
        ("Edit app/(shop)/[id]/page.tsx", "app/(shop)/[id]/page.tsx"),
        ("Edit src/{a,b}.ts", "src/{a,b}.ts"),
        ("Edit src\\ui\\Main.cs", "src\\ui\\Main.cs"),
        ("Edit `docs/User Guide.md`", "docs/User Guide.md"),
        ("Edit deploy/Dockerfile", "deploy/Dockerfile"),
        ("Edit .gitignore", ".gitignore"),
        ("Edit .env.local", ".env.local"),
        ("Edit App.js", "App.js"),
        ("Edit lisp/core.lisp", "lisp/core.lisp"),
        ("在src/a.py中添加日志", "src/a.py"),
    ],
)
def test_a_name_is_found_whole(text, name):
    assert named(text) == [name]


@pytest.mark.parametrize(
    "text",
    [
        "Use Node.js 20.11 and React/Next.js, e.g. v1.2.x",
        "Fetch https://example.com/a/b.json or http://localhost:3000/c.json",
        "Fetch example.com/terms.html",
        "Read user.email, process.env and res.json()",
        "Call internal/auth.Login",
        "Import @scope/kit/index.js",
        "Serve GET /api/v1/users and/or .NET clients",
        "Handle .ts files in src/models/",
    ],
)
def test_what_only_looks_like_a_file(text):
    assert named(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Update src/a.py",
        "Update src/b.py, src/c.py and src/a.py",
        "Write the handler, then register it in src/a.py",
        "Add a flag in src/b.py and its help text in src/a.py",
        "Add a flag\nto the parser in `src/a.py`",
        "Add a row to the imports section of src/a.py",
        "Add src/b.py to the list in src/a.py",
        "Remove the old flag from src/a.py",
        "Export the class from src/a.py",
        "Do not touch src/b.py; update src/a.py",
        "Finish by editing src/a.py",
        "Do not:\n- Rename the flag.\n\nUpdate src/a.py",
        "In `src/a.py`, add a flag",
        "Add reference data in src/a.py",
        "Handle user not found in src/a.py",
        "This task modifies src/a.py",
        "You will need to update src/a.py",
        "src/a.py must be updated too",
        "Parser\n**File**: `src/a.py`",
        "Parser\n\nFiles:\n- src/b.py\n- src/a.py",
        "Update [a.py](src/a.py)",
        "Thêm hàm mới vào src/a.py",
        "Đăng ký route trong src/a.py",
        "Don't forget to update src/a.py",
        "This requires a small change in src/a.py",
        "The route must be registered in src/a.py",
        "Update the router (src/a.py)",
        "Open src/a.py and add a flag",
        "Adds a flag and updates src/a.py",
        "Crear el modelo en src/a.py",
        "更新 `src/a.py`",
    ],
)
def test_an_order_to_change(text):
    assert judged(text) == "changed"


@pytest.mark.parametrize(
    "text",
    [
        "Add a parser, following the pattern in src/a.py",
        "Add a parser like the one in src/a.py",
        "Add a parser similar to src/a.py",
        "Add the fields defined in src/a.py",
        "Create src/b.py based on src/c.py and src/a.py",
        "Create src/b.py (see src/a.py)",
        "Create src/b.py, e.g. src/a.py",
        "Import the helper from src/a.py",
        "Copy src/a.py to src/b.py",
        "Add tests for src/a.py",
        "Add src/a.py to .gitignore",
        "Run `python src/a.py --all`",
        "Review the handlers in src/a.py",
        "Verify the version in src/a.py",
        "Do not modify src/a.py",
        "Add a flag without touching src/a.py",
        "Make no changes to src/a.py",
        "There is no need to update src/a.py",
        "Không được chỉnh sửa src/a.py",
        "Update src/b.py; src/a.py stays unchanged",
        "Do NOT:\n- Rename the flag.\n- Edit src/a.py",
        "Steps\n\n    Do not:\n    - Rename the flag.\n    - Edit src/a.py",
        "Parser\nReferences:\n- src/b.py\n- src/a.py",
        "Cases:\n- test_empty: write src/a.py with no lines",
    ],
)
def test_a_citation(text):
    assert judged(text) == "cited"


@pytest.mark.parametrize(
    "text",
    [
        "A user can install it, then set the level in src/a.py",
        "Task 4 modifies src/a.py",
        "task-04 will add the route to src/a.py",
        "Write tests for the routes in src/a.py",
        "Call the helper in src/a.py",
        "Add a command to generate src/a.py",
        "Add a route using the helper in src/a.py",
    ],
)
def test_a_description_is_no_order(text):
    assert judged(text) in ("placed", "named")


def undeclared(project) -> list[list[str]]:
    return [f.tasks for f in project.check().findings if f.rule == "undeclared-path"]


@pytest.mark.parametrize(("kind", "found"), [("fires", [["task-02", "task-01"]]), ("silent", [])])
def test_the_rule_fixtures(project, kind, found):
    project.copy(FIXTURES / "rules/undeclared-path" / kind)
    assert undeclared(project) == found


@pytest.mark.parametrize("scope", ["src/app.ts", "src/", "src/*.ts"])
def test_another_task_owns_the_file(project, scope):
    project.touch("src/app.ts")
    project.task("a", file_scope=[scope])
    project.task("b", file_scope=["lib/b.ts (new)"], description="Mount it in ./src/app.ts.")
    assert undeclared(project) == [["b", "a"]]


def test_a_short_name_means_the_one_path_that_ends_with_it(project):
    project.task("a", file_scope=["web/server.ts"])
    project.task("b", title="Update server.ts")
    assert undeclared(project) == [["b", "a"]]
    project.task("c", file_scope=["api/server.ts"])
    assert undeclared(project) == []


@pytest.mark.parametrize(
    ("other", "found"),
    [
        ("Add the route to src/app.ts.", [["a", "b"]]),
        ("The route goes in src/app.ts.", [["a", "b"]]),
        ("Mirror src/app.ts.", []),
        ("Nothing else.", []),
    ],
)
def test_both_texts_name_the_file(project, other, found):
    project.task("a", description="Update src/app.ts.")
    project.task("b", description=other)
    assert undeclared(project) == found


@pytest.mark.parametrize(
    "fields", [{"depends_on": ["a"]}, {"file_scope": ["src/"]}, {"file_scope": ["`src/app.ts`"]}]
)
def test_ordered_or_declared_is_no_finding(project, fields):
    project.task("a", file_scope=["src/app.ts"])
    project.task("b", description="Update src/app.ts.", **fields)
    assert undeclared(project) == []


def test_the_finding_points_at_the_name(project):
    project.copy(FIXTURES / "rules/undeclared-path/fires")
    (finding,) = project.check().findings
    at = finding.location
    line = project.read(at.path).splitlines()[at.line - 1]
    assert line[at.column - 1 : at.end_column - 1] == "src/router.ts"
    assert finding.severity == "warning"
