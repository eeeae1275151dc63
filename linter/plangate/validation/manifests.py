"""Loads platform manifests: one YAML file for each platform to validate."""

import copy
import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any

from plangate import formats
from plangate.core.model import Plan
from plangate.diagnostic import Fault, Unreadable
from plangate.project.files import Files, relative, within
from plangate.syntax import schema
from plangate.syntax.text import fold, natural, quote
from plangate.syntax.values import text_of
from plangate.validation.evidence.file_names import COORDINATED, EVIDENCE, REPORTS, STAMP
from plangate.validation.platform import Platform, as_platform, text_at

MANIFESTS = formats.PLATFORMS.markers[0]
# The protocol's standard rules. A platform waits for the first of these that the project has.
STANDARD = {"api": ("db",), "web": ("api", "db"), "ios": ("api", "db")}
_ORDER = {name: rank for rank, name in enumerate(("db", "design", "cli", "api", "web", "ios"))}


class _UnsafeFolder(Exception):
    """The message completes "the evidence folder <path> …"."""


def find(files: Files) -> list[str]:
    return [MANIFESTS] if any(map(_is_manifest, files.names(MANIFESTS))) else []


def load(files: Files, path: str) -> list[Plan]:
    paths = [f"{path}/{name}" for name in files.names(path) if _is_manifest(name)]
    formats.limit(path, len(paths))
    manifests, unread, broken = {}, set(), []
    for file in paths:
        try:
            manifests[file] = _parse(files.text(file))
        except Unreadable as unreadable:
            broken.append(unreadable.fault(file))
            # The others may depend on it by either of the names that it is likely to have.
            declared = re.findall(r"(?m)^platform:[ \t]*[\"']?([\w.-]+)", files.document(file).text)
            unread.update([_stem(file), *declared[:1]])
    platforms, invalid, unsafe = [], list[Fault](), list[Fault]()
    for file, data in manifests.items():
        platform = _platform(files, file, data, unsafe)
        platforms.append(platform)
        invalid += _schema_faults(platform, data)
    faults = {"schema": invalid, "unsafe-path": unsafe, "invalid-file": broken}
    return [Plan(formats.PLATFORMS, path, _ordered(platforms, unread), faults, unread)]


def implied(files: Files) -> Plan:
    """The plan that evidence folders with no manifests stand for."""
    platforms, unsafe = [], list[Fault]()
    has_top = top_report(files)
    for name in files.names(EVIDENCE):
        folder = f"{EVIDENCE}/{name}"
        if name.startswith(".") or not os.path.isdir(files.absolute(folder)):
            continue
        # Below a top report, a folder with no record of its own is one of its journeys.
        if not has_top or any(fold(each) in (*REPORTS, STAMP) for each in files.names(folder)):
            data = {"platform": name, "evidence_dir": folder}
            platforms.append(_platform(files, folder, data, unsafe))
    return Plan(formats.PLATFORMS, EVIDENCE, _ordered(platforms, ()), {"unsafe-path": unsafe})


def top_report(files: Files) -> str | None:
    """The path of the top report: one that a tool wrote directly in the evidence folder."""
    paths = (f"{EVIDENCE}/{name}" for name in files.names(EVIDENCE) if fold(name) in REPORTS)
    return next((path for path in paths if os.path.isfile(files.absolute(path))), None)


def with_top_report(plan: Plan, files: Files, is_running: bool, results: str = "") -> Plan:
    """Adds the top report as a last platform, or gives it to a lone platform with no folder.

    `results` is a file of failed tests at the top, which is judged even with no report.
    """
    path = top_report(files) or results
    if not path:
        return plan
    platforms = [as_platform(node) for node in plan.nodes]
    if len(platforms) == 1 and not is_running and not files.exists(platforms[0].evidence_dir):
        lone = copy.copy(platforms[0])
        lone.evidence_dir = EVIDENCE
        return plan._replace(nodes=[lone])
    names = [platform.id for platform in platforms]
    top = Platform(f"{EVIDENCE}/" if EVIDENCE in names else EVIDENCE, path, {}, EVIDENCE)
    top.after, top.above = names, [platform.evidence_dir for platform in platforms]
    return plan._replace(nodes=[*platforms, top])


def has_manifests(plan: Plan) -> bool:
    return plan.path == MANIFESTS


