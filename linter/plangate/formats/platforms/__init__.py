"""Platform manifests: one YAML file for each platform to validate."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from plangate import formats
from plangate.diagnostic import Fault, Unreadable
from plangate.evidence.layout import EVIDENCE
from plangate.formats.platforms import manifest
from plangate.plan.model import Node, Plan
from plangate.project.files import Files
from plangate.syntax.text import fold, natural

MANIFESTS = ".plangate/platforms"
# The protocol's standard rules. A platform waits for the first of these that the project has.
STANDARD = {"api": ("db",), "web": ("api", "db"), "ios": ("api", "db")}
_ORDER = {name: rank for rank, name in enumerate(("db", "design", "cli", "api", "web", "ios"))}


def find(files: Files) -> list[str]:
    return [MANIFESTS] if any(map(_is_manifest, files.names(MANIFESTS))) else []


def load(files: Files, path: str) -> list[Plan]:
    names = list(filter(_is_manifest, files.names(path)))
    formats.limit(path, len(names))
    faults: defaultdict[str, list[Fault]] = defaultdict(list)
    nodes, unread = [], set()
    for name in names:
        try:
            node, found = manifest.read(files, f"{path}/{name}")
        except Unreadable as unreadable:
            faults["invalid-file"].append(unreadable.fault(f"{path}/{name}"))
            unread.update(manifest.likely_names(files, f"{path}/{name}"))
            continue
        nodes.append(node)
        for rule, fault in found:
            faults[rule].append(fault)
    return [_plan(path, nodes, unread)._replace(faults=faults, runnable=True)]


def implied(folders: Sequence[str]) -> Plan:
    """The plan that evidence folders with no manifests stand for."""
    return _plan(EVIDENCE, [manifest.implied(name) for name in folders], ())


def _plan(path: str, nodes: list[Node], unread: Collection[str]) -> Plan:
    present = {fold(name): name for name in (*sorted(unread), *(node.id for node in nodes))}
    nodes.sort(key=lambda node: (_ORDER.get(fold(node.id), len(_ORDER)), natural(node.id)))
    linked = [_linked(node, present) for node in nodes]
    return Plan("platforms", path, linked, ("criteria", "evidence"), unread=unread, noun="platform")


def _linked(node: Node, present: Mapping[str, str]) -> Node:
    """The protocol writes both DB and db, so a name's letter case is free."""
    if node.details["standard"]:
        needs = [present[name] for name in STANDARD.get(fold(node.id), ()) if name in present]
        return node._replace(after=needs[:1])
    return node._replace(depends_on=[present.get(fold(name), name) for name in node.depends_on])


def _is_manifest(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml")) and name[0] != "."
