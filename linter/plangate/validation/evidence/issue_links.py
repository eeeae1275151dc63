"""The evidence that an issue or a bundle names, and whether it is really there."""

import re
from collections.abc import Iterator, Sequence
from posixpath import join, normpath
from urllib.parse import unquote

from plangate.project.project import Project
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import EVIDENCE

_LINK = (
    r"\]\(\s*+<([^<>\n]++)>|\]\(\s*+([^()\s]++)"  # the target of a Markdown link
    r"|`([^`\n]++)`|([^\s()<>\[\]`\"'*|,;]++)"
)
# Only these tell a file from a word such as `user.name`, where no link marks it.
_FILE = (
    r"(?i)\.(?:png|jpe?g|gif|webp|svg|pdf|mp4|mov|webm|zip|har|html?|jsonl?|xml|csv|txt|log|md)$"
)


def is_address(link: str) -> bool:
    return link.lower().startswith(("http://", "https://"))


def links(text: str, project: Project, folders: Sequence[str]) -> Iterator[str]:
    """Markdown links, addresses and the names of files, as they are written."""
    for line in dict.fromkeys(text.splitlines()):
        # A name with spaces needs no marks where it is a line, or an item between commas.
        for item in (item.strip(' \t-*|"') for item in (line, *line.split(",", 50))):
            if " " in item and find(project, item, folders):
                line = line.replace(item, "")
                yield item
        for found in re.finditer(_LINK, re.sub(r"\[[^\[\]]*+\]\(", "](", line)):
            link = (found[1] or found[2] or found[3] or found[4]).rstrip(".:")
            marked = found[1] or found[2] or is_address(link) or re.search(_FILE, _bare(link))
            if marked or find(project, link, folders):
                yield link


def find(project: Project, link: str, folders: Sequence[str]) -> str | None:
    """The project's file that a link leads to, from the first of the folders that has it."""
    for spelling in dict.fromkeys([link, unquote(_bare(link))] if len(link) < 500 else []):
        path = spelling.strip().replace("\\", "/").removeprefix("file://")
        if re.match(r"/|[A-Za-z]:/", path) and f"/{EVIDENCE}/" in path:  # on whichever machine
            path = path[path.rindex(f"/{EVIDENCE}/") :]
        path = path.removeprefix(project.root + "/").lstrip("/")
        for folder in folders:
            real, kind = project.tree.find(normpath(join(folder, path)))
            if kind == "file" and not real.startswith("../"):
                return real
    return None


def flaw(project: Project, path: str | None, source: str) -> str:
    """Why what `find` gave proves nothing for the file that cites it, if it does not."""
    if path is None:
        return "is not a file in the project"
    if path == source:
        return "is this file itself"
    return "is empty" if listing.is_empty(project.files.absolute(path)) else ""


def _bare(link: str) -> str:
    """Without an anchor or a line number."""
    return re.sub(r":[0-9]+(?:[-:][0-9]+)?$", "", link.partition("#")[0])