def _is_manifest(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml")) and not name.startswith(".")


def _stem(path: str) -> str:
    return posixpath.basename(path).rpartition(".")[0]


@lru_cache(maxsize=2048)  # a run reads the manifests three times, and YAML is slow
def _parse(text: str) -> dict[str, Any]:
    from plangate.syntax import yaml_text  # slow to import, and `find` does not need it

    data, _ = yaml_text.parse(text)
    if not isinstance(data, dict):
        problem = "is empty" if data is None else "is not a YAML mapping"
        raise Unreadable(problem, "write `platform: <name>` and its other keys, or delete it")
    return data


def _platform(files: Files, path: str, data: Mapping[str, Any], unsafe: list[Fault]) -> Platform:
    """Builds a platform. If its evidence folder is unsafe, a fault is added to `unsafe`."""
    name = text_at(data, "platform") or _stem(path)
    written = text_at(data, "evidence_dir") or f"{EVIDENCE}/{fold(name)}"
    try:
        return Platform(name, path, data, _evidence_dir(written, files.root))
    except _UnsafeFolder as problem:
        platform = Platform(name, path, data, "")  # no folder, so not even a waiver reaches it
        message = f"{name}: the evidence folder {quote(written)} {problem}"
        help = f"set evidence_dir to a folder of its own, such as {EVIDENCE}/<platform>"
        unsafe.append(Fault(message, help, platform.at("evidence"), [name]))
        return platform


def _evidence_dir(written: str, root: str) -> str:
    """The folder's real path from the root. It must be safe for a run to move its contents."""
    if not written.isprintable() or len(written) > 200:
        raise _UnsafeFolder("is not a usable path")
    path = posixpath.normpath(written.replace("\\", "/"))
    if within(path, ".."):
        raise _UnsafeFolder("is outside the project")
    if re.match(r"/|~|[A-Za-z]:", path):
        raise _UnsafeFolder("is not a relative path")
    top, _, rest = path.partition("/")
    if fold(top) != EVIDENCE or not rest:
        raise _UnsafeFolder(f"is not below {EVIDENCE}/")
    real = relative(os.path.realpath(f"{root}/{EVIDENCE}/{rest}"), root)
    if not real.startswith(EVIDENCE + "/"):
        where = "the project" if within(real, "..") else EVIDENCE + "/"
        raise _UnsafeFolder(f"leads outside {where} through a symbolic link")
    if ".git" in fold(real).split("/") or fold(real).startswith(COORDINATED + "."):
        raise _UnsafeFolder("has a reserved name")
    return real


def _ordered(platforms: list[Platform], unread: Collection[str]) -> list[Platform]:
    """Sorts platforms in the protocol's order and sets what each waits for, ignoring case."""
    platforms.sort(key=lambda each: (_ORDER.get(fold(each.id), len(_ORDER)), natural(each.id)))
    present = {fold(name): name for name in (*sorted(unread), *(each.id for each in platforms))}
    for platform in platforms:
        if platform.standard_order:
            usual = STANDARD.get(fold(platform.id), ())
            platform.after = [present[name] for name in usual if name in present][:1]
        else:
            platform.depends_on = [present.get(fold(name), name) for name in platform.depends_on]
    return platforms


def _schema_faults(platform: Platform, data: dict[str, Any]) -> Iterator[Fault]:
    problems = [*schema.problems("platform", data), *_beyond_the_schema(platform, data)]
    # A misspelt key explains the missing one.
    meant = {problem.meant for problem in problems if problem.meant}
    for problem in problems:
        if not problem.route or problem.route[-1] not in meant:
            message = f"{platform.id}: {problem.message}"
            yield Fault(message, problem.help, problem.place(platform.path), [platform.id])


def _beyond_the_schema(platform: Platform, data: dict[str, Any]) -> Iterator[schema.Problem]:
    for key, value in (("estimate", platform.estimate), ("timeout", platform.timeout or None)):
        text = text_of(data.get(key))
        if text and value is None:
            message = f"{key} is {quote(text)}, which is not a length of time"
            yield schema.Problem((key,), message, "write 90s, 20m or 1h30m")
    if platform.manual and "command" in data:
        message = "manual is true, so command would never run"
        yield schema.Problem(("manual",), message, "remove manual or command")
    elif platform.manual and platform.verdict_from == "exit-code":
        message = "verdict_from is exit-code, but a person has no exit status"
        yield schema.Problem(("verdict_from",), message, "remove manual or verdict_from")
