"""Real projects with their real tools, and local packages only."""

import json
import os
import shutil
import subprocess
import sys
import venv

import pytest

from tests.runner.support import (
    WORK,
    configure,
    diff,
    each,
    files,
    git_state,
    run,
    states,
    summary,
    trace,
    verdict,
)
from tests.support import Workspace

# The least that pip needs for an editable install, so that no build tool has to be fetched.
BACKEND = """
import os, zipfile

def build_editable(folder, config_settings=None, metadata_directory=None):
    name, info = "app-1-py3-none-any.whl", "app-1.dist-info"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.writestr("app.pth", os.path.abspath("src"))
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: app\\nVersion: 1\\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""


@pytest.mark.skipif(not shutil.which("npm"), reason="npm is not installed")
def test_node_with_a_task_that_adds_a_dependency(project, monkeypatch):
    settings = {"offline": "true", "audit": "false", "update_notifier": "false"}
    for name, value in (settings | {"cache": str(project.root.parent / "npm")}).items():
        monkeypatch.setenv(f"npm_config_{name}", value)
    project.write("vendor/shout/package.json", '{"name": "shout", "version": "1.0.0"}')
    project.write("vendor/shout/index.js", "module.exports = text => text.toUpperCase()")
    project.write("package.json", '{\n  "name": "app"\n}\n')
    project.write("package-lock.json", '{"name": "app", "lockfileVersion": 3, "packages": {}}\n')
    project.write(".gitignore", "node_modules/\n")
    project.task("a", file_scope=["package.json", "app.js (new)"], verify="node app.js | grep HI")
    use = """echo 'console.log(require("shout")("hi"))' >app.js"""
    configure(project, f"npm install ./vendor/shout && {use}", setup="npm install")
    project.commit()
    before = files(project)
    assert verdict(run(project)) == "PASS"
    assert states(project)["a"]["changed"] == ["app.js", "package-lock.json", "package.json"]
    assert "shout" in json.loads(project.read("package.json"))["dependencies"]
    assert (project.root / "node_modules/shout").resolve() == project.root / "vendor/shout"
    assert project.run("undo", "a").returncode == 0
    assert not (project.root / "node_modules/shout").exists()
    assert project.read("package.json").encode() == before["package.json"]
    assert "shout" not in project.read("package-lock.json")


def test_python_with_a_src_layout_and_an_editable_install(project):
    build = 'requires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    project.write("pyproject.toml", f"[build-system]\n{build}")
    project.write("backend.py", BACKEND)
    project.write("src/app/__init__.py", "ANSWER = 0\n")
    project.write(".gitignore", ".venv/\n")
    folder = project.root / ".venv"
    venv.create(folder, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "-qe", project.root], check=True)
    check = "python -B -c 'import app; assert app.ANSWER == 42'"
    project.task("a", file_scope=["src/app/"], verify=check)
    project.task("b", file_scope=["src/app/"], verify=check, depends_on=["a"])
    look = 'echo "$VIRTUAL_ENV $UV_PROJECT_ENVIRONMENT $PATH" >$OUT/seen'
    answer = f"{look}; echo ANSWER = %s >src/app/__init__.py"
    configure(project, each(a=answer % 42, b=answer % 7))
    project.commit()
    active = {"VIRTUAL_ENV": str(folder), "PATH": f"{folder}/bin:{os.environ['PATH']}"}
    result = run(project, env=os.environ | active | {"UV_PROJECT_ENVIRONMENT": str(folder)})
    assert "  done: a" in summary(result)
    assert "  failed: b" in summary(result)  # in a copy, the check would have tested the checkout
    assert project.read("src/app/__init__.py") == "ANSWER = 42\n"
    assert str(folder) not in project.read("../seen")


@pytest.mark.parametrize("options", [[], ["--commit"]])
def test_a_package_of_a_monorepo(tmp_path, options):
    repository, project = Workspace(tmp_path / "mono"), Workspace(tmp_path / "mono/packages/web")
    repository.write("packages/shared/name.txt", "shared\n")
    repository.write(".gitignore", ".env\n")
    repository.write(".env", "ignored\n")
    project.task("a", verify="grep -q shared src/a.py")
    worker = "mkdir src; cat ../shared/name.txt ../../.env >src/a.py; echo x >>../shared/name.txt"
    configure(project, worker)
    repository.commit()
    before = files(repository)
    assert "outside its scope: ../shared/name.txt" in summary(run(project, *options))
    assert project.read("src/a.py") == "shared\nignored\n"
    assert repository.git("status", "--porcelain").count("packages/") == (0 if options else 3)
    assert (project.run("undo", "a").returncode, files(repository)) == (0, before)


def test_a_submodule_and_a_nested_repository(project):
    library = Workspace(project.root.parent / "library")
    library.write("lib.txt", "committed\n")
    library.write(".gitignore", "*.o\n")
    library.commit()
    project.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "lib")
    project.commit()
    project.git("clone", "-q", str(library.root), "nested")
    project.write("lib/lib.txt", "uncommitted\n")
    project.task("a", file_scope=["lib/", "nested/"])
    work = "echo work >>lib.txt; touch lib.o; git commit -qam Work"
    configure(project, f"(cd lib; {work}); (cd nested; git init -q; git add -A; {work})")
    before, state = files(project), git_state(project)
    assert verdict(run(project)) == "PASS"
    landed = {"lib/lib.txt": b"uncommitted\nwork\n", "nested/lib.txt": b"committed\nwork\n"}
    assert (files(project), git_state(project)) == (before | landed, state)
    assert (project.run("undo", "a").returncode, files(project)) == (0, before)


def test_autocrlf_and_a_clean_filter_change_no_byte(project, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(project.write("../gitconfig")))
    project.git("config", "--global", "core.autocrlf", "true")
    for name in ("clean", "smudge"):
        command = f"echo {name} >>$OUT/filtered; grep -v output"
        project.git("config", "--global", f"filter.strip.{name}", command)
    project.write(".gitattributes", "*.nb filter=strip\n*.txt text ident\n")
    project.write("book.nb", "code\noutput\n")
    project.write("dos.txt", "one\r\n$Id$\r\n")
    project.write("unix.txt", "one\n")
    project.task("a", file_scope=["book.nb", "dos.txt", "src/a.py (new)"])
    worker = r"git stash -q; git checkout .; echo more >>book.nb; printf 'two\r\n' >>dos.txt"
    configure(project, f"{worker}; {WORK}; git commit -qam Work")
    project.commit()
    before, filtered = files(project), trace(project, "filtered")
    assert verdict(run(project)) == "PASS"
    landed = {"book.nb": b"code\noutput\nmore\n", "dos.txt": b"one\r\n$Id$\r\ntwo\r\n"}
    assert files(project) == before | landed | {"src/a.py": b"work\n"}
    assert "unix.txt" not in diff(project)
    assert (project.run("undo", "a").returncode, files(project)) == (0, before)
    assert trace(project, "filtered") == filtered


def test_python_does_not_run_the_bytecode_of_a_change_that_was_taken_out(project, monkeypatch):
    """It trusts bytecode while the source has the same size, and the same time in whole seconds."""
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    project.write("app.py", "ANSWER = 0\n")
    check = "python -S -c 'import app; print(app.ANSWER)' >>$OUT/seen; false"
    project.task("a", file_scope=["app.py"], verify=check)
    configure(project, "echo ANSWER = $PLANGATE_ATTEMPT >app.py", retries=1)
    run(project)
    assert trace(project, "seen") == ["0", "1", "0", "2"]
