"""The JSON Schemas, which are the one definition of a valid file."""

import json
import os
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from plangate.diagnostic import Place, Route
from plangate.syntax.schema_keywords import Schema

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
    """The schemas' folder: inside the installed package, or at the top of a checkout."""
    installed = os.path.join(_PACKAGE, "schemas")
    return installed if os.path.isdir(installed) else os.path.join(_PACKAGE, "../../schemas")


def names() -> list[str]:
    return sorted(name.removesuffix(_SUFFIX) for name in os.listdir(_folder()) if _SUFFIX in name)


def source(name: str) -> str:
    with open(os.path.join(_folder(), name + _SUFFIX), encoding="utf-8") as file:
        return file.read()


@cache
def load(name: str) -> Schema:
    return Schema(json.loads(source(name)))


def are_valid(name: str, values: Sequence[Any]) -> bool:
    """Whether all the values are valid. It is far quicker than one call for each."""
    schema = load(name)
    return schema.allows(schema.root, values)


def problems(name: str, value: Any) -> list[Problem]:
    """Everything in the value that the named schema forbids."""
    if are_valid(name, [value]):
        return []
    from plangate.syntax.schema_errors import explain

    return explain(load(name), value)
