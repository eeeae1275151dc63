"""The readers of a project's settings: git's, GitHub's and our own."""

import json
import os
import re
import subprocess
from contextlib import suppress
from functools import cache

from jsonschema import Draft7Validator

from plangate.diagnostic import Unreadable, UserError
from plangate.handoff import triggers
from plangate.project import config, repository
from plangate.project.files import Files
from plangate.project.ignore import Ignores
from plangate.syntax import duration, json_text, schema
from tests.fuzz.support import fixture_texts, scratch
from tests.support import task

_FILES = ["a.c", "B", "a b", "[x]", "#a", "!a", "é", "a/b.c", "a/b/a.c", "a/b/c/-", "b/a/1"]
_PATHS = [*_FILES, "a/", "a/b/", "a/b/c/", "b/", "b/a/"]
_MODULES = """\
[submodule "a"]
\tpath = libs/a  # a note
\turl = ../a
[submodule "b c"] path = "libs/b \\
c" ; a note
"""
_CONFIG = """\
[rules]
large-scope = "off"
[scope]
max_files = 3
[resources]
database = ["migrations/**"]
[[waive]]
rule = "file-conflict"
path = ["a\\\\b"]
reason = '''Both
append'''
[run]
timeout = "1h 30m"
"""


@cache
def _repository():
    project = scratch("repository")
    project.git("init", "-q")
    project.git("config", "core.excludesFile", os.devnull)
    project.git("config", "core.ignoreCase", "false")
    project.touch(*(path for path in _FILES if path != "B"))
    return project


def ignore_files(text: str) -> None:
    project = _repository()
    # Nobody escapes a slash. After `**`, git then asks for at least one folder, and we do not.
    text = text.replace("*\\/", "*/")
    # By git's manual `/b**/c` is `/b*/c`, but git 2.39 takes its stars for any number of folders.
    project.write(".gitignore", re.sub(r"(?<=[^/*\n])\*{2,}", "*", text))
    command = ["git", "check-ignore", "--no-index", "--stdin", "-z"]
    names = "".join(path.removesuffix("/") + "\0" for path in _PATHS).encode()
    done = subprocess.run(command, cwd=project.root, input=names, capture_output=True)
    ignored = filter(Ignores(str(project.root)).hides, _PATHS)
    assert [path.removesuffix("/") for path in ignored] == done.stdout.decode().split("\0")[:-1]


def git_settings(text: str) -> None:
    project = _repository()
    file = project.write(".gitmodules", text)
    paths = repository.checkout_at(str(project.root)).submodules
    command = ["git", "config", "-z", "-f", file, "--get-regexp", r"^submodule\..+\.path$"]
    done = subprocess.run(command, capture_output=True)
    values = [entry.partition("\n")[2] for entry in done.stdout.decode().split("\0")]
    # git rewrites tabs and other control characters, which no real path holds.
    assert {value for value in values if value.isprintable()} - {""} <= paths


def configuration(text: str) -> None:
    with suppress(UserError):
        loaded = config.load(Files("/no/such/project", {config.PATH: text}))
        assert loaded.max_files >= 0
        assert all(waiver.reason.strip() for waiver in loaded.waivers)
    for value in text.split('"'):
        assert (duration.seconds(value) or 0) >= 0


@cache
def _validator(name: str) -> Draft7Validator:
    return Draft7Validator(schema.load(name).root)


def schemas(text: str) -> None:
    """The first line names the schema."""
    name, _, document = text.partition("\n")
    if name in schema.names():
        with suppress(Unreadable):
            value, _ = json_text.parse(document)
            assert (not schema.problems(name, value)) == _validator(name).is_valid(value)


def workflow_filters(text: str) -> None:
    pattern, _, name = text.partition("\n")
    pattern, name = pattern[:100], name[:100]
    is_match = triggers.matches(pattern, name)
    if is_match and not pattern.startswith(("?", "+")):
        assert triggers.matches(f"a{pattern}", f"a{name}")
    if set(pattern).isdisjoint("*?+[]\\"):
        assert is_match == (pattern == name)


_DOCUMENTS = {
    "task": [json.dumps(task("a", risk="high", verify=["a"], timeout="2m"))],
    "config": ['{"rules": {"schema": "off"}, "waive": [{"rule": "a", "reason": "b"}], "run": {}}'],
    "platform": ['{"name": "a", "depends_on": ["b"], "journeys": [{"name": "c"}]}'],
    "facts": ['{"user_count": 3}'],
    "stamp": fixture_texts("plangate-stamp.json")[:1],
    "bundle": fixture_texts("bundle.json")[:1],
}
TARGETS = {
    ignore_files: [
        "*.[ch]\n!a/b/**\n/b/\n",
        "**/a/*\n\\#a\n\\!a\na\\ b \n?\n[[:upper:]]\n[!a-z]\r\n",
    ],
    git_settings: [_MODULES],
    configuration: [_CONFIG, *fixture_texts("config.toml")],
    schemas: [f"{name}\n{text}" for name, texts in _DOCUMENTS.items() for text in texts],
    workflow_filters: ["v[0-9]+.?/**\nv12./a/b", "**/a\\**.md\ndocs/a*b.md", "main\nmain"],
}
