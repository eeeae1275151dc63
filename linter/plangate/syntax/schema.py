"""The JSON Schemas. A compiled copy clears valid values, so jsonschema loads only for faults."""

import json
import os
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from plangate.diagnostic import Place, Route

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_SUFFIX = ".schema.json"


class Problem(NamedTuple):
    route: Route
    message: str
    help: str
    on_key: bool = False
    missing: bool = False  # a required key is not there
    meant: str = ""  # for an unknown key, the known one that the help suggests

    def place(self, path: str) -> Place:
        return Place(path, self.route, on_key=self.on_key)


def _folder() -> str:
    """Inside the package once it is installed; at the top of a checkout."""
    installed = os.path.join(_PACKAGE, "schemas")
    return installed if os.path.isdir(installed) else os.path.join(_PACKAGE, "../../schemas")


def names() -> list[str]:
    return sorted(name.removesuffix(_SUFFIX) for name in os.listdir(_folder()) if _SUFFIX in name)


def source(name: str) -> str:
    with open(os.path.join(_folder(), name + _SUFFIX), encoding="utf-8") as file:
        return file.read()


@cache
def _compiled(name: str) -> Callable[[object], object]:
    import fastjsonschema

    schema = json.loads(source(name), object_hook=_without_blank_pattern)
    formats: dict[str, Any] = {"filled": str.strip}
    validate: Callable[[object], object] = fastjsonschema.compile(
        schema, formats=formats, use_default=False, detailed_exceptions=False
    )
    return validate


def _without_blank_pattern(part: dict[str, Any]) -> dict[str, Any]:
    """`str.strip` finds blank text too, and saves 3% of a check of 1,000 tasks."""
    if part.get("pattern") == r"\S":
        del part["pattern"]
        part["format"] = "filled"
    return part


def problems(name: str, value: Any) -> list[Problem]:
    """Everything in the value that the named schema forbids."""
    try:
        _compiled(name)(value)
    except (ValueError, OverflowError):
        from plangate.syntax.schema_errors import explain

        return explain(name, value)
    return []
