"""Completion, hover and go-to-definition for the ids in a list of dependencies."""

import json
import re
from collections.abc import Collection
from typing import NamedTuple

from lsprotocol import types

from plangate.core.graph import Graph
from plangate.core.model import Node, Plan
from plangate.diagnostic import Span
from plangate.engine import discover
from plangate.lsp.project_check import ProjectCheck
from plangate.project.files import Files
from plangate.project.project import Project
from plangate.syntax.text import printable

_REACH = 20_000  # characters that a list may take up before the cursor
_OPEN_ITEM = r"""(?P<quote>["'])[^"'\r\n]*+"""
# Each of these patterns matches the text from the list's name up to the cursor.
_BRACKETS = rf"""(?x) ["']? \s*+ : \s*+ \[                  # depends_on: ["a", b, "c
    (?>(?: "[^"\r\n]*+" | '[^'\r\n]*+' | \#[^\r\n]*+[\r\n] | [^\]:{{}}"'\#] )*)
    (?:{_OPEN_ITEM})?"""
_DASHES = rf"""(?x) ["']? :                                 # depends_on:
    (?>(?: [ \t]*+ (?:[-\#][^\r\n]*+)? [\r\n]++ )+)         #   - a
    [ \t]*+ - [ \t]++ (?: {_OPEN_ITEM} | [^\s:"'\#]*+ )     #   - b
"""
_PROSE = r"[:*_]{0,5}+[ \t][^\r\n();]*+"  # (depends on T001, T0
_BARE = r"""[^\s,\[\]()"'{}]*+"""


class _Slot(NamedTuple):
    """The item at the cursor, which may be empty."""

    span: Span  # without its quotes
    quote: str  # the one that opens it
    closed: bool
    listed: str  # the list's text before the item
    is_json: bool  # the list's name is in double quotes


class _DependencyList(NamedTuple):
    """The list that the cursor is in, found even while its file does not parse."""

    plan: Plan
    own: Node | None  # the task that the cursor is in
    slot: _Slot
    files: Files  # what the plan was read from


def completions(check: ProjectCheck, path: str, at: types.Position) -> list[types.CompletionItem]:
    text = check.text(path)
    found = _list_at(check, path, text.offset(at))
    if not found:
        return []
    start, end = found.slot.span
    # The opening quote is replaced too, so an id that its format writes bare can lose it.
    closing = found.slot.quote if found.slot.closed else ""
    target = text.range((start - len(found.slot.quote), end + len(closing)))
    return [
        types.CompletionItem(
            printable(node.id),
            kind=types.CompletionItemKind.Reference,
            detail=_detail(node, cyclic) or None,
            sort_text=f"{cyclic:d}{number:06}",
            filter_text=found.slot.quote + node.id,
            text_edit=types.TextEdit(target, _written(found, node, path)),
        )
        for number, (node, cyclic) in enumerate(_candidates(found))
    ]


def _detail(node: Node, cyclic: bool) -> str:
    return printable(f"{node.title} (would close a cycle)" if cyclic else node.title).strip()


def _candidates(found: _DependencyList) -> list[tuple[Node, bool]]:
    """The other tasks that are not listed yet, and whether each would close a cycle."""
    graph = Graph(found.plan.nodes)
    own = [graph.index[found.own.id]] if found.own else []
    later = graph.downstream(own)
    listed = set(re.findall(r"""[^\s,\[\]"']+""", found.slot.listed))
    # Inside a nested task, the id of an outer one would be read as that of a sibling.
    depth = len(found.own.at("id").route) if found.own else 0
    return [
        (node, vertex in later)
        for vertex, node in enumerate(graph.nodes)
        if vertex not in own and node.id not in listed and len(node.at("id").route) >= depth
    ]


def _written(found: _DependencyList, node: Node, path: str) -> str:
    """The id as it is inserted: in quotes if one was typed, or if the syntax needs them."""
    quote = found.slot.quote
    if found.slot.is_json:
        bare = node.path == path and node.id.isdecimal() and _is_bare(found, node)
    else:
        bare = not quote and bool(re.fullmatch(r"\w[\w.-]*", node.id))
    if bare:
        return node.id
    if quote == "'" and not found.slot.is_json:
        return "'" + node.id.replace("'", "''") + "'"
    return json.dumps(node.id, ensure_ascii=False)


def _is_bare(found: _DependencyList, node: Node) -> bool:
    """Whether the task's own id is written without quotes."""
    at = found.files.locate(node.at("id"))
    return at.end_column - at.column == len(node.id)


def definitions(check: ProjectCheck, path: str, at: types.Position) -> list[types.Location] | None:
    places = [check.files.locate(node.at("id")) for node in _named(check, path, at)]
    return [check.location(place) for place in places] or None


