"""Finds the file that a report, an inventory, an issue or a bundle cites."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Literal
from urllib.parse import unquote

from plangate.core.context import Context
from plangate.diagnostic import Place
from plangate.project.files import within
from plangate.project.project import Project
from plangate.prose import citations, paths
from plangate.prose.citations import Citation
from plangate.syntax.text import fold
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import COORDINATED, EVIDENCE, INVENTORY
from plangate.validation.evidence.folder import BOOKKEEPING, Folder

_Problem = Literal["missing", "empty"] | None


def resolve(project: Project, name: str, folders: Sequence[str]) -> str | None:
    """The project's file that a name leads to, from the first of the folders that has it."""
    if len(name) >= 500:
        return None
    bare = re.sub(r":[0-9]+(?:[-:][0-9]+)?$", "", name.partition("#")[0])  # no line or anchor
    for spelling in dict.fromkeys([name, unquote(bare)]):
        path = spelling.strip().replace("\\", "/").removeprefix("file://")
        if re.match(r"/|[A-Za-z]:/", path) and f"/{EVIDENCE}/" in path:  # on any machine
            path = path[path.rindex(f"/{EVIDENCE}/") :]
        path = path.removeprefix(project.root + "/").lstrip("/")
        for folder in folders:
            real, kind = project.tree.find(posixpath.normpath(posixpath.join(folder, path)))
            if kind == "file" and not real.startswith("../"):
                return real
    return None


def flaw(project: Project, path: str | None, source: str) -> str:
    """Why a resolved path is no evidence for the file that cites it. Empty if it is evidence."""
    if path is None:
        return "is not a file in the project"
    if path == source:
        return "is this file itself"
    return "is empty" if listing.is_empty(project.files.absolute(path)) else ""


def is_address(link: str) -> bool:
    return link.lower().startswith(("http://", "https://"))


def links(text: str, project: Project, folders: Sequence[str]) -> Iterator[str]:
    """The links, addresses and names of files in an issue's field, as they are written."""
    for line in dict.fromkeys(text.splitlines()):
        # A file that exists may have any name, if it is a line or stands between commas.
        for piece in (line, *line.split(",", 50), *line.split("`", 50)[1::2]):
            name = piece.strip(' \t-*|"')
            is_plain = "." in name and paths.is_token(name)
            if not is_plain and resolve(project, name, folders):
                line = re.sub(rf"(?<![\w/]){re.escape(name)}(?![\w./])", "", line)
                yield name
        for name, is_sure in citations.in_issue(line):
            if is_sure or resolve(project, name, folders):
                yield name


def cited(folder: Folder) -> Iterator[tuple[Citation, Place]]:
    """Each name that the reports or the inventory cite, with its place."""
    known = [folder.path, *folder.names]
    for source in (*folder.reports, *folder.called(INVENTORY)):
        text, lines = folder.text(source), folder.reports.get(source)
        if lines is None:
            found = citations.in_inventory(text, known)
        else:
            found = citations.in_report(text, lines, known)
        yield from ((each, folder.at(source)._replace(span=each.span)) for each in found)


class Lookup:
    """Looks up a report's citations, which unlike an issue's must be in an evidence folder."""

    def __init__(self, folder: Folder, context: Context) -> None:
        self._folder = folder
        self._context, self._project = context, context.project
        # A file in a subfolder is often cited by its name alone.
        self._endings: dict[str, list[str]] = {}
        for name in folder.names:
            parts = fold(name).split("/")
            for start in range(len(parts)):
                self._endings.setdefault("/".join(parts[start:]), []).append(name)

    def _own(self, citation: str) -> list[str]:
        """The files in this platform's folder that the citation may mean."""
        name = fold(self._local(citation))
        if "*" in name:
            return [n for end, ns in self._endings.items() if fnmatchcase(end, name) for n in ns]
        found = self._endings.get(name, [])
        return [each for each in found if fold(each) == name] or found

    def problem(self, citation: Citation) -> _Problem:
        """What is wrong with the cited file, if anything."""
        problem = self._problem(citation.name)
        if problem == "missing" and citation.last_word:
            return self._problem(citation.last_word)
        return problem

    def _problem(self, citation: str) -> _Problem:
        if fold(citation).rpartition("/")[2] in BOOKKEEPING or COORDINATED in citation:
            return None
        paths = [f"{self._folder.absolute}/{name}" for name in self._own(citation)]
        paths = paths or self._of_another_platform(citation)
        if paths:
            return "empty" if any(map(listing.is_empty, paths)) else None
        return None if self._is_no_evidence(citation) else "missing"

    def _local(self, citation: str) -> str:
        """The citation's path inside the folder, without whatever leads up to the folder."""
        path = posixpath.normpath(re.sub(r"^(?:\$\{?\w+\}?|%\w+%)/", "", citation))
        for prefix in (self._folder.path, self._folder.path.removeprefix(EVIDENCE + "/")):
            if fold(path) not in self._endings:
                # `e2e-evidence/web/` may follow anything, but `web/` must start the path.
                anchor = "" if prefix.startswith(EVIDENCE) else r"^(?:\.\.)?"
                path = re.split(f"(?i){anchor}(?:^|/){re.escape(prefix)}/", path)[-1]
        return path

    def _of_another_platform(self, citation: str) -> list[str]:
        """The files of other platforms that the citation may mean. It must name their folder."""
        _, inside, rest = citation.rpartition(EVIDENCE + "/")
        if not inside and "/" not in rest:
            return []
        starts = [EVIDENCE] if inside else [self._folder.path, EVIDENCE]
        found = [resolve(self._project, rest, [top]) for top in starts]
        return [
            self._project.files.absolute(path)
            for path in found
            if path and within(path, EVIDENCE) and not within(path, self._folder.path)
        ]

    def _is_no_evidence(self, citation: str) -> bool:
        """Whether the report only mentions a file of the project or of the system under test."""
        if citations.is_evidence(citation):
            return False
        path = fold(posixpath.normpath(citation))
        same_name = self._context.once(_sources).get(posixpath.basename(path), set())
        if same_name & {path, posixpath.normpath(f"{fold(self._folder.path)}/{path}")}:
            return True
        if citations.is_capture(citation):
            return False
        is_elsewhere = re.match(r"[~$]|/(?!(?:private/)?(?:tmp|var)/)", citation)
        return bool(is_elsewhere) or any(each.endswith("/" + path) for each in same_name)


def _sources(context: Context) -> dict[str, set[str]]:
    """The project's folded paths by file name, without ignored ones, which a clone would lack."""
    tree = context.project.tree
    found: dict[str, set[str]] = {}
    for folder in tree.walk(lambda path: posixpath.basename(path) != EVIDENCE):
        for name, kind in folder.entries.items():
            if kind == "file" and not tree.ignores.hides(folder.prefix + name):
                found.setdefault(fold(name), set()).add(fold(folder.prefix + name))
    return found
