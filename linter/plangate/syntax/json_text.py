"""JSON values from the standard parser, their positions from a token scan, and edits."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from plangate.diagnostic import Edit, Route, Unreadable
from plangate.syntax.text import quote
from plangate.syntax.values import MAX_DEPTH, Member, Members, number, too_deep

MAX_VALUES = 500_000
_BLANKS = " \t\r\n"
_MAX_REPEATS = 100  # reported for one file
_NESTS = (dict, list)
_TOKEN = r"""(?x)
    "[^"\\]*+ (?>(?:\\.[^"\\]*+)*) "    # "a \"string\" with escapes"
  | [\[\]{}]
  | [^\s\[\]{},:"]++                    # 12, true or null
"""


class _RepeatedKey(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise _RepeatedKey
    return value


def _constant(name: str) -> None:
    raise Unreadable(f"is not valid JSON: it holds {name}", "write a number, or put it in quotes")


_STRICT = json.JSONDecoder(object_pairs_hook=_object, parse_float=number, parse_constant=_constant)
_LENIENT = json.JSONDecoder(parse_float=number, parse_constant=_constant)


def parse(text: str) -> tuple[Any, list[Unreadable]]:
    """The value, and a problem for each repeated key, of which the last one counts."""
    # A value takes two characters at the least.
    if len(text) > 2 * MAX_VALUES and _has_too_many_values(text):
        raise Unreadable(f"has more than {MAX_VALUES:,} values", "move the bulk to another file")
    try:
        return _decode(_STRICT, text), []
    except _RepeatedKey:
        return _decode(_LENIENT, text), list(islice(_repeated_keys(text), _MAX_REPEATS))


def parse_all(texts: Sequence[str]) -> list[Any] | None:
    """The values of many short texts at once, or None if `parse` has a fault to explain.

    Neither their depth nor their size is limited, so the caller must check their shape.
    """
    # No text can hold this mark, so finding it after each value shows that none ran into the next.
    mark = os.urandom(16).hex()
    separator = f',\n"{mark}",\n'
    try:
        values: list[Any] = _STRICT.decode(f"[{separator.join(texts)}]")
    except (ValueError, RecursionError, Unreadable, _RepeatedKey):
        return None
    are_apart = len(values) == 2 * len(texts) - 1 and values[1::2] == [mark] * (len(texts) - 1)
    return values[::2] if are_apart else None


def _has_too_many_values(text: str) -> bool:
    """Goes by the commas and brackets that are outside quotes."""
    if sum(map(text.count, ",[{")) <= MAX_VALUES:
        return False
    outside = "".join(text.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    return sum(map(outside.count, ",[{")) > MAX_VALUES


def _decode(decoder: json.JSONDecoder, text: str) -> Any:
    try:
        # Not `decode`, which spends a fifth of its time on the blanks at either end.
        value, end = decoder.raw_decode(text, len(text) - len(text.lstrip(_BLANKS)))
        if rest := text[end:].lstrip(_BLANKS):
            raise json.JSONDecodeError("More text after the end", text, len(text) - len(rest))
    except json.JSONDecodeError as error:
        raise _explain(error) from None
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        raise Unreadable("holds a number too long to read", "put it in quotes") from None
    if text.count("[") + text.count("{") > MAX_DEPTH:
        _limit_depth(value)
    return value


def _limit_depth(value: object) -> None:
    level: Iterable[object] = [value]
    for _ in range(MAX_DEPTH + 1):
        holders = [v.values() if isinstance(v, dict) else v for v in level if isinstance(v, _NESTS)]
        if not holders:
            return
        level = chain.from_iterable(holders)
    raise too_deep()


def _explain(error: json.JSONDecodeError) -> Unreadable:
    """The error with its likely cause, in words that are the same in every Python version."""
    text, at = error.doc, error.pos
    before, rest = text[:at].rstrip(), text[at:]
    if not text.strip():
        return Unreadable("is empty", "write a JSON object in it, or delete it")
    if re.match(r",\s*[\]}]", rest):
        cause, help = "a trailing comma", "remove the comma"
    elif before.endswith(",") and rest.startswith(("]", "}")):
        cause, help, at = "a trailing comma", "remove the comma", len(before) - 1
    elif rest.startswith(("//", "/*", "#")):
        cause, help = "a comment", "remove it; JSON has no comments"
    elif rest.startswith("```"):
        cause, help = "a Markdown code fence", "remove the ``` lines"
    elif rest.startswith(("'", "“", "”", "‘")):
        cause, help = "the wrong kind of quotes", 'use straight double quotes (")'
    elif not rest.strip() or error.msg.startswith("Unterminated"):
        cause, help = "it ends too early", "finish the file, or restore it"
        at = min(at, len(text.rstrip()) - 1)
    elif "escape" in error.msg:
        cause, help = "a lone backslash", "double it, or write paths with /"
    elif "control" in error.msg:
        cause, help = "a line break or tab inside quotes", r"close the quote, or write \n or \t"
    else:
        cause, help = error.msg[0].lower() + error.msg[1:], "correct the JSON at this spot"
    return Unreadable(f"is not valid JSON: {cause}", help, at)


def _repeated_keys(text: str) -> Iterator[Unreadable]:
    seen: set[tuple[int, str | int]] = set()
    for route, member, parent in _scan(text):
        if route and (parent, route[-1]) in seen:
            message = f"has the key {quote(str(route[-1]))} twice"
            yield Unreadable(message, "keep one: only the last counts", member.key_start)
        elif route:
            seen.add((parent, route[-1]))


def members(text: str) -> Members:
    """Where each value of valid JSON stands."""
    return {route: member for route, member, _ in _scan(text)}


def _scan(text: str) -> Iterator[tuple[Route, Member, int]]:
    """Each value as it ends: its route, its offsets, and the offset of what holds it."""
    holders: list[tuple[Route, int, int, int, int, int]] = []
    route: Route = ()
    key: re.Match[str] | None = None
    holder, items = -1, 0
    for token in re.finditer(_TOKEN, text):
        start, end = token.span()
        if text[start] in "]}":
            here = route
            route, holder, items, key_start, key_end, start = holders.pop()
            yield here, Member(key_start, key_end, start, end), holder
        elif key is None and holders and text[holder] == "{":
            key = token
        else:
            name = items if key is None else _unquoted(key[0])
            here = (*route, name) if holders else ()
            key_start, key_end = key.span() if key else (start, start)
            key, items = None, items + 1
            if text[start] in "[{":
                holders.append((route, holder, items, key_start, key_end, start))
                route, holder, items = here, start, 0
            else:
                yield here, Member(key_start, key_end, start, end), holder


def _unquoted(string: str) -> str:
    return json.loads(string) if "\\" in string else string[1:-1]


def edited(text: str, edit: Edit) -> str:
    """The text after one edit, made in the style that the file already has."""
    found = members(text)
    route = edit.place.route
    member = found.get(route)
    value = [edit.value] if edit.action == "append" and member is None else edit.value
    written = json.dumps(value, ensure_ascii=False)
    if member is None:
        return _add(text, found, route[:-1], json.dumps(route[-1]), written)
    match edit.action:
        case "set":
            return text[: member.start] + written + text[member.end :]
        case "rename":
            return text[: member.key_start] + written + text[member.key_end :]
        case "append":
            return _add(text, found, route, "", written)
        case _:
            return _remove(text, found, route)


def _inside(found: Members, holder: Route) -> list[Member]:
    return sorted(member for route, member in found.items() if route and route[:-1] == holder)


def _add(text: str, found: Members, holder: Route, key: str, value: str) -> str:
    """Adds a last member, spaced as the one before it is."""
    inside = _inside(found, holder)
    if not inside:
        at = found[holder].start + 1
        return text[:at] + (f"{key}: {value}" if key else value) + text[at:]
    last = inside[-1]
    gap = text[len(text[: last.key_start].rstrip()) : last.key_start]
    if not gap and len(inside) == 1 and re.search(r'":\s', text):
        gap = " "
    colon = text[last.key_end : last.start]
    return f"{text[: last.end]},{gap}{key}{colon}{value}{text[last.end :]}"


def _remove(text: str, found: Members, route: Route) -> str:
    """Removes a member together with one comma."""
    member, holder = found[route], found[route[:-1]]
    inside = _inside(found, route[:-1])
    position = inside.index(member)
    if len(inside) == 1:
        return text[: holder.start + 1] + text[holder.end - 1 :]
    if position == 0:
        return text[: member.key_start] + text[inside[1].key_start :]
    return text[: inside[position - 1].end] + text[member.end :]
