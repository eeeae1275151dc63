"""Platform manifests: one YAML file for each platform to validate."""

import os
from collections.abc import Collection, Mapping

from plangate import formats
from plangate.core.model import Node, Plan
from plangate.diagnostic import Unreadable
from plangate.project.files import Files
from plangate.syntax.text import fold, natural
from plangate.validation.evidence.file_names import EVIDENCE
from plangate.validation.manifests import manifest

MANIFESTS = formats.PLATFORMS.markers[0]
# The protocol's standard rules. A platform waits for the first of these that the project has.
STANDARD = {"api": ("db",), "web": ("api", "db"), "ios": ("api", "db")}
_ORDER = {name: rank for rank, name in enumerate(("db", "design", "cli", "api", "web", "ios"))}


def find(files: Files) -> list[str]:
    return [MANIFESTS] if any(map(_is_manifest, files.names(MANIFESTS))) else []


def load(files: Files, path: str) -> list[Plan]:
    names = list(filter(_is_manifest, files.names(path)))
    formats.limit(path, len(names))
    read, unread, broken = [], set(), []
    for name in names:
        try:
            read.append(manifest.read(files, f"{path}/{name}"))
        except Unreadable as unreadable:
            broken.append(unreadable.fault(f"{path}/{name}"))
            unread.update(manifest.likely_names(files, f"{path}/{name}"))
    plan = _plan(path, read, unread)
    return [plan._replace(faults={**plan.faults, "invalid-file": broken})]


def implied(files: Files) -> Plan:
    """The plan that evidence folders with no manifests stand for."""
    names = [name for name in files.names(EVIDENCE) if name[0] != "."]
    folders = [name for name in names if os.path.isdir(files.absolute(f"{EVIDENCE}/{name}"))]
    return _plan(EVIDENCE, [manifest.implied(files, name) for name in folders], ())


def has_manifests(plan: Plan) -> bool:
    return plan.path == MANIFESTS


def _plan(path: str, read: list[manifest.Read], unread: Collection[str]) -> Plan:
    nodes = sorted((each.node for each in read), key=_protocol_order)
    present = {fold(name): name for name in (*sorted(unread), *(node.id for node in nodes))}
    faults = {
        "schema": [fault for each in read for fault in each.invalid],
        "unsafe-path": [fault for each in read for fault in each.unsafe],
    }
    linked = [_linked(node, present) for node in nodes]
    return Plan(formats.PLATFORMS, path, linked, faults, unread)


def _protocol_order(node: Node) -> tuple[int, str]:
    return _ORDER.get(fold(node.id), len(_ORDER)), natural(node.id)


def _linked(node: Node, present: Mapping[str, str]) -> Node:
    """The protocol writes both DB and db, so a name's letter case is free."""
    if node.details["standard"]:
        needs = [present[name] for name in STANDARD.get(fold(node.id), ()) if name in present]
        return node.replace(after=needs[:1])
    return node.replace(depends_on=[present.get(fold(name), name) for name in node.depends_on])


def _is_manifest(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml")) and name[0] != "."
