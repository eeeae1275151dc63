"""One definition of "ignored", held against git's own."""

import os
import random
import re
import subprocess

import pytest

from plangate.project.gitignore import matcher
from plangate.project.ignore import Ignores
from tests.support import Workspace
from tests.validation.support import manifest

NAMES = [
    "a",
    "b",
    "ab",
    "C",  # no two names differ only in case, since on macOS they would be one file
    "a.c",
    "a b",
    "a ",
    "1",
    "-",
    "]",
    "*",
    "#a",
    "!a",
    "é",
    "a\\b",
    "a\t",
]
PIECES = [
    *("a", "b", "B", "C", ".c", "1", "é", "-", "]", " ", "\t", "*", "*", "*", "?", "??"),
    *("[ab]", "[!a]", "[^b]", "[a-c]", "[b-a]", "[]a]", "[!]]", "[a-]", r"[\]1]", "[+-9]", "[a/]"),
    *("[[:digit:]]", "[![:alpha:]]", "[[:punct:]a]", "[[:odd:]]", "[a"),
    *(r"\*", r"\ ", r"\#", r"\!", "\\\\", r"\a", "\\", "#"),
]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = Workspace(tmp_path / "home")
    monkeypatch.setenv("HOME", str(home.root))
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    return home


def ignored_by_git(project, paths):
    names = b"".join(os.fsencode(path.removesuffix("/")) + b"\0" for path in paths)
    command = ["git", "check-ignore", "--no-index", "--stdin", "-z"]
    done = subprocess.run(command, cwd=project.root, input=names, capture_output=True)
    assert done.returncode in (0, 1), done.stderr
    listed = os.fsdecode(done.stdout).split("\0")
    return {path for path in paths if path.removesuffix("/") in listed}


def ignored(project, paths):
    return set(filter(Ignores(str(project.root)).hides, paths))


def random_tree(rng, project, prefix=""):
    paths = []
    for name in rng.sample(NAMES, 6 if prefix else len(NAMES)):
        if prefix.count("/") < 3 and rng.random() < 0.4:
            paths += [f"{prefix}{name}/", *random_tree(rng, project, f"{prefix}{name}/")]
        else:
            paths.append(prefix + name)
            project.touch(prefix + name)
    return paths


def random_name(rng):
    name = "".join(rng.choices(PIECES, k=rng.randint(1, 3)))
    # Versions of git differ on two stars that end a longer name.
    name = re.sub(r"\*+", "*", name)
    return rng.choices([name, rng.choice(NAMES), "*", "**"], weights=[8, 4, 1, 2])[0]


def random_rules(rng):
    lines = [
        rng.choice(["", "", "!"])
        + rng.choice(["", "", "/"])
        + "/".join(random_name(rng) for _ in range(rng.choice([1, 1, 2, 3, 4])))
        + rng.choice(["", "", "/"])
        + rng.choice(["", "", "  "])
        for _ in range(rng.randint(0, 6))
    ]
    return rng.choice(["", "\ufeff"]) + rng.choice(["\n", "\r\n"]).join(lines)


@pytest.mark.parametrize("layout", ["clone", "package", "worktree"])
@pytest.mark.posix
def test_it_agrees_with_git(project, home, layout):
    rng = random.Random(layout)
    project.commit()
    # Where git ignores case, as on macOS, a capital in `[…]` matches nothing. Ours does match.
    project.git("config", "core.ignoreCase", "false")
    top = project
    if layout == "worktree":
        project.git("worktree", "add", "-q", "../linked")
        top = Workspace(project.root.parent / "linked")
    inner = top if layout == "clone" else Workspace(top.root / "a/b")
    paths = random_tree(rng, inner)
    folders = [path for path in paths if path.endswith("/")]
    partly_ignored = 0
    for _ in range(40):
        project.write(".git/info/exclude", random_rules(rng))
        home.write(".config/git/ignore", random_rules(rng))
        # A repository that ignores the whole project is another test's matter.
        top.write(".gitignore", random_rules(rng) + "\n!/a/\n")
        if layout != "clone":
            top.write("a/.gitignore", random_rules(rng) + "\n!/b/\n")
        for folder in ["", *rng.sample(folders, 3)]:
            inner.write(folder + ".gitignore", random_rules(rng))
        expected = ignored_by_git(inner, paths)
        assert ignored(inner, paths) == expected
        partly_ignored += 0 < len(expected) < len(paths)
    assert partly_ignored > 20


@pytest.mark.parametrize(
    "config",
    [
        "[core]\n\texcludesFile = ~/my rules\n",
        '[user]\r\nname = "A; B"\r\n[CORE] ExcludesFile="~/my rules" ; mine\r\n',
        "[core]\nexcludesfile = ~/other\nexcludesfile = ~/my \\\nrules # the last\n",
        "[include]\npath = more\n",
        '[includeIf "gitdir:project/"]\npath = ~/more\n',
        '[includeIf "gitdir/i:PROJECT/.git"]\npath = more\n',
        '[include]\npath = more\n[includeIf "gitdir:~/elsewhere/"]\npath = none\n',
        "[core]\nignoreCase\nexcludesFile = ~/capitals\n",
    ],
)
def test_the_users_settings_are_read_as_git_reads_them(project, home, config):
    project.commit()
    home.write(".gitconfig", config)
    home.write("more", "[core]\nexcludesFile = ~/my rules\n")
    home.write("none", "[core]\nexcludesFile =\n")
    home.write("my rules", "*.log\n")
    home.write("capitals", "*.LOG\n")
    home.write(".config/git/ignore", "*.txt\n")
    assert ignored_by_git(project, ["a.log", "a.txt"]) == {"a.log"}
    assert ignored(project, ["a.log", "a.txt"]) == {"a.log"}


