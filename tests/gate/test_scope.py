import os
import unicodedata

import pytest

from plangate import UserError


def conflicts(project, first, second):
    project.task("a", file_scope=[first])
    project.task("b", file_scope=[second])
    return [each.message for each in project.check().findings if each.rule == "file-conflict"]


@pytest.mark.parametrize(
    "spelling",
    [
        "./src/café.ts",
        "src//café.ts",
        "src\\café.ts",
        ".\\src\\café.ts",
        "lib/../src/café.ts",
        "`src/café.ts`",
        "`src/café.ts` (new)",
        "src/café.ts (add the guard, then test it)",
        "src/café.ts - add the guard",
        "src/café.ts — see lib/old.ts",
        "src/café.ts [NEW]",
        "src/café.ts:10-20",
        " src/café.ts\n",
        "SRC/CAFÉ.TS",
        unicodedata.normalize("NFD", "src/café.ts"),
        "lib/x.ts, src/café.ts",
        "lib/x.ts,src/café.ts",
        "lib/x.ts and src/café.ts",
        "lib/x.ts -> src/café.ts (rename)",
        "`lib/x.ts` src/café.ts",
        "Makefile, src/café.ts",
        "NEW: src/café.ts",
        "(new) src/café.ts",
        "- src/café.ts",
        "Modify src/café.ts",
        "src/café.ts: add the guard",
        "src/café.ts(new)",
        "src/café.ts (only login())",
        "src/café.ts#login",
        "src/café.ts lines 10-20",
        "[café](src/café.ts)",
        "src/*.(ts|tsx)",
        "src/{bar,café}.ts",
        "{lib,src/{x,café}}.ts",
        "src/caf?.ts",
        "src",
        "src/",
        "src/*",
        "**",
        ".",
    ],
)
def test_every_spelling_of_a_file_conflicts(project, spelling):
    assert len(conflicts(project, "src/café.ts", spelling)) == 1


@pytest.mark.parametrize(
    ("first", "second", "example"),
    [
        ("src/**/*.ts", "src/auth/*", "src/auth/x.ts"),
        ("src/*Test.java", "src/Login*", "src/LoginTest.java"),
        ("src/", "src/auth/", "src/auth/x"),
        ("src/*.[jt]s", "src/a.ts", "src/a.ts"),
        ("src/**/*.[jt]s", "src/auth/*.t?", "src/auth/x.ts"),
        ("src/**/*.[jt]s?(x)", "src/ui/a.tsx", "src/ui/a.tsx"),
        ("src/*.+(js|ts)", "src/a.ts", "src/a.ts"),
        ("src/list.[ch]", "src/list.h", "src/list.h"),
        ("db/[0-9][0-9][0-9][0-9]_*.sql", "db/0007_a.sql", "db/0007_a.sql"),
        ("src/[!_]*.py", "src/[a-c]*.py", "src/a.py"),
        ("[Tt]ests/*.py", "tests/a.py", "tests/a.py"),
        ("app/[id]/*.[jt]sx", "app/[id]/page.tsx", "app/[id]/page.tsx"),
        ("pages/[id].*", "pages/[id].vue", "pages/[id].vue"),
        ("src/**.ts", "src/auth/a.ts", "src/auth/a.ts"),
        ("**.ts", "a.ts", "a.ts"),
        ("packages/*/", "packages/ui/src/a.ts", "packages/ui/src/a.ts"),
        ("app/(auth)/[id]/page.tsx", "app/(auth)/*/page.tsx", "app/(auth)/[id]/page.tsx"),
        ("app/[id]/page.tsx", "app/\\[id\\]/page.tsx", "app/[id]/page.tsx"),
        ("app/[id]/page.tsx", "app\\[id]\\page.tsx", "app/[id]/page.tsx"),
    ],
)
def test_an_overlap_gives_a_path_that_both_cover(project, first, second, example):
    [message] = conflicts(project, first, second)
    assert message.startswith(f"file {example} claimed by ")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("src/*.ts", "src/*.css"),
        ("src/*.ts", "src/auth/a.ts"),
        ("src/*.ts", "src/auth/"),
        ("src/auth", "src/authors/a.ts"),
        ("app/[id]/page.tsx", "app/i/page.tsx"),
        ("app/[id]/*.tsx", "app/i/page.tsx"),
        ("app/[item-name]/page.tsx", "app/m/page.tsx"),
        ("app/[...all]/*", "app/[[...all]]/*"),
        ("pages/[id]*.tsx", "pages/index.tsx"),
        ("pages/[tag].tsx", "pages/[cat].tsx"),
        ("src/*.[jt]s", "src/a.cs"),
        ("src/*.[jt]s", "src/*.[ch]s"),
        ("src/[!_]*.py", "src/_a.py"),
        ("src/**.ts", "src/auth/a.css"),
        ("**a.ts**", "src/a.ts"),
        ("app/(auth)/a.tsx", "app/(shop)/a.tsx"),
        ("docs/Part 1 - Intro.md", "docs/Part 1 - Setup.md"),
        ("docs/v1.2 - Intro.md", "docs/v1.2 - Setup.md"),
        ("https://example.com/a", "https://example.com/a"),
        ("!src/gen/**", "!src/gen/**"),
        ("ios/My App/A.swift", "ios/My App/B.swift"),
        ("Create Account/View.swift", "Edit Account/View.swift"),
        ("src/ASP.NET Core/A.cs", "src/ASP.NET Core/B.cs"),
        ("docs/Node.js Guide.md", "docs/Node.js Setup.md"),
        ("docs/Terms and Conditions.md", "docs/Terms and Prices.md"),
    ],
)
def test_separate_scopes_are_ready(project, first, second):
    assert conflicts(project, first, second) == []
    assert project.check().verdict == "READY"


