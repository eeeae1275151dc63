"""The files, folders and globs that a plan's tasks claim, set against the tree and each other."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plangate.core import entries
from plangate.core.entries import Refused, is_clean
from plangate.core.globs import Patterns, fixed_folder, is_wild, too_many_overlaps
from plangate.core.model import Node
from plangate.diagnostic import Fault, Place, UserError
from plangate.project.files import folders, within
from plangate.project.project import Project
from plangate.project.tree import EntryKind
from plangate.syntax.text import fold, quote

# In all of a plan's scopes, with braces expanded. A path has a name for each folder and its file.
MAX_NAMES = 300_000
MAX_CHARACTERS = 3_000_000
MAX_OVERLAPS = 500_000  # between a claim and a wider one
Claim = tuple[Node, str, int]  # a node, `scope` or `new_files`, and a position in that list


def place(claim: Claim) -> Place:
    return claim[0].at(claim[1], claim[2])


def owners(claims: Sequence[Claim]) -> list[str]:
    return list(dict.fromkeys([claim[0].id for claim in claims]))


class Area:
    """One file, folder or glob, however its claims spell it."""

    __slots__ = ("claims", "exists", "kind", "new", "path", "real")

    def __init__(self, path: str, real: str, found: EntryKind) -> None:
        self.path = path
        self.kind = "folder" if found == "folder" else "file"  # or `glob`
        self.real = real  # as the disk spells it, with links resolved
        self.exists = found != "missing"  # of a glob: whether its fixed folders do
        self.new = False
        self.claims: list[Claim] = []

    def __str__(self) -> str:
        return f"{self.path or '.'}/" if self.kind == "folder" else self.path

    @property
    def pattern(self) -> str:
        return self.path + "/" if self.kind == "folder" else self.path


class Overlap(NamedTuple):
    """An area, and the narrower ones that share a file with it, each with such a file."""

    area: Area
    others: Sequence[tuple[Area, str]]

    @property
    def claims(self) -> list[Claim]:
        return self.area.claims + [claim for other, _ in self.others for claim in other.claims]


class Scopes:
    """`lone` has the entries that `lone_files` found. They get areas only if `areas` is read."""

    def __init__(self, nodes: Sequence[Node], project: Project, lone: frozenset[str] = frozenset()):
        self._nodes = nodes
        self._project = project
        self._find = project.tree.find
        self._read(lone)
        if lone and self._meets_a_lone_file():
            self._read(frozenset())

    @cached_property
    def areas(self) -> dict[str, Area]:
        """Every area by its folded path, in the order of their first claims."""
        if not self._lone:
            return self.notable
        begun: dict[Claim, dict[str, Area]] = {}
        for key, area in self.notable.items():
            begun.setdefault(area.claims[0], {})[key] = area
        areas = {}
        for node in self._nodes:
            for index, text in enumerate(node.scope):
                if text in self._lone:
                    area = areas[text.lower()] = Area(text, text, "file")
                    area.claims.append((node, "scope", index))
                else:
                    areas.update(begun.get((node, "scope", index), ()))
            for index in range(len(node.new_files)):
                areas.update(begun.get((node, "new_files", index), ()))
        return areas

    @cached_property
    def wide(self) -> list[Area]:
        return [area for area in self.notable.values() if area.kind != "file"]

    @cached_property
    def patterns(self) -> Patterns[Area]:
        return Patterns((area.pattern, area) for area in self.wide)

    def covering(self, path: str) -> list[Area]:
        """The areas that a file belongs to."""
        area = self.areas.get(fold(path))
        return ([area] if area and area.kind == "file" else []) + self.patterns.covering(path)

    def refusals(self, kind: str) -> Iterator[Fault]:
        """The entries that name no usable path, for one kind of reason."""
        for claim, refused in self._refused:
            if refused.kind == kind:
                node, field, index = claim
                text = getattr(node, field)[index]
                message = f"{node.label}: {quote(text)} {refused}"
                sure = index not in node.guessed
                yield Fault(message, refused.help, place(claim), [node.id], sure=sure, subject=text)

    @cached_property
    def overlaps(self) -> list[Overlap]:
        """Every area that two claims share, even if their tasks are ordered. No pair repeats."""
        others: dict[Area, list[tuple[Area, str]]] = {}
        pairs = []
        total = 0
        for a, b, example in self._pairs() if self.wide else ():
            pairs.append((a, b, example))
            total += min(len(a.claims), len(b.claims))
            if total > MAX_OVERLAPS:
                raise too_many_overlaps()
        reach = Counter(area for pair in pairs for area in pair[:2] if area.kind != "file")
        for a, b, example in pairs:
            wider, narrower = (a, b) if reach[a] >= reach[b] else (b, a)
            others.setdefault(wider, []).append((narrower, example))
        return [
            Overlap(area, others.get(area, ()))
            for area in self.notable.values()
            if len(area.claims) > 1 or area in others
        ]

    @cached_property
    def file_count(self) -> int:
        """Named files, and those on disk that folders and globs cover; an empty one counts as 1."""
        if not self.wide:
            return len(self.notable) + len(self._lone) - len(self.aliases)
        tree = self._project.tree
        files = {
            key
            for key, area in self.areas.items()
            if area.kind == "file" and key not in self.aliases
        }
        empty = {area for area in self.wide if fold(area.path) not in self.aliases}
        for folder in tree.walk(self.patterns.inside):
            for path in (folder.prefix + n for n, k in folder.entries.items() if k != "folder"):
                if areas := self.patterns.covering(path):
                    files.add(fold(path))
                    empty.difference_update(areas)
        return len(files) + len(empty)

    def _pairs(self) -> Iterator[tuple[Area, Area, str]]:
        yield from self.patterns.overlaps()
        for area in self.areas.values():
            if area.kind == "file":
                yield from ((wide, area, area.path) for wide in self.patterns.covering(area.path))

    def _read(self, lone: frozenset[str]) -> None:
        self._lone = lone
        self.notable: dict[str, Area] = {}  # all areas but those of lone files, by folded path
        self.aliases: set[str] = set()  # the keys that lead elsewhere through a link
        # The claims that lead out of the project, by the committed link that they go through.
        self.linked_out: dict[str, list[Claim]] = {}
        self._refused: list[tuple[Claim, Refused]] = []
        self._names = self._characters = 0
        self._count([text for node in self._nodes for text in (*node.scope, *node.new_files)])
        for node in self._nodes:
            if not lone.issuperset(node.scope):
                self._claim(node, "scope", node.scope)
            if node.new_files:
                self._claim(node, "new_files", node.new_files)
        # An entry with another below it is a folder. Where all exist, the tree has said so already.
        if not all(area.exists for area in self.notable.values()):
            for key in self._parents() & self.notable.keys():
                if self.notable[key].kind == "file":
                    self.notable[key].kind = "folder"

    def _meets_a_lone_file(self) -> bool:
        """Whether another spelling, a link, or a path below it leads to one after all."""
        keys = set(map(str.lower, self._lone))
        return len(keys) < len(self._lone) or not keys.isdisjoint([*self.notable, *self._parents()])

    def _parents(self) -> set[str]:
        """Every folder that has a notable area below it, folded."""
        nearest = {key.rpartition("/")[0] for key in self.notable}
        return {"", *nearest, *(above[:-1] for each in nearest for above in folders(each))}

    def _claim(self, node: Node, field: str, texts: Sequence[str]) -> None:
        new = field == "new_files"
        for index, text in enumerate(texts):
            if text in self._lone and not new:
                continue
            try:
                if is_clean(text):
                    shape = "glob" if "[" in text and is_wild(text) else ""
                    self._add(text, text.lower(), shape, (node, field, index), new)
                elif text.strip():
                    self._add_entry(text, (node, field, index), new)
            except Refused as refused:
                self._refused.append(((node, field, index), refused))

    def _add_entry(self, text: str, claim: Claim, new: bool) -> None:
        entry = entries.read(text, self._project.root)
        if len(entry.paths) > 1 or "\\" in text:
            self._count(entry.paths)
        for path in entry.paths:
            shape = "glob" if is_wild(path) else ""
            if path.endswith("/"):
                path, shape = (path + "**", "glob") if shape else (path[:-1], "folder")
            self._add(path, fold(path), shape, claim, new or entry.new)

    def _count(self, paths: Sequence[str]) -> None:
        joined = "/".join(paths)
        self._names += joined.count("/") + 1
        self._characters += len(joined)
        if self._names > MAX_NAMES or self._characters > MAX_CHARACTERS:
            limits = f"{MAX_NAMES:,} names of folders and files, or {MAX_CHARACTERS:,} characters"
            message = f"the plan's scopes, with braces expanded, have more than {limits}"
            raise UserError(message, "claim folders in place of their files")

    def _add(
        self, path: str, key: str, shape: str, claim: Claim, new: bool, follow: bool = True
    ) -> None:
        """Adds a claim to its area. `shape` is what the spelling says: glob, folder or nothing."""
        area = self.notable.get(key)
        if area is None:
            real, found = self._find_glob(path) if shape == "glob" else self._find(path)
            if real != path and within(real, "..") and ".git" not in fold(real).split("/"):
                self._allow_outside(path, claim)
                # What is out there is not looked at, and counts as existing.
                real, found = path, "folder" if found == "folder" else "file"
            if real != path or ".git" in key:
                self._check_real_path(key, fold(real))
            area = self.notable[key] = Area(path, real, found)
        area.claims.append(claim)
        if new:
            area.new = True
        if shape:
            area.kind = shape
        if follow and key in self.aliases:
            # Both names count: a folder may hold the link, or the target, or both.
            self._add(area.real, fold(area.real), shape, claim, new, follow=False)

    def _find_glob(self, glob: str) -> tuple[str, EntryKind]:
        """Resolves the folders before the first wildcard."""
        fixed = fixed_folder(glob)
        real, found = self._find(fixed)
        return (real + glob[len(fixed) :]).removeprefix("/"), found

    def _allow_outside(self, path: str, claim: Claim) -> None:
        """Refuses a path that leads out of the project, unless through a committed folder link."""
        above = reversed([path, *(folder[:-1] for folder in folders(path))])
        way_out = next(each for each in above if within(self._find(each)[0], ".."))
        link = self._project.tree.committed_link(way_out)
        if not link:
            help = "claim a path inside the project"
            raise Refused("unsafe", "leads out of the project through a link", help)
        self.linked_out.setdefault(link, []).append(claim)

    def _check_real_path(self, key: str, real_key: str) -> None:
        if "/.git/" in f"/{key}/{real_key}/":
            raise Refused("unsafe", "is inside .git", "remove it: no task should write there")
        if real_key != key:
            self.aliases.add(key)
