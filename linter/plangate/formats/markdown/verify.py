"""The command that must pass before a task of a Markdown plan is done."""

import re

from plangate.formats import shell
from plangate.formats.markdown.tasks import Entry, Field
from plangate.prose import commands, task_fields
from plangate.syntax.markdown import Line

_CODE = r"""(?xi)  # ", then `ruff check .` passes"
    (?> (?: [\s,;.&] | (?:then|also)(?:[ ]run)?: | (?:and|then|run)\b | [-*+][ ] | \d+[.)][ ] )* )
    (?:
        ```(?P<shell>(?:ba|z)?sh|shell)? [ \t\r]*+\n (?P<fenced>(?s:.*?)) \n(?P<indent>[ \t]*+)```
      | `(?P<inline>[^`\n]++)` (?:[ ](?: passes | (?:should|must)[ ]pass | exits[ ]0 ))?
    )"""
_EXPECTED = r"\W*Expected\**:(.*)"
_RUN = r"\W*Run\**:\**"
_MORE = r"""(?x) [ \t.]*+ (?: \S | \r?\n[ \t]*+[a-z(] )  # words on the same line, or wrapped
    | [\s.]*+ (?:```|~~~) (?: \s | console | terminal | \w*sh )  # a fence that may hold commands
"""
_LEADS_TO_A_CHECK = r"""(?xi) [\s.]*+  # "Tests:" or "Then check the types:"
    (?= then\b | also\b | (?:\w++[ ]){0,4} (?:test|lint|check|typecheck|build) )
    (?: \w++[ ]? ){1,8} : [ \t\r]*+\n"""
_NEXT_ITEM = r"[\s.]*+(?:[-*+] |\d+[.)] )"


def command(text: str, entry: Entry) -> str:
    """All of `Verify`, or else the last `Run:`, if that is expected to pass."""
    found, unread = stated(text, entry)
    if found and not unread:
        return shell.in_turn(found)
    return _last_run(text, entry)


def stated(text: str, entry: Entry) -> tuple[list[str], Line | None]:
    """The commands under `Verify`, and the label of a field that holds something else too."""
    found: list[str] = []
    unread = None
    for field in (field for field in entry.fields if field.name == "verify"):
        written, is_whole = _read(text, field, entry.end)
        found += filter(commands.is_command, written)
        says_none = field.values and re.fullmatch(r"(?i)\W*(?:none|n/a)\W*", field.values[0].text)
        if not says_none and not (is_whole and all(map(commands.is_command, written))):
            unread = unread or field.label
    return found, unread


def _read(text: str, field: Field, end: int) -> tuple[list[str], bool]:
    """The commands at the start of a field, and whether the field has nothing else."""
    written: list[str] = []
    at = field.start
    while code := re.compile(_CODE).match(text, at, end):
        if code["inline"] and code.start("inline") > field.end:
            break  # a later paragraph
        if written and code["fenced"] and not code["shell"]:
            return written, False  # it may be the output
        written.append(_script(code))
        at = code.end()
        if expected := re.compile(_EXPECTED).match(text, at, end):
            if not task_fields.expects_a_pass(expected[1]):
                return written, False
            at = expected.end()
    has_item = at < field.end and re.compile(_NEXT_ITEM).match(text, at, end)
    has_more = has_item or re.compile(_MORE).match(text, at, end) or _has_more_checks(text, at, end)
    return written, bool(written) and not has_more


def _has_more_checks(text: str, at: int, end: int) -> bool:
    lead = re.compile(_LEADS_TO_A_CHECK).match(text, at, end)
    code = re.compile(_CODE).match(text, lead.end(), end) if lead else None
    if not code or (code["fenced"] and not code["shell"]):
        return False
    return commands.is_command(_script(code))


def _last_run(text: str, entry: Entry) -> str:
    code = None
    for line in reversed(entry.lines):
        if label := re.match(_RUN, line.text):
            code = re.compile(_CODE).match(text, line.start + label.end(), entry.end)
            break
    expected = re.compile(_EXPECTED).match(text, code.end(), entry.end) if code else None
    if not (code and expected and task_fields.expects_a_pass(expected[1])):
        return ""
    return _script(code) if commands.is_command(_script(code)) else ""


def _script(code: re.Match[str]) -> str:
    """As in Markdown, a fence's lines lose its own indentation. A here-document depends on that."""
    if code["inline"]:
        return shell.script(code["inline"])
    return shell.script(re.sub(rf"(?m)^[ \t]{{0,{len(code['indent'])}}}", "", code["fenced"]))
