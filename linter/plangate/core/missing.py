"""Claimed paths that are not on disk, and the real paths that they may have meant."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from plangate.core.globs import Patterns
from plangate.core.scopes import Area, Scopes, owners
from plangate.project.tree import Tree
from plangate.syntax.spelling import Speller
from plangate.syntax.text import fold

_ENTRY_POINTS = ("mod", "index", "__init__")
_SAME_KIND = (
    ("ts", "tsx", "js", "jsx", "mjs", "cjs", "mts"),
    ("yml", "yaml"),
    ("json", "jsonc", "json5"),
    ("css", "scss"),
    ("kt", "java"),
    ("cpp", "cc"),
    ("htm", "html"),
    ("h", "hpp"),
    ("md", "rst", "txt", "adoc", "mdx", "markdown"),
)


class Missing(NamedTuple):
    area: Area
    meant: list[str]
    ambiguous: bool


def missing(scopes: Scopes, tree: Tree) -> list[Missing]:
    absent = [area for area in scopes.notable.values() if not area.exists and not area.new]
    if not absent:
        return []
    link_targets = {fold(scopes.notable[key].real) for key in scopes.aliases}
    absent = (
        [area for area in absent if fold(area.path) not in link_targets] if link_targets else absent
    )
    planned = Patterns((area.pattern, area) for area in scopes.wide if area.new)
    search = _Search(scopes, tree, {fold(area.path.rpartition("/")[2]) for area in absent})
    return [search.explain(area) for area in absent if not planned.covering(area.path)]


class _Search:
    def __init__(self, scopes: Scopes, tree: Tree, names: set[str]) -> None:
        self._scopes = scopes
        self._tree = tree
        self._names = names
        self._spellers: dict[str, Speller] = {}

    def explain(self, area: Area) -> Missing:
        if area.kind == "glob":
            return Missing(area, [], False)
        path, folder = area.path, area.path.rpartition("/")[0]
        no_folder = bool(folder) and self._tree.find(folder)[1] != "folder"
        alone = no_folder and self._entries_below[fold(folder)] == 1
        # Searching the whole tree is slow, so it is done only if leading folders may be missing.
        rootless = self._tree.find(path.partition("/")[0])[1] == "missing"
        endings = self._endings.get(fold(path), []) if alone or rootless else []
        if alone and len(endings) > 1:
            return Missing(area, sorted(endings), True)
        meant = self._renamed(path) or (endings[0] if len(endings) == 1 else self._respelt(path))
        if not meant or self._claims_both(area, meant):
            return Missing(area, [], False)
        return Missing(area, [meant], False)

    def _claims_both(self, area: Area, path: str) -> bool:
        """Whether the task also claims that path, and so did not mistype it."""
        other = self._scopes.areas.get(fold(path))
        return other is not None and not set(owners(other.claims)).isdisjoint(owners(area.claims))

    @cached_property
    def _entries_below(self) -> Counter[str]:
        """How many entries each folder holds, at any depth, itself included."""
        counts = Counter(key.rpartition("/")[0] for key in self._scopes.areas)
        for folder, number in list(counts.items()):
            while folder := folder.rpartition("/")[0]:
                counts[folder] += number
        return counts + Counter(self._scopes.areas.keys() & counts.keys())

    @cached_property
    def _endings(self) -> dict[str, list[str]]:
        """Existing paths by their endings, for the names that are missing."""
        endings: dict[str, list[str]] = {}
        for folder in self._tree.walk():
            for name in [name for name in folder.entries if fold(name) in self._names]:
                path = folder.prefix + name
                is_folder = folder.entries[name] == "folder"
                if not self._tree.ignores.hides(f"{path}/" if is_folder else path):
                    ending = fold(path)
                    while ending := ending.partition("/")[2]:
                        endings.setdefault(ending, []).append(path)
        return endings

    def _renamed(self, path: str) -> str | None:
        """The same module as a file or as a folder, or with a related extension."""
        stem, dot, extension = path.rpartition(".")
        folder, _, name = stem.rpartition("/")
        if not dot or "/" in extension:
            return None
        if name not in _ENTRY_POINTS and not self._tree.folder(folder).entries:
            return None
        stems = [stem, folder] if folder and name in _ENTRY_POINTS else [stem]
        if self._tree.find(stem)[1] == "folder":
            stems += [f"{stem}/{name}" for name in _ENTRY_POINTS]
        extensions = next((each for each in _SAME_KIND if extension in each), (extension,))
        others = [f"{stem}.{other}" for stem in stems for other in extensions]
        # As with README and build.gradle.kts, the extension may be left off or doubled.
        others += [stem] if name.isupper() else [f"{path}.kts"]
        found = map(self._tree.find, others)
        return next((real for real, kind in found if kind == "file"), None)

    def _respelt(self, path: str) -> str | None:
        """An existing path that is one typo away in any of its names."""
        real = ""
        for name in path.split("/"):
            folder = self._tree.folder(real)
            if not folder.entries:
                return None
            if fold(name) not in folder.folded:
                if real not in self._spellers:
                    self._spellers[real] = Speller(folder.entries)
                name = self._spellers[real].meant(name) or ""
                if not name:
                    return None
            real = folder.prefix + folder.folded[fold(name)]
        return real
