"""What tasks share although their scopes do not overlap: lock files, migration numbers, more."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.core.globs import sample
from plangate.core.scopes import Area, Claim, Scopes
from plangate.project.files import within
from plangate.project.gitignore import matcher
from plangate.project.project import Project
from plangate.syntax.text import fold

_LOCKS = {
    "package.json": (
        "pnpm-lock.yaml",
        "yarn.lock",
        "package-lock.json",
        "npm-shrinkwrap.json",
        "bun.lock",
        "bun.lockb",
    ),
    "pyproject.toml": ("uv.lock", "poetry.lock", "pdm.lock"),
    "pipfile": ("Pipfile.lock",),
    "gemfile": ("Gemfile.lock",),
    "composer.json": ("composer.lock",),
    "pubspec.yaml": ("pubspec.lock",),
    "mix.exs": ("mix.lock",),
    "cargo.toml": ("Cargo.lock",),
    "go.mod": ("go.sum", "go.work.sum"),
}
# These serve only the manifest beside them.
_NO_WORKSPACES = (
    "poetry.lock",
    "pdm.lock",
    "Pipfile.lock",
    "Gemfile.lock",
    "composer.lock",
    "go.sum",
)
_LOCK_NAMES = frozenset(fold(name) for names in _LOCKS.values() for name in names)
PACKAGE_FILES = (*_LOCKS, *_LOCK_NAMES)
# The folder and the name in `db/migrations/0007_users.py` or `drizzle/0003_cart.sql`.
_MIGRATION = r"""(?ix)
    (?! .*\.mdx?$ )
    ( (?:.*/)?
      (?: (?: [^/]*migrat(?:e|ions?) | alembic )
          (?: / (?:versions|postgres\w*|pg|mysql|sqlite\d?|sql) )?
        | (?:drizzle|flyway|changelog|db|database|schema|sql) (?= /[^/]+\.sql$ )
    ) ) / ([^/]+)
"""
# `0007`, `V2` or `NNN`. More digits, or a date, make a timestamp, and those do not collide.
_SEQUENTIAL = r"v?(?:\d{1,6}|n{3,}|x{3,})(?![\dA-Za-z]|[-_]\d\d[-_]\d\d)"


class Resource(NamedTuple):
    name: str  # completes "the tasks share …"
    path: str
    claims: list[Claim]


def resources(scopes: Scopes, project: Project) -> list[Resource]:
    """Those that more than one claim touches."""
    found: dict[tuple[str, str], list[Claim]] = {}
    for name, path, area in _uses(scopes, project):
        found.setdefault((name, path), []).extend(area.claims)
    return [Resource(*key, claims) for key, claims in found.items() if len(claims) > 1]


def is_lock_of(lock: str, manifest: str) -> bool:
    """Going by the two paths alone, whether changing the manifest may rewrite the lock file."""
    folder, _, name = lock.rpartition("/")
    return name in _LOCKS.get(fold(manifest.rpartition("/")[2]), ()) and within(manifest, folder)


def lock_files(manifest: str, scopes: Scopes, project: Project) -> list[str]:
    """The lock files, on disk or planned, that changing a manifest rewrites."""
    folder, _, name = manifest.rpartition("/")
    names = _LOCKS.get(fold(name), ())
    while names:
        paths = [f"{folder}/{lock}" if folder else lock for lock in names]
        found = [p for p in paths if project.tree.find(p)[1] == "file" or fold(p) in scopes.areas]
        if found or not folder:
            return found
        folder = folder.rpartition("/")[0]
        names = tuple(lock for lock in names if lock not in _NO_WORKSPACES)
    return []


def _uses(scopes: Scopes, project: Project) -> Iterator[tuple[str, str, Area]]:
    numbered: dict[str, bool] = {}
    for key, area in scopes.areas.items():
        if key.endswith(PACKAGE_FILES):
            is_lock = key.rpartition("/")[2] in _LOCK_NAMES
            for lock in [area.real] if is_lock else lock_files(area.real, scopes, project):
                yield f"the lock file {lock}", lock, area
        elif "migrat" in key or "alembic" in key or ".sql" in key:
            folder = _adds_migration(area, project, numbered)
            if folder:
                yield f"the next number in {folder}/", folder, area
    for name, patterns in project.config.resources.items():
        patterns = [pattern.replace("\\", "/") for pattern in patterns]
        matches = matcher(map(fold, patterns))
        around = {area for p in patterns for area in scopes.covering(sample(p.strip("/")))}
        for area in scopes.areas.values():
            if area in around or matches(fold(sample(area.pattern))):
                yield f'the resource "{name}"', "", area


def _adds_migration(area: Area, project: Project, numbered: dict[str, bool]) -> str | None:
    """The sequentially numbered folder that the area adds to, if any."""
    found = re.match(_MIGRATION, area.real)
    if not found or (area.exists and area.kind != "glob" and not area.new):
        return None
    folder, name = found.groups()
    if folder not in numbered:
        names = project.tree.folder(folder).entries
        numbered[folder] = any(re.match(_SEQUENTIAL, fold(other)) for other in names)
    unnumbered = numbered[folder] and name.startswith(("*", "?", "<", "{"))
    return folder if unnumbered or re.match(_SEQUENTIAL, fold(name)) else None