def hover(check: ProjectCheck, path: str, at: types.Position) -> types.Hover | None:
    """Plain text, since a title is not Markdown."""
    nodes = _named(check, path, at)
    lines = [printable(f"{node.id} ({node.status}) {node.title}".strip()) for node in nodes]
    content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(lines))
    return types.Hover(content) if nodes else None


def _named(check: ProjectCheck, path: str, at: types.Position) -> list[Node]:
    """The tasks named at the cursor. The parsed plan is tried first, since it knows short ids."""
    offset = check.text(path).offset(at)
    for plan in check.plans_of(path):
        if names := _names_at(check, plan, path, offset):
            return _nodes(plan, names)
    if found := _list_at(check, path, offset):
        name = check.text(path).body[slice(*found.slot.span)]
        # Positions in this file come from an older text, so only other files are offered.
        return [node for node in _nodes(found.plan, [name]) if node.path != path]
    return []


def _names_at(check: ProjectCheck, plan: Plan, path: str, offset: int) -> list[str]:
    text = check.text(path)
    spans = (
        (name, text.span(check.files.locate(node.at("depends_on", index))))
        for node in plan.nodes
        if node.path == path
        for index, name in enumerate(node.depends_on)
    )
    return [name for name, (start, end) in spans if start <= offset <= end]


def _nodes(plan: Plan, names: list[str]) -> list[Node]:
    graph = Graph(plan.nodes)
    vertices = dict.fromkeys(map(graph.vertex, names))
    return [graph.nodes[vertex] for vertex in vertices if vertex is not None]


def _list_at(check: ProjectCheck, path: str, offset: int) -> _DependencyList | None:
    """The list of dependencies at an offset, or None if there is none."""
    files, plans = _last_parsed(check, path)
    sources = [plan.nodes[0].source for plan in plans if plan.nodes]
    words = {source.word("depends_on").strip('"') for source in sources}
    slot = _slot(check.text(path).body, offset, words) if words else None
    if not slot:
        return None
    here = [(plan, node) for plan in plans for node in plan.nodes if node.path == path]
    spot = check.files.document(path).position(offset)
    lists = (files.locate(node.at("depends_on")) for _, node in here)
    starts = [((at.line, at.column), index) for index, at in enumerate(lists)]
    _, nearest = max((each for each in starts if each[0] <= spot), default=(spot, 0))
    plan, own = here[nearest] if here else (plans[0], None)
    return _DependencyList(plan, own, slot, files)


def _last_parsed(check: ProjectCheck, path: str) -> tuple[Files, list[Plan]]:
    """The plans as they are, else with this file as it last parsed, else as it is on disk."""
    buffer, plans = check.buffers[path], check.plans_of(path)
    if buffer.parsed == buffer.text or not plans:
        return check.files, plans
    texts = {other: text for other, text in check.files.unsaved.items() if other != path}
    if buffer.parsed:
        texts[path] = buffer.parsed
    project = Project(check.root, texts)
    return project.files, discover.load(project, {plan.path for plan in plans})


def _slot(text: str, offset: int, words: Collection[str]) -> _Slot | None:
    """The item at an offset. `words` name the list; one with a space or a capital is prose."""
    start = max(offset - _REACH, 0)
    # One of the words, but not as the end of a longer name such as `soft_depends_on`.
    pattern = rf"(?<![^\W_])(?<!-)(?<!\w_)(?i:{'|'.join(map(re.escape, words))})"
    openers = list(re.compile(pattern).finditer(text, start, offset))
    if not openers:
        return None
    opener = openers[-1]
    is_prose = " " in opener[0] or opener[0].istitle()
    shapes = [_PROSE] if is_prose else [_BRACKETS, _DASHES]
    for shape in shapes:
        if found := re.compile(shape).fullmatch(text, opener.end(), offset):
            return _item(text, found)
    return None


def _item(text: str, found: re.Match[str]) -> _Slot | None:
    offset = found.end()
    quote = found.groupdict().get("quote") or ""
    if quote:
        start = found.end("quote")
        # In `["ta, "b"]` the next quote opens another item.
        rest = re.compile(rf"(?:[^\r\n,\]{quote}]*+(?={quote}))|{_BARE}").match(text, offset)
    else:
        start = offset - _length(re.match(_BARE, found[0][::-1]))
        rest = re.compile(_BARE).match(text, offset)
        if text[start - 1] in "\"'":  # just after a finished item
            return None
    end = offset + _length(rest)
    closed = bool(quote) and text.startswith(quote, end)
    return _Slot((start, end), quote, closed, text[found.start() : start], found[0].startswith('"'))


def _length(match: re.Match[str] | None) -> int:
    return len(match[0]) if match else 0
