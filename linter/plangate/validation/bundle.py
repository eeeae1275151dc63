"""A platform's bundle.json, as a flat list of checks. A faulty bundle gives as many as it can."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from plangate.core.context import Context
from plangate.diagnostic import Fault, Place, Route, Unreadable
from plangate.project.files import within
from plangate.project.project import Project
from plangate.syntax import json_text, schema
from plangate.syntax.text import fold, quote
from plangate.syntax.values import text_of, texts_of
from plangate.validation import citations
from plangate.validation.evidence.file_names import BUNDLE
from plangate.validation.evidence.folder import Folder, folders

_SYNONYMS = {"validated": "pass", "invalidated": "fail", "uncovered-spec-gap": "spec-gap"}
_KEYS = {fold(key): key for key in ("Tab", "Shift+Tab", "Enter", "Space")}
_EFFECTS = ("save", "delete", "sync", "import", "reconfigure")


class Check(NamedTuple):
    route: Route
    label: str
    data: dict[str, Any]

    @property
    def result(self) -> str:
        result = text_of(self.data.get("result"))
        return _SYNONYMS.get(result, result)

    @property
    def failed(self) -> bool:
        return self.result in ("fail", "spec-gap")


class Bundle(NamedTuple):
    folder: Folder
    path: str
    data: dict[str, Any]
    unreadable: list[Unreadable]
    problems: list[schema.Problem]

    def fault(self, route: Route, message: str, help: str) -> Fault:
        return self.folder.fault(message, help, Place(self.path, route))

    def entries(self, key: str) -> Iterator[Check]:
        """The items under `key`, which is "actions" or "dialogs"."""
        for index, entry in _objects(self.data.get(key)):
            name = text_of(entry.get("name"))
            label = f"the {key.removesuffix('s')} {quote(name) if name else index}"
            yield Check((key, index), label, entry)

    def checks(self) -> Iterator[Check]:
        for action in self.entries("actions"):
            yield action
            yield from _checks_in(action)
        for key, data in _objects(self.data.get("keyboard")):
            yield Check(("keyboard", key), f"the {key} key", data)
        for dialog in self.entries("dialogs"):
            yield from _checks_in(dialog)

    def unproven(self, project: Project) -> Iterator[schema.Problem]:
        """The claims that lack evidence, lack proof of persistence or name no audited screen."""
        for check in self.checks():
            if check.failed or check.result == "pass":
                yield from self._lacks_evidence(check, project)
        yield from self._unsaved()
        yield from self._off_screen()

    def _off_screen(self) -> Iterator[schema.Problem]:
        screens = {fold(name).strip() for name in texts_of(self.data.get("screens"))}
        for entry in (*self.entries("actions"), *self.entries("dialogs")):
            screen = text_of(entry.data.get("screen"))
            if screens and "screen" in entry.data and fold(screen).strip() not in screens:
                message = f"{entry.label} is on {quote(screen)}, which is not an audited screen"
                yield schema.Problem((*entry.route, "screen"), message, "add it to screens")

    def _unsaved(self) -> Iterator[schema.Problem]:
        for action in self.entries("actions"):
            effect, proof = action.data.get("effect"), action.data.get("persistence")
            excused = isinstance(proof, dict) and proof.get("result") == "not-applicable"
            if action.result == "pass" and effect in _EFFECTS and (proof is None or excused):
                message = f"{action.label} claims to {effect}, with no proof of persistence"
                help = "reload, or read the data store, and record that check as its persistence"
                yield schema.Problem((*action.route, "effect"), message, help)

    def _lacks_evidence(self, check: Check, project: Project) -> Iterator[schema.Problem]:
        names = texts_of(check.data.get("evidence"))
        help = f"save what shows the result in {self.folder.path}/, and name it under evidence"
        if not names:
            yield schema.Problem((*check.route, "result"), f"{check.label} has no evidence", help)
        for name in names:
            path = citations.resolve(project, name, [self.folder.path, ""])
            flaw = citations.flaw(project, path, self.path)
            if not flaw and not within(path or "", self.folder.path):
                flaw = "is outside this platform's evidence folder"
            if flaw:
                message = f"the evidence {quote(name)} for {check.label} {flaw}"
                yield schema.Problem((*check.route, "evidence"), message, help)


def load(context: Context) -> list[Bundle]:
    """The bundles that the manifests ask for, except for platforms that never ran."""
    asked = [each for each in context.once(folders).values() if each.platform.bundle]
    return [_read(context.project, folder) for folder in asked if folder.names]


def _read(project: Project, folder: Folder) -> Bundle:
    names = folder.called(BUNDLE)
    path = f"{folder.path}/{names[0] if names else BUNDLE}"
    try:
        if not names:
            raise Unreadable("is missing", "have the validator write it, or set bundle: false")
        data, repeats = json_text.parse(project.files.text(path))
    except Unreadable as unreadable:
        return Bundle(folder, path, {}, [unreadable], [])
    data = _normalised(data)
    usable = data if isinstance(data, dict) else {}
    return Bundle(folder, path, usable, repeats, schema.problems("bundle", data))


def _normalised(value: Any, key: str = "") -> Any:
    """The data with values such as "Complete with blockers" spelt as the schema has them."""
    if isinstance(value, list):
        return [_normalised(item) for item in value]
    if isinstance(value, dict):
        names = _KEYS if key == "keyboard" else {}
        return {names.get(fold(k), k): _normalised(item, k) for k, item in value.items()}
    if isinstance(value, str) and key in ("result", "effect", "completeness"):
        return re.sub(r"[\s_-]+", "-", value.strip().lower())
    return value


def _checks_in(owner: Check) -> Iterator[Check]:
    for key, data in _objects(owner.data):
        if "result" in data:
            yield Check((*owner.route, key), f"the {key} check of {owner.label}", data)


def _objects(holder: object) -> Iterator[tuple[str | int, dict[str, Any]]]:
    if isinstance(holder, dict | list):
        pairs = holder.items() if isinstance(holder, dict) else enumerate(holder)
        yield from ((key, item) for key, item in pairs if isinstance(item, dict))
