"""Task files to nodes. A faulty file gives as much of a node as it can, so checking goes on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from plangate.core.model import JsonSourceMap, Node
from plangate.diagnostic import Edit, Fault, Fix, Place, Unreadable
from plangate.formats.ohmylink import host
from plangate.project.files import Files
from plangate.prose.unwritten import MEANS_DEPENDS_ON
from plangate.syntax import json_text, schema
from plangate.syntax.duration import seconds
from plangate.syntax.text import composed, fold, quote
from plangate.syntax.values import text_of, texts_of

MAX_CHARACTERS = 500_000
_BATCH = 256  # files
_KEYS = {"criteria": "acceptance_criteria", "decisions": "locked_decisions"}
_TEXTS = ("link_id", "id", "title", "description", "status", "risk", "kind", "verify")
_LISTS = (*_KEYS.values(), "file_scope", "files_in_scope", "depends_on", "new_files")
_USUAL = frozenset((*_TEXTS, *_LISTS)) - {"files_in_scope"}
_NEEDED = frozenset(("link_id", "file_scope", "depends_on"))  # by Oh-My-Link's own engine
_PLAIN = _USUAL - {"id"}  # where there is a link_id, the schema does not check `id`
_MEANS_SCOPE = r"(?i)files?[-_ ]?(?:scope|in[-_ ]?scope|modified|to[-_ ]?modify)?"
_MEANS_RISK = r"(?i)risk(?:[-_ ]?level)?"


class TaskFile(JsonSourceMap):
    def summary(self, node: Node) -> str:
        return node.path[: -len(".json")] + ".result.json"


_SOURCE_MAPS = {
    (id_key, scope_key): TaskFile({**_KEYS, "id": id_key, "scope": scope_key})
    for id_key in ("link_id", "id")
    for scope_key in ("file_scope", "files_in_scope")
}


class Reader:
    def __init__(self, files: Files, folder: str) -> None:
        self._files = files
        self._folder = folder
        self._faults: defaultdict[str, list[Fault]] = defaultdict(list)
        self._misnamed: list[tuple[Node, str]] = []
        self._obstacles: list[host.Obstacle] = []
        self.nodes: list[Node] = []
        self.unread: set[str] = set()

    def read(self, names: Sequence[str]) -> None:
        paths = [f"{self._folder}/{name}" for name in names]
        for start in range(0, len(paths), _BATCH):
            self._read_batch(paths[start : start + _BATCH])

    def _read_batch(self, paths: list[str]) -> None:
        """Validates the files together, which is quick, and one by one only if any is unusual."""
        tasks = self._usual_tasks(paths)
        if tasks is not None:
            self.nodes += map(_node, tasks, paths)
            return
        batch = {path: self._parse(path) for path in paths}
        tasks = [parsed[0] for parsed in batch.values() if isinstance(parsed, tuple)]
        are_valid = schema.are_valid("task", tasks)
        for path, parsed in batch.items():
            if isinstance(parsed, Unreadable):
                self._faults["invalid-file"].append(parsed.fault(path))
            else:
                self._add(path, *parsed, are_valid)

    def _usual_tasks(self, paths: list[str]) -> list[dict[str, Any]] | None:
        """The tasks, if every file is valid, is named after its id, and has only usual fields."""
        try:
            texts = list(map(self._files.text, paths))
        except Unreadable:
            return None
        are_plain_utf8 = self._files.encodings.keys().isdisjoint(paths)
        if not are_plain_utf8 or max(map(len, texts)) > MAX_CHARACTERS:
            return None
        tasks = json_text.parse_all(texts)
        if tasks is None or not schema.are_valid("task", tasks):
            return None
        if not all(_NEEDED <= set(keys) <= _PLAIN for keys in set(map(tuple, tasks))):
            return None
        expected = [f"{self._folder}/{task['link_id']}.json" for task in tasks]
        return tasks if expected == paths else None

    def _parse(self, path: str) -> tuple[dict[str, Any], list[Unreadable]] | Unreadable:
        """The task and its repeated keys, or why there is none."""
        text = ""
        try:
            text = self._files.text(path)
            if len(text) > MAX_CHARACTERS:
                raise Unreadable(f"has more than {MAX_CHARACTERS:,} characters", "split the task")
            data, repeats = json_text.parse(text)
            if not isinstance(data, dict):
                help = "write one task to a file, as {…}; move other files out of this folder"
                raise Unreadable("is not a JSON object", help, len(text) - len(text.lstrip()))
        except Unreadable as unreadable:
            ids = re.findall(r'"(?:link_)?id"\s*:\s*"([^"]+)"', text)
            self.unread.update([_stem(path)], ids[:1])
            return unreadable
        return data, repeats

    def _add(
        self, path: str, data: dict[str, Any], repeats: list[Unreadable], is_valid: bool
    ) -> None:
        stem = _stem(path)
        problems = () if is_valid else schema.problems("task", data)
        usable = _salvage(data) if problems else data
        node = _node(usable, path)
        self.nodes.append(node)
        if node.id != stem:
            self._misnamed.append((node, stem))
        for repeat in repeats:
            self._faults["invalid-file"].append(repeat.fault(path, [node.id]))
        for problem in problems:
            self._faults["schema"].append(_schema_fault(node, data, problem))
        if not _USUAL.issuperset(data):
            self._faults["schema"] += _beyond_the_schema(node, data)
        self._obstacles += host.obstacles(node, data, self._files.encodings.get(path))

    def faults(self) -> dict[str, list[Fault]]:
        self._faults["id-file-mismatch"] += self._mismatches()
        self._faults["host-incompatible"] += host.faults(self._obstacles)
        return self._faults

    def _mismatches(self) -> Iterator[Fault]:
        """Faults for ids that differ from their file's name, unless `duplicate-id` has them."""
        uses = Counter(fold(node.id) for node in self.nodes) if self._misnamed else {}
        for node, stem in self._misnamed:
            if uses[fold(node.id)] == 1 and composed(stem) != composed(node.id):
                key = node.source.word("id")
                message = f"{node.id}: {key} differs from the file name, {stem}.json"
                help = f"rename the file to {node.id}.json, or set {key} to {quote(stem)}"
                yield Fault(message, help, node.at("id"), [node.id])


