"""A project as a revision records it. Files that git ignores are taken from the disk."""

from json import detect_encoding

from plangate.diagnostic import Unreadable
from plangate.project.files import MAX_BYTES, Files, _decode
from plangate.project.project import Project
from plangate.project.revision import Revision
from plangate.project.tree import Listing, Tree


def project_at(revision: Revision, root: str) -> Project:
    project = Project(root)
    project.files = files = _RecordedFiles(root, revision)
    project.tree = _RecordedTree(files)
    return project


class _RecordedFiles(Files):
    def __init__(self, root: str, revision: Revision) -> None:
        super().__init__(root, {})
        self.revision = revision
        self._prefix = f"{revision.repository.path(root)}/".removeprefix("/")

    def tracked(self, path: str) -> str:
        """A path of the project as git spells it: from the top, and through any link."""
        if self.revision.has_plain_file(self._prefix + path):
            return self._prefix + path
        return self.revision.repository.path(self.absolute(path))

    def exists(self, path: str) -> bool:
        tracked = self.tracked(path)
        if self.revision.has(tracked):
            return True
        return super().exists(path) and not self.revision.lacks(tracked)

    def names(self, folder: str) -> list[str]:
        listing = self.revision.listing(self.tracked(folder))
        recorded = {name for name, _ in listing}
        others = set(super().names(folder)) - recorded
        return sorted(recorded | {name for name in others if self.exists(f"{folder}/{name}")})

    def text(self, path: str) -> str:
        if path not in self._texts:
            tracked = self.tracked(path)
            if tracked not in self.revision.entries and self.revision.lacks(tracked):
                raise Unreadable("is not known to git", "add it with `git add`")
            data = self.revision.content(tracked)
            if data is not None:
                if len(data) > MAX_BYTES:
                    raise Unreadable("is too large", "move the bulk to another file")
                encoding = detect_encoding(data)
                self._texts[path] = _decode(data, encoding)
                if encoding != "utf-8":
                    self.encodings[path] = encoding
        return super().text(path)


class _RecordedTree(Tree):
    def __init__(self, files: _RecordedFiles) -> None:
        self._revision = files.revision
        self._tracked = files.tracked
        super().__init__(files)

    def _list(self, path: str) -> Listing:
        folder = self._tracked(path)
        entries = dict(self._revision.listing(folder))
        for name, kind in super()._list(path).entries.items():
            if name not in entries and not self._revision.lacks(f"{folder}/{name}".lstrip("/")):
                entries[name] = kind
        return Listing(path, entries)
