"""Our reading of the schemas gives jsonschema's answers."""

import json
from datetime import date
from functools import cache
from random import Random

import pytest
from jsonschema import Draft7Validator

from plangate.syntax import schema
from plangate.syntax.schema_keywords import Schema
from tests.support import FIXTURES

SOUND_BUNDLE = FIXTURES / "rules/invalid-bundle/silent/e2e-evidence/web/bundle.json"
SCALARS = [None, True, False, 0, 1, -1, 2.0, 1.5, 10**12, "", " ", "a", "High", "x" * 300]
ODD = [*SCALARS, date(2020, 1, 1), [], {}, ["a"], [""], [1], [{}], {"a": "b"}, {"a": {}}]


def draw(random, root, part):
    """A value that follows the schema, except here and there."""
    if random.random() < 0.03:
        return random.choice(ODD)
    if "$ref" in part:
        return draw(random, root, root.definition(part["$ref"]))
    if "enum" in part or "examples" in part:
        return random.choice(part.get("enum") or part["examples"])
    if "items" in part:
        return [draw(random, root, part["items"]) for _ in range(random.choice([1, 1, 1, 2]))]
    if "properties" in part or isinstance(part.get("additionalProperties"), dict):
        return draw_object(random, root, part)
    return random.choice(fitting(root, json.dumps(part)))


def draw_object(random, root, part):
    value = {}
    for inner in [each for each in part.get("allOf", ()) if "$ref" in each]:
        drawn = draw(random, root, inner)
        value |= drawn if isinstance(drawn, dict) else {}
    for key, inner in part.get("properties", {}).items():
        if random.random() < (0.98 if key in part.get("required", ()) else 0.5):
            value[key] = draw(random, root, inner)
    other = part.get("additionalProperties")
    if isinstance(other, dict) or random.random() < 0.03:
        value[random.choice(["passed", "other"])] = draw(random, root, other or {})
    return value


@cache
def fitting(root, part_as_json):
    validator = Draft7Validator(root.root).evolve(schema=json.loads(part_as_json))
    return [each for each in ODD if validator.is_valid(each)] or ODD


def samples(name, number=300):
    random, root = Random(name), schema.load(name)
    values = [draw(random, root, root.root) for _ in range(number)]
    if name == "bundle":  # too large to come out valid by chance
        sound = json.loads(SOUND_BUNDLE.read_text())
        parts = root.root["properties"]
        values = [sound | {key: draw(random, root, parts[key])} for key in [*parts] * 20] + values[
            :50
        ]
    return values


@pytest.mark.parametrize("name", schema.names())
def test_a_value_has_problems_exactly_if_jsonschema_refuses_it(name):
    validator = Draft7Validator(schema.load(name).root)
    for value in samples(name):
        assert (not schema.problems(name, value)) == validator.is_valid(value), value


@pytest.mark.parametrize("name", ["task", "config", "platform", "bundle", "stamp"])
def test_many_values_are_valid_only_if_each_is(name):
    values = samples(name)
    valid = [value for value in values if schema.are_valid(name, [value])]
    invalid = [value for value in values if not schema.are_valid(name, [value])]
    assert valid
    assert invalid
    assert schema.are_valid(name, valid)
    assert not any(schema.are_valid(name, [*valid[:4], value, *valid[:2]]) for value in invalid)


def test_a_keyword_that_is_not_understood_is_never_passed_over():
    with pytest.raises(LookupError, match="uniqueItems"):
        Schema({}).allows({"uniqueItems": True}, [[1, 1]])