@pytest.mark.posix
def test_odd_files_neither_hang_nor_hide_the_other_rules(project, home):
    project.commit()
    home.write(".gitconfig", "[include]\npath = .gitconfig\npath = .gitconfig\npath = a\0b\n[")
    project.write(".gitignore", b"# caf\xe9\n*.log\n")
    project.touch("pipe/a.txt", "link/a.txt")
    os.mkfifo(project.root / "pipe/.gitignore")
    (project.root / "link/.gitignore").symlink_to(project.write("rules", "*.txt\n"))
    assert ignored(project, ["a.log", "pipe/a.txt", "link/a.txt"]) == {"a.log"}


def test_with_no_repository_only_the_projects_own_files_count(project, home):
    home.write(".config/git/ignore", "a\n")
    project.write("../.gitignore", "b\n")
    project.write(".gitignore", "c\n")
    assert ignored(project, ["a", "b", "c"]) == {"c"}


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("*a" * 40 + "*b", "a" * 200 + "b", "a" * 200),
        ("**/a/" * 20 + "b", "a/" * 60 + "b", "a/" * 60 + "c"),
    ],
    ids=["in a name", "across folders"],
)
def test_a_pattern_with_many_stars_matches(project, pattern, hit, miss):
    project.write(".gitignore", pattern)
    assert ignored(project, [hit, miss]) == {hit}
    assert matcher([pattern])(hit)
    assert not matcher([pattern])(miss)


def test_a_waiver_with_many_stars_applies(project):
    project.task("a", file_scope=["src/a-b-c-d.py"])
    project.config('[[waive]]\nrule = "unknown-path"\nreason = "Later"\npath = "*-*-*-*.py"\n')
    assert project.rules() == []


@pytest.mark.parametrize(
    ("patterns", "selected"),
    [
        (["docs/"], True),
        (["docs/", "!docs/api/a.md"], False),
        (["docs/", "!api/"], False),
        (["*.md", "!docs/"], True),
        (["*.md", "!a.md", "docs/"], True),
        (["a.md/"], False),
    ],
)
def test_the_configurations_patterns_cover_what_is_below_them(patterns, selected):
    assert matcher(patterns)("docs/api/a.md") is selected


def with_a_path_that_lacks_its_start(project):
    project.touch("src/auth/index.ts")
    project.task("a", file_scope=["auth/index.ts"])
    return project


@pytest.mark.parametrize("has_git", [True, False])
def test_a_package_obeys_the_ignore_file_of_its_monorepo(project, monkeypatch, has_git):
    project.write(".gitignore", "dist/\n")
    project.commit()
    package = with_a_path_that_lacks_its_start(Workspace(project.root / "pkg"))
    package.touch("dist/auth/index.ts")
    if not has_git:
        monkeypatch.setenv("PATH", "")
    assert package.rules() == ["unknown-path"]


def test_a_linked_worktree_obeys_the_common_exclude_file(project):
    with_a_path_that_lacks_its_start(project).commit()
    project.write(".git/info/exclude", "gen/\n")
    project.git("worktree", "add", "-q", "../linked")
    linked = Workspace(project.root.parent / "linked")
    linked.touch("gen/auth/index.ts")
    assert linked.rules() == ["unknown-path"]


@pytest.mark.parametrize("command", ["worktree add -q", "clone -q ."])
def test_another_checkout_holds_no_twins(project, command):
    with_a_path_that_lacks_its_start(project).commit()
    project.git(*command.split(), ".worktrees/t1")
    assert project.rules() == ["unknown-path"]


def test_a_submodule_is_part_of_the_project_under_its_own_rules(project):
    library = Workspace(project.root.parent / "library")
    library.touch("auth/index.ts")
    library.write(".gitignore", "dist/\n")
    library.commit()
    with_a_path_that_lacks_its_start(project).commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "lib")
    assert project.rules() == ["ambiguous-path"]
    project.write(".gitignore", "*.log\n")
    assert ignored(project, ["a.log", "lib/a.log", "lib/dist/a"]) == {"a.log", "lib/dist/a"}


def test_a_folder_of_repositories_is_one_project(project):
    api = Workspace(project.root / "api")
    api.touch("auth/index.ts")
    api.commit()
    assert with_a_path_that_lacks_its_start(project).rules() == ["ambiguous-path"]


def test_check_reads_the_rules_without_starting_git(project, monkeypatch):
    project.write(".gitignore", "dist/\n")
    project.touch("src/deep/a.py")
    project.task("a", file_scope=["src/"])
    project.commit()
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = project.run("check").stderr
    assert "pathspec" in imported
    assert "subprocess" not in imported


@pytest.mark.posix
def test_if_changed_sees_a_package_as_check_does(project):
    package = Workspace(project.root / "pkg")
    manifest(package, "db")
    project.write(".gitignore", "out/\n")
    project.commit()
    nested = Workspace(package.root / "nested")
    nested.commit()

    def skips():
        done = package.run("run", "platforms", "--if-changed", "--mode", "parallel")
        assert done.returncode == 0
        return "Skipped" in done.stdout

    assert not skips()
    package.touch("out/log")
    project.git("worktree", "add", "-q", "pkg/.worktrees/t1")
    assert skips()
    nested.touch("app.py")
    assert not skips()
