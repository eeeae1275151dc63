"""Reads the files that describe a package: what it depends on, and how it is tested."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from plangate.diagnostic import Unreadable
from plangate.project.files import Files
from plangate.syntax import json_text, toml_text

# Files that are not parsed. By file name: the pattern of a dependency, and the test command.
_PLAIN = {
    r"requirements[\w-]*\.txt|pipfile": (r"(?m)^([A-Za-z][\w.-]*)", ""),
    r"setup\.py": (r"[\"']([A-Za-z][\w.-]*)[\"'<>=~\[]", ""),
    r"go\.mod": (r"(?m)/([\w-]+)(?:/v\d+)? v\S+[ \t\r]*$", "go test ./..."),
    r"gemfile": (r"(?m)^[ \t]*gem [\"']([\w-]+)", ""),
    r"mix\.exs": (r"\{:(\w+),", "mix test"),
    r"pom\.xml": (r"<artifactId>([\w.-]+)<", "mvn test"),
    r"build\.gradle(?:\.kts)?": (r":([\w-]+)[:\"']", ""),
    r"package\.swift": (r"/([\w-]+)(?:\.git)?\"", "swift test"),
    r".+\.csproj": (r"(?:Sdk|Include)=\"(Microsoft\.EntityFrameworkCore|[\w.]+)", ""),
}
_RUNNERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}

# A script that tests nothing: echo "no test specified" && exit 1
_TESTS_NOTHING = r"""(?x) (?> \s*
    (?: echo | exit | true | : | tsc | eslint | prettier | \w+\ run\ (?:lint|build) )
    (?![\w-]) (?: "[^"]*" | '[^']*' | [^&;|] )* [&;|]* )* \s*"""
# Test runners that print totals.
_COUNTED = r"\b(?:jest|vitest|mocha|phpunit|playwright test|node --test|react-scripts test)\b"


class Package(NamedTuple):
    path: str
    dependencies: Sequence[str] = ()  # in lower case
    programs: Sequence[str] = ()
    test: str = ""  # for the shell, in the package's folder
    is_library: bool = False
    is_counted: bool = True  # whether a run can tell that `test` ran no test


def read(files: Files, path: str) -> Package | None:
    """Reads a package file. None for any other file, and for one that does not parse."""
    name = path.rpartition("/")[2].lower()
    try:
        if name in ("package.json", "composer.json"):
            return _node(files, path, json_text.parse(files.text(path))[0])
        if name in ("pyproject.toml", "cargo.toml"):
            reader = _python if name == "pyproject.toml" else _rust
            return reader(files, path, toml_text.parse(files.text(path)))
        for pattern, (where, test) in _PLAIN.items():
            if re.fullmatch(pattern, name):
                names = [each.lower() for each in re.findall(where, files.text(path))]
                return Package(path, names, test="python -m pytest" if "pytest" in names else test)
    except Unreadable:
        pass
    return None


def _at(data: Any, *keys: str) -> Any:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _names(data: Any, *keys: str) -> list[str]:
    """The keys of a table, or the names that start a list's requirements."""
    found = _at(data, *keys)
    if not isinstance(found, dict | list):
        return []
    texts = [each for each in found if isinstance(each, str)]
    return [re.split(r"[\s\[<>=!~;]", text)[0].lower() for text in texts]


def _node(files: Files, path: str, data: Any) -> Package:
    # Bundled front-end frameworks are often development dependencies; a test server is too.
    development = _names(data, "devDependencies")
    bundled = [name for name in development if re.search("svelte|vue|astro|prisma", name)]
    names = [*_names(data, "dependencies"), *_names(data, "require"), *bundled]
    is_one_program = isinstance(_at(data, "bin"), str)
    programs = [str(_at(data, "name"))] if is_one_program else _names(data, "bin")
    scripts = _names(data, "scripts")
    tests = [name for name in ("test:e2e", "e2e", "test") if name in scripts]
    runner = next((tool for lock, tool in _RUNNERS.items() if files.exists(lock)), "npm")
    runner = "composer" if path.lower().endswith("composer.json") else runner
    script = str(_at(data, "scripts", tests[0])) if tests else ""
    exported = any(_at(data, key) for key in ("exports", "module", "types", "peerDependencies"))
    test = f"{runner} run {tests[0]}" if not re.fullmatch(_TESTS_NOTHING, script) else ""
    is_counted = bool(re.search(_COUNTED, script)) and "--pass-with-no-tests" not in script
    return Package(path, names, programs, test, exported and "start" not in scripts, is_counted)


def _python(files: Files, path: str, data: Any) -> Package:
    names = _names(data, "project", "dependencies") + _names(data, "tool", "poetry", "dependencies")
    programs = _names(data, "project", "scripts") + _names(data, "tool", "poetry", "scripts")
    test = "python -m pytest" if "pytest" in files.text(path) else ""
    return Package(path, names, programs, test)


def _rust(files: Files, path: str, data: Any) -> Package:
    return Package(path, _names(data, "dependencies"), test="cargo test")
