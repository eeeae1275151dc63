"""Validators' issue files: those of the latest run, and those kept in the backlog."""

import re
from collections.abc import Iterator, Mapping
from posixpath import basename, dirname
from types import MappingProxyType
from typing import NamedTuple

from plangate.core.context import Context
from plangate.diagnostic import Fault, Place, Unreadable
from plangate.project.project import Project
from plangate.prose import issue_fields
from plangate.prose.issue_fields import Field
from plangate.syntax.redact import redact_values
from plangate.syntax.text import quote
from plangate.validation import citations
from plangate.validation.evidence.file_names import BACKLOG
from plangate.validation.platform import Platform, as_platform


class Issue(NamedTuple):
    path: str
    platform: Platform | None  # None in the backlog
    text: str = ""
    fields: Mapping[str, Field] = MappingProxyType({})
    unreadable: Unreadable | None = None

    @property
    def name(self) -> str:
        return basename(self.path)[: -len(".md")]

    @property
    def tasks(self) -> list[str]:
        return [self.platform.id] if self.platform else []

    @property
    def is_done(self) -> bool:
        return issue_fields.is_done(self.get("status"))

    @property
    def is_gap(self) -> bool:
        own_line = f"SPEC_GAP: {self.get('gap')}" if "gap" in self.fields else ""
        return issue_fields.is_gap(self.get("spec")) or issue_fields.is_gap(own_line)

    @property
    def names(self) -> list[str]:
        """What a commit may call the issue: its file's name, the id that starts that, or its ID."""
        names = [self.name, *re.findall(r"#?\w[\w-]*", self.get("id"))[:1]]
        names += re.findall(r"^(?>(?:[A-Za-z]++-)+)[0-9]++(?=[-_ ][A-Za-z])", self.name)
        numbers = [re.match(r"(?i)(?:issue[-_]?|gh-|#)?0*([0-9]+)(?:$|[-_]\D)", n) for n in names]
        names += [f"#{number[1]}" for number in numbers if number]
        return [name for name in dict.fromkeys(names) if not name.isdecimal()]

    def get(self, field: str) -> str:
        return self.fields[field].text if field in self.fields else ""

    def has(self, field: str) -> bool:
        return issue_fields.is_filled(self.get(field))

    def fault(self, field: str, message: str, help: str, words: str = "") -> Fault:
        start, end = self.fields[field].span if field in self.fields else (0, 0)
        line = re.match(r"[^\r\n]*", self.text[start:end])
        if not words:  # point at the field's first line
            end = start + len(line[0] if line else "")
        place = Place(self.path, span=(start, end), words=words)
        return Fault(f"{self.name}: {redact_values(message)}", help, place, self.tasks)

    def links(self, field: str, project: Project) -> list[str]:
        return list(dict.fromkeys(citations.links(self.get(field), project, self._folders)))

    def link_faults(self, field: str, project: Project) -> Iterator[Fault]:
        for link in self.links(field, project):
            if citations.is_address(link):
                continue
            path = citations.resolve(project, link, self._folders)
            flaw = citations.flaw(project, path or self._in_backlog(link, project), self.path)
            if flaw:
                help = f"correct the link, or put the file in {self._folders[0]}/"
                yield self.fault(field, f"the evidence {quote(link)} {flaw}", help, link)

    @property
    def _folders(self) -> list[str]:
        """Where links start from. The first is where this issue's files belong."""
        own = self.platform.evidence_dir if self.platform else self.path[: -len(".md")]
        return [own, dirname(self.path), ""]

    def _in_backlog(self, link: str, project: Project) -> str | None:
        """Finds a backlog issue's file by name alone, so that copied links need no editing."""
        name = basename(link.replace("\\", "/"))
        return None if self.platform else citations.resolve(project, name, self._folders[:2])


def parse(path: str, text: str, platform: Platform | None = None) -> Issue:
    return Issue(path, platform, text, issue_fields.read(text))


def load(context: Context) -> dict[str, Issue]:
    """The issues of every platform and of the backlog, by path."""
    project = context.project
    homes = [(f"{each.evidence_dir}/issues", each) for each in map(as_platform, context.nodes)]
    issues = {}
    for home, platform in [*homes, (BACKLOG, None)]:
        folder = project.tree.folder(home)
        for name in sorted(filter(_is_issue, folder.entries)):
            path = folder.prefix + name
            try:
                issues[path] = parse(path, project.files.text(path), platform)
            except Unreadable as unreadable:
                issues[path] = Issue(path, platform, unreadable=unreadable)
    return issues


def _is_issue(name: str) -> bool:
    name = name.lower()
    return name.endswith(".md") and name not in ("readme.md", "index.md") and name[0] != "."
