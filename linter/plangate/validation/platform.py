"""A platform: the node that one manifest describes."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from plangate.core.model import Node, SourceMap, digest
from plangate.diagnostic import Place, Route
from plangate.syntax.duration import seconds
from plangate.syntax.text import fold
from plangate.syntax.values import text_of, texts_of


class Journey(NamedTuple):
    name: str
    description: str
    steps: Sequence[str]
    criteria: Sequence[str]


class Platform(Node):
    """Made from a manifest's data. Faulty data gives as much of a platform as it can."""

    def __init__(self, name: str, path: str, data: Mapping[str, Any], evidence_dir: str) -> None:
        self.evidence_dir = evidence_dir  # empty if the manifest's is unsafe
        self.above: Sequence[str] = ()  # of the top report: the folders of the platforms it sums up
        self.bundle = data.get("bundle") is True
        self.standard_order = "depends_on" not in data
        self.command = _command(data.get("command", ""))
        self.manual = data.get("manual") is True
        self.verdict_from = text_at(data, "verdict_from") or "report"
        self.timeout = seconds(data.get("timeout"))
        self.role = text_at(data, "role") or f"{fold(name)}-validator"
        self.member = text_at(data, "member")
        listed = data.get("journeys")
        self.journeys = [_journey(each) for each in listed] if isinstance(listed, list) else []
        criteria: dict[Route, str] = {
            ("journeys", number, "acceptance_criteria", index): text
            for number, journey in enumerate(self.journeys)
            for index, text in enumerate(journey.criteria)
        }
        super().__init__(
            name,
            path,
            _ManifestMap(list(criteria), "evidence_dir" if "evidence_dir" in data else "platform"),
            description=text_at(data, "description"),
            criteria=list(criteria.values()),
            depends_on=[each.strip() for each in texts_of(data.get("depends_on"))],
            estimate=seconds(data.get("estimate")),
            # Journals store a digest of these, so their keys and their order must not change.
            details={
                "evidence_dir": self.evidence_dir,
                "bundle": self.bundle,
                "standard": self.standard_order,
                "command": self.command,
                "manual": self.manual,
                "verdict_from": self.verdict_from,
                "timeout": self.timeout,
                "role": self.role,
                "member": self.member,
                "journeys": [journey._asdict() for journey in self.journeys],
            },
        )

    @property
    def validated_by(self) -> str:
        """What validates it, for a finding's help. Only a platform with a manifest can be run."""
        if self.command or self.manual:
            return f"`plangate run platforms {self.id}`"
        return "the tool that wrote this evidence"

    def definition(self) -> str:
        """A digest, for stamps, of what is validated, but not of who does it or for how long."""
        journeys = [journey._asdict() for journey in self.journeys]
        return digest([journeys, self.command, self.verdict_from, self.bundle])


def as_platform(node: Node) -> Platform:
    """Narrows the type of a node that a graph or the scheduler hands back."""
    assert isinstance(node, Platform)
    return node


def text_at(data: Mapping[str, Any], key: str) -> str:
    return text_of(data.get(key)).strip()


class _ManifestMap(SourceMap):
    """A platform's criteria are those of all its journeys, in order. YAML is not edited."""

    def __init__(self, criteria: Sequence[Route], evidence: str) -> None:
        super().__init__({"id": "platform", "evidence": evidence})
        self._criteria = criteria

    def place(self, node: Node, field: str, index: int | None) -> Place:
        if field == "criteria":
            return Place(node.path, ("journeys",) if index is None else self._criteria[index])
        return super().place(node, field, index)


def _journey(value: object) -> Journey:
    data = value if isinstance(value, dict) else {}
    steps = texts_of(data.get("steps"))
    criteria = [text.strip() for text in texts_of(data.get("acceptance_criteria"))]
    return Journey(text_at(data, "name"), text_at(data, "description"), steps, criteria)


def _command(value: object) -> str | list[str]:
    return list(map(_word, value)) if isinstance(value, list) else _word(value)


def _word(value: object) -> str:
    """A word of a command as text. YAML reads the programs `true` and `false` as booleans."""
    return str(value).lower() if isinstance(value, bool) else text_of(value)
