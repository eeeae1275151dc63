"""Starter files for a project: a manifest for each platform that it has, and a configuration."""

import os

from plangate import formats
from plangate.engine import discover
from plangate.project import config
from plangate.project.files import Files
from plangate.project.project import Project
from plangate.syntax.text import fold
from plangate.validation.init import templates
from plangate.validation.init.detect import Platform, detect
from plangate.validation.manifests import MANIFESTS


def start(project: Project) -> tuple[list[Platform], dict[str, bool]]:
    """What was detected, and for each file whether it was written or was already there."""
    files, found = project.files, detect(project)
    has_plan = any(formats.find(files))
    taken, written = _manifests(project), {}
    for platform in found or ([] if has_plan else [Platform("app", "app", [])]):
        path = taken.get(platform.name, f"{MANIFESTS}/{platform.name}.yaml")
        written[path] = _create(files, path, templates.manifest(platform))
    written[config.PATH] = _create(files, config.PATH, templates.CONFIG)
    return found, written


def _manifests(project: Project) -> dict[str, str]:
    """The manifests that exist, by file name and by platform, so that none gets a twin."""
    names = project.files.names(MANIFESTS)
    taken = {
        fold(n).rpartition(".")[0]: f"{MANIFESTS}/{n}" for n in names if fold(n).endswith("ml")
    }
    plans = discover.load(project, [MANIFESTS])
    return taken | {fold(node.id): node.path for plan in plans for node in plan.nodes}


def _create(files: Files, path: str, text: str) -> bool:
    os.makedirs(os.path.dirname(files.absolute(path)), exist_ok=True)
    try:
        with open(files.absolute(path), "xb") as file:
            file.write(text.encode("utf-8", "backslashreplace"))
    except FileExistsError:
        return False
    return True
