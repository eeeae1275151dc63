"""For `--if-changed`: what was validated when the platforms last passed."""

import json
import os
from collections.abc import Collection
from contextlib import suppress

from plangate import journal
from plangate.core.model import Plan, digest
from plangate.diagnostic import Unreadable
from plangate.project import config, files
from plangate.project.project import Project
from plangate.syntax import json_text
from plangate.validation.evidence import listing
from plangate.validation.evidence.content import Content, Tree, of_record

PATH = f"{journal.RUNS}/last-pass.json"


def inputs(project: Project, plan: Plan, build: str | None) -> str:
    """A digest of the manifests, the configuration and the build version."""
    return digest(
        [plan.fingerprint(), build, listing.checksum(project.files.absolute(config.PATH))]
    )


def verdict(project: Project, plan: Plan, build: str | None, names: Collection[str]) -> str | None:
    """The last run's verdict, if it passed these platforms and nothing has changed since."""
    try:
        data, _ = json_text.parse(project.files.text(PATH))
        if data["version"] != 1 or data["inputs"] != inputs(project, plan, build):
            return None
        if not set(names) <= set(data["platforms"]):
            return None
        is_same = build or _is_unchanged(Tree(project.root), of_record(data["content"]))
        return str(data["verdict"]) if is_same else None
    except (Unreadable, KeyError, TypeError):
        return None


def forget(root: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(f"{root}/{PATH}")


def remember(root: str, now: str, content: Content, names: Collection[str], verdict: str) -> None:
    record = {"version": 1, "inputs": now, "platforms": list(names), "verdict": verdict}
    record["content"] = content._asdict()
    files.write(f"{root}/{PATH}", json.dumps(record).encode())


def _is_unchanged(tree: Tree, content: Content) -> bool:
    """Whether the tree is as it was. A new untracked file counts, though an audit only warns."""
    difference = tree.compared(content)
    return not (tree.git_error or difference.stale or difference.later)
