"""The hook protocol of Claude Code, Codex and Gemini CLI.

Most events concern no plan, and are answered here without importing the engine.
"""

import json
import os
import re
import sys
from collections.abc import Mapping
from typing import Any

from plangate.diagnostic import UserError
from plangate.output.terminal import emit

_WRITES = ("PostToolUse", "AfterTool")
_STOPS = ("Stop", "SubagentStop", "AfterAgent")
_READERS = ("Read", "read_file")
# A line of a Codex patch: `*** Update File: specs/001-login/tasks.md`
_PATCHED = r"(?m)^\*\*\* (?:Add File|Update File|Move to): (.+)"


def answer(project: str | None) -> int:
    """Answers one event. On status 2 the model reads standard error; on 0, only our JSON."""
    if sys.stdin.isatty():
        emit("agent-hook reads a coding agent's hook event on standard input\n", sys.stderr)
        return 0
    data = sys.stdin.buffer.read()
    # A worker, ours or Oh-My-Link's, carries out the plan and must not be asked to rewrite it.
    if os.environ.get("PLANGATE_ID") or os.environ.get("OML_TEAM_WORKER") == "1":
        return 0
    event = json.loads(data)
    try:
        return _answer(event, project)
    except UserError as error:
        _reply({"systemMessage": f"plangate did not check the plan: {error}"})
        return 0


def _answer(event: Mapping[str, Any], project: str | None) -> int:
    name = event.get("hook_event_name")
    paths = _written(event) if name in _WRITES else []
    if paths:
        from plangate.hooks import advice

        message = advice.after_write(paths, event.get("cwd"))
    elif name in _STOPS:
        from plangate.hooks import advice

        message = advice.on_stop(event, project)
    else:
        return 0
    # After a tool, Gemini CLI would put standard error in the place of the tool's own result.
    if message and message.blocks and name != "AfterTool":
        emit(message.text, sys.stderr)
        return 2
    if message:
        _reply({"hookSpecificOutput": {"hookEventName": name, "additionalContext": message.text}})
    return 0


def _written(event: Mapping[str, Any]) -> list[str]:
    """The files that a tool wrote, less those whose path alone rules out every plan."""
    tool, given = event.get("tool_name"), event.get("tool_input", {})
    if tool == "apply_patch":
        names = [name.strip() for name in re.findall(_PATCHED, given.get("command", ""))]
    elif given.get("file_path") and tool not in _READERS:
        names = [given["file_path"]]
    else:
        return []
    from plangate import formats

    paths = (os.path.abspath(os.path.join(event.get("cwd", ""), name)) for name in names)
    return [path for path in dict.fromkeys(paths) if formats.may_read(path)]


def _reply(output: Mapping[str, object]) -> None:
    emit(json.dumps(output) + "\n")
