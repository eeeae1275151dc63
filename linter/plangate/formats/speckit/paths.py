"""The files that each task writes, as paths from the project's root."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from plangate.core.entries import is_clean
from plangate.formats.checklist import Task
from plangate.project.files import Files, within
from plangate.prose import paths, task_files
from plangate.prose.task_files import TaskFile
from plangate.syntax.text import fold

# Spec Kit's own documents, which every task reads and few change, and scripts as they are run.
REFERENCES = r"""(?x)
    (?:^|/)(?:spec|plan|research|data-model|quickstart|constitution|tasks)\.md$
    | ^(?:specs/[^/]+/)?(?:contracts|checklists)/.*\.(?:md|ya?ml|json)$  # contracts/api.yaml
    | ^\./.*\.(?:sh|ps1)$  # ./scripts/check.sh
"""
_ROUTE = r"/(?:api|v\d+|\.well-known|dev|etc|opt|proc|tmp|usr|var)/|.*\.(?:json|xml|txt|html)$"
_CHECKOUT = r"[A-Za-z]:/|/(?:Users|home|mnt|root|Volumes|workspaces?)/"
_PLACEHOLDER = re.compile(r"[*<]|\{[^,]*\}|\}.*\{|XXX|NNN|YYYY|\.git/")


class TaskPaths:
    """The files of each task, read only when asked for, since most tasks are done."""

    def __init__(self, files: Files, tasks: Sequence[Task]) -> None:
        self._files = files
        self._tasks = tasks
        self._read: dict[int, list[TaskFile]] = {}

    def of(self, position: int) -> list[TaskFile]:
        """The files of the task at a position. Spans count from the start of the task's text."""
        at = position
        referring = []  # the tasks that say "in the same file", last first
        while at not in self._read:
            text = self._tasks[at].text
            found = (self._rooted(text, file) for file in task_files.written(text, REFERENCES))
            own = [file for file in found if file]
            same = task_files.same_file(text) if at and not own else None
            earlier = self._same_file_as(at, same[1]) if same else at
            if same and earlier < at:
                referring.append((at, same[0]))
                at = earlier
            else:
                self._read[at] = _distinct(own)
        for later, span in referring:
            self._read[later] = [f._replace(span=span) for f in self._read[at] if f.sure][:1]
        return self._read[position]

    def _rooted(self, text: str, file: TaskFile) -> TaskFile | None:
        """The file with its path from the project's root, or None if it is not the project's."""
        path, span, sure = file
        path = re.sub(r"(?<=\w)//+", "/", path) if "//" in path else path
        if path.startswith(("~", "$")) or ".." in path.split("/") or "//" in path:
            return None
        if path.startswith("@"):
            path = path[1:]
            # Otherwise it is a package, or an alias of the bundler.
            if path not in self._named and not self._files.exists(path.partition("/")[0]):
                return None
            file = file._replace(text=path)
        # With no extension, it may be a folder.
        if path.rfind("/") > path.rfind(".") and not path.endswith("file"):
            if self._files.names(path):
                return None
            sure = sure and self._files.exists(path)
        if _is_absolute(path):
            path = self._relative(path, sure)
            # Two absolute paths that lead to one file show that the checkout was guessed wrongly.
            sure = sure and self._relative_uses[path] < 2
        elif "/" not in path:
            placed = task_files.placed(text, file, self._files.exists(path))
            return placed and self._completed(placed)
        is_sample = "path/to/" in path or _PLACEHOLDER.search(path)
        sure = sure and not is_sample and path.count("/") < 32
        return TaskFile(path, span, sure) if path else None

    def _completed(self, file: TaskFile) -> TaskFile:
        """A bare name as the plan's one path that ends with it, unless the root has that file."""
        name = file.text
        if "/" in name or paths.is_common(name) or self._files.exists(name):
            return file
        whole = self._by_name.get(name, [])
        if len(whole) > 1:
            return file._replace(sure=False)
        return file._replace(text=whole[0]) if whole and not task_files.is_setting(name) else file

    def _relative(self, path: str, sure: bool) -> str:
        """An absolute path without the root of this or its author's checkout. Empty if no file."""
        root = self._files.root.replace("\\", "/")
        if within(path, root):
            return path[len(root) + 1 :]
        parts = path.split("/")[1:]
        if re.match(_CHECKOUT, path):
            cuts = (at for at in range(2, len(parts)) if self._files.exists(parts[at]))
            return "/".join(parts[next(cuts, 0) :])
        is_source = sure and not re.match(_ROUTE, path)
        if len(parts) > 1 and (is_source or self._files.exists(parts[0])):
            return "/".join(parts)
        return ""

    def _same_file_as(self, at: int, name: str) -> int:
        """The position of the task that "the same file" refers to: above, or the one named."""
        if not name:
            return at - 1
        return min(at, self._positions.get(name, at))

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {task.id: at for at, task in enumerate(self._tasks)}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._named:
            if "/" in path and is_clean(path) and ".." not in path:
                found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    @cached_property
    def _relative_uses(self) -> Counter[str]:
        return Counter(self._relative(path, True) for path in self._named if _is_absolute(path))

    @cached_property
    def _named(self) -> set[str]:
        texts = (task.text for task in self._tasks)
        return {paths.slashed(text[a:b]) for text in texts for a, b in paths.names(text)}


def _is_absolute(path: str) -> bool:
    return path[0] == "/" or path[1:2] == ":"


def _distinct(files: list[TaskFile]) -> list[TaskFile]:
    """The files without repeats. "Create a.json in conf/a.json" names only one."""
    if len(files) < 2:
        return files
    names = {fold(file.text).rpartition("/")[2] for file in files if "/" in file.text}
    sure = {fold(file.text) for file in files if file.sure}
    kept: dict[str, TaskFile] = {}
    for file in sorted(files, key=lambda file: not file.sure):
        key = fold(file.text)
        if key not in names:
            kept.setdefault(key, file._replace(sure=file.sure or key.rpartition("/")[2] in sure))
    return list(kept.values())
