"""YAML values with their positions. Nothing is constructed from tags, and aliases are bounded."""

import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from plangate.diagnostic import Route, Unreadable
from plangate.syntax.text import quote
from plangate.syntax.values import MAX_DEPTH, Member, Members, number, too_deep

MAX_CHARACTERS = 100_000
MAX_VALUES = 20_000
_TOO_MANY_BRACKETS = rf"(?:[\[{{]\s*+){{{MAX_DEPTH + 1}}}"  # [[{[[ and so on
_USUAL_CAUSES = (
    (r"\A\s*+``?", "it is in a Markdown code fence", "remove the ``` lines"),
    (r"(?m)^ *+\t", "it is indented with a tab", "indent with spaces"),
    (r"(?m)(?:^ *+-?|\w:)\xa0", "it has a non-breaking space", "type a plain space"),
)


def parse(text: str) -> tuple[Any, Members]:
    """The value, and where its members are. Numbers keep their spelling, and dates stay text."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"has more than {MAX_CHARACTERS:,} characters of YAML", "shorten it")
    if re.search(_TOO_MANY_BRACKETS, text):  # ruamel's scanner would crawl
        raise too_deep()
    yaml = YAML(typ="safe", pure=True)
    yaml.composer.warn_double_anchors = False  # it is valid YAML, and the warning prints raw text
    try:
        documents = list(yaml.compose_all(text))
    except YAMLError as error:
        raise _explain(error, text) from None
    except RecursionError:
        raise too_deep() from None
    except (AssertionError, ValueError, OverflowError):  # a bad %YAML version or \U escape
        raise Unreadable("is not valid YAML", "check its directives and escapes") from None
    # A stray `---` at either end makes an empty document.
    root, *others = [each for each in documents if each.value != ""] or [None]
    if others:
        at = others[0].start_mark.index
        raise Unreadable("holds several YAML documents", "give each a file of its own", at)
    members: Members = {}
    return (None if root is None else _value(root, None, (), members)), members


def _explain(error: YAMLError, text: str) -> Unreadable:
    mark = getattr(error, "problem_mark", None)
    at = mark.index if mark else getattr(error, "position", 0)
    for pattern, cause, help in _USUAL_CAUSES:
        if found := re.search(pattern, text):
            return Unreadable(f"is not valid YAML: {cause}", help, found.end() - 1)
    problem = getattr(error, "problem", None) or "it holds a control character"
    help = "correct the YAML at this spot; text with a colon or a leading symbol needs quotes"
    return Unreadable(f"is not valid YAML: {problem}", help, at)


def _value(node: Node, key: Node | None, route: Route, members: Members) -> Any:
    start, end = node.start_mark.index, node.end_mark.index
    if len(route) > MAX_DEPTH:
        raise too_deep()
    if len(members) > MAX_VALUES:
        message = f"expands to more than {MAX_VALUES:,} values"
        raise Unreadable(message, "use fewer aliases", start)
    key_span = (key.start_mark.index, key.end_mark.index) if key else (start, start)
    members[route] = Member(*key_span, start, end)
    if isinstance(node, ScalarNode):
        return _scalar(node)
    if isinstance(node, MappingNode):
        pairs = _pairs(node).items()
        return {name: _value(item, at, (*route, name), members) for name, (at, item) in pairs}
    return [_value(item, None, (*route, i), members) for i, item in enumerate(node.value)]


def _pairs(node: MappingNode) -> dict[str, tuple[Node, Node]]:
    pairs: dict[str, tuple[Node, Node]] = {}
    for key, item in node.value:
        at = key.start_mark.index
        if not isinstance(key, ScalarNode):
            raise Unreadable("has a key that is not text", "put the whole line in quotes", at)
        if str(key.tag).endswith(":merge"):
            raise Unreadable("uses a merge key (<<), which is not read", "write the keys out", at)
        if key.value in pairs:
            raise Unreadable(f"has the key {quote(key.value)} twice", "keep one of them", at)
        pairs[key.value] = key, item
    return pairs


def _scalar(node: ScalarNode) -> Any:
    text: str = node.value
    kind = str(node.tag).rpartition(":")[2]
    if kind == "null":
        return None
    if kind == "bool":
        return text.lower() in ("true", "yes", "y", "on")
    if kind in ("int", "float") and text.lstrip("-").replace(".", "", 1).isdecimal():
        return number(text) if text.count("-") < 2 else text
    return text
