"""What tasks share although their scopes do not overlap: lock files, migration numbers, more."""

import re
from collections.abc import Iterator, Sequence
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
LOCK_NAMES = frozenset(fold(name) for names in _LOCKS.values() for name in names)
PACKAGE_FILES = LOCK_NAMES.union(_LOCKS)
# The folder and the name in `db/migrations/0007_users.py` or `drizzle/0003_cart.sql`.
_MIGRATION = r"""(?ix)
    (?! .*\.mdx?$ )
    ( (?:.*/)?
      (?: (?: [^/]*migrat(?:e|ions?) | alembic )
          (?: / (?:versions|postgres\w*|pg|mysql|sqlite\d?|sql) )?
        | (?:drizzle|flyway|changelog|db|database|schema|sql) (?= /[^/]+\.sql$ )
    ) ) / ([^/]+)
"""
# More digits, or a date, make a timestamp, and those do not collide.
_SEQUENTIAL = r"""(?x)
    (?: v(?P<version> \d{1,6} (?:[._]\d+)* )  # V2, V2_1
      | (?P<number> \d{1,6} (?:\.\d+)* )  # 0007
      | v?n{3,} | v?x{3,}  # NNN
    ) (?! [\da-z] | [-_]\d\d[-_]\d\d )
"""


class Resource(NamedTuple):
    name: str  # completes "the tasks share …"
    path: str
    claims: list[Claim]  # each collides with all the others
    bystanders: Sequence[Claim] = ()  # each collides with `claims`, but not with the others here

    @property
    def users(self) -> list[Claim]:
        return [*self.claims, *self.bystanders]


def resources(scopes: Scopes, project: Project) -> list[Resource]:
    """The resources that more than one claim touches."""
    found: dict[tuple[str, str], list[Claim]] = {}
    for name, path, area in _uses(scopes, project):
        found.setdefault((name, path), []).extend(area.claims)
    shared = [Resource(*key, claims) for key, claims in found.items()]
    return [each for each in (*shared, *_migration_numbers(scopes, project)) if len(each.users) > 1]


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
        found = [p for p in paths if project.tree.find(p)[1] == "file" or fold(p) in scopes.notable]
        if found or not folder:
            return found
        folder = folder.rpartition("/")[0]
        names = tuple(lock for lock in names if lock not in _NO_WORKSPACES)
    return []


def _uses(scopes: Scopes, project: Project) -> Iterator[tuple[str, str, Area]]:
    for key, area in scopes.notable.items():
        name = key.rpartition("/")[2]
        if name in PACKAGE_FILES:
            is_lock = name in LOCK_NAMES
            for lock in [area.real] if is_lock else lock_files(area.real, scopes, project):
                yield f"the lock file {lock}", lock, area
    for name, patterns in project.config.resources.items():
        patterns = [pattern.replace("\\", "/") for pattern in patterns]
        matches = matcher(map(fold, patterns))
        around = {area for p in patterns for area in scopes.covering(sample(p.strip("/")))}
        for area in scopes.areas.values():
            if area in around or matches(fold(sample(area.pattern))):
                yield f'the resource "{name}"', "", area


def _migration_numbers(scopes: Scopes, project: Project) -> Iterator[Resource]:
    """Two new migrations collide if they have one number, or if either has yet to pick its own."""
    for folder, added in _new_migrations(scopes).items():
        taking: dict[str, list[Claim]] = {}
        picking: list[Claim] = []
        names = project.tree.folder(folder).entries
        is_numbered = any(re.match(_SEQUENTIAL, fold(name)) for name in names)
        for name, area in added:
            found = re.match(_SEQUENTIAL, name)
            if found and found.lastgroup:
                parts = re.split(r"[._]", found[found.lastgroup])
                number = ".".join(part.lstrip("0") or "0" for part in parts)
                taking.setdefault(number, []).extend(area.claims)
            elif found or (is_numbered and name.startswith(("*", "?", "<", "{", "["))):
                picking += area.claims
        for number, claims in taking.items():
            yield Resource(f"the number {number} in {folder}/", folder, claims)
        if picking:
            numbered = [claim for claims in taking.values() for claim in claims]
            yield Resource(f"the next number in {folder}/", folder, picking, numbered)


def _new_migrations(scopes: Scopes) -> dict[str, list[tuple[str, Area]]]:
    """The new migrations by folder, each with its folded name."""
    added: dict[str, list[tuple[str, Area]]] = {}
    for key, area in scopes.notable.items():
        if "migrat" in key or "alembic" in key or ".sql" in key:
            found = re.match(_MIGRATION, area.real)
            if found and (area.new or area.kind == "glob" or not area.exists):
                added.setdefault(found[1], []).append((fold(found[2]), area))
    return added
