"""One manifest to one node. A faulty file gives as much of a node as it can."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from plangate.core.model import Node, SourceMap
from plangate.diagnostic import Fault, Place, Route, Unreadable
from plangate.project.files import Files
from plangate.syntax import schema
from plangate.syntax.duration import seconds
from plangate.syntax.text import fold, quote
from plangate.syntax.values import text_of, texts_of
from plangate.validation.evidence.file_names import EVIDENCE
from plangate.validation.manifests import folder


class _ManifestMap(SourceMap):
    """A node's criteria are those of all its journeys, in order. YAML is not edited."""

    def __init__(self, criteria: Sequence[Route] = (), evidence: str = "platform") -> None:
        super().__init__({"id": "platform", "evidence": evidence})
        self._criteria = criteria

    def place(self, node: Node, field: str, index: int | None) -> Place:
        if field == "criteria":
            return Place(node.path, ("journeys",) if index is None else self._criteria[index])
        return super().place(node, field, index)


class Read(NamedTuple):
    node: Node
    unsafe: Sequence[Fault]
    invalid: Sequence[Fault] = ()


def read(files: Files, path: str) -> Read:
    """Raises `Unreadable`."""
    from plangate.syntax import yaml_text

    data, _ = yaml_text.parse(files.text(path))
    if not isinstance(data, dict):
        problem = "is empty" if data is None else "is not a YAML mapping"
        raise Unreadable(problem, "write `platform: <name>` and its other keys, or delete it")
    node = _node(data, path)
    return _confined(node, files)._replace(invalid=list(_schema_faults(node, data)))


def implied(files: Files, name: str) -> Read:
    where = f"{EVIDENCE}/{name}"
    return _confined(_node({"platform": name, "evidence_dir": where}, where), files)


def _confined(node: Node, files: Files) -> Read:
    written, faults = node.details["evidence_dir"], []
    try:
        evidence = folder.resolve(written, files.root)
    except folder.Unsafe as unsafe:
        message = f"{node.id}: the evidence folder {quote(written)} {unsafe}"
        faults.append(Fault(message, unsafe.help, node.at("evidence"), [node.id]))
        evidence = ""  # nothing may be read or moved there, even under a waiver
    return Read(node.replace(details={**node.details, "evidence_dir": evidence}), faults)


def likely_names(files: Files, path: str) -> set[str]:
    """What a manifest that does not parse may be called."""
    text = files.document(path).text
    return {_stem(path), *re.findall(r"(?m)^platform:[ \t]*[\"']?([\w.-]+)", text)[:1]}


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _node(data: dict[str, Any], path: str) -> Node:
    name = _text(data, "platform") or _stem(path)
    listed = data.get("journeys")
    journeys = [_journey(each) for each in listed] if isinstance(listed, list) else []
    criteria: dict[Route, str] = {
        ("journeys", number, "acceptance_criteria", index): text
        for number, journey in enumerate(journeys)
        for index, text in enumerate(journey["criteria"])
    }
    return Node(
        name,
        path,
        _ManifestMap(list(criteria), "evidence_dir" if "evidence_dir" in data else "platform"),
        description=_text(data, "description"),
        criteria=list(criteria.values()),
        depends_on=[each.strip() for each in texts_of(data.get("depends_on"))],
        estimate=seconds(data.get("estimate")),
        details=_details(data, name) | {"journeys": journeys},
    )


def _details(data: dict[str, Any], name: str) -> dict[str, Any]:
    return {
        "evidence_dir": _text(data, "evidence_dir") or f"{EVIDENCE}/{fold(name)}",
        "bundle": data.get("bundle") is True,
        "standard": "depends_on" not in data,
        "command": _command(data.get("command", "")),
        "manual": data.get("manual") is True,
        "verdict_from": _text(data, "verdict_from") or "report",
        "timeout": seconds(data.get("timeout")),
        "role": _text(data, "role") or f"{fold(name)}-validator",
        "member": _text(data, "member"),
    }


def _journey(value: object) -> dict[str, Any]:
    data = value if isinstance(value, dict) else {}
    return {
        "name": _text(data, "name"),
        "description": _text(data, "description"),
        "steps": texts_of(data.get("steps")),
        "criteria": [text.strip() for text in texts_of(data.get("acceptance_criteria"))],
    }


def _text(data: dict[str, Any], key: str) -> str:
    return text_of(data.get(key)).strip()


def _command(value: object) -> str | list[str]:
    return list(map(_word, value)) if isinstance(value, list) else _word(value)


def _word(value: object) -> str:
    """YAML reads the programs `true` and `false` as booleans."""
    return str(value).lower() if isinstance(value, bool) else text_of(value)


def _schema_faults(node: Node, data: dict[str, Any]) -> Iterator[Fault]:
    problems = [*schema.problems("platform", data), *_beyond_the_schema(node, data)]
    # A misspelt key explains the missing one.
    meant = {problem.help for problem in problems if problem.on_key}
    for problem in problems:
        if not problem.route or f"did you mean {problem.route[-1]}?" not in meant:
            message = f"{node.id}: {problem.message}"
            yield Fault(message, problem.help, problem.place(node.path), [node.id])


def _beyond_the_schema(node: Node, data: dict[str, Any]) -> Iterator[schema.Problem]:
    details = node.details
    for key, value in (("estimate", node.estimate), ("timeout", details["timeout"] or None)):
        if value is None and (text := text_of(data.get(key))):
            message = f"{key} is {quote(text)}, which is not a length of time"
            yield schema.Problem((key,), message, "write 90s, 20m or 1h30m")
    if details["manual"] and "command" in data:
        message = "manual is true, so command would never run"
        yield schema.Problem(("manual",), message, "remove manual or command")
    elif details["manual"] and details["verdict_from"] == "exit-code":
        message = "verdict_from is exit-code, but a person has no exit status"
        yield schema.Problem(("verdict_from",), message, "remove manual or verdict_from")