def test_an_absolute_path_inside_the_project_is_that_file(project):
    assert conflicts(project, "src/a.ts", f"{project.root}/src/a.ts")
    assert "unsafe-path" not in project.rules()


@pytest.mark.parametrize("other", ["real/a.ts", "real/", "real/*.ts", "links/"])
@pytest.mark.posix
def test_a_path_through_a_link_is_claimed_under_both_names(project, other):
    project.touch("real/a.ts", "links/keep")
    os.symlink("../real", project.root / "links/to")
    assert len(conflicts(project, "links/to/a.ts", other)) == 1


@pytest.mark.posix
def test_two_claims_through_one_link_are_one_finding(project):
    project.touch("real/a.ts")
    os.symlink("real", project.root / "to")
    assert len(conflicts(project, "to/a.ts", "to/a.ts")) == 1


@pytest.mark.parametrize(
    "path",
    [
        "..",
        "a/../../b",
        "~/.ssh/config",
        "C:\\Windows\\a",
        "\\\\host\\a",
        "sub/.GIT/config",
        "{a,../b}/c",
        "a\nb",
    ],
)
def test_unsafe_paths_block(project, path):
    project.task("a", file_scope=[path], new_files=["a/c"])
    assert project.rules() == ["unsafe-path"]


@pytest.mark.posix
@pytest.mark.parametrize("path", ["out/a", "out/*.ts", "hooks/x"])
def test_a_path_that_a_link_makes_unsafe_blocks(project, path):
    project.touch(".git/hooks/keep")
    os.symlink(project.root.parent, project.root / "out")
    os.symlink(".git/hooks", project.root / "hooks")
    project.task("a", file_scope=[path], new_files=["a/c"])
    assert project.rules() == ["unsafe-path"]


@pytest.mark.parametrize("target", ["loop", "loop/inner", "gone"])
@pytest.mark.posix
def test_a_link_that_leads_nowhere_is_only_a_missing_path(project, target):
    os.symlink(target, project.root / "loop")
    project.task("a", file_scope=["loop/a.ts", "**/*.ts"])
    assert project.rules() == ["unknown-path"]


def link_out(project):
    (project.root.parent / "elsewhere").mkdir()
    os.symlink("../elsewhere", project.root / "out")


@pytest.mark.posix
def test_a_committed_link_to_an_outside_folder_is_one_warning(project):
    link_out(project)
    project.task("a", file_scope=["out/a.ts", "out/deep/*.css"])
    project.task("b", file_scope=["OUT/b.ts"])
    project.commit()
    assert [(f.rule, f.severity) for f in project.check().findings] == [("unsafe-path", "warning")]


@pytest.mark.posix
def test_claims_behind_a_committed_link_still_conflict(project):
    link_out(project)
    project.commit()
    assert len(conflicts(project, "out/a.ts", "out/")) == 1


@pytest.mark.parametrize("how", ["staged", "repointed", "file", "git"])
@pytest.mark.posix
def test_any_other_link_to_outside_blocks(project, how):
    project.commit()
    link_out(project)
    project.git("add", "out")
    if how == "file":
        (project.root.parent / "elsewhere").rmdir()
        (project.root.parent / "elsewhere").touch()
    if how != "staged":
        project.commit()
    if how == "repointed":
        (project.root / "out").unlink()
        os.symlink("..", project.root / "out")
    project.task("a", file_scope=[{"file": "out", "git": "out/.git/config"}.get(how, "out/a.ts")])
    assert [f.rule for f in project.check().issues] == ["unsafe-path"]