def _stem(path: str) -> str:
    return path[path.rfind("/") + 1 : -len(".json")]


def _node(data: dict[str, Any], path: str) -> Node:
    get = data.get
    id_key = "id" if "link_id" not in data and "id" in data else "link_id"
    scope_key = "files_in_scope" if "file_scope" not in data else "file_scope"
    return Node(
        get(id_key) or _stem(path),
        path,
        _SOURCE_MAPS[id_key, scope_key],
        get("title", ""),
        get("description", ""),
        get("acceptance_criteria", ()),
        get(scope_key, ()),
        get("depends_on", ()),
        get("status", "pending"),
        get("locked_decisions") or (),
        get("new_files") or (),
        (get("risk") or "").lower(),
        (get("kind") or "").lower(),
        get("verify") or "",
        seconds(data["estimate"]) if "estimate" in data else None,
    )


def _salvage(data: dict[str, Any]) -> dict[str, Any]:
    """The fields in their right types, with blanks for what cannot be used."""
    usable = data | {key: text_of(data[key]).strip() for key in _TEXTS if key in data}
    for key in data.keys() & _LISTS:
        usable[key] = [text.strip() for text in texts_of(data[key])]
    if usable.get("status") not in ("in_progress", "done", "failed"):
        usable["status"] = "pending"
    return usable


def _schema_fault(node: Node, data: dict[str, Any], problem: schema.Problem) -> Fault:
    place = problem.place(node.path)
    fault = Fault(f"{node.id}: {problem.message}", problem.help, place, [node.id])
    key, *rest = problem.route or ("",)
    if key not in ("link_id", "id", "depends_on") or key not in data:
        return fault
    value = data[key][rest[0]] if rest else data[key]
    text = text_of(value)
    if key == "depends_on" and not rest and (text.strip() or value is None):
        wanted: str | list[str] = [text] if text else []
    elif text and not isinstance(value, str):
        wanted = text
        fault = fault._replace(help=f'write "{text}" in quotes: the number {text} matches no id')
    else:
        return fault
    title = "Write it as a list" if isinstance(wanted, list) else f'Write "{text}" in quotes'
    return fault._replace(fix=Fix(title, [Edit("set", place, wanted)]))


def _beyond_the_schema(node: Node, data: dict[str, Any]) -> Iterator[Fault]:
    """Faults for fields that the schema allows, but whose meaning would be lost."""
    for key in sorted(data.keys() - _USUAL):
        if data[key] and re.fullmatch(MEANS_DEPENDS_ON, key, re.IGNORECASE):
            if not node.depends_on:
                yield _misspelt(node, data, key, "depends_on")
            elif not {"", *node.depends_on}.issuperset(texts_of(data[key])):
                # Beside a real list, `dependencies` may well name packages.
                yield _misspelt(node, data, key, "depends_on")._replace(sure=False)
        means_scope = key != "files_in_scope" and re.fullmatch(_MEANS_SCOPE, key)
        if (
            means_scope
            and isinstance(data[key], list)
            and _has_paths_outside_scope(data[key], node)
        ):
            yield _misspelt(node, data, key, node.source.word("scope"))._replace(sure=False)
        is_high = text_of(data[key]).lower() == "high"
        if is_high and node.risk != "high" and re.fullmatch(_MEANS_RISK, key):
            yield _misspelt(node, data, key, "risk")
    if "files_in_scope" in data and _has_paths_outside_scope(data["files_in_scope"], node):
        message = f"{node.id}: files_in_scope names paths that file_scope lacks"
        place = Place(node.path, ("files_in_scope",), on_key=True)
        yield Fault(message, "put every path in file_scope", place, [node.id])
    if node.estimate is None and (text := text_of(data.get("estimate"))):
        message = f"{node.id}: estimate is {quote(text)}, which is not a duration"
        yield Fault(message, 'write "90s", "20m" or "1h30m"', node.at("estimate"), [node.id])


def _misspelt(node: Node, data: dict[str, Any], key: str, meant: str) -> Fault:
    place = Place(node.path, (key,), on_key=True)
    fix = None if meant in data else Fix(f"Rename to {meant}", [Edit("rename", place, meant)])
    message = f"{node.id}: {key} has no effect, since only {meant} is read"
    return Fault(message, f"move its value to {meant}", place, [node.id], fix=fix)


def _has_paths_outside_scope(paths: object, node: Node) -> bool:
    return bool({path.strip() for path in texts_of(paths)} - {"", *map(str.strip, node.scope)})
