"""Puts jsonschema's errors into plain words. A field's `description` is its help line."""

import json
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from itertools import islice
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from plangate.diagnostic import Route
from plangate.syntax.schema import Problem, source
from plangate.syntax.spelling import nearest
from plangate.syntax.text import join, quote

MAX_PROBLEMS = 100  # for one file
_KINDS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "an object",
    "string": "text",
}


@cache
def _validator(name: str) -> Draft7Validator:
    return Draft7Validator(json.loads(source(name)))


def explain(name: str, value: Any) -> list[Problem]:
    """At most one problem for each spot."""
    validator = _validator(name)
    found: dict[Route, Problem] = {}
    for error in islice(_causes(validator.iter_errors(value)), MAX_PROBLEMS):
        for problem in _problems(error, validator.schema):
            found.setdefault(problem.route, problem)
    return list(found.values())


def _causes(errors: Iterable[ValidationError]) -> Iterator[ValidationError]:
    """Where the schema has alternatives, the errors of the first whose shape the value has."""
    for error in errors:
        branches: dict[object, list[ValidationError]] = {}
        for inner in error.context or ():
            branches.setdefault(inner.relative_schema_path[0], []).append(inner)
        if branches:
            yield from _causes(min(branches.values(), key=_misses_the_shape))
        else:
            yield error


def _misses_the_shape(errors: list[ValidationError]) -> bool:
    return any(e.validator in ("required", "type", "not") and not e.relative_path for e in errors)


def _problems(error: ValidationError, root: Any) -> Iterator[Problem]:
    route: Route = tuple(error.absolute_path)
    schema: Any = error.schema
    value: Any = error.instance
    if error.validator == "required":
        for key in schema["required"]:
            if key not in value:
                help = _help(root, (*route, key)) or f"add {key}"
                yield Problem(
                    (*route, key), f"{_name((*route, key))} is missing", help, missing=True
                )
    elif error.validator == "additionalProperties":
        for key in islice((key for key in value if key not in schema["properties"]), MAX_PROBLEMS):
            yield _unknown_key(route, key, schema["properties"])
    elif error.validator == "enum":
        choices = [str(choice) for choice in schema["enum"]]
        message = f"{_name(route)} is {_shown(value)}, not {join(choices, word='or')}"
        # A far guess can do harm: "todo" is nearest to "done".
        near = get_close_matches(str(value)[:80].lower(), choices, n=1)
        help = f"did you mean {near[0]}?" if near else _help(root, route) or "write one of these"
        yield Problem(route, message, help)
    else:
        help = _help(root, route) or "correct the value"
        yield Problem(route, f"{_name(route)} {_complaint(error)}", help)


def _unknown_key(holder: Route, key: str, properties: dict[str, Any]) -> Problem:
    route = (*holder, key)
    message = f"{_name(route)} is not a known key"
    for table, schema in properties.items():
        if key in schema.get("properties", ()):
            return Problem(route, message, f"move it under {table}", on_key=True)
    meant = nearest(key, properties)
    return Problem(route, message, f"did you mean {meant}?", on_key=True, meant=meant)


def _complaint(error: ValidationError) -> str:
    value: Any = error.instance
    rule: Any = error.validator_value
    if error.validator == "type":
        kinds = [_KINDS[kind] for kind in ([rule] if isinstance(rule, str) else rule)]
        kinds = [kind for kind in kinds if kind != "null"] or kinds
        return f"must be {join(kinds, word='or')}, not {_shown(value)}"
    if value in ([], {}) or (isinstance(value, str) and not value.strip()):
        return "is empty"
    if error.validator == "minimum":
        return f"must be at least {rule}"
    return f"cannot be {_shown(value)}"


def _shown(value: object) -> str:
    if isinstance(value, str):
        return quote(value) if value == value.strip() else f"{quote(value)} with spaces around it"
    if isinstance(value, bool) or value is None:
        return json.dumps(value)
    if isinstance(value, int | float):
        return f"the number {value!r}"
    if isinstance(value, list):
        return "a list"
    return "an object" if isinstance(value, dict) else "a date"


def _name(route: Route) -> str:
    name = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in route)
    return name.removeprefix(".") or "the file"


def _help(root: Any, route: Route) -> str:
    """The last description on the way to a field, worded as a help line."""
    schema, text = root, ""
    for step in route:
        if isinstance(step, int):
            schema = schema.get("items", {})
        else:
            schema = schema.get("properties", {}).get(step, schema.get("additionalProperties"))
        if not isinstance(schema, dict):
            break
        if reference := schema.get("$ref"):
            schema = root["definitions"][reference.rpartition("/")[2]]
        text = schema.get("description", text)
    return text[:1].lower() + text[1:].removesuffix(".")