@pytest.mark.posix
def test_git_is_not_started_for_a_link_that_stays_inside(project):
    project.touch("real/a.ts")
    os.symlink("real", project.root / "to")
    project.task("a", file_scope=["to/a.ts"])
    project.commit()
    trace = project.root.parent / "trace"
    assert project.run(env=os.environ | {"GIT_TRACE": str(trace)}).returncode == 0
    assert not trace.exists()


def test_many_tasks_on_one_file_are_one_finding(project):
    for number in range(50):
        project.task(f"t{number}", file_scope=["a.py (new)"])
    [finding] = project.check().findings
    assert len(finding.tasks) == 50


def test_other_waves_order_nothing(project):
    project.task("a", file_scope=["x.py (new)"])
    project.task("b")
    project.task("c", file_scope=["x.py"], depends_on=["b"])
    assert project.rules() == ["file-conflict"]


def test_new_files_are_claims_too(project):
    project.task("a", new_files=["x.py"])
    project.task("b", new_files=["x.py"])
    assert project.rules() == ["file-conflict"]


@pytest.mark.parametrize(
    ("claimed", "real"),
    [
        ("src/runtime/mod.rs", "src/runtime.rs"),
        ("src/button.ts", "src/button/index.ts"),
        ("src/app.js", "src/app.tsx"),
        ("src/midleware.ts", "src/middleware.ts"),
        ("src/servcies/user.ts", "src/services/user.ts"),
        ("src/user-store.ts", "src/userStore.ts"),
        ("auth/login.ts", "packages/web/auth/login.ts"),
        ("src/readme.md", "src/README.md"),
        ("README.md", "README.rst"),
        ("LICENSE.md", "LICENSE"),
        ("biome.json", "biome.jsonc"),
        ("app/build.gradle", "app/build.gradle.kts"),
    ],
)
def test_a_near_miss_warns_with_the_real_path(project, claimed, real):
    project.touch(real)
    project.task("a", file_scope=[claimed])
    [finding] = project.check().findings
    assert (finding.rule, finding.severity) == ("unknown-path", "warning")
    assert real in finding.help


def test_a_near_miss_of_another_task_s_file_names_it(project):
    project.touch("src/middleware.ts")
    conflicts(project, "src/midleware.ts", "src/middleware.ts")
    assert "did you mean src/middleware.ts?" in project.check().findings[0].help


@pytest.mark.parametrize("entry", ["a.ts (tạo mới)", "NEW: a.ts", "a.ts(new)", "a.ts (new test)"])
def test_a_note_marks_a_path_as_new(project, entry):
    project.task("a", file_scope=[entry])
    assert project.rules() == []


def test_a_folder_s_placeholder_needs_no_mark(project):
    project.task("a", file_scope=["logs/.gitkeep"])
    assert project.rules() == []


def test_a_name_on_disk_has_no_note(project):
    project.touch("report.v2 (old)", "report.v2 (final)")
    assert conflicts(project, "report.v2 (old)", "report.v2 (final)") == []


@pytest.mark.parametrize(("claimed", "real"), [("step2.py", "step1.py"), ("src/b.ts", "src/a.ts")])
def test_a_new_sibling_is_no_near_miss(project, claimed, real):
    project.touch(real)
    project.task("a", file_scope=[claimed])
    assert "did you mean" not in project.check().findings[0].help


def test_a_path_with_company_in_a_new_folder_is_not_ambiguous(project):
    project.touch("web/auth/index.ts", "api/auth/index.ts")
    project.task("a", file_scope=["auth/index.ts", "auth/deep/guard.ts"])
    assert project.check().verdict == "READY"


@pytest.mark.parametrize("ignored", ["node_modules/x", "web/dist", "cache"])
def test_ignored_folders_make_nothing_ambiguous_or_large(project, ignored):
    project.write(".gitignore", "\ufeffcache/\r\n[\r\n")
    project.write("web/.gitignore", "/dist\n")
    project.touch("api/auth/index.ts", f"{ignored}/auth/index.ts")
    project.touch(*(f"{ignored}/{number}.js" for number in range(40)))
    project.task("a", file_scope=["auth/index.ts", "**/*.js"])
    assert project.rules() == ["unknown-path"]


