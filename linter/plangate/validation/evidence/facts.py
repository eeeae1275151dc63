"""Compares what platforms state about the same thing in their `facts.json`."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from plangate.core.context import Context
from plangate.diagnostic import Fault, Place, Route, Unreadable
from plangate.syntax import json_text, schema
from plangate.syntax.redact import MASK, redact_values
from plangate.syntax.text import fold
from plangate.syntax.values import text_of
from plangate.validation.evidence.file_names import FACTS
from plangate.validation.evidence.folder import Folder, folders


class Fact(NamedTuple):
    platform: str
    value: Any
    place: Place

    @property
    def name(self) -> str:
        return ".".join(map(str, self.place.route))

    @property
    def shown(self) -> str:
        text = json.dumps(self.value, ensure_ascii=False)
        named = f'"{self.place.route[-1]}": {text}'  # the name may be all that marks a secret
        if redact_values(named) != named:
            return MASK
        return text if len(text) <= 200 else text[:199] + "…"


class Comparison(NamedTuple):
    facts: list[Fact]  # upstream first

    @property
    def name(self) -> str:
        return self.facts[0].name

    @property
    def result(self) -> str:
        if len(self.facts) < 2:
            return "NOT COMPARED"
        return "MISMATCH" if self.differing else "MATCH"

    @property
    def differing(self) -> list[Fact]:
        first = _comparable(self.facts[0].value)
        return [fact for fact in self.facts if _comparable(fact.value) != first]


class Facts(NamedTuple):
    comparisons: list[Comparison]
    unreadable: list[Fault]


def stated(context: Context) -> Facts:
    """Every platform's facts, by name. `user_count` is `userCount`. For `Context.once`."""
    by_name: dict[str, Comparison] = {}
    unreadable = []
    for folder in context.once(folders).values():
        for name in folder.called(FACTS):
            path = f"{folder.path}/{name}"
            try:
                for fact in _read(folder, path, context.project.files.text(path)):
                    key = re.sub(r"[\s_.-]+", "", fold(fact.name))
                    by_name.setdefault(key, Comparison([])).facts.append(fact)
            except Unreadable as problem:
                unreadable.append(problem.fault(path, [folder.platform.id]))
    return Facts(list(by_name.values()), unreadable)


def _read(folder: Folder, path: str, text: str) -> list[Fact]:
    data, repeats = json_text.parse(text)
    if repeats:
        raise repeats[0]
    for problem in schema.problems("facts", data):
        raise Unreadable("is not a JSON object", problem.help or 'write {"user_count": 3}')
    return [
        Fact(folder.platform.id, value, Place(path, route))
        for route, value in _leaves(data, ())
        if value != MASK  # a masked secret can neither agree nor differ
    ]


def _leaves(data: dict[str, Any], route: Route) -> Iterator[tuple[Route, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*route, key))
        else:
            yield (*route, key), value


def _comparable(value: object) -> object:
    """The value in a form to compare, in which a page's text "3" equals a database's 3."""
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    if isinstance(value, dict):
        return {key: _comparable(item) for key, item in value.items()}
    is_text_or_number = text_of(value) or value == ""
    text = text_of(value).strip() if is_text_or_number else json.dumps(value)
    is_number = re.fullmatch(r"-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d{1,3})?", text)
    return Decimal(text) if is_number else text
