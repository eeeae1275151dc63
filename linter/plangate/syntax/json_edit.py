"""Edits JSON text in the style that the file already has."""

import json
import re

from plangate.diagnostic import Edit, Route
from plangate.syntax import json_text
from plangate.syntax.values import Member, Members


def apply(text: str, edit: Edit) -> str:
    members = json_text.members(text)
    route = edit.place.route
    member = members.get(route)
    value = [edit.value] if edit.action == "append" and member is None else edit.value
    written = json.dumps(value, ensure_ascii=False)
    if member is None:
        return _add(text, members, route[:-1], json.dumps(route[-1]), written)
    match edit.action:
        case "set":
            return text[: member.start] + written + text[member.end :]
        case "rename":
            return text[: member.key_start] + written + text[member.key_end :]
        case "append":
            return _add(text, members, route, "", written)
        case "remove":
            return _remove(text, members, route)


def _inside(members: Members, holder: Route) -> list[Member]:
    return sorted(member for route, member in members.items() if route and route[:-1] == holder)


def _add(text: str, members: Members, holder: Route, key: str, value: str) -> str:
    """Adds a last member, spaced as the one before it is."""
    inside = _inside(members, holder)
    if not inside:
        at = members[holder].start + 1
        return text[:at] + (f"{key}: {value}" if key else value) + text[at:]
    last = inside[-1]
    gap = text[len(text[: last.key_start].rstrip()) : last.key_start]
    if not gap and len(inside) == 1 and re.search(r'":\s', text):
        gap = " "
    colon = text[last.key_end : last.start]
    return f"{text[: last.end]},{gap}{key}{colon}{value}{text[last.end :]}"


def _remove(text: str, members: Members, route: Route) -> str:
    """Removes a member together with one comma."""
    member, holder = members[route], members[route[:-1]]
    inside = _inside(members, route[:-1])
    position = inside.index(member)
    if len(inside) == 1:
        return text[: holder.start + 1] + text[holder.end - 1 :]
    if position == 0:
        return text[: member.key_start] + text[inside[1].key_start :]
    return text[: inside[position - 1].end] + text[member.end :]
