"""Finds a project's platforms. In a monorepo, each application is a platform of its own."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.project.files import within
from plangate.project.project import Project
from plangate.validation.evidence.file_names import EVIDENCE
from plangate.validation.init import packages, signatures
from plangate.validation.init.packages import Package
from plangate.validation.manifests import STANDARD

_KINDS = ("db", "design", "api", "web", "ios", "android", "cli")
_ONE_PER_PROJECT = ("db", "design")  # however many packages use them
_MAX_DEPTH = 7
# Folders that say nothing of the product.
_SKIPPED_FOLDER = re.compile(
    rf"(?i)\..*|{EVIDENCE}|_*(?:tests?|fixtures?|mocks?)_*|testdata|examples?|samples?|docs?"
    r"|vendor|third[_-]party|pods|carthage|dist|build|target|out|coverage|htmlcov|venv|.*\.xc\w+"
)

_TEST_FILE = r"""(?ix)
    (?:^|/) (?: _*tests?_* | specs? | e2e | cypress ) / .+ \.(?: [cm]?[jt]sx? | php | sh ) $
  | (?:^|[/._-]) (?: test | spec | cy ) \. [cm]?[jt]sx? $    # cart.test.ts
"""


class Detected(NamedTuple):
    name: str
    kind: str
    signs: Sequence[str]
    command: str = ""
    depends_on: Sequence[str] | None = None  # None where the standard rule is right


def detect(project: Project) -> list[Detected]:
    paths = sorted(_paths(project))
    found = list(filter(None, (packages.read(project.files, path) for path in paths)))
    tests = {_folder(p.path): p.test for p in found if p.test and _has_tests(project, p)}
    platforms: list[Detected] = []
    for kind, homes in _signs(project, paths, found).items():
        for home, seen in homes.items():
            name = _name(kind, home if len(homes) > 1 else "", platforms)
            # One test command cannot vouch for two platforms.
            test = "" if kind in _ONE_PER_PROJECT else tests.pop(home, "")
            command = f"cd {shlex.quote('./' + home)} && {test}" if home and test else test
            platforms.append(Detected(name, kind, seen, command))
    return [each._replace(depends_on=_needs(each, platforms)) for each in platforms]


def _has_tests(project: Project, package: Package) -> bool:
    """Whether its test command can be trusted: it prints totals, or the package has tests."""
    if package.is_counted:
        return True
    home = _folder(package.path)
    folders = project.tree.walk(lambda path: within(path, home) or within(home, path))
    paths = (folder.prefix + name for folder in folders for name in folder.entries)
    return any(within(path, home) and re.search(_TEST_FILE, path[len(home) :]) for path in paths)


def _paths(project: Project) -> Iterator[str]:
    def enters(path: str) -> bool:
        return path.count("/") < _MAX_DEPTH and not _SKIPPED_FOLDER.fullmatch(
            path.rpartition("/")[2]
        )

    for folder in project.tree.walk(enters):
        for name, kind in folder.entries.items():
            path = folder.prefix + (f"{name}/" if kind == "folder" else name)
            if not project.tree.ignores.hides(path):
                yield path


def _signs(
    project: Project, paths: list[str], found: list[Package]
) -> dict[str, dict[str, list[str]]]:
    """The signs of each kind of platform, by the folder of their package (their home)."""
    homes = {_folder(package.path) for package in found}
    named = [(k, _folder(p.path), sign) for p in found for k, sign in signatures.of_package(p)]
    seen: dict[str, dict[str, list[str]]] = {kind: {} for kind in _KINDS}
    for kind, home, sign in named:
        seen[kind].setdefault("" if kind in _ONE_PER_PROJECT else home, []).append(sign)
    for path in paths:
        for kind, sign in signatures.of_path(path, project.files):
            home = "" if kind in _ONE_PER_PROJECT else _home(path, homes)
            # A loose file, such as an API's description, belongs to the application at hand.
            if home not in seen[kind] and not (home and home in homes):
                home = next(iter(seen[kind]), home)
            seen[kind].setdefault(home, []).append(sign)
    return seen


def _folder(path: str) -> str:
    return path.rstrip("/").rpartition("/")[0]


def _home(path: str, homes: set[str]) -> str:
    """The folder of the nearest package above a path. A monorepo's root does not count."""
    folder = _folder(path)
    while folder and folder not in homes:
        folder = _folder(folder)
    is_monorepo = len(homes) > 1
    return _folder(path) if is_monorepo and not folder else folder


def _name(kind: str, home: str, taken: list[Detected]) -> str:
    """An unused name for a platform: `web` or, among several, `web-admin` for apps/admin."""
    words = re.findall(r"[a-z0-9]+", home.rpartition("/")[2].lower()[:40])
    name = "-".join([kind, *(word for word in words if word != kind)])
    names = {platform.name for platform in taken}
    numbered = (f"{name}-{number}" for number in range(2, len(taken) + 3))
    return name if name not in names else next(each for each in numbered if each not in names)


def _needs(platform: Detected, platforms: list[Detected]) -> list[str] | None:
    """The platform's dependencies, or None where the standard rule gives them."""
    for kind in STANDARD.get("ios" if platform.kind == "android" else platform.kind, ()):
        names = [each.name for each in platforms if each.kind == kind]
        if names:
            return None if platform.name in STANDARD and names == [kind] else names
    return None
