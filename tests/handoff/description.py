"""Checks an exchange against GitHub's published OpenAPI description."""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft4Validator

from tests.handoff.server import Exchange

FILE = Path(
    os.environ.get("PLANGATE_NODE_MODULES", "node_modules"),
    "@octokit/openapi/generated/api.github.com.json",
).absolute()


@cache
def _description() -> dict:
    return json.loads(FILE.read_bytes(), object_hook=_allow_null)


def _allow_null(schema: dict) -> dict:
    """OpenAPI 3.0 says `nullable` where JSON Schema has a type."""
    return {"anyOf": [{"type": "null"}, schema]} if schema.get("nullable") is True else schema


def _follow(item: dict) -> dict:
    if "$ref" not in item:
        return item
    kind, name = item["$ref"].split("/")[-2:]
    return _description()["components"][kind][name]


def _validate(value: object, schema: dict) -> None:
    Draft4Validator({"allOf": [schema], "components": _description()["components"]}).validate(value)


@cache
def _route(method: str, path: str) -> tuple[str, dict]:
    for template, methods in _description()["paths"].items():
        if method in methods and template.startswith("/repos/"):
            pattern = re.sub(r"\{([\w]+)\}", r"(?P<\1>[^/]+)", template)
            if match := re.fullmatch(pattern, path):
                return template, match.groupdict()
    raise AssertionError(f"{method} {path} is not described")


def check(exchange: Exchange) -> str:
    """Gives the operation's id."""
    method = exchange.method.lower()
    template, in_path = _route(method, exchange.path.removeprefix("/api/v3"))
    operation = _description()["paths"][template][method]
    parameters = {each["name"]: each["schema"] for each in map(_follow, operation["parameters"])}
    for name, text in (in_path | exchange.query).items():
        assert name in parameters, f"{template} has no parameter {name}"
        _validate(
            int(text) if parameters[name].get("type") == "integer" else text, parameters[name]
        )
    if exchange.body is not None:
        schema = operation["requestBody"]["content"]["application/json"]["schema"]
        assert exchange.body.keys() <= schema["properties"].keys()
        _validate(exchange.body, schema)
    assert str(exchange.status) in operation["responses"]
    if content := _follow(operation["responses"][str(exchange.status)]).get("content"):
        _validate(exchange.reply, content["application/json"]["schema"])
    return operation["operationId"]