def test_a_folder_counts_its_files(project):
    project.touch(*(f"src/{number}.js" for number in range(31)))
    project.task("a", file_scope=["src", "src/1.js"])
    assert [f.message for f in project.check().findings] == [
        "the plan covers 31 files, more than 30"
    ]


@pytest.mark.parametrize("entry", ["{a,b}" * 40, "a/" * 200 + "b", "x" * 5000])
def test_an_entry_past_a_limit_blocks(project, entry):
    project.task("a", file_scope=[entry])
    assert project.rules() == ["ambiguous-path"]


def test_patterns_built_to_backtrack_are_decided(project):
    project.touch("a" * 200, f"{'a' * 199}/c")
    project.write(".gitignore", "".join("*a" * stars + "*b\n" for stars in range(30)))
    project.task("c", file_scope=["**/c"])
    assert conflicts(project, "*a" * 60 + "*b", "a*" * 60 + "c") == []


def test_braces_that_add_up_are_refused(project):
    project.task("a", file_scope=[f"d{number}/" + "{a,b}" * 8 for number in range(700)])
    with pytest.raises(UserError, match="with braces expanded"):
        project.check()


def test_too_many_overlapping_patterns_are_refused(project):
    project.task("a", file_scope=[f"**/m{number}/**" for number in range(2000)])
    with pytest.raises(UserError, match="too many different patterns"):
        project.check()


@pytest.mark.parametrize(
    ("files", "first", "second", "shared"),
    [
        (["Cargo.lock"], "a/Cargo.toml", "b/Cargo.toml", True),
        (["uv.lock"], "a/pyproject.toml", "pyproject.toml", True),
        (["package-lock.json"], "package.json", "package-lock.json", True),
        (["go.sum"], "go.mod", "go.sum", True),
        (["poetry.lock"], "a/pyproject.toml", "pyproject.toml", False),
        (["go.sum"], "a/go.mod", "go.mod", False),
        (["yarn.lock", "uv.lock"], "package.json", "pyproject.toml", False),
        (["yarn.lock"], "package.json", "package.json", False),  # already a conflict
        ([], "db/migration/V7__a.sql", "db/migration/V8__b.sql", False),
        ([], "db/migration/V7__a.sql", "db/migration/V7__b.sql", True),
        ([], "db/migration/V7_1__a.sql", "db/migration/V7_2__b.sql", False),
        ([], "migrations/0007_a.py", "migrations/7_b.py", True),
        ([], "migrations/0007_a.py", "migrations/0008_b.py", False),
        ([], "migrations/0007_a.py", "migrations/NNNN_b.py", True),
        ([], "migrations/003_a/up.sql", "migrations/003_b/up.sql", True),
        (["migrations/01_a.sql"], "migrations/*_b.sql", "migrations/NNNN_c.py", True),
        (
            ["migrations/1_a.py", "migrations/2_b.py"],
            "migrations/1_a.py",
            "migrations/2_b.py",
            False,
        ),
        ([], "api/drizzle/0004_a.sql", "api/drizzle/0004_b.sql", True),
        ([], "migrations/postgres/04_a.sql", "migrations/postgres/04_b.sql", True),
        ([], "docs/migration/01-intro.md", "docs/migration/02-steps.md", False),
        ([], "reports/01_sales.sql", "reports/02_costs.sql", False),
        ([], "a/migrations/0002_a.py", "b/migrations/0002_b.py", False),
        ([], "migrations/2026_03_01_a.php", "migrations/2026_03_02_b.php", False),
    ],
)
def test_shared_resources(project, files, first, second, shared):
    project.touch(*files)
    conflicts(project, first, second)
    assert ("shared-resource" in project.rules()) == shared


def test_an_unpicked_number_collides_only_with_concurrent_migrations(project):
    conflicts(project, "migrations/01_a.py (new)", "migrations/02_b.py (new)")
    project.task("c", file_scope=["migrations/NNN_c.py (new)"], depends_on=["a"])
    assert [finding.tasks for finding in project.check().findings] == [["b", "c"]]


def test_a_configured_resource_is_shared_until_the_tasks_are_ordered(project):
    project.config('[resources]\nschema = ["db/*.sql", "api/types/"]\n')
    conflicts(project, "db/users.sql (new)", "api/types/user.ts (new)")
    assert project.rules() == ["shared-resource"]
    project.task("b", file_scope=["api/types/user.ts (new)"], depends_on=["a"])
    assert project.rules() == []
