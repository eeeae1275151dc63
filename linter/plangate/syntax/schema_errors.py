"""Puts what a schema forbids into plain words. A field's `description` is its help line."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from plangate.diagnostic import Route
from plangate.syntax.schema import Problem
from plangate.syntax.schema_keywords import Part, Schema
from plangate.syntax.spelling import nearest
from plangate.syntax.text import join, quote

MAX_PROBLEMS = 100  # for one file
_SHAPE = frozenset(("required", "type", "not"))
_INDIRECT = ("$ref", "if", "additionalProperties", "propertyNames")
_KINDS = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "null",
    "number": "a number",
    "object": "an object",
    "string": "text",
}


class _Violation(NamedTuple):
    route: Route
    value: Any
    part: Part
    keyword: str  # of that part


def explain(schema: Schema, value: Any) -> list[Problem]:
    """What is wrong with a value, with at most one problem for each spot."""
    found: dict[Route, Problem] = {}
    for violation in islice(_violations(schema, schema.root, value, ()), MAX_PROBLEMS):
        for problem in _problems(violation, schema):
            found.setdefault(problem.route, problem)
    return list(found.values())


def _violations(schema: Schema, part: Part, value: Any, route: Route) -> Iterator[_Violation]:
    """Each keyword that the value breaks. Under `anyOf`, the likeliest choice is followed."""
    broken = schema.broken(part, [value])
    if any(keyword in _INDIRECT and part[keyword] is not False for keyword in broken):
        yield from _by_jsonschema(schema, part, value, route)
        return
    for keyword in broken:
        rule = part[keyword]
        if keyword == "properties":
            for key in (key for key in rule if key in value):
                yield from _violations(schema, rule[key], value[key], (*route, key))
        elif keyword == "items":
            for index, item in enumerate(value):
                yield from _violations(schema, rule, item, (*route, index))
        elif keyword == "allOf":
            for each in rule:
                yield from _violations(schema, each, value, route)
        elif keyword == "anyOf":
            fitting = (each for each in rule if _SHAPE.isdisjoint(schema.broken(each, [value])))
            yield from _violations(schema, next(fitting, rule[0]), value, route)
        else:
            yield _Violation(route, value, part, keyword)


def _by_jsonschema(schema: Schema, part: Part, value: Any, route: Route) -> Iterator[_Violation]:
    """Leaves references and conditions to jsonschema, which is slow to import."""
    from jsonschema import Draft7Validator

    validator: Any = Draft7Validator(schema.root).evolve(schema=part)
    for error in validator.iter_errors(value):
        yield _Violation((*route, *error.path), error.instance, error.schema, error.validator)


def _problems(violation: _Violation, root: Schema) -> Iterator[Problem]:
    route, value, schema, keyword = violation
    if keyword == "required":
        for key in schema["required"]:
            if key not in value:
                help = _help(root, (*route, key)) or f"add {key}"
                yield Problem(
                    (*route, key), f"{_name((*route, key))} is missing", help, missing=True
                )
    elif keyword == "additionalProperties":
        for key in islice((key for key in value if key not in schema["properties"]), MAX_PROBLEMS):
            yield _unknown_key(route, key, schema["properties"])
    elif keyword == "enum":
        from difflib import get_close_matches

        choices = [str(choice) for choice in schema["enum"]]
        message = f"{_name(route)} is {_shown(value)}, not {join(choices, word='or')}"
        # Only a close match is suggested: "todo" is nearest to "done".
        near = get_close_matches(str(value)[:80].lower(), choices, n=1)
        help = f"did you mean {near[0]}?" if near else _help(root, route) or "write one of these"
        yield Problem(route, message, help)
    else:
        help = _help(root, route) or "correct the value"
        yield Problem(route, f"{_name(route)} {_complaint(value, keyword, schema[keyword])}", help)


def _unknown_key(holder: Route, key: str, properties: dict[str, Any]) -> Problem:
    route = (*holder, key)
    message = f"{_name(route)} is not a known key"
    for table, schema in properties.items():
        if key in schema.get("properties", ()):
            return Problem(route, message, f"move it under {table}", on_key=True)
    meant = nearest(key, properties)
    return Problem(route, message, f"did you mean {meant}?", on_key=True, meant=meant)


def _complaint(value: Any, keyword: str, rule: Any) -> str:
    if keyword == "type":
        kinds = [_KINDS[kind] for kind in ([rule] if isinstance(rule, str) else rule)]
        kinds = [kind for kind in kinds if kind != "null"] or kinds
        return f"must be {join(kinds, word='or')}, not {_shown(value)}"
    if value in ([], {}) or (isinstance(value, str) and not value.strip()):
        return "is empty"
    if keyword == "minimum":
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


def _help(root: Schema, route: Route) -> str:
    """The last description on the way to a field, worded as a help line."""
    schema: Any = root.root
    text = ""
    for step in route:
        if isinstance(step, int):
            schema = schema.get("items", {})
        else:
            schema = schema.get("properties", {}).get(step, schema.get("additionalProperties"))
        if not isinstance(schema, dict):
            break
        if reference := schema.get("$ref"):
            schema = root.definition(reference)
        text = schema.get("description", text)
    return text[:1].lower() + text[1:].removesuffix(".")
