"""What a stop hook knows of the agent's conversation, from its transcript and from our notes."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from plangate.core.model import digest

_MAX_REPORTS = 5  # after this many, the agent is allowed to stop
_FIRST_LINES = 200  # of a transcript, which are searched for its earliest entry
_COUNT_RESET = "-"  # in the notes, it marks where the count of reports starts again
# In a transcript: `{"type": "tool_use", "name": "Write", "input": {"file_path": …`
_EDIT = re.compile(rb'"name": ?"(?:Write|Edit|MultiEdit|apply_patch)"')


class Conversation:
    """The conversation of the agent or subagent that is stopping."""

    def __init__(self, event: Mapping[str, Any]) -> None:
        self._event = event
        self._is_subagent = event["hook_event_name"] == "SubagentStop"
        key = "agent_transcript_path" if self._is_subagent else "transcript_path"
        self._transcript = os.path.expanduser(event.get(key) or "")

    def start_time(self) -> float | None:
        """The transcript's earliest Unix time. Claude Code's first entries are not in order."""
        from datetime import datetime  # only a stop needs it

        times = []
        for line in islice(self._lines(), _FIRST_LINES):
            found = re.search(rb'"timestamp": ?"([^"]{20,40})"', line)
            if found:
                with suppress(ValueError):
                    times.append(datetime.fromisoformat(found[1].decode()).timestamp())
        return min(times, default=None)

    def is_responsible_for(self, plan_path: str) -> bool:
        """Whether this agent should mend the plan: a subagent only if it plans or edited it."""
        kind = self._event.get("agent_type") or ""
        if not self._is_subagent or re.search("(?i)architect|planner", kind):
            return True
        edits = (line.replace(b"\\\\", b"/") for line in self._lines() if _EDIT.search(line))
        return any(plan_path.encode() in line for line in edits)

    def should_report(self, stamp: str) -> bool:
        """Whether to send the agent the report with this stamp. If so, it is noted as sent.

        `stop_hook_active` alone cannot end a loop. It is set after a refusal by any hook, and
        Gemini CLI drops it once the agent uses a tool. So the reports are counted.
        """
        is_sent_back = bool(self._event.get("stop_hook_active"))
        if not (self._event.get("session_id") or self._transcript):
            return not is_sent_back
        from plangate.runner.trees.snapshot import state_folder  # only a BLOCKED plan needs it

        folder = f"{state_folder()}/told"
        name = digest([self._event.get("session_id"), self._transcript])
        try:
            os.makedirs(folder, exist_ok=True)
            with open(f"{folder}/{name}", "a+", encoding="ascii", errors="replace") as notes:
                notes.seek(0)
                told = notes.read()
                if stamp in told:
                    return False
                if len(told.rpartition(_COUNT_RESET)[2].split()) >= _MAX_REPORTS:
                    if not is_sent_back:
                        notes.write(f"{_COUNT_RESET}\n")
                    return False
                notes.write(f"{stamp}\n")
        except OSError:
            return not is_sent_back
        return True

    def _lines(self) -> Iterator[bytes]:
        """The transcript's lines, if there is one."""
        if os.path.isfile(self._transcript):
            with suppress(OSError), open(self._transcript, "rb") as file:
                yield from file
