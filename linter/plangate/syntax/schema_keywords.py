"""What the keywords of JSON Schema demand, as far as our schemas use them.

Importing a library for this would take longer than the rest of a small check. Each test takes
many values at once, so that a thousand task files need one walk through their schema.
"""

import re
from collections.abc import Sequence
from itertools import chain, repeat
from operator import contains
from typing import Any

Part = dict[str, Any]  # a schema, or one that is nested in it

# `then` and `else` are read with their `if`.
_NO_DEMAND = frozenset("$schema $comment title description examples definitions then else".split())
_TYPES: dict[str, type | tuple[type, ...]] = {
    "array": list,
    "boolean": bool,
    "integer": int,
    "null": type(None),
    "number": (int, float),
    "object": dict,
    "string": str,
}
# These keywords ignore a value of any other type.
_APPLIES_TO = {
    **dict.fromkeys(("properties", "required", "additionalProperties", "propertyNames"), "object"),
    **dict.fromkeys(("items", "minItems"), "array"),
    **dict.fromkeys(("pattern", "minLength", "maxLength"), "string"),
    **dict.fromkeys(("minimum", "maximum"), "number"),
}


class Schema:
    def __init__(self, root: Part) -> None:
        self.root = root

    def allows(self, part: Part, values: Sequence[Any]) -> bool:
        """Whether every one of the values is valid."""
        return not values or not self.broken(part, values)

    def broken(self, part: Part, values: Sequence[Any]) -> list[str]:
        """The keywords that any of the values breaks."""
        types = set(map(type, values))
        found = []
        for keyword in part:
            if keyword in _NO_DEMAND:
                continue
            kind = _APPLIES_TO.get(keyword)
            if keyword == "type":
                is_met = _have_type(part["type"], types, values)
            elif kind and not all(_is(each, kind) for each in types):
                is_met = self._meet(part, keyword, [v for v in values if _is(type(v), kind)])
            else:
                is_met = self._meet(part, keyword, values)
            if not is_met:
                found.append(keyword)
        return found

    def definition(self, reference: str) -> Part:
        part: Part = self.root["definitions"][reference.removeprefix("#/definitions/")]
        return part

    def _meet(self, part: Part, keyword: str, values: Sequence[Any]) -> bool:
        rule = part[keyword]
        match keyword:
            case "properties":
                return all(
                    self.allows(rule[key], [value[key] for value in values if key in value])
                    for key in rule.keys() & set().union(*values)
                )
            case "required":
                return all(all(map(contains, values, repeat(key))) for key in rule)
            case "additionalProperties":
                known = part.get("properties", ())
                others = [value[key] for value in values for key in value if key not in known]
                return self.allows(rule, others) if isinstance(rule, dict) else rule or not others
            case "items" | "propertyNames":
                return self.allows(rule, list(chain.from_iterable(values)))
            case "minItems" | "minLength":
                return bool(min(map(len, values), default=rule) >= rule)
            case "maxLength":
                return bool(max(map(len, values), default=rule) <= rule)
            case "pattern":
                # `str.strip` finds blank text too, and several times faster.
                return all(map(str.strip if rule == r"\S" else re.compile(rule).search, values))
            case "minimum":
                return not any(value < rule for value in values)
            case "maximum":
                return not any(value > rule for value in values)
            case "enum" if all(isinstance(choice, str) for choice in rule):
                return all(map(rule.__contains__, values))
            case "enum":
                return all(_is_among(value, rule) for value in values)
            case "const":
                return all(_is_among(value, [rule]) for value in values)
            case "$ref":
                return self.allows(self.definition(rule), values)
            case "allOf":
                return all(self.allows(each, values) for each in rule)
            case "anyOf":
                if any(self.allows(each, values) for each in rule):
                    return True
                return all(any(self.allows(each, [value]) for each in rule) for value in values)
            case "not":
                return not any(self.allows(rule, [value]) for value in values)
            case "if":
                return all(
                    self.allows(part.get("then" if self.allows(rule, [v]) else "else", {}), [v])
                    for v in values
                )
        raise LookupError(f"a schema has the unknown keyword {keyword}")


def _is(python_type: type, kind: str) -> bool:
    """Whether a Python type is a kind of JSON value. A bool is no number here."""
    return kind == "boolean" if python_type is bool else issubclass(python_type, _TYPES[kind])


def _have_type(rule: str | list[str], types: set[type], values: Sequence[Any]) -> bool:
    kinds = [rule] if isinstance(rule, str) else rule
    for each in types:
        if any(_is(each, kind) for kind in kinds):
            continue
        may_be_whole = "integer" in kinds and issubclass(each, float)  # as 2.0 is
        if not may_be_whole or not all(v.is_integer() for v in values if isinstance(v, float)):
            return False
    return True


def _is_among(value: object, choices: list[object]) -> bool:
    """As `in`, but true does not equal 1."""
    if value not in choices:
        return False
    return isinstance(value, bool) == isinstance(choices[choices.index(value)], bool)
