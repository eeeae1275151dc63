"""For `--if-changed`: what was validated when the platforms last passed."""

import json
import os
from collections.abc import Collection
from contextlib import suppress

from plangate import journal
from plangate.core.model import Plan, digest
from plangate.diagnostic import Unreadable
from plangate.project import config, files, git
from plangate.project.files import within
from plangate.project.ignore import Ignores
from plangate.project.project import Project
from plangate.runner.contents import Contents
from plangate.syntax import json_text
from plangate.validation.evidence.file_names import EVIDENCE

PATH = f"{journal.RUNS}/last-pass.json"


def inputs(project: Project, plan: Plan, build: str | None) -> str:
    """A digest of the manifests, the configuration, and the build version or else the tree."""
    contents = Contents(project.root)
    found = contents.at(config.PATH, bool) | ({} if build else _tree(project, contents))
    return digest([plan.fingerprint(), build, sorted(found.items())])


def verdict(project: Project, now: str, names: Collection[str]) -> str | None:
    """That of the last run, if it passed these platforms on the same inputs."""
    try:
        data, _ = json_text.parse(project.files.text(PATH))
        same = data["version"] == 1 and data["inputs"] == now
        return str(data["verdict"]) if same and set(names) <= set(data["platforms"]) else None
    except (Unreadable, KeyError, TypeError):
        return None


def forget(root: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(f"{root}/{PATH}")


def remember(root: str, now: str, names: Collection[str], verdict: str) -> None:
    record = {"version": 1, "inputs": now, "platforms": list(names), "verdict": verdict}
    files.write(f"{root}/{PATH}", json.dumps(record).encode())


def _tree(project: Project, contents: Contents) -> dict[str, str]:
    ignores = Ignores(project.root, git.tracked(project.root))
    return contents.at("", lambda path: _is_ours(path) or ignores.hides(path))


def _is_ours(path: str) -> bool:
    return within(path, EVIDENCE) or within(path, journal.RUNS)
