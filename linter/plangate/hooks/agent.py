"""Claude Code's hook protocol. Most events concern no plan, and end here without the engine."""

import json
import os
import sys
from collections.abc import Mapping
from typing import Any

from plangate.diagnostic import UserError
from plangate.output.terminal import emit


def answer(project: str | None) -> int:
    """Status 2 hands standard error to the model. With 0, only JSON on standard output counts."""
    if sys.stdin.isatty():
        emit("agent-hook reads a Claude Code hook event on standard input\n", sys.stderr)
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
    path = _written(event) if name == "PostToolUse" else None
    if path:
        from plangate.hooks import advice

        told = advice.after_write(path, event.get("cwd"))
    elif name in ("Stop", "SubagentStop") and not event.get("stop_hook_active"):
        from plangate.hooks import advice

        told = advice.on_stop(event, project)
    else:
        return 0
    if told and told.blocks:
        emit(told.text, sys.stderr)
        return 2
    if told:
        _reply({"hookSpecificOutput": {"hookEventName": name, "additionalContext": told.text}})
    return 0


def _written(event: Mapping[str, Any]) -> str | None:
    """The file that a tool wrote, if its path alone does not rule out every plan."""
    path = event.get("tool_input", {}).get("file_path", "")
    if event.get("tool_name") == "Read" or not path:
        return None
    from plangate import formats

    path = os.path.abspath(os.path.join(event.get("cwd", ""), path))
    return path if formats.may_read(path) else None


def _reply(output: Mapping[str, object]) -> None:
    emit(json.dumps(output) + "\n")
